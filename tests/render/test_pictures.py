"""Pictures and particles, against Pillow's compositing and plain sums."""

import pickle

import numpy as np
import pytest
from pictures import drawn, premultiplied
from PIL import Image
from scipy import ndimage

from glyphfx import Emitter, LimitError, Outline, Particles, Picture, Shadow, StyleError

NOISE = np.random.default_rng(0).integers(0, 256, (20, 30, 4), np.uint8)
DISC = np.dstack(
    [np.full((40, 40, 3), (255, 200, 0)), np.clip(15.5 - np.hypot(*np.mgrid[-19.5:20, -19.5:20]), 0, 1) * 255]
).astype(np.uint8)
GROUND = (40, 80, 120, 255)


def pasted(images, corners, size=(90, 70)):
    frame = Image.new("RGBA", size, GROUND)
    for image, corner in zip(images, corners, strict=True):
        frame.alpha_composite(Image.fromarray(image), tuple(corner))
    return np.asarray(frame)


def test_a_picture_at_whole_pixels_is_itself():
    assert (
        np.abs(drawn(Picture(NOISE), (90, 70), (7, 9), background=GROUND) - pasted([NOISE], [(7, 9)])).max()
        <= 2
    )
    opaque = NOISE[..., :3]
    assert (drawn(Picture(opaque), (30, 20))[..., :3] == opaque).all()


def test_a_pixel_picture_scales_in_whole_blocks():
    frame = drawn(Picture(NOISE[..., :3], pixel=True), (90, 60), (0.3, -0.2), scale=3)
    assert (frame[..., :3] == NOISE[..., :3].repeat(3, axis=0).repeat(3, axis=1)).all()


@pytest.mark.parametrize("options", [{"scale": 0.3}, {"scale": 2.6}, {"angle": 33}])
def test_a_scaled_or_turned_picture_keeps_its_colour_and_area(options):
    image = DISC.copy()
    image[image[..., 3] == 0, :3] = 0
    image[20, 20, 2] = 1  # so that it is not taken for a picture of one colour
    frame = drawn(Picture(image), (120, 120), (60, 60), anchor="center", **options)
    assert frame[..., 3].sum() == pytest.approx(DISC[..., 3].sum() * options.get("scale", 1) ** 2, rel=0.02)
    assert np.abs(frame[frame[..., 3] > 60, :3] - (255, 200, 0)).max() <= 6


def test_layers_take_their_shape_from_a_pictures_alpha():
    radius = np.hypot(*np.mgrid[-39.5:40, -39.5:40])
    frame = drawn(Picture(DISC, layers=[Outline(6, "red")]), (80, 80), (20, 20))
    assert np.abs(frame[..., 3] - np.clip(21.5 - radius, 0, 1) * 255).max() < 40
    assert (frame[(radius > 16.5) & (radius < 20)] == (255, 0, 0, 255)).all()
    shadow = drawn(Picture(DISC, layers=[Shadow((0, 100), 8, "black")]), (80, 80), (20, -80))[..., 3]
    assert np.abs(shadow - ndimage.gaussian_filter(np.pad(DISC[..., 3], 20) * 1.0, 4)).max() < 5


def test_a_fill_replaces_a_pictures_colours():
    for frame in (drawn(Picture(NOISE, "red"), (30, 20)), drawn(Picture(NOISE), (30, 20), fill="red")):
        assert (frame[..., 3] == NOISE[..., 3]).all()
        assert (frame[NOISE[..., 3] > 0, :3] == (255, 0, 0)).all()


def test_a_pickled_picture_draws_the_same():
    picture = Picture(NOISE, layers=[Outline(2)])
    assert (pickle.loads(pickle.dumps(picture)).render() == picture.render()).all()


