"""A picture's edge as polygons, and the vertices of those that are corners and not steps along a curve."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.fonts.flattening import Segments

_TINY = 2e-5  # em: a shorter step has no direction
_TRACED_CORNER = 0.55  # radians
_SHARPEST = 0.3  # radians between a corner's arms; the sides of a thin line would meet far beyond its end
_BLUR = 1.25  # a picture's pixels, over which it rounds a corner

Points = NDArray[np.complex128]
Corners = dict[complex, tuple[complex, complex]]
"""By its place, the directions in which the edge enters and leaves each corner."""


class Polygons(NamedTuple):
    """Each loop's segments come in order."""

    segments: Segments
    tangents: Segments
    """For each segment, the edge's own directions at its two ends, or 0 where there is no corner."""


def traced_polygons(segments: Segments, pixel: float) -> Polygons:
    """A picture's edge, with the corners that its pixels of `pixel` em have blunted made sharp again."""
    corners: Corners = {}
    return _polygons(
        [_sharpened(np.array(loop), _BLUR * pixel, corners) for loop in _loops(segments)], corners
    )


def pixel_polygons(segments: Segments, origin: complex, pixel: float) -> Polygons:
    """A picture's edge along the sides of its pixels."""
    loops, corners = [], Corners()
    for loop in map(np.array, _loops(segments)):
        points = origin + np.round(((loop + np.roll(loop, -1)) / 2 - origin) / pixel) * pixel
        points = points[points != np.roll(points, 1)]
        out = np.roll(points, -1) - points
        out /= abs(out)
        loops.append(points.tolist())
        for point, into, onward in zip(points.tolist(), np.roll(out, 1).tolist(), out.tolist(), strict=True):
            if (into.conjugate() * onward).imag > 0.5:
                corners[point] = into, onward
    return _polygons(loops, corners)


def _polygons(loops: list[list[complex]], corners: Corners) -> Polygons:
    sides = [side for loop in loops for side in zip(loop, loop[1:] + loop[:1], strict=True)]
    tangents = [(corners.get(start, (0, 0))[1], corners.get(end, (0, 0))[0]) for start, end in sides]
    return Polygons(
        *(np.array(each, np.complex64).view(np.float32).reshape(-1, 4) for each in (sides, tangents))
    )


def _loops(segments: Segments) -> list[list[complex]]:
    """Segments in any order, joined end to start."""
    onward: dict[complex, list[complex]] = {}
    for start, end in segments.view(np.complex64)[::-1].tolist():
        onward.setdefault(start, []).append(end)
    loops = []
    for point in onward:
        loop: list[complex] = []
        while onward.get(point):
            if not loop or abs(point - loop[-1]) > _TINY:
                loop.append(point)
            point = onward[point].pop()
        if len(loop) > 1 and abs(loop[-1] - loop[0]) <= _TINY:
            loop.pop()
        if len(loop) > 2:
            loops.append(loop)
    return loops


def _sharpened(points: Points, blur: float, corners: Corners) -> list[complex]:
    """A corner is a turn between two straight arms, and lies where they meet. It is added to `corners`."""
    ends = abs(np.roll(points, -1) - points).cumsum()
    along, length = np.append(0, ends[:-1]), ends[-1]
    if length < 16 * blur:
        return list(points.tolist())
    reach = np.array([-5, -3, -1, 1, 3, 5])[:, None] * blur
    at = np.interp(along + reach, along, points, period=length)
    far_in, near_in, _, near_out, far_out = np.diff(at, axis=0)
    turn, bend = abs(np.angle(near_out * near_in.conj())), abs(np.angle(far_out * far_in.conj()))
    found = (turn > _TRACED_CORNER) & (abs(bend - turn) < 0.35 * turn)
    # The tip is the point that stands furthest from the chord between the arms.
    height = abs(points - (at[1] + at[4]) / 2)
    points, kept, free = points.copy(), np.ones(len(points), bool), np.ones(len(points), bool)
    for index in sorted(np.flatnonzero(found).tolist(), key=lambda each: -height[each]):
        into, out = complex(far_in[index] + near_in[index]), complex(near_out[index] + far_out[index])
        if not free[index] or not (cross := (into.conjugate() * out).imag):
            continue
        tip = complex(at[2, index] + into * ((at[3, index] - at[2, index]).conjugate() * out).imag / cross)
        # Pixels blunt a sharper corner more. One that is blunter still was drawn round.
        opening = max(abs(into / abs(into) + out / abs(out)), _SHARPEST)
        if abs(tip - points[index]) * opening < 1.1 * blur:
            apart = abs((along - along[index] + length / 2) % length - length / 2)
            kept &= apart > 2 * blur
            free &= apart > 4 * blur
            points[index], kept[index] = tip, True
            corners[tip] = into / abs(into), out / abs(out)
    return list(points[kept].tolist())
