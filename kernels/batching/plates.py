"""A plate takes the motion that all of its characters share, and none of what they do each their own way.

Those not yet typed lie at rest and count as much as any, which keeps a plate still while its text is typed.
Under `<arc>` a plate is bent before it moves, and their motion counts from where the arc has put them.
"""

import math
from typing import NamedTuple

from glyphfx.native.records.frame import Frame
from glyphfx.native.records.glyph_batch import AS_DRAWN, Glyph, Stretch
from kernels.batching.paths import bent_corners, tangent_at
from kernels.batching.placing import (
    Fit,
    PlacedDraw,
    PlacedShape,
    fit_corners,
    path_of,
    placed,
    stretch_of,
    with_offset,
)
from kernels.batching.poses import at_rest, parting, pose_of, scale_of, smoothstep, visibility
from kernels.batching.quads import LayeredShape
from kernels.geometry import Box, Corners, Linear, Transform, moved
from kernels.language.functions import inline, routine
from kernels.language.records import struct

_CALM = 0.25  # em: characters that are out of step must all stray further than this to move their plate
_IN_STEP = 15  # however they stray, it moves with them if their spread is this many times less


@struct
class _Leaders(NamedTuple):
    """The characters that a plate follows: those in a range that have ink."""

    first: int
    stop: int
    grounded: bool
    """Those in flight are left out."""
    plate: Stretch


@struct
class PlateMotion(NamedTuple):
    char: int
    """The plate's first."""
    pose: Transform
    shown: float


@inline
def unknown_motion() -> PlateMotion:
    return PlateMotion(-1, Transform(1, 0, 0, 1, 0, 0), 0.0)


@inline
def plate_bends(draw: PlacedDraw, row: int) -> bool:
    return stretch_of(draw, row).bends != 0


@routine
def plate_motion(frame: Frame, draw: PlacedDraw, shape: Glyph, row: int) -> PlateMotion:
    first, stop = max(shape.char, draw.options.first), min(shape.char + shape.id, draw.options.stop)
    pose, chars = Transform(1, 0, 0, 1, 0, 0), _leaders(frame, draw, first, stop, stretch_of(draw, row))
    if _all_moved(frame, draw, chars):
        pose = _shifted(frame, draw, chars, _shared_warp(frame, draw, chars))
    shown, scale = 0.0, scale_of(pose)
    for index in range(first, stop):
        if shown < 1 and _inked(draw, index):
            shown = max(shown, visibility(frame, draw, index, scale_of(pose_of(frame, draw, index)) / scale))
    return PlateMotion(shape.char, pose, shown)


@routine
def place_plate(
    frame: Frame, draw: PlacedDraw, item: LayeredShape, motion: PlateMotion, triangle: int
) -> PlacedShape:
    shape, pose, plate = item.shape, motion.pose, stretch_of(draw, item.row)
    scale = scale_of(pose)
    if plate.bends == AS_DRAWN:
        fit = _fit_piece(frame, draw, shape, plate, pose, triangle)
    else:
        if draw.options.path >= 0 and not plate.bends:  # it has one character, and turns as that does
            char = draw.batch.chars[shape.char]
            middle = moved(pose, char.x + char.w / 2, char.y + char.h / 2)[0]
            pose = _then(pose, tangent_at(path_of(frame, draw), draw.options.path_offset, shape.char, middle))
        x, y = moved(pose, shape.x, shape.y)
        fit = Fit(Transform(pose.xx, pose.xy, pose.yx, pose.yy, x, y), False, False, Linear(1, 0, 0))
    in_layout = with_offset(item.layer, fit.in_layout, scale * scale)
    at = placed(draw, Fit(in_layout, False, fit.split, fit.side), item.layer.alpha * motion.shown)
    if draw.pixel and plate.bends == AS_DRAWN:  # each on its own whole pixel, its pieces would part
        return PlacedShape(_then(in_layout, draw.transform), at.opacity, at.tint, False, at.split, at.side)
    return at


