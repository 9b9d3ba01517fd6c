"""Fields against distances worked out one by one, and what a zoom bakes."""

import numpy as np
import pytest
from pictures import BOLD, drawn, freetype_fine, plain, reduced
from scipy import ndimage

from glyphfx import Bevel, Copies, Extrude, Face, Glow, InnerGlow, Outline, Shadow, Shape, Text, warm_up
from glyphfx.atlas import baker
from glyphfx.atlas.grid import distances
from glyphfx.batching.builder import builder
from glyphfx.settings import settings


def star(rng):
    """Its sides are long and short, level and slanted, and some have no length."""
    angles = np.sort(rng.uniform(0, 2 * np.pi, rng.integers(4, 60)))
    radii = rng.uniform(30 - rng.choice([1, 25]), 30, len(angles))
    points = (48 + radii * np.array([np.cos(angles), np.sin(angles)])).T.round(rng.choice([0, 3]))
    return points[:: rng.choice([1, -1])].repeat(rng.choice([1, 1, 1, 2], len(points)), axis=0)


def nearest(points, size):
    starts, sides = points, np.roll(points, -1, axis=0) - points
    away = np.stack(np.meshgrid(*[np.arange(size) + 0.5] * 2), axis=-1)[:, :, None] - starts
    along = ((away * sides).sum(-1) / np.maximum((sides**2).sum(-1), 1e-9)).clip(0, 1)
    return np.linalg.norm(away - along[..., None] * sides, axis=-1).min(axis=-1)


@pytest.mark.parametrize("seed", range(12))
def test_distances_are_exact_and_the_same_in_any_box_and_band(seed):
    points = star(np.random.default_rng(seed))
    segments = np.hstack([points, np.roll(points, -1, axis=0)]).astype(np.float32)
    wide, narrow = distances(segments, 1, (0, 0, 96, 96), 40), distances(segments, 1, (5, 9, 80, 70), 6)
    assert abs(wide) == pytest.approx(np.minimum(nearest(points, 96), 40), abs=1e-3)
    assert (narrow.clip(-5.9, 5.9) == wide[9:79, 5:85].clip(-5.9, 5.9)).all()


def fields_of(text):
    """The bytes of each field that a first frame bakes, by key."""
    builder.reset()
    text.render()
    rows = builder.atlas.fields.array[: builder.atlas.count][["key", "offset", "size"]].tolist()
    return {key: builder.atlas.texels.array[at : at + size].tobytes() for key, at, size in rows}


@pytest.mark.parametrize("size", [20, 70])
@pytest.mark.parametrize("layers", [[Outline(2)], [Outline(2), Copies(distance=3)], [Extrude(9), Bevel(2)]])
def test_a_field_is_the_same_whatever_is_baked_with_it(layers, size):
    alone = fields_of(Text("Qs&", plain(size=size, layers=layers)))
    together = fields_of(Text("Qs&", plain(size=size, layers=[Outline(11), *layers, Face(), Bevel(7)])))
    assert len(alone) >= 6
    assert {key: together[key] for key in alone} == alone


def test_threads_bake_the_same_fields(monkeypatch):
    text = Text("Threads 0123456789", "gold", size=90)
    monkeypatch.setattr(settings, "threads", 1)
    alone = fields_of(text)
    monkeypatch.setattr(settings, "threads", 3)
    assert fields_of(text) == alone


@pytest.mark.parametrize("threads", [1, 3])
def test_shapes_and_pictures_bake_the_same_in_any_batches(threads, monkeypatch):
    text = Text("Ab\U0001f642c\U0001f389de", "block", size=60)
    monkeypatch.setattr(settings, "threads", 1)
    at_once = fields_of(text)
    monkeypatch.setattr(settings, "threads", threads)
    monkeypatch.setattr(baker, "_MOST_INPUT", 1)
    assert fields_of(text) == at_once


@pytest.mark.parametrize("distance", [5, 37])
def test_copies_of_a_large_letter_are_their_union(distance):
    """Most of its tiles are flat."""
    face = drawn(Text("R", plain(size=260)), (320, 440), (50, 40))[..., 3]
    copies = drawn(Text("R", plain(size=260, layers=[Copies("plus", distance)])), (320, 440), (50, 40))[
        ..., 3
    ]
    shifted = [np.roll(face, shift, axis) for shift in (-distance, 0, distance) for axis in (0, 1)]
    assert (copies[np.max(shifted, axis=0) == 255] >= 250).all()
    assert (copies[np.max(shifted, axis=0) == 0] <= 5).all()


