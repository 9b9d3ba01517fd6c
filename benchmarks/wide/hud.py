"""What a game shows over its world: scores, labels and damage numbers."""

from functools import partial

import numpy as np

from benchmarks.ours import on_surface
from benchmarks.timing import Rig
from benchmarks.wide.common import SIZE
from glyphfx import Counter, Text
from glyphfx.animation.pose import TimeSample, pose_all


def hud(n):
    labels = [(Text(f"Slot {k}: {k * 37}", size=18), (k % 14 * 135, k // 14 * 28)) for k in range(50 * n)]

    def draw(canvas, _):
        for label, pos in labels:
            canvas.draw(label, pos)

    return on_surface(SIZE, draw)


def many_animated(n, drawn):
    texts = [Text(f"{{pop}}<wave><fade d=99>{k}", "damage", size=20) for k in range(100 * n)]

    def draw(canvas, t):
        for k, text in enumerate(texts):
            canvas.draw(text, (k % 32 * 58, k // 32 * 32), t=t + k / 100)

    def pose(t):
        pose_all([TimeSample(text.animation, t + k / 100) for k, text in enumerate(texts)])

    return on_surface(SIZE, draw) if drawn else Rig(pose)


def new_texts(n, tags, style):
    def draw(canvas, t):
        for row in range(n):
            canvas.draw(Text(f"{tags}{int(t * 7919) + row:,}", style), (20, 90 * row), t=0.1)

    return on_surface(SIZE, draw)


def counters(n, every, **options):
    """Each takes a new value once in `every` frames."""
    scores = [Counter("gold", 0, "Score {:,}", **options) for _ in range(n)]

    def draw(canvas, t):
        for row, score in enumerate(scores):
            score.value = round(t * 60) // every * 137 + row
            score.update(1 / 60)
            canvas.draw(score, (20, 90 * row))

    return on_surface(SIZE, draw)


def hits(n, one_call, changing, tags="{pop}"):
    """If `changing`, the oldest gives way to a new one in each frame."""
    count = 100 * n
    texts = [Text(f"{tags}{k}", "damage", size=20) for k in range(count)]
    places, ages = np.random.default_rng(0).uniform(0, 1000, (count, 2)), np.linspace(1, 0, count)
    pairs = list(zip(places.tolist(), ages.tolist(), strict=True))

    def draw(canvas, t):
        if changing:
            texts[:] = *texts[1:], Text(f"{tags}{t * 7919 % 999:.0f}", "damage", size=20)
        if one_call:
            canvas.draw_many(texts, places, t=ages)
        else:
            for text, (pos, age) in zip(texts, pairs, strict=True):
                canvas.draw(text, pos, t=age)

    return on_surface(SIZE, draw)


def cases():
    yield "1 counter, new in each frame", partial(new_texts, tags="", style="gold")
    yield "1 damage number, new and still", partial(new_texts, tags="", style="damage")
    yield "1 damage number, new and popping", partial(new_texts, tags="{pop}", style="damage")
    yield "1 Counter: at once", partial(counters, every=1)
    yield "1 Counter: counting", partial(counters, every=30, count=0.5)
    yield "1 Counter: rolling", partial(counters, every=20, roll=0.3)
    yield "50 still labels", hud
    yield "100 animated texts: posed", partial(many_animated, drawn=False)
    yield "100 animated texts: drawn", partial(many_animated, drawn=True)
    for name, one_call in ("draw()", False), ("draw_many()", True):
        yield f"100 damage numbers: {name}", partial(hits, one_call=one_call, changing=False)
        yield f"100 damage numbers, one new: {name}", partial(hits, one_call=one_call, changing=True)
        yield f"100 still numbers, one new: {name}", partial(hits, one_call=one_call, changing=True, tags="")
