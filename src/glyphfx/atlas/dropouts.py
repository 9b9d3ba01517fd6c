"""Dropout control for pixel styles: a stroke that passes between pixel centres still leaves a pixel."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.atlas.grid import distances, whole_lanes
from glyphfx.atlas.segments import Segments

_LARGEST = 256  # pixels across: a larger shape's strokes are wider than a pixel
_PARALLEL = 0.3  # radians between the two sides of a stroke
_SQUARE = np.array([(0, 0, 1, 0), (1, 0, 1, 1), (1, 1, 0, 1), (0, 1, 0, 0)])

Pixels = NDArray[np.bool_]


def with_dropouts(segments: Segments, size: float) -> Segments:
    """The shape, and a square for each pixel that it would lose. Its outlines and shadows then follow."""
    edges = segments * np.float32(size)
    if not len(edges) or abs(edges - edges.round()).max() < 0.01:
        return segments
    corner = np.floor(edges[:, :2].min(axis=0)) - 1
    edges -= np.tile(corner, 2)
    width, height = (np.ceil(edges[:, :2].max(axis=0)) + 1).astype(int).tolist()
    if max(width, height) > _LARGEST:
        return segments
    lit = distances(segments, size, (int(corner[0]), int(corner[1]), whole_lanes(width), height), 1) >= 0

    areas = edges[:, 0] * edges[:, 3] - edges[:, 1] * edges[:, 2]
    clockwise = areas.sum() > 0
    shown = lit | _thin_strokes(edges, lit)
    shown |= _thin_strokes(edges[:, [1, 0, 3, 2]], lit.T).T
    _add_dots(edges, areas if clockwise else -areas, shown)

    places = np.argwhere(shown & ~lit)[:, ::-1] + corner
    squares = np.tile(places, 2)[:, None] + (_SQUARE if clockwise else _SQUARE[:, [2, 3, 0, 1]])
    return np.concatenate([segments, squares.reshape(-1, 4) / size], dtype=np.float32)


def _thin_strokes(edges: Segments, lit: Pixels) -> Pixels:
    """Along each row, the nearest pixel to any ink that lies between two unlit centres."""
    x0, y0, x1, y1 = edges.T
    centres = np.arange(len(lit))[:, None] + 0.5
    rows, at = np.nonzero((y0 > centres) != (y1 > centres))
    xs = x0[at] + (rows + 0.5 - y0[at]) * (x1[at] - x0[at]) / (y1[at] - y0[at])
    order = np.lexsort((xs, rows))
    rows, enter, leave = rows[order[::2]], xs[order[::2]], xs[order[1::2]]
    middles = (enter + leave) / 2
    before, columns = (middles - 0.5).astype(int), (middles + 1e-3).astype(int)
    lost = (leave - enter > 0.01) & ~(lit[rows, before] | lit[rows, before + 1])
    found = np.zeros_like(lit)
    found[rows[lost], columns[lost]] = True

    # The pointed or round tip of a stroke that shows already would be a stray pixel.
    (lit_above, lit_below), (above, below) = _neighbours(lit), _neighbours(lit | found)
    found &= ~(lit_above & ~below) & ~(lit_below & ~above)
    slants = np.arctan((x1[at] - x0[at]) / (y1[at] - y0[at]))[order]
    even = lost & (abs(slants[::2] - slants[1::2]) < _PARALLEL)
    found[rows[even], columns[even]] = True
    return found


def _neighbours(pixels: Pixels) -> tuple[Pixels, Pixels]:
    """Whether any of the three pixels above each is set, and any of the three below."""
    wide = np.zeros((len(pixels) + 2, pixels.shape[1]), bool)
    wide[1:-1, 1:-1] = pixels[:, :-2] | pixels[:, 1:-1] | pixels[:, 2:]
    return wide[:-2], wide[2:]


def _add_dots(edges: Segments, areas: NDArray[np.float32], shown: Pixels) -> None:
    """A dot can miss every row and every column of centres."""
    firsts = np.flatnonzero(np.append(True, (edges[1:, :2] != edges[:-1, 2:]).any(axis=1)))
    lows, highs = np.minimum.reduceat(edges[:, :2], firsts), np.maximum.reduceat(edges[:, :2], firsts)
    dots = (np.add.reduceat(areas, firsts) > 0.02) & ((highs - lows).max(axis=1) < 1.5)
    for (left, top), (right, bottom) in zip(lows[dots].tolist(), highs[dots].tolist(), strict=True):
        if not shown[int(top + 0.01) : int(bottom + 0.99), int(left + 0.01) : int(right + 0.99)].any():
            shown[int((top + bottom) / 2), int((left + right) / 2)] = True
