"""A text's effects under one schedule, as the kernel reads them. A batch only points to these."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
import numpy as np

from glyphfx.animation.program import Program
from glyphfx.animation.rest_pose import Column
from glyphfx.animation.schedule import REVEAL, Schedule
from glyphfx.native.library import kernels
from glyphfx.native.memory import RecordList
from glyphfx.native.records.animation import PoseStep, PoseText, Transition

if TYPE_CHECKING:
    from glyphfx.animation.text_animation import TextAnimation

T = TypeVar("T")
_MOST_DERIVED = 32


class TimedStep(msgspec.Struct, gc=False):
    """Its arrays are those that the record points to."""

    record: PoseStep
    rows: Column | None
    table: Column
    revealed: Column
    transitions: Column | None


class TimedText(msgspec.Struct, gc=False, eq=False):
    record: PoseText
    program: Program
    count: int
    table: Column
    times: Column
    steps: list[TimedStep]
    _derived: dict[Hashable, Any] = {}

    def derived(self, key: Hashable, make: Callable[[], T]) -> T:
        """What follows from this and the key alone is worked out once, for all the texts that share it."""
        if key not in self._derived:
            if len(self._derived) >= _MOST_DERIVED:
                self._derived.clear()
            self._derived[key] = make()
        found: T = self._derived[key]
        return found


def timed_text(animation: "TextAnimation", schedule: Schedule) -> TimedText:
    (table, corners), times = animation.rest, schedule.times
    steps = [_timed_step(animation, number, schedule) for number in range(len(animation.steps))]
    records = RecordList([step.record for step in steps])
    record = PoseText(count=len(times), corners=corners, times=times, steps=records, step_count=len(steps))
    kernels.time_text(record)
    return TimedText(record, animation.program, len(times), table, times, steps)


def shared_timed_text(animation: "TextAnimation") -> TimedText:
    """For a text that `is_generic`. Numbers of one length, in tabular figures, then share their tables."""
    found = _found_for(animation.program, animation.seed, animation.layout.chars.tobytes())
    if not found:
        found.append(timed_text(animation, animation.schedule))
    return found[0]


@lru_cache(maxsize=256)
def _found_for(program: Program, seed: int, chars: bytes) -> list[TimedText]:
    return []


def _timed_step(animation: "TextAnimation", number: int, schedule: Schedule) -> TimedStep:
    (bound, rows, _), program, times = animation.steps[number], animation.program, schedule.times
    table, revealed = animation.table, times[:, REVEAL].copy() if rows is None else times[rows, REVEAL]
    if bound.per != "char":
        table, revealed = animation.units(number).table, animation.units(number).earliest(revealed)
    elif rows is not None:
        table = table[:, rows]
    table, count = np.ascontiguousarray(table), len(revealed)
    rows = None if rows is None else np.ascontiguousarray(rows, np.int64)
    if bound.effect.kind == "running":
        record = PoseStep(count=count, rows=rows, columns=table, revealed=revealed)
        return TimedStep(record, rows, table, revealed, None)
    if schedule.shared is not times and bound.moves(program.intensity, program.pixel):
        times = schedule.shared
    transitions = np.empty((count, len(Transition.kinds)))
    record = PoseStep(
        count=count, rows=rows, columns=table, revealed=revealed, transitions=transitions, times=times,
        offsets=animation.offsets(number).astype(float) if bound.delay or bound.stagger else None,
        duration=bound.duration, appears=bound.effect.kind == "appear",
    )  # fmt: skip
    return TimedStep(record, rows, table, revealed, transitions)
