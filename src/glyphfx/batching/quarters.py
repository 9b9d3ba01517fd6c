"""A rectangle whose size moves is drawn as overlapping copies of a smaller one, which lie in its corners.

One field then serves many sizes. Each copy has the whole rectangle's coverage near its own corner, and no
more than that elsewhere, so the greatest of their coverages is the whole's.
"""

import math
from functools import lru_cache
from itertools import product

import numpy as np

from glyphfx.fonts.paths import rect_path
from glyphfx.geometry import Size
from glyphfx.layout.layout import Layout, one_glyph

_FRINGE = 2  # pixels, for anti-aliasing
_rect = lru_cache(maxsize=256)(rect_path)


def quartered(size: Size, radius: float, influence: float, moves: tuple[bool, bool]) -> Layout:
    """`influence` is as in a `LayerPlan`, and `moves` says which of the width and the height do."""
    (width, height), radius = size, min(radius, size[0] / 2, size[1] / 2)
    overlap = 2 * (radius + influence + _FRINGE)
    across, down = (_side(side, overlap) if each else side for side, each in zip(size, moves, strict=True))
    source = _rect((across, down), radius)
    layout = one_glyph(source, source.ink, size, source.em)
    corners = list(product(sorted({0, width - across}), sorted({0, height - down})))
    glyphs = np.frombuffer(bytearray(layout.glyphs.tobytes() * len(corners)), layout.glyphs.dtype)
    glyphs["x"], glyphs["y"] = zip(*corners, strict=True)
    return layout._replace(glyphs=glyphs)


def _side(length: float, overlap: float) -> float:
    """A round length, of which two overlap enough; by a quarter too, which lasts when they are shrunk."""
    least = (length + max(overlap, length / 4)) / 2
    if length - least < 1 / 4:
        return length
    step = 2.0 ** math.floor(math.log2(min(length - least, length / 8)))
    return math.ceil(least / step) * step
