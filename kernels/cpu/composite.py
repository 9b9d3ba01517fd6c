"""A group's planes become one picture, which is laid over the target."""

from typing import NamedTuple

from glyphfx.native.memory import LANES
from glyphfx.native.record import Pointer, Record, record
from glyphfx.native.records.cpu import PREFETCH, STRAIGHT, BandEntry, Scratch
from glyphfx.native.records.draw_list import DrawList, Group
from kernels.cpu.area import (
    ALPHA,
    BLUE,
    CLIP,
    FLATS,
    GREEN,
    MERGED,
    RED,
    Area,
    paint_memory,
    plane,
    tile_memory,
)
from kernels.cpu.blend import (
    Columns,
    Surface,
    faded,
    fading,
    inverse_of,
    lay_over,
    lay_over_blank,
    load_pixels,
    pixel_at,
)
from kernels.cpu.flats import (
    COLOR_SIZE,
    FlatColor,
    alpha_of,
    flat_color,
    share_of,
    store_flat_colors,
    with_color,
)
from kernels.cpu.light import add_light
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    Lanes,
    any_set,
    any_short,
    load_u8,
    load_u16,
    product,
    times,
    u8,
    u16,
    whole_lanes,
)
from kernels.language.memory import Address, copy, prefetch, prefetch_near
from kernels.language.records import address_of, as_u8, pointer_to, struct

_Shares = tuple[Lanes, Lanes, Lanes, Lanes, Lanes, bool]
"""The alpha of the two nearest flat passes, what they leave of the opacity, and the opacity; then the factor
that fades the colour planes, and whether they need it."""
_NARROW = 200  # pixels
_AHEAD, _NEAR = 16, 4  # inked vectors, by which their pixels are prefetched, and their planes


@record
class _InkedVector(Record):
    offset: int
    """In a plane."""
    pixels: int
    """Its address in the target."""


_as_inked, _INKED_SIZE = pointer_to(_InkedVector), _InkedVector.dtype.itemsize
_as_entries = pointer_to(BandEntry)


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
    light: bool
    """They hold only the sums of sprites."""
    coming: Address
    """The band's next entries, whose masks are asked for while these pixels are blended; or 0."""


@struct
class _Case(NamedTuple):
    """Which parts of the blending an area needs."""

    depth: int
    painted: bool
    faint: bool
    """It has an opacity or a clip."""
    added: bool
    blank: bool
    """The target seems to be new, so the division to straight alpha is begun a vector early."""


@inline
def prefetch_area(area: Area, target: Surface) -> None:
    """A narrow one's rows are too short for the blending to ask for their pixels in time."""
    for y in range(area.top, area.top + area.height if area.width < _NARROW else 0):
        at = pixel_at(target, area.left, y)
        end = at + area.width * target.depth + 63
        while at < end:
            prefetch(at)
            at += 64


@inline
def composite(
    draw_list: DrawList, group: Group, area: Area, scratch: Scratch, target: Surface,
    first_flat: int, painted: bool, added: bool, coming: BandEntry,
) -> None:  # fmt: skip
    """The passes from `first_flat` on are flat, and have not been settled."""
    colors = paint_memory(scratch)
    store_flat_colors(draw_list.passes, first_flat, group.stop, target.blue_first, colors)
    contents = _Contents(
        painted,
        added,
        group.stop - first_flat,
        colors,
        group.opacity,
        group.clip >= 0,
        False,
        address_of(coming),
    )
    _composite(draw_list, area, contents, scratch, target)


@inline
def composite_planes(draw_list: DrawList, area: Area, scratch: Scratch, target: Surface) -> None:
    """The colour planes alone, which may hold added light. MERGED is set where they have ink."""
    _composite(
        draw_list,
        area,
        _Contents(True, True, 0, paint_memory(scratch), 255, False, False, 0),
        scratch,
        target,
    )


@inline
def composite_light(draw_list: DrawList, area: Area, scratch: Scratch, target: Surface) -> None:
    _composite(draw_list, area, _Contents(False, True, 0, 0, 255, False, True, 0), scratch, target)


@inline
def _composite(
    draw_list: DrawList, area: Area, contents: _Contents, scratch: Scratch, target: Surface
) -> None:
    depth, pitch, pixels = target.depth, target.pitch, pixel_at(target, area.left, area.top)
    # A last vector that would pass the frame's edge goes through a copy.
    whole = area.width if area.left + whole_lanes(area.width) <= draw_list.right else area.width & -LANES
    _composite_columns(area, contents, target, Columns(0, whole, pixels, pitch))
    if whole < area.width:
        spare, edge, rest = tile_memory(scratch), pixels + whole * depth, (area.width - whole) * depth
        for y in range(area.height):
            copy(spare + y * 4 * LANES, edge + y * pitch, rest)
        _composite_columns(
            area, contents, target, Columns(whole, area.width, spare - whole * depth, 4 * LANES)
        )
        for y in range(area.height):
            copy(edge + y * pitch, spare + y * 4 * LANES, rest)


