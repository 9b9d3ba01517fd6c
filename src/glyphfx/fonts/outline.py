"""A glyph's curves, from HarfBuzz to arrays. An `Outline` is in the font's units with y up."""

import math
import struct
from itertools import chain, islice
from typing import Any

import numpy as np
import pathops

from glyphfx.fonts.flattening import flatten
from glyphfx.fonts.pen import read_curves
from glyphfx.fonts.source import Contours
from glyphfx.native.library import kernels
from glyphfx.native.records.atlas import CLOSE, CUBIC, LINE, MOVE, QUAD

Outline = tuple[bytearray, list[float]]
"""Verbs, and the x and y of each point in turn."""

POINTS = {MOVE: 1, LINE: 1, QUAD: 2, CUBIC: 3, CLOSE: 0}
_CHECKED_SIZE = 30  # pixels per em at which overlaps are looked for; a shallower one may be a 1000th of an em
_MOST_CHECKED = 1000  # segments; the check grows with their square
_FINE = 1000  # units per em, at which pathops' tolerances suit a glyph


def drawn(font: Any, glyph: int) -> Outline:
    """The curves as the font has them, which may overlap."""
    verbs, points, _ = read_curves(font, glyph, 1, 1)[0]
    return bytearray(verbs), points.ravel().tolist()


def read(font: Any, glyph: int) -> Contours:
    """The same in em."""
    unit = 1 / font.scale[1]
    return read_curves(font, glyph, unit, -unit)[0]


def merged(font: Any, glyph: int, shape: Contours | None = None) -> Contours:
    """The edge of the area that the glyph, read as `shape`, fills. If merging fails, overlaps remain."""
    shape = shape or read(font, glyph)
    edge = None if is_simple(shape) else simplified(path_of(font, glyph))
    return contours(edge, 1 / font.scale[1]) if edge else shape


def is_simple(shape: Contours) -> bool:
    """Whether it is known to need no merging, which costs several times as much as finding out."""
    segments = flatten(shape, _CHECKED_SIZE)
    count = len(segments)
    return count <= _MOST_CHECKED and kernels.is_simple(segments, count, np.empty((count + 1, 4), np.float32))


def union(shapes: list[Contours]) -> Contours | None:
    """The edge of the area that any of them fills, or None where it cannot be found."""
    if len(shapes) == 1:
        return shapes[0]
    return filled(shapes)


def filled(shapes: list[Contours]) -> Contours | None:
    """Their union, with all its outer contours running the same way."""
    path = pathops.Path()
    for shape in shapes:
        part = _path(shape)
        part.clockwise = False  # or where two overlap, they could cancel out
        path.addPath(part)
    outline = simplified(path)
    return outline and contours(outline, 1 / _FINE)


def between(shape: Contours, left: float, right: float) -> Contours:
    """The part of a convex shape from one x to another."""
    top, bottom = shape.points[:, 1].min() - 1, shape.points[:, 1].max() + 1
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    strip = Contours(np.array([MOVE, LINE, LINE, LINE, CLOSE], np.uint8), corners)
    outline = simplified(pathops.op(_path(shape), _path(strip), pathops.PathOp.INTERSECTION))
    return contours(outline, 1 / _FINE) if outline else shape


def _path(shape: Contours) -> Any:
    path, remaining = pathops.Path(), iter((shape.points * (_FINE, -_FINE)).tolist())
    for verb in shape.verbs.tolist():
        path.add(verb, *islice(remaining, POINTS[verb]))
    return path


def simplified(path: Any) -> Outline | None:
    try:
        path.simplify(fix_winding=True, keep_starting_points=False)
    except pathops.PathOpsError:
        return None
    return bytearray(path.verbs), list(chain.from_iterable(path.points))


def path_of(font: Any, glyph: int) -> Any:
    path = pathops.Path()
    font.draw_glyph_with_pen(glyph, path.getPen())  # a compiled pen, in which no interrupt is lost
    return path


def missing_box(step: float, advance: float) -> Outline:
    """What glyph 0 is drawn as, since a font's own may be empty or not look like a box.

    Its strokes run through the middles of squares with sides of `step`, six rows of them.
    """
    columns = round(advance // step)

    def corners(outset: float) -> list[float]:
        return [step * at for at in (0.5 - outset, 0.5 - outset, columns - 1.5 + outset, 5.5 + outset)]

    (left, bottom, right, top), (x0, y0, x1, y1) = corners(0.3), corners(-0.3)
    outside = [left, bottom, right, bottom, right, top, left, top]
    return bytearray([MOVE, LINE, LINE, LINE, CLOSE] * 2), [*outside, x0, y0, x0, y1, x1, y1, x1, y0]


def grid_step(font: Any) -> float:
    """The side in em of the squares that a pixel font is made of, or 0 for any other font."""
    samples = [drawn(font, glyph) for char in "Sags2" if (glyph := font.get_nominal_glyph(ord(char)))]
    if not samples or any(QUAD in verbs or CUBIC in verbs for verbs, _ in samples):
        return 0
    step: float = math.gcd(*(round(at) for _, points in samples for at in points)) / font.scale[0]
    return step if step >= 1 / 32 else 0


def contours(outline: Outline, unit: float) -> Contours:
    verbs, coordinates = outline
    # Packing is three times as fast as NumPy's reading of a list, and conjugating turns y over.
    points = np.frombuffer(struct.pack(f"{len(coordinates)}f", *coordinates), np.complex64).conj()
    scaled = points.view(np.float32)
    scaled *= unit
    return Contours(np.frombuffer(verbs, np.uint8), scaled.reshape(-1, 2))
