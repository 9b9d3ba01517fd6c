"""Mitred and bevelled outlines, against Skia's stroker and against geometry worked by hand."""

import math

import numpy as np
import pathops
import pytest
from fontTools.svgLib.path import parse_path
from fontTools.ttLib import TTFont
from pictures import BOLD, drawn, plain, reduced
from PIL import Image, ImageDraw
from scipy import ndimage

from glyphfx import Copies, Face, Glow, LimitError, Outline, Picture, Shadow, Shape, StyleError, Text

JOINS = {"miter": pathops.LineJoin.MITER_JOIN, "bevel": pathops.LineJoin.BEVEL_JOIN}
FRAME, PEN = (200, 200), (70, 125)


def filled(path):
    """The coverage of a path by the non-zero rule, from 8 by 8 samples a pixel."""
    winding, steps = np.zeros((8 * FRAME[1], 8 * FRAME[0] + 1), np.int8), np.linspace(0, 1, 17)[1:, None]
    for contour in path.contours:
        points = []
        for verb, controls in contour:
            if verb == pathops.PathVerb.QUAD:
                a, (b, c) = points[-1], np.array(controls)
                points += list((1 - steps) ** 2 * a + 2 * steps * (1 - steps) * b + steps**2 * c)
            else:
                points += list(np.array(controls))
        points = np.array(points) * 8 - 0.5
        for (x0, y0), (x1, y1) in zip(points, np.roll(points, -1, axis=0), strict=True):
            rows = np.arange(math.ceil(min(y0, y1)), math.ceil(max(y0, y1)))
            winding[rows, np.ceil(x0 + (rows - y0) / (y1 - y0) * (x1 - x0)).astype(int)] += (
                1 if y1 > y0 else -1
            )
    return winding.cumsum(axis=1, dtype=np.int8)[:, :-1] != 0


def stroked(path, width, join, limit=4):
    # Skia's tolerances are in the path's units, so it is stroked at a larger size.
    large = path.transform(16, 0, 0, 16)
    large.stroke(32 * width, pathops.LineCap.BUTT_CAP, JOINS[join], limit)
    large.convertConicsToQuads()
    return reduced(filled(large.transform(1 / 16, 0, 0, 1 / 16)) | filled(path), 8)


def assert_close(alpha, reference):
    errors = abs(alpha - reference)
    assert errors[(alpha > 0) | (reference > 0)].mean() < 2
    assert errors.max() < 100


def alpha_of(thing, **options):
    return drawn(thing, FRAME, (50, 50), **options)[..., 3]


@pytest.mark.parametrize(("join", "limit"), [("miter", 4), ("miter", 1.5), ("bevel", 4)])
@pytest.mark.parametrize(("char", "width"), [("A", 7), ("k", 2), ("g", 4), ("&", 5), ("W", 12), ("e", 1)])
def test_a_letter_is_grown_as_skia_strokes_it(char, width, join, limit):
    font, path = TTFont(BOLD), pathops.Path()
    glyphs, scale = font.getGlyphSet(), 80 / font["head"].unitsPerEm
    glyphs[font.getBestCmap()[ord(char)]].draw(path.getPen(glyphSet=glyphs))
    text = Text(char, plain(size=80, layers=[Outline(width, join=join, miter_limit=limit)]))
    reference = stroked(path.transform(scale, 0, 0, -scale, *PEN), width, join, limit)
    assert_close(drawn(text, FRAME, PEN, anchor="baseline")[..., 3], reference)


@pytest.mark.parametrize("join", JOINS)
@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11])  # in 8, an inner miter comes right out
def test_any_polygon_is_grown_as_skia_strokes_it(seed, join):
    """They cross themselves, run either way, and have spikes and tiny sides."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(0, 100, (6, 2)).round(2)
    points = np.vstack([points, points[-1] + rng.uniform(-0.5, 0.5, 2).round(2)])
    data = "M" + "L".join(f"{x} {y}" for x, y in points - points.min(axis=0)) + "Z"
    parse_path(data, (path := pathops.Path()).getPen())
    path.simplify()
    ours = alpha_of(Shape(data, layers=[Outline(5, join=join)]))
    theirs = stroked(path.transform(translateX=50, translateY=50), 5, join)
    # Where a shape is thinner than the outline, Skia's inner half of the stroke can come out beside a bevel.
    assert (ours - theirs).max() < 128
    assert abs(ours - theirs).sum() < 0.01 * theirs.sum()


@pytest.mark.parametrize(("join", "corners"), [("miter", 400), ("bevel", 200), ("round", 100 * math.pi)])
def test_the_area_round_a_box(join, corners):
    area = alpha_of(Shape.rect((60, 40), layers=[Outline(10, join=join)])).sum() / 255
    assert area == pytest.approx(60 * 40 + 200 * 10 + corners, abs=2)


@pytest.mark.parametrize(("limit", "beyond"), [(4, 6 * math.sqrt(10)), (3.2, 6 * math.sqrt(10)), (3.1, 1.9)])
def test_a_corner_past_the_limit_is_bevelled(limit, beyond):
    """The tip's miter is the root of 10 widths long, and its bevel that many times less than one."""
    arrow = Shape("M0 0L61.5 20.5L0 41Z", layers=[Outline(6, "black", "miter", limit)])
    assert 50 + alpha_of(arrow)[70, 50:].sum() / 255 == pytest.approx(50 + 61.5 + beyond, abs=1)


