"""Bounds on animated ink: the transforms of `Chars` in interval arithmetic, with ranges for values."""

from typing import Any

import numpy as np

from glyphfx.animation.chars import damped_scale, shearing
from glyphfx.animation.rest_pose import Column, Pivot, RestPose, Values

Range = tuple[Values, Values]
"""The two ends, in either order."""

_OUTWARD = np.array([-1, -1, 1, 1])
_SIDE_ANGLES = np.array([np.pi, -np.pi / 2, 0, np.pi / 2])
_AXIS = [0, 1, 0, 1]
LEFT, TOP, RIGHT, BOTTOM, RADIUS = range(5)


class MotionBounds:
    """Bounds on each character's ink.

    A row of `table` has the box that holds the ink under rotation and scaling, the ink's greatest distance
    from the character's centre, and how far translation carries each side of that box.
    """

    def __init__(self, rest: RestPose, table: Column, intensity: float, pixel: bool) -> None:
        self.rest, self.table, self.intensity, self.pixel = rest, table, intensity, pixel
        self.progress = (1.0, 1.0)

    @classmethod
    def at_rest(cls, rest: RestPose, boxes: Column, intensity: float, pixel: bool) -> "MotionBounds":
        bounds = cls(rest, np.zeros((len(boxes), 9)), intensity, pixel)
        bounds.table[:, :4] = boxes
        bounds.table[:, RADIUS] = np.abs(bounds._corners("center")).max(axis=0)
        if np.count_nonzero(rest.angle):
            bounds.turn(rest.angle, rest.angle, "center")
        return bounds

    def subset(self, rows: Column | None) -> "MotionBounds":
        """A copy of some rows, or of all."""
        if rows is None:
            return MotionBounds(self.rest, self.table.copy(), self.intensity, self.pixel)
        return MotionBounds(RestPose(self.rest.table[rows]), self.table[rows], self.intensity, self.pixel)

    def boxes(self) -> Column:
        return self.table[:, :4] + self.table[:, 5:]

    def move(self, x: Range = (0, 0), y: Range = (0, 0)) -> None:
        k = self.intensity
        self.shift((x[0] * k, x[1] * k), (y[0] * k, y[1] * k))

    def rotate(self, degrees: Range, about: Pivot = "center") -> None:
        self.turn(degrees[0] * self.intensity, degrees[1] * self.intensity, about)

    def scale(self, x: Range, y: Range | None = None, about: Pivot = "center") -> None:
        across, down = ([damped_scale(end, self.intensity) for end in ends] for ends in (x, y or x))
        self.warp([((a + b) / 2, (a - b) / 2) for a in across for b in down], about)

    def shear(self, slope: Range, about: Pivot = "center") -> None:
        self.warp([shearing(end * self.intensity) for end in slope], about)

    def grow(self, distance: Values) -> None:
        """Allow for any motion that takes no corner of the character's box further, along x or y."""
        rest = self.rest
        # Ink outside that box, such as a glow, is swung further than its corners are.
        lever = np.maximum(self.table[:, RADIUS] / np.maximum(np.hypot(rest.half_w, rest.half_h), 1), 1)
        distance = distance * self.intensity * lever + 0.5 * self.pixel
        self.table[:, :4] += distance[:, None] * _OUTWARD
        self.table[:, RADIUS] += distance * 2**0.5

    def shift(self, x: Range, y: Range) -> None:
        for side, end in enumerate((np.minimum(*x), np.minimum(*y), np.maximum(*x), np.maximum(*y)), 5):
            self.table[:, side] += np.rint(end) if self.pixel else end

    def turn(self, start: Values, stop: Values, about: Pivot) -> None:
        """Allow for any rotation from `start` to `stop` degrees: the box grows to hold each corner's arc."""
        corners, pivot = self._corners(about), self.rest.pivot(about)
        middle, half = np.radians((start + stop) / 2), np.radians(abs(stop - start) / 2)
        off = np.abs(
            (np.angle(corners) + (middle + np.pi) - _SIDE_ANGLES[:, None, None]) % (2 * np.pi) - np.pi
        )
        extent = (np.abs(corners) * np.cos(np.maximum(off - half, 0))).max(axis=1).T
        if about == "center":  # without this, each further rotation would grow the box by its diagonal
            extent = np.minimum(extent, self.table[:, RADIUS, None])
        self.table[:, :4] = pivot.view(float).reshape(-1, 2)[:, _AXIS] + extent * _OUTWARD
        if about != "center":
            self.table[:, RADIUS] = np.abs(self._corners("center")).max(axis=0)

    def warp(self, ends: list[tuple[Any, Any]], about: Pivot) -> None:
        """Allow for `Chars.warp` with any p and q between those of `ends`."""
        corners = self._corners(about)
        points = np.concatenate([p * corners + q * corners.conj() for p, q in ends]) + self.rest.pivot(about)
        self.table[:, LEFT], self.table[:, RIGHT] = points.real.min(axis=0), points.real.max(axis=0)
        self.table[:, TOP], self.table[:, BOTTOM] = points.imag.min(axis=0), points.imag.max(axis=0)
        self.table[:, RADIUS] = np.abs(points - self.rest.pivot("center")).max(axis=0)

    def _corners(self, about: Pivot) -> Column:
        """(4, N) points, measured from the pivot."""
        sides = self.table.T
        return (
            sides[[LEFT, RIGHT, RIGHT, LEFT]]
            + 1j * sides[[TOP, TOP, BOTTOM, BOTTOM]]
            - self.rest.pivot(about)
        )
