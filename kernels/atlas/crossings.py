"""The edge of the area that self-crossing loops fill."""

import math
from typing import NamedTuple

from glyphfx.native.record import F32, Pointer, Record, record
from kernels.atlas.outlines import Segment, end_of, start_of, twice_area
from kernels.atlas.points import norm, unit
from kernels.language.functions import inline, kernel, routine
from kernels.language.memory import Address
from kernels.language.records import pointer_to, struct

_NUDGE = 1e-5  # em outward, so that a segment is buried neither by itself nor by one along it
_RUN = 8  # segments in a box


@record
class _Crossing(Record):
    along: F32
    winding: F32


@record
class _Box(Record):
    """Its centre, and a little over half its width and its height."""

    x: F32
    y: F32
    wide: F32
    tall: F32


@struct
class _Loops(NamedTuple):
    segments: Pointer[Segment]
    size: int
    boxes: Pointer[_Box]
    """One round each run of segments, which a line mostly misses whole."""
    crossings: Pointer[_Crossing]
    """Those of the last line."""
    nudge: float


_as_boxes, _as_crossings = pointer_to(_Box), pointer_to(_Crossing)
_CROSSING_SIZE = _Crossing.dtype.itemsize


@kernel
def exposed(segments: Pointer[Segment], count: int, spare: Address, out: Pointer[Segment], room: int) -> int:
    """Counts the parts of segments with no ink outside them, and writes those that there is room for."""
    loops, found = _loops(segments, count, spare), 0
    for index in range(count):
        origin, end = start_of(segments[index]), end_of(segments[index])
        way, length, start = unit(end - origin), norm(end - origin), 0.0
        if length < _NUDGE:
            continue
        winding, crossed = _cross(loops, origin - way * 1j * loops.nudge, way, length)
        for number in range(crossed + 1):
            stop = min(float(loops.crossings[number].along), length) if number < crossed else length
            if winding == 0 and stop - start > 8 * _NUDGE:
                if found < room:
                    part, first, last = out[found], origin + way * start, origin + way * stop
                    part.x0, part.y0, part.x1, part.y1 = first.real, first.imag, last.real, last.imag
                found += 1
            if number < crossed:
                start, winding = max(start, stop), winding + loops.crossings[number].winding
    return found


@kernel
def is_simple(segments: Pointer[Segment], count: int, spare: Address) -> bool:
    """Whether each segment has ink on one side of it and none on the other, and all have it on the same."""
    loops, is_first = _loops(segments, count, spare), True
    for index in range(count):
        start, end = start_of(segments[index]), end_of(segments[index])
        is_first |= start != end_of(segments[max(index - 1, 0)])
        if norm(end - start) > 32 * _NUDGE:
            if not _is_clear(loops, start, end, loops.nudge):
                return False
            if is_first and _is_clear(loops, start, end, -loops.nudge):
                return False
            is_first = False
    return True


@routine
def _loops(segments: Pointer[Segment], count: int, spare: Address) -> _Loops:
    """`spare` has the room of one more segment than there are."""
    boxes = _as_boxes(spare + count * _CROSSING_SIZE)
    for first in range(0, count, _RUN):
        left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
        for index in range(first, min(first + _RUN, count)):
            s = segments[index]
            left, right = min(left, min(s.x0, s.x1)), max(right, max(s.x0, s.x1))
            top, bottom = min(top, min(s.y0, s.y1)), max(bottom, max(s.y0, s.y1))
        box, slack = boxes[first // _RUN], _NUDGE * (1 + max(max(-left, right), max(-top, bottom)))
        box.x, box.y = (left + right) / 2, (top + bottom) / 2
        box.wide, box.tall = (right - left) / 2 + slack, (bottom - top) / 2 + slack
    nudge = math.copysign(_NUDGE, twice_area(segments, count))
    return _Loops(segments, count, boxes, _as_crossings(spare), nudge)


@inline
def _is_clear(loops: _Loops, start: complex, end: complex, nudge: float) -> bool:
    """Whether no ink lies just to one side of a segment, short of the corners at its ends."""
    way, length = unit(end - start), norm(end - start)
    winding, crossed = _cross(loops, start - way * 1j * nudge, way, length)
    for number in range(crossed):
        if loops.crossings[number].along < 12 * _NUDGE:
            winding += loops.crossings[number].winding
        elif loops.crossings[number].along < length - 12 * _NUDGE:
            return False
    return winding == 0


@routine
def _cross(loops: _Loops, start: complex, way: complex, length: float) -> tuple[float, int]:
    """Lists the crossings of a stretch of line, in order. Gives the winding at its start, and how many."""
    x, y, ux, uy, winding, crossed = start.real, start.imag, way.real, way.imag, 0.0, 0
    for first in range(0, loops.size, _RUN):
        box = loops.boxes[first // _RUN]
        aside = abs((box.y - y) * ux - (box.x - x) * uy) - box.tall * abs(ux) - box.wide * abs(uy)
        ahead = (box.x - x) * ux + (box.y - y) * uy - box.wide * abs(ux) - box.tall * abs(uy)
        if max(aside, ahead - length) > 0:
            continue
        for index in range(first, min(first + _RUN, loops.size)):
            s = loops.segments[index]
            a, b = (s.y0 - y) * ux - (s.x0 - x) * uy, (s.y1 - y) * ux - (s.x1 - x) * uy
            if (a > 0) != (b > 0):
                t = a / (a - b)
                along = (s.x0 - x + t * (s.x1 - s.x0)) * ux + (s.y0 - y + t * (s.y1 - s.y0)) * uy
                if along < 0:
                    winding += 1 if a > 0 else -1
                elif along < length:
                    _insert(loops.crossings, crossed, along, 1 if a > 0 else -1)
                    crossed += 1
    return winding, crossed


@inline
def _insert(crossings: Pointer[_Crossing], count: int, along: float, winding: int) -> None:
    at = count
    while at > 0 and crossings[at - 1].along > along:
        crossings[at] = crossings[at - 1]
        at -= 1
    crossings[at].along, crossings[at].winding = along, winding
