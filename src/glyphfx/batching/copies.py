"""Where each pattern of `Copies` puts them."""

import math

from glyphfx.limits import COPIES, LAYER_REACH
from glyphfx.style.layers import Copies


def copy_shifts(layer: Copies, x: float, y: float, spacing: float) -> list[tuple[float, float]]:
    """For a distance of (x, y) pixels. An extrusion has a copy about every `spacing`."""
    far = max(abs(x), abs(y))
    LAYER_REACH.check(far)
    steps_x, steps_y, rings = math.ceil(abs(x)), math.ceil(abs(y)), max(1, math.ceil(far / 2))
    units: list[tuple[float, float]]
    match layer.pattern:
        case "diagonal":
            units = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
        case "plus":
            units = [(1, 0), (-1, 0), (0, 1), (0, -1)]
        case "eight":
            units = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
        case "box":
            steps_x, steps_y = min(steps_x, 8), min(steps_y, 8)
            across, down = range(-steps_x, steps_x + 1), range(-steps_y, steps_y + 1)
            units = [(i / max(steps_x, 1), j / max(steps_y, 1)) for i in across for j in down]
        case "circle":
            rings = min(rings, 8)
            COPIES.check(rings * layer.samples)
            turns = [math.tau * k / layer.samples for k in range(layer.samples)]
            units = [
                (r / rings * math.cos(a), r / rings * math.sin(a)) for r in range(1, rings + 1) for a in turns
            ]
        case "extrude":
            steps = min(max(1, math.ceil(far / spacing)), COPIES.most)
            units = [(k / steps, k / steps) for k in range(steps + 1)]
    return [(i * x, j * y) for i, j in units]
