"""The drawing kernel. It goes down the target in bands, each of which stays in the processor's cache."""

from typing import NamedTuple

from glyphfx.native.record import Pointer
from glyphfx.native.records.cpu import BAND, BandEntry, Bands, MaskCache, PixelBuffer, Scratch
from glyphfx.native.records.draw_list import (
    ADDITIVE,
    FLAT,
    FRONT,
    KNOCKOUT,
    MASKS,
    OUTSIDE,
    SPRITES,
    DrawList,
    Group,
)
from kernels.cpu.area import ABOVE, ALPHA, CUT, FLATS, MERGED, Area, area_of, clear
from kernels.cpu.blend import Surface
from kernels.cpu.clip import fill_clip
from kernels.cpu.composite import composite, composite_light, prefetch_area
from kernels.cpu.flats import add_flash, settle
from kernels.cpu.isolation import move_to_group, surface_of
from kernels.cpu.light import sum_sprites
from kernels.cpu.runs import Run, merge_run
from kernels.language.functions import inline, outlined
from kernels.language.memory import take_next
from kernels.language.records import address_of, struct


@struct
class _Progress(NamedTuple):
    """What the passes so far have left in an area's planes."""

    first_flat: int
    """The passes from this one on are flat, and still lie in planes of their own."""
    painted: bool
    """The colour planes are in use."""
    has_knockout: bool


@outlined
def take_bands(
    draw_list: DrawList, cache: MaskCache, bands: Bands, target: PixelBuffer, scratch: Scratch
) -> None:
    """Draws bands until none is left. The masks lie in `cache`."""
    while True:
        band = take_next(address_of(bands))
        top = draw_list.top + BAND * band
        if top >= draw_list.bottom:
            return
        first, end = bands.ends[band - 1] if band else 0, bands.ends[band]
        opened, surface = -1, surface_of(draw_list, -1, top, scratch, target)
        while first < end:
            group = draw_list.groups[bands.entries[first].group]
            if group.isolation != opened:
                move_to_group(draw_list, opened, bands.entries[first].group, top, scratch, target)
                opened, surface = (
                    group.isolation,
                    surface_of(draw_list, group.isolation, top, scratch, target),
                )
            stop, area = _area_in_band(draw_list, bands.entries, first, end, top, scratch)
            if group.kept == SPRITES:
                sum_sprites(bands.entries, first, stop, area, surface)
                composite_light(draw_list, area, scratch, surface)
            else:
                _draw_group(draw_list, cache, group, bands.entries, first, stop, area, scratch, surface)
            first = stop
        if opened >= 0:
            move_to_group(draw_list, opened, -1, top, scratch, target)


@inline
def _area_in_band(
    draw_list: DrawList, entries: Pointer[BandEntry], entry: int, end: int, band_top: int, scratch: Scratch
) -> tuple[int, Area]:
    """Where the entries of one group stop, and the box of their quads."""
    number = entries[entry].group
    group = draw_list.groups[number]
    left, top, right, bottom = group.right, group.bottom, group.left, group.top
    while entry < end and entries[entry].group == number:
        quad, entry = entries[entry], entry + 1
        left, top = min(left, quad.left), min(top, quad.top)
        right, bottom = max(right, quad.right), max(bottom, quad.bottom)
    left, top = max(left, group.left), max(top, group.top, band_top)
    return entry, area_of(
        scratch, left, top, min(right, group.right), min(bottom, group.bottom, band_top + BAND)
    )


@inline
def _draw_group(
    draw_list: DrawList, cache: MaskCache, group: Group, entries: Pointer[BandEntry], entry: int, stop: int,
    area: Area, scratch: Scratch, target: Surface,
) -> None:  # fmt: skip
    prefetch_area(area, target)
    done, added = _Progress(group.first, False, False), False
    for index in range(group.first, group.stop):
        each, flat, end = draw_list.passes[index], FLATS + index - done.first_flat, entry
        flags = each.flags if done.has_knockout else each.flags & ~OUTSIDE
        if flags & FLAT:
            clear(area, flat, flat + 1)
        else:
            done = _open_painted_pass(draw_list, group, index, done, area, scratch)
        while end < stop and entries[end].quad < each.stop:
            end += 1
        merge_run(
            draw_list,
            cache,
            Run(entries, entry, end, flags, flat, group.flash, group.kept == MASKS),
            area,
            scratch,
        )
        entry, added = end, flags & ADDITIVE != 0
    first_flat, painted, _ = _close_passes(draw_list, group, done, added, area, scratch)
    if group.clip >= 0:
        fill_clip(draw_list, group.clip, group.opacity, area, scratch)
    composite(draw_list, group, area, scratch, target, first_flat, painted, added, entries[stop])


@inline
def _open_painted_pass(
    draw_list: DrawList, group: Group, index: int, done: _Progress, area: Area, scratch: Scratch
) -> _Progress:
    """Clears the planes that it is the first to use, and settles the passes in front of it."""
    flags = draw_list.passes[index].flags
    if not done.painted:
        clear(area, ALPHA if flags & FRONT else MERGED if flags & ADDITIVE else ABOVE, FLATS)
    if index > group.first:
        settle(draw_list.passes, done.first_flat, index, area, scratch, done.has_knockout)
    if flags & KNOCKOUT:
        clear(area, CUT, ABOVE)
    return _Progress(index + 1, True, done.has_knockout or flags & KNOCKOUT != 0)


@inline
def _close_passes(
    draw_list: DrawList, group: Group, done: _Progress, added: bool, area: Area, scratch: Scratch
) -> _Progress:
    """Flat passes are composited as they lie, unless they must keep out of a hole or take a flash."""
    flashes = group.flash != 0 and not added
    if not (flashes or (done.has_knockout and done.first_flat < group.stop)):
        return done
    if not done.painted:
        clear(area, ABOVE, FLATS)
    settle(draw_list.passes, done.first_flat, group.stop, area, scratch, done.has_knockout)
    if flashes:
        add_flash(area, group.flash)
    return _Progress(group.stop, True, done.has_knockout)
