"""Where a resident text's ink can go. Short texts whose characters have the same boxes share the work."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.sweeping import sweep
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.geometry import Edges

_OUTWARD = np.array([-1, -1, 1, 1])
_STEPS = 8  # to the em


class Reach(NamedTuple):
    boxes: NDArray[np.float64]
    """For each character."""
    whole: Edges


def reach_of(batch: GlyphBatch) -> Reach:
    """For a text that shares it, each character's ink is taken to overhang its box as far as any does."""
    animation, plan = batch.animation, batch.plan
    if not (animation and animation.is_generic) or plan.plates or plan.has_marks:
        x, y, width, height = batch.ink_box
        return Reach(_united(batch.swept_edges, len(batch.layout.chars)), (x, y, x + width, y + height))
    boxes, step = animation.rest[1][:, ::2].copy().view(float), batch.font_size / _STEPS
    overhang = step * np.ceil(np.fmax.reduce((batch.char_edges() - boxes) * _OUTWARD) / step)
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
