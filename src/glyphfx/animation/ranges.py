"""The least and the greatest value of a graph's nodes over all time, by interval arithmetic."""

from collections.abc import Callable
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from glyphfx.animation.graph import CYCLIC, Node
from glyphfx.animation.rest_pose import Column, Values
from glyphfx.limits import LAST_TIME
from glyphfx.native.records.animation import Op

Range = tuple[Values, Values]
"""The low end and the high end. Where they are one object, the value is exact."""

_PIECES = np.linspace(0, 1, 513)
_ANYTHING = -np.inf, np.inf
_RISING = {Op.ADD, Op.MINIMUM, Op.MAXIMUM, Op.FLOOR, Op.TRUNC, Op.RINT, Op.EXP}


class Ranges:
    """The ranges of nodes, for each character of a `RestPose` table. Use it with NumPy's warnings off."""

    def __init__(self, table: Column) -> None:
        self._table = table
        self._known: dict[Node, Range] = {}

    def __call__(self, node: Node) -> Range:
        if (found := self._known.get(node)) is None:
            found = self._known[node] = self._find(node)
        return found

    def _find(self, node: Node) -> Range:
        if general := _general(node):
            return general.whole
        operands = [self(each) for each in node.operands]
        if node.varies:
            return _rule(node, operands)
        value = self._table[node.data] if node.op == Op.COLUMN else node.apply(*[low for low, _ in operands])
        return value, value


class _General(NamedTuple):
    """A range that holds for any character."""

    whole: Range
    source: Node | None
    """The one quantity that the node is a function of."""
    pieces: Range
    """The range over each short piece of the source's. Whole, `x * (1 - x)` would seem to reach 1."""


@lru_cache(maxsize=1024)
def _general(node: Node) -> _General | None:
    if node.op == Op.CONSTANT:
        exact = (np.float64(node.data),) * 2
        return _General(exact, None, exact)
    if not node.varies:
        return None
    if not node.operands:
        return _as_source(node, (0.0, 1.0 if node.op == Op.DONE else LAST_TIME))
    parts = [_general(each) for each in node.operands]
    if node.op == Op.UNIFORM or (node.op in CYCLIC and node.operands[0].endless):
        others = [part and part.whole for part in parts[1:]]
        return _as_source(node, _rule(node, [_ANYTHING, *others])) if all(others) else None  # type: ignore[list-item]
    if len(known := [part for part in parts if part]) < len(parts):
        return None
    sources = {part.source for part in known} - {None}
    if len(sources) > 1:
        return _as_source(node, _rule(node, [part.whole for part in known]))
    low, high = pieces = _rule(node, [part.pieces for part in known])
    return _General((np.min(low), np.max(high)), sources.pop(), pieces)


def _as_source(node: Node, whole: Range) -> _General:
    low, high = whole = np.float64(whole[0]), np.float64(whole[1])
    if not np.isfinite(high - low):
        return _General(whole, node, whole)
    edges = low * (1 - _PIECES) + high * _PIECES
    return _General(whole, node, (edges[:-1], edges[1:]))


def _rule(node: Node, operands: list[Range]) -> Range:
    if node.op in _RISING:
        low, high = zip(*operands, strict=True)
        return node.apply(*low), node.apply(*high)
    if node.op == Op.MULTIPLY and node.operands[0] is node.operands[1]:
        return product(*[_absolute(operands[0])] * 2)
    return _RULES[node.op](*operands) if node.data is None else _RULES[node.op](node.table, *operands)


def product(a: Range, b: Range) -> Range:
    return _hull([x * y for x in _ends(a) for y in _ends(b)])


def _ends(span: Range) -> tuple[Values, ...]:
    return span[:1] if span[0] is span[1] else span


def _hull(values: list[Values]) -> Range:
    return reduce(np.fmin, values), reduce(np.fmax, values)


def _unless(unbounded: Values, span: Range) -> Range:
    return np.where(unbounded, -np.inf, span[0]), np.where(unbounded, np.inf, span[1])


def _divide(a: Range, b: Range) -> Range:
    return _unless((b[0] <= 0) & (b[1] >= 0), _hull([x / y for x in _ends(a) for y in _ends(b)]))


