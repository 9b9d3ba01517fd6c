"""Evaluating animations: a text and a time give posed characters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.batch import AnimationBatch, TextRange
from glyphfx.animation.chars import Chars, as_pairs
from glyphfx.animation.program import Program
from glyphfx.animation.rest_pose import Column
from glyphfx.animation.schedule import Schedule
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.limits import LAST_TIME
from glyphfx.style.image_cache import image_cache

_BEFORE, _LAST = -1.0, LAST_TIME
"""Times are kept between these, so that infinity shows the end and NaN shows nothing."""
_ONE_START = np.zeros(1, np.intp)


class TimeSample(NamedTuple):
    """The characters from `first` up to `stop` of a text at a time. A time of None is the text's still."""

    animation: TextAnimation
    time: float | None
    schedule: Schedule | None = None
    first: int = 0
    stop: int | None = None


class Poses(NamedTuple):
    """The columns of `Chars` for many samples, whose rows need not follow in the order given."""

    corners: NDArray[np.float64]
    opacity: NDArray[np.float32]
    colors: NDArray[np.float32] | None
    """None where all are white."""
    repainted: NDArray[np.bool_] | None
    flights: NDArray[np.float32] | None
    starts: NDArray[np.intp]
    """The row of each sample's first character."""


def pose(sample: TimeSample) -> Chars:
    animation, time, schedule, first, stop = sample
    if time is None:
        time, schedule = 0.0, animation.still_schedule
    elif not _BEFORE <= time <= _LAST:
        time = _LAST if time > 0 else _BEFORE
    batch = _single_batch(animation, schedule, first, stop)
    times = np.empty(batch.size)
    times.fill(time)
    return batch.pose(times, time, time)


def pose_all(samples: Sequence[TimeSample]) -> Poses:
    if len(samples) == 1:
        chars = pose(samples[0])
        touched = chars.__dict__.get
        return Poses(
            as_pairs(chars.points),
            chars.opacity,
            touched("colors"),
            touched("repainted"),
            touched("flight"),
            _ONE_START,
        )
    if not samples:
        return Poses(np.zeros((0, 4, 2)), np.zeros(0, np.float32), None, None, None, np.zeros(0, np.intp))
    animations, times, schedules, firsts, stops = zip(*samples, strict=True)
    if None in times:
        schedules = tuple([s.animation.still_schedule if s.time is None else s.schedule for s in samples])
        times = tuple([time or 0.0 for time in times])
    clocks = np.fmin(np.fmax(np.array(times, float), _BEFORE), _LAST)
    batches, starts = _group(animations, schedules, firsts, stops)
    posed = []
    for batch, indices in batches:
        own = clocks[indices]
        posed.append(batch.pose(own.repeat(batch.counts), own.min(), own.max()))
    corners = as_pairs(_gather(posed, "points", always=True))
    opacity = _gather(posed, "opacity", always=True)
    colors, repainted, flights = (_gather(posed, name) for name in ("colors", "repainted", "flight"))
    return Poses(corners, opacity, colors, repainted, flights, starts.copy())


def _single_batch(
    animation: TextAnimation, schedule: Schedule | None, first: int, stop: int | None
) -> AnimationBatch:
    key = schedule, first, stop
    if (cached := animation.cached_batch) is None or cached[0] != key:
        cached = animation.cached_batch = key, AnimationBatch([(animation, schedule, first, stop)])
    batch: AnimationBatch = cached[1]
    return batch


@image_cache(4)  # most frames draw the same texts as the last
def _group(*columns: tuple[Any, ...]) -> tuple[list[tuple[AnimationBatch, Column]], Column]:
    """A batch for each program, with the indices of its samples; and each sample's first row."""
    ranges: list[TextRange] = list(zip(*columns, strict=True))
    groups: dict[Program, list[int]] = {}
    for index, animation in enumerate(columns[0]):
        groups.setdefault(animation.program, []).append(index)
    batches, starts, row = [], np.empty(len(ranges), np.intp), 0
    for group in groups.values():
        batch = (
            _single_batch(*ranges[group[0]])
            if len(group) == 1
            else AnimationBatch([ranges[index] for index in group])
        )
        batches.append((batch, indices := np.array(group)))
        starts[indices] = row + batch.starts
        row += batch.size
    return batches, starts


def _gather(posed: list[Chars], name: str, always: bool = False) -> Any:
    if not always and not any(name in chars.__dict__ for chars in posed):
        return None
    return getattr(posed[0], name) if len(posed) == 1 else np.concatenate([getattr(c, name) for c in posed])
