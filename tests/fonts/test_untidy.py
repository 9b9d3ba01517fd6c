"""Fonts whose tables claim what their outlines do not bear out, and fonts of one weight."""

import shutil

import numpy as np
import pytest
from assets.fonts.make import box, build
from fonts.font_tools import ASSETS, area, face, filled, glyph, stack
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTFont
from layout.support import glyph_names, laid
from scipy import ndimage

from glyphfx import Style, Text
from glyphfx.errors import GlyphfxWarning
from glyphfx.fonts.installed import BUNDLED, FOLDERS_VARIABLE
from glyphfx.studio.style_file import StyleFile
from glyphfx.style.presets import PRESET_NAMES

pytestmark = pytest.mark.filterwarnings("error")

PIXEL = ASSETS / "TestPixel.ttf"
LETTERS = {"H": [box(50, 0, 401, 440)], "x": [box(50, 0, 401, 380)], "g": [box(50, -150, 401, 380)]}


@pytest.fixture
def made(tmp_path):
    def make(letters=LETTERS, family="Made", underline=-100, features="", notdef=500, **options):
        names = {char: f"u{ord(char):04X}" for char in letters}
        glyphs = {names[char]: (500, polygons) for char, polygons in letters.items()}
        font = build(family, {".notdef": (notdef, []), **glyphs}, names, **options).font
        font["post"].underlinePosition, font["post"].underlineThickness = underline, 50
        if features:
            addOpenTypeFeaturesFromString(font, features)
        font.save(path := tmp_path / f"{family}.ttf")
        return path

    return make


def is_bold(markup, style, **changes):
    source = Text(markup, style, font=PIXEL, **changes).animation.layout.sources[0]
    return source.hb.synthetic_bold[0] > 0


@pytest.mark.parametrize("name", PRESET_NAMES)
def test_only_a_weight_that_was_asked_for_thickens(name):
    assert not is_bold("m", name)
    assert not is_bold(f"<style={name}>m", Style(weight=700))
    assert is_bold("m", name, weight=900)
    assert is_bold("<b>m", name)
    assert is_bold("<font-weight=700>m", name)


def test_that_holds_through_style_files(tmp_path):
    path = tmp_path / "style.toml"
    for written, bold in (
        ('base = "gold"', False),
        ('base = "gold"\nweight = 900', True),
        ("weight = 700", True),
    ):
        path.write_text(written)
        style = Style.load(path).replace(size=9)
        style.save(path)
        assert Style.load(path) == style
        assert is_bold("m", path) == bold


def test_that_holds_in_the_studio(tmp_path):
    file = StyleFile(tmp_path / "style.toml")
    for changes, bold in [
        ({"weight": 900}, False),  # a preset's button
        ({"weight": 800, "synthetic_bold": None}, True),  # the slider
        ({"size": 20}, True),
        ({"weight": 900, "synthetic_bold": False}, False),
        ({"weight": 700, "synthetic_bold": None}, True),
    ]:
        file.save(changes, file.version)
        assert is_bold("m", file.path) == bold, changes


def test_a_fallback_is_no_bolder_than_a_preset_left_the_font():
    assert Text("é", "gold", font=PIXEL).animation.layout.sources == (face("Inter"),)


def strokes(row):
    return ndimage.label(row)[1]


def test_a_bold_pixel_font_keeps_every_gap():
    plain, bold = face(PIXEL), face(PIXEL, weight=700)
    for char in map(chr, range(33, 127)):
        before, after = (filled(each.shape(glyph(each, char), 8), 64)[4::8, 4::8] for each in (plain, bold))
        assert list(map(strokes, after)) == list(map(strokes, before)), char
        assert (after >= before).all()
        assert after.sum() > before.sum()


@pytest.mark.parametrize("italic", [False, True])
@pytest.mark.parametrize("gap", [10, 30, 50])
def test_bold_leaves_a_narrow_gap_open(made, gap, italic):
    comb = [box(0, 0, 150, 600), box(150 + gap, 0, 300 + gap, 600), box(0, 500, 300 + gap, 600)]
    path = made({"m": comb})
    plain, bold = (face(path, weight=weight, italic=italic).shape(2, 32) for weight in (400, 700))
    row = np.trim_zeros(filled(bold, 1000)[1300])
    assert (~row).sum() == pytest.approx(min(gap / 2, 20), abs=3)
    assert area(bold) > 1.1 * area(plain)


@pytest.mark.parametrize("font", ["Noto Sans Arabic", "Noto Sans Thai", "Noto Sans Devanagari"])
def test_bold_keeps_dots_apart_and_counters_open(font):
    plain, bold = face(font), face(font, weight=700)
    for char in "يقتثشญฐฮकखभ":
        if number := glyph(plain, char):
            before, after = (filled(each.shape(number, 32), 400) for each in (plain, bold))
            assert (strokes(after), strokes(~after)) == (strokes(before), strokes(~before)), char


@pytest.mark.parametrize("position", [100, 0, -900])
def test_an_underline_lies_just_below_the_letters(made, position):
    layout = laid("<u>Hx", font=made(underline=position), size=100)
    assert set(layout.rules["y"] - layout.lines[0].baseline) == {10}


