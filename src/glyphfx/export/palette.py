"""One palette for a whole GIF, so that nothing flickers and a colour that shows only once is not lost."""

import heapq
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from glyphfx.export.pixels import Pixels, writable
from glyphfx.native.library import kernels

Colors = NDArray[np.uint32]
"""RGB as one number, red in its low byte."""
Histogram = tuple[Colors, NDArray[np.float64]]
"""Distinct colours, and how many pixels have each."""
Points = NDArray[np.float32]
"""Colours as rows of R, G and B, weighted by `_SENSITIVITY`."""

CLEAR = 0
"""The index of transparency."""
MOST_COLORS = 255
_OUTLIERS = 1 / 16  # the share of entries that are kept for the colours with the largest error, however rare
_RGB = 0xFFFFFF
_SENSITIVITY = np.array([0.55, 0.75, 0.4], np.float32)  # how much the eye minds an error in R, G and B
_FITTED = 20_000  # a palette is fitted to at most this many colours


def histogram(pixels: Pixels) -> Histogram:
    """Counts the pixels that are opaque in a dithered frame."""
    runs = np.empty(pixels.size // 4, np.uint32)
    runs = runs[: kernels.color_runs(writable(pixels), len(runs), runs)]
    runs.sort()
    colors, firsts = runs >> np.uint32(8), np.ones(len(runs), bool)
    firsts[1:] = colors[1:] != colors[:-1]
    starts = np.flatnonzero(firsts)
    return colors[starts], np.add.reduceat(runs & 0xFF, starts, dtype=np.uint32).astype(np.float64)


class Palette:
    def __init__(self, frames: Iterable[Histogram], size: int = MOST_COLORS) -> None:
        colors, counts = _total(frames)
        chosen = colors if len(colors) <= size else _quantize(colors, counts, size)
        self.rgb = bytes(3) + _channels(chosen).tobytes()
        self._indices = np.zeros(_RGB + 1, np.uint8)  # only the pages that are touched take memory
        self._indices[colors] = _nearest(_points(colors), _points(chosen)) + 1

    def indices(self, pixels: Pixels) -> NDArray[np.uint8]:
        """A frame as indices into `rgb`. It must be one of those that the palette was made from."""
        indices = np.empty(pixels.shape[:2], np.uint8)
        kernels.look_up_colors(writable(pixels), indices.size, self._indices, indices)
        return indices


def _total(frames: Iterable[Histogram]) -> Histogram:
    parts: list[Histogram] = []
    for frame in frames:
        parts.append(frame)
        if len(parts) > 32:
            parts = [_merge(parts)]
    return _merge(parts)


def _merge(parts: list[Histogram]) -> Histogram:
    colors, where = np.unique(np.concatenate([colors for colors, _ in parts]), return_inverse=True)
    return colors, np.bincount(where, np.concatenate([counts for _, counts in parts])).astype(np.float64)


def _quantize(colors: Colors, counts: NDArray[np.float64], size: int) -> Colors:
    """Cluster the colours by splitting along the axis of most variance, then refine by k-means."""
    # Flat areas, such as a face or the background, keep their exact colours.
    flat, outliers = colors[counts > counts.sum() / max(size // 5 - 1, 3)], round(size * _OUTLIERS)
    weights = np.sqrt(counts)  # edges and gradients have few pixels of each colour, and matter more
    if len(colors) > _FITTED:
        _, first, cell = np.unique(colors & 0xFCFCFC, return_index=True, return_inverse=True)
        points = _means(_points(colors), weights, cell, len(first))
        weights = np.bincount(cell, weights)
    else:
        points = _points(colors)
    centres = _split(points, weights, size - outliers - len(flat))
    for _ in range(2):
        used, cluster = np.unique(_nearest(points, centres), return_inverse=True)
        centres = _means(points, weights, cluster, len(used))
    centres = _with_outliers(points, centres, outliers)
    red, green, blue = np.rint(centres / _SENSITIVITY).clip(0, 255).astype(np.uint32).T
    return np.union1d(flat, red | green << 8 | blue << 16).astype(np.uint32)


def _split(points: Points, weights: NDArray[np.float64], count: int) -> Points:
    def part(members: NDArray[np.intp]) -> tuple[float, int, NDArray[np.intp], NDArray[np.bool_], Points]:
        inside, weight = points[members], weights[members]
        mean = weight @ inside / weight.sum()
        spread = weight @ (inside - mean) ** 2
        axis = spread.argmax()
        return -float(spread.sum()), int(members[0]), members, inside[:, axis] > mean[axis], mean

    parts = [part(np.arange(len(points)))]
    while len(parts) < count and parts[0][0] < -1e-3:
        _, _, members, above, _ = heapq.heappop(parts)
        heapq.heappush(parts, part(members[above]))
        heapq.heappush(parts, part(members[~above]))
    return np.array([mean for *_, mean in parts], np.float32)


def _with_outliers(points: Points, centres: Points, count: int) -> Points:
    errors = ((points - centres[_nearest(points, centres)]) ** 2).sum(axis=1)
    for _ in range(count):
        worst = points[errors.argmax()]
        centres = np.vstack([centres, worst])
        errors = np.minimum(errors, ((points - worst) ** 2).sum(axis=1))
    return centres


def _means(points: Points, weights: NDArray[np.float64], cluster: NDArray[np.intp], count: int) -> Points:
    sums = np.stack([np.bincount(cluster, weights * axis, count) for axis in points.T], axis=1)
    return (sums / np.bincount(cluster, weights, count)[:, None]).astype(np.float32)


def _nearest(points: Points, centres: Points) -> NDArray[np.intp]:
    nearest = np.empty(len(points), np.intp)
    offsets = (centres**2).sum(axis=1) / 2
    for start in range(0, len(points), 256):  # blocks that stay in the cache, and on one BLAS thread
        nearest[start : start + 256] = (offsets - points[start : start + 256] @ centres.T).argmin(axis=1)
    return nearest


def _channels(colors: Colors) -> NDArray[np.uint8]:
    return colors.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]


def _points(colors: Colors) -> Points:
    return np.asarray(_channels(colors) * _SENSITIVITY, np.float32)
