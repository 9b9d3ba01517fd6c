"""Stand-ins for NumPy's columns. Arithmetic on them builds a graph, and anything else raises."""

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from glyphfx.animation.graph import Node, Untraceable, constant, node
from glyphfx.animation.rest_pose import Column, Values
from glyphfx.native.records.animation import Op

Kind = Literal["b", "i", "f"]
_KINDS: tuple[Kind, ...] = "b", "i", "f"
_EXACT = 2.0**53  # a double holds whole numbers up to this
_LARGEST_CAST = 2.0**40  # of a number that is made whole, such as a count of ticks
_LARGEST_MULTIPLIED = 8  # exponent


class _Traced(NDArrayOperatorsMixin):
    """What NumPy calls in place of its own functions."""

    __slots__ = ()

    def __array_function__(self, function: Any, _: Any, arguments: Any, options: Any) -> Any:
        return _call(function.__name__, arguments, options)

    def __array_ufunc__(
        self, ufunc: Any, method: str, *arguments: Any, out: Any = None, **options: Any
    ) -> Any:
        result = _call(ufunc.__name__ if method == "__call__" else method, arguments, options)
        if out is None:
            return result
        if type(out[0]) is not type(result):
            raise Untraceable("the result goes into an array")
        for name in result.__slots__:  # `+=` changes the column under all its names
            setattr(out[0], name, getattr(result, name))
        return out[0]

    def clip(self, low: Values, high: Values) -> Any:
        return _call("clip", (self, low, high), {})

    def __bool__(self) -> NoReturn:
        raise Untraceable("a branch depends on a column")

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise Untraceable("a column is needed as an array")


class Symbol(_Traced):
    """A column. `kind` is that of its dtype in NumPy, and `most` bounds it if it is whole."""

    __slots__ = ("kind", "most", "node")

    def __init__(self, node: Node, kind: Kind = "f", most: float = 1) -> None:
        if kind == "i" and most > _EXACT:
            raise Untraceable("a whole number may overflow")
        self.node, self.kind, self.most = node, kind, most

    def astype(self, dtype: Any) -> "Symbol":
        if np.dtype(dtype) == bool:
            return _UFUNCS["not_equal"](self, symbol(0))
        if np.dtype(dtype) == float:
            return Symbol(self.node)
        if np.dtype(dtype) != np.int64:
            raise Untraceable(f"a column becomes {dtype}")
        if self.kind == "f":
            return Symbol(node(Op.TRUNC, self.node), "i", _LARGEST_CAST)
        return Symbol(self.node, "i", self.most)


class Channels(_Traced):
    """Columns side by side, as `np.column_stack` gives them."""

    __slots__ = ("columns",)

    def __init__(self, columns: Sequence[Symbol]) -> None:
        self.columns = tuple(columns)


def symbol(value: Values) -> Symbol:
    if isinstance(value, Symbol):
        return value
    if isinstance(value, float):
        return Symbol(constant(value))
    if isinstance(value, bool | np.bool_):
        return Symbol(constant(bool(value)), "b")
    if isinstance(value, int | np.int64):
        return Symbol(constant(int(value)), "i", abs(int(value)))
    raise Untraceable(f"a {type(value).__name__} is used as a column")


def lookup(table: Any, index: Column) -> Column:
    """`table[floor(index) % len(table)]`, for a symbol too."""
    return Symbol(node(Op.LOOKUP, symbol(index).node, data=np.asarray(table, float).tobytes()))


def _call(name: str, arguments: Sequence[Any], options: dict[str, Any]) -> Any:
    if function := _FUNCTIONS.get(name):
        return function(*arguments, **options)
    if options or name not in _UFUNCS:
        raise Untraceable(f"NumPy's {name} is used")
    widths = [len(each.columns) for each in arguments if isinstance(each, Channels)]
    if not widths:
        return _UFUNCS[name](*map(symbol, arguments))
    sides = [
        each.columns if isinstance(each, Channels) else np.broadcast_to(each, widths[0]).tolist()
        for each in arguments
    ]
    return Channels([_UFUNCS[name](*map(symbol, side)) for side in zip(*sides, strict=True)])


def _real(op: Op, *operands: Symbol) -> Symbol:
    return Symbol(node(op, *[each.node for each in operands]))


