"""A picture in memory, and where its ink is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""(H, W, 4) RGBA with straight alpha."""

_PACKED = np.dtype("<u4")
_BLEED = 3  # pixels


def packed(pixels: Pixels) -> NDArray[np.uint32]:
    """Each pixel as one 32-bit number, red in its low byte."""
    return np.ascontiguousarray(pixels).view(_PACKED)[..., 0]


def bounds(mask: NDArray[Any]) -> tuple[slice, slice]:
    """The rows and columns of the smallest box around what is not zero; the first pixel when nothing is."""
    rows = np.flatnonzero(mask.any(axis=1))
    if not rows.size:
        return slice(0, 1), slice(0, 1)
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(mask[top:bottom].any(axis=0))
    return slice(top, bottom), slice(int(columns[0]), int(columns[-1]) + 1)


def bleed(pixels: Pixels) -> Pixels:
    """Give clear pixels near the ink its colour. Filtering would mix their black into every edge."""
    pixels = pixels.copy()
    box = (slice(max(side.start - _BLEED, 0), side.stop + _BLEED) for side in bounds(pixels[..., 3]))
    ink = packed(pixels)[*box]
    for view in [ink, ink[::-1], ink.T, ink.T[::-1]] * _BLEED:
        np.copyto(view[1:], view[:-1] & 0xFFFFFF, where=view[1:] == 0)
    return pixels
