"""Fitting a text to its box: it wraps, and then overflows, is cut short, shrinks or goes onto more pages."""

import math

from glyphfx.native.record import Pointer
from glyphfx.native.records.layout import CUT_SHORT, EPSILON, INK, PAGE, SHRINK, VISIBLE, Inks, Typesetting
from kernels.language.functions import inline, kernel, routine
from kernels.layout.balancing import balance_rows
from kernels.layout.kinds import find_kind
from kernels.layout.leaders import allow_for_leaders
from kernels.layout.measuring import measure
from kernels.layout.paging import break_pages
from kernels.layout.rubies import spread_bases
from kernels.layout.shaping import check_inks, match_glyphs
from kernels.layout.stacking import stack_rows, tallest_page
from kernels.layout.wrapping import break_rows, cut_row, fits, last_char, remeasure, suffix_of


@kernel
def fit_text(tables: Pointer[Typesetting], inks: Inks) -> int:
    """Fills the rows and finds the size. Gives what it lacks for that, or 0."""
    text = tables[0]
    text.needs = 0
    if not text.shaped:
        match_glyphs(text)
        if text.ruby_count:
            _widen_bases(text)
        text.shaped = True
    check_inks(text, inks)
    if text.keeps_rows:
        measure(text, text.scale)
        _remeasure_rows(text)
    else:
        _fit(text)
    _sum_up(text)
    return text.needs


@routine
def _widen_bases(text: Typesetting) -> None:
    """For their rubies. The scale is kept, since another fit may have given it."""
    scale = text.scale
    measure(text, 1.0)
    spread_bases(text)
    text.scale = scale


@inline
def _fit(text: Typesetting) -> None:
    # With a width alone, wrapping would make everything fit, so "ellipsis" and "shrink" do not wrap.
    wrap = text.box_height < math.inf or text.overflow == VISIBLE or text.overflow == PAGE
    text.basis = text.box_width if text.box_width < math.inf else 0.0
    measure(text, _largest_scale(text) if text.overflow == SHRINK else 1.0)
    break_rows(text, wrap)
    if text.box_width == math.inf and _has_percentages(text):  # they are of the width without them
        text.basis = _widest(text)
        break_rows(text, True)
    if (text.overflow == CUT_SHORT or text.least_size > 0) and not text.needs:
        _cut_rows(text, wrap)
    stack_rows(text, text.box_height if text.overflow == PAGE else math.inf)
    if text.overflow == PAGE and text.box_height < math.inf and text.rows[text.row_count - 1].page:
        break_pages(text)
        stack_rows(text, text.box_height)
    if text.balance and not text.needs:
        balance_rows(text)
        stack_rows(text, text.box_height if text.overflow == PAGE else math.inf)
    if text.stop_count and (text.balance or text.overflow == PAGE) and not text.needs:
        _remeasure_rows(text)  # rows that were only tried have left their gaps in the stops


@routine
def _remeasure_rows(text: Typesetting) -> None:
    for number in range(text.row_count):
        remeasure(text, text.rows[number])


@inline
def _sum_up(text: Typesetting) -> None:
    text.width = text.box_width if text.box_width < math.inf else _widest(text)
    text.height = text.box_height if text.box_height < math.inf else tallest_page(text)
    text.page_count, text.glyph_room = text.rows[text.row_count - 1].page + 1, text.glyph_count
    for number in range(text.row_count):
        row = text.rows[number]
        if row.suffix:
            suffix = suffix_of(text, row.suffix, last_char(row))
            text.glyph_room += suffix.times
            text.lacks_glyphs |= suffix.times > 0 and not suffix.id
    if text.stop_count:
        allow_for_leaders(text)


@routine
def _widest(text: Typesetting) -> float:
    widest = 0.0
    for number in range(text.row_count):
        row = text.rows[number]
        widest = max(widest, row.left + row.width + row.right)
    return widest


@inline
def _has_percentages(text: Typesetting) -> bool:
    found = False
    for number in range(text.run_count):
        found |= text.runs[number].format.has_percentages
    for number in range(text.stop_count):
        found |= text.stops[number].share != 0
    return found


@inline
def _cut_rows(text: Typesetting, wrapped: bool) -> None:
    """A wrapped row is too wide only with a single cluster in it, which is better shown than cut."""
    for number in range(text.row_count):
        row = text.rows[number]
        if not (wrapped or fits(text, row) or row.end == row.first):
            cut_row(text, row, row.stop)
    if text.box_height < math.inf:
        stack_rows(text, math.inf)
        _cut_pages(text)


@inline
def _cut_pages(text: Typesetting) -> None:
    rows, first, kept = text.rows, 0, 0
    while first < text.row_count:
        fitting = stop = first + 1
        while stop < text.row_count and rows[stop].page == rows[first].page:
            fitting += fitting == stop and rows[stop].top + rows[stop].height <= text.box_height + EPSILON
            stop += 1
        last, page_stop = rows[fitting - 1], rows[stop - 1].stop
        if find_kind(text, INK, last.stop, page_stop) < page_stop:
            cut_row(text, last, page_stop)
        elif fitting < stop:
            last.stop, last.cut = page_stop, True
        for number in range(first, fitting):
            rows[kept] = rows[number]
            kept += 1
        first = stop
    text.row_count = kept


@inline
def _largest_scale(text: Typesetting) -> float:
    """The text never grows, and stops shrinking at its least size or at 1 px."""
    if text.size <= 1 or _fits_at(text, 1.0):
        return 1.0
    step = text.size_step
    low = math.ceil(max(text.least_size, 1.0) / step - EPSILON)
    high = math.ceil(text.size / step - EPSILON)
    while high - low > 1 and not text.needs:
        middle = (low + high) >> 1
        low, high = (middle, high) if _fits_at(text, middle * step / text.size) else (low, middle)
    return min(low * step / text.size, 1.0)


@routine
def _fits_at(text: Typesetting, scale: float) -> bool:
    """No word is split to make it fit."""
    measure(text, scale)
    break_rows(text, text.box_height < math.inf)
    for number in range(text.row_count):
        if text.rows[number].splits_word or not fits(text, text.rows[number]):
            return False
    stack_rows(text, math.inf)
    return tallest_page(text) <= text.box_height + EPSILON
