"""A paint that uses `currentcolor` looks as it would with the character's colour written in its place."""

import pickle

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from pictures import FONTS, drawn, premultiplied

from glyphfx import (
    Corners,
    Face,
    Glow,
    Gradient,
    Keys,
    Outline,
    Plate,
    Style,
    StyleError,
    Text,
    Texture,
    effect,
)
from glyphfx.batching.builder import builder
from glyphfx.style.color import rgba

PAINTS = {
    "color": lambda color: color,
    "mix": lambda color: f"color-mix(in srgb, {color} 60%, #0008)",
    "gradient": lambda color: Gradient([color, f"hsl(from {color} h s 20%) 80%"], 100),
    "radial": lambda color: Gradient([color, "white"], kind="radial"),
    "corners": lambda color: Corners(color, "blue", f"rgb(from {color} b r g)", "white"),
    "texture": lambda color: Texture(np.arange(0, 256, 4, np.uint8).reshape(8, 8), tint=color),
}
LAYERS = {
    "outline": lambda paint: Outline(3, paint),
    "plate": Plate,
    "face": lambda paint: Face(fill=paint),
}


@pytest.fixture(autouse=True)
def effects():
    effect("currentlime")(lambda chars: chars.paint("lime"))
    effect("currenttint")(lambda chars: chars.tint("lime"))


def seen(markup, layer, fill="white", **options):
    text = Text(markup, size=40, fill=fill, layers=[layer], strict=True)
    return premultiplied(drawn(text, (120, 70), (20, 10), **options))


@pytest.mark.parametrize("layer", LAYERS.values(), ids=LAYERS)
@pytest.mark.parametrize("paint", PAINTS.values(), ids=PAINTS)
def test_every_source_of_the_colour_gives_the_same_picture(paint, layer):
    expected, relative = seen("Ag", layer(paint("lime")), "lime"), layer(paint("currentColor"))
    assert (seen("Ag", relative, "lime") == expected).all()
    assert (seen("<color=lime>Ag", relative, "red") == expected).all()
    assert (seen("<currentlime>Ag", relative, "red", t=0) == expected).all()
    filled = drawn(Text("Ag", size=40, fill="red", layers=[relative]), (120, 70), (20, 10), fill="lime")
    assert (premultiplied(filled) == expected).all()


def test_an_effect_leaves_other_characters_their_exact_colour():
    outline = Outline(3, "currentcolor")
    expected = seen("A <color=lime>g", outline, "#123457")
    assert (seen("A <currentlime>g", outline, "#123457", t=0) == expected).all()


@pytest.mark.parametrize(
    ("fill", "mean"),
    [
        ("#ff000040", "red"),
        ("#ff000000", "red"),
        (Gradient(["#c80000", "#0000c8"]), "#640064"),
        (Gradient(["red", "transparent"]), "red"),
        (Corners("#c80000", "#c80000", "#00c800", "#0000c8"), "#643232"),
        (Texture(np.array([[(200, 0, 80), (0, 100, 80)]], np.uint8), tint="yellow"), "#643200"),
    ],
)
def test_any_other_fill_gives_its_mean_made_opaque(fill, mean):
    assert (seen("Ag", Outline(3, "currentcolor"), fill) == seen("Ag", Outline(3, mean), fill)).all()


@pytest.mark.parametrize("fill", [Gradient(["red", "blue"]), "#ff000080"])
def test_a_faces_own_paint_gives_way_to_all_but_an_opaque_colour(fill):
    expected, own = seen("Ag", Face(), fill), Text("Ag", size=40, layers=[Face(fill="lime")])
    assert (seen("Ag", Face(fill="lime"), fill) == expected).all()
    assert (premultiplied(drawn(own, (120, 70), (20, 10), fill=fill)) == expected).all()


def test_a_tint_multiplies_only_the_face():
    outlined = seen("<currenttint>Ag", Outline(3, "currentcolor"), "yellow", t=0)
    assert (outlined == seen("Ag", Outline(3, "yellow"), "lime")).all()
    pale = Face(fill="color-mix(in srgb, currentcolor 20%, white)")
    assert (seen("<currenttint>Ag", pale, "red", t=0) == seen("Ag", Face(), "#00cc00")).all()


