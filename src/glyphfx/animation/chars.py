"""Characters in motion: what an effect is given, and what `Text.pose` returns."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glyphfx.animation.rest_pose import Column, Pivot, RestPose, Rows, Values
from glyphfx.lazy import lazy
from glyphfx.style.color import rgba


class Chars:
    """A row per character. Every argument of a method is one value, or an array of one per row.

    The rows may be any part of a text, or of several, so an effect treats each row on its own.
    """

    def __init__(self, rest: RestPose, time: Column, revealed: Column, intensity: float, pixel: bool) -> None:
        self.rest = rest
        self.time = time
        """Seconds on the text's clock."""
        self.intensity = intensity
        """`Style.intensity`. The methods, and direct edits of `corners`, are already scaled by it."""
        self.pixel = pixel
        self._revealed = revealed
        self._moved: Column | None = None
        self._unedited: Column | None = None
        """`points` as they were when `corners` was handed out, until the edits have been scaled."""

    def __len__(self) -> int:
        return len(self.time)

    @property
    def index(self) -> Column:
        """The character's index in its text. Joined letters share that of the first."""
        return self.rest.index

    @property
    def word(self) -> Column:
        return self.rest.word

    @property
    def line(self) -> Column:
        return self.rest.line

    @property
    def size(self) -> Column:
        """Pixels per em."""
        return self.rest.size

    @lazy
    def age(self) -> Column:
        """Seconds since the character was revealed, and 0 until then."""
        return np.maximum(self.time - self._revealed, 0)

    @lazy
    def progress(self) -> Column:
        """Eased from 0 to 1 in an appearance and back in an exit; 1 in a running effect."""
        return np.ones(len(self))

    def random(self, *keys: Values, per: Literal["char", "word", "line", "text"] = "char") -> Column:
        """Numbers in [0, 1), which the text's seed, the character (or its word...) and `keys` decide."""
        return self.rest.random(keys, per)

    @property
    def corners(self) -> NDArray[np.float64]:
        """(N, 4, 2) layout-box pixels, clockwise from the top left."""
        if self.intensity != 1 and self._unedited is None:
            self._unedited = self.points.copy()
        return as_pairs(self.points)

    @corners.setter
    def corners(self, corners: ArrayLike) -> None:
        self.corners[...] = corners

    @lazy
    def points(self) -> Column:
        """The corners as (N, 4) complex numbers."""
        return self.rest.corners.copy()

    @lazy
    def colors(self) -> NDArray[np.float32]:
        """(N, 4, 4): each corner's RGBA in 0..1, which multiplies the face."""
        return np.ones((len(self), 4, 4), np.float32)

    @lazy
    def opacity(self) -> NDArray[np.float32]:
        """The opacity of all layers. It is 0 where a character is not shown."""
        opacity = np.empty(len(self.time), np.float32)
        opacity.fill(1)
        return opacity

    @lazy
    def repainted(self) -> NDArray[np.bool_]:
        """Where the face's own paint is replaced by white, so that `colors` are its colours."""
        return np.zeros(len(self), bool)

    @lazy
    def flight(self) -> NDArray[np.float32]:
        """How far from rest a character is in a moving appearance or exit, as a share of its time; or 0."""
        return np.zeros(len(self.time), np.float32)

    def move(self, x: Values = 0, y: Values = 0) -> None:
        """Move by pixels, with y down."""
        shift = np.empty(len(self.time), complex)
        shift.real, shift.imag = x, y
        self.shift(shift if self.intensity == 1 else shift * self.intensity)

    def rotate(self, degrees: Values, about: Pivot = "center") -> None:
        """Rotate clockwise."""
        self.warp(np.exp(degrees * (self.intensity * np.pi / 180 * 1j)), None, about)

    def scale(self, x: Values, y: Values | None = None, about: Pivot = "center") -> None:
        if y is None:
            self.warp(damped_scale(x, self.intensity), None, about)
        else:
            x, y = damped_scale(x, self.intensity), damped_scale(y, self.intensity)
            self.warp((x + y) / 2, (x - y) / 2, about)

    def shear(self, slope: Values, about: Pivot = "center") -> None:
        """Lean to the right, by `slope` pixels for each pixel above the pivot."""
        self.warp(*shearing(slope * self.intensity), about)

    def fade(self, opacity: Values) -> None:
        """Multiply the opacity."""
        self.opacity *= np.minimum(np.maximum(opacity, 0), 1)

    def tint(self, color: Any) -> None:
        """Multiply the face by a colour, or by RGB(A) floats in 0..1: (3,), (N, 3) or (N, 4, 3)."""
        self.colors *= _per_corner(color, len(self))

    def paint(self, color: Any) -> None:
        """Replace the face's paint. `color` is as for `tint`."""
        self.colors = _per_corner(color, len(self))
        self.repainted[:] = True

    def shift(self, by: Column) -> None:
        """Move by complex pixels, whatever the intensity."""
        if self._unedited is not None:
            self._scale_edits()
        if self.pixel:
            by = np.rint(by.view(float)).view(complex)
        self.points += by.repeat(4).reshape(-1, 4)
        self._moved = by if self._moved is None else self._moved + by

    def warp(self, p: Any, q: Any, about: Pivot) -> None:
        """Take each point z, measured from the pivot, to p z + q conj(z), whatever the intensity.

        The pivot follows moves but not rotations, so a move and a rotation give the same in either order.
        """
        if self._unedited is not None:
            self._scale_edits()
        pivot, points = self.rest.pivot(about), self.points
        pivot = (pivot if self._moved is None else pivot + self._moved)[:, None]
        points -= pivot
        mirrored = None if q is None else points.conj() * np.asarray(q)[..., None]
        points *= np.asarray(p)[..., None]
        points += pivot if mirrored is None else pivot + mirrored

    def _scale_edits(self) -> None:
        """Scale what was done directly to `corners` by the intensity."""
        if self._unedited is not None:
            self.points[:] = self._unedited + self.intensity * (self.points - self._unedited)
            self._unedited = None


