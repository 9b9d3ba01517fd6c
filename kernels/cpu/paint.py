"""The straight colours of a tile."""

from typing import NamedTuple

from glyphfx.native.memory import LANES
from glyphfx.native.records.atlas import RAMP_LENGTH, Field
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import (
    IMAGE,
    LINEAR,
    NEAREST,
    RADIAL,
    SOLID,
    WHITE,
    DrawList,
    PaintInstance,
    Quad,
)
from kernels.colors import Channels, channels, tinted
from kernels.cpu.area import paint_memory
from kernels.cpu.tiles import Tile
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    Lanes,
    any_set,
    floor,
    gather_4_channels,
    i32,
    linear,
    load_u8,
    over_255,
    product,
    repeated,
    sqrt,
    store,
    times,
    u8,
)
from kernels.language.memory import Address
from kernels.language.records import address_of, as_u8, as_u32, struct

_STEP = 4 * LANES
_COLOR = Quad.dtype.fields["color"][1]  # type: ignore[index]
_WHOLE = 1 << 32  # a ramp's length, in fixed point


@struct
class TilePaint(NamedTuple):
    """Four vectors, red to alpha, for each of a tile's. A colour that does not vary is stored once."""

    start: Address
    pitch: int
    """From row to row, or 0."""
    step: int
    """From vector to vector in a row, or 0."""


@struct
class RowColors(NamedTuple):
    """A paint that has one colour in each row of a tile."""

    ramp: Address
    """Or 0, where the paint is not such."""
    position: int
    """In the tile's first row."""
    step: int
    wrap: int


@inline
def paint_tile(draw_list: DrawList, quad: Quad, tile: Tile, scratch: Scratch) -> TilePaint:
    if quad.paint < 0:
        return plain_paint(quad, scratch)
    paint, rows, out = draw_list.paints[quad.paint], _rows_of(draw_list, quad, tile), paint_memory(scratch)
    if rows.ramp:
        tint = quad.color
        for row in range(tile.height):
            put_paint(out + row * _STEP, channels(tinted(as_u32(_color_of(rows, row))[0], tint)))
        return TilePaint(out, _STEP, 0)
    field = draw_list.atlas.fields[0 if paint.kind == SOLID else paint.field]
    texels = draw_list.atlas.texels.address + field.offset
    if paint.kind == LINEAR and not (_is_cornered(paint) or paint.repeats) and quad.color == WHITE:
        _paint_ramp(quad, paint, texels, tile, out)
    else:
        _paint_pixels(quad, paint, field, texels, tile, out)
    return varied_paint(tile, out)


@inline
def row_colors(draw_list: DrawList, quad: Quad, tile: Tile) -> RowColors:
    """Where they can be read as they are, so that the tile needs no painting."""
    if quad.paint < 0:
        return RowColors(address_of(quad) + _COLOR, 0, 0, 0)
    return _rows_of(draw_list, quad, tile) if quad.color == WHITE else no_rows()


@inline
def no_rows() -> RowColors:
    return RowColors(0, 0, 0, 0)


@inline
def _rows_of(draw_list: DrawList, quad: Quad, tile: Tile) -> RowColors:
    """Before the quad's colour multiplies them."""
    paint, atlas = draw_list.paints[quad.paint], draw_list.atlas
    if paint.kind != LINEAR or paint.s_x != 0 or _is_cornered(paint):
        return no_rows()
    step, wrap = int(paint.s_y * _WHOLE), _WHOLE - 1 if paint.repeats else -1
    position = int((paint.s + paint.shift) * _WHOLE) + (tile.y - quad.top) * step
    return RowColors(atlas.texels.address + atlas.fields[paint.field].offset, position, step, wrap)


