"""Clear pixels take the colour of the ink beside them."""

from glyphfx.native.memory import LANES
from glyphfx.native.record import U32, Pointer
from kernels.language.functions import inline, kernel
from kernels.language.lanes import load_i32, store, where_positive
from kernels.language.memory import copy

_RGB = 0xFFFFFF


@kernel
def bleed(pixels: Pointer[U32], pitch: int, width: int, height: int, spare: Pointer[U32]) -> None:
    """By one pixel in each direction. `spare` holds a row."""
    for y in range(height - 1, 0, -1):
        _take(pixels, y * pitch, pixels, (y - 1) * pitch, width)
    for y in range(height):
        if y + 1 < height:
            _take(pixels, y * pitch, pixels, (y + 1) * pitch, width)
        for right in range(1, -1, -1):
            copy(spare.address, pixels.address + 4 * y * pitch, 4 * width)
            _take(pixels, y * pitch + right, spare, 1 - right, width - 1)


@inline
def _take(target: Pointer[U32], to: int, source: Pointer[U32], start: int, count: int) -> None:
    whole = count & -LANES
    for x in range(0, whole, LANES):
        place = target.address + 4 * (to + x)
        inks, colors = load_i32(place), load_i32(source.address + 4 * (start + x)) & _RGB
        store(place, where_positive(inks, inks, colors))
    for x in range(whole, count):
        own, color = target[to + x], source[start + x] & _RGB
        target[to + x] = own if own else color
