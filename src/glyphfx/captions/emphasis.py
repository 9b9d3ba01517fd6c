"""How large and how opaque each word of a page is, over time."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.bound_effect import BoundEffect
from glyphfx.animation.chars import Chars
from glyphfx.animation.program import Step
from glyphfx.animation.registry import Effect
from glyphfx.layout.columns import Floats
from glyphfx.layout.layout import Layout
from glyphfx.style.captions import Captions
from glyphfx.style.easing import EASINGS
from glyphfx.times import SLACK, reached

UPCOMING, ACTIVE, SPOKEN = range(3)
_OVERLAP = 0.06  # em; how far a word may grow into its neighbour's side bearing


class Emphasis:
    """`word_of` has each character's word, and `edges` when each word becomes active and then spoken."""

    def __init__(
        self, layout: Layout, word_of: NDArray[np.intp], edges: Floats, rules: Captions, room: float
    ) -> None:
        self._word_of, self._edges, self._transition = word_of, edges, rules.transition
        looks = rules.upcoming, rules.active, rules.spoken
        self._scales, self._pops, self._opacities = np.array([(k.scale, k.pop, k.opacity) for k in looks]).T
        self._eases = bool(self._transition and (np.ptp(self._scales) or self._pops[1:].any()))

        chars = layout.chars
        inked = chars["blank"] == 0
        lows, highs = np.full((len(edges), 2), np.inf), np.full((len(edges), 2), -np.inf)
        np.minimum.at(lows, word_of[inked], np.c_[chars["x"], chars["y"]][inked])
        np.maximum.at(highs, word_of[inked], np.c_[chars["x"] + chars["w"], chars["y"] + chars["h"]][inked])
        lows, highs = np.nan_to_num(lows, posinf=0), np.nan_to_num(highs, neginf=0)
        self.centers: NDArray[np.complex128] = ((lows + highs) / 2) @ (1, 1j)
        self.halves: Floats = np.maximum((highs - lows) / 2, 1e-3)

        # A word grows only into the room beside it, so that it covers no neighbour and stays in the frame.
        lines = chars["line"][word_of.searchsorted(np.arange(len(edges))).clip(max=len(word_of) - 1)]
        gaps = np.maximum(lows[:, None, 0] - highs[None, :, 0], lows[None, :, 0] - highs[:, None, 0])
        beside = (lines[:, None] == lines) & ~np.eye(len(edges), dtype=bool)
        free = np.where(beside, gaps.clip(0) * 0.6 + _OVERLAP * chars["size"].max(), np.inf).min(axis=1)
        self.free: Floats = free
        to_edge = room / 2 - np.abs(self.centers.real - layout.size[0] / 2) - self.halves[:, 0]
        wanted = self._scales.max() + self._pops[1:].sum()
        self.largest: Floats = np.clip(1 + np.minimum(free, to_edge) / self.halves[:, 0], 1, max(wanted, 1))
        self._damping = (self.largest - 1) / max(wanted - 1, 1e-9)

    def states(self, time: float) -> NDArray[np.intp]:
        states: NDArray[np.intp] = reached(time, self._edges).sum(axis=1)
        return states

    def changes(self) -> list[tuple[float, float]]:
        """When each change of a word's look begins and ends."""
        length = self._transition if self._eases else 0
        return [(edge, edge + length) for edge in self._edges.ravel().tolist()]

    def scales(self, time: float) -> Floats:
        done = np.clip((time - self._edges + SLACK) / max(self._transition, 1e-12), 0, 1)
        change = EASINGS["out-cubic"](done) @ np.diff(self._scales) + 4 * done * (1 - done) @ self._pops[1:]
        scales = (self._scales[UPCOMING] + change).clip(0.01).round(6)
        damped: Floats = np.where(scales > 1, 1 + (scales - 1) * self._damping, scales)
        return damped

    def step(self) -> Step:
        """The words' scale and opacity as an effect, to run after all those of the page's animation."""
        effect = Effect("emphasis", "running", "", {}, self._apply, (), "arrays", always_on=True)
        return Step(BoundEffect(effect, {}), None)

    def _apply(self, chars: Chars) -> None:
        time = float(chars.time[0])
        word_of = self._word_of[chars.index]
        centers, scales = self.centers[word_of, None], self.scales(time)[word_of, None]
        chars.points += (chars.points - centers) * (scales - 1)
        chars.fade(self._opacities[self.states(time)[word_of]])
