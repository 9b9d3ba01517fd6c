"""Laying ink over the target's pixels, a vector at a time."""

from typing import NamedTuple

from glyphfx.native.records.cpu import PREMULTIPLIED, STRAIGHT
from kernels.colors import Channels
from kernels.language.functions import inline, keep_apart
from kernels.language.lanes import (
    Lanes,
    any_set,
    any_short,
    f32,
    load_3_channels,
    load_4_channels,
    load_4_vectors,
    nearest_u16,
    over_255,
    plus,
    product,
    scaled,
    scaled_up,
    store_channels,
    times,
    u8,
    where_positive,
)
from kernels.language.memory import Address
from kernels.language.records import struct

Sums = tuple[Lanes, Lanes, Lanes]
"""Three colours as 16-bit sums of straight colour times alpha."""
Ink = tuple[Lanes, Lanes, Lanes, Lanes]
"""Such sums, and the alpha that is still free."""


@struct
class Surface(NamedTuple):
    """Pixels to lay ink over: the target's, or an isolation's."""

    origin: Address
    """Where the pixel at (0, 0) would be."""
    pitch: int
    depth: int
    alpha: int
    blue_first: bool


@struct
class Columns(NamedTuple):
    """Some of an area's columns, and where column 0 of the pixels under them would be."""

    first: int
    stop: int
    pixels: Address
    pitch: int


@inline
def pixel_at(surface: Surface, x: int, y: int) -> Address:
    return surface.origin + y * surface.pitch + x * surface.depth


@inline
def load_pixels(pixels: Address, depth: int) -> Channels:
    if depth == 3:
        r, g, b = load_3_channels(pixels)
        return r, g, b, u8(255)
    r, g, b, a = load_4_channels(pixels)
    return r, g, b, a


@inline
def lay_over(pixels: Address, ground: Channels, ink: Ink, depth: int, alpha: int, added: bool) -> None:
    """`ground` is what the pixels hold."""
    r, g, b, a = ground
    if depth == 3:
        store_channels(pixels, _over(ink, r, g, b, added))
    elif alpha == STRAIGHT and any_short(a):
        store_channels(pixels, _over_straight(ink, r, g, b, a, added))
        keep_apart()  # one store for both branches would take many more shuffles
    else:
        r, g, b = _over(ink, r, g, b, added)
        store_channels(pixels, (r, g, b, 255 - ink[3] + times(a, ink[3]) if alpha == PREMULTIPLIED else a))


@inline
def lay_over_blank(pixels: Address, ink: Ink, inverse: Lanes) -> None:
    """As `lay_over`, for straight pixels that are likely to be all zeros. `inverse` is of the ink's alpha."""
    (a, b, c, d), (red, green, blue, free) = load_4_vectors(pixels), ink
    if any_set(a | b | c | d):
        lay_over(pixels, load_pixels(pixels, 4), ink, 4, STRAIGHT, False)
        keep_apart()
    else:
        r, g, b = _divided(red, inverse), _divided(green, inverse), _divided(blue, inverse)
        store_channels(pixels, (r, g, b, 255 - free))


@inline
def add_bytes(pixels: Address, light: tuple[Lanes, Lanes, Lanes], depth: int, alpha: int) -> None:
    """As `lay_over` adds light that is a whole number of levels."""
    (r, g, b, a), whole = load_pixels(pixels, depth), u8(255)
    if depth == 4 and alpha == STRAIGHT and any_short(a):
        ink = product(light[0], whole), product(light[1], whole), product(light[2], whole), whole
        r, g, b, a = _over_straight(ink, r, g, b, a, True)
    else:
        r, g, b = plus(r, light[0]), plus(g, light[1]), plus(b, light[2])
    if depth == 3:
        store_channels(pixels, (r, g, b))
    else:
        store_channels(pixels, (r, g, b, a))


@inline
def _sums(ink: Ink, r: Lanes, g: Lanes, b: Lanes, share: Lanes, added: bool) -> Sums:
    red, green, blue, _ = ink
    if added:  # only added light can pass white
        return _up_to_white(red, r, share), _up_to_white(green, g, share), _up_to_white(blue, b, share)
    return red + product(r, share), green + product(g, share), blue + product(b, share)


@inline
def _up_to_white(light: Lanes, level: Lanes, share: Lanes) -> Lanes:
    return min(plus(light, product(level, share)), 255 * 255)


@inline
def _over(ink: Ink, r: Lanes, g: Lanes, b: Lanes, added: bool) -> Sums:
    red, green, blue = _sums(ink, r, g, b, ink[3], added)
    return over_255(red), over_255(green), over_255(blue)


@inline
def _over_straight(ink: Ink, r: Lanes, g: Lanes, b: Lanes, a: Lanes, added: bool) -> Ink:
    """An opaque pixel gets just what `_over` would give it: which lanes share a vector must not matter."""
    red, green, blue, free = ink
    total, clear = 255 - free, not added and not any_set(a)
    if not clear:
        shows = times(a, free)
        (red, green, blue), total = _sums(ink, r, g, b, shows, added), total + shows
    if added:  # it needs enough alpha to carry it
        total = max(total, over_255(max(max(red, green), blue)))
    inverse = inverse_of(total)
    r, g = (
        where_positive(total, _divided(red, inverse), r),
        where_positive(total, _divided(green, inverse), g),
    )
    b = where_positive(total, _divided(blue, inverse), b)
    if not clear:
        r, g = where_positive(255 - a, r, over_255(red)), where_positive(255 - a, g, over_255(green))
        b = where_positive(255 - a, b, over_255(blue))
    return r, g, b, total


@inline
def inverse_of(alpha: Lanes) -> Lanes:
    """In 65536ths."""
    return nearest_u16(65535.49 / f32(alpha))


@inline
def _divided(sums: Lanes, inverse: Lanes) -> Lanes:
    return u8(min(scaled(sums, inverse), 255))


@inline
def fading(alpha: Lanes, opacity: Lanes) -> Lanes:
    """A factor for colours, in 65536ths. They follow the rounded alpha, to keep their hue."""
    faded_alpha, whole = (
        where_positive(alpha, times(alpha, opacity), opacity),
        where_positive(alpha, alpha, u8(255)),
    )
    return nearest_u16(f32(faded_alpha) * 65535 / f32(whole))


@inline
def faded(colors: Sums, factor: Lanes) -> Sums:
    """Rounding up leaves a fully opaque lane as it is."""
    return scaled_up(colors[0], factor), scaled_up(colors[1], factor), scaled_up(colors[2], factor)
