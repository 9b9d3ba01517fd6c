"""Colours: CSS strings, or tuples of integers in 0..255. In a paint, they may be built on `currentcolor`."""

import colorsys
import math
import re
from collections.abc import Sequence
from functools import lru_cache
from numbers import Integral
from typing import Any

from glyphfx.errors import StyleError, did_you_mean
from glyphfx.style.color_names import NAMED
from glyphfx.style.units import read_quantity

Color = str | Sequence[int]
RGBA = tuple[int, int, int, int]
_Exact = tuple[float, float, float, float]  # in 0..255, unrounded
ANY_CURRENT = 255, 255, 255, 255
"""Stands for `currentcolor` where only a colour's validity or alpha matters."""

# Pillow reads rgba()'s alpha as 0..255 and knows neither hsla() nor spaces; CSS has 0..1 or a percentage.
_FUNCTION = re.compile(r"(rgb|hsl)a?\(([^()]{1,80})\)")
_RELATIVE = re.compile(r"(rgb|hsl)a?\(\s*from\s(.{1,500})\)", re.DOTALL)
_HEX = re.compile("#(?:([0-9a-f]{8}|[0-9a-f]{6})|([0-9a-f]{3,4}))")
_MIX = re.compile(r"color-mix\((.{1,1000})\)", re.DOTALL)
_CALC = re.compile(r"calc\((.*)\)", re.DOTALL)
_OPERATOR = re.compile(r"\s([+-])\s")
_WHOLES = {"r": 255, "g": 255, "b": 255, "h": 360, "s": 100, "l": 100, "alpha": 1}


def color(value: Any, current: RGBA | None = None) -> str:
    """A colour in its stored form, a CSS string."""
    if isinstance(value, str):
        _parse(value, current)
        return value
    return "#" + bytes(rgba(value)).hex()


def rgba(value: Color, current: RGBA | None = None) -> RGBA:
    """Any colour as four integers in 0..255, with straight alpha. `current` is that of `currentcolor`."""
    if isinstance(value, str):
        return _parse(value, current)
    channels = list(value) if hasattr(value, "__len__") else []
    if len(channels) not in (3, 4) or not all(isinstance(c, Integral) and 0 <= c <= 255 for c in channels):
        raise StyleError(f"{value!r} is not a colour; use a CSS colour, or 3 or 4 integers in 0..255")
    red, green, blue, alpha = map(int, [*channels, 255][:4])
    return red, green, blue, alpha


def uses_current(value: Any) -> bool:
    return isinstance(value, str) and "currentcolor" in value.lower()


def split_position(stop: str) -> tuple[float | None, str]:
    """A gradient's stop, such as "gold 30%": its position in 0..1 if it has one, and its colour."""
    written, _, last_word = stop.strip().rpartition(" ")
    position, unit = read_quantity(last_word, ("%",)) or (0, "")
    return (position / 100, written.rstrip()) if written and unit else (None, stop)


def split_stop(stop: str, current: RGBA = ANY_CURRENT) -> tuple[float | None, RGBA]:
    position, written = split_position(stop)
    return position, rgba(written, current)


def blend(colors: Sequence[Sequence[float]], shares: Sequence[float]) -> _Exact:
    """As in CSS, colours are weighted by their alpha, so that a mix with "transparent" does not darken."""
    weights = [each[3] * share for each, share in zip(colors, shares, strict=True)]
    alpha = sum(weights)
    parts = [weight / alpha for weight in weights] if alpha > 0 else shares
    red = green = blue = 0.0
    for each, part in zip(colors, parts, strict=True):
        red, green, blue = red + each[0] * part, green + each[1] * part, blue + each[2] * part
    return red, green, blue, alpha


def rounded(exact: Sequence[float]) -> RGBA:
    red, green, blue, alpha = [0 if each < 0 else 255 if each > 255 else round(each) for each in exact]
    return red, green, blue, alpha


@lru_cache(maxsize=4096)
def _parse(css: str, current: RGBA | None) -> RGBA:
    if len(css) == 9 and _HEX.fullmatch(css):  # as keys give them, a new one in each frame
        red, green, blue, alpha = bytes.fromhex(css[1:])
        return red, green, blue, alpha
    name = css.strip().lower()
    if current is None and uses_current(name):
        raise StyleError(f"{css!r} cannot stand here: only the paint of a layer can use currentcolor")
    try:
        return rounded(_evaluate(name, current or ANY_CURRENT))
    except (ValueError, ArithmeticError, StyleError):
        hint = did_you_mean(name, [*NAMED, "currentcolor"])
        if "color-mix" in name or "from " in name:
            hint = (
                "; the forms are color-mix(in srgb, red 60%, black) and hsl(from red h s calc(l - 20) / 50%)"
            )
        raise StyleError(f"{css!r} is not a colour{hint}") from None


