"""A quad's mattes cut its tile and colour its paint, by the formula in `MatteInstance`."""

import math

from glyphfx.native.memory import LANES
from glyphfx.native.records.atlas import PATTERN_BORDER, AtlasTables
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import CUTS, FADES, DrawList, MatteInstance, Quad
from kernels.batching.mattes import mattes_of, ramp_over_quad
from kernels.colors import Channels, channels
from kernels.cpu.area import Area, matte_memory, paint_memory, tile_memory
from kernels.cpu.paint import TilePaint, paint_at, put_paint, varied_paint
from kernels.cpu.tiles import Tile, last_of
from kernels.language.functions import inline, leading_zeros, outlined
from kernels.language.lanes import (
    Lanes,
    any_set,
    f32,
    floor,
    gather_4_channels,
    i32,
    linear,
    load_4_vectors,
    load_u8,
    load_u16,
    minus,
    over_255,
    plus,
    product,
    scaled_down,
    store,
    times,
    u8,
    u16,
    whole_lanes,
)
from kernels.language.memory import Address, copy, fill, prefetch

_WHOLE = 32767  # a value of 1, so that any depth fits in 16 bits
_BAND_END = 3 * 255
_Slope = tuple[Lanes, Lanes, Lanes]
"""From depth to a number of steps: the depth of the last, a shift, and a factor over 65536."""
_Band = tuple[tuple[Channels, Channels, Channels], _Slope, _Slope, bool, bool]
"""Its colours, its slope, that of its start; whether that start is feathered, and whether it is opaque."""


@outlined
def store_values(atlas: AtlasTables, matte: MatteInstance, pitch: int, height: int, out: Address) -> None:
    """The pattern over a whole quad, in 16 bits."""
    for y in range(height):
        for x in range(0, pitch, LANES):
            store(out + 2 * (y * pitch + x), _sampled(atlas, matte, x, y))


@outlined
def prefetch_values(draw_list: DrawList, quad: Quad, area: Area) -> None:
    """Those in the area's rows. A paragraph's values are more than the processor's cache holds."""
    row = 2 * whole_lanes(quad.right - quad.left)
    first, stop = max(area.top - quad.top, 0), min(area.top + area.height, quad.bottom) - quad.top
    for index in range(*mattes_of(quad)):
        matte = draw_list.mattes[index]
        at, end = matte.values + first * row, matte.values + stop * row if matte.values else 0
        while at < end:
            prefetch(at)
            at += 64


@outlined
def cut_tile(draw_list: DrawList, quad: Quad, tile: Tile, scratch: Scratch) -> Tile:
    """The tile's coverage, times that of each matte that CUTS."""
    planes = draw_list.atlas.fields[quad.field].planes
    for index in range(*mattes_of(quad)):
        if draw_list.mattes[index].mode == CUTS:
            tile = _reached_rows(draw_list.mattes[index], quad, tile)
            size = tile.width * tile.height
            for plane in range(planes):
                source, out = tile.start + plane * tile.plane_size, tile_memory(scratch) + plane * size
                _multiply(draw_list.atlas, draw_list.mattes[index], quad, tile, source, tile.pitch, out)
            tile = _in_scratch(tile, scratch)
    return tile


@outlined
def tile_opacities(draw_list: DrawList, quad: Quad, tile: Tile, scratch: Scratch) -> Address:
    """The product of the mattes that FADE, in rows of the tile's width; or 0 where there are none."""
    out = 0
    for index in range(*mattes_of(quad)):
        if draw_list.mattes[index].mode == FADES:
            if not out:
                out = matte_memory(scratch)
                fill(out, tile.width * tile.height, 255)
            _multiply(draw_list.atlas, draw_list.mattes[index], quad, tile, out, tile.width, out)
    return out


