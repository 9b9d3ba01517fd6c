"""The edge of the area that self-crossing loops fill."""

import math

from glyphfx.native.record import F32, Pointer, Record, record
from kernels.atlas.outlines import Segment
from kernels.language.functions import inline, kernel

_NUDGE = 1e-5  # em outward, so that a segment is buried neither by itself nor by one along it


@record
class _Crossing(Record):
    along: F32
    winding: F32


@kernel
def exposed(
    segments: Pointer[Segment], count: int, crossings: Pointer[_Crossing], out: Pointer[Segment], room: int
) -> int:
    """Counts the parts of segments with no ink to their left, and writes those that there is room for."""
    found = 0
    for index in range(count):
        s = segments[index]
        ex, ey = float(s.x1) - s.x0, float(s.y1) - s.y0
        length = math.sqrt(ex * ex + ey * ey)
        if length < _NUDGE:
            continue
        ux, uy = ex / length, ey / length
        crossed = _cross(segments, count, s.x0 + uy * _NUDGE, s.y0 - ux * _NUDGE, ux, uy, crossings)
        start, winding = 0.0, 0.0
        for number in range(crossed + 1):
            stop = min(float(crossings[number].along), length) if number < crossed else length
            if winding == 0 and stop - start > 8 * _NUDGE:
                if found < room:
                    part = out[found]
                    part.x0, part.y0 = s.x0 + ux * start, s.y0 + uy * start
                    part.x1, part.y1 = s.x0 + ux * stop, s.y0 + uy * stop
                found += 1
            if number < crossed:
                start, winding = max(start, stop), winding + crossings[number].winding
    return found


@inline
def _cross(
    segments: Pointer[Segment], count: int, x: float, y: float, ux: float, uy: float, out: Pointer[_Crossing]
) -> int:
    """Lists where the segments cross the line through (x, y), in order along it."""
    crossed = 0
    for index in range(count):
        s = segments[index]
        a, b = (s.y0 - y) * ux - (s.x0 - x) * uy, (s.y1 - y) * ux - (s.x1 - x) * uy
        if (a > 0) != (b > 0):
            t, at = a / (a - b), crossed
            along = (s.x0 - x + t * (s.x1 - s.x0)) * ux + (s.y0 - y + t * (s.y1 - s.y0)) * uy
            while at > 0 and out[at - 1].along > along:
                out[at].along, out[at].winding = out[at - 1].along, out[at - 1].winding
                at -= 1
            out[at].along, out[at].winding = along, 1 if a > 0 else -1
            crossed += 1
    return crossed
