import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

from glyphfx import MarkupError, Style, StyleError, Text, Typing, effect
from glyphfx.animation.registry import known_effects
from glyphfx.errors import GlyphfxWarning


def moved(markup, t=0, **changes):
    text = Text(markup, Style(size=40), **changes)
    return text.pose(t).corners - Text(text.plain, Style(size=40)).pose(0).corners


def test_keyword_arguments_are_parameters():
    given = []

    @effect("Probe")
    def probe(chars, n=2, far="0.5em", wait="1s", word="up", on=False):
        given.append((n, far.tolist(), wait, word, on))

    for arguments in ("", " n=3 far=6 wait=250ms word=down on=yes", " n*3 far*2 wait=2"):
        Text(f"<probe{arguments}>a", size=40).pose(0)
    assert given == [(2, [20], 1, "up", False), (3, [6], 0.25, "down", True), (6, [40], 2, "up", False)]
    with pytest.raises(MarkupError, match="did you mean 'far'"):
        Text("<probe farr=1>a")


def test_columns():
    seen = {}

    @effect("probe")
    def probe(chars):
        seen.update(
            {name: getattr(chars, name).tolist() for name in ("index", "word", "line", "age", "time")}
        )

    Text("a <probe>b\nc", typing=Typing(cps=2)).pose(1.75)
    assert seen == {
        "index": [2, 3, 4],
        "word": [1, 1, 2],
        "line": [0, 0, 1],
        "age": [0.75, 0.25, 0],
        "time": [1.75] * 3,
    }


def test_one_function_makes_all_three_kinds():
    @effect("lift")
    def lift(chars):
        chars.move(y=-10 * chars.progress)

    assert_allclose(moved("<lift>a")[..., 1], -10)
    assert_allclose(moved("{lift d=1 ease=linear}a", 0.25)[..., 1], -2.5)
    assert_allclose(moved("{lift}a", 0.3), 0)
    assert_allclose(moved("{#lift d=1 ease=linear}a", 1.25, typing=Typing(hide_at=1))[..., 1], -7.5)
    effect("enter", kind="appear")(lift)
    assert [kind for kind, effects in known_effects().items() if "enter" in effects] == ["appear", "hide"]


def test_raw_columns_on_scattered_characters():
    @effect("raw")
    def raw(chars):
        chars.corners[:, 0, 0] += 8
        chars.move(y=4)
        chars.colors[:, 1, 2] = 0.5
        chars.opacity = 0.25

    markup = "<raw>a</>b<raw>c"
    assert_allclose(moved(markup)[:, :2], [[[8, 4], [0, 4]], [[0, 0], [0, 0]], [[8, 4], [0, 4]]], atol=1e-9)
    assert_allclose(moved(markup, intensity=0.5), moved(markup) / 2, atol=1e-9)
    assert Text(markup).pose(0).colors[:, 1, 2].tolist() == [0.5, 1, 0.5]
    assert Text(markup).pose(0).opacity.tolist() == [0.25, 1, 0.25]
    assert Text(markup, typing=Typing()).pose(0).opacity.tolist() == [0.25, 0, 0]


@pytest.mark.parametrize(
    "color",
    ["#ff0", (255, 255, 0), (1.0, 1.0, 0.0), np.array([[1, 1, 0.0]] * 2), np.tile([1, 1, 0.0, 1], (2, 4, 1))],
)
def test_tint(color):
    effect("yellow")(lambda chars: chars.tint(color))
    assert_allclose(Text("<yellow>ab").pose(0).colors, np.tile([1, 1, 0, 1], (2, 4, 1)))


def test_randomness():
    draws = []

    @effect("dice")
    def dice(chars):
        beat = chars.time // 1
        draws.append(
            [chars.random(), chars.random(beat), chars.random(per="word"), chars.random(beat, per="text")]
        )

    for seed, t in ((0, 0), (0, 0.5), (0, 1), (1, 0)):
        Text("<dice>" + "abc " * 500, seed=seed).pose(t)
    first, same_beat, next_beat, other_seed = np.array(draws)
    assert (first == same_beat).all() and (first != other_seed).all()
    assert (first == next_beat).all(axis=1).tolist() == [True, False, True, False]
    assert [len(set(row)) for row in first] == [2000, 2000, 500, 1]
    assert np.histogram(first[0], 10, (0, 1))[0].min() > 150
    assert abs(np.corrcoef(first[0], first[1])[0, 1]) < 0.1


def test_reach_sets_the_box_and_warns_once():
    @effect("far", reach="0.5em")
    def far(chars, by=20):
        chars.corners[..., 0] += by

    plain, text = Text("H", Style(size=40)), Text("<far>H", Style(size=40))
    assert_allclose(np.subtract(text.ink_box, plain.ink_box), [-20, -20, 40, 40], atol=1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        text.pose(0)
        assert not caught
        for markup in ("<far by=30>H", "<far by=40>H", "{far by=30}H"):
            Text(markup, Style(size=40)).pose(0)
    assert [warning.category for warning in caught] == [GlyphfxWarning]
    assert "<far> moved a character 0.75 em, past its reach of 0.5 em" in str(caught[0].message)


def test_loop_sets_an_exports_length():
    effect("slow", loop=3)(lambda chars: None)
    assert Text("<slow><swing>a").animation.playback().duration == 6


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: effect(lambda chars: None), "needs a name"),
        (lambda: effect("color"), "markup itself"),
        (lambda: effect("x", kind="exit"), "running, appear, hide"),
        (lambda: effect("x", reach="far"), "not a length"),
        (lambda: effect("x")(lambda: None), "first argument"),
        (lambda: effect("x")(lambda chars, a: None), "needs a default"),
        (lambda: effect("x")(lambda chars, ease="odd": None), "not an easing"),
    ],
)
def test_bad_declarations(declare, message):
    with pytest.raises(StyleError, match=message):
        declare()
