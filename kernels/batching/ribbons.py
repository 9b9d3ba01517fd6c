"""The pieces of an underline, a strike or a highlight bend into one ribbon.

A point of the ribbon follows a blend of its own character's pose and its neighbours'. The weights are those
of a quadratic spline with a knot between each two characters, so the ribbon has no kink. Each character has
a piece of its whole width, and after that the same in shorter parts, for frames in which it curves too much.

Here x is along the line and y across it, so in a column the two change places.
"""

import math
from typing import NamedTuple

from glyphfx.native.records.frame import Frame
from glyphfx.native.records.glyph_batch import UNITES, Glyph, PackedLayer
from kernels.batching.paths import tangent_at
from kernels.batching.placing import PlacedDraw, PlacedShape, fit_corners, path_of, placed, stretch_of
from kernels.batching.poses import (
    at_rest,
    parting,
    pose_of,
    scale_of,
    shift_of,
    smoothstep,
    twist_at,
    twist_of,
    visibility,
)
from kernels.batching.quads import LayeredShape
from kernels.geometry import Box, Corners, Transform, moved
from kernels.language.functions import inline
from kernels.language.records import struct

_TAUT, _TORN = 0.45, 0.75  # em between two characters' ends, at which their ribbon starts to part, and has
_FAN = 0.3  # em; further from a tight curve, its pieces would cross
_SQUEEZED, _FOLDED = 0.45, 0.75  # shares of its length lost at a joint; rather than fold, its parts overlap
_STRAY = 0.1  # pixels on the target between a piece and the spline
_PIXEL_STRAY = 0.35  # in a pixel style, where parts that stray less would be rounded to one place
_SLIDE = 0.25  # how much an error along a ribbon shows, beside one across it


@struct
class _Joint(NamedTuple):
    """Where a character's stretch of ribbon meets a neighbour's."""

    char: int
    """The neighbour, whose `pose`, `scale` and `width` follow."""
    pose: Transform
    scale: float
    width: float
    weight: float
    """The neighbour's share of the blend at the joint."""
    hold: float
    """From 1 while they are joined, to 0 once they have flown apart."""


@struct
class Joints(NamedTuple):
    """Those of one character's stretch of ribbon, which all its pieces share."""

    y: float
    own: _Joint
    left: _Joint
    right: _Joint
    twisted: bool
    """The corners of one of these characters make no parallelogram."""


@struct
class Band(NamedTuple):
    """A piece's box, and where the spline takes its corners."""

    box: Box
    corners: Corners
    slack: float
    """The square of the distance by which it may stray from the spline."""


@inline
def unknown_joints() -> Joints:
    none = _Joint(-1, Transform(1, 0, 0, 1, 0, 0), 1.0, 0.0, 0.0, 0.0)
    return Joints(0.0, none, none, none, False)


@inline
def bends(frame: Frame, draw: PlacedDraw, shape: Glyph, row: int) -> bool:
    """Whether a piece's character, or one that it joins, has left its place."""
    if draw.options.path >= 0:
        return True
    stretch = stretch_of(draw, row)
    for index in shape.char, stretch.left_char, stretch.right_char:
        if draw.options.first <= index < draw.options.stop and not at_rest(frame, draw, index):
            return True
    return False


@inline
def joints_of(frame: Frame, draw: PlacedDraw, item: LayeredShape, known: Joints) -> Joints:
    """`known` are those of the piece before."""
    shape, stretch, char = item.shape, stretch_of(draw, item.row), int(item.shape.char)
    y = (
        shape.x + shape.left * shape.size / 2
        if draw.batch.vertical
        else shape.y + shape.bottom * shape.size / 2
    )
    if char == known.own.char and y == known.y:
        return known
    pose, scale = _pose_and_scale(frame, draw, char, known)
    own = _Joint(char, pose, scale, stretch.right - stretch.left, 0.0, 0.0)
    if y == known.y and char == known.right.char and stretch.left_char == known.own.char:
        left = _mirrored(known, own)
    else:
        left = _joint(frame, draw, known, own, stretch.left_char, stretch.left_width, stretch.left, y)
    right = _joint(frame, draw, known, own, stretch.right_char, stretch.right_width, stretch.right, y)
    twist = 0.0
    for each in own, left, right:
        dx, dy = twist_of(frame, draw, each.char)
        twist += abs(dx) + abs(dy)
    return Joints(y, own, left, right, twist > 1e-9)


