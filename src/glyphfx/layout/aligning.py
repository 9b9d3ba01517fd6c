"""Rows are aligned in the box, and the characters of each are put in visual order."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from glyphfx.layout.bidi import visual_order
from glyphfx.layout.columns import Floats, round_px
from glyphfx.layout.fitting import Fit
from glyphfx.layout.measuring import Advances, running_sum
from glyphfx.layout.prepared import Prepared
from glyphfx.layout.row import Row
from glyphfx.layout.segmentation import INK

_ALIGN_X = {"left": 0.0, "center": 0.5, "right": 1.0}
_ALIGN_Y = {"top": 0.0, "middle": 0.5, "bottom": 1.0}
_CJK = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff60\U00020000-\U0003ffff"
_EXPANDABLE = re.compile(f"[ \xa0\u3000{_CJK}]|.(?=[{_CJK}])")  # justifying adds room on their right

_PlacedRun = tuple[int, int, bool, float]
"""First character, length, whether right to left, and the x from which `edges` is counted."""


def align(text: Prepared, fit: Fit, height: float) -> Advances:
    """Set each row's `x` and move it down. Gives the advances with justified rows stretched."""
    style, advances = text.style, fit.advances
    down = _ALIGN_Y[style.valign]
    for row in fit.rows:
        # As in TextMeshPro, the last <align> in a line counts.
        how = (
            text.format_at(max(row.end - 1, row.first)).align
            or text.format_at(row.first).align
            or style.align
        )
        spare = fit.width - row.left - row.right - row.width
        if spare > 0 and (how == "flush" or (how == "justify" and row.wrapped and not row.cut)):
            if advances is fit.advances:
                advances = advances._replace(widths=advances.widths.copy(), steps=advances.steps.copy())
            spare -= _justify(text, row, advances, spare)
        row.x = row.left + spare * _ALIGN_X.get(how, float(row.rtl != (how == "end")))
        shift = (height - fit.heights[row.page]) * down
        row.top, row.baseline = row.top + shift, round_px(row.baseline + shift)
        if style.pixel:
            row.x, row.top = round_px(row.x), round_px(row.top)
    return advances if advances is fit.advances else advances._replace(edges=running_sum(advances.steps))


def _justify(text: Prepared, row: Row, advances: Advances, spare: float) -> float:
    """Share `spare` among the spaces and between ideographs, and say how much was used."""
    kinds = text.graphemes.kinds
    columns = [gap.index for gap in row.gaps if gap.column]
    first = kinds.find(INK, columns[-1] if columns else row.first, row.end)
    if first < 0:
        return 0.0
    matches = _EXPANDABLE.finditer(text.graphemes.heads, first, row.end)
    places = [match.start() for match in matches if match.end() < row.end]
    if not places:
        return 0.0
    advances.steps[places] += spare / len(places)
    advances.widths[[place for place in places if kinds[place] != INK]] += spare / len(places)
    row.width += spare
    return spare


class _LevelRun(NamedTuple):
    first: int
    stop: int
    level: int
    width: float


def visual_runs(text: Prepared, row: Row, edges: Floats) -> list[_PlacedRun]:
    """The runs of a row in reading order, each at its place in visual order."""
    if text.directions is None and not row.gaps:
        return [(row.first, row.stop - row.first, False, row.x - edges.item(row.first))]
    return sorted(_reordered(text, row, edges))


def _reordered(text: Prepared, row: Row, edges: Floats) -> Iterator[_PlacedRun]:
    pieces = list(_level_runs(text, row, edges))
    hanging = edges.item(row.stop) - edges.item(row.end)
    x = row.x
    if row.rtl:  # a <pos> that goes back leaves the pieces short of the row's width
        content = row.width - (row.suffix.width if row.suffix else 0.0)
        x += row.width - min(content, sum(piece.width for piece in pieces)) - hanging
    pieces.append(_LevelRun(row.end, row.stop, int(row.rtl), hanging))
    for number in visual_order([piece.level for piece in pieces]):
        first, stop, level, width = pieces[number]
        rtl = level % 2 == 1
        yield first, stop - first, rtl, x + edges.item(stop) if rtl else x - edges.item(first)
        x += width


def _level_runs(text: Prepared, row: Row, edges: Floats) -> Iterator[_LevelRun]:
    """The runs at one level and the gaps between them, in reading order."""
    directions, first = text.directions, row.first
    for gap in [*row.gaps, None]:
        stop = gap.index if gap else row.end
        for start, end, level in directions.runs(first, stop) if directions else [(first, stop, 0)]:
            yield _LevelRun(start, end, level, edges.item(end) - edges.item(start))
        if gap:
            inside = directions and not gap.column and row.first < stop < row.end
            level = min(directions.levels[stop - 1 : stop + 1]) if directions and inside else int(row.rtl)
            yield _LevelRun(stop, stop, level, gap.width)
        first = stop
