"""A text fades as one object, and there are three alphas."""

import numpy as np
import pytest
from pictures import drawn, plain, premultiplied
from scipy import ndimage

from glyphfx import Bevel, Face, Glow, Gradient, InnerGlow, Outline, Shadow, Text, Typing

FRAME, AT = (130, 110), (25, 25)
LAYERS = [Glow(8, "cyan"), Shadow((3, 4), 4, "red"), Outline(8, "black")]


def inside(markup="HOH", **look):
    return drawn(Text(markup, plain(**look)), FRAME, AT)[..., 3] == 255


@pytest.mark.parametrize(
    ("markup", "options"),
    [
        ("HOH", {"opacity": 0.5}),
        ("HOH", {"tint": "#ffffff80"}),
        ("<alpha=#80>HOH", {}),
        ("{fade d=1s ease=linear}HOH", {"t": 0.5}),
    ],
)
@pytest.mark.parametrize("fill", ["white", Gradient(["white", "white"])])
def test_white_at_half_opacity_is_white(markup, options, fill):
    frame = drawn(Text(markup, plain(layers=LAYERS, fill=fill)), FRAME, AT, **options)
    assert np.abs(frame[inside()] - (255, 255, 255, 128)).max() <= 2
    assert frame[..., 3].max() <= 130


@pytest.mark.parametrize("alpha", [0x30, 0x80, 0xE0])
def test_no_neighbour_shows_through_a_fading_face(alpha):
    frame = drawn(Text(f"H<alpha=#{alpha:02x}>O</alpha>H", plain(layers=LAYERS)), FRAME, AT)
    face = inside("<alpha=#00>H</alpha>O")
    assert np.abs(frame[face] - (255, 255, 255, alpha)).max() <= 2
    assert (frame[inside("H")] == 255).all()


def test_an_appearing_character_changes_the_picture_gradually():
    text = Text("{fade d=1s ease=linear}HO", plain(layers=LAYERS, typing=Typing(cps=1)))
    frames = [premultiplied(drawn(text, FRAME, AT, t=t)) for t in np.arange(0.99, 2.02, 0.005)]
    assert np.abs(np.diff(frames, axis=0)).max() < 22


def test_a_fading_face_leaves_no_seam_against_its_outline():
    text = Text("<alpha=#80>O</alpha>    H", plain(layers=[Outline(5)]))
    alpha = drawn(text, FRAME, AT)[..., 3]
    assert np.abs(alpha[ndimage.binary_dilation(inside("O"), iterations=3)] - 128).max() <= 2


@pytest.mark.parametrize("inner", [Bevel(3), InnerGlow(4)])
@pytest.mark.parametrize(
    ("markup", "alpha"), [("<alpha=#80>O</alpha>    H", 128), ("O    <alpha=#80>H", 255)]
)
def test_nor_does_a_face_with_inner_layers_whichever_letter_fades(inner, markup, alpha):
    frame = drawn(Text(markup, plain(layers=[Outline(5), inner])), FRAME, AT)
    assert np.abs(frame[ndimage.binary_dilation(inside("O"), iterations=3), 3] - float(alpha)).max() <= 2


@pytest.mark.parametrize(
    ("markup", "layers"),
    [
        ("WOW", [Outline(5), Bevel(3)]),
        ("WOW", [Outline(6), Face(softness=3), Outline(3, "#f008")]),
        ("<sprite=haze>WO", [Outline(9)]),
    ],
    ids=["bevels that cross", "a layer in front", "a translucent sprite"],
)
def test_a_letter_that_fades_changes_none_that_is_far_from_it(markup, layers):
    look = plain(layers=layers, letter_spacing=-14, sprites={"haze": np.full((9, 9, 4), 150, np.uint8)})
    texts = (Text(f"{markup}<space=160>{tag}H", look) for tag in ("", "<alpha=#80>"))
    opaque, fading = (premultiplied(drawn(text, (400, 110), AT)).astype(float) for text in texts)
    assert (opaque != fading).any() and np.abs(opaque - fading)[:, :200].max() <= 3


@pytest.mark.parametrize("fill", ["#00000066", Gradient(["#ff000066", "#0000ff66"])])
def test_a_translucent_outline_never_exceeds_its_alpha(fill):
    style = plain(line_height=0.5)
    face = drawn(Text("mmm\nmmm", style), (150, 130), AT)[..., 3]
    alpha = drawn(Text("mmm\nmmm", style, layers=[Outline(15, fill)]), (150, 130), AT)[..., 3]
    away = ndimage.distance_transform_edt(face == 0)
    assert np.abs(alpha[(away >= 1) & (away < 13)] - 102).max() <= 2


def test_a_paints_alpha_affects_its_own_layer_alone():
    style = plain(fill="#ffffff80", layers=[Shadow((0, 40), 0, "red"), Outline(3, "blue")])
    frame, face = drawn(Text("HOH", style), FRAME, AT), inside()
    assert np.abs(frame[face] - (255, 255, 255, 128)).max() <= 1
    assert (frame[np.roll(face, 40, axis=0)] == (255, 0, 0, 255)).all()
    behind = drawn(Text("HOH", style, layers=[Shadow((0, 0), 0, "red", spread=2)]), FRAME, AT)
    assert np.abs(behind[face] - (255, 128, 128, 255)).max() <= 1


@pytest.mark.parametrize(("own", "opacity", "alpha"), [(False, 1, 64), (True, 1, 255), (True, 0.5, 128)])
def test_a_shadow_with_its_own_alpha_ignores_the_tag_but_not_opacity(own, opacity, alpha):
    text = Text("<alpha=#40>HOH", plain(layers=[Shadow((0, 40), 0, "red", own_alpha=own)]))
    frame = drawn(text, FRAME, AT, opacity=opacity)
    assert np.abs(frame[np.roll(inside(), 40, axis=0)] - (255, 0, 0, alpha)).max() <= 1
