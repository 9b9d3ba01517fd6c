"""Shapes against their areas, and against Pillow's drawing at a finer scale."""

import math
import pickle

import numpy as np
import pytest
from pictures import drawn, premultiplied, reduced
from PIL import Image, ImageDraw

from glyphfx import (
    Bevel,
    Glow,
    Gradient,
    Keys,
    LimitError,
    Outline,
    Particles,
    Plate,
    Shadow,
    Shape,
    StyleError,
)
from glyphfx.batching.builder import builder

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


BARS = {
    "square": {},
    "translucent": {"radius": 8, "fill": "#f008"},
    "pill": {"radius": 99, "fill": Gradient(["red", "blue"], 60), "layers": [Outline(3, "#0f08")]},
    "glowing": {"radius": 5, "layers": [Glow(10, "cyan", strength=2), Shadow((5, 6), 4, spread=-3)]},
    "frame": {"radius": 4, "fill": "transparent", "layers": [Outline(3, "red")]},
    "hollow shadow": {"radius": 4, "fill": "transparent", "layers": [Shadow((4, 4), 3), Outline(3, "red")]},
    "plated": {"radius": 4, "layers": [Plate("blue")]},
    "bevelled": {"fill": "gray", "layers": [Bevel(4)]},
    "keyed outline": {"radius": 6, "layers": [Outline(Keys({0: 0, 1: 20}), "red")]},
    "dissolving": {"radius": 4, "layers": [Outline(3, "red")], "effects": "<swing>{dissolve d=2}"},
    "blurred": {"radius": 4, "effects": "{blur a=9px d=2}"},
}


@pytest.mark.parametrize("name", BARS)
@pytest.mark.parametrize("options", [{}, {"opacity": 0.5}, {"scale": 1.3, "angle": 10}], ids=str)
def test_a_rectangle_between_two_sizes_looks_as_the_still_one(name, options):
    for first, last in ((20, 30), (220, 30)), ((20, 10), (220, 110)):
        size = Keys({0: first, 1: last})
        bar = Shape.rect(size, **BARS[name])
        for t in 0.05, 0.2, 0.4625, 0.8:
            ours, still = (
                premultiplied(drawn(each, (380, 240), (190.25, 120), anchor="center", t=t, **options))
                for each in (bar, Shape.rect(size.at(t), **BARS[name]))
            )
            # A sharp corner's pixel depends on where the corner lies between texels.
            assert (abs(ours - still).max(axis=2) > 12).sum() <= 4 * (name == "square")


def test_particles_of_a_keyed_shape_grow_by_their_own_ages():
    bubble = Shape.ellipse(Keys({0: (4, 4), 1: (40, 40)}))
    for age in 0.25, 1:
        assert area(Particles(bubble, [(0, 0)], ages=age)) == pytest.approx(area(bubble, t=age), rel=0.01)


def test_a_swinging_bar_bakes_few_fields():
    def baked(bar, times):
        builder.reset()
        for t in times:
            drawn(bar, (64, 64), t=t)
        return builder.atlas.used

    size, times = Keys({0: (100, 110), 1: (1000, 110)}), np.linspace(0, 1, 200).tolist()
    assert baked(Shape.rect(size, 12), times) < 20 * baked(Shape.rect((1000, 110), 12), [0])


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
