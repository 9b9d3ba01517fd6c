"""Clips multiply alpha by their formula, whatever is drawn under them."""

import numpy as np
import pytest
from pictures import drawn, plain

from glyphfx import (
    Canvas,
    Counter,
    Gradient,
    Mask,
    Outline,
    Particles,
    Picture,
    Plate,
    SoftRect,
    Style,
    StyleError,
    Text,
)

SIZE = (150, 140)
X, Y = np.meshgrid(np.arange(SIZE[0]) + 0.5, np.arange(SIZE[1]) + 0.5)
WHITE = Picture(np.full(SIZE[::-1], 255, np.uint8))
ICON = np.dstack(
    [np.random.default_rng(0).integers(0, 256, (24, 24, 3), np.uint8), np.full((24, 24), 255, np.uint8)]
)


def factor(*clips):
    return drawn(WHITE, SIZE, clips=clips)[..., 3] / 255


def formula(box, sides):
    x, y, width, height = box
    distances = X - x, Y - y, x + width - X, y + height - Y
    ramps = [d / soft if soft else d > 0 for d, soft in zip(distances, sides, strict=True)]
    return np.clip(np.min(ramps, axis=0), 0, 1)


@pytest.mark.parametrize(
    ("softness", "sides"),
    [(0, (0, 0, 0, 0)), (12, (12,) * 4), ((0, 24), (0, 24, 0, 24)), ((5, 0, 90, 30), (5, 0, 90, 30))],
)
@pytest.mark.parametrize("box", [(10, 20, 101, 90), (-30, -5, 500, 100)])
def test_a_soft_rect_follows_its_formula(box, softness, sides):
    assert np.abs(factor(SoftRect(box, softness)) - formula(box, sides)).max() <= 1 / 255


@pytest.mark.parametrize("softness", [1, 10, 25])
def test_the_fade_follows_rounded_corners(softness):
    dx, dy = np.abs(X - 70) - (60 - 30), np.abs(Y - 70) - (50 - 30)
    inside = 30 - np.hypot(np.maximum(dx, 0), np.maximum(dy, 0)) - np.minimum(np.maximum(dx, dy), 0)
    assert (
        np.abs(factor(SoftRect((10, 20, 120, 100), softness, 30)) - np.clip(inside / softness, 0, 1)).max()
        <= 1 / 255
    )


def test_clips_nest_by_multiplying():
    boxes = [(k * 3 - 40, k * 2 - 30, 190, 170) for k in range(10)]
    expected = np.prod([formula(box, (50,) * 4) for box in boxes], axis=0)
    assert np.abs(factor(*(SoftRect(box, 50) for box in boxes)) - expected).max() <= 4 / 255


@pytest.mark.parametrize("invert", [False, True])
def test_a_mask_is_an_images_alpha_or_a_texts_shape(invert):
    image = np.random.default_rng(1).integers(0, 256, (50, 70, 4), np.uint8)
    expected = np.zeros(SIZE[::-1])
    expected[-10:, :50] = image[:10, 20:, 3] / 255
    assert np.abs(factor(Mask(image, (-20, 130), invert)) - np.abs(invert - expected)).max() <= 1 / 255
    text = Text("Hi", plain(size=80))
    expected = drawn(text, SIZE, (9, 4))[..., 3] / 255
    assert np.abs(factor(Mask(text, (9, 4), invert)) - np.abs(invert - expected)).max() <= 1 / 255
    assert (factor(Mask(image, (900, 0), invert)) == invert).all()


def test_a_mask_is_its_source_as_that_is_now():
    counter = Counter(plain(size=80))
    for value in 1, 8:
        counter.value = value
        assert np.abs(factor(Mask(counter)) - drawn(counter, SIZE)[..., 3] / 255).max() <= 1 / 255


