"""Small values that the kernels share."""

import math
from typing import NamedTuple

from kernels.language.functions import inline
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


@inline
def longest_side(place: Transform) -> float:
    """The most that it scales an axis."""
    xx, xy, yx, yy, _, _ = place
    return math.sqrt(max(xx * xx + yx * yx, xy * xy + yy * yy))


@inline
def determinant(transform: Transform) -> float:
    return transform.xx * transform.yy - transform.xy * transform.yx


@inline
def moved(pose: Transform, x: float, y: float) -> tuple[float, float]:
    return pose.xx * x + pose.xy * y + pose.x, pose.yx * x + pose.yy * y + pose.y


@struct
class Linear(NamedTuple):
    """A value at an origin, and its change per pixel in x and in y."""

    at: float
    per_x: float
    per_y: float


@struct
class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


@struct
class Corners(NamedTuple):
    """A row of `PosedCorners` as a value."""

    x0: float
    y0: float
    x1: float
    y1: float
    x2: float
    y2: float
    x3: float
    y3: float
