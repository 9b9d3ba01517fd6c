"""A cue's words in any language, and when each is spoken."""

import re
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from icu4py.breakers import LineBreaker, WordBreaker

from glyphfx.captions.subtitle import MARK
from glyphfx.markup.document import SPRITE, Document

SENTENCE_END = re.compile(r"[.!?…。！？؟।۔]\W{0,4}$")
CLAUSE_END = re.compile(r"[,;:—–、，；：،؛]\W{0,4}$")
_UNSPACED = "\u0e00"  # no script before Thai goes without spaces
_HAN = re.compile("[\u3041-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff]")
_HIRAGANA = re.compile("[\u3041-\u3096]")
_LONGEST_PHRASE = 7
_PASTED_SPACE = re.compile(r"(?<![\d«])\xa0(?=[^\W\d])")  # unlike those in "10 km" and "« Non ! »"
_INK = re.compile(r"[^\s\u200b]")

# Where times are unknown, a word takes its letters plus these, in letters.
_PER_WORD, _PER_SYLLABLE, _PER_CLAUSE, _PER_SENTENCE = 2, 2.5, 2, 4


class Word(NamedTuple):
    text: str
    first: int
    """Where the word starts in the cue's text."""
    gap: str
    """What stands before the word: nothing, a space or a line break."""
    start: float = 0
    end: float = 0

    @property
    def stop(self) -> int:
        return self.first + len(self.text)

    @property
    def share(self) -> float:
        """How much of `max_words` it uses. Chinese and Japanese words of one or two characters use less."""
        return min(len(self.text) * 0.35, 1) if not self.gap and _HAN.match(self.text) else 1


def split_words(text: str) -> list[Word]:
    """Every character but whitespace is in one word. Punctuation and emoji stay with a neighbour."""
    text = _PASTED_SPACE.sub(" ", text)
    bounds = set(accumulate(map(len, WordBreaker(text, "en")))) if text and max(text) >= _UNSPACED else set()
    breaks = accumulate(map(len, LineBreaker(text, "en@lb=strict"))) if text else ()
    cuts = [
        at
        for at in breaks
        if at == len(text)
        or not _INK.match(text, at - 1)
        or (at in bounds and max(text[at - 1 : at + 1]) >= _UNSPACED)
    ]
    spans: list[tuple[int, int]] = []
    bare = False  # the last span has no letters yet, like the dash before a line of dialogue
    for low, high in pairwise([0, *cuts]):
        if not (ink := _INK.search(text, low, high)):
            continue
        first, stop = ink.start(), high - next(n for n, c in enumerate(text[low:high][::-1]) if _INK.match(c))
        lettered = any(char.isalnum() or char == SPRITE for char in text[first:stop])
        same_line = bool(spans) and "\n" not in text[spans[-1][1] : first]
        if same_line and (bare or not lettered or _is_japanese_suffix(text, *spans[-1], first, stop)):
            spans[-1], bare = (spans[-1][0], stop), bare and not lettered
        else:
            spans.append((first, stop))
            bare = not lettered
    ends = [0, *(stop for _, stop in spans)]
    return [Word(text[a:b], a, _gap(text[end:a])) for end, (a, b) in zip(ends, spans, strict=False)]


def timed_words(document: Document, start: float, end: float) -> list[Word]:
    """Between the times that are known, each word gets a part that follows its length."""
    if not (words := split_words(document.text)):
        return []
    spoken = np.concatenate([[0], np.cumsum(_speech_lengths(document.text, words))])
    marks = [(cue.offset, _time(cue.args)) for cue in document.cues if cue.name == MARK]
    places = np.array([0, *(spoken[offset] for offset, _ in marks), spoken[-1]])
    times = np.fmax.accumulate(np.clip([start, *(time for _, time in marks), end], start, end))
    # A pause is two marks at one place: a word starts at the later, and the word before ends at the earlier.
    starts = np.interp(spoken[[word.first for word in words]] + 1e-7, places, times)
    ends = np.interp(spoken[[word.stop for word in words]] - 1e-7, places, times)
    return [
        word._replace(start=round(start, 4), end=round(end, 4))
        for word, start, end in zip(words, starts.tolist(), ends.tolist(), strict=True)
    ]


def _speech_lengths(text: str, words: list[Word]) -> list[float]:
    """How long each character takes to say. Only letters count, since marks may stand outside punctuation."""
    lengths = [0.0] * len(text)
    for word in words:
        letters = [at for at in range(word.first, word.stop) if text[at].isalnum()] or [word.first]
        for at in letters:
            lengths[at] = _PER_SYLLABLE if _HAN.match(text, at) else 1
        tail = word.text[-8:]
        pause = _PER_SENTENCE if SENTENCE_END.search(tail) else _PER_CLAUSE if CLAUSE_END.search(tail) else 0
        lengths[letters[-1]] += _PER_WORD + pause
    return lengths


def _time(arguments: tuple[str, ...]) -> float:
    try:
        return float(arguments[0])
    except (IndexError, ValueError):  # only a mark written in the user's own markup can be bad
        return np.nan


def _is_japanese_suffix(text: str, word_first: int, word_stop: int, first: int, stop: int) -> bool:
    """Whether this is a particle or inflection, which the dictionary splits off but a reader does not."""
    return (
        word_stop == first
        and stop - word_first <= _LONGEST_PHRASE
        and text[first - 1].isalnum()
        and bool(_HIRAGANA.match(text, first))
    )


def _gap(between: str) -> str:
    return "\n" if "\n" in between else " " if between.strip("\u200b") else ""
