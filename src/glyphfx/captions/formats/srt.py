"""Splitting SRT and WebVTT into cues. The two differ mostly in what stands between those."""

import re

from glyphfx.captions.formats.builder import CLOCK, Reading, seconds
from glyphfx.captions.formats.srt_cue import CLASSES, TAG, Block, CueReader, class_colors
from glyphfx.captions.subtitle import Subtitle
from glyphfx.errors import MediaError

TIMING = re.compile(rf"\s*+({CLOCK})\s*+[-–—]{{1,3}} ?>\s*+({CLOCK})(?:\s(.*))?")
ALMOST_TIMING = re.compile(
    r"\s*+\d++:\d.{0,30}-->|.{0,30}-->\s*+\d++:\d|\s*+(?:[\d:]{5,12}[,.]\d{3}\W*+){2}$"  # or no arrow at all
)
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_HEADER = re.compile(r"^[ \t]*+(?=WEBVTT(?:[ \t].*+)?$)", re.IGNORECASE | re.MULTILINE)
_LANGUAGE = re.compile(r"^\s*+Language:[ \t]*+(\S++)", re.IGNORECASE | re.MULTILINE)
_TIME_MAP = re.compile(
    rf"X-TIMESTAMP-MAP\s*+=(?=.{{0,60}}?MPEGTS:(\d{{1,12}}))(?=.{{0,60}}?LOCAL:({CLOCK}))", re.IGNORECASE
)
_MPEG_RATE, _MPEG_WRAP = 90_000, 2**33
_FLASH = 0.025  # seconds; rolling captions repeat each line in a cue of 10 ms
_BREAK = 0.25  # seconds; a line that comes back after a longer gap was said again


def is_vtt(text: str) -> bool:
    return text.lstrip()[:6].upper() == "WEBVTT"


def read(text: str, reading: Reading) -> list[Subtitle]:
    text = text.replace("\ufeff", "")  # joined files keep their byte-order marks
    if is_vtt(text):
        return _read_vtt(text, reading)
    head, blocks = _split(text)
    _drop_counters(head, blocks)
    _drop_rolling_repeats(blocks)
    return [CueReader(block, reading, None).read() for block in blocks]


def _read_vtt(text: str, reading: Reading) -> list[Subtitle]:
    """It may be the segments of an HLS stream, joined end to end, each with a header and a clock."""
    blocks: list[Block] = []
    classes, line, origin, delay = dict(CLASSES), 1, None, 0.0
    for segment in _HEADER.split(text):
        head, own = _split(segment, line)
        line, header = line + segment.count("\n"), "\n".join(head)
        classes |= class_colors(header, reading)
        if language := _LANGUAGE.search(header):
            reading.language = language[1]
        if clocks := _TIME_MAP.search(header):
            ticks = int(clocks[1]) - round(seconds(clocks[2]) * _MPEG_RATE)
            origin = ticks if origin is None else origin
            delay = ((ticks - origin + _MPEG_WRAP // 2) % _MPEG_WRAP - _MPEG_WRAP // 2) / _MPEG_RATE
        for block in own:
            _drop_comments(block.lines, followed=block is not own[-1])
        own = [
            block._replace(start=round(block.start + delay, 6), end=round(block.end + delay, 6), delay=delay)
            for block in own
        ]
        if own and blocks and _goes_on(blocks[-1], own[0]):
            blocks[-1] = blocks[-1]._replace(end=max(own.pop(0).end, blocks[-1].end))
        blocks += own
    _drop_rolling_repeats(blocks)
    return [CueReader(block, reading, classes).read() for block in blocks]


def _goes_on(last: Block, first: Block) -> bool:
    """A cue that spans two segments is written in both."""
    return first.start - last.end < _FLASH and " ".join(last.lines).split() == " ".join(first.lines).split()


def _split(text: str, first_line: int = 1) -> tuple[list[str], list[Block]]:
    """Only a line of times starts a cue, so a blank line inside one loses nothing."""
    head: list[str] = []
    blocks: list[Block] = []
    for number, line in enumerate(text.split("\n"), first_line):
        if timing := TIMING.fullmatch(line):
            blocks.append(Block(seconds(timing[1]), seconds(timing[2]), timing[3] or "", number, []))
        elif ALMOST_TIMING.match(line):
            raise MediaError(f"line {number}: {line[:60]!r} is not of the form 00:00:01,000 --> 00:00:02,500")
        else:
            (blocks[-1].lines if blocks else head).append(line)
    return head, blocks


def _last_nonblank(lines: list[str]) -> int:
    return next((at for at in reversed(range(len(lines))) if lines[at].strip()), -1)


def _drop_counters(head: list[str], blocks: list[Block]) -> None:
    """The number before a line of times is a counter, unless it can only be the last cue's text."""
    numbered = (at := _last_nonblank(head)) >= 0 and head[at].strip().isdecimal()
    for count, block in enumerate(blocks, 1):
        lines = block.lines
        if (at := _last_nonblank(lines)) < 0 or not (number := lines[at].strip()).isdecimal():
            continue
        apart, adjoins = at > 0 and not lines[at - 1].strip(), at == len(lines) - 1
        expected = numbered and number == str(count + 1)
        if block is blocks[-1]:
            is_counter = apart and expected and any(map(str.strip, lines[:at]))
        else:
            is_counter = (numbered and (adjoins or apart)) or (apart and adjoins)
        if is_counter:
            del lines[at:]


def _drop_comments(lines: list[str], followed: bool) -> None:
    """Remove WebVTT's comments and other blocks, and the next cue's identifier."""
    if followed and len(lines) > 1 and lines[-1].strip() and not lines[-2].strip():
        lines.pop()
    kept, in_comment, fresh = [], False, False
    for line in lines:
        in_comment = bool(line.strip()) and (in_comment or (fresh and bool(_COMMENT.match(line))))
        fresh = not line.strip()
        if not in_comment:
            kept.append(line)
    lines[:] = kept


def _drop_rolling_repeats(blocks: list[Block]) -> None:
    """Automatic captions show each line again above the next. Keep only its first showing."""
    plain = [[text for line in block.lines if (text := TAG.sub("", line).split())] for block in blocks]
    repeats, previous, until = [], None, 0.0
    for block, lines in zip(blocks, plain, strict=True):
        again = lines and lines[0] == previous and not _is_timed(block.lines[_first_nonblank(block.lines)])
        if again and (block.start - until < _BREAK or _rolls(block)):
            repeats.append((block, len(lines)))
        previous, until = lines[-1] if lines else previous, block.end
    if any(_rolls(block) for block, _ in repeats):
        for block, count in repeats:
            first = _first_nonblank(block.lines)
            # New words stand on the lower line, so a lone line under a blank one was said again.
            if count > 1 or first == 0 or block.end - block.start < _FLASH:
                del block.lines[first]


def _rolls(block: Block) -> bool:
    """Whether a cue that starts with a repeat bears a mark of automatic captions."""
    return block.end - block.start < _FLASH or any(map(_is_timed, block.lines))


def _first_nonblank(lines: list[str]) -> int:
    return next(at for at, line in enumerate(lines) if TAG.sub("", line).strip())


def _is_timed(line: str) -> bool:
    return any(tag["time"] for tag in TAG.finditer(line))
