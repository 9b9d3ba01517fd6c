"""A cue's words are grouped into short pages, and each page's into even lines."""

import math
import unicodedata
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from glyphfx.animation.program import find_spans
from glyphfx.animation.registry import known_effects
from glyphfx.captions.excerpt import excerpt
from glyphfx.captions.subtitle import Subtitle
from glyphfx.captions.words import CLAUSE_END, SENTENCE_END, Word, timed_words
from glyphfx.errors import GlyphfxError, MarkupError, StyleError
from glyphfx.layout.abbreviations import is_abbreviation
from glyphfx.layout.engine import lay_out
from glyphfx.limits import CUE_LENGTH
from glyphfx.markup.document import Document
from glyphfx.markup.parser import parse
from glyphfx.style.captions import Captions
from glyphfx.style.style import Style, with_still_fonts

SHORTEST_PAGE = 0.1
"""The least seconds that a page lasts, so that words with no time of their own are still shown."""
_SILENCE, _SHORT_PAUSE, _LINGER = 0.8, 0.25, 0.3  # seconds


class Page(NamedTuple):
    start: float
    end: float
    words: list[Word]
    """A word's `gap` is a line break where it starts a line."""
    document: Document
    """The document of the whole cue."""
    style: Style
    height: float


class _CueError(MarkupError):
    """Shows only its reason, which names the file's line, since its position is in generated markup."""

    def __str__(self) -> str:
        return self.reason


def paginate(
    subtitle: Subtitle, style: Style, rules: Captions, width: float, earliest: float = -math.inf
) -> list[Page]:
    """Pages whose lines are at most `width` wide, unless one word is wider."""
    if with_still_fonts(style) != style:
        raise StyleError("captions cannot have keys in a style's weight, axes or letter spacing")
    try:
        markup = f"<uppercase>{subtitle.markup}" if rules.uppercase else subtitle.markup
        document = parse(markup, style, effects=known_effects(style))
        CUE_LENGTH.check(len(document.text))
        if not (words := timed_words(document, subtitle.start, subtitle.end)):
            return []
        document = document._replace(cues=tuple(cue for cue in document.cues if cue.kind != "event"))
        style = _with_direction(style, document.text)
        wrapper = _WordWrapper(document, words, style, rules, width)
    except MarkupError as error:
        raise _CueError(f"{subtitle.where}: {error.reason}", markup, error.position) from None
    except GlyphfxError as error:
        raise type(error)(f"{subtitle.where}: {error}") from None

    spans = list(pairwise(_page_breaks(words, wrapper, rules)))
    pages = []
    for (first, stop), (start, end) in zip(spans, _times(words, spans, subtitle, earliest), strict=True):
        breaks = wrapper.even_lines(first, stop)
        own = [words[at]._replace(gap="\n") if at in breaks else words[at] for at in range(first, stop)]
        pages.append(Page(start, end, own, document, style, (len(breaks) + 1) * wrapper.line_height))
    return pages


def _with_direction(style: Style, text: str) -> Style:
    """A page that happens to start with a foreign word still runs the way its cue does."""
    if style.direction != "auto" or text.isascii():
        return style
    strong = [kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")]
    if not strong:
        return style
    return style.replace(
        direction="rtl" if strong[0] != "L" or strong.count("L") < len(strong) / 2 else "ltr"
    )


class _WordWrapper:
    """Breaks runs of words into lines, having measured them once on one line."""

    def __init__(self, document: Document, words: list[Word], style: Style, rules: Captions, width: float):
        part, firsts = excerpt(document, [w._replace(gap=w.gap and " ") for w in words], rules.word_spacing)
        layout = lay_out(part, style)
        find_spans(part, layout, style)  # so that a bad effect is reported before any frame is written
        edges = np.concatenate([[0], np.cumsum(layout.chars["w"])])
        stops = [first + len(word.text) for first, word in zip(firsts, words, strict=True)]
        self._lefts, self._rights = edges[layout.chars["offset"].searchsorted([firsts, stops])].tolist()
        self._words, self._width = words, width
        self.line_height = layout.size[1]

    def lines(self, first: int, stop: int, width: float | None = None) -> list[int]:
        """The words that start the lines after the first."""
        breaks = []
        for at in range(first + 1, stop):
            if self._words[at].gap == "\n" or self._rights[at] - self._lefts[first] > (width or self._width):
                breaks.append(first := at)
        return breaks

    def even_lines(self, first: int, stop: int) -> list[int]:
        """As few lines as `lines` gives, with the longest as short as can be."""
        best, low, high = self.lines(first, stop), 0.0, self._width
        while best and high - low > 1:
            breaks = self.lines(first, stop, middle := (low + high) / 2)
            best, low, high = (breaks, low, middle) if len(breaks) == len(best) else (best, middle, high)
        return best


def _page_breaks(words: list[Word], wrapper: _WordWrapper, rules: Captions) -> list[int]:
    """The cheapest cuts: few pages, of even length, that end where the speech does."""
    pauses = [0.0, *(_join_cost(before, after) for before, after in pairwise(words))]
    shares, crossed = ([0.0, *accumulate(each)] for each in ([word.share for word in words], pauses))
    costs, origins = [0.0] + [math.inf] * len(words), [0] * (len(words) + 1)
    for stop in range(1, len(words) + 1):
        for first in reversed(range(stop)):
            share = (shares[stop] - shares[first]) / rules.max_words
            if stop - first > 1 and (share > 1.001 or len(wrapper.lines(first, stop)) >= rules.max_lines):
                break
            cost = costs[first] + 1 + share**2 + crossed[stop] - crossed[first + 1]
            if cost < costs[stop] - 1e-9:
                costs[stop], origins[stop] = cost, first
    breaks = [len(words)]
    while breaks[-1]:
        breaks.append(origins[breaks[-1]])
    return breaks[::-1]


def _join_cost(before: Word, after: Word) -> float:
    """What it costs to keep two words on one page. A page itself costs 1."""
    silence, tail = after.start - before.end, before.text[-8:]
    if silence > _SILENCE:
        return 100
    if after.gap == "\n":
        return 0.6
    if SENTENCE_END.search(tail) and not (after.text[0].islower() or is_abbreviation(before.text)):
        return 1.2
    return 0.45 if CLAUSE_END.search(tail) or silence > _SHORT_PAUSE else 0


def _times(
    words: list[Word], spans: list[tuple[int, int]], cue: Subtitle, earliest: float
) -> Iterator[tuple[float, float]]:
    """A page stays until the next one, unless a silence follows it."""
    start = max(cue.start if words[0].start - cue.start < _SILENCE else words[0].start, earliest)
    for _, stop in spans:
        spoken, following = words[stop - 1].end, words[stop].start if stop < len(words) else cue.end
        end = spoken + _LINGER if following - spoken > _SILENCE and stop < len(words) else following
        yield start, (end := max(end, start + SHORTEST_PAGE))
        start = max(following, end)
