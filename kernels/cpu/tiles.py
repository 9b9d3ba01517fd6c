"""The tile: that part of a quad's coverage which lies in the area, from its mask or sampled afresh."""

from typing import NamedTuple

from glyphfx.native.memory import LANES
from glyphfx.native.records.cpu import BAND, BandEntry, MaskCache, Scratch
from glyphfx.native.records.draw_list import Bounds, DrawList, Quad
from kernels.cpu.area import Area, tile_memory
from kernels.cpu.occupancy import kept_occupancy
from kernels.cpu.sample import sample
from kernels.cpu.sides import on_side, side_of
from kernels.cpu.smooth import is_smooth, sample_smooth
from kernels.geometry import Rect
from kernels.language.functions import inline, leading_zeros, outlined
from kernels.language.lanes import any_set, count_from, load_u8, store, whole_lanes
from kernels.language.memory import Address, prefetch
from kernels.language.records import struct

assert BAND < 64  # the rows of a tile are the bits of one number


@struct
class Tile(NamedTuple):
    start: Address
    pitch: int
    plane_size: int
    x: int
    """Its top left on the target."""
    y: int
    width: int
    """A whole number of vectors."""
    height: int
    inked: int
    """Past this many columns it holds rubbish."""


@inline
def fetch_tile(draw_list: DrawList, cache: MaskCache, entry: BandEntry, area: Area, scratch: Scratch) -> Tile:
    if entry.mask:
        return mask_tile(entry, area)
    _, _, _, x, y, width, height, inked = mask_tile(entry, area)
    box = Rect(x - entry.left, y - entry.top, width, height)
    start = _sample_tile(draw_list, cache, draw_list.quads[entry.quad], box, scratch)
    return Tile(start, width, width * height, x, y, width, height, inked)


@inline
def mask_tile(entry: BandEntry, area: Area) -> Tile:
    (x, y, width, height), pitch = part_in(area, entry), entry.right - entry.left
    start, plane_size = entry.mask + y * pitch + x, pitch * (entry.bottom - entry.top)
    return Tile(
        start, pitch, plane_size, entry.left + x, entry.top + y, whole_lanes(width), height, pitch - x
    )


@inline
def part_in(area: Area, quad: Bounds) -> Rect:
    """From the quad's top left. It starts at a whole vector of the quad's."""
    top, bottom = max(quad.top, area.top), min(quad.bottom, area.top + area.height)
    x = max(0, area.left - quad.left) & -LANES
    return Rect(x, top - quad.top, min(quad.right, area.left + area.width) - quad.left - x, bottom - top)


@inline
def inked_rows(column: Address, tile: Tile) -> int:
    """A bit for each row in which a column of vectors has ink, so that no later branch has to guess."""
    rows = 0
    for row in range(tile.height):
        rows |= int(any_set(load_u8(column + row * tile.pitch))) << row
    return rows


@inline
def last_of(rows: int) -> tuple[int, int]:
    """The last row whose bit is set, and the bits of the others."""
    row = 63 - leading_zeros(rows)
    return row, rows ^ 1 << row


@inline
def prefetch_mask(entry: BandEntry) -> None:
    mask, size = entry.mask, (entry.right - entry.left) * (entry.bottom - entry.top)
    size = min(max(size, 320), 2048)  # small ones loop alike
    end = mask + size + 63 if mask else 0
    while mask < end:
        prefetch(mask)
        mask += 64


@outlined
def _sample_tile(draw_list: DrawList, cache: MaskCache, quad: Quad, box: Rect, scratch: Scratch) -> Address:
    start, size, planes = (
        tile_memory(scratch),
        box.width * box.height,
        draw_list.atlas.fields[quad.field].planes,
    )
    if is_smooth(draw_list, quad):
        start = sample_smooth(draw_list, quad, box, scratch)
    else:
        sample(draw_list, quad, box, planes, 1, kept_occupancy(draw_list, quad, cache), start, scratch)
    for plane in range(planes if quad.side_x != 0 or quad.side_y != 0 else 0):
        _keep_side(quad, box, start + plane * size)
    return start


@inline
def _keep_side(quad: Quad, box: Rect, out: Address) -> None:
    side, columns = side_of(quad, 0), count_from(0)
    for y in range(box.height):
        for x in range(0, box.width, LANES):
            at = out + y * box.width + x
            store(at, load_u8(at) & on_side(side, box.x + x, box.y + y, columns, columns * 0))
