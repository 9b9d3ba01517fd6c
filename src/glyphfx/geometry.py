"""Points, boxes and anchors. Units are pixels, with y down."""

from typing import Any, Literal, get_args

from glyphfx.errors import StyleError, did_you_mean

Point = tuple[float, float]
Size = tuple[float, float]
Pair = Any
"""Two numbers as a user gives them: a tuple, a list, an array or a pygame Vector2."""

Box = tuple[float, float, float, float]
"""x, y, width and height."""
PixelBox = tuple[int, int, int, int]
Edges = tuple[float, float, float, float]
"""Left, top, right and bottom."""
PixelEdges = tuple[int, int, int, int]

Anchor = Literal[
    "topleft", "midtop", "topright",
    "midleft", "center", "midright",
    "bottomleft", "midbottom", "bottomright",
    "baseline",
]  # fmt: skip
ANCHORS: tuple[Anchor, ...] = get_args(Anchor)
_SHARES = {name: (number % 3 / 2, number // 3 / 2) for number, name in enumerate(ANCHORS[:9])}


def anchor_point(anchor: Anchor, size: Size, baseline: Point) -> Point:
    """Where an anchor lies in a box of this size, whose first line starts at `baseline`."""
    if not isinstance(anchor, str) or anchor not in ANCHORS:
        hint = did_you_mean(str(anchor), ANCHORS)
        raise StyleError(f"the anchor {anchor!r} is not one of {', '.join(ANCHORS)}{hint}")
    if anchor == "baseline":
        return baseline
    across, down = _SHARES[anchor]
    return across * size[0], down * size[1]


def intersection(a: PixelEdges, b: PixelEdges) -> PixelEdges:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