def _evaluate(name: str, current: RGBA) -> _Exact:
    if name in ("transparent", "currentcolor"):
        return current if name == "currentcolor" else (0, 0, 0, 0)
    if match := _MIX.fullmatch(name):
        return _color_mix(match[1], current)
    if match := _RELATIVE.fullmatch(name):
        return _relative(match[1], match[2], current)
    if match := _HEX.fullmatch(NAMED.get(name, name)):
        return rgba(bytes.fromhex(match[1] or "".join(digit * 2 for digit in match[2])))
    return rgba(_parse_function(name))


def _parse_function(written: str) -> tuple[int, ...]:
    from PIL import ImageColor

    if not (match := _FUNCTION.fullmatch(written)):
        return ImageColor.getrgb(written)  # such as hsv()
    name, arguments = match.groups()
    first, second, third, *rest = arguments.replace(",", " ").replace("/", " ").split()
    (alpha,) = rest or ["1"]
    opacity = float(alpha[:-1]) / 100 if alpha.endswith("%") else float(alpha)
    return *ImageColor.getrgb(f"{name}({first.removesuffix('deg')},{second},{third})"), round(255 * opacity)


def _split(text: str, separators: str) -> list[str]:
    """At the separators that lie outside all brackets."""
    parts, depth = [""], 0
    for char in text:
        depth += (char == "(") - (char == ")")
        if depth or char not in separators:
            parts[-1] += char
        else:
            parts.append("")
    return [part.strip() for part in parts if part.strip()]


def _color_mix(arguments: str, current: RGBA) -> _Exact:
    """Shares that add up to less than 100% leave the rest transparent."""
    space, one, other = (_split(each, " \t\r\n") for each in _split(arguments, ","))
    (first, a), (second, b) = _with_share(one), _with_share(other)
    a = a if a is not None else 0.5 if b is None else 1 - b
    b = b if b is not None else 1 - a
    if space != ["in", "srgb"] or not (0 <= a <= 1 and 0 <= b <= 1 and a + b):
        raise ValueError(arguments)
    total = max(a + b, 1)
    return blend([_evaluate(first, current), _evaluate(second, current)], [a / total, b / total])


def _with_share(words: list[str]) -> tuple[str, float | None]:
    name, *rest = sorted(words, key=lambda word: word.endswith("%"))
    if rest[1:] or (rest and not rest[0].endswith("%")):
        raise ValueError(words)
    return name, float(rest[0][:-1]) / 100 if rest else None


def _relative(space: str, arguments: str, current: RGBA) -> _Exact:
    """Such as `hsl(from gold h s calc(l - 20) / 50%)`. The names of the channels stand for the origin's."""
    channels, *rest = _split(arguments, "/")
    (origin, *written), (opacity,) = _split(channels, " \t\r\n"), rest or ["alpha"]
    red, green, blue, alpha = _evaluate(origin, current)
    hue, light, saturation = colorsys.rgb_to_hls(red / 255, green / 255, blue / 255)
    own = (red, green, blue) if space == "rgb" else (360 * hue, 100 * saturation, 100 * light)
    known = dict(zip(space, own, strict=True), alpha=alpha / 255)
    shares = [_calc(text, name, known) / _WHOLES[name] for text, name in zip(written, space, strict=True)]
    if not all(map(math.isfinite, shares)):
        raise ValueError(arguments)
    # The alpha may not depend on the other channels: which layers show is settled before any colour is known.
    a, b, c, alpha = (
        min(max(each, 0), 1) for each in (*shares, _calc(opacity, "alpha", {"alpha": alpha / 255}))
    )
    red, green, blue = (a, b, c) if space == "rgb" else colorsys.hls_to_rgb(shares[0] % 1, c, b)
    return 255 * red, 255 * green, 255 * blue, 255 * alpha


def _calc(text: str, channel: str, known: dict[str, float]) -> float:
    """A number, a channel's name, or in `calc()` a sum of their products."""
    if not (match := _CALC.fullmatch(text)):
        if text.endswith("%"):
            return float(text[:-1]) / 100 * _WHOLES[channel]
        return known[text] if text in known else float(text.removesuffix("deg"))
    total, terms = 0.0, ["+", *_OPERATOR.split(match[1])]
    for sign, term in zip(terms[::2], terms[1::2], strict=True):
        product, factors = 1.0, ["*", *re.split(r"([*/])", term)]
        for operator, factor in zip(factors[::2], factors[1::2], strict=True):
            value = _calc(factor.strip(), channel, known)
            product = product * value if operator == "*" else product / value
        total += product if sign == "+" else -product
    return total
