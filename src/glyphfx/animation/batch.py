"""Characters that are posed together: a text, a range of one, or many texts with the same program."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from glyphfx.animation.bound_effect import BoundEffect
from glyphfx.animation.chars import Chars, CharsSubset
from glyphfx.animation.rest_pose import Column, RestPose, Rows
from glyphfx.animation.schedule import ENTRY_SCALE, EXIT_SCALE, GONE, LEAVE, REVEAL, Schedule, snap_all
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.lazy import lazy
from glyphfx.times import SLACK

TextRange = tuple[TextAnimation, Schedule | None, int, int | None]
"""An animation, its schedule, and the first and stop of its characters."""

_ALL = slice(None)


class _Running(NamedTuple):
    bound: BoundEffect
    rows: Rows
    rest: RestPose
    arguments: dict[str, Any]


class _Transition(NamedTuple):
    bound: BoundEffect
    rows: Rows
    begins: Column
    ends: Column
    durations: Column
    first_begin: float
    last_end: float


class AnimationBatch:
    """All that posing needs and that does not change from frame to frame."""

    def __init__(self, ranges: Sequence[TextRange]) -> None:
        program = self._program = ranges[0][0].program
        tables = [animation.table for animation, _, _, _ in ranges]
        self._schedules = [schedule or animation.schedule for animation, schedule, _, _ in ranges]
        partial = [i for i, (_, _, first, stop) in enumerate(ranges) if first or stop is not None]
        self._slices = {i: slice(*ranges[i][2:]) for i in partial}
        for i, subset in self._slices.items():
            tables[i] = tables[i][subset]
        self.counts = np.fromiter(map(len, tables), np.intp, len(tables))
        self.starts = self.counts.cumsum() - self.counts
        self._rest = RestPose(_join(tables))
        self.size = len(self._rest.table)
        self._times = self._columns([schedule.times for schedule in self._schedules])
        self._reveals = self._times[REVEAL]
        self._shown, self._gone = self._reveals - SLACK, self._times[GONE] - SLACK
        self._last_reveal = float(self._shown.max(initial=-SLACK))
        self._first_gone = float(self._gone.min(initial=np.inf))

        self._running: list[_Running] = []
        self._transitions: list[_Transition] = []
        for step, (bound, whole) in enumerate(zip(program.effects, program.whole, strict=True)):
            rows = _ALL if whole else self._rows(ranges, step)
            if rows is not None and self.size:
                self._add(bound, rows)

    def pose(self, time: Column, earliest: float, latest: float) -> Chars:
        """Pose each row at its own time. `earliest` and `latest` bound the times, so idle work is skipped."""
        program = self._program
        chars = Chars(self._rest, time, self._reveals, program.intensity, program.pixel)
        if earliest < self._last_reveal or latest >= self._first_gone:
            chars.opacity = ((time >= self._shown) & (time < self._gone)).astype(np.float32)
        for bound, rows, rest, arguments in self._running:
            if rows is _ALL and bound.effect.built_in:
                bound.effect.function(chars, **arguments)
            else:
                bound.apply(CharsSubset(chars, rows, rest), arguments)
        for transition in self._transitions:
            if latest >= transition.first_begin and earliest < transition.last_end:
                self._apply_transition(chars, transition)
        return chars

    def _apply_transition(self, chars: Chars, transition: _Transition) -> None:
        """Apply an appearance or exit to the characters that are partway through it."""
        bound, rows, begins, ends, durations, _, _ = transition
        time = chars.time[rows]
        (active,) = ((time >= begins) & (time < ends)).nonzero()
        if not len(active):
            return
        done = np.minimum(np.maximum(time[active] - (begins[active] + SLACK), 0) / durations[active], 1)
        rows = _slice_or_rows(active + (rows.start or 0) if isinstance(rows, slice) else rows[active])
        if bound.effect.moves:
            flight = 1 - done if bound.effect.kind == "appear" else done
            chars.flight[rows] = np.maximum(chars.flight[rows], flight)
        rest = self._rest if len(active) == self.size else RestPose(self._rest.table[rows])
        subset = CharsSubset(chars, rows, rest)
        subset.progress = bound.ease(done if bound.effect.kind == "appear" else 1 - done)
        bound.apply(subset, bound.arguments(rest, chars.intensity, chars.pixel))

    def _add(self, bound: BoundEffect, rows: Rows) -> None:
        if bound.effect.kind == "running":
            rest = self._rest if rows is _ALL else RestPose(self._rest.table[rows])
            arguments = bound.arguments(rest, self._program.intensity, self._program.pixel)
            self._running.append(_Running(bound, rows, rest, arguments))
            return
        times = (self._shared_times if bound.effect.moves else self._times)[:, rows]
        if bound.effect.kind == "appear":
            begins, durations = times[REVEAL], times[ENTRY_SCALE] * bound.duration
            ends = snap_all(begins + durations)
        else:  # a short exit holds its last pose while a longer one finishes
            begins, ends, durations = times[LEAVE], times[GONE], times[EXIT_SCALE] * bound.duration + 1e-12
        begins, ends = begins - SLACK, ends - SLACK
        if (happens := begins < ends).any():
            first_begin, last_end = float(begins[happens].min()), float(ends[happens].max())
            self._transitions.append(_Transition(bound, rows, begins, ends, durations, first_begin, last_end))

    @lazy
    def _shared_times(self) -> Column:
        shared = [schedule.shared for schedule in self._schedules]
        alike = all(times is each.times for times, each in zip(shared, self._schedules, strict=True))
        return self._times if alike else self._columns(shared)

    def _columns(self, times: list[Column]) -> Column:
        """Each range's rows of its schedule, as one contiguous row for each column."""
        for i, subset in self._slices.items():
            times[i] = times[i][subset]
        return np.ascontiguousarray(_join(times).T)

    def _rows(self, ranges: Sequence[TextRange], step: int) -> Rows | None:
        parts: list[Any] = [animation.steps[step].rows for animation, _, _, _ in ranges]
        for i in self._slices:
            first = ranges[i][2]
            low, high = parts[i].searchsorted((first, first + self.counts[i]))
            parts[i] = parts[i][low:high] - first
        rows = _join(parts)
        if len(parts) > 1:
            rows += self.starts.repeat(list(map(len, parts)))
        return _slice_or_rows(rows) if len(rows) else None


def _join(arrays: list[Column]) -> Column:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _slice_or_rows(rows: Column) -> Rows:
    """A slice where one will do, since it takes views and not copies."""
    first, last = int(rows[0]), int(rows[-1])
    return slice(first, last + 1) if last - first + 1 == len(rows) else rows
