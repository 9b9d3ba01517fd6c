"""A plate whose curve holds still is baked bent, in a few overlapping parts that keep their masks."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from glyphfx.animation.rest_pose import Column
from glyphfx.batching.panels import BOX_EM
from glyphfx.batching.rounded_box import RoundedBox
from glyphfx.digest import digest
from glyphfx.fonts.flattening import flatten
from glyphfx.fonts.source import Contours
from glyphfx.geometry import Edges
from glyphfx.native.records.atlas import CLOSE, LINE, MOVE

_STRAY = 0.01  # pixels between a curve and its chords
_OVERLAP = 4  # pixels at least that a part reaches under each neighbour
_SHORTEST = 40  # pixels


class Polygon(NamedTuple):
    """A source whose only shape has these corners, which are pairs of 32-bit floats in `BOX_EM`."""

    corners: bytes

    @property
    def key(self) -> int:
        return digest(self.corners)

    def shape(self, glyph: int, size: float) -> Contours:
        points = np.frombuffer(bytearray(self.corners), np.float32).reshape(-1, 2)
        return Contours(np.array([MOVE, *[LINE] * (len(points) - 1), CLOSE], np.uint8), points)


def bent_parts(
    box: RoundedBox, bend: Callable[[Column], Column], radius: float, border: float, ring: int | None
) -> Iterator[tuple[complex, Polygon, Edges]]:
    """Each part's pen, on a whole pixel, with its shape and the edges of that.

    `bend` takes points of the box, x + iy, to the layout, along a curve that is no tighter than `radius`.
    With `ring`, the box is that long, and its ends run into each other.
    """
    overlap, length = 2 * math.ceil(border) + _OVERLAP, ring or box.width
    # Short parts lie closer in their bounds, and long ones overlap less.
    wanted = min(max(_SHORTEST, 2.5 * math.sqrt(overlap * box.height)), radius)
    count = max(1, int(length / max(wanted, box.radius + overlap)))
    for start, end in pairwise(np.linspace(0, length, count + 1).tolist()):
        opens, closes = not ring and start == 0, not ring and end == length
        outline = _outline(box, start - overlap * (not opens), end + overlap * (not closes), opens, closes)
        points = bend(_subdivided(outline, math.sqrt(8 * _STRAY * radius)))
        pen = complex(math.floor(points.real.min()), math.floor(points.imag.min()))
        points = ((points - pen) / BOX_EM).astype(np.complex64)
        edges = points.real.min(), points.imag.min(), points.real.max(), points.imag.max()
        yield pen, Polygon(points.tobytes()), edges


def _outline(box: RoundedBox, left: float, right: float, opens: bool, closes: bool) -> Column:
    """Of the box from one x to another, with round corners only where it opens and closes."""
    shape, square = box.between(left, right), box._replace(radius=0).between(left, right)
    rounded = np.repeat([opens, closes, closes, opens], 4)[:, None]
    segments = flatten(shape._replace(points=np.where(rounded, shape.points, square.points)), 3 * BOX_EM)
    return (segments[:, 0] + 1j * segments[:, 1].astype(float)) * BOX_EM


def _subdivided(corners: Column, step: float) -> Column:
    """A polygon with further corners, so that no side is longer than `step` in x."""
    sides = np.append(corners[1:], corners[0]) - corners
    counts = np.maximum(np.ceil(abs(sides.real) / step), 1).astype(int)
    places = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    return corners.repeat(counts) + (sides / counts).repeat(counts) * places
