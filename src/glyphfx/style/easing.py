"""Easing curves: each takes 0 to 0 and 1 to 1."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from glyphfx.errors import did_you_mean

Column = Any
"""A number, or an array of them."""
Easing = Callable[[Column], Column]


def smoothstep(x: Column) -> Column:
    return x * x * (3 - 2 * x)


_REBOUNDS = (1, 1.5, 0.75), (2, 2.25, 0.9375), (2.5, 2.625, 0.984375)
"""When each starts and peaks, out of 2.75, and how near it stays."""


def bounce_out(x: Column) -> Column:
    """Robert Penner's: a fall and three rebounds."""
    value = 7.5625 * x**2
    for landing, apex, height in _REBOUNDS:
        value = np.where(x > landing / 2.75, 7.5625 * (x - apex / 2.75) ** 2 + height, value)
    return value


def _expo(x: Column) -> Column:
    return (np.exp2(10 * x) - 1) / 1023


_EASE_IN: dict[str, Easing] = {
    "sine": lambda x: 1 - np.cos(x * (np.pi / 2)),
    "quad": lambda x: x * x,
    "cubic": lambda x: x * x * x,
    "quart": lambda x: x**4,
    "quint": lambda x: x**5,
    "expo": _expo,
    "circ": lambda x: 1 - np.sqrt(np.abs(1 - x * x)),
    "back": lambda x: x * x * (2.70158 * x - 1.70158),
    "elastic": lambda x: _expo(x) * np.cos((x - 1) * (2 * np.pi / 0.3)),
    "bounce": lambda x: 1 - bounce_out(1 - x),
}


def _ease_out(curve: Easing) -> Easing:
    return lambda x: 1 - curve(1 - x)


def _ease_in_out(curve: Easing) -> Easing:
    return lambda x: 0.5 + np.sign(x - 0.5) * (1 - curve(1 - np.abs(2 * x - 1))) / 2


def _spring(x: Column) -> Column:
    """A damped oscillator, let go from rest. It overshoots by a quarter, and has settled by its end."""
    decay, speed = 7.0, 5 * np.pi
    return (1 - np.exp(-decay * x) * (np.cos(speed * x) + decay / speed * np.sin(speed * x))) / (
        1 + np.exp(-decay)
    )


def _cubic_bezier(x1: float, y1: float, x2: float, y2: float) -> Easing:
    """CSS's curve, as a table that is finest where the curve is steep."""
    s = np.linspace(0, 1, 1025)
    xs, ys = (3 * (1 - s) ** 2 * s * a + 3 * (1 - s) * s * s * b + s**3 for a, b in ((x1, x2), (y1, y2)))
    return lambda x: np.interp(x, xs, ys)


EASINGS: dict[str, Easing] = {
    "linear": lambda x: x,
    "smooth": smoothstep,
    "step": np.floor,
    "spring": _spring,
}
for _name, _curve in _EASE_IN.items():
    EASINGS |= {
        f"in-{_name}": _curve,
        f"out-{_name}": _ease_out(_curve),
        f"in-out-{_name}": _ease_in_out(_curve),
    }

_SPELLINGS = (
    {name.replace("-", ""): name for name in EASINGS}
    | {name + way.replace("-", ""): f"{way}-{name}" for name in _EASE_IN for way in ("in", "out", "in-out")}
    | {name: f"out-{name}" for name in _EASE_IN}
    | {"in": "in-quad", "out": "out-quad", "inout": "in-out-quad", "ease": "smooth", "smoothstep": "smooth"}
)


_BEZIER = re.compile(r"cubic[-_]?bezier\s*+\(([^()]{0,200})\)")


def easing_name(written: str) -> str:
    """The key in `EASINGS` for any usual spelling: `out-back`, `easeOutBack`, `back_out`, `back`.

    A `cubic-bezier(a,b,c,d)` has no key, and is its own name.
    """
    if match := _BEZIER.fullmatch(written.strip().lower()):
        try:
            x1, y1, x2, y2 = numbers = [float(part) for part in match[1].split(",")]
        except ValueError:
            raise ValueError(f"{written!r} needs four numbers, as in cubic-bezier(0.2,0,0.4,1)") from None
        if not (0 <= x1 <= 1 and 0 <= x2 <= 1 and abs(y1) + abs(y2) <= 100):
            raise ValueError(
                f"in {written!r}, the first and third numbers lie in 0..1, and the others near it"
            )
        return f"cubic-bezier({','.join(f'{each:g}' for each in numbers)})"
    if name := _SPELLINGS.get(re.sub(r"[-_ .]|^ease(?=.)", "", written.lower())):
        return name
    raise ValueError(f"{written!r} is not an easing{did_you_mean(written.lower(), EASINGS)}")


@lru_cache(maxsize=256)
def easing(name: str) -> Easing:
    """The curve for a name that `easing_name` gave."""
    match = _BEZIER.fullmatch(name)
    return _cubic_bezier(*map(float, match[1].split(","))) if match else EASINGS[name]


@lru_cache(maxsize=256)
def extremes(name: str) -> tuple[float, float]:
    """Bounds on a curve's values, which pass 0 or 1 where it overshoots."""
    values = easing(name)(np.linspace(0, 1, 4097))
    return float(values.min()) * 1.001, 1 + (float(values.max()) - 1) * 1.001
