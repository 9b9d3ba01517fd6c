"""Which of a group's quads reach each of its tiles."""

import math

from glyphfx.atlas.store import field_at
from glyphfx.batching.drawlist import QUAD
from glyphfx.batching.tables import pass_at, quad_at
from glyphfx.gl import records
from glyphfx.gl.quads import LARGEST_QUAD, add_quad
from glyphfx.gl.records import TEXEL
from glyphfx.kernels.jit import inline, routine
from glyphfx.kernels.memory import Row, fill, prefetch, rows

link_at = rows(records.LINK)
_LINKS_PER_TEXEL = TEXEL // records.LINK.itemsize
_SMALLEST_TILE = 2  # as a shift
_FEW_LINES = 4  # of tiles; so small a quad is not worth trimming
_QUAD_SIZE = QUAD.itemsize

Edges = tuple[int, int, int, int]


@inline
def tiles_under(box: Row, within: Edges, shift: int) -> Edges:
    """The first column and line of a group's tiles that a box reaches, and those after its last."""
    left, top, right, bottom = within
    return (
        (max(box.left, left) >> shift) - (left >> shift),
        (max(box.top, top) >> shift) - (top >> shift),
        ((min(box.right, right) - 1) >> shift) - (left >> shift) + 1,
        ((min(box.bottom, bottom) - 1) >> shift) - (top >> shift) + 1,
    )


@inline
def edges(box: Row) -> Edges:
    return box.left + 0, box.top + 0, box.right + 0, box.bottom + 0


@inline
def _quads_of(job: Row, group: Row) -> tuple[int, int]:
    return pass_at(job.passes, group.first).first, pass_at(job.passes, group.stop - 1).stop


@inline
def _tile_size(job: Row, group: Row) -> int:
    """The smallest, as a shift, that keeps the group's tiles and links in proportion to its quads."""
    first, stop = _quads_of(job, group)
    area = float(group.right - group.left) * (group.bottom - group.top) / 4  # a tile costs less than a link
    for index in range(first, stop):
        left, top, right, bottom = tiles_under(quad_at(job.quads, index), edges(group), 0)
        area += max(0, right - left) * max(0, bottom - top)
    shift = _SMALLEST_TILE
    while area > float(1 << 2 * shift) * job.tiles_per_quad * (stop - first):
        shift += 1
    return shift


@inline
def add_tiles(job: Row, group: Row, out: Row) -> bool:
    """Appends a group's tiles, quads and links. False where the table has no room."""
    shift, within, table = _tile_size(job, group), edges(group), job.table
    _, _, columns, lines = tiles_under(group, within, shift)
    tiles, size = job.used * _LINKS_PER_TEXEL, -(-columns * lines // _LINKS_PER_TEXEL)
    if job.used + size > job.room:
        return False
    fill(table + job.used * TEXEL, size * TEXEL, 0)
    out.tiles, out.columns, out.shift = tiles, columns, shift
    job.used += size
    first, stop = _quads_of(job, group)
    ahead = job.quads + (stop - first) * _QUAD_SIZE  # the next group's quads, which a crowd's cache has lost
    # Back to front, since each quad goes to the head of its tiles' chains.
    for number in range(group.stop - 1, group.first - 1, -1):
        layer, start = pass_at(job.passes, number), job.used
        for index in range(layer.stop - 1, layer.first - 1, -1):
            quad = quad_at(job.quads, index)
            prefetch(ahead + index * _QUAD_SIZE)
            left, top, right, bottom = tiles_under(quad, within, shift)
            if job.used + LARGEST_QUAD + max(0, right - left) * max(0, bottom - top) > job.room:
                return False
            at = add_quad(job, quad, layer.flags + 0)
            spare = job.used * _LINKS_PER_TEXEL
            trims = quad.u_y != 0 and bottom - top > _FEW_LINES and not job.magnified
            for line in range(top, bottom):
                low, high = _slice(job, quad, within, line, shift) if trims else (left, right)
                for column in range(max(low, left), min(high, right)):
                    spare = _link(table, link_at(table, tiles + line * columns + column), at, start, spare)
            job.used = -(-spare // _LINKS_PER_TEXEL)
    return True


@inline
def _link(table: int, head: Row, quad: int, pass_start: int, spare: int) -> int:
    """Puts a quad at the head of a chain, and returns the next spare link."""
    behind, moved = head.quad, link_at(table, spare)
    moved.quad, moved.next = behind, head.next  # a branch around this would often be mispredicted
    head.quad, head.next = quad, (2 * spare + (behind >= pass_start)) * (behind != 0)
    return int(spare + (behind != 0))


@routine
def _slice(job: Row, quad: Row, within: Edges, line: int, shift: int) -> tuple[int, int]:
    """The columns in a line of tiles that a turned quad's ink reaches: its bounds have empty corners."""
    field, half = field_at(job.fields, quad.field), ((1 << shift) - 1) / 2
    y, soft = (((within[1] >> shift) + line) << shift) + half - quad.top, field.spread / 2
    low, high = 0.0, float(quad.right - quad.left)
    for at, per_x, per_y, pen, density, start, end in (
        (quad.u, quad.u_x, quad.u_y, field.pen_u, field.density_x, field.left, field.right),
        (quad.v, quad.v_x, quad.v_y, field.pen_v, field.density_y, field.top, field.bottom),
    ):
        gap = pen + density * (start + end) / 2 - at - per_y * y
        reach = density * ((end - start) / 2 + soft) + abs(per_y) * (half + 0.5) + abs(per_x) / 2
        if per_x != 0:
            low, high = (
                max(low, gap / per_x - reach / abs(per_x)),
                min(high, gap / per_x + reach / abs(per_x)),
            )
    if not low <= high:
        return 0, 0
    origin = within[0] >> shift
    return ((quad.left + math.ceil(low)) >> shift) - origin, ((quad.left + int(high)) >> shift) - origin + 1