@outlined
def band_paint(draw_list: DrawList, quad: Quad, tile: Tile, paint: TilePaint, scratch: Scratch) -> TilePaint:
    """The paint, under each matte's band."""
    out = varied_paint(tile, paint_memory(scratch))
    for index in range(*mattes_of(quad)):
        if draw_list.mattes[index].edge:
            matte = draw_list.mattes[index]
            # The usual band gets a loop of its own, with its colours' alphas left out.
            if matte.values and _is_opaque(matte):
                _paint_band(draw_list.atlas, matte, quad, tile, paint, out, True)
            else:
                _paint_band(draw_list.atlas, matte, quad, tile, paint, out, False)
            paint = out
    return paint


@inline
def _paint_band(
    atlas: AtlasTables, matte: MatteInstance, quad: Quad, tile: Tile, paint: TilePaint, out: TilePaint,
    usual: bool,
) -> None:  # fmt: skip
    band, front, left, top = _band_of(matte, usual), _front(matte), tile.x - quad.left, tile.y - quad.top
    pitch, end = 2 * whole_lanes(quad.right - quad.left), _band_end(band)
    # Backwards, since a paint that was stored once lies at the start of the same memory.
    for x in range(tile.width - LANES, -1, -LANES):
        values, rows = matte.values + top * pitch + 2 * (left + x), 0
        for y in range(tile.height - 1, -1, -1):
            put_paint(paint_at(out, x, y), load_4_vectors(paint_at(paint, x, y)))
            coverage = load_u8(tile.start + y * tile.pitch + x)
            if usual:
                short = minus(end, minus(front, load_u16(values + y * pitch)))
                coverage = min(u8(min(short, 255)), coverage)
            rows = rows << 1 | int(any_set(coverage))
        while rows:
            y, rows = last_of(rows)
            if usual:
                depth = minus(front, load_u16(values + y * pitch))
            else:
                depth = _depth(atlas, matte, quad, tile, x, y)
            along = _along(band, depth)
            if usual or any_set(u8(min(_BAND_END - along, 255))):
                _mix_paint(paint_at(out, x, y), _band_color(band, along, depth))


@inline
def _mix_paint(at: Address, band: Channels) -> None:
    (r, g, b, a), (red, green, blue, share) = load_4_vectors(at), band
    r, g = over_255(product(r, 255 - share) + red), over_255(product(g, 255 - share) + green)
    put_paint(at, (r, g, over_255(product(b, 255 - share) + blue), a))


@outlined
def band_tile(draw_list: DrawList, quad: Quad, tile: Tile, scratch: Scratch) -> Tile:
    """A field with colours, under each matte's band."""
    out, size = tile_memory(scratch), tile.width * tile.height
    for row in range(4 * tile.height if tile.start != out else 0):
        source = tile.start + row // tile.height * tile.plane_size + row % tile.height * tile.pitch
        copy(out + row * tile.width, source, tile.width)
    for index in range(*mattes_of(quad)):
        matte = draw_list.mattes[index]
        for y in range(tile.height if matte.edge else 0):
            for x in range(0, tile.width, LANES):
                at = out + y * tile.width + x
                band, depth = _band_of(matte, False), _depth(draw_list.atlas, matte, quad, tile, x, y)
                r, g, b, share = _band_color(band, _along(band, depth), depth)
                for plane, level in (at + size, r), (at + 2 * size, g), (at + 3 * size, b):
                    mixed = plus(times(load_u8(plane), 255 - share), times(over_255(level), load_u8(at)))
                    store(plane, min(mixed, load_u8(at)))
    return _in_scratch(tile, scratch)


