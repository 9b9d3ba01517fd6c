"""Scripts and times -> characters in their places."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.cast import Column
from glyphfx.animation.chars import Chars, as_pairs
from glyphfx.animation.program import Program
from glyphfx.animation.schedule import Schedule
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.animation.troupe import Member, Troupe

_BEFORE, _LAST = -1.0, 1e9
"""Times are kept between these, so that infinity is late and NaN is empty."""


class TimeSample(NamedTuple):
    """A text at a time, or with None its still; and of that, the characters from `first` up to `stop`."""

    animation: TextAnimation
    time: float | None
    schedule: Schedule | None = None
    first: int = 0
    stop: int | None = None


class Poses(NamedTuple):
    """The columns of `Chars` for many moments, whose rows need not follow in the order given."""

    corners: NDArray[np.float64]
    opacity: NDArray[np.float32]
    colors: NDArray[np.float32] | None
    """None where all are white."""
    repainted: NDArray[np.bool_] | None
    starts: NDArray[np.intp]
    """The row of each moment's first character."""


def pose(moment: TimeSample) -> Chars:
    script, time, schedule, first, stop = moment
    if time is None:
        time, schedule = 0.0, script.still_schedule
    elif not _BEFORE <= time <= _LAST:
        time = _LAST if time > 0 else _BEFORE
    troupe = _alone(script, schedule, first, stop)
    times = np.empty(troupe.size)
    times.fill(time)
    return troupe.pose(times, time, time)


def pose_all(moments: Sequence[TimeSample]) -> Poses:
    if len(moments) == 1:
        chars = pose(moments[0])
        touched = chars.__dict__.get
        return Poses(
            as_pairs(chars.points),
            chars.opacity,
            touched("colors"),
            touched("repainted"),
            np.zeros(1, np.intp),
        )
    if not moments:
        return Poses(np.zeros((0, 4, 2)), np.zeros(0, np.float32), None, None, np.zeros(0, np.intp))
    scripts, times, schedules, firsts, stops = zip(*moments, strict=True)
    if None in times:
        schedules = tuple([m.animation.still_schedule if m.time is None else m.schedule for m in moments])
        times = tuple([time or 0.0 for time in times])
    clocks = np.fmin(np.fmax(np.array(times, float), _BEFORE), _LAST)
    batches, starts = _batch(scripts, schedules, firsts, stops)
    posed = []
    for troupe, places in batches:
        own = clocks[places]
        posed.append(troupe.pose(own.repeat(troupe.counts), own.min(), own.max()))
    corners = as_pairs(_gather(posed, "points", always=True))
    opacity = _gather(posed, "opacity", always=True)
    return Poses(corners, opacity, _gather(posed, "colors"), _gather(posed, "repainted"), starts.copy())


def _alone(script: TextAnimation, schedule: Schedule | None, first: int, stop: int | None) -> Troupe:
    key = schedule, first, stop
    if (kept := script.troupe) is None or kept[0] != key:
        kept = script.troupe = key, Troupe([(script, schedule, first, stop)])
    troupe: Troupe = kept[1]
    return troupe


@lru_cache(maxsize=4)  # most frames draw the same texts as the last
def _batch(*columns: tuple[Any, ...]) -> tuple[list[tuple[Troupe, Column]], Column]:
    """A troupe for each program, with the places of its moments; and each moment's first row."""
    members: list[Member] = list(zip(*columns, strict=True))
    groups: dict[Program, list[int]] = {}
    for place, script in enumerate(columns[0]):
        groups.setdefault(script.program, []).append(place)
    batches, starts, row = [], np.empty(len(members), np.intp), 0
    for group in groups.values():
        troupe = (
            _alone(*members[group[0]]) if len(group) == 1 else Troupe([members[place] for place in group])
        )
        batches.append((troupe, places := np.array(group)))
        starts[places] = row + troupe.starts
        row += troupe.size
    return batches, starts


def _gather(posed: list[Chars], name: str, always: bool = False) -> Any:
    if not always and not any(name in chars.__dict__ for chars in posed):
        return None
    return getattr(posed[0], name) if len(posed) == 1 else np.concatenate([getattr(c, name) for c in posed])
