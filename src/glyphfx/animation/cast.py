"""What effects know about characters at rest: one table, so that many texts join in one call."""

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

# Points are complex numbers, x + iy, so a turn is a product. With y down, it is clockwise.
_CORNERS = np.array([0, 1, 1 + 1j, 1j])
_SIDES = {"center": 0j, "top": -1j, "bottom": 1j, "left": -1 + 0j, "right": 1 + 0j}
_SIDES |= {up + side: _SIDES[up] + _SIDES[side] for up in ("top", "bottom") for side in ("left", "right")}

# A row has four corners, then these. Joined letters share all but `word` and `line`.
_NAMES = "x y half_w half_h size angle index ordinal word line seed along stretch"
_PLACES = {name: 8 + place for place, name in enumerate(_NAMES.split())}


class Cast:
    """Characters of one text or of several. Its columns are read-only, and are cut out on first use."""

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
    along: Column
    """For text on a curve: how far right it is of the middle of its tag's stretch of the line."""
    stretch: Column
    """That stretch's width."""

    def __init__(self, table: Column) -> None:
        self.table = table
        self._kept: dict[object, Column] = {}

    def __getattr__(self, name: str) -> Column:
        if name not in _PLACES:
            raise AttributeError(name)
        counts = name in ("index", "ordinal", "word", "line", "seed")
        column = self.__dict__[name] = frozen(self.table[:, _PLACES[name]].astype(int if counts else float))
        return column

    @lazy
    def corners(self) -> Column:
        """(N, 4) points."""
        return self.table[:, :8].copy().view(complex)

    def pivot(self, about: Pivot) -> Column:
        if about not in self._kept:
            if (side := _SIDES.get(about)) is None:
                raise StyleError(f"{about!r} is not a pivot; use one of {', '.join(_SIDES)}")
            self._kept[about] = self.x + side.real * self.half_w + 1j * (self.y + side.imag * self.half_h)
        return self._kept[about]

    def stepped(self, step: float) -> Column:
        """Each character's index times a step."""
        if ("step", step) not in self._kept:
            self._kept["step", step] = frozen(self.index * step)
        return self._kept["step", step]

    def random(self, keys: tuple[Values, ...], per: str) -> Column:
        if any(type(key) is not int or not 0 <= key < 8 for key in keys):
            return _uniform(self._noise(per), keys)
        if (keys, per) not in self._kept:  # a few small keys are a character's fixed traits
            self._kept[keys, per] = frozen(_uniform(self._noise(per), keys))
        return self._kept[keys, per]

    def _noise(self, per: str) -> Column:
        if (per,) not in self._kept:
            if per not in (groups := ("char", "word", "line", "text")):
                raise StyleError(f"per={per!r} is not one of {', '.join(groups)}")
            member = 0 if per == "text" else getattr(self, "index" if per == "char" else per)
            bits = _mix(self.seed.view(np.uint64)).view(np.int64) + (4 * member + groups.index(per))
            self._kept[per,] = _mix(bits.view(np.uint64))
        return self._kept[per,]


def tabulate(chars: NDArray[np.void], seed: int, curves: Sequence[tuple[int, int]]) -> Column:
    """The table of a layout's characters. `curves` are the ranges that need `along` and `stretch`."""
    count = len(chars)
    table = np.zeros((count, 8 + len(_PLACES)))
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
                table[rows, _PLACES["along"]] = x[rows] - (low + high) / 2
                table[rows, _PLACES["stretch"]] = high - low
    return table


def frozen(column: Column) -> Column:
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
