"""Many copies of one picture, shape or text, from the caller's arrays."""

import math
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from glyphfx.animated import Animated
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import DrawItem, Recording
from glyphfx.columns import packed_colors, points
from glyphfx.drawable import Drawable
from glyphfx.errors import StyleError
from glyphfx.geometry import Anchors, PixelBox, pixels_under
from glyphfx.graphic import Graphic
from glyphfx.limits import PARTICLES
from glyphfx.native.records.draw_list import ADDITIVE, SOURCE_OVER
from glyphfx.native.records.frame import Particle
from glyphfx.picture import Picture
from glyphfx.style.color import Color
from glyphfx.style.value import checked, one_of

Blend = Literal["normal", "add"]
_BLEND = one_of(Blend)
ORIGIN = Anchors((0, 0), (0, 0))
"""Particles have no layout box, so every anchor is the point that their positions count from."""


class Particles(Drawable):
    """A picture centred on each of `positions`, (N, 2), later ones on top. With no image, a soft 16 px spark.

    `scales`, `angles` and `opacities` are one number or N. `colors` multiply the picture: one colour, a list
    of N, or (N, 3 or 4) integers in 0..255. With `ages`, in seconds, each copy of a text, of a picture with
    effects or of a shape with a keyed size has its own clock. The arrays are copied.
    """

    def __init__(
        self,
        image: Any,
        positions: ArrayLike,
        *,
        scales: ArrayLike = 1,
        angles: ArrayLike = 0,
        colors: Color | ArrayLike = "white",
        opacities: ArrayLike = 1,
        ages: ArrayLike | None = None,
        blend: Blend = "normal",
    ) -> None:
        self.picture = as_picture(image)
        self._blend = ADDITIVE if checked("Particles.blend", _BLEND, blend) == "add" else SOURCE_OVER
        try:
            at = points(positions)
            PARTICLES.check(len(at))
            self._rows = rows = np.empty(len(at), Particle.dtype)
            with np.errstate(over="ignore"):  # what is too far for 32 bits is simply not drawn
                rows["x"], rows["y"], rows["scale"], rows["angle"] = *at.T, scales, angles
            packed = packed_colors(colors)
            opacity = np.fmin(np.fmax(opacities, 0.0), 1.0) * (packed >> 24) + 0.5
            rows["color"] = packed & 0xFFFFFF | opacity.astype(np.uint32) << 24
            self._ages = None if ages is None else np.fmax(np.broadcast_to(ages, len(at)), 0.0)
        except (ValueError, TypeError) as error:
            raise StyleError(f"Particles: {error}") from None

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def anchors(self) -> Anchors:
        return ORIGIN

    @property
    def ink_box(self) -> PixelBox:
        x, y, reach = self._rows["x"], self._rows["y"], np.abs(self._rows["scale"]) * radius(self.picture)
        edges = np.stack([x - reach, y - reach, x + reach, y + reach], axis=1)
        if not len(edges := edges[np.isfinite(edges).all(axis=1)]):
            return 0, 0, 1, 1
        return pixels_under((*edges[:, :2].min(axis=0).tolist(), *edges[:, 2:].max(axis=0).tolist()))

    @property
    def moves(self) -> bool:
        return self.picture.moves

    def input_files(self) -> Iterable[Path]:
        return self.picture.input_files()

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        if not is_one_quad(self.picture):
            self._record_each(recording, placement, t)
        elif len(self):
            batch = self.picture.batch_for(placement)
            recording.add(batch, placement, t, particles=self._rows.tobytes(), blend=self._blend)

    def _record_each(self, recording: Recording, placement: Placement, t: float | None) -> None:
        """Each copy is a draw, so that it keeps its own outline, fades as one object and has its own pose."""
        centre, first = self.picture.anchors["center"], len(recording.items)
        times = [t] * len(self) if self._ages is None else self._ages.tolist()
        rows = self._rows[["x", "y", "scale", "angle", "color"]].tolist()
        for (x, y, scale, angle, color), time in zip(rows, times, strict=True):
            own = Placement(x, y, centre, scale, scale, angle, (color >> 24) / 255, tint=color | 0xFF000000)
            self.picture.record(recording, placement.holding(own), time)
        for item in recording.items[first:] if self._blend == ADDITIVE else ():
            if isinstance(item, DrawItem):
                item.blend = ADDITIVE


def is_one_quad(picture: Animated) -> TypeGuard[Graphic]:
    """Whether each of its layers is, so that a kernel can copy it."""
    return isinstance(picture, Graphic) and not (picture.effects or picture.changes_shape)


def radius(picture: Animated) -> float:
    """How far its ink can lie from its centre, however it is turned."""
    (x, y, width, height), (middle_x, middle_y) = picture.ink_box, picture.anchors["center"]
    across, down = max(middle_x - x, x + width - middle_x), max(middle_y - y, y + height - middle_y)
    layers = picture.batch.plan.reach if is_one_quad(picture) else 0  # whose offsets do not turn
    return max(math.hypot(across, down), math.hypot(middle_x, middle_y) + layers)


def as_picture(image: Any) -> Animated:
    return image if isinstance(image, Animated) else _spark() if image is None else Picture(image)


@cache
def _spark() -> Picture:
    pixels = np.full((16, 16, 4), 255, np.uint8)
    across = np.linspace(-7.5, 7.5, 16) / 8
    pixels[..., 3] = 255 * np.clip(1 - across**2 - across[:, None] ** 2, 0, 1) ** 2 + 0.5
    return Picture(pixels)
