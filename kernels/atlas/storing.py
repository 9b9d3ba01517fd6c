"""A grid becomes the bytes of a field."""

from glyphfx.native.memory import LANES
from glyphfx.native.records.atlas import FIELD_END, Field
from kernels.atlas.grids import Grid, columns, read
from kernels.geometry import Extent
from kernels.language.functions import inline, kernel, outlined
from kernels.language.lanes import any_set, load_u8, load_u16, minus, nearest_u16, store, u8, u16
from kernels.language.memory import Address, fill
from kernels.language.records import as_u8


@kernel
def store_field(
    values: Address, width: int, height: int, gain: float, bias: float, texels: Address, spare: Address
) -> None:
    """Writes `values * gain + bias` as bytes."""
    store_texels(Grid(values, 4 * width, 0, 0, width, height, gain, bias, 0, 255), texels, spare)


@outlined
def store_texels(grid: Grid, out: Address, spare: Address) -> None:
    """Each is rounded, and written beside the one below it. `spare` takes a row of such pairs.

    Nothing is read back from `out`, so the processor need not fetch what was there.
    """
    for column in columns(grid):
        store(spare + 2 * column, nearest_u16(read(grid, column, 0)))
    for row in range(1, grid.height + 1):
        for column in columns(grid):
            below = nearest_u16(read(grid, column, row)) if row < grid.height else u16(0)
            store(out, load_u16(spare + 2 * column) | below << 8)
            store(spare + 2 * column, below)
            out += 2 * LANES
    fill(out, FIELD_END, 0)


@inline
def clear_border(field: Field, texels: Address) -> None:
    pitch, pairs = 2 * field.width, as_u8(texels)
    for x in range(0, pitch, 2):
        pairs[x] = pairs[(field.height - 1) * pitch + x] = pairs[(field.height - 2) * pitch + x + 1] = 0
    for at in range(0, pitch * field.height, pitch):
        pairs[at] = pairs[at + 1] = pairs[at + pitch - 2] = pairs[at + pitch - 1] = 0


@inline
def trimmed(field: Field, texels: Address, least: int, spare: Address) -> Extent:
    """The columns and rows just outside all texels of `least` or more. `spare` takes a row of bytes."""
    top, bottom = field.height, 0
    fill(spare, field.width, 0)
    for row in range(field.height):
        any_ink = u8(0)
        for x in range(0, field.width, LANES):
            ink = minus(u8(load_u16(texels + 2 * (row * field.width + x))), u8(least - 1))
            store(spare + x, load_u8(spare + x) | ink)
            any_ink = any_ink | ink
        if any_set(any_ink):
            top, bottom = min(top, row - 1), row + 1
    if not bottom:
        return Extent(0, 0, 0, 0)
    left, right = 0, field.width - 1
    while not as_u8(spare)[left + 1]:
        left += 1
    while not as_u8(spare)[right - 1]:
        right -= 1
    return Extent(left, top, right, bottom)
