"""Rows are aligned in the box."""

from glyphfx.native.records.layout import (
    CENTER,
    END,
    EXPANDS,
    FLUSH,
    INK,
    JUSTIFY,
    LEFT,
    MOVE_BY,
    RIGHT,
    Row,
    Typesetting,
)
from kernels.language.functions import inline, routine
from kernels.layout.kinds import find_kind
from kernels.layout.lengths import on_grid, round_px
from kernels.layout.wrapping import format_at, last_char


@routine
def align_rows(text: Typesetting) -> None:
    """Sets each row's `x`, moves it down, and stretches those that are justified."""
    stretched = False
    for number in range(text.row_count):
        row = text.rows[number]
        room = text.width - row.left - row.right
        how, spare = _alignment(text, row), min(room, row.most) - row.width
        left = row.left + (max(room - row.most, 0.0) if row.rtl else 0.0)
        if spare > 0 and (how == FLUSH or (how == JUSTIFY and row.wrapped and not row.cut)):
            spare, stretched = spare - _justify(text, row, spare), True
        shift = (text.height - row.page_height) * text.valign
        row.x = on_grid(text, left + spare * _share_before(how, row.rtl))
        row.top, row.baseline = on_grid(text, row.top + shift), round_px(row.baseline + shift)
    text.spaced |= stretched
    for index in range(text.count if stretched else 0):
        text.cells[index + 1].edge = text.cells[index].edge + text.cells[index].step


@inline
def _alignment(text: Typesetting, row: Row) -> int:
    """As in TextMeshPro, the last <align> in a line counts."""
    return format_at(text, last_char(row)).align or format_at(text, row.first).align or text.align


@inline
def _share_before(how: int, rtl: bool) -> float:
    """Of the spare width, what lies on the left."""
    if how == CENTER:
        return 0.5
    return 1.0 if how == RIGHT or (how != LEFT and rtl != (how == END)) else 0.0


@inline
def _justify(text: Typesetting, row: Row, spare: float) -> float:
    """Shares `spare` among the spaces and between ideographs of its last column. Gives how much was used."""
    column, places = row.first, 0
    for number in range(row.first_gap, row.gap_stop):
        column = column if text.stops[number].kind == MOVE_BY else text.stops[number].index
    first = find_kind(text, INK, column, row.end)
    for index in range(first, row.end - 1):
        places += text.flags[index] & EXPANDS != 0
    if not places:
        return 0.0
    for index in range(first, row.end - 1):
        if text.flags[index] & EXPANDS:
            text.cells[index].step += spare / places
            text.cells[index].width += 0.0 if text.char_kinds[index] == INK else spare / places
    row.width += spare
    return spare
