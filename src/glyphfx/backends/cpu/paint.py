"""The straight colours of a tile."""

from glyphfx.atlas.paints import RAMP_LENGTH
from glyphfx.atlas.store import field_at
from glyphfx.backends.cpu.sample import linear
from glyphfx.backends.cpu.work import PAINT, channels
from glyphfx.batching.drawlist import IMAGE, LINEAR, NEAREST, PLAIN, RADIAL, WHITE
from glyphfx.batching.tables import shade_at, tinted
from glyphfx.kernels.jit import inline, routine, spliced
from glyphfx.kernels.lanes import (
    LANES,
    Lanes,
    any_set,
    floor,
    gather_4_channels,
    i32,
    load_u8,
    over_255,
    product,
    sqrt,
    store,
    times,
    u8,
)
from glyphfx.kernels.memory import Row, u32_at

Colors = tuple[Lanes, Lanes, Lanes, Lanes]
_STEP = 4 * LANES
_WHOLE = 1 << 32  # a ramp's length, in fixed point


@inline
def _put(at: int, colors: Colors) -> None:
    store(at, colors[0])
    store(at + LANES, colors[1])
    store(at + 2 * LANES, colors[2])
    store(at + 3 * LANES, colors[3])


@inline
def _multiplied(a: Colors, b: Colors) -> Colors:
    return times(a[0], b[0]), times(a[1], b[1]), times(a[2], b[2]), times(a[3], b[3])


@inline
def _blend(a: Colors, b: Colors, share: Lanes) -> Colors:
    """From `a` to `b`, which a share of 255 reaches."""
    rest = 255 - share
    return (
        over_255(product(a[0], rest) + product(b[0], share)),
        over_255(product(a[1], rest) + product(b[1], share)),
        over_255(product(a[2], rest) + product(b[2], share)),
        over_255(product(a[3], rest) + product(b[3], share)),
    )


@inline
def _unit(position: Lanes, repeats: bool) -> Lanes:
    return min(max(position - floor(position) if repeats else position, 0), 1)


@spliced
def paint_tile(work: Row, quad: Row) -> None:
    """A colour that is the same along a row, or everywhere, is stored once for it."""
    work.paint, work.paint_pitch, work.paint_step = work.scratch + PAINT * work.scratch_plane, 0, 0
    if quad.shade < 0:
        _put(work.paint, channels(quad.color))
        return
    shade = shade_at(work.shades, quad.shade)
    cornered = shade.topleft & shade.topright & shade.bottomright & shade.bottomleft != WHITE
    if shade.kind == LINEAR and shade.s_x == 0 and not cornered:
        _paint_rows(work, quad, shade)
    elif shade.kind == LINEAR and not (cornered or shade.repeats) and quad.color == WHITE:
        _paint_ramp(work, quad, shade)
    else:
        _paint_pixels(work, quad, shade, cornered)


@inline
def _paint_rows(work: Row, quad: Row, shade: Row) -> None:
    ramp, out, tint = work.texels + field_at(work.fields, shade.paint).at, work.paint, quad.color
    step, wrap = int(shade.s_y * _WHOLE), _WHOLE - 1 if shade.repeats else -1
    position = int((shade.s + shade.shift) * _WHOLE) + (work.tile_y - quad.top) * step
    work.paint_pitch = _STEP
    for y in range(work.tile_height):
        index = (min(max(position & wrap, 0), _WHOLE) * (RAMP_LENGTH - 1) + _WHOLE // 2) >> 32
        _put(out + y * _STEP, channels(tinted(u32_at(ramp, index).value, tint)))
        position += step


@routine
def _paint_ramp(work: Row, quad: Row, shade: Row) -> None:
    """The usual paint of a turned glyph, at half the cost of the general way."""
    ramp, last = work.texels + field_at(work.fields, shade.paint).at, RAMP_LENGTH - 1
    start, per_x, per_y = (shade.s + shade.shift) * last + 0.5, shade.s_x * last, shade.s_y * last
    left, top, tile, out = work.tile_x - quad.left, work.tile_y - quad.top, work.tile, work.paint
    work.paint_pitch, work.paint_step, tile_pitch, height = (
        4 * work.tile_width,
        _STEP,
        work.tile_pitch,
        work.tile_height,
    )
    for column in range(0, work.tile_width, LANES):
        across, pitch = linear(start, per_x, 0.0, left + column, 0), work.paint_pitch
        for row in range(height):
            if any_set(load_u8(tile + row * tile_pitch + column)):
                index = i32(min(max(across + per_y * (top + row), 0), last))
                _put(out + row * pitch + 4 * column, gather_4_channels(ramp, index << 2))


@routine
def _paint_pixels(work: Row, quad: Row, shade: Row, cornered: bool) -> None:
    work.paint_pitch, work.paint_step = 4 * work.tile_width, _STEP
    field = field_at(work.fields, 0 if shade.kind == PLAIN else shade.paint)
    texels, kind, repeats, tint = work.texels + field.at, shade.kind, shade.repeats != 0, quad.color
    left, top = work.tile_x - quad.left, work.tile_y - quad.top
    for row in range(work.tile_height):
        tile, out, y = work.tile + row * work.tile_pitch, work.paint + row * work.paint_pitch, top + row
        for column in range(0, work.tile_width, LANES):
            if not any_set(load_u8(tile + column)):
                continue
            x, colors = left + column, channels(tint)
            if kind != PLAIN:
                s, t = (
                    linear(shade.s, shade.s_x, shade.s_y, x, y),
                    linear(shade.t, shade.t_x, shade.t_y, x, y),
                )
                if kind == IMAGE:
                    colors = _image(
                        texels, field, _unit(s, repeats), _unit(t, repeats), shade.sampling == NEAREST
                    )
                else:
                    position = _unit((sqrt(s * s + t * t) if kind == RADIAL else s) + shade.shift, repeats)
                    colors = gather_4_channels(texels, i32(position * (RAMP_LENGTH - 1) + 0.5) << 2)
                colors = colors if tint == WHITE else _multiplied(colors, channels(tint))
            if cornered:
                colors = _multiplied(colors, _corners(shade, x, y))
            _put(out + 4 * column, colors)


@inline
def _image(texels: int, field: Row, s: Lanes, t: Lanes, nearest: bool) -> Colors:
    start = 255.9 if nearest else 128.0  # in 256ths of a texel, past the border
    u, v = i32(s * (256 * (field.width - 2)) + start), i32(t * (256 * (field.height - 2)) + start)
    at, below = ((v >> 8) * field.width + (u >> 8)) << 2, texels + 4 * field.width
    if nearest:
        return gather_4_channels(texels, at)  # type: ignore[no-any-return]
    upper = _blend(gather_4_channels(texels, at), gather_4_channels(texels + 4, at), u8(u))
    lower = _blend(gather_4_channels(below, at), gather_4_channels(below + 4, at), u8(u))
    return _blend(upper, lower, u8(v))


@inline
def _corners(shade: Row, x: int, y: int) -> Colors:
    across = u8(_unit(linear(shade.p, shade.p_x, shade.p_y, x, y), False) * 255 + 0.5)
    down = u8(_unit(linear(shade.q, shade.q_x, shade.q_y, x, y), False) * 255 + 0.5)
    upper = _blend(channels(shade.topleft), channels(shade.topright), across)
    lower = _blend(channels(shade.bottomleft), channels(shade.bottomright), across)
    return _blend(upper, lower, down)
