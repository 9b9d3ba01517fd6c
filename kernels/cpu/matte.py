"""A quad's mattes cut its tile or fade it, by the formula in `MatteInstance`."""

import math

from glyphfx.native.memory import LANES
from glyphfx.native.records.atlas import PATTERN_BORDER, AtlasTables
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import CUTS, FADES, DrawList, MatteInstance, Quad
from kernels.batching.mattes import mattes_of, ramp_over_quad
from kernels.cpu.area import Area, matte_memory, tile_memory
from kernels.cpu.tiles import Tile
from kernels.language.functions import inline, leading_zeros, outlined
from kernels.language.lanes import (
    Lanes,
    any_set,
    f32,
    floor,
    gather_4_channels,
    i32,
    linear,
    load_u8,
    load_u16,
    minus,
    scaled_down,
    store,
    times,
    u8,
    u16,
    whole_lanes,
)
from kernels.language.memory import Address, fill, prefetch

_WHOLE = 32767  # a value of 1, so that any depth fits in 16 bits
Slope = tuple[Lanes, Lanes, Lanes]
"""From depth to a number of steps: the depth of the last, a shift, and a factor over 65536."""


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
            tile = in_scratch(tile, scratch)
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
def in_scratch(tile: Tile, scratch: Scratch) -> Tile:
    _, _, _, x, y, width, height, inked = tile
    return Tile(tile_memory(scratch), width, width * height, x, y, width, height, inked)


@outlined
def _multiply(
    atlas: AtlasTables, matte: MatteInstance, quad: Quad, tile: Tile,
    source: Address, pitch: int, out: Address,
) -> None:  # fmt: skip
    slope, front, left, top = (
        slope_of(matte.softness, 255),
        front_of(matte),
        tile.x - quad.left,
        tile.y - quad.top,
    )
    if matte.values:  # the usual ways have loops of their own, which keep all they need in registers
        row = 2 * whole_lanes(quad.right - quad.left)
        values = matte.values + top * row + 2 * left
        for x in range(0, tile.width, LANES):
            for y in range(tile.height):
                shown = u8(steps_at(slope, minus(front, load_u16(values + y * row + 2 * x))))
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
                    shown = u8(steps_at(slope, minus(front, _sampled(atlas, matte, left + x, top + y))))
                    coverage = times(coverage, shown)
                store(out + y * tile.width + x, coverage)


@inline
def front_of(matte: MatteInstance) -> Lanes:
    return u16(int(min(matte.front * _WHOLE + 0.5, 65535.0)))


@inline
def slope_of(length: float, steps: int) -> Slope:
    last = int(min(max(length * _WHOLE + 0.5, 1.0), 65535.0))
    shift = leading_zeros(last) - 48  # until its top bit is set
    return u16(last), u16(shift), u16(math.ceil(steps * 65536 / (last << shift)))


@inline
def steps_at(slope: Slope, depth: Lanes) -> Lanes:
    last, shift, factor = slope
    return scaled_down(min(depth, last) << shift, factor)


@inline
def depth_of(atlas: AtlasTables, matte: MatteInstance, quad: Quad, tile: Tile, x: int, y: int) -> Lanes:
    """For the vector that starts (x, y) from the tile's top left."""
    x, y = x + tile.x - quad.left, y + tile.y - quad.top
    if matte.values:
        return minus(
            front_of(matte), load_u16(matte.values + 2 * (y * whole_lanes(quad.right - quad.left) + x))
        )
    return minus(front_of(matte), _sampled(atlas, matte, x, y))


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
