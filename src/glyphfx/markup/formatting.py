"""What each formatting tag changes in the `Format`, with TextMeshPro's meanings and units."""

import re
from collections.abc import Callable
from typing import Any, get_args

from glyphfx.errors import StyleError, did_you_mean
from glyphfx.limits import FONT_SIZE, LAYER_REACH
from glyphfx.markup.arguments import (
    declared_fonts,
    distance,
    named,
    named_style,
    only,
    own_fonts,
    pixels,
    quantity,
)
from glyphfx.markup.document import Format
from glyphfx.markup.syntax import Arguments
from glyphfx.style.color import color
from glyphfx.style.layers import Plate
from glyphfx.style.style import Align, Style

Changes = dict[str, Any]
TagReader = Callable[[Arguments, Format, Style], Changes]
"""Given a tag's arguments, the format around it and the text's style."""

_SCRIPT_SIZE = 0.6
_ALIGNMENTS = {word: word for word in get_args(Align)} | {"justified": "justify", "flush": "flush"}
_HEX_BYTE = re.compile(r"#[0-9a-fA-F]{2}")


def _no_arguments(changes: Callable[[Format], Changes]) -> TagReader:
    def read(arguments: Arguments, around: Format, style: Style) -> Changes:
        named(arguments, ())
        return changes(around)

    return read


def _length(field: str, measure: Callable[[str, float], Any]) -> TagReader:
    return lambda arguments, around, style: {field: measure(only(arguments), around.size)}


def _value(field: str, check: Callable[[str], Any]) -> TagReader:
    return lambda arguments, around, style: {field: check(only(arguments))}


def _sub_or_superscript(lift: float) -> TagReader:
    return _no_arguments(
        lambda around: {
            "size": max(around.size * _SCRIPT_SIZE, 0.01),
            "lift": around.lift + lift * around.size,
        }
    )


def _size(arguments: Arguments, around: Format, style: Style) -> Changes:
    """As in TextMeshPro, em, % and a sign are relative to the style's size, not to an outer tag's."""
    value = only(arguments).strip()
    size = pixels(value, style.size) + (style.size if value.startswith(("+", "-")) else 0)
    if size < 0.01:
        raise StyleError(f"the size comes to {size:g} px; it must be above 0")
    FONT_SIZE.check(size)
    return {"size": size}


def _style(arguments: Arguments, around: Format, style: Style) -> Changes:
    look = named_style(only(arguments), style)
    changes: Changes = {"look": look, "fill": None, "weight": look.weight, "italic": look.italic}
    changes["synthetic_bold"] = look.synthetic_bold
    changes["plates"] = tuple(
        one for one in around.layers if isinstance(one, Plate) and one not in look.layers
    )
    return changes | {"fonts": fonts} if (fonts := own_fonts(look)) else changes


def _font(arguments: Arguments, around: Format, style: Style) -> Changes:
    fonts = declared_fonts(name := only(arguments), style)
    return {"fonts": (name,) if fonts is None else fonts}


def _gradient(arguments: Arguments, around: Format, style: Style) -> Changes:
    return {"fill": named_style(only(arguments), style).fill}


def _mark(arguments: Arguments, around: Format, style: Style) -> Changes:
    """As in TextMeshPro, the padding is in hundredths of the style's size."""
    given = named(arguments, ("", "color", "padding"))
    sides = given["padding"].split(",") if "padding" in given else []
    if len(sides) not in (0, 4):
        raise StyleError('the padding is left, right, top and bottom, as in padding="10,10,0,0"')
    padding = tuple([quantity(side, (), "a number")[0] * style.size / 100 for side in sides])
    LAYER_REACH.check(max(map(abs, padding), default=0))
    return {"mark": color(given.get("color", given.get("", "#ffff0060"))), "mark_padding": padding}


def _rule(field: str) -> TagReader:
    def read(arguments: Arguments, around: Format, style: Style) -> Changes:
        given = named(arguments, ("color",))
        return {field: True, f"{field}_color": color(given["color"]) if given else None}

    return read


def _italic(arguments: Arguments, around: Format, style: Style) -> Changes:
    """TextMeshPro's "angle" is a shear in hundredths."""
    if not (given := named(arguments, ("angle",))):
        return {"italic": True, "slant": 0.0}
    if abs(angle := quantity(given["angle"], (), "a number such as 20")[0]) > 180:
        raise StyleError("the angle runs from -180 to 180")
    return {"italic": False, "slant": round(angle) / 100}


