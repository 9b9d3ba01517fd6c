"""A wide blur is so smooth that every other pixel, each way, gives the rest to within a few levels.

Where a strong glow saturates it has a crease, and the blocks along that are sampled in full.
"""

from glyphfx.native.memory import LANES
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import BILINEAR, DrawList, Quad
from kernels.cpu.area import matte_memory, tile_memory
from kernels.cpu.blocks import BLOCK
from kernels.cpu.draining import drain
from kernels.cpu.sample import enqueue_block, sample
from kernels.cpu.sampler import Sampler, sampler_of
from kernels.geometry import Rect
from kernels.language.functions import inline
from kernels.language.lanes import Lanes, any_set, load_u8, minus, store, store_channels, u8, u16, whole_lanes
from kernels.language.memory import Address
from kernels.language.records import as_u8

_SLACK = 5  # levels by which a sample may miss the mean of its neighbours, before its block counts as creased


@inline
def is_smooth(draw_list: DrawList, quad: Quad) -> bool:
    """False for a quad with a key, which must match its mask."""
    field = draw_list.atlas.fields[quad.field]
    stride = max(quad.u_x * quad.u_x + quad.v_x * quad.v_x, quad.u_y * quad.u_y + quad.v_y * quad.v_y)
    blurred = field.spread == 0 and field.planes == 1 and quad.sampling == BILINEAR
    return blurred and stride <= 0.4 and not quad.key and _bends_gently(draw_list, quad, stride)


@inline
def _bends_gently(draw_list: DrawList, quad: Quad, stride: float) -> bool:
    """Whether its distortion is nearly straight from one pixel to the next."""
    if quad.distortion < 0:
        return True
    by = draw_list.distortions[quad.distortion]
    return (abs(by.sway) + abs(by.lift)) * by.s_u * by.s_u * stride < 0.012


@inline
def sample_smooth(draw_list: DrawList, quad: Quad, box: Rect, scratch: Scratch) -> Address:
    """Gives the box's coverage, in the tile's memory. Blocks lie as they do in the whole quad."""
    top, bottom = box.y & -BLOCK, (box.y + box.height + BLOCK - 1) & -BLOCK
    blocks, out = Rect(box.x, top, box.width, bottom - top), tile_memory(scratch)
    halved = Rect(box.x // 2, top // 2, whole_lanes(box.width // 2 + 1), blocks.height // 2 + 1)
    coarse, start = out + 2 * scratch.plane_size, out + (box.y - top) * box.width
    sample(draw_list, quad, halved, 1, 2, 0, coarse, scratch)
    _double(coarse, halved.width, Rect(0, box.y - top, box.width, box.height), start)
    sampler = sampler_of(draw_list, quad, blocks, 1, 1, out, False, scratch)
    _sample_creases(sampler, coarse, halved.width, matte_memory(scratch))
    return start


@inline
def _mean(a: Lanes, b: Lanes, rounding: int) -> Lanes:
    return u8((u16(a) + u16(b) + rounding) >> 1)


@inline
def _double(coarse: Address, pitch: int, box: Rect, out: Address) -> None:
    """Fills in the pixels between coarse samples. It can write one vector past the last row."""
    for row in range(box.height):
        above, below = coarse + ((box.y + row) >> 1) * pitch, coarse + ((box.y + row + 1) >> 1) * pitch
        for x in range(0, box.width // 2, LANES):
            even = _mean(load_u8(above + x), load_u8(below + x), 1)
            beyond = _mean(load_u8(above + x + 1), load_u8(below + x + 1), 1)
            store_channels(out + row * box.width + 2 * x, (even, _mean(even, beyond, 0)))


@inline
def _creased(coarse: Address, pitch: int) -> Lanes:
    """Set for each coarse sample at which a creased block would start."""
    most = u8(0)
    for line in range(3):
        most = max(most, max(_bend(coarse + line * pitch, 1), _bend(coarse + line, pitch)))
    return minus(most, u8(_SLACK))


@inline
def _bend(first: Address, step: int) -> Lanes:
    middle, mean = load_u8(first + step), _mean(load_u8(first), load_u8(first + 2 * step), 1)
    return max(middle, mean) - min(middle, mean)


@inline
def _sample_creases(sampler: Sampler, coarse: Address, pitch: int, spare: Address) -> None:
    entry, box = sampler.queue, sampler.box
    for y in range(0, box.height, BLOCK):
        for left in range(0, box.width, 2 * LANES):
            creased = _creased(coarse + (y >> 1) * pitch + (left >> 1), pitch)
            if any_set(creased):
                store(spare, creased)
                for x in range(left, min(left + 2 * LANES, box.width), BLOCK):
                    wanted = as_u8(spare)[(x - left) >> 1] != 0
                    entry = enqueue_block(sampler, entry, box.x + x, box.y + y, wanted)
    drain(sampler, entry)
