"""Which rows become which files. All of it is settled before anything is written."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from glyphfx.batch.job import Outcome, Task
from glyphfx.batch.table import Row
from glyphfx.batch.templates import Template
from glyphfx.errors import GlyphfxError, MediaError
from glyphfx.export.formats import format_of
from glyphfx.export.sequence import is_sequence
from glyphfx.files import PathLike, refuse_overwrite
from glyphfx.fonts.file import stamp

_FIELD = re.compile(r"\{([^{}]*?)(?::0([1-9]))?\}")
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]')  # on any system, so that names are portable
# Windows takes some names for devices, and drops a dot or a space from the end of any.
_RESERVED = re.compile(r"^(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$))|[. ]$", re.IGNORECASE)
_FRAME_MARKS = re.compile("[%#]")


class PathTemplate:
    """A path such as out/{lang}/{id:04}.png. `{}` is the row's count, from 1.

    A cell is only ever a part of one name, so it cannot choose a folder above.
    """

    def __init__(self, pattern: Path) -> None:
        self.format = format_of(pattern)
        fixed = next((index for index, part in enumerate(pattern.parts) if _FIELD.search(part)), None)
        if fixed is None or re.search("[{}]", _FIELD.sub("", str(Path(*pattern.parts[fixed:])))):
            raise MediaError(f"{pattern} does not name a file for each row, as out/{{id}}.png does")
        if ".." in pattern.parts[fixed:] or is_sequence(Path(_FIELD.sub("_", pattern.name))):
            raise MediaError(
                f"{pattern} cannot have '..' after a column, nor a frame number: a row is one file"
            )
        self.folder, self._parts = Path(*pattern.parts[:fixed]), pattern.parts[fixed:]
        self.columns = [match[1] for part in self._parts for match in _FIELD.finditer(part) if match[1]]
        self._real_folder = os.path.join(os.path.realpath(self.folder), "")  # noqa: PTH118 (the last slash)
        self._real_folders: dict[str, str] = {}

    def path(self, cells: Mapping[str, str], count: int) -> Path:
        words = {column: _UNSAFE.sub("_", cells[column].strip()) for column in self.columns}
        path = self._fill(words | {"": str(count)})
        if is_sequence(path):  # "take ###" is no request for numbered frames
            path = self._fill(
                {key: _FRAME_MARKS.sub("_", word) for key, word in words.items()} | {"": str(count)}
            )
        return path

    def identity(self, path: Path) -> str:
        """Equal for paths that are one file, here or on a disk that ignores case and accents' encoding."""
        folder, name = os.path.split(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.join(os.path.realpath(folder), "")  # noqa: PTH118
        is_link = os.path.islink(path)  # noqa: PTH114 (pathlib's raises where a name is too long)
        real = os.path.realpath(path) if is_link else self._real_folders[folder] + name
        if not real.startswith(self._real_folder):
            raise MediaError(f"{path} leads out of {self.folder} through a link")
        return unicodedata.normalize("NFC", real).casefold()

    def _fill(self, words: Mapping[str, str]) -> Path:
        def word(field: re.Match[str]) -> str:
            if not words[field[1]].strip(". "):
                content = f"is {words[field[1]]!r}" if words[field[1]] else "is empty"
                raise MediaError(f"{field[1]!r} {content}, which cannot name a file")
            return re.sub(r"^\.", "_", words[field[1]]).zfill(int(field[2] or 0))  # no hidden files

        parts = (_FIELD.sub(word, part) for part in self._parts)
        return self.folder.joinpath(*(_RESERVED.sub("_", part) for part in parts))


class Plan(NamedTuple):
    tasks: list[Task]
    bad: list[Outcome]
    finished: list[Path]
    """The files that a resumed batch leaves alone."""


def surveyed(rows: Sequence[Row], template: Template) -> list[Row]:
    """With the faults that show before anything is drawn. One that all of several rows share is raised."""
    checked, errors = [], []
    for row in rows:
        try:
            if not row.fault:
                template.survey(row.cells)
            checked.append(row)
        except GlyphfxError as error:
            errors.append(error)
            checked.append(row._replace(fault=str(error)))
    if len(errors) == len(rows) > 1 and len(set(map(str, errors))) == 1:
        raise errors[0]
    return checked


def plan(rows: Sequence[Row], template: PathTemplate, inputs: Sequence[PathLike], resume: bool) -> Plan:
    result = Plan([], [], [])
    sources = {stamp(os.fspath(path)): path for path in inputs}  # there may be one for each row
    claims: dict[str, Task] = {}
    for count, row in enumerate(rows, 1):
        try:
            if row.fault:
                raise MediaError(row.fault)
            task = Task(row.number, row.cells, template.path(row.cells, count))
            identity = template.identity(task.path)
            if existing := stamp(task.path):
                refuse_overwrite(task.path, [sources.get(existing)])
        except MediaError as error:
            result.bad.append(Outcome(row.number, str(error)))
            continue
        if (first := claims.setdefault(identity, task)) is not task:
            raise _clash(first, task)
        if resume and existing and existing[-1]:  # a power cut can leave a file of no size
            result.finished.append(task.path)
        else:
            result.tasks.append(task)
    return result


def _clash(first: Task, second: Task) -> MediaError:
    same = str(first.path) == str(second.path)
    what = first.path if same else f"{first.path} and {second.path}, which can be one file"
    return MediaError(
        f"rows {first.row} and {second.row} would both write {what}; nothing was written. "
        "Add a column to the output's name, or {} to number the files"
    )
