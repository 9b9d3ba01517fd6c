"""Coverage from distances, and blurs."""

from glyphfx.native.memory import LANES
from glyphfx.native.record import F32, Pointer
from glyphfx.native.records.draw_list import Bounds
from kernels.language.functions import inline, kernel
from kernels.language.lanes import f32, load_f32, store
from kernels.language.memory import Address, fill
from kernels.language.records import as_f32


@kernel
def cover(grid: Address, factor: int, out: Address, width: int, height: int) -> None:
    """Fills `out` with the mean coverage of each block of `factor` by `factor` distances, which it spoils."""
    pitch = 4 * width * factor
    for y in range(height):
        row, means = grid + y * factor * pitch, out + 4 * y * width
        for at in range(row, row + pitch, 4 * LANES):
            total = f32(0)
            for below in range(factor):
                total = total + min(max(load_f32(at + below * pitch) + 0.5, 0), 1)
            store(at, total * (1 / (factor * factor)))
        fill(means, 4 * width, 0)
        for beside in range(factor):
            for x in range(width):
                as_f32(means)[x] += as_f32(row)[x * factor + beside]


@kernel
def blur(grids: Address, width: int, height: int, weights: Pointer[F32], radius: int) -> None:
    """Blurs the first of two grids, each of which has `radius` empty rows above and below."""
    first = grids + 4 * radius * width
    second = first + 4 * (height + 2 * radius) * width
    _convolve(first, second, width * height, 1, weights, radius)
    _convolve(second, first, width * height, width, weights, radius)


@inline
def _convolve(
    source: Address, out: Address, count: int, stride: int, weights: Pointer[F32], radius: int
) -> None:
    for at in range(0, count, LANES):
        total = f32(0)
        for tap in range(2 * radius + 1):
            total = total + load_f32(source + 4 * (at + (tap - radius) * stride)) * weights[tap]
        store(out + 4 * at, total)


@kernel
def trim(grid: Address, width: int, height: int, least: float, ink: Bounds) -> None:
    """Clears the grid's border, and finds the columns and rows just outside all values of `least` or more."""
    fill(grid, 4 * width, 0)
    fill(grid + 4 * width * (height - 1), 4 * width, 0)
    left, top, right, bottom = width, height, 0, 0
    for y in range(1, height - 1):
        row = as_f32(grid + 4 * y * width)
        row[0] = row[width - 1] = 0
        first, last = 1, width - 1
        while first < width and row[first] < least:
            first += 1
        if first < width:
            while row[last] < least:
                last -= 1
            left, top, right, bottom = min(left, first - 1), min(top, y - 1), max(right, last + 1), y + 1
    if right:
        ink.left, ink.top, ink.right, ink.bottom = left, top, right, bottom