def as_pairs(points: Column) -> NDArray[np.float64]:
    pairs: NDArray[np.float64] = points.view(float).reshape(-1, 4, 2)
    return pairs


def damped_scale(scale: Values, intensity: float) -> Values:
    """A scale's distance from 1 times the intensity, which never turns shrinking into mirroring."""
    return scale if intensity == 1 else np.maximum(1 + (scale - 1) * intensity, np.minimum(scale, 0))


def shearing(slope: Values) -> tuple[Any, Any]:
    """A shear as `warp`'s p and q."""
    return 1 + 0.5j * slope, -0.5j * slope


def _per_corner(color: Any, count: int) -> NDArray[np.float32]:
    values = np.asarray(color)
    if values.dtype.kind != "f" and values.ndim < 2:
        values = np.divide(rgba(color), 255)
    colors = np.ones((count, 4, 4) if values.ndim == 3 else (count, 1, 4), np.float32)
    colors[..., : values.shape[-1]] = values[:, None] if values.ndim == 2 else values
    return colors if values.ndim == 3 else colors.repeat(4, axis=1)


class CharsSubset(Chars):
    """The rows that one effect applies to. A column is read from the whole only if the effect touches it."""

    def __init__(self, whole: Chars, rows: Rows, rest: RestPose) -> None:
        super().__init__(rest, whole.time[rows].copy(), whole._revealed[rows], whole.intensity, whole.pixel)
        self._whole, self._rows = whole, rows
        self._moved = self._moved_before = None if whole._moved is None else whole._moved[rows]

    @lazy
    def points(self) -> Column:
        return self._whole.points[self._rows]

    @lazy
    def colors(self) -> NDArray[np.float32]:
        return self._whole.colors[self._rows]

    @lazy
    def opacity(self) -> NDArray[np.float32]:
        return self._whole.opacity[self._rows]

    @lazy
    def repainted(self) -> NDArray[np.bool_]:
        return self._whole.repainted[self._rows]

    def clamp(self, shown: Column) -> None:
        """Whatever an effect wrote, keep values in 0..1, and hidden characters hidden."""
        self.opacity = np.fmin(np.fmax(self.opacity, 0), shown)
        if "colors" in self.__dict__:
            self.colors = np.fmin(np.fmax(self.colors, 0), 1)

    def write_back(self) -> None:
        """Store the touched columns in the whole."""
        self._scale_edits()
        whole, touched = self._whole, self.__dict__
        for name in ("points", "colors", "opacity", "repainted"):
            if name in touched:
                getattr(whole, name)[self._rows] = touched[name]
        if self._moved is not self._moved_before:
            if whole._moved is None:
                whole._moved = np.zeros(len(whole), complex)
            whole._moved[self._rows] = self._moved
