"""Where each character's ink can go. Short texts whose characters have the same boxes share the work."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.sweeping import sweep
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.geometry import Edges, PixelBox

_OUTWARD = np.array([-1, -1, 1, 1])
_STEPS = 8  # to the em


class Reach(NamedTuple):
    boxes: NDArray[np.float64]
    """For each character."""
    whole: Edges


def reach_of(swept: NDArray[np.float64], count: int, whole: PixelBox) -> Reach:
    """From a batch's swept edges and ink box."""
    x, y, width, height = whole
    return Reach(_united(swept, count), (x, y, x + width, y + height))


def shared_reach(animation: TextAnimation, edges: NDArray[np.float64], size: float) -> Reach:
    """For a text that `is_generic`. Each character's ink is taken to overhang its box as far as any does."""
    boxes, step = animation.rest[1][:, ::2].copy().view(float), size / _STEPS
    overhang = step * np.ceil(np.fmax.reduce((edges - boxes) * _OUTWARD) / step)
    return animation.timed.derived(overhang.tobytes(), lambda: _swept(animation, boxes + overhang * _OUTWARD))


def _swept(animation: TextAnimation, boxes: NDArray[np.float64]) -> Reach:
    boxes = _united(sweep(animation, boxes), len(boxes))
    left, top, right, bottom = _united(boxes, 1)[0].tolist()
    return Reach(boxes, (left, top, right, bottom))


def _united(blocks: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    """Of blocks of `count` boxes."""
    blocks = blocks.reshape(-1, count, 4)
    united: NDArray[np.float64] = np.fmax.reduce(blocks * _OUTWARD) * _OUTWARD
    return united
