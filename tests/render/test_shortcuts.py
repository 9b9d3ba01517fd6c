"""Occupancy maps, sprites and copied quads save work, and change no pixel."""

import random

import numpy as np
import pygame
import pytest
from pictures import drawn, plain

from glyphfx import Canvas, Outline, Particles, Picture, Plate, Shadow, Text
from glyphfx.backends.cpu import renderer
from glyphfx.batching.builder import builder
from glyphfx.native.records.draw_list import SPRITES
from glyphfx.settings import settings

SIZE = WIDTH, HEIGHT = 203, 150


def without_mask_cache(monkeypatch):
    monkeypatch.setattr(settings, "mask_bytes", 0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("tag", "size"), [("", 70), ("", 130), ("", 400), ("<ripple>", 110), ("<boil>", 110)]
)
def test_large_turned_glyphs_are_the_same_with_no_occupancy_map(seed, tag, size, monkeypatch):
    rng = random.Random(seed + size)
    style = plain(layers=[Outline(rng.choice([0.5, 6]))])
    text = Text(tag + "".join(rng.sample("@&W8ƒ", 2)), style, size=size)
    scale = rng.uniform(0.6, 1.2), rng.choice([-1, 0.7, 1])
    options = {"anchor": "center", "angle": rng.uniform(0, 360), "scale": scale, "t": 0.3}
    monkeypatch.setattr(renderer, "_renderer", renderer._Renderer())
    mapped = drawn(text, SIZE, (100, 75), **options)
    assert renderer._renderer._masks.count > 0
    without_mask_cache(monkeypatch)
    assert mapped.any()
    assert (drawn(text, SIZE, (100, 75), **options) == mapped).all()


@pytest.mark.parametrize("size", [20, 70])
def test_a_bent_plate_is_the_same_wherever_the_bands_fall_and_with_no_maps(size, monkeypatch):
    plate = Plate("#0000ff90", 6, 8, border=2)
    text = Text("Round the bend", plain(size=size, layers=[plate]), path="M0 0 a900 900 0 0 1 700 400")
    whole = drawn(text, SIZE, (-20.25, 50.5))
    assert whole.any()
    assert (drawn(text, (WIDTH - 21, HEIGHT - 41), (-41.25, 9.5)) == whole[41:, 21:]).all()
    without_mask_cache(monkeypatch)
    assert (drawn(text, SIZE, (-20.25, 50.5)) == whole).all()


def surface_of(pixels):
    surface = pygame.Surface(SIZE, pygame.SRCALPHA)
    pygame.surfarray.pixels3d(surface)[:] = pixels[..., :3].swapaxes(0, 1)
    pygame.surfarray.pixels_alpha(surface)[:] = pixels[..., 3].T
    return surface


@pytest.mark.parametrize("target", ["straight", "premultiplied", "rgb", "surface"])
@pytest.mark.parametrize("side", [None, 3, 21, 50])
def test_plain_light_is_the_same_with_no_sprites(target, side, monkeypatch):
    rng = np.random.default_rng(side or 0)
    image = rng.integers(0, 200, (9, side, 4), np.uint8) if side else None
    sparks = Particles(image, rng.uniform(-30, 230, (300, 2)), blend="add")
    ground = rng.integers(0, 90, (HEIGHT, WIDTH, 4), np.uint8)
    ground[:, :110, 3] = 255

    def frame():
        pixels = ground[..., : 3 if target == "rgb" else 4].copy()
        surface = surface_of(pixels) if target == "surface" else pixels
        with Canvas(surface, premultiplied=target == "premultiplied") as canvas:
            canvas.draw(sparks)
        return pygame.image.tobytes(surface, "RGBA") if target == "surface" else pixels.tobytes()

    with_sprites = frame()
    assert builder.groups.array[0]["kept"] == SPRITES
    without_mask_cache(monkeypatch)
    assert frame() == with_sprites
    assert not builder.groups.array[0]["kept"]


@pytest.mark.parametrize("options", [{}, {"scales": 0.6}, {"angles": 30}, {"scales": [1] * 100 + [2] * 100}])
def test_a_crowd_of_like_particles_has_the_quads_of_each_alone(options):
    rng = np.random.default_rng(1)
    picture = Picture(rng.integers(0, 256, (7, 9, 4), np.uint8), layers=[Shadow((1.3, 0.6), 1)])
    options |= {"positions": rng.uniform(0, 120, (200, 2)), "opacities": rng.uniform(0.1, 1, 200)}

    def quads(count, **options):
        drawn(Particles(picture, **options), SIZE, (0.3, 0.1), scale=1.1)
        return builder.quads.array[: 2 * count].reshape(2, count)[:, ::-1].copy()

    crowd = quads(200, **options)
    for index in range(0, 200, 9):
        one = {name: each[index : index + 1] if np.ndim(each) else each for name, each in options.items()}
        assert np.array_equal(quads(1, **one)[:, 0], crowd[:, index])


@pytest.mark.parametrize("style", ["default", "dialogue", "gold"])
def test_a_blank_target_gets_what_one_with_hidden_colours_does(style):
    text, hidden = Text("Quest <color=#f008>done", style, size=40), np.full((HEIGHT, WIDTH, 4), 77, np.uint8)
    hidden[..., 3] = 0
    hidden[::2, ::5] = 0
    before, blank = hidden.copy(), drawn(text, SIZE, (5.25, 30))
    text.draw(hidden, (5.25, 30))
    inked = blank[..., 3] > 0
    assert np.unique(blank[..., 3]).size > 50
    assert (hidden[inked] == blank[inked]).all()
    assert (hidden[~inked] == before[~inked]).all()
    assert not blank[~inked].any()


def test_the_mask_cache_finds_all_its_masks_as_its_index_grows(monkeypatch):
    monkeypatch.setattr(renderer, "_renderer", renderer._Renderer())
    cache, texts = (
        renderer._renderer._masks,
        [Text(letter, plain(size=12)) for letter in "abcdefghijklmnopqrst"],
    )
    draws = [(text, (5 + x / 4, 5 + y / 4)) for text in texts for x in range(4) for y in range(4)]
    for _ in range(2):
        for text, place in draws:
            drawn(text, (30, 30), place)
        assert cache.count == len(draws)
    assert 2 * cache.count <= cache.index_size <= 8 * cache.count