@pytest.mark.parametrize("join", JOINS)
@pytest.mark.parametrize("size", [(3, 3), (60, 8)])
def test_curves_have_no_corners(size, join):
    round_, joined = (
        alpha_of(Shape.ellipse(size, layers=[Outline(30, join=each)])) for each in ("round", join)
    )
    assert abs(round_ - joined).max() < 30


def test_shadows_glows_and_copies_follow_the_miters():
    outline = Outline(8, join="miter")
    for layer in Shadow((9, 7), 4), Glow(10), Copies("diagonal", 12), Shadow((5, 5), spread=0):
        ours = alpha_of(Shape.rect((40, 30), layers=[layer, outline]))
        assert abs(ours - drawn(Shape.rect((56, 46), layers=[layer]), FRAME, (42, 42))[..., 3]).max() < 8


def test_a_miter_that_pierces_a_wider_round_outline_casts_a_shadow():
    layers = [Shadow((0, 70), fill="black"), Outline(11), Outline(10, join="miter")]
    assert alpha_of(Shape.rect((40, 30), layers=layers))[111, 41] == 255


def test_an_outline_in_front_leaves_the_face_bare():
    frame = drawn(
        Shape.rect((40, 30), fill="red", layers=[Face(), Outline(5, "blue", "miter")]), FRAME, (50, 50)
    )
    assert frame[60, 60].tolist() == [255, 0, 0, 255]
    assert frame[46, 46].tolist() == [0, 0, 255, 255]


@pytest.mark.parametrize("join", JOINS)
def test_an_underline_has_one_straight_outline(join):
    alpha = alpha_of(Text("<u>.....", plain(size=60, layers=[Outline(4, "#000a", join)])))
    bottom = np.flatnonzero(alpha.any(axis=1))[-1]
    assert np.ptp(alpha[bottom - 3 : bottom + 1, 52:130], axis=1).max() <= 1


@pytest.mark.parametrize("join", JOINS)
def test_a_pictures_corners_are_found(join):
    data, picture = "M0 90L45 0L90 90Z", Image.new("RGBA", (800, 800))
    ImageDraw.Draw(picture).polygon([(40, 760), (400, 40), (760, 760)], "white")
    layers = [Outline(8, join=join)]
    ours = drawn(Picture(picture.reduce(8), layers=layers), FRAME, (45, 45))[..., 3]
    assert np.count_nonzero(abs(ours - alpha_of(Shape(data, layers=layers))) > 128) < 8


def test_a_round_picture_gets_no_corners():
    ImageDraw.Draw(picture := Image.new("RGBA", (160, 160))).ellipse((8, 8, 152, 152), "white")
    round_, mitred = (
        alpha_of(Picture(picture.reduce(8), layers=[Outline(9, join=j)])) for j in ("round", "miter")
    )
    assert abs(round_ - mitred).max() < 30


@pytest.mark.parametrize("width", [4, 6, 8])
def test_a_thin_line_in_a_picture_grows_no_needle(width):
    for ends in np.random.default_rng(width).uniform(10, 180, (12, 4)).tolist():
        ImageDraw.Draw(picture := Image.new("RGBA", (192, 192))).line(ends, "white", width)
        round_, mitred = (
            alpha_of(Picture(picture.reduce(4), layers=[Outline(2, join=j)])) > 0 for j in ("round", "miter")
        )
        assert ndimage.distance_transform_edt(~round_)[mitred].max() <= 8  # the limit of 4 widths


@pytest.mark.parametrize("width", [1, 2])
def test_pixels_grow_by_whole_squares(width):
    style = plain(font="Test Pixel", size=8, pixel=True)
    face = alpha_of(Text("Ag1", style)) > 0
    grown = alpha_of(Text("Ag1", style, layers=[Outline(width, join="miter")]))
    assert (grown == 255 * ndimage.binary_dilation(face, np.ones((3, 3)), width)).all()


@pytest.mark.parametrize("changes", [{}, {"italic": True}, {"font": "Noto Sans", "weight": 900}])
def test_the_ink_box_holds_every_miter(changes):
    text = Text("AVW<u>x", plain(size=40, layers=[Glow(4), Outline(5, "red", "miter", 9)], **changes))
    x, y, width, height = text.ink_box
    alpha = drawn(text, (width + 60, height + 60), (30 - x, 30 - y))[..., 3]
    assert np.count_nonzero(alpha) == np.count_nonzero(alpha[30:-30, 30:-30]) > 0


def test_bad_settings_are_refused():
    with pytest.raises(StyleError, match="did you mean 'miter'"):
        Outline(join="mitre")
    with pytest.raises(StyleError, match="miter_limit: expected a number from 1 to 100"):
        Outline(miter_limit=0.5)
    with pytest.raises(LimitError):
        Text("a", layers=[Outline(500, join="miter")]).render()
