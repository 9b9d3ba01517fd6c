"""A fitted text's characters and glyphs are put in their places, by a kernel."""

import numpy as np

from glyphfx.layout.fitting import Fit
from glyphfx.layout.layout import CHAR, GLYPH, NO_RULES, Layout
from glyphfx.layout.lines import Lines
from glyphfx.layout.missing import find_missing
from glyphfx.layout.rules import place_rules
from glyphfx.native.library import kernels
from glyphfx.native.record import unpacker
from glyphfx.native.records.layout import Typesetting

_CHAR, _GLYPH = CHAR.itemsize, GLYPH.itemsize
_found = unpacker(
    Typesetting, "joined", "lacks_glyphs", "scale", "width", "height", "glyph_room", "page_count"
)
_origin = unpacker(Typesetting, "origin_x", "origin_y")


def place(fit: Fit) -> Layout:
    text, data = fit.text, fit.data
    joined, lacks_glyphs, scale, width, height, glyph_room, page_count = _found(data)
    glyphs_at = text.count * _CHAR
    placed = memoryview(bytearray(glyphs_at + glyph_room * _GLYPH))
    glyph_count = kernels.place_text(data, fit.inks.record, placed)
    chars = np.frombuffer(placed, CHAR, text.count)
    return Layout(
        (width, height),
        chars,
        np.frombuffer(placed, GLYPH, glyph_count, glyphs_at),
        place_rules(fit, chars) if text.ruled else NO_RULES,
        Lines(text.graphemes, fit.copy_rows()),
        tuple(text.shaped.sources),
        _origin(data),
        page_count,
        scale,
        joined,
        tuple(find_missing(fit)) if lacks_glyphs else (),
    )
