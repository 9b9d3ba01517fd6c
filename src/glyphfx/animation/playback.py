"""The default duration of an export."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphfx.animation.schedule import Schedule
from glyphfx.style.keys import Keys

_READING_CPS = 20
_SHORTEST_HOLD, _LONGEST_HOLD = 1.5, 10.0
_USUAL_LOOP, _LONGEST_LOOP = 2.0, 60.0

REST = 0.25
"""Empty seconds after an exit, so that the last frame is clear."""


class Playback(NamedTuple):
    duration: float
    """0 if nothing moves."""
    schedule: Schedule


def hold(characters: int, shown_for: float) -> float:
    """Seconds enough to finish reading a text that took `shown_for` seconds to arrive."""
    return min(max(characters / _READING_CPS - shown_for, _SHORTEST_HOLD), _LONGEST_HOLD)


def seamless(periods: list[float], least: float) -> float:
    """The shortest time from `least` up that is a whole number of all the periods, or comes nearest.

    A period of 0 stands for an effect that moves, but can be cut anywhere.
    """
    cycles = np.array([period for period in periods if 0 < period <= _LONGEST_LOOP])
    if any(period == 0 or _LONGEST_LOOP < period < math.inf for period in periods):
        least = max(least, _USUAL_LOOP)
    if not len(cycles):
        return least
    longest = cycles.max()
    fewest = max(math.ceil(max(least, 0.5) / longest - 1e-9), 1)
    candidates = longest * (fewest + np.arange(min(math.ceil(_LONGEST_LOOP / 2 / longest), 1000)))
    turns = candidates[:, None] / cycles
    misses = np.abs(turns - np.rint(turns)).max(axis=1)
    return round(float(candidates[np.maximum(misses, 1e-3).argmin()]), 9)


def through_keys(all_keys: Sequence[Keys], least: float = 0, loop: float = 0) -> float:
    """A time from `least` up that shows all changes, holds, and ends as the loops do. `loop` is one more."""
    arriving = max((keys.duration for keys in all_keys), default=0)
    leaving = max((keys.lead_out for keys in all_keys), default=0)
    if arriving or leaving:
        least = max(least, arriving + _SHORTEST_HOLD + leaving)
    periods = [keys.period for keys in all_keys if keys.period]
    return seamless([*periods, loop] if loop else periods, least) if periods else least
