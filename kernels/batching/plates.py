"""A plate takes the motion that all of its characters share, and none of what they do each their own way.

Those not yet typed lie at rest and count as much as any, which keeps a plate still while its text is typed.
"""

from typing import NamedTuple

from glyphfx.native.records.frame import Frame
from glyphfx.native.records.glyph_batch import Glyph, PackedLayer
from kernels.batching.placing import Fit, PlacedDraw, PlacedShape, placed, with_offset
from kernels.batching.poses import at_rest, moved, parting, pose_of, scale_of, smoothstep, visibility
from kernels.geometry import Linear, Transform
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


@routine
def place_plate(frame: Frame, draw: PlacedDraw, layer: PackedLayer, shape: Glyph) -> PlacedShape:
    first, stop = max(shape.char, draw.options.first), min(shape.char + shape.id, draw.options.stop)
    pose, chars = Transform(1, 0, 0, 1, 0, 0), _leaders(frame, draw, first, stop)
    if _all_moved(frame, draw, chars):
        pose = _shifted(frame, draw, chars, _shared_warp(frame, draw, chars))
    shown, scale = 0.0, scale_of(pose)
    for index in range(first, stop):
        if shown < 1 and _inked(draw, index):
            shown = max(shown, visibility(frame, draw, index, scale_of(pose_of(frame, draw, index)) / scale))
    x, y = moved(pose, shape.x, shape.y)
    in_layout = with_offset(layer, Transform(pose.xx, pose.xy, pose.yx, pose.yy, x, y), scale * scale)
    return placed(draw, Fit(in_layout, False, False, Linear(1, 0, 0)), layer.alpha * shown)


@inline
def _inked(draw: PlacedDraw, index: int) -> bool:
    return not draw.batch.chars[index].blank and draw.batch.chars[index].w > 0


@inline
def _centre(draw: PlacedDraw, index: int) -> tuple[float, float]:
    char = draw.batch.chars[index]
    return char.x + char.w / 2, char.y + char.h / 2


@inline
def _leaders(frame: Frame, draw: PlacedDraw, first: int, stop: int) -> _Leaders:
    """All, if they appear or leave in step. Otherwise, those that are not in flight."""
    least, most = 1.0, 0.0
    for index in range(first, stop if frame.flights else first):
        if _inked(draw, index):
            flight = frame.flights[draw.pose_row + index]
            least, most = min(least, flight), max(most, flight)
    chars = _Leaders(first, stop, most > least)
    while first < stop and not _leads(frame, draw, chars, first):
        first += 1
    return _Leaders(first, stop, chars.grounded)


@inline
def _leads(frame: Frame, draw: PlacedDraw, chars: _Leaders, index: int) -> bool:
    return _inked(draw, index) and not (chars.grounded and frame.flights[draw.pose_row + index] > 0)


@inline
def _all_moved(frame: Frame, draw: PlacedDraw, chars: _Leaders) -> bool:
    """False also where too few are left to tell the text's motion from their own."""
    count = 0
    for index in range(chars.first, chars.stop):
        if _leads(frame, draw, chars, index):
            if at_rest(frame, draw, index):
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
            pose, count = pose_of(frame, draw, index), count + 1
            xx, xy, yx, yy = xx + pose.xx, xy + pose.xy, yx + pose.yx, yy + pose.yy
            x, y = x + pose.x, y + pose.y
    return Transform(xx / count, xy / count, yx / count, yy / count, x / count, y / count)


@routine
def _shared_warp(frame: Frame, draw: PlacedDraw, chars: _Leaders) -> Transform:
    """The characters' mean pose, as far as they agree on it in their shapes and in their places."""
    mean, unlike, astray, extent = _mean_pose(frame, draw, chars), 0.0, 0.0, 1e-9
    from_x, from_y = _centre(draw, chars.first)
    first_x, first_y = parting(mean, pose_of(frame, draw, chars.first), from_x, from_y)
    for index in range(chars.first, chars.stop):
        if _leads(frame, draw, chars, index):
            pose, (x, y) = pose_of(frame, draw, index), _centre(draw, index)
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
            x, y = _centre(draw, index)
            dx, dy = parting(warp, pose_of(frame, draw, index), x, y)
            left, top, right, bottom = min(left, dx), min(top, dy), max(right, dx), max(bottom, dy)
            count += 1
    # Two characters on a wave are level for a moment at each crest, and their plate would twitch there.
    spread, em = max(right - left, bottom - top) * (count > 2), draw.batch.chars[chars.first].size
    slack = min(_IN_STEP * spread, _CALM * em)
    x = warp.x + max(left - slack, 0.0) + min(right + slack, 0.0)
    y = warp.y + max(top - slack, 0.0) + min(bottom + slack, 0.0)
    return Transform(warp.xx, warp.xy, warp.yx, warp.yy, x, y)
