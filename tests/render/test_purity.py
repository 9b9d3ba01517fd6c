"""A frame depends only on what is drawn; nothing is cut off; nothing outside the target is touched."""

import math
import pickle
import random
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import random_scenes
from pictures import FONTS, drawn, plain, premultiplied

import glyphfx
from glyphfx import (
    Canvas,
    Emitter,
    Glow,
    Gradient,
    Outline,
    Particles,
    Picture,
    Shadow,
    SoftRect,
    Style,
    Text,
)
from glyphfx.backends.cpu import renderer
from glyphfx.batching.builder import builder
from glyphfx.settings import settings

SIZE = (171, 150)


@pytest.fixture(autouse=True)
def restore_settings():
    before = settings.cache_bytes, settings.threads
    yield
    glyphfx.configure(cache_bytes=before[0], threads=before[1])


def frame_of(draw, size=SIZE):
    frame = np.zeros((size[1], size[0], 4), np.uint8)
    with Canvas(frame) as canvas:
        draw(canvas)
    return frame


def assert_inside_ink_box(text, t):
    x, y, width, height = text.ink_box
    large = drawn(text, (width + 200, height + 200), (100 - x, 100 - y), t=t)
    assert (large[100:-100, 100:-100] == text.render(t)).all()
    large[100:-100, 100:-100] = 0
    assert not large[..., 3].any()


@pytest.mark.parametrize("t", np.arange(0, 2, 0.17))
def test_nothing_is_cut_off_a_spinning_italic(t):
    style = Style(size=48, italic=True, layers=[Shadow((-9, 14), 8), Outline(12)])
    assert_inside_ink_box(Text("<wave><rot>ƒjẪgy", style), t)


@pytest.mark.parametrize("seed", range(60))
def test_nothing_is_cut_off_any_text(seed):
    rng = random.Random(seed)
    text = random_scenes.text(rng)
    for t in (None, rng.uniform(0, 0.4), rng.uniform(0.4, 1.5)):
        assert_inside_ink_box(text, t)


@pytest.mark.parametrize("seed", range(20))
def test_what_the_caches_hold_changes_no_pixel(seed):
    draw = random_scenes.scene(seed, SIZE)
    first, again = frame_of(draw), frame_of(draw)
    glyphfx.configure(cache_bytes=random.Random(seed).choice([0, 20_000]))
    frame_of(random_scenes.scene(seed + 1000, SIZE))
    assert (again == first).all()
    assert (frame_of(draw) == first).all()


def forget_fields_and_masks():
    before = settings.cache_bytes
    glyphfx.configure(cache_bytes=0)
    for _ in range(2):
        Text(".").render()
    glyphfx.configure(cache_bytes=before)


@pytest.mark.parametrize("seed", range(8))
def test_near_equal_sizes_and_scales_draw_the_same_in_any_order(seed):
    rng = random.Random(seed)
    size, scale = (55, 1.0636) if seed == 0 else (rng.randint(40, 220) / 4, rng.uniform(0.6, 1.1))
    style = "gold" if seed == 0 else rng.choice(["gold", "neon", plain(layers=[Outline(2), Shadow()])])
    sizes = [size, math.nextafter(size, 99), math.nextafter(size, 0), size + 7e-6, size + 1.4e-5]
    cases = [
        (Text("<u>Wa", style, size=each), scale + step * 0.003) for each in sizes for step in range(-2, 3)
    ]

    def in_random_order():
        forget_fields_and_masks()
        return {case: drawn(case[0], SIZE, (20, 20), scale=case[1]) for case in rng.sample(cases, len(cases))}

    first, second = in_random_order(), in_random_order()
    assert all((first[case] == second[case]).all() for case in cases)


@pytest.mark.parametrize(
    "thing",
    [Text(f"<{tag}>Wave") for tag in ("wave", "rot", "rainb", "bounce", "pulse")]
    + [Text("Scroll", fill=Gradient(["red", "blue", "red"], angle=90, scroll=1))],
)
def test_the_time_of_day_moves_things_as_a_small_time_does(thing):
    now, pictures = 1_800_000_000, []  # a whole number of each one's periods
    for t in (1 / 64, 2 / 64, 0.25):
        with Canvas(frame := np.zeros((*SIZE[::-1], 4), np.uint8)) as canvas:
            canvas.draw(thing, (20, 20), t=now + t)
            canvas.draw(thing, (20, 80), t=t)
        pictures.append(frame[:70].astype(int))
        assert np.abs(premultiplied(pictures[-1][10:]) - premultiplied(frame[70:130].astype(int))).max() <= 3
    assert (pictures[0] != pictures[2]).any()


def test_an_emitter_moves_smoothly_at_the_time_of_day():
    emitter = Emitter(rate=1, life=0.9, speed=640, spread=0, scale=1)
    for step in range(20, 26):
        alpha = drawn(emitter, (30, 300), (15, 290), t=1_800_000_000 + step / 64)[..., 3].sum(axis=1)
        assert np.average(np.arange(300) + 0.5, weights=alpha) == pytest.approx(290 - 10 * step, abs=0.1)
    assert len(Emitter(rate=1e9, life=1e-4).at(1e11)) > 0


