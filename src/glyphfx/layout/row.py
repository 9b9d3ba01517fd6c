"""A line while it is being laid out. Wrapping, stacking and aligning each fill in their part."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from glyphfx.fonts.face import Face
from glyphfx.layout.columns import round_px
from glyphfx.layout.itemizing import ShapingAttrs
from glyphfx.layout.measuring import Gap

HYPHEN, ELLIPSIS = "-", "…"


class Suffix(NamedTuple):
    """The glyphs that layout adds to the end of a line: a hyphen or an ellipsis."""

    text: str
    face: Face
    glyph: int
    times: int
    size: float
    width: float


def suffix(text: str, attrs: ShapingAttrs, scale: float, pixel: bool) -> Suffix:
    stack = attrs.stack
    # Three of the font's own full stops look better than another font's ellipsis.
    dots = text == ELLIPSIS and not stack.primary_covers(text) and stack.primary_covers(".")
    char, times = (".", 3) if dots else (text, 1)
    face = stack.face_for(char)
    size = attrs.size * scale * stack.fit(face).scale
    glyph = face.hb.get_nominal_glyph(ord(char)) or 0
    advance = face.hb.get_glyph_h_advance(glyph) * face.unit * size
    return Suffix(text, face, glyph, times, size, times * (round_px(advance) if pixel else advance))


@dataclass(slots=True)
class Row:
    first: int
    end: int
    """From `end` to `stop`, characters hang past the line's end, or are cut."""
    stop: int
    rtl: bool
    left: float
    """The margins, with the indent."""
    right: float
    width: float = 0.0
    gaps: Sequence[Gap] = ()
    suffix: Suffix | None = None
    wrapped: bool = False
    """The paragraph goes on in the next row."""
    splits_word: bool = False
    cut: bool = False

    page: int = 0
    top: float = 0.0
    height: float = 0.0
    baseline: float = 0.0

    x: float = 0.0
