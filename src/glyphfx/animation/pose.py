"""Evaluating animations: a text and a time give posed characters."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from glyphfx.animation.batch import AnimationBatch
from glyphfx.animation.chars import Chars
from glyphfx.animation.mattes import MATTES_SHAPE
from glyphfx.animation.program import Program
from glyphfx.animation.rest_pose import Column, Rows
from glyphfx.animation.schedule import Schedule
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.animation.timed_text import TimedText
from glyphfx.limits import LAST_TIME
from glyphfx.native.records.frame import CHANNELS
from glyphfx.style.image_cache import image_cache

_BEFORE, _LAST = -1.0, LAST_TIME
"""Times are kept between these, so that infinity shows the end and NaN shows nothing."""
_ONE_START = np.zeros(1, np.intp)


class TimeSample(msgspec.Struct, gc=False):  # or a thousand in each frame would set off full collections
    """The characters from `first` up to `stop` of a text at a time. A time of None is the text's still."""

    animation: TextAnimation
    time: float | None
    schedule: Schedule | None = None
    first: int = 0
    stop: int | None = None


class TimeSamples(msgspec.Struct, gc=False):
    """Many samples as columns, so that a crowd of texts needs no object for each."""

    animations: tuple[TextAnimation, ...]
    times: NDArray[np.float64]
    schedules: tuple[Schedule | None, ...]
    firsts: tuple[int, ...]
    stops: tuple[int | None, ...]

    @classmethod
    def of(cls, samples: Iterable[TimeSample]) -> "TimeSamples":
        rows = list(samples)
        return cls(
            tuple([each.animation for each in rows]),
            np.array([each.time or 0.0 for each in rows], float),
            tuple([each.animation.still_schedule if each.time is None else each.schedule for each in rows]),
            tuple([each.first for each in rows]),
            tuple([each.stop for each in rows]),
        )

    @classmethod
    def whole(cls, animations: tuple[TextAnimation, ...], times: NDArray[Any] | None) -> "TimeSamples":
        """Of whole texts, by their own schedules. With no times, of their stills."""
        count = len(animations)
        if times is None:
            stills = tuple([each.still_schedule for each in animations])
            return cls(animations, np.zeros(count), stills, (0,) * count, (None,) * count)
        return cls(animations, times.astype(float), (None,) * count, (0,) * count, (None,) * count)

    def __len__(self) -> int:
        return len(self.animations)

    def __getitem__(self, row: int) -> TimeSample:
        return TimeSample(
            self.animations[row], self.times.item(row), self.schedules[row], self.firsts[row], self.stops[row]
        )

    def __iter__(self) -> Iterator[TimeSample]:
        return map(TimeSample, self.animations, self.times.tolist(), self.schedules, self.firsts, self.stops)


class Poses(NamedTuple):
    """The columns of `Chars` for many samples, whose rows need not follow in the order given."""

    corners: NDArray[np.float64]
    opacity: NDArray[np.float32]
    colors: NDArray[np.float32] | None
    """None where all are white."""
    repainted: NDArray[np.bool_] | None
    flights: NDArray[np.float32] | None
    channels: NDArray[np.float32] | None
    mattes: NDArray[np.float64] | None
    starts: NDArray[np.intp]
    """The row of each sample's first character."""


def pose(sample: TimeSample) -> Chars:
    batch, time = _batch_and_time(sample)
    posed = batch.pose(time)
    if path := sample.animation.path:
        path.bend(posed[0], sample.time)
    return batch.chars(np.full(batch.size, time, float), posed)


