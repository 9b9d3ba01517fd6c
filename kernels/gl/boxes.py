"""Where a draw's planes lie in the viewport."""

import math

from glyphfx.native.records.draw_list import Bounds
from glyphfx.native.records.resident import MOST_PLANES, Lookup, PlacedText
from kernels.geometry import Extent, Transform
from kernels.language.functions import inline

_LEAST_RIM = 1.25  # pixels; an edge's coverage reaches half of this either side of it
_SEVEN_BYTES = (1 << 56) - 1


@inline
def to_pixels(view: Lookup) -> Transform:
    return Transform(view.xx, view.xy, view.yx, view.yy, view.x, view.y)


@inline
def is_upright(by: Transform) -> bool:
    """It only moves and scales, both ways alike. Most draws do, and are placed in far fewer steps."""
    return (by.xy == 0) & (by.yx == 0) & (by.xx == by.yy) & (by.xx > 0)


@inline
def moved(box: Extent, by: Transform) -> Extent:
    if is_upright(by):
        scale, x, y = by.xx, by.x, by.y
        return Extent(
            scale * box.left + x, scale * box.top + y, scale * box.right + x, scale * box.bottom + y
        )
    x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    across, down = box.right - x, box.bottom - y
    x, y = by.xx * x + by.xy * y + by.x, by.yx * x + by.yy * y + by.y
    across, down = abs(by.xx) * across + abs(by.xy) * down, abs(by.yx) * across + abs(by.yy) * down
    return Extent(x - across, y - down, x + across, y + down)


@inline
def whole(box: Extent, fringe: float, x: int, y: int, within: Bounds) -> tuple[int, int, int, int]:
    return (
        max(x + math.floor(box.left - fringe), within.left),
        max(y + math.floor(box.top - fringe), within.top),
        min(x + math.ceil(box.right + fringe), within.right),
        min(y + math.ceil(box.bottom + fringe), within.bottom),
    )


@inline
def pixels_under(box: Bounds, view: Lookup) -> tuple[int, int, int, int]:
    """From canvas units."""
    if view.snaps:
        return box.left, box.top, box.right, box.bottom
    return whole(
        moved(Extent(box.left, box.top, box.right, box.bottom), to_pixels(view)), 0, 0, 0, view.viewport
    )


@inline
def set_plane_box(placed: PlacedText, view: Lookup) -> bool:
    """From its bounds. False where it shows in no pixel."""
    out, (left, top, right, bottom) = placed.draw, pixels_under(placed, view)
    out.view_x, out.view_y, out.width, out.height = left, top, right - left, bottom - top
    return placed.left < placed.right and placed.top < placed.bottom and left < right and top < bottom


@inline
def set_planes(placed: PlacedText, alphas: int, rim: float, view: Lookup) -> bool:
    """`rim` is its batch's, in pixels. False where they are too large for the scratch target."""
    merged, planes = rim >= _LEAST_RIM and alphas & 0xFFFF == 0xFFFF, 1
    placed.draw.merged, alphas = merged, alphas >> 8 & _SEVEN_BYTES if merged else alphas
    while planes < MOST_PLANES and alphas >> 8 * planes:
        planes += 1
    placed.planes, placed.draw.alphas = planes, alphas
    return placed.draw.width <= view.scratch_width and placed.draw.height * planes <= view.scratch_height
