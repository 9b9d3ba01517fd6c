"""How `<arc>` has bent a text's lines, so that their plates can bend alike."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.arch import Arch
from glyphfx.animation.rest_pose import Column, RestPose
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.native.records.glyph_batch import Guide

_FLAT = 1e-3  # degrees


class Arches:
    """Its columns have a row for each character. Points are x + iy."""

    def __init__(self, animation: TextAnimation, numbers: list[int]) -> None:
        """`numbers` are those of the steps that are arcs."""
        self._chars = chars = animation.layout.chars
        self._steps, self._xs = np.full(len(chars), -1), np.zeros(len(chars))
        self._arches = np.zeros((len(Arch._fields), len(chars)))
        self.turns, self.shifts = np.ones(len(chars), complex), np.zeros(len(chars), complex)
        """The arc takes a point `p` of a character to `p * turn + shift`."""
        covers = np.zeros(len(chars), int)
        for number in numbers:
            units, degrees = animation.units(number), animation.steps[number].bound.values["a"]
            rows, rest = units.rows, RestPose(units.table)
            arch = Arch.through(degrees, rest.span_width, rest.x - rest.span_x, rest.y)
            angle, *moves = arch.motion(rest.span_x)
            x, y = np.rint(moves) if animation.style.pixel else moves
            self.turns[rows] = np.exp(1j * angle)
            self.shifts[rows] = (rest.x + 1j * rest.y) * (1 - self.turns[rows]) + x + 1j * y
            self._arches[:, rows], self._xs[rows] = arch, rest.x
            self._steps[rows] = number if abs(degrees) > _FLAT else -1
            covers[rows] += 1
        self._steps[covers > 1] = -1

    @classmethod
    def of(cls, animation: TextAnimation) -> "Arches | None":
        numbers = [number for number, step in enumerate(animation.steps) if step.bound.effect.curve]
        return cls(animation, numbers) if numbers else None

    @property
    def guides(self) -> bytes:
        guides = np.empty(len(self.turns), Guide.dtype)
        guides["cos"], guides["sin"] = self.turns.real, self.turns.imag
        guides["x"], guides["y"] = self.shifts.real, self.shifts.imag
        return guides.tobytes()

    def shared_by(self, rows: NDArray[np.intp], padding: float) -> Arch | None:
        """That of their widest line, where these characters are all under one arc, which bends them.

        A plate that would reach past the circle's centre has none.
        """
        chars, steps, arches = self._chars[rows], self._steps[rows], Arch(*self._arches[:, rows])
        parted = (np.diff(chars["line"]) == 0) & (abs(np.diff(arches.middle)) > 1e-6)
        if steps[0] < 0 or np.ptp(steps) or parted.any() or not np.ptp(self._xs[rows]):
            return None
        arch = Arch(*self._arches[:, rows[abs(arches.curvature).argmin()]].tolist())
        depths = (
            np.array([chars["y"].min() - padding, (chars["y"] + chars["h"]).max() + padding]) - arch.level
        )
        return arch if (depths * arch.curvature).max() < 1 else None

    def held(self, arch: Arch, rows: NDArray[np.intp], edges: Column, inks: Column, swayed: Column) -> Column:
        """The edges of a straight plate that holds these characters once it is bent.

        Their `inks` sway as far as `swayed`, which may be before the arc turns them or after.
        """
        turns, shifts = self.turns[rows, None], self.shifts[rows, None]
        rest, moves = _outline(inks) * turns + shifts, _outline(swayed - inks)
        points = [_outline(edges) * turns + shifts, _outline(swayed) * turns + shifts]
        points += [rest + move[:, None] for move in moves.T]
        own = Arch(*self._arches[:, rows])
        near = arch.middle + (self._xs[rows] - own.middle) * own.curvature / arch.curvature
        straight = arch.straightened(np.hstack(points), near[:, None])
        return np.array(
            [pick(axis) for pick in (np.nanmin, np.nanmax) for axis in (straight.real, straight.imag)]
        )


def _outline(edges: Column) -> Column:
    """The corners of boxes, and the middles of their tops and bottoms."""
    left, top, right, bottom = edges.T
    return np.stack([x + 1j * y for x in (left, (left + right) / 2, right) for y in (top, bottom)], axis=1)
