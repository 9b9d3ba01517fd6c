"""Which pixels lie on the side of a triangle's long edge that it is drawn on.

The test is in fixed point, so that where a tile or a block starts changes no rounding.
"""

from typing import NamedTuple

from glyphfx.native.records.draw_list import Quad
from kernels.language.functions import inline
from kernels.language.lanes import Lanes, u8
from kernels.language.records import struct

_STEP = 1 << 24  # the most that a side changes from pixel to pixel
_FAR = 32 * _STEP  # beyond what any vector spans, and within 32 bits
SEAM = _STEP >> 10
"""Triangles that unite overlap by this, so that rounding leaves no hole between them."""


@struct
class Side(NamedTuple):
    """A quad's `side`: at its top left, and its change per pixel."""

    start: int
    per_x: int
    per_y: int


@inline
def side_of(quad: Quad, overlap: int) -> Side:
    unit = _STEP / max(abs(quad.side_x), abs(quad.side_y), 1e-6)
    return Side(int(quad.side * unit) + overlap, int(quad.side_x * unit), int(quad.side_y * unit))


@inline
def on_side(side: Side, x: int, y: int, columns: Lanes, rows: Lanes) -> Lanes:
    """255 or 0 for the pixels that lie so many columns and rows from (x, y) of the quad."""
    at = min(max(side.start + x * side.per_x + y * side.per_y, -_FAR), _FAR)
    return u8((columns * -side.per_x + rows * -side.per_y - at) >> 31)
