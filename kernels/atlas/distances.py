"""Signed distance fields."""

import math
from typing import NamedTuple

from glyphfx.native.memory import LANES
from glyphfx.native.record import U16, Pointer
from kernels.atlas.grids import Grid, address_in, columns, dense
from kernels.atlas.outlines import Segment, twice_area
from kernels.language.functions import inline, kernel, routine
from kernels.language.lanes import absolute, count_from, f32, load_f32, load_u16, sqrt, store, where_positive
from kernels.language.memory import Address, fill
from kernels.language.records import pointer_to, struct

_SHORTEST = 0.05  # texels; a shorter segment's direction is too rough to bound its neighbours' regions
_OVERLAP = 0.5  # texels by which neighbours' regions overlap, so that rounding never picks between them

_as_u16 = pointer_to(U16)


@struct
class _Line(NamedTuple):
    """A segment in texels, from the centre of the one at the pen."""

    x: float
    """Its middle."""
    y: float
    ux: float
    """Its direction."""
    uy: float
    half: float
    """Half its length."""


@struct
class _Region(NamedTuple):
    """A rectangle along a line: its centre, and half its length and its width."""

    x: float
    y: float
    long: float
    wide: float


@kernel
def distances(
    segments: Pointer[Segment], count: int, scale: float, band: float,
    out: Address, left: int, top: int, width: int, height: int,
) -> None:  # fmt: skip
    """`out` has room for two grids of `height + 1` rows."""
    grid = dense(out, left, top, width, height)
    measure(segments, count, segments, count, scale, band, band, grid, out + grid.pitch * (height + 1))


@routine
def measure(
    edge: Pointer[Segment], edge_count: int, area: Pointer[Segment], area_count: int,
    scale: float, outside: float, inside: float, out: Grid, spare: Address,
) -> None:  # fmt: skip
    """Texels to `edge * scale`, positive in the loops of `area`. They are true up to `outside` and `inside`.

    A true value is the same in any grid, and with any such limits. Any other is at least its limit.
    """
    for at in range(out.address, address_in(out, 0, out.height), 4 * LANES):
        store(at, f32(max(outside, inside) ** 2))
    if edge_count:
        left, right = (outside, inside) if twice_area(area, area_count) > 0 else (inside, outside)
        _approach_all(edge, edge_count, scale, left, right, out)
    fill(spare, 2 * out.width * (out.height + 1), 0)
    for index in range(area_count):
        _mark_crossings(_as_u16(spare), out, area[index], scale)
    _apply_signs(out, spare)


@inline
def _approach_all(
    edge: Pointer[Segment], count: int, scale: float, left: float, right: float, out: Grid
) -> None:
    """Each segment measures a rectangle, which holds all the texels that can be nearest to it."""
    line, back, widest = _line(edge[0], scale), math.inf, max(left, right)
    ahead = _line(edge[min(1, count - 1)], scale)  # a turn early, so that nothing waits for its square root
    for index in range(count):
        this, following = edge[index], edge[min(index + 1, count - 1)]
        onward, fore, ahead = ahead, math.inf, _line(edge[min(index + 2, count - 1)], scale)
        if this.x1 == following.x0 and this.y1 == following.y0:
            fore = _flare(line, onward, left, right)
        if max(back, fore) < math.inf:
            region = _region(line, back, fore, left, right)
        else:
            region = _region(line, min(back, widest), min(fore, widest), widest, widest)
        if this.x0 != this.x1 and this.y0 != this.y1:
            _approach(out, line, region, widest)
        elif line.half:
            _approach_upright(out, line, region)
        line, back = onward, fore


@inline
def _line(s: Segment, scale: float) -> _Line:
    ex, ey = s.x1 * scale - s.x0 * scale, s.y1 * scale - s.y0 * scale
    length = math.sqrt(ex * ex + ey * ey)
    inverse = 1 / max(length, 1e-30)
    return _Line(
        s.x0 * scale + ex / 2 - 0.5, s.y0 * scale + ey / 2 - 0.5, ex * inverse, ey * inverse, length / 2
    )


@inline
def _flare(one: _Line, other: _Line, left: float, right: float) -> float:
    """How far past two segments' joint a texel can lie that is nearest to it. Infinity for any way round."""
    if min(one.half, other.half) < _SHORTEST / 2 or one.ux * other.ux + one.uy * other.uy < 0:
        return math.inf
    sine = one.ux * other.uy - one.uy * other.ux
    return max(left * sine, -right * sine) + _OVERLAP


