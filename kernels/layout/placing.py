"""Each character and glyph gets its place in the layout box."""

from glyphfx.native.record import Pointer
from glyphfx.native.records.glyph_batch import Char, Glyph
from glyphfx.native.records.layout import (
    EPSILON,
    INK,
    SIDEWAYS,
    STARTS_WORD,
    GlyphInk,
    Inks,
    Row,
    ShapedGlyph,
    Typesetting,
)
from kernels.language.functions import inline, kernel, routine
from kernels.language.records import pointer_to
from kernels.layout.aligning import align_rows
from kernels.layout.glyphs import set_added, set_ink
from kernels.layout.kinds import parts_words
from kernels.layout.leaders import place_leaders
from kernels.layout.lengths import on_grid, round_px
from kernels.layout.ordering import order_pieces
from kernels.layout.shaping import ink_of
from kernels.layout.wrapping import last_char, suffix_of

_as_glyphs, _CHAR_SIZE = pointer_to(Glyph), Char.dtype.itemsize


@kernel
def place_text(tables: Pointer[Typesetting], inks: Inks, chars: Pointer[Char]) -> int:
    """Fills the characters of a fitted text, and its glyphs straight after them. Gives how many glyphs."""
    text = tables[0]
    align_rows(text)
    text.origin_x, text.origin_y = text.rows[0].x, text.rows[0].baseline
    for line in range(text.row_count):
        _place_along(text, text.rows[line], chars)
        _describe_chars(text, line, chars)
    _number_words(text, chars)
    glyphs = _as_glyphs(chars.address + text.count * _CHAR_SIZE)
    count = _place_glyphs(text, inks, chars, glyphs)
    if text.stop_count:
        count = place_leaders(text, chars, glyphs, count)
    for line in range(text.row_count):
        _finish_row(text, text.rows[line], chars)
    return count


@inline
def _place_along(text: Typesetting, row: Row, chars: Pointer[Char]) -> None:
    count, x = order_pieces(text, row)
    for number in range(count):
        piece, cells = text.pieces[number], text.cells
        rtl = piece.level & 1 == 1
        origin = x + cells[piece.stop].edge if rtl else x - cells[piece.first].edge
        for index in range(piece.first, piece.stop):
            chars[index].x = on_grid(text, origin + (-cells[index + 1].edge if rtl else cells[index].edge))
        x += piece.width


@inline
def _describe_chars(text: Typesetting, line: int, chars: Pointer[Char]) -> None:
    row = text.rows[line]
    for index in range(row.first, row.stop):
        char, cell = chars[index], text.cells[index]
        font = text.items[cell.item].font
        cell.baseline, char.size = row.baseline - round_px(font.rise * text.scale), font.size * text.scale
        char.y, char.w = cell.baseline - font.ascent * char.size, cell.width
        char.h = max((font.ascent + font.descent) * char.size, EPSILON)
        char.line, char.run, char.angle = line, cell.run, text.runs[cell.run].format.angle
        char.offset = index if text.plain else text.offsets[index]
        char.unit = max(cell.unit, row.first)  # a word that was split moves as one only within each line
        char.blank = text.char_kinds[index] != INK


@inline
def _number_words(text: Typesetting, chars: Pointer[Char]) -> None:
    """A space counts with the word before it, and those that open the text with the first."""
    word, begun, after_space = 0, False, False
    for index in range(text.count):
        is_space = parts_words(text.char_kinds[index])
        word += begun and (text.flags[index] & STARTS_WORD != 0 or (after_space and not is_space))
        chars[index].word = word
        begun, after_space = begun or text.char_kinds[index] == INK, is_space


@inline
def _place_glyphs(text: Typesetting, inks: Inks, chars: Pointer[Char], out: Pointer[Glyph]) -> int:
    """In the order of their characters, less those that are cut, and with hyphens and ellipses."""
    count = number = 0
    for line in range(text.row_count):
        row = text.rows[line]
        suffix_due = row.suffix != 0
        while number < text.glyph_count and text.glyphs[number].char < row.stop:
            glyph = text.glyphs[number]
            number += 1
            if suffix_due and glyph.char > last_char(row):
                count, suffix_due = _place_suffix(text, row, out, count), False
            if glyph.char >= 0 and not (row.cut and glyph.char >= row.end):
                count += _place_glyph(text, glyph, ink_of(inks, glyph), chars[glyph.anchor], out[count])
        if suffix_due:
            count = _place_suffix(text, row, out, count)
    return count


@inline
def _place_glyph(text: Typesetting, shaped: ShapedGlyph, ink: GlyphInk, anchor: Char, glyph: Glyph) -> bool:
    cell = text.cells[shaped.anchor]
    glyph.x = on_grid(text, shaped.x * text.scale) + anchor.x
    glyph.y = on_grid(text, shaped.y * text.scale) + cell.baseline
    font = text.items[cell.item].font
    glyph.size, glyph.sideways = font.glyph_size * text.scale, font.orientation == SIDEWAYS
    glyph.source, glyph.id, glyph.char = shaped.source, shaped.id, shaped.char
    return set_ink(glyph, ink)


@routine
def _place_suffix(text: Typesetting, row: Row, out: Pointer[Glyph], count: int) -> int:
    char, left = last_char(row), row.x + (0.0 if row.rtl else row.width - row.suffix_width)
    suffix = suffix_of(text, row.suffix, char)
    for number in range(suffix.times):
        x = on_grid(text, left + number * row.suffix_width / suffix.times)
        count += set_added(text, out[count], suffix, char, x, row.baseline)
    return count


@inline
def _finish_row(text: Typesetting, row: Row, chars: Pointer[Char]) -> None:
    """Blanks what was cut from it. A hyphen or an ellipsis is drawn with its last character."""
    for index in range(row.end, row.stop if row.cut else row.end):
        char = chars[index]
        char.x, char.w, char.blank, char.unit = row.x + (0.0 if row.rtl else row.width), 0.0, 1, index
    if row.suffix:
        chars[last_char(row)].blank = 0
