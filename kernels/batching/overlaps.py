"""Where an appearance or exit pushes letters over one another, the later ones get a stack of their own.

They do so by reserving their outline's place in each pass in front of it, so no pass is added. How firmly
follows how far they overlap, and so falls smoothly to nothing as they land.
"""

from typing import NamedTuple

from glyphfx.native.records.draw_list import LANDING, LONGEST_UNIT, NO_WIDTH, OVERLAPPING, TOUCHING
from glyphfx.native.records.frame import Frame
from kernels.batching.placing import PlacedDraw, nearest
from kernels.batching.poses import parting, pose_of, smoothstep
from kernels.language.functions import inline, routine
from kernels.language.records import struct


@struct
class Unit(NamedTuple):
    """Characters that move as one, and how firmly they lie over all before them, from 0 to 1."""

    first: int
    stop: int
    lift: float


@routine
def unit_before(frame: Frame, draw: PlacedDraw, end: int) -> Unit:
    """The last to start before `end`. A word's unit runs on past letters that only sway within it."""
    for first in range(end - 1, draw.options.first, -1):
        lift = _lift(frame, draw, first)
        if lift > 0:
            stop, last = end, min(first + LONGEST_UNIT, draw.options.stop, draw.batch.char_count)
            while stop < last and _lift(frame, draw, stop) < lift:
                stop += 1
            return Unit(first, min(stop, last), lift)
    return Unit(draw.options.first, end, 0.0)


@inline
def _lift(frame: Frame, draw: PlacedDraw, index: int) -> float:
    """By how far a character is pushed back along its line, or up, against the one before it."""
    previous = _previous(draw, index)
    flight = max(frame.flights[draw.pose_row + index], frame.flights[draw.pose_row + previous])
    if previous == index or not flight > 0:
        return 0.0
    char, before = draw.batch.chars[index], draw.batch.chars[previous]
    own, other = pose_of(frame, draw, index), pose_of(frame, draw, previous)
    onward, x = (1, char.x) if char.x >= before.x else (-1, char.x + char.w)
    (top, up), (bottom, _) = parting(own, other, x, char.y), parting(own, other, x, char.y + char.h)
    below_a_line = char.y > draw.batch.chars[0].y + draw.batch.chars[0].h / 2
    overlap = max(onward * top, onward * bottom, up * below_a_line) / char.size
    lift = min(flight / LANDING, 1.0) * smoothstep(TOUCHING, OVERLAPPING, overlap)
    return nearest(lift) if draw.pixel else lift


@inline
def _previous(draw: PlacedDraw, index: int) -> int:
    """The last one before it with a width, or itself. A line break's corners hide how it is stretched."""
    if abs(draw.batch.chars[index].w) > NO_WIDTH:
        for previous in range(index - 1, draw.options.first - 1, -1):
            if abs(draw.batch.chars[previous].w) > NO_WIDTH:
                return previous
    return index
