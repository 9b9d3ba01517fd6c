"""An effect's function runs once, on symbols, and leaves a `Trace` of what it does."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from glyphfx.animation.graph import Node, Untraceable, constant, node
from glyphfx.animation.rest_pose import COLUMNS, WHOLE_COLUMNS, Column, RestPose, Values
from glyphfx.animation.symbols import Channels, Symbol, symbol
from glyphfx.animation.transforms import Matrix, Transforms, color_values, pivot, random_group
from glyphfx.limits import MARKUP_LENGTH
from glyphfx.native.records.animation import Op
from glyphfx.style.tags import Pivot, Unit


class Shift(NamedTuple):
    x: Node
    y: Node


class Turn(NamedTuple):
    radians: Node
    about: Pivot


class Deform(NamedTuple):
    """As `Transforms.deform`."""

    amount: Node
    matrix: tuple[Node, ...]
    about: Pivot


Motion = Shift | Turn | Deform


class Write(NamedTuple):
    op: Op
    """`SET` or `RAISE`."""
    channel: str
    value: Node


class Trace(NamedTuple):
    motions: list[Motion]
    """In order."""
    channels: dict[Op, tuple[Node, ...]]
    """The operands of each other output that it sets, such as `Op.FADE`."""
    writes: list[Write]
    """To `PoseChannels`, in order."""
    mattes: list[tuple[Node, ...]]

    def outputs(self) -> list[tuple[Op, tuple[Node, ...]]]:
        """All that it does but its writes, as operations in order."""
        mattes = [(Op.MATTE, fields) for fields in self.mattes]
        return [*map(_as_output, self.motions), *self.channels.items(), *mattes]


class _SymbolicRest(RestPose):
    def _column(self, name: str) -> Column:
        column = node(Op.COLUMN, data=COLUMNS[name])
        return Symbol(column, "i" if name in WHOLE_COLUMNS else "f", MARKUP_LENGTH.most)


class TracedChars(Transforms):
    """Stands in for `Chars`, but has none of its raw arrays."""

    __slots__ = ("age", "intensity", "pixel", "progress", "rest", "time", "trace")

    def __init__(self, progress: Values, intensity: float, pixel: bool) -> None:
        self.rest, self.intensity, self.pixel = _SymbolicRest(None), intensity, pixel
        self.time: Column = Symbol(node(Op.TIME))
        self.age: Column = Symbol(node(Op.AGE))
        self.progress: Column = Symbol(symbol(progress).node)
        self.trace = Trace([], {}, [], [])

    def random(self, *keys: Values, per: Unit = "char") -> Column:
        bits = node(Op.HASH, *_nodes(self.rest.seed, random_group(self.rest, per)))
        for key in _nodes(*keys):
            bits = node(Op.HASH_KEY, bits, key)
        return Symbol(node(Op.UNIFORM, bits))

    def fade(self, opacity: Values) -> None:
        self._multiply(Op.FADE, _nodes(np.minimum(np.maximum(symbol(opacity), 0), 1)))

    def tint(self, color: Any) -> None:
        self._multiply(Op.PAINT if Op.PAINT in self.trace.channels else Op.TINT, _rgba(color))

    def paint(self, color: Any) -> None:
        self.trace.channels.pop(Op.TINT, None)
        self.trace.channels[Op.PAINT] = _rgba(color)

    def shift(self, x: Values, y: Values) -> None:
        by = [node(Op.RINT, each) if self.pixel else each for each in _nodes(x, y)]
        self.trace.motions.append(Shift(*by))

    def turn(self, radians: Values, about: Pivot) -> None:
        self.trace.motions.append(Turn(symbol(radians).node, about))

    def deform(self, amount: Values, matrix: Matrix, about: Pivot) -> None:
        self.trace.motions.append(Deform(symbol(amount).node, _nodes(*matrix), about))

    def set_channel(self, name: str, values: Values) -> None:
        self.trace.writes.append(Write(Op.SET, name, symbol(values).node))

    def raise_channel(self, name: str, values: Values) -> None:
        self.trace.writes.append(Write(Op.RAISE, name, symbol(values).node))

    def add_matte(self, fields: Sequence[Values]) -> None:
        self.trace.mattes.append(_nodes(*fields))

    def _multiply(self, output: Op, factors: tuple[Node, ...]) -> None:
        if before := self.trace.channels.get(output):
            factors = tuple(node(Op.MULTIPLY, a, b) for a, b in zip(before, factors, strict=True))
        self.trace.channels[output] = factors


def _nodes(*values: Values) -> tuple[Node, ...]:
    return tuple([symbol(each).node for each in values])


def _rgba(color: Any) -> tuple[Node, ...]:
    channels = color.columns if isinstance(color, Channels) else color_values(color).tolist()
    if len(channels) not in (3, 4):
        raise Untraceable("a colour has three channels or four")
    return _nodes(*channels, 1)[:4]


def _as_output(motion: Motion) -> tuple[Op, tuple[Node, ...]]:
    if isinstance(motion, Shift):
        return Op.SHIFT, tuple(motion)
    if isinstance(motion, Turn):
        cos, sin = node(Op.COS, motion.radians), node(Op.SIN, motion.radians)
        matrix = [cos, node(Op.MULTIPLY, sin, constant(-1)), sin, cos]
    else:
        matrix = [
            node(Op.ADD, constant(identity), node(Op.MULTIPLY, motion.amount, entry))
            for identity, entry in zip((1, 0, 0, 1), motion.matrix, strict=True)
        ]
    return Op.WARP, (*matrix, *_nodes(*pivot(_SymbolicRest(None), motion.about)))
