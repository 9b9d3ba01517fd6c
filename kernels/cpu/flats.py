"""A flat pass is a plane of coverage and one colour, until it is composited or a later pass settles it."""

from glyphfx.native.memory import LANES
from glyphfx.native.record import Pointer
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import OUTSIDE, Pass
from kernels.colors import channels
from kernels.cpu.area import (
    ABOVE,
    ALPHA,
    BLUE,
    CUT,
    FILLED,
    FLATS,
    GREEN,
    MERGED,
    RED,
    Area,
    paint_memory,
    plane,
)
from kernels.cpu.blend import (
    Sums,
)
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    Lanes,
    load_u8,
    load_u16,
    minus,
    plus,
    product,
    store,
    times,
    u8,
)
from kernels.language.memory import Address
from kernels.language.records import as_u8

# A flat pass's colour in memory: four channels as vectors, one that is set if it keeps out of holes, a flag.
_ALPHA, _KEEPS_OUT, _BLACK, COLOR_SIZE = 3 * LANES, 4 * LANES, 5 * LANES, 6 * LANES
FlatColor = tuple[Lanes, Lanes, Lanes, Address, bool]
"""Three channels; the address of its alpha, or 0 if that is opaque; and whether it is black."""


@inline
def store_flat_colors(passes: Pointer[Pass], first: int, stop: int, blue_first: bool, at: Address) -> None:
    for index in range(first, stop):
        each = passes[index]
        r, g, b, a = channels(each.color)
        store(at + (2 * LANES if blue_first else 0), r)
        store(at + LANES, g)
        store(at + (0 if blue_first else 2 * LANES), b)
        store(at + _ALPHA, a)
        store(at + _KEEPS_OUT, u8(255 if each.flags & OUTSIDE else 0))
        as_u8(at)[_BLACK] = each.color & 0xFFFFFF == 0
        at += COLOR_SIZE


@inline
def flat_color(at: Address) -> FlatColor:
    alpha, black = at + _ALPHA if as_u8(at)[_ALPHA] < 255 else 0, as_u8(at)[_BLACK] != 0
    return load_u8(at), load_u8(at + LANES), load_u8(at + 2 * LANES), alpha, black


@inline
def share_of(color: FlatColor, coverage: Lanes, room: Lanes) -> Lanes:
    """The alpha that a flat pass takes."""
    return times(alpha_of(color, coverage), room)


@inline
def alpha_of(color: FlatColor, coverage: Lanes) -> Lanes:
    """With nothing in front of it."""
    return times(coverage, load_u8(color[3])) if color[3] else coverage


@inline
def with_color(sums: Sums, color: FlatColor, share: Lanes) -> Sums:
    (red, green, blue), (r, g, b, _, black) = sums, color
    if not black:
        red, green, blue = red + product(r, share), green + product(g, share), blue + product(b, share)
    return red, green, blue


@outlined
def settle(
    passes: Pointer[Pass], first: int, stop: int, area: Area, scratch: Scratch, has_knockout: bool
) -> None:
    """Moves flat passes into the colour planes, which are then all that is above the next pass."""
    size, colors = area.plane_size, paint_memory(scratch)
    store_flat_colors(passes, first, stop, False, colors)
    for at in range(0, area.pitch * area.height, LANES):
        here, wide = area.planes + at, area.planes + 2 * at
        hole = minus(load_u8(here + CUT * size), load_u8(here + FILLED * size)) if has_knockout else u8(0)
        free, flat = 255 - load_u8(here + ALPHA * size), here + FLATS * size
        if first < stop:
            red, green, blue = wide + RED * size, wide + GREEN * size, wide + BLUE * size
            sums = load_u16(red), load_u16(green), load_u16(blue)
            for color in range(colors, colors + (stop - first) * COLOR_SIZE, COLOR_SIZE):
                share = share_of(
                    flat_color(color), load_u8(flat), minus(free, hole & load_u8(color + _KEEPS_OUT))
                )
                sums, free, flat = with_color(sums, flat_color(color), share), free - share, flat + size
            store(red, sums[0])
            store(green, sums[1])
            store(blue, sums[2])
            store(here + ALPHA * size, 255 - free)
        store(here + ABOVE * size, 255 - free)
        store(here + MERGED * size, u8(0))


@outlined
def add_flash(area: Area, flash: int) -> None:
    """To the colour planes, which hold all of the group."""
    r, g, b, _ = channels(flash)
    for at in range(0, area.pitch * area.height, LANES):
        alpha = load_u8(plane(area, ALPHA) + at)
        for number, level in ((RED, r), (GREEN, g), (BLUE, b)):
            sums = plane(area, number) + 2 * at
            store(sums, min(plus(load_u16(sums), product(level, alpha)), product(u8(255), alpha)))
