"""The drawing kernel. It goes down the target in bands, each of which stays in the processor's cache."""

from glyphfx.atlas.store import field_at
from glyphfx.backends.cpu.clip import fill_clip
from glyphfx.backends.cpu.composite import composite, settle
from glyphfx.backends.cpu.merge import merge_added, merge_flat, merge_front, merge_painted
from glyphfx.backends.cpu.paint import paint_tile
from glyphfx.backends.cpu.tiles import fetch_tile, prefetch_mask
from glyphfx.backends.cpu.work import (
    ABOVE,
    AHEAD,
    ALPHA,
    BAND,
    CUT,
    FLATS,
    MERGED,
    clear,
    whole_lanes,
    work_at,
)
from glyphfx.batching.drawlist import ADDED, CUTS, FLAT, FRONT, OUTSIDE
from glyphfx.batching.tables import group_at, pass_at, quad_at
from glyphfx.kernels.jit import inline, kernel, spliced
from glyphfx.kernels.lanes import LANES
from glyphfx.kernels.memory import Row, i32_at, take_next


@kernel
def draw_bands(address: int, top: int, bottom: int) -> None:
    """Draws bands of the rows from `top` to `bottom` until none is left, for the WORK at an address."""
    work = work_at(address, 0)
    while True:
        band = top + BAND * take_next(work.bands_taken)
        if band >= bottom:
            return
        index = _next_group(work, band, 0)
        while index < work.group_count:
            group, index = group_at(work.groups, index), _next_group(work, band, index + 1)
            if _enter(work, group, band):
                _draw_group(work, group)


@inline
def _next_group(work: Row, band: int, index: int) -> int:
    """The first in the band from `index` on. Its masks start their way from memory, a group ahead of time."""
    while index < work.group_count:
        group = group_at(work.groups, index)
        if group.top < band + BAND and group.bottom > band:
            first, stop = _quads_of(work, group)
            for number in range(first, min(stop, first + AHEAD)):
                prefetch_mask(work, number)
            break
        index += 1
    return index


@inline
def _quads_of(work: Row, group: Row) -> tuple[int, int]:
    return pass_at(work.passes, group.first).first, pass_at(work.passes, group.stop - 1).stop


@inline
def _enter(work: Row, group: Row, band: int) -> bool:
    """Lists the group's quads in the band, and makes the area their box. False where that is empty."""
    (first, stop), listed, count = _quads_of(work, group), work.listed, 0
    for index in range(first, stop):
        quad = quad_at(work.quads, index)
        i32_at(listed, count).value = index
        count += (quad.top < band + BAND) & (quad.bottom > band)
    for end in range(count, count + AHEAD + 1):
        i32_at(listed, end).value = stop
    left, top, right, bottom = group.right, group.bottom, group.left, group.top
    for entry in range(count):
        quad = quad_at(work.quads, i32_at(listed, entry).value)
        left, top = min(left, quad.left), min(top, quad.top)
        right, bottom = max(right, quad.right), max(bottom, quad.bottom)
    work.left, work.top = max(left, group.left), max(top, group.top, band)
    work.right, work.bottom = min(right, group.right), min(bottom, group.bottom, band + BAND)
    work.pitch = whole_lanes(work.right - work.left) + LANES
    work.plane_size = work.pitch * (work.bottom - work.top) + 2 * LANES
    return bool(work.left < work.right and work.top < work.bottom)


@spliced
def _draw_group(work: Row, group: Row) -> None:
    waiting, painted, holed, flags = group.first, False, False, 0  # flat passes wait for a painted one
    entry, stop = 0, _quads_of(work, group)[1]
    for index in range(group.first, group.stop):
        layer, flat = pass_at(work.passes, index), FLATS + index - waiting
        flags = layer.flags if holed else layer.flags & ~OUTSIDE
        if flags & FLAT:
            clear(work, flat, flat + 1)
        else:
            if not painted:
                clear(work, ALPHA if flags & FRONT else MERGED if flags & ADDED else ABOVE, FLATS)
            if index > group.first:
                settle(work, waiting, index, holed)
            if flags & CUTS:
                clear(work, CUT, ABOVE)
            waiting, painted, holed = index + 1, True, holed or flags & CUTS != 0
        entry = _merge_pass(work, layer, flags, flat, entry, stop)
    if holed and waiting < group.stop:
        settle(work, waiting, group.stop, holed)
        waiting = group.stop
    if group.clip >= 0:
        fill_clip(work, group.clip, group.opacity)
    composite(work, group, waiting, painted, flags & ADDED != 0)


@spliced
def _merge_pass(work: Row, layer: Row, flags: int, flat: int, entry: int, stop: int) -> int:
    """Goes through the list from `entry` to the pass's end, and returns where that is."""
    while i32_at(work.listed, entry).value < layer.stop:
        index, ahead = i32_at(work.listed, entry).value, i32_at(work.listed, entry + AHEAD).value
        entry += 1
        if ahead < stop:
            prefetch_mask(work, ahead)
        if not fetch_tile(work, index):
            continue
        if flags & FLAT:
            merge_flat(work, flat)
            continue
        quad = quad_at(work.quads, index)
        colored = field_at(work.fields, quad.field).planes > 1
        paint_tile(work, quad)
        if flags & FRONT:
            merge_front(work)
        elif flags & ADDED:
            merge_added(work, quad, colored)
        else:
            merge_painted(work, quad, flags, colored)
    return entry
