"""The BBCode of Godot 4's RichTextLabel. As there, names are case-sensitive, and an unknown tag is text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from glyphfx.errors import StyleError, did_you_mean
from glyphfx.markup.arguments import declared_fonts, quantity
from glyphfx.markup.dialects.translator import SHARED_TAGS, Translator, as_arguments, inside
from glyphfx.markup.document import Format, LengthPercentage
from glyphfx.markup.faults import Faults, quote
from glyphfx.markup.reader import EffectTable
from glyphfx.markup.values import Values
from glyphfx.style.color import color
from glyphfx.style.layers import Outline
from glyphfx.style.sprites import as_sprite, frame_size
from glyphfx.style.style import Style
from glyphfx.style.value import FrozenDict

Options = dict[str, str]
"""By name; "" is the name of the value in `[tag=value]`."""

_BARE = inside(r'\[\]"') + "{0,2048}+"
_QUOTED = '"' + inside('"') + '{0,2048}+"'
_TAG = (
    rf"\[(?P<closing>/?)(?P<name>[A-Za-z][\w-]*+)(?=[ =\]])(?P<rest>{_BARE}(?:{_QUOTED}{_BARE}){{0,16}}+)\]"
)
_OPTION = re.compile(r"""(?:^|\s(\w++))=("[^"]*+"|'[^']*+'|\S*+)""")
_CONTENT = re.compile(r"(?:(?ais:<noparse>.*?(?:</noparse>|\Z))|[^\[])*+")
_LINE_END = re.compile(r"(?:\r?\n)?")
_LINES = re.compile(r"[^\n]+\n?|\n")
_IMAGE_SIZE = re.compile(r"(\d+)(?:x(\d+))?")
_HEX = re.compile(r"[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8}")

_CONTROLS = "lrm rlm lre rle pdf lro rlo alm lri rli fsi pdi zwnj zwj wj shy"
_CONTROL_CHARACTERS = (
    "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u061c\u2066\u2067\u2068\u2069\u200c\u200d\u2060\xad"
)
_CHARACTERS = {
    "lb": "[",
    "rb": "]",
    "br": "\n",
    **dict(zip(_CONTROLS.split(), _CONTROL_CHARACTERS, strict=True)),
}
_COLORS = {  # X11's, where they are not CSS's
    "gray": "#bebebe",
    "green": "#00ff00",
    "maroon": "#b03060",
    "purple": "#a020f0",
    "webgray": "#808080",
    "webgreen": "#008000",
    "webmaroon": "#800000",
    "webpurple": "#800080",
    "lightgoldenrod": "#fafad2",
    "navyblue": "#000080",
}
_ALIGNMENTS = {"left": "left", "center": "center", "right": "right", "fill": "justify"}
_EFFECTS = ("wave", "tornado", "shake", "rainbow", "pulse")
_UNSUPPORTED = ("table", "cell", "dropcap", "fgcolor", "lang", "hr")
_WHOLE_VALUE = ("url", "hint", "color", "bgcolor", "outline_color", "font", "opentype_features", "otf")
"""In `[tag=a b]` their value runs to the bracket."""
_INDENT = 1.0
_LIST_INDENT = 1.5
"""Both in em."""
_FADE_STEPS = 255
_ROMAN = ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i")
_ROMAN_VALUES = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)


@dataclass
class _List:
    marker: Callable[[int], str]
    format: Format
    """That of the markers, which no tag inside an item changes."""
    items: int = 0


