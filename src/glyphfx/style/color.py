"""Colours: CSS strings, or tuples of integers in 0..255."""

import re
from collections.abc import Sequence
from functools import lru_cache
from numbers import Integral
from typing import Any

from PIL import ImageColor

from glyphfx.errors import StyleError, did_you_mean
from glyphfx.style.units import read_quantity

Color = str | Sequence[int]
RGBA = tuple[int, int, int, int]

# Pillow reads rgba()'s alpha as 0..255 and knows neither hsla() nor spaces; CSS has 0..1 or a percentage.
_FUNCTION = re.compile(r"(rgb|hsl)a?\(([^()]{1,80})\)")


def color(value: Any) -> str:
    """A colour in its stored form, a CSS string."""
    if isinstance(value, str):
        _parse(value)
        return value
    return "#" + bytes(rgba(value)).hex()


def rgba(value: Color) -> RGBA:
    """Any colour as four integers in 0..255, with straight alpha."""
    if isinstance(value, str):
        return _parse(value)
    channels = list(value) if hasattr(value, "__len__") else []
    if len(channels) not in (3, 4) or not all(isinstance(c, Integral) and 0 <= c <= 255 for c in channels):
        raise StyleError(f"{value!r} is not a colour; use a CSS colour, or 3 or 4 integers in 0..255")
    red, green, blue, alpha = map(int, [*channels, 255][:4])
    return red, green, blue, alpha


def split_stop(stop: str) -> tuple[float | None, RGBA]:
    """A gradient's stop, such as "gold 30%": its position in 0..1 if it has one, and its colour."""
    written, _, last_word = stop.strip().rpartition(" ")
    position, unit = read_quantity(last_word, ("%",)) or (0, "")
    return (position / 100, rgba(written.rstrip())) if written and unit else (None, rgba(stop))


@lru_cache(maxsize=4096)
def _parse(css: str) -> RGBA:
    name = css.strip().lower()
    if name == "transparent":
        return 0, 0, 0, 0
    try:
        match = _FUNCTION.fullmatch(name)
        return rgba(_parse_function(match[1], match[2]) if match else ImageColor.getrgb(name))
    except (ValueError, OverflowError, StyleError):
        raise StyleError(f"{css!r} is not a colour{did_you_mean(name, ImageColor.colormap)}") from None


def _parse_function(name: str, arguments: str) -> tuple[int, ...]:
    first, second, third, *rest = arguments.replace(",", " ").replace("/", " ").split()
    (alpha,) = rest or ["1"]
    opacity = float(alpha[:-1]) / 100 if alpha.endswith("%") else float(alpha)
    return *ImageColor.getrgb(f"{name}({first.removesuffix('deg')},{second},{third})"), round(255 * opacity)
