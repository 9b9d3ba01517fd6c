"""Values between two others: numbers, lengths, colours, a gradient's stops, and lists of these."""

from functools import lru_cache
from typing import Any, NamedTuple

from glyphfx.errors import StyleError
from glyphfx.style.color import ANY_CURRENT, blend, color, rgba, rounded, split_position, uses_current
from glyphfx.style.units import read_quantity
from glyphfx.style.value import is_list, number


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


def mix(start: Any, stop: Any, share: float | None) -> Any:
    """`share` of the way from one to the other. With None, it only checks that the two are of a kind.

    Lengths in different units pass that check, since whoever knows the frame can convert them first.
    """
    if type(start) in (int, float) and type(stop) in (int, float):
        return share is None or start + (stop - start) * share
    if isinstance(start, tuple) or isinstance(stop, tuple):
        count = len(start if isinstance(start, tuple) else stop)
        starts, stops = (each if isinstance(each, tuple) else (each,) * count for each in (start, stop))
        if len(starts) == len(stops) and (
            count == 2 or type(start) is type(stop)
        ):  # a scale is one or a pair
            return tuple([mix(a, b, share) for a, b in zip(starts, stops, strict=True)])
        if isinstance(start, str) or isinstance(stop, str):  # a colour may be given as its channels
            return mix(color(start, ANY_CURRENT), color(stop, ANY_CURRENT), share)
    else:
        match _read(start), _read(stop):
            case _Quantity() as a, _Quantity() as b:
                return share is None or _mix_quantities(a, b, share)
            case _Stop() as a, _Stop() as b if (a.position is None) == (b.position is None):
                return share is None or _mix_stops(a, b, share)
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


def _mix_stops(start: _Stop, stop: _Stop, share: float) -> str:
    if uses_current(start.color) or uses_current(stop.color):
        percent = round(200 * min(max(share, 0), 1)) / 2
        written = f"color-mix(in srgb, {start.color}, {stop.color} {percent:g}%)"
    else:
        written = "#" + bytes(rounded(blend([rgba(start.color), rgba(stop.color)], [1 - share, share]))).hex()
    if start.position is None or stop.position is None:
        return written
    return f"{written} {100 * (start.position + (stop.position - start.position) * share):.2f}%"