@inline
def _pose_and_scale(frame: Frame, draw: PlacedDraw, char: int, known: Joints) -> tuple[Transform, float]:
    """Along a ribbon, two of each three characters are known from the piece before."""
    if char == known.own.char:
        return known.own.pose, known.own.scale
    if char == known.right.char:
        return known.right.pose, known.right.scale
    only_moved, dx, dy = shift_of(frame, draw, char)
    if only_moved:  # as is usual, and it saves the divisions
        return Transform(1, 0, 0, 1, dx, dy), 1.0
    pose = pose_of(frame, draw, char)
    return pose, scale_of(pose)


@inline
def band_of(frame: Frame, draw: PlacedDraw, item: LayeredShape, joints: Joints) -> Band:
    shape, layer, stretch = item.shape, item.layer, stretch_of(draw, item.row)
    pen, top, thickness = shape.x, shape.y, shape.bottom * shape.size
    start, end = pen + shape.left * shape.size, pen + shape.right * shape.size
    if draw.batch.vertical:
        pen, top, thickness = shape.y, shape.x + shape.left * shape.size, -shape.left * shape.size
        start, end = pen + shape.top * shape.size, pen + shape.bottom * shape.size
    beyond = 0.0
    if not item.flags & UNITES:
        # A blur's pieces are added, so they must meet where its ink is, which is past the outline.
        beyond = min(layer.grow / 2, _FAN * draw.batch.chars[shape.char].size)
        start, end = pen + beyond, end + beyond
    box = Box(start, top - beyond, end - start, thickness + 2 * beyond)

    # A pixel style's pieces stay level, each at the height of its middle.
    first, last = ((start + end) / 2, (start + end) / 2) if draw.pixel else (start, end)
    x0, y0, x3, y3 = _edge(frame, draw, layer, joints, first - stretch.left, start, box)
    x1, y1, x2, y2 = _edge(frame, draw, layer, joints, last - stretch.left, end, box)
    return Band(box, Corners(x0, y0, x1, y1, x2, y2, x3, y3), _slack(frame, draw, layer))


@inline
def is_straight(frame: Frame, draw: PlacedDraw, item: LayeredShape, joints: Joints, band: Band) -> bool:
    """Whether a piece keeps so close to the spline that cutting it would show no gain."""
    box, at, slack = band
    left, stray = stretch_of(draw, item.row).left, 0.0
    for share in 0.25, 0.75:
        x = box.x + share * box.width
        top_x, top_y, bottom_x, bottom_y = _edge(frame, draw, item.layer, joints, x - left, x, box)
        top = _stray(at, top_x - at.x0 - share * (at.x1 - at.x0), top_y - at.y0 - share * (at.y1 - at.y0))
        dx, dy = bottom_x - at.x3 - share * (at.x2 - at.x3), bottom_y - at.y3 - share * (at.y2 - at.y3)
        stray = max(stray, top, _stray(at, dx, dy))
    # An outline is as wide all along a piece, so on a ribbon that tapers it has steps.
    step = _along_and_across(at, *_twist(at))[1] * item.layer.grow
    limit = slack * _squared_length(at)
    return stray <= limit and step * step <= 4 * limit * box.height * box.height


