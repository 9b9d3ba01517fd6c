"""Styles side by side, each on a dark and a light ground."""

import math
from collections.abc import Sequence

import numpy as np

from glyphfx.canvas import Canvas
from glyphfx.export.pixels import Pixels
from glyphfx.limits import check_picture
from glyphfx.text import Text

GROUNDS = (27, 27, 38, 255), (244, 241, 234, 255)
_PADDING = 12
_MOMENT = 0.6  # seconds; a style's own effects are part of its look, and may leave no trace on its still


def contact_sheet(samples: Sequence[Text], columns: int, labels: Sequence[Text] = ()) -> Pixels:
    """Samples in a grid, each under its label. The grid is drawn on each ground, side by side."""
    em = max(sample.style.size for sample in samples)
    width = math.ceil(max(text.size[0] for text in [*samples, *labels]) + 0.4 * em) + 2 * _PADDING
    heading = math.ceil(max((label.size[1] for label in labels), default=0))
    height = heading + math.ceil(max(sample.size[1] for sample in samples) + 0.2 * em) + _PADDING
    shape = math.ceil(len(samples) / columns) * height + 2 * _PADDING, min(columns, len(samples)) * width, 4
    check_picture(len(GROUNDS) * shape[1], shape[0])
    tops = [(i % columns * width + width // 2, i // columns * height + _PADDING) for i in range(len(samples))]
    halves = [np.full(shape, ground, np.uint8) for ground in GROUNDS]
    for half in halves:
        with Canvas(half) as canvas:
            for sample, (x, y) in zip(samples, tops, strict=True):
                t = _MOMENT if sample.style.effects and sample.duration <= 1 else None
                canvas.draw(sample, (x, y + (heading + height) // 2), t=t, anchor="center")
            for label, top in zip(labels, tops, strict=False):
                canvas.draw(label, top, anchor="midtop")
    return np.hstack(halves)
