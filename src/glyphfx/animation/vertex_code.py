"""A text's effects as code for a vertex shader, from the traces that the CPU runs.

A shader has only 32 bits, so it gets only the nodes that depend on both the time and the character. Those
that depend on the character alone are worked out once, as its columns. Those that depend on the time alone
are worked out for each draw, as its clocks. Where either is an angle or the like, whole turns are taken off.
"""

import math
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glyphfx.animation.bytecode import Code, assemble_outputs
from glyphfx.animation.graph import Node, Untraceable, constant, node
from glyphfx.animation.mattes import MATTE_FIELDS
from glyphfx.animation.program import Program
from glyphfx.animation.ranges import Ranges
from glyphfx.animation.registry import Effect
from glyphfx.animation.rest_pose import COLUMNS
from glyphfx.animation.tracing import Trace
from glyphfx.native.records.animation import Bytecode, Instruction, Op
from glyphfx.native.records.frame import MOST_MATTES
from glyphfx.native.records.vertex_code import (
    BLUR,
    DRAWING,
    FIRST_CLOCK,
    LEVELS,
    MOST_CLOCKS,
    MOST_REGISTERS,
    PHASE,
    STEP,
    SWAP,
    Gate,
    GLInstruction,
    Joint,
    Period,
)

_LARGEST = 2048  # past it, 32 bits are too coarse for a value whose last digits matter
_MOST_INSTRUCTIONS = 256  # in one effect
_FINEST_PERIOD = 1e-3  # a float has too few digits for a smaller part of a sine or a random number
_CHANNELS = {"blur": BLUR, "swap": SWAP, "phase": PHASE, "drawing": DRAWING}
_LEVEL, _ONE = MATTE_FIELDS.index("level"), constant(1)
_REVEALED = node(Op.COLUMN, data=len(COLUMNS))
_USUAL = np.ones((len(COLUMNS) + 1, 1))  # stands for any text, where only the size of a value is asked
_TWO_WORDS = Op.AGE, Op.HASH, Op.HASH_KEY


class VertexCode(NamedTuple):
    instructions: bytes
    """`GLInstruction` rows, and then their tables."""
    length: int
    """In instructions."""
    clocks: Code
    words: int
    """Of a character's columns."""
    columns: dict[tuple[int, Node], int]
    """The word of each, by the number of its step. `Op.AGE` stands for the reveal."""
    gates: dict[int, int]
    """The word of each step's, if it has one."""
    traces: dict[int, Trace]
    """By the number of the step. It has all the appearances and exits, or none."""
    outputs: set[Op]
    running: set[Op]
    """The outputs of the running effects."""
    fades_apart: bool
    """Whether those can give characters different opacities."""
    watched: list[Effect]
    """Users' effects, whose traces hold only while the outside names that they read do."""


@lru_cache(maxsize=256)
def vertex_code(program: Program) -> VertexCode | None:
    """None where a shader cannot run the running effects."""
    for kinds in ("running", "appear", "hide"), ("running",):
        with suppress(Untraceable):
            return _Splitter(program, _traces(program, kinds)).code()
    return None


@lru_cache(maxsize=4096)
def inputs(value: Node) -> frozenset[Op]:
    """What it follows from: any of `COLUMN`, `TIME`, `AGE` and `DONE`."""
    if value.operands or value.op == Op.CONSTANT:
        return frozenset().union(*map(inputs, value.operands))
    return frozenset([value.op])


def _traces(program: Program, kinds: tuple[str, ...]) -> dict[int, Trace]:
    traces = {}
    for step, bound in enumerate(program.effects):
        if bound.effect.kind in kinds:
            if not (trace := bound.trace(program.intensity, program.pixel)):
                raise Untraceable("it runs in NumPy")
            traces[step] = trace
    return traces


