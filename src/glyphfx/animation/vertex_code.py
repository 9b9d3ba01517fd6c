"""A text's running effects as code for a vertex shader, from the traces that the CPU runs.

A shader has only 32 bits, so it gets only the nodes that depend on both the time and the character. Those
that depend on the character alone are worked out once, as its columns. Those that depend on the time alone
are worked out for each draw, as its clocks. Where either is an angle or the like, whole turns are taken off.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glyphfx.animation.bound_effect import BoundEffect
from glyphfx.animation.bytecode import Code, assemble_outputs
from glyphfx.animation.graph import Node, Untraceable, constant, node
from glyphfx.animation.program import Program
from glyphfx.animation.ranges import Ranges, product
from glyphfx.animation.rest_pose import COLUMNS, Column
from glyphfx.animation.schedule import REVEAL, Schedule
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.animation.tracing import Deform, Trace
from glyphfx.native.records.animation import Bytecode, Instruction, Op
from glyphfx.native.records.resident import MOST_CLOCKS, MOST_REGISTERS, GLInstruction

_LARGEST_CLOCK = 1024  # past it, 32 bits are too coarse
_MOST_INSTRUCTIONS = 256
_REVEALED = node(Op.COLUMN, data=len(COLUMNS))
_ZERO, _ONE = constant(0), constant(1)
_IDLE = {Op.SHIFT: (0, 0), Op.WARP: (1, 0, 0, 1, 0, 0), Op.TINT: (1, 1, 1, 1), Op.PAINT: (0, 0, 0, 0)}
"""The operands with which an output does nothing. The shader skips a paint whose alpha is 0."""


class VertexCode(NamedTuple):
    instructions: bytes
    """`GLInstruction` rows, and then their tables."""
    length: int
    """In instructions."""
    clocks: Code
    columns: list[tuple[int, Node]]
    """Each with the number of the step whose characters it is for."""
    outputs: set[Op]
    traces: dict[int, Trace]
    """By the number of the step."""
    watched: list[BoundEffect]
    """Users' effects, whose traces hold only while the outside names that they read do."""


@lru_cache(maxsize=256)
def vertex_code(program: Program) -> VertexCode | None:
    """None where the effects do more than move and colour opaque characters, and fade them all alike."""
    try:
        return _Splitter(program).code()
    except Untraceable:
        return None


def columns_and_scales(
    code: VertexCode, animation: TextAnimation, schedule: Schedule
) -> tuple[Column, float, float]:
    """A row of columns for each character; and bounds on how the effects scale any length."""
    columns, least, most = (
        np.zeros((len(schedule.times), len(code.columns) + -len(code.columns) % 4)),
        1.0,
        1.0,
    )
    for number, trace in code.traces.items():
        bound, rows, _ = animation.steps[number]
        where = slice(None) if rows is None else rows
        table, revealed = animation.table[:, where], schedule.times[where, REVEAL]
        if bound.per != "char":
            table, revealed = animation.units(number).table, animation.units(number).earliest(revealed)
        ranges = Ranges([*table, revealed])
        with np.errstate(all="ignore"):
            for place, (step, each) in enumerate(code.columns):
                if step == number:
                    columns[where, place] = ranges(each)[0]
            for low, high in (_scales(each, ranges) for each in trace.motions if isinstance(each, Deform)):
                least, most = least * low, most * high
    return columns, least, most


def _scales(motion: Deform, ranges: Ranges) -> tuple[float, float]:
    xx, xy, yx, yy = (np.hstack(product(ranges(motion.amount), ranges(each))) for each in motion.matrix)
    along, across = 1 + np.hstack([0, xx, yy]), np.abs(np.hstack([xy, yx])).max()
    return max(float(along.min() - across), 0), float(np.abs(along).max() + across)


