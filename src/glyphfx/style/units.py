"""Numbers with units. A length is pixels, or a string such as "0.1em" that follows the font size."""

import math
import re
from collections.abc import Container
from typing import Any

from glyphfx.errors import StyleError
from glyphfx.style.value import number

Length = float | str

# Possessive throughout, so that reading stays linear.
_QUANTITY = re.compile(r"\s*+([+-]?(?=\.?\d)(\d*+)\.?+(\d*+))\s*+([a-z%°]*+)\s*+", re.IGNORECASE)


def read_quantity(
    text: str, units: Container[str], digits: float = 9, decimals: float = math.inf
) -> tuple[float, str] | None:
    """The number in a string such as "-1.5em", and its unit in lower case: one of `units`, or "" for none.

    It gives None for anything else, and for more than `digits` before the point or `decimals` after it.
    """
    if not (match := _QUANTITY.fullmatch(text)):
        return None
    amount, before, after, unit = match.groups()
    if len(before) > digits or len(after) > decimals or ((unit := unit.lower()) and unit not in units):
        return None
    return float(amount), unit


def pixels(value: Length, size: float) -> float:
    """A length in pixels, at a font size."""
    if not isinstance(value, str):
        return value
    if not (quantity := read_quantity(value, ("px", "em"), 12)):
        raise StyleError(f"{value!r} is not a length; use pixels, or a string such as '0.1em'")
    amount, unit = quantity
    return amount * size if unit == "em" else amount


def pixel_pair(value: Length | tuple[Length, Length], size: float) -> tuple[float, float]:
    """One length or two, as (x, y) in pixels."""
    x, y = value if isinstance(value, tuple) else (value, value)
    return pixels(x, size), pixels(y, size)


def coordinate(value: Any, side: float) -> float:
    """Pixels, or a percentage of a frame's side, in pixels."""
    if not isinstance(value, str):
        return number()(value)
    if not (quantity := read_quantity(value, ("px", "%"))):
        raise StyleError(f"{value!r} is neither pixels nor a percentage such as '50%'")
    amount, unit = quantity
    return amount * (side / 100) if unit == "%" else amount


def length(value: Any) -> Length:
    if isinstance(value, str):
        pixels(value, 1)
        return value
    return number()(value)


def extent(value: Any) -> Length:
    """A length that cannot be negative."""
    if pixels(checked := length(value), 1) < 0:
        raise StyleError(f"expected a length of at least 0, got {value!r}")
    return checked
