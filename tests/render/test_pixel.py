"""Pixel styles."""

import numpy as np
import pytest
from pictures import FONTS, drawn
from scipy import ndimage

from glyphfx import Copies, Outline, Shadow, Style, Text

GRID = Style(font=FONTS / "TestPixel.ttf", size=8, pixel=True)


@pytest.mark.parametrize("t", [0, 0.2, 0.7])
def test_everything_comes_in_whole_opaque_blocks(t):
    text = Text("<wave><u>Pixel jig", GRID, layers=[Shadow((1, 1), 0, "blue"), Outline(1)])
    frame = drawn(text, (200, 61), (10.5, 10), scale=3, t=t)
    assert set(frame[..., 3].flat) == {0, 255}
    blocks = frame[1:, 2:].reshape(20, 3, 66, 3, 4)
    assert (blocks == blocks[:, :1, :, :1]).all()


def test_a_small_wave_still_moves():
    text = Text("<wave a=0.1>l", GRID)
    assert len({np.nonzero(text.render(t)[..., 3])[0].min() for t in np.arange(0, 1, 0.05)}) > 1


@pytest.mark.parametrize(
    ("layer", "neighbours"),
    [
        (Outline(1), np.ones((3, 3))),
        (Outline("0.01em"), np.ones((3, 3))),
        (Copies("eight"), np.ones((3, 3))),
        (Copies("plus"), [[0, 1, 0], [1, 1, 1], [0, 1, 0]]),
        (Copies("diagonal"), [[1, 0, 1], [0, 1, 0], [1, 0, 1]]),
    ],
)
def test_a_one_pixel_rim_is_the_faces_neighbours(layer, neighbours):
    face = drawn(Text("Bad 8?", GRID), (60, 20), (4, 4))[..., 3] > 0
    rimmed = drawn(Text("Bad 8?", GRID, layers=[layer]), (60, 20), (4, 4))[..., 3] > 0
    assert (rimmed == ndimage.binary_dilation(face, neighbours)).all()


@pytest.mark.parametrize("size", [11, 20, 29])
def test_a_smooth_fonts_rim_is_closed_and_thin(size):
    style = Style(size=size, weight=800, pixel=True)
    face = drawn(Text("d 8 Wm", style), (160, 50), (4, 4))[..., 3] > 0
    rimmed = drawn(Text("d 8 Wm", style, layers=[Outline(1)]), (160, 50), (4, 4))[..., 3] > 0
    assert (rimmed >= ndimage.binary_dilation(face)).all()
    assert (rimmed <= ndimage.binary_dilation(face, np.ones((5, 5)))).all()


@pytest.mark.parametrize(
    ("font", "size"), [*(("Inter", size) for size in (9, 10, 11, 13)), (FONTS / "TestPixel.ttf", 6)]
)
def test_every_stroke_leaves_a_pixel(font, size):
    for char in "lHETLF-.!1/O":
        style = Style(font=font, size=size)
        face = drawn(Text(char, style, pixel=True), (20, 24), (4, 4))[..., 3] > 0
        if char != "!":
            assert ndimage.label(face, np.ones((3, 3)))[1] == 1, char
        smooth = drawn(Text(char, style), (20, 24), (4, 4))[..., 3] > 64
        assert (ndimage.binary_dilation(face, np.ones((3, 3))) >= smooth).all(), char
        rimmed = drawn(Text(char, style, pixel=True, layers=[Outline(1)]), (20, 24), (4, 4))[..., 3] > 0
        assert (rimmed >= ndimage.binary_dilation(face)).all(), char