class _Splitter:
    def __init__(self, program: Program) -> None:
        self._program, self._step = program, 0
        self._columns: dict[tuple[int, Node], Node] = {}
        self._clocks: dict[Node, Node] = {}
        self._known: dict[tuple[int, Node, float], Node] = {}
        self._outputs: list[Node] = []
        self._opacity, self._moves = _ONE, (_ZERO, _ZERO)

    def code(self) -> VertexCode:
        program, traces, per = self._program, {}, "char"
        for self._step, bound in enumerate(program.effects):
            if bound.effect.kind == "running":
                trace = bound.trace(program.intensity, program.pixel)
                if not trace or trace.writes or trace.mattes:
                    raise Untraceable("it needs batching")
                if bound.per != per:
                    self._moves, per = (_ZERO, _ZERO), bound.per
                for op, operands in trace.outputs():
                    self._add_output(op, operands, program.whole[self._step])
                traces[self._step] = trace
        clocks = [Node(Op.SET, (each,), place) for place, each in enumerate([self._opacity, *self._clocks])]
        code, clock_code = assemble_outputs(self._outputs), assemble_outputs(clocks)
        instructions, count = _in_texels(code)
        registers = max(code.registers, clock_code.registers)
        if len(clocks) > MOST_CLOCKS or registers > MOST_REGISTERS or count > _MOST_INSTRUCTIONS:
            raise Untraceable("it is too long")
        outputs = code.outputs | ({Op.FADE} if self._opacity is not _ONE else set())
        watched = [program.effects[number] for number in traces if program.effects[number].effect.by_user]
        return VertexCode(instructions, count, clock_code, list(self._columns), outputs, traces, watched)

    def _add_output(self, op: Op, operands: tuple[Node, ...], whole: bool) -> None:
        if op == Op.FADE and whole and not per_char(operands[0]):
            self._opacity = node(Op.MULTIPLY, self._opacity, operands[0])
            return
        if op == Op.FADE or (op in (Op.TINT, Op.PAINT) and not operands[3].equals(1)):
            raise Untraceable("characters differ in opacity")
        values = [self._split(each) for each in operands]
        if op == Op.WARP:  # a pivot follows the moves
            values[4:] = [node(Op.ADD, *pair) for pair in zip(values[4:], self._moves, strict=True)]
        if not whole:
            pairs = zip(values, _IDLE[op], strict=True)
            values = [
                v if v.equals(idle) else node(Op.WHERE, self._column(_ONE), v, constant(idle))
                for v, idle in pairs
            ]
        if op == Op.SHIFT:
            self._moves = node(Op.ADD, self._moves[0], values[0]), node(Op.ADD, self._moves[1], values[1])
        self._outputs.append(Node(op, tuple(values), None))

    def _split(self, value: Node, period: float = 0) -> Node:
        """The same over columns and clocks; or with a period, a value that is whole periods from it."""
        if (key := (self._step, value, period)) not in self._known:
            self._known[key] = self._split_anew(value, period)
        return self._known[key]

    def _split_anew(self, value: Node, period: float) -> Node:
        if value.op == Op.CONSTANT:
            return value
        if value.op == Op.AGE:
            return self._split(node(Op.SUBTRACT, node(Op.TIME), _REVEALED), period)
        if value.varies and per_char(value):
            if value.op >= Op.HASH:
                raise Untraceable("a hash needs 64 bits")
            operands = map(self._split, value.operands, _periods(value, period))
            return node(value.op, *operands, data=value.data)
        wrapped = node(Op.REMAINDER, value, constant(period)) if period else value
        return self._clock(wrapped) if value.varies else self._column(wrapped)

    def _column(self, value: Node) -> Node:
        return self._columns.setdefault((self._step, value), node(Op.COLUMN, data=len(self._columns)))

    def _clock(self, value: Node) -> Node:
        with np.errstate(all="ignore"):
            if not np.abs(Ranges(None)(value)).max() <= _LARGEST_CLOCK:
                raise Untraceable("it grows with time")
        return self._clocks.setdefault(value, node(Op.COLUMN, data=-2 - len(self._clocks)))


@lru_cache(maxsize=4096)
def per_char(value: Node) -> bool:
    return value.op in (Op.COLUMN, Op.AGE) or any(map(per_char, value.operands))


def _periods(value: Node, period: float) -> list[float]:
    """For each operand, a step that changes the value by only whole periods; or 0."""
    first, last = value.operands[0], value.operands[-1]
    match value.op:
        case Op.SIN | Op.COS:
            return [math.tau]
        case Op.LOOKUP:
            return [len(value.table)]
        case Op.REMAINDER if last.op == Op.CONSTANT:
            return [abs(last.data), 0]
        case Op.ADD | Op.SUBTRACT:
            return [period, period]
        case Op.MULTIPLY if Op.CONSTANT in (first.op, last.op):
            return [period / abs((first if first.op == Op.CONSTANT else last).data)] * 2
        case Op.DIVIDE if last.op == Op.CONSTANT:
            return [period * abs(last.data), 0]
    return [0] * len(value.operands)


def _in_texels(code: Code) -> tuple[bytes, int]:
    """Its instructions and tables as the shader reads them, and how many instructions."""
    header = np.frombuffer(code.block.data, Bytecode.dtype, 1)[0]
    given = np.frombuffer(code.block.data, Instruction.dtype, header["count"], header["instructions"])
    rows = np.zeros(len(given), GLInstruction.dtype)
    for name in "op", "out", *"abcdef", "at", "value":
        rows[name] = given[name]
    tabled = given["length"] > 0
    rows["at"][tabled] += rows.nbytes // 4
    rows["value"][tabled] = given["length"][tabled]
    tables = np.frombuffer(code.block.data[header["tables"] :]).astype(np.float32)
    return rows.tobytes() + tables.tobytes(), len(rows)
