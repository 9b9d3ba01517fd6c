"""The scenes as the baselines take them, and the crowds of waving glyphs."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks import scenes
from benchmarks.peers import common
from glyphfx import Text

CROWD = replace(scenes.SWARM, size=10, outline=1)
_CROWD_TEXT, _CROWD_LEADING = "\n".join(["0123456789" * 5] * 20), 0.75 * 1.362 * CROWD.size


class Cast(NamedTuple):
    pieces: list
    """Each has a text, the x and y of its centre, its index and the number of its draw."""
    motion: str = ""
    """GLSL that sets a piece's `rise`, `turn` and `scale` from `t` and its `index`."""
    draws: Callable = lambda t: (0, 0, 1, 1, t)
    """From a time to the draws' x, y, scale, opacity and time."""
    state: Callable | None = None
    """The whole animation, as the peers on the CPU take it."""
    repeats: int = 1
    """How many draws in a row have all the pieces."""


def _pieces(centres):
    return [(char, x, y, index, 0) for index, char, x, y in centres]


def _wave(rise, speed, step):
    return f"rise = {rise} * sin({speed} * t + {step} * index);"


DIALOGUE = Cast(_pieces(common.DIALOGUE_CENTRES), _wave(*scenes.DIALOGUE_WAVE), state=common.dialogue_state)
TITLE = Cast(
    _pieces(common.TITLE_CENTRES),
    "turn = radians(15) * sin(2.1 * t + 0.7 * index); scale = 1 + 0.2 * sin(2.9 * t + 0.9 * index);",
    state=common.title_state,
)
SWARM = Cast(
    [(text, 0, 0, 0, number) for number, text in enumerate(scenes.SWARM_TEXTS)],
    draws=scenes.swarm_motion,
    state=common.swarm_state,
)


def crowd(count, tags=""):
    """So many draws of 1,000 outlined, waving glyphs, each at its own time: our `draw`, and the cast."""
    text, number = Text(tags + "<wave>" + _CROWD_TEXT, CROWD.style(line_height=0.75)), np.arange(count)
    x, y = 10 + number % 10 * 178 + number // 100 * 3, 10 + number // 10 % 10 * 94 + number // 100 * 2
    places = np.stack([x, y], axis=1).tolist()

    def draw(canvas, t):
        for index, pos in enumerate(places):
            canvas.draw(text, pos, t=t + index)

    pieces = _pieces(common.centres(_CROWD_TEXT, CROWD, (0, 0), _CROWD_LEADING))
    wave = _wave(0.15 * CROWD.size, 2 * np.pi, 0.4)
    return draw, Cast(pieces, wave, lambda t: (x, y, 1, 1, t + number), repeats=count)
