"""Where canvas units land in the viewport."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.errors import StyleError
from glyphfx.geometry import PixelEdges, Point, Size
from glyphfx.limits import check_picture
from glyphfx.native.records.frame import ViewTransform

_FAR = 1e7  # canvas units; past this, 32-bit positions are too coarse to draw with
_OBLIQUE = 1.5 + 1 / 1.5  # one side is scaled by half as much again as the other


class Camera:
    """With no matrix, the box from (0, 0) to `size` fills the viewport."""

    def __init__(self, size: Any, matrix: Any = None) -> None:
        self.size = width, height = _checked_size(size)
        self.matrix = None if matrix is None else _checked_matrix(matrix)
        if self.matrix is None:
            x, y = 2 / (width or 1), -2 / (height or 1)  # a minimised window has no size
            rows: list[list[float]] = [[x, 0, 0, -1], [0, y, 0, 1], [0, 0, 1, 0], [0, 0, 0, 1]]
            corners: list[Point] = [(0, 0), (width, height)]
        else:
            rows = self.matrix.tolist()
            corners = _visible_polygon(rows)
        self.uniform = np.array(rows, np.float32).tobytes("F")
        self._plane = [(x, y, offset) for x, y, _, offset in rows]
        self.turns = any((rows[0][1], rows[1][0], *rows[3][:2]))
        """Whether it can show an upright edge aslant."""
        xs, ys = zip(*(corners or [(0, 0)]), strict=True)
        self.view: PixelEdges = (
            math.floor(min(xs)),
            math.floor(min(ys)),
            math.ceil(max(xs)),
            math.ceil(max(ys)),
        )
        self._least_w = max(min((_affine(self._plane[3], corner) for corner in corners), default=1), 1e-12)

    def view_transform(self, viewport: tuple[int, int]) -> ViewTransform | None:
        """From canvas units to the viewport's pixels, or None where a unit is exactly a pixel."""
        if self.matrix is None and viewport == self.size:
            return None
        (x_x, x_y, x), (y_x, y_y, y), _, (w_x, w_y, w) = self._plane
        across, down = viewport[0] / 2, viewport[1] / 2
        return ViewTransform(
            x=x * across, x_x=x_x * across, x_y=x_y * across,
            y=y * down, y_x=y_x * down, y_y=y_y * down,
            w=w, w_x=w_x, w_y=w_y,
            half_width=across, half_height=down, least_w=self._least_w,
        )  # fmt: skip


def affine_part(view: ViewTransform) -> dict[str, Any] | None:
    """As in a `Lookup`. None for an oblique view: in perspective, or so squashed as to need more samples."""
    if view.w_x or view.w_y or view.w <= 0:
        return None
    xx, xy, x, yx, yy, y = (
        each / view.w for each in (view.x_x, view.x_y, view.x, view.y_x, view.y_y, view.y)
    )
    if not xx * xx + xy * xy + yx * yx + yy * yy < _OBLIQUE * abs(xx * yy - xy * yx):
        return None
    return {"xx": xx, "xy": xy, "x": view.half_width + x, "yx": -yx, "yy": -yy, "y": view.half_height - y}


def _checked_size(size: Any) -> Size:
    try:
        width, height = size
        valid = width >= 0 and height >= 0
    except (TypeError, ValueError):
        valid = False
    if not valid:
        raise StyleError(f"a canvas's size is a width and a height of at least 0, not {size!r}")
    check_picture(max(width, height), 1)
    return width, height


def _checked_matrix(given: Any) -> NDArray[np.float64]:
    try:
        matrix = np.array(given, np.float64)
    except (TypeError, ValueError):
        matrix = np.zeros(0)
    if matrix.shape not in ((4, 4), (16,)) or not (abs(matrix) < 1e30).all():
        raise StyleError(
            f"a matrix is four rows of four finite numbers, or 16 in column order, not {given!r}"
        )
    matrix = matrix.reshape(4, 4, order="F") if matrix.ndim == 1 else matrix
    matrix.flags.writeable = False  # an edit in place would go unnoticed
    return matrix


def _affine(line: tuple[float, ...], point: Point) -> float:
    return line[0] * point[0] + line[1] * point[1] + line[2]


def _visible_polygon(rows: list[list[float]]) -> list[Point]:
    """The corners of the part of the canvas's plane that lies in the view volume."""
    # Sutherland-Hodgman: a huge square is clipped by each of the volume's six planes.
    polygon = [(-_FAR, -_FAR), (_FAR, -_FAR), (_FAR, _FAR), (-_FAR, _FAR)]
    for row in rows[:3]:
        for sign in (1, -1):
            side = tuple(rows[3][column] + sign * row[column] for column in (0, 1, 3))
            distances, kept = [_affine(side, point) for point in polygon], []
            for index, ((x, y), distance) in enumerate(zip(polygon, distances, strict=True)):
                (last_x, last_y), last_distance = polygon[index - 1], distances[index - 1]
                if (distance >= 0) != (last_distance >= 0):
                    share = distance / (distance - last_distance)
                    kept.append((x + (last_x - x) * share, y + (last_y - y) * share))
                if distance >= 0:
                    kept.append((x, y))
            polygon = kept
    return polygon
