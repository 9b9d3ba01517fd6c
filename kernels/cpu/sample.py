"""A quad's coverage, read from its field under any affine map.

Blocks wait in a queue. Short loops over that run twice as fast as one long loop, which waits on each load.
"""

from typing import NamedTuple

from glyphfx.native.memory import LANES
from glyphfx.native.record import U16, U32, Record, record
from glyphfx.native.records.atlas import Field
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import NEAREST, SUPERSAMPLED, Distortion, DrawList, Quad
from kernels.cpu.area import paint_memory
from kernels.cpu.blocks import (
    BLOCK,
    Contrast,
    block_reach,
    contrast_of,
    coverage_of,
    inked_texels,
    sample_reach,
)
from kernels.cpu.distort import displacement
from kernels.cpu.occupancy import EDGE, EMPTY, SOLID, grid_of, occupancy_at
from kernels.cpu.rows import add_row_samples
from kernels.cpu.spans import slabs_of, span_of
from kernels.geometry import Extent, Rect
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    Lanes,
    count_from,
    f32,
    floor,
    i32,
    load_4_channels,
    load_u8,
    minus,
    plus,
    split_i32,
    split_u16,
    store,
    u8,
    u16,
    where_positive,
)
from kernels.language.memory import Address, fill
from kernels.language.records import as_u32, pointer_to, struct

_TEXEL = 1 << 32  # positions are fixed-point, so that where a tile starts changes no rounding
_STRIP = 256  # rows over which steps of 16 bits of fraction serve, as they do in a block
_SIDE_STEP = 1 << 24  # the most that a quad's `side` changes from pixel to pixel, in fixed point
_SEAM = _SIDE_STEP >> 10  # triangles that unite overlap by this, so that rounding leaves no hole between them

# A block in the queue: its offsets in the field, the texels there, its fractions of a texel, its coverage.
_TEXELS, _ACROSS, _DOWN, _COVERAGE, _PLACE, _ENTRY = (LANES * vectors for vectors in (4, 8, 9, 10, 11, 12))
_QUEUE = 32 * _ENTRY  # it fits in the least scratch memory for paint


@record
class _Place(Record):
    """The end of a block's entry."""

    u: U32
    """Of its first sample, in 65536ths of a texel; as is `v`."""
    v: U32
    out: U32
    """The offset of its coverage."""
    last_line: U16
    """Those after it are not written."""
    row: U16
    """Its first in the box, where the sampler unites."""


_as_places = pointer_to(_Place)


@struct
class _Axis(NamedTuple):
    """A position in the field at the quad's top left, and its change per sample in x and in y."""

    start: int
    per_x: int
    per_y: int


@struct
class Sampler(NamedTuple):
    quad: Quad
    field: Field
    texels: Address
    distortion: Distortion
    u: _Axis
    v: _Axis
    queue: Address
    box: Rect
    """Of samples. Its sides are whole blocks from the quad's left."""
    planes: int
    out: Address
    """The box's coverage, with one plane after another."""
    unites: bool
    """`out` holds other quads' coverage. It keeps the greater, and takes none from the quad's far side."""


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
    if _reads_rows(sampler):
        _sample_rows(sampler, inside)
    elif cells:
        _sample_edges(sampler, inside, block_reach(draw_list, quad, step), cells)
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
            _as_places(entry + _PLACE)[0].row = y - box.y
            entry = _enqueue(sampler, entry, at_u, at_v, at, last_line, wanted)
            at_u, at_v = at_u + BLOCK * u.per_x, at_v + BLOCK * v.per_x
        y += last_line + 1
    drain(sampler, entry)


@inline
def sampler_of(
    draw_list: DrawList, quad: Quad, box: Rect, planes: int, step: int, out: Address, unites: bool,
    scratch: Scratch,
) -> Sampler:  # fmt: skip
    field, centre = draw_list.atlas.fields[quad.field], 0.5 if quad.sampling == NEAREST else 1 / 256
    return Sampler(
        quad=quad,
        field=field,
        texels=draw_list.atlas.texels.address + field.offset,
        distortion=draw_list.distortions[max(quad.distortion, 0)],
        u=_axis(quad.u + centre, quad.u_x, quad.u_y, step),
        v=_axis(quad.v + centre, quad.v_x, quad.v_y, step),
        queue=paint_memory(scratch),
        box=box,
        planes=planes,
        out=out,
        unites=unites,
    )


