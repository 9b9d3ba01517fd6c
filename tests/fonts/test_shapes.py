import linecache
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pathops
import pytest
from fonts.font_tools import ASSETS, area, face, filled, glyph, polygons, shaped
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.recordingPen import RecordingPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import binary_erosion

from glyphfx.fonts import outline, pen
from glyphfx.fonts.source import Contours
from glyphfx.fonts.sprite import SpriteSource
from glyphfx.native.records.atlas import CLOSE, LINE, MOVE
from glyphfx.style.image import image

PLUS_AREA = 2 * 0.6 * 0.12 - 0.12**2


@pytest.mark.parametrize(
    ("font", "text", "weight"),
    [
        ("Noto Sans", "g@ƒẪ", 400),
        ("Noto Sans CJK SC", "東あ한", 400),
        ("Inter", "A&e#", 900),
        ("Test Pixel", "@%g", 400),
    ],
)
def test_contours_match_freetype(font, text, weight):
    ours, size = face(font, weight=weight), 200
    freetype = ImageFont.truetype(ours.path, size, layout_engine=ImageFont.Layout.BASIC)
    if font == "Inter":
        freetype.set_variation_by_axes([weight, 0])
    for char in text:
        expected = Image.new("L", (2 * size, 2 * size))
        ImageDraw.Draw(expected).text((size / 2, size * 1.5), char, 255, freetype, anchor="ls")
        different = filled(ours.shape(glyph(ours, char), size), size) != (np.array(expected) > 127)
        assert np.any(expected)
        assert not binary_erosion(different, np.ones((3, 3))).any(), char  # only along the edge


def test_crossing_contours_become_one():
    plus = face("Test Plus")
    for char in "+t":
        contours = plus.shape(glyph(plus, char), 32)
        assert len(polygons(contours)) == 1
        assert area(contours) == pytest.approx(PLUS_AREA)
        assert contours.points.dtype == np.float32
        assert contours.points.flags.c_contiguous


def loops(*polygons):
    verbs = [verb for each in polygons for verb in (MOVE, *[LINE] * (len(each) - 1), CLOSE)]
    return Contours(np.array(verbs, np.uint8), np.concatenate(polygons).astype(np.float32) / 10)


def square(x, y, side):
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * side + (x, y)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(
    ("other", "is_simple"),
    [
        (square(7, 0, 2), True),
        (square(1, 1, 2)[::-1], True),  # a hole
        (square(1, 1, 2), False),  # buried
        (square(7, 0, 2)[::-1], False),  # it runs the other way
        (square(4, 4, 2), False),
        (square(5, 1, 2), False),  # they share an edge
        (np.array([(7, 0), (8, 3)]), False),  # it has no area
        (np.array([(7, 0), (9, 2), (9, 0), (7, 1)]), False),  # it crosses itself
    ],
)
def test_only_tidy_contours_go_unmerged(other, is_simple, way):
    assert outline.is_simple(loops(square(0, 0, 5)[::way], other[::way])) == is_simple


def test_shapes_that_run_opposite_ways_unite():
    both = outline.union([loops(square(0, 0, 2)), loops(square(1, 1, 2)[::-1])])
    assert area(both) == pytest.approx(0.07)


def test_overlaps_in_a_home_made_cff_font_are_merged(tmp_path):
    source = TTFont(ASSETS / "TestPlus.ttf")
    strings = {}
    for name, contour in source.getGlyphSet().items():
        contour.draw(pen := T2CharStringPen(800, None))
        strings[name] = pen.getCharString()
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(source.getGlyphOrder())
    builder.setupCharacterMap(source.getBestCmap())
    builder.setupCFF("Plus", {}, strings, {})
    builder.setupHorizontalMetrics(source["hmtx"].metrics)
    builder.setupHorizontalHeader()
    builder.save(tmp_path / "plus.otf")
    plus = face(tmp_path / "plus.otf")
    assert area(plus.shape(glyph(plus, "+"), 32)) == pytest.approx(PLUS_AREA)
    assert (plus.metrics.ascent, plus.metrics.underline_thickness) == (0.8, 0.05)  # it states neither


def test_a_glyph_that_cannot_be_merged_is_still_drawn(monkeypatch):
    class Stubborn(pathops.Path):
        def simplify(self, **options):
            raise pathops.PathOpsError

    monkeypatch.setattr(pathops, "Path", Stubborn)
    plus = face("Test Plus")
    monkeypatch.setattr(plus, "_recent", {})  # other tests have merged it
    assert len(polygons(plus.shape(glyph(plus, "+"), 32))) == 2


