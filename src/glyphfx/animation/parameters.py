"""An effect's parameters. A default says what kind each is: "0.15em", "0.3s", "23deg", 2, True or a word."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from glyphfx.animation.rest_pose import Column, read_only
from glyphfx.errors import did_you_mean
from glyphfx.style.easing import easing_name
from glyphfx.style.units import read_quantity

Pixels: TypeAlias = Any
"""Declared as a string in px or em; arrives as an array of pixels."""
Measure: TypeAlias = Any
"""Declared as a string with any other unit; arrives as a float in that unit."""

_FAMILIES: list[dict[str, float]] = [
    {"px": 1, "em": 1},
    {"s": 1, "ms": 0.001},
    {"deg": 1, "°": 1, "rad": 180 / math.pi, "turn": 360},
    {"hz": 1},
    {"%": 1},
    dict.fromkeys(("", "px", "s", "deg", "hz"), 1),
]
_UNITS = {unit: family for family in reversed(_FAMILIES) for unit in family}
_DECIMALS = 30  # effects divide by their arguments, so none may be vanishingly small
_ON, _OFF = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class EffectLength(NamedTuple):
    """A length in pixels or in em, which becomes pixels for each character's own size."""

    amount: float
    em: bool

    def pixels(self, size: Column, least: float) -> Column:
        """The length at each font size. Unless it is 0, it is no shorter than `least`."""
        length = size * abs(self.amount) if self.em else np.full_like(size, abs(self.amount))
        length = np.maximum(length, least) if least and self.amount else length
        pixels = -length if self.amount < 0 else length
        return read_only(pixels) if isinstance(pixels, np.ndarray) else pixels


class Parameter(NamedTuple):
    name: str
    default: str | float | bool
    """As the effect declares it, and as a tag could write it."""
    choices: tuple[str, ...] = ()
    """For a word, all that it may be; empty for any."""

    @property
    def unit(self) -> str | None:
        """The default's unit: "" for a plain number, and None for a word or a switch."""
        if not isinstance(self.default, str):
            return None if isinstance(self.default, bool) else ""
        _, unit = read_quantity(self.default, _UNITS, decimals=_DECIMALS) or (0, "")
        return unit or None

    def initial(self) -> Any:
        plain = self.unit in (None, "") and self.name != "ease"
        return self.default if plain else self.read("=", str(self.default), multiplies=False)

    def read(self, operator: str, written: str, multiplies: bool) -> Any:
        """The value that a tag gives this parameter, or a `ValueError`."""
        if (own := self.unit) is None:
            return self._read_word(operator, written)
        family = _UNITS[own]
        if not (quantity := read_quantity(written, () if operator == "*" else family, decimals=_DECIMALS)):
            units = f", alone or in {' or '.join(family)}" if own and operator == "=" else ""
            raise ValueError(f"expected a number{units}, got {written!r}")
        amount, unit = quantity
        usual, _ = read_quantity(str(self.default), family) or (float(self.default), "")
        if operator == "*" or (multiplies and own and usual and not unit):
            amount, unit = amount * usual, own
        if own in ("px", "em"):
            return EffectLength(amount, unit == "em")
        if own in ("s", "ms") and amount < 0:
            raise ValueError(f"expected a time of at least 0, got {written!r}")
        amount *= family[unit or own] / family[own]
        return int(amount) if isinstance(self.default, int) and amount.is_integer() else amount

    def _read_word(self, operator: str, written: str) -> str | bool:
        if operator == "*":
            raise ValueError("it is not a number, so it cannot be multiplied")
        if self.choices and written.lower() not in self.choices:
            hint = did_you_mean(written.lower(), self.choices)
            raise ValueError(f"{written!r} is not one of {', '.join(self.choices)}{hint}")
        if self.choices:
            return written.lower()
        if not isinstance(self.default, bool):
            return easing_name(written) if self.name == "ease" else written
        if written.lower() not in _ON + _OFF:
            raise ValueError(f"expected true or false, got {written!r}")
        return written.lower() in _ON
