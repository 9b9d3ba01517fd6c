"""A quad's coverage, read from its field under any affine map."""

from typing import NamedTuple

from glyphfx.native.memory import LANES
from glyphfx.native.records.atlas import Field
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import NEAREST, SUPERSAMPLED, Distortion, DrawList, Quad
from kernels.cpu.area import paint_memory
from kernels.cpu.distort import displacement
from kernels.geometry import Rect
from kernels.language.functions import inline, routine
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
    product,
    split_i32,
    split_u16,
    store,
    u8,
    u16,
)
from kernels.language.memory import Address, fill
from kernels.language.records import as_int, as_u32, struct

_TEXEL = 1 << 32  # positions are fixed-point, so that where a tile starts changes no rounding

# One vector in the queue: its offsets in the field, its fractions of a texel, and where its coverage goes.
_ACROSS, _DOWN, _OUT, _ENTRY = 4 * LANES, 5 * LANES, 6 * LANES, 7 * LANES
_QUEUE = 48 * _ENTRY  # it fits in the least scratch memory for paint


@struct
class _Axis(NamedTuple):
    """A position in the field at the box's top left, and its change per sample in x and in y."""

    start: int
    per_x: int
    per_y: int


@routine
def sample(
    draw_list: DrawList, quad: Quad, plane: int, box: Rect, step: int, out: Address, scratch: Scratch
) -> None:
    """Writes the coverage of every `step`th pixel of a box in the quad. Any box of whole vectors is safe."""
    fill(out, box.width * box.height, 0)
    atlas = draw_list.atlas
    field, fine = atlas.fields[quad.field], quad.sampling == SUPERSAMPLED
    texels = atlas.texels.address + field.offset + 2 * plane * field.width * field.height
    centre = 0.5 if quad.sampling == NEAREST else 1 / 256
    for corner in range(4 if fine else 1):
        dx, dy = ((corner & 1) / 2 - 0.25, (corner >> 1) / 2 - 0.25) if fine else (0.0, 0.0)
        u = _axis(quad.u + dx * quad.u_x + dy * quad.u_y + centre, quad.u_x, quad.u_y, box, step)
        v = _axis(quad.v + dx * quad.v_x + dy * quad.v_y + centre, quad.v_x, quad.v_y, box, step)
        by, queue = draw_list.distortions[max(quad.distortion, 0)], paint_memory(scratch)
        if quad.distortion < 0:
            _add_samples(quad, field, texels, u, v, box, out, queue, by, False)
        else:
            _add_distorted_samples(quad, field, texels, u, v, box, out, queue, by)


@inline
def _axis(start: float, per_x: float, per_y: float, box: Rect, step: int) -> _Axis:
    across, down = int(per_x * _TEXEL), int(per_y * _TEXEL)
    return _Axis(int(start * _TEXEL) + box.x * across + box.y * down, step * across, step * down)


@inline
def _window(axis: _Axis, size: int, moves: float) -> tuple[int, int]:
    """A vector that starts outside these positions misses the field, though its samples move so far."""
    reach, slack = (LANES - 1) * axis.per_x, int((abs(moves) + 1) * _TEXEL) if moves else 0
    return -max(0, reach) - slack, (size - 1) * _TEXEL - min(0, reach) + slack


@routine
def _add_distorted_samples(
    quad: Quad, field: Field, texels: Address, u: _Axis, v: _Axis, box: Rect, out: Address, queue: Address,
    by: Distortion,
) -> None:  # fmt: skip
    """A copy of the loop, so that distortions do not slow the usual one."""
    _add_samples(quad, field, texels, u, v, box, out, queue, by, True)


@inline
def _distorted(by: Distortion, u: Lanes, v: Lanes, smooth: int) -> tuple[Lanes, Lanes]:
    """Positions count 65536ths of a texel."""
    at_u, at_v = f32(u) * (1 / 65536), f32(v) * (1 / 65536)
    if not smooth:
        at_u, at_v, u, v = floor(at_u), floor(at_v), (u & -65536) + 32768, (v & -65536) + 32768
    across, down = displacement(by, at_u, at_v)
    return u + i32(across * 65536), v + i32(down * 65536)


