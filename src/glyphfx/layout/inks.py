"""Where each glyph's ink lies, in tables that the kernels read. A glyph is measured when first met."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.fonts.face import Face, Ink
from glyphfx.fonts.sprite import SpriteSource
from glyphfx.native.memory import BlockList
from glyphfx.native.record import Table
from glyphfx.native.records.layout import EMPTY, OUTLINED, UNMEASURED, GlyphInk, Inks
from glyphfx.style.image_cache import image_cache


def glyph_limit(source: Face | SpriteSource) -> int:
    return 1 if isinstance(source, SpriteSource) else int(source.hb.face.glyph_count)


def glyph_ink(source: Face | SpriteSource, glyph: int) -> GlyphInk:
    _write(row := GlyphInk(), source.ink(glyph))
    return row


def _write(row: GlyphInk, ink: Ink | None) -> None:
    if ink:
        row.left, row.top, row.right, row.bottom, colored = ink
    row.state = OUTLINED + colored if ink else EMPTY  # last, since another thread's kernel may be reading


@image_cache(128)
def _table(source: Face | SpriteSource) -> Table[GlyphInk]:
    return Table(GlyphInk, glyph_limit(source))


class SourceInks:
    """The tables of a text's sources."""

    def __init__(self, sources: tuple[Face | SpriteSource, ...]) -> None:
        self._sources, self._tables = sources, list(map(_table, sources))
        self.record = Inks(tables=BlockList(self._tables))

    def measure(self, glyphs: NDArray[np.void]) -> None:
        """Those of some `ShapedGlyph` rows."""
        drawn = glyphs["char"] >= 0
        for number, glyph in set(
            zip(glyphs["source"][drawn].tolist(), glyphs["id"][drawn].tolist(), strict=True)
        ):
            row = GlyphInk.from_buffer(self._tables[number].bytes, glyph * GlyphInk.dtype.itemsize)
            if row.state == UNMEASURED:
                _write(row, self._sources[number].ink(glyph))


source_inks = image_cache(128)(SourceInks)
