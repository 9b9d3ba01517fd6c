"""Where ink can get to: the moves of `Chars`, made with ranges in the place of values."""

from typing import Any

import numpy as np

from glyphfx.animation.cast import Cast, Column, Pivot, Values
from glyphfx.animation.chars import damped_scale, shearing

Range = tuple[Values, Values]
"""The two ends, in either order."""

_OUTWARD = np.array([-1, -1, 1, 1])
_BEARINGS = np.array([np.pi, -np.pi / 2, 0, np.pi / 2])
_AXIS = [0, 1, 0, 1]
LEFT, TOP, RIGHT, BOTTOM, RADIUS = range(5)


class Reach:
    """Bounds on each character's ink.

    A row of `bounds` has the box that turns and scales keep the ink in, its greatest distance from the
    character's centre, and how far moves carry each side of that box.
    """

    def __init__(self, cast: Cast, bounds: Column, intensity: float, pixel: bool) -> None:
        self.cast, self.bounds, self.intensity, self.pixel = cast, bounds, intensity, pixel
        self.progress = (1.0, 1.0)

    @classmethod
    def at_rest(cls, cast: Cast, boxes: Column, intensity: float, pixel: bool) -> "Reach":
        reach = cls(cast, np.zeros((len(boxes), 9)), intensity, pixel)
        reach.bounds[:, :4] = boxes
        reach.bounds[:, RADIUS] = np.abs(reach._corners("center")).max(axis=0)
        if np.count_nonzero(cast.angle):
            reach.turn(cast.angle, cast.angle, "center")
        return reach

    def part(self, rows: Column | None) -> "Reach":
        """A copy of some rows, or of all."""
        if rows is None:
            return Reach(self.cast, self.bounds.copy(), self.intensity, self.pixel)
        return Reach(Cast(self.cast.table[rows]), self.bounds[rows], self.intensity, self.pixel)

    def boxes(self) -> Column:
        return self.bounds[:, :4] + self.bounds[:, 5:]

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
        cast = self.cast
        # Ink outside that box, such as a glow, is swung further than its corners are.
        lever = np.maximum(self.bounds[:, RADIUS] / np.maximum(np.hypot(cast.half_w, cast.half_h), 1), 1)
        distance = distance * self.intensity * lever + 0.5 * self.pixel
        self.bounds[:, :4] += distance[:, None] * _OUTWARD
        self.bounds[:, RADIUS] += distance * 2**0.5

    def shift(self, x: Range, y: Range) -> None:
        for side, end in enumerate((np.minimum(*x), np.minimum(*y), np.maximum(*x), np.maximum(*y)), 5):
            self.bounds[:, side] += np.rint(end) if self.pixel else end

    def turn(self, start: Values, stop: Values, about: Pivot) -> None:
        """Each side goes as far as the arc of any corner comes towards it."""
        corners, pivot = self._corners(about), self.cast.pivot(about)
        middle, half = np.radians((start + stop) / 2), np.radians(abs(stop - start) / 2)
        off = np.abs((np.angle(corners) + (middle + np.pi) - _BEARINGS[:, None, None]) % (2 * np.pi) - np.pi)
        extent = (np.abs(corners) * np.cos(np.maximum(off - half, 0))).max(axis=1).T
        if about == "center":  # without this, each further turn would grow the box by its diagonal
            extent = np.minimum(extent, self.bounds[:, RADIUS, None])
        self.bounds[:, :4] = pivot.view(float).reshape(-1, 2)[:, _AXIS] + extent * _OUTWARD
        if about != "center":
            self.bounds[:, RADIUS] = np.abs(self._corners("center")).max(axis=0)

    def warp(self, ends: list[tuple[Any, Any]], about: Pivot) -> None:
        """Allow for `Chars.warp` with any p and q between those of `ends`."""
        corners = self._corners(about)
        points = np.concatenate([p * corners + q * corners.conj() for p, q in ends]) + self.cast.pivot(about)
        self.bounds[:, LEFT], self.bounds[:, RIGHT] = points.real.min(axis=0), points.real.max(axis=0)
        self.bounds[:, TOP], self.bounds[:, BOTTOM] = points.imag.min(axis=0), points.imag.max(axis=0)
        self.bounds[:, RADIUS] = np.abs(points - self.cast.pivot("center")).max(axis=0)

    def _corners(self, about: Pivot) -> Column:
        """(4, N) points, measured from the pivot."""
        sides = self.bounds.T
        return (
            sides[[LEFT, RIGHT, RIGHT, LEFT]]
            + 1j * sides[[TOP, TOP, BOTTOM, BOTTOM]]
            - self.cast.pivot(about)
        )
