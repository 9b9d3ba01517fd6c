"""A group's planes become one picture, which is laid over the target."""

from glyphfx.backends.cpu.blend import Ink, faded, lay_over
from glyphfx.backends.cpu.work import (
    ABOVE,
    ALPHA,
    BLUE,
    CLIP,
    CUT,
    FILLED,
    FLATS,
    GREEN,
    MERGED,
    PAINT,
    RED,
    TILE,
    channels,
    plane,
    whole_lanes,
)
from glyphfx.batching.drawlist import OUTSIDE
from glyphfx.batching.tables import pass_at
from glyphfx.kernels.jit import inline, routine, spliced
from glyphfx.kernels.lanes import (
    LANES,
    Lanes,
    any_set,
    load_u8,
    load_u16,
    minus,
    product,
    store,
    times,
    u8,
    u16,
)
from glyphfx.kernels.memory import Row, copy, i64_at, prefetch, u8_at

# A swatch is a flat pass's four channels as vectors, one that is set if it keeps out of holes, and a flag.
_BLACK, _SWATCH = 5 * LANES, 6 * LANES
Swatch = tuple[Lanes, Lanes, Lanes, int, bool]
_ENTRY, _AHEAD = 16, 12  # bytes for each listed vector, and how many ahead its pixels are asked for


@inline
def _swatches(work: Row, first: int, stop: int, blue_first: bool) -> tuple[int, int]:
    """Where those of some flat passes start and end."""
    start = at = work.scratch + PAINT * work.scratch_plane
    for index in range(first, stop):
        layer = pass_at(work.passes, index)
        r, g, b, a = channels(layer.color)
        store(at + (2 * LANES if blue_first else 0), r)
        store(at + LANES, g)
        store(at + (0 if blue_first else 2 * LANES), b)
        store(at + 3 * LANES, a)
        store(at + 4 * LANES, u8(255 if layer.flags & OUTSIDE else 0))
        u8_at(at, _BLACK).value = layer.color & 0xFFFFFF == 0
        at += _SWATCH
    return start, at


@inline
def _swatch(at: int) -> Swatch:
    """Its colours; the address of its alpha, or 0 if that is opaque; and whether it is black."""
    alpha, black = at + 3 * LANES if u8_at(at, 3 * LANES).value < 255 else 0, u8_at(at, _BLACK).value != 0
    return load_u8(at), load_u8(at + LANES), load_u8(at + 2 * LANES), alpha, black


@inline
def _under(ink: Ink, swatch: Swatch, weight: Lanes) -> Ink:
    """Puts a flat pass behind the ink."""
    (red, green, blue, free), (r, g, b, alpha, black) = ink, swatch
    if alpha:
        weight = times(weight, load_u8(alpha))
    if not black:
        red, green, blue = red + product(r, weight), green + product(g, weight), blue + product(b, weight)
    return red, green, blue, free - weight


@routine
def settle(work: Row, first: int, stop: int, holed: bool) -> None:
    """Moves flat passes into the painted planes, which are then all that is above the next pass."""
    planes, size, (swatches, end) = plane(work, 0), work.plane_size, _swatches(work, first, stop, False)
    for at in range(0, work.pitch * (work.bottom - work.top), LANES):
        here, wide = planes + at, planes + 2 * at
        hole = minus(load_u8(here + CUT * size), load_u8(here + FILLED * size)) if holed else u8(0)
        free, flat = 255 - load_u8(here + ALPHA * size), here + FLATS * size
        if swatches < end:
            ink = (
                load_u16(wide + RED * size),
                load_u16(wide + GREEN * size),
                load_u16(wide + BLUE * size),
                free,
            )
            for swatch in range(swatches, end, _SWATCH):
                room = minus(ink[3], hole & load_u8(swatch + 4 * LANES))
                ink, flat = _under(ink, _swatch(swatch), times(load_u8(flat), room)), flat + size
            store(wide + RED * size, ink[0])
            store(wide + GREEN * size, ink[1])
            store(wide + BLUE * size, ink[2])
            store(here + ALPHA * size, 255 - ink[3])
            free = ink[3]
        store(here + ABOVE * size, 255 - free)
        store(here + MERGED * size, u8(0))


