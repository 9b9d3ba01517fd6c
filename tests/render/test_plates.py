"""A plate's border, skew, offset, spans and nine-slice image."""

import math
import pickle

import numpy as np
import pytest
from pictures import drawn, premultiplied
from PIL import Image
from scipy import ndimage

from glyphfx import NineSlice, Outline, Plate, Style, StyleError, Text
from glyphfx.style.image import image_paths

SIZE, POS = (200, 120), (40, 30)
NOISE = np.random.default_rng(3).integers(0, 256, (7, 9, 3), np.uint8)


def boxed(*plates, **changes):
    """Plates alone, on a layout box of 100 by 50."""
    plates = [plate.replace(span="box", padding=0) for plate in plates]
    return Text("Hi", fill="transparent", size=20, width=100, height=50, layers=plates, **changes)


def seen(text, pos=POS, **options):
    return premultiplied(drawn(text, SIZE, pos, **options))


def area(inset, radius, skew):
    """The coverage of the box with its sides moved in, from 64 samples a pixel."""
    y, x = (np.mgrid[: 8 * SIZE[1], : 8 * SIZE[0]] + 0.5) / 8 - np.array([55, 90])[:, None, None]
    x = x + y * math.tan(math.radians(skew))
    half_width = 50 - inset / math.cos(math.radians(skew))
    radius = max(radius - inset, 0)
    beyond = np.maximum(abs(x) - half_width + radius, 0), np.maximum(abs(y) - 25 + inset + radius, 0)
    return (np.hypot(*beyond) <= radius).reshape(SIZE[1], 8, SIZE[0], 8).mean(axis=(1, 3))


@pytest.mark.parametrize(("radius", "skew"), [(0, 0), (14, 0), (0, 20), (0, -35)])
@pytest.mark.parametrize("alpha", [0, 128, 255])
@pytest.mark.parametrize("border", [1, 5])
def test_a_border_and_its_inside_share_the_box(radius, skew, alpha, border):
    got = seen(boxed(Plate((0, 0, 255, alpha), radius=radius, skew=skew, border=border, border_fill="red")))
    outer, inner = area(0, radius, skew), area(border, radius, skew)
    red, blue = 255 * (outer - inner), alpha * inner
    wrong = np.abs(got - np.dstack([red, 0 * red, blue, red + blue])).max(axis=2)
    assert (wrong > 26).sum() <= 8  # a distance is least like coverage at the corners


@pytest.mark.parametrize("options", [{}, {"pos": (40.3, 30.6)}, {"scale": 1.37}, {"angle": 9}])
def test_nothing_shows_between_a_border_and_its_inside(options):
    bordered = seen(boxed(Plate("blue", border=3, border_fill="red")), **options)
    assert np.abs(bordered[..., 3] - seen(boxed(Plate("blue")), **options)[..., 3]).max() <= 1


def test_plates_that_overlap_share_one_border():
    plate = Plate("blue", (6, 8), 0, "line", border=2, border_fill="red")
    got = seen(Text("Long line\nHi", size=20, fill="transparent", layers=[plate]))
    inside = ndimage.binary_erosion(got[..., 3] == 255, np.ones((7, 7)))
    assert inside.sum() > 2000 and not got[inside, 0].any()


def test_an_offset_moves_it():
    assert (seen(boxed(Plate(offset=(5, -7)))) == seen(boxed(Plate()), (45, 23))).all()


def test_buttons_of_one_width_match():
    alphas = [seen(Text(word, "button", size=20, width=120))[..., 3] for word in ("OK", "Options")]
    assert (alphas[0] == alphas[1]).all()


def test_each_character_has_a_plate_and_joined_letters_share_one():
    def plates(markup):
        plate = Plate("red", 0, 0, "char")
        got = seen(Text(markup, size=20, fill="transparent", layers=[plate]))
        return [box[1].stop - box[1].start for box in ndimage.find_objects(ndimage.label(got[..., 3])[0])]

    assert plates("<cspace=5><mspace=20.4>Wi e\u03011") == [20] * 4
    assert len(plates("<cspace=5>سيف")) == 1


def sliced(image, rows, columns):
    return image[np.ix_(rows, columns)]