@pytest.mark.parametrize("position", [-100, 30, 700])
def test_a_strike_crosses_the_letters(made, position):
    layout = laid("<s>x", font=made(yStrikeoutPosition=position, yStrikeoutSize=40), size=100)
    ((top, height),) = layout.rules[["y", "h"]].tolist()
    assert layout.lines[0].baseline - top - height / 2 == pytest.approx(19)


def test_heights_are_those_that_are_drawn(made):
    metrics = face(made(ascent=200, descent=10, sCapHeight=900, sxHeight=20)).metrics
    assert metrics[:5] == pytest.approx((0.44, 0.15, 0, 0.44, 0.38))


def test_capitals_are_not_pressed_to_the_top_of_a_line_with_room_below(made):
    metrics = face(made({"H": LETTERS["H"]}, ascent=440, descent=300)).metrics
    assert metrics[:2] == pytest.approx((0.59, 0.15))


@pytest.mark.parametrize("height", [300, 440, 600, 700, 1000])
def test_a_fallback_is_about_as_tall_as_the_font(made, height):
    path = made({"H": [box(50, 0, 401, height)]})
    own, other = (Text(char, Style(font=path, size=64)).render()[..., 3].any(axis=1).sum() for char in "HЖ")
    assert other == pytest.approx(own, rel=0.2)


def test_an_empty_glyph_counts_as_missing(made):
    path = made(LETTERS | {"é": [], "\u2800": []})
    assert glyph_names(laid("é", font=path)) == glyph_names(laid("é"))
    assert Text("\u2800", font=path).missing == ""
    with pytest.warns(GlyphfxWarning, match=r"U\+00E9"):
        assert Text("Hé", font=path, system_fonts=False).missing == "é"


def test_an_icon_fonts_empty_letters_still_spell_its_ligatures(made):
    path = made(
        {"a": [], "e": [], "H": LETTERS["H"]}, features="feature rlig {sub u0061 u0065 by u0048;} rlig;"
    )
    assert glyph_names(laid("ae", font=path)) == glyph_names(laid("H", font=path))


def test_a_missing_characters_box_has_room_and_the_letters_height(made):
    with pytest.warns(GlyphfxWarning):
        layout = laid("東H", font=made(notdef=0), system_fonts=False)
    missing, letter = layout.glyphs
    assert missing["right"] * 32 <= letter["x"]
    assert missing["top"] == pytest.approx(letter["top"], rel=0.1)


def test_small_capitals_are_made_for_the_letters_that_a_font_leaves_out(made):
    letters = dict.fromkeys("hHxX", LETTERS["H"])
    layout = laid("<smallcaps>hx", font=made(letters, features="feature smcp {sub u0068 by u0048;} smcp;"))
    assert layout.glyphs[["id", "size"]].tolist() == [(3, 32), (5, pytest.approx(32 * 0.76))]


@pytest.mark.parametrize(
    ("family", "char", "expected"),
    [("Wide Latin", "é", "Inter"), ("Greek Party", "λ", "Inter"), ("Hebrew Graffiti", "ש", "Arial")],
)
def test_a_display_face_is_not_chosen_for_its_name(made, tmp_path, monkeypatch, family, char, expected):
    for name in family, "Arial":
        made({char: LETTERS["H"]}, name)
    monkeypatch.setenv(FOLDERS_VARIABLE, str(tmp_path))
    assert stack(PIXEL).face_for(char) is face(expected)


@pytest.mark.parametrize("written", ["M1", "M1  "])
def test_an_axis_with_a_short_tag_is_set(tmp_path, written):
    font = TTFont(next(BUNDLED.glob("*.ttf")))
    font["fvar"].axes[0].axisTag = "M1  "
    font["fvar"].instances = []
    for table in "avar", "STAT":
        if table in font:
            del font[table]
    font.save(path := tmp_path / "short.ttf")
    heavy, inter = face(path, axes={written: 900}), face("Inter", weight=900)
    assert heavy.ink(glyph(heavy, "l")) == inter.ink(glyph(inter, "l"))


def test_an_axis_that_no_font_has_warns():
    with pytest.warns(GlyphfxWarning, match="'wgth': their axes are wght, slnt"):
        Text("a", axes={"wgth": 700})
    Text("a", font=[PIXEL, "Inter"], axes={"wght": 700})


def test_overlaps_in_a_home_made_cid_font_are_merged(tmp_path):
    font = TTFont(shutil.copy(ASSETS / "NotoSansCJKjp-Regular.otf", tmp_path))
    font["OS/2"].achVendID = "PfEd"
    string = font["CFF "].cff[0].CharStrings[font.getBestCmap()[ord("東")]]
    square = ["rmoveto", 200, 200, -200, "hlineto"]
    string.bytecode, string.program = None, [0, 0, *square, 100, -100, *square, "endchar"]
    font.save(path := tmp_path / "home.otf")
    assert area(face(path).shape(glyph(face(path), "東"), 32)) == pytest.approx(0.07)
