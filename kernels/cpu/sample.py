"""A quad's coverage, read from its field under any affine map. This finds the blocks that need sampling."""

from glyphfx.native.memory import LANES
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import DrawList, Quad
from kernels.cpu.area import matte_memory
from kernels.cpu.blocks import BLOCK, block_reach, inked_texels, sample_reach
from kernels.cpu.draining import drain
from kernels.cpu.occupancy import EDGE, EMPTY, SOLID, grid_of, occupancy_at
from kernels.cpu.rows import reads_rows, sample_rows
from kernels.cpu.sampler import (
    ENTRY,
    QUEUE,
    STRIP,
    TEXEL,
    Axis,
    Sampler,
    offset_of,
    place_of,
    position,
    sampler_of,
)
from kernels.cpu.spans import slabs_of, span_of
from kernels.geometry import Extent, Rect
from kernels.language.functions import inline, outlined
from kernels.language.lanes import load_u8, store, u8, whole_lanes
from kernels.language.memory import Address, fill
from kernels.language.records import as_u32


@outlined
def sample(
    draw_list: DrawList, quad: Quad, box: Rect, planes: int, step: int, cells: Address, out: Address,
    scratch: Scratch,
) -> None:  # fmt: skip
    """Samples lie `step` pixels apart, from the quad's top left on. `cells` are its occupancy map's, or 0."""
    sampler, margin = sampler_of(draw_list, quad, box, planes, step, out, False, scratch), 2 * (step - 1)
    fill(out, planes * box.width * box.height, 0)
    left, right = max(box.x, 0), min(box.x + box.width, (quad.right - quad.left + margin) // step)
    top, bottom = max(box.y, 0), min(box.y + box.height, (quad.bottom - quad.top + margin) // step)
    inside = Rect(left, top, right - left, bottom - top)
    if reads_rows(sampler):
        sample_rows(sampler, inside)
    elif cells:
        _sample_edges(sampler, inside, block_reach(draw_list, quad, step), cells, matte_memory(scratch))
    else:
        _sample_inked(sampler, inside, inked_texels(draw_list, quad))


@outlined
def unite(
    draw_list: DrawList, quad: Quad, box: Rect, cells: Address, out: Address, pitch: int, scratch: Scratch
) -> None:
    """Joins a triangle's coverage to that in a plane. Blocks that are full already are not sampled."""
    sampler = sampler_of(draw_list, quad, Rect(box.x, box.y, pitch, box.height), 1, 1, out, True, scratch)
    u, v, entry, y, reach = sampler.u, sampler.v, sampler.queue, box.y, block_reach(draw_list, quad, 1)
    least_u, least_v, grid = _to_least(u, reach), _to_least(v, reach), grid_of(sampler.field, reach)
    slabs = slabs_of(quad, inked_texels(draw_list, quad))
    while y < box.y + box.height:
        first, stop = span_of(slabs, box, y)
        at_u, at_v, start, last_line = _row_start(sampler, box, first, y)
        for at in range(start, start + stop - first, BLOCK):
            wanted = not _is_full(out + at, pitch)
            if cells:
                wanted &= occupancy_at(cells, grid, (at_u + least_u) >> 32, (at_v + least_v) >> 32) != EMPTY
            place_of(entry).row = y - box.y
            entry = _enqueue(sampler, entry, at_u, at_v, at, last_line, wanted)
            at_u, at_v = at_u + BLOCK * u.per_x, at_v + BLOCK * v.per_x
        y += last_line + 1
    drain(sampler, entry)


@inline
def _to_least(axis: Axis, reach: float) -> int:
    """From a block's first sample to the least position that any can have."""
    return (BLOCK - 1) * (axis.per_x + axis.per_y) // 2 - int(reach * TEXEL)


@inline
def _row_start(sampler: Sampler, box: Rect, x: int, y: int) -> tuple[int, int, int, int]:
    """A row of blocks, from `x` on: its place in the field, the offset of its coverage, and its last line."""
    last_line = min(BLOCK - 1, box.y + box.height - 1 - y, ~y & (STRIP - 1))
    return position(sampler.u, x, y), position(sampler.v, x, y), offset_of(sampler, x, y), last_line


@inline
def _sample_edges(sampler: Sampler, box: Rect, reach: float, cells: Address, solid: Address) -> None:
    """The map gives the other blocks. A row's solid ones are noted in one line, to be stored as vectors."""
    store(solid + max(whole_lanes(box.width) - LANES, 0), u8(0))
    u, v, pitch, entry, y = sampler.u, sampler.v, sampler.box.width, sampler.queue, box.y
    least_u, least_v, grid = _to_least(u, reach), _to_least(v, reach), grid_of(sampler.field, reach)
    while y < box.y + box.height:
        at_u, at_v, at, last_line = _row_start(sampler, box, box.x, y)
        for x in range(0, box.width, BLOCK):
            kind = occupancy_at(cells, grid, (at_u + least_u) >> 32, (at_v + least_v) >> 32)
            as_u32(solid + x)[0] = -int(kind == SOLID)
            entry = _enqueue(sampler, entry, at_u, at_v, at + x, last_line, kind == EDGE)
            at_u, at_v = at_u + BLOCK * u.per_x, at_v + BLOCK * v.per_x
        for x in range(0, box.width, LANES):
            for line in range(BLOCK):
                out = sampler.out + at + min(line, last_line) * pitch + x
                store(out, load_u8(out) | load_u8(solid + x))
        y += last_line + 1
    drain(sampler, entry)


@inline
def _sample_inked(sampler: Sampler, box: Rect, ink: Extent) -> None:
    """The blocks that reach the ink."""
    u, v, entry, y = sampler.u, sampler.v, sampler.queue, box.y
    least_u, most_u = _starts(u, ink.left, ink.right, sampler.quad)
    least_v, most_v = _starts(v, ink.top, ink.bottom, sampler.quad)
    while y < box.y + box.height:
        at_u, at_v, at, last_line = _row_start(sampler, box, box.x, y)
        end = at + box.width
        while at < end:
            wanted = (least_u < at_u) & (at_u < most_u) & (least_v < at_v) & (at_v < most_v)
            entry = _enqueue(sampler, entry, at_u, at_v, at, last_line, wanted)
            at_u, at_v, at = at_u + BLOCK * u.per_x, at_v + BLOCK * v.per_x, at + BLOCK
        y += last_line + 1
    drain(sampler, entry)


@inline
def _starts(axis: Axis, first: float, last: float, quad: Quad) -> tuple[int, int]:
    """The positions between which a block must start to have a sample between two texels."""
    centre = (BLOCK - 1) * (axis.per_x + axis.per_y) // 2
    reach = int(sample_reach(quad) * (abs(axis.per_x) + abs(axis.per_y)))
    return int(first * TEXEL) - reach - centre, int(last * TEXEL) + reach - centre


@inline
def _is_full(block: Address, pitch: int) -> bool:
    upper = as_u32(block)[0] & as_u32(block + pitch)[0]
    return upper & as_u32(block + 2 * pitch)[0] & as_u32(block + 3 * pitch)[0] == 0xFFFFFFFF


@inline
def _enqueue(
    sampler: Sampler, entry: Address, u: int, v: int, out: int, last_line: int, wanted: bool
) -> Address:
    """Gives the next free entry. No branch could guess `wanted`, so the block is written in any case."""
    place = place_of(entry)
    place.u, place.v, place.out, place.last_line = u >> 16, v >> 16, out, last_line
    entry += ENTRY * wanted
    return drain(sampler, entry) if entry == sampler.queue + QUEUE else entry


@inline
def enqueue_block(sampler: Sampler, entry: Address, x: int, y: int, wanted: bool) -> Address:
    u, v = position(sampler.u, x, y), position(sampler.v, x, y)
    return _enqueue(sampler, entry, u, v, offset_of(sampler, x, y), BLOCK - 1, wanted)