@pytest.mark.parametrize("start", range(1, 18))
def test_nothing_shows_beside_a_mask_wherever_the_ink_starts_in_it(start):
    mask, expected = Mask(np.full((50, 60, 4), 255, np.uint8), (10, 20)), np.zeros(SIZE[::-1])
    expected[20:70, 10 + start : 70] = expected[100:] = 255
    frame = np.zeros((*SIZE[::-1], 4), np.uint8)
    with Canvas(frame) as canvas:
        canvas.draw(WHITE, (0, 100))  # whole vectors are blended only within the bounds of all that is drawn
        with canvas.clip(mask):
            canvas.draw(WHITE, (10 + start, 0))
    assert (frame[..., 3] == expected).all()


@pytest.mark.parametrize(
    "thing",
    [
        Text(
            "<b>B</b>東🙂<sprite=0>",
            Style(sprites={"icon": ICON}, fill=Gradient(["red", "gold"]), layers=[Outline(3, "navy")]),
        ),
        Text("Flat", plain(size=60, fill="gold", layers=[Outline(3, "navy")])),
        Picture(np.tile(ICON, (4, 5, 1)), layers=[Outline(4, "red")]),
        Particles(ICON, np.random.default_rng(2).uniform(0, 130, (40, 2)), opacities=1),
    ],
)
def test_under_a_ramp_alpha_is_multiplied_and_colours_stay(thing):
    ramp = np.dstack([np.zeros((*SIZE[::-1], 3)), np.rint(X / SIZE[0] * 255)]).astype(np.uint8)
    bare = drawn(thing, SIZE, (5, 5))
    for clip, share in ((Mask(ramp), ramp[..., 3] / 255), (SoftRect((0, -9, 999, 999), (150, 0)), X / 150)):
        masked = drawn(thing, SIZE, (5, 5), clips=[clip])
        assert np.abs(masked[..., 3] - bare[..., 3] * share).max() <= 3
        solid = (bare[..., 3] == 255) & (masked[..., 3] >= 64)
        assert solid.sum() > 500
        assert np.percentile(np.abs(masked[solid, :3] - bare[solid, :3]), 99) <= 4


def test_a_clip_ends_with_its_block_and_outlasts_a_flush():
    frame = np.zeros((*SIZE[::-1], 4), np.uint8)
    with Canvas(frame) as canvas:
        with canvas.clip(SoftRect((0, 0, 10, 10))), canvas.clip(Mask(ICON, (5, 5))):
            canvas.flush()
            canvas.draw(WHITE)
        canvas.draw(WHITE, (140, 130))
    assert np.count_nonzero(frame[..., 3]) == 25 + 100


@pytest.mark.parametrize("effects", ["", "<wave a=9>"])
@pytest.mark.parametrize("options", [{}, {"scale": 1.5, "angle": 20}, {"scale": (1, -1), "anchor": "center"}])
def test_a_long_log_shows_just_what_it_would_without_culling(effects, options):
    style = plain(size=14, effects=effects, layers=[Plate("blue", (2, 30), span="line"), Outline(2)])
    markup = "\n".join(f"line {number} of the log" for number in range(300))
    culled, whole = Text(markup, style), Text(markup, style)
    whole.batch.long = False
    for y in (-2000.3, -40, 135, -5700, 9000):
        pos = (-y * 0.364 if "angle" in options else 60, y)
        assert (drawn(culled, SIZE, pos, t=0.4, **options) == drawn(whole, SIZE, pos, t=0.4, **options)).all()
    first, stop = culled.batch.chars_between(2000, 2000 + SIZE[1])
    assert stop - first < 500


@pytest.mark.parametrize(
    "make",
    [
        lambda: SoftRect((0, 0, 10)),
        lambda: SoftRect(5),
        lambda: SoftRect((0, 0, float("nan"), 5)),
        lambda: SoftRect((0, 0, 5, 5), -1),
        lambda: SoftRect((0, 0, 5, 5), (1, 2, 3)),
        lambda: Mask(ICON, (1, "2")),
        lambda: Mask(7),
        lambda: Canvas(np.zeros((2, 2, 4), np.uint8)).clip((0, 0, 1, 1)).__enter__(),
    ],
)
def test_a_bad_clip_is_refused(make):
    with pytest.raises(StyleError):
        make()
