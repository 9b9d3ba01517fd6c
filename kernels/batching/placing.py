"""Where a draw, and each shape in it, lands on the target."""

import math
from typing import NamedTuple

from glyphfx.native.records.draw_list import Bounds
from glyphfx.native.records.frame import Draw, DrawOptions, Frame, PosedCorners
from glyphfx.native.records.glyph_batch import BOXES, STATIC, Char, Glyph, PackedBatch, PackedLayer
from kernels.colors import tinted
from kernels.geometry import Linear, Transform
from kernels.language.functions import inline, routine
from kernels.language.memory import prefetch
from kernels.language.records import address_of, struct

_FAR = 1e9  # nothing this many pixels away is drawn, so that bounds fit in 32 bits
_AHEAD = 16  # rows of corners to prefetch; they are read backwards


@struct
class PlacedDraw(NamedTuple):
    number: int
    batch: PackedBatch
    options: DrawOptions
    scissor: Bounds
    transform: Transform
    """From layout pixels to target pixels, less the origin."""
    origin_x: int
    """Whole pixels are kept apart, so that moving by them changes no rounding."""
    origin_y: int
    pixel: bool
    posed: bool
    pose_row: int
    """Added to a character's index, it gives its row among the frame's poses."""


@struct
class PlacedShape(NamedTuple):
    transform: Transform
    """From pixels about its pen to target pixels, less the draw's origin."""
    opacity: float
    tint: int
    only_moved: bool
    split: bool
    """Its corners make no parallelogram, so it is two triangles, each placed apart."""
    side: Linear
    """Above 0 in this triangle."""


@inline
def can_show(draw: Draw) -> bool:
    """False also for a NaN among its numbers."""
    size = abs(draw.x) + abs(draw.y) + abs(draw.scale_x) + abs(draw.scale_y)
    return size < _FAR and abs(draw.angle) < math.inf and draw.opacity > 0


@inline
def place_draw(frame: Frame, number: int) -> PlacedDraw:
    draw, batch = frame.draws[number], frame.batches[number][0]
    options, (cos, sin) = frame.options[draw.options], _turn(draw.angle)
    xx, xy, yx, yy = cos * draw.scale_x, -sin * draw.scale_y, sin * draw.scale_x, cos * draw.scale_y
    xy, yy = xy + cos * options.shear, yy + sin * options.shear
    origin_x, origin_y = math.floor(draw.x), math.floor(draw.y)
    x = draw.x - origin_x - xx * draw.anchor_x - xy * draw.anchor_y
    y = draw.y - origin_y - yx * draw.anchor_x - yy * draw.anchor_y
    if batch.pixel:
        x, y = nearest(x), nearest(y)
    return PlacedDraw(
        number=number,
        batch=batch,
        options=options,
        scissor=frame.scissors[draw.clip + 1],
        transform=Transform(xx, xy, yx, yy, x, y),
        origin_x=origin_x,
        origin_y=origin_y,
        pixel=batch.pixel,
        posed=options.pose >= 0,
        pose_row=frame.pose_starts[options.pose] - options.first if options.pose >= 0 else 0,
    )


@inline
def nearest(value: float) -> float:
    """Halves round up, and so does what falls short of one by a rounding error."""
    return float(math.floor(value + 0.500001))


@inline
def _turn(degrees: float) -> tuple[float, float]:
    if degrees == 0:
        return 1.0, 0.0
    return math.cos(degrees * (math.pi / 180)), math.sin(degrees * (math.pi / 180))


@inline
def _on_target(draw: PlacedDraw, layer: PackedLayer, in_layout: Transform) -> Transform:
    """A layer's offset scales with its shape, but never turns."""
    (xx, xy, yx, yy, x, y), outer = in_layout, draw.transform
    if layer.dx != 0 or layer.dy != 0:
        scale = math.sqrt(abs(xx * yy - xy * yx))
        x, y = x + layer.dx * scale, y + layer.dy * scale
    if draw.pixel:
        x, y = nearest(x), nearest(y)
    return Transform(
        xx=outer.xx * xx + outer.xy * yx,
        xy=outer.xx * xy + outer.xy * yy,
        yx=outer.yx * xx + outer.yy * yx,
        yy=outer.yx * xy + outer.yy * yy,
        x=outer.xx * x + outer.xy * y + outer.x,
        y=outer.yx * x + outer.yy * y + outer.y,
    )