@inline
def _axis(start: float, per_x: float, per_y: float, step: int) -> _Axis:
    return _Axis(int(start * _TEXEL), step * int(per_x * _TEXEL), step * int(per_y * _TEXEL))


@inline
def _short(step: int) -> int:
    """In 65536ths of a texel."""
    return (step + 0x8000) >> 16


@inline
def _position(axis: _Axis, x: int, y: int) -> int:
    in_strip = (y & (_STRIP - 1)) * _short(axis.per_y) << 16
    return axis.start + x * axis.per_x + (y & -_STRIP) * axis.per_y + in_strip


@inline
def _to_least(axis: _Axis, reach: float) -> int:
    """From a block's first sample to the least position that any can have."""
    return (BLOCK - 1) * (axis.per_x + axis.per_y) // 2 - int(reach * _TEXEL)


@inline
def _offset(sampler: Sampler, x: int, y: int) -> int:
    return (y - sampler.box.y) * sampler.box.width + x - sampler.box.x


@inline
def _row_start(sampler: Sampler, box: Rect, x: int, y: int) -> tuple[int, int, int, int]:
    """A row of blocks, from `x` on: its place in the field, the offset of its coverage, and its last line."""
    last_line = min(BLOCK - 1, box.y + box.height - 1 - y, ~y & (_STRIP - 1))
    return _position(sampler.u, x, y), _position(sampler.v, x, y), _offset(sampler, x, y), last_line


@inline
def _reads_rows(sampler: Sampler) -> bool:
    """Whether vectors can be read straight from the field, and stay within it and within the box."""
    u, box = sampler.u, sampler.box
    if sampler.quad.distortion >= 0 or u.per_y or sampler.v.per_x or box.x < 0 or box.width % LANES:
        return False
    whole = u.per_x == _TEXEL or (u.per_x == 2 * _TEXEL and sampler.field.width >= 2 * LANES)
    return whole and _position(u, box.x, 0) >= (u.per_x >> 2 if sampler.quad.sampling == SUPERSAMPLED else 0)


@outlined
def _sample_rows(sampler: Sampler, box: Rect) -> None:
    quad, field, u, v, pitch = sampler.quad, sampler.field, sampler.u, sampler.v, sampler.box.width
    corners, smooth = 4 if quad.sampling == SUPERSAMPLED else 1, 0 if quad.sampling == NEAREST else 127
    y = box.y
    while y < box.y + box.height:
        height = min(box.y + box.height - y, _STRIP - (y & (_STRIP - 1)))
        for plane in range(sampler.planes):
            texels = sampler.texels + 2 * plane * field.width * field.height
            out = sampler.out + plane * pitch * sampler.box.height + _offset(sampler, box.x, y)
            for corner in range(corners):
                dx, dy = _corner(corner, corners)
                add_row_samples(
                    field, texels, (_position(u, box.x, y) >> 16) + _moved(u, dx, dy),
                    (_position(v, box.x, y) >> 16) + _moved(v, dx, dy), u.per_x // _TEXEL, _short(v.per_y),
                    smooth, contrast_of(quad), out, pitch, box.width, height,
                )  # fmt: skip
        y += height


@inline
def _corner(number: int, count: int) -> tuple[int, int]:
    """Quarters of a pixel from its centre to one of its samples."""
    return (2 * (number & 1) - 1, (number & 2) - 1) if count > 1 else (0, 0)


@inline
def _moved(axis: _Axis, dx: int, dy: int) -> int:
    return _short((dx * axis.per_x + dy * axis.per_y) >> 2)