@pytest.mark.parametrize("font", ["Inter", "Noto Sans Arabic", "Noto Sans CJK JP", "Test Plus"])
@pytest.mark.parametrize(("weight", "italic"), [(400, False), (400, True), (800, True)])
def test_ink_holds_the_shape_closely(font, weight, italic):
    each = face(font, weight=weight, italic=italic)
    count = each.hb.face.glyph_count
    for number in range(0, count, count // 40 + 1):
        shape, ink = each.shape(number, 32), each.ink(number)
        if ink is None:
            assert not len(shape.verbs)
            continue
        points = np.concatenate(polygons(shape))
        slack = np.concatenate([points.min(0) - ink[:2], ink[2:4] - points.max(0)])
        assert slack.min() > -1e-6
        assert slack.max() < 0.1
        assert ink[4] is False


def test_ink_does_not_trust_the_box_that_a_glyph_states(tmp_path):
    font = TTFont(ASSETS / "TestPlus.ttf", recalcBBoxes=False)
    font["glyf"]["whole"].yMax = 100
    font.save(tmp_path / "wrong.ttf")
    plus = face(tmp_path / "wrong.ttf")
    assert plus.ink(glyph(plus, "t"))[:4] == pytest.approx((0.1, -0.66, 0.7, -0.06))


def test_a_space_has_no_ink_and_an_empty_notdef_is_a_hollow_box():
    plus = face("Test Plus")
    assert plus.ink(glyph(plus, " ")) is None
    left, top, right, bottom, _ = plus.ink(0)
    assert 0 < area(plus.shape(0, 32)) < (right - left) * (bottom - top) / 2


def test_a_pixel_font_stays_on_its_grid_in_bold():
    for weight, width in (400, 1), (700, 2):
        pixel = face("Test Pixel", weight=weight)
        bar = glyph(pixel, "|")
        assert np.array(pixel.ink(bar)[:4]) * 8 == pytest.approx((0, -7, width, 1))
        assert pixel.hb.get_glyph_h_advance(bar) * pixel.unit * 8 == width + 1
        for char in map(chr, range(33, 127)):
            points = pixel.shape(glyph(pixel, char), 8).points * 8
            assert points == pytest.approx(points.round(), abs=1e-3), char


def test_metrics_are_the_fonts_own():
    font = TTFont(ASSETS / "NotoSans-Regular.ttf")
    hhea, os2, post = font["hhea"], font["OS/2"], font["post"]
    expected = [hhea.ascent, -hhea.descent, hhea.lineGap, os2.sCapHeight, os2.sxHeight]
    expected += [
        -post.underlinePosition,
        post.underlineThickness,
        -os2.yStrikeoutPosition,
        os2.yStrikeoutSize,
    ]
    assert face("Noto Sans").metrics == pytest.approx([value / 1000 for value in expected])
    assert face("Noto Sans Thai", weight=700).metrics == face("Noto Sans Thai").metrics


def test_features():
    noto = face("Noto Sans")
    assert [noto.has_feature(tag) for tag in ("smcp", "kern", "init")] == [True, True, False]
    assert len(shaped(noto, "ffi")) == len(shaped(noto, "ffl")) == 1


@pytest.mark.parametrize("font", ["Test COLRv0", "Test COLRv1", "Test sbix"])
@pytest.mark.parametrize("size", [17, 64, 300])
def test_color_glyphs_are_upright_and_in_place(font, size):
    each = face(font)
    pixels, box = each.shape(glyph(each, "🎉"), size)
    assert box == pytest.approx((0, -0.8, 1, 0.2))
    assert each.ink(glyph(each, "🎉")) == (*box, True)
    side = 100 if "sbix" in font else size
    assert pixels.shape == (side, side, 4)
    assert (pixels[: side // 2 - 1] == (255, 0, 0, 255)).all()
    assert pixels[-1, 0].tolist() == pytest.approx((0, 0, 255, 255), abs=10)
    assert pixels[-1, -1].tolist() == pytest.approx(
        (0, 255, 0, 255) if "v1" in font else (0, 0, 255, 255), abs=10
    )


def test_cbdt_pictures_are_premultiplied_and_in_proportion():
    emoji = face("Noto Color Emoji")
    pixels, (left, top, right, bottom) = emoji.shape(glyph(emoji, "🎉"), 64)
    assert (pixels[..., :3] <= pixels[..., 3:]).all()
    assert len(np.unique(pixels.reshape(-1, 4), axis=0)) > 50
    assert (right - left) / (bottom - top) == pytest.approx(pixels.shape[1] / pixels.shape[0], rel=0.01)


def test_a_sprite_is_one_em_tall_on_the_baseline():
    def source_of(pixels):
        return SpriteSource.of_picture(image(pixels), (3, 2), 10, True)

    picture = np.full((2, 3, 4), (200, 100, 0, 128), np.uint8)
    sprite = source_of(picture)
    pixels, box = sprite.shape(0, 500)
    assert box == (0, -1, 1.5, 0)
    assert sprite.ink(0) == (*box, True)
    assert pixels.shape == (2, 3, 4)
    assert (pixels == (100, 50, 0, 128)).all()
    assert sprite.key == source_of(picture.copy()).key != source_of(picture // 2).key


def test_threads_get_the_same_shapes():
    inter = face("Inter", weight=640)

    def draw(_):
        return [inter.shape(number, 32).points.tobytes() for number in range(200)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, range(4))) == [draw(0)] * 4


@pytest.mark.parametrize("read", [outline.drawn, outline.merged])
def test_no_python_runs_inside_harfbuzz_where_an_interrupt_would_be_lost(read):
    font = face("NotoSans-Regular.ttf").hb
    callers = []

    def note(frame, event, _):
        if event == "call":
            callers.append(linecache.getline(frame.f_back.f_code.co_filename, frame.f_back.f_lineno))

    sys.setprofile(note)
    try:
        verbs, *_ = read(font, font.get_nominal_glyph(ord("g")))
    finally:
        sys.setprofile(None)
    assert len(verbs) and callers and not [line for line in callers if "draw_glyph" in line]


def test_an_outline_longer_than_the_pens_room_is_whole(monkeypatch):
    font = face("NotoSans-Regular.ttf").hb
    number, recording = font.get_nominal_glyph(ord("g")), RecordingPen()
    font.draw_glyph_with_pen(number, recording)
    monkeypatch.setattr(pen, "_idle", [pen._Reader(3)])
    verbs, coordinates = outline.drawn(font, number)
    assert len(verbs) == len(recording.value)
    assert coordinates == [at for _, points in recording.value for point in points for at in point]
