"""Characters as arrays: what `Text.pose` returns, and what an effect that runs in NumPy is given."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glyphfx.animation import noise
from glyphfx.animation.mattes import MATTES_SHAPE
from glyphfx.animation.rest_pose import Column, RestPose, Rows, Values, read_only
from glyphfx.animation.transforms import (
    BLUR_REACH,
    Matrix,
    Transforms,
    color_values,
    complex_pivot,
    random_group,
)
from glyphfx.lazy import lazy
from glyphfx.native.records.frame import CHANNELS
from glyphfx.style.tags import Pivot, Unit


class Chars(Transforms):
    """A row per character. Every argument of a method is one value, or an array of one per row.

    The rows may be any part of a text, or of several, so an effect treats each row on its own.
    """

    points: Column
    """The corners as (N, 4) complex numbers, x + iy."""
    opacity: NDArray[np.float32]
    """The opacity of all layers. It is 0 where a character is not shown."""
    moved: Column | None = None
    """The sum of the moves so far, which pivots follow."""

    def __init__(self, rest: RestPose, time: Column, revealed: Column, intensity: float, pixel: bool) -> None:
        self.rest, self.intensity, self.pixel = rest, intensity, pixel
        self.time = time
        """Seconds on the text's clock."""
        self._revealed = revealed
        self._unedited: Column | None = None
        """`points` as they were when `corners` was handed out, until the edits have been scaled."""

    def __len__(self) -> int:
        return len(self.time)

    @lazy
    def age(self) -> Column:
        """Seconds since the character was revealed, and 0 until then."""
        return np.maximum(self.time - self._revealed, 0)

    @lazy
    def progress(self) -> Column:
        """Eased from 0 to 1 in an appearance and back in an exit; 1 in a running effect."""
        return np.ones(len(self))

    def random(self, *keys: Values, per: Unit = "char") -> Column:
        """Numbers in [0, 1), which the text's seed, the character (or its word...) and `keys` decide."""
        cache = self.rest.cache
        recurs = all(type(key) is int and 0 <= key < 8 for key in keys)
        if recurs and (keys, per) in cache:
            return cache[keys, per]
        if (bits := cache.get((per,))) is None:
            bits = cache[per,] = noise.start_hash(self.rest.seed, random_group(self.rest, per))
        for key in keys:
            bits = noise.add_key(bits, key)
        return (
            cache.setdefault((keys, per), read_only(noise.uniform(bits))) if recurs else noise.uniform(bits)
        )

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
    def colors(self) -> NDArray[np.float32]:
        """(N, 4, 4): each corner's RGBA in 0..1, which multiplies the face."""
        return np.ones((len(self), 4, 4), np.float32)

    @lazy
    def repainted(self) -> NDArray[np.bool_]:
        """Where the face's own paint is replaced by white, so that `colors` are its colours."""
        return np.zeros(len(self), bool)

    @lazy
    def flight(self) -> NDArray[np.float32]:
        """How far from rest a character is in a moving appearance or exit, as a share of its time; or 0."""
        return np.zeros(len(self.time), np.float32)

    @lazy
    def channels(self) -> NDArray[np.float32]:
        """A column for each field of `PoseChannels`."""
        return np.zeros((len(self.time), len(CHANNELS)), np.float32)

    def set_channel(self, name: str, values: Values) -> None:
        self.channels[:, CHANNELS[name]] = values

    def raise_channel(self, name: str, values: Values) -> None:
        self.set_channel(name, np.fmax(self.channels[:, CHANNELS[name]], values))

    @lazy
    def mattes(self) -> NDArray[np.float64]:
        """The fields of each character's `PosedMatte`s."""
        return np.zeros((len(self), *MATTES_SHAPE))

    def add_matte(self, fields: Sequence[Values]) -> None:
        taken = np.cumprod(self.mattes[:, :-1, 0] != 0, axis=1).sum(axis=1)
        self.mattes[np.arange(len(self)), taken] = np.stack(np.broadcast_arrays(*fields), axis=-1)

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

    def shift(self, x: Values, y: Values) -> None:
        self._scale_edits()
        by = np.empty(len(self.time), complex)
        by.real, by.imag = x, y
        if self.pixel:
            by = np.rint(by.view(float)).view(complex)
        self.points += by.repeat(4).reshape(-1, 4)
        self.moved = by if self.moved is None else self.moved + by

    def turn(self, radians: Values, about: Pivot) -> None:
        self._warp(np.exp(radians * 1j), None, about)

    def deform(self, amount: Values, matrix: Matrix, about: Pivot) -> None:
        xx, xy, yx, yy = matrix
        mirrored = None if xx is yy and xy == yx == 0 else amount * ((xx - yy + 1j * (yx + xy)) / 2)
        self._warp(1 + amount * ((xx + yy + 1j * (yx - xy)) / 2), mirrored, about)

    def _warp(self, p: Any, q: Any, about: Pivot) -> None:
        """Take each point z, measured from the pivot, to p z + q conj(z)."""
        self._scale_edits()
        pivot, points = complex_pivot(self.rest, about), self.points
        pivot = (pivot if self.moved is None else pivot + self.moved)[:, None]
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