@inline
def _color_of(rows: RowColors, row: int) -> Address:
    position = min(max((rows.position + row * rows.step) & rows.wrap, 0), _WHOLE)
    return rows.ramp + 4 * ((position * (RAMP_LENGTH - 1) + _WHOLE // 2) >> 32)


@inline
def row_color(rows: RowColors, row: int) -> Channels:
    color = as_u8(_color_of(rows, row))
    return repeated(color[0]), repeated(color[1]), repeated(color[2]), repeated(color[3])


@inline
def _is_cornered(paint: PaintInstance) -> bool:
    return paint.topleft & paint.topright & paint.bottomright & paint.bottomleft != WHITE


@inline
def plain_paint(quad: Quad, scratch: Scratch) -> TilePaint:
    put_paint(paint_memory(scratch), channels(quad.color))
    return TilePaint(paint_memory(scratch), 0, 0)


@inline
def varied_paint(tile: Tile, start: Address) -> TilePaint:
    """It lies column by column, as it is read."""
    return TilePaint(start, _STEP, _STEP * tile.height)


@inline
def paint_at(paint: TilePaint, x: int, y: int) -> Address:
    """For the vector that starts (x, y) from the tile's top left."""
    return paint.start + y * paint.pitch + x // LANES * paint.step


@outlined
def _paint_ramp(quad: Quad, paint: PaintInstance, ramp: Address, tile: Tile, out: Address) -> None:
    """The usual paint of a turned glyph, at half the cost of the general way."""
    last, left, top = RAMP_LENGTH - 1, tile.x - quad.left, tile.y - quad.top
    start, per_x, per_y = (paint.s + paint.shift) * last + 0.5, paint.s_x * last, paint.s_y * last
    for column in range(0, tile.width, LANES):
        across = linear(start, per_x, 0.0, left + column, 0)
        for row in range(tile.height):
            if any_set(load_u8(tile.start + row * tile.pitch + column)):
                index = i32(min(max(across + per_y * (top + row), 0), last))
                put_paint(paint_at(varied_paint(tile, out), column, row), gather_4_channels(ramp, index << 2))


@outlined
def _paint_pixels(
    quad: Quad, paint: PaintInstance, field: Field, texels: Address, tile: Tile, out: Address
) -> None:
    kind, tint, left, top = paint.kind, quad.color, tile.x - quad.left, tile.y - quad.top
    cornered = _is_cornered(paint)
    for column in range(0, tile.width, LANES):
        for row in range(tile.height):
            if not any_set(load_u8(tile.start + row * tile.pitch + column)):
                continue
            x, y, colors = left + column, top + row, channels(tint)
            if kind != SOLID:
                colors = _ramp_or_image(paint, field, texels, x, y)
                colors = colors if tint == WHITE else _multiplied(colors, channels(tint))
            if cornered:
                colors = _multiplied(colors, _corners(paint, x, y))
            put_paint(paint_at(varied_paint(tile, out), column, row), colors)


@inline
def _ramp_or_image(paint: PaintInstance, field: Field, texels: Address, x: int, y: int) -> Channels:
    s, t = linear(paint.s, paint.s_x, paint.s_y, x, y), linear(paint.t, paint.t_x, paint.t_y, x, y)
    repeats = paint.repeats != 0
    if paint.kind == IMAGE:
        return _image(texels, field, _unit(s, repeats), _unit(t, repeats), paint.sampling == NEAREST)
    position = _unit((sqrt(s * s + t * t) if paint.kind == RADIAL else s) + paint.shift, repeats)
    return gather_4_channels(texels, i32(position * (RAMP_LENGTH - 1) + 0.5) << 2)


@inline
def _image(texels: Address, field: Field, s: Lanes, t: Lanes, nearest: bool) -> Channels:
    start = 255.9 if nearest else 128.0  # in 256ths of a texel, past the border
    u, v = i32(s * (256 * (field.width - 2)) + start), i32(t * (256 * (field.height - 2)) + start)
    at, below = ((v >> 8) * field.width + (u >> 8)) << 2, texels + 4 * field.width
    if nearest:
        return gather_4_channels(texels, at)
    upper = _blend(gather_4_channels(texels, at), gather_4_channels(texels + 4, at), u8(u))
    lower = _blend(gather_4_channels(below, at), gather_4_channels(below + 4, at), u8(u))
    return _blend(upper, lower, u8(v))


@inline
def _corners(paint: PaintInstance, x: int, y: int) -> Channels:
    across = u8(_unit(linear(paint.p, paint.p_x, paint.p_y, x, y), False) * 255 + 0.5)
    down = u8(_unit(linear(paint.q, paint.q_x, paint.q_y, x, y), False) * 255 + 0.5)
    upper = _blend(channels(paint.topleft), channels(paint.topright), across)
    lower = _blend(channels(paint.bottomleft), channels(paint.bottomright), across)
    return _blend(upper, lower, down)


@inline
def put_paint(at: Address, colors: Channels) -> None:
    store(at, colors[0])
    store(at + LANES, colors[1])
    store(at + 2 * LANES, colors[2])
    store(at + 3 * LANES, colors[3])


@inline
def _multiplied(a: Channels, b: Channels) -> Channels:
    return times(a[0], b[0]), times(a[1], b[1]), times(a[2], b[2]), times(a[3], b[3])


@inline
def _blend(a: Channels, b: Channels, share: Lanes) -> Channels:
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
    """Wrapped or clamped to 0..1."""
    return min(max(position - floor(position) if repeats else position, 0), 1)
