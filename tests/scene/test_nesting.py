"""A scene is placed, cut, faded and clipped as one object. The references are plain NumPy."""

import random

import numpy as np
import pytest
import random_scenes
from pictures import drawn, plain, premultiplied
from PIL import Image

from glyphfx import Canvas, Cue, Mask, Outline, Particles, Picture, Scene, SoftRect, Text, configure
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.settings import settings

SIZE = (150, 110)
WORD = Text("Over", plain(size=40, fill="gold", layers=[Outline(3, "navy")]))
RED, BLUE = (Picture(np.full((50, 70, 4), color, np.uint8)) for color in ((255, 0, 0, 255), (0, 0, 255, 200)))
PILE = Scene(SIZE, [Cue(RED, pos=(50, 40)), Cue(BLUE, pos=(90, 65)), Cue(WORD, pos=(115, 50))])
WHITE = Picture(np.full((SIZE[1], SIZE[0], 3), 255, np.uint8))


def alone(thing, **options):
    """Premultiplied, on transparency."""
    pixels = np.zeros((SIZE[1], SIZE[0], 4), np.uint8)
    with Canvas(pixels, premultiplied=True) as canvas:
        canvas.draw(thing, t=0.5, **options)
    return pixels.astype(float)


def over(picture, ground):
    return np.minimum(picture + ground * (1 - picture[..., 3:] / 255), 255)


def factor(clip):
    return drawn(WHITE, SIZE, clips=[clip])[..., 3:] / 255


@pytest.mark.parametrize("ground", [(0, 0, 0, 0), (20, 200, 90, 120), (20, 200, 90, 255)])
@pytest.mark.parametrize(
    "clip", [SoftRect((0, 0, *SIZE)), SoftRect((9, 5, 118, 90), 40, 20), Mask(WORD, (20, 20), True)]
)
def test_a_scene_fades_and_takes_a_clip_as_one_object(ground, clip):
    ours = drawn(PILE, SIZE, t=0, opacity=0.6, clips=[clip], background=ground)
    expected = over(alone(PILE) * 0.6 * factor(clip), premultiplied(np.full(ours.shape, ground)))
    assert abs(premultiplied(ours) - expected).max() <= 3


@pytest.mark.parametrize("kind", ["rgb", "premultiplied", "strided", "pillow", "surface", "surface24"])
def test_it_does_so_on_every_kind_of_target(kind):
    import pygame

    ground, (width, height) = (20, 200, 90), SIZE
    array = np.full((height, width, 4), (*ground, 255), np.uint8)
    target = {
        "rgb": array[..., :3].copy(),
        "premultiplied": array,
        "strided": array[:, ::-1],
        "pillow": Image.new("RGB", SIZE, ground),
        "surface": pygame.Surface(SIZE, pygame.SRCALPHA, 32),
        "surface24": pygame.Surface(SIZE, 0, 24),
    }[kind]
    if is_surface := isinstance(target, pygame.Surface):
        target.fill(ground)
    expected = over(alone(PILE) * 0.5, array)[..., :3]
    with Canvas(target, premultiplied=kind == "premultiplied") as canvas:
        canvas.draw(PILE, opacity=0.5)
    ours = pygame.surfarray.array3d(target).swapaxes(0, 1) if is_surface else np.asarray(target)[..., :3]
    assert abs(ours - expected).max() <= 2


def test_scenes_fade_within_scenes_and_beside_them():
    clip = SoftRect((0, 0, 150, 80), (0, 30))
    middle = Scene(SIZE, [Cue(PILE, opacity=0.7), Cue(RED), Cue(PILE, clip=clip, scale=-1)])
    outer = Scene(SIZE, [Cue(BLUE), Cue(middle, opacity=0.8), Cue(WORD)])
    pile, centered = alone(PILE), {"pos": (75, 55), "anchor": "center"}
    inside = over(alone(PILE, scale=-1, **centered) * factor(clip), over(alone(RED, **centered), pile * 0.7))
    expected = over(alone(WORD, **centered), over(inside * 0.8, alone(BLUE, **centered))) * 0.9
    assert abs(alone(outer, opacity=0.9) - expected).max() <= 4


def test_a_function_fades_as_one_object():
    def draw(canvas, t):
        canvas.draw(RED, (10, 10))
        canvas.draw(WORD, (20, 10))

    assert abs(alone(Scene(SIZE, [Cue(draw, opacity=0.5)])) - alone(Scene(SIZE, [Cue(draw)])) / 2).max() <= 1


def test_added_light_fades_with_its_scene():
    sparks = Scene(SIZE, [Cue(Particles(None, [(0, 0), (9, 4)], scales=4, colors="#804000", blend="add"))])
    ours = drawn(sparks, SIZE, opacity=0.5, background=(10, 20, 90, 255))
    assert ours[..., 0].max() > 80 and abs(ours - (alone(sparks) / 2 + (10, 20, 90, 255))).max() <= 1


def test_only_a_scene_that_shows_in_part_is_isolated():
    def isolated(subject, **options):
        subject.record(recording := Recording(), Placement(3, 4, **options), 0)
        return bool(recording.isolations)

    crowded = Scene(SIZE, [*PILE.cues, Cue(PILE, pos=(0, 0))], background="navy")
    assert not (isolated(PILE) or isolated(PILE, angle=30) or isolated(crowded, scale_x=2))
    assert isolated(PILE, opacity=0.9) and isolated(crowded, angle=30)


