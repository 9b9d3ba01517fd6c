"""Outlines against a distance transform, blurs against a Gaussian filter, and the order of layers."""

from functools import cache

import numpy as np
import pytest
from pictures import BOLD, distances, drawn, freetype_fine, plain, reduced
from scipy import ndimage

from glyphfx import Bevel, Copies, Face, Glow, InnerGlow, InnerShadow, Outline, Plate, Shadow, Text, Typing

FRAME, PEN, FACTOR = (200, 200), (75, 125), 16


def ours(char="@", **look):
    return drawn(Text(char, plain(size=64, **look)), FRAME, PEN, anchor="baseline")


@cache
def distance(char):
    return distances(freetype_fine(char, BOLD, 64, FRAME, PEN, FACTOR), FACTOR)


@cache
def shape(width=0, char="@"):
    return reduced(
        distance(char) <= width if width else freetype_fine(char, BOLD, 64, FRAME, PEN, FACTOR), FACTOR
    )


def assert_close(alpha, reference, mean, most):
    errors = np.abs(alpha - reference)[(alpha > 0) | (reference > 0.5)]
    assert errors.mean() < mean
    assert errors.max() < most


@pytest.mark.parametrize("width", [0.5, 1, 3, 12, 40])
@pytest.mark.parametrize("char", "i@9")
def test_an_outline_is_the_shape_grown(char, width):
    assert_close(ours(char, layers=[Outline(width)])[..., 3], shape(width, char), mean=4, most=75)


@pytest.mark.parametrize("width", [150, 700])
def test_a_very_wide_outline_is_as_exact(width):
    dot = Text(".", plain(size=64))
    (rows, columns), side = np.nonzero(drawn(dot, (40, 90))[..., 3] > 127), 2 * width + 100
    alpha = drawn(dot.replace(layers=[Outline(width)]), (side, side), (width, width))[..., 3]
    assert np.sqrt(alpha.sum() / 255 / np.pi) == pytest.approx(width + np.sqrt(len(rows) / np.pi), abs=0.3)
    assert ndimage.center_of_mass(alpha) == pytest.approx(
        (width + rows.mean(), width + columns.mean()), abs=0.2
    )
    assert np.count_nonzero(alpha % 255) < 1.2 * 2 * np.pi * (width + 6)  # its edge is one pixel wide


@pytest.mark.parametrize("width", [1, 2, 5, 13, 27, 40])
def test_an_outline_has_no_holes_and_no_strays(width):
    face = drawn(Text("i:e@9", plain(size=64)), (300, 190), (45, 45))[..., 3]
    alpha = drawn(Text("i:e@9", plain(size=64, layers=[Outline(width)])), (300, 190), (45, 45))[..., 3]
    assert (alpha[ndimage.distance_transform_edt(face < 255) <= width - 1] == 255).all()
    assert not alpha[ndimage.distance_transform_edt(face == 0) > width + 1].any()


@pytest.mark.parametrize(
    ("blur", "outline", "spread"), [(2, 0, 0), (4, 3, 0), (9, 0, 2), (14, 3, 1), (30, 0, 0)]
)
def test_a_shadow_is_a_gaussian_blur(blur, outline, spread):
    layers = [Shadow((0, 200), blur, "black", spread=spread), Outline(outline)]
    text = Text("@", plain(size=64, layers=layers))
    alpha = drawn(text, FRAME, (PEN[0], PEN[1] - 200), anchor="baseline")[..., 3]
    assert_close(alpha, ndimage.gaussian_filter(shape(outline + spread), blur / 2), mean=3, most=14)


@pytest.mark.parametrize("angle", [0, 90])
@pytest.mark.parametrize("strength", [1, 2])
def test_a_glow_is_a_gaussian_blur_however_it_is_sampled(angle, strength):
    text = Text("@", plain(size=64, layers=[Glow(16, strength=strength)]))
    alpha = np.rot90(
        drawn(text, FRAME, (75, 125) if angle == 0 else (75, 75), anchor="baseline", angle=angle), angle // 90
    )
    glow = np.minimum(strength * ndimage.gaussian_filter(shape(), 8), 255)
    outside = shape() == 0
    assert_close(alpha[..., 3][outside & (shape(1) == 0)], glow[outside & (shape(1) == 0)], mean=1.5, most=7)


