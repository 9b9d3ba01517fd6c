"""Unicode's bidirectional algorithm, as far as a level for each character."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple
from unicodedata import bidirectional

from glyphfx.layout.language import is_right_to_left
from glyphfx.layout.segmentation import NEWLINE, Graphemes, LazyTranslation
from glyphfx.style.style import Style

_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_OPEN, _CLOSE, _NOTHING = "\u2068", "\u2069", "\u200b"
_ISOLATE_MARK = re.compile("[\u2066-\u2069]")
_SEPARATOR = re.compile("[\x1c-\x1e]")  # these would end a paragraph for bidi, but not for wrapping
_SAME_LEVEL = re.compile(rb"(.)\1*+", re.DOTALL)
_WHITE = "[ \xad\u2000-\u200d\u202a-\u202e\u205f-\u206f\u3000\ufeff]"
_BEFORE_TAB = re.compile(f"(?<!{_WHITE}){_WHITE}*+\t")
_NUMBER = re.compile(r"\d+")
_LETTERS = {"L": "a", "R": "\u05d0", "AL": "\u0627"}
_PHRASE = re.compile("|".join([*(f"{it}(?: *+{it}++)*+" for it in _LETTERS.values()), "."]), re.DOTALL)
_BIDI_LETTERS = LazyTranslation(lambda char: (_LETTERS | {"EN": "0"}).get(bidirectional(char), char))


class Directions(NamedTuple):
    """Embedding levels, where odd is right to left. Each has one more entry, for the end of the text."""

    levels: bytes
    bases: bytes
    """The level of each character's paragraph."""

    def runs(self, first: int, stop: int) -> Iterator[tuple[int, int, int]]:
        """(first, stop, level) of each run at one level."""
        for match in _SAME_LEVEL.finditer(self.levels, first, stop):
            yield match.start(), match.end(), self.levels[match.start()]


def directions(graphemes: Graphemes, isolates: Sequence[tuple[int, int]], style: Style) -> Directions | None:
    """The embedding levels, or None where everything runs left to right."""
    base = _declared_base(style)
    if base != 1 and (graphemes.heads.isascii() or not _RIGHT_TO_LEFT.search(graphemes.heads)):
        return None
    marked = list(_SEPARATOR.sub(_NOTHING, graphemes.heads))
    for start, stop in isolates:
        _isolate(marked, graphemes.kinds, graphemes.at(start), graphemes.at(stop))
    levels, bases, first = bytearray(), bytearray(), 0
    level = base or 0
    for kinds in graphemes.kinds.split(NEWLINE):
        if kinds:  # an empty paragraph goes on in the direction of the one before
            found, level = _paragraph(marked[first : first + len(kinds)], base)
            levels += found
        levels.append(level)
        # Spaces before a tab or the paragraph's end take the paragraph's direction.
        for match in _BEFORE_TAB.finditer(graphemes.heads[first : first + len(kinds)] + "\t"):
            levels[first + match.start() : first + match.end()] = bytes([level]) * len(match[0])
        bases += bytes([level]) * (len(kinds) + 1)
        first += len(kinds) + 1
    return Directions(bytes(levels), bytes(bases))


def _declared_base(style: Style) -> int | None:
    if style.direction != "auto":
        return int(style.direction == "rtl")
    return int(is_right_to_left(style.language)) if style.language else None


def _isolate(marked: list[str], kinds: str, first: int, stop: int) -> None:
    """Put isolate marks around each line of a value. The value's own marks cannot escape them."""
    for line in kinds[first:stop].split(NEWLINE):
        depth, last = 0, first + len(line) - 1
        for match in _ISOLATE_MARK.finditer("".join(marked[first : last + 1])):
            if match[0] == _CLOSE and not depth:
                marked[first + match.start()] = _NOTHING
            else:
                depth += -1 if match[0] == _CLOSE else 1
        alone = kinds[first - 1 : first] in ("", NEWLINE) and kinds[last + 1 : last + 2] in ("", NEWLINE)
        if line and not alone:  # a value that is a whole paragraph gives it its direction
            marked[last] += _CLOSE * (depth + 1)
            marked[first] = _OPEN + marked[first]
        first = last + 2


def _paragraph(marked: list[str], base: int | None) -> tuple[bytes, int]:
    """Each character's level and the paragraph's. An entry of `marked` may carry isolate marks."""
    text = "".join(marked)
    if base != 1 and not _RIGHT_TO_LEFT.search(text):
        return bytes(len(marked)), 0
    # A phrase of one direction has one level, so one letter can stand for it.
    phrases = _PHRASE.findall(text.translate(_BIDI_LETTERS))
    found, level = _resolve("".join([phrase[0] for phrase in phrases]), base)
    levels = b"".join([bytes([each]) * len(phrase) for each, phrase in zip(found, phrases, strict=True)])
    if len(text) > len(marked):
        starts = zip(marked, accumulate(map(len, marked), initial=0), strict=False)
        levels = bytes([levels[at + (len(entry) > 1 and entry[0] == _OPEN)] for entry, at in starts])
    return levels, level


@lru_cache(64)  # with its phrases as single letters, a line is much like the last
def _resolve(text: str, base: int | None) -> tuple[list[int], int]:
    """Each code point's level, and the paragraph's.

    python-bidi shows levels only in its debug dump, after an echo of the text, one for each UTF-8 byte.
    """
    from bidi import get_display

    dump = get_display(text, base_dir=None if base is None else "LR"[base], debug=True)
    levels, paragraphs = dump[dump.rindex("levels: [") :].split("paragraphs: [")
    by_byte = zip(_NUMBER.findall(levels), text.encode(), strict=True)
    return [int(level) for level, byte in by_byte if byte >> 6 != 0b10], int(_NUMBER.findall(paragraphs)[-1])
