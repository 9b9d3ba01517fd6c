"""A shape grown with mitred or bevelled corners, as a stroke of twice that width grows it in SVG."""

import math
from typing import NamedTuple

import numpy as np

from glyphfx.atlas.corners import Polygons
from glyphfx.fonts.flattening import Segments, bounds, collect
from glyphfx.geometry import Edges
from glyphfx.limits import JOINED_EDGE
from glyphfx.native.library import kernels


class Stroke(NamedTuple):
    area: Segments
    """Loops that cross themselves, and fill the grown shape by the non-zero rule."""
    edge: Segments
    """The parts of them that are not buried in it."""
    box: Edges | None


def stroke(polygons: Polygons, width: float, miter_limit: float, tolerance: float) -> Stroke:
    """Lengths are in em. A corner whose miter would pass the limit is bevelled."""
    JOINED_EDGE.check(count := len(polygons.segments))
    step = math.sqrt(8 * min(tolerance / width, 0.02))
    area = collect(kernels.stroke, 4 * count, *polygons, count, width, miter_limit, step)
    spare = np.empty((len(area) + 1, 4), np.float32)
    return Stroke(area, collect(kernels.exposed, 2 * len(area), area, len(area), spare), bounds(area[:, :2]))