def test_neighbours_blurs_merge_without_a_crease():
    face = drawn(Text("IIII", plain(size=48)), (160, 140), (40, 35))[..., 3]
    text = Text("IIII", plain(size=48, layers=[Shadow((0, 200), 14, "black")]))
    assert_close(drawn(text, (160, 140), (40, -165))[..., 3], ndimage.gaussian_filter(face * 1.0, 7), 1.5, 6)


def test_a_shadows_own_outline_replaces_the_texts():
    shadow = Shadow((0, 200), 0, "#ff000080", outline=Outline(4, "blue"))
    frame = drawn(Text("@", plain(size=64, layers=[shadow, Outline(9)])), FRAME, (75, -75), anchor="baseline")
    assert np.abs(frame[shape() == 255] - (255, 0, 0, 128)).mean() < 1
    assert (frame[(shape(3) == 255) & (shape(1) == 0)] == (0, 0, 255, 255)).all()
    assert not frame[shape(5) == 0].any()


@pytest.mark.parametrize("t", [None, 0.3])
def test_no_outline_covers_a_face(t):
    markup, style = "<wave>AV<color=red>AW</color>\nAV<color=red>AW</color>", plain(size=48, line_height=0.6)
    bare = drawn(Text(markup, style), (200, 160), (20, 20), t=t)
    outlined = drawn(Text(markup, style, layers=[Outline("0.25em", "lime")]), (200, 160), (20, 20), t=t)
    assert (bare[..., 3] == 255).sum() > 1000
    assert (outlined[bare[..., 3] == 255] == bare[bare[..., 3] == 255]).all()


def test_styles_in_spans_keep_layers_in_order():
    loud = plain(layers=[Shadow((-12, 0), 0, "red"), Outline(3, "blue")])
    style = plain(size=48, layers=[Outline(3, "lime")], styles={"loud": loud})
    alone = drawn(Text("H", style), (140, 90), (20, 10))
    both = drawn(Text("H<style=loud>H", style), (140, 90), (20, 10))
    assert (both[alone[..., 3] == 255][:, [0, 1]] == alone[alone[..., 3] == 255][:, [0, 1]]).mean() > 0.999
    assert {(255, 0, 0, 255), (0, 0, 255, 255)} <= set(map(tuple, both.reshape(-1, 4).tolist()))


def test_a_clear_face_is_hollow_and_casts_nothing():
    hollow = ours(fill="transparent", layers=[Outline(6, "red"), Outline(3, "blue")])
    assert_close(hollow[..., 3], shape(6) - shape(), mean=4, most=75)
    assert not ours(fill="transparent", layers=[Shadow((5, 5), 2), Glow(8)]).any()
    shadowed = Text(
        "@", plain(size=64, fill="transparent", layers=[Shadow((0, 200), 0, "black"), Outline(3)])
    )
    assert_close(
        drawn(shadowed, FRAME, (75, -75), anchor="baseline")[..., 3], shape(3) - shape(), mean=6, most=90
    )


def test_a_layer_listed_after_the_face_lies_over_it():
    frame = ours(layers=[Face(), Shadow((2, 0), 0, "red")])
    assert (frame[np.roll(shape(), 2, axis=1) == 255, 1] < 30).all()


def test_a_face_dilates_and_softens():
    assert_close(ours(layers=[Face(dilate=2)])[..., 3], shape(2), mean=4, most=75)
    assert_close(
        ours(layers=[Face(softness=6)])[..., 3], ndimage.gaussian_filter(shape(), 3), mean=2.5, most=12
    )
    thinned = (
        ndimage.distance_transform_edt(freetype_fine("@", BOLD, 64, FRAME, PEN, FACTOR) > 0.5) > FACTOR + 0.5
    )
    assert_close(ours(layers=[Face(dilate=-1)])[..., 3], reduced(thinned, FACTOR), mean=9, most=75)


RING = [(x, y) for x in (-3, 0, 3) for y in (-2, 0, 2)]


