"""One cue of SRT or WebVTT: its settings, tags and escapes."""

import html
import re
from typing import NamedTuple

from glyphfx.captions.formats.ass import Overrides
from glyphfx.captions.formats.builder import CLOCK, Reading, SubtitleBuilder, seconds, third
from glyphfx.captions.subtitle import Place, Subtitle
from glyphfx.markup.syntax import escape

TAG = re.compile(
    rf"<(?P<time>{CLOCK})>|\{{(?P<codes>\\[^{{}}]*+)\}}"
    r"|<(?P<closing>/?) ?(?P<name>[bius]|font|br|c|v|lang|ruby|r[tpb])(?P<rest>[\s./][^<>]*+)?>",
    re.IGNORECASE | re.ASCII,
)
ESCAPE = re.compile(r"&(?:amp;(?=#\w{1,8};))?+(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,31});|\\[Nh]")
"""In SRT. A bare "&" is text there, so an entity needs its semicolon."""
_ESCAPE_OR_PATH = re.compile(rf"(?P<path>\b[A-Za-z]:\\\S*+)|{ESCAPE.pattern}")
_VTT_ESCAPE = re.compile(r"&#?\w{1,32};?|\\[Nh]")
_SETTING = re.compile(r"\b(align|position|size|vertical|region|X1):")
_ATTRIBUTE = re.compile(r"\b(face|size)\s*+=", re.IGNORECASE)
_PROPERTY = re.compile(r"[{;]\s*+([a-z-]{1,30})\s*+:")
_CLASS_NAMES = re.compile(r"(?:\.[\w#-]++)*+\s*+/?")
_ARGUMENTS = {"font": re.compile(r"\s*+|[^=]*+=[^<]*+"), "lang": re.compile(r"\S*+\s*+[\w-]*+\s*+")}
_COLOR = re.compile(r"""color\s*+[=:]\s*+["']?(#?\w{1,30}(?:\([\d\s,.%]{1,60}\))?)""", re.IGNORECASE)
_CLASS_RULE = re.compile(r"::cue\(c?\.([\w-]++)\)\s*+\{([^{}]*+)\}")
_LINE_SETTING = re.compile(r"\bline:(-?\d{1,4}(?:\.\d+)?)(%?)")
CLASSES = {name: name for name in ("white", "lime", "cyan", "red", "yellow", "magenta", "blue", "black")}


class Block(NamedTuple):
    """A cue as it is written."""

    start: float
    end: float
    settings: str
    line: int
    lines: list[str]
    delay: float = 0
    """What has been added to its times."""


def class_colors(header: str, reading: Reading) -> dict[str, str]:
    """The colours of WebVTT's classes."""
    if "::cue" in header:
        reading.ignored.update(_PROPERTY.findall(_CLASS_RULE.sub(_without_color, header)))
    rules = ((name, _COLOR.search(body.replace("-color", ""))) for name, body in _CLASS_RULE.findall(header))
    return {name: found[1] for name, found in rules if found}


def _without_color(rule: re.Match[str]) -> str:
    return re.sub(r"(?<!-)color\s*+:", "", rule[0])