@inline
def _reached_rows(matte: MatteInstance, quad: Quad, tile: Tile) -> Tile:
    """Without the rows in which the ramp alone is past the front, since nothing shows there."""
    start, per_x, per_y = ramp_over_quad(matte)
    if matte.snaps or matte.front >= matte.ramp_most or abs(per_y) < 1e-6:
        return tile
    least = start + per_x * (tile.x - quad.left + (tile.width if per_x < 0 else 0))
    edge = min(max((matte.front - least) / per_y - (tile.y - quad.top), -2.0), tile.height + 2.0)
    first, stop = (
        (0, min(int(edge + 2), tile.height)) if per_y > 0 else (int(max(edge - 2, 0.0)), tile.height)
    )
    at, pitch, plane_size, x, y, width, _, inked = tile
    return Tile(at + first * pitch, pitch, plane_size, x, y + first, width, stop - first, inked)


@inline
def _in_scratch(tile: Tile, scratch: Scratch) -> Tile:
    _, _, _, x, y, width, height, inked = tile
    return Tile(tile_memory(scratch), width, width * height, x, y, width, height, inked)


@outlined
def _multiply(
    atlas: AtlasTables, matte: MatteInstance, quad: Quad, tile: Tile,
    source: Address, pitch: int, out: Address,
) -> None:  # fmt: skip
    slope, front, left, top = (
        _slope(matte.softness, 255),
        _front(matte),
        tile.x - quad.left,
        tile.y - quad.top,
    )
    if matte.values:  # the usual ways have loops of their own, which keep all they need in registers
        row = 2 * whole_lanes(quad.right - quad.left)
        values = matte.values + top * row + 2 * left
        for x in range(0, tile.width, LANES):
            for y in range(tile.height):
                shown = u8(_steps(slope, minus(front, load_u16(values + y * row + 2 * x))))
                store(out + y * tile.width + x, times(load_u8(source + y * pitch + x), shown))
    elif matte.field < 0 and not matte.snaps:
        gain = 255 / matte.softness
        start, per_x, per_y = ramp_over_quad(matte)
        start, per_x, per_y = gain * (matte.front - start) + 0.5, -gain * per_x, -gain * per_y
        least = u8(int(min(max(gain * (matte.front - matte.ramp_most) + 0.5, 0.0), 255.0)))
        most = u8(int(min(gain * matte.front + 0.5, 255.0)))
        for x in range(0, tile.width, LANES):
            across, shown = linear(start, per_x, 0.0, left + x, 0), most
            for y in range(tile.height):
                if y == 0 or per_y != 0:
                    shown = min(max(_byte(across + per_y * (top + y)), least), most)
                store(out + y * tile.width + x, times(load_u8(source + y * pitch + x), shown))
    else:
        for y in range(tile.height):
            for x in range(0, tile.width, LANES):
                coverage = load_u8(source + y * pitch + x)
                if any_set(coverage):
                    shown = u8(_steps(slope, minus(front, _sampled(atlas, matte, left + x, top + y))))
                    coverage = times(coverage, shown)
                store(out + y * tile.width + x, coverage)


@inline
def _front(matte: MatteInstance) -> Lanes:
    return u16(int(min(matte.front * _WHOLE + 0.5, 65535.0)))


@inline
def _slope(length: float, steps: int) -> _Slope:
    last = int(min(max(length * _WHOLE + 0.5, 1.0), 65535.0))
    shift = leading_zeros(last) - 48  # until its top bit is set
    return u16(last), u16(shift), u16(math.ceil(steps * 65536 / (last << shift)))


@inline
def _steps(slope: _Slope, depth: Lanes) -> Lanes:
    last, shift, factor = slope
    return scaled_down(min(depth, last) << shift, factor)


@inline
def _is_opaque(matte: MatteInstance) -> bool:
    return (matte.color_0 & matte.color_1 & matte.color_2) >> 24 == 255 and matte.mode != 0


@inline
def _band_of(matte: MatteInstance, opaque: bool) -> _Band:
    colors = channels(matte.color_0), channels(matte.color_1), channels(matte.color_2)
    feathered = not opaque and matte.mode == 0
    return (
        colors,
        _slope(matte.edge, _BAND_END),
        _slope(matte.softness, 255),
        feathered,
        opaque or _is_opaque(matte),
    )


