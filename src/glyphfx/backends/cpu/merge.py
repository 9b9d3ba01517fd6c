"""A tile joins its group's planes, by the formulas that `scene.drawlist` gives."""

from glyphfx.backends.cpu.work import ABOVE, ALPHA, BLUE, CUT, FILLED, GREEN, MERGED, RED, plane, tile_offset
from glyphfx.batching.drawlist import CUTS, NESTED, OUTSIDE, SPRINKLED
from glyphfx.kernels.jit import inline, routine
from glyphfx.kernels.lanes import (
    LANES,
    Lanes,
    any_set,
    count_from,
    load_u8,
    load_u16,
    minus,
    plus,
    product,
    store,
    times,
    u8,
    where_positive,
)
from glyphfx.kernels.memory import Row


@inline
def merge_flat(work: Row, number: int) -> None:
    out, tile_pitch, pitch, height = plane(work, number), work.tile_pitch, work.pitch, work.tile_height
    for column in range(work.tile_width // LANES):
        tile, keep, at, _ = _column(work, column)
        for _row in range(height):
            store(out + at, plus(load_u8(out + at), load_u8(tile) & keep))
            tile, at = tile + tile_pitch, at + pitch


@inline
def _deposit(at: int, color: Lanes, weight: Lanes) -> None:
    store(at, plus(load_u16(at), product(color, weight)))


@inline
def merge_front(work: Row) -> None:
    """With nothing above, and all opaque, a quad takes whatever alpha is left."""
    alpha, red, green, blue = plane(work, ALPHA), plane(work, RED), plane(work, GREEN), plane(work, BLUE)
    tile_pitch, pitch, paint_pitch, height = work.tile_pitch, work.pitch, work.paint_pitch, work.tile_height
    for column in range(work.tile_width // LANES):
        tile, keep, at, paint = _column(work, column)
        for _ in range(height):
            before = load_u8(alpha + at)
            after = plus(before, load_u8(tile) & keep)
            share = after - before
            store(alpha + at, after)
            store(red + 2 * at, load_u16(red + 2 * at) + product(load_u8(paint), share))
            store(green + 2 * at, load_u16(green + 2 * at) + product(load_u8(paint + 16), share))
            store(blue + 2 * at, load_u16(blue + 2 * at) + product(load_u8(paint + 32), share))
            tile, at, paint = tile + tile_pitch, at + pitch, paint + paint_pitch


@inline
def merge_added(work: Row, quad: Row, colored: bool) -> None:
    merged, red, green, blue = plane(work, MERGED), plane(work, RED), plane(work, GREEN), plane(work, BLUE)
    tile_pitch, pitch, paint_pitch, height = work.tile_pitch, work.pitch, work.paint_pitch, work.tile_height
    opacity, step = u8(quad.opacity), work.tile_plane if colored else 0
    r = g = b = opacity
    for column in range(work.tile_width // LANES):
        tile, keep, at, paint = _column(work, column)
        for row in range(height):
            if row == 0 or paint_pitch:
                a = times(load_u8(paint + 48), opacity) & keep
                r, g, b = (
                    times(load_u8(paint), a),
                    times(load_u8(paint + 16), a),
                    times(load_u8(paint + 32), a),
                )
            if any_set(load_u8(tile) & keep):
                store(merged + at, u8(255))
                _deposit(red + 2 * at, r, load_u8(tile + step))
                _deposit(green + 2 * at, g, load_u8(tile + 2 * step))
                _deposit(blue + 2 * at, b, load_u8(tile + 3 * step))
            tile, at, paint = tile + tile_pitch, at + pitch, paint + paint_pitch


@inline
def _column(work: Row, column: int) -> tuple[int, Lanes, int, int]:
    """A column of vectors: its start in the tile, the lanes that count, its start in a plane and in paint."""
    x = column * LANES
    keep = where_positive(minus(u8(min(work.tile_inked - x, LANES)), u8(count_from(0))), u8(255), u8(0))
    return work.tile + x, keep, tile_offset(work) + x, work.paint + column * work.paint_step


@routine
def merge_painted(work: Row, quad: Row, flags: int, colored: bool) -> None:
    """`flags` are the pass's, with OUTSIDE only where there is a hole to keep out of."""
    merged, above, alpha = plane(work, MERGED), plane(work, ABOVE), plane(work, ALPHA)
    red, green, blue = plane(work, RED), plane(work, GREEN), plane(work, BLUE)
    cut, filled = plane(work, CUT), plane(work, FILLED)
    opacity, knockout = u8(quad.opacity), u8(quad.knockout)
    tile_pitch, tile_plane, pitch, paint_pitch = (
        work.tile_pitch,
        work.tile_plane,
        work.pitch,
        work.paint_pitch,
    )
    height = work.tile_height
    for column in range(work.tile_width // LANES):
        tile, keep, at, paint = _column(work, column)
        for _ in range(height):
            coverage, before, taken = load_u8(tile) & keep, load_u8(merged + at), load_u8(above + at)
            if flags & OUTSIDE:
                taken = plus(taken, minus(times(opacity, load_u8(cut + at)), load_u8(filled + at)))
            room = minus(opacity, taken)
            free = minus(room, before)
            if flags & SPRINKLED:
                room = free = min(room, times(opacity, 255 - load_u8(alpha + at)))
            r, g, b, a = load_u8(paint), load_u8(paint + 16), load_u8(paint + 32), load_u8(paint + 48)
            if colored:
                r = times(r, load_u8(tile + tile_plane))
                g = times(g, load_u8(tile + 2 * tile_plane))
                b = times(b, load_u8(tile + 3 * tile_plane))
                weight = times(free, a) & keep
                share = painted = times(coverage, weight)
            else:
                share = min(
                    minus(times(coverage, opacity), taken) if flags & NESTED else times(coverage, room), free
                )
                weight = painted = times(share, a)
            store(merged + at, plus(before, share))
            store(alpha + at, plus(load_u8(alpha + at), painted))
            _deposit(red + 2 * at, r, weight)
            _deposit(green + 2 * at, g, weight)
            _deposit(blue + 2 * at, b, weight)
            if flags & CUTS:
                store(cut + at, plus(load_u8(cut + at), times(coverage, knockout)))
                store(filled + at, plus(load_u8(filled + at), painted))
            tile, at, paint = tile + tile_pitch, at + pitch, paint + paint_pitch