@inline
def _sample_edges(sampler: Sampler, box: Rect, reach: float, cells: Address) -> None:
    """The map gives the other blocks."""
    u, v, pitch, entry, y = sampler.u, sampler.v, sampler.box.width, sampler.queue, box.y
    least_u, least_v, grid = _to_least(u, reach), _to_least(v, reach), grid_of(sampler.field, reach)
    while y < box.y + box.height:
        at_u, at_v, at, last_line = _row_start(sampler, box, box.x, y)
        end = at + box.width
        while at < end:
            kind = occupancy_at(cells, grid, (at_u + least_u) >> 32, (at_v + least_v) >> 32)
            for line in range(BLOCK):
                as_u32(sampler.out + min(line, last_line) * pitch + at)[0] = -int(kind == SOLID)
            entry = _enqueue(sampler, entry, at_u, at_v, at, last_line, kind == EDGE)
            at_u, at_v, at = at_u + BLOCK * u.per_x, at_v + BLOCK * v.per_x, at + BLOCK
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
def _starts(axis: _Axis, first: float, last: float, quad: Quad) -> tuple[int, int]:
    """The positions between which a block must start to have a sample between two texels."""
    centre = (BLOCK - 1) * (axis.per_x + axis.per_y) // 2
    reach = int(sample_reach(quad) * (abs(axis.per_x) + abs(axis.per_y)))
    return int(first * _TEXEL) - reach - centre, int(last * _TEXEL) + reach - centre


@inline
def _is_full(block: Address, pitch: int) -> bool:
    upper = as_u32(block)[0] & as_u32(block + pitch)[0]
    return upper & as_u32(block + 2 * pitch)[0] & as_u32(block + 3 * pitch)[0] == 0xFFFFFFFF


@inline
def _enqueue(
    sampler: Sampler, entry: Address, u: int, v: int, out: int, last_line: int, wanted: bool
) -> Address:
    """Gives the next free entry. No branch could guess `wanted`, so the block is written in any case."""
    place = _as_places(entry + _PLACE)[0]
    place.u, place.v, place.out, place.last_line = u >> 16, v >> 16, out, last_line
    entry += _ENTRY * wanted
    return drain(sampler, entry) if entry == sampler.queue + _QUEUE else entry


@inline
def enqueue_block(sampler: Sampler, entry: Address, x: int, y: int, wanted: bool) -> Address:
    u, v = _position(sampler.u, x, y), _position(sampler.v, x, y)
    return _enqueue(sampler, entry, u, v, _offset(sampler, x, y), BLOCK - 1, wanted)


@outlined
def drain(sampler: Sampler, end: Address) -> Address:
    """Samples the blocks in the queue, and gives its first entry. No field with colours is supersampled."""
    if end == sampler.queue:
        return end
    quad, field, queue, contrast = sampler.quad, sampler.field, sampler.queue, contrast_of(sampler.quad)
    box, corners = sampler.box, 4 if quad.sampling == SUPERSAMPLED else 1
    for corner in range(corners):
        dx, dy = _corner(corner, corners)
        u, v = _over_block(sampler.u, dx, dy), _over_block(sampler.v, dx, dy)
        if quad.distortion < 0:  # with these as constants, each way gets a loop of its own
            _locate(sampler, end, u, v, False)
        else:
            _locate(sampler, end, u, v, True)
        for plane in range(sampler.planes):
            _fetch(queue, end, sampler.texels + 2 * plane * field.width * field.height)
            if contrast.bits == 6:
                _cover(queue, end, contrast, 6, corner > 0)
            else:
                _cover(queue, end, contrast, 4, corner > 0)
            if corner == corners - 1:
                if sampler.unites:
                    _join(sampler, end)
                _scatter(queue, end, sampler.out + plane * box.width * box.height, box.width)
    return queue


@inline
def _join(sampler: Sampler, end: Address) -> None:
    """Each block's coverage becomes what the plane is to hold."""
    quad, box, lanes = sampler.quad, sampler.box, count_from(0)
    for entry in range(sampler.queue, end, _ENTRY):
        at = sampler.out + _as_places(entry + _PLACE)[0].out
        for line in range(BLOCK):
            as_u32(entry + _TEXELS)[line] = as_u32(at + line * box.width)[0]
    unit = _SIDE_STEP / max(abs(quad.side_x), abs(quad.side_y), 1e-6)
    start, per_x, per_y = int(quad.side * unit) + _SEAM, int(quad.side_x * unit), int(quad.side_y * unit)
    beyond, columns = (lanes & (BLOCK - 1)) * -per_x + (lanes >> 2) * -per_y, u8(lanes & (BLOCK - 1))
    for entry in range(sampler.queue, end, _ENTRY):
        place = _as_places(entry + _PLACE)[0]
        x, y = box.x + place.out - place.row * box.width, box.y + place.row
        side = min(max(start + x * per_x + y * per_y, -8 * _SIDE_STEP), 8 * _SIDE_STEP)
        within = minus(u8(min(quad.right - quad.left - x, BLOCK)), columns)
        coverage = where_positive(within, load_u8(entry + _COVERAGE), u8(0)) & u8((beyond - side) >> 31)
        store(entry + _COVERAGE, max(coverage, load_u8(entry + _TEXELS)))


