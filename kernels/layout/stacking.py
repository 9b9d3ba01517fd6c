"""Rows go one under another, onto pages."""

from glyphfx.native.records.layout import EPSILON, Row, Typesetting
from kernels.language.functions import inline, routine
from kernels.layout.lengths import round_px
from kernels.layout.wrapping import format_at


@routine
def stack_rows(text: Typesetting, page_height: float) -> None:
    """Sets each row's page, top, height, exact baseline and page height."""
    page, filled = -1, 0.0
    for number in range(text.row_count):
        row = text.rows[number]
        opens = number == 0 or row.opens_page
        drop = stack_row(text, number, opens)
        overflows = row.top + row.height > page_height + EPSILON
        if opens or (overflows and row.end > row.first):  # no page starts with blank lines
            row.top, overflows, page, filled = 0.0, False, page + 1, 0.0
        if not overflows:
            filled = max(filled, row.top + row.height)
        row.page, row.page_height, row.baseline = page, filled, row.top + drop
    for number in range(text.row_count - 2, -1, -1):
        if text.rows[number].page == text.rows[number + 1].page:
            text.rows[number].page_height = text.rows[number + 1].page_height


@routine
def stack_row(text: Typesetting, number: int, opens_page: bool) -> float:
    """Puts a row under the one before. Gives how far below its top its baseline lies."""
    row = text.rows[number]
    natural, drop = set_height(text, row)
    row.top = 0.0 if opens_page else _top_after(text, text.rows[number - 1], row, natural, drop)
    row.baseline = row.top + drop
    return drop


@routine
def tallest_page(text: Typesetting) -> float:
    tallest = 0.0
    for number in range(text.row_count):
        tallest = max(tallest, text.rows[number].page_height)
    return tallest


@inline
def set_height(text: Typesetting, row: Row) -> tuple[float, float]:
    """Gives its height before the style's line height, and how far below its top its baseline lies."""
    first = text.cells[row.first].item
    above, below = text.items[first].font.above, text.items[first].font.below
    stop = text.cells[max((row.end if row.cut else row.stop) - 1, row.first)].item + 1
    for item in range(first, stop):
        above, below = max(above, text.items[item].font.above), max(below, text.items[item].font.below)
    above, below = above * text.scale, below * text.scale
    row.height = (above + below) * text.line_height
    drop = above + (row.height - above - below) / 2
    if text.annotated_above:
        drop = _hold_annotations(text, row, first, stop, drop)
    if text.pixel:
        row.height, drop = max(round_px(row.height), 1.0), round_px(drop)
    return above + below, drop


@routine
def _hold_annotations(text: Typesetting, row: Row, first: int, stop: int, drop: float) -> float:
    """They take the leading on both sides of some items, and the row grows only where that is too little."""
    above = below = 0.0
    for item in range(first, stop):
        font = text.items[item].font
        above = max(above, (text.annotated_above * font.size + font.rise) * text.scale)
        below = max(below, (text.annotated_below * font.size - font.rise) * text.scale)
    drop = max(drop, above)
    row.height = max(row.height, drop + below)
    return drop


@inline
def _top_after(text: Typesetting, previous: Row, row: Row, natural: float, drop: float) -> float:
    form = format_at(text, row.first - 1)
    if not form.has_line_height:
        return previous.top + previous.height
    # As in TextMeshPro, the tag sets the distance from a line's baseline to the next.
    return previous.baseline + form.line_height.pixels * text.scale + form.line_height.share * natural - drop
