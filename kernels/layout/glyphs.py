"""Filling a placed glyph's row."""

from glyphfx.native.records.glyph_batch import Glyph
from glyphfx.native.records.layout import EMPTY, OUTLINED, GlyphInk, Suffix, Typesetting
from kernels.language.functions import inline


@inline
def set_ink(glyph: Glyph, ink: GlyphInk) -> bool:
    """Gives whether it has any, and so is kept."""
    glyph.left, glyph.top, glyph.right, glyph.bottom = ink.left, ink.top, ink.right, ink.bottom
    glyph.colored = ink.state - OUTLINED
    return ink.state != EMPTY


@inline
def set_added(text: Typesetting, glyph: Glyph, added: Suffix, char: int, x: float, baseline: float) -> bool:
    """For a hyphen, an ellipsis or a leader, which is drawn with a character. Gives whether it has ink."""
    glyph.x, glyph.y = x, baseline + added.drop * added.size * text.scale
    glyph.size, glyph.sideways = added.size * text.scale, added.sideways
    glyph.source, glyph.id, glyph.char = added.source, added.id, char
    return set_ink(glyph, added.ink)
