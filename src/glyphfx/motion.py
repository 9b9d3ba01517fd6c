"""The arguments of a draw or a cue that `Keys` can stand for."""

import math
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from glyphfx.batching.placement import Placement
from glyphfx.errors import StyleError
from glyphfx.geometry import Pair, Point, Scale
from glyphfx.style.color import Color, color
from glyphfx.style.keys import Keys, keyed
from glyphfx.style.value import Check, each, is_list, number, one_or_pair, optional

NUMBER_FAULTS = TypeError, ValueError, OverflowError, struct.error
"""What Python raises for an argument that is not the number, or the pair, that it should be."""
_NUMBER, _HALF = (float, int), keyed(number())


class Motion(NamedTuple):
    """Each may be keys, and so may each half of a pair."""

    pos: Pair
    scale: Scale
    angle: float
    opacity: float
    tint: Color | None
    flash: Color | None

    def all_keys(self) -> list[Keys]:
        parts = (part for value in self for part in (value if isinstance(value, tuple) else [value]))
        return [part for part in parts if isinstance(part, Keys)]

    def map(self, convert: Callable[[Keys], Any]) -> "Motion":
        """With all its keys converted."""
        return Motion(*[_converted(value, convert) for value in self])

    def placement(self, anchor: Point, t: float | None) -> Placement:
        """At a time. Keys of the wrong kind raise."""
        pos, scale, angle, opacity, tint, flash = self
        x, y = _pair_at("pos", pos, t)
        across, down = (scale, scale) if type(scale) in _NUMBER else _pair_at("scale", scale, t)
        angle = _at("angle", angle, t) if type(angle) is Keys else angle
        opacity = _at("opacity", opacity, t) if type(opacity) is Keys else opacity
        placement = Placement(x, y, anchor, across, down, angle, opacity)
        if tint is not None or flash is not None:
            placement.recolor(_at("tint", tint, t), _at("flash", flash, t))
        return placement

    def checked_placement(self, call: str, anchor: Point, t: float | None) -> Placement:
        """The same for a user's arguments to `call`, with an error that shows them."""
        try:
            at = self.placement(anchor, t)
            math.hypot(
                at.x, at.y, at.scale_x, at.scale_y, at.angle, at.opacity, 0 if t is None else min(t, 0)
            )
        except NUMBER_FAULTS as error:
            given = "pos={!r}, t={t!r}, scale={!r}, angle={!r}, opacity={!r}".format(*self, t=t)
            raise StyleError(
                f"{call}() takes a pair of numbers as pos, and numbers for the rest: {given}"
            ) from error
        return at


def keyed_pair(half: Check, whole: Check) -> Check:
    """For a pair that has keys as a whole, or for each half."""
    return lambda value: each(keyed(half), 2)(value) if is_list(value) else keyed(whole)(value)


CHECKS = {
    "pos": keyed_pair(number(), each(number(), 2)),
    "scale": keyed_pair(number(), one_or_pair(number())),
    "angle": keyed(number()),
    "opacity": keyed(number()),
    "tint": optional(keyed(color)),
    "flash": optional(keyed(color)),
}


def _at(name: str, value: Any, t: float | None) -> Any:
    return value.passed_by(name, CHECKS[name]).at(t) if type(value) is Keys else value


def _pair_at(name: str, value: Any, t: float | None) -> Any:
    if type(value) is Keys:
        value = value.passed_by(name, CHECKS[name]).at(t)
    elif type(value) in (tuple, list) and Keys in map(type, value):
        return [half.passed_by(name, _HALF).at(t) if type(half) is Keys else half for half in value]
    return (value, value) if name == "scale" and (type(value) in _NUMBER or not is_list(value)) else value


def _converted(value: Any, convert: Callable[[Keys], Any]) -> Any:
    if type(value) is tuple:
        return tuple([convert(half) if type(half) is Keys else half for half in value])
    return convert(value) if type(value) is Keys else value
