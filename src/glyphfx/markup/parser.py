"""Markup to `Document`, in one pass."""

import re
from collections.abc import Callable, Collection, Mapping
from types import MappingProxyType

from glyphfx.errors import LimitError, MarkupError, StyleError, did_you_mean
from glyphfx.limits import MARKUP_LENGTH
from glyphfx.markup.arguments import declared_fonts, distance, named, named_sprite, only
from glyphfx.markup.builder import TIMING_TAGS, DocumentBuilder
from glyphfx.markup.document import SPRITE, Document, EffectKind, EffectTag, Move
from glyphfx.markup.faults import Faults, OnFault, suggestion
from glyphfx.markup.formatting import FORMATTING
from glyphfx.markup.syntax import CANDIDATE, END_OF_NOPARSE, Arguments, Tag, read_tag, spell
from glyphfx.style.style import Style, with_still_fonts

EffectNames = Mapping[EffectKind, Collection[str]]

_NO_EFFECTS: EffectNames = MappingProxyType({})
_CHARACTERS = {"br": "\n", "nbsp": "\xa0", "shy": "\xad", "zwsp": "\u200b", "zwj": "\u200d"}
_BAD_EVENT = re.compile(r"<\?\s*+\w.*[^?]>")
_LINE_END = re.compile(r"(?:[ \t]*+\r?\n)?")


def parse(
    markup: str,
    style: Style,
    *,
    values: Mapping[str, object] | None = None,
    strict: bool = False,
    effects: EffectNames = _NO_EFFECTS,
    on_fault: OnFault | None = None,
) -> Document:
    """Read markup. `effects` has the known effect names of each kind, in lower case.

    A near miss such as `<wavee>` stays text and warns, or with `strict` raises. With `on_fault`, every
    fault is handed to it instead and parsing goes on.
    """
    if not isinstance(markup, str):
        raise StyleError(f"the markup must be a string, not {type(markup).__name__}")
    if values is not None and not isinstance(values, Mapping):
        raise StyleError(f"values must be a dict, not {type(values).__name__}")
    MARKUP_LENGTH.check(len(markup))
    return _Parser(
        markup, with_still_fonts(style), values or {}, effects, Faults(markup, strict, on_fault)
    ).run()


def parse_effects(tags: str, effects: EffectNames) -> tuple[EffectTag, ...]:
    """The tags of `Style.effects`. They cover no text, and their positions are within `tags`."""
    found: list[EffectTag] = []
    for match in re.finditer(rf"{CANDIDATE.pattern}|[^\s,]++", tags):
        tag = read_tag(match[0]) if CANDIDATE.fullmatch(match[0]) else None
        if not tag or tag.closing or tag.arguments is None or tag.name not in effects.get(tag.kind, ()):
            meant = tag and not tag.closing and suggestion(tag, {"running": (), **effects})
            advice = f"did you mean {meant}?" if meant else "write tags such as '<wave a=2>{fade}'"
            raise StyleError(f"Style.effects: {match[0][:80]!r} is not an effect tag; {advice}")
        found.append(EffectTag(tag.kind, tag.name, tag.arguments, 0, 0, match.start()))
    return tuple(found)


class Placeholders(dict[str, str]):
    """Values for markup whose real ones are not known yet.

    Every `<var>` gets the value given, or else its own name. The dict collects those that were asked for.
    """

    def __init__(self, given: Mapping[str, str] | None = None) -> None:
        self._given = given or {}

    def __contains__(self, name: object) -> bool:
        return True

    def __missing__(self, name: str) -> str:
        return self.setdefault(name, self._given.get(name, name))

    def __bool__(self) -> bool:
        return True