class CueReader:
    """`classes` are WebVTT's colours, and None in SRT."""

    def __init__(self, block: Block, reading: Reading, classes: dict[str, str] | None) -> None:
        self._block, self._reading, self._classes = block, reading, classes
        self._builder = SubtitleBuilder(reading)
        self._ruby_base: int | None = None
        """Where the text that the next reading belongs to starts."""
        self._annotation: tuple[str, list[str]] | None = None
        """An open `<rt>` or `<rp>`, and its text."""

    def read(self) -> Subtitle:
        block, builder = self._block, self._builder
        text = "\n".join(line.strip() for line in block.lines if line.strip())
        builder.place, overrides, done = _place(block.settings), Overrides(builder, block.start), 0
        self._reading.ignored.update(_SETTING.findall(block.settings))
        for tag in TAG.finditer(text):
            self._write(text[done : tag.start()])
            done = tag.end()
            if tag["time"]:
                builder.mark(seconds(tag["time"]) + block.delay)
            elif tag["codes"]:
                overrides.apply(tag["codes"])
            elif not (is_tag(tag, self._classes is not None) and self._apply(tag)):
                self._write(tag[0])
        self._write(text[done:])
        self._close_annotation()
        overrides.finish(None)
        return builder.finish(block.start, block.end, f"line {block.line}")

    def _write(self, text: str) -> None:
        text = (_ESCAPE_OR_PATH if self._classes is None else _VTT_ESCAPE).sub(self._unescaped, text)
        if self._annotation:
            self._annotation[1].append(text)
        else:
            self._builder.write(text)

    def _unescaped(self, found: re.Match[str]) -> str:
        if found.lastgroup == "path":
            return found[0]
        if found[0].startswith("\\"):
            return "\n" if found[0] == "\\N" else "\xa0"
        char = html.unescape(found[0].replace("&amp;#", "&#"))  # some converters escape twice
        return escape(char) if self._reading.markup and char in ("<", "{") else char

    def _apply(self, tag: re.Match[str]) -> bool:
        """Apply a tag, or give False where it is left for the markup."""
        builder, name, closing = self._builder, tag["name"].lower(), bool(tag["closing"])
        rest = tag["rest"] or ""
        if name in ("b", "i", "u", "s"):
            builder.switch(name, not closing)
        elif name == "br":
            self._write("\n")
        elif name == "v":
            builder.speaker = None if closing else _voice(rest)
        elif name in ("ruby", "rt", "rp"):
            return self._apply_ruby(name, closing)
        elif name in ("font", "c") and closing:
            if not builder.colors:
                return not self._reading.markup  # it may close the markup's own <font=Name>
            builder.colors.pop()
        elif name == "font":
            builder.open_color(found[1] if (found := _COLOR.search(rest)) else None)
            self._reading.ignored.update(f"<font {each.lower()}>" for each in _ATTRIBUTE.findall(rest))
        elif name == "c":
            known, names = self._classes or CLASSES, rest.strip().split(".")
            builder.open_color(next((known[each] for each in names[::-1] if each in known), None))
            self._reading.ignored.update("background colours" for each in names if each.startswith("bg_"))
        return True

    def _apply_ruby(self, name: str, closing: bool) -> bool:
        """`</rt>` may be left out before `</ruby>`."""
        self._close_annotation()
        if name != "ruby":
            self._annotation = None if closing else (name, [])
        elif closing and self._ruby_base is None:
            return not self._reading.markup  # it may close the markup's own <ruby=reading>
        else:
            self._ruby_base = None if closing else self._builder.length
        return True

    def _close_annotation(self) -> None:
        (name, pieces), self._annotation = self._annotation or ("", []), None
        if name == "rt" and self._ruby_base is None:
            self._builder.write(f"({''.join(pieces)})")
        elif name == "rt":
            self._builder.ruby(self._ruby_base or 0, "".join(pieces))


def is_tag(tag: re.Match[str], vtt: bool) -> bool:
    """False where the brackets are those of "a<b and c>d". Only WebVTT would have escaped them."""
    name, rest = tag["name"].lower(), tag["rest"] or ""
    if name == "v":  # a speaker's name, which can be anything
        return vtt or not rest or not tag.string[tag.start() - 1 : tag.start()].isalnum()
    return bool(_ARGUMENTS.get(name, _CLASS_NAMES).fullmatch(rest))


def _voice(rest: str) -> str | None:
    """The name in `<v.loud Ann Lee>`."""
    return " ".join(html.unescape(re.sub(r"^\S*+", "", rest)).split()) or None


def _place(settings: str) -> Place:
    """WebVTT counts lines from the top, or negative ones from the bottom, or gives a percentage."""
    if not (line := _LINE_SETTING.search(settings)) or line[1].startswith("-"):
        return "bottom"
    return third(float(line[1]) / (100 if line[2] else 15))