@inline
def place_band(frame: Frame, draw: PlacedDraw, item: LayeredShape, band: Band, triangle: int) -> PlacedShape:
    """One quad serves, and not two triangles, where its corners nearly make a parallelogram."""
    box, at, slack = band
    (x0, y0, x1, y1, x2, y2, x3, y3), (dx, dy) = at, _twist(at)
    along, across = _along_and_across(at, dx, dy)
    along *= _SLIDE if item.flags & UNITES else 1.0
    if along * along + across * across <= 4 * slack * _squared_length(at):
        x0, x1, x2, x3 = x0 - dx / 4, x1 + dx / 4, x2 - dx / 4, x3 + dx / 4
        y0, y1, y2, y3 = y0 - dy / 4, y1 + dy / 4, y2 - dy / 4, y3 + dy / 4
    if draw.batch.vertical:
        box, x1, y1, x3, y3 = Box(box.y, box.x, box.height, box.width), x3, y3, x1, y1
    fit = fit_corners(Corners(x0, y0, x1, y1, x2, y2, x3, y3), box, item.shape, triangle)
    return placed(draw, fit, item.layer.alpha * min(frame.opacities[draw.pose_row + item.shape.char], 1.0))


@inline
def _slack(frame: Frame, draw: PlacedDraw, layer: PackedLayer) -> float:
    """As in `Band`. A blur hides more, and a camera could come as close as it likes."""
    xx, xy, yx, yy, _, _ = draw.transform
    zoom = max(xx * xx + yx * yx, xy * xy + yy * yy, 1.0)
    if draw.pixel:
        return _PIXEL_STRAY**2
    return 1e-12 if frame.view_transform else _STRAY**2 * max(1 / zoom, layer.blur * layer.blur / 4)


@inline
def _twist(at: Corners) -> tuple[float, float]:
    return at.x0 + at.x2 - at.x1 - at.x3, at.y0 + at.y2 - at.y1 - at.y3


@inline
def _along_and_across(at: Corners, dx: float, dy: float) -> tuple[float, float]:
    """The parts of a step along a piece and across it, both times the piece's length."""
    x, y = at.x1 - at.x0, at.y1 - at.y0
    return dx * x + dy * y, dy * x - dx * y


@inline
def _squared_length(at: Corners) -> float:
    return (at.x1 - at.x0) * (at.x1 - at.x0) + (at.y1 - at.y0) * (at.y1 - at.y0)


@inline
def _stray(at: Corners, dx: float, dy: float) -> float:
    """How much an error shows, times the piece's length, squared."""
    along, across = _along_and_across(at, dx, dy)
    return _SLIDE**2 * along * along + across * across


@inline
def _mirrored(known: Joints, own: _Joint) -> _Joint:
    """The right joint of the character before, as this one sees it."""
    char, pose, scale, width, _, _ = known.own
    weight = 1 - known.right.weight
    return _Joint(char, pose, scale, width, weight, known.right.hold) if weight > 0 else own


@inline
def _joint(
    frame: Frame, draw: PlacedDraw, known: Joints, own: _Joint, neighbour: int, width: float,
    x: float, y: float,
) -> _Joint:  # fmt: skip
    """The fainter of two characters has the less say, so a new one does not tug at the ribbon."""
    if not draw.options.first <= neighbour < draw.options.stop:
        return own
    pose, scale = _pose_and_scale(frame, draw, neighbour, known)
    theirs = own.width * visibility(frame, draw, neighbour, scale)
    ours = width * visibility(frame, draw, own.char, own.scale)
    x, y = _swapped(draw, x, y)
    dx, dy = parting(own.pose, pose, x, y)
    dx, dy = _swapped(draw, dx, dy)
    em = max(draw.batch.chars[own.char].size, draw.batch.chars[neighbour].size)
    em, hold = em * max(1.0, (own.scale + scale) / 2), 1.0
    squared_gap = dx * dx / 4 + dy * dy  # a ribbon stretches along itself more readily than across
    if not squared_gap <= _TAUT * em * _TAUT * em:  # these two tests spare most joints a root and divisions
        hold = smoothstep(_TORN, _TAUT, math.sqrt(squared_gap) / em)
    char, other = draw.batch.chars[own.char], draw.batch.chars[neighbour]
    onward = math.copysign(1, _swapped(draw, other.x - char.x, other.y - char.y)[0])
    xx, yx = own.pose.xx + pose.xx, own.pose.yx + pose.yx
    if draw.batch.vertical:
        xx, yx = own.pose.yy + pose.yy, own.pose.xy + pose.xy
    lost, length = -onward * 4 * (dx * xx + dy * yx), (xx * xx + yx * yx) * (own.width + width) + 1e-9
    if not lost <= _SQUEEZED * length:
        hold *= smoothstep(_FOLDED, _SQUEEZED, lost / length)
    if not (hold > 0 and theirs > 0):
        return own
    return _Joint(neighbour, pose, scale, width, theirs / (theirs + ours), hold)


