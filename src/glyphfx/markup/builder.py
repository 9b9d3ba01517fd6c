"""Building a `Document`, as text is written and tags open and close."""

import re
from itertools import pairwise
from typing import Any

from glyphfx.limits import MARKUP_LENGTH, OPEN_TAGS
from glyphfx.markup import casing
from glyphfx.markup.annotations import AnnotationBuilder
from glyphfx.markup.arguments import named, only, seconds, speed
from glyphfx.markup.document import Cue, Document, EffectKind, EffectTag, Format, Move, SpriteTag
from glyphfx.markup.formatting import Changes
from glyphfx.markup.syntax import Arguments, event_arguments
from glyphfx.style.style import Style

_SURROGATE = re.compile("[\ud800-\udfff]")
_HALF_WIDTH = re.compile("([.:,]+)")
_SLOTS = {field: slot for slot, field in enumerate(Format._fields)}
# Writers set these again and again without closing them, so they do not count as nesting.
_UNNESTED = ("color", "alpha")

TIMING_TAGS = ("?", "waitfor", "waitinput", "speed", "notype")


def plain_format(style: Style) -> Format:
    return Format(
        style, style.size, weight=style.weight, italic=style.italic, synthetic_bold=style.synthetic_bold
    )


def plain_document(text: str, style: Style) -> Document:
    """What the builder makes of text with no tags and no surrogates."""
    return Document(text, text, (0,), (plain_format(style),), (), ())


