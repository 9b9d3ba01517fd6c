"""What an effect computes for each character, as a graph of operations on numbers."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from glyphfx.animation import noise
from glyphfx.animation.rest_pose import Column
from glyphfx.native.records.animation import Op

_DEEPEST = 150
CYCLIC = Op.SIN, Op.COS, Op.REMAINDER, Op.LOOKUP, Op.UNIFORM
"""These stay within bounds, however far their operand runs."""

FUNCTIONS: dict[Op, Callable[..., Any]] = {
    op: getattr(np, op.name.lower()) for op in Op if Op.ADD <= op < Op.LOOKUP
} | {
    Op.LOOKUP: lambda table, index: table[np.floor(index).astype(int) % len(table)],
    Op.INTERP: lambda table, x: np.interp(x, *table.reshape(2, -1)),
    Op.HASH: noise.start_hash,
    Op.HASH_KEY: noise.add_key,
    Op.UNIFORM: noise.uniform,
}
"""Each operation in NumPy. One that has a table takes it first."""


class Untraceable(Exception):
    """A function has done what a graph cannot say."""


class Node:
    """An operation on earlier nodes. Get one from `node` or `constant`, which share those that are alike."""

    __slots__ = ("data", "depth", "endless", "op", "operands", "varies")

    def __init__(self, op: Op, operands: tuple["Node", ...], data: Any) -> None:
        self.op, self.operands = op, operands
        self.data = data
        """A constant's value, a column's place, or a table's bytes."""
        self.varies = op in (Op.TIME, Op.AGE, Op.DONE)
        """It changes with time."""
        self.endless = self.varies and op != Op.DONE
        """It may grow for as long as time does."""
        self.depth = 0
        for operand in operands:
            self.varies |= operand.varies
            self.endless |= operand.endless and op not in CYCLIC
            self.depth = max(self.depth, operand.depth + 1)
        if self.depth > _DEEPEST:
            raise Untraceable("the expression is too deep")

    def equals(self, value: float) -> bool:
        return self.op == Op.CONSTANT and self.data == value

    @property
    def table(self) -> Column:
        return np.frombuffer(self.data)

    def apply(self, *values: Any) -> Any:
        """Its value in NumPy, given its operands'."""
        if self.op in (Op.LESS, Op.LESS_EQUAL, Op.EQUAL):
            return FUNCTIONS[self.op](*values) * 1.0
        return FUNCTIONS[self.op](*values) if self.data is None else FUNCTIONS[self.op](self.table, *values)


@lru_cache(maxsize=1024)
def constant(value: float) -> Node:
    return Node(Op.CONSTANT, (), float(value))


@lru_cache(maxsize=4096)
def node(op: Op, *operands: Node, data: Any = None) -> Node:
    """The node for an operation, or a simpler one of the same value."""
    made = Node(op, operands, data)
    if operands and op < Op.HASH and all(each.op == Op.CONSTANT for each in operands):
        with np.errstate(all="ignore"):
            return constant(float(made.apply(*(each.data for each in operands))))
    if op in (Op.ADD, Op.MULTIPLY):
        for one, other in (operands, operands[::-1]):
            if one.equals(op == Op.MULTIPLY):
                return other
            if one.equals(0):
                return one
    if op in (Op.SUBTRACT, Op.DIVIDE) and operands[1].equals(op == Op.DIVIDE):
        return operands[0]
    return made
