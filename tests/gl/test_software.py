"""On a software renderer the CPU back end draws, and its ink is uploaded."""

import random
from contextlib import nullcontext
from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
import random_scenes
from gl.conftest import FORMS
from gl.support import assert_alike, assert_parity, on_cpu, on_gl
from gl.test_parity import CLIPS, ICON, LOOK, THINGS, drawing, within

from glyphfx import Cue, Mask, Particles, Picture, Scene, Shape, Text
from glyphfx.gl import GLCanvas
from glyphfx.native.library import kernels


@pytest.fixture(scope="module")
def software():
    with patch("glyphfx.backends.gl.renderer._SOFTWARE", FORMS["software"]):
        canvas = GLCanvas.headless((333, 130))
    yield canvas
    canvas.close()


@pytest.mark.parametrize("seed", range(5))
def test_every_pixel_arrives_and_none_stays_for_the_next_frame(software, seed):
    chance = np.random.default_rng(seed)
    pixels = chance.integers(0, 256, (3, *chance.integers(1, 90, 2), 4), np.uint8)
    pixels[..., 3] = 255 * (chance.random(pixels.shape[:3]) < [[[0.002]], [[0.1]], [[1]]])
    places = chance.integers((-30, -30), software.size, (3, 2)).tolist()

    def draw(canvas):
        for each, pos in zip(pixels, places, strict=True):
            canvas.draw(Picture(each), pos)

    assert abs(on_gl(software, draw).astype(int) - on_cpu(software.size, draw)).max() <= 1


@pytest.mark.parametrize("seed", range(12))
def test_light_stops_at_white_before_it_is_covered(software, seed):
    chance, size = random.Random(seed), software.size
    light = Particles(Picture(np.full((200, 400, 4), 220, np.uint8)), [(150, 60)], blend="add")
    veil = Shape.rect(size, fill="#0008")
    scenes = [
        Scene(size, [Cue(each, pos=(0, 0), anchor="topleft") for each in pair])
        for pair in product([light, veil], repeat=2)
    ]
    things = chance.choices([light, light, veil, *scenes], k=5)

    def draw(canvas):
        canvas.draw_many(THINGS["text"], [(0, 0), (90, 60)], t=0.2)
        with canvas.clip(Mask(ICON, (50, 35), invert=True)) if seed % 2 else nullcontext():
            for thing in things:
                canvas.draw(thing, opacity=0.9)

    assert_alike(on_gl(software, draw), on_cpu(size, draw), mean=1.5, most=3)


def assert_arrives(canvas, draw):
    """The same kernels draw both, so only the rounding of the blend can differ."""
    assert_alike(on_gl(canvas, draw), on_cpu(canvas.size, draw), most=3)


@pytest.mark.parametrize("clip", CLIPS)
@pytest.mark.parametrize("thing", ["text", "picture", "bitmap", "particles"])
def test_all_ink_is_found_under_any_clip(software, clip, thing):
    draw = drawing(THINGS[thing], (70, 45), t=0.2, anchor="center", angle=9, flash="#f004")
    assert_arrives(software, within(CLIPS[clip], draw))


@pytest.mark.parametrize("clip", CLIPS)
def test_many_draws_of_light(software, clip):
    """The CPU rounds after each, in another way on a clear picture."""
    assert_parity(software, within(CLIPS[clip], drawing(THINGS["thrown text"], (100, 50), t=0.2)))


@pytest.mark.parametrize("seed", range(8))
def test_all_ink_of_a_fading_scene_is_found(software, seed):
    scene = random_scenes.nested_scene(random.Random(seed))
    assert_arrives(software, drawing(scene, t=0.5, opacity=0.8))


def test_light_that_is_covered_too_often_is_left_to_shaders(software):
    light, label = Particles(None, [(0, 0), (5, 5)], blend="add"), Text("12", size=12)
    gl = software._surface.renderer._gl

    def draw(canvas):
        for pos, thing in product(product(range(0, 320, 20), range(0, 120, 15)), (light, label)):
            canvas.draw(thing, pos)

    with patch.object(gl, "DrawArrays", wraps=gl.DrawArrays) as calls:
        assert_parity(software, draw)
    assert calls.call_count == 1


def test_only_the_ink_is_uploaded(software):
    gl, text = software._surface.renderer._gl, Text("Hi", LOOK, size=12, layers=[])
    with patch.object(gl, "BufferData", wraps=gl.BufferData) as uploads:
        on_gl(software, lambda canvas: canvas.draw_many(text, [(2, 2), (310, 110)]))
    assert 0 < uploads.call_args.args[1] < 4 * 2 * 16 * 16


def test_an_interrupted_flush_leaves_no_ink(software):
    with patch.object(kernels, "pack_pixels", side_effect=RuntimeError), pytest.raises(RuntimeError):
        on_gl(software, drawing(Text("MMMM", LOOK)))
    draw = drawing(THINGS["text"])
    assert_alike(on_gl(software, draw), on_cpu(software.size, draw))
