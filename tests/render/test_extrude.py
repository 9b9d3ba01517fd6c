"""Extrusions, against solids worked by hand and against a stack of copies."""

import math
import pickle

import numpy as np
import pytest
from pictures import drawn, plain, premultiplied, reduced
from PIL import Image, ImageDraw

from glyphfx import (
    Corners,
    Extrude,
    Glow,
    Gradient,
    Outline,
    Picture,
    Shadow,
    Shape,
    Style,
    StyleError,
    Text,
    Texture,
)

FRAME, AT = (200, 160), (60, 50)
DIAGONAL = 20 * math.sqrt(2)
GREYS = {"fill": "white", "shade": "black"}


def box(*layers, **options):
    return drawn(Shape.rect((40, 30), fill="red", layers=layers), FRAME, AT, **options)


def polygon(*points):
    picture = Image.new("L", (FRAME[0] * 16, FRAME[1] * 16))
    ImageDraw.Draw(picture).polygon([((x + AT[0]) * 16 - 0.5, (y + AT[1]) * 16 - 0.5) for x, y in points], 1)
    return reduced(np.asarray(picture), 16)


def assert_close(alpha, reference):
    errors = abs(alpha - reference)
    assert errors[(alpha > 0) | (reference > 0)].mean() < 2
    assert errors.max() < 90


def test_a_box_becomes_a_block():
    assert_close(
        box(Extrude(DIAGONAL))[..., 3], polygon((0, 0), (40, 0), (60, 20), (60, 50), (20, 50), (0, 30))
    )


@pytest.mark.parametrize("light", [0, 60, 90, 200])
def test_each_side_is_shaded_by_its_direction(light):
    frame = box(Extrude(DIAGONAL, light=light, **GREYS))
    for side, facing in (frame[68:84, 108:112, 0], 90), (frame[88:92, 78:104, 0], 180):
        assert side == pytest.approx(255 * (1 + math.cos(math.radians(light - facing))) / 2, abs=2)


def test_the_shade_is_a_darker_fill_unless_it_is_given():
    assert box(Extrude(DIAGONAL, fill="#c86400", light=0))[90, 90].tolist() == [90, 45, 0, 255]


@pytest.mark.parametrize(
    "fill",
    [
        "currentcolor",
        Gradient(["#c86400 10%", "currentcolor"]),
        Corners(*["#c86400"] * 4),
        Texture(np.full((2, 2, 3), 255, np.uint8), tint="#c86400"),
    ],
)
def test_any_paint_is_darkened(fill):
    frame = drawn(
        Shape.rect((40, 30), layers=[Extrude(DIAGONAL, fill=fill, light=0)]), FRAME, AT, fill="#c86400"
    )
    assert frame[90, 90] == pytest.approx([90, 45, 0, 255], abs=1)


def test_a_transparent_shade_leaves_only_the_lit_sides():
    frame = box(Extrude(DIAGONAL, fill="lime", shade="transparent", light=0))
    assert frame[90, 90, 3] <= 1
    assert frame[76, 110] == pytest.approx([0, 255, 0, 128], abs=2)


def test_sides_converge_on_the_vanishing_point():
    """The furthest corner of the box lies 100 px from the point, so a depth of 50 halves the box."""
    frame = box(Extrude(50, vanishing_point=(2, 2)))
    assert_close(frame[..., 3], polygon((0, 0), (40, 0), (60, 30), (60, 45), (40, 45), (0, 30)))


def test_equal_letters_each_run_toward_the_point():
    text = Text("I    I    I", plain(size=40, layers=[Extrude(30, vanishing_point=(0.5, 2))]))
    alpha = drawn(text, FRAME, (100, 20), anchor="midtop")[..., 3]
    assert abs(alpha - alpha[:, ::-1]).sum() < 0.06 * alpha.sum()
    assert np.flatnonzero(alpha[70])[0] > np.flatnonzero(alpha[40])[0] + 2


@pytest.mark.parametrize("weight", [100, 900])
@pytest.mark.parametrize("angle", [110, 180, 300])
def test_the_solid_has_no_holes_and_no_strays(weight, angle):
    x, y = 20 * math.sin(math.radians(angle)), -20 * math.cos(math.radians(angle))
    text = Text("S4k", size=60, weight=weight, layers=[])
    steps = np.linspace(0, 4, 120)
    face = drawn(text, (800, 640), (160, 160), scale=4)[..., 3] > 127
    stack = np.any([np.roll(face, (round(y * t), round(x * t)), (0, 1)) for t in steps], axis=0)
    alpha = drawn(text.replace(layers=[Extrude(20, angle)]), FRAME, (40, 40))[..., 3]
    errors = abs(alpha - reduced(stack, 4))
    assert errors.max() < 128
    assert errors[alpha > 0].mean() < 8


def test_a_long_edge_has_no_steps():
    alpha = drawn(Shape.rect((40, 30), layers=[Extrude(90, 120)]), FRAME, AT)[..., 3]
    columns = np.arange(105, 170)
    tops = 120 - alpha[:120, columns].cumsum(axis=0).clip(0, 255 * 4).sum(axis=0) / (255 * 4)
    assert abs(tops - np.polyval(np.polyfit(columns, tops, 1), columns)).max() < 0.06


