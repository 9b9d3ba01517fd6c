"""Signed distance fields."""

import math

from glyphfx.native.memory import LANES
from glyphfx.native.record import F32, Pointer
from kernels.atlas.outlines import Segment
from kernels.geometry import Rect
from kernels.language.functions import inline, kernel
from kernels.language.lanes import count_from, f32, load_f32, sqrt, store, where_positive
from kernels.language.memory import Address, fill
from kernels.language.records import as_f32


@kernel
def distances(
    edge: Pointer[Segment], edge_count: int, area: Pointer[Segment], area_count: int,
    scale: float, band: float,
    grid: Address, left: int, top: int, width: int, height: int,
) -> None:  # fmt: skip
    """Texels to `edge * scale`, positive inside the loops of `area` and capped at `band`.

    `grid` has room for two of `height + 1` rows. The second is for counting crossings.
    """
    box, size = Rect(left, top, width, height), 4 * width * (height + 1)
    crossings = grid + size
    fill(crossings, size, 0)
    for at in range(grid, crossings, 4 * LANES):
        store(at, f32(band * band))
    for index in range(edge_count):
        ax, ay, bx, by = _in_texels(edge[index], scale)
        _approach(grid, box, band, ax, ay, bx, by)
    for index in range(area_count):
        ax, ay, bx, by = _in_texels(area[index], scale)
        _mark_crossings(as_f32(crossings), box, ax, ay, bx, by)
    _apply_signs(grid, crossings, width, height)


@inline
def _in_texels(s: Segment, scale: float) -> tuple[float, float, float, float]:
    return s.x0 * scale - 0.5, s.y0 * scale - 0.5, s.x1 * scale - 0.5, s.y1 * scale - 0.5


@inline
def _approach(grid: Address, box: Rect, band: float, ax: float, ay: float, bx: float, by: float) -> None:
    """Lowers the squared distance of the texels within `band` of a segment."""
    (x0, y0, width, height), ex, ey = box, bx - ax, by - ay
    inverse = 1 / max(ex * ex + ey * ey, 1e-12)
    top, bottom = max(y0, math.ceil(min(ay, by) - band)), min(y0 + height, math.ceil(max(ay, by) + band))
    left, right = max(x0, math.ceil(min(ax, bx) - band)), min(x0 + width, math.ceil(max(ax, bx) + band))
    for column in range(left, right, LANES):
        x = min(column, x0 + width - LANES)
        dx, at = f32(count_from(x)) - ax, grid + 4 * ((top - y0) * width + x - x0)
        along = dx * (ex * inverse)
        for y in range(top, bottom):
            dy = f32(y - ay)
            t = min(max(along + dy * (ey * inverse), 0), 1)
            away_x, away_y = dx - t * ex, dy - t * ey
            store(at, min(away_x * away_x + away_y * away_y, load_f32(at)))
            at += 4 * width


@inline
def _mark_crossings(crossings: Pointer[F32], box: Rect, ax: float, ay: float, bx: float, by: float) -> None:
    """Marks where a segment crosses each column, so that sums down a column are winding numbers."""
    x0, y0, width, height = box
    for x in range(max(x0, math.ceil(min(ax, bx))), min(x0 + width, math.ceil(max(ax, bx)))):
        y = min(height, max(0, math.ceil(ay + (x - ax) / (bx - ax) * (by - ay)) - y0))
        crossings[y * width + x - x0] += 1 if bx > ax else -1


@inline
def _apply_signs(grid: Address, crossings: Address, width: int, height: int) -> None:
    """Squared distances become signed ones, by the non-zero rule."""
    for column in range(0, width, LANES):
        winding = f32(0)
        for row in range(height):
            at = 4 * (row * width + column)
            winding = winding + load_f32(crossings + at)
            distance = sqrt(load_f32(grid + at))
            store(grid + at, where_positive(winding * winding, distance, 0 - distance))


@kernel
def unite(
    out: Address, width: int, height: int,
    grid: Address, grid_width: int, x: int, y: int, dx: float, dy: float, grow: float, first: bool,
) -> None:  # fmt: skip
    """Joins the grid's shape, moved and grown, to `out`, whose top left lies at (x, y) in the grid."""
    column, row, pitch = math.floor(-dx), math.floor(-dy), 4 * grid_width
    across, down = -dx - column, -dy - row
    start = grid + (y + row) * pitch + 4 * (x + column)
    for line in range(height):
        for at in range(start + line * pitch, start + line * pitch + 4 * width, 4 * LANES):
            value = load_f32(at)
            if across != 0 or down != 0:
                upper, lower = value + (load_f32(at + 4) - value) * across, load_f32(at + pitch)
                value = upper + (lower + (load_f32(at + pitch + 4) - lower) * across - upper) * down
            store(out, value + grow if first else max(value + grow, load_f32(out)))
            out += 4 * LANES
