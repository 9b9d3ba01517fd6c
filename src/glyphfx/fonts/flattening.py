"""Curves as straight segments: rows of (x0, y0, x1, y1) that together form closed loops."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.fonts.source import Contours
from glyphfx.geometry import Edges
from glyphfx.native.library import kernels

Segments = NDArray[np.float32]

TOLERANCE = 0.03  # pixels between a curve and its segments


def flatten(contours: Contours, size: float, tangents: bool = False) -> Segments:
    """In em, fine enough to draw at `size` pixels per em.

    With `tangents`, each row has instead the curve's directions at its two ends, or 0 within a curve.
    """
    verbs, points, _ = contours
    return collect(kernels.flatten, 4 * len(verbs), verbs, len(verbs), points, size / TOLERANCE, tangents)


def bounds(points: NDArray[np.float32]) -> Edges | None:
    if not len(points):
        return None
    columns = points.T.copy()
    (left, top), (right, bottom) = (
        np.minimum.reduce(columns, 1).tolist(),
        np.maximum.reduce(columns, 1).tolist(),
    )
    return left, top, right, bottom


def collect(kernel: Callable[..., int], room: int, *arguments: Any) -> Segments:
    """Calls a kernel that counts its segments, until there is room for them all."""
    segments = np.empty((room, 4), np.float32)
    while (count := kernel(*arguments, segments, len(segments))) > len(segments):
        segments = np.empty((count, 4), np.float32)
    return segments[:count]
