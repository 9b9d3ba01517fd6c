"""Where a page's words lie, and how far each may grow and still stay apart from others and in the frame."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.layout.columns import Floats
from glyphfx.layout.layout import Layout

_OVERLAP = 0.06  # em; how far a word with no space beside it may grow into its neighbour's side bearing
_KEPT_SPACE = 0.27  # em of a space that growing words leave
_KEPT_SHARE = 0.75  # of a space that is too small for that
_PLATE_SHARE = 0.6  # of a space, which a word's plate may cover


class WordBoxes:
    """The `word` column of the layout's characters counts the words. Lines may grow to the length `room`."""

    def __init__(self, layout: Layout, count: int, room: float) -> None:
        (lows, highs), axis = _corners(layout, count), int(layout.vertical)
        self.centers: NDArray[np.complexfloating] = ((lows + highs) / 2) @ (1, 1j)
        self.halves: Floats = np.maximum((highs - lows) / 2, 1e-3)
        self.half_lengths = self.halves[:, axis]

        chars, lefts, rights = layout.chars, lows[:, axis], highs[:, axis]
        lines = chars["line"][chars["word"].searchsorted(np.arange(count)).clip(max=len(chars) - 1)]
        beside, em = (lines[:, None] == lines) & ~np.eye(count, dtype=bool), chars["size"].max()
        gaps = np.maximum(lefts[:, None] - rights, lefts - rights[:, None]).clip(0)
        self.plate_room: Floats = np.where(beside, gaps * _PLATE_SHARE + _OVERLAP * em, np.inf).min(axis=1)

        kept = np.minimum(_KEPT_SPACE * em, _KEPT_SHARE * gaps)
        self.between = np.where(beside, np.where(gaps > 0.01 * em, gaps - kept, _OVERLAP * em), np.inf)
        """For each two words, the room that they may grow into together."""
        to_edge = room / 2 - np.abs(lefts + rights - layout.size[axis]) / 2 - self.half_lengths
        self.most_scale: Floats = 1 + np.minimum(self.between.min(axis=1), to_edge) / self.half_lengths


def _corners(layout: Layout, count: int) -> tuple[Floats, Floats]:
    """Each word's top left and bottom right."""
    chars = layout.chars[layout.chars["blank"] == 0]
    corners, sizes = (np.stack([chars[a], chars[b]], axis=1) for a, b in ("xy", "wh"))
    lows, highs = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(lows, chars["word"], corners)
    np.maximum.at(highs, chars["word"], corners + sizes)
    lows[np.isinf(lows)] = highs[np.isinf(highs)] = 0
    return lows, highs
