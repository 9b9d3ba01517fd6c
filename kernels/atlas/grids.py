"""A grid of samples, as one step of baking sees it."""

import math
from typing import NamedTuple

from glyphfx.native.memory import LANES
from kernels.language.functions import inline
from kernels.language.lanes import Lanes, any_set, i32, load_f32, u8, where_positive
from kernels.language.memory import Address
from kernels.language.records import struct


@struct
class Grid(NamedTuple):
    """Float32 samples, in rows of whole vectors, that are read as `clamp(value * gain + bias, low, high)`."""

    address: Address
    pitch: int
    x: int
    """Its top left, in texels from the pen."""
    y: int
    width: int
    height: int
    gain: float
    bias: float
    low: float
    high: float


@inline
def dense(address: Address, x: int, y: int, width: int, height: int) -> Grid:
    return Grid(address, 4 * width, x, y, width, height, 1, 0, -math.inf, math.inf)


@inline
def address_in(grid: Grid, column: int, row: int) -> Address:
    return grid.address + row * grid.pitch + 4 * column


@inline
def read(grid: Grid, column: int, row: int) -> Lanes:
    return min(max(load_f32(address_in(grid, column, row)) * grid.gain + grid.bias, grid.low), grid.high)


@inline
def any_positive(values: Lanes) -> bool:
    return bool(any_set(u8(where_positive(values, i32(1), i32(0)))))


@inline
def columns(grid: Grid) -> range:
    """The first of each vector in a row."""
    return range(0, grid.width, LANES)
