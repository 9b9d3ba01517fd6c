"""Where a draw, and each shape in it, lands on the target."""

import math
from typing import NamedTuple

from glyphfx.native.records.draw_list import NO_WIDTH, Bounds
from glyphfx.native.records.frame import Draw, DrawOptions, Frame, Particle
from glyphfx.native.records.glyph_batch import RULES, Glyph, PackedBatch, PackedLayer, Stretch
from glyphfx.native.records.text_path import PackedPath
from kernels.batching.paths import bent_char, joining_band
from kernels.colors import tinted
from kernels.geometry import Box, Corners, Linear, Transform, determinant
from kernels.language.functions import inline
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
    only_moves: bool
    """It neither turns, scales nor shears."""
    pixel: bool
    posed: bool
    pose_row: int
    """Added to a character's index, it gives its row among the frame's poses."""


@struct
class Fit(NamedTuple):
    """Where a shape lies in its layout. `split` and `side` are as in a `PlacedShape`."""

    in_layout: Transform
    rigid: bool
    """It has only moved."""
    split: bool
    side: Linear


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
    return place_as(frame, number, frame.batches[number][0].pixel)


@inline
def place_as(frame: Frame, number: int, pixel: bool) -> PlacedDraw:
    """In a pixel style or not. It reads nothing of the batch."""
    draw, batch = frame.draws[number], frame.batches[number][0]
    options, (cos, sin) = frame.options[draw.options], _turn(draw.angle)
    xx, xy, yx, yy = cos * draw.scale_x, -sin * draw.scale_y, sin * draw.scale_x, cos * draw.scale_y
    xy, yy = xy + cos * options.shear, yy + sin * options.shear
    origin_x, origin_y = math.floor(draw.x), math.floor(draw.y)
    x = draw.x - origin_x - xx * draw.anchor_x - xy * draw.anchor_y
    y = draw.y - origin_y - yx * draw.anchor_x - yy * draw.anchor_y
    if pixel:
        x, y = nearest(x), nearest(y)
    return PlacedDraw(
        number=number,
        batch=batch,
        options=options,
        scissor=frame.scissors[draw.clip + 1],
        transform=Transform(xx, xy, yx, yy, x, y),
        origin_x=origin_x,
        origin_y=origin_y,
        only_moves=xx == 1 and xy == 0 and yx == 0 and yy == 1,
        pixel=pixel,
        posed=options.pose >= 0,
        pose_row=frame.pose_starts[options.pose] - options.first if options.pose >= 0 else 0,
    )


@inline
def path_of(frame: Frame, draw: PlacedDraw) -> PackedPath:
    return frame.paths[draw.options.path][0]


@inline
def stretch_of(draw: PlacedDraw, row: int) -> Stretch:
    """Of a piece of a ribbon or a plate, by its row among the shapes."""
    return draw.batch.stretches[row - draw.batch.set_starts[RULES]]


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
def with_offset(layer: PackedLayer, in_layout: Transform, area: float) -> Transform:
    """A layer's offset scales with its shape, whose area has grown so many times, but never turns."""
    xx, xy, yx, yy, x, y = in_layout
    if layer.dx != 0 or layer.dy != 0:
        scale = math.sqrt(abs(area))
        x, y = x + layer.dx * scale, y + layer.dy * scale
    return Transform(xx, xy, yx, yy, x, y)


@inline
def _on_target(draw: PlacedDraw, in_layout: Transform) -> Transform:
    (xx, xy, yx, yy, x, y), outer = in_layout, draw.transform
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
    frame: Frame, draw: PlacedDraw, layer: PackedLayer, shape: Glyph, triangle: int, on_path: bool
) -> PlacedShape:
    """A glyph goes with its character."""
    fit, opacity, area = Fit(Transform(1, 0, 0, 1, shape.x, shape.y), True, False, Linear(1, 0, 0)), 1.0, 1.0
    if draw.posed:
        row, char = draw.pose_row + shape.char, draw.batch.chars[shape.char]
        at, box = frame.corners[row], Box(char.x, char.y, char.w, char.h)
        prefetch(address_of(frame.corners[row - _AHEAD]))
        corners = Corners(at.x0, at.y0, at.x1, at.y1, at.x2, at.y2, at.x3, at.y3)
        if on_path:
            path = path_of(frame, draw)
            corners, box = joining_band(path.stations[shape.char], corners, box, char.size)
            corners = bent_char(path, draw.options.path_offset, shape.char, corners)
        opacity = min(frame.opacities[row], 1.0)
        if draw.only_moves and _is_moved_box(corners, box):
            dx, dy = shape.x - box.x, shape.y - box.y
            return _moved(draw, layer, corners.x0 + dx, corners.y0 + dy, opacity)
        fit = fit_corners(corners, box, shape, triangle)
        # Both triangles take the first one's offset, or their shadows would part.
        area = determinant(_follow_corners(corners, box, shape, 0)[0] if triangle else fit.in_layout)
    elif draw.only_moves:
        return _moved(draw, layer, shape.x, shape.y, opacity)
    return placed(
        draw,
        Fit(with_offset(layer, fit.in_layout, area), fit.rigid, fit.split, fit.side),
        layer.alpha * opacity,
    )


