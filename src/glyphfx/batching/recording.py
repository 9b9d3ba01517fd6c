"""The draws and clips of one frame, as a canvas collects them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.pose import TimeSample
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.paints import PaintRow

View = tuple[int, int, int, int]
"""The left, top, right and bottom of the pixels that can be drawn."""
_EVERYWHERE = -(2**31), -(2**31), 2**31, 2**31


def overlap(a: View, b: View) -> View:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


class DrawItem(NamedTuple):
    """What a thing is at one time."""

    sheet: GlyphBatch
    time: float = 0.0
    moment: TimeSample | None = None
    particles: NDArray[np.void] | None = None
    flags: int = 0


class Recording:
    def __init__(self) -> None:
        self.draws = bytearray()
        """DRAW rows."""
        self.sheets: list[GlyphBatch] = []
        """One for each draw."""
        self.extras = bytearray()
        self.moments: list[TimeSample] = []
        self.fills: list[PaintRow] = []
        self.kept: list[object] = []
        """Whatever else the rows hold addresses of."""
        self.clips = bytearray()
        self.parents: list[int] = []
        """For each CLIP row, the clip around it."""
        self.views = [_EVERYWHERE]
        """VIEW rows."""
        self.lens: NDArray[np.float64] | None = None
        """A LENS row, on a canvas whose units are not pixels."""

    def magnify(self, lens: NDArray[np.float64]) -> None:
        """Pixels then straddle units, so a clip's edge can shade some beyond its view."""
        self.lens = lens
        self.views = [
            (left - 1, top - 1, right + 1, bottom + 1) if left < right and top < bottom else (0, 0, 0, 0)
            for left, top, right, bottom in self.views
        ]

    def narrow_to(self, view: View) -> None:
        """To the target as it is at the flush."""
        self.views = [view, *[overlap(each, view) for each in self.views[1:]]]
