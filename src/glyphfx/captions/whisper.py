"""Transcripts in JSON: Whisper, faster-whisper, WhisperX, and the OpenAI API's verbose form."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

import msgspec

from glyphfx.captions.subtitle import Subtitle, SubtitleBuilder
from glyphfx.errors import MediaError
from glyphfx.markup.syntax import CANDIDATE

START = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+[{\]])')
_SHORTEST_GAP = 0.5  # seconds; a caption stays up through a shorter gap, so that it does not blink
_LONGEST_DIFF = 2000  # letters; comparing takes quadratic time


class _Entry(msgspec.Struct):
    """A segment or a word. WhisperX gives no times for words that it cannot align, such as numbers."""

    start: float | None = None
    end: float | None = None
    text: str | None = None
    word: str | None = None
    words: "list[_Entry] | None" = None
    segments: "list[_Entry] | None" = None
    word_segments: "list[_Entry] | None" = None

    @property
    def said(self) -> str:
        return self.word or self.text or ""

    @property
    def times(self) -> list[float]:
        return [time for time in (self.start, self.end) if time is not None and abs(time) < 1e9]


def read(text: str, markup: bool) -> list[Subtitle]:
    try:
        return from_data(_parse(text), markup)
    except (ValueError, RecursionError) as fault:
        raise MediaError(f"it is not valid JSON: {fault}") from None


def from_data(data: Any, markup: bool) -> list[Subtitle]:
    """A whole result, or its segments: as dicts, or as the objects that faster-whisper yields."""
    try:
        data = list(data) if isinstance(data, Iterator) else data
        top = msgspec.convert(data, list[_Entry] | _Entry, strict=False, from_attributes=True)
    except msgspec.ValidationError as fault:
        raise MediaError(f"it is not a Whisper transcript: {fault}") from None
    if isinstance(top, list):
        top = _Entry(words=top) if top and top[0].word else _Entry(segments=top)
    if top.segments and not any(each.times or each.words or each.said for each in top.segments):
        top = _Entry()
    segments = [segment for segment in _segments(top) if segment.said.strip() or segment.words]
    _adopt_corrected_words(segments, top.text or "")
    subtitles = [
        _subtitle(each, SubtitleBuilder(markup), f"segment {n}") for n, each in enumerate(segments, 1)
    ]
    for index, (this, following) in enumerate(pairwise(subtitles.copy())):
        if this.start < following.start and abs(following.start - this.end) < _SHORTEST_GAP:
            subtitles[index] = this._replace(end=following.start)
    return subtitles


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as fault:
        if fault.msg != "Extra data":
            raise
    return [json.loads(line) for line in text.split("\n") if line.strip()]  # a segment a line


def _segments(top: _Entry) -> list[_Entry]:
    words = top.words or top.word_segments
    if not top.segments:
        if top.segments is None and not (words or top.times):
            raise MediaError("it is not a Whisper transcript: it has neither 'segments' nor 'words'")
        return [_Entry(top.start, top.end, top.text, words=words)] if words or top.times else []
    if words and not any(segment.words for segment in top.segments):
        starts = [segment.start or 0 for segment in top.segments]
        lists: list[list[_Entry]] = [[] for _ in starts]
        at = 0
        for word in words:
            at = max(bisect_right(starts, sum(word.times) / len(word.times)) - 1, 0) if word.times else at
            lists[at].append(word)
        for segment, own in zip(top.segments, lists, strict=True):
            segment.words = own
    return top.segments


def _adopt_corrected_words(segments: list[_Entry], whole: str) -> None:
    """Whisper writes its text three times: whole, by segment and by word.

    Where a segment agrees with the whole but not with its words, the words were edited, and they win.
    """
    original = "".join(_spelling(whole))
    at = 0
    for segment in segments:
        own = "".join(_spelling(segment.said))
        found = original.find(own, at, at + len(own) + _LONGEST_DIFF) if own else -1
        at = max(at, found + len(own)) if found >= 0 else at
        words = segment.words or []
        heard = "".join(letter for word in words for letter in _spelling(word.said))
        if found >= 0 and heard != own and len(words) == len(segment.said.split()):
            segment.text = None


def _subtitle(segment: _Entry, builder: SubtitleBuilder, where: str) -> Subtitle:
    words = segment.words or []
    times = [time for word in words for time in word.times]
    if len(segment.times) < 2 and not times:
        raise MediaError(f"{where} has no 'start' and 'end' in seconds")
    # The segment's text is what shows: it has the spaces, the punctuation and anyone's corrections.
    text = segment.said if segment.said.strip() else _joined(words)
    done = 0
    for offset, time in _marks(text, words):
        builder.write(text[done:offset])
        builder.mark(time)
        done = offset
    builder.write(text[done:])
    start, end = segment.times if len(segment.times) == 2 else (min(times), max(times))
    return builder.finish(min([start, *times]), max([end, *times]), where)


def _joined(words: list[_Entry]) -> str:
    """Whisper's words bring their own spaces, and Chinese or Thai needs none."""
    if any(word.said.startswith(" ") for word in words):
        return "".join(word.said for word in words)
    unspaced = "[\u0e00-\u0eff\u3000-\u9fff\uff00-\uff9f]"
    return re.sub(f"(?<={unspaced}) (?={unspaced})", "", " ".join(word.said for word in words))


def _marks(text: str, words: list[_Entry]) -> Iterator[tuple[int, float]]:
    """Where in the text each word starts and ends, and when. Only letters and digits are compared."""
    offsets = _letters(text)
    shown, letters = _spelling(text), [_spelling(word.said) for word in words]
    places, first = _align([letter for word in letters for letter in word], shown), 0
    for word, own in zip(words, letters, strict=True):
        found = [offsets[places[at]] for at in range(first, first + len(own)) if at in places]
        first += len(own)
        if found and word.start in word.times:
            yield found[0], word.times[0]
        if found and word.end in word.times:
            yield found[-1] + 1, word.times[-1]


def _letters(text: str) -> list[int]:
    untagged = CANDIDATE.sub(lambda tag: " " * len(tag[0]), text)
    return [offset for offset, char in enumerate(untagged) if char.isalnum()]


def _spelling(text: str) -> list[str]:
    return [text[offset].casefold() for offset in _letters(text)]


def _align(heard: list[str], shown: list[str]) -> dict[int, int]:
    """The shown letter for each heard one that has one. A correction is spread over its new letters."""
    steps: list[Any] = [("replace", 0, len(heard), 0, len(shown))]
    if heard != shown and max(len(heard), len(shown)) <= _LONGEST_DIFF:
        steps = SequenceMatcher(None, heard, shown).get_opcodes()
    return {
        at: low + (at - first) * (high - low) // (stop - first)
        for _, first, stop, low, high in steps
        for at in range(first, stop if high > low else first)
    }
