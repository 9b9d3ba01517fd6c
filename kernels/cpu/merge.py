"""A tile joins its group's planes, by the formulas that `glyphfx.native.records.draw_list` gives."""

from typing import NamedTuple

from glyphfx.native.memory import LANES
from glyphfx.native.records.draw_list import KNOCKOUT, NESTED, OUTSIDE, SOURCE_OVER, WHITE, Quad
from kernels.colors import channels
from kernels.cpu.area import ABOVE, ALPHA, BLUE, CUT, FILLED, GREEN, MERGED, RED, Area, plane
from kernels.cpu.paint import RowColors, TilePaint, row_color
from kernels.cpu.tiles import Tile, inked_rows, last_of
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    Lanes,
    any_set,
    count_from,
    load_4_vectors,
    load_u8,
    load_u16,
    minus,
    plus,
    product,
    repeated,
    store,
    store_half,
    times,
    u8,
    where_positive,
)
from kernels.language.memory import Address
from kernels.language.records import struct


@struct
class _Case(NamedTuple):
    """Which parts of the formula a quad needs."""

    flags: int
    """Its pass's, with OUTSIDE only where there is a hole to keep out of."""
    colored: bool
    tinted: bool
    """Its paint may be other than white."""
    unites: bool
    reserves: bool


@inline
def _column(area: Area, tile: Tile, column: int) -> tuple[Address, Lanes, int]:
    """A column of vectors: its start in the tile, the lanes that count, and its offset in a plane."""
    x = column * LANES
    keep = where_positive(minus(u8(min(tile.inked - x, LANES)), u8(count_from(0))), u8(255), u8(0))
    return tile.start + x, keep, (tile.y - area.top) * area.pitch + tile.x - area.left + x


@inline
def _deposit(at: Address, color: Lanes, weight: Lanes) -> None:
    store(at, plus(load_u16(at), product(color, weight)))


@inline
def _joined(before: Lanes, coverage: Lanes, unites: bool) -> Lanes:
    return max(before, coverage) if unites else plus(before, coverage)


@inline
def merge_flat(area: Area, tile: Tile, number: int, unites: bool) -> None:
    """Two columns at a time, which is all of most glyphs, since stores cost by the lines that they touch."""
    out, columns = plane(area, number), tile.width // LANES
    for column in range(1, columns, 2):
        source, keep, at = _column(area, tile, column)
        for _ in range(tile.height):
            left = _joined(load_u8(out + at - LANES), load_u8(source - LANES), unites)
            right = _joined(load_u8(out + at), load_u8(source) & keep, unites)
            store(out + at - LANES, left)
            store(out + at, right)
            source, at = source + tile.pitch, at + area.pitch
    if columns & 1:
        source, keep, at = _column(area, tile, columns - 1)
        for _ in range(tile.height):
            store(out + at, _joined(load_u8(out + at), load_u8(source) & keep, unites))
            source, at = source + tile.pitch, at + area.pitch


@inline
def merge_front(area: Area, tile: Tile, paint: TilePaint, rows: RowColors, unites: bool) -> None:
    """With nothing above, and all opaque, a quad takes whatever alpha is left. `rows` can replace `paint`."""
    columns = tile.width // LANES
    for column in range(1, columns, 2):
        if _is_narrow(tile, column):  # as a constant, so that each way gets a loop of its own
            _merge_front_column(area, tile, paint, rows, unites, column, True, True)
        else:
            _merge_front_column(area, tile, paint, rows, unites, column, True, False)
    if columns & 1 and _is_narrow(tile, columns - 1):
        _merge_front_column(area, tile, paint, rows, unites, columns - 1, False, True)
    elif columns & 1:
        _merge_front_column(area, tile, paint, rows, unites, columns - 1, False, False)


@inline
def _is_narrow(tile: Tile, column: int) -> bool:
    """Whether only the first half of its lanes have ink."""
    return tile.inked - column * LANES <= LANES // 2


