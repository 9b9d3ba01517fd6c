"""An image that is drawn as text is: with layers, paints and clips."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.layer_plan import RunStyle
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.fonts.sprite import Sprite
from glyphfx.geometry import Anchors, PixelBox
from glyphfx.layout.layout import RULE, Layout, Line
from glyphfx.lazy import lazy
from glyphfx.native.records.glyph_batch import Char, Glyph
from glyphfx.renderable import Renderable
from glyphfx.style.color import color
from glyphfx.style.image import image as as_image
from glyphfx.style.image import image_paths
from glyphfx.style.layers import Layer
from glyphfx.style.paints import Paint
from glyphfx.style.style import Style


class Picture(Renderable):
    """`fill` replaces its colours, and `layers` take their shape from its alpha. An em is its height."""

    def __init__(
        self, image: Any, fill: Paint | None = None, layers: Sequence[Layer] = (), *, pixel: bool = False
    ) -> None:
        self.image = as_image(image)
        look = Style(fill="white" if fill is None else fill, layers=layers, pixel=pixel)
        self.fill, self.layers, self.pixel = None if fill is None else look.fill, look.layers, pixel

    @lazy
    def anchors(self) -> Anchors:
        return Anchors((self.image.width, self.image.height), (0, self.image.height))

    @property
    def ink_box(self) -> PixelBox:
        return self.batch.ink_box

    @property
    def moves(self) -> bool:
        return bool(self.batch.plan.scroll_speeds)

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        recording.add(self.batch_for(placement), placement, t)

    @lazy
    def static_batch(self) -> GlyphBatch | None:
        return self.batch if self.batch.plain else None

    def input_files(self) -> Iterable[Path]:
        return image_paths((self.image, self.fill, self.layers))

    def batch_for(self, placement: Placement) -> GlyphBatch:
        """A draw's fill replaces the picture's colours, as its own would."""
        return self.batch if placement.fill is None else self._silhouette

    @lazy
    def batch(self) -> GlyphBatch:
        if self.fill is not None:
            return self._batch(self.fill)
        # A picture of one colour is a quarter of the work as a shape in that colour.
        pixels = self.image.pixels
        colors = pixels[pixels[..., 3] > 0, :3]
        return self._batch(color(colors[0]) if len(colors) and (colors == colors[0]).all() else None)

    @lazy
    def _silhouette(self) -> GlyphBatch:
        return self._batch("white")

    def _batch(self, fill: Paint | None) -> GlyphBatch:
        """A layout of one character, which is the image."""
        (width, height), sprite = self.size, Sprite(self.image)
        left, top, right, bottom, _ = sprite.ink(0)
        glyph = Glyph(
            y=height, size=height, left=left, top=top, right=right, bottom=bottom, colored=fill is None
        )
        chars, glyphs = (
            np.frombuffer(bytes(row), row.dtype) for row in (Char(w=width, h=height, size=height), glyph)
        )
        line = Line("", (0, 0, width, height), height, 0, 1, 0)
        layout = Layout(self.size, chars, glyphs, np.zeros(0, RULE), (line,), (sprite,))
        return GlyphBatch(layout, [RunStyle(tuple(self.layers), fill or "white", height)], self.pixel)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.image, self.fill, self.layers, self.pixel)

    def __repr__(self) -> str:
        return f"Picture({self.image!r})"


def _unpickle(image: Any, fill: Paint | None, layers: Sequence[Layer], pixel: bool) -> Picture:
    return Picture(image, fill, layers, pixel=pixel)