class _Splitter:
    def __init__(self, program: Program, traces: dict[int, Trace]) -> None:
        self._program, self._traces, self._step = program, traces, 0
        self._running = {step for step in traces if program.effects[step].effect.kind == "running"}
        flies = any(Op.FLY in trace.channels for trace in traces.values())
        self._words = (Period.dtype.itemsize + flies * Joint.dtype.itemsize) // 4
        gated = [step for step in traces if not (step in self._running and program.whole[step])]
        self._gates = {step: self._take(Gate.dtype.itemsize // 4) for step in gated}
        self._columns: dict[tuple[int, Node], int] = {}
        self._clocks: dict[tuple[Op, Node], int] = {}
        self._known: dict[tuple[int, Node, float | None], Node] = {}
        self._clock_count, self._mattes, self._opacity, self._fades_apart = FIRST_CLOCK, 0, _ONE, False

    def code(self) -> VertexCode:
        effects, per = self._program.effects, "char"
        steps, headers = dict[int, Code](), list[GLInstruction]()
        for step, trace in self._traces.items():
            self._step, settles, per = step, effects[step].per != per, effects[step].per
            steps[step] = code = assemble_outputs(self._outputs(trace))
            headers.append(_header(code, settles, step not in self._running, self._gates.get(step, 0)))
        written = [Node(op, (value,), place) for (op, value), place in self._clocks.items()]
        clocks = assemble_outputs([Node(Op.SET, (self._opacity,), 0), *written])
        registers = max(each.registers for each in (clocks, *steps.values()))
        if self._clock_count > MOST_CLOCKS or registers > MOST_REGISTERS or self._mattes > MOST_MATTES:
            raise Untraceable("it holds too much at once")
        return VertexCode(
            *_in_texels(headers, list(steps.values())),
            clocks=clocks,
            words=self._words + -self._words % 4,
            columns=self._columns,
            gates=self._gates,
            traces=self._traces,
            outputs={op for code in steps.values() for op in code.outputs},
            running={op for step in self._running for op in steps[step].outputs},
            fades_apart=self._fades_apart,
            watched=[effects[step].effect for step in steps if effects[step].effect.by_user],
        )

    def _outputs(self, trace: Trace) -> list[Node]:
        """Of a matte or a distortion, only what changes. The rest is in the stored quads."""
        outputs, running = [], self._step in self._running
        for op, operands in trace.outputs():
            if op == Op.MATTE:
                _must_be_still(*operands[:_LEVEL], *operands[_LEVEL + 1 :])
                outputs.append(Node(Op.SET, (self._split(operands[_LEVEL]),), LEVELS + self._mattes))
                self._mattes += 1
                continue
            if op in (Op.TINT, Op.PAINT) and not operands[3].equals(1):
                raise Untraceable("a translucent paint changes how the layers merge")
            if op == Op.FADE and running:
                self._add_fade(operands[0])
            outputs.append(Node(op, tuple(map(self._split, operands)), None))
        for op, name, value in trace.writes:
            if name in _CHANNELS:
                outputs.append(
                    Node(op, (self._split(value, 0 if name == "swap" else None),), _CHANNELS[name])
                )
            else:
                _must_be_still(value if running else node(Op.DONE))
        return outputs

    def _add_fade(self, opacity: Node) -> None:
        if self._program.whole[self._step] and inputs(opacity) <= {Op.TIME}:
            self._opacity = node(Op.MULTIPLY, self._opacity, opacity)
        else:
            self._fades_apart = True

    def _split(self, value: Node, period: float | None = None) -> Node:
        """The same over columns and clocks; or with a period, a value that is whole periods from it.

        With none, only its leading digits matter. With 0, all of them do.
        """
        if (key := (self._step, value, period)) not in self._known:
            self._known[key] = self._split_anew(value, period)
        return self._known[key]

    def _split_anew(self, value: Node, period: float | None) -> Node:
        if value.op in (Op.CONSTANT, Op.DONE):
            return value
        if not value.varies or inputs(value) == {Op.TIME}:
            wrapped = node(Op.REMAINDER, value, constant(period)) if period else value
            if value.varies and period is not None and not _is_small(wrapped):
                raise Untraceable("it grows with time")
            return node(Op.COLUMN, data=-1 - self._clock(wrapped) if value.varies else self._column(wrapped))
        if value.op == Op.AGE and period is None:
            return node(Op.AGE, data=self._column(value))
        if value.op == Op.AGE:
            return self._split(node(Op.SUBTRACT, node(Op.TIME), _REVEALED), period)
        if value.op == Op.UNIFORM:
            return self._random(value.operands[0], period)
        return node(value.op, *map(self._split, value.operands, _periods(value, period)), data=value.data)

    def _random(self, hashed: Node, period: float | None) -> Node:
        bits, key = hashed.operands
        parts = round(1 / period) if period and period < _FINEST_PERIOD else 1
        whole = parts == 1 or (
            math.isclose(parts * (period or 0), 1) and float(np.float32(parts)) == parts < 2**31
        )
        if bits.varies or inputs(key) != {Op.TIME} or not whole:
            raise Untraceable("a random number needs 64 bits")
        return node(Op.UNIFORM, *map(constant, (self._column(bits), self._clock(key, Op.RAISE), parts)))

    def _column(self, value: Node) -> int:
        if (key := (self._step, value)) not in self._columns:
            self._columns[key] = self._take(2 if value.op in _TWO_WORDS else 1)
        return self._columns[key]

    def _clock(self, value: Node, op: Op = Op.SET) -> int:
        """`RAISE` keeps all its 64 bits."""
        if (op, value) not in self._clocks:
            self._clocks[op, value] = self._clock_count
            self._clock_count += 1 + (op == Op.RAISE)
        return self._clocks[op, value]

    def _take(self, words: int) -> int:
        self._words += words
        return self._words - words


def _must_be_still(*values: Node) -> None:
    if any(each.varies for each in values):
        raise Untraceable("batching has to lay it out in each frame")


@lru_cache(maxsize=4096)
def _is_small(value: Node) -> bool:
    with np.errstate(all="ignore"):
        return all(np.all(np.abs(end) <= _LARGEST) for end in Ranges(_USUAL)(value))


def _periods(value: Node, period: float | None) -> list[float | None]:
    """For each operand, as `_Splitter._split` takes it."""
    first, last = value.operands[0], value.operands[-1]
    fixed = first if first.op == Op.CONSTANT else last if last.op == Op.CONSTANT else None
    match value.op:  # these hand a period on
        case Op.ADD | Op.SUBTRACT if period:
            return [period, period]
        case Op.MULTIPLY if period and fixed:
            return [period / abs(fixed.data)] * 2
        case Op.DIVIDE if period and last.op == Op.CONSTANT:
            return [period * abs(last.data), 0]
        case Op.FLOOR if period and float(period).is_integer():
            return [period]
    if period is not None and (0 < period < _FINEST_PERIOD or not _is_small(value)):
        raise Untraceable("it needs more than 32 bits")
    match value.op:
        case Op.SIN | Op.COS:
            return [math.tau]
        case Op.LOOKUP:
            return [len(value.table)]
        case Op.REMAINDER if last.op == Op.CONSTANT:
            return [abs(last.data), 0]
        case Op.REMAINDER | Op.FLOOR_DIVIDE | Op.FLOOR | Op.TRUNC | Op.RINT:
            return [0] * len(value.operands)
        case Op.INTERP:  # beyond its table, all values come out alike
            return [None if np.abs(value.table.reshape(2, -1)[0]).max() <= _LARGEST else 0]
        case Op.MINIMUM | Op.MAXIMUM:  # one is the result, and the other is only compared with it
            return [None if _is_small(first) or _is_small(last) else period] * 2
        case Op.ADD | Op.SUBTRACT | Op.LESS | Op.LESS_EQUAL | Op.EQUAL if _can_cancel(first, last):
            raise Untraceable("it needs more than 32 bits")
    return [period and 0] * len(value.operands)


def _can_cancel(first: Node, last: Node) -> bool:
    """Whether both can be large and nearly equal. Powers of an age, as in a fall, meet while it is low."""
    ages = all(each.varies and Op.TIME not in inputs(each) for each in (first, last))
    return not (ages or _is_small(first) or _is_small(last))


def _header(code: Code, settles: bool, transition: bool, gate: int) -> GLInstruction:
    if (count := Bytecode.from_buffer(code.block.data).count) > _MOST_INSTRUCTIONS:
        raise Untraceable("it is too long")
    return GLInstruction(op=STEP, out=0, a=settles, b=transition, c=0, d=0, e=0, f=0, at=gate, value=count)


def _in_texels(headers: list[GLInstruction], steps: list[Code]) -> tuple[bytes, int]:
    """Their instructions and tables as the shader reads them, and how many instructions."""
    length, parts, tables = sum(1 + int(each.value) for each in headers), [], b""
    for header, code in zip(headers, steps, strict=True):
        layout = np.frombuffer(code.block.data, Bytecode.dtype, 1)[0]
        given = np.frombuffer(code.block.data, Instruction.dtype, layout["count"], layout["instructions"])
        rows = np.zeros(len(given), GLInstruction.dtype)
        for name in "op", "out", *"abcdef", "at", "value":
            rows[name] = given[name]
        tabled = given["length"] > 0
        rows["at"][tabled] += (length * rows.itemsize + len(tables)) // 4
        rows["value"][tabled] = given["length"][tabled]
        parts += [bytes(header), rows.tobytes()]
        tables += np.frombuffer(code.block.data[layout["tables"] :]).astype(np.float32).tobytes()
    return b"".join(parts) + tables, length
