"""The advances of characters at one scale, and the widths of lines made of them."""

import math

from glyphfx.native.records.layout import (
    EPSILON,
    MOVE_BY,
    MOVE_TO,
    NEXT_TAB,
    TO_TAB_STOP,
    Row,
    Typesetting,
)
from kernels.language.functions import inline, routine
from kernels.layout.kinds import has_width
from kernels.layout.lengths import on_grid, pixels
from kernels.layout.rubies import reach_past_bases
from kernels.layout.tab_stops import tab_gap


@routine
def measure(text: Typesetting, scale: float) -> None:
    """Sets each character's width, step, edge and reach."""
    text.scale, text.spaced = scale, False
    for number in range(text.item_count):
        text.spaced |= on_grid(text, text.items[number].font.spacing * scale) != 0
    edge = 0.0
    for index in range(text.count):
        cell = text.cells[index]
        cell.width = cell.step = on_grid(text, cell.natural * scale)
        trailing = _add_spacing(text, index) if text.spaced else 0.0
        cell.edge = edge
        edge += cell.step
        cell.reach = edge - trailing
    text.cells[text.count].edge = edge
    if text.ruby_count:
        reach_past_bases(text)


@inline
def _add_spacing(text: Typesetting, index: int) -> float:
    """Joined letters stay joined: only the rightmost has room beside it. Gives what a line's end drops."""
    cell = text.cells[index]
    font = text.items[cell.item].font
    rightmost = cell.unit == index if font.rtl else text.cells[index + 1].unit != cell.unit
    spacing = (
        on_grid(text, font.spacing * text.scale) if rightmost and has_width(text.char_kinds[index]) else 0.0
    )
    cell.step = max(cell.width + spacing, 0.0)
    last = text.cells[cell.unit if font.rtl else index]
    return last.step - last.width


@routine
def first_overflow(text: Typesetting, row: Row, stop: int, room: float) -> int:
    """The first character of a row, before `stop`, that does not fit in `room`; or `stop`."""
    cells, first, x = text.cells, row.first, row.indent
    for number in range(_first_stop(text, first), text.stop_count):
        index = text.stops[number].index
        if index >= stop:
            break
        if index > first and x + cells[index - 1].reach - cells[first].edge > row.indent + room + EPSILON:
            stop = index
            break
        x += cells[index].edge - cells[first].edge
        x += _gap(text, row, number, x)
        first = index
    limit = cells[first].edge + row.indent + room - x + EPSILON
    while first < stop:
        middle = (first + stop) >> 1
        first, stop = (first, middle) if limit < cells[middle].reach else (middle + 1, stop)
    return first


@routine
def measure_row(text: Typesetting, row: Row, trailing: bool) -> None:
    """Sets its width and its gaps; with `trailing`, those at its end count too."""
    cells, first, x, furthest = text.cells, row.first, row.indent, row.indent
    row.first_gap = row.gap_stop = _first_stop(text, first)
    while row.gap_stop < text.stop_count and text.stops[row.gap_stop].index < row.end + trailing:
        stop = text.stops[row.gap_stop]
        if stop.index > first:
            furthest = max(furthest, x + cells[stop.index - 1].reach - cells[first].edge)
        x += cells[stop.index].edge - cells[first].edge
        stop.gap = _gap(text, row, row.gap_stop, x)
        x, first = x + stop.gap, stop.index
        row.gap_stop += 1
    if row.end > first:
        x = x + cells[row.end - 1].reach - cells[first].edge
    row.width = max(furthest, x) - row.indent + row.suffix_width


@routine
def _first_stop(text: Typesetting, index: int) -> int:
    """The first that lies at a character or after it."""
    low, high = 0, text.stop_count
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if text.stops[middle].index < index else (low, middle)
    return low


@routine
def _gap(text: Typesetting, row: Row, number: int, x: float) -> float:
    stop = text.stops[number]
    if stop.kind == TO_TAB_STOP:
        return tab_gap(text, row, number, x)
    distance = pixels(text, stop)
    if stop.kind == MOVE_BY:
        return distance
    if stop.kind == NEXT_TAB:
        distance = max(distance, EPSILON)
        return (math.floor((x + EPSILON) / distance) + 1) * distance - x
    return distance - x if stop.kind == MOVE_TO else max(distance - x, 0.0)