class BBCodeReader(Translator):
    tokens = re.compile(f"{SHARED_TAGS}|{_TAG}")

    def __init__(
        self, markup: str, style: Style, values: Values, effects: EffectTable, faults: Faults
    ) -> None:
        super().__init__(markup, style, values, effects, faults)
        self._at_line_start = True
        self._lists: list[_List] = []
        self._fades: list[tuple[int, int]] = []  # the offset where each starts, and its length
        self._outline_colors = ["black"]

    def translate(self, token: re.Match[str]) -> None:
        name, rest = token["name"], token["rest"]
        known = name in _TAGS or name in _UNSUPPORTED or self.effect_kind(name)
        if token["closing"]:
            if known and not rest:
                self.take(token)
                if not self.end(name):
                    self.closes_nothing(token)
            elif len(name) > 1:  # "[sic]" is text, but an unknown tag that is closed was meant as one
                reason = f"{quote(token[0])} is not a tag, so it is shown{did_you_mean(name, _TAGS)}"
                self.faults.warn(reason, self.position)
        elif name in _CHARACTERS and not rest:
            self.take(token)
            self.write(_CHARACTERS[name])
        elif known and (options := _options(name, rest)) is not None:
            self.take(token)
            self._open_tag(name, options)

    def _open_tag(self, name: str, options: Options) -> None:
        if name not in ("char", "hr"):
            self.begin(name)
        if name in _TAGS:
            _TAGS[name](self, name, options)
        elif name in _UNSUPPORTED:
            self.unsupported(f"[{name}]")
            return
        elif kind := self.effect_kind(name):  # it stands in for a custom RichTextEffect
            self.open_effect(kind, name, as_arguments(options))
            return
        for option in options:  # each handler has removed those that it honours
            self.unsupported(f"the {option or 'value'} of [{name}]")

    def write(self, text: str) -> None:
        for line in _LINES.findall(text) if self._lists else [text] if text else []:
            self._start_line()
            self._write_faded(line)
            self._at_line_start = line.endswith("\n")

    def _start_line(self) -> None:
        """In a list, each line is an item, which hangs from its marker."""
        if self._lists and self._at_line_start:
            self.close_tag("indent")
            listing = self._lists[-1]
            listing.items += 1
            self.builder.open_format("marker", listing.format._asdict() | {"indent": LengthPercentage()})
            self.builder.write(listing.marker(listing.items) + " ")
            self.builder.close_format("marker")
            self.open_tag("indent", as_arguments({"": f"{_LIST_INDENT}em"}))
        self._at_line_start = False

    def _write_faded(self, text: str) -> None:
        builder, at = self.builder, 0
        if not self._fades:
            builder.write(text)
            return
        start, length = self._fades[-1]
        while at < len(text):
            past = builder.length - start
            count = 1 - past if past < 0 else len(text) if past >= length else length // _FADE_STEPS + 1
            builder.open_format("fade", {"alpha": min(max(1 - past / length, 0), 1)})
            builder.write(text[at : at + count])
            builder.close_format("fade")
            at += count

    def _break_line(self) -> None:
        if not self._at_line_start:
            self.write("\n")

    def _skip(self, pattern: re.Pattern[str]) -> None:
        if found := pattern.match(self.markup, self.done):
            self.done = found.end()

    def _content(self) -> str:
        """The text from here to the next bracket, with its values and escapes read."""
        found = _CONTENT.match(self.markup, self.done)
        source = found[0] if found else ""
        unreported = Faults(source, False, lambda _: None)
        return BBCodeReader(source, self.style, self.values, {}, unreported).run().text

    def letters(self, name: str, options: Options) -> None:
        self.open(name)

    def char(self, name: str, options: Options) -> None:
        code = options.pop("", "").removeprefix("0x")
        if not re.fullmatch("[0-9a-fA-F]{1,6}", code) or int(code, 16) > 0x10FFFF:
            raise StyleError("it needs a code point in hexadecimal, as in [char=2665]")
        self.write(chr(int(code, 16)))

    def code(self, name: str, options: Options) -> None:
        if declared_fonts("code", self.style) is None:
            self.unsupported('[code] without an entry "code" in the style\'s `styles`')
        else:
            self.open("font", "code")

    def color(self, name: str, options: Options) -> None:
        self.open("color" if name == "color" else "mark", _color(options.pop("", "")))

    def font_size(self, name: str, options: Options) -> None:
        self.open("size", f"{_number(options.pop('', '')):f}")

    def font(self, name: str, options: Options) -> None:
        if path := _pop(options, "", "name", "n"):
            self.open_font(path)
        if size := _pop(options, "size", "s"):
            self.font_size(name, {"": size})
        if spacing := _pop(options, "glyph_spacing", "gl"):
            self.open("cspace", spacing)
        if features := _pop(options, "opentype_features", "otf"):
            self.features(name, {"": features})

    def features(self, name: str, options: Options) -> None:
        settings = (each.partition("=") for each in options.pop("", "").split(",") if each.strip())
        features = {tag.strip(): int(_number(value or "1")) for tag, _, value in settings}
        self.change_look(features=FrozenDict({**self.builder.format.look.features, **features}))

    def outline_color(self, name: str, options: Options) -> None:
        self._outline_colors.append(fill := _color(options.pop("", "")))
        self.at_end(self._outline_colors.pop)
        layers = self.builder.format.look.layers
        self.change_look(
            layers=tuple(one.replace(fill=fill) if isinstance(one, Outline) else one for one in layers)
        )

    def outline_size(self, name: str, options: Options) -> None:
        width = _number(options.pop("", "")) / 4  # Godot strokes a glyph by a quarter of the size
        layers = self.builder.format.look.layers
        outlines = [one for one in layers if isinstance(one, Outline)] or [
            Outline(fill=self._outline_colors[-1])
        ]
        others = [one for one in layers if not isinstance(one, Outline)]
        self.change_look(layers=(*others, outlines[0].replace(width=width)) if width else tuple(others))

    def paragraph(self, name: str, options: Options) -> None:
        written = options.pop("align", "left") if name == "p" else name
        if not (
            align := next((ours for word, ours in _ALIGNMENTS.items() if written in (word, word[0])), None)
        ):
            raise StyleError(f"{written!r} is not one of {', '.join(_ALIGNMENTS)}")
        self._break_line()
        self.change(align=align)

    def indent(self, name: str, options: Options, em: float = _INDENT) -> None:
        self._break_line()
        around = self.builder.format
        self.change(margin_left=LengthPercentage(around.margin_left.pixels + em * around.size))

    def listing(self, name: str, options: Options) -> None:
        bullet = options.pop("bullet", "•") if name == "ul" else ""
        if (kind := options.pop("type", "1") if name == "ol" else "1") not in ("1", "a", "A", "i", "I"):
            raise StyleError("the type is 1, a, A, i or I")
        self.indent(name, options, _LIST_INDENT if self._lists else 0)
        marker = (lambda _: bullet) if name == "ul" else partial(_numeral, kind)
        self._lists.append(_List(marker, self.builder.format))
        self._skip(_LINE_END)
        self.at_end(self._end_list)

    def _end_list(self) -> None:
        self._skip(_LINE_END)
        if self.done < len(self.markup):
            self._break_line()
        self.close_tag("indent")
        self._lists.pop()

    def url(self, name: str, options: Options) -> None:
        link = _pop(options, "", "href") or self._content()
        self.change(
            link=link, **({"underline": True} if options.pop("underline", "always") == "always" else {})
        )

    def hint(self, name: str, options: Options) -> None:
        self.open_range(name, {name: options.pop("", "")})

    def image(self, name: str, options: Options) -> None:
        path = self._content()
        self._skip(_CONTENT)
        self._start_line()
        self.write_sprite(
            path.strip(), as_arguments({"color": _color(options.pop("color"))} if "color" in options else {})
        )
        if size := _IMAGE_SIZE.fullmatch(options.get("", "")):
            options |= {"width": size[1], "height": size[2] or ""}
            del options[""]
        if centered := options.get("") in ("center", "c", "center,center", "c,c"):
            del options[""]
        if centered or options.get("height") or options.get("width"):
            self._place_image(options)

    def _place_image(self, options: Options) -> None:
        """It is centred, as in Godot. It keeps its proportions, so a height settles its width."""
        offset, tag = self.builder.sprites[-1]
        sprite = as_sprite(tag.sprites[0]).replace(align="center")
        own_width, own_height = frame_size(sprite.image, sprite.frames)
        width, height = (options.pop(side, "") for side in ("width", "height"))
        if height:
            sprite = sprite.replace(height=_number(height))
        elif width:
            sprite = sprite.replace(height=_number(width) * own_height / own_width)
        self.builder.sprites[-1] = offset, tag._replace(sprites=(sprite,))

    def fade(self, name: str, options: Options) -> None:
        start, length = (
            int(_number(options.pop(key, usual))) for key, usual in (("start", "0"), ("length", "10"))
        )
        self._fades.append((self.builder.length + start, max(length, 1)))
        self.at_end(self._fades.pop)

    def effect(self, name: str, options: Options) -> None:
        options.pop("connected", None)  # joined letters always move as one
        if "color" in options:
            options["color"] = _color(options["color"])
        self.open_effect("running", f"[{name}]", as_arguments(options))
        options.clear()


