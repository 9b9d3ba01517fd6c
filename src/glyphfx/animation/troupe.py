"""Characters that are posed together: a text, a range of one, or many texts with the same program."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from glyphfx.animation.action import Action
from glyphfx.animation.cast import Cast, Column, Rows
from glyphfx.animation.chars import Chars
from glyphfx.animation.part import Part
from glyphfx.animation.schedule import ENTRY_SCALE, EXIT_SCALE, GONE, LEAVE, REVEAL, Schedule, snap_all
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.lazy import lazy

Member = tuple[TextAnimation, Schedule | None, int, int | None]
"""A script, its schedule, and the first and stop of its characters."""

_ALL = slice(None)


class _Running(NamedTuple):
    action: Action
    rows: Rows
    cast: Cast
    arguments: dict[str, Any]


class _Transition(NamedTuple):
    action: Action
    rows: Rows
    begins: Column
    ends: Column
    lasts: Column
    opens: float
    closes: float


class Troupe:
    """It holds what does not change from frame to frame."""

    def __init__(self, members: Sequence[Member]) -> None:
        program = self._program = members[0][0].program
        tables = [script.table for script, _, _, _ in members]
        self._schedules = [schedule or script.schedule for script, schedule, _, _ in members]
        ranged = [i for i, (_, _, first, stop) in enumerate(members) if first or stop is not None]
        self._parts = {i: slice(*members[i][2:]) for i in ranged}
        for i, part in self._parts.items():
            tables[i] = tables[i][part]
        self.counts = np.fromiter(map(len, tables), np.intp, len(tables))
        self.starts = self.counts.cumsum() - self.counts
        self._cast = Cast(_join(tables))
        self.size = len(self._cast.table)
        self._times = self._columns([schedule.times for schedule in self._schedules])
        self._reveals, self._gone = self._times[REVEAL], self._times[GONE]
        self._all_in = float(self._reveals.max(initial=0))
        self._first_out = float(self._gone.min(initial=np.inf))

        self._running: list[_Running] = []
        self._transitions: list[_Transition] = []
        for step, (action, whole) in enumerate(zip(program.actions, program.whole, strict=True)):
            rows = _ALL if whole else self._rows(members, step)
            if rows is not None and self.size:
                self._add(action, rows)

    def pose(self, time: Column, earliest: float, latest: float) -> Chars:
        """At a time for each row. Their bounds tell which work cannot matter."""
        program = self._program
        chars = Chars(self._cast, time, self._reveals, program.intensity, program.pixel)
        if earliest < self._all_in or latest >= self._first_out:
            chars.opacity = ((time >= self._reveals) & (time < self._gone)).astype(np.float32)
        for action, rows, cast, arguments in self._running:
            if rows is _ALL and action.effect.built_in:
                action.effect.function(chars, **arguments)
            else:
                action.play(Part(chars, rows, cast), arguments)
        for transition in self._transitions:
            if latest >= transition.opens and earliest < transition.closes:
                self._transit(chars, transition)
        return chars

    def _transit(self, chars: Chars, transition: _Transition) -> None:
        """Play it on the characters that are in the middle of it."""
        action, rows, begins, ends, lasts, _, _ = transition
        time = chars.time[rows]
        (active,) = ((time >= begins) & (time < ends)).nonzero()
        if not len(active):
            return
        done = np.minimum((time[active] - begins[active]) / lasts[active], 1)
        rows = _simplest(active + (rows.start or 0) if isinstance(rows, slice) else rows[active])
        cast = self._cast if len(active) == self.size else Cast(self._cast.table[rows])
        part = Part(chars, rows, cast)
        part.progress = action.ease(done if action.effect.kind == "appear" else 1 - done)
        action.play(part, action.arguments(cast, chars.intensity, chars.pixel))

    def _add(self, action: Action, rows: Rows) -> None:
        if action.effect.kind == "running":
            cast = self._cast if rows is _ALL else Cast(self._cast.table[rows])
            arguments = action.arguments(cast, self._program.intensity, self._program.pixel)
            self._running.append(_Running(action, rows, cast, arguments))
            return
        times = (self._shared_times if action.effect.moves else self._times)[:, rows]
        if action.effect.kind == "appear":
            begins, lasts = times[REVEAL], times[ENTRY_SCALE] * action.duration
            ends = snap_all(begins + lasts)
        else:  # a short exit holds its last pose while a longer one finishes
            begins, ends, lasts = times[LEAVE], times[GONE], times[EXIT_SCALE] * action.duration + 1e-12
        if (happens := begins < ends).any():
            opens, closes = float(begins[happens].min()), float(ends[happens].max())
            self._transitions.append(_Transition(action, rows, begins, ends, lasts, opens, closes))

    @lazy
    def _shared_times(self) -> Column:
        shared = [schedule.shared for schedule in self._schedules]
        alike = all(times is each.times for times, each in zip(shared, self._schedules, strict=True))
        return self._times if alike else self._columns(shared)

    def _columns(self, times: list[Column]) -> Column:
        """The members' rows of their schedules, as one contiguous row for each column."""
        for i, part in self._parts.items():
            times[i] = times[i][part]
        return np.ascontiguousarray(_join(times).T)

    def _rows(self, members: Sequence[Member], step: int) -> Rows | None:
        parts: list[Any] = [script.steps[step].rows for script, _, _, _ in members]
        for i in self._parts:
            first = members[i][2]
            low, high = parts[i].searchsorted((first, first + self.counts[i]))
            parts[i] = parts[i][low:high] - first
        rows = _join(parts)
        if len(parts) > 1:
            rows += self.starts.repeat(list(map(len, parts)))
        return _simplest(rows) if len(rows) else None


def _join(arrays: list[Column]) -> Column:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _simplest(rows: Column) -> Rows:
    """A slice where one will do, since it takes views and not copies."""
    first, last = int(rows[0]), int(rows[-1])
    return slice(first, last + 1) if last - first + 1 == len(rows) else rows
