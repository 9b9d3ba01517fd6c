"""Which effects reach which characters; batches; and that nothing is cut off."""

import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from glyphfx import Canvas, Glow, LimitError, MarkupError, Outline, Shadow, Style, StyleError, Text, Typing
from glyphfx.animation.pose import TimeSample, pose, pose_all
from glyphfx.animation.registry import catalogue
from glyphfx.animation.sweeping import sweep

EFFECTS = [each for each in catalogue() if each.built_in]


def moved(markup, t=0.1, **changes):
    text = Text(markup, Style(), **changes)
    return text.pose(t).corners - Text(text.plain, Style()).pose(0).corners


def moving(markup, **changes):
    return "".join(".x"[int(far)] for far in abs(moved(markup, **changes)).max(axis=(1, 2)) > 1e-6)


def random_markup(rng):
    parts = []
    for _ in range(rng.randint(1, 5)):
        each = rng.choice(EFFECTS)
        arguments = [f" {name}*{rng.choice([-1.5, 0.5, 2])}" for name in "aw" if name in each.parameters]
        if "ease" in each.parameters:
            arguments.append(f" ease={rng.choice(['in-back', 'out-elastic', 'in-out-back', 'linear'])}")
        parts.append(each.tag[:-1] + "".join(rng.sample(arguments, len(arguments) // 2)) + each.tag[-1])
        parts.append(
            rng.choice(["", "", "Wi", "jg. ", "a</>b", "<rotate=40>M</rotate>", "<size=60>I</size>", "x\n"])
        )
    return "".join(parts) + "End"


def test_tags_cover_their_own_characters():
    assert moving("a<wave>bc</wave>d<wave>e") == ".xx.x"
    assert moving("<wave>a<shake>b</>c{size}d{/}e") == "xx.x."
    assert_allclose(moved("<wave>a<shake>b</wave>c"), moved("<wave>ab</>c") + moved("a<shake>bc"), atol=1e-9)


def test_a_move_and_a_turn_commute():
    assert_allclose(moved("<wave><swing>abc"), moved("<swing><wave>abc"), atol=1e-9)
    assert_allclose(moved("<wave>a<swing>bc")[1:], moved("<swing><wave>abc")[1:], atol=1e-9)


def test_effects_apply_in_the_order_they_open():
    mixed = moved("<slide><swing>a</><swing><slide>b")
    assert_allclose(mixed[0], moved("<slide><swing>ab")[0])
    assert_allclose(mixed[1], moved("<swing><slide>ab")[1])


def test_amplitude_follows_each_characters_size():
    text = Text("<wave w=0>a<size=64>b", Style(size=32))
    assert_allclose((text.pose(0).corners - text.pose(0.25).corners)[:, 0, 1], [4.8, 9.6])


def test_default_effects_yield_to_tags_of_their_kind():
    assert_allclose(moved("a<shake>b</>{fade}c", effects="<wave>"), moved("<wave>a</><shake>b</><wave>c"))
    plain = Style(styles={"loud": Style(effects="<shake>")})
    text = Text("a<style=loud>b</style>c", plain)
    assert (text.pose(0).corners != text.pose(0.05).corners).any(axis=(1, 2)).tolist() == [False, True, False]
    with pytest.raises(StyleError, match=r"Style\.effects.*'big'"):
        Text("a", effects="<wave a=big>")


@pytest.mark.parametrize(
    "tag", ["<wave>", "<wiggle>", "<shake>", "<swing>", "<incr>", "<slide>", "<arc>", "{rdir}", "{diagexp}"]
)
def test_joined_letters_move_as_one(tag):
    text = Text(f"{tag}جميل AV", Style())
    corners = text.pose(0.1).corners
    assert_allclose(corners[:3, 0], corners[1:4, 1], atol=1e-6)  # each meets the next on its left
    assert not np.allclose(corners[5, 1], corners[6, 0], atol=1e-3)


@pytest.mark.parametrize(
    "name",
    [each.name for each in EFFECTS if each.kind == "appear" and Text(each.tag + "a").animation.moves_chars],
)
@pytest.mark.parametrize("hide", ["forward", "backward"])
def test_joined_letters_stay_joined_as_they_are_typed_and_hidden(name, hide):
    text = Text(f"{{{name}}}{{#{name}}}جميل", Style(), typing=Typing(cps=20, hide_at=1, hide=hide))
    rest = text.pose().corners
    assert (text.pose(0.07).opacity > 0).tolist() == [True, True, False, False]
    for t in 0.07, 0.17, 1.16, 1.25:
        corners = text.pose(t).corners
        assert not np.allclose(corners, rest, atol=0.01)
        assert_allclose(corners[:3, 0], corners[1:4, 1], atol=1e-6)


def test_joined_letters_fade_in_one_by_one():
    opacity = Text("{fade}جميل", Style(), typing=Typing(cps=20)).pose(0.2).opacity
    assert (np.diff(opacity) < 0).all()


def test_a_ligature_plays_its_whole_appearance_from_its_last_character():
    text = Text(
        "{size ease=linear d=1s}ffi", Style(font="Noto Sans", features={"liga": 1}), typing=Typing(cps=1)
    )
    corners = text.pose(2.5).corners[2]
    assert corners[3, 1] - corners[0, 1] == pytest.approx(text.size[1] / 2)


def test_a_tag_inside_a_joined_word_moves_all_of_it_once():
    whole = moved("<wave>جميل")
    assert_allclose(moved("ج<wave>م</wave>يل"), whole)
    assert_allclose(moved("<wave>ج</wave>م<wave>ي</wave>ل"), whole)


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ("ab<wave a=big>c", "expected a number"),
        ("ab<wave a=2s>c", "px or em"),
        ("ab<wave a*2px>c", "expected a number"),
        ("ab<wave a=nan>c", "expected a number"),
        ("ab<wave q=1>c", "no parameter 'q'"),
        ("ab<wave a=1 a=2>c", "twice"),
        ("ab{fade d=-1s}c", "at least 0"),
        ("ab{fade ease=outbak}", "out-back"),
        ("ab{#vertexp bot=2}c", "true or false"),
    ],
)
def test_bad_arguments(markup, message):
    with pytest.raises(MarkupError, match=message) as caught:
        Text(markup)
    assert caught.value.position == 2


def test_a_heap_of_effects_is_refused():
    with pytest.raises(LimitError, match="under effects"):
        Text("<wave>" * 250 + "word " * 8100)


@pytest.mark.parametrize(
    "markup", ["", " ", "<wave>", "{fade}{#size}\n", "<arc> ", "<waitinput>", "<shake d=0 >a{size d=0}b"]
)
def test_next_to_no_text(markup):
    text = Text(markup, effects="<wave f=0>{pop}", typing=Typing(hide_at=1))
    for t in (None, -1, 0, 1.1, float("inf"), float("nan")):
        assert np.isfinite(text.pose(t).corners).all()
    assert 0 <= text.animation.playback().duration < 3


@pytest.mark.parametrize("seed", range(12))
def test_batches_and_ranges_change_nothing(seed):
    rng = random.Random(seed)
    markups = [random_markup(rng) for _ in range(3)] + ["plain", ""]
    samples = []
    for _ in range(14):
        markup = rng.choice(["", "lead "]) + rng.choice(markups)
        typing = rng.choice([None, Typing(hide_at=0.5)])
        animation = Text(
            markup, Style(), size=rng.choice([20, 33]), typing=typing, seed=rng.randrange(9)
        ).animation
        first, stop = rng.choice([(0, None), (2, None), (1, 4), (3, 3)])
        samples.append(
            TimeSample(animation, rng.choice([None, -1, rng.random(), rng.random()]), None, first, stop)
        )
    poses = pose_all(samples)
    assert poses.corners.flags.c_contiguous and poses.opacity.dtype == np.float32
    for sample, start in zip(samples, poses.starts, strict=True):
        alone, part = pose(TimeSample(sample.animation, sample.time)), slice(sample.first, sample.stop)
        rows = slice(start, start + len(alone.opacity[part]))
        assert_allclose(poses.corners[rows], alone.corners[part], atol=1e-9)
        assert_allclose(poses.opacity[rows], alone.opacity[part], atol=1e-6)
        assert_allclose(1 if poses.colors is None else poses.colors[rows], alone.colors[part])


def test_a_pose_is_the_callers_to_change():
    text = Text("<wave>abc")
    before = text.pose(0.2).corners.copy()
    chars = text.pose(0.2)
    chars.corners += 5
    chars.opacity[:] = 0
    assert_allclose(text.pose(0.2).corners, before)
    assert text.pose(0.2).opacity.all()


def swept_and_seen(text, times):
    """The sweep of boxes 9 px larger than the characters', and where their corners were seen."""
    chars = text.animation.layout.chars
    x, y, w, h = chars["x"], chars["y"], np.maximum(chars["w"], 1e-9), chars["h"]
    boxes = np.column_stack([x - 9, y - 9, x + w + 9, y + h + 9])
    boxes[chars["blank"] == 1] = np.nan
    u, v = (boxes[:, [0, 2, 2, 0]].T - x) / w, (boxes[:, [1, 1, 3, 3]].T - y) / h
    seen = []
    for t in times:
        posed = text.pose(t)
        origin, right, _, down = posed.corners.transpose(1, 0, 2)
        points = origin + u[..., None] * (right - origin) + v[..., None] * (down - origin)
        seen.append(points[:, posed.opacity > 0].reshape(-1, 2))
    seen = np.concatenate(seen)
    swept = sweep(text.animation, boxes)
    edges = np.concatenate([np.nanmin(swept[:, :2], axis=0), np.nanmax(swept[:, 2:], axis=0)])
    return np.concatenate([np.nanmin(seen, axis=0) - edges[:2], edges[2:] - np.nanmax(seen, axis=0)])


SPREADING = "blur", "flames", "ripple", "boil"  # their ink leaves their corners, so it is measured in pixels


@pytest.mark.parametrize("each", [e for e in EFFECTS if e.name not in SPREADING], ids=lambda each: each.tag)
def test_the_sweep_of_one_effect_is_tight(each):
    text = Text(each.tag + "Hamburger", Style(), typing=Typing(by="all", hide_at=2))
    times = np.concatenate([np.arange(0.001, 0.3, 0.004), np.arange(0.3, 2, 0.02), np.arange(2, 2.5, 0.004)])
    room = swept_and_seen(text, times)
    assert room.min() > -1e-6
    assert room.max() < (12 if each.name == "glitch" else 3.3)  # what is random is bounded by its worst case


@pytest.mark.parametrize("seed", range(40))
def test_the_sweep_holds_any_stack(seed):
    rng = random.Random(seed)
    style = Style(intensity=rng.choice([1, 1, 0.4, 2]), pixel=seed % 5 == 0, typing=Typing(hide_at=1.5))
    assert swept_and_seen(Text(random_markup(rng), style, seed=seed), np.arange(0, 2.6, 0.023)).min() > -1e-6


def test_stacked_turns_do_not_pile_up():
    assert Text("<rot>" * 20 + "{rot}Hi").ink_box == Text("<rot>Hi").ink_box


@pytest.mark.parametrize("each", EFFECTS, ids=lambda each: each.tag)
def test_nothing_is_cut_off(each):
    layers = [Glow(radius=6), Shadow(offset=(-9, 14), blur=8), Outline(width=12)]
    style = Style(italic=True, layers=layers, typing=Typing(by="all", hide_at=2))
    text = Text(each.tag + "ƒjẪgy", style)
    x, y, w, h = text.ink_box
    times = {"running": (0.25, 0.5, 0.75, 1.3, 1.5), "appear": (0.01, 0.08, 0.17), "hide": (2.13, 2.22, 2.29)}
    inked = False
    for t in times[each.kind]:
        frame = np.zeros((h + 200, w + 200, 4), np.uint8)
        with Canvas(frame) as canvas:
            canvas.draw(text, (100 - x, 100 - y), t=t)
        inked |= frame.any()
        frame[100:-100, 100:-100] = 0
        assert not frame[..., 3].any()
    assert inked