@pytest.mark.parametrize(("angle", "light"), [(120, 90), (240, 270)])
def test_sides_run_in_behind_their_neighbours(angle, light):
    """The first bar's dark underside passes behind the second bar's lit flank."""
    layers = [Extrude(60, angle, light=light, **GREYS)]
    markup = "I<size=50%>I" if angle < 180 else "<size=50%>I</size>I"
    pair = drawn(Text(markup, size=80, weight=900, layers=layers), FRAME, (80, 20))
    hidden = markup.replace("<size=50%>", "<size=50%><alpha=#ff>").replace("</size>", "</size><alpha=#00>")
    small = drawn(Text("<alpha=#00>" + hidden, size=80, weight=900, layers=layers), FRAME, (80, 20))
    solid = small[..., 3] == 255
    assert np.count_nonzero(solid & (small[..., 0] < 140)) > 50
    assert np.count_nonzero(abs(pair - small).max(axis=2)[solid] > 8) < 10


@pytest.mark.parametrize("changes", [{}, {"angle": 220}, {"vanishing_point": (0.5, 4)}])
def test_an_underline_is_one_solid(changes):
    text = Text("<u>.........", plain(size=60, layers=[Extrude(30, **GREYS | changes)]))
    frame = drawn(text, FRAME, (20, 0))
    bottom = np.flatnonzero(frame[..., 3].any(axis=1))[-1]
    assert np.ptp(frame[bottom - 12 : bottom - 1, 55:140], axis=1).max() <= 3


def test_outlines_in_front_have_sides_and_those_behind_go_round_them():
    frame = box(
        Outline(9, "blue", "miter"), Extrude(DIAGONAL, fill="lime", shade="lime"), Outline(4, "red", "miter")
    )
    assert_close(frame[..., 3], polygon((-9, -9), (49, -9), (69, 11), (69, 59), (11, 59), (-9, 39)))
    assert frame[90, 122].tolist() == [0, 255, 0, 255]
    assert frame[90, 126].tolist() == [0, 0, 255, 255]


@pytest.mark.parametrize("layer", [Shadow((8, 9), 6), Glow(12)])
def test_the_solid_casts_shadows_and_glows(layer):
    flat = drawn(Shape("M0 0H40L60 20V50H20L0 30Z", layers=[layer]), FRAME, AT)
    assert_close(box(layer, Extrude(DIAGONAL))[..., 3], flat[..., 3])


@pytest.mark.parametrize("how", ["opacity", "alpha"])
def test_it_fades_as_one_object(how):
    style = plain(size=60, layers=[Outline(5), Extrude(25, fill="red"), Outline(2, "blue")])
    whole = premultiplied(drawn(Text("Wax", style), FRAME, (20, 20)))
    text, options = (
        (Text("Wax", style), {"opacity": 0.5}) if how == "opacity" else (Text("<alpha=#80>Wax", style), {})
    )
    errors = abs(premultiplied(drawn(text, FRAME, (20, 20), **options)) - whole / 2)
    assert errors[..., 3].max() < 20
    assert errors.mean() < 0.5


def test_a_picture_has_sides():
    picture = Picture(np.full((30, 40, 4), (255, 0, 0, 255), np.uint8), layers=[Extrude(DIAGONAL)])
    errors = abs(premultiplied(drawn(picture, FRAME, AT)) - premultiplied(box(Extrude(DIAGONAL))))
    assert errors[50:100, 60:120].mean() < 1.5


def test_no_depth_draws_nothing():
    assert (box(Glow(5), Extrude(0)) == box(Glow(5))).all()


@pytest.mark.parametrize(
    "changes", [{"angle": 290}, {"vanishing_point": (-2, 0.5)}, {"vanishing_point": (0.5, 0.5)}]
)
@pytest.mark.parametrize("tags", ["", "<swing a=3><wave>"])
def test_the_ink_box_holds_it(changes, tags):
    text = Text(tags + "Ag<u>y", plain(size=30, layers=[Glow(4), Outline(3), Extrude(40, **changes)]))
    x, y, width, height = text.ink_box
    for t in 0.1, 0.4:
        alpha = drawn(text, (width + 60, height + 60), (30 - x, 30 - y), t=t)[..., 3]
        assert np.count_nonzero(alpha) == np.count_nonzero(alpha[30:-30, 30:-30]) > 0


def test_it_is_saved_and_pickled(tmp_path):
    style = Style(layers=[Extrude(9, 20, "red", "blue", 10, (0.5, 2)), Outline(2, "red", "miter", 3)])
    style.save(tmp_path / "solid.toml")
    assert Style.load(tmp_path / "solid.toml") == style
    text = Text("Ag", style)
    assert (drawn(pickle.loads(pickle.dumps(text)), FRAME, AT) == drawn(text, FRAME, AT)).all()


def test_bad_settings_are_refused():
    with pytest.raises(StyleError, match=r"Extrude\.depth"):
        Extrude(-1)
    with pytest.raises(StyleError, match="vanishing_point: expected a list of 2"):
        Extrude(vanishing_point=3)
