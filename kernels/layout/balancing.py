"""A short paragraph is broken again, into as many rows with the least sum of squared spare widths."""

import math

from glyphfx.native.records.layout import EPSILON, MOST_BALANCED, NEEDS_ROWS, Break, Row, Typesetting
from kernels.language.functions import inline, outlined, routine
from kernels.layout.lengths import room_in
from kernels.layout.stacking import set_height
from kernels.layout.wrapping import may_break, remeasure, wrap_row_at

_MOST_ROWS = 10
_UNREACHED = 1 << 30


@outlined
def balance_rows(text: Typesetting) -> None:
    """Each page keeps its characters. A paragraph that is cut short or splits a word stays as it is."""
    if text.row_count == text.row_room:  # trials take the row after the last
        text.needs |= NEEDS_ROWS
        return
    rows, top, whole = text.rows, 0, True
    for last in range(text.row_count):
        whole = whole and not (rows[last].cut or rows[last].splits_word)
        if rows[last].wrapped and last + 1 < text.row_count and rows[last + 1].page == rows[last].page:
            continue
        if whole and 0 < last - top < _MOST_ROWS and rows[last].stop - rows[top].first <= MOST_BALANCED:
            _find_breaks(text, top, last)
            _take_breaks(text, top, last)
        top, whole = last + 1, True


@routine
def _find_breaks(text: Typesetting, top: int, last: int) -> None:
    """The best way to each place, counted from the paragraph's start."""
    start, final, trial = text.rows[top].first, text.rows[last], text.rows[text.row_count]
    for index in range(start, final.stop + 1):
        text.breaks[index - start].rows, text.breaks[index - start].cost = _UNREACHED * (index > start), 0.0
    for first in range(start, final.end):
        here = text.breaks[first - start]
        if top + here.rows > last:
            continue
        text.rows[text.row_count] = final
        trial.first = first
        remeasure(text, trial)
        _try_row(text, trial, top, here, text.breaks[final.stop - start])
        for stop in range(first + 1, final.end):
            if may_break(text, stop):
                wrap_row_at(text, trial, first, stop)
                if trial.width - trial.suffix_width > room_in(text, trial) + EPSILON:
                    break
                _try_row(text, trial, top, here, text.breaks[stop - start])


@routine
def _try_row(text: Typesetting, row: Row, top: int, here: Break, there: Break) -> None:
    """In a box with a height, no row may grow taller. A hyphen costs as much as an empty row."""
    room = room_in(text, row)
    set_height(text, row)
    taller = text.box_height < math.inf and row.height > text.rows[top + here.rows].height + EPSILON
    if taller or row.width > room + EPSILON or room == math.inf:
        return
    cost = here.cost + (room - row.width) * (room - row.width) + (room * room if row.suffix else 0.0)
    if here.rows + 1 < there.rows or (here.rows + 1 == there.rows and cost < there.cost + EPSILON):
        there.rows, there.cost, there.first = here.rows + 1, cost, row.first


@inline
def _take_breaks(text: Typesetting, top: int, last: int) -> None:
    rows, start = text.rows, text.rows[top].first
    end, opens_page = text.breaks[rows[last].stop - start], rows[top].opens_page
    if end.rows != last + 1 - top:
        return
    rows[last].first = end.first
    remeasure(text, rows[last])
    for number in range(last - 1, top - 1, -1):
        stop = rows[number + 1].first
        wrap_row_at(text, rows[number], text.breaks[stop - start].first, stop)
    rows[top].opens_page = opens_page
