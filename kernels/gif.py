"""A GIF's pixels: dithering their alpha, counting their colours, and finding them in the palette."""

from glyphfx.native.memory import LANES
from glyphfx.native.record import U8, U32, Pointer
from kernels.language.functions import inline, kernel, outlined
from kernels.language.lanes import (
    Lanes,
    any_set,
    i32,
    load_4_channels,
    load_i32,
    load_u8,
    minus,
    store,
    u8,
    where_positive,
)
from kernels.language.memory import Address

_OPAQUE, _NEARLY_OPAQUE, _STRONG, _FAINT, _CLEAR = 254, 240, 160, 40, 16
_RGB, _ALPHA, _LONGEST_RUN = 0xFFFFFF, 0xFF000000, 1 + 15 * LANES


@kernel
def dither(
    pixels: Pointer[U32], result: Pointer[U32], width: int, height: int,
    planes: Pointer[U8], pitch: int, margin: int, thresholds: Address,
) -> None:  # fmt: skip
    """`result` and the four `planes` start as zeros. `thresholds` has a vector for each of 8 rows.

    A plane has `margin` rows above and below the picture's, and a spare vector at the end of each row.
    """
    size, first, stop = pitch * (height + 2 * margin), pitch * margin, pitch * (margin + height)
    alpha, least = planes.address, planes.address + size
    most, loose = least + size, least + 2 * size
    for y in range(height):
        _copy_alpha(pixels, y * width, width, planes, first + y * pitch)
    for at in range(first, stop, LANES):
        greatest = _greatest(alpha + at, pitch, 1)
        if any_set(greatest):
            store(most + at, greatest)
            store(least + at, _least(alpha + at, pitch))
    for at in range(first, stop, LANES):
        own = load_u8(alpha + at)
        if _is_translucent(own):
            store(loose + at, where_positive(_rim(least + at, most + at, pitch), u8(0), own))
    for y in range(height):
        row, threshold = first + y * pitch, load_u8(thresholds + y % 8 * LANES)
        if _cut_row(alpha + row, loose + row, pitch, threshold):
            _copy_shown(pixels, y * width, width, planes, row, result)


@inline
def _copy_alpha(pixels: Pointer[U32], start: int, count: int, plane: Pointer[U8], row: int) -> None:
    whole = count & -LANES
    for x in range(0, whole, LANES):
        store(plane.address + row + x, load_4_channels(pixels.address + 4 * (start + x))[3])
    for x in range(whole, count):
        plane[row + x] = pixels[start + x] >> 24


@inline
def _copy_shown(
    pixels: Pointer[U32], start: int, count: int, plane: Pointer[U8], row: int, result: Pointer[U32]
) -> None:
    whole = count & -LANES
    for x in range(0, whole, LANES):
        colors = load_i32(pixels.address + 4 * (start + x)) | _ALPHA
        store(
            result.address + 4 * (start + x), where_positive(load_u8(plane.address + row + x), colors, i32(0))
        )
    for x in range(whole, count):
        result[start + x] = pixels[start + x] | _ALPHA if plane[row + x] else 0


@outlined
def _cut_row(alpha: Address, loose: Address, pitch: int, threshold: Lanes) -> bool:
    """Clears the alpha of what does not show. `loose` is the alpha off the rims. True if anything shows."""
    shown = u8(0)
    for x in range(0, pitch, LANES):
        own = load_u8(alpha + x)
        if _is_translucent(own):
            around = min(_greatest(loose + x, pitch, 2), own)
            on_rim = minus(own, load_u8(loose + x))
            nearer_the_shape = where_positive(minus(u8(255) - own, own - around), u8(0), on_rim)
            own = minus(around, threshold - 1) | nearer_the_shape
            store(alpha + x, own)
        shown = shown | own
    return bool(any_set(shown))


@inline
def _rim(least: Address, most: Address, pitch: int) -> Lanes:
    """Opaque shapes with their antialiased edges, and strokes that are too thin to cover any pixel fully.

    A lane is true if it is not 0, so `minus` is "greater than" and `min` is "and".
    """
    nearby = _greatest(most, pitch, 2)
    edge = min(minus(u8(_CLEAR), load_u8(least)), minus(nearby, u8(_NEARLY_OPAQUE - 1)))
    hairline = min(minus(nearby, u8(_STRONG - 1)), minus(u8(_FAINT), _greatest(least, pitch, 2)))
    return minus(load_u8(most), u8(_OPAQUE - 1)) | edge | hairline


@inline
def _is_translucent(alpha: Lanes) -> bool:
    return bool(any_set(min(alpha, u8(255) - alpha)))


@inline
def _greatest(at: Address, pitch: int, radius: int) -> Lanes:
    found = u8(0)
    for y in range(-radius, radius + 1):
        for x in range(-radius, radius + 1):
            found = max(found, load_u8(at + y * pitch + x))
    return found


@inline
def _least(at: Address, pitch: int) -> Lanes:
    """Within one pixel."""
    found = u8(255)
    for y in range(-1, 2):
        for x in range(-1, 2):
            found = min(found, load_u8(at + y * pitch + x))
    return found


@kernel
def color_runs(pixels: Pointer[U32], count: int, runs: Pointer[U32]) -> int:
    """Each run of equal opaque pixels, as its colour above a byte of length. Returns their number."""
    found = at = 0
    while at < count:
        first, pixel, stop = at, pixels[at], min(at + _LONGEST_RUN, count)
        at += 1
        if at < stop and pixels[at] == pixel:
            while at + LANES <= stop and _all_are(pixels, at, pixel):
                at += LANES
        while at < stop and pixels[at] == pixel:
            at += 1
        runs[found] = (pixel & _RGB) << 8 | (at - first)
        found += pixel >> 31
    return found


@kernel
def look_up_colors(pixels: Pointer[U32], count: int, table: Pointer[U8], indices: Pointer[U8]) -> None:
    """`table` has an index for every colour. A clear pixel gets 0."""
    for first in range(0, count, LANES):
        if first + LANES <= count and _all_are(pixels, first, pixels[first]):
            store(indices.address + first, u8(_index(table, pixels[first])))
        else:
            for at in range(first, min(first + LANES, count)):
                indices[at] = _index(table, pixels[at])


@inline
def _index(table: Pointer[U8], pixel: int) -> int:
    return table[pixel & _RGB] & -(pixel >> 31)


@inline
def _all_are(pixels: Pointer[U32], first: int, pixel: int) -> bool:
    """Of one vector."""
    return not any_set(where_positive(load_i32(pixels.address + 4 * first) - pixel, u8(1), u8(0)))