def _stretch(value: str) -> float:
    number, unit = quantity(value, ("%",), "a factor such as 1.5 or 80%")
    if not 0.05 <= (factor := number / 100 if unit else number) <= 10:
        raise StyleError("the factor runs from 0.05 to 10")
    return round(factor, 2)


def _monospace(arguments: Arguments, around: Format, style: Style) -> Changes:
    duospace = named(arguments, ("", "duospace")).get("duospace", "0")
    value = only(tuple([each for each in arguments if not each[0]]))
    return {
        "pitch": _non_negative(pixels)(value, around.size),
        "duospace": bool(quantity(duospace, (), "1 or 0")[0]),
    }


def _anchor(arguments: Arguments, around: Format, style: Style) -> Changes:
    """Its other attributes, such as `target`, are for whoever handles the click."""
    if not (target := next((value for name, _, value in arguments if name == "href"), "")):
        raise StyleError('it needs a target, as in <a href="shop">')
    return {"link": target}


def _margin(arguments: Arguments, around: Format, style: Style) -> Changes:
    given = named(arguments, ("", "left", "right"))
    if "" in given or not given:
        given = dict.fromkeys(("left", "right"), only(arguments))
    return {f"margin_{side}": distance(value, around.size) for side, value in given.items()}


def _alpha(value: str) -> float:
    if _HEX_BYTE.fullmatch(value):
        return int(value[1:], 16) / 255
    number, unit = quantity(value, ("%",), "an alpha such as #80, 0.5 or 50%")
    if not 0 <= (alpha := number / 100 if unit else number) <= 1:
        raise StyleError("alpha runs from #00 to #FF, 0 to 1, or 0% to 100%")
    return alpha


def _weight(arguments: Arguments, around: Format, style: Style) -> Changes:
    if not 1 <= (weight := quantity(only(arguments), (), "a weight such as 400 or 700")[0]) <= 1000:
        raise StyleError("a weight runs from 1 to 1000")
    return {"weight": weight, "synthetic_bold": True}


def _align(value: str) -> str:
    if (word := value.lower()) not in _ALIGNMENTS:
        raise StyleError(f"{value!r} is not one of {', '.join(_ALIGNMENTS)}{did_you_mean(word, _ALIGNMENTS)}")
    return str(_ALIGNMENTS[word])


def _non_negative(measure: Callable[[str, float], Any]) -> Callable[[str, float], Any]:
    def check(value: str, size: float) -> Any:
        if pixels(value, size) < 0:
            raise StyleError("it cannot be negative")
        return measure(value, size)

    return check


def _bolder(around: Format) -> Changes:
    return {"weight": max(around.weight, 700 if around.look.weight < 600 else 900), "synthetic_bold": True}


FORMATTING: dict[str, TagReader] = {
    "b": _no_arguments(_bolder),
    "i": _italic,
    "u": _rule("underline"),
    "s": _rule("strike"),
    "sup": _sub_or_superscript(0.38),
    "sub": _sub_or_superscript(-0.14),
    "uppercase": _no_arguments(lambda _: {"case": "upper"}),
    "allcaps": _no_arguments(lambda _: {"case": "upper"}),
    "lowercase": _no_arguments(lambda _: {"case": "lower"}),
    "smallcaps": _no_arguments(lambda _: {"case": "smallcaps"}),
    "nobr": _no_arguments(lambda _: {"nobr": True}),
    "color": _value("fill", color),
    "alpha": _value("alpha", _alpha),
    "font-weight": _weight,
    "align": _value("align", _align),
    "link": _value("link", str),
    "a": _anchor,
    "rotate": _value("angle", lambda value: -quantity(value, ("deg",), "an angle in degrees")[0]),
    "cspace": _length("spacing", pixels),
    "mspace": _monospace,
    "scale": _value("stretch", _stretch),
    "width": _length("width", _non_negative(distance)),
    "voffset": _length("rise", pixels),
    "line-height": _length("line_height", _non_negative(distance)),
    "indent": _length("indent", distance),
    "line-indent": _length("line_indent", distance),
    "margin-left": _length("margin_left", distance),
    "margin-right": _length("margin_right", distance),
    "margin": _margin,
    "mark": _mark,
    "gradient": _gradient,
    "size": _size,
    "font": _font,
    "style": _style,
}
