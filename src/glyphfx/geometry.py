"""Points, boxes and anchors. Units are pixels, with y down."""

import math
from collections.abc import Sequence
from functools import lru_cache
from numbers import Real
from typing import Any, Literal, get_args

from glyphfx.errors import StyleError, did_you_mean

Point = tuple[float, float]
Size = tuple[float, float]
Pair = Any
"""Two numbers as a user gives them: a tuple, a list, an array or a pygame Vector2."""
Scale = Any
"""One number, or a `Pair`."""

Box = tuple[float, float, float, float]
"""x, y, width and height."""
PixelBox = tuple[int, int, int, int]
Edges = tuple[float, float, float, float]
"""Left, top, right and bottom."""
PixelEdges = tuple[int, int, int, int]

AnchorName = Literal[
    "topleft", "midtop", "topright",
    "midleft", "center", "midright",
    "bottomleft", "midbottom", "bottomright",
    "baseline",
]  # fmt: skip
Anchor = AnchorName | Point
"""A name, or fractions of a box's width and height."""
ANCHORS: tuple[AnchorName, ...] = get_args(AnchorName)
_FRINGE = 0.75
_SHARES = {name: (number % 3 / 2, number // 3 / 2) for number, name in enumerate(ANCHORS[:9])}


def checked_anchor(anchor: Any) -> Anchor:
    if not isinstance(anchor, str):
        return _fractions(anchor)
    if anchor not in ANCHORS:
        hint = did_you_mean(anchor, ANCHORS)
        raise StyleError(f"the anchor {anchor!r} is not one of {', '.join(ANCHORS)}{hint}")
    return anchor


def _fractions(anchor: Any) -> Point:
    try:
        across, down = anchor
        if all(isinstance(each, Real) and math.isfinite(each) for each in (across, down)):
            return float(across), float(down)
    except (TypeError, ValueError, OverflowError):
        pass
    raise StyleError(f"the anchor {anchor!r} is neither a name such as 'center' nor a pair of fractions")


class Anchors(dict[Anchor, Point]):
    """Where each anchor lies in a box whose first line starts at `baseline`. A name is worked out once."""

    def __init__(self, size: Size, baseline: Point) -> None:
        self.size, self["baseline"] = size, baseline

    def __missing__(self, anchor: Anchor) -> Point:
        if isinstance(anchor := checked_anchor(anchor), tuple):  # not kept, since there is no end to them
            return anchor[0] * self.size[0], anchor[1] * self.size[1]
        across, down = _SHARES[anchor]
        point = self[anchor] = across * self.size[0], down * self.size[1]
        return point

    def shares_of(self, point: Point) -> Point:
        """The fractions of its width and height at which a point lies."""
        width, height = self.size
        return point[0] / width if width else 0, point[1] / height if height else 0


shared_anchors = lru_cache(maxsize=256)(Anchors)
"""A crowd of texts has few sizes, and is drawn sooner if their anchors stay in the processor's cache."""


def pixels_under(edges: Edges) -> PixelBox:
    """The whole pixels that ink within these edges can touch, with its anti-aliasing and its snapping."""
    left, top, right, bottom = edges
    x, y = math.floor(left - _FRINGE), math.floor(top - _FRINGE)
    return x, y, math.ceil(right + _FRINGE) - x, math.ceil(bottom + _FRINGE) - y


def enclosing(boxes: Sequence[Box]) -> PixelBox:
    left, top = (math.floor(min(box[side] for box in boxes)) for side in (0, 1))
    right, bottom = max(x + width for x, _, width, _ in boxes), max(y + height for _, y, _, height in boxes)
    return left, top, math.ceil(right) - left, math.ceil(bottom) - top


def intersection(a: PixelEdges, b: PixelEdges) -> PixelEdges:
    """Every clip needs it twice, and `min` and `max` are slow to call."""
    return (
        a[0] if a[0] > b[0] else b[0],
        a[1] if a[1] > b[1] else b[1],
        a[2] if a[2] < b[2] else b[2],
        a[3] if a[3] < b[3] else b[3],
    )
