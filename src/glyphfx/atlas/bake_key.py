"""What to bake from a shape. Lengths are in pixels at the glyph's own size."""

import math
from typing import Literal, NamedTuple

from glyphfx.geometry import Edges


class Part(NamedTuple):
    """The shape, grown and moved."""

    grow: float = 0.0
    dx: float = 0.0
    dy: float = 0.0


class Inner(NamedTuple):
    """Shading inside. A shadow is moved by (x, y); a bevel's light comes from there, at its width."""

    kind: Literal["shadow", "bevel"]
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

    def grown(self, by: float) -> "BakeKey":
        return (
            self._replace(parts=tuple(part._replace(grow=part.grow + by) for part in self.parts))
            if by
            else self
        )

    @property
    def tail(self) -> float:
        """How far the blur carries any ink."""
        return self.sigma and 1 + self.sigma * (3.3 + 0.3 * math.log2(max(self.strength, 1)))

    @property
    def margins(self) -> Edges:
        """How far the ink can lie beyond the shape's, to the left, above, to the right and below."""
        tail = 0 if self.inner else self.tail
        left, top, right, bottom = (
            tail + max(max(part.grow, 0) + x * part.dx + y * part.dy for part in self.parts)
            for x, y in ((-1, 0), (0, -1), (1, 0), (0, 1))
        )
        return left, top, right, bottom