@pytest.mark.parametrize(
    ("pattern", "shifts"),
    [
        ("diagonal", [(x, y) for x, y in RING if x and y]),
        ("plus", [(x, y) for x, y in RING if not (x and y)]),
        ("eight", RING),
        ("box", [(x, y) for x in range(-3, 4) for y in range(-2, 3)]),
        (
            "circle",
            [(r * 3 * np.cos(a), r * 2 * np.sin(a)) for r in (0.5, 1) for a in np.arange(12) * np.pi / 6],
        ),
        ("extrude", [(k / 2, k / 3) for k in range(7)]),
    ],
)
def test_copies_are_the_face_shifted(pattern, shifts):
    fine = freetype_fine("k", BOLD, 64, FRAME, PEN, FACTOR)
    union = inside = fine > 0.5
    for x, y in shifts:
        union = union | np.roll(inside, (round(y * FACTOR), round(x * FACTOR)), (0, 1))
    assert_close(ours("k", layers=[Copies(pattern, (3, 2))])[..., 3], reduced(union, FACTOR), 4, 110)


@pytest.mark.parametrize("layer", [InnerShadow((3, 3), 4), InnerGlow(5, "red"), Bevel(4)])
def test_inner_layers_leave_the_faces_edge_alone(layer):
    errors = np.abs(ours("H", layers=[layer])[..., 3] - ours("H")[..., 3])
    assert errors.max() < 30
    assert errors[shape(0, "H") > 0].mean() < 2


def test_an_inner_shadow_is_the_blurred_outside():
    frame = ours("H", layers=[InnerShadow((3, 2), 4, "black")])
    lit = ndimage.gaussian_filter(np.roll(shape(0, "H"), (2, 3), (0, 1)), 2)
    inside = ndimage.binary_erosion(shape(0, "H") == 255)
    assert np.abs(frame[..., 0] - lit)[inside].max() < 10


@pytest.mark.parametrize(("angle", "bright", "dark"), [(270, (0, 1), (0, -2)), (0, (1, 0), (-2, 0))])
def test_a_bevel_is_lit_from_its_angle(angle, bright, dark):
    frame = ours("H", fill="gray", layers=[Bevel(3, angle)])
    rows, columns = np.nonzero(frame[..., 3] == 255)
    top, bottom, left, right = rows.min(), rows.max() + 1, columns.min(), columns.max() + 1

    def at(y, x):
        return frame[
            (top if y > 0 else bottom) + y if y else top + 10,
            (left if x > 0 else right) + x if x else left + 5,
            0,
        ]

    assert at(*bright) > 190
    assert at(*dark) < 90


@pytest.mark.parametrize(("span", "count"), [("text", 1), ("line", 2), ("word", 4)])
def test_a_plate_lies_behind_each_span(span, count):
    text = Text("one  two\nsix  ten", plain(layers=[Plate("blue", (2, -4), 6, span)]))
    frame = drawn(text, (200, 140), (20, 20))
    assert ndimage.label(frame[..., 3] > 0)[1] == count
    rows, columns = np.nonzero(frame[..., 3])
    assert (columns.min(), columns.max() + 1) == pytest.approx((18, 22 + text.size[0]), abs=1)
    assert (rows.min(), rows.max() + 1) == pytest.approx((24, 16 + text.size[1]), abs=1)
    assert frame[rows.min(), 18, 3] == 0
    assert frame[rows.min() + 10, 18].tolist() == [0, 0, 255, 255]


def test_a_plate_comes_and_goes_with_its_text():
    style = plain(layers=[Plate("blue", 4, 0, "word")], typing=Typing(cps=1, hide_at=10))
    text = Text("{fade d=1s ease=linear}{#fade}ab cd", style)
    corners = [
        drawn(text, (140, 80), (10, 10), t=t)[8, [8, int(text.size[0]) + 11], 3].tolist()
        for t in (0.5, 9, 30)
    ]
    assert corners == [[128, 0], [255, 255], [0, 0]]


@pytest.mark.parametrize("scale", [1, 1.37])
def test_underlines_and_highlights_have_no_seams(scale):
    frame = drawn(Text("<mark=blue><u>minimum", plain(fill="red")), (240, 80), (10.3, 5.6), scale=scale)
    rows, columns = np.nonzero(frame[..., 3])
    inside = frame[rows.min() + 2 : rows.max() - 1, columns.min() + 2 : columns.max() - 1]
    assert inside[..., 3].min() >= 250
    assert inside[..., 0].min(axis=1).max() >= 245