_TAGS: dict[str, Callable[[BBCodeReader, str, Options], None]] = {
    **dict.fromkeys("bius", BBCodeReader.letters),
    **dict.fromkeys(("color", "bgcolor"), BBCodeReader.color),
    **dict.fromkeys(("opentype_features", "otf"), BBCodeReader.features),
    **dict.fromkeys(("p", *_ALIGNMENTS), BBCodeReader.paragraph),
    **dict.fromkeys(("ul", "ol"), BBCodeReader.listing),
    **dict.fromkeys(_EFFECTS, BBCodeReader.effect),
    "char": BBCodeReader.char,
    "code": BBCodeReader.code,
    "font": BBCodeReader.font,
    "font_size": BBCodeReader.font_size,
    "outline_color": BBCodeReader.outline_color,
    "outline_size": BBCodeReader.outline_size,
    "indent": BBCodeReader.indent,
    "url": BBCodeReader.url,
    "hint": BBCodeReader.hint,
    "img": BBCodeReader.image,
    "fade": BBCodeReader.fade,
}
_NEED_OPTIONS = ("color", "bgcolor", "fgcolor", "font", "font_size", "hint", "lang", "char", "table", "size")


def _options(name: str, rest: str) -> Options | None:
    """None where the brackets hold mere words, as in "[right away]" and "[hint]"."""
    if rest.startswith("=") and name in _WHOLE_VALUE:
        return {"": _unquoted(rest[1:])}
    if _OPTION.sub("", rest).strip() or (not rest and name in _NEED_OPTIONS):
        return None
    return {key: _unquoted(value) for key, value in _OPTION.findall(rest)}


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] in "\"'" else value


def _pop(options: Options, *names: str) -> str:
    """The value of an option that has several names."""
    return max([options.pop(name, "") for name in names], key=bool)


def _number(value: str) -> float:
    return quantity(value, (), "a number")[0]


def _color(written: str) -> str:
    """Godot ignores the case and the separators in a name, and the # before a code."""
    name = re.sub(r"[ _'.-]", "", written).lower()
    return color(_COLORS.get(name, f"#{name}" if _HEX.fullmatch(name) else name))


def _numeral(kind: str, number: int) -> str:
    text = str(number) if kind == "1" else ""
    while kind in "aA" and number:
        number, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) + text
    for letters, value in zip(_ROMAN, _ROMAN_VALUES, strict=True) if kind in "iI" else ():
        count, number = divmod(number, value)
        text += letters * count
    return (text.upper() if kind.isupper() else text) + "."
