"""Writing cues as SRT, WebVTT, or JSON in Whisper's form. Each reads back with the same words."""

import html
import json
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from glyphfx.captions.formats import srt
from glyphfx.captions.formats.builder import third
from glyphfx.captions.formats.srt_cue import CLASSES, ESCAPE, TAG, is_tag
from glyphfx.captions.subtitle import Formatting, Place, Position, Subtitle
from glyphfx.captions.words import Word, syllables_of, timed_words
from glyphfx.style.color import rgba

_KEYPAD: dict[Place, str] = {"top": "{\\an8}", "middle": "{\\an5}", "bottom": ""}
_LINES: dict[Place, str] = {"top": " line:0", "middle": " line:50%", "bottom": ""}


def to_srt(cues: Sequence[Subtitle], language: str | None) -> str:
    """It holds no speakers, word times or ruby."""
    return "\n".join(
        f"{number}\n{_timing(cue, ',')}\n{_KEYPAD[_third(cue.place)]}{_lines(_srt_text(cue))}\n"
        for number, cue in enumerate(cues, 1)
    )


def to_vtt(cues: Sequence[Subtitle], language: str | None) -> str:
    colors = dict.fromkeys(each.color for cue in cues for _, each in cue.runs if each.color)
    rules = [f"::cue(.{_class(each)}) {{ color: {_hex(each)} }}\n" for each in colors if each not in CLASSES]
    blocks = ["WEBVTT\n" + (f"Language: {language}\n" if language else "")]
    blocks += [f"STYLE\n{''.join(rules)}"] if rules else []
    blocks += [f"{_timing(cue, '.')}{_LINES[_third(cue.place)]}\n{_lines(_vtt_text(cue))}\n" for cue in cues]
    return "\n".join(blocks)


def to_json(cues: Sequence[Subtitle], language: str | None) -> str:
    """It holds no formatting or places. A word has a line to itself, so that it is easy to correct."""
    segments = []
    for cue in cues:
        head = _dumps(start=cue.start, end=cue.end, text=cue.text.strip(), speaker=cue.runs[0][1].speaker)
        words = ",\n".join(f"      {_json_word(word, cue)}" for word in timed_words(cue))
        segments.append(f'    {head[:-1]}, "words": [\n{words}\n    ]}}')
    head, listed = (
        _dumps(language=language, text=" ".join(cue.text.strip() for cue in cues)),
        ",\n".join(segments),
    )
    return f'{{\n  {head[1:-1]},\n  "segments": [\n{listed}\n  ]\n}}\n'


WRITERS: dict[str, Callable[[Sequence[Subtitle], str | None], str]] = {
    ".srt": to_srt,
    ".vtt": to_vtt,
    ".json": to_json,
}


def _dumps(**values: Any) -> str:
    return json.dumps({key: value for key, value in values.items() if value is not None}, ensure_ascii=False)


def _json_word(word: Word, cue: Subtitle) -> str:
    parts = [
        {"word": word.text[max(each.first, 0) : each.stop], "start": each.start, "end": each.end}
        for each in syllables_of(word, cue)
    ]
    syllables = parts if parts[1:] else None
    return _dumps(word=word.text, start=word.start, end=word.end, speaker=word.speaker, syllables=syllables)


def _clock(time: float, point: str) -> str:
    whole, thousandths = divmod(round(max(time, 0) * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{thousandths:03}"


def _timing(cue: Subtitle, point: str) -> str:
    return f"{_clock(cue.start, point)} --> {_clock(cue.end, point)}"


def _third(place: Place) -> Place:
    return third(place.y) if isinstance(place, Position) else place


def _lines(text: str) -> str:
    """A blank line would end the cue."""
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def _hex(color: str) -> str:
    return f"#{bytes(rgba(color)[:3]).hex()}"


def _class(color: str) -> str:
    return color if color in CLASSES else f"color_{_hex(color)[1:]}"


def _switched(text: str, formatting: Formatting, names: str = "bisu") -> str:
    for name in formatting.switches:
        text = f"<{name}>{text}</{name}>" if name in names else text
    return text


def _srt_text(cue: Subtitle) -> str:
    pieces = []
    for first, stop, formatting in cue.stretches():
        text = _switched(_srt_escaped(cue.text[first:stop]), formatting)
        pieces.append(f'<font color="{_hex(formatting.color)}">{text}</font>' if formatting.color else text)
    return "".join(pieces)


def _srt_escaped(text: str) -> str:
    """Not all players read entities, so only what would be taken for a tag, an escape or a time gets one."""

    def entity(found: re.Match[str]) -> str:
        return f"&#{ord(found[0][0])};{found[0][1:]}"

    text = ESCAPE.sub(entity, text)
    text = TAG.sub(lambda tag: entity(tag) if not tag["name"] or is_tag(tag, False) else tag[0], text)
    timed = (srt.TIMING.fullmatch(line) or srt.ALMOST_TIMING.match(line) for line in text.split("\n"))
    return text.replace(":", "&#58;") if any(timed) else text


def _vtt_text(cue: Subtitle) -> str:
    """Tags are closed at each cut, which keeps them nested."""
    stamps, speaker, pieces = _stamps(cue), None, []
    opens, closes = {span.first for span in cue.rubies}, {span.stop: span.value for span in cue.rubies}
    for first, stop in pairwise(sorted({0, len(cue.text), *cue.offsets()})):
        formatting, text = cue.formatting_at(first), cue.text[first:stop]
        if formatting.speaker != speaker and not any(span.first < first < span.stop for span in cue.rubies):
            pieces += ["</v>"] * bool(speaker)
            pieces += (
                [f"<v {_vtt_escaped(' '.join(speaker.split()))}>"] if (speaker := formatting.speaker) else []
            )
        text = _switched(_vtt_escaped(text), formatting, "biu")
        pieces += [stamps.get(first, ""), "<ruby>" * (first in opens)]
        pieces.append(f"<c.{_class(formatting.color)}>{text}</c>" if formatting.color else text)
        pieces += [f"<rt>{_vtt_escaped(closes[stop])}</rt></ruby>"] if stop in closes else []
    return "".join(pieces) + stamps.get(len(cue.text), "") + "</v>" * bool(speaker)


def _stamps(cue: Subtitle) -> dict[int, str]:
    """WebVTT's times must rise, and lie inside the cue. Of marks with one time, the last is kept."""
    by_time = {
        round(mark.time, 3): mark.offset for mark in cue.marks if max(cue.start, 0) < mark.time < cue.end
    }
    latest, written = 0.0, dict[int, str]()
    for time, offset in by_time.items():
        if time > latest:
            latest, written[offset] = time, f"{written.get(offset, '')}<{_clock(time, '.')}>"
    return written


def _vtt_escaped(text: str) -> str:
    text = html.escape(text, quote=False).replace("{\\", "&#123;\\")
    text = re.sub(r"\\(?=[Nh])|W(?=EBVTT)", lambda found: f"&#{ord(found[0])};", text, flags=re.IGNORECASE)
    return text.replace(":", "&#58;") if any(map(srt.ALMOST_TIMING.match, text.split("\n"))) else text
