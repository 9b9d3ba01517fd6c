"""The `Keys` inside a value such as a style, and that value as it stands at a time."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, Generic, TypeVar

from msgspec.structs import asdict

from glyphfx.style.color import split_stop
from glyphfx.style.keys import Keys
from glyphfx.style.value import Value

T = TypeVar("T")
Rounding = Callable[[float], float]
State = tuple[Any, ...]
"""One value for each track. Equal states give equal pictures, so they are the keys of caches."""

_MOST_EXTREMES = 64
_KEPT_CHARACTERS = 20_000  # in all the variants of one thing


def map_keys(value: T, convert: Callable[[str, Keys], Any], name: str = "") -> T:
    """With each `Keys` in it replaced by `convert(setting, keys)`. A setting is, say, "Outline.width"."""
    found: Any = value
    if isinstance(value, Keys):
        found = convert(name, value)
    elif isinstance(value, Value) and value.has_keys:
        kind = type(value).__name__
        found = value.replace(**{k: map_keys(v, convert, f"{kind}.{k}") for k, v in asdict(value).items()})
    elif isinstance(value, Mapping):
        found = {key: map_keys(each, convert, name or key) for key, each in value.items()}
    elif isinstance(value, tuple):
        found = tuple([map_keys(each, convert, name) for each in value])
    return found  # type: ignore[no-any-return]


def ending_at(value: T, end: float) -> T:
    """With the keys that count back placed before `end`."""
    return map_keys(value, lambda _, keys: keys.ending_at(end))


def as_at(value: T, t: float | None) -> T:
    """With no keys left in it."""
    return map_keys(value, lambda _, keys: keys.at(t))


def stepped(step: float, ratio: float = 0, low: float = -math.inf, high: float = math.inf) -> Rounding:
    """Rounds to steps, which grow to `ratio` of the value where that is more. It clamps an overshoot."""

    def rounded(value: float) -> float:
        if value * ratio > step:
            first = step / ratio
            return min(first * (1 + ratio) ** round(math.log(value / first, 1 + ratio)), high)
        return min(max(round(value / step) * step, low), high)

    return rounded


class Tracks(Generic[T]):
    """`choose(setting, keys)` gives the keys in the unit to round in, and a rounding; or None to leave them.

    A value between two keys is rounded, so that it comes round again. A key's own value is not.
    """

    def __init__(self, value: T, choose: Callable[[str, Keys], tuple[Keys, Rounding] | None]) -> None:
        self._value = value
        self.names: list[str] = []
        self.keys: list[Keys] = []
        self._roundings: list[Rounding] = []
        self._taken: list[bool] = []

        def note(name: str, keys: Keys) -> Keys:
            if chosen := choose(name, keys):
                self.names.append(name)
                self.keys.append(chosen[0])
                self._roundings.append(chosen[1])
            self._taken.append(bool(chosen))
            return keys

        map_keys(value, note)
        self._own = [frozenset(keys.values) for keys in self.keys]

    def values_at(self, t: float | None) -> list[Any]:
        return [keys.at(t) for keys in self.keys]

    def rounded(self, values: Sequence[Any]) -> State:
        tracks = zip(values, self._own, self._roundings, strict=True)
        return tuple([value if value in own else _apply(rounding, value) for value, own, rounding in tracks])

    def state_at(self, t: float | None) -> State:
        return self.rounded(self.values_at(t))

    def between_keys(self, state: State) -> frozenset[str]:
        """The settings that are on their way from one key to the next."""
        return frozenset(
            name for name, value, own in zip(self.names, state, self._own, strict=True) if value not in own
        )

    def resolve(self, state: State) -> T:
        values, taken = iter(state), iter(self._taken)
        return map_keys(self._value, lambda _, keys: next(values) if next(taken) else keys)

    def extreme_states(self) -> list[State]:
        """Whatever grows or shrinks with each track is largest in one of these."""
        ends = [list(dict.fromkeys(_ends(keys.extremes()))) for keys in self.keys]
        combinations = [[each[-1] for each in ends], *islice(product(*ends), _MOST_EXTREMES)]
        return list(dict.fromkeys(map(self.rounded, combinations)))


class Variants(Generic[T]):
    """What `make` gives for each state, kept so that a loop is made once. Past a limit, it starts afresh."""

    def __init__(self, characters: int) -> None:
        self._most = max(8, _KEPT_CHARACTERS // (characters + 20))
        self._made: dict[Hashable, T] = {}

    def get(self, state: Any, make: Callable[[Any], T]) -> T:
        if (made := self._made.get(state)) is None:
            if len(self._made) >= self._most:
                self._made = {}
            made = self._made[state] = make(state)
        return made


def _apply(rounding: Rounding, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple([_apply(rounding, each) for each in value])
    return value if isinstance(value, str) else rounding(value)


def _ends(values: list[Any]) -> Iterator[Any]:
    """The least and the greatest. Of colours only the most opaque counts, since the rest change no bounds."""
    if tuples := [value for value in values if isinstance(value, tuple)]:
        values = [value if isinstance(value, tuple) else (value,) * len(tuples[0]) for value in values]
        columns = [list(_ends(list(column))) for column in zip(*values, strict=True)]
        yield from (tuple(column[end] for column in columns) for end in (0, -1))
    elif isinstance(values[0], str):
        yield max(values, key=lambda color: split_stop(color)[1][3])
    else:
        yield from (min(values), max(values))
