"""Characters that are posed together: a text, a range of one, or many texts with the same program."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from glyphfx.animation.bound_effect import BoundEffect
from glyphfx.animation.bytecode import NO_CODE, Code
from glyphfx.animation.chars import Chars, CharsSubset
from glyphfx.animation.mattes import MATTES_SHAPE
from glyphfx.animation.rest_pose import Column, RestPose, Rows, Values
from glyphfx.animation.schedule import ENTRY_SCALE, EXIT_SCALE, GONE, LEAVE, REVEAL, Schedule, snap_all
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.lazy import lazy
from glyphfx.native.library import kernels
from glyphfx.native.memory import BlockList
from glyphfx.native.record import packer
from glyphfx.native.records.animation import (
    BLOCK,
    CHANNELS_WRITTEN,
    FLIGHTS_WRITTEN,
    MATTES_WRITTEN,
    Op,
    PoseBatch,
    PoseStep,
)
from glyphfx.native.records.frame import CHANNELS
from glyphfx.times import SLACK

TextRange = tuple[TextAnimation, Schedule | None, int, int | None]
"""An animation, its schedule, and the first and stop of its characters."""
Posed = tuple[Column, Column, Column | None, Column | None, Column | None, Column | None, Column | None]
"""The columns of `Poses`."""

_ALL = slice(None)
_NOTHING = np.empty(0, np.uint8)
_pack_step = packer(PoseStep)


class _Timing(NamedTuple):
    """Of a transition, with the meanings that `PoseStep` gives."""

    opens: Column
    ends: Column
    begins: Column
    durations: Column
    first_open: float
    last_end: float


class _BatchStep(NamedTuple):
    """An effect over the characters of all the texts. Each column has a row for each of those."""

    bound: BoundEffect
    rows: Column | None
    rest: RestPose
    revealed: Column
    timing: _Timing | None


class _NumPyStep(NamedTuple):
    """An effect that has no trace. It runs once the kernel has reached the step `after`."""

    after: int
    settles: bool
    step: _BatchStep
    arguments: dict[str, Any]


class _Plan(NamedTuple):
    record: PoseBatch
    stop: int
    """The number of the kernel's steps."""
    room: int
    """The numbers in the kernel's working memory."""
    colored: bool
    flies: bool
    has_channels: bool
    matted: bool
    numpy_steps: list[_NumPyStep]
    watched: list[BoundEffect]
    """Users' effects, whose traces hold only while the outside names that they read do."""


