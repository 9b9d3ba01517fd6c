"""A matte's band colours what lies just behind its cut, by the formula in `MatteInstance`."""

from glyphfx.native.memory import LANES
from glyphfx.native.records.atlas import AtlasTables
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import DrawList, MatteInstance, Quad
from kernels.batching.mattes import mattes_of
from kernels.colors import Channels
from kernels.cpu.area import paint_memory, tile_memory
from kernels.cpu.matte import Slope, depth_of, front_of, in_scratch, slope_of, steps_at
from kernels.cpu.paint import TilePaint, paint_at, put_paint, varied_paint
from kernels.cpu.tiles import Tile, last_of
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    Lanes,
    any_set,
    count_from,
    load_4_vectors,
    load_u8,
    load_u16,
    look_up,
    minus,
    over_255,
    plus,
    product,
    split_u16,
    store,
    times,
    u8,
    where_positive,
    whole_lanes,
)
from kernels.language.memory import Address, copy
from kernels.language.records import address_of

_END = 3 * 256 - 1  # the way along a band counts 256ths from one colour to the next
_COLORS = MatteInstance.dtype.fields["color_0"][1]  # type: ignore[index]
_Band = tuple[Channels, Slope, Slope, bool, bool]
"""Each channel's stops, its slope, that of its start; whether that is feathered, and whether it is opaque."""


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
    band, front, left, top = _band_of(matte, usual), front_of(matte), tile.x - quad.left, tile.y - quad.top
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
                depth = depth_of(atlas, matte, quad, tile, x, y)
            along = _along(band, depth)
            if usual or any_set(u8(min(_END - along, 255))):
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
                band, depth = _band_of(matte, False), depth_of(draw_list.atlas, matte, quad, tile, x, y)
                r, g, b, share = _band_color(band, _along(band, depth), depth)
                for plane, level in (at + size, r), (at + 2 * size, g), (at + 3 * size, b):
                    mixed = plus(times(load_u8(plane), 255 - share), times(over_255(level), load_u8(at)))
                    store(plane, min(mixed, load_u8(at)))
    return in_scratch(tile, scratch)


@inline
def _is_opaque(matte: MatteInstance) -> bool:
    return (matte.color_0 & matte.color_1 & matte.color_2) >> 24 == 255 and matte.mode != 0


@inline
def _band_of(matte: MatteInstance, opaque: bool) -> _Band:
    lanes, packed = u8(count_from(0)), (load_u8(address_of(matte) + _COLORS),)
    at = where_positive(minus(lanes, u8(2)), u8(128), lanes << 2)  # after the third stop comes a clear one
    colors = look_up(packed, at), look_up(packed, at + 1), look_up(packed, at + 2), look_up(packed, at + 3)
    feathered = not opaque and matte.mode == 0
    return (
        colors,
        slope_of(matte.edge, _END),
        slope_of(matte.softness, 255),
        feathered,
        opaque or _is_opaque(matte),
    )


@inline
def _along(band: _Band, depth: Lanes) -> Lanes:
    _, slope, start, feathered, _ = band
    return steps_at(slope, depth if feathered else minus(depth, start[0]))


@inline
def _band_end(band: _Band) -> Lanes:
    """The depth from which one that is not feathered is clear."""
    return plus(band[1][0], band[2][0])


@inline
def _band_color(band: _Band, along: Lanes, depth: Lanes) -> Channels:
    """Its colour times its alpha, in 16 bits; and that alpha."""
    (red, green, blue, alpha), _, start, feathered, opaque = band
    fraction, stop = split_u16(along)
    a, b = 255 - fraction, fraction & look_up((alpha,), stop + 1)
    if not opaque:
        shown = u8(steps_at(start, depth)) if feathered else u8(255)
        a = times(a, times(look_up((alpha,), stop), shown))
        b = times(fraction, times(look_up((alpha,), stop + 1), shown))
    return _between(red, stop, a, b), _between(green, stop, a, b), _between(blue, stop, a, b), a + b


@inline
def _between(levels: Lanes, stop: Lanes, share: Lanes, next_share: Lanes) -> Lanes:
    return product(look_up((levels,), stop), share) + product(look_up((levels,), stop + 1), next_share)
