"""Bounds on the ink of a text on a path, from those of the straight text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.rest_pose import Column
from glyphfx.animation.sweeping import sweep
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.animation.text_path import TextPath
from glyphfx.batching.boxes import attach_corners, edges_of

_MOST_SAMPLES = 1 << 17
_STRAY = 1.0  # pixels by which a straight piece, or a joined letter, can leave the curve


def edges_on_path(animation: TextAnimation, swept: Column, plates: Sequence[NDArray[np.void]]) -> Column:
    """Boxes that hold all ink at all times. `swept` is as `sweep` gives it."""
    path, chars = animation.path, animation.layout.chars
    assert path
    rows = np.resize(np.arange(len(chars)), len(swept))
    centres = np.tile(np.c_[chars["x"] + chars["w"] / 2, chars["y"] + chars["h"] / 2], 2)
    lows, _, highs, _ = sweep(animation, centres).T
    left, top, right, bottom = swept.T
    # A character turns about its middle, wherever effects have taken that; rules and plates bend.
    turned = _along(path, rows, lows, highs, np.c_[left - highs, top, right - lows, bottom])
    if not (len(animation.layout.rules) or animation.layout.joined):
        rows, swept = rows[:0], swept[:0]
    for each in plates:
        rows, swept = np.r_[rows, each["char"]], np.r_[swept, _swept_plates(animation, each)]
    bent = _along(path, rows, swept[:, 0], swept[:, 2], swept * (0, 1, 0, 1))
    return np.r_[turned, bent + np.multiply(_STRAY, (-1, -1, 1, 1))]


def _swept_plates(animation: TextAnimation, plates: NDArray[np.void]) -> Column:
    edges, count = edges_of(plates), len(animation.layout.chars)
    if animation.moves_chars and len(plates):
        attach_corners(inks := np.full((count, 4), np.nan), animation.layout.chars, plates)
        swept = sweep(animation, inks).reshape(-1, count, 4)
        for box, (first, length) in zip(edges, plates[["char", "id"]].tolist(), strict=True):
            moved = np.vstack([box, *swept[:, first : first + length]])
            box[:] = *np.nanmin(moved[:, :2], axis=0), *np.nanmax(moved[:, 2:], axis=0)
    return edges


def _along(path: TextPath, rows: Column, lefts: Column, rights: Column, boxes: Column) -> Column:
    """What boxes cover as each slides from one x to another. Their own x count from there."""
    inked = np.isfinite(boxes).all(axis=1)
    if not inked.any():
        return np.zeros((0, 4))
    (least, most), length, rows = path.offset_range, path.path.length, rows[inked]
    starts, ends = path.distances(rows, lefts[inked], least), path.distances(rows, rights[inked], most)
    boxes = boxes[inked] - path.stations["baseline"][rows, None] * (0, 1, 0, 1)
    step = length / (len(path.path.points) - 1)
    if np.minimum(ends - starts, length).sum() > _MOST_SAMPLES * step:  # one box then stands for them all
        starts, ends = starts.min(keepdims=True), ends.max(keepdims=True)
        boxes = np.r_[boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)][None]
    # Past the ends of an open path it is straight, and a closed one comes round again.
    firsts, lasts = (
        (starts, np.fmin(ends, starts + length)) if path.path.closed else np.clip((starts, ends), 0, length)
    )
    firsts = np.ceil(firsts / step)
    counts = np.maximum(np.floor(lasts / step) - firsts + 1, 0).astype(int)
    between = (np.arange(counts.sum()) + (firsts - counts.cumsum() + counts).repeat(counts)) * step
    between = np.clip(between, starts.repeat(counts), ends.repeat(counts))
    points, angles = path.points(np.r_[starts, ends, between])
    left, top, right, bottom = np.r_[boxes, boxes, boxes.repeat(counts, axis=0)].T
    corners = points + np.exp(1j * angles) * [x + 1j * y for x in (left, right) for y in (top, bottom)]
    return np.array([[corners.real.min(), corners.imag.min(), corners.real.max(), corners.imag.max()]])
