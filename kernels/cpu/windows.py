"""Where a pixel spans few texels, a block's all lie in a window of 8 by 8, which four vectors hold.

Looking them up there takes half the time of gathering them from memory, and gives the same.
"""

from glyphfx.native.memory import LANES
from glyphfx.native.record import U8, U16, U32, Record, record
from kernels.cpu.blocks import BLOCK
from kernels.cpu.sampler import (
    ACROSS,
    DOWN,
    ENTRY,
    TEXELS,
    Axis,
    Sampler,
    fraction_mask,
    over_block,
    place_of,
    short,
)
from kernels.language.functions import inline
from kernels.language.lanes import (
    Lanes,
    count_from,
    i32,
    load_u8,
    look_up,
    minus,
    split_u16,
    store,
    u8,
    u16,
    where_positive,
)
from kernels.language.memory import Address, prefetch
from kernels.language.records import address_of, as_u32, pointer_to

_SIDE = 8
_MOST_STEPS = ((_SIDE - 2) << 16) // (BLOCK - 1)  # the least sample can lie anywhere in the first texel


@record
class _Start(Record):
    """A block's least position, from its window's first texel. It is read from a 32-bit number."""

    fraction: U16
    texel: U8
    padding: U8


@record
class _Window(Record):
    """The start of a block's entry."""

    u: _Start
    v: _Start
    offset: U32
    """In the field."""


_as_windows = pointer_to(_Window)


@inline
def fits_window(sampler: Sampler) -> bool:
    steps = max(_steps(sampler.u), _steps(sampler.v))
    large = min(sampler.field.width, sampler.field.height) >= _SIDE
    return steps <= _MOST_STEPS and large and sampler.quad.distortion < 0


@inline
def _steps(axis: Axis) -> int:
    return abs(short(axis.per_x)) + abs(short(axis.per_y))


@inline
def _least(axis: Axis) -> int:
    """Of `over_block`."""
    return (BLOCK - 1) * (min(short(axis.per_x), 0) + min(short(axis.per_y), 0))


@inline
def place_windows(sampler: Sampler, end: Address, moved_u: int, moved_v: int) -> None:
    """Each is kept within the field."""
    width, height, texels = sampler.field.width, sampler.field.height, sampler.texels
    moved_u, moved_v = moved_u + _least(sampler.u), moved_v + _least(sampler.v)
    for entry in range(sampler.queue, end, ENTRY):
        place, window = place_of(entry), _as_windows(entry)[0]
        u, v = _signed(place.u + moved_u), _signed(place.v + moved_v)
        column, row = min(max(u >> 16, 0), width - _SIDE), min(max(v >> 16, 0), height - _SIDE)
        as_u32(address_of(window.u))[0], as_u32(address_of(window.v))[0] = u - (column << 16), v - (row << 16)
        window.offset = offset = 2 * (row * width + column)
        for pair in range(_SIDE // 2):
            prefetch(texels + offset + 4 * width * pair)


@inline
def _signed(word: int) -> int:
    return word << 32 >> 32


@inline
def read_windows(sampler: Sampler, end: Address, texels: Address) -> None:
    """Leaves each sample's four texels as four vectors. A vector of a window is two rows, interleaved."""
    pitch, kept, numbers = 4 * sampler.field.width, fraction_mask(sampler), u8(count_from(0))
    lanes_u, lanes_v = _parts(sampler.u), _parts(sampler.v)
    # A sample that starts on the window's last column or row is off the field, and reads 0.
    off = where_positive(minus(numbers, u8(_SIDE - 2)), u8(128), u8(0))
    columns, rows, next_rows = numbers << 1 | off, _row_index(numbers) | off, _row_index(numbers + 1) | off
    for entry in range(sampler.queue, end, ENTRY):
        window = _as_windows(entry)[0]
        at = texels + window.offset
        table = load_u8(at), load_u8(at + pitch), load_u8(at + 2 * pitch), load_u8(at + 3 * pitch)
        (across, column), (down, row) = _in_window(lanes_u, window.u), _in_window(lanes_v, window.v)
        left, upper, lower = look_up((columns,), column), look_up((rows,), row), look_up((next_rows,), row)
        for number, index in enumerate((upper | left, lower | left, upper | left + 2, lower | left + 2)):
            store(entry + TEXELS + number * LANES, look_up(table, index))
        store(entry + ACROSS, across & kept)
        store(entry + DOWN, down & kept)


@inline
def _row_index(row: Lanes) -> Lanes:
    return (row >> 1) * LANES | row & 1


@inline
def _parts(axis: Axis) -> tuple[Lanes, Lanes]:
    """Each sample's way from the block's least, as a fraction and whole texels."""
    way = over_block(axis) - _least(axis)
    return u16(way), u8(way >> 16)


@inline
def _in_window(lanes: tuple[Lanes, Lanes], start: _Start) -> tuple[Lanes, Lanes]:
    """128ths of a texel, under a bit that has been carried; and whole texels."""
    fraction = split_u16(u16((i32(lanes[0]) + i32(u16(start.fraction))) >> 1))[1]
    return fraction, min(lanes[1] + start.texel + (fraction >> 7), _SIDE - 1)
