"""What to bake from a shape. Lengths are in pixels at the glyph's own size."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from glyphfx.geometry import Edges, Point

_MOST_SHRINK = 0.95


class Sweep(NamedTuple):
    """A shape drawn out into a solid. A point `p` of it ends at `p * (1 - shrink) + (x, y)`."""

    x: float = 0.0
    y: float = 0.0
    shrink: float = 0.0
    toward: Point | None = None
    """A vanishing point, in fractions of the layout box. It decides the above once a shape is `placed`."""
    depth: float = 0.0
    """How far the corner of the box that is furthest from that point moves."""
    inset: bool = False
    """It starts just behind the shape, so that no fringe of it shows round the edges that face away."""

    def placed(self, pen: Point, ink: Edges, box: Point) -> "Sweep":
        """For a shape at `pen` in a layout box of some size. Its `ink` is measured from the pen."""
        if self.toward is None:
            return self
        x, y = self.toward[0] * box[0] - pen[0], self.toward[1] * box[1] - pen[1]
        across = max(abs(x - side) for side in (-pen[0], box[0] - pen[0], ink[0], ink[2]))
        down = max(abs(y - side) for side in (-pen[1], box[1] - pen[1], ink[1], ink[3]))
        shrink = min(self.depth / max(math.hypot(across, down), 1e-9), _MOST_SHRINK)
        return Sweep(x * shrink, y * shrink, shrink, inset=self.inset)

    def most_shrink(self, pen: Point, ink: Edges, box: Point) -> float:
        """A round number that is no less than the shape's `shrink`, so that most shapes have the same."""
        return 1 - 1 / math.ceil(1 / (1 - self.placed(pen, ink, box).shrink))

    @property
    def length(self) -> float:
        """The furthest that any point moves."""
        return self.depth + math.hypot(self.x, self.y)


class Part(NamedTuple):
    """The shape, grown, swept and moved."""

    grow: float = 0.0
    dx: float = 0.0
    dy: float = 0.0
    miter_limit: float = 0.0
    """As in SVG, where 1 bevels every corner. With 0 they are round."""
    sweep: Sweep | None = None

    @property
    def margins(self) -> Edges:
        """How far it can lie beyond the shape, to the left, above, to the right and below."""
        out, dx, dy = max(self.grow, 0) * max(self.miter_limit, 1), self.dx, self.dy
        if not self.sweep:
            return out - dx, out - dy, out + dx, out + dy
        x, y, out = self.sweep.x, self.sweep.y, out + self.sweep.depth
        return out - dx - min(x, 0), out - dy - min(y, 0), out + dx + max(x, 0), out + dy + max(y, 0)


class Inner(NamedTuple):
    """Shading inside. A shadow is moved by (x, y); a bevel's light comes from there, at its width.

    A sweep's sides are lit from that direction.
    """

    kind: Literal["shadow", "bevel", "sides"]
    x: float = 0.0
    y: float = 0.0


class BakeKey(NamedTuple):
    """With a shape, its size and a zoom, it decides every texel of a field."""

    parts: tuple[Part, ...] = (Part(),)
    """The field shows their union."""
    hollow: float | None = None
    """Where given, the shape grown by this much is cut out."""
    sigma: float = 0.0
    strength: float = 1.0
    inner: Inner | None = None
    colors: bool = False
    """A colour glyph or picture keeps its own colours."""
    pixel: bool = False
    slack: float = 0.0
    """Screen pixels by which a quad may move the edge of this field, either way."""
    blur: float = 0.0
    """The sigma of a blur of the finished layer, which an effect asks for."""

    def grown(self, by: float) -> "BakeKey":
        return (
            self._replace(parts=tuple(part._replace(grow=part.grow + by) for part in self.parts))
            if by
            else self
        )

    def shrunk(self, shrinks: Mapping[Sweep, float]) -> "BakeKey":
        sweeps: dict[Sweep | None, Sweep] = {each: each._replace(shrink=shrinks[each]) for each in shrinks}
        return self._replace(parts=tuple(p._replace(sweep=sweeps.get(p.sweep, p.sweep)) for p in self.parts))

    @property
    def rounded(self) -> "BakeKey":
        return self._replace(parts=tuple(part._replace(miter_limit=0.0) for part in self.parts))

    @property
    def shades_sides(self) -> bool:
        return self.inner is not None and self.inner.kind == "sides"

    @property
    def converges(self) -> bool:
        """Whether it has a vanishing point, so that a shape's field depends on where the shape lies."""
        return any(part.sweep and part.sweep.toward for part in self.parts)

    def blurred(self, sigma: float) -> "BakeKey":
        return self._replace(blur=sigma) if sigma else self

    @property
    def tail(self) -> float:
        """How far the blur carries any ink."""
        return self.sigma and 1 + self.sigma * (3.3 + 0.3 * math.log2(max(self.strength, 1)))

    @property
    def fringe(self) -> float:
        """How far its blurs carry ink outward."""
        return (0 if self.inner else self.tail) + (self.blur and 1 + 3.3 * self.blur)

    @property
    def margins(self) -> Edges:
        """How far the ink can lie beyond the shape's, to the left, above, to the right and below."""
        (left, top, right, bottom), tail = margins_of(self.parts), self.fringe
        return left + tail, top + tail, right + tail, bottom + tail


@lru_cache(maxsize=256)
def margins_of(parts: tuple[Part, ...]) -> Edges:
    left, top, right, bottom = map(max, zip(*[part.margins for part in parts], strict=True))
    return left, top, right, bottom
