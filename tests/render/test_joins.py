"""What is drawn in pieces, such as an underline or an Arabic word, looks like one shape."""

import numpy as np
import pytest
from pictures import drawn, plain, premultiplied
from scipy import ndimage

from glyphfx import Bevel, Face, Glow, InnerGlow, InnerShadow, Outline, Plate, Shadow, Text


@pytest.mark.parametrize(
    "layers",
    [
        [Bevel(2)],
        [InnerGlow(4, "red")],
        [InnerShadow((2, 1), 2)],
        [Shadow((0, 9), 6, "red"), Outline(5)],
        [Glow(12, "red", spread=4)],
    ],
)
def test_an_underline_in_many_pieces_is_the_same_as_in_one(layers):
    def underline(count):
        text = Text(f"<u><mspace={240 / count}>{'<nbsp>' * count}", plain(size=100, layers=layers))
        return premultiplied(drawn(text, (320, 200), (40, 0)))

    assert underline(1)[..., 3].max() == 255
    assert np.abs(underline(12) - underline(1)).max() <= 8


@pytest.mark.parametrize(("word", "font"), [("جميل", "Noto Sans Arabic"), ("नमस्ते", "Noto Sans Devanagari")])
def test_an_inner_glow_runs_on_through_joined_letters(word, font):
    style = plain(font=font, size=200, fill="black")
    face = drawn(Text(word, style), (600, 440), (20, 20))[..., 3] / 255
    glow = drawn(Text(word, style, layers=[InnerGlow(4, "white")]), (600, 440), (20, 20))[..., 0]
    expected = 255 * np.minimum(2 * (1 - ndimage.gaussian_filter(face, 2)), 1)
    inside = ndimage.binary_erosion(face == 1, iterations=2)
    assert inside.sum() > 3000
    assert np.abs(glow - expected)[inside].max() < 40  # a seam is about 200


@pytest.mark.parametrize("effects", ["", "{fade}"])
def test_an_inner_glow_runs_on_through_latin_letters_that_overlap(effects):
    style = plain(size=160, fill="black", letter_spacing=-22, effects=effects)
    face = drawn(Text("moon", style), (440, 260), (20, 20), t=9)[..., 3] / 255
    glow = drawn(Text("moon", style, layers=[InnerGlow(4, "white")]), (440, 260), (20, 20), t=9)[..., 0]
    expected = 255 * np.minimum(2 * (1 - ndimage.gaussian_filter(face, 2)), 1)
    assert ndimage.label(face == 1)[1] == 1
    assert np.abs(glow - expected)[ndimage.binary_erosion(face == 1, iterations=2)].max() < 40


def test_kerned_letters_that_do_not_touch_share_their_fields():
    batch = Text("AVATAR To", plain(layers=[Bevel()])).batch
    assert batch.sources == batch.layout.sources


@pytest.mark.parametrize(("scale", "pos"), [(1, (9, 9)), (1, (9.3, 9.6)), (3, (9, 9)), (0.6, (9.4, 9.2))])
@pytest.mark.parametrize(
    ("tag", "look"),
    [
        ("u", {"layers": [Outline(1.5)]}),
        ("s", {"layers": [Shadow((1, 4), 0), Outline(2.3, "#0008")], "fill": "#f008"}),
        ("u", {"layers": [Face(), Outline(1.5)]}),
        ("mark", {}),
    ],
)
def test_a_rules_edges_are_even_where_its_pieces_meet(tag, look, scale, pos):
    text = Text(f"<{tag}><mspace=11>{'<nbsp>' * 8}", plain(size=22, **look))
    frame = premultiplied(drawn(text, (290, 110), pos, scale=scale))[
        :, 10 + round(6 * scale) : round(82 * scale)
    ]
    assert frame.any()
    assert np.ptp(frame, axis=1).max() <= 3


def test_the_outline_along_a_headline_is_even():
    text = Text("नमनमनम", plain(font="Noto Sans Devanagari", size=40, layers=[Outline(2.5)]))
    alpha = drawn(text, (160, 70), (10, 5))[:, 20:110, 3]
    top = np.flatnonzero(alpha.any(axis=1))[0]
    assert np.ptp(alpha[top : top + 2], axis=1).max() <= 3


@pytest.mark.parametrize(
    "markup", ["A <style=red>big</style> one", "<style=red>A big</style> one", "A <style=key>big</style> one"]
)
def test_a_plate_runs_on_behind_another_style(markup):
    styles = {"red": plain(layers=[Outline(1, "red")]), "key": plain(layers=[Plate("lime", (0, -4))])}
    style = plain(layers=[Plate("navy", 6, 5), Plate("blue", 4, 3)], styles=styles)
    frame, whole = (drawn(Text(each, style), (200, 80), (15, 15)) for each in (markup, "A big one"))
    assert np.array_equal(frame[..., 3], whole[..., 3])
    assert np.array_equal(frame[:16], whole[:16])
    assert (frame == (0, 255, 0, 255)).all(axis=2).any() == ("key" in markup)


@pytest.mark.parametrize(
    ("markup", "options"),
    [
        ("a long word", {"overflow": "ellipsis"}),
        ("mmm<shy>mmm", {}),
        ("שלום שלום שלום", {"overflow": "ellipsis"}),
    ],
)
def test_a_plate_lies_behind_an_ellipsis_or_a_hyphen(markup, options):
    def inked(**changes):
        return drawn(Text(markup, plain(**changes), width=120, **options), (160, 120), (20, 10))[..., 3] > 0

    plate = inked(fill="transparent", layers=[Plate("black", padding=1, radius=0, span="line")])
    assert plate[inked()].all()


@pytest.mark.parametrize("size", range(21, 27))
def test_a_plate_behind_another_makes_an_even_border(size):
    layers = [Plate("red", "0.25em", radius=0), Plate("blue", "0.2em", radius=0)]
    pixels = Text("Hit", plain(size=size, fill="transparent", layers=layers)).render()
    (outer_y, outer_x), (inner_y, inner_x) = (np.nonzero(pixels[..., channel] > 200) for channel in (3, 2))
    pairs = (outer_x, inner_x), (outer_y, inner_y)
    assert len({abs(end(outer) - end(inner)) for outer, inner in pairs for end in (min, max)}) == 1
