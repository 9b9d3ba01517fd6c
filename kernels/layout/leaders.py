"""A tab that goes to a stop spans its gap, and a leader's glyphs fill that."""

import math

from glyphfx.native.record import Pointer
from glyphfx.native.records.glyph_batch import Char, Glyph
from glyphfx.native.records.layout import (
    MOST_LEADERS,
    TO_TAB_STOP,
    TOO_MANY_LEADERS,
    Row,
    Stop,
    Typesetting,
)
from kernels.language.functions import inline, outlined, routine
from kernels.layout.glyphs import set_added
from kernels.layout.lengths import on_grid
from kernels.layout.tab_stops import LEAST_GAP


@outlined
def allow_for_leaders(text: Typesetting) -> None:
    text.leader_room = 0
    for line in range(text.row_count):
        for number in range(text.rows[line].first_gap, text.rows[line].gap_stop):
            stop = text.stops[number]
            if stop.leader.times:
                text.leader_room += int(min(stop.gap / _pitch(text, stop), 1e12)) + 2
                text.lacks_glyphs |= not stop.leader.id
    text.glyph_room += text.leader_room
    if text.leader_room > MOST_LEADERS and not text.needs:
        text.needs = TOO_MANY_LEADERS


@outlined
def place_leaders(text: Typesetting, chars: Pointer[Char], glyphs: Pointer[Glyph], count: int) -> int:
    """Merges them among `count` glyphs, from the last. Gives how many there then are."""
    total = count
    for line in range(text.row_count):
        row = text.rows[line]
        for number in range(row.first_gap, row.gap_stop):
            stop = text.stops[number]
            if stop.kind == TO_TAB_STOP:
                _span_gap(text, row, stop, chars[stop.index])
                total += _places(text, stop, chars[stop.index])[1]
    free = total
    for line in range(text.row_count - 1, -1, -1):
        for number in range(text.rows[line].gap_stop - 1, text.rows[line].first_gap - 1, -1):
            stop = text.stops[number]
            if not stop.leader.times:
                continue
            while count and glyphs[count - 1].char > stop.index:
                count, free = count - 1, free - 1
                glyphs[free] = glyphs[count]
            first, times = _places(text, stop, chars[stop.index])
            free -= times
            for each in range(times):
                x, baseline = (first + each) * _pitch(text, stop), text.cells[stop.index].baseline
                set_added(text, glyphs[free + each], stop.leader, stop.index, x, baseline)
                chars[stop.index].blank = 0
    return total


@inline
def _span_gap(text: Typesetting, row: Row, stop: Stop, char: Char) -> None:
    """So a link over a row of a menu has no hole, and effects turn a leader about its middle."""
    cell = text.cells[stop.index]
    char.x = char.x if row.rtl else on_grid(text, char.x - stop.gap)
    char.w = cell.width = cell.step = on_grid(text, stop.gap)


@routine
def _places(text: Typesetting, stop: Stop, char: Char) -> tuple[int, int]:
    """The first and how many. They count from the box's left side, so the leaders of all rows line up."""
    if not stop.leader.times:
        return 0, 0
    size, pitch = stop.leader.size * text.scale, _pitch(text, stop)
    clear = LEAST_GAP / 2 * size
    first = math.ceil((char.x + clear) / pitch)
    last = math.floor((char.x + stop.gap - clear - stop.leader.advance * size) / pitch)
    return first, max(last + 1 - first, 0)


@inline
def _pitch(text: Typesetting, stop: Stop) -> float:
    pitch = (stop.leader.advance + stop.leader_space) * stop.leader.size * text.scale
    return max(on_grid(text, pitch), 1.0 if text.pixel else 0.01)
