"""Lengths in pixels at a text's scale, and their rounding."""

import math

from glyphfx.native.records.layout import Distance, Row, Stop, Typesetting
from kernels.language.functions import inline


@inline
def round_px(length: float) -> float:
    """Halves go up, also when sums have left them a hair short."""
    return float(math.floor(length + 0.500001))


@inline
def on_grid(text: Typesetting, length: float) -> float:
    """In a pixel style it is whole."""
    return round_px(length) if text.pixel else length


@inline
def pixels(text: Typesetting, distance: Distance | Stop) -> float:
    return distance.pixels * text.scale + distance.share * text.basis


@inline
def room_in(text: Typesetting, row: Row) -> float:
    return min(text.box_width - row.left - row.right, row.most)
