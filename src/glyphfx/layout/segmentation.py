"""Segmenting a text: into graphemes, and into the words and joined letters that can move as one."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate

import msgspec
from icu4py.breakers import CharacterBreaker, WordBreaker

from glyphfx.native.records.layout import EXPANDS, JOINS, KINDS, STARTS_WORD

INK, SPACE, TAB, NEWLINE, ZERO_SPACE, NO_BREAK, SOFT_HYPHEN, INVISIBLE = tuple(KINDS)
HANGING = SPACE + TAB + NEWLINE + ZERO_SPACE + SOFT_HYPHEN + INVISIBLE
"""At the end of a line, these take no room."""

_KIND = re.compile(
    "(?P<n>[\n\v\f\r\x85\u2028\u2029])|(?P<t>\t)|(?P<z>\u200b)|(?P<_>[\xa0\u2007\u202f])|(?P<h>\xad)"
    "|(?P<u>[\x00-\x1f\x7f-\x9f\u034f\u061c\u180e\u200c-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U000e0000-\U000e0fff])|(?P<s>[ \u2000-\u200a\u205f\u3000])"
)
_GROUPS = {"h": SOFT_HYPHEN, "u": INVISIBLE, "s": SPACE}

# Outside these common ranges, a code point may share a character with its neighbour.
_MAY_COMBINE = re.compile(
    "[^\x00-\x0c\x0e-\u02ff\u0370-\u0482\u05d0-\u05ea\u0621-\u064a\u1e00-\u1fff\u2010-\u2027\u3000-\u3029"
    "\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff9d\ufffc]"
)
_DOTTED_CIRCLE = "\u25cc"  # stands in for a space that carries an accent

CJK = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff60\U00020000-\U0003ffff"
_EXPANDABLE = re.compile(f"[ \xa0\u3000{CJK}]|.(?=[{CJK}])")
# Thai, Lao, Myanmar, Khmer, Chinese and Japanese put no spaces between words.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f\U00020000-\U0003ffff]{2,}"
)
# Letters of the cursive scripts, and of those that hang from one headline, such as Devanagari.
_JOINED = re.compile(
    "(?:(?=[^\\W\\d])[\u0620-\u074f\u0750-\u077f\u07ca-\u07ea\u0840-\u08c9\u0900-\u0a7f\u1820-\u18aa\ua800-\ua877"
    "\ufb50-\ufdfb\ufe70-\ufefc\U00010d00-\U00010d23\U0001e900-\U0001e943]){2,}+"
)

_MOST_CACHED = 0x20000  # code points beyond this are rare, and would let a `LazyTranslation` grow tenfold


class LazyTranslation(dict[int, str]):
    """A table for `str.translate` that fills itself, so that a whole text is classified in one call."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        found = self._rule(chr(code))
        if code < _MOST_CACHED:
            self[code] = found
        return found


def _kind(char: str) -> str:
    group = match.lastgroup if (match := _KIND.match(char)) else None
    return _GROUPS.get(group, group) if group else INK


_KINDS = LazyTranslation(_kind)
_ASCII_KINDS = "".join(map(_kind, map(chr, range(256)))).encode()  # bytes translate several times as fast


class Graphemes(msgspec.Struct, gc=False):
    """A text as grapheme clusters. Layout calls them characters: its indices count them, not code points."""

    text: str
    offsets: Sequence[int]
    """Where each character starts in `text`, and then its end."""
    heads: str
    """Each character's first code point."""
    kinds: str
    """Each character's kind, such as `INK` or `SPACE`."""
    plain: bool
    """Whether every character is one code point."""

    def at(self, offset: int) -> int:
        """The first character that starts at or after an offset."""
        return offset if self.plain else bisect_left(self.offsets, offset)

    def slice(self, first: int, stop: int) -> str:
        return self.text[self.offsets[first] : self.offsets[stop]]

    def clusters(self, first: int, stop: int) -> Sequence[str]:
        if self.plain:
            return self.text[first:stop]
        text, offsets = self.text, self.offsets
        return [text[offsets[index] : offsets[index + 1]] for index in range(first, stop)]


def split_graphemes(text: str) -> Graphemes:
    offsets: Sequence[int] = range(len(text) + 1)
    heads = text
    if "\r" in text or (not text.isascii() and _MAY_COMBINE.search(text)):
        clusters = list(CharacterBreaker(text, "en"))
        if len(clusters) < len(text):
            offsets = list(accumulate(map(len, clusters), initial=0))
            heads = "".join([cluster if len(cluster) == 1 else _head(cluster) for cluster in clusters])
    kinds = heads.encode().translate(_ASCII_KINDS).decode() if heads.isascii() else heads.translate(_KINDS)
    return Graphemes(text, offsets, heads, kinds, heads is text)


def _head(cluster: str) -> str:
    on_blank = _KINDS[ord(cluster[0])] != INK and INK in cluster.translate(_KINDS)
    return _DOTTED_CIRCLE if on_blank else cluster[0]


def char_flags(graphemes: Graphemes, words: bool) -> bytearray:
    """For each character and the text's end, what the kernels cannot tell from its kind."""
    flags = bytearray(len(graphemes.heads) + 1)
    if not graphemes.heads.isascii():
        for match in _JOINED.finditer(graphemes.heads):
            flags[match.start() + 1 : match.end()] = [JOINS] * (len(match[0]) - 1)
        for start in _dictionary_words(graphemes) if words else ():
            flags[start] |= STARTS_WORD
    return flags


def mark_expandable(graphemes: Graphemes, flags: bytearray) -> None:
    """Justifying adds room to spaces, and on both sides of an ideograph."""
    for match in _EXPANDABLE.finditer(graphemes.heads):
        flags[match.start()] |= EXPANDS


def _dictionary_words(graphemes: Graphemes) -> list[int]:
    """Where words start within the runs that have no spaces. A breaker is slow to make, so one takes all."""
    if not (spans := [match.span() for match in _UNSPACED.finditer(graphemes.heads)]):
        return []
    words, begins = iter(WordBreaker("".join([graphemes.slice(*span) + "\n" for span in spans]), "en")), []
    for first, stop in spans:
        offset = graphemes.offsets[first]
        while (word := next(words)) != "\n":
            if word[0].isalnum() and first < (index := graphemes.at(offset)) < stop:
                begins.append(index)
            offset += len(word)
    return begins
