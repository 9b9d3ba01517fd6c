"""The drawing kernel. It goes down the target in bands, each of which stays in the processor's cache."""

from glyphfx.native.record import I32, Pointer
from glyphfx.native.records.cpu import BAND, PREFETCH, MaskCache, PixelBuffer, Scratch
from glyphfx.native.records.draw_list import ADDITIVE, FLAT, FRONT, KNOCKOUT, OUTSIDE, DrawList, Group, Quad
from kernels.batching.groups import quads_of
from kernels.cpu.area import ABOVE, ALPHA, CUT, FLATS, MERGED, Area, area_of, clear
from kernels.cpu.clip import fill_clip
from kernels.cpu.composite import composite, settle
from kernels.cpu.merge import merge_added, merge_flat, merge_front, merge_painted
from kernels.cpu.paint import paint_tile
from kernels.cpu.tiles import Tile, fetch_tile, overlaps, prefetch_mask
from kernels.language.functions import inline, kernel
from kernels.language.memory import Address, take_next


@kernel
def draw_bands(
    draw_list: DrawList, cache: MaskCache, masks: Pointer[int],
    target: PixelBuffer, scratch: Scratch, next_band: Address,
) -> None:  # fmt: skip
    """Draws bands until none is left. Threads share `next_band`. `masks` point into the cache."""
    while True:
        band = draw_list.top + BAND * take_next(next_band)
        if band >= draw_list.bottom:
            return
        index = _next_group(draw_list, masks, band, 0)
        while index < draw_list.group_count:
            group, index = draw_list.groups[index], _next_group(draw_list, masks, band, index + 1)
            area = _area_in_band(draw_list, group, band, scratch)
            if area.width > 0 and area.height > 0:
                _draw_group(draw_list, masks, group, area, scratch, target)


@inline
def _next_group(draw_list: DrawList, masks: Pointer[int], band: int, index: int) -> int:
    """The first in the band from `index` on. Its masks are prefetched, a group ahead of time."""
    while index < draw_list.group_count:
        group = draw_list.groups[index]
        if group.top < band + BAND and group.bottom > band:
            first, stop = quads_of(draw_list, group)
            for number in range(first, min(stop, first + PREFETCH)):
                prefetch_mask(draw_list.quads[number], masks[number])
            break
        index += 1
    return index


@inline
def _area_in_band(draw_list: DrawList, group: Group, band: int, scratch: Scratch) -> Area:
    """Lists the group's quads in the band, and gives their box."""
    count = _list_quads(draw_list, group, band, scratch.band_quads)
    left, top, right, bottom = group.right, group.bottom, group.left, group.top
    for entry in range(count):
        quad = draw_list.quads[scratch.band_quads[entry]]
        left, top = min(left, quad.left), min(top, quad.top)
        right, bottom = max(right, quad.right), max(bottom, quad.bottom)
    left, top = max(left, group.left), max(top, group.top, band)
    return area_of(scratch, left, top, min(right, group.right), min(bottom, group.bottom, band + BAND))


@inline
def _list_quads(draw_list: DrawList, group: Group, band: int, listed: Pointer[I32]) -> int:
    (first, stop), quads, count = quads_of(draw_list, group), draw_list.quads, 0
    for index in range(first, stop):
        listed[count] = index
        count += (quads[index].top < band + BAND) & (quads[index].bottom > band)
    for end in range(count, count + PREFETCH + 1):
        listed[end] = stop
    return count


@inline
def _draw_group(
    draw_list: DrawList, masks: Pointer[int], group: Group, area: Area, scratch: Scratch, target: PixelBuffer
) -> None:
    waiting, painted, holed, flags = group.first, False, False, 0  # flat passes wait for a painted one
    entry, last_quad = 0, quads_of(draw_list, group)[1]
    for index in range(group.first, group.stop):
        each, flat = draw_list.passes[index], FLATS + index - waiting
        flags = each.flags if holed else each.flags & ~OUTSIDE
        if flags & FLAT:
            clear(area, flat, flat + 1)
        else:
            if not painted:
                clear(area, ALPHA if flags & FRONT else MERGED if flags & ADDITIVE else ABOVE, FLATS)
            if index > group.first:
                settle(draw_list.passes, waiting, index, area, scratch, holed)
            if flags & KNOCKOUT:
                clear(area, CUT, ABOVE)
            waiting, painted, holed = index + 1, True, holed or flags & KNOCKOUT != 0
        while scratch.band_quads[entry] < each.stop:
            number, ahead = scratch.band_quads[entry], scratch.band_quads[entry + PREFETCH]
            quad, entry = draw_list.quads[number], entry + 1
            if ahead < last_quad:
                prefetch_mask(draw_list.quads[ahead], masks[ahead])
            if overlaps(quad, area):
                tile = fetch_tile(draw_list.atlas, quad, masks[number], area, scratch)
                _merge(draw_list, quad, tile, area, scratch, flags, flat)
    if holed and waiting < group.stop:
        settle(draw_list.passes, waiting, group.stop, area, scratch, holed)
        waiting = group.stop
    if group.clip >= 0:
        fill_clip(draw_list, group, area, scratch)
    composite(draw_list, group, area, scratch, target, waiting, painted, flags & ADDITIVE != 0)


@inline
def _merge(
    draw_list: DrawList, quad: Quad, tile: Tile, area: Area, scratch: Scratch, flags: int, flat: int
) -> None:
    if flags & FLAT:
        merge_flat(area, tile, flat)
        return
    colored = draw_list.atlas.fields[quad.field].planes > 1
    paint = paint_tile(draw_list, quad, tile, scratch)
    if flags & FRONT:
        merge_front(area, tile, paint)
    elif flags & ADDITIVE:
        merge_added(area, tile, paint, quad, colored)
    else:
        merge_painted(area, tile, paint, quad, flags, colored)
