"""The effects of Godot 4's BBCode, with its formulas, defaults and units. Their names are no markup's."""

from collections.abc import Callable
from typing import Any

import numpy as np

from glyphfx.animation.registry import DIALECT_EFFECTS, F, define
from glyphfx.animation.rest_pose import Column
from glyphfx.animation.running import EPSILON, TAU
from glyphfx.animation.tracing import TracedChars
from glyphfx.style.color import rgba


def _effect(name: str, period: Callable[..., float], **traits: Any) -> Callable[[F], F]:
    return define(f"[{name}]", "running", into=DIALECT_EFFECTS, loop=period, **traits)


def _period(turn: float, rate: float) -> float:
    return turn / abs(rate) if rate else np.inf


def _place(chars: TracedChars) -> Column:
    """Godot's phase runs on by one for each 50 px along the line."""
    return (chars.rest.x - chars.rest.half_w) / 50


@_effect("wave", lambda freq, **_: _period(TAU, freq), follows_line=True)
def wave(chars: TracedChars, amp: float = 20.0, freq: float = 5.0) -> None:
    chars.move(y=np.sin(chars.time * freq + _place(chars)) * (amp / 10))


@_effect("tornado", lambda freq, **_: _period(TAU, freq), follows_line=True)
def tornado(chars: TracedChars, radius: float = 10.0, freq: float = 1.0) -> None:
    phase = chars.time * freq + _place(chars)
    chars.move(np.sin(phase) * radius, np.cos(phase) * radius)


@_effect("shake", lambda **_: 0)
def shake(chars: TracedChars, rate: float = 20.0, level: float = 5.0) -> None:
    """In the first half of each tick, a character goes straight to a new point on a circle."""
    ticks = chars.time * abs(rate) + EPSILON
    tick, share = np.floor(ticks), np.minimum(ticks % 1 * 2, 1)
    before, after = TAU * chars.random(tick), TAU * chars.random(tick + 1)
    x, y = (along(before) * (1 - share) + along(after) * share for along in (np.sin, np.cos))
    chars.move(x * (level / 10), y * (level / 10))


@_effect("rainbow", lambda freq, speed, **_: _period(1, max(freq, 0) * speed), always_on=True)
def rainbow(
    chars: TracedChars, freq: float = 1.0, sat: float = 0.8, val: float = 0.8, speed: float = 1.0
) -> None:
    sixths = np.abs(chars.time * speed + _place(chars)) * max(freq, 0) % 1 * 6
    sat, val = min(max(sat, 0), 1), min(max(val, 0), 1)
    pure = [np.clip(np.abs((sixths + lead) % 6 - 3) - 1, 0, 1) for lead in (0, 4, 2)]
    chars.paint(np.column_stack([(channel * sat + (1 - sat)) * val for channel in pure]))


@_effect("pulse", lambda freq, **_: _period(2, freq))
def pulse(chars: TracedChars, freq: float = 1.0, color: str = "#ffffff40", ease: float = -2.0) -> None:
    share = _eased(1 - np.abs(chars.time * freq % 2 - 1), ease) * min(chars.intensity, 1)
    *channels, alpha = (1 + (level / 255 - 1) * share for level in rgba(color))
    if rgba(color)[:3] != (255, 255, 255):
        chars.tint(np.column_stack(channels))
    chars.fade(alpha)


def _eased(x: Column, curve: float) -> Column:
    """Godot's `ease`: in above 1, out between 0 and 1, and in and out below 0."""
    if curve < 0:
        half = (1 - np.abs(2 * x - 1)) ** -curve / 2
        return np.where(x < 0.5, half, 1 - half)
    return x**curve if curve >= 1 else 1 - (1 - x) ** (1 / curve) if curve else x * 0
