"""What all rows share, and how one becomes a file, in whichever process."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

from glyphfx.animation.registry import known_effects
from glyphfx.batch.table import cell_markup
from glyphfx.errors import GlyphfxError, GlyphfxWarning, MediaError
from glyphfx.export.formats import Format, format_of
from glyphfx.export.framing import Framing, as_background, background_pixels, frame_size
from glyphfx.export.save import still
from glyphfx.files import write_whole
from glyphfx.markup.parser import Placeholders, parse
from glyphfx.style.image import Image
from glyphfx.style.style import Style
from glyphfx.text import Text

Steps = Iterator[None]
"""A row's work, which yields between its steps."""


class Task(NamedTuple):
    row: int
    cells: dict[str, str]
    path: Path


class Outcome(NamedTuple):
    row: int
    fault: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    markup: str
    """With `from_column`, the name of the column that holds each row's markup."""
    style: Style
    from_column: bool = False
    values: Mapping[str, str] = field(default_factory=dict)
    """Values for the `<var>` names that are not columns."""
    text_options: Mapping[str, Any] = field(default_factory=dict)
    save_options: Mapping[str, Any] = field(default_factory=dict)

    def columns(self) -> list[str]:
        """The columns that the text needs."""
        if self.from_column:
            return [self.markup]
        names = Placeholders()
        parse(self.markup, self.style, values=names, effects=known_effects(), on_fault=lambda _: None)
        return [name for name in names if name not in self.values]

    def text(self, cells: Mapping[str, str]) -> Text:
        markup = cell_markup(cells[self.markup]) if self.from_column else self.markup
        return Text(markup, self.style, values={**cells, **self.values}, **self.text_options)

    def moves(self, format: Format) -> bool:
        """Whether a row's file can be more than one picture."""
        return format.plays or any(self.save_options.get(name) is not None for name in ("fps", "duration"))

    def write(self, tasks: Sequence[Task]) -> list[Outcome]:
        return interleave({task.row: self._steps(task) for task in tasks})

    def _steps(self, task: Task) -> Steps:
        text = self.text(task.cells)
        if not text.plain.strip():
            raise MediaError("its text is empty")
        yield
        _ = text.batch  # made on first use
        yield
        if self.moves(format := format_of(task.path)):
            text.save(task.path, **self.save_options)
            return
        framing = Framing._make(map(self.save_options.get, Framing._fields))
        data = still(text, format, framing, self.save_options.get("t"))
        yield
        write_whole(task.path, data)

    def dry_run(self, suffix: str) -> int:
        """Raise, once, what would be wrong with every row, and give a sample file's size.

        It also loads the fonts and the kernels.
        """
        with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            sample = self.text(dict.fromkeys(self.columns(), "x"))
            sample.save(path := Path(folder, f"sample{suffix}"), **self.save_options)
            return path.stat().st_size

    def with_background_ready(self) -> Self:
        """An image is read, and fitted to the frame, once and not for each row."""
        background = as_background(self.save_options.get("background"))
        if isinstance(background, Image) and (frame := self.save_options.get("frame")):
            fitted = Image(background_pixels(background, frame_size(frame)))
            fitted.path, background = background.path, fitted
        return replace(self, save_options={**self.save_options, "background": background})


def chunks(tasks: Sequence[Task], workers: int, most: int) -> list[Sequence[Task]]:
    """Large enough to be worth sending, and small enough that the workers end together."""
    size = max(1, min(most, len(tasks) // (8 * workers)))
    return [tasks[start : start + size] for start in range(0, len(tasks), size)]


def interleave(rows: Mapping[int, Steps]) -> list[Outcome]:
    """Every row takes one step before any takes the next.

    A step's code then stays in the processor's caches, which saves a quarter of the time for small pictures.
    """
    faults: dict[int, str] = {}
    notes: dict[int, list[str]] = {row: [] for row in rows}
    unfinished = dict(rows)
    with warnings.catch_warnings(record=True, action="always", category=GlyphfxWarning) as caught:
        while unfinished:
            for row, steps in list(unfinished.items()):
                try:
                    next(steps)
                except StopIteration:
                    del unfinished[row]
                except GlyphfxError as error:
                    faults[row] = str(error)
                while caught:
                    notes[row].append(str(caught.pop(0).message))
    return [Outcome(row, faults.get(row), tuple(notes[row])) for row in rows]
