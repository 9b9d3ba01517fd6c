"""Vector shapes that are not from a font, as sources of one glyph."""

import math
import re

import numpy as np
import pathops

from glyphfx.digest import digest
from glyphfx.errors import StyleError
from glyphfx.fonts.source import Contours
from glyphfx.geometry import Point, Size
from glyphfx.limits import PATH_DATA
from glyphfx.native.records.atlas import CLOSE, CUBIC, LINE, MOVE

_HANDLE = 0.4477  # how far from the corner a quarter circle's control points lie, in radii
_FOREIGN = re.compile(r"[^MmZzLlHhVvCcSsQqTtAa\deE.,+\-\s]", re.ASCII)
_FINE = 4096  # Skia merges overlaps best at about this size


class PathSource:
    """Contours in pixels, with their top left at the pen."""

    def __init__(self, contours: Contours, size: Size, em: float = 0) -> None:
        self.size, self.em = size, em or max(*size, 1)
        self.ink = 0.0, 0.0, size[0] / self.em, size[1] / self.em
        self._contours = contours._replace(points=(contours.points / self.em).astype(np.float32))
        self.key = digest(contours.verbs.tobytes(), self._contours.points.tobytes())

    def shape(self, glyph: int, size: float) -> Contours:
        return self._contours


def rounded_box(left: float, right: float, height: float, radii: Size) -> Contours:
    (x, y), (near_x, near_y) = radii, (radii[0] * _HANDLE, radii[1] * _HANDLE)
    points = (
        left, y, left, near_y, left + near_x, 0, left + x, 0,
        right - x, 0, right - near_x, 0, right, near_y, right, y,
        right, height - y, right, height - near_y, right - near_x, height, right - x, height,
        left + x, height, left + near_x, height, left, height - near_y, left, height - y,
    )  # fmt: skip
    return Contours(np.array([MOVE, CUBIC, *[LINE, CUBIC] * 3, CLOSE], np.uint8), np.reshape(points, (-1, 2)))


def rect_path(size: Size, radius: float) -> PathSource:
    radius = min(radius, size[0] / 2, size[1] / 2)
    return PathSource(rounded_box(0, *size, (radius, radius)), size)


def ellipse_path(size: Size) -> PathSource:
    return PathSource(rounded_box(0, *size, (size[0] / 2, size[1] / 2)), size)


def svg_path(path: str, fill_rule: str) -> PathSource:
    """The area that SVG path data fills. As in SVG, open subpaths are closed."""
    area = _parse(path)
    left, top, right, bottom = area.controlPointBounds or (0, 0, 0, 0)
    if not 0 < (span := max(right - left, bottom - top)) < math.inf:
        raise StyleError(f"the path {path[:60]!r} encloses nothing")
    area = area.transform(_FINE / span, 0, 0, _FINE / span, -left * _FINE / span, -top * _FINE / span)
    area.fillType = pathops.FillType.EVEN_ODD if fill_rule == "evenodd" else pathops.FillType.WINDING
    try:
        area.simplify(fix_winding=True, keep_starting_points=False)
    except pathops.PathOpsError:
        raise StyleError(f"the path {path[:60]!r} crosses itself in a way that cannot be resolved") from None
    if not len(area):
        raise StyleError(f"the path {path[:60]!r} encloses nothing")
    left, top, right, bottom = area.bounds
    points = (np.array(area.points) - (left, top)) * (span / _FINE)
    size = round((right - left) * span / _FINE, 3), round((bottom - top) * span / _FINE, 3)
    return PathSource(Contours(np.array(area.verbs, np.uint8), points), size)


def path_steps(data: str) -> list[tuple[str, tuple[Point, ...]]]:
    """SVG path data as calls of a fontTools pen, with absolute points, and with its arcs as curves."""
    from fontTools.pens.recordingPen import RecordingPen
    from fontTools.svgLib.path import parse_path

    PATH_DATA.check(len(data))
    if foreign := _FOREIGN.search(data):  # which the parser would pass over
        raise StyleError(
            f"{foreign[0]!r}, at {foreign.start()}, is not SVG path data; give a path's `d` alone"
        )
    if data.lstrip()[:1] not in "Mm":
        raise StyleError(f"bad SVG path data: it starts with an M, unlike {data[:60]!r}")
    steps = RecordingPen()
    try:
        parse_path(" ".join(data.split()), steps)
    except (ValueError, IndexError, ArithmeticError) as error:
        raise StyleError(f"bad SVG path data: {str(error)[:120]}") from None
    return list(steps.value)


def _parse(data: str) -> pathops.Path:
    pen = (path := pathops.Path()).getPen()
    for step, points in path_steps(data):
        getattr(pen, "closePath" if step == "endPath" else step)(*points)
    return path
