"""How large a draw shows, and so which steps of scale it needs."""

import math

from glyphfx.native.records.resident import Lookup, Scaling
from kernels.batching.placing import PlacedDraw
from kernels.batching.quads import STAGGERED_SIZE, snap
from kernels.geometry import Extent, Transform, determinant, longest_side
from kernels.gl.boxes import is_upright, moved
from kernels.language.functions import inline

_SCALES = 64  # texts that are shrunk or enlarged by more are streamed
_SQUASHED = 16  # and so are those whose one side is scaled this many times more than the other
_OVERHANG = 4  # and those with this many times the area that they can show in, which batching culls
_SMALL_AREA = 100_000.0  # unless they are as small as this
_FRINGE = 3  # pixels, by which an edge passes its shape where an effect has squashed that
_FAR = 1e7


@inline
def in_pixels(draw: PlacedDraw, view: Lookup) -> Transform:
    """From the layout to the viewport. Where units are pixels, it is less the draw's origin."""
    xx, xy, yx, yy, x, y = draw.transform
    if view.snaps:
        return draw.transform
    x, y = x + draw.origin_x, y + draw.origin_y
    return Transform(
        xx=view.xx * xx + view.xy * yx,
        xy=view.xx * xy + view.xy * yy,
        yx=view.yx * xx + view.yy * yx,
        yy=view.yx * xy + view.yy * yy,
        x=view.xx * x + view.xy * y + view.x - draw.origin_x,
        y=view.yx * x + view.yy * y + view.y - draw.origin_y,
    )


@inline
def measured(place: Transform) -> tuple[float, float, bool]:
    """The most that it scales an axis, what it scales an area by, and whether planes can draw it."""
    xx, _, _, _, x, y = place
    if is_upright(place):
        return xx, xx * xx, 1 / _SCALES < xx < _SCALES and abs(x) + abs(y) < _FAR
    scale, area = longest_side(place), abs(determinant(place))
    regular = 1 / _SCALES < scale < _SCALES and area * _SQUASHED > scale * scale and abs(x) + abs(y) < _FAR
    return scale, area, regular


@inline
def size_of(draw: PlacedDraw) -> float:
    return draw.batch.shapes[0].size if draw.batch.set_starts[1] else 1.0


@inline
def worth_keeping(draw: PlacedDraw, width: float, height: float) -> bool:
    """Keeping a text bakes all of it, so a fair part of it has to show."""
    box, view = moved(Extent(0, 0, width, height), draw.transform), draw.scissor
    left, right = view.left - draw.origin_x, view.right - draw.origin_x
    top, bottom = view.top - draw.origin_y, view.bottom - draw.origin_y
    area = (box.right - box.left) * (box.bottom - box.top)
    shows = box.left < right and box.right > left and box.top < bottom and box.bottom > top
    return shows and area <= max(_SMALL_AREA, _OVERHANG * float(right - left) * (bottom - top))


@inline
def levels_of(
    draw: PlacedDraw, place: Transform, scale: float, effects: Scaling, snaps: bool
) -> tuple[int, int]:
    """The first step of scale that its characters can be at, and how many; or 0 if they are too large."""
    size = size_of(draw)
    snapped, step = snap(place, size)
    least = most = snapped.xx if snaps and step else scale
    if draw.posed and effects.warps:
        least = min(least, abs(determinant(place)) / scale) * effects.least
        most = max(most, scale) * effects.most
    level, zoom, count = 0, 1.0, 1
    while least <= zoom * (math.sqrt(0.5) * 1.001) and zoom * _SCALES > 1:
        level, zoom = level - 1, zoom * math.sqrt(0.5)
    while least > zoom * 1.001 and zoom < _SCALES:
        level, zoom = level + 1, zoom * math.sqrt(2)
    last = zoom
    while not most <= last * 1.001 and last <= 2 * _SCALES:
        count, last = count + 1, last * math.sqrt(2)
    # Large glyphs do not take their steps together.
    enlarged = last > 1.001 and last * draw.batch.largest > STAGGERED_SIZE and abs(least - last) > 1e-6
    return level, 0 if enlarged or last > 2 * _SCALES else count


@inline
def margin_for(scale: float, area: float) -> float:
    """The pixels of the layout that edges need, as a power of two, so that few grids serve a zoom."""
    margin = 1 / 16
    while margin * area * area < _FRINGE * scale * scale * scale:
        margin *= 2
    return margin
