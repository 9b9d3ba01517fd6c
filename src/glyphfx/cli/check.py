"""`glyphfx check`: the faults in files of markup, and in scene files."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import click

from glyphfx.animation.bound_effect import check_markup
from glyphfx.batch.table import refuse_workbook
from glyphfx.cli import options as shared
from glyphfx.cli.fit import fit_faults
from glyphfx.cli.passages import (
    Passage,
    Passages,
    csv_passages,
    json_passages,
    lines,
    po_passages,
    verbatim,
    yarn_passages,
)
from glyphfx.errors import GlyphfxError, LimitError, MarkupError, MediaError
from glyphfx.files import read_text
from glyphfx.layout.runs import unknown_fonts
from glyphfx.markup.values import Placeholders
from glyphfx.scene.file import SceneFile
from glyphfx.style.style import Style

_CUES = re.compile(r"^[ \t]*(\[+[ \t]*cues[ \t]*\]|cues[ \t]*=)", re.MULTILINE)
_SIDE = click.FloatRange(0, min_open=True)

Fault = tuple[int, str]
"""A position in the file, and what is wrong there."""


@click.command()
@click.argument("files", nargs=-1, required=True, callback=shared.expand_wildcards, metavar="FILE...")
@click.option(
    "--field", "fields", multiple=True, metavar="NAME", help="Only this column, key, msgid or msgstr."
)
@click.option("--width", type=_SIDE, metavar="PX", help="Lay each line out in a box this wide.")
@click.option("--height", type=_SIDE, metavar="PX", help="Report the lines that need more than this.")
@shared.style_options()
@shared.dialect_option
@shared.values_option
@shared.folder_option
@shared.effects_option
def check(
    files: tuple[str, ...],
    fields: tuple[str, ...],
    width: float | None,
    height: float | None,
    values: tuple[tuple[str, str], ...],
    folders: tuple[str, ...],
    **options: Any,
) -> None:
    """Report mistyped tags and bad values, with line and column.

    A FILE is markup, a scene, or dialogue in JSON, CSV, PO or Yarn. With a box, it also reports lines that
    overflow and characters that no font has.
    """
    encoding = options["encoding"]
    checker = _Checker(shared.pop_style(options), dict(values), fields, width, height)
    count = 0
    for path in files:
        try:
            refuse_workbook(PurePath(path))
            text = read_text(path, encoding)
            if path.lower().endswith(".toml") and _CUES.search(text):
                reports = SceneFile(path, folders, encoding).faults(dict(values))
            else:
                reports = checker.reports(path, text)
        except GlyphfxError as error:  # the other files are still worth checking
            reports = [str(error)]
        for report in reports:
            click.echo(" ".join(report.splitlines()))
        count += len(reports)
    if count:
        raise click.ClickException(f"found {count} {'fault' if count == 1 else 'faults'}")


@dataclass(frozen=True)
class _Checker:
    style: Style
    values: dict[str, str]
    fields: tuple[str, ...]
    width: float | None
    height: float | None

    def reports(self, path: str, text: str) -> list[str]:
        try:
            faults = sorted(
                self._file_faults(PurePath(path).suffix.lower(), text), key=lambda fault: fault[0]
            )
        except MediaError as error:
            raise MediaError(f"{path}: {error}") from None
        starts = [0, *(end.end() for end in re.finditer("\n", text))] if faults else []
        places = (
            (line := bisect_right(starts, at), at - starts[line - 1] + 1, reason) for at, reason in faults
        )
        return [f"{path}:{line}:{column}: {reason}" for line, column, reason in places]

    def _file_faults(self, suffix: str, text: str) -> list[Fault]:
        if suffix in (".json", ".jsonl", ".ndjson"):
            return self._faults(json_passages(text, self.fields))
        if suffix in (".csv", ".tsv"):
            return self._faults(csv_passages(text, self.fields, self.style.dialect))
        if suffix in (".po", ".pot"):
            return self._faults(po_passages(text, self.fields))
        if suffix == ".yarn":
            return replace(self, style=self.style.replace(dialect="yarn"))._faults(yarn_passages(text))
        if self.style.dialect in ("renpy", "yarn"):  # their tags end with the line
            return self._faults(lines(text))
        try:  # tags may span lines
            faults = self._markup_faults(verbatim(text, 0, len(text)))
        except LimitError:  # those left open have piled up, so each line is a text of its own
            return self._faults(lines(text))
        return faults + [
            fault for line in lines(text) for fault in self._fit_faults(line, reported=bool(faults))
        ]

    def _faults(self, passages: Passages) -> list[Fault]:
        found = []
        for passage in passages:
            if isinstance(passage, MarkupError):
                found.append((passage.position, passage.reason))
                continue
            try:
                faults = self._markup_faults(passage)
            except LimitError as error:
                faults = [(passage.locate(0), str(error))]
            found += [*faults, *self._fit_faults(passage, reported=bool(faults))]
        return found

    def _markup_faults(self, passage: Passage) -> list[Fault]:
        document, faults = check_markup(passage.markup, self.style, Placeholders(self.values))
        return [
            (passage.locate(fault.position), fault.reason) for fault in (*faults, *unknown_fonts(document))
        ]

    def _fit_faults(self, passage: Passage, reported: bool) -> Iterator[Fault]:
        """`reported` says that whatever keeps it from being laid out has been."""
        if (self.width is None and self.height is None) or not passage.markup.strip():
            return
        try:
            for fault in fit_faults(
                passage.markup, self.style, Placeholders(self.values), self.width, self.height
            ):
                yield passage.locate(fault.position), fault.reason
        except (MarkupError, LimitError) as error:
            if not reported:
                yield passage.locate(0), str(error)
