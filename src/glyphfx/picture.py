"""An image that is drawn as text is: with layers, paints and clips."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.pose import TimeSample
from glyphfx.animation.schedule import Schedule
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.fonts.sprite import SpriteSource
from glyphfx.geometry import Anchors, PixelBox
from glyphfx.graphic import NO_TAGS, Graphic
from glyphfx.layout.layout import Layout, one_glyph
from glyphfx.lazy import lazy
from glyphfx.limits import check_picture
from glyphfx.style.color import color
from glyphfx.style.image import image as as_image
from glyphfx.style.image import image_paths
from glyphfx.style.layers import Layer
from glyphfx.style.paints import Paint
from glyphfx.style.sprites import FRAME_RATE, FRAMES, frame_size
from glyphfx.style.tags import Tag
from glyphfx.style.tracks import ending_at
from glyphfx.style.value import checked, flag, optional, positive

_SAMPLE_STEP = 16  # pixels


class Picture(Graphic):
    """`fill` replaces its colours, and `layers` take their shape from its alpha. An em is its height.

    With `width` or `height`, it is scaled until it just fits them. Its frames play as a `Sprite`'s do.
    """

    def __init__(
        self,
        image: Any,
        fill: Paint | None = None,
        layers: Sequence[Layer] = (),
        *,
        pixel: bool = False,
        width: float | None = None,
        height: float | None = None,
        frames: int | tuple[int, int] = 1,
        fps: float = 10,
        loop: bool = True,
        effects: str = "",
        tags: Mapping[str, Tag] = NO_TAGS,
        seed: int = 0,
    ) -> None:
        self.image = as_image(image)
        self._set_look("white" if fill is None else fill, layers, pixel, effects, tags, seed)
        self.fill, self.pixel = None if fill is None else self._look.fill, pixel
        self.options: dict[str, Any] = {
            "pixel": pixel,
            "width": checked("Picture.width", optional(positive), width),
            "height": checked("Picture.height", optional(positive), height),
            "frames": checked("Picture.frames", FRAMES, frames),
            "fps": checked("Picture.fps", FRAME_RATE, fps),
            "loop": checked("Picture.loop", flag, loop),
            "effects": self.effects,
            "tags": self.tags,
            "seed": self.seed,
        }
        self._frame_size = checked("Picture.frames", partial(frame_size, self.image), self.options["frames"])
        self._source = SpriteSource.of_picture(self.image, self._frame_size, fps, loop)
        sides = zip((width, height), self._frame_size, strict=True)
        self._scale = min((most / side for most, side in sides if most), default=1)
        check_picture(*self.size)
        self.animation = self._animate(self._layout(colored=False))

    @lazy
    def anchors(self) -> Anchors:
        width, height = self._frame_size[0] * self._scale, self._frame_size[1] * self._scale
        return Anchors((width, height), (0, height))

    @property
    def ink_box(self) -> PixelBox:
        return self.batch.ink_box

    def record_by(
        self, schedule: Schedule | None, recording: Recording, placement: Placement, t: float | None
    ) -> None:
        sample = None if self.animation.still else TimeSample(self.animation, t, schedule)
        recording.add(self.batch_for(placement), placement, t, sample)

    def _with_end(self, end: float) -> "Picture":
        if not any(keys.counts_back for keys in self.keys):
            return self
        return Picture(self.image, *ending_at((self.fill, self.layers), end), **self.options)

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
        return self._batch(_only_color(self.image.pixels))

    @lazy
    def _silhouette(self) -> GlyphBatch:
        return self._batch("white")

    def _batch(self, fill: Paint | None) -> GlyphBatch:
        return self._with_layers(self.animation, self._layout(colored=fill is None), fill or "white")

    def _layout(self, colored: bool) -> Layout:
        height, sprite = self.size[1], self._source
        return one_glyph(sprite, sprite.ink(0)[:4], self.size, height, pen_y=height, colored=colored)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.image, self.fill, self.layers, self.options)

    def __repr__(self) -> str:
        return f"Picture({self.image!r})"


def _only_color(pixels: NDArray[np.uint8]) -> str | None:
    """That of all its pixels which show. A few of them tell most pictures apart."""
    for part in pixels[::_SAMPLE_STEP, ::_SAMPLE_STEP], pixels:
        colors = part[part[..., 3] > 0][:, :3]
        if (colors != colors[:1]).any():
            return None
    return color(colors[0]) if len(colors) else None


def _unpickle(image: Any, fill: Paint | None, layers: Sequence[Layer], options: dict[str, Any]) -> Picture:
    return Picture(image, fill, layers, **options)
