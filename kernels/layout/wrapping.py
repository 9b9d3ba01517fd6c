"""Line breaking: paragraphs become rows."""

import math

from glyphfx.native.records.layout import (
    ELLIPSIS,
    EPSILON,
    HYPHEN,
    MAY_BREAK,
    NEEDS_BREAKS,
    NEEDS_ELLIPSES,
    NEEDS_HYPHENS,
    NEEDS_ROWS,
    NO_SUFFIX,
    SOFT_HYPHEN,
    STARTS_PAGE,
    Row,
    RunFormat,
    Suffix,
    Typesetting,
)
from kernels.language.functions import inline, routine
from kernels.layout.kinds import hangs
from kernels.layout.lengths import on_grid, pixels, room_in
from kernels.layout.measuring import first_overflow, measure_row
from kernels.layout.rubies import overhang_before


@routine
def break_rows(text: Typesetting, wrap: bool) -> None:
    """Without `wrap`, each paragraph is one row however long."""
    text.row_count = first = 0
    while add_row(text, text.row_count, first, wrap):
        row = text.rows[text.row_count]
        text.row_count += 1
        if text.cells[first].last == text.count and not row.wrapped:
            break
        first = row.stop
    if text.flags[text.count] & STARTS_PAGE and text.row_count > 1:  # a final <page> starts nothing
        text.row_count -= 1


@routine
def add_row(text: Typesetting, number: int, first: int, wrap: bool) -> bool:
    """Fills a row from a character on, unless the table has no room for it."""
    if number == text.row_room:
        text.needs |= NEEDS_ROWS
        return False
    _begin(text, text.rows[number], first)
    _fill(text, text.rows[number], text.cells[first].last, wrap)
    return True


@routine
def end_row_at(text: Typesetting, row: Row, stop: int) -> None:
    """For one that ends a page early. Like a paragraph's last, it is not justified."""
    _begin(text, row, row.first)
    _finish(text, row, _trim(text, row.first, stop), stop, False)


@routine
def wrap_row_at(text: Typesetting, row: Row, first: int, stop: int) -> None:
    """For one that balancing ends at a break opportunity."""
    _begin(text, row, first)
    if text.char_kinds[stop - 1] == SOFT_HYPHEN:
        _set_suffix(text, row, HYPHEN, stop)
    row.wrapped = True
    _finish(text, row, _trim(text, first, stop), stop, False)


@routine
def remeasure(text: Typesetting, row: Row) -> None:
    """For a row that has been measured before. Gaps at its end count if they did then."""
    trailing = row.gap_stop > row.first_gap and text.stops[row.gap_stop - 1].index == row.end
    _set_margins(text, row)
    if row.suffix:
        _set_suffix(text, row, ELLIPSIS if row.cut else HYPHEN, row.end)
    measure_row(text, row, trailing)


@routine
def cut_row(text: Typesetting, row: Row, stop: int) -> None:
    """It keeps all that fits of its paragraph and an ellipsis, and stands for the characters up to `stop`."""
    _begin(text, row, row.first)
    room, end = room_in(text, row), -1
    fitting = first_overflow(text, row, min(text.cells[row.first].last, stop), room)
    while fitting != end:  # the ellipsis has the size of the character before it, so each step measures it
        end = _trim(text, row.first, max(text.cells[fitting].cluster, row.first))
        _set_suffix(text, row, ELLIPSIS, end)
        fitting = first_overflow(text, row, end, room - row.suffix_width)
    row.cut = True
    _finish(text, row, end, stop, False)


@inline
def fits(text: Typesetting, row: Row) -> bool:
    return row.width <= room_in(text, row) + EPSILON


@inline
def last_char(row: Row) -> int:
    """The last that takes room; or in an empty row, its first."""
    return max(row.end - 1, row.first)


@inline
def format_at(text: Typesetting, index: int) -> RunFormat:
    return text.runs[text.cells[index].run].format


@inline
def suffix_of(text: Typesetting, kind: int, char: int) -> Suffix:
    """The one that follows a character."""
    return text.suffixes[(kind - HYPHEN) * text.item_count + text.cells[char].item]