class _Parser:
    def __init__(
        self, markup: str, style: Style, values: Mapping[str, object], effects: EffectNames, faults: Faults
    ) -> None:
        self.markup, self.style, self.values = markup, style, values
        self.effects, self.faults = effects, faults
        self.builder = DocumentBuilder(style)
        self.position = 0  # of the tag being read
        self.done = 0  # the markup before this is in the builder

    def run(self) -> Document:
        markup, at = self.markup, 0
        while match := CANDIDATE.search(markup, at):
            self.position = match.start()
            tag = read_tag(match[0])
            if tag and self._is_known(tag) and tag.arguments is not None:
                self.builder.write(markup[self.done : self.position])
                self.done = match.end()
                self._apply(tag, tag.arguments, match[0])
            else:
                self._warn_of_near_miss(tag, match[0])
            at = max(self.done, self.position + 1)
        self.builder.write(markup[self.done :])
        return self.builder.finish(markup)

    def _is_known(self, tag: Tag) -> bool:
        if tag.kind == "running" and tag.name in TAG_NAMES:
            return True
        return not tag.name or tag.name in self.effects.get(tag.kind, ())

    def _warn_of_near_miss(self, tag: Tag | None, written: str) -> None:
        if tag is None:
            if _BAD_EVENT.match(written):
                reason = f"{_quote(written)} is not an event; write <?name> or <?name=a,b>"
                self.faults.warn(reason, self.position)
        elif self._is_known(tag):
            if len(tag.name) > 1:  # "a<b and c>d" is no attempt at a tag
                reason = f"{_quote(written)} is not a tag; write parameters as name=value"
                self.faults.warn(reason, self.position)
        elif tag.arguments is not None:
            running = TAG_NAMES.union(self.effects.get("running", ()))
            if meant := suggestion(tag, {**self.effects, "running": running}):
                self.faults.warn(f"{_quote(written)} is not a tag; did you mean {meant}?", self.position)

    def _apply(self, tag: Tag, arguments: Arguments, written: str) -> None:
        try:
            if tag.closing:
                if not self._close(tag):
                    reason = f"{_quote(written)} closes nothing: no {spell(tag.kind, tag.name)} is open"
                    self.faults.lint(reason, self.position)
            elif tag.kind != "running" or tag.name not in TAG_NAMES:
                self.builder.open_effect(tag.kind, tag.name, arguments, self.position)
            else:
                _HANDLERS[tag.name](self, tag.name, arguments)
        except StyleError as error:
            self.faults.error(f"{_quote(written)}: {error}", self.position)
            if tag.name in FORMATTING:  # so that its closing tag is not a second fault
                self.builder.open_format(tag.name, {})
        except LimitError as error:
            raise LimitError(
                str(MarkupError(f"{_quote(written)}: {error}", self.markup, self.position))
            ) from None

    def _close(self, tag: Tag) -> bool:
        builder = self.builder
        if not tag.name:
            builder.close_effects(tag.kind)
            return True
        if tag.kind != "running" or tag.name not in TAG_NAMES:
            return builder.close_effect(tag.kind, tag.name)
        return builder.close_format(tag.name) or builder.cues.close(tag.name, builder.length)

    def format(self, name: str, arguments: Arguments) -> None:
        builder = self.builder
        builder.open_format(name, FORMATTING[name](arguments, builder.format, self.style))
        if name == "indent":
            builder.moves.append(Move("indent", builder.length, builder.format.indent))
        elif name == "font" and declared_fonts(only(arguments), self.style) is None:
            builder.families.setdefault(only(arguments), self.position)

    def character(self, name: str, arguments: Arguments) -> None:
        named(arguments, ())
        self.builder.write(_CHARACTERS[name])

    def move(self, name: str, arguments: Arguments) -> None:
        amount = distance(only(arguments), self.builder.format.size)
        self.builder.moves.append(Move("pos" if name == "pos" else "space", self.builder.length, amount))

    def page(self, name: str, arguments: Arguments) -> None:
        named(arguments, ())
        self.builder.break_page()
        if line_end := _LINE_END.match(self.markup, self.done):  # the tag may have a line to itself
            self.done = line_end.end()

    def sprite(self, name: str, arguments: Arguments) -> None:
        image = named_sprite(arguments, self.style, self.builder.format.look)
        self.builder.sprites.append((self.builder.length, image))
        self.builder.write(SPRITE)

    def var(self, name: str, arguments: Arguments) -> None:
        key, values = only(arguments), self.values
        if key not in values and key not in (values := {str(name): each for name, each in values.items()}):
            raise StyleError(f"no value was given for {key!r}{did_you_mean(key, values)}")
        start = self.builder.length
        self.builder.write(str(values[key]))
        if self.builder.length > start:
            self.builder.isolates.append((start, self.builder.length))

    def noparse(self, name: str, arguments: Arguments) -> None:
        named(arguments, ())
        end = END_OF_NOPARSE.search(self.markup, self.done)
        self.builder.write(self.markup[self.done : end.start() if end else None])
        self.done = end.end() if end else len(self.markup)

    def cue(self, name: str, arguments: Arguments) -> None:
        self.builder.cues.open(name, arguments, self.builder.length)


def _quote(written: str) -> str:
    return written if len(written) <= 60 else f"{written[:56]}...{written[-1]}"


_HANDLERS: dict[str, Callable[[_Parser, str, Arguments], None]] = {
    **dict.fromkeys(FORMATTING, _Parser.format),
    **dict.fromkeys(_CHARACTERS, _Parser.character),
    **dict.fromkeys(("space", "pos"), _Parser.move),
    **dict.fromkeys(TIMING_TAGS, _Parser.cue),
    "page": _Parser.page,
    "sprite": _Parser.sprite,
    "var": _Parser.var,
    "noparse": _Parser.noparse,
}

TAG_NAMES = frozenset(_HANDLERS)
"""The tags in angle brackets that are not effects. A running effect cannot take one of these names."""
