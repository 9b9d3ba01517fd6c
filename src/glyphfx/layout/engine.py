"""The stages of layout, in order."""

from typing import Any

from glyphfx.errors import StyleError
from glyphfx.layout.aligning import align
from glyphfx.layout.fitting import Fit, Overflow, fit, refit
from glyphfx.layout.layout import Layout
from glyphfx.layout.placing import finish_rows, line_of, place
from glyphfx.layout.prepared import Prepared
from glyphfx.layout.rules import place_rules
from glyphfx.limits import BOX_SIDE
from glyphfx.markup.document import Document
from glyphfx.style.style import Style
from glyphfx.style.value import Check, number, one_of

__all__ = ["Overflow", "break_lines", "lay_out"]

_SIDE, _OVERFLOW = number(0), one_of(Overflow)


def lay_out(
    document: Document,
    style: Style,
    *,
    width: float | None = None,
    height: float | None = None,
    overflow: Overflow = "visible",
    lines: Fit | None = None,
) -> Layout:
    """Put every character and glyph in its place. The box fits the text where a side is not given.

    With `lines`, from `break_lines`, the text keeps those instead of finding its own.
    """
    width, height = _checked_box(width, height, overflow)
    text = Prepared(document, style)
    fitted = fit(text, width, height, overflow) if lines is None else refit(text, lines, width)
    size = fitted.width, max(fitted.heights) if height is None else height
    advances, rows = align(text, fitted, size[1]), fitted.rows

    chars, glyphs, baselines = place(text, rows, advances)
    if unfinished := [row for row in rows if row.cut or row.suffix]:
        glyphs = finish_rows(text, unfinished, chars, glyphs)
    rules = place_rules(text, rows, advances, chars, baselines)
    placed = tuple([line_of(text, row) for row in rows])
    sources = tuple(text.shaped.sources)
    return Layout(size, chars, glyphs, rules, placed, sources, advances.scale, text.units is not None)


def break_lines(
    document: Document, style: Style, *, width: float | None, height: float | None, overflow: Overflow
) -> Fit:
    return fit(Prepared(document, style), *_checked_box(width, height, overflow), overflow)


def _checked_box(width: Any, height: Any, overflow: Any) -> tuple[float | None, float | None]:
    if width is not None:
        BOX_SIDE.check(width := _checked("width", _SIDE, width))
    if height is not None:
        BOX_SIDE.check(height := _checked("height", _SIDE, height))
    _checked("overflow", _OVERFLOW, overflow)
    return width, height


def _checked(name: str, check: Check, value: Any) -> Any:
    try:
        return check(value)
    except (StyleError, OverflowError) as error:
        raise StyleError(f"{name}: {error}") from None