@inline
def _fill(text: Typesetting, row: Row, last: int, wrap: bool) -> None:
    """With what fits of the paragraph whose line break is at `last`."""
    room = room_in(text, row)
    over = first_overflow(text, row, last, room) if wrap and room < math.inf else last
    stop = _skip_hanging(text, over, last)
    if stop < last and not text.has_breaks:
        text.needs |= NEEDS_BREAKS
        stop = last
    if stop < last:
        stop = _break(text, row, over, stop)
        stop = _skip_hanging(text, stop, last) if row.splits_word else stop
    if stop < last:
        row.wrapped = True
        _finish(text, row, _trim(text, row.first, stop), stop, False)
    elif last < text.count:
        _finish(text, row, _trim(text, row.first, last), last + 1, False)
    else:  # spaces that end the whole text count where they fit, as in "Score: "
        _finish(text, row, last, last, True)
        if not fits(text, row):
            _finish(text, row, _trim(text, row.first, last), last, False)


@routine
def _break(text: Typesetting, row: Row, over: int, latest: int) -> int:
    """Where the next row starts: at `latest` or before, unless not even one cluster fits."""
    for stop in range(latest, row.first, -1):
        if not may_break(text, stop):
            continue
        if text.char_kinds[stop - 1] != SOFT_HYPHEN:
            return stop
        _set_suffix(text, row, HYPHEN, stop)
        if first_overflow(text, row, stop, room_in(text, row) - row.suffix_width) >= stop - 1:
            return stop
        row.suffix, row.suffix_width = NO_SUFFIX, 0.0
    row.splits_word = True
    stop = max(text.cells[over].cluster, row.first + 1)
    while text.cells[stop].cluster != stop:
        stop += 1
    return stop


@inline
def may_break(text: Typesetting, index: int) -> bool:
    held = format_at(text, index - 1).nobr and format_at(text, index).nobr
    return text.flags[index] & MAY_BREAK != 0 and text.cells[index].cluster == index and not held


@routine
def _begin(text: Typesetting, row: Row, first: int) -> None:
    """An empty row."""
    row.first, row.suffix, row.suffix_width = first, NO_SUFFIX, 0.0
    row.wrapped = row.splits_word = row.cut = False
    row.opens_page = text.flags[first] & STARTS_PAGE != 0
    _set_margins(text, row)


@routine
def _set_margins(text: Typesetting, row: Row) -> None:
    form = format_at(text, row.first)
    opens_paragraph = row.first == 0 or text.cells[row.first - 1].last < row.first
    row.rtl = text.bidi and text.bases[row.first] == 1
    row.indent = pixels(text, form.indent) + (pixels(text, form.line_indent) if opens_paragraph else 0.0)
    row.indent += overhang_before(text, row.first) if text.ruby_count else 0.0
    awaits_basis = form.width.share != 0 and text.basis == 0
    row.most = math.inf if awaits_basis else pixels(text, form.width) - row.indent
    row.left = pixels(text, form.margin_left) + (0.0 if row.rtl else row.indent)
    row.right = pixels(text, form.margin_right) + (row.indent if row.rtl else 0.0)


@routine
def _set_suffix(text: Typesetting, row: Row, kind: int, end: int) -> None:
    suffix = suffix_of(text, kind, max(end - 1, row.first))
    if not suffix.times:
        text.needs |= NEEDS_HYPHENS if kind == HYPHEN else NEEDS_ELLIPSES
    row.suffix = kind
    row.suffix_width = suffix.times * on_grid(text, suffix.advance * (suffix.size * text.scale))


@inline
def _finish(text: Typesetting, row: Row, end: int, stop: int, trailing: bool) -> None:
    row.end, row.stop = end, stop
    measure_row(text, row, trailing)


@routine
def _trim(text: Typesetting, first: int, stop: int) -> int:
    while stop > first and hangs(text.char_kinds[stop - 1]):
        stop -= 1
    return stop


@routine
def _skip_hanging(text: Typesetting, index: int, last: int) -> int:
    while index < last and hangs(text.char_kinds[index]):
        index += 1
    return index