class AnimationBatch:
    """All that posing needs and that does not change from frame to frame."""

    def __init__(self, ranges: Sequence[TextRange]) -> None:
        program = self._program = ranges[0][0].program
        self._animations = animations = [each[0] for each in ranges]
        self._schedules = [schedule or animation.schedule for animation, schedule, _, _ in ranges]
        self._slices = {
            i: slice(*each[2:]) for i, each in enumerate(ranges) if each[2] or each[3] is not None
        }
        corners = self._cut([animation.corners for animation in animations], self._slices)
        self.counts = np.fromiter(map(len, corners), np.int64, len(corners))
        self.starts = self.counts.cumsum() - self.counts
        self._corners, self.size = _join(corners), int(self.counts.sum())
        self._rest = RestPose(self._table([animation.table for animation in animations], self._slices))
        self._times = self._table([schedule.times.T for schedule in self._schedules], self._slices)
        self._revealed = self._times[REVEAL]
        steps = [self._step(number) for number in range(len(program.effects)) if self.size]
        self._steps = [step for step in steps if step]
        self._plan = self._make_plan()

    def pose(self, clocks: Values) -> Posed:
        """`clocks` has each text's time."""
        plan, size = self._plan, self.size
        if plan.watched and not all(bound.effect.traceable() for bound in plan.watched):
            plan = self._plan = self._make_plan()
        memory, corners, opacity = np.empty(plan.room), np.empty((size, 4, 2)), np.empty(size, np.float32)
        memory[: len(self._animations)] = clocks
        colors = np.empty((size, 4, 4), np.float32) if plan.colored else _NOTHING
        repainted = np.empty(size, bool) if plan.colored else _NOTHING
        flights = np.empty(size, np.float32) if plan.flies else _NOTHING
        channels = np.zeros((size, len(CHANNELS)), np.float32) if plan.has_channels else _NOTHING
        mattes = np.empty((size, *MATTES_SHAPE)) if plan.matted else _NOTHING
        arrays = corners, opacity, colors, repainted, flights, channels, mattes
        if plan.numpy_steps:
            return self._pose_with_numpy(plan, memory, arrays)
        written = kernels.pose_chars(plan.record, 0, plan.stop, memory, *arrays)
        return (
            corners,
            opacity,
            colors if plan.colored else None,
            repainted if plan.colored else None,
            flights if written & FLIGHTS_WRITTEN else None,
            channels if written & CHANNELS_WRITTEN else None,
            mattes if written & MATTES_WRITTEN else None,
        )

    def chars(self, times: Column, posed: Posed) -> Chars:
        """A pose as an object. `times` has each character's."""
        chars = Chars(self._rest, times, self._revealed, self._program.intensity, self._program.pixel)
        chars.points, chars.opacity = posed[0].reshape(-1, 8).view(complex), posed[1]
        for name, column in zip(
            ("colors", "repainted", "flight", "channels", "mattes"), posed[2:], strict=True
        ):
            if column is not None and column is not _NOTHING:
                setattr(chars, name, column)
        return chars

    def _pose_with_numpy(self, plan: _Plan, memory: Column, arrays: Posed) -> Posed:
        """Runs the effects that have no trace, and the kernel's steps around them."""
        times_at, moves_at = len(self._animations), len(self._animations) + self.size
        chars = self.chars(memory[times_at:moves_at], arrays)
        chars.moved = memory[moves_at : moves_at + 2 * self.size].view(complex)
        columns: tuple[Column, ...] = arrays
        first = 0
        for after, settles, step, arguments in plan.numpy_steps:
            if after > first:
                kernels.pose_chars(plan.record, first, after, memory, *columns)
                first = after
            if settles:
                chars.moved[:] = 0
            _run_in_numpy(chars, step, arguments)
        if plan.stop > first:
            kernels.pose_chars(plan.record, first, plan.stop, memory, *columns)
        touched = chars.__dict__.get
        flights = chars.flight if "flight" in chars.__dict__ and chars.flight.any() else None
        colors, repainted, channels, mattes = map(touched, ("colors", "repainted", "channels", "mattes"))
        return arrays[0], arrays[1], colors, repainted, flights, channels, mattes

    def _make_plan(self) -> _Plan:
        program, numbers, rows = self._program, _Packed(float), _Packed(np.int64)
        records, codes, numpy_steps, watched, per = [], list[Code](), list[_NumPyStep](), [], "char"
        for step in self._steps:
            bound, settles, per = step.bound, step.bound.per != per, step.bound.per
            if code := bound.code(program.intensity, program.pixel):
                records.append(_pack(step, settles, numbers, rows))
                codes.append(code)
                watched += [bound] if bound.effect.by_user else []
                continue
            if not records:  # so that only the kernel's first call starts from step 0
                records.append(_pack_step())
                codes.append(NO_CODE)
            arguments = bound.arguments(step.rest, program.intensity, program.pixel)
            numpy_steps.append(_NumPyStep(len(records), settles, step, arguments))
        shown, gone = self._revealed - SLACK, self._times[GONE] - SLACK
        colored = any(Op.TINT in code.outputs or Op.PAINT in code.outputs for code in codes)
        registers = max([code.registers for code in codes], default=0)
        flies = any(Op.FLY in code.outputs for code in codes)
        matted = any(Op.MATTE in code.outputs for code in codes)
        record = PoseBatch(
            size=self.size,
            text_count=len(self.counts),
            counts=self.counts,
            corners=self._corners,
            revealed=numbers.add(shown),
            gone=numbers.add(gone),
            last_reveal=shown.max(initial=-SLACK),
            first_gone=gone.min(initial=np.inf),
            numbers=numbers.joined(),
            rows=rows.joined(),
            steps=memoryview(bytearray().join(records)),
            code=BlockList([code.block for code in codes]),
            colored=colored,
            flies=flies,
            matted=matted,
            interrupted=bool(numpy_steps),
        )
        room = len(self.counts) + 3 * self.size + (2 + registers) * BLOCK
        has_channels = any(Op.SET in code.outputs or Op.RAISE in code.outputs for code in codes)
        return _Plan(record, len(records), room, colored, flies, has_channels, matted, numpy_steps, watched)

    def _step(self, number: int) -> _BatchStep | None:
        """None where it has nothing to do."""
        bound, rows, slices = self._program.effects[number], None, self._slices
        if not self._program.whole[number]:
            rows, slices = self._rows(number)
            if not len(rows):
                return None
        times = self._shared_times if bound.effect.kind != "running" and self._moves(bound) else self._times
        times = times if rows is None else times[:, rows]
        revealed = self._revealed if rows is None else self._revealed[rows]
        offsets: Values = 0
        if bound.per == "char":
            rest = self._rest if rows is None else RestPose(self._rest.table[:, rows])
        else:
            units = [animation.units(number) for animation in self._animations]
            rest = RestPose(self._table([each.table for each in units], slices))
            reveals = [
                each.earliest(schedule.times[each.rows, REVEAL])
                for each, schedule in zip(units, self._schedules, strict=True)
            ]
            revealed = _join(self._cut(reveals, slices))
        if bound.effect.kind == "running":
            return _BatchStep(bound, rows, rest, revealed, None)
        if bound.delay or bound.stagger:
            offsets = _join(self._cut([animation.offsets(number) for animation in self._animations], slices))
        timing = _timing(bound, times, offsets)
        return timing and _BatchStep(bound, rows, rest, revealed, timing)

    def _moves(self, bound: BoundEffect) -> bool:
        return self._shared_times is self._times or bound.moves(self._program.intensity, self._program.pixel)

    @lazy
    def _shared_times(self) -> Column:
        if all(schedule.shared is schedule.times for schedule in self._schedules):
            return self._times
        return self._table([schedule.shared.T for schedule in self._schedules], self._slices)

    def _rows(self, number: int) -> tuple[Column, dict[int, slice]]:
        """A step's rows in the batch; and which of its own rows each text has, where it has not all."""
        parts: list[Any] = [animation.steps[number].rows for animation in self._animations]
        slices = {}
        for i, subset in self._slices.items():
            slices[i] = slice(*parts[i].searchsorted((subset.start, subset.start + self.counts[i])))
            parts[i] = parts[i][slices[i]] - subset.start
        rows = _join(parts)
        return rows + self.starts.repeat(list(map(len, parts))) if len(parts) > 1 else rows, slices

    @staticmethod
    def _cut(columns: list[Column], slices: dict[int, slice]) -> list[Column]:
        for i, subset in slices.items():
            columns[i] = columns[i][subset]
        return columns

    @staticmethod
    def _table(tables: list[Column], slices: dict[int, slice]) -> Column:
        for i, subset in slices.items():
            tables[i] = tables[i][:, subset]
        return np.ascontiguousarray(tables[0] if len(tables) == 1 else np.concatenate(tables, axis=1))


