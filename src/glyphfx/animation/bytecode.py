"""A trace becomes instructions for the kernel."""

from array import array
from collections import Counter
from typing import NamedTuple

from glyphfx.animation.graph import Node
from glyphfx.animation.tracing import Trace
from glyphfx.native.memory import Block
from glyphfx.native.record import packer
from glyphfx.native.records.animation import (
    CHANNELS_WRITTEN,
    FLIGHTS_WRITTEN,
    MATTES_WRITTEN,
    Bytecode,
    Instruction,
    Op,
)
from glyphfx.native.records.frame import CHANNELS

_pack_header, _pack_instruction = packer(Bytecode), packer(Instruction)


class Code(NamedTuple):
    block: Block
    """A `Bytecode` record, and its tables."""
    registers: int
    outputs: set[Op]


def assemble(trace: Trace) -> Code:
    steps = [Node(op, operands, None) for op, operands in trace.outputs()]
    return assemble_outputs(steps + [Node(op, (value,), CHANNELS[name]) for op, name, value in trace.writes])


def assemble_outputs(steps: list[Node]) -> Code:
    order: dict[Node, None] = {}
    for step in steps:
        _add_after_operands(step, order)
    constants = [each for each in order if each.op == Op.CONSTANT]
    registers = {each: place for place, each in enumerate(constants)}
    rows = [_pack_instruction(op=Op.CONSTANT, out=registers[each], value=each.data) for each in constants]

    readers = Counter([operand for each in order for operand in each.operands])
    tables, count = bytearray(), len(constants)
    free: list[int] = []
    for each in order:
        if each.op == Op.CONSTANT:
            continue
        # An instruction never writes over its own operand, since LLVM makes vectors only of loops that don't.
        registers[each], count = (free.pop(), count) if free else (count, count + 1)
        fields = dict(zip("abcdef", [registers[operand] for operand in each.operands], strict=False))
        if each.op in (Op.COLUMN, Op.AGE, Op.SET, Op.RAISE):
            fields["at"] = each.data or 0
        elif each.op == Op.MATTE:
            fields["at"], fields["length"] = len(tables) // 8, len(each.operands)
            tables += array("d", [registers[operand] for operand in each.operands])
        elif each.data:
            fields["at"], fields["length"] = len(tables) // 8, len(each.table)
            tables += each.data
        rows.append(_pack_instruction(op=each.op, out=registers[each], **fields))
        for operand in each.operands:
            readers[operand] -= 1
            if not readers[operand] and operand.op != Op.CONSTANT:
                free.append(registers[operand])

    start, instructions, ops = Bytecode.dtype.itemsize, b"".join(rows), {step.op for step in steps}
    header = _pack_header(
        instructions=start,
        constant_count=len(constants),
        count=len(rows),
        tables=start + len(instructions),
        shifts=Op.SHIFT in ops,
        warps=Op.WARP in ops,
        writes=FLIGHTS_WRITTEN * (Op.FLY in ops)
        | CHANNELS_WRITTEN * (Op.SET in ops or Op.RAISE in ops)
        | MATTES_WRITTEN * (Op.MATTE in ops),
    )
    return Code(Block(bytearray(header + instructions + tables)), count, ops)


def _add_after_operands(node: Node, order: dict[Node, None]) -> None:
    if node not in order:
        for operand in node.operands:
            _add_after_operands(operand, order)
        order[node] = None


NO_CODE = assemble(Trace([], {}, [], []))