@inline
def _region(line: _Line, back: float, fore: float, left: float, right: float) -> _Region:
    onward, aside = (fore - back) / 2, (left - right) / 2
    x, y = line.x + line.ux * onward + line.uy * aside, line.y + line.uy * onward - line.ux * aside
    return _Region(x, y, line.half + (fore + back) / 2, (left + right) / 2)


@inline
def _approach(out: Grid, line: _Line, region: _Region, widest: float) -> None:
    """Lowers the squared distances in a region to those from a segment."""
    (x, y, ux, uy, half), (mid_x, mid_y, long, band) = line, region
    across, down = max(abs(ux), 1e-9), max(abs(uy), 1e-9)
    left, right = _within(mid_x, long * across + band * down, x, half * across + widest, out.x, out.width)
    top, bottom = _within(mid_y, long * down + band * across, y, half * down + widest, out.y, out.height)
    # Each column of vectors crosses the two strips whose overlap is the region.
    per_across, per_down, side = 1 / across, 1 / down, (LANES - 1) / 2
    end_reach, side_reach = (long + side * across) * per_down, (band + side * down) * per_across
    end_slope, side_slope = -ux * uy * per_down * per_down, ux * uy * per_across * per_across
    for column in range(left, right, LANES):
        first = min(column, out.x + out.width - LANES)
        away = first + side - mid_x
        start, stop = _within(
            mid_y + away * end_slope, end_reach, mid_y + away * side_slope, side_reach, top, bottom - top
        )
        dx, at = f32(count_from(first)) - x, address_in(out, first - out.x, start - out.y)
        for row in range(start, stop):
            dy = f32(row - y)
            beyond, beside = max(absolute(dx * ux - dy * -uy) - half, 0), dy * ux - dx * uy
            store(at, min(beyond * beyond + beside * beside, load_f32(at)))
            at += out.pitch


@inline
def _approach_upright(out: Grid, line: _Line, region: _Region) -> None:
    """As `_approach` for a level or upright segment, whose squared distance is a sum for column and row."""
    (x, y, ux, uy, half), (mid_x, mid_y, long, band) = line, region
    wide, tall = (long, band) if ux else (band, long)
    left, right = _within(mid_x, wide, mid_x, wide, out.x, out.width)
    top, bottom = _within(mid_y, tall, mid_y, tall, out.y, out.height)
    for column in range(left, right, LANES):
        first = min(column, out.x + out.width - LANES)
        dx = max(absolute(f32(count_from(first)) - x) - half * abs(ux), 0)
        at = address_in(out, first - out.x, top - out.y)
        for row in range(top, bottom):
            dy = max(abs(row - y) - half * abs(uy), 0.0)
            store(at, min(dx * dx + dy * dy, load_f32(at)))
            at += out.pitch


@inline
def _within(a: float, a_reach: float, b: float, b_reach: float, first: int, count: int) -> tuple[int, int]:
    """The range of those whole numbers, of `count` from `first`, that lie near both `a` and `b`."""
    low, high = math.ceil(max(a - a_reach, b - b_reach)), math.ceil(min(a + a_reach, b + b_reach))
    return max(low, first), min(high, first + count)


@inline
def _mark_crossings(crossings: Pointer[U16], out: Grid, s: Segment, scale: float) -> None:
    """Marks where a segment crosses each column, so that sums down a column are winding numbers."""
    ax, ay, bx, by = s.x0 * scale - 0.5, s.y0 * scale - 0.5, s.x1 * scale - 0.5, s.y1 * scale - 0.5
    slope, way = (by - ay) / (bx - ax), 1 if bx > ax else -1
    for x in range(max(out.x, math.ceil(min(ax, bx))), min(out.x + out.width, math.ceil(max(ax, bx)))):
        y = min(out.height, max(0, math.ceil(ay + (x - ax) * slope) - out.y))
        crossings[y * out.width + x - out.x] += way


@inline
def _apply_signs(out: Grid, crossings: Address) -> None:
    """Squared distances become signed ones, by the non-zero rule."""
    for row in range(out.height):
        for column in columns(out):
            at, counts = address_in(out, column, row), crossings + 2 * (row * out.width + column)
            winding, distance = load_u16(counts), sqrt(load_f32(at))
            store(counts + 2 * out.width, winding + load_u16(counts + 2 * out.width))
            store(at, where_positive(winding, distance, 0 - distance))
