"""The shape of a plate, or of one piece of a rule."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glyphfx.batching.panels import BOX_EM
from glyphfx.digest import digest
from glyphfx.fonts.paths import rounded_box
from glyphfx.fonts.source import Contours, Joint

_digest = lru_cache(maxsize=1024)(digest)  # rules are made of a few boxes, again and again


class RoundedBox(NamedTuple):
    """A source whose only shape is a rounded box, with its top left at the pen."""

    width: float
    height: float
    radius: float
    left: float = 0
    """How far to take it as running on to the left, where it is one piece of an underline."""
    right: float = 0
    overlap_left: float = 0
    """How far its sharp layers reach under the piece to its left, so that no seam shows."""
    overlap_right: float = 0
    lean: float = 0
    """How far its top lies to the right, and its bottom to the left."""

    @property
    def key(self) -> int:
        return _digest(self)

    def shape(self, glyph: int, size: float) -> Contours:
        own = self.between(-self.overlap_left, self.width + self.overlap_right)
        if not (self.left or self.right):
            return own
        start, stop = -self.left, self.width + self.right
        before = self.between(start, 0) if self.left else None
        return own._replace(joint=Joint(before, self.between(start, self.width), self.between(start, stop)))

    def between(self, left: float, right: float) -> Contours:
        verbs, points, _ = rounded_box(left, right, self.height, (self.radius, self.radius))
        points = points.astype(float)
        if self.lean:
            points[:, 0] += self.lean * (1 - 2 * points[:, 1] / self.height)
        return Contours(verbs, (points / BOX_EM).astype(np.float32))
