"""A user's arrays, which give a value for each of many things or one for them all."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.style.color import rgba


def points(positions: Any) -> NDArray[Any]:
    given = np.asarray(positions)
    if not given.size:
        return given.reshape(-1, 2)
    if given.ndim != 2 or given.shape[1] != 2:
        raise ValueError(f"positions have the shape (N, 2), not {given.shape}")
    return given


def packed_colors(colors: Any) -> NDArray[np.uint32]:
    """From one colour, a list of them, or rows of integers."""
    given = _channels(colors)
    channels = np.full((*given.shape[:-1], 4), 255, np.uint8)
    channels[..., : given.shape[-1]] = given
    return channels.view(np.uint32)[..., 0]


def _channels(colors: Any) -> NDArray[np.integer[Any]]:
    if isinstance(colors, list | tuple) and (not colors or str in map(type, colors)):
        return _one_by_one(colors)
    try:
        given = np.asarray(colors)
    except ValueError:  # only some of them have an alpha
        return _one_by_one(colors)
    if given.ndim == 1 and given.dtype.kind == "U":
        return _one_by_one(given.tolist())
    given = np.asarray(rgba(colors)) if given.ndim < 2 else given
    if (
        given.dtype.kind not in "iu"
        or given.shape[-1] not in (3, 4)
        or (given.dtype != np.uint8 and (given.astype(np.uint8) != given).any())
    ):
        raise ValueError("colors are one colour, a list of N, or (N, 3 or 4) integers in 0..255")
    return given


def _one_by_one(colors: Any) -> NDArray[np.uint8]:
    return np.array([rgba(color) for color in colors], np.uint8).reshape(-1, 4)
