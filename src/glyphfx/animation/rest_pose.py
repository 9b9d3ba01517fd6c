"""Characters before any effect moves them. They are one table, so that many texts join in one call."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from glyphfx.errors import StyleError
from glyphfx.lazy import lazy

Column: TypeAlias = Any
"""An array with a row per character."""
Values: TypeAlias = Any
"""A number, or a `Column` of them."""
Rows = slice | NDArray[np.intp]
Pivot = Literal[
    "center", "top", "bottom", "left", "right", "topleft", "topright", "bottomleft", "bottomright"
]

# Points are complex numbers, x + iy, so a rotation is a product. With y down, it is clockwise.
_CORNERS = np.array([0, 1, 1 + 1j, 1j])
_SIDES = {"center": 0j, "top": -1j, "bottom": 1j, "left": -1 + 0j, "right": 1 + 0j}
_SIDES |= {up + side: _SIDES[up] + _SIDES[side] for up in ("top", "bottom") for side in ("left", "right")}

# A row has four corners, then these. Joined letters share all but `word` and `line`.
_NAMES = "x y half_w half_h size angle index ordinal word line seed span_x span_width"
_COLUMNS = {name: 8 + place for place, name in enumerate(_NAMES.split())}


class RestPose:
    """Characters of one text or of several. A column is read-only, and copied from `table` on first use."""

    x: Column
    """The centre of the box that a character shares with those joined to it."""
    y: Column
    half_w: Column
    half_h: Column
    size: Column
    angle: Column
    index: Column
    ordinal: Column
    """Counts joined letters as one."""
    word: Column
    line: Column
    seed: Column
    span_x: Column
    """For text on a curve: the offset from the middle of the part of its line that the tag spans."""
    span_width: Column
    """The width of that span."""

    def __init__(self, table: Column) -> None:
        self.table = table
        self._cache: dict[object, Column] = {}

    def __getattr__(self, name: str) -> Column:
        if name not in _COLUMNS:
            raise AttributeError(name)
        counts = name in ("index", "ordinal", "word", "line", "seed")
        column = self.__dict__[name] = read_only(
            self.table[:, _COLUMNS[name]].astype(int if counts else float)
        )
        return column

    @lazy
    def corners(self) -> Column:
        """(N, 4) points."""
        return self.table[:, :8].copy().view(complex)

    def pivot(self, about: Pivot) -> Column:
        if about not in self._cache:
            if (side := _SIDES.get(about)) is None:
                raise StyleError(f"{about!r} is not a pivot; use one of {', '.join(_SIDES)}")
            self._cache[about] = self.x + side.real * self.half_w + 1j * (self.y + side.imag * self.half_h)
        return self._cache[about]

    def stepped(self, step: float) -> Column:
        """Each character's index times a step."""
        if ("step", step) not in self._cache:
            self._cache["step", step] = read_only(self.index * step)
        return self._cache["step", step]

    def random(self, keys: tuple[Values, ...], per: str) -> Column:
        if any(type(key) is not int or not 0 <= key < 8 for key in keys):
            return _uniform(self._noise(per), keys)
        if (keys, per) not in self._cache:  # small constant keys recur in every frame
            self._cache[keys, per] = read_only(_uniform(self._noise(per), keys))
        return self._cache[keys, per]

    def _noise(self, per: str) -> Column:
        if (per,) not in self._cache:
            if per not in (groups := ("char", "word", "line", "text")):
                raise StyleError(f"per={per!r} is not one of {', '.join(groups)}")
            group = 0 if per == "text" else getattr(self, "index" if per == "char" else per)
            bits = _mix(self.seed.view(np.uint64)).view(np.int64) + (4 * group + groups.index(per))
            self._cache[per,] = _mix(bits.view(np.uint64))
        return self._cache[per,]


def rest_table(chars: NDArray[np.void], seed: int, curves: Sequence[tuple[int, int]]) -> Column:
    """A layout's `RestPose` table. `curves` are the ranges that need `span_x` and `span_width`."""
    count = len(chars)
    table = np.zeros((count, 8 + len(_COLUMNS)))
    left, top, w, h, unit = chars["x"], chars["y"], chars["w"], chars["h"], chars["unit"]
    corners = table[:, :8].view(complex)
    corners.real = left[:, None] + w[:, None] * _CORNERS.real
    corners.imag = top[:, None] + h[:, None] * _CORNERS.imag

    right, bottom, size, angle, ordinal = left + w, top + h, chars["size"], chars["angle"], unit
    leads = unit == np.arange(count)
    if not leads.all():
        firsts, ordinal = np.flatnonzero(leads), leads.cumsum() - 1
        left, top = (np.minimum.reduceat(edge, firsts)[ordinal] for edge in (left, top))
        right, bottom = (np.maximum.reduceat(edge, firsts)[ordinal] for edge in (right, bottom))
        size, angle = size[unit], angle[unit]
    half_w, half_h = (right - left) / 2, (bottom - top) / 2
    x, y = left + half_w, top + half_h
    columns = x, y, half_w, half_h, size, angle, unit, ordinal, chars["word"], chars["line"], seed % 2**53
    for place, column in enumerate(columns, 8):
        table[:, place] = column

    if np.count_nonzero(angle):
        center = (x + 1j * y)[:, None]
        corners[:] = center + (corners - center) * np.exp(1j * np.radians(angle))[:, None]
    for first, stop in curves:
        lines = np.flatnonzero(np.diff(chars["line"][first:stop])) + 1
        for rows in np.split(np.arange(first, stop), lines):
            if len(inked := rows[chars["blank"][rows] == 0]):
                low, high = left[inked].min(), right[inked].max()
                table[rows, _COLUMNS["span_x"]] = x[rows] - (low + high) / 2
                table[rows, _COLUMNS["span_width"]] = high - low
    return table


def read_only(column: Column) -> Column:
    column.setflags(write=False)
    return column


def _uniform(bits: Column, keys: tuple[Values, ...]) -> Column:
    for key in keys:
        bits = _mix(bits ^ np.add(key, 0.0, dtype=float).view(np.uint64))  # adding 0 makes -0 into 0
    return (bits >> 11) * 2.0**-53


def _mix(bits: Column) -> Column:
    """SplitMix64."""
    bits = bits + 0x9E3779B97F4A7C15
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return bits ^ (bits >> 31)