@inline
def _swapped(draw: PlacedDraw, x: float, y: float) -> tuple[float, float]:
    return (y, x) if draw.batch.vertical else (x, y)


@inline
def _pull(joint: _Joint, inside: float, per_pixel: float) -> float:
    """A neighbour's weight at a distance from the joint, which is negative where a piece overlaps it."""
    if inside < 0:
        return joint.hold * (1 - (1 - joint.weight) * max(0.0, 1 + inside / joint.width) ** 2)
    return joint.hold * joint.weight * max(0.0, 1 - inside * per_pixel) ** 2


@inline
def _mix(own: float, left: float, a: float, right: float, b: float) -> float:
    return own + a * (left - own) + b * (right - own)


@inline
def _blend(own: Transform, left: Transform, a: float, right: Transform, b: float) -> Transform:
    return Transform(
        _mix(own.xx, left.xx, a, right.xx, b), _mix(own.xy, left.xy, a, right.xy, b),
        _mix(own.yx, left.yx, a, right.yx, b), _mix(own.yy, left.yy, a, right.yy, b),
        _mix(own.x, left.x, a, right.x, b), _mix(own.y, left.y, a, right.y, b),
    )  # fmt: skip


@inline
def _edge(
    frame: Frame, draw: PlacedDraw, layer: PackedLayer, joints: Joints, along: float, x: float, box: Box
) -> tuple[float, float, float, float]:
    """Where the top and the bottom of the ribbon at `x` go, by the weights at `along` its stretch."""
    _, own, left, right, twisted = joints
    near, far = _swapped(draw, x, box.y), _swapped(draw, x, box.y + box.height)
    a, b = _pull(left, along, 1 / own.width), _pull(right, own.width - along, 1 / own.width)
    pose = _blend(own.pose, left.pose, a, right.pose, b)
    scale = _mix(own.scale, left.scale, a, right.scale, b)
    (top_x, top_y), (bottom_x, bottom_y) = moved(pose, near[0], near[1]), moved(pose, far[0], far[1])
    if twisted:
        for each, weight in (own, 1 - a - b), (left, a), (right, b):
            x0, y0 = twist_at(frame, draw, each.char, near[0], near[1])
            x1, y1 = twist_at(frame, draw, each.char, far[0], far[1])
            top_x, top_y = top_x + weight * x0, top_y + weight * y0
            bottom_x, bottom_y = bottom_x + weight * x1, bottom_y + weight * y1
    if draw.options.path >= 0:
        path, offset = path_of(frame, draw), draw.options.path_offset
        top_x, top_y = moved(tangent_at(path, offset, own.char, top_x), top_x, top_y)
        bottom_x, bottom_y = moved(tangent_at(path, offset, own.char, bottom_x), bottom_x, bottom_y)
    dx, dy = layer.dx * scale, layer.dy * scale  # a layer's offset never turns
    return top_x + dx, top_y + dy, bottom_x + dx, bottom_y + dy