class DocumentBuilder:
    """The text so far, and the tags that are still open."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.format = self._plain = plain_format(style)
        self.length = 0
        self.cues = CueBuilder()
        self.moves: list[Move] = []
        self.sprites: list[tuple[int, SpriteTag]] = []
        self.pages: list[int] = []
        self.isolates: list[tuple[int, int]] = []
        self.families: dict[str, int] = {}
        self._annotations: dict[str, AnnotationBuilder] = {}
        self._pieces: list[str] = []
        self._written = ""  # the latest text, in the case that it was written in
        self._recased = False
        self._starts: list[int] = []
        self._formats: list[Format] = []
        self._effects: list[EffectTag] = []
        self._depth = self._annotated = 0
        self._open_effects: dict[tuple[EffectKind, str], list[int]] = {}
        # Tags may overlap, so each field has its own stack. Closing a tag empties its changes.
        self._open_formats: dict[str, list[Changes]] = {}
        self._stacks: dict[str, list[Changes]] = {}

    def write(self, text: str) -> None:
        if not text:
            return
        if self.format.duospace:
            self._write_duospaced(text)
            return
        if not text.isascii():
            text = _SURROGATE.sub("\ufffd", text)
        if self.format.case in ("upper", "lower"):
            text = self._recase(text)
        else:
            self._written = text
        if not self._formats or self._formats[-1] != self.format:
            self._starts.append(self.length)
            self._formats.append(self.format)
        self._pieces.append(text)
        self.length += len(text)
        MARKUP_LENGTH.check(self.length)  # values can make the text longer than its markup

    def break_page(self) -> None:
        if self._pieces and self.pages[-1:] != [self.length]:
            if not self._pieces[-1].endswith("\n"):
                self.write("\n")
            self.pages.append(self.length)

    def open_format(self, name: str, changes: Changes) -> None:
        self._nest(name not in _UNNESTED)
        self._open_formats.setdefault(name, []).append(changes)
        for field in changes:
            self._stacks.setdefault(field, []).append(changes)
        self._change(changes)

    def close_format(self, name: str) -> bool:
        """Close the latest such tag, and say whether there was one."""
        if not (opened := self._open_formats.get(name)):
            return False
        self._depth -= name not in _UNNESTED
        fields = list(closed := opened.pop())
        closed.clear()
        self._change({field: self._outer(field) for field in fields})
        return True

    def is_open(self, name: str) -> bool:
        """For a formatting tag or an annotation."""
        annotations = self._annotations.get(name)
        return bool(annotations.open_texts if annotations else self._open_formats.get(name))

    def annotations(self, name: str) -> AnnotationBuilder:
        if name not in self._annotations:
            self._annotations[name] = AnnotationBuilder()
        return self._annotations[name]

    def annotate(self, name: str, text: str, start: int) -> None:
        """Open a ruby or an emphasis. Its text stands on one line."""
        annotations = self.annotations(name)
        annotations.open(" ".join(_SURROGATE.sub("\ufffd", text).splitlines()), start)
        self._annotated += len(text)
        MARKUP_LENGTH.check(self._annotated)

    def open_effect(self, kind: EffectKind, name: str, arguments: Arguments, position: int) -> None:
        self._nest(1)
        self._open_effects.setdefault((kind, name), []).append(len(self._effects))
        self._effects.append(EffectTag(kind, name, arguments, self.length, self.length, position))

    def close_effect(self, kind: EffectKind, name: str) -> bool:
        if not (opened := self._open_effects.get((kind, name))):
            return False
        self._depth -= 1
        tag = self._effects[index := opened.pop()]
        self._effects[index] = EffectTag(kind, name, tag.arguments, tag.start, self.length, tag.position)
        return True

    def close_effects(self, kind: EffectKind | None = None) -> None:
        for open_kind, name in self._open_effects:
            while kind in (None, open_kind) and self.close_effect(open_kind, name):
                pass

    def finish(self, markup: str) -> Document:
        if self._effects:
            self.close_effects()
        document = Document(
            markup,
            self._text(),
            tuple(self._starts) or (0,),
            tuple(self._formats) or (self.format,),
            tuple(self._effects),
            tuple(self.cues.found),
            tuple(self.moves),
            tuple(self.sprites),
            tuple(self.pages),
            tuple(self.isolates),
            tuple(self.families.items()),
        )
        if not self._annotations:
            return document
        rubies, emphases = (self.annotations(name).finish(self.length) for name in ("ruby", "emphasis"))
        return document._replace(rubies=rubies, emphases=emphases)

    def _write_duospaced(self, text: str) -> None:
        around = self.format
        full = around._replace(duospace=False)
        formats = full, full._replace(pitch=full.pitch / 2)
        for number, part in enumerate(_HALF_WIDTH.split(text)):
            self.format = formats[number % 2]
            self.write(part)
        self.format = around

    def _recase(self, text: str) -> str:
        before, language = self._written[-casing.CONTEXT :], self.style.language
        self._written, self._recased = before + text, True
        return (
            casing.upper(text, language, before)
            if self.format.case == "upper"
            else casing.lower(text, language)
        )

    def _text(self) -> str:
        text = "".join(self._pieces)
        if not self._recased or text.isascii():
            return text
        return "".join(
            casing.settled(text, start, stop, run.case == "upper")
            if run.case in ("upper", "lower")
            else text[start:stop]
            for run, (start, stop) in zip(self._formats, pairwise([*self._starts, len(text)]), strict=True)
        )

    def _nest(self, levels: int) -> None:
        self._depth += levels
        OPEN_TAGS.check(self._depth)

    def _outer(self, field: str) -> Any:
        stack = self._stacks[field]
        while stack and not stack[-1]:
            stack.pop()
        return stack[-1][field] if stack else self._plain[_SLOTS[field]]

    def _change(self, changes: Changes) -> None:
        values = list(self.format)
        for field, value in changes.items():
            values[_SLOTS[field]] = value
        self.format = Format._make(values)


class CueBuilder:
    """Turns timing tags and events into cues."""

    def __init__(self) -> None:
        self.found: list[Cue] = []
        self._speeds: list[float] = []
        self._notypes = 0

    def open(self, name: str, arguments: Arguments, offset: int) -> None:
        if name == "?":
            ((event, _, listed),) = arguments
            self.found.append(Cue("event", offset, 0.0, event, event_arguments(listed)))
        elif name == "waitfor":
            self.found.append(Cue("waitfor", offset, seconds(only(arguments))))
        elif name == "speed":
            self._speeds.append(speed(only(arguments)))
            self.found.append(Cue("speed", offset, self._speeds[-1]))
        elif name == "waitinput":
            named(arguments, ())
            self.found.append(Cue("waitinput", offset))
        else:
            named(arguments, ())
            self._notypes += 1
            if self._notypes == 1:
                self.found.append(Cue("notype", offset, 1.0))

    def close(self, name: str, offset: int) -> bool:
        """Close the latest such tag, and say whether there was one."""
        if name == "speed" and self._speeds:
            self._speeds.pop()
            self.found.append(Cue("speed", offset, self._speeds[-1] if self._speeds else 1.0))
        elif name == "notype" and self._notypes:
            self._notypes -= 1
            if not self._notypes:
                self.found.append(Cue("notype", offset, 0.0))
        else:
            return False
        return True
