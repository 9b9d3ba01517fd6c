"""Quads are sorted into the bands that they reach, so that drawing a band reads no others."""

from glyphfx.native.records.cpu import BAND, PREFETCH, Bands, MaskCache, Scratch
from glyphfx.native.records.draw_list import MASKS, SPRITES, DrawList, Group, Quad
from kernels.batching.groups import quads_of
from kernels.cpu.masks import keep_mattes, keep_sprites, mask_of, prefetch_slot, sprite_of
from kernels.language.functions import inline
from kernels.language.memory import Address, fill


@inline
def bin_quads(draw_list: DrawList, cache: MaskCache, scratch: Scratch, bands: Bands) -> int:
    """Returns the room that the entries need, and fills them in if they have it."""
    count = _count_entries(draw_list, bands)
    if count + 2 * PREFETCH <= bands.room:
        _fill_entries(draw_list, cache, scratch, bands)
        for index in range(count, count + 2 * PREFETCH):
            bands.entries[index] = bands.entries[0]
    bands.taken = 0
    return count + 2 * PREFETCH


@inline
def _bands_under(draw_list: DrawList, group: Group, quad: Quad) -> tuple[int, int]:
    top, bottom = max(quad.top, group.top) - draw_list.top, min(quad.bottom, group.bottom) - draw_list.top
    return top // BAND, (bottom + BAND - 1) // BAND


@inline
def _count_entries(draw_list: DrawList, bands: Bands) -> int:
    """Leaves each band's start in the place of its end."""
    ends, band_count = bands.ends, (draw_list.bottom - draw_list.top + BAND - 1) // BAND
    fill(ends.address, 8 * (band_count + 1), 0)
    for number in range(draw_list.group_count):
        group = draw_list.groups[number]
        for index in range(*quads_of(draw_list, group)):  # at first, how the count changes from band to band
            first, stop = _bands_under(draw_list, group, draw_list.quads[index])
            ends[first] += 1
            ends[stop] -= 1
    in_band = total = 0
    for band in range(band_count):
        in_band += ends[band]
        ends[band], total = total, total + in_band
    return total


@inline
def _fill_entries(draw_list: DrawList, cache: MaskCache, scratch: Scratch, bands: Bands) -> None:
    for number in range(draw_list.group_count):
        group = draw_list.groups[number]
        has_sprites, has_masks = keep_sprites(draw_list, group, cache, scratch), True
        for index in range(*quads_of(draw_list, group)):
            quad = draw_list.quads[index]
            prefetch_slot(cache, draw_list.quads[min(index + 2 * PREFETCH, draw_list.quad_count - 1)])
            mask = sprite_of(quad, cache) if has_sprites else mask_of(draw_list, quad, cache, scratch)
            if quad.mattes and mask:
                keep_mattes(draw_list, quad, cache)
            has_masks &= mask != 0 and not (quad.mattes or quad.unites)
            first, stop = _bands_under(draw_list, group, quad)
            _enter(bands, first, stop, quad, mask, index, number)
        group.kept = SPRITES if has_sprites else MASKS if has_masks else 0


@inline
def _enter(bands: Bands, first: int, stop: int, quad: Quad, mask: Address, index: int, group: int) -> None:
    """In the bands from `first` up to `stop`."""
    ends, entries, left, top, right, bottom = (
        bands.ends,
        bands.entries,
        quad.left,
        quad.top,
        quad.right,
        quad.bottom,
    )
    # No branch could guess whether a small quad reaches a second band, so it is written twice.
    own, crosses = ends[first], int(stop > first + 1)
    for at in (own, own + crosses * (ends[first + 1] - own)):
        entry = entries[at]
        entry.left, entry.top, entry.right, entry.bottom = left, top, right, bottom
        entry.mask, entry.quad, entry.group = mask, index, group
    ends[first], ends[first + 1] = own + 1, ends[first + 1] + crosses
    for band in range(first + 2, stop):
        entries[ends[band]] = entries[own]
        ends[band] += 1
