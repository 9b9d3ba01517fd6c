"""`draw_many` gives what a loop of `draw` does."""

import random
from functools import partial

import numpy as np
import pytest
import random_scenes

from glyphfx import Canvas, Counter, Cue, Keys, LimitError, Scene, SoftRect, StyleError, Text


def things_and_columns(rng):
    pool = [Text("12", "damage"), Text("{pop}<wave>34"), Text("{dissolve}5", "gold")]
    pool += [random_scenes.thing(rng) for _ in range(3)]
    count, numbers = rng.randint(1, 9), np.random.default_rng(rng.getrandbits(32))
    columns = {
        "t": numbers.uniform(-0.2, 1, count),
        "scale": numbers.uniform(0.5, 2, rng.choice([count, (count, 2)])),
        "angle": numbers.uniform(-90, 90, count),
        "opacity": numbers.uniform(-0.1, 1.3, count),
        "tint": numbers.integers(60, 256, (count, rng.choice([3, 4]))),
    }
    chosen = {name: column for name, column in columns.items() if rng.random() < 0.6}
    return rng.choices(pool, k=count), numbers.uniform(0, 160, (count, 2)), chosen


def picture(draw, how):
    frame = np.zeros((160, 160, 4), np.uint8)
    with Canvas(frame) as canvas:
        canvas.draw(Text("<shake>first"), (5, 5), t=0.1, tint="red")
        if how == "in a scene":
            canvas.draw(Scene((160, 160), [Cue(lambda inner, t: draw(inner), 0, 1)]), t=0, scale=0.9)
        elif how == "plainly":
            draw(canvas)
        else:
            box = (9, 9, 130, 130)
            with canvas.clip(SoftRect(box if how == "in a clip" else Keys({0: box, 1: (0, 0, 99, 99)}), 20)):
                draw(canvas)
        canvas.draw(Text("<wave>last"), (5, 120), t=0.3)
    return frame


@pytest.mark.parametrize("seed", range(32))
def test_it_is_a_loop_of_draws(seed):
    things, positions, columns = things_and_columns(random.Random(seed))
    how = ["plainly", "in a clip", "in a moving clip", "in a scene"][seed % 4]

    def loop(canvas):
        for i, thing in enumerate(things):
            options = {name: column[i].tolist() for name, column in columns.items()}
            canvas.draw(thing, positions[i], anchor="center", **options)

    many = picture(lambda canvas: canvas.draw_many(things, positions, anchor="center", **columns), how)
    assert (many == picture(loop, how)).all()


def test_a_thing_that_changes_size_keeps_to_its_anchor():
    score = Counter("default", 1)
    for score.value in 1, 12345:
        many = picture(lambda canvas: canvas.draw_many([score], [(80, 70)], anchor="center"), "plainly")
        assert (
            many == picture(lambda canvas: canvas.draw(score, (80, 70), anchor="center"), "plainly")
        ).all()


def test_several_calls_and_single_draws_keep_their_own_times():
    texts, places = [Text("{pop}12"), Text("<wave>34")], np.array([(10, 30), (70, 30)])

    def draw(canvas, many):
        for row, times in enumerate([(0.1, 0.4), None, (0.2, 0.7)]):
            at = np.add(places, (0, 30 * row))
            canvas.draw(texts[1], (120, 30 * row), t=row / 7)
            if many:
                canvas.draw_many(texts, at, t=times)
            for text, pos, t in () if many else zip(texts, at, times or (None, None), strict=True):
                canvas.draw(text, pos, t=t)

    many, loop = (picture(partial(draw, many=each), "plainly") for each in (True, False))
    assert (many == loop).all()


def test_one_thing_and_one_value_serve_for_all():
    text, places = Text("<wave>Hi"), [(10, 40), (70, 60)]
    options = {"t": 0.2, "scale": 1.5, "tint": "#80ff80c0"}
    many = picture(lambda canvas: canvas.draw_many(text, places, **options), "plainly")
    assert (
        many == picture(lambda canvas: [canvas.draw(text, at, **options) for at in places], "plainly")
    ).all()
    assert (many != picture(lambda canvas: canvas.draw_many([], []), "plainly")).any()


@pytest.mark.parametrize(
    ("things", "positions", "options", "message"),
    [
        ([Text("a")], [(0, 0), (1, 1)], {}, "1 things, but 2 positions"),
        ([Text("a")], (0, 0), {}, r"shape \(N, 2\)"),
        (["a"], [(0, 0)], {}, "not str"),
        ([Text("a")], [("a", "b")], {}, "positions takes numbers"),
        ([Text("a")], [(0, 0)], {"scale": [1, 2, 3]}, "scale is one value"),
        ([Text("a")], [(0, 0)], {"opacity": Keys({0: 1})}, "opacity takes numbers"),
        ([Text("a")], [(0, 0)], {"tint": ["red", "blue"]}, "tint is one value"),
        ([Text("a")], [(0, 0)], {"anchor": "middle"}, "anchor"),
    ],
)
def test_a_fault_is_named(things, positions, options, message):
    with pytest.raises(StyleError, match=message):
        Canvas(np.zeros((9, 9, 4), np.uint8)).draw_many(things, positions, **options)


def test_too_many_are_refused():
    with pytest.raises(LimitError):
        Canvas(np.zeros((9, 9, 4), np.uint8)).draw_many(Text("a"), np.zeros((1_000_001, 2)))


@pytest.mark.parametrize("tint", [np.array(["red", "#00f8"]), [(255, 0, 0), (0, 0, 255, 0x88)]])
def test_tints_can_be_an_array_of_names_or_have_an_alpha_here_and_there(tint):
    def tinted(colors):
        return picture(
            lambda canvas: canvas.draw_many(Text("A"), [(9, 50), (60, 50)], tint=colors), "plainly"
        )

    assert np.array_equal(tinted(tint), tinted(np.array([(255, 0, 0, 255), (0, 0, 255, 0x88)])))