def test_warming_up_again_changes_no_field_and_no_mask():
    text = Text("Warm", "gold", size=70)
    before = text.render()
    warm_up("")
    assert (text.render() == before).all()


def bytes_baked(text, scales):
    builder.reset()
    frame, used = np.zeros((8, 4000, 4), np.uint8), [0]
    for scale in scales:
        text.draw(frame, (2000, 4), anchor="center", scale=scale)
        used.append(builder.atlas.used)
    return np.diff(used)


def test_a_zoom_bakes_a_few_glyphs_at_a_time():
    baked = bytes_baked(Text("ABCDEFGHIJKL", plain(size=64)), np.linspace(4.01, 5.7, 20))
    assert baked[1:].sum() > baked[0] / 2
    assert baked[1:].max() < baked[1:].sum() / 3


def test_a_glow_is_not_baked_again_as_it_grows():
    text = Text("O", plain(size=64, layers=[Glow(12)]))
    assert (
        bytes_baked(text, [1, 3, 9])[1:].tolist()
        == bytes_baked(text.replace(layers=[]), [1, 3, 9])[1:].tolist()
    )


def test_an_enlarged_shadow_is_a_gaussian_blur():
    text = Text("@", plain(size=32, layers=[Shadow((0, 100), 4, "black")]))
    alpha = drawn(text, (300, 300), (60, 220 - 600), anchor="baseline", scale=6)[..., 3]
    face = reduced(freetype_fine("@", BOLD, 192, (300, 300), (60, 220), 4), 4)
    assert abs(alpha - ndimage.gaussian_filter(face, 12)).max() < 6


def test_an_enlarged_outline_is_the_shape_grown():
    alpha = drawn(
        Text("k", plain(size=50, layers=[Outline(2)])), (340, 380), (10, 340), anchor="baseline", scale=8
    )
    face = freetype_fine("k", BOLD, 400, (340, 380), (10, 340), 3) > 0.5
    errors = abs(alpha[..., 3] - reduced(ndimage.distance_transform_edt(~face) <= 48.4, 3))
    assert np.count_nonzero(errors > 128) < 4


def test_a_wide_inner_glow_is_the_blurred_outside():
    frame = drawn(Shape.rect((200, 120), layers=[InnerGlow(30, "black")]), (200, 120))
    outside = 1 - ndimage.gaussian_filter(np.ones((120, 200)), 15, mode="constant")
    assert abs(frame[..., 0] - 255 * (1 - (2 * outside).clip(0, 1)))[1:-1, 1:-1].max() < 6


def test_a_wide_bevel_is_the_slope_of_the_blurred_rise():
    frame = drawn(Shape.rect((200, 200), fill="black", layers=[Bevel(40, 270, "white", "black")]), (200, 200))
    rise = ndimage.gaussian_filter1d(np.arange(-99.5, 100).clip(-2, 40), 8)
    assert abs(frame[100, 1:100, 0] - 255 * np.gradient(rise)[101:]).max() < 6


@pytest.mark.parametrize("char", "EH")
def test_a_magnified_letter_keeps_its_edges_and_corners(char):
    frame, pen = (1500, 1600), (0, 1550)
    ours = drawn(Text(char, plain(size=100)), frame, pen, anchor="baseline", scale=21)[..., 3]
    theirs = reduced(freetype_fine(char, BOLD, 2100, frame, pen, 2), 2)
    assert not ((ours < 128) & (theirs > 250)).any()
    assert not ((ours > 128) & (theirs < 5)).any()


def test_fields_that_were_drawn_again_outlast_newer_ones_that_were_not(monkeypatch):
    builder.reset()
    kept = Text("ab", plain(size=30))
    kept.render(), kept.render()
    keys = set(builder.atlas.fields.array["key"][: builder.atlas.count].tolist())
    monkeypatch.setattr(settings, "atlas_bytes", 200_000)
    for size in range(31, 60):
        Text("cd", plain(size=size)).render()
    assert builder.atlas.count < 40
    assert keys <= set(builder.atlas.fields.array["key"][: builder.atlas.count].tolist())
