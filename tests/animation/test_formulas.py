"""Each built-in effect against its formula, written out here in plain Python."""

import colorsys
import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from glyphfx import Style, Text, Typing
from glyphfx.animation.registry import catalogue
from glyphfx.style.easing import EASINGS, easing_name

SIZE = 40
WORD = "Hamburger"
INDEX = np.arange(len(WORD))
TIMES = (0, 0.13, 0.5, 1.37, 7.9)


def text(tags, **changes):
    return Text(tags + WORD, Style(size=SIZE), **changes)


@pytest.fixture(scope="module")
def rest():
    return text("").pose(0).corners


def shifts(tags, t, **changes):
    moved = text(tags, **changes).pose(t).corners - text("", **changes).pose(9).corners
    assert_allclose(moved, moved[:, :1].repeat(4, axis=1), atol=1e-9)
    return moved[:, 0]


def angles(corners):
    x, y = (corners[:, 1] - corners[:, 0]).T
    return np.degrees(np.arctan2(y, x))


def widths(corners):
    return np.linalg.norm(corners[:, 1] - corners[:, 0], axis=1)


def smoothstep(x):
    x = min(max(x, 0), 1)
    return 3 * x**2 - 2 * x**3


def penner_bounce(x):
    if x < 1 / 2.75:
        return 7.5625 * x * x
    if x < 2 / 2.75:
        return 7.5625 * (x - 1.5 / 2.75) ** 2 + 0.75
    if x < 2.5 / 2.75:
        return 7.5625 * (x - 2.25 / 2.75) ** 2 + 0.9375
    return 7.5625 * (x - 2.625 / 2.75) ** 2 + 0.984375


@pytest.mark.parametrize(
    ("tag", "a", "f", "w"),
    [
        ("<wave>", 6, 1, 0.4),
        ("<WAVE A=2 f=0.5>", 12, 0.5, 0.4),
        ("<wave a*2 w*3>", 12, 1, 1.2),
        ("<wave=2>", 12, 1, 0.4),
        ("<wave a=5px f=3hz w=90deg>", 5, 3, math.pi / 2),
        ("<wave a=0.5em>", 20, 1, 0.4),
        ("<wave><wave>", 12, 1, 0.4),
    ],
)
def test_wave(tag, a, f, w):
    for t in TIMES:
        expected = [(0, -a * math.sin(math.tau * f * t + w * i)) for i in INDEX]
        assert_allclose(shifts(tag, t), expected, atol=1e-9)


def test_wiggle_keeps_each_characters_direction():
    ways = [shifts("<wiggle>", t) / (4 * np.sin(math.tau * 1.5 * t + INDEX))[:, None] for t in TIMES[1:3]]
    assert_allclose(ways[0], ways[1], atol=1e-9)
    assert_allclose(np.linalg.norm(ways[0], axis=1), 1)
    assert len(np.unique(ways[0][:, 0].round(6))) > 6
    assert not np.allclose(shifts("<wiggle>", 0.13, seed=1), shifts("<wiggle>", 0.13, seed=2))


@pytest.mark.parametrize("seed", range(5))
def test_shake(seed, rest):
    shaking = text("<shake>", seed=seed)
    jumps = np.array([(shaking.pose(step * 0.05).corners - rest)[:, 0] @ [1, 1j] for step in range(85)])
    assert_allclose(abs(jumps), 2)
    ways = np.angle(jumps) / math.tau * 25
    assert_allclose(ways, ways.round(), atol=1e-9)
    assert len(np.unique(ways.round() % 25)) == 25
    assert (abs(np.diff(jumps, axis=0)) > 0.1).all()
    assert (abs(np.diff(jumps, axis=1)) > 0.1).all()
    assert_allclose(shaking.pose(0.199).corners, shaking.pose(0.15).corners)


def test_bounce():
    def height(phase):
        return smoothstep(phase / 0.2) if phase < 0.2 else 1 - penner_bounce(min((phase - 0.2) / 0.6, 1))

    for t in np.arange(0, 1, 0.037):
        expected = [(0, -10 * height((t - 0.08 * i) % 1)) for i in INDEX]
        assert_allclose(shifts("<bounce>", t), expected, atol=1e-9)


def test_fade_counts_from_each_characters_own_reveal():
    fading = text("<fade>", typing=Typing(cps=10))
    for t in (1, 1.5, 2.4, 3.1, 100):
        assert_allclose(fading.pose(t).opacity, [1 - smoothstep(t - i / 10 - 1.2) for i in INDEX], atol=1e-6)
    assert fading.duration == pytest.approx(0.8 + 2.2)
    assert (fading.pose(None).opacity == 1).all()


