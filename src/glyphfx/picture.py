"""An image that is drawn as text is: with layers, paints and clips."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.recording import DrawItem
from glyphfx.batching.wardrobe import RunStyle
from glyphfx.drawable import Drawable
from glyphfx.fonts.sprite import Sprite
from glyphfx.layout.layout import CHAR, GLYPH, RULE, Layout, Line
from glyphfx.lazy import lazy
from glyphfx.style.color import color
from glyphfx.style.image import image as as_image
from glyphfx.style.layers import Layer
from glyphfx.style.paints import Paint
from glyphfx.style.style import Style


class Picture(Drawable):
    """`fill` replaces its colours, and `layers` take their shape from its alpha. An em is its height."""

    def __init__(
        self, image: Any, fill: Paint | None = None, layers: Sequence[Layer] = (), *, pixel: bool = False
    ) -> None:
        self.image = as_image(image)
        look = Style(fill="white" if fill is None else fill, layers=layers, pixel=pixel)
        self.fill, self.layers, self.pixel = None if fill is None else look.fill, look.layers, pixel

    @property
    def size(self) -> tuple[float, float]:
        return self.image.width, self.image.height

    @lazy
    def sheet(self) -> GlyphBatch:  # type: ignore[override]
        if self.fill is not None:
            return self._sheet(self.fill)
        # A picture of one colour is a quarter of the work as a shape in that colour.
        pixels = self.image.pixels
        colors = pixels[pixels[..., 3] > 0, :3]
        return self._sheet(color(colors[0]) if len(colors) and (colors == colors[0]).all() else None)

    @lazy
    def inert(self) -> bool:  # type: ignore[override]
        return not self.sheet.scrolls

    def shot(self, t: object, time: float, filled: bool) -> DrawItem:
        return DrawItem(self._silhouette if filled else self.sheet, time)

    @lazy
    def _silhouette(self) -> GlyphBatch:
        return self._sheet("white")

    def _sheet(self, fill: Paint | None) -> GlyphBatch:
        (width, height), sprite = self.size, Sprite(self.image)
        chars = np.array([(0, 0, width, height, height, 0, 0, 0, 0, 0, 0, 0)], CHAR)
        glyphs = np.array([(0, height, height, *sprite.ink(0)[:4], 0, 0, 0, fill is None)], GLYPH)
        line = Line("", (0, 0, width, height), height, 0, 1, 0)
        layout = Layout(self.size, chars, glyphs, np.zeros(0, RULE), (line,), (sprite,))
        return GlyphBatch(layout, [RunStyle(tuple(self.layers), fill or "white", height)], self.pixel)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.image, self.fill, self.layers, self.pixel)

    def __repr__(self) -> str:
        return f"Picture({self.image!r})"


def _unpickle(image: Any, fill: Paint | None, layers: Sequence[Layer], pixel: bool) -> Picture:
    return Picture(image, fill, layers, pixel=pixel)