@pytest.mark.parametrize("image", [NOISE, DISC])
def test_particles_lie_over_one_another_in_order(image):
    corners = np.random.default_rng(1).integers(0, 30, (6, 2))
    opacities, colors = np.linspace(0.3, 1, 6), np.random.default_rng(2).integers(0, 256, (6, 3))
    particles = Particles(
        image, corners + np.array(image.shape[1::-1]) / 2, opacities=opacities, colors=colors
    )
    each = [
        np.rint(image * [*color / 255, a]).astype(np.uint8)
        for color, a in zip(colors, opacities, strict=True)
    ]
    assert np.abs(drawn(particles, (90, 70), background=GROUND) - pasted(each, corners.tolist())).max() <= 6


@pytest.mark.parametrize("image", [NOISE, DISC])
def test_added_particles_sum_and_saturate(image):
    corners, (height, width) = np.random.default_rng(1).integers(0, 30, (6, 2)), image.shape[:2]
    expected = np.full((70, 90, 4), GROUND, float)
    for x, y in corners:
        expected[y : y + height, x : x + width, :3] += premultiplied(image.astype(int))[..., :3] * 0.8
    particles = Particles(image, corners + np.array([width, height]) / 2, opacities=0.8, blend="add")
    assert np.abs(drawn(particles, (90, 70), background=GROUND) - np.minimum(expected, 255)).max() <= 4


def test_added_light_shows_on_a_clear_target():
    particles = Particles(DISC, [(20, 20)], opacities=0.5, blend="add")
    assert np.abs(drawn(particles, (40, 40))[20, 20] - (255, 200, 0, 128)).max() <= 2


def test_particles_scale_and_turn_about_their_centres():
    one = drawn(Particles(NOISE, [(10, 5)], scales=1.5, angles=90), (90, 70), (30, 30))
    same = drawn(Picture(NOISE), (90, 70), (40, 35), anchor="center", scale=1.5, angle=90)
    assert np.abs(premultiplied(one) - premultiplied(same)).max() <= 3
    assert not drawn(Particles(None, []), (9, 9)).any()


def test_an_emitter_is_a_function_of_its_seed_and_time():
    emitter = Emitter(rate=40, life=2, speed=10, direction=90, spread=0, area=(0, 60), scale=1, seed=3)
    now, later = (emitter.at(t)._rows for t in (100, 100.5))
    shared = now[np.isin(now["y"], later["y"])]
    assert len(shared) in (60, 61)
    assert later[: len(shared)]["x"] - shared["x"] == pytest.approx(5, abs=1e-3)
    frame = drawn(emitter, (90, 90), (20, 45), t=7)
    assert frame.any()
    assert (frame == drawn(emitter, (90, 90), (20, 45), t=7)).all()
    assert (frame != drawn(emitter.replace(seed=4), (90, 90), (20, 45), t=7)).any()


def test_drag_halves_the_speed_in_equal_times():
    emitter = Emitter(burst=1, life=9, speed=100 * np.log(2), drag=np.log(2), direction=90, spread=0)
    assert [emitter.at(t)._rows["x"][0] for t in (1, 2, 3)] == pytest.approx([50, 75, 87.5])
    assert 100 < emitter.ink_box[2] / 2 < 120


def test_a_burst_ends():
    burst = Emitter(burst=30, life=1)
    assert [drawn(burst, (90, 90), (45, 45), t=t).any() for t in (-1, 0.3, 1.01)] == [False, True, False]


@pytest.mark.parametrize(
    ("error", "make"),
    [
        (StyleError, lambda: Particles(None, [1, 2, 3])),
        (StyleError, lambda: Particles(None, [(1, 2)], scales=[1, 2])),
        (StyleError, lambda: Particles(None, [(1, 2)], colors=np.ones((1, 3)))),
        (StyleError, lambda: Particles(None, [(1, 2)], blend="multiply")),
        (StyleError, lambda: Emitter(life=0)),
        (LimitError, lambda: Particles(None, np.broadcast_to(0, (10**9, 2)))),
        (LimitError, lambda: Emitter(rate=1e9)),
    ],
)
def test_bad_particles_are_refused(error, make):
    with pytest.raises(error):
        make()
