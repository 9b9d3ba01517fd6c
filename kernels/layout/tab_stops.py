"""The gap that brings a column to its tab stop."""

import math

from glyphfx.native.records.layout import AT_CENTER, AT_POINT, AT_START, MOVE_BY, Row, Stop, Typesetting
from kernels.language.functions import inline, outlined
from kernels.layout.lengths import pixels, room_in

LEAST_GAP = 0.25  # em


@outlined
def tab_gap(text: Typesetting, row: Row, number: int, x: float) -> float:
    """For a pen at `x`. An aligned column stays in its row if it can, and never touches the text before."""
    stop = text.stops[number]
    start = pixels(text, stop)
    if stop.align != AT_START:
        width = _column_width(text, number)
        if stop.align == AT_POINT:
            start -= _before_point(text, row, number)
        else:
            start -= width / 2 if stop.align == AT_CENTER else width
        start = min(start, row.indent + room_in(text, row) - row.suffix_width - width)
    least = LEAST_GAP * text.size * text.scale if x > row.indent else 0.0
    if text.pixel:
        start, least = math.floor(start + 0.000001), math.ceil(least)
    return max(start - x, least)


@inline
def _column_width(text: Typesetting, number: int) -> float:
    stop = text.stops[number]
    width = text.cells[stop.column_end - 1].reach - text.cells[stop.index].edge
    for later in range(number + 1, text.stop_count):
        if text.stops[later].index >= stop.column_end:
            break
        width += _space(text, text.stops[later])
    return width


@inline
def _before_point(text: Typesetting, row: Row, number: int) -> float:
    """How much of a column stands between its start and its decimal point.

    Two things stand in the direction of the lowest embedding level from the one to the other.
    """
    stop, cells, after = text.stops[number], text.cells, number + 1
    while after < text.stop_count and text.stops[after].index <= stop.anchor:
        after += 1
    before = cells[stop.anchor].width * (1 - stop.anchor_side if row.rtl else stop.anchor_side)
    level, move = _level(text, stop.anchor), after - 1
    for index in range(stop.anchor - 1, stop.index - 1, -1):
        level, width = min(level, _level(text, index)), cells[index].step
        while text.stops[move].index > index:
            width, move = width + _space(text, text.stops[move]), move - 1
        before += width if (level & 1 == 1) == row.rtl else 0.0
    level, move = _level(text, stop.anchor), after
    for index in range(stop.anchor + 1, stop.column_end):
        level, width = min(level, _level(text, index)), cells[index].step
        while move < text.stop_count and text.stops[move].index <= index:
            width, move = width + _space(text, text.stops[move]), move + 1
        before += width if (level & 1 == 1) != row.rtl else 0.0
    return before


@inline
def _space(text: Typesetting, move: Stop) -> float:
    return pixels(text, move) if move.kind == MOVE_BY else 0.0


@inline
def _level(text: Typesetting, index: int) -> int:
    return int(text.levels[index]) if text.bidi else 0
