import pickle

import numpy as np
import pytest
from PIL import Image as Pillow
from PIL import ImageColor

from glyphfx.errors import LimitError, MediaError, StyleError
from glyphfx.style.color import rgba
from glyphfx.style.image import Image
from glyphfx.style.layers import Copies, Outline, Shadow
from glyphfx.style.paints import Gradient, Texture
from glyphfx.style.style import Style
from glyphfx.style.units import coordinate, pixels, read_quantity


@pytest.mark.parametrize(
    ("color", "expected"),
    [
        ("Gold", (255, 215, 0, 255)),
        ("#000c", (0, 0, 0, 204)),
        ("#1e0a3280", (30, 10, 50, 128)),
        ("rgba(1, 2, 3, 0.2)", (1, 2, 3, 51)),
        ("rgb(1 2 3 / 20%)", (1, 2, 3, 51)),
        ("hsl(120deg 100% 50%)", (0, 255, 0, 255)),
        ("transparent", (0, 0, 0, 0)),
        ((1, 2, 3), (1, 2, 3, 255)),
        (np.uint8([1, 2, 3, 4]), (1, 2, 3, 4)),
    ],
)
def test_colours(color, expected):
    assert rgba(color) == expected


def test_named_and_hex_colours_are_those_of_pillow():
    for color in *ImageColor.colormap, "#1aF", "#1aF4", "#12aBcD", "#12aBcD80", "hsv(200,50%,80%)":
        assert rgba(color) == ImageColor.getcolor(color, "RGBA")


@pytest.mark.parametrize("color", ["glod", "#12", "rgb(300,0,0)", (1.0, 0.5, 0.0), (1, 2), (0, 0, 256), None])
def test_bad_colours(color):
    with pytest.raises(StyleError, match="not a colour"):
        Style(fill=color)


@pytest.mark.parametrize(("length", "expected"), [(3, 3), ("3px", 3), ("0.25em", 10), ("-.5 EM", -20)])
def test_lengths(length, expected):
    assert pixels(length, 40) == expected


def test_stops_take_a_position_in_three_spellings():
    gradients = {Gradient(["red", stop]) for stop in ["blue 30%", ("blue", 0.3), (0.3, "blue")]}
    assert [g.placed_stops() for g in gradients] == [[(None, (255, 0, 0, 255)), (0.3, (0, 0, 255, 255))]]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Outline(width=-1), "Outline.width"),
        (lambda: Outline(width="3pt"), "not a length"),
        (lambda: Shadow(offset=3), "a list of 2"),
        (lambda: Copies("cirle"), "did you mean 'circle'"),
        (lambda: Gradient([]), "at least one"),
        (lambda: Style(size=float("nan")), "finite"),
        (lambda: Style(size=10**400), "finite"),
        (lambda: Style(layers=["outline"]), "Style.layers"),
        (lambda: Style().replace(wieght=700), "did you mean 'weight'"),
    ],
)
def test_bad_values_are_named(make, message):
    with pytest.raises(StyleError, match=message):
        make()


def test_limits():
    with pytest.raises(LimitError):
        Style(size=1e6)
    with pytest.raises(LimitError):
        Style(layers=[Outline()] * 100)


def test_equal_styles_hash_alike_also_after_pickling():
    def make():
        fill = Texture(np.full((2, 2, 3), 7, np.uint8))
        return Style(fill=fill, layers=[Outline(2)], features={"tnum": True}, styles={"loot": "gold"})

    assert len({make(), make(), pickle.loads(pickle.dumps(make()))}) == 1


def test_a_style_does_not_change_with_what_it_was_made_from():
    array, axes = np.zeros((2, 2, 4), np.uint8), {"wght": 500}
    style = Style(fill=Texture(array), axes=axes)
    array[:], axes["wght"] = 9, 1
    assert not style.fill.image.pixels.any() and style.axes == {"wght": 500}
    with pytest.raises(TypeError):
        style.axes["wght"] = 1


def test_an_image_is_the_same_from_every_source(tmp_path):
    import pygame

    array = np.random.default_rng(0).integers(0, 256, (3, 5, 4), np.uint8)
    Pillow.fromarray(array).save(tmp_path / "a.png")
    sources = [array, Pillow.fromarray(array), tmp_path / "a.png", pygame.image.load(tmp_path / "a.png")]
    assert all(np.array_equal(Image(source).pixels, array) for source in sources)
    with pytest.raises(MediaError, match=r"b\.png"):
        Image(tmp_path / "b.png")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12", (12, "")),
        (" -1.5 EM ", (-1.5, "em")),
        ("+.5%", (0.5, "%")),
        ("3.em", (3, "em")),
        ("9" * 9, (999_999_999, "")),
        *((bad, None) for bad in ("", ".", "-em", "1px", "1e3", "1.2.3", "1 2", "nan", "9" * 10)),
    ],
)
def test_a_number_is_read_with_its_unit(text, expected):
    assert read_quantity(text, ("em", "%")) == expected


def test_each_kind_of_number_keeps_its_own_count_of_digits():
    assert pixels("9" * 12, 1) == 999_999_999_999
    for read, text in (pixels, "9" * 13), (coordinate, "9" * 10):
        with pytest.raises(StyleError):
            read(text, 1)
    assert read_quantity("0.001", (), decimals=2) is None


@pytest.mark.parametrize("filler", [" ", "1", "e"])
def test_a_long_number_is_refused_in_linear_time(filler):
    """In quadratic time this would take hours."""
    with pytest.raises(StyleError):
        pixels("1" + filler * 2_000_000 + "!", 1)
