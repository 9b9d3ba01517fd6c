"""The kernel against NumPy running the same function; which functions are traced; and derived reach."""

import math
import random
import sys
import time
import types

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from glyphfx import Style, Text, Typing, effect
from glyphfx.animation.pose import TimeSample, pose_all
from glyphfx.animation.sweeping import sweep
from glyphfx.errors import GlyphfxWarning
from glyphfx.style.easing import EASINGS

WORDS = "Hi <size=50>you</size> all,\nover there " * 9  # more than a block of characters
AMOUNT = 3


def traced(text):
    return [
        step.bound.trace(text.style.intensity, text.style.pixel) is not None for step in text.animation.steps
    ]


def declare_both(function):
    """`both` is the function itself. `numpy` is the same behind an object, which is never traced."""

    class Wrapped:
        def __call__(self, chars):
            function(chars)

    effect("both")(function)
    effect("numpy", reach="99em")(Wrapped())


def assert_same_pose(one, other, t):
    a, b = one.pose(t), other.pose(t)
    assert_allclose(a.corners, b.corners, atol=1e-8)
    assert_allclose(a.opacity, b.opacity, atol=1e-6)
    assert_allclose(a.colors, b.colors, atol=1e-6)
    assert_allclose(a.flight, b.flight, atol=1e-6)
    assert_array_equal(a.repainted, b.repainted)


def assert_within_sweep(text, times):
    rest = Text(text.markup[text.markup.index("Hi") :], text.style).pose().corners
    swept = sweep(text.animation, np.hstack([rest[:, 0], rest[:, 2]])).reshape(-1, len(rest), 4)
    for t in times:
        posed = text.pose(t)
        shown = posed.opacity > 0
        assert (posed.corners.min(axis=1) > swept[..., :2].min(axis=0) - 1e-6)[shown].all()
        assert (posed.corners.max(axis=1) < swept[..., 2:].max(axis=0) + 1e-6)[shown].all()


def random_formula(rng, depth):
    if not depth:
        return rng.choice(
            ["c.index % 5", "c.time % 1.7", "c.progress", "c.size / 40", "c.random(c.time // 1)"]
        )
    a, b, c = (f"({random_formula(rng, rng.randrange(depth))})" for _ in range(3))
    return rng.choice(
        [
            f"{a} + {b}", f"{a} - {b} * 0.7", f"{a} * {b}", f"{a} / (1 + abs({b}))", f"{a} % 0.37",
            f"{a} // -0.43", f"np.sin(3 * {a})", f"np.cos({a} + c.time)", f"np.sqrt(abs({a}))",
            f"np.exp(-{a} ** 2)", f"np.log(1 + np.square({a}))", f"(abs({a}) + 0.1) ** 0.7",
            f"np.arctan2({a}, 2 + abs({b}))", f"np.minimum({a}, {b})", f"np.clip({a}, 0.2, 0.9)",
            f"np.where({a} > 0.51, {b}, -{c})", f"1.0 * (({a} <= 0.3) | ~({b} >= 0.61) & (c.word != 2))",
            f"np.ceil({a} - 0.123)", f"np.tanh({a})", f"np.round({a} * 1.01)", f"(-{a}).astype(int) / 1",
            f"np.sign({a} - 0.41)", f"np.hypot({a}, {b})", f"np.interp({a}, [0, 0.5, 0.6, 2], [1, -2, 3, 0])",
        ]
    )  # fmt: skip


@pytest.mark.parametrize("seed", range(60))
def test_a_formula_is_as_in_numpy_and_within_its_range(seed):
    rng = random.Random(seed)
    declare_both(eval(f"lambda c: c.move({random_formula(rng, 3)}, {random_formula(rng, 1)})", {"np": np}))
    tag = rng.choice(["<%s>", "{%s d=3s ease=in-out-back}"])
    ours, reference = (Text(tag % name + WORDS, Style(), seed=seed) for name in ("both", "numpy"))
    assert (traced(ours), traced(reference)) == ([True], [False])
    for t in 0, 0.317, 1.93, 2.71:
        assert_same_pose(ours, reference, t)
    assert_within_sweep(ours, np.arange(0, 3, 0.13))


