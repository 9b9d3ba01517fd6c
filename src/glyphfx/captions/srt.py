"""SRT and WebVTT, which differ only in what stands between their cues."""

import html
import re
from typing import NamedTuple

from glyphfx.captions import ass
from glyphfx.captions.subtitle import CLOCK, Place, Subtitle, SubtitleBuilder, seconds
from glyphfx.errors import MediaError

TIMING = re.compile(rf"\s*+({CLOCK})\s*+[-–—]{{1,3}} ?>\s*+({CLOCK})(?:\s(.*))?")
_ALMOST_TIMING = re.compile(
    r"\s*+\d++:\d.{0,30}-->|.{0,30}-->\s*+\d++:\d|\s*+(?:[\d:]{5,12}[,.]\d{3}\W*+){2}$"  # or no arrow at all
)
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_TAG = re.compile(
    rf"<(?P<time>{CLOCK})>|\{{(?P<codes>\\[^{{}}]*+)\}}"
    r"|<(?P<closing>/?) ?(?P<name>[bius]|font|br|c|v|lang|ruby|rt)(?P<rest>[\s./][^<>]*+)?>",
    re.IGNORECASE | re.ASCII,
)
_CLASS_NAMES = re.compile(r"(?:\.[\w#-]++)*+\s*+/?")
_ARGUMENTS = {"font": re.compile(r"\s*+|[^=]*+=[^<]*+"), "lang": re.compile(r"\S*+\s*+[\w-]*+\s*+")}
_COLOR = re.compile(r"""color\s*+[=:]\s*+["']?(#?\w{1,30}(?:\([\d\s,.%]{1,60}\))?)""", re.IGNORECASE)
_CLASS_RULE = re.compile(r"::cue\(c?\.([\w-]++)\)\s*+\{([^{}]*+)\}")
_LINE_SETTING = re.compile(r"\bline:(-?\d{1,4}(?:\.\d+)?)(%?)")
_CLASSES = {name: name for name in ("white", "lime", "cyan", "red", "yellow", "magenta", "blue", "black")}
_FLASH = 0.025  # seconds; rolling captions repeat each line in a cue of 10 ms
_BREAK = 0.25  # seconds; a line that comes back after a longer gap was said again


class _Block(NamedTuple):
    start: float
    end: float
    settings: str
    line: int
    lines: list[str]


def read(text: str, markup: bool) -> list[Subtitle]:
    vtt = text.lstrip()[:6].upper() == "WEBVTT"
    head, blocks = _split(text)
    if vtt:
        for block in blocks:
            _drop_comments(block.lines, followed=block is not blocks[-1])
    else:
        _drop_counters(head, blocks)
    _drop_rolling_repeats(blocks)
    classes = _classes("\n".join(head)) if vtt else None
    return [_subtitle(block, SubtitleBuilder(markup), classes) for block in blocks]


def _split(text: str) -> tuple[list[str], list[_Block]]:
    """Only a line of times starts a cue, so a blank line inside one loses nothing."""
    head: list[str] = []
    blocks: list[_Block] = []
    for number, line in enumerate(text.replace("\ufeff", "").split("\n"), 1):  # joined files keep their BOMs
        if timing := TIMING.fullmatch(line):
            blocks.append(_Block(seconds(timing[1]), seconds(timing[2]), timing[3] or "", number, []))
        elif _ALMOST_TIMING.match(line):
            raise MediaError(f"line {number}: {line[:60]!r} is not of the form 00:00:01,000 --> 00:00:02,500")
        else:
            (blocks[-1].lines if blocks else head).append(line)
    return head, blocks


def _last_nonblank(lines: list[str]) -> int:
    return next((at for at in reversed(range(len(lines))) if lines[at].strip()), -1)


def _drop_counters(head: list[str], blocks: list[_Block]) -> None:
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


def _drop_rolling_repeats(blocks: list[_Block]) -> None:
    """Automatic captions show each line again above the next. Keep only its first showing."""
    plain = [[text for line in block.lines if (text := _TAG.sub("", line).split())] for block in blocks]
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


def _rolls(block: _Block) -> bool:
    """Whether a cue that starts with a repeat bears a mark of automatic captions."""
    return block.end - block.start < _FLASH or any(map(_is_timed, block.lines))


def _first_nonblank(lines: list[str]) -> int:
    return next(at for at, line in enumerate(lines) if _TAG.sub("", line).strip())


def _is_timed(line: str) -> bool:
    return any(tag["time"] for tag in _TAG.finditer(line))


def _classes(head: str) -> dict[str, str]:
    rules = ((name, _COLOR.search(re.sub(r"-color", "", body))) for name, body in _CLASS_RULE.findall(head))
    return _CLASSES | {name: found[1] for name, found in rules if found}


def _subtitle(block: _Block, builder: SubtitleBuilder, classes: dict[str, str] | None) -> Subtitle:
    """`classes` are WebVTT's colours, and None in SRT."""
    text = "\n".join(line.strip() for line in block.lines if line.strip()).replace("\\N", "\n")
    unescape = str if classes is None else html.unescape
    builder.place, done = _place(block.settings), 0
    for tag in _TAG.finditer(text):
        builder.write(unescape(text[done : tag.start()]))
        done = tag.end()
        if tag["time"]:
            builder.mark(seconds(tag["time"]))
        elif tag["codes"]:
            ass.apply_codes(tag["codes"], builder)
        elif not (_is_tag(tag, classes is not None) and _apply_tag(tag, builder, classes)):
            builder.write(tag[0])
    builder.write(unescape(text[done:]))
    return builder.finish(block.start, block.end, f"line {block.line}")


def _is_tag(tag: re.Match[str], vtt: bool) -> bool:
    """False where the brackets are those of "a<b and c>d". Only WebVTT would have escaped them."""
    name, rest = tag["name"].lower(), tag["rest"] or ""
    if name == "v":  # a speaker's name, which can be anything
        return vtt or not rest or not tag.string[tag.start() - 1 : tag.start()].isalnum()
    return bool(_ARGUMENTS.get(name, _CLASS_NAMES).fullmatch(rest))


def _apply_tag(tag: re.Match[str], builder: SubtitleBuilder, classes: dict[str, str] | None) -> bool:
    """Apply a tag, or give False where it is left for the markup."""
    name, closing, rest = tag["name"].lower(), bool(tag["closing"]), tag["rest"] or ""
    if name in ("b", "i", "u", "s"):
        builder.switch(name, not closing)
    elif name == "br":
        builder.write("\n")
    elif name == "rt":
        builder.write(")" if closing else "(")
    elif name in ("font", "c") and closing:
        if not builder.colors:
            return not builder.markup  # it may close the markup's own <font=Name>
        builder.colors.pop()
    elif name == "font":
        builder.open_color(found[1] if (found := _COLOR.search(rest)) else None)
    elif name == "c":
        known = classes or _CLASSES
        builder.open_color(next((known[each] for each in rest.split(".")[::-1] if each in known), None))
    return True


def _place(settings: str) -> Place:
    """WebVTT counts lines from the top, or negative ones from the bottom, or gives a percentage."""
    if not (line := _LINE_SETTING.search(settings)) or line[1].startswith("-"):
        return "bottom"
    down = float(line[1]) / (100 if line[2] else 15)
    return "top" if down < 1 / 3 else "middle" if down < 2 / 3 else "bottom"
