"""A glyph's curves, from HarfBuzz to arrays. Until `contours`, they are in the font's units with y up."""

import math
import struct
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
import pathops

from glyphfx.fonts.pen import read_curves
from glyphfx.fonts.source import Contours
from glyphfx.native.records.atlas import CLOSE, CUBIC, LINE, MOVE, QUAD

Outline = tuple[bytearray, list[float]]
"""Verbs, and the x and y of each point in turn."""

POINTS = {MOVE: 1, LINE: 1, QUAD: 2, CUBIC: 3, CLOSE: 0}
_FINE = 1000  # units per em, at which pathops' tolerances suit a glyph


def drawn(font: Any, glyph: int) -> Outline:
    """The curves as the font has them, which may overlap."""
    return read_curves(font, glyph)


def merged(font: Any, glyph: int) -> Outline:
    """The edge of the area that the glyph fills."""
    return simplified(path_of(font, glyph)) or drawn(font, glyph)  # if merging fails, overlaps remain


def union(shapes: list[Contours]) -> Contours | None:
    """The edge of the area that any of them fills, or None where it cannot be found."""
    if len(shapes) == 1:
        return shapes[0]
    return filled(shapes)


def filled(shapes: list[Contours]) -> Contours | None:
    """Their union, with all its outer contours running the same way."""
    path = pathops.Path()
    for shape in shapes:
        _add(path, shape.verbs.tolist(), (shape.points * (_FINE, -_FINE)).tolist())
    outline = simplified(path)
    return outline and contours(outline, 1 / _FINE)


def without_overlaps(outline: Outline) -> Outline:
    verbs, coordinates = outline
    _add(path := pathops.Path(), verbs, zip(coordinates[::2], coordinates[1::2], strict=True))
    return simplified(path) or outline


def _add(path: Any, verbs: Iterable[int], points: Iterable[Sequence[float]]) -> None:
    remaining = iter(points)
    for verb in verbs:
        path.add(verb, *islice(remaining, POINTS[verb]))


def simplified(path: Any) -> Outline | None:
    try:
        path.simplify(fix_winding=True, keep_starting_points=False)
    except pathops.PathOpsError:
        return None
    return bytearray(path.verbs), list(chain.from_iterable(path.points))


def overlaps(font: Any, glyph: int) -> bool:
    path = path_of(font, glyph)
    try:
        return bool(
            abs(pathops.simplify(path, keep_starting_points=False).area - path.area) > 1e-4 * path.area
        )
    except pathops.PathOpsError:
        return True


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
