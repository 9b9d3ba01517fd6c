"""Each character and glyph gets its place in the layout box."""

import math

from glyphfx.native.records.layout import HAS_INK, IS_BLANK, PARTS_WORDS, STARTS_WORD, Placing
from kernels.language.functions import inline, kernel


@kernel
def place_text(text: Placing) -> None:
    _place_chars(text)
    _number_words(text)
    for index in range(text.glyph_count):
        glyph, anchor = text.glyphs[index], text.anchors[index]
        glyph.x = _on_grid(text, glyph.x * text.scale) + text.chars[anchor].x
        glyph.y = _on_grid(text, glyph.y * text.scale) + text.baselines[anchor]
        glyph.size *= text.scale


@inline
def _on_grid(text: Placing, length: float) -> float:
    """In a pixel style it is whole. Halves go up, also when sums have left them a hair short."""
    return math.floor(length + 0.500001) if text.pixel else length


@inline
def _place_chars(text: Placing) -> None:
    line_run = size_run = format_run = 0
    for index in range(text.count):
        while text.line_runs[line_run].stop <= index:
            line_run += 1
        while text.size_runs[size_run].stop <= index:
            size_run += 1
        while text.format_runs[format_run].stop <= index:
            format_run += 1
        char, line, sized = text.chars[index], text.line_runs[line_run], text.size_runs[size_run]
        text.baselines[index] = line.baseline - sized.rise
        char.x = _on_grid(text, line.origin + (-text.edges[index + 1] if line.rtl else text.edges[index]))
        char.y, char.size = text.baselines[index] - sized.ascent, sized.size
        char.w, char.h = text.widths[index], sized.height
        char.line, char.run, char.angle = line.line, format_run, text.format_runs[format_run].angle
        char.offset = text.offsets[index] if text.offsets else index
        # A word that was split moves as one only within each line.
        char.unit = max(text.units[index], line.line_first) if text.units else index
        char.blank = text.flags[index] & IS_BLANK != 0


@inline
def _number_words(text: Placing) -> None:
    """A space counts with the word before it, and those that open the text with the first."""
    word, begun, after_space = 0, False, False
    for index in range(text.count):
        flags = text.flags[index]
        is_space = flags & PARTS_WORDS != 0
        word += begun and (flags & STARTS_WORD != 0 or (after_space and not is_space))
        text.chars[index].word = word
        begun, after_space = begun or flags & HAS_INK != 0, is_space
