"""A large frame copies quads from earlier ones, and they are what it would have made."""

import random

import numpy as np
import pytest

from glyphfx import Gradient, Outline, Particles, Shadow, Style, Text
from glyphfx.batching.builder import builder, with_draw_list
from glyphfx.canvas import BaseCanvas
from glyphfx.native.records.draw_list import QUAD_CACHE_FROM as CROWD

LOOK = Style(size=11.5, layers=[Shadow((1.3, 0.6), 1), Outline(1, "navy")], line_height=0.9)
LINES = "\n".join(["abc <u>cab</u> <alpha=0.6>bca</alpha> <size=14>acb</size> " * 4] * 5)


class Tables(BaseCanvas):
    """Keeps a flush's quads and paint instances."""

    def __init__(self, draws, t):
        super().__init__()
        with self:
            for thing, place in draws:
                self.draw(thing, place, t=t)

    def _view(self):
        return 0, 0, 400, 200

    def _render(self, recording):
        with_draw_list(recording, self._keep)

    def _keep(self, draw_list):
        self.quads = builder.quads.array[: draw_list.quad_count].copy()
        self.paints = builder.paints.array[: draw_list.paint_count].tobytes()


@pytest.mark.parametrize(
    ("tags", "changes"),
    [
        ("", {}),
        ("<wave>", {"fill": Gradient(["gold", "red"], 60, "char")}),
        ("<shake><rainb>", {}),
        ("<wave>", {"pixel": True}),
    ],
)
def test_texts_are_the_same_alone_and_after_a_crowd(tags, changes):
    chance, crowd = random.Random(tags), Particles(None, np.full((CROWD, 2), 50))
    for frame in range(3):
        # The last text has a letter that is not baked yet.
        texts = [Text(tags + start + LINES, LOOK, **changes) for start in ("", "", "", "", "xyz"[frame])]
        draws = [(text, (chance.uniform(-60, 200), chance.uniform(-30, 150))) for text in texts]
        after, alone = Tables([(crowd, (0, 0)), *draws], 0.3 * frame), Tables(draws, 0.3 * frame)
        assert 1000 < len(alone.quads) < CROWD
        assert np.array_equal(after.quads[CROWD:], alone.quads)
        assert after.paints == alone.paints
