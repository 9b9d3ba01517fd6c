"""Many copies of one picture, from the caller's arrays."""

from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glyphfx.batching.drawlist import ADDED, SPRINKLED
from glyphfx.batching.recording import DrawItem
from glyphfx.batching.records import PARTICLE
from glyphfx.errors import StyleError
from glyphfx.limits import PARTICLES
from glyphfx.picture import Picture
from glyphfx.style.color import Color, rgba
from glyphfx.style.value import one_of

Blend = Literal["normal", "add"]


class Particles:
    """A picture centred on each of `positions`, (N, 2), later ones on top. With no image, a soft 16 px spark.

    `scales`, `angles` and `opacities` are one number or N. `colors` multiply the picture: one colour, a list
    of N, or (N, 3 or 4) integers in 0..255. The arrays are copied.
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
        blend: Blend = "normal",
    ) -> None:
        self.picture = as_picture(image)
        self._flags = ADDED if one_of(Blend)(blend) == "add" else SPRINKLED
        try:
            points = np.asarray(positions).reshape(-1, 2) if not np.size(positions) else np.asarray(positions)
            if points.ndim != 2 or points.shape[1] != 2:
                raise ValueError(f"positions have the shape (N, 2), not {points.shape}")
            PARTICLES.check(len(points))
            self._rows = rows = np.empty(len(points), PARTICLE)
            with np.errstate(over="ignore"):  # what is too far for 32 bits is simply not drawn
                rows["x"], rows["y"], rows["scale"], rows["angle"] = *points.T, scales, angles
            channels = rows.view(np.uint8).reshape(len(rows), PARTICLE.itemsize)[:, -4:]
            given = _channels(colors)
            channels[:, :3] = given[..., :3]
            alpha = given[..., 3] if given.shape[-1] == 4 else 255
            channels[:, 3] = np.fmin(np.fmax(opacities, 0.0), 1.0) * alpha + 0.5
        except (ValueError, TypeError) as error:
            raise StyleError(f"Particles: {error}") from None

    def __len__(self) -> int:
        return len(self._rows)

    def shot(self, t: object, time: float, filled: bool) -> DrawItem | None:
        sheet = self.picture.shot(t, time, filled).sheet
        return DrawItem(sheet, time, None, self._rows, self._flags) if len(self) else None


def as_picture(image: Any) -> Picture:
    return image if isinstance(image, Picture) else _spark() if image is None else Picture(image)


@cache
def _spark() -> Picture:
    pixels = np.full((16, 16, 4), 255, np.uint8)
    across = np.linspace(-7.5, 7.5, 16) / 8
    pixels[..., 3] = 255 * np.clip(1 - across**2 - across[:, None] ** 2, 0, 1) ** 2 + 0.5
    return Picture(pixels)


def _channels(colors: Any) -> NDArray[np.integer[Any]]:
    if isinstance(colors, list | tuple) and (not colors or str in map(type, colors)):
        return np.array([rgba(shade) for shade in colors], np.uint8).reshape(-1, 4)
    given = np.asarray(rgba(colors) if np.ndim(colors) < 2 else colors)
    if (
        given.dtype.kind not in "iu"
        or given.shape[-1] not in (3, 4)
        or (given.astype(np.uint8) != given).any()
    ):
        raise ValueError("colors are one colour, a list of N, or (N, 3 or 4) integers in 0..255")
    return given