def _floor_divide(a: Range, b: Range) -> Range:
    return _unless((b[0] <= 0) & (b[1] >= 0), _hull([x // y for x in _ends(a) for y in _ends(b)]))


def _remainder(a: Range, b: Range) -> Range:
    unbroken = (b[0] == b[1]) & (np.floor_divide(a[0], b[0]) == np.floor_divide(a[1], b[0]))
    low, high = np.remainder(a[0], b[0]), np.remainder(a[1], b[0])
    return np.where(unbroken, low, np.minimum(b[0], 0)), np.where(unbroken, high, np.maximum(b[1], 0))


def _absolute(a: Range) -> Range:
    return np.maximum(np.maximum(a[0], -a[1]), 0), np.maximum(-a[0], a[1])


def _cosine(a: Range) -> Range:
    def passes(angle: float) -> Values:
        return np.ceil((a[0] - angle) / (2 * np.pi)) <= (a[1] - angle) / (2 * np.pi)

    low, high = _hull([np.cos(a[0]), np.cos(a[1])])
    return np.where(passes(np.pi), -1.0, low), np.where(passes(0), 1.0, high)


def _where(test: Range, then: Range, otherwise: Range) -> Range:
    can, must = (test[0] != 0) | (test[1] != 0), (test[0] > 0) | (test[1] < 0)
    return (
        np.minimum(np.where(can, then[0], np.inf), np.where(must, np.inf, otherwise[0])),
        np.maximum(np.where(can, then[1], -np.inf), np.where(must, -np.inf, otherwise[1])),
    )


def _among(values: Column, first: Values, last: Values) -> Range:
    """The least and the greatest of `values[first : last + 1]`."""
    first, last = np.broadcast_arrays(first, last)
    edges, padded = np.stack([first, last + 1], axis=-1).ravel().astype(int), np.append(values, 0)
    low, high = (pick.reduceat(padded, edges)[::2].reshape(first.shape) for pick in (np.minimum, np.maximum))
    return low, high


def _lookup(table: Column, index: Range) -> Range:
    within = (index[0] >= 0) & (index[1] < len(table))
    return _among(table, np.where(within, index[0], 0), np.where(within, index[1], len(table) - 1))


def _interp(table: Column, x: Range) -> Range:
    xs, ys = table.reshape(2, -1)
    first, last = xs.searchsorted(x[0]), xs.searchsorted(x[1], "right") - 1
    ends = [np.interp(end, xs, ys) for end in x]
    inner = _among(ys, np.minimum(first, len(xs) - 1), np.maximum(last, 0))
    return _hull(ends + [np.where(first <= last, end, np.nan) for end in inner])


_RULES: dict[Op, Callable[..., Range]] = {
    Op.SUBTRACT: lambda a, b: (a[0] - b[1], a[1] - b[0]),
    Op.MULTIPLY: product,
    Op.DIVIDE: _divide,
    Op.FLOOR_DIVIDE: _floor_divide,
    Op.REMAINDER: _remainder,
    Op.POWER: lambda a, b: _unless(a[0] < 0, _hull([x**y for x in _ends(a) for y in _ends(b)])),
    Op.ARCTAN2: lambda a, b: (-np.pi, np.pi),
    Op.LESS: lambda a, b: ((a[1] < b[0]) * 1.0, (a[0] < b[1]) * 1.0),
    Op.LESS_EQUAL: lambda a, b: ((a[1] <= b[0]) * 1.0, (a[0] <= b[1]) * 1.0),
    Op.EQUAL: lambda a, b: (((a[0] == b[1]) & (a[1] == b[0])) * 1.0, ((a[0] <= b[1]) & (b[0] <= a[1])) * 1.0),
    Op.WHERE: _where,
    Op.ABSOLUTE: _absolute,
    Op.SQRT: lambda a: (np.sqrt(np.maximum(a[0], 0)), np.sqrt(np.maximum(a[1], 0))),
    Op.LOG: lambda a: (np.log(np.maximum(a[0], 0)), np.log(np.maximum(a[1], 0))),
    Op.SIN: lambda a: _cosine((a[0] - np.pi / 2, a[1] - np.pi / 2)),
    Op.COS: _cosine,
    Op.LOOKUP: _lookup,
    Op.INTERP: _interp,
    Op.HASH: lambda a, b: _ANYTHING,
    Op.HASH_KEY: lambda a, b: _ANYTHING,
    Op.UNIFORM: lambda a: (0.0, 1.0),
}
