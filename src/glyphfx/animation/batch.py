"""Characters that are posed together: a text, a range of one, or many texts with the same program."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from glyphfx.animation.bytecode import NO_CODE
from glyphfx.animation.chars import Chars
from glyphfx.animation.mattes import MATTES_SHAPE
from glyphfx.animation.numpy_steps import NumPyStep, TextRange, joined_rest
from glyphfx.animation.program import Program
from glyphfx.animation.rest_pose import Column, RestPose, Values
from glyphfx.animation.timed_text import TimedText
from glyphfx.lazy import lazy
from glyphfx.native.library import kernels
from glyphfx.native.memory import BlockList, RecordList
from glyphfx.native.records.animation import (
    BLOCK,
    CHANNELS_WRITTEN,
    FLIGHTS_WRITTEN,
    MATTES_WRITTEN,
    WORK_BLOCKS,
    Op,
    PoseBatch,
)
from glyphfx.native.records.frame import CHANNELS

Posed = tuple[Column, Column, Column | None, Column | None, Column | None, Column | None, Column | None]
"""The columns of `Poses`."""

_NOTHING: Any = memoryview(bytearray())


class _Plan(NamedTuple):
    """What follows from a program alone."""

    traced: tuple[bool, ...]
    """For each of its users' effects. A trace holds only while the outside names that it reads do."""
    code: BlockList
    settles: memoryview
    room: int
    """The numbers in the kernel's working memory, besides those for texts and characters."""
    colored: bool
    flies: bool
    has_channels: bool
    matted: bool
    untraced: list[int]
    """The steps that run in NumPy."""


class AnimationBatch:
    """It does little for each text, since a game's list of them changes in every frame."""

    def __init__(
        self, texts: Sequence[TimedText], firsts: Sequence[int], stops: Sequence[int | None]
    ) -> None:
        self._texts, self._program, counts = texts, texts[0].program, [text.count for text in texts]
        self._firsts = array("q", bytes(8 * len(texts)))
        if firsts.count(0) + stops.count(None) < 2 * len(texts):
            ranges = [
                range(count)[first:stop] for count, first, stop in zip(counts, firsts, stops, strict=True)
            ]
            self._firsts, counts = array("q", [each.start for each in ranges]), list(map(len, ranges))
        self.starts = array("q", [0, *accumulate(counts)])
        """Each text's first row, and then `size`."""
        self.size = self.starts[-1]
        self._take_plan()

    def pose(self, clocks: Values) -> Posed:
        """`clocks` has each text's time."""
        if self._plan.traced and self._plan.traced != _traced(self._program):
            self._take_plan()
        plan, size, text_count = self._plan, self.size, len(self._texts)
        memory = np.empty(text_count + 3 * size + plan.room)
        memory[:text_count] = clocks
        corners, opacity = np.empty((size, 4, 2)), np.empty(size, np.float32)
        colors = np.empty((size, 4, 4), np.float32) if plan.colored else _NOTHING
        repainted = np.empty(size, bool) if plan.colored else _NOTHING
        flights = np.empty(size, np.float32) if plan.flies else _NOTHING
        channels = np.zeros((size, len(CHANNELS)), np.float32) if plan.has_channels else _NOTHING
        mattes = np.empty((size, *MATTES_SHAPE)) if plan.matted else _NOTHING
        arrays = corners, opacity, colors, repainted, flights, channels, mattes
        if self._numpy_steps:
            return self._pose_with_numpy(memory, arrays)
        written = kernels.pose_chars(self._record, 0, len(plan.settles), memory, *arrays)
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
        rest, revealed = self._rest
        chars = Chars(rest, times, revealed, self._program.intensity, self._program.pixel)
        chars.points, chars.opacity = posed[0].reshape(-1, 8).view(complex), posed[1]
        for name, column in zip(
            ("colors", "repainted", "flight", "channels", "mattes"), posed[2:], strict=True
        ):
            if column is not None and column is not _NOTHING:
                setattr(chars, name, column)
        return chars

    def _take_plan(self) -> None:
        plan = _plan(self._program, _traced(self._program))
        steps = [NumPyStep(number, self._ranges()) for number in plan.untraced]
        self._numpy_steps = [step for step in steps if step.ever_applies()]
        self._record = PoseBatch(
            text_count=len(self._texts), texts=RecordList([text.record for text in self._texts]),
            firsts=memoryview(self._firsts), starts=memoryview(self.starts), code=plan.code,
            settles=plan.settles, colored=plan.colored, flies=plan.flies, matted=plan.matted,
            interrupted=bool(self._numpy_steps),
        )  # fmt: skip
        self._plan = plan

    def _pose_with_numpy(self, memory: Column, arrays: Posed) -> Posed:
        """Runs the effects that have no trace, and the kernel's steps around them."""
        times_at, moves_at, settles = len(self._texts), len(self._texts) + self.size, self._plan.settles
        chars = self.chars(memory[times_at:moves_at], arrays)
        chars.moved = memory[moves_at : moves_at + 2 * self.size].view(complex)
        columns: tuple[Column, ...] = arrays
        first = 0
        for step in self._numpy_steps:
            if step.number > first or not first:
                kernels.pose_chars(self._record, first, step.number, memory, *columns)
            if settles[step.number]:
                chars.moved[:] = 0
            step.run(chars)
            first = step.number + 1
        if len(settles) > first:
            kernels.pose_chars(self._record, first, len(settles), memory, *columns)
        touched = chars.__dict__.get
        flights = chars.flight if "flight" in chars.__dict__ and chars.flight.any() else None
        colors, repainted, channels, mattes = map(touched, ("colors", "repainted", "channels", "mattes"))
        return arrays[0], arrays[1], colors, repainted, flights, channels, mattes

    @lazy
    def _rest(self) -> tuple[RestPose, Column]:
        return joined_rest(self._ranges())

    def _ranges(self) -> list[TextRange]:
        rows = zip(self._texts, self._firsts, pairwise(self.starts), strict=True)
        return [(text, first, first + stop - start, start) for text, first, (start, stop) in rows]


def _traced(program: Program) -> tuple[bool, ...]:
    return tuple([effect.traceable() for effect in program.users_effects])


@lru_cache(maxsize=256)
def _plan(program: Program, traced: tuple[bool, ...]) -> _Plan:
    found = [bound.code(program.intensity, program.pixel) for bound in program.effects]
    codes, units = [code or NO_CODE for code in found], ["char", *(bound.per for bound in program.effects)]
    outputs = {op for code in codes for op in code.outputs}
    return _Plan(
        traced=traced,
        code=BlockList([code.block for code in codes]),
        settles=memoryview(array("q", [before != unit for before, unit in pairwise(units)])),
        room=(WORK_BLOCKS + max([code.registers for code in codes], default=0)) * BLOCK,
        colored=Op.TINT in outputs or Op.PAINT in outputs,
        flies=Op.FLY in outputs,
        has_channels=Op.SET in outputs or Op.RAISE in outputs,
        matted=Op.MATTE in outputs,
        untraced=[number for number, code in enumerate(found) if not code],
    )
