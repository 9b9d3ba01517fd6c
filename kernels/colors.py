"""Colours packed in 32 bits: straight RGBA, with red lowest."""

from glyphfx.native.records.draw_list import WHITE
from kernels.language.functions import inline
from kernels.language.lanes import Lanes, repeated

Channels = tuple[Lanes, Lanes, Lanes, Lanes]


@inline
def tinted(color: int, tint: int) -> int:
    """The two multiplied."""
    if tint == WHITE:
        return color
    result = 0
    for shift in range(0, 32, 8):
        result |= ((((color >> shift) & 255) * ((tint >> shift) & 255) + 127) // 255) << shift
    return result


@inline
def channels(color: int) -> Channels:
    """The colour in every lane."""
    return repeated(color), repeated(color >> 8), repeated(color >> 16), repeated(color >> 24)
