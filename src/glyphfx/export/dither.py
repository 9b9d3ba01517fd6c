"""Alpha as GIF has it: each pixel is opaque or clear."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.export.pixels import Pixels, bounds

Alpha = NDArray[np.uint8]

_OPAQUE, _NEARLY_OPAQUE, _STRONG, _CLEAR = 254, 240, 160, 16


def _bayer(side: int) -> NDArray[np.int_]:
    if side == 1:
        return np.zeros((1, 1), int)
    quarter = 4 * _bayer(side // 2)
    return np.block([[quarter, quarter + 2], [quarter + 3, quarter + 1]])


_THRESHOLDS = (_bayer(8) * 4 + 2).astype(np.uint8)


def shown(pixels: Pixels) -> NDArray[np.bool_]:
    """The pixels that become opaque. A translucent area keeps its mean, by a pattern fixed to the frame.

    The rim of an opaque shape is not dithered: each pixel goes to the shape or to what lies around it.
    """
    alpha = np.ascontiguousarray(pixels[..., 3])
    result: NDArray[np.bool_] = alpha == 255
    if result.all():
        return result
    rows, columns = (slice(max(side.start - 1, 0) // 8 * 8, side.stop + 1) for side in bounds(alpha))
    alpha = alpha[rows, columns]
    rim = _rim(alpha)
    around = np.minimum(_greatest(alpha * ~rim, 2), alpha)
    height, width = alpha.shape
    thresholds = np.tile(_THRESHOLDS, (height // 8 + 1, width // 8 + 1))[:height, :width]
    result[rows, columns] = (around >= thresholds) | (rim & (alpha - around >= ~alpha))
    return result


def _rim(alpha: Alpha) -> NDArray[np.bool_]:
    """Opaque shapes with their antialiased edges, and strokes that are too thin to cover any pixel fully."""
    least, most = ~_greatest(~alpha, 1), _greatest(alpha, 1)
    nearby = _greatest(most, 2)
    hairline = (nearby >= _STRONG) & (_greatest(least, 2) < _STRONG // 4)
    return (most >= _OPAQUE) | ((least < _CLEAR) & (nearby >= _NEARLY_OPAQUE)) | hairline


def _greatest(alpha: Alpha, radius: int) -> Alpha:
    """The greatest value in the square around each pixel."""
    for _ in range(radius):
        across = alpha.copy()
        np.maximum(across[:, 1:], alpha[:, :-1], out=across[:, 1:])
        np.maximum(across[:, :-1], alpha[:, 1:], out=across[:, :-1])
        alpha = across.copy()
        np.maximum(alpha[1:], across[:-1], out=alpha[1:])
        np.maximum(alpha[:-1], across[1:], out=alpha[:-1])
    return alpha
