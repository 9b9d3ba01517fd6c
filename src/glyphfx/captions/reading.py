"""Any subtitle file, recognised by its content rather than its name."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from glyphfx.captions import repairs
from glyphfx.captions.formats import ass, lrc, recognizers, srt, ttml
from glyphfx.captions.formats.builder import Reading
from glyphfx.captions.languages import language_tag
from glyphfx.captions.regrouping import regrouped
from glyphfx.captions.subtitle import Subtitle
from glyphfx.errors import LimitError, MediaError
from glyphfx.export.codecs import SOUND_SUFFIXES, VIDEO_SUFFIXES
from glyphfx.files import decode, read_bytes

_MOST_LISTED = 24  # kinds of ignored styling


def read_subtitles(source: Any, encoding: str, reading: Reading) -> list[Subtitle]:
    """The cues of a file, or of a recogniser's result in memory, in order of time."""
    if not isinstance(source, str | os.PathLike):
        return read_with(partial(recognizers.from_data, source), "the transcript", reading)
    for kind, suffixes in ("video", VIDEO_SUFFIXES), ("sound", SOUND_SUFFIXES):
        if Path(source).suffix.lower() in suffixes:
            raise MediaError(f"{source} is a {kind}; give the {kind} first, and then a file of subtitles")
    return read_with(
        partial(read_any, subtitle_text(read_bytes(source), str(source), encoding)), str(source), reading
    )


def subtitle_text(data: bytes, name: str, encoding: str) -> str:
    """Two formats can be valid without being UTF-8."""
    try:
        return decode(data, name, encoding)
    except MediaError:
        if encoding == "utf-8" and (declared := ttml.ENCODING.match(data)):
            return decode(data, name, declared[1].decode())
        if encoding == "utf-8" and recognizers.WHISPER_CPP.match(data):
            return data.decode("utf-8-sig", "surrogateescape")
        raise


def read_with(reader: Callable[[Reading], list[Subtitle]], name: str, reading: Reading) -> list[Subtitle]:
    """A reader's cues, made fit to show. All messages start with `name`."""
    try:
        cues = [cue for cue in reader(reading) if cue.text.strip()]
    except (MediaError, LimitError) as error:
        raise type(error)(f"{name}: {error}") from None
    cues = regrouped(repairs.in_order(repairs.with_ends(cues, reading)))
    cues = repairs.without_overlaps(repairs.without_gaps(cues) if reading.recognised else cues)
    if reading.ignored:
        listed = ", ".join(sorted(reading.ignored, key=lambda each: (each[0] in "\\<", each))[:_MOST_LISTED])
        rest = f" and {more} more" if (more := len(reading.ignored) - _MOST_LISTED) > 0 else ""
        reading.warnings.append(
            f"the caption style sets the look, so this styling is ignored: {listed}{rest}"
        )
    reading.language = language_tag(reading.language)
    reading.warnings = [f"{name}: {warning}" for warning in reading.warnings]
    return [cue._replace(where=f"{name}: {cue.where}") for cue in repairs.with_punctuation_last(cues)]


def read_any(text: str, reading: Reading) -> list[Subtitle]:
    if recognizers.START.match(text):
        return recognizers.read(text, reading)
    if ttml.START.match(text):
        return ttml.read(text, reading)
    if ass.EVENTS.search(text):
        return ass.read(text, reading)
    if lrc.LINE.search(text) and not any(map(srt.TIMING.fullmatch, text.split("\n"))):
        return lrc.read(text, reading)
    if (cues := srt.read(text, reading)) or srt.is_vtt(text):
        return cues
    fault = "no cue with times was found" if text.strip() else "it is empty"
    raise MediaError(f"{fault}; subtitles are SRT, WebVTT, ASS, LRC, TTML, or a speech recogniser's JSON")