class _Packed:
    """Arrays laid end to end, each only once."""

    def __init__(self, dtype: type) -> None:
        self._dtype, self._size = dtype, 0
        self._arrays: dict[int, tuple[int, Column]] = {}

    def add(self, array: Column) -> int:
        """Where it starts."""
        if id(array) not in self._arrays:
            self._arrays[id(array)] = self._size, array
            self._size += array.size
        return self._arrays[id(array)][0]

    def joined(self) -> Column | None:
        arrays = [array for _, array in self._arrays.values()]
        return np.concatenate(arrays, axis=None, dtype=self._dtype) if arrays else None


def _timing(bound: BoundEffect, times: Column, offsets: Values) -> _Timing | None:
    appears = bound.effect.kind == "appear"
    scale = times[ENTRY_SCALE if appears else EXIT_SCALE]
    begins, durations = times[REVEAL if appears else LEAVE] + offsets * scale, scale * bound.duration
    if appears:  # it holds its first pose while an earlier appearance plays
        opens, ends = times[REVEAL] - SLACK, snap_all(begins + durations) - SLACK
    else:  # it holds its last pose while a longer exit finishes
        opens, ends = begins - SLACK, times[GONE] - SLACK
    if not (happens := opens < ends).any():
        return None
    durations = np.maximum(durations, 1e-12)
    return _Timing(opens, ends, begins, durations, opens[happens].min(), ends[happens].max())


def _pack(step: _BatchStep, settles: bool, numbers: _Packed, rows: _Packed) -> bytes:
    timing: dict[str, Any] = {}
    if step.timing:
        timing = {k: v if np.isscalar(v) else numbers.add(v) for k, v in step.timing._asdict().items()}
    return _pack_step(
        settles=settles,
        count=len(step.revealed),
        rows=-1 if step.rows is None else rows.add(step.rows),
        columns=numbers.add(step.rest.table),
        revealed=numbers.add(step.revealed),
        **timing,
    )


def _run_in_numpy(chars: Chars, step: _BatchStep, arguments: dict[str, Any]) -> None:
    bound, rows, rest, revealed, timing = step
    if timing is None:
        bound.apply(
            CharsSubset(chars, _ALL if rows is None else _slice_or_rows(rows), rest, revealed), arguments
        )
        return
    time = chars.time if rows is None else chars.time[rows]
    (active,) = ((time >= timing.opens) & (time < timing.ends)).nonzero()
    if not len(active):
        return
    if len(active) < len(time):
        rest = RestPose(rest.table[:, active])
        arguments = bound.arguments(rest, chars.intensity, chars.pixel)
    done = np.minimum(np.maximum(time[active] - timing.begins[active], 0) / timing.durations[active], 1)
    where = _slice_or_rows(active if rows is None else rows[active])
    if bound.moves(chars.intensity, chars.pixel):
        chars.flight[where] = np.maximum(chars.flight[where], bound.flight(done))
    subset = CharsSubset(chars, where, rest, revealed[active])
    subset.progress = bound.progress(done)
    bound.apply(subset, arguments)


def _join(arrays: list[Column]) -> Column:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _slice_or_rows(rows: Column) -> Rows:
    """A slice where one will do, since it takes views and not copies."""
    first, last = int(rows[0]), int(rows[-1])
    return slice(first, last + 1) if last - first + 1 == len(rows) else rows