@pytest.mark.parametrize("scale", [1, 2])
def test_a_pixel_style_repeats_whole_pixels_of_a_nine_slice(scale):
    def indices(before, middle, after, room):
        inner = before + np.arange(room - (before + after) * scale) // scale % middle
        return np.r_[
            np.arange(before).repeat(scale), inner, (before + middle + np.arange(after)).repeat(scale)
        ]

    text = boxed(Plate(NineSlice(NOISE, (2, 1, 4, 3), scale, tile=True)), pixel=True)
    got = drawn(text, SIZE, (40.3, 29.8))
    assert (got[30:80, 40:140, :3] == sliced(NOISE, indices(1, 3, 3, 50), indices(2, 3, 4, 100))).all()
    assert got[..., 3].sum() == 255 * 5000


def test_corners_keep_their_pixels_and_the_rest_stretches():
    got = drawn(boxed(Plate(NineSlice(NOISE, (4, 3)))), SIZE, POS)[30:80, 40:140, :3]
    expected = sliced(NOISE, [0, 1, 2, *[3] * 44, 4, 5, 6], [0, 1, 2, 3, *[4] * 92, 5, 6, 7, 8])
    assert np.abs(got - expected).max() <= 1


@pytest.mark.parametrize("tile", [False, True])
@pytest.mark.parametrize("skew", [0, 17])
def test_a_nine_slice_has_no_seams(tile, skew):
    random = np.random.default_rng(5)
    for _ in range(8):
        fill = NineSlice(np.full((12, 12, 3), 200, np.uint8), scale=random.uniform(0.2, 3), tile=tile)
        options = {"scale": random.uniform(0.5, 1.3), "angle": random.choice([0, 7])}
        got = seen(boxed(Plate(fill, skew=skew)), POS + random.random(2), **options)
        solid = seen(boxed(Plate("white", radius=0, skew=skew)), POS, **options)[..., 3] == 255
        assert np.abs(got[ndimage.binary_erosion(solid, iterations=4)] - (200, 200, 200, 255)).max() <= 1


def test_tiles_keep_their_number_at_any_scale():
    stripe = np.zeros((3, 82), np.uint8)
    stripe[:, 21:61] = 255
    text = boxed(Plate(NineSlice(stripe, 1, 0.125, tile=True)))
    for scale in (0.5, 1, 1.5):
        assert ndimage.label(seen(text, scale=scale)[40, :, 0] > 128)[1] == 10


def test_a_plate_grows_to_hold_its_corners():
    got = seen(boxed(Plate(NineSlice(NOISE, 3, 10))))
    assert ndimage.find_objects((got[..., 3] > 0).astype(int)) == [np.s_[25:85, 40:140]]


@pytest.mark.parametrize("fill", ["red", NineSlice(NOISE, 3, 8)], ids=["color", "image"])
@pytest.mark.parametrize("span", ["text", "char", "box"])
@pytest.mark.parametrize("tags", ["", "<wave><swing>", "<rot per=text>", "{offset}", "{size a=-1}"])
def test_the_ink_box_holds_it(fill, span, tags):
    plate = Plate(fill, span=span, skew=-40, offset=(9, 12))
    text = Text(tags + "Hi yo", size=20, width=120, height=40, layers=[plate])
    x, y, width, height = text.ink_box
    for t in (0.02, 0.1, 0.4, 0.9):
        alpha = drawn(text, (width + 40, height + 40), (20 - x, 20 - y), t=t)[..., 3]
        assert alpha.sum() == alpha[20:-20, 20:-20].sum() > 0


def test_a_style_file_names_its_image_from_its_own_folder(tmp_path):
    Image.fromarray(NOISE).save(tmp_path / "panel.png")
    (tmp_path / "a.toml").write_text(
        '[[layers]]\ntype = "plate"\nskew = 5\n'
        'fill = { type = "nine_slice", image = "panel.png", insets = [2, 1], tint = "currentcolor" }'
    )
    style = Style.load(tmp_path / "a.toml")
    assert style.layers == (Plate(NineSlice(NOISE, (2, 1), tint="currentcolor"), skew=5),)
    assert list(image_paths(style)) == [tmp_path / "panel.png"]
    style.save(tmp_path / "b.toml")
    assert Style.load(tmp_path / "b.toml") == style == pickle.loads(pickle.dumps(style))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: NineSlice(NOISE, 4), "leave no middle in an image of 9x7"),
        (lambda: NineSlice(NOISE, (1, 2, 3)), "left, top, right, bottom"),
        (lambda: NineSlice(NOISE, -1), "at least 0"),
        (lambda: Outline(fill=NineSlice(NOISE)), "only a plate's fill"),
        (lambda: Plate(NineSlice(NOISE), border=1), "its own border"),
        (lambda: Plate(skew=90), "from -60 to 60"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(StyleError, match=message):
        make()