@inline
def place_shape(
    frame: Frame, draw: PlacedDraw, layer: PackedLayer, shape: Glyph, flags: int, triangle: int
) -> PlacedShape:
    opacity, rigid, split, side = layer.alpha, True, False, Linear(1, 0, 0)
    in_layout = Transform(1, 0, 0, 1, shape.x, shape.y)
    if draw.posed and flags & STATIC:
        opacity *= _visibility(frame, draw, shape.char, shape.char + shape.id)
    elif draw.posed:
        row, char = draw.pose_row + shape.char, draw.batch.chars[shape.char]
        opacity *= min(frame.opacities[row], 1.0)
        at = frame.corners[row]
        prefetch(address_of(frame.corners[row - _AHEAD]))
        in_layout, rigid = _follow_corners(at, char, shape, triangle, flags & BOXES != 0)
        if abs(at.x0 + at.x2 - at.x1 - at.x3) + abs(at.y0 + at.y2 - at.y1 - at.y3) > 1e-3:
            rigid, split, side = False, True, _diagonal(char, shape, triangle)
    outer = draw.transform
    only_moved = rigid and outer.xx == 1 and outer.xy == 0 and outer.yx == 0 and outer.yy == 1
    return PlacedShape(
        _on_target(draw, layer, in_layout), opacity, draw.options.tint, only_moved, split, side
    )


@inline
def _follow_corners(
    at: PosedCorners, char: Char, shape: Glyph, triangle: int, exact: bool
) -> tuple[Transform, bool]:
    """Where a shape goes with its character's corners, and whether they have only moved."""
    if triangle:
        xx, yx, xy, yy = at.x2 - at.x3, at.y2 - at.y3, at.x3 - at.x0, at.y3 - at.y0
    else:
        xx, yx, xy, yy = at.x1 - at.x0, at.y1 - at.y0, at.x2 - at.x1, at.y2 - at.y1
    dx, dy = shape.x - char.x, shape.y - char.y
    if abs(xx - char.w) + abs(yx) + abs(xy) + abs(yy - char.h) < 1e-10 and not exact:
        return Transform(1, 0, 0, 1, at.x0 + dx, at.y0 + dy), True  # as is usual, and it saves the divisions
    xy, yy = xy / char.h, yy / char.h
    xx, yx = (xx / char.w, yx / char.w) if abs(char.w) > 1e-6 else (yy, -xy)
    return Transform(xx, xy, yx, yy, at.x0 + xx * dx + xy * dy, at.y0 + yx * dx + yy * dy), False


@inline
def _diagonal(char: Char, shape: Glyph, triangle: int) -> Linear:
    """The line between a character's two triangles, in pixels about the shape's pen."""
    sign = -1 if triangle else 1
    per_x, per_y = sign * char.h, -sign * char.w
    return Linear(per_x * (shape.x - char.x) + per_y * (shape.y - char.y) + sign * 1e-3, per_x, per_y)


@routine
def _visibility(frame: Frame, draw: PlacedDraw, first: int, stop: int) -> float:
    """How much the most visible of some characters shows, by its opacity and its size."""
    most = 0.0
    for index in range(max(first, draw.options.first), min(stop, draw.options.stop)):
        row, char = draw.pose_row + index, draw.batch.chars[index]
        if not char.blank and char.w > 0:
            at = frame.corners[row]
            cross = (at.x2 - at.x0) * (at.y3 - at.y1) - (at.x3 - at.x1) * (at.y2 - at.y0)
            area = abs(cross) / (2 * char.w * char.h)
            most = max(most, frame.opacities[row] * min(1.0, 2 * math.sqrt(area)))
    return min(most, 1.0)


@inline
def place_particle(
    frame: Frame, draw: PlacedDraw, layer: PackedLayer, shape: Glyph, number: int
) -> PlacedShape:
    particle = frame.particles[draw.options.first_particle + number]
    cos, sin = _turn(particle.angle)
    cos, sin = cos * particle.scale, sin * particle.scale
    dx, dy = shape.x - draw.batch.width / 2, shape.y - draw.batch.height / 2
    x, y = particle.x + cos * dx - sin * dy, particle.y + sin * dx + cos * dy
    return PlacedShape(
        transform=_on_target(draw, layer, Transform(cos, -sin, sin, cos, x, y)),
        opacity=(particle.color >> 24) / 255,
        tint=tinted(particle.color | 0xFF000000, draw.options.tint),
        only_moved=False,
        split=False,
        side=Linear(1, 0, 0),
    )
