"""Shapes against their areas, and against Pillow's drawing at a finer scale."""

import math
import pickle

import numpy as np
import pytest
from pictures import drawn, reduced
from PIL import Image, ImageDraw

from glyphfx import Keys, LimitError, Outline, Shape, StyleError

STAR = [(50, 0), (79, 90), (2, 35), (98, 35), (21, 90)]
STAR_PATH = "M" + " ".join(f"{x},{y}" for x, y in STAR) + "z"


def area(shape, **options):
    return drawn(shape, (400, 300), (200, 150), anchor="center", **options)[..., 3].sum() / 255


def test_a_box_on_whole_pixels_is_exact():
    expected = np.zeros((20, 50))
    expected[5:15, 10:40] = 255
    assert (drawn(Shape.rect((30, 10)), (50, 20), (10, 5))[..., 3] == expected).all()


@pytest.mark.parametrize("scale", [0.5, 1, 2.7])
def test_areas(scale):
    for shape, expected in (
        (Shape.rect((120, 50), 15), 120 * 50 - (4 - math.pi) * 15**2),
        (Shape.rect((120, 50), 999), 70 * 50 + math.pi * 25**2),
        (Shape.ellipse((120, 50)), math.pi * 60 * 25),
        (Shape("M0 40 a40 40 0 0 1 80 0"), math.pi * 40**2 / 2),
        (Shape("M0 40 a40 40 0 0 0 80 0"), math.pi * 40**2 / 2),
        (Shape("M0 0 h60 v60 h-60 M20 20 v20 h20 v-20"), 60**2 - 20**2),
        (Shape.ellipse((80, 80), "transparent", [Outline(5)]), math.pi * (45**2 - 40**2)),
    ):
        assert area(shape, scale=scale, angle=20) == pytest.approx(expected * scale**2, rel=0.01)


def test_a_path_that_crosses_itself_follows_its_fill_rule():
    fine = Image.new("L", (96 * 16, 90 * 16))
    ImageDraw.Draw(fine).polygon([((x - 2) * 16, y * 16) for x, y in STAR], 1)  # Pillow's rule is even-odd
    holed = Shape(STAR_PATH, fill_rule="evenodd")
    assert holed.size == (96, 90)
    assert abs(drawn(holed, (96, 90))[..., 3] - reduced(np.asarray(fine), 16)).mean() < 1.5
    assert drawn(Shape(STAR_PATH), (96, 90))[48, 48, 3] == 255


@pytest.mark.parametrize("anchor", ["topleft", "center", "midright", (0.25, 1)])
def test_a_keyed_size_grows_from_the_anchor(anchor):
    bar = Shape.rect(Keys({0: (0, 20), 1: (160, 60)}), 6, layers=[Outline(2)])
    assert bar.size == (160, 60)
    ours, still = (
        drawn(each, (400, 200), (200, 100), anchor=anchor, t=0.5)
        for each in (bar, Shape.rect((80, 40), 6, layers=[Outline(2)]))
    )
    assert (ours == still).all()
    assert area(bar, t=0) == 0


def test_a_shape_is_pickled():
    for shape in (Shape(STAR_PATH, "red", fill_rule="evenodd"), Shape.ellipse((Keys({0: 9, 1: 40}), 20))):
        assert (pickle.loads(pickle.dumps(shape)).render(0.5) == shape.render(0.5)).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Shape('<path d="M0 0 L9 9 0 9"/>'), "'<', at 0, is not SVG path data"),
        (lambda: Shape("M0 0 L9"), "bad SVG path data"),
        (lambda: Shape("M0 0 L9 9"), "encloses nothing"),
        (lambda: Shape(""), "encloses nothing"),
        (lambda: Shape("M0 0 L1e999 9 0 9"), "path"),
        (lambda: Shape(STAR_PATH, fill_rule="odd"), "Shape.fill_rule"),
        (lambda: Shape.rect(10), "Shape.size"),
        (lambda: Shape.rect((10, -1)), "Shape.size"),
        (lambda: Shape.rect((9, 9), Keys({0: "red"})), "Shape.radius: the key at 0"),
    ],
)
def test_a_bad_shape_is_named(make, message):
    with pytest.raises(StyleError, match=message):
        make()


def test_limits():
    with pytest.raises(LimitError, match="path data"):
        Shape("M0 0" + " l1 1" * 30_000)
    with pytest.raises(LimitError, match="shape's side"):
        Shape.rect((Keys({0: 1, 1: 1e9}), 9))
