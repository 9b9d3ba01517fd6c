"""The heights that a font gives for its lines and rules."""

from typing import Any, NamedTuple

import uharfbuzz as hb

_SAMPLE = 128
_STACKING_SCRIPTS = (
    "นນកကཀ"  # Thai, Lao, Khmer, Myanmar and Tibetan use their tallest glyphs in everyday words
)
_OVERHANG = 0.05  # em by which a fallback's ink may pass the line's edge before the line grows


class Metrics(NamedTuple):
    """Heights in em. Offsets run down from the baseline to a rule's top, so `strike_offset` is negative."""

    ascent: float
    descent: float
    line_gap: float
    cap_height: float
    x_height: float
    underline_offset: float
    underline_thickness: float
    strike_offset: float
    strike_thickness: float


def read_metrics(font: Any) -> Metrics:
    """Fonts often leave a value out or at zero; those are measured from a letter, or are typical ones."""
    tags, em = hb.OTMetricsTag, font.scale[1]

    def stated(tag: Any) -> float:
        return float((font.get_metric_position(tag) or 0) / em)

    def height(tag: Any, letter: str, typical: float) -> float:
        glyph = font.get_nominal_glyph(ord(letter))
        extents = font.get_glyph_extents(glyph) if glyph else None
        return max(stated(tag), 0) or max(extents.y_bearing / em if extents else 0, 0) or typical

    line = font.get_font_extents("ltr")
    ascent, descent = abs(line.ascender) / em, abs(line.descender) / em
    if not ascent:
        ascent, descent = 0.8, 0.2
    x_height = height(tags.X_HEIGHT, "x", 0.5)
    underline = abs(stated(tags.UNDERLINE_SIZE)) or 0.05
    strike = abs(stated(tags.STRIKEOUT_SIZE)) or underline
    return Metrics(
        ascent=ascent,
        descent=descent,
        line_gap=max(line.line_gap / em, 0),
        cap_height=height(tags.CAP_HEIGHT, "H", 0.7),
        x_height=x_height,
        underline_offset=-stated(tags.UNDERLINE_OFFSET) or 0.1,
        underline_thickness=underline,
        strike_offset=-(stated(tags.STRIKEOUT_OFFSET) or (x_height + strike) / 2),
        strike_thickness=strike,
    )


def fallback_metrics(main: Metrics, font: Any, stated: Metrics) -> Metrics:
    """The main font's metrics, grown only as far as a fallback's usual glyphs need.

    What a fallback states leaves room for its rarest stack of marks, which can double a line.
    """
    count, em = font.face.glyph_count, font.scale[1]
    sample = map(font.get_glyph_extents, range(1, count, count // _SAMPLE + 1))
    boxes = [box for box in sample if box and box.height]
    if not boxes:
        return stated
    stacks = any(font.get_nominal_glyph(ord(letter)) for letter in _STACKING_SCRIPTS)
    usual, overhang = (-1, 0) if stacks else (len(boxes) * 9 // 10, _OVERHANG)
    above = sorted(box.y_bearing for box in boxes)[usual] / em - overhang
    below = sorted(-box.y_bearing - box.height for box in boxes)[usual] / em - overhang
    return main._replace(
        ascent=max(main.ascent, min(above, stated.ascent)),
        descent=max(main.descent, min(below, stated.descent)),
    )
