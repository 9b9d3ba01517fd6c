"""What the effects have done to one character."""

import math

from glyphfx.native.records.draw_list import NO_WIDTH
from glyphfx.native.records.frame import Frame
from kernels.batching.placing import PlacedDraw
from kernels.geometry import Transform, determinant, moved
from kernels.language.functions import inline, routine


@routine
def pose_of(frame: Frame, draw: PlacedDraw, index: int) -> Transform:
    """The transform of the layout that comes closest to taking a character's box to its corners."""
    at, char = frame.corners[draw.pose_row + index], draw.batch.chars[index]
    xy, yy = (at.x2 + at.x3 - at.x0 - at.x1) / (2 * char.h), (at.y2 + at.y3 - at.y0 - at.y1) / (2 * char.h)
    xx, yx = yy, -xy
    if abs(char.w) > NO_WIDTH:
        xx, yx = (
            (at.x1 + at.x2 - at.x0 - at.x3) / (2 * char.w),
            (at.y1 + at.y2 - at.y0 - at.y3) / (2 * char.w),
        )
    x, y = char.x + char.w / 2, char.y + char.h / 2
    to_x, to_y = (at.x0 + at.x1 + at.x2 + at.x3) / 4, (at.y0 + at.y1 + at.y2 + at.y3) / 4
    return Transform(xx, xy, yx, yy, to_x - xx * x - xy * y, to_y - yx * x - yy * y)


@inline
def shift_of(frame: Frame, draw: PlacedDraw, index: int) -> tuple[bool, float, float]:
    """Whether a character has only moved, and how far its first corner has."""
    at, char = frame.corners[draw.pose_row + index], draw.batch.chars[index]
    right, bottom = at.x0 + char.w, at.y0 + char.h
    across = abs(at.x1 - right) + abs(at.x2 - right) + abs(at.x3 - at.x0)
    down = abs(at.y1 - at.y0) + abs(at.y2 - bottom) + abs(at.y3 - bottom)
    return across + down < 1e-9, at.x0 - char.x, at.y0 - char.y


@inline
def at_rest(frame: Frame, draw: PlacedDraw, index: int) -> bool:
    only_moved, dx, dy = shift_of(frame, draw, index)
    return abs(dx) + abs(dy) < 1e-9 and only_moved


@inline
def twist_of(frame: Frame, draw: PlacedDraw, index: int) -> tuple[float, float]:
    """How far a character's corners are from making a parallelogram."""
    at = frame.corners[draw.pose_row + index]
    return at.x0 + at.x2 - at.x1 - at.x3, at.y0 + at.y2 - at.y1 - at.y3


@inline
def twist_at(frame: Frame, draw: PlacedDraw, index: int, x: float, y: float) -> tuple[float, float]:
    """How much further such corners take a point than the character's pose does."""
    char, (dx, dy) = draw.batch.chars[index], twist_of(frame, draw, index)
    share = ((x - char.x) / max(char.w, 1.0) - 0.5) * ((y - char.y) / char.h - 0.5)
    return share * dx, share * dy


@inline
def parting(one: Transform, other: Transform, x: float, y: float) -> tuple[float, float]:
    """How far from where `one` takes a point `other` does."""
    (from_x, from_y), (to_x, to_y) = moved(one, x, y), moved(other, x, y)
    return to_x - from_x, to_y - from_y


@inline
def scale_of(pose: Transform) -> float:
    return math.sqrt(abs(determinant(pose)))


@inline
def visibility(frame: Frame, draw: PlacedDraw, index: int, scale: float) -> float:
    """How much a character shows, by its opacity and its scale."""
    return min(frame.opacities[draw.pose_row + index], 1.0) * min(1.0, 2 * scale)


@inline
def smoothstep(start: float, end: float, value: float) -> float:
    """0 at `start` and 1 at `end`. NaN gives 0."""
    done = (value - start) / (end - start)
    return min(done, 1.0) ** 2 * (3 - 2 * min(done, 1.0)) if done > 0 else 0.0