def everything(chars):
    beat = chars.time // 0.1 % 4  # at 1 s this is 9 % 4, since 0.1 is a little more than a tenth
    chars.scale(1 + 0.1 * beat, chars.progress, "bottomleft")
    chars.move(3 * chars.random(beat, 1, per="word"), -2.6 * np.minimum(chars.age, 2))
    chars.rotate(20 * np.sin(chars.time + chars.line), "top")
    chars.shear(0.3)
    chars.fade(2 * chars.random(-0.0))
    chars.fade(0.9)
    chars.tint("#f80")
    if chars.pixel:
        chars.paint(0.6 + np.column_stack([chars.random(beat, channel) for channel in range(3)]))
    chars.tint((0.5, 2.0, 1.0, 0.9))


@pytest.mark.parametrize(
    "changes", [{}, {"intensity": 0.4}, {"pixel": True}, {"typing": Typing(300, hide_at=0.9)}]
)
@pytest.mark.parametrize(
    "tags",
    [
        "<@>",
        "<wave><@><swing><rainb>",
        "<@>Oh</><wave>, <@><@>",
        "<wave><@ per=word><pend per=word><swing per=text>",
        "{@ d=2s per=line stagger=0.05s}{#@ d=1s order=random}{size d=3s}",
    ],
)
def test_every_method_is_as_in_numpy_among_other_effects(tags, changes):
    declare_both(everything)
    ours, reference = (Text(tags.replace("@", name) + WORDS, Style(**changes)) for name in ("both", "numpy"))
    assert all(traced(ours)) and not all(traced(reference))
    for t in 0.2, 1, 1.6:
        assert_same_pose(ours, reference, t)
    together = [
        pose_all([TimeSample(text.animation, t, None, 40, 200) for t in (0.2, 1)])
        for text in (ours, reference)
    ]
    assert_allclose(together[0].corners, together[1].corners, atol=1e-8)
    assert_allclose(together[0].corners[160:], ours.pose(1).corners[40:200], atol=1e-8)


@pytest.mark.parametrize("name", [*EASINGS, "cubic-bezier(0,1.5,0,1)"])
def test_every_easing_runs_in_the_kernel(name):
    declare_both(lambda chars: chars.move(20 * chars.progress))
    ours, reference = (
        Text(f"{{{each} ease={name} stagger=0.01s d=1s}}Hi you all") for each in ("both", "numpy")
    )
    assert traced(ours) == [True]
    for t in np.arange(0, 1.2, 0.07):
        assert_same_pose(ours, reference, t)
    assert_within_sweep(ours, np.arange(0, 1.2, 0.03))


def test_the_sine_is_exact_where_it_should_be_and_at_the_time_of_day():
    effect("probe")(lambda chars: chars.move(np.sin(chars.time), np.cos(chars.time)))
    text, rest = Text("<probe>a"), Text("a").pose().corners[0, 0]
    assert (text.pose(0).corners[0, 0] - rest).tolist() == [0, 1]
    for t in math.pi / 2, 100.1, 1.8e9 + 0.3:
        assert_allclose(
            text.pose(t).corners[0, 0] - rest, [math.sin(t), math.cos(t)], atol=1e-15 * max(t, 10)
        )


def test_in_place_arithmetic_changes_a_column_under_all_its_names():
    def aliased(chars):
        first = second = np.sin(chars.time)
        second *= 5
        chars.move(first)

    declare_both(aliased)
    assert traced(Text("<both>a")) == [True]
    assert_same_pose(Text("<both>a"), Text("<numpy>a"), 1)


def read_global(chars):
    chars.move(AMOUNT)


