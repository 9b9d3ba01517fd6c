"""A shape grown with mitred or bevelled corners, as a stroke of twice that width grows it in SVG."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from glyphfx.atlas.corners import Polygons
from glyphfx.atlas.segments import Segments
from glyphfx.limits import JOINED_EDGE
from glyphfx.native.library import kernels


class Stroke(NamedTuple):
    area: Segments
    """Loops that cross themselves, and fill the grown shape by the non-zero rule."""
    edge: Segments
    """The parts of them that are not buried in it."""


def stroke(polygons: Polygons, width: float, miter_limit: float, tolerance: float) -> Stroke:
    """Lengths are in em. A corner whose miter would pass the limit is bevelled."""
    loops = [loop for loop in polygons.loops if len(loop) > 2]
    JOINED_EDGE.check(sum(map(len, loops)))
    # From here on, the inside lies to the right on screen and a convex corner turns by a positive angle.
    flip = (
        sum((a.conjugate() * b).imag for loop in loops for a, b in zip(loop[-1:] + loop, loop, strict=False))
        < 0
    )
    pen = _Pen(width, miter_limit, math.sqrt(8 * min(tolerance / width, 0.02)))
    ends: list[complex] = []
    for loop in loops:
        points = []
        order = loop[::-1] if flip else loop
        for before, point, after in zip(order[-1:] + order, order, order[1:] + order[:1], strict=False):
            into, out = _unit(point - before), _unit(after - point)
            if corner := polygons.corners.get(point):
                enters, leaves = (-corner[1], -corner[0]) if flip else corner
                normals = pen.corner(into, enters, leaves, out)
            else:
                normals = pen.round(into, out)
            points += [point - 1j * width * each for each in (into, *normals)]
        for pair in zip(points[-1:] + points, points, strict=False):
            ends += pair
    area = np.array(ends, np.complex64).view(np.float32).reshape(-1, 4)
    return Stroke(area, _exposed(area))


class _Pen(NamedTuple):
    """Its joins give the points after their first, in widths from the vertex and a quarter turn on."""

    width: float
    miter_limit: float
    step: float
    """Radians between the points of an arc."""

    def round(self, into: complex, out: complex) -> Iterator[complex]:
        turn = cmath.phase(out / into)
        if turn < -1e-4:
            yield 0  # by way of the vertex, or a short side would leave a hole
        steps = math.ceil(turn / self.step)
        yield from (into * cmath.rect(1, turn * number / steps) for number in range(1, steps))
        if abs(turn) > 1e-4:
            yield out

    def corner(self, into: complex, enters: complex, leaves: complex, out: complex) -> Iterator[complex]:
        """The sides run `into` and `out`, and the curves that they stand for `enters` and `leaves`."""
        if cmath.phase(out / into) <= 0 or cmath.phase(leaves / enters) <= 0:
            yield from self.round(into, out)
            return
        yield from self.round(into, enters)
        middle = (enters + leaves) / 2
        if abs(middle) * self.miter_limit >= 1 - 1e-6:
            yield middle / abs(middle) ** 2
        yield leaves
        yield from self.round(leaves, out)


def _unit(step: complex) -> complex:
    return step / abs(step) if step else 1


def _exposed(area: Segments) -> Segments:
    crossings, edge = np.empty((len(area), 2), np.float32), np.empty((2 * len(area), 4), np.float32)
    while (count := kernels.exposed(area, len(area), crossings, edge, len(edge))) > len(edge):
        edge = np.empty((count, 4), np.float32)
    return edge[:count]
