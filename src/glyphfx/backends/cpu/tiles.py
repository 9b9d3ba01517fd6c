"""The tile: that part of a quad's coverage which lies in the area, from its mask or sampled afresh."""

from glyphfx.atlas.store import field_at
from glyphfx.backends.cpu.sample import Box, linear, sample
from glyphfx.backends.cpu.work import TILE, whole_lanes
from glyphfx.batching.drawlist import BILINEAR
from glyphfx.batching.tables import quad_at
from glyphfx.kernels.jit import inline, routine, spliced
from glyphfx.kernels.lanes import LANES, Lanes, load_u8, store, store_channels, u8, u16, where_positive
from glyphfx.kernels.memory import Row, i64_at, prefetch


@spliced
def fetch_tile(work: Row, index: int) -> bool:
    """False where none of the quad lies in the area."""
    quad = quad_at(work.quads, index)
    top, bottom = max(quad.top, work.top), min(quad.bottom, work.bottom)
    if top >= bottom or quad.left >= work.right or quad.right <= work.left:
        return False
    x, y = max(0, work.left - quad.left) & -LANES, top - quad.top
    width, height = whole_lanes(min(quad.right, work.right) - quad.left - x), bottom - top
    work.tile_x, work.tile_y, work.tile_width, work.tile_height = quad.left + x, top, width, height
    work.tile_inked = quad.right - quad.left - x
    mask = i64_at(work.masks, index).value
    if mask:
        work.tile_pitch = quad.right - quad.left
        work.tile, work.tile_plane = (
            mask + y * work.tile_pitch + x,
            work.tile_pitch * (quad.bottom - quad.top),
        )
    else:
        work.tile, work.tile_pitch, work.tile_plane = (
            work.scratch + TILE * work.scratch_plane,
            width,
            width * height,
        )
        _sample_tile(work, quad, (x, y, width, height))
    return True


@inline
def prefetch_mask(work: Row, index: int) -> None:
    quad, line = quad_at(work.quads, index), i64_at(work.masks, index).value
    end = line + min((quad.right - quad.left) * (quad.bottom - quad.top), 2048) + 63 if line else 0
    while line < end:
        prefetch(line)
        line += 64


@routine
def _sample_tile(work: Row, quad: Row, box: Box) -> None:
    field, (x, y, width, height), tile = field_at(work.fields, quad.field), box, work.tile
    # A wide blur is so smooth that every other pixel, each way, gives the rest to within 2 levels.
    stride = max(quad.u_x * quad.u_x + quad.v_x * quad.v_x, quad.u_y * quad.u_y + quad.v_y * quad.v_y)
    halved = (
        stride <= 0.4
        and field.spread == 0
        and field.planes == 1
        and quad.sampling == BILINEAR
        and not quad.key
    )
    coarse = (x, y & -2, whole_lanes(width // 2 + 1), height // 2 + 2)
    for plane in range(field.planes):
        out = tile + plane * work.tile_plane
        sample(work, quad, plane, coarse if halved else box, 1 + halved, out + halved * work.scratch_plane)
        if halved:
            _double(out + work.scratch_plane, coarse[2], y & 1, width, height, out)
        if quad.side_x != 0 or quad.side_y != 0:
            _keep_side(quad, box, out)


@inline
def _mean(a: Lanes, b: Lanes, rounding: int) -> Lanes:
    return u8((u16(a) + u16(b) + rounding) >> 1)


@inline
def _double(coarse: int, pitch: int, first_row: int, width: int, height: int, out: int) -> None:
    """It can write one vector past the last row."""
    for y in range(first_row, first_row + height):
        above, below, row = (
            coarse + (y >> 1) * pitch,
            coarse + ((y + 1) >> 1) * pitch,
            out + (y - first_row) * width,
        )
        for x in range(0, width // 2, LANES):
            even = _mean(load_u8(above + x), load_u8(below + x), 1)
            beyond = _mean(load_u8(above + x + 1), load_u8(below + x + 1), 1)
            store_channels(row + 2 * x, (even, _mean(even, beyond, 0)))


@inline
def _keep_side(quad: Row, box: Box, out: int) -> None:
    left, top, width, height = box
    for y in range(height):
        for x in range(0, width, LANES):
            side = linear(quad.side, quad.side_x, quad.side_y, left + x, top + y)
            store(out + y * width + x, where_positive(side, load_u8(out + y * width + x), u8(0)))