@inline
def _add_samples(
    quad: Quad, field: Field, texels: Address, u: _Axis, v: _Axis, box: Rect, out: Address, queue: Address,
    by: Distortion, distorts: bool,
) -> None:  # fmt: skip
    """Short loops over a queue run twice as fast as one long loop, which waits on each load."""
    smooth, entry = 0 if quad.sampling == NEAREST else 127, queue
    last_u, last_v, pitch = field.width - 1, field.height - 1, i32(u16(2 * field.width))
    low_u, high_u = _window(u, field.width, by.sway if distorts else 0.0)
    low_v, high_v = _window(v, field.height, by.lift if distorts else 0.0)
    lanes_u, lanes_v = count_from(0) * (u.per_x >> 16), count_from(0) * (v.per_x >> 16)
    for y in range(box.height):
        first_u, first_v, at = u.start + y * u.per_y, v.start + y * v.per_y, out + y * box.width
        while at < out + (y + 1) * box.width:
            if low_u <= first_u <= high_u and low_v <= first_v <= high_v:
                at_u, at_v = lanes_u + (first_u >> 16), lanes_v + (first_v >> 16)
                if distorts:
                    at_u, at_v = _distorted(by, at_u, at_v, smooth)
                (across, column), (down, row) = _split(at_u, last_u, smooth), _split(at_v, last_v, smooth)
                store(entry, i32(row) * pitch + (i32(column) << 1))
                store(entry + _ACROSS, across)
                store(entry + _DOWN, down)
                as_int(entry + _OUT)[0] = at
                entry += _ENTRY
                if entry == queue + _QUEUE:
                    entry = _drain(queue, entry, texels, quad)
            first_u, first_v, at = first_u + LANES * u.per_x, first_v + LANES * v.per_x, at + LANES
    _drain(queue, entry, texels, quad)


@routine
def _drain(queue: Address, end: Address, texels: Address, quad: Quad) -> Address:
    _fetch(queue, end, texels)
    if quad.gain < 2 and quad.threshold != 0.5:
        _cover(queue, end, quad, 6)
    else:
        _cover(queue, end, quad, 4)
    return queue


@inline
def _fetch(queue: Address, end: Address, texels: Address) -> None:
    """Each offset is replaced by the four texels there."""
    for entry in range(queue, end, _ENTRY):
        for lane in range(LANES):
            as_u32(entry)[lane] = as_u32(texels + as_u32(entry)[lane])[0]


@inline
def _cover(queue: Address, end: Address, quad: Quad, bits: int) -> None:
    """The slope has `bits` bits of fraction. Each of four samples counts for a quarter."""
    most, gain = (64, quad.gain / 2) if quad.sampling == SUPERSAMPLED else (255, quad.gain * 1.0)
    slope = min(int(gain * (1 << bits) + 0.5), 255)
    least = max(0, int(255 * quad.threshold * slope) - ((most + 1) << (bits - 1)))
    for entry in range(queue, end, _ENTRY):
        here, below, right, below_right = load_4_channels(entry)
        across, down, at = load_u8(entry + _ACROSS), load_u8(entry + _DOWN), as_int(entry + _OUT)[0]
        value = _between(_between(here, right, across), _between(below, below_right, across), down)
        coverage = u8(min(minus(product(value, u8(slope)), u16(least)) >> bits, 255))
        store(at, plus(load_u8(at), min(coverage, most)))


@inline
def _split(position: Lanes, last: int, smooth: int) -> tuple[Lanes, Lanes]:
    """128ths of a texel, and whole texels. Those before the first wrap to the last, which is empty too."""
    fraction, whole = split_i32(position)
    return (split_u16(fraction)[1] >> 1) & smooth, min(whole, last)


@inline
def _between(a: Lanes, b: Lanes, share: Lanes) -> Lanes:
    return u8((product(a, 128 - share) + product(b, share) + 64) >> 7)


@inline
def linear(at_corner: float, per_x: float, per_y: float, x: int, y: int) -> Lanes:
    """One of a quad's affine values, for the vector that starts (x, y) from the quad's top left."""
    return f32(count_from(x)) * per_x + (at_corner + per_y * y)
