"""Values between two others: numbers, lengths, colours, a gradient's stops, and lists of these."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from glyphfx.errors import StyleError
from glyphfx.style.color import ANY_CURRENT, RGBA, blend, color, rgba, rounded, split_position, uses_current
from glyphfx.style.units import read_quantity
from glyphfx.style.value import is_list, number

Mixer = Callable[[float], Any]
"""Gives the value at a share of the way from one to another."""


class _Quantity(NamedTuple):
    amount: float
    unit: str


class _Stop(NamedTuple):
    """A colour, with its position where it is a gradient's stop that gives one."""

    position: float | None
    color: str


def mixable(value: Any) -> Any:
    """The value in its stored form, if it is of a kind that can be mixed."""
    if isinstance(value, str):
        _read(value)
        return value
    return tuple(map(mixable, value)) if is_list(value) else number()(value)


def mixer(start: Any, stop: Any) -> Mixer:
    """It raises unless the two are of a kind.

    Lengths in different units raise only when mixed, since whoever knows the frame can convert them first.
    """
    if type(start) in (int, float) and type(stop) in (int, float):
        change = stop - start
        return lambda share: start + change * share
    if isinstance(start, tuple) or isinstance(stop, tuple):
        count = len(start if isinstance(start, tuple) else stop)
        starts, stops = (each if isinstance(each, tuple) else (each,) * count for each in (start, stop))
        # A scale is one number or a pair.
        if len(starts) == len(stops) and (count == 2 or type(start) is type(stop)):
            parts = list(map(mixer, starts, stops))
            return lambda share: tuple([part(share) for part in parts])
        if isinstance(start, str) or isinstance(stop, str):  # a colour may be given as its channels
            return mixer(color(start, ANY_CURRENT), color(stop, ANY_CURRENT))
    else:
        match _read(start), _read(stop):
            case _Quantity() as a, _Quantity() as b:
                return partial(_mix_quantities, a, b)
            case _Stop() as a, _Stop() as b if (a.position is None) == (b.position is None):
                return _stop_mixer(a, b)
    raise StyleError(f"{stop!r} is not the same kind of value as {start!r}")


@lru_cache(maxsize=1024)
def _read(value: str | float) -> _Quantity | _Stop:
    if not isinstance(value, str):
        return _Quantity(value, "")
    if quantity := read_quantity(value, ("px", "em", "%"), 12):
        return _Quantity(quantity[0], quantity[1].removesuffix("px"))
    try:
        position, written = split_position(value)
        return _Stop(position, color(written, ANY_CURRENT))
    except StyleError as error:
        raise StyleError(
            str(error).replace("is not a colour", "is not a number, a length or a colour")
        ) from None


def _mix_quantities(start: _Quantity, stop: _Quantity, share: float) -> str | float:
    if len(units := {each.unit for each in (start, stop) if each.amount}) > 1:
        names = " and ".join(sorted(unit or "px" for unit in units))
        raise StyleError(f"keys in {names} cannot be mixed here; give them all in one unit")
    amount = start.amount + (stop.amount - start.amount) * share
    return f"{amount:.6f}{unit}" if (unit := "".join(units)) else amount


def _stop_mixer(start: _Stop, stop: _Stop) -> Mixer:
    if uses_current(start.color) or uses_current(stop.color):
        colors = partial(_mix_in_css, start.color, stop.color)
    else:
        colors = partial(_mix_channels, (rgba(start.color), rgba(stop.color)))
    if start.position is None:
        return colors
    positions = mixer(start.position, stop.position)
    return lambda share: f"{colors(share)} {100 * positions(share):.2f}%"


def _mix_in_css(start: str, stop: str, share: float) -> str:
    percent = round(200 * min(max(share, 0), 1)) / 2
    return f"color-mix(in srgb, {start}, {stop} {percent:g}%)"


def _mix_channels(ends: tuple[RGBA, RGBA], share: float) -> str:
    return "#" + bytes(rounded(blend(ends, (1 - share, share)))).hex()