@inline
def _merge_front_column(
    area: Area, tile: Tile, paint: TilePaint, rows: RowColors, unites: bool,
    column: int, paired: bool, narrow: bool,
) -> None:  # fmt: skip
    """If it is `paired`, the column to its left goes with it."""
    (source, keep, at), colors = _column(area, tile, column), paint.start + column * paint.step
    for row in range(tile.height):
        color = left_color = row_color(rows, row) if rows.ramp else load_4_vectors(colors)
        alpha, left_share = plane(area, ALPHA) + at, keep
        if paired:
            left_color = color if rows.ramp else load_4_vectors(colors - paint.step)
            left_share = _take_alpha(alpha - LANES, load_u8(source - LANES), unites)
        share = _take_alpha(alpha, load_u8(source) & keep, unites)
        for channel, number in enumerate((RED, GREEN, BLUE)):
            sums = plane(area, number) + 2 * at
            if paired:
                store(sums - 2 * LANES, load_u16(sums - 2 * LANES) + product(left_color[channel], left_share))
            total = load_u16(sums) + product(color[channel], share)
            if narrow:
                store_half(sums, total)
            else:
                store(sums, total)
        source, at, colors = source + tile.pitch, at + area.pitch, colors + paint.pitch


@inline
def _take_alpha(at: Address, coverage: Lanes, unites: bool) -> Lanes:
    """Gives the share that it has taken."""
    before = load_u8(at)
    after = _joined(before, coverage, unites)
    store(at, after)
    return after - before