def pose_all(samples: Sequence[TimeSample | TimeSamples]) -> Poses:
    """Of one sample at least."""
    if len(samples) == 1 and isinstance(samples[0], TimeSample):
        batch, time = _batch_and_time(samples[0])
        return Poses(*batch.pose(time), _ONE_START)
    joined = _joined(samples)
    clocks = np.fmin(np.fmax(joined.times, _BEFORE), _LAST)
    batches, starts = _group(joined.animations, joined.schedules, joined.firsts, joined.stops)
    posed = [batch.pose(clocks[indices]) for batch, indices in batches]
    if len(posed) == 1:
        return Poses(*posed[0], starts.copy())
    corners, opacities, colors, repainted, flights, channels, mattes = zip(*posed, strict=True)
    return Poses(
        np.concatenate(corners),
        np.concatenate(opacities),
        _gather(colors, opacities, np.ones((4, 4), np.float32)),
        _gather(repainted, opacities, np.zeros((), bool)),
        _gather(flights, opacities, np.zeros((), np.float32)),
        _gather(channels, opacities, np.zeros(len(CHANNELS), np.float32)),
        _gather(mattes, opacities, np.zeros(MATTES_SHAPE)),
        starts.copy(),
    )


def _joined(samples: Sequence[Any]) -> TimeSamples:
    runs = [list(run) for _, run in groupby(samples, type)]
    parts = [each for run in runs for each in (run if type(run[0]) is TimeSamples else [TimeSamples.of(run)])]
    if len(parts) == 1:
        return parts[0]
    animations, times, *rest = zip(*map(astuple, parts), strict=True)
    animations, schedules, firsts, stops = (tuple(chain(*column)) for column in (animations, *rest))
    return TimeSamples(animations, np.concatenate(times), schedules, firsts, stops)


def _batch_and_time(sample: TimeSample) -> tuple[AnimationBatch, float]:
    animation, time, schedule, first, stop = astuple(sample)
    if time is None:
        time, schedule = 0.0, animation.still_schedule
    elif not _BEFORE <= time <= _LAST:
        time = _LAST if time > 0 else _BEFORE
    return _single_batch(animation, schedule, first, stop), time


def _single_batch(
    animation: TextAnimation, schedule: Schedule | None, first: int, stop: int | None
) -> AnimationBatch:
    key = schedule, first, stop
    if (cached := animation.cached_batch) is None or cached[0] != key:
        make = _shared_batch_of if schedule is None and animation.is_generic else _batch_of
        cached = animation.cached_batch = key, make(animation.timed_by(schedule), first, stop)
    batch: AnimationBatch = cached[1]
    return batch


def _batch_of(text: TimedText, first: int, stop: int | None) -> AnimationBatch:
    return AnimationBatch([text], (first,), (stop,))


_shared_batch_of = lru_cache(maxsize=256)(_batch_of)


@image_cache(4)  # most frames draw the same texts as the last
def _group(
    animations: Sequence[TextAnimation],
    schedules: Sequence[Schedule | None],
    firsts: Sequence[int],
    stops: Sequence[int | None],
) -> tuple[list[tuple[AnimationBatch, Rows]], Column]:
    """A batch for each program, with the indices of its samples; and each sample's first row."""
    texts = [
        each.timed if schedule is None else each.timed_by(schedule)
        for each, schedule in zip(animations, schedules, strict=True)
    ]
    programs = [text.program for text in texts]
    if programs.count(programs[0]) == len(programs):
        batch = AnimationBatch(texts, firsts, stops)
        return [(batch, slice(None))], np.array(batch.starts)[:-1]
    groups: dict[Program, list[int]] = {}
    for index, program in enumerate(programs):
        groups.setdefault(program, []).append(index)
    batches, starts, row = list[tuple[AnimationBatch, Rows]](), np.empty(len(texts), np.intp), 0
    for group in groups.values():
        if len(group) == 1:
            (at,) = group
            batch = _single_batch(animations[at], schedules[at], firsts[at], stops[at])
        else:
            batch = AnimationBatch(
                [texts[at] for at in group], [firsts[at] for at in group], [stops[at] for at in group]
            )
        batches.append((batch, indices := np.array(group)))
        starts[indices] = np.add(batch.starts, row)[:-1]
        row += batch.size
    return batches, starts


def _gather(parts: Sequence[Column | None], opacities: Sequence[Column], usual: Column) -> Column | None:
    """The parts joined, with the usual value for each character of those that are None."""
    if all(part is None for part in parts):
        return None
    return np.concatenate(
        [
            np.full((len(opacity), *usual.shape), usual) if part is None else part
            for part, opacity in zip(parts, opacities, strict=True)
        ]
    )
