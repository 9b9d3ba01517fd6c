"""A rectangle whose size moves is drawn as overlapping copies of a smaller one, which lie in its corners.

One field then serves many sizes. Each copy has the whole rectangle's coverage near its own corner, and no
more than that elsewhere, so the greatest of their coverages is the whole's.
"""

import math
from functools import lru_cache
from itertools import product

import numpy as np

from glyphfx.fonts.paths import PathSource, rounded_box
from glyphfx.geometry import Size
from glyphfx.layout.layout import Layout, one_glyph

_FRINGE = 2  # pixels, for anti-aliasing
_EM_STEP, _LARGE_EM = 8, 128  # pixels


def quartered(size: Size, radius: float, influence: float, moves: tuple[bool, bool]) -> Layout:
    """`influence` is as in a `LayerPlan`, and `moves` says which of the width and the height do."""
    (width, height), radius = size, min(radius, size[0] / 2, size[1] / 2)
    overlap = 2 * (radius + influence + _FRINGE)
    across, down = (_side(side, overlap) if each else side for side, each in zip(size, moves, strict=True))
    source = _rect(across, down, radius, _em(max(size)))
    layout = one_glyph(source, source.ink, size, source.em)
    corners = list(product(sorted({0, width - across}), sorted({0, height - down})))
    glyphs = np.frombuffer(bytearray(layout.glyphs.tobytes() * len(corners)), layout.glyphs.dtype)
    glyphs["x"], glyphs["y"] = zip(*corners, strict=True)
    return layout._replace(glyphs=glyphs)


@lru_cache(maxsize=256)
def _rect(width: float, height: float, radius: float, em: float) -> PathSource:
    return PathSource(rounded_box(0, width, height, (radius, radius)), (width, height), em)


def _em(length: float) -> float:
    """A round one near the whole's, since that decides how finely a shape is baked and sampled."""
    if length > _LARGE_EM:
        return float(2 ** math.ceil(math.log2(length)))
    return max(math.ceil(length / _EM_STEP), 1) * _EM_STEP


def _side(length: float, overlap: float) -> float:
    """A round length, of which two overlap enough; by a quarter too, which lasts when they are shrunk."""
    least = (length + max(overlap, length / 4)) / 2
    if length - least < 1 / 4:
        return length
    step = 2.0 ** math.floor(math.log2(min(length - least, length / 8)))
    return math.ceil(least / step) * step