@inline
def merge_added(area: Area, tile: Tile, paint: TilePaint, quad: Quad, colored: bool, flash: int) -> None:
    """A `flash` that is not 0 replaces the paint's colour."""
    merged, red, green, blue = plane(area, MERGED), plane(area, RED), plane(area, GREEN), plane(area, BLUE)
    opacity, step = u8(quad.opacity), tile.plane_size if colored else 0
    r = g = b = opacity
    for column in range(tile.width // LANES):
        (source, keep, at), colors = _column(area, tile, column), paint.start + column * paint.step
        for row in range(tile.height):
            if row == 0 or paint.pitch:
                r, g, b, a = load_4_vectors(colors)
                if flash:
                    r, g, b, _ = channels(flash)
                a = times(a, opacity) & keep
                r, g, b = times(r, a), times(g, a), times(b, a)
            if any_set(load_u8(source) & keep):
                store(merged + at, u8(255))
                _deposit(red + 2 * at, r, load_u8(source + step))
                _deposit(green + 2 * at, g, load_u8(source + 2 * step))
                _deposit(blue + 2 * at, b, load_u8(source + 3 * step))
            source, at, colors = source + tile.pitch, at + area.pitch, colors + paint.pitch


@outlined
def merge_added_flash(area: Area, tile: Tile, paint: TilePaint, quad: Quad, flash: int) -> None:
    """Added light leaves no alpha to flash afterwards, so each quad adds its own."""
    merge_added(area, tile, paint, quad, False, flash)


@outlined
def merge_painted(area: Area, tile: Tile, paint: TilePaint, quad: Quad, flags: int, colored: bool) -> None:
    case = _case_of(quad, flags, colored)
    if not (flags or colored or case.reserves):  # as for plates, and layers with gradients
        _merge_painted(area, tile, paint, quad, _Case(0, False, True, case.unites, False), False, 0)
    elif flags != SOURCE_OVER or case.unites or case.reserves:
        _merge_painted(area, tile, paint, quad, case, False, 0)
    elif not colored:  # with the case as a constant, particles get loops of their own
        _merge_painted(area, tile, paint, quad, _Case(SOURCE_OVER, False, True, False, False), False, 0)
    elif quad.paint < 0 and quad.color == WHITE:
        _merge_painted(area, tile, paint, quad, _Case(SOURCE_OVER, True, False, False, False), False, 0)
    else:
        _merge_painted(area, tile, paint, quad, _Case(SOURCE_OVER, True, True, False, False), False, 0)


@outlined
def merge_sparse(
    area: Area, tile: Tile, paint: TilePaint, quad: Quad, flags: int, colored: bool, opacities: Address
) -> None:
    """For a tile that may be mostly empty. Any `opacities` multiply the quad's, pixel by pixel."""
    case = _case_of(quad, flags, colored)
    if flags or colored or opacities or case.unites or case.reserves:
        _merge_painted(area, tile, paint, quad, case, True, opacities)
    else:  # the usual case gets a loop of its own
        _merge_painted(area, tile, paint, quad, _Case(0, False, True, False, False), True, 0)


@inline
def _case_of(quad: Quad, flags: int, colored: bool) -> _Case:
    return _Case(flags, colored, True, quad.unites != 0, quad.knockout == 0)


@inline
def _merge_painted(
    area: Area, tile: Tile, paint: TilePaint, quad: Quad, case: _Case, sparse: bool, opacities: Address
) -> None:
    """The whole formula."""
    flags, colored, tinted, unites, reserves = case
    merged, above, alpha = plane(area, MERGED), plane(area, ABOVE), plane(area, ALPHA)
    red, green, blue = plane(area, RED), plane(area, GREEN), plane(area, BLUE)
    cut, filled = plane(area, CUT), plane(area, FILLED)
    opacity, knockout = u8(quad.opacity), u8(quad.knockout)
    for column in range(tile.width // LANES):
        start, keep, top = _column(area, tile, column)
        rows, row = inked_rows(start, tile) if sparse else 0, tile.height
        while rows != 0 if sparse else row > 0:
            row, rows = last_of(rows) if sparse else (row - 1, 0)
            source, at = start + row * tile.pitch, top + row * area.pitch
            colors = paint.start + column * paint.step + row * paint.pitch
            if opacities:
                shown = load_u8(opacities + row * tile.width + column * LANES)
                opacity = times(repeated(quad.opacity), shown)
                knockout = times(repeated(quad.knockout), u8(min(product(shown, u8(8)), 255)))
            coverage, before, taken = load_u8(source) & keep, load_u8(merged + at), load_u8(above + at)
            if flags & OUTSIDE:
                taken = plus(taken, minus(times(opacity, load_u8(cut + at)), load_u8(filled + at)))
            room = minus(opacity, taken)
            free = minus(room, before)
            if flags & SOURCE_OVER:
                room = free = min(room, times(opacity, 255 - load_u8(alpha + at)))
            r, g, b, a = load_4_vectors(colors) if tinted else channels(WHITE)
            if colored:
                step = tile.plane_size
                own = load_u8(source + step), load_u8(source + 2 * step), load_u8(source + 3 * step)
                r, g, b = (times(r, own[0]), times(g, own[1]), times(b, own[2])) if tinted else own
                weight = (times(free, a) if tinted else free) & keep
                share = painted = times(coverage, weight)
            else:
                wanted = minus(times(coverage, opacity), taken) if flags & NESTED else times(coverage, room)
                wanted = times(coverage, opacity) if reserves else wanted
                share = min(minus(wanted, before) if unites else wanted, free)
                weight = painted = times(share, a)
            store(merged + at, plus(before, share))
            store(alpha + at, plus(load_u8(alpha + at), painted))
            _deposit(red + 2 * at, r, weight)
            _deposit(green + 2 * at, g, weight)
            _deposit(blue + 2 * at, b, weight)
            if flags & KNOCKOUT:
                cutting, gained = times(coverage, knockout), share if reserves else painted
                _knock_out(cut + at, filled + at, case, cutting, gained, opacity, taken)


@inline
def _knock_out(
    cut: Address, filled: Address, case: _Case, cutting: Lanes, gained: Lanes, opacity: Lanes, above: Lanes
) -> None:
    before = load_u8(cut)
    after = _joined(before, times(cutting, 255 - before) if case.colored else cutting, case.unites)
    rise = after - before
    held = min(times(rise, opacity), above) if case.flags & NESTED else times(rise, min(opacity, above))
    store(cut, after)
    store(filled, plus(load_u8(filled), plus(gained, held)))
