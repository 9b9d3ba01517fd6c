"""What the kernel asks for as it breaks lines: break opportunities, sentences, hyphens and ellipses."""

from bisect import bisect_right
from itertools import accumulate
from operator import attrgetter

import numpy as np
from icu4py.breakers import LineBreaker
from numpy.typing import NDArray

from glyphfx.layout.inks import glyph_ink
from glyphfx.layout.language import subtags
from glyphfx.layout.prepared import Prepared
from glyphfx.layout.punctuation import punctuation_ends
from glyphfx.layout.runs import ShapingAttrs
from glyphfx.layout.segmentation import INK, Graphemes
from glyphfx.native.records.layout import (
    ELLIPSIS,
    HYPHEN,
    MAY_BREAK,
    STARTS_SENTENCE,
    Suffix,
)

SUFFIX_TEXTS = {HYPHEN: "-", ELLIPSIS: "…"}
_TAILORED = ("ja", "ko", "zh")


def mark_breaks(text: Prepared, flags: NDArray[np.uint8]) -> None:
    graphemes, language = text.graphemes, subtags(text.language)[0]
    locale = f"{language if language in _TAILORED else 'en'}@lb=strict"
    breaks, marked = accumulate(map(len, LineBreaker(graphemes.text, locale))), flags.data
    for index in breaks if graphemes.plain else map(graphemes.at, breaks):
        marked[index] |= MAY_BREAK


def mark_sentences(graphemes: Graphemes, flags: NDArray[np.uint8]) -> None:
    """Their starts."""
    heads, kinds = graphemes.heads, graphemes.kinds
    for end, strong in punctuation_ends(heads):
        if strong and (start := kinds.find(INK, end)) >= 0 and not heads[start].islower():  # "Run!" she said.
            flags[start] |= STARTS_SENTENCE


def suffix_table(text: Prepared, kind: int) -> bytes:
    """A `Suffix` for each item. Their faces join the text's sources."""
    each = dict.fromkeys(item.attrs for item in text.items)
    rows = {attrs: bytes(_suffix(text, SUFFIX_TEXTS[kind], attrs)) for attrs in each}
    return b"".join([rows[item.attrs] for item in text.items])


def repeated_glyph(text: Prepared, index: int, char: str) -> Suffix:
    """A leader's, in the font of the tab at an index."""
    item = text.items[bisect_right(text.items, index, key=attrgetter("first")) - 1]
    return _suffix(text, char, item.attrs)


def _suffix(text: Prepared, char: str, attrs: ShapingAttrs) -> Suffix:
    stack, sources = attrs.stack, text.shaped.sources
    # Three of the font's own full stops look better than another font's ellipsis.
    dots = char == SUFFIX_TEXTS[ELLIPSIS] and not stack.primary_covers(char) and stack.primary_covers(".")
    char, times = (".", 3) if dots else (char, 1)
    face = stack.face_for(char)
    glyph = face.hb.get_nominal_glyph(ord(char)) or 0
    return Suffix(
        times=times,
        source=sources.setdefault(face, len(sources)),
        id=glyph,
        size=face.nearest_size(attrs.size * stack.fit(face).scale),
        advance=(face.hb.get_glyph_h_advance(glyph) if glyph else face.missing_advance) * face.unit,
        drop=face.central if attrs.orientation else 0,
        sideways=bool(attrs.orientation),
        ink=glyph_ink(face, glyph),
    )
