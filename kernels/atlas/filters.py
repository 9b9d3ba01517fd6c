"""Grids made from the neighbourhoods of other grids' texels."""

import math

from glyphfx.native.memory import LANES
from glyphfx.native.record import F32, U8, Pointer
from kernels.atlas.grids import Grid, address_in, any_positive, columns, dense, read
from kernels.language.functions import inline, kernel, outlined
from kernels.language.lanes import Lanes, f32, load_f32, store
from kernels.language.memory import Address, fill
from kernels.language.records import as_f32, as_u8

_TILE = 8  # rows of one vector
_ABOVE_LOW, _BELOW_HIGH = 1, 2


@outlined
def unite(
    source: Grid, shifts: Pointer[F32], count: int, low: float, high: float, out: Grid, spare: Address
) -> None:
    """The greatest of some moved copies, where that is between two limits. `spare` takes a byte a tile."""
    _mark_tiles(source, low, high, as_u8(spare))
    for top in range(0, out.height, _TILE):
        for column in columns(out):
            tile, rows = address_in(out, column, top), min(_TILE, out.height - top)
            _fill_tile(tile, out.pitch, rows, low)
            for copy in range(count):
                x, y = out.x - source.x - shifts[2 * copy], out.y - source.y - shifts[2 * copy + 1]
                across, down = x - math.floor(x), y - math.floor(y)
                left, upper = math.floor(x) + column, math.floor(y) + top
                marks = _marks_near(as_u8(spare), source, left, upper)
                if not marks & _BELOW_HIGH:
                    _fill_tile(tile, out.pitch, rows, high)
                    break
                for row in range(rows if marks & _ABOVE_LOW else 0):
                    at, to = address_in(source, left, upper + row), tile + row * out.pitch
                    value = _between(at, source.pitch, down)
                    if across:
                        value = value + (_between(at + 4, source.pitch, down) - value) * across
                    store(to, max(value, load_f32(to)))


@inline
def _fill_tile(tile: Address, pitch: int, rows: int, value: float) -> None:
    for row in range(rows):
        store(tile + row * pitch, f32(value))


@inline
def _mark_tiles(grid: Grid, low: float, high: float, marks: Pointer[U8]) -> None:
    """Whether each has a value above `low`, and one below `high`."""
    number = 0
    for top in range(0, grid.height, _TILE):
        for column in columns(grid):
            least, most = f32(high), f32(low)
            for row in range(top, min(top + _TILE, grid.height)):
                value = load_f32(address_in(grid, column, row))
                least, most = min(least, value), max(most, value)
            marks[number] = _ABOVE_LOW * any_positive(most - low) + _BELOW_HIGH * any_positive(high - least)
            number += 1


@inline
def _marks_near(marks: Pointer[U8], grid: Grid, column: int, row: int) -> int:
    """Those of the four tiles that bilinear samples read, for a tile with its top left here."""
    across = grid.width // LANES
    left, right = column // LANES, min(column // LANES + 1, across - 1)
    upper, lower = row // _TILE * across, min(row + _TILE, grid.height - 1) // _TILE * across
    return marks[upper + left] | marks[upper + right] | marks[lower + left] | marks[lower + right]


@inline
def _between(at: Address, step: int, share: float) -> Lanes:
    return load_f32(at) + (load_f32(at + step) - load_f32(at)) * share


@outlined
def mean(source: Grid, factor: int, out: Grid, spare: Address) -> None:
    """Of each block of `factor` by `factor`. `spare` takes a row of the source and one of the blocks."""
    start = min(source.x, out.x * factor)
    sums, blocks = spare + 4 * (source.x - start), as_f32(spare + 4 * (out.x * factor - start))
    fill(spare, 4 * (out.x * factor - start + out.width * factor), 0)
    for row in range(out.height):
        first, means = (out.y + row) * factor - source.y, as_f32(address_in(out, 0, row))
        for column in columns(source):
            total = f32(0)
            for each in range(max(first, 0), min(first + factor, source.height)):
                total = total + read(source, column, each)
            store(sums + 4 * column, total * (1 / (factor * factor)))
        for x in range(out.width):
            means[x] = blocks[x * factor] + blocks[x * factor + 1]
        for beside in range(2, factor):
            for x in range(out.width):
                means[x] += blocks[x * factor + beside]


@outlined
def enlarge(source: Grid, factor: int, out: Grid, spare: Address) -> None:
    """Bilinearly, from a source as it was stored. `spare` takes its rows at the width of `out`."""
    wide, step = dense(spare, 0, 0, out.width, source.height), 1 / factor
    for column in range(out.width):
        x = (out.x + column + 0.5) * step - 0.5 - source.x
        left = min(int(x), source.width - 2)
        for row in range(source.height):
            pair = as_f32(address_in(source, left, row))
            as_f32(address_in(wide, column, row))[0] = pair[0] + (pair[1] - pair[0]) * (x - left)
    for row in range(out.height):
        y = (out.y + row + 0.5) * step - 0.5 - source.y
        for column in columns(out):
            store(
                address_in(out, column, row),
                _between(address_in(wide, column, int(y)), wide.pitch, y - int(y)),
            )


@outlined
def slope(source: Grid, x: float, y: float, out: Grid) -> None:
    left, top = out.x - source.x, out.y - source.y
    for row in range(out.height):
        for column in columns(out):
            at = address_in(source, left + column, top + row)
            across, down = (
                load_f32(at + 4) - load_f32(at - 4),
                load_f32(at + source.pitch) - load_f32(at - source.pitch),
            )
            store(address_in(out, column, row), across * (x / 2) + down * (y / 2))


@kernel
def blur(
    values: Address, width: int, height: int, weights: Pointer[F32], radius: int, spare: Address
) -> None:
    """In place. `spare` has twice the room of the values with a border of `radius`."""
    grid = dense(values, 0, 0, width, height)
    convolve(grid, weights, radius, grid, spare)


@outlined
def convolve(source: Grid, weights: Pointer[F32], radius: int, out: Grid, spare: Address) -> None:
    """Across, then down. `spare` takes `out` with `radius` more rows each way, and a row of both grids."""
    across = dense(spare, out.x, out.y - radius, out.width, out.height + 2 * radius)
    line, start = address_in(across, 0, across.height), min(source.x, out.x - radius)
    fill(line, 4 * (out.x + out.width + radius - start), 0)
    for row in range(across.height):
        source_row = across.y + row - source.y
        if not 0 <= source_row < source.height:
            fill(address_in(across, 0, row), across.pitch, 0)
            continue
        for column in columns(source):
            store(line + 4 * (source.x - start + column), read(source, column, source_row))
        _weigh(line + 4 * (out.x - start), 4, weights, radius, address_in(across, 0, row), out.width)
    for row in range(out.height):
        _weigh(
            address_in(across, 0, row + radius),
            across.pitch,
            weights,
            radius,
            address_in(out, 0, row),
            out.width,
        )


@inline
def _weigh(centre: Address, step: int, weights: Pointer[F32], radius: int, out: Address, width: int) -> None:
    for at in range(0, 4 * width, 4 * LANES):
        total = load_f32(centre + at) * weights[0]
        for tap in range(1, radius + 1):
            total = (
                total
                + (load_f32(centre + at - tap * step) + load_f32(centre + at + tap * step)) * weights[tap]
            )
        store(out + at, total)
