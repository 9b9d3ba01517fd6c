"""A style's texts in which every digit has a cell of one width, so that a number can change in place."""

import math
import os
import re
from functools import lru_cache
from itertools import zip_longest
from operator import getitem
from typing import NamedTuple

import numpy as np

from glyphfx.animation.schedule import Schedule
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.geometry import PixelBox, enclosing
from glyphfx.lazy import lazy
from glyphfx.markup.syntax import escape
from glyphfx.style.image_cache import image_cache
from glyphfx.style.keys import Keys
from glyphfx.style.style import Style
from glyphfx.style.tags import Tag
from glyphfx.text import Text

DIGITS = "0123456789"
_AS_ZEROS = bytes.maketrans(DIGITS.encode(), b"0" * 10)
_DIGIT = re.compile("([0-9])")
_TRAVEL = 0.6  # em that a digit rolls


class Roll(NamedTuple):
    """A text that holds both the digits that leave and those that come, with when they do."""

    text: Text
    schedule: Schedule


class Numerals:
    def __init__(self, style: Style, roll: float) -> None:
        tags = {"roll-low": _rolling(_TRAVEL, roll), "roll-high": _rolling(-_TRAVEL, roll)} if roll else {}
        self._style = style.replace(
            features={"tnum": 1, **style.features}, tags={**style.tags, **tags}, dialect="glyphfx"
        )
        widths = Text("\N{ZERO WIDTH NON-JOINER}".join(DIGITS), self._style, letter_spacing=0)
        widest = float(widths.animation.layout.chars["w"].max())
        self._cell = f"<mspace={math.ceil(widest) if style.pixel else widest:.4f}px>{{}}</mspace>"
        self._pitch = float(np.ptp(Text(self._cell.format("00"), self._style).animation.layout.chars["x"]))
        self._patterns = lru_cache(64)(self._pattern)

    def pattern(self, written: str) -> "Pattern":
        return self._patterns(written.encode("utf-8", "surrogatepass").translate(_AS_ZEROS))

    def _pattern(self, zeros: bytes) -> "Pattern":
        written = zeros.decode("utf-8", "surrogatepass")
        return Pattern(written, [self.text(written.replace("0", digit)) for digit in DIGITS])

    def text(self, written: str) -> Text:
        return Text(self._markup(written), self._style)

    def _markup(self, written: str) -> str:
        parts = _DIGIT.split(written)
        return "".join(self._cell.format(part) if i % 2 else escape(part) for i, part in enumerate(parts))

    def roll(self, old: str, new: str, upward: bool, start: float) -> Roll:
        """Characters are paired from the last, so that each digit keeps its place value."""
        comes, goes = ("roll-low", "roll-high") if upward else ("roll-high", "roll-low")
        label, parts = _DIGIT.split(os.path.commonprefix([old, new]))[0], list[str]()  # noqa: RUF071
        for before, after in zip_longest(old[len(label) :][::-1], new[len(label) :][::-1], fillvalue=""):
            leaving = f"<link=goes>{{#{goes}}}{self._markup(before)}{{/#{goes}}}</link>"
            coming = f"<link=comes>{{{comes}}}{self._markup(after)}{{/{comes}}}</link>"
            if before == after:
                parts.append(self._markup(after))
            elif _DIGIT.match(before) and _DIGIT.match(after):
                parts.append(f"{leaving}<space={-self._pitch:.4f}px>{coming}")
            else:
                parts.append(coming if after else leaving)
        text = Text(escape(label) + "".join(reversed(parts)), self._style)
        timeline = text.animation.timeline()
        timeline.reveal(slice(None), 0)
        for link, move in (("comes", timeline.reveal), ("goes", timeline.leave)):
            for chars in text.hits.ranges(link):
                move(slice(chars.start, chars.stop), start)
        return Roll(text, timeline.schedule())


def shared_numerals(style: Style, roll: float) -> Numerals:
    return _numerals(style, roll, Text("0", style, dialect="glyphfx").animation.layout.sources)


@image_cache(32)
def _numerals(style: Style, roll: float, _faces: object) -> Numerals:
    """A font's file may have changed since the last counter, and then has other faces."""
    return Numerals(style, roll)


class Pattern:
    """What the strings share that differ only in their digits. `texts` have each digit in every cell."""

    def __init__(self, zeros: str, texts: list[Text]) -> None:
        self.sample, self._texts = texts[0], texts
        self.anchors = self.sample.anchors
        self._glyphs = _glyphs_by_character(zeros, texts)

    @lazy
    def ink_box(self) -> PixelBox:
        return enclosing([text.ink_box for text in self._texts])

    def batch(self, written: str) -> GlyphBatch | None:
        """A still text's batch, from glyphs that are already placed; or None where it must be laid out."""
        if not self._glyphs:
            return None
        return self.sample.batch.with_glyphs(map(getitem, self._glyphs, written))


def _glyphs_by_character(zeros: str, texts: list[Text]) -> list[dict[str, bytes]]:
    """For each place in the string, the `Glyph` rows of each character that can be there."""
    first, tables = texts[0].batch, [dict[str, bytes]() for _ in zeros]
    for digit, text in zip(DIGITS, texts, strict=True):
        if not (text.static_batch and text.batch.swaps_glyphs_with(first) and len(text.plain) == len(zeros)):
            return []
        glyphs = text.batch.layout.glyphs
        places = text.batch.layout.chars["offset"][glyphs["char"]]
        for place, (table, character) in enumerate(zip(tables, zeros.replace("0", digit), strict=True)):
            table[character] = glyphs[places == place].tobytes()
    return tables


def _rolling(ems: float, seconds: float) -> Tag:
    y = Keys({0: f"{ems}em", 1: "0em"}, ease="in-out-sine")
    return Tag(y=y, opacity=Keys({0.2: 0, 0.9: 1}), d=seconds)
