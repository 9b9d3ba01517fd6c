"""What a run's format means to layout. It is worked out once, and kept with the style."""

import math
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any

import msgspec

from glyphfx.errors import MarkupError
from glyphfx.fonts.installed import is_family
from glyphfx.fonts.stack import FontStack, font_stack
from glyphfx.limits import SPACING
from glyphfx.markup.document import Document, Format, LengthPercentage
from glyphfx.native.records.layout import ALIGNS, HORIZONTAL, Distance, RunFormat
from glyphfx.style.style import Style, keep
from glyphfx.style.units import pixels

Features = tuple[tuple[str, int], ...]

_LEFT_OUT = "look", "fill", "alpha", "plates", "link", "underline_color", "strike_color"
_layout_fields = itemgetter(*[slot for slot, name in enumerate(Format._fields) if name not in _LEFT_OUT])


class ShapingAttrs(msgspec.Struct, frozen=True, cache_hash=True):
    """The part of a `Format` that decides glyphs and their places. Text is shaped across any other change."""

    stack: FontStack
    features: Features
    language: str | None
    size: float
    spacing: float
    pitch: float
    rise: float
    lift: float
    smallcaps: bool
    orientation: int = HORIZONTAL


class ResolvedRun(msgspec.Struct, frozen=True):
    attrs: ShapingAttrs
    row: Any
    """A `RunFormat`, as bytes."""
    justified: bool
    ruled: bool
    """It has an underline, a strike or a highlight."""


def resolve_runs(document: Document, style: Style, language: str | None) -> list[ResolvedRun]:
    for fault in unknown_fonts(document) if document.families else ():
        raise fault
    kept, runs, current = style.resolved, [], set()
    for form in document.formats:
        key = _layout_fields(form), language, None if form.look is style else form.look
        run = kept.get(key)
        if run is None or not (run.attrs.stack in current or run.attrs.stack.is_current()):
            run = keep(style, key, _resolve(form, style, language))
        current.add(run.attrs.stack)
        runs.append(run)
    return runs


def unknown_fonts(document: Document) -> Iterator[MarkupError]:
    """A fault for each `<font>` that names nothing. The parser cannot tell, since it knows no fonts."""
    for name, position in document.families:
        if not is_family(name):
            reason = f"<font>: {name!r} is neither one of the style's fonts nor an installed family"
            yield MarkupError(reason, document.markup, position)


def _resolve(run: Format, style: Style, language: str | None) -> ResolvedRun:
    stack, features = _fonts(run, style, language)
    spacing = run.spacing + pixels(run.look.letter_spacing, run.size)
    SPACING.check(max(abs(spacing), run.size * style.line_height))
    smallcaps = run.case == "smallcaps"
    margins = run.margin_left, run.margin_right, *_indents(run, style)
    size = stack.primary.nearest_size(run.size)
    return ResolvedRun(
        ShapingAttrs(stack, features, language, size, spacing, run.pitch, run.rise, run.lift, smallcaps),
        _row(margins, run.width, run.line_height, run.angle, run.align, run.nobr),
        justified=(run.align or style.align) in ("justify", "flush"),
        ruled=bool(run.underline or run.strike or run.mark),
    )


def _indents(run: Format, style: Style) -> tuple[LengthPercentage, LengthPercentage]:
    """That of every line, and what a paragraph's first adds. `<indent>` replaces a hanging indent."""
    if not style.hanging_indent or any(run.indent):
        return run.indent, run.line_indent
    hang = pixels(style.hanging_indent, style.size)
    SPACING.check(hang)
    return LengthPercentage(hang), LengthPercentage(run.line_indent.pixels - hang, run.line_indent.share)


def _fonts(run: Format, style: Style, language: str | None) -> tuple[FontStack, Features]:
    axes, features = style.axes, style.features
    if run.look is not style:
        axes, features = {**axes, **run.look.axes}, {**features, **run.look.features}
    fonts = tuple(dict.fromkeys(run.fonts + style.fonts)) if run.fonts else style.fonts
    stack = font_stack(
        fonts,
        run.weight,
        run.italic,
        axes,
        style.system_fonts,
        language,
        run.synthetic_bold,
        run.slant,
        run.stretch,
    )
    return stack, tuple(features.items())


@lru_cache(maxsize=256)
def _row(
    margins: tuple[LengthPercentage, ...],
    width: LengthPercentage | None,
    line_height: LengthPercentage | None,
    angle: float,
    align: str | None,
    nobr: bool,
) -> bytes:
    lengths = *margins, width or LengthPercentage(math.inf), line_height or LengthPercentage()
    left, right, indent, line_indent, most, pitch = (
        Distance(pixels=it.pixels, share=it.share) for it in lengths
    )
    row = RunFormat(
        margin_left=left,
        margin_right=right,
        indent=indent,
        line_indent=line_indent,
        width=most,
        line_height=pitch,
        angle=angle,
        align=ALIGNS.index(align),
        has_line_height=line_height is not None,
        has_percentages=any(length.share for length in lengths[:-1]),
        nobr=nobr,
    )
    return bytes(row)
