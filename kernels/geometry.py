"""Small values that the kernels share."""

from typing import NamedTuple

from kernels.language.records import struct


@struct
class Rect(NamedTuple):
    """Whole pixels or texels."""

    x: int
    y: int
    width: int
    height: int


@struct
class Extent(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@struct
class Transform(NamedTuple):
    """It takes (u, v) to (xx u + xy v + x, yx u + yy v + y)."""

    xx: float
    xy: float
    yx: float
    yy: float
    x: float
    y: float


@struct
class Linear(NamedTuple):
    """A value at an origin, and its change per pixel in x and in y."""

    at: float
    per_x: float
    per_y: float
