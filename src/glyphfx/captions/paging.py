"""A cue's words are grouped into short pages, and each page's into even lines."""

import math
import unicodedata
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from glyphfx.animation.program import find_effects
from glyphfx.captions.excerpt import excerpt
from glyphfx.captions.languages import leaning
from glyphfx.captions.parsing import parse_cue
from glyphfx.captions.subtitle import Subtitle
from glyphfx.captions.words import CLAUSE_END, LINGER, SILENCE, Word, ends_sentence, syllables_of, timed_words
from glyphfx.errors import GlyphfxError, MarkupError
from glyphfx.layout.engine import lay_out
from glyphfx.markup.document import Document
from glyphfx.style.captions import Captions
from glyphfx.style.image_cache import image_cache
from glyphfx.style.style import Direction, Style, with_still_fonts

SHORTEST_PAGE = 0.1
"""The least seconds that a page lasts, so that words with no time of their own are still shown."""
_LONGEST_PAGE = 300  # words
_SHORT_PAUSE = 0.25  # seconds
_LOOSE_END = 0.6  # the cost of ending a page on a word such as "and"


class Page(NamedTuple):
    start: float
    end: float
    words: list[Word]
    """A word's `gap` is a line break where it starts a line."""
    cue: Subtitle
    """As it was before it was parsed."""
    document: Document
    """The document of the whole cue."""
    style: Style
    rules: Captions
    height: float


class _CueError(MarkupError):
    """Shows only its reason, which names the file's line, since its position is in generated markup."""

    def __str__(self) -> str:
        return self.reason


def paginate(
    cue: Subtitle, style: Style, rules: Captions, width: float, earliest: float = -math.inf
) -> list[Page]:
    """Pages whose lines are at most `width` wide, unless one word is wider."""
    try:
        document, parsed = parse_cue(cue, style, rules.uppercase)
        if not (words := timed_words(parsed)):
            return []
        if rules.sweep or style.typing:
            words = [word._replace(syllables=syllables_of(word, parsed)) for word in words]
        style = _with_direction(style, document.text)
        wrapper = _WordWrapper(document, words, with_still_fonts(style), rules, width)
    except MarkupError as error:
        raise _CueError(f"{cue.where}: {error.reason}", cue.text, 0) from None
    except GlyphfxError as error:
        raise type(error)(f"{cue.where}: {error}") from None

    most_lines = max(rules.max_lines, 1 + sum(word.gap == "\n" for word in words))
    if rules.as_written and len(words) <= _LONGEST_PAGE and len(wrapper.lines(0, len(words))) < most_lines:
        spans, start = [(0, len(words))], max(cue.start, earliest)
        times = [(start, cue.end if cue.is_sign and cue.end > start else max(cue.end, start + SHORTEST_PAGE))]
    else:
        spans = list(pairwise(_page_breaks(words, wrapper, rules, style.language)))
        times = list(_times(words, spans, cue, earliest))
    pages = []
    for (first, stop), (start, end) in zip(spans, times, strict=True):
        breaks = wrapper.even_lines(first, stop)
        own = [words[at]._replace(gap="\n") if at in breaks else words[at] for at in range(first, stop)]
        height = (len(breaks) + 1) * wrapper.line_height
        pages.append(Page(start, end, own, cue, document, style, rules, height))
    return pages


def _with_direction(style: Style, text: str) -> Style:
    """A page that happens to start with a foreign word still runs the way its cue does."""
    if style.direction != "auto" or (text.isascii() and not style.language):
        return style
    strong = [kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")]
    if not strong:
        return style
    return _directed(style, "rtl" if strong[0] != "L" or strong.count("L") < len(strong) / 2 else "ltr")


@image_cache(8)
def _directed(style: Style, direction: Direction) -> Style:
    return style.replace(direction=direction)


class _WordWrapper:
    """Breaks runs of words into lines, having measured them once on one line."""

    def __init__(self, document: Document, words: list[Word], style: Style, rules: Captions, width: float):
        part, firsts = excerpt(document, [w._replace(gap=w.gap and " ") for w in words], rules)
        layout = lay_out(part, style)
        find_effects(part, layout, style)  # so that a bad effect is reported before any frame is written
        edges = np.concatenate([[0], np.cumsum(layout.chars[layout.inline[1]])])
        stops = [first + len(word.text) for first, word in zip(firsts, words, strict=True)]
        self._lefts, self._rights = edges[layout.chars["offset"].searchsorted([firsts, stops])].tolist()
        self._words, self._width = words, width
        self.line_height = layout.size[not layout.vertical]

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


def _page_breaks(
    words: list[Word], wrapper: _WordWrapper, rules: Captions, language: str | None
) -> list[int]:
    """The cheapest cuts: few pages, of even length, that end where the speech does."""
    pauses = [0.0, *(_join_cost(before, after) for before, after in pairwise(words))]
    shares, crossed = ([0.0, *accumulate(each)] for each in ([word.share for word in words], pauses))
    leans = [0, *leaning([word.text for word in words[:-1]], language), 0]
    costs, origins = [0.0] + [math.inf] * len(words), [0] * (len(words) + 1)
    for stop in range(1, len(words) + 1):
        for first in reversed(range(stop)):
            share = (shares[stop] - shares[first]) / rules.max_words
            if stop - first > 1 and (share > 1.001 or len(wrapper.lines(first, stop)) >= rules.max_lines):
                break
            cost = costs[first] + 1 + share**2 + crossed[stop] - crossed[first + 1] + _LOOSE_END * leans[stop]
            if cost < costs[stop] - 1e-9:
                costs[stop], origins[stop] = cost, first
    breaks = [len(words)]
    while breaks[-1]:
        breaks.append(origins[breaks[-1]])
    return breaks[::-1]


def _join_cost(before: Word, after: Word) -> float:
    """What it costs to keep two words on one page. A page itself costs 1."""
    silence, tail = after.start - before.end, before.text[-8:]
    if silence > SILENCE:
        return 100
    if before.speaker != after.speaker:
        return 3
    if after.gap == "\n":
        return 0.6
    if ends_sentence(before, after):
        return 1.2
    return 0.45 if CLAUSE_END.search(tail) or silence > _SHORT_PAUSE else 0


def _times(
    words: list[Word], spans: list[tuple[int, int]], cue: Subtitle, earliest: float
) -> Iterator[tuple[float, float]]:
    """A page stays until the next one, unless a silence follows it."""
    start = max(cue.start if words[0].start - cue.start < SILENCE else words[0].start, earliest)
    for _, stop in spans:
        spoken, following = words[stop - 1].end, words[stop].start if stop < len(words) else cue.end
        end = spoken + LINGER if following - spoken > SILENCE and stop < len(words) else following
        yield start, (end := max(end, start + SHORTEST_PAGE))
        start = max(following, end)