@pytest.mark.parametrize(("tag", "fixed"), [("<swing>", [0, 2]), ("<pend>", [0, 1])])
def test_rocking(tag, fixed, rest):
    for t in TIMES:
        corners = text(tag).pose(t).corners
        assert_allclose(angles(corners), 23 * np.sin(math.pi * t + 0.4 * INDEX), atol=1e-9)
        assert_allclose(corners[:, fixed].mean(axis=1), rest[:, fixed].mean(axis=1), atol=1e-9)


@pytest.mark.parametrize(("tag", "corners"), [("<dangle>", [0, 0, 1, 1]), ("<slide>", [1, 1, -1, -1])])
def test_shears(tag, corners, rest):
    for t in TIMES:
        moved = text(tag).pose(t).corners - rest
        assert_allclose(moved[..., 0], np.outer(6 * np.sin(math.pi * t + 0.4 * INDEX), corners), atol=1e-9)
        assert_allclose(moved[..., 1], 0, atol=1e-9)


def test_incr_rot_and_tornado(rest):
    for t, scale in ((0, 1), (0.25, 1.2), (0.5, 1.4)):
        assert_allclose(widths(text("<incr w=0>").pose(t).corners), widths(rest) * scale)
    assert_allclose(angles(text("<rot>").pose(0.25).corners), 45)
    assert_allclose(shifts("<tornado w=0>", 0), [(0, -4.8)] * len(WORD), atol=1e-9)
    assert_allclose(shifts("<tornado w=0>", 0.25), [(4.8, 0)] * len(WORD), atol=1e-9)


def test_rainb_replaces_the_paint():
    chars = Text("a<rainb s=100%>bcd", fill="black").pose(0.3)
    expected = [(1, 1, 1), *(colorsys.hsv_to_rgb(0.15 + 0.08 * i, 1, 1) for i in (1, 2, 3))]
    assert_allclose(chars.colors[:, 2, :3], expected, atol=0.003)
    assert chars.repainted.tolist() == [False, True, True, True]
    assert Text("<rainb s=100%>H", Style(fill="black")).render(0).max(axis=(0, 1)).tolist() == [
        255,
        0,
        0,
        255,
    ]


def test_pulse_blink_and_glitch(rest):
    assert_allclose([text("<pulse>").pose(t).opacity[3] for t in (0, 0.5, 1)], [1, 0.35, 1], atol=1e-6)
    assert [text("<blink>").pose(t).opacity[3] for t in (0, 0.49, 0.5, 0.99, 1)] == [1, 1, 0, 0, 1]
    glitchy = text("<glitch>")
    hit = np.array([abs(glitchy.pose(t / 25).corners - rest).max(axis=(1, 2)) > 1e-6 for t in range(50)])
    assert not hit[0].any()
    assert 0.03 < hit.mean() < 0.25


def test_arc_lies_on_a_circle(rest):
    corners = text("<arc a=120deg>").pose(3).corners
    width = rest[-1, 1, 0] - rest[0, 0, 0]
    radius, along = width / math.radians(120), rest.mean(axis=1)[:, 0] - rest[0, 0, 0] - width / 2
    turn = along / radius
    assert_allclose(angles(corners), np.degrees(turn))
    hubs = corners.mean(axis=1) + radius * np.column_stack([-np.sin(turn), np.cos(turn)])
    assert_allclose(hubs, hubs[:1].repeat(len(WORD), axis=0))
    assert_allclose(text("<arc a=0>").pose(0).corners, rest, atol=1e-5)


@pytest.mark.parametrize(
    "name",
    [
        "wave",
        "wiggle",
        "shake",
        "bounce",
        "swing",
        "pend",
        "dangle",
        "slide",
        "incr",
        "rot",
        "rainb",
        "tornado",
        "pulse",
        "blink",
        "glitch",
    ],
)
def test_defaults_loop_in_two_seconds(name):
    for t in np.arange(0, 2, 0.11):
        now, later = (text(f"<{name}>").pose(t + lap) for lap in (0, 2))
        assert_allclose(now.corners, later.corners, atol=1e-9)
        assert_allclose(now.colors, later.colors, atol=0.004)
        assert_allclose(now.opacity, later.opacity, atol=1e-6)