@pytest.mark.parametrize("seed", range(12))
def test_placements_compose_as_matrices(seed):
    rng, frame = random.Random(seed), np.eye(3)

    def placed(size):
        """Options for a cue, and their matrix."""
        scale, angle = (
            (rng.uniform(0.6, 1.4), rng.choice([-1, 1]) * rng.uniform(0.6, 1.4)),
            rng.choice([0, 90, 33]),
        )
        cos, sin, pos = np.cos(np.radians(angle)), np.sin(np.radians(angle)), (rng.uniform(95, 105), 100)
        matrix = np.array([[cos, -sin, pos[0]], [sin, cos, pos[1]], [0, 0, 1]]) @ np.diag([*scale, 1])
        matrix = matrix @ [[1, 0, -size[0] / 4], [0, 1, -size[1] / 2], [0, 0, 1]]
        return {"pos": pos, "anchor": (0.25, 0.5), "scale": scale, "angle": angle}, matrix

    subject = Picture(np.full((20, 30, 3), 255, np.uint8))
    for depth in range(3):
        options, matrix = placed(subject.size)
        subject, frame = Scene((200 if depth == 2 else 400, 200), [Cue(subject, **options)]), matrix @ frame
    assert_covers(subject.render(0)[..., 3], frame, lambda x, y: (x > 0) & (x < 30) & (y > 0) & (y < 20), 110)


def assert_covers(alpha, matrix, value, most):
    """`value` is the alpha at a point of the plane that `matrix` places. It is sampled 8 x 8 in a pixel."""
    y, x = (np.mgrid[: 8 * alpha.shape[0], : 8 * alpha.shape[1]] + 0.5) / 8
    (xx, xy, dx), (yx, yy, dy), _ = np.linalg.inv(matrix)
    fine = value(xx * x + xy * y + dx, yx * x + yy * y + dy)
    expected = 255 * fine.reshape(len(alpha), 8, -1, 8).mean(axis=(1, 3))
    assert expected.max() > 200 and abs(alpha - expected).max() <= most
    assert alpha.sum() == pytest.approx(expected.sum(), rel=0.02)


def turned(subject):
    cos, sin = np.cos(np.radians(25)), np.sin(np.radians(25))
    matrix = np.array([[cos, -sin, 45], [sin, cos, 5], [0, 0, 1]]) @ np.diag([0.6, 1.3, 1])
    return drawn(subject, SIZE, (45, 5), scale=(0.6, 1.3), angle=25, t=0), matrix


def test_the_frame_cuts_off_all_that_it_holds_with_one_edge():
    frame, matrix = turned(Scene((100, 50), [Cue(WHITE, tint="red"), Cue(WHITE)], background="blue"))
    assert_covers(frame[..., 3], matrix, lambda x, y: (x > 0) & (x < 100) & (y > 0) & (y < 50), 70)
    assert (frame[frame[..., 3] > 0, :3] == 255).all()


@pytest.mark.parametrize(
    ("clip", "value", "most"),
    [
        (SoftRect((30, 5, 40, 40), radius=20), lambda x, y: np.hypot(x - 50, y - 25) < 20, 25),
        (
            SoftRect((30, 5, 40, 40), 12, 20),
            lambda x, y: np.clip((20 - np.hypot(x - 50, y - 25)) / 12, 0, 1),
            8,
        ),
        (
            Mask(np.full((20, 40), 255, np.uint8), (30, 10)),
            lambda x, y: (abs(x - 50) < 20) & (abs(y - 20) < 10),
            70,
        ),
    ],
)
def test_a_cues_clip_goes_with_its_scene(clip, value, most):
    frame, matrix = turned(Scene((100, 50), [Cue(WHITE, clip=clip)]))
    assert_covers(frame[..., 3], matrix, value, most)


@pytest.mark.parametrize("color", [(10, 20, 30, 255), (200, 100, 0, 90)])
def test_a_background_fills_the_frame_and_no_more(color):
    for background in (color, np.full((3, 3, 4), color, np.uint8)):
        frame = drawn(Scene((20, 10), [], background=background), (90, 60), (5, 7), scale=(4, 3), fill="red")
        expected = np.zeros_like(frame)
        expected[7:37, 5:85] = color
        assert abs(premultiplied(frame) - premultiplied(expected)).max() <= 1


def test_tints_and_flashes_compose():
    inner = Scene(SIZE, [Cue(PILE, tint="#ff8080", flash="#00ff0060")], background="#0008")
    picture = alone(inner) * (0.5, 1, 1, 1)
    expected = picture + (picture[..., 3:] * (0, 0, 1, 1) - picture) * 0.4
    assert abs(alone(inner, tint="#80ffff", flash="#0000ff66") - expected).max() <= 3


@pytest.mark.parametrize("value", [0, 1e-30, 1e30, 1e300, float("inf"), float("nan")])
def test_a_scene_at_an_absurd_place_draws_without_fault(value):
    subject = random_scenes.nested_scene(random.Random(1))
    for options in (
        {"pos": (value, 0)},
        {"scale": value},
        {"scale": (1, value), "angle": 9},
        {"angle": value},
        {"opacity": value},
    ):
        assert drawn(subject, SIZE, t=0.5, **options).shape == (110, 150, 4)
    assert not drawn(subject, SIZE, (1e30, 0), t=value).any()


@pytest.mark.parametrize("seed", range(8))
def test_any_scene_fades_as_its_own_picture_would(seed):
    subject = random_scenes.nested_scene(random.Random(seed))
    assert abs(alone(subject, opacity=0.5) - alone(subject) / 2).max() <= 1


def test_threads_change_no_pixel():
    subject, before, frames = random_scenes.nested_scene(random.Random(3)), settings.threads, []
    for threads in (1, 4):
        configure(threads=threads)
        frames.append(drawn(subject, (900, 700), scale=6, opacity=0.7, t=0.5))
    configure(threads=before)
    assert frames[0].any() and (frames[0] == frames[1]).all()