@inline
def _along(band: _Band, depth: Lanes) -> Lanes:
    """255 for each colour that it has passed."""
    _, slope, start, feathered, _ = band
    return _steps(slope, depth if feathered else minus(depth, start[0]))


@inline
def _band_end(band: _Band) -> Lanes:
    """The depth from which one that is not feathered is clear."""
    return plus(band[1][0], band[2][0])


@inline
def _band_color(band: _Band, along: Lanes, depth: Lanes) -> Channels:
    """Its colour times its alpha, in 16 bits; and that alpha."""
    (first, second, third), _, start, feathered, opaque = band
    one, two = u8(min(along, 255)), u8(min(minus(along, u16(255)), 255))
    a, b, c = 255 - one, one - two, two - u8(minus(along, u16(510)))
    if not opaque:
        shown = u8(_steps(start, depth)) if feathered else u8(255)
        a, b = times(a, times(first[3], shown)), times(b, times(second[3], shown))
        c = min(times(c, times(third[3], shown)), minus(255 - a, b))
        b = min(b, 255 - a)
    return (
        product(first[0], a) + product(second[0], b) + product(third[0], c),
        product(first[1], a) + product(second[1], b) + product(third[1], c),
        product(first[2], a) + product(second[2], b) + product(third[2], c),
        a + b + c,
    )


@inline
def _depth(atlas: AtlasTables, matte: MatteInstance, quad: Quad, tile: Tile, x: int, y: int) -> Lanes:
    """For the vector that starts (x, y) from the tile's top left."""
    x, y = x + tile.x - quad.left, y + tile.y - quad.top
    if matte.values:
        return minus(
            _front(matte), load_u16(matte.values + 2 * (y * whole_lanes(quad.right - quad.left) + x))
        )
    return minus(_front(matte), _sampled(atlas, matte, x, y))


@inline
def _place(matte: MatteInstance, x: int, y: int) -> tuple[Lanes, Lanes]:
    across, down = linear(matte.x, matte.x_x, matte.x_y, x, y), linear(matte.y, matte.y_x, matte.y_y, x, y)
    return (floor(across) + 0.5, floor(down) + 0.5) if matte.snaps else (across, down)


@inline
def _ramp(matte: MatteInstance, x: Lanes, y: Lanes) -> Lanes:
    return min(max(x * matte.ramp_x + (y * matte.ramp_y + matte.ramp), 0), matte.ramp_most)


@inline
def _sampled(atlas: AtlasTables, matte: MatteInstance, x: int, y: int) -> Lanes:
    across, down = _place(matte, x, y)
    value = _ramp(matte, across, down)
    if matte.field >= 0:
        value = _pattern(atlas, matte, across, down) * (matte.weight / 255) + value
    return u16(min(value * _WHOLE + 0.5, _WHOLE))


@inline
def _pattern(atlas: AtlasTables, matte: MatteInstance, across: Lanes, down: Lanes) -> Lanes:
    """From 0 to 255."""
    field = atlas.fields[matte.field]
    u = _texel(across * matte.s_x + matte.s, matte.repeats != 0, field.width)
    v = _texel(down * matte.t_y + matte.t, matte.repeats != 0, field.height)
    column, row = floor(u), floor(v)
    texels = gather_4_channels(atlas.texels.address + field.offset, i32(row * field.width + column) << 1)
    here, below, right, below_right = f32(texels[0]), f32(texels[1]), f32(texels[2]), f32(texels[3])
    upper, lower = here + (right - here) * (u - column), below + (below_right - below) * (u - column)
    return upper + (lower - upper) * (v - row)


@inline
def _texel(position: Lanes, repeats: bool, size: int) -> Lanes:
    return min(max(position - floor(position) if repeats else position, 0), 1) * (size - PATTERN_BORDER)


@inline
def _byte(value: Lanes) -> Lanes:
    return u8(min(max(i32(value), 0), 255))
