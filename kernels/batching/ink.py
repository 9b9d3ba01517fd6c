"""The ink of each character, word and line at rest, which paints are laid over."""

from glyphfx.native.record import Pointer
from glyphfx.native.records.glyph_batch import GLYPHS, SIZE_STEPS, Glyph, InkBounds, PackedBatch
from kernels.language.functions import inline, kernel


@kernel
def measure_batch(tables: Pointer[PackedBatch], width: float, height: float) -> None:
    """Fills its sizes and its ink bounds, which start as NaN. Glyphs' sizes are rounded as keys hold them."""
    batch = tables[0]
    batch.width, batch.height = width, height
    for index in range(batch.set_starts[GLYPHS], batch.set_starts[GLYPHS + 1]):
        glyph = batch.shapes[index]
        glyph.size = max(int(glyph.size * SIZE_STEPS + 0.5), 1) / SIZE_STEPS
        char, batch.largest = batch.chars[glyph.char], max(batch.largest, glyph.size)
        _include(batch.text_ink[0], glyph)
        if glyph.annotation:  # or a gradient would lie differently on each line that has a ruby
            continue
        _include(batch.line_inks[char.line], glyph)
        _include(batch.word_inks[char.word], glyph)
        _include(batch.char_inks[glyph.char], glyph)


@inline
def _include(ink: InkBounds, glyph: Glyph) -> None:
    left, right = glyph.x + glyph.left * glyph.size, glyph.x + glyph.right * glyph.size
    top, bottom = glyph.y + glyph.top * glyph.size, glyph.y + glyph.bottom * glyph.size
    ink.left, ink.right = ink.left if ink.left < left else left, ink.right if ink.right > right else right
    ink.top, ink.bottom = ink.top if ink.top < top else top, ink.bottom if ink.bottom > bottom else bottom