def test_appearances_half_way(rest):
    def half(tag):
        return text(f"{{{tag} ease=linear}}").pose(0.15)

    center = rest.mean(axis=1, keepdims=True)
    assert_allclose(half("fade").opacity, 0.5)
    assert_allclose(half("size").corners, (rest + center) / 2)
    assert_allclose(half("offset").corners, rest + np.array([0, 12]), atol=1e-9)
    assert_allclose(half("offset angle=90").corners, rest + np.array([12, 0]), atol=1e-9)
    assert_allclose(half("drop").corners, rest - np.array([0, 16]))
    assert_allclose(np.linalg.norm(half("rdir").corners - rest, axis=2), 12)
    assert_allclose(angles(half("rot").corners), -45)
    assert_allclose(half("vertexp").corners, (rest + rest[:, [3, 2, 2, 3]]) / 2)
    assert_allclose(half("vertexp bot=0").corners, (rest + rest[:, [0, 1, 1, 0]]) / 2)
    assert_allclose(half("horiexp").corners, (rest + rest[:, [0, 0, 3, 3]]) / 2, atol=1e-9)
    assert_allclose(half("horiexp x=1").corners, (rest + rest[:, [1, 1, 2, 2]]) / 2, atol=1e-9)
    folded = rest.copy()
    folded[:, ::2] = (rest[:, ::2] + center) / 2
    assert_allclose(half("diagexp").corners, folded, atol=1e-9)
    assert max(widths(text("{pop}").pose(t / 100).corners)[0] for t in range(30)) > 1.25 * widths(rest)[0]


@pytest.mark.parametrize(
    "name", ["fade", "size", "offset", "rdir", "rot", "vertexp", "horiexp", "diagexp", "pop", "drop"]
)
def test_an_exit_is_its_appearance_backwards(name, rest):
    both = text(f"{{{name}}}{{#{name}}}", typing=Typing(by="all", hide_at=1))
    for t in (0.02, 0.1, 0.25):
        assert_allclose(both.pose(t).corners, both.pose(1.3 - t).corners, atol=1e-6)
        assert_allclose(both.pose(t).opacity, both.pose(1.3 - t).opacity, atol=1e-6)
    for t in (0.3, 0.9, None):
        assert_allclose(both.pose(t).corners, rest)
        assert (both.pose(t).opacity == 1).all()
    assert not both.pose(1.3).opacity.any()
    assert both.duration == 1.3


def test_a_short_exit_stays_finished_under_a_long_one():
    leaving = text("{#fade d=0.1s}{#size d=1s}", typing=Typing(by="all", hide_at=0))
    assert not leaving.pose(0.5).opacity.any()


def test_easings():
    for curve in EASINGS.values():
        assert_allclose(curve(np.array([0.0, 1.0])), [0, 1], atol=1e-9)
    x = np.array([0.25, 0.75])
    assert_allclose(EASINGS["in-out-cubic"](x), [0.0625, 0.9375])
    assert_allclose(EASINGS["out-quad"](x), [0.4375, 0.9375])
    assert_allclose(EASINGS["out-back"](x), 1 + 2.70158 * (x - 1) ** 3 + 1.70158 * (x - 1) ** 2)
    assert {easing_name(name) for name in ("out-back", "easeOutBack", "BACK_OUT", "back")} == {"out-back"}
    assert easing_name("ease-in-out") == "in-out-quad"


def test_intensity_scales_motion(rest):
    assert_allclose(shifts("<wave><shake>", 0.4, intensity=0.5), shifts("<wave><shake>", 0.4) / 2)
    assert_allclose(angles(text("<swing>", intensity=2).pose(0.5).corners)[0], 46)
    muted = text("<wave><rot><incr><glitch><blink>{size}{drop}{diagexp}", intensity=0)
    assert_allclose(muted.pose(0.1).corners, rest, atol=1e-9)
    assert (muted.pose(0.6).opacity == 1).all()
    assert text("<wave>", intensity=0).animation.playback().duration == 0


@pytest.mark.parametrize("tag", ["<wave>", "<wiggle>", "<shake>", "<bounce>", "<tornado>", "{offset}"])
@pytest.mark.parametrize("intensity", [1, 0.05])
def test_pixel_motion_is_whole_and_never_nothing(tag, intensity):
    moves = np.array([shifts(tag, t / 40, size=8, pixel=True, intensity=intensity) for t in range(40)])
    assert_allclose(moves, moves.round(), atol=1e-9)
    assert (abs(moves).max(axis=(0, 2)) > 0.99).all()


def test_rotate_tag():
    assert_allclose(
        angles(Text("a<rotate=-30>b").pose(None).corners),
        Text("a<rotate=-30>b").animation.layout.chars["angle"],
    )
    assert abs(angles(Text("<rotate=30>b").pose(2).corners)[0]) == pytest.approx(30)


def test_the_manual_lists_every_effect_with_its_defaults():
    manual = (Path(__file__).parents[2] / "docs" / "effects.md").read_text(encoding="utf-8")
    for each in catalogue():
        if each.built_in and each.kind != "hide":
            (row,) = [line for line in manual.splitlines() if line.startswith(f"| `{each.tag}` |")]
            defaults = " ".join(
                f"{name}={each.parameters[name].default}".lower() for name in each.argument_names
            )
            assert row.endswith(f"| `{defaults}` |")