@outlined
def _composite_columns(area: Area, contents: _Contents, target: Surface, columns: Columns) -> None:
    if contents.light:
        add_light(area, target, columns)
        return
    inked = _as_inked(contents.flat_colors + contents.flat_count * COLOR_SIZE)
    count = _list_inked(area, contents, columns, target.depth, inked)
    painted, added, faint = contents.painted, contents.added, contents.clipped or contents.opacity < 255
    usual = target.depth == 4 and not added
    blank = usual and target.alpha == STRAIGHT and count > 0 and as_u8(inked[0].pixels)[3] == 0
    # With the case as a constant, the usual ones get loops of their own, which are a third faster.
    if blank and contents.flat_count <= 2 and not faint:
        _blend(area, contents, target, inked, count, _Case(4, painted, faint=False, added=False, blank=True))
    elif usual and painted and not faint:
        _blend(area, contents, target, inked, count, _Case(4, True, faint=False, added=False, blank=False))
    elif usual and painted:
        _blend(area, contents, target, inked, count, _Case(4, True, faint=True, added=False, blank=False))
    elif usual and not faint:
        _blend(area, contents, target, inked, count, _Case(4, False, faint=False, added=False, blank=False))
    elif usual:
        _blend(area, contents, target, inked, count, _Case(4, False, faint=True, added=False, blank=False))
    elif target.depth == 4 and not faint:
        _blend(area, contents, target, inked, count, _Case(4, True, faint=False, added=True, blank=False))
    else:
        _blend(area, contents, target, inked, count, _Case(target.depth, painted, faint, added, blank=False))


@inline
def _list_inked(
    area: Area, contents: _Contents, columns: Columns, depth: int, out: Pointer[_InkedVector]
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
    _as_inked(entry)[0].offset = 0  # to look ahead to
    return (entry - out.address) // _INKED_SIZE


@inline
def _shares(
    area: Area, contents: _Contents, nearest: tuple[FlatColor, FlatColor], at: int, painted: bool, faint: bool
) -> _Shares:
    most = free = u8(255)
    if faint:
        most = free = load_u8(plane(area, CLIP) + at) if contents.clipped else u8(contents.opacity)
    factor, fades, first, second = u16(0), faint and painted and any_short(most), free, free
    if painted:
        alpha = load_u8(plane(area, ALPHA) + at)
        if fades:
            factor, alpha = fading(alpha, most), times(alpha, most)
        free = most - alpha
    if not (painted or faint):
        first = alpha_of(nearest[0], load_u8(plane(area, FLATS) + at))
        free = free - first
    elif contents.flat_count > 0 or not painted:
        first = share_of(nearest[0], load_u8(plane(area, FLATS) + at), free)
        free = free - first
    if contents.flat_count > 1:
        second = share_of(nearest[1], load_u8(plane(area, FLATS + 1) + at), free)
        free = free - second
    return first, second, free, most, factor, fades


@inline
def _prefetch_planes(area: Area, at: int) -> None:
    """A wide area's do not fit in the nearest cache. Only the loop over blank pixels gains by this."""
    for number in RED, GREEN, BLUE:
        prefetch_near(plane(area, number) + 2 * at)
    for number in ALPHA, FLATS, FLATS + 1:
        prefetch_near(plane(area, number) + at)


@inline
def _blend(
    area: Area, contents: _Contents, target: Surface, inked: Pointer[_InkedVector], count: int, case: _Case
) -> None:
    (depth, painted, faint, added, blank), swap, colors = case, target.blue_first, contents.flat_colors
    red, green, blue = (
        plane(area, BLUE if swap else RED),
        plane(area, GREEN),
        plane(area, RED if swap else BLUE),
    )
    nearest = flat_color(colors), flat_color(colors + COLOR_SIZE)
    lines = 8 * 2 * PREFETCH if contents.coming else 0  # memory is slow, so these are spread over the work
    # Each share waits for the one before. They are found a vector early, while the processor has other work.
    ahead = _shares(area, contents, nearest, inked[0].offset, painted, faint)
    next_inverse = inverse_of(255 - ahead[2])
    for index in range(count):
        at, pixels = inked[index].offset, inked[index].pixels
        later = inked[index + _AHEAD].pixels
        prefetch(later)
        prefetch(later + depth * LANES - 1)
        if blank and painted:
            _prefetch_planes(area, inked[index + _NEAR].offset)
        if index < lines:
            prefetch(_as_entries(contents.coming)[index >> 3].mask + 64 * (index & 7))
        ground, (first, second, free, most, factor, fades) = load_pixels(pixels, depth), ahead
        ahead = _shares(area, contents, nearest, inked[index + 1].offset, painted, faint)
        inverse, next_inverse = next_inverse, inverse_of(255 - ahead[2])
        if painted:
            sums = load_u16(red + 2 * at), load_u16(green + 2 * at), load_u16(blue + 2 * at)
            sums = faded(sums, factor) if fades else sums
            sums = with_color(sums, nearest[0], first) if contents.flat_count > 0 else sums
        else:
            sums = product(nearest[0][0], first), product(nearest[0][1], first), product(nearest[0][2], first)
        if contents.flat_count > 1:
            sums = with_color(sums, nearest[1], second)
            for flat in range(2, contents.flat_count):
                color = flat_color(colors + flat * COLOR_SIZE)
                share = share_of(color, load_u8(plane(area, FLATS + flat) + at), free)
                sums, free = with_color(sums, color, share), free - share
        ink = sums[0], sums[1], sums[2], free + (255 - most)
        if blank:
            lay_over_blank(pixels, ink, inverse)
        else:
            lay_over(pixels, ground, ink, depth, target.alpha, added)
