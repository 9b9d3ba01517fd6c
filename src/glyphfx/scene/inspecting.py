"""Readers that go through a scene file for what it needs, or for its faults, rather than to draw it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from glyphfx.animation.bound_effect import check_markup
from glyphfx.cue import Cue
from glyphfx.drawable import Drawable
from glyphfx.errors import GlyphfxError
from glyphfx.fonts.file import stamp
from glyphfx.layout.runs import unknown_fonts
from glyphfx.markup.syntax import escape
from glyphfx.markup.values import Placeholders
from glyphfx.scene import Scene
from glyphfx.scene.reading import SceneReader, Scope
from glyphfx.scene.structure import CueStructure, within
from glyphfx.scene.values import Values
from glyphfx.style.bitmap_font import BitmapFont
from glyphfx.style.image import Image
from glyphfx.style.sprites import Sprite
from glyphfx.style.style import Style
from glyphfx.style.value import Value
from glyphfx.text import Text

if TYPE_CHECKING:
    from glyphfx.captions.subtitle import Subtitle


class Surveyor(SceneReader):
    """Finds the files and the texts of a scene, and decodes only the pictures that are cut into cells."""

    def __init__(self, roots: Sequence[Path], encoding: str) -> None:
        super().__init__(roots, encoding)
        self.texts: list[Text] = []
        self._needs_pixels = False

    def _build(self, kinds: list[type[Value]], table: dict[str, Any], folder: Path) -> Value:
        self._needs_pixels = BitmapFont in kinds or Sprite in kinds
        return super()._build(kinds, table, folder)

    def _drawable(self, kind: str, table: dict[str, Any], folder: Path, values: Values) -> Drawable:
        self._needs_pixels = "frames" in table
        return super()._drawable(kind, table, folder, values)

    def _read_image(self, source: Path | bytes) -> Image:
        if self._needs_pixels or (isinstance(source, Path) and not stamp(source)):  # the last, for its error
            return super()._read_image(source)
        return Image(np.zeros((1, 1), np.uint8))

    def _lay_out(self, markup: str, style: Style, values: Values, options: dict[str, Any]) -> Text:
        self.texts.append(text := super()._lay_out(markup, style, values, options))
        return text

    def _paged(
        self, cues: "list[Subtitle]", language: str | None, style: Style, size: tuple[int, int]
    ) -> Scene:
        """A text of their words needs the fonts that they do."""
        words = dict.fromkeys(word for cue in cues for word in f"{cue.text} {cue.text.upper()}".split())
        words |= dict.fromkeys(each.emoji for each in (style.captions.keywords if style.captions else ()))
        self.texts.append(Text(escape(" ".join(words)), style, language=style.language or language))
        return Scene(size, [])


class Checker(SceneReader):
    """Lists the faults of every cue, and not only the first."""

    def __init__(self, roots: Sequence[Path], encoding: str) -> None:
        super().__init__(roots, encoding)
        self.faults: list[str] = []
        self._places: list[str] = []

    def _cues(self, cues: Sequence[CueStructure], scope: Scope) -> list[Cue]:
        made = []
        for cue in cues:
            self._places += [scope.structure.file or "scene", cue.place]
            try:
                made.append(self._cue(cue, scope))
            except GlyphfxError as error:
                self.faults.append(": ".join([*self._places[:-1], str(error)]))
                made.append(Cue(""))  # so that the others keep their numbers
            del self._places[-2:]
        return made

    def _lay_out(self, markup: str, style: Style, values: Values, options: dict[str, Any]) -> Text:
        values = Placeholders({name: str(value) for name, value in values.items()})
        with within("text"):
            document, faults = check_markup(markup, style, values)
        faults += unknown_fonts(document)
        self.faults += [": ".join([*self._places, "text", str(fault)]) for fault in faults]
        return super()._lay_out("" if faults else markup, style, dict(values), options)
