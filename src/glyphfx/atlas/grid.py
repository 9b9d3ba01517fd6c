"""Grids of float32 samples: distances, coverage and blurs. A grid's width is a multiple of `LANES`."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from glyphfx.atlas.segments import Segments
from glyphfx.geometry import PixelBox
from glyphfx.native.library import kernels
from glyphfx.native.memory import LANES
from glyphfx.native.records.draw_list import Bounds

Grid = NDArray[np.float32]


def whole_lanes(count: float) -> int:
    return math.ceil(count / LANES) * LANES


def distances(
    segments: Segments, scale: float, box: PixelBox, band: float, area: Segments | None = None
) -> Grid:
    """Signed distances in texels to `segments * scale`: positive inside, and capped at `band`.

    Below the cap, a texel's value is the same in any box. The inside is that of `area`, if it is given.
    """
    left, top, width, height = box
    grids = np.empty((2, height + 1, width), np.float32)
    area = segments if area is None else area
    kernels.distances(segments, len(segments), area, len(area), scale, band, grids, left, top, width, height)
    result: Grid = grids[0, :-1]
    return result


def coverage_of(distances: Grid, factor: int = 1) -> Grid:
    """The mean coverage of each block of `factor` by `factor` distances, which are overwritten."""
    height, width = distances.shape[0] // factor, distances.shape[1] // factor
    result = np.empty((height, width), np.float32)
    kernels.cover(distances, factor, result, width, height)
    return result


def blur(grid: Grid, sigma: float) -> Grid:
    """A Gaussian blur, with nothing beyond the grid's top and bottom. Its sides must be empty."""
    if sigma < 0.2:
        return grid
    weights = _gaussian(sigma)
    radius, (height, width) = len(weights) // 2, grid.shape
    grids = np.zeros((2, height + 2 * radius, width), np.float32)
    result: Grid = grids[0, radius:-radius]
    result[:] = grid
    kernels.blur(grids, width, height, weights, radius)
    return result


@lru_cache(maxsize=64)
def _gaussian(sigma: float) -> Grid:
    radius = math.ceil(3.5 * sigma)
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    return np.asarray(weights / weights.sum(), np.float32)


def trim(grid: Grid, least: float) -> Bounds:
    """Clears the grid's border, and gives the columns and rows just outside all values of `least` or more."""
    kernels.trim(grid, grid.shape[1], grid.shape[0], least, ink := Bounds())
    return ink
