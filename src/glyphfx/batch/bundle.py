"""A job with the fonts that it needs, for a machine that has none of its files. Images are in the style."""

import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from glyphfx.batch.job import Job, Outcome, Task
from glyphfx.errors import FontError, GlyphfxError
from glyphfx.fonts.face import Face
from glyphfx.fonts.find import ResolvedFont, find, font_files, split_member
from glyphfx.fonts.installed import BUNDLED, FOLDERS_VARIABLE, installed
from glyphfx.style.style import Style

_process_lock = threading.Lock()  # the installed fonts and the warning filters belong to the whole process


class JobBundle:
    def __init__(self, job: Job, tasks: Sequence[Task]) -> None:
        needed = _fonts_needed(job, tasks)
        catalog = dict.fromkeys(entry.path for entry in installed().entries() if entry.path in needed)
        # A family's files stay in one folder, and only those installed here are installed there.
        folders = list(dict.fromkeys(path.parent for path in [*catalog, *needed]))
        places = {
            path: f"{'installed' if path in catalog else 'given'}/{folders.index(path.parent):04}/{path.name}"
            for path in needed
        }
        self._job = job
        self._files = {place: path.read_bytes() for path, place in places.items()}
        self._moved = {
            font: places[found.entry.path] + f"#{split_member(font)[1]}".removesuffix("#")
            for font, found in _findable(job.style).items()
            if found.family is None and found.entry.path in places
        }

    def draw(
        self, rows: Sequence[tuple[int, dict[str, str], str]], scratch: str
    ) -> list[tuple[Outcome, bytes]]:
        """For each row's number, cells and extension, its outcome and its file's content."""
        with _process_lock, TemporaryDirectory(dir=scratch) as folder:
            self._scratch = scratch
            fonts, job = self._unpacked
            tasks = [Task(row, cells, Path(folder, f"{row}{suffix}")) for row, cells, suffix in rows]
            with _installed_fonts(Path(fonts.name, "installed")):
                outcomes = job.write(tasks)
            return [
                (outcome, b"" if outcome.fault else task.path.read_bytes())
                for task, outcome in zip(tasks, outcomes, strict=True)
            ]

    @cached_property
    def _unpacked(self) -> tuple[TemporaryDirectory[str], Job]:
        """A folder with the fonts, which lasts as long as this bundle, and the job that uses them."""
        folder = TemporaryDirectory(prefix="glyphfx-fonts-", dir=self._scratch)
        for place, data in self._files.items():
            Path(folder.name, place).parent.mkdir(parents=True, exist_ok=True)
            Path(folder.name, place).write_bytes(data)

        def moved(style: Style) -> Style:
            fonts = [
                f"{folder.name}/{self._moved[font]}" if font in self._moved else font for font in style.fonts
            ]
            return style.replace(
                font=fonts, styles={name: moved(each) for name, each in style.styles.items()}
            )

        return folder, replace(self._job, style=moved(self._job.style))

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("_job", "_files", "_moved")}


def _fonts_needed(job: Job, tasks: Sequence[Task]) -> set[Path]:
    """The style's fonts, and those that `<font>` and fallback choose here for these rows."""
    names, paths = set(_findable(job.style)), set[Path]()
    seen: dict[str, set[str]] = {}
    with warnings.catch_warnings(action="ignore"):
        for task in tasks:
            known = all(
                cell.isascii() and seen.get(name, set()) >= set(cell) for name, cell in task.cells.items()
            )
            if known and seen and not job.from_column:  # laying it out would find nothing new
                continue
            with suppress(GlyphfxError):  # the worker will report it
                animation = job.text(task.cells).animation
                names.update(name for name, _ in animation.document.families)
                paths.update(source.path for source in animation.layout.sources if isinstance(source, Face))
                for name, cell in task.cells.items():
                    seen.setdefault(name, set()).update(cell)
    return {path for path in paths if path.parent != BUNDLED} | set(font_files(names))


def _findable(style: Style) -> dict[str, ResolvedFont]:
    """The fonts that can be found. A named style's may be missing, so long as no text uses that style."""
    found = {}
    for font in style.fonts:
        with suppress(FontError):
            found[font] = find(font)
    for inner in style.styles.values():
        found |= _findable(inner)
    return found


@contextmanager
def _installed_fonts(folder: Path) -> Iterator[None]:
    before = os.environ.get(FOLDERS_VARIABLE)
    os.environ[FOLDERS_VARIABLE] = str(folder)
    try:
        yield
    finally:
        del os.environ[FOLDERS_VARIABLE]
        if before is not None:
            os.environ[FOLDERS_VARIABLE] = before
