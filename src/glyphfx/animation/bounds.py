"""Bounds on animated ink: the motions of a trace, with ranges for values."""

from collections.abc import Iterator

import numpy as np

from glyphfx.animation.ranges import Range, Ranges, product
from glyphfx.animation.rest_pose import Column, RestPose, Values
from glyphfx.animation.tracing import Deform, Shift, Trace, Turn
from glyphfx.animation.transforms import BLUR_REACH, complex_pivot

_OUTWARD = np.array([-1, -1, 1, 1])
_SIDE_ANGLES = np.array([np.pi, -np.pi / 2, 0, np.pi / 2])
_AXIS = [0, 1, 0, 1]
LEFT, TOP, RIGHT, BOTTOM, RADIUS = range(5)


def ink_spread(trace: Trace, units: Column) -> Iterator[tuple[str, Column]]:
    """For each channel that spreads ink, how far it can to the left, above, to the right and below."""
    ranges, tapers = Ranges(units), [value for _, name, value in trace.writes if name == "taper"]
    for _, name, value in trace.writes:
        if name in ("blur", "sway", "lift"):
            with np.errstate(all="ignore"):
                low, high = (np.broadcast_to(end, units.shape[1])[:, None] for end in ranges(value))
            most = np.maximum(-low, high)
            if name == "blur":
                yield name, np.where(most > 0, 1 + BLUR_REACH * most, 0)
            elif name == "sway":
                yield name, most * (1, 0, 1, 0)
            elif all(taper.equals(1) for taper in tapers):  # it only rises
                yield name, np.maximum(high * (0, 1, 0, 0), -low * (0, 0, 0, 1))
            else:
                yield name, most * (0, 1, 0, 1)


class MotionBounds:
    """Bounds on each character's ink.

    A row of `table` has the box that holds the ink under rotation and scaling, the ink's greatest distance
    from the character's centre, and how far translation carries each side of that box.
    """

    def __init__(self, rest: RestPose, table: Column) -> None:
        self.rest, self.table = rest, table
        self._center = complex_pivot(rest, "center")

    @classmethod
    def at_rest(cls, rest: RestPose, boxes: Column, degrees: Column) -> "MotionBounds":
        bounds = cls(rest, np.zeros((len(boxes), 9)))
        bounds.table[:, :4] = boxes
        bounds._measure_radius()
        if np.count_nonzero(degrees):
            bounds._turn((np.radians(degrees),) * 2, bounds._center)
        return bounds

    def subset(self, rows: Column | None) -> "MotionBounds":
        """A copy of some rows, or of all."""
        if rows is None:
            return MotionBounds(self.rest, self.table.copy())
        return MotionBounds(RestPose(self.rest.table[:, rows]), self.table[rows])

    def boxes(self) -> Column:
        return self.table[:, :4] + self.table[:, 5:]

    def follow(self, trace: Trace, units: RestPose) -> None:
        """Allow for all that an effect can do, when it sees these characters as `units`."""
        ranges = Ranges(units.table)
        with np.errstate(all="ignore"):
            for motion in trace.motions:
                match motion:
                    case Shift(x, y):
                        for side, end in enumerate(
                            (ranges(x)[0], ranges(y)[0], ranges(x)[1], ranges(y)[1]), 5
                        ):
                            self.table[:, side] += end
                    case Turn(radians, about):
                        self._turn(ranges(radians), complex_pivot(units, about))
                    case Deform(amount, matrix, about):
                        self._deform(ranges(amount), [*map(ranges, matrix)], complex_pivot(units, about))

    def grow(self, distance: Values) -> None:
        """Allow for any motion that takes no corner of the character's box further, along x or y."""
        self._widen(distance[:, None])

    def lever(self) -> Column:
        """How much further ink outside a character's box, such as a glow, is swung than its corners are."""
        return np.maximum(
            self.table[:, RADIUS] / np.maximum(np.hypot(self.rest.half_w, self.rest.half_h), 1), 1
        )

    def cover(self, other: "MotionBounds") -> None:
        """Grow to hold other bounds on the same characters."""
        self._widen(np.fmax((other.boxes() - self.boxes()) * _OUTWARD, 0))

    def settle(self) -> None:
        """Make the moves so far part of the box, so that later rotations and scaling act on them too."""
        self.table[:, :4], self.table[:, 5:] = self.boxes(), 0
        self._measure_radius()

    def _widen(self, distances: Column) -> None:
        self.table[:, :4] += distances * _OUTWARD
        self.table[:, RADIUS] += distances.max(axis=1) * 2**0.5

    def _turn(self, radians: Range, pivot: Column) -> None:
        """The box grows to hold each corner's arc."""
        corners, half = self._corners(pivot), np.fmin((radians[1] - radians[0]) / 2, np.pi)
        middle = np.where(half < np.pi, radians[0] + half, 0)
        off = np.abs(
            (np.angle(corners) + (middle + np.pi) - _SIDE_ANGLES[:, None, None]) % (2 * np.pi) - np.pi
        )
        extent = (np.abs(corners) * np.cos(np.maximum(off - half, 0))).max(axis=1).T
        if centered := pivot is self._center:  # or each further rotation would grow the box by its diagonal
            extent = np.minimum(extent, self.table[:, RADIUS, None])
        self.table[:, :4] = pivot.view(float).reshape(-1, 2)[:, _AXIS] + extent * _OUTWARD
        if not centered:
            self._measure_radius()

    def _deform(self, amount: Range, matrix: list[Range], pivot: Column) -> None:
        corners = self._corners(pivot)
        x, y, furthest = corners.real, corners.imag, []
        for side, (own, middle) in enumerate(((x, pivot.real), (y, pivot.imag))):
            a, b = product(matrix[2 * side], (x, x)), product(matrix[2 * side + 1], (y, y))
            low, high = (middle + own + end for end in product(amount, (a[0] + b[0], a[1] + b[1])))
            self.table[:, side], self.table[:, side + 2] = low.min(axis=0), high.max(axis=0)
            center = self._center.imag if side else self._center.real
            furthest.append(np.maximum(center - low, high - center))
        self.table[:, RADIUS] = np.hypot(*furthest).max(axis=0)

    def _measure_radius(self) -> None:
        self.table[:, RADIUS] = np.abs(self._corners(self._center)).max(axis=0)

    def _corners(self, pivot: Column) -> Column:
        """(4, N) points, measured from the pivot."""
        sides = self.table.T
        return sides[[LEFT, RIGHT, RIGHT, LEFT]] + 1j * sides[[TOP, TOP, BOTTOM, BOTTOM]] - pivot
