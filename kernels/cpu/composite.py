"""A group's planes become one picture, which is laid over the target."""

from typing import NamedTuple

from glyphfx.native.memory import LANES
from glyphfx.native.record import Pointer, Record, record
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import OUTSIDE, DrawList, Group, Pass
from kernels.colors import channels
from kernels.cpu.area import (
    ABOVE,
    ALPHA,
    BLUE,
    CLIP,
    CUT,
    FILLED,
    FLATS,
    GREEN,
    MERGED,
    RED,
    Area,
    paint_memory,
    plane,
    tile_memory,
)
from kernels.cpu.blend import Ink, Surface, faded, lay_over, pixel_at
from kernels.language.functions import inline, routine
from kernels.language.lanes import (
    Lanes,
    any_set,
    load_u8,
    load_u16,
    minus,
    plus,
    product,
    store,
    times,
    u8,
    u16,
    whole_lanes,
)
from kernels.language.memory import Address, copy, prefetch
from kernels.language.records import as_u8, pointer_to, struct

# A flat pass's colour in memory: four channels as vectors, one that is set if it keeps out of holes, a flag.
_ALPHA, _KEEPS_OUT, _BLACK, _COLOR_SIZE = 3 * LANES, 4 * LANES, 5 * LANES, 6 * LANES
FlatColor = tuple[Lanes, Lanes, Lanes, Address, bool]
"""Three channels; the address of its alpha, or 0 if that is opaque; and whether it is black."""
_AHEAD = 12  # inked vectors, whose pixels are prefetched


@record
class _InkedVector(Record):
    offset: int
    """In a plane."""
    pixels: int
    """Its address in the target."""


_as_inked, _INKED_SIZE = pointer_to(_InkedVector), _InkedVector.dtype.itemsize


@struct
class _Columns(NamedTuple):
    """Some of the area's columns, and where column 0 of the pixels under them would be."""

    first: int
    stop: int
    pixels: Address
    pitch: int


@struct
class _Contents(NamedTuple):
    """What an area's planes hold."""

    painted: bool
    """The colour planes are in use."""
    added: bool
    flat_count: int
    """Flat passes lie behind those, each in its own plane."""
    flat_colors: Address
    opacity: int
    clipped: bool
    """The CLIP plane stands in for `opacity`."""


@inline
def _store_flat_colors(passes: Pointer[Pass], first: int, stop: int, blue_first: bool, at: Address) -> None:
    for index in range(first, stop):
        each = passes[index]
        r, g, b, a = channels(each.color)
        store(at + (2 * LANES if blue_first else 0), r)
        store(at + LANES, g)
        store(at + (0 if blue_first else 2 * LANES), b)
        store(at + _ALPHA, a)
        store(at + _KEEPS_OUT, u8(255 if each.flags & OUTSIDE else 0))
        as_u8(at)[_BLACK] = each.color & 0xFFFFFF == 0
        at += _COLOR_SIZE


@inline
def _flat_color(at: Address) -> FlatColor:
    alpha, black = at + _ALPHA if as_u8(at)[_ALPHA] < 255 else 0, as_u8(at)[_BLACK] != 0
    return load_u8(at), load_u8(at + LANES), load_u8(at + 2 * LANES), alpha, black


@inline
def _under(ink: Ink, color: FlatColor, weight: Lanes) -> Ink:
    """Puts a flat pass behind the ink."""
    (red, green, blue, free), (r, g, b, alpha, black) = ink, color
    if alpha:
        weight = times(weight, load_u8(alpha))
    if not black:
        red, green, blue = red + product(r, weight), green + product(g, weight), blue + product(b, weight)
    return red, green, blue, free - weight


@routine
def settle(
    passes: Pointer[Pass], first: int, stop: int, area: Area, scratch: Scratch, has_knockout: bool
) -> None:
    """Moves flat passes into the colour planes, which are then all that is above the next pass."""
    size, colors = area.plane_size, paint_memory(scratch)
    _store_flat_colors(passes, first, stop, False, colors)
    for at in range(0, area.pitch * area.height, LANES):
        here, wide = area.planes + at, area.planes + 2 * at
        hole = minus(load_u8(here + CUT * size), load_u8(here + FILLED * size)) if has_knockout else u8(0)
        free, flat = 255 - load_u8(here + ALPHA * size), here + FLATS * size
        if first < stop:
            red, green, blue = wide + RED * size, wide + GREEN * size, wide + BLUE * size
            ink = load_u16(red), load_u16(green), load_u16(blue), free
            for color in range(colors, colors + (stop - first) * _COLOR_SIZE, _COLOR_SIZE):
                room = minus(ink[3], hole & load_u8(color + _KEEPS_OUT))
                ink, flat = _under(ink, _flat_color(color), times(load_u8(flat), room)), flat + size
            store(red, ink[0])
            store(green, ink[1])
            store(blue, ink[2])
            store(here + ALPHA * size, 255 - ink[3])
            free = ink[3]
        store(here + ABOVE * size, 255 - free)
        store(here + MERGED * size, u8(0))


@routine
def add_flash(area: Area, flash: int) -> None:
    """To the colour planes, which hold all of the group."""
    r, g, b, _ = channels(flash)
    for at in range(0, area.pitch * area.height, LANES):
        alpha = load_u8(plane(area, ALPHA) + at)
        for number, level in ((RED, r), (GREEN, g), (BLUE, b)):
            sums = plane(area, number) + 2 * at
            store(sums, min(plus(load_u16(sums), product(level, alpha)), product(u8(255), alpha)))