@inline
def _scatter(queue: Address, end: Address, out: Address, pitch: int) -> None:
    """From the bottom up, so that the last line overwrites those that fall on it."""
    for entry in range(queue, end, _ENTRY):
        place = _as_places(entry + _PLACE)[0]
        at, last = out + place.out, place.last_line
        for line in range(BLOCK - 1, -1, -1):
            as_u32(at + min(line, last) * pitch)[0] = as_u32(entry + _COVERAGE)[line]


@inline
def _over_block(axis: _Axis, dx: int, dy: int) -> Lanes:
    """65536ths of a texel from a block's first pixel to each one, moved by quarters of a pixel."""
    lanes, moved = count_from(0), _moved(axis, dx, dy)
    return (lanes & (BLOCK - 1)) * _short(axis.per_x) + (lanes >> 2) * _short(axis.per_y) + moved


@inline
def _locate(sampler: Sampler, end: Address, lanes_u: Lanes, lanes_v: Lanes, distorts: bool) -> None:
    field, smooth = sampler.field, 0 if sampler.quad.sampling == NEAREST else 127
    last_u, last_v, pitch = field.width - 1, field.height - 1, i32(u16(2 * field.width))
    for entry in range(sampler.queue, end, _ENTRY):
        place = _as_places(entry + _PLACE)[0]
        u, v = lanes_u + place.u, lanes_v + place.v
        if distorts:
            u, v = _distorted(sampler.distortion, u, v, smooth)
        (across, column), (down, row) = _split(u, last_u, smooth), _split(v, last_v, smooth)
        store(entry, i32(row) * pitch + (i32(column) << 1))
        store(entry + _ACROSS, across)
        store(entry + _DOWN, down)


@inline
def _distorted(by: Distortion, u: Lanes, v: Lanes, smooth: int) -> tuple[Lanes, Lanes]:
    """Positions count 65536ths of a texel."""
    at_u, at_v = f32(u) * (1 / 65536), f32(v) * (1 / 65536)
    if not smooth:
        at_u, at_v, u, v = floor(at_u), floor(at_v), (u & -65536) + 32768, (v & -65536) + 32768
    across, down = displacement(by, at_u, at_v)
    return u + i32(across * 65536), v + i32(down * 65536)


@inline
def _split(position: Lanes, last: int, smooth: int) -> tuple[Lanes, Lanes]:
    """128ths of a texel, and whole texels. Those before the first wrap to the last, which is empty too."""
    fraction, whole = split_i32(position)
    return (split_u16(fraction)[1] >> 1) & smooth, min(whole, last)


@inline
def _fetch(queue: Address, end: Address, texels: Address) -> None:
    """The four texels at each offset."""
    for entry in range(queue, end, _ENTRY):
        for lane in range(LANES):
            as_u32(entry + _TEXELS)[lane] = as_u32(texels + as_u32(entry)[lane])[0]


@inline
def _cover(queue: Address, end: Address, contrast: Contrast, bits: int, adds: bool) -> None:
    for entry in range(queue, end, _ENTRY):
        across, down = load_u8(entry + _ACROSS), load_u8(entry + _DOWN)
        coverage = coverage_of(load_4_channels(entry + _TEXELS), across, down, contrast, bits)
        store(entry + _COVERAGE, plus(load_u8(entry + _COVERAGE), coverage) if adds else coverage)


@inline
def linear(at_corner: float, per_x: float, per_y: float, x: int, y: int) -> Lanes:
    """One of a quad's affine values, for the vector that starts (x, y) from the quad's top left."""
    return f32(count_from(x)) * per_x + (at_corner + per_y * y)