@inline
def fit_corners(at: Corners, box: Box, shape: Glyph, triangle: int) -> Fit:
    """For a shape that goes with a box of the layout, which has moved to these corners."""
    in_layout, rigid = _follow_corners(at, box, shape, triangle)
    if abs(at.x0 + at.x2 - at.x1 - at.x3) + abs(at.y0 + at.y2 - at.y1 - at.y3) > 1e-3:
        return Fit(in_layout, False, True, _diagonal(box, shape, triangle))
    return Fit(in_layout, rigid, False, Linear(1, 0, 0))


@inline
def placed(draw: PlacedDraw, fit: Fit, opacity: float) -> PlacedShape:
    place, only_moved = _on_target(draw, fit.in_layout), fit.rigid and draw.only_moves
    return PlacedShape(place, opacity, draw.options.tint, only_moved, fit.split, fit.side)


@inline
def _is_moved_box(at: Corners, box: Box) -> bool:
    upright = (at.y0 == at.y1) & (at.x1 == at.x2) & (at.y2 == at.y3) & (at.x3 == at.x0)
    return upright and abs(at.x1 - at.x0 - box.width) + abs(at.y2 - at.y1 - box.height) < 1e-10


@inline
def _moved(draw: PlacedDraw, layer: PackedLayer, x: float, y: float, opacity: float) -> PlacedShape:
    """The usual shape has only moved, to (x, y) of the layout, and is placed without any products."""
    x, y = x + layer.dx, y + layer.dy
    if draw.pixel:
        x, y = nearest(x), nearest(y)
    place = Transform(1, 0, 0, 1, x + draw.transform.x, y + draw.transform.y)
    return PlacedShape(place, layer.alpha * opacity, draw.options.tint, True, False, Linear(1, 0, 0))


@inline
def _follow_corners(at: Corners, box: Box, shape: Glyph, triangle: int) -> tuple[Transform, bool]:
    """Where a shape goes with a box's corners, and whether they have only moved."""
    if triangle:
        xx, yx, xy, yy = at.x2 - at.x3, at.y2 - at.y3, at.x3 - at.x0, at.y3 - at.y0
    else:
        xx, yx, xy, yy = at.x1 - at.x0, at.y1 - at.y0, at.x2 - at.x1, at.y2 - at.y1
    dx, dy = shape.x - box.x, shape.y - box.y
    if abs(xx - box.width) + abs(yx) + abs(xy) + abs(yy - box.height) < 1e-10:
        return Transform(1, 0, 0, 1, at.x0 + dx, at.y0 + dy), True  # as is usual, and it saves the divisions
    xy, yy = xy / box.height, yy / box.height
    xx, yx = (xx / box.width, yx / box.width) if abs(box.width) > NO_WIDTH else (yy, -xy)
    return Transform(xx, xy, yx, yy, at.x0 + xx * dx + xy * dy, at.y0 + yx * dx + yy * dy), False


@inline
def _diagonal(box: Box, shape: Glyph, triangle: int) -> Linear:
    """The line between a box's two triangles, in pixels about the shape's pen."""
    sign = -1 if triangle else 1
    per_x, per_y = sign * box.height, -sign * box.width
    return Linear(per_x * (shape.x - box.x) + per_y * (shape.y - box.y) + sign * 1e-3, per_x, per_y)


@inline
def about_particle(draw: PlacedDraw, layer: PackedLayer, shape: Glyph, particle: Particle) -> Transform:
    """Where a shape lies from the centre of a particle of this scale and angle."""
    cos, sin = _turn(particle.angle)
    cos, sin = cos * particle.scale, sin * particle.scale
    dx, dy = shape.x - draw.batch.width / 2, shape.y - draw.batch.height / 2
    turned = Transform(cos, -sin, sin, cos, cos * dx - sin * dy, sin * dx + cos * dy)
    return with_offset(layer, turned, cos * cos + sin * sin)


@inline
def place_particle(draw: PlacedDraw, about: Transform, particle: Particle) -> PlacedShape:
    xx, xy, yx, yy, x, y = about
    return PlacedShape(
        transform=_on_target(draw, Transform(xx, xy, yx, yy, particle.x + x, particle.y + y)),
        opacity=(particle.color >> 24) * (1 / 255),
        tint=tinted(particle.color | 0xFF000000, draw.options.tint),
        only_moved=False,
        split=False,
        side=Linear(1, 0, 0),
    )
