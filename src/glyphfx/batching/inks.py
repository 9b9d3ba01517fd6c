"""The ink of each character, word and line at rest, which paints are laid over."""

import math

from glyphfx.batching.records import GLYPHS
from glyphfx.batching.tables import char_at, edges_at, glyph_at, shapes_at, sheet_at
from glyphfx.kernels.jit import inline, kernel, load_kernels
from glyphfx.kernels.memory import Row


@kernel
def measure(address: int) -> None:
    """Fills the `inks` of the SHEET at an address. Edges are NaN where there is no ink."""
    sheet = sheet_at(address, 0)
    for index in range(sheet.first_char + sheet.char_count):
        ink = edges_at(sheet.inks, index)
        ink.left = ink.top = ink.right = ink.bottom = math.nan
    glyphs = shapes_at(sheet.shapes, GLYPHS)
    for index in range(glyphs.count):
        glyph = glyph_at(glyphs.table, index)
        char = char_at(sheet.chars, glyph.char)
        _include(edges_at(sheet.inks, 0), glyph)
        _include(edges_at(sheet.inks, 1 + char.line), glyph)
        _include(edges_at(sheet.inks, sheet.first_word + char.word), glyph)
        _include(edges_at(sheet.inks, sheet.first_char + glyph.char), glyph)


@inline
def _include(ink: Row, glyph: Row) -> None:
    left, right = glyph.x + glyph.left * glyph.size, glyph.x + glyph.right * glyph.size
    top, bottom = glyph.y + glyph.top * glyph.size, glyph.y + glyph.bottom * glyph.size
    ink.left, ink.right = ink.left if ink.left < left else left, ink.right if ink.right > right else right
    ink.top, ink.bottom = ink.top if ink.top < top else top, ink.bottom if ink.bottom > bottom else bottom


load_kernels()
