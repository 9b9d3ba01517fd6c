"""A run is a band's quads of one pass. Each is fetched as a tile, painted and merged into the area."""

from typing import NamedTuple

from glyphfx.native.record import Pointer
from glyphfx.native.records.cpu import PREFETCH, BandEntry, MaskCache, Scratch
from glyphfx.native.records.draw_list import ADDITIVE, FLAT, FRONT, SOURCE_OVER, DrawList, Quad
from kernels.cpu.area import Area
from kernels.cpu.matte import cut_tile, prefetch_values, tile_opacities
from kernels.cpu.matte_band import band_paint, band_tile
from kernels.cpu.merge import (
    merge_added,
    merge_added_flash,
    merge_flat,
    merge_front,
    merge_painted,
    merge_sparse,
)
from kernels.cpu.paint import TilePaint, no_rows, paint_tile, row_colors
from kernels.cpu.tiles import Tile, fetch_tile, mask_tile, prefetch_mask
from kernels.cpu.union import is_piece, merge_pieces, unite_piece
from kernels.language.functions import inline, outlined
from kernels.language.memory import prefetch
from kernels.language.records import address_of, struct

_QUAD_END = Quad.dtype.itemsize - 1


@struct
class Run(NamedTuple):
    entries: Pointer[BandEntry]
    first: int
    stop: int
    flags: int
    flat: int
    """Its plane, if it is flat."""
    flash: int
    has_masks: bool
    """Its quads are just their masks."""


@inline
def merge_run(draw_list: DrawList, cache: MaskCache, run: Run, area: Area, scratch: Scratch) -> None:
    if run.flags & FLAT and run.has_masks:
        _merge_flat_masks(run, area)
    elif run.flags & FLAT:
        _merge_flat_run(draw_list, cache, run, area, scratch)
    elif run.flags & FRONT:
        _merge_front_run(draw_list, cache, run, area, scratch)
    else:
        _merge_other_run(draw_list, cache, run, area, scratch)


@inline
def _tile_of(
    draw_list: DrawList, cache: MaskCache, run: Run, entry: int, area: Area, scratch: Scratch
) -> tuple[Quad, Tile]:
    """It is cut by its mattes. What later entries need is asked for."""
    quads, entries = draw_list.quads, run.entries
    quad, ahead = quads[entries[entry].quad], entries[entry + PREFETCH]
    prefetch_mask(ahead)
    prefetch(address_of(quads[ahead.quad]))
    prefetch(address_of(quads[ahead.quad]) + _QUAD_END)
    tile = fetch_tile(draw_list, cache, entries[entry], area, scratch)
    if quad.mattes:
        prefetch_values(draw_list, quads[entries[entry + 2].quad], area)
        tile = cut_tile(draw_list, quad, tile, scratch)
    return quad, tile


@outlined
def _merge_flat_masks(run: Run, area: Area) -> None:
    """The usual case, which reads no quad."""
    for entry in range(run.first, run.stop):
        prefetch_mask(run.entries[entry + PREFETCH])
        merge_flat(area, mask_tile(run.entries[entry], area), run.flat, False)


@outlined
def _merge_flat_run(draw_list: DrawList, cache: MaskCache, run: Run, area: Area, scratch: Scratch) -> None:
    for entry in range(run.first, run.stop):
        quad = draw_list.quads[run.entries[entry].quad]
        if is_piece(draw_list, quad):
            unite_piece(draw_list, cache, quad, area, run.flat, scratch)
            continue
        quad, tile = _tile_of(draw_list, cache, run, entry, area, scratch)
        if quad.unites:  # as a constant, so that each way gets a loop of its own
            merge_flat(area, tile, run.flat, True)
        else:
            merge_flat(area, tile, run.flat, False)


@outlined
def _merge_front_run(draw_list: DrawList, cache: MaskCache, run: Run, area: Area, scratch: Scratch) -> None:
    for entry in range(run.first, run.stop):
        quad, tile = _tile_of(draw_list, cache, run, entry, area, scratch)
        rows = row_colors(draw_list, quad, tile)
        if rows.ramp and not (quad.mattes or quad.unites):  # the usual case gets a loop of its own
            merge_front(area, tile, TilePaint(0, 0, 0), rows, False)
            continue
        paint = paint_tile(draw_list, quad, tile, scratch)
        if quad.mattes:
            paint = band_paint(draw_list, quad, tile, paint, scratch)
        merge_front(area, tile, paint, no_rows(), quad.unites != 0)


@outlined
def _merge_other_run(draw_list: DrawList, cache: MaskCache, run: Run, area: Area, scratch: Scratch) -> None:
    entry, may_unite = run.first, not run.flags & (ADDITIVE | SOURCE_OVER)
    while entry < run.stop:
        quad = draw_list.quads[run.entries[entry].quad]
        if may_unite and is_piece(draw_list, quad) and quad.paint < 0:
            entry = merge_pieces(draw_list, cache, run.entries, entry, run.stop, run.flags, area, scratch)
        else:
            _merge_other(draw_list, cache, run, entry, area, scratch)
            entry += 1


@inline
def _merge_other(
    draw_list: DrawList, cache: MaskCache, run: Run, entry: int, area: Area, scratch: Scratch
) -> None:
    quad, tile = _tile_of(draw_list, cache, run, entry, area, scratch)
    colored = draw_list.atlas.fields[quad.field].planes > 1
    paint = paint_tile(draw_list, quad, tile, scratch)
    opacities = tile_opacities(draw_list, quad, tile, scratch) if quad.mattes else 0
    if quad.mattes and colored:
        tile = band_tile(draw_list, quad, tile, scratch)
    elif quad.mattes:
        paint = band_paint(draw_list, quad, tile, paint, scratch)
    if run.flags & ADDITIVE:
        merge_added(area, tile, paint, quad, colored, 0)
        if run.flash:
            merge_added_flash(area, tile, paint, quad, run.flash)
    elif quad.mattes:
        merge_sparse(area, tile, paint, quad, run.flags, colored, opacities)
    else:
        merge_painted(area, tile, paint, quad, run.flags, colored)
