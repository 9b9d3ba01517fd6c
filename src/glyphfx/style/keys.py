"""Keyframes: a value over time."""

import math
from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

from glyphfx.errors import StyleError
from glyphfx.lazy import lazy
from glyphfx.limits import KEYS
from glyphfx.style.easing import Easing, easing, easing_name, extremes
from glyphfx.style.mixing import Mixer, mixable, mixer
from glyphfx.style.value import Check, Value, checked, each, is_list, number, one_of, optional
from glyphfx.times import SLACK

Loop = Literal["repeat", "mirror"]
END = "end"

if TYPE_CHECKING:
    _StandsForAnyValue = Any  # so that `Outline(Keys(...))` passes a type checker
else:

    class _StandsForAnyValue:
        __slots__ = ()


class Keys(Value, _StandsForAnyValue, frozen=True):  # type: ignore[misc]
    """A number, length, pair or colour at some times, in seconds. It holds its first and last values.

    `ease` is one easing, or one for each gap. A negative time counts back from the end of a cue, and "end"
    is that end itself. With `loop`, the span from the first key to the last repeats, or goes to and fro.
    """

    keys: Any
    ease: Any = "linear"
    loop: Loop | None = None

    def __post_init__(self) -> None:
        self._check(keys=_keys, loop=optional(one_of(Loop)))
        self._check(
            ease=lambda ease: each(_easing, len(self.keys) - 1)(ease) if is_list(ease) else _easing(ease)
        )
        if self.loop and self._forward < len(self.keys):
            raise StyleError("Keys: keys that loop cannot count back from an end")

    def at(self, t: float | None) -> Any:
        """The value at a time. With None, the one that it comes to rest at; or its first, if it loops."""
        t, times = self.duration if t is None else t, self._times
        if self.loop and t > times[-1] > times[0] and t < math.inf:
            span = times[-1] - times[0]
            turns = (t - times[0] + SLACK) // span
            rest = max(t - times[0] - turns * span, 0)
            t = times[-1] - rest if self.loop == "mirror" and turns % 2 else times[0] + rest
        after = bisect_right(times, t + SLACK)
        if not after:
            return self.keys[0][1]
        if after == len(times) or t < (start := times[after - 1]) + SLACK:
            return self.keys[after - 1][1]
        curve, mix = self._gaps[after - 1]
        return mix(float(curve((t - start) / (times[after] - start))))

    @lazy
    def has_keys(self) -> bool:
        return True

    @property
    def values(self) -> list[Any]:
        return [value for _, value in self.keys]

    @property
    def duration(self) -> float:
        """The time of its last change; 0 if it loops."""
        return 0.0 if self.loop else max((stop for _, stop in self.changes()), default=0.0)

    @property
    def period(self) -> float | None:
        """The seconds after which it repeats, if it does."""
        span = (self._times[-1] - self._times[0]) * (2 if self.loop == "mirror" else 1)
        return span if self.loop and span else None

    @property
    def counts_back(self) -> bool:
        """Whether any key is timed from the end."""
        return self._forward < len(self.keys)

    @property
    def lead_out(self) -> float:
        """How long before the end the keys that count back begin."""
        return max((-at for at, _ in self.keys[self._forward :] if at != END), default=0.0)

    def changes(self) -> list[tuple[float, float]]:
        """When each of its changes starts and stops. Outside these, it holds still."""
        gaps = pairwise(self.keys[: self._forward])
        spans = [(start, stop) for (start, before), (stop, after) in gaps if before != after]
        return [(spans[0][0], math.inf)] if self.loop and spans else spans

    def extremes(self) -> list[Any]:
        """Values that all its others lie between: its keys', and the furthest that its easings overshoot."""
        found = self.values
        for (_, mix), name in zip(self._gaps, self.easings, strict=True):
            found += [mix(share) for share in extremes(name) if not 0 <= share <= 1]
        return found

    def map(self, convert: Callable[[Any], Any]) -> "Keys":
        """The same times, with each value converted. An error names the key."""
        keys = tuple([(at, checked(f"the key at {at}", convert, value)) for at, value in self.keys])
        return self if keys == self.keys else self.replace(keys=keys)

    def passed_by(self, name: str, check: Check) -> "Keys":
        """As `checked` gives them. It is worked out once for each check, since draws ask in every frame."""
        if check not in self._passed:
            stored = checked(name, check, self)
            self._passed[check] = None if stored is self else stored  # so that it does not hold itself
        return self._passed[check] or self

    def ending_at(self, end: float) -> "Keys":
        """With the keys that count back placed before `end`. Where there is too little time, all close up."""
        if not self.counts_back:
            return self
        times = [0 if at == END else at for at, _ in self.keys]
        needed = max([0, *times[: self._forward]]) - times[self._forward]
        pace = min(1, max(end, SLACK) / needed * (1 - 1e-6)) if needed else 1
        placed = [
            at * pace + (max(end, SLACK) if place >= self._forward else 0) for place, at in enumerate(times)
        ]
        return self.replace(keys=list(zip(placed, self.values, strict=True)))

    @lazy
    def _forward(self) -> int:
        """How many of its keys count from the start."""
        return sum(not _counts_back(at) for at, _ in self.keys)

    @lazy
    def _times(self) -> list[float]:
        """Until an end is known, the keys that count back from it never come."""
        return [at for at, _ in self.keys[: self._forward]] or [0]

    @lazy
    def easings(self) -> tuple[str, ...]:
        """One for each gap."""
        return self.ease if isinstance(self.ease, tuple) else (self.ease,) * (len(self.keys) - 1)

    @lazy
    def _gaps(self) -> list[tuple[Easing, Mixer]]:
        gaps = zip(self.easings, pairwise(self.values), strict=True)
        return [(easing(name), mixer(before, after)) for name, (before, after) in gaps]

    @lazy
    def _passed(self) -> "dict[Check, Keys | None]":
        return {}


def keyed(check: Check) -> Check:
    """A check that also lets keys pass, if all their values do."""
    return lambda value: value.map(check) if isinstance(value, Keys) else check(value)


def value_at(value: Any, t: float | None) -> Any:
    return value.at(t) if isinstance(value, Keys) else value


def _counts_back(time: Any) -> bool:
    return bool(time == END or time < 0)


def _keys(given: Any) -> tuple[tuple[Any, Any], ...]:
    pairs = list(given.items()) if isinstance(given, Mapping) else given
    if not is_list(pairs) or not len(pairs) or not all(is_list(pair) and len(pair) == 2 for pair in pairs):
        raise StyleError(f"expected {{time: value}}, or a list of [time, value] pairs, got {given!r}")
    KEYS.check(len(pairs))
    keys = [(_time(at), checked(f"the key at {at}", mixable, value)) for at, value in pairs]
    for (earlier, before), (later, after) in pairwise(keys):
        if _order(later) <= _order(earlier):
            hint = f'; for the end itself, write "{END}"' if later == 0 else ""
            raise StyleError(f"the key at {later} is out of order, after the key at {earlier}{hint}")
        checked(f"the key at {later}", partial(mixer, before), after)
    return tuple(keys)


def _time(time: Any) -> Any:
    return END if isinstance(time, str) and time == END else checked("a key's time", number(), time)


def _order(time: Any) -> tuple[bool, float]:
    return _counts_back(time), 0 if time == END else time


def _easing(name: Any) -> str:
    try:
        return easing_name(name if isinstance(name, str) else repr(name))
    except ValueError as error:
        raise StyleError(str(error)) from None
