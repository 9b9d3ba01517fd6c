"""Alpha as GIF has it: each pixel is opaque or clear."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from glyphfx.export.pixels import Pixels, is_solid, writable
from glyphfx.native.library import kernels
from glyphfx.native.memory import LANES

_MARGIN = 3  # rows; the kernel looks two away, and then to the left


def dithered(pixels: Pixels) -> Pixels:
    """With an alpha of 0 or 255. A translucent area keeps its mean, by a pattern fixed to the frame.

    The rim of an opaque shape is not dithered: each pixel goes to the shape or to what lies around it.
    """
    if is_solid(pixels):
        return pixels
    (height, width), result = pixels.shape[:2], np.zeros(pixels.shape, np.uint8)
    pitch = (width + 2 * LANES - 1) & -LANES
    planes = np.zeros((4, height + 2 * _MARGIN, pitch), np.uint8)
    kernels.dither(writable(pixels), result, width, height, planes, pitch, _MARGIN, _thresholds())
    return result


@cache
def _thresholds() -> NDArray[np.uint8]:
    """Bayer's pattern of 8 by 8, repeated across a vector."""
    tile = np.zeros((1, 1), np.uint8)
    for _ in range(3):
        tile = np.block([[4 * tile, 4 * tile + 2], [4 * tile + 3, 4 * tile + 1]])
    return np.tile(np.roll(4 * tile + 2, 4, axis=0), (1, LANES // 8))