def test_a_frame_larger_than_the_caches_is_whole_and_is_then_let_go():
    from fontTools.ttLib import TTFont

    font = FONTS / "NotoSansCJKsc-Regular.otf"
    ideographs = [chr(code) for code in TTFont(font).getBestCmap() if 0x4E00 <= code < 0xA000][:500]
    assert len(ideographs) == 500
    text = Text(
        "".join(ideographs) + "<size=600>東", Style(font=font, size=20, layers=[Outline(2)]), width=700
    )
    unlimited = text.render()
    glyphfx.configure(cache_bytes=50_000)
    for _ in range(2):
        Text("a").render()
    assert builder.atlas.used < 50_000
    assert (text.render() == unlimited).all()


def test_the_caches_stay_within_their_budget_as_a_score_pulses():
    glyphfx.configure(cache_bytes=400_000)
    frame, most = np.zeros((80, 200, 4), np.uint8), 0
    for _ in range(2):
        Text("a").draw(frame)
    for score in range(400):
        Text(str(score * 7919), size=30 + 8 * math.sin(score)).draw(frame)
        most = max(most, builder.atlas.used)
    assert 200_000 < most < 600_000


def test_threads_change_no_pixel():
    big = Text("<rot>Many threads\n" * 4, plain(size=150, layers=[Glow(12), Outline(5)]))
    scenes = [lambda canvas: canvas.draw(big, t=0.2), *(random_scenes.scene(seed, SIZE) for seed in range(7))]
    glyphfx.configure(threads=1)
    alone = [frame_of(draw, (1100, 800)) for draw in scenes]
    glyphfx.configure(threads=3, cache_bytes=1_000_000)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda draw: frame_of(draw, (1100, 800)), scenes * 2))
    assert all((ours == theirs).all() for ours, theirs in zip(together, alone * 2, strict=True))


@pytest.mark.parametrize("seed", range(10))
def test_a_pickled_text_draws_the_same(seed):
    text = random_scenes.text(random.Random(seed))
    assert (pickle.loads(pickle.dumps(text)).render(0.5) == text.render(0.5)).all()


WILD = [math.nan, math.inf, -math.inf, 0, 1e-30, -1, 1e4, -1e7, 3e9, 1e300]


@pytest.mark.parametrize("seed", range(40))
def test_no_draw_touches_memory_outside_its_target(seed):
    rng = random.Random(seed)
    width, height, channels = rng.choice([1, 15, 16, 17, 90]), rng.choice([1, 7, 65, 130]), rng.choice([3, 4])
    guarded = np.full((height + 8, width + 40, channels), 0xA5, np.uint8)

    def number(low, high):
        return rng.choice(WILD) if rng.random() < 0.12 else rng.uniform(low, high)

    things = [random_scenes.thing(rng), Text("Wg", plain(size=12))]
    things.append(
        Particles(
            None, [(number(0, 90), number(0, 90)) for _ in range(9)], scales=[number(0, 3) for _ in range(9)]
        )
    )
    with (
        Canvas(guarded[4:-4, 20:-20]) as canvas,
        canvas.clip(SoftRect((-1e6, -1e6, 2e6, 2e6), rng.choice([0, 1e6]))),
    ):
        for _ in range(25):
            pos = number(-100, width), number(-60, height)
            scale = rng.choice([1, number(0.01, 4), (number(-2, 2), number(-2, 2))])
            options = {"angle": rng.choice([0, number(0, 360)]), "opacity": number(0, 1.2), "t": number(0, 2)}
            canvas.draw(rng.choice(things), pos, scale=scale, **options)
    guarded[4:-4, 20:-20] = 0xA5
    assert (guarded == 0xA5).all()


@pytest.mark.parametrize("value", WILD)
def test_an_effect_that_goes_wild_is_safe(value):
    @glyphfx.effect("wild", kind="running", reach=1000)
    def wild(chars):
        chars.corners[0, 0] = chars.corners[1] = chars.colors[2] = chars.opacity[3] = value

    style = plain(layers=[Outline(2)])
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        frame = drawn(Text("<wild>abcd</wild>\n\n\n\nHi", style), (90, 230), t=1)
    rest = drawn(Text("\n\n\n\nHi", style), (90, 230))
    assert (frame[rest[..., 3] == 255, 3] == 255).all()


@pytest.mark.parametrize("seed", range(12))
def test_what_else_a_flush_draws_changes_no_pixel(seed):
    """It moves the bands, and so decides which pixels share a vector."""
    ground = np.random.default_rng(seed).choice(np.array([0, 90, 255, 255, 255], np.uint8), (400, 400, 4))
    ground[..., 3] = ground[..., 3][:, ::20].repeat(20, axis=1)
    text = Text("<rainb>ragged <size=60>lines\nof\nsoftly clipped\ntext", plain(layers=[Glow(9), Outline(2)]))
    frames = ground.copy(), ground.copy()
    for frame, others in zip(frames, (0, 1), strict=True):
        with Canvas(frame) as canvas, canvas.clip(SoftRect((0, 0, 400, 400), 120)):
            canvas.draw(text, (20 + seed, 100), t=0)
            canvas.draw(Text("."), (390, 5 * seed), opacity=others)
    assert (frames[0][95:] == frames[1][95:]).all()


def test_a_picture_far_wider_than_its_target_is_safe(monkeypatch):
    """Its mask is made whole, with scratch memory that is sized for the target."""
    strip = np.random.default_rng(0).integers(0, 256, (4, 32_000, 3), np.uint8)
    monkeypatch.setattr(renderer, "_renderer", renderer._Renderer())
    assert (drawn(Picture(strip), (1, 1), (-20_000, -2))[0, 0, :3] == strip[2, 20_000]).all()