@inline
def composite(
    draw_list: DrawList, group: Group, area: Area, scratch: Scratch, target: Surface,
    first_flat: int, painted: bool, added: bool,
) -> None:  # fmt: skip
    """The passes from `first_flat` on are flat, and have not been settled."""
    colors = paint_memory(scratch)
    _store_flat_colors(draw_list.passes, first_flat, group.stop, target.blue_first, colors)
    contents = _Contents(painted, added, group.stop - first_flat, colors, group.opacity, group.clip >= 0)
    _composite(draw_list, area, contents, scratch, target)


@inline
def composite_planes(draw_list: DrawList, area: Area, scratch: Scratch, target: Surface) -> None:
    """The colour planes alone, which may hold added light. MERGED is set where they have ink."""
    _composite(draw_list, area, _Contents(True, True, 0, paint_memory(scratch), 255, False), scratch, target)


@inline
def _composite(
    draw_list: DrawList, area: Area, contents: _Contents, scratch: Scratch, target: Surface
) -> None:
    depth, pitch, pixels = target.depth, target.pitch, pixel_at(target, area.left, area.top)
    # A last vector that would pass the frame's edge goes through a copy.
    whole = area.width if area.left + whole_lanes(area.width) <= draw_list.right else area.width & -LANES
    _composite_columns(area, contents, target, _Columns(0, whole, pixels, pitch))
    if whole < area.width:
        spare, edge, rest = tile_memory(scratch), pixels + whole * depth, (area.width - whole) * depth
        for y in range(area.height):
            copy(spare + y * 4 * LANES, edge + y * pitch, rest)
        _composite_columns(
            area, contents, target, _Columns(whole, area.width, spare - whole * depth, 4 * LANES)
        )
        for y in range(area.height):
            copy(edge + y * pitch, spare + y * 4 * LANES, rest)


@routine
def _composite_columns(area: Area, contents: _Contents, target: Surface, columns: _Columns) -> None:
    inked = _as_inked(contents.flat_colors + contents.flat_count * _COLOR_SIZE)
    count = _list_inked(area, contents, columns, target.depth, inked)
    painted, added, faint = contents.painted, contents.added, contents.clipped or contents.opacity < 255
    # With these as constants, the usual cases get loops of their own, which are a third faster.
    usual = target.depth == 4 and not added
    if usual and painted and not faint:
        _blend_inked(area, contents, target, inked, count, 4, True, False, False)
    elif usual and painted:
        _blend_inked(area, contents, target, inked, count, 4, True, True, False)
    elif usual:
        _blend_inked(area, contents, target, inked, count, 4, False, True, False)
    elif target.depth == 4 and not faint:
        _blend_inked(area, contents, target, inked, count, 4, True, False, True)
    else:
        _blend_inked(area, contents, target, inked, count, target.depth, painted, faint, added)


@inline
def _list_inked(
    area: Area, contents: _Contents, columns: _Columns, depth: int, out: Pointer[_InkedVector]
) -> int:
    """Lists the vectors that have ink, and counts them, so that no later branch has to guess."""
    flats, flat_count, size, entry = plane(area, FLATS), contents.flat_count, area.plane_size, out.address
    touched = plane(area, MERGED if contents.added else ALPHA if contents.painted else FLATS)
    # The first three planes are read without a loop, and where there are fewer, one is read again.
    first, second = flats if flat_count else touched, flats + size if flat_count > 1 else touched
    for y in range(area.height):
        at, stop = y * area.pitch + columns.first, y * area.pitch + columns.stop
        pixels = columns.pixels + y * columns.pitch + columns.first * depth
        while at < stop:
            ink, rest = load_u8(touched + at) | load_u8(first + at) | load_u8(second + at), flat_count
            while rest > 2:
                rest -= 1
                ink = ink | load_u8(flats + rest * size + at)
            _as_inked(entry)[0].offset, _as_inked(entry)[0].pixels = at, pixels
            entry += _INKED_SIZE * any_set(ink)
            at, pixels = at + LANES, pixels + LANES * depth
    return (entry - out.address) // _INKED_SIZE


@inline
def _blend_inked(
    area: Area, contents: _Contents, target: Surface,
    inked: Pointer[_InkedVector], count: int, depth: int, painted: bool, faint: bool, added: bool,
) -> None:  # fmt: skip
    swap, mode, size, colors = target.blue_first, target.alpha, area.plane_size, contents.flat_colors
    first, second, third = (
        plane(area, BLUE if swap else RED),
        plane(area, GREEN),
        plane(area, RED if swap else BLUE),
    )
    alpha, flats, clip = plane(area, ALPHA), plane(area, FLATS), plane(area, CLIP) if contents.clipped else 0
    opacity, nearest, next_nearest = (
        u8(contents.opacity),
        _flat_color(colors),
        _flat_color(colors + _COLOR_SIZE),
    )
    for index in range(count):
        at, pixels = inked[index].offset, inked[index].pixels
        prefetch(inked[index + _AHEAD].pixels)
        most = u8(255) if not faint else load_u8(clip + at) if clip else opacity
        ink = u16(0), u16(0), u16(0), most
        if painted:
            red, green, blue = load_u16(first + 2 * at), load_u16(second + 2 * at), load_u16(third + 2 * at)
            ink = red, green, blue, 255 - load_u8(alpha + at)
            if faint and any_set(255 - most):
                ink = faded(ink, most)
        if contents.flat_count > 0:
            ink = _under(ink, nearest, times(load_u8(flats + at), ink[3]))
        if contents.flat_count > 1:
            ink = _under(ink, next_nearest, times(load_u8(flats + size + at), ink[3]))
        for flat in range(2, contents.flat_count):
            color = _flat_color(colors + flat * _COLOR_SIZE)
            ink = _under(ink, color, times(load_u8(flats + flat * size + at), ink[3]))
        lay_over(pixels, (ink[0], ink[1], ink[2], ink[3] + (255 - most)), depth, mode, added)
