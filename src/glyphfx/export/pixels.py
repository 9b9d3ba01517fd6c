"""A picture in memory, and where its ink is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.native.library import kernels

Pixels = NDArray[np.uint8]
"""(H, W, 4) RGBA with straight alpha."""

_PACKED = np.dtype("<u4")
_BLEED = 3  # pixels


def packed(pixels: Pixels) -> NDArray[np.uint32]:
    """Each pixel as one 32-bit number, red in its low byte."""
    return np.ascontiguousarray(pixels).view(_PACKED)[..., 0]


def writable(pixels: Pixels) -> Pixels:
    """As a kernel takes them, even to read. They are copied only if they must be."""
    return np.require(pixels, requirements=["C", "W"])


def is_solid(pixels: Pixels) -> bool:
    """Whether every pixel is opaque."""
    return bool(pixels[0, 0, 3] == 255 == packed(pixels).min() >> 24)


def bounds(mask: NDArray[Any]) -> tuple[slice, slice]:
    """The rows and columns of the smallest box around what is not zero; the first pixel when nothing is."""
    rows = np.flatnonzero(mask.max(axis=1))
    if not rows.size:
        return slice(0, 1), slice(0, 1)
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(mask[top:bottom].max(axis=0))
    return slice(top, bottom), slice(int(columns[0]), int(columns[-1]) + 1)


def bleed(pixels: Pixels) -> Pixels:
    """Give clear pixels near the ink its colour. Filtering would mix their black into every edge."""
    if is_solid(pixels):
        return pixels
    whole = packed(pixels := pixels.copy())
    rows, columns = (slice(max(side.start - _BLEED, 0), side.stop + _BLEED) for side in bounds(whole))
    (height, width), pitch = whole[rows, columns].shape, whole.shape[1]
    corner, spare = whole.ravel()[rows.start * pitch + columns.start :], np.empty(width, _PACKED)
    for _ in range(_BLEED):
        kernels.bleed(corner, pitch, width, height, spare)
    return pixels