def _per_corner(color: Any, count: int) -> NDArray[np.float32]:
    values = color_values(color)
    colors = np.ones((count, 4, 4) if values.ndim == 3 else (count, 1, 4), np.float32)
    colors[..., : values.shape[-1]] = values[:, None] if values.ndim == 2 else values
    return colors if values.ndim == 3 else colors.repeat(4, axis=1)


class CharsSubset(Chars):
    """The rows that one effect applies to. A column is read from the whole only if the effect touches it."""

    written = frozenset[str]()
    """The channels that the effect has set."""

    def __init__(self, whole: Chars, rows: Rows, rest: RestPose, revealed: Column) -> None:
        super().__init__(rest, whole.time[rows].copy(), revealed, whole.intensity, whole.pixel)
        self._whole, self._rows = whole, rows
        self.moved = self._moved_before = None if whole.moved is None else whole.moved[rows]

    @lazy
    def points(self) -> Column:
        return self._whole.points[self._rows]

    @lazy
    def colors(self) -> NDArray[np.float32]:
        return self._whole.colors[self._rows]

    @lazy
    def opacity(self) -> NDArray[np.float32]:  # type: ignore[override]
        return self._whole.opacity[self._rows]

    @lazy
    def repainted(self) -> NDArray[np.bool_]:
        return self._whole.repainted[self._rows]

    @lazy
    def channels(self) -> NDArray[np.float32]:
        return self._whole.channels[self._rows]

    def set_channel(self, name: str, values: Values) -> None:
        self.written |= {name}
        super().set_channel(name, values)

    def spread(self) -> Column:
        """(N, 1): how far the blur and the distortion that the effect has set carry ink."""
        blur, sway, lift = (
            np.abs(self.channels[:, CHANNELS[name], None]) * (name in self.written)
            for name in ("blur", "sway", "lift")
        )
        return BLUR_REACH * blur + np.maximum(sway, lift)

    @lazy
    def mattes(self) -> NDArray[np.float64]:
        return self._whole.mattes[self._rows]

    def clamp(self, shown: Column) -> None:
        """Whatever an effect wrote, keep values in 0..1, and hidden characters hidden."""
        self.opacity = np.fmin(np.fmax(self.opacity, 0), shown)
        if "colors" in self.__dict__:
            self.colors = np.fmin(np.fmax(self.colors, 0), 1)

    def write_back(self) -> None:
        """Store the touched columns in the whole."""
        self._scale_edits()
        whole, touched = self._whole, self.__dict__
        for name in ("points", "colors", "opacity", "repainted", "channels", "mattes"):
            if name in touched:
                getattr(whole, name)[self._rows] = touched[name]
        if whole.moved is not None and self.moved is not self._moved_before:
            whole.moved[self._rows] = self.moved
