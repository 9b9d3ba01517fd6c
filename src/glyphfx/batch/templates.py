"""What a batch draws for each row: a text, or a scene file."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from glyphfx.animation.registry import known_effects
from glyphfx.batch.table import cell_markup
from glyphfx.errors import MediaError
from glyphfx.lazy import lazy
from glyphfx.markup.parser import parse
from glyphfx.markup.values import Placeholders
from glyphfx.renderable import Renderable
from glyphfx.scene.file import SceneFile
from glyphfx.scene.inspecting import Surveyor
from glyphfx.scene.reading import Reference
from glyphfx.style.image import image_paths
from glyphfx.style.style import Style
from glyphfx.text import Text

Cells = Mapping[str, str]
Images = Mapping[Reference, Path]


class Template(ABC):
    values: Mapping[str, str]
    """For the names that are not columns."""
    stills_a_chunk: int

    @abstractmethod
    def columns(self) -> dict[str, bool]:
        """The columns that it takes, and whether it needs each."""

    def has_default(self, column: str) -> bool:
        return False

    @abstractmethod
    def subject(self, cells: Cells) -> Renderable:
        """What a row shows."""

    @abstractmethod
    def sample(self, cells: Cells) -> Renderable:
        """Like a row's subject, but whatever is wrong with it is wrong with every row."""

    @abstractmethod
    def texts(self, cells: Cells) -> list[Text]:
        """Those in a row's subject."""

    @abstractmethod
    def survey(self, cells: Cells) -> Images:
        """The image files that must travel with a row. It raises if a row names a file that it may not."""

    @abstractmethod
    def input_files(self) -> list[Path]:
        """Those of all the rows that were surveyed."""

    @abstractmethod
    def packed(self, move: Callable[[str], str]) -> Self:
        """A copy that opens no file but fonts, with each font's name changed by `move`."""

    def use_images(self, images: Mapping[Reference, bytes]) -> None:  # noqa: B027
        """Gives a packed template the content of what `survey` found."""

    def shapes_layout(self, column: str) -> bool:
        """Whether a column can choose fonts, other than by its characters."""
        return True


@dataclass(frozen=True)
class TextTemplate(Template):
    markup: str
    """With `from_column`, the name of the column that holds each row's markup."""
    style: Style
    from_column: bool = False
    values: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    stills_a_chunk = 50

    def columns(self) -> dict[str, bool]:
        return dict.fromkeys(self._sample_cells(), True)

    def subject(self, cells: Cells) -> Text:
        if not (text := self._text(cells)).plain.strip():
            raise MediaError("its text is empty")
        return text

    def sample(self, cells: Cells) -> Text:
        return self._text(self._sample_cells())

    def texts(self, cells: Cells) -> list[Text]:
        return [self._text(cells)]

    def survey(self, cells: Cells) -> Images:
        return {}

    def input_files(self) -> list[Path]:
        return list(image_paths(self.style))

    def packed(self, move: Callable[[str], str]) -> Self:
        return replace(self, style=_with_fonts_moved(self.style, move))

    def shapes_layout(self, column: str) -> bool:
        return self.from_column

    def _sample_cells(self) -> dict[str, str]:
        """Each column that the markup asks for, with a cell that its format can take."""
        if self.from_column:
            return {self.markup: "x"}
        names = Placeholders(self.values)
        parse(
            self.markup, self.style, values=names, effects=known_effects(self.style), on_fault=lambda _: None
        )
        return {
            name: "x" if cell == name else cell for name, cell in names.items() if name not in self.values
        }

    def _text(self, cells: Cells) -> Text:
        markup = cell_markup(cells[self.markup], self.style.dialect) if self.from_column else self.markup
        return Text(markup, self.style, values={**cells, **self.values}, **self.options)


class SceneTemplate(Template):
    stills_a_chunk = 4  # each may hold a photograph

    def __init__(self, file: SceneFile, values: Mapping[str, str]) -> None:
        self._file, self.values = file, values
        self._surveys: dict[tuple[str | None, ...], Images] = {}

    def columns(self) -> dict[str, bool]:
        return {
            name: needed for name, needed in self._file.structure.names.items() if name not in self.values
        }

    def has_default(self, column: str) -> bool:
        return column in self._file.structure.defaulted

    def subject(self, cells: Cells) -> Renderable:
        return self._file.scene({**cells, **self.values})

    def sample(self, cells: Cells) -> Renderable:
        self._surveyor.texts, self._surveyor.used = [], set()
        with warnings.catch_warnings(action="ignore"):
            return self._surveyor.scene(self._file.structure, {**cells, **self.values})

    def texts(self, cells: Cells) -> list[Text]:
        self.sample(cells)
        return self._surveyor.texts

    def survey(self, cells: Cells) -> Images:
        settings = tuple(map(cells.get, self._file.structure.setting_names))
        if settings not in self._surveys:
            self.sample(cells)
            used, known = self._surveyor.used, self._surveyor.known
            self._surveys[settings] = {
                each: known[each] for each in used if each[0] in ("image", "subtitles")
            }
        return self._surveys[settings]

    def input_files(self) -> list[Path]:
        return [*self._file.paths, *map(Path, self._surveyor.admitted)]

    def packed(self, move: Callable[[str], str]) -> Self:
        known = self._file.known or self._surveyor.known
        fonts = {each: move(font) for each, font in known.items() if each[0] == "font"}
        styles = {each: _with_fonts_moved(style, move) for each, style in known.items() if each[0] == "style"}
        return type(self)(self._file.knowing(fonts | styles), self.values)

    def use_images(self, images: Mapping[Reference, bytes]) -> None:
        self._file.reader.known = {**self._file.known, **images}

    def shapes_layout(self, column: str) -> bool:
        return column in self._file.structure.setting_names

    @lazy
    def _surveyor(self) -> Surveyor:
        return Surveyor(self._file.roots, self._file.encoding)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._file, self.values)


def _with_fonts_moved(style: Style, move: Callable[[str], str]) -> Style:
    inner = {name: _with_fonts_moved(each, move) for name, each in style.styles.items()}
    fonts = [move(font) if isinstance(font, str) else font for font in style.fonts]
    return style.replace(font=fonts, styles=inner)