def test_keys_run_from_the_current_colour():
    keyed = Outline(3, Keys({0: "currentcolor", 1: "#0000c8"}))
    assert (seen("Ag", keyed, "#c80000", t=0.5) == seen("Ag", Outline(3, "#640064"), "#c80000")).all()


def test_parts_of_a_colour_glyph_take_the_texts_colour(tmp_path):
    font = TTFont(FONTS / "TestCOLRv0.ttf")
    font["COLR"].ColorLayers["party"][0].colorID = 0xFFFF  # the upper half
    font.save(path := tmp_path / "Foreground.ttf")
    got = drawn(Text("🎉<color=orange>🎉", font=path, size=20, fill="lime"), (40, 20))
    assert got[5::10, 10::20, :3].tolist() == [[[0, 255, 0], [255, 165, 0]], [[0, 0, 255], [0, 0, 255]]]


def test_a_rainbow_fills_the_atlas_only_so_far():
    text = Text("<rainb>Rainbow", layers=[Glow(fill=Gradient(["currentcolor", "white"]))])
    before, random = builder.atlas.count, np.random.default_rng(1)
    for t in random.uniform(0, 1000, 400):
        drawn(text, (160, 60), (10, 10), t=t)
    assert builder.atlas.count - before <= 6 * 51 + 20  # the hues, and the glyphs' own fields


def test_neon_keeps_its_own_colours():
    neon = pickle.loads(pickle.dumps(Style.load("neon")))
    fills = [rgba(layer.fill, rgba(neon.fill)) for layer in neon.layers if layer.fill]
    assert fills == [rgba(each) for each in ("#b814ffb0", "#ff1fa8", "#f5109f", "#fff5fc", "#ff8fdc")]


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("color-mix(in srgb, currentcolor 60%, black)", (120, 60, 0, 255)),
        ("color-mix(in srgb, 25% white, currentcolor)", (214, 139, 64, 255)),
        ("color-mix(in srgb, currentcolor 40%, transparent)", (200, 100, 0, 102)),
        ("color-mix(in srgb, currentcolor 20%, black 20%)", (100, 50, 0, 102)),
        ("color-mix(in srgb, currentcolor 80%, rgb(0, 0, 0) 80%)", (100, 50, 0, 255)),
        ("RGB(from currentColor b calc(g / 2 + 10) 100% / 0.2)", (0, 60, 255, 51)),
        ("hsl(from currentcolor calc(h - 150) s l / calc(alpha * 0.4))", (0, 0, 200, 102)),
        ("hsl(from currentcolor 120deg s calc(l + 500))", (255, 255, 255, 255)),
    ],
)
def test_css_forms(css, expected):
    assert rgba(css, (200, 100, 0, 255)) == expected


@pytest.mark.parametrize(
    "css",
    [
        "color-mix(in oklab, red, blue)",
        "color-mix(in srgb, red 0%, blue 0%)",
        "color-mix(in srgb, red 120%, blue)",
        "color-mix(in srgb, red)",
        "rgb(from red r g)",
        "rgb(from red h s l)",
        "rgb(from red r g b / r)",
        "rgb(from red calc(r / 0) g b)",
        "hsl(from red nan s l)",
        "color-mix(in srgb, " * 900 + ")" * 900,
    ],
    ids=lambda css: css[:40],
)
def test_bad_forms_are_refused(css):
    with pytest.raises(StyleError, match="is not a colour; the forms are"):
        Outline(fill=css)


def test_the_fill_that_gives_it_cannot_use_it():
    with pytest.raises(StyleError, match=r"Face\(fill=\)"):
        Style(fill=Gradient(["red", Keys({0: "currentcolor", 1: "red"})]))
    with pytest.raises(StyleError, match="only the paint of a layer"):
        drawn(Text("a"), (9, 9), (0, 0), tint="currentcolor")
