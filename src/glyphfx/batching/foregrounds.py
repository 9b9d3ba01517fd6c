"""Colour glyphs with parts in the text's own colour get sources that know it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphfx.batching.layer_plan import RunStyle
from glyphfx.batching.paints import current_color
from glyphfx.digest import digest
from glyphfx.fonts.face import Face
from glyphfx.fonts.source import Bitmap
from glyphfx.layout.layout import Layout
from glyphfx.style.color import RGBA


class _WithForeground(NamedTuple):
    face: Face
    foreground: RGBA

    @property
    def key(self) -> int:
        return digest(self.face.key, self.foreground)

    def shape(self, glyph: int, size: float) -> Bitmap:
        return self.face.bitmap(glyph, size, self.foreground)


def with_foregrounds(layout: Layout, runs: Sequence[RunStyle]) -> Layout:
    """Other colour glyphs keep their sources, so that one field serves text of any colour."""
    for source in layout.sources:
        if isinstance(source, Face) and source.has_painted_glyphs:
            break
    else:
        return layout
    glyphs, numbers = layout.glyphs.copy(), dict[_WithForeground, int]()
    rows = np.flatnonzero(glyphs["colored"])
    for row, (number, glyph, char) in zip(rows, glyphs[["source", "id", "char"]][rows].tolist(), strict=True):
        if isinstance(face := layout.sources[number], Face) and face.uses_foreground(glyph):
            own = _WithForeground(face, current_color(runs[layout.chars["run"][char]].fill))
            glyphs["source"][row] = len(layout.sources) + numbers.setdefault(own, len(numbers))
    return layout._replace(glyphs=glyphs, sources=(*layout.sources, *numbers))
