"""A quad's coverage, read from its field under any affine map."""

from glyphfx.atlas.store import field_at
from glyphfx.backends.cpu.work import PAINT
from glyphfx.batching.drawlist import FINE, NEAREST
from glyphfx.kernels.jit import inline, routine, spliced
from glyphfx.kernels.lanes import (
    LANES,
    Lanes,
    count_from,
    f32,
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
from glyphfx.kernels.memory import Row, fill, i64_at, u32_at

_TEXEL = 1 << 32  # positions are fixed-point, so that where a tile starts changes no rounding
Box = tuple[int, int, int, int]
"""x, y, a width that is a multiple of `LANES`, and a height."""

# One vector in the queue: its offsets in the field, its fractions of a texel, and where its coverage goes.
_ACROSS, _DOWN, _OUT, _ENTRY = 4 * LANES, 5 * LANES, 6 * LANES, 7 * LANES
_QUEUE = 48 * _ENTRY  # it fits in the least scratch memory for paint


@routine
def sample(work: Row, quad: Row, plane: int, box: Box, step: int, out: int) -> None:
    """Writes the coverage of every `step`th pixel, from (x, y) in the quad. Any place is safe to ask for."""
    x, y, width, height = box
    fill(out, width * height, 0)
    field, fine = field_at(work.fields, quad.field), quad.sampling == FINE
    texels = work.texels + field.at + 2 * plane * field.width * field.height
    centre = 0.5 if quad.sampling == NEAREST else 1 / 256
    for corner in range(4 if fine else 1):
        dx, dy = ((corner & 1) / 2 - 0.25, (corner >> 1) / 2 - 0.25) if fine else (0.0, 0.0)
        u = _axis(quad.u + dx * quad.u_x + dy * quad.u_y + centre, quad.u_x, quad.u_y, x, y, step)
        v = _axis(quad.v + dx * quad.v_x + dy * quad.v_y + centre, quad.v_x, quad.v_y, x, y, step)
        _add_samples(work, quad, texels, u, v, (width, height), out)


Axis = tuple[int, int, int]
"""A position at the tile's top left, and its change per pixel in x and in y."""


@inline
def _axis(start: float, per_x: float, per_y: float, x: int, y: int, step: int) -> Axis:
    across, down = int(per_x * _TEXEL), int(per_y * _TEXEL)
    return int(start * _TEXEL) + x * across + y * down, step * across, step * down


@inline
def _window(axis: Axis, size: int) -> tuple[int, int]:
    """A vector that starts outside these misses the field."""
    reach = (LANES - 1) * axis[1]
    return -max(0, reach), (size - 1) * _TEXEL - min(0, reach)


@spliced
def _add_samples(
    work: Row, quad: Row, texels: int, u: Axis, v: Axis, size: tuple[int, int], out: int
) -> None:
    """Short loops over a queue run twice as fast as one long loop, which waits on each load."""
    field, (width, height) = field_at(work.fields, quad.field), size
    smooth = 0 if quad.sampling == NEAREST else 127
    last_u, last_v, pitch = field.width - 1, field.height - 1, i32(u16(2 * field.width))
    (low_u, high_u), (low_v, high_v) = _window(u, field.width), _window(v, field.height)
    lanes_u, lanes_v = count_from(0) * (u[1] >> 16), count_from(0) * (v[1] >> 16)
    queue = entry = work.scratch + PAINT * work.scratch_plane
    for y in range(height):
        first_u, first_v, at = u[0] + y * u[2], v[0] + y * v[2], out + y * width
        while at < out + (y + 1) * width:
            if low_u <= first_u <= high_u and low_v <= first_v <= high_v:
                across, column = _split(lanes_u + (first_u >> 16), last_u, smooth)
                down, row = _split(lanes_v + (first_v >> 16), last_v, smooth)
                store(entry, i32(row) * pitch + (i32(column) << 1))
                store(entry + _ACROSS, across)
                store(entry + _DOWN, down)
                i64_at(entry + _OUT, 0).value = at
                entry += _ENTRY
                if entry == queue + _QUEUE:
                    entry = _drain(queue, entry, texels, quad)
            first_u, first_v, at = first_u + LANES * u[1], first_v + LANES * v[1], at + LANES
    _drain(queue, entry, texels, quad)


@routine
def _drain(queue: int, end: int, texels: int, quad: Row) -> int:
    _fetch(queue, end, texels)
    _cover(queue, end, quad)
    return queue


@inline
def _fetch(queue: int, end: int, texels: int) -> None:
    """Each offset is replaced by the four texels there."""
    for entry in range(queue, end, _ENTRY):
        for lane in range(LANES):
            u32_at(entry, lane).value = u32_at(texels + u32_at(entry, lane).value, 0).value


@inline
def _cover(queue: int, end: int, quad: Row) -> None:
    # Each of four samples counts for a quarter. The slope is in 16ths.
    most, gain = (64, quad.gain * 8) if quad.sampling == FINE else (255, quad.gain * 16)
    slope = min(int(gain + 0.5), 255)
    floor = max(0, int(127.5 * slope) - 8 * most - 8)
    for entry in range(queue, end, _ENTRY):
        here, below, right, below_right = load_4_channels(entry)
        across, down, at = load_u8(entry + _ACROSS), load_u8(entry + _DOWN), i64_at(entry + _OUT, 0).value
        value = _between(_between(here, right, across), _between(below, below_right, across), down)
        coverage = u8(min(minus(product(value, u8(slope)), u16(floor)) >> 4, 255))
        store(at, plus(load_u8(at), min(coverage, most)))


@inline
def _split(position: Lanes, last: int, smooth: int) -> tuple[Lanes, Lanes]:
    """128ths of a texel, and whole texels. Those before the first wrap to the last, also empty."""
    fraction, whole = split_i32(position)
    return (split_u16(fraction)[1] >> 1) & smooth, min(whole, last)


@inline
def _between(a: Lanes, b: Lanes, share: Lanes) -> Lanes:
    return u8((product(a, 128 - share) + product(b, share) + 64) >> 7)


@inline
def linear(at_corner: float, per_x: float, per_y: float, x: int, y: int) -> Lanes:
    """One of a quad's affine values, for the vector that starts (x, y) from the quad's top left."""
    return f32(count_from(x)) * per_x + (at_corner + per_y * y)