def _keeping_kind(op: Op, *operands: Symbol) -> Symbol:
    """An operation whose result is whole if its operands are."""
    values = operands[op == Op.WHERE :]
    kind = max([each.kind for each in values], key=_KINDS.index)
    if kind == "b" and op in (Op.ADD, Op.SUBTRACT):
        raise Untraceable("truth values are added")
    mosts = [each.most for each in values]
    most = math.prod(mosts) if op == Op.MULTIPLY else mosts[1] if op == Op.REMAINDER else sum(mosts)
    return Symbol(node(op, *[each.node for each in operands]), kind, most)


def _test(op: Op, a: Symbol, b: Symbol) -> Symbol:
    return Symbol(node(op, a.node, b.node), "b")


def _not(a: Symbol) -> Symbol:
    return _test(Op.EQUAL, a, symbol(0))


def _logical(op: Op, *operands: Symbol) -> Symbol:
    return _test(op, *[each if each.kind == "b" else _not(_not(each)) for each in operands])


def _bitwise(logical: Callable[..., Symbol], *operands: Symbol) -> Symbol:
    if any(each.kind != "b" for each in operands):
        raise Untraceable("the bits of a number are used")
    return logical(*operands)


def _power(base: Symbol, exponent: Symbol) -> Symbol:
    times = exponent.node.data if exponent.node.op == Op.CONSTANT else 0
    if times not in range(1, _LARGEST_MULTIPLIED + 1):
        if "f" not in (base.kind, exponent.kind):
            raise Untraceable("a whole number may overflow")
        return _real(Op.POWER, base, exponent)
    one = symbol(1.0 if exponent.kind == "f" else 1)
    return reduce(partial(_keeping_kind, Op.MULTIPLY), [base] * int(times), one)


def _interp(x: Values, xs: Any, ys: Any) -> Symbol:
    table = np.array([xs, ys], float)
    if not (np.isfinite(table).all() and (np.diff(table[0]) >= 0).all() and table.size):
        raise Untraceable("the points of a curve are out of order")
    return Symbol(node(Op.INTERP, symbol(x).node, data=table.tobytes()))


def _clip(values: Values, low: Values, high: Values) -> Any:
    values = values if low is None else np.maximum(values, low)
    return values if high is None else np.minimum(values, high)


def _filled(like: Symbol, value: float) -> Symbol:
    return symbol(value).astype({"b": bool, "i": int, "f": float}[like.kind])


def _named(kind: Callable[..., Symbol], names: str) -> dict[str, Callable[..., Symbol]]:
    return {name: partial(kind, Op[name.upper()]) for name in names.split()}


_UFUNCS: dict[str, Callable[..., Symbol]] = {
    **_named(_keeping_kind, "add subtract multiply floor_divide remainder minimum maximum absolute where"),
    **_named(_real, "divide floor trunc rint sqrt sin cos exp log arctan2"),
    **_named(_test, "less less_equal equal"),
    "greater": lambda a, b: b < a,
    "greater_equal": lambda a, b: b <= a,
    "not_equal": lambda a, b: _not(_test(Op.EQUAL, a, b)),
    "logical_not": _not,
    "logical_and": partial(_logical, Op.MINIMUM),
    "logical_or": partial(_logical, Op.MAXIMUM),
    "invert": partial(_bitwise, _not),
    "bitwise_and": partial(_bitwise, partial(_logical, Op.MINIMUM)),
    "bitwise_or": partial(_bitwise, partial(_logical, Op.MAXIMUM)),
    "power": _power,
    "negative": lambda a: a * -1,
    "square": lambda a: a * a,
    "sign": lambda a: (a > 0) * 1.0 - (a < 0),
    "ceil": lambda a: -np.floor(-a),
    "exp2": lambda a: np.exp(a * math.log(2)),
    "tan": lambda a: np.sin(a) / np.cos(a),
    "tanh": lambda a: 1 - 2 / (np.exp(2 * a) + 1),
    "hypot": lambda a, b: np.sqrt(a * a + b * b),
    **dict.fromkeys(("radians", "deg2rad"), lambda a: a * (math.pi / 180)),
    **dict.fromkeys(("degrees", "rad2deg"), lambda a: a * (180 / math.pi)),
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "clip": _clip,
    "interp": _interp,
    "round": lambda values: np.rint(values),
    "column_stack": lambda columns: Channels([_column(each) for each in columns]),
    "full_like": _filled,
    "zeros_like": lambda like: _filled(like, 0),
    "ones_like": lambda like: _filled(like, 1),
}
TRACED_NAMES = frozenset({*_UFUNCS, *_FUNCTIONS})
"""The functions of NumPy that take symbols."""


def _column(value: Any) -> Symbol:
    if not isinstance(value, Symbol):
        raise Untraceable("only columns can be stacked")
    return Symbol(value.node, value.kind, value.most)