@spliced
def composite(work: Row, group: Row, waiting: int, painted: bool, added: bool) -> None:
    """The passes from `waiting` on are flat, and have not been settled."""
    depth, width, height = work.depth, work.right - work.left, work.bottom - work.top
    pixels, pitch = work.pixels + work.top * work.pixel_pitch + work.left * depth, work.pixel_pitch
    # A last vector that would pass the target's edge goes through a copy.
    whole = width if work.left + whole_lanes(width) <= work.edge else width & -LANES
    spare, rest = work.scratch + TILE * work.scratch_plane, (width - whole) * depth
    for y in range(height if rest else 0):
        copy(spare + y * 4 * LANES, pixels + y * pitch + whole * depth, rest)
    for part in range(2 if rest else 1):
        columns = (whole, width, spare - whole * depth, 4 * LANES) if part else (0, whole, pixels, pitch)
        _composite_columns(work, group, waiting, painted, added, columns)
    for y in range(height if rest else 0):
        copy(pixels + y * pitch + whole * depth, spare + y * 4 * LANES, rest)


@routine
def _composite_columns(
    work: Row, group: Row, waiting: int, painted: bool, added: bool, columns: tuple[int, int, int, int]
) -> None:
    swatches, end = _swatches(work, waiting, group.stop, work.blue_first != 0)
    touched = plane(work, MERGED if added else ALPHA if painted else FLATS)
    listed = swatches, end, _list_inked(work, touched, group.stop - waiting, columns, end)
    faint = group.clip >= 0 or group.opacity < 255
    # With these as constants, the usual cases get loops of their own, which are a third faster.
    usual = work.depth == 4 and not added
    if usual and painted and not faint:
        _blend_listed(work, group, listed, 4, True, False, False)
    elif usual and painted:
        _blend_listed(work, group, listed, 4, True, True, False)
    elif usual:
        _blend_listed(work, group, listed, 4, False, True, False)
    else:
        _blend_listed(work, group, listed, work.depth, painted, faint, added)


@inline
def _blend_listed(
    work: Row, group: Row, listed: tuple[int, int, int], depth: int, painted: bool, faint: bool, added: bool
) -> None:
    (swatches, end, stop), size, mode, swap = listed, work.plane_size, work.alpha, work.blue_first
    first, second, third = (
        plane(work, BLUE if swap else RED),
        plane(work, GREEN),
        plane(work, RED if swap else BLUE),
    )
    alpha, flats, clip = plane(work, ALPHA), plane(work, FLATS), plane(work, CLIP) if group.clip >= 0 else 0
    opacity, nearest, next_nearest = u8(group.opacity), _swatch(swatches), _swatch(swatches + _SWATCH)
    for entry in range(end, stop, _ENTRY):
        at, pixels = i64_at(entry, 0).value, i64_at(entry, 1).value
        prefetch(i64_at(entry, 2 * _AHEAD + 1).value)
        most = u8(255) if not faint else load_u8(clip + at) if clip else opacity
        ink = u16(0), u16(0), u16(0), most
        if painted:
            red, green, blue = load_u16(first + 2 * at), load_u16(second + 2 * at), load_u16(third + 2 * at)
            ink = red, green, blue, 255 - load_u8(alpha + at)
            if faint and any_set(255 - most):
                ink = faded(ink, most)
        if swatches < end:
            ink = _under(ink, nearest, times(load_u8(flats + at), ink[3]))
        if swatches + _SWATCH < end:
            ink = _under(ink, next_nearest, times(load_u8(flats + size + at), ink[3]))
        swatch, flat = swatches + 2 * _SWATCH, flats + 2 * size + at
        while swatch < end:
            ink = _under(ink, _swatch(swatch), times(load_u8(flat), ink[3]))
            swatch, flat = swatch + _SWATCH, flat + size
        lay_over(pixels, (ink[0], ink[1], ink[2], ink[3] + (255 - most)), depth, mode, added)


@inline
def _list_inked(work: Row, touched: int, count: int, columns: tuple[int, int, int, int], entry: int) -> int:
    """Lists where each vector with ink is, in a plane and in the target, so that no branch has to guess."""
    (left, right, pixels, pixel_pitch), size, pitch, depth = columns, work.plane_size, work.pitch, work.depth
    # The first three planes are read without a loop, and where there are fewer, one is read again.
    flats = plane(work, FLATS)
    first, second = flats if count else touched, flats + size if count > 1 else touched
    for y in range(work.bottom - work.top):
        at, stop, pixel = y * pitch + left, y * pitch + right, pixels + y * pixel_pitch + left * depth
        while at < stop:
            inked, rest = load_u8(touched + at) | load_u8(first + at) | load_u8(second + at), count
            while rest > 2:
                rest -= 1
                inked = inked | load_u8(flats + rest * size + at)
            i64_at(entry, 0).value, i64_at(entry, 1).value = at, pixel
            entry += _ENTRY * any_set(inked)
            at, pixel = at + LANES, pixel + LANES * depth
    return entry