@inline
def _fit_piece(
    frame: Frame, draw: PlacedDraw, shape: Glyph, plate: Stretch, pose: Transform, triangle: int
) -> Fit:
    left, right = shape.x + shape.left * shape.size, shape.x + shape.right * shape.size
    top, bottom = shape.y, shape.y + shape.bottom * shape.size
    start, end = _then(_arch_at(plate, left), pose), _then(_arch_at(plate, right), pose)
    (x0, y0), (x1, y1) = moved(start, left, top), moved(end, right, top)
    (x2, y2), (x3, y3) = moved(end, right, bottom), moved(start, left, bottom)
    corners = Corners(x0, y0, x1, y1, x2, y2, x3, y3)
    if draw.options.path >= 0:
        corners = bent_corners(path_of(frame, draw), draw.options.path_offset, shape.char, corners)
    return fit_corners(corners, Box(left, top, right - left, bottom - top), shape, triangle)


@inline
def _arch_at(plate: Stretch, x: float) -> Transform:
    """What its arch does to the points at `x`."""
    if plate.curvature == 0:
        return Transform(1, 0, 0, 1, 0, 0)
    angle, y = (x - plate.middle) * plate.curvature, plate.level
    cos, sin = math.cos(angle), math.sin(angle)
    to_x, to_y = plate.middle + sin / plate.curvature, y + (1 - cos) / plate.curvature - plate.rise
    return Transform(cos, -sin, sin, cos, to_x - cos * x + sin * y, to_y - sin * x - cos * y)


@inline
def _then(first: Transform, second: Transform) -> Transform:
    x, y = moved(second, first.x, first.y)
    xx, xy = second.xx * first.xx + second.xy * first.yx, second.xx * first.xy + second.xy * first.yy
    yx, yy = second.yx * first.xx + second.yy * first.yx, second.yx * first.xy + second.yy * first.yy
    return Transform(xx, xy, yx, yy, x, y)


@inline
def _inked(draw: PlacedDraw, index: int) -> bool:
    return not draw.batch.chars[index].blank and draw.batch.chars[index].w > 0


@inline
def _centre(draw: PlacedDraw, chars: _Leaders, index: int) -> tuple[float, float]:
    char = draw.batch.chars[index]
    x, y = char.x + char.w / 2, char.y + char.h / 2
    if chars.plate.curvature == 0:
        return x, y
    guide = chars.plate.guides[index]
    return moved(Transform(guide.cos, -guide.sin, guide.sin, guide.cos, guide.x, guide.y), x, y)


@inline
def _motion(frame: Frame, draw: PlacedDraw, chars: _Leaders, index: int) -> Transform:
    pose = pose_of(frame, draw, index)
    if chars.plate.curvature == 0:
        return pose
    guide = chars.plate.guides[index]
    cos, sin, x, y = guide.cos, guide.sin, guide.x, guide.y
    return _then(Transform(cos, sin, -sin, cos, -cos * x - sin * y, sin * x - cos * y), pose)


@inline
def _rests(frame: Frame, draw: PlacedDraw, chars: _Leaders, index: int) -> bool:
    if chars.plate.curvature == 0:
        return at_rest(frame, draw, index)
    motion = _motion(frame, draw, chars, index)
    return _distance(motion, Transform(1, 0, 0, 1, 0, 0)) + abs(motion.x) + abs(motion.y) < 1e-6


@inline
def _leaders(frame: Frame, draw: PlacedDraw, first: int, stop: int, plate: Stretch) -> _Leaders:
    """All, if they appear or leave in step. Otherwise, those that are not in flight."""
    least, most = 1.0, 0.0
    for index in range(first, stop if frame.flights else first):
        if _inked(draw, index):
            flight = frame.flights[draw.pose_row + index]
            least, most = min(least, flight), max(most, flight)
    chars = _Leaders(first, stop, most > least, plate)
    while first < stop and not _leads(frame, draw, chars, first):
        first += 1
    return _Leaders(first, stop, chars.grounded, plate)


