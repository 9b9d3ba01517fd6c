"""Where a draw, and each shape in it, lands on the target. These routines fill the cursor."""

import math

import numpy as np

from glyphfx.batching.drawlist import WHITE
from glyphfx.batching.records import BASELINE, BOXES, STANDS
from glyphfx.batching.tables import char_at, draw_at, extra_at, particle_at, sheet_at, tinted, view_at
from glyphfx.kernels.jit import inline, routine
from glyphfx.kernels.memory import Row, f32_at, i64_at, prefetch, rows

_FAR = 1e9  # nothing this many pixels away is drawn, so that bounds fit in 32 bits
_AHEAD = 1024  # bytes of corners, which are read backwards
_corners_at = rows(np.dtype([(axis + corner, "f8") for corner in "0123" for axis in "xy"]))


@routine
def place_draw(frame: Row, cursor: Row, index: int) -> bool:
    """False where the draw cannot show, as with a NaN among its numbers."""
    draw = draw_at(frame.draws, index)
    sheet, view = sheet_at(draw.sheet, 0), view_at(frame.views, draw.clip + 1)
    cursor.draw, cursor.pixel = index, sheet.pixel
    cursor.left, cursor.top, cursor.right, cursor.bottom = view.left, view.top, view.right, view.bottom

    cursor.time, cursor.fill, cursor.tint, cursor.first, cursor.stop = 0, 0, WHITE, 0, sheet.char_count
    cursor.row, cursor.particles, cursor.flags, cursor.clear, cursor.masks = -1, 0, 0, 0, -1
    if draw.extra >= 0:
        extra = extra_at(frame.extras, draw.extra)
        cursor.time, cursor.fill, cursor.tint = extra.time, extra.fill, extra.tint
        cursor.first, cursor.stop, cursor.flags = extra.first, extra.stop, extra.flags
        cursor.particles, cursor.particle_count, cursor.masks = (
            extra.particles,
            extra.particle_count,
            extra.masks,
        )
        if extra.pose >= 0:
            cursor.row = i64_at(frame.starts, extra.pose).value

    cos, sin = _turn(draw.angle)
    a, b, c, d = cos * draw.scale_x, -sin * draw.scale_y, sin * draw.scale_x, cos * draw.scale_y
    anchor_x, anchor_y = sheet.width * (draw.anchor % 3) / 2, sheet.height * (draw.anchor // 3) / 2
    if draw.anchor == BASELINE:
        anchor_x, anchor_y = sheet.baseline_x, sheet.baseline_y
    if not (abs(draw.x) + abs(draw.y) + abs(a) + abs(b) + abs(c) + abs(d) < _FAR and draw.opacity > 0):
        return False
    # Whole pixels are kept apart, so that moving by them changes no rounding.
    cursor.origin_x, cursor.origin_y = math.floor(draw.x), math.floor(draw.y)
    x = draw.x - cursor.origin_x - a * anchor_x - b * anchor_y
    y = draw.y - cursor.origin_y - c * anchor_x - d * anchor_y
    cursor.a, cursor.b, cursor.c, cursor.d = a, b, c, d
    cursor.x, cursor.y = (nearest(x), nearest(y)) if sheet.pixel else (x, y)
    return True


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
def _compose(cursor: Row, coat: Row, xx: float, xy: float, yx: float, yy: float, x: float, y: float) -> None:
    """Takes a shape's place in the layout box to the target. A coat's offset scales but never turns."""
    if coat.dx != 0 or coat.dy != 0:
        scale = math.sqrt(abs(xx * yy - xy * yx))
        x, y = x + coat.dx * scale, y + coat.dy * scale
    if cursor.pixel:
        x, y = nearest(x), nearest(y)
    a, b, c, d = cursor.a, cursor.b, cursor.c, cursor.d
    cursor.xx, cursor.xy, cursor.yx, cursor.yy = (
        a * xx + b * yx,
        a * xy + b * yy,
        c * xx + d * yx,
        c * xy + d * yy,
    )
    cursor.pen_x, cursor.pen_y = a * x + b * y + cursor.x, c * x + d * y + cursor.y


@inline
def place_shape(frame: Row, cursor: Row, sheet: Row, coat: Row, shape: Row, flags: int, half: int) -> bool:
    """True where the shape has only moved.

    Four free corners make two triangles, each placed by its own call: `cursor.halves` says how many.
    """
    cursor.opacity, cursor.color, cursor.halves = coat.alpha, cursor.tint, 1
    xx, xy, yx, yy, x, y = 1.0, 0.0, 0.0, 1.0, shape.x, shape.y
    rigid = True
    if cursor.row >= 0 and flags & STANDS:
        cursor.opacity *= _presence(frame, cursor, sheet, shape.char, shape.char + shape.id)
    elif cursor.row >= 0:
        row, char = cursor.row + shape.char - cursor.first, char_at(sheet.chars, shape.char)
        cursor.opacity *= min(f32_at(frame.opacity, row).value, 1.0)
        at = _corners_at(frame.corners, row)
        prefetch(frame.corners + 64 * row - _AHEAD)
        if half:
            xx, yx, xy, yy = at.x2 - at.x3, at.y2 - at.y3, at.x3 - at.x0, at.y3 - at.y0
        else:
            xx, yx, xy, yy = at.x1 - at.x0, at.y1 - at.y0, at.x2 - at.x1, at.y2 - at.y1
        dx, dy = shape.x - char.x, shape.y - char.y
        rigid = abs(xx - char.w) + abs(yx) + abs(xy) + abs(yy - char.h) < 1e-10 and not flags & BOXES
        if rigid:  # as most effects leave it, and then nothing waits for a division
            xx, xy, yx, yy, x, y = 1.0, 0.0, 0.0, 1.0, at.x0 + dx, at.y0 + dy
        else:
            xy, yy = xy / char.h, yy / char.h
            xx, yx = (xx / char.w, yx / char.w) if abs(char.w) > 1e-6 else (yy, -xy)
            x, y = at.x0 + xx * dx + xy * dy, at.y0 + yx * dx + yy * dy
        if abs(at.x0 + at.x2 - at.x1 - at.x3) + abs(at.y0 + at.y2 - at.y1 - at.y3) > 1e-3:
            cursor.halves, rigid = 2, False
            sign = -1 if half else 1
            cursor.side_x, cursor.side_y = sign * char.h, -sign * char.w
            cursor.side = cursor.side_x * dx + cursor.side_y * dy + sign * 1e-3
    _compose(cursor, coat, xx, xy, yx, yy, x, y)
    return bool(rigid and cursor.a == 1 and cursor.b == 0 and cursor.c == 0 and cursor.d == 1)


@routine
def _presence(frame: Row, cursor: Row, sheet: Row, first: int, stop: int) -> float:
    """How much the most visible of some characters shows, by its opacity and its size."""
    most = 0.0
    for index in range(max(first, cursor.first), min(stop, cursor.stop)):
        row, char = cursor.row + index - cursor.first, char_at(sheet.chars, index)
        if not char.blank and char.w > 0:
            at = _corners_at(frame.corners, row)
            cross = (at.x2 - at.x0) * (at.y3 - at.y1) - (at.x3 - at.x1) * (at.y2 - at.y0)
            area = abs(cross) / (2 * char.w * char.h)
            most = max(most, f32_at(frame.opacity, row).value * min(1.0, 2 * math.sqrt(area)))
    return min(most, 1.0)


@routine
def place_particle(cursor: Row, sheet: Row, coat: Row, shape: Row, index: int) -> None:
    particle = particle_at(cursor.particles, index)
    cursor.opacity, cursor.halves = (particle.color >> 24) / 255, 1
    cursor.color = tinted(particle.color | 0xFF000000, cursor.tint)
    cos, sin = _turn(particle.angle)
    cos, sin = cos * particle.scale, sin * particle.scale
    dx, dy = shape.x - sheet.width / 2, shape.y - sheet.height / 2
    x, y = particle.x + cos * dx - sin * dy, particle.y + sin * dx + cos * dy
    _compose(cursor, coat, cos, -sin, sin, cos, x, y)