def test_a_global_that_changes_is_followed(monkeypatch):
    effect("direct")(read_global)
    effect("helped")(lambda chars: read_global(chars))
    texts = Text("<direct>a", size=40), Text("<helped>a", size=40)
    boxes = [text.ink_box for text in texts]
    for amount in 3, 30, 3, -7:
        monkeypatch.setitem(globals(), "AMOUNT", amount)
        assert [text.pose(0).corners[0, 0, 0] for text in texts] == [amount] * 2
    assert boxes == [Text("<direct>a", size=40).ink_box] * 2  # the usual reach, and not the 3 px first seen


def test_other_outside_state_is_followed(monkeypatch):
    monkeypatch.setitem(sys.modules, "game", module := types.ModuleType("game"))
    amount, listed, table, state = 1, [1], np.ones(1), types.SimpleNamespace(amount=1)

    def with_attribute():
        return with_attribute.amount

    def with_default(held=listed):
        return held[0]

    def imports(chars):
        import game

        chars.move(game.amount)

    def counts(chars):
        nonlocal calls
        calls += 1
        chars.move(calls)

    module.amount = with_attribute.amount = 1
    calls = 0
    functions = [
        lambda chars: chars.move(amount),
        lambda chars: chars.move(sum(amount for _ in range(1))),
        lambda chars: chars.move(listed[0]),
        lambda chars: chars.move(table[0]),
        lambda chars: chars.move(state.amount),
        lambda chars: chars.move(module.amount),
        lambda chars: chars.move(with_attribute()),
        lambda chars: chars.move(with_default()),
        imports,
        counts,
    ]
    for number, function in enumerate(functions):
        effect(f"e{number}")(function)
    texts = [Text(f"<e{number}>a") for number in range(len(functions))]
    assert {text.pose(0).corners[0, 0, 0] for text in texts} == {1}
    amount = listed[0] = table[0] = state.amount = module.amount = with_attribute.amount = 2
    assert {text.pose(0).corners[0, 0, 0] for text in texts} == {2}


def falls_back(chars):
    try:
        chars.move(len(chars))
    except TypeError:
        chars.move(0)


@pytest.mark.parametrize(
    "function",
    [
        lambda chars: chars.move(random.random()),
        lambda chars: chars.move(np.random.rand()),
        lambda chars: chars.move(time.time() % 1),
        lambda chars: chars.move(1 if chars.time.max() > 1 else 0),
        lambda chars: chars.move(np.arange(len(chars))),
        lambda chars: chars.move(chars.index * 2654435761 * 2654435761 % 7),
        lambda chars: chars.move(chars.index & 3),
        lambda chars: chars.move(np.cumsum(chars.index)),
        lambda chars: setattr(chars, "opacity", 0.5),
        falls_back,
    ],
)
def test_what_a_trace_cannot_say_runs_in_numpy(function):
    effect("odd")(function)
    text = Text("<odd>ab")
    assert traced(text) == [False]
    assert np.isfinite(text.pose(0).corners).all()


def test_the_reach_of_a_traced_effect_is_worked_out():
    def lift(chars, by=5):
        chars.move(y=-by * (1 + np.sin(chars.time)))

    effect("free")(lift)
    effect("declared", reach=20)(lift)
    plain = Text("<wave a=0>H", Style()).ink_box

    def growth(tag):
        return np.subtract(Text(tag + "H", Style()).ink_box, plain).tolist()

    assert growth("<free>") == [0, -10, 0, 10]
    assert growth("<free by=50>") == [0, -100, 0, 100]
    assert growth("<declared>") == [-20, -20, 40, 40]
    assert growth("<declared by=50>") == [-20, -100, 40, 120]


def test_motion_without_a_bound_keeps_its_declared_reach():
    effect("away", reach=10)(lambda chars: chars.move(4 * chars.time))
    text = Text("<away>H", Style())
    assert text.ink_box[2] == Text("<wave a=0>H", Style()).ink_box[2] + 20
    with pytest.warns(GlyphfxWarning, match="past its reach"):
        text.pose(3)