@inline
def _leads(frame: Frame, draw: PlacedDraw, chars: _Leaders, index: int) -> bool:
    return _inked(draw, index) and not (chars.grounded and frame.flights[draw.pose_row + index] > 0)


@inline
def _all_moved(frame: Frame, draw: PlacedDraw, chars: _Leaders) -> bool:
    """False also where too few are left to tell the text's motion from their own."""
    count = 0
    for index in range(chars.first, chars.stop):
        if _leads(frame, draw, chars, index):
            if _rests(frame, draw, chars, index):
                return False
            count += 1
    return count > (2 if chars.grounded else 0)


@inline
def _distance(one: Transform, other: Transform) -> float:
    """Between their turns, scales and shears."""
    across = max(abs(one.xx - other.xx), abs(one.yx - other.yx))
    return max(across, abs(one.xy - other.xy), abs(one.yy - other.yy))


@routine
def _mean_pose(frame: Frame, draw: PlacedDraw, chars: _Leaders) -> Transform:
    xx = xy = yx = yy = x = y = count = 0.0
    for index in range(chars.first, chars.stop):
        if _leads(frame, draw, chars, index):
            pose, count = _motion(frame, draw, chars, index), count + 1
            xx, xy, yx, yy = xx + pose.xx, xy + pose.xy, yx + pose.yx, yy + pose.yy
            x, y = x + pose.x, y + pose.y
    return Transform(xx / count, xy / count, yx / count, yy / count, x / count, y / count)


@routine
def _shared_warp(frame: Frame, draw: PlacedDraw, chars: _Leaders) -> Transform:
    """The characters' mean pose, as far as they agree on it in their shapes and in their places."""
    mean, unlike, astray, extent = _mean_pose(frame, draw, chars), 0.0, 0.0, 1e-9
    from_x, from_y = _centre(draw, chars, chars.first)
    first_x, first_y = parting(mean, _motion(frame, draw, chars, chars.first), from_x, from_y)
    for index in range(chars.first, chars.stop):
        if _leads(frame, draw, chars, index):
            pose, (x, y) = _motion(frame, draw, chars, index), _centre(draw, chars, index)
            dx, dy = parting(mean, pose, x, y)
            unlike = max(unlike, _distance(pose, mean))
            astray = max(astray, abs(dx - first_x), abs(dy - first_y))
            extent = max(extent, abs(x - from_x), abs(y - from_y))
    warp = _distance(mean, Transform(1, 0, 0, 1, 0, 0))
    share = smoothstep(0.8, 0, max(unlike, astray / extent) / warp) if warp > 1e-9 else 0.0
    xx, yy = 1 + share * (mean.xx - 1), 1 + share * (mean.yy - 1)
    return Transform(xx, share * mean.xy, share * mean.yx, yy, share * mean.x, share * mean.y)


@routine
def _shifted(frame: Frame, draw: PlacedDraw, chars: _Leaders, warp: Transform) -> Transform:
    """The warp, moved as far as all the characters have moved beyond it."""
    left = top = 1e30
    right = bottom = -1e30
    count = 0
    for index in range(chars.first, chars.stop):
        if _leads(frame, draw, chars, index):
            x, y = _centre(draw, chars, index)
            dx, dy = parting(warp, _motion(frame, draw, chars, index), x, y)
            left, top, right, bottom = min(left, dx), min(top, dy), max(right, dx), max(bottom, dy)
            count += 1
    # Two characters on a wave are level for a moment at each crest, and their plate would twitch there.
    spread, em = max(right - left, bottom - top) * (count > 2), draw.batch.chars[chars.first].size
    slack = min(_IN_STEP * spread, _CALM * em)
    x = warp.x + max(left - slack, 0.0) + min(right + slack, 0.0)
    y = warp.y + max(top - slack, 0.0) + min(bottom + slack, 0.0)
    return Transform(warp.xx, warp.xy, warp.yx, warp.yy, x, y)
