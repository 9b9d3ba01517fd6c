"""Which look each word of a page has over time, and how large it is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glyphfx.captions.paging import Page
from glyphfx.captions.word_boxes import WordBoxes
from glyphfx.layout.columns import Floats
from glyphfx.layout.layout import Layout
from glyphfx.style.captions import WordLook
from glyphfx.style.easing import EASINGS
from glyphfx.style.image_cache import image_cache
from glyphfx.times import SLACK, reached

States = NDArray[np.intp]
"""Places in a word's looks: upcoming, active, and then spoken."""
UPCOMING, ACTIVE = range(2)

_HOLD = 0.3  # seconds; the last word stays active unless its page outlasts it by more


class Emphasis:
    """The `word` column of the layout's characters counts the page's words. Times count from its start."""

    def __init__(self, page: Page, layout: Layout, room: float) -> None:
        """`room` is the length of line that words may grow into."""
        rules, words = page.rules, page.words
        usual = rules.upcoming, rules.active, rules.spoken
        self.looks: list[Sequence[WordLook]] = [
            _with_keyword(usual, word.keyword.look) if word.keyword else usual for word in words
        ]
        """Each word's, for each state."""
        starts, last = [word.start for word in words], words[-1].end
        ends = [*starts[1:], last if page.end - last > _HOLD + 1e-6 else np.inf]
        self.edges: Floats = np.array([starts, ends]).T - page.start
        """When each word becomes active, and then spoken."""
        values = np.array([[(look.scale, look.pop, look.opacity) for look in own] for own in self.looks])
        self._scales, self._pops, self.opacities = values[..., 0], values[:, 1:, 1], values[..., 2]
        self._steps = self._scales[:, 1:] - self._scales[:, :-1]
        self._transition, self._varies = rules.transition, any(len(set(own)) > 1 for own in self.looks)
        self._eases = bool(self._transition and (np.ptp(self._scales) or self._pops.any()))
        self.resizes = self._eases or bool((self._scales != 1).any())
        self.fades = bool((self.opacities != 1).any())

        self.boxes = WordBoxes(layout, len(words), room)
        wanted = self._scales.max(axis=1) + self._pops.sum(axis=1)
        self.largest: Floats = np.clip(self.boxes.most_scale, 1, np.maximum(wanted, 1))
        self._damping = (self.largest - 1) / np.maximum(wanted - 1, 1e-9)

    def states(self, time: float) -> States:
        states: States = reached(time, self.edges).sum(axis=1)
        return states

    def changes(self) -> list[tuple[float, float]]:
        """When each change of a word's look begins and ends."""
        length = self._transition if self._eases else 0
        return [(edge, edge + length) for edge in self.edges.ravel().tolist() if self._varies or self._eases]

    def scales(self, time: float) -> Floats:
        done = np.minimum(np.maximum((time + SLACK - self.edges) / max(self._transition, 1e-12), 0), 1)
        change = EASINGS["out-cubic"](done) * self._steps + 4 * done * (1 - done) * self._pops
        scales = np.maximum(self._scales[:, UPCOMING] + change[:, 0] + change[:, 1], 0.01).round(6)
        growth = np.maximum(scales - 1, 0) * self._damping
        if np.count_nonzero(growth) > 1:  # neighbours that grow at once share the room between them
            reach = growth * self.boxes.half_lengths
            growth /= np.maximum(((reach[:, None] + reach) / self.boxes.between).max(axis=1), 1)
        limited: Floats = np.minimum(scales, 1 + growth)
        return limited


@image_cache(64)
def _with_keyword(looks: Sequence[WordLook], own: WordLook) -> Sequence[WordLook]:
    """A keyword's fill and scale are in its format already. It pops and plays its effects when spoken."""
    return tuple(
        look.replace(
            layers=own.layers or look.layers,
            plate=own.plate or look.plate,
            opacity=own.opacity * look.opacity,
            pop=min(look.pop + own.pop * (state == ACTIVE), 1),
            effects=look.effects + own.effects * (state == ACTIVE),
        )
        for state, look in enumerate(looks)
    )
