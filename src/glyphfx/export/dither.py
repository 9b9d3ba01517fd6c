"""Alpha as GIF has it: each pixel is opaque or clear."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from glyphfx.export.pixels import Pixels, packed

Alpha = NDArray[np.uint8]
"""Rows laid end to end, with a clear margin around them. NumPy is several times as fast on one long row."""

_OPAQUE, _NEARLY_OPAQUE, _STRONG, _FAINT, _CLEAR = 254, 240, 160, 40, 16
_MARGIN = 4


def dithered(pixels: Pixels) -> Pixels:
    """With an alpha of 0 or 255. A translucent area keeps its mean, by a pattern fixed to the frame.

    The rim of an opaque shape is not dithered: each pixel goes to the shape or to what lies around it.
    """
    height, width = pixels.shape[:2]
    padded = np.zeros((height + 2 * _MARGIN, pitch := width + _MARGIN), np.uint8)
    (given := padded[_MARGIN:-_MARGIN, :width])[:] = pixels[..., 3]
    if given[0, 0] == 255 == given.min():
        return pixels
    alpha = padded.ravel()
    rim = _rim(alpha, pitch)
    around = np.minimum(_spread(np.maximum, alpha * ~rim, pitch, 2), alpha)
    shown = (around >= _thresholds(*padded.shape)) | (rim & (alpha - around >= ~alpha))
    result = packed(pixels) | 0xFF000000
    result *= shown.reshape(padded.shape)[_MARGIN:-_MARGIN, :width]
    return result[..., None].view(np.uint8)


def _rim(alpha: Alpha, pitch: int) -> NDArray[np.bool_]:
    """Opaque shapes with their antialiased edges, and strokes that are too thin to cover any pixel fully."""
    least, most = _spread(np.minimum, alpha, pitch, 1), _spread(np.maximum, alpha, pitch, 1)
    nearby = _spread(np.maximum, most, pitch, 2)
    hairline = (nearby >= _STRONG) & (_spread(np.maximum, least, pitch, 2) < _FAINT)
    return (most >= _OPAQUE) | ((least < _CLEAR) & (nearby >= _NEARLY_OPAQUE)) | hairline


def _spread(pick: np.ufunc, alpha: Alpha, pitch: int, radius: int) -> Alpha:
    """The least or the greatest value within 1 or 2 pixels of each."""
    result, start = np.zeros(len(alpha), np.uint8), radius * (pitch + 1)
    for step in (1, pitch):
        for shift in (step, radius * step, step)[: radius + 1]:
            alpha = pick(alpha[:-shift], alpha[shift:])
    result[start:-start] = alpha
    return result


@lru_cache(maxsize=1)
def _thresholds(height: int, width: int) -> Alpha:
    """Bayer's pattern of 8 by 8."""
    tile = np.zeros((1, 1), np.uint8)
    for _ in range(3):
        tile = np.block([[4 * tile, 4 * tile + 2], [4 * tile + 3, 4 * tile + 1]])
    return np.tile(4 * tile + 2, (height // 8 + 1, width // 8 + 1))[:height, :width].ravel()
