"""Both back ends draw the same picture."""

import random
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from bitmap_fonts import COLORED, GRID
from gl.support import assert_parity, on_cpu, on_gl

from glyphfx import (
    Bevel,
    Copies,
    Corners,
    Counter,
    Emitter,
    Extrude,
    Face,
    Glow,
    Gradient,
    InnerGlow,
    InnerShadow,
    Keys,
    Mask,
    NineSlice,
    Outline,
    Particles,
    Picture,
    Plate,
    Shadow,
    Shape,
    SoftRect,
    Sprite,
    Style,
    TabStop,
    Text,
    TextLog,
    Texture,
    Typewriter,
    Typing,
    effect,
)
from glyphfx.animation.registry import catalogue
from glyphfx.gl import GLCanvas
from glyphfx.style.layers import Layer, Pattern
from glyphfx.style.presets import PRESET_NAMES

FONTS = Path(__file__).parents[1] / "assets" / "fonts"
NOISE = np.random.default_rng(1).integers(0, 256, (9, 12, 4), np.uint8) | np.uint8([0, 0, 0, 128])
_y, _x = np.mgrid[-16:16, -20:20] + 0.5
ICON = np.dstack([128 + 6 * _x, 128 + 7 * _y, 200 + 0 * _x, (15 - np.hypot(_x, _y)).clip(0, 1) * 255])
ICON = ICON.astype(np.uint8)
LOOK = Style(size=40, weight=800, fill=Gradient(["gold", "red"]), layers=[Shadow(blur=3), Outline(4, "navy")])

LAYERS = [
    [Outline(9, "#f008"), Outline(3, "black")],
    [Face(), Outline(2, "red")],
    [Face(dilate=2, softness=3)],
    [Shadow((4, 4), 5, Gradient(["red", "#00f0"]), spread=2)],
    [Shadow((5, 5), 1, "red", Outline(3, "lime"), own_alpha=True), Outline(2)],
    [Glow(9, "cyan", strength=3)],
    [InnerShadow(), Outline()],
    [InnerGlow(4, "red")],
    [Bevel(3), Outline(2)],
    [Glow(5), Outline(6, "red", "bevel"), Outline(3, "black", "miter")],
    [Outline(4), Extrude(9, 230, Gradient(["red", "#00f8"])), Outline(2, "lime", "miter")],
    [Shadow(blur=3), Extrude(14, fill="orange", shade="navy", vanishing_point=(0.5, 2))],
    *([Copies(pattern, (3, 2), "navy")] for pattern in get_args(Pattern)),
    *([Plate(span=span), Outline(2)] for span in ("text", "line", "word", "char", "box")),
    [Plate("#00f8", span="word", border=3, border_fill=Gradient(["red", "#0f08"]), skew=15, offset=(2, 3))],
    [Plate("transparent", span="char", border=1)],
    [Plate(NineSlice(ICON, 12, 1.5, tint="#ff8c"), skew=-10), Outline(2)],
    [Plate(NineSlice(NOISE, tile=True), span="word")],
]
PAINTS = [
    "transparent",
    "#ff000080",
    *(Gradient(["red", "#0f08", "blue"], 60, span) for span in ("text", "line", "word", "char")),
    Gradient(["white", "red", "white"], 90, scroll=0.3),
    Gradient(["white", "red", "white"], kind="radial", scroll=0.2),
    Corners("red", "#0f08", "blue", "white"),
    Texture(NOISE),
    Texture(NOISE, tile=True, size=23, scroll=(0.3, -0.2), tint="#ff8c"),
]
CLIPS = {
    "hard": [SoftRect((30.3, 30.6, 200, 40))],
    "soft": [SoftRect((30, 25, 200, 60), (40, 10, 0.5, 25))],
    "rounded": [SoftRect((20, 25, 200, 60), (20, 3, 0, 9), radius=25)],
    "image": [Mask(ICON, (50.5, 35))],
    "text": [Mask(Text("WM", Style(size=110, weight=900)), (20, -10))],
    "inverted": [Mask(ICON, (50, 35), invert=True)],
    "inverted and out of view": [Mask(ICON, (5000, 35), invert=True)],
    "nested": [*(SoftRect((5 * k, 2 * k, 300, 90), 30, 3 * k) for k in range(8)), Mask(ICON, (90, 40), True)],
}


def drawing(thing, pos=(20.3, 25.6), **options):
    return lambda canvas: canvas.draw(thing, pos, **options)


def within(clips, draw):
    def clipped(canvas):
        with canvas.clip(clips[0]):
            within(clips[1:], draw)(canvas)

    return clipped if clips else draw


@pytest.mark.parametrize("options", [{}, {"opacity": 0.5, "angle": 5}], ids=str)
def test_a_rectangle_between_two_sizes(canvas, options):
    layers = [Glow(6, "cyan"), Outline(3, "#0f08")]
    bar = Shape.rect(Keys({0: (100, 40), 1: (280, 80)}), 6, Gradient(["red", "#00f8"], 90), layers)
    assert_parity(canvas, drawing(bar, t=0.7, **options))


@pytest.mark.parametrize("preset", PRESET_NAMES)
def test_presets(canvas, preset):
    assert_parity(canvas, drawing(Text("Jig <wave>Blade</> 42", preset, size=40), t=5.3))


@pytest.mark.parametrize("tag", [each.tag for each in catalogue() if each.built_in])
def test_effects(canvas, tag):
    hides = tag.startswith("{#")
    text = Text(tag + "Wavy <u>jig</u> fix", LOOK, typing=Typing(cps=25, hide_at=1 if hides else None))
    assert_parity(canvas, drawing(text, t=1.27 if hides else 1.4 if tag[0] == "<" else 0.37))


@pytest.mark.parametrize(
    "tags", ["<flames>", "<ripple>{blur d=2s}", "<boil>{scramble d=2s}", "<flames><rot>"]
)
@pytest.mark.parametrize("preset", ["fire", "retro", "label"])
def test_blurs_swaps_and_distortions(canvas, tags, preset):
    text = Text(tags + "Jig <u>42</u><sprite=icon>", preset, size=40, sprites={"icon": ICON})
    assert_parity(canvas, drawing(text, t=0.6))


@pytest.mark.parametrize(
    ("dialect", "markup"),
    [
        ("tmp", "<u color=red><s color=#0f08><scale=1.5>Jig</scale> <wave><i angle=30>fix"),
        ("tmp", "<mark padding=9,9,5,5>Jig <wave>fix"),
        ("bbcode", "[wave][pulse color=red]Jig[/pulse] [shake][rainbow]fix [fade][tornado]it"),
    ],
)
def test_dialects(canvas, dialect, markup):
    assert_parity(canvas, drawing(Text(markup, LOOK, dialect=dialect), t=0.6))


@pytest.mark.parametrize("markup", ["Wavy jig", "<wave>Wavy <u>jig", "<arc>Wavy jig", "جميل"])
@pytest.mark.parametrize("layers", [LOOK.layers, [Plate("#00f8", 6, 9, border=2)]], ids=["bare", "plated"])
@pytest.mark.parametrize("path", [None, "M0 70 Q90 -20 180 70"])
def test_paths_and_bent_plates(canvas, markup, layers, path):
    text = Text(markup, LOOK, layers=layers, path=path, path_offset=path and Keys({0: -20, 1: 20}))
    for t in 0.2, 0.6:
        assert_parity(canvas, drawing(text, t=t))


def test_every_kind_of_layer_is_listed():
    assert {type(layer) for layers in LAYERS for layer in layers} == set(get_args(Layer))


@pytest.mark.parametrize("layers", LAYERS, ids=lambda layers: type(layers[0]).__name__)
@pytest.mark.parametrize("markup", ["Wavy jig fix", "<cspace=-5><pulse w=1rad>Wavy <alpha=0.5>jig fix"])
def test_layers(canvas, layers, markup):
    assert_parity(canvas, drawing(Text(markup, LOOK, layers=layers), t=0.3))


@pytest.mark.parametrize("paint", PAINTS, ids=lambda paint: type(paint).__name__)
def test_paints(canvas, paint):
    def draw(canvas):
        canvas.draw(Text("<swing>Wavy jig", LOOK, fill=paint), (20, 5), t=0.7)
        canvas.draw(Text("Wavy jig", LOOK, layers=[Glow(6, paint), Outline(5, paint)]), (20, 60), t=0.7)

    assert_parity(canvas, draw)


@pytest.mark.parametrize("fill", ["gold", "#ff000080", LOOK.fill], ids=["flat", "translucent", "gradient"])
@pytest.mark.parametrize(
    "markup",
    ["{size a=-1}{fade}OVER", "{size a=-1}OVER", "<arc><u>Wavy <mark>jig", "{offset}<s>jig", "<u>جميل"],
)
def test_overlapping_letters_and_ribbons(canvas, markup, fill):
    text = Text(markup, LOOK, fill=fill, layers=[Plate(), *LOOK.layers, Outline(2, "white"), Bevel(2)])
    assert_parity(canvas, drawing(text, t=0.08))


@pytest.mark.parametrize(
    "paint", [Gradient(["currentcolor", "#fff8"]), Corners(*["currentcolor", "red"] * 2)]
)
def test_current_color(canvas, paint):
    text = Text("<color=lime>Wavy</color> <rainb>jig", "neon", size=40)
    faced = Text("<color=lime>Wavy</color> <rainb>jig", LOOK, layers=[Outline(3, paint), Face(fill=paint)])
    for t in (0.2, 0.7):
        assert_parity(canvas, drawing(text, t=t))
        assert_parity(canvas, drawing(faced, t=t))


THINGS = {
    "text": Text("<wave>Wavy <mark>jig</mark> <s>fix", LOOK),
    "picture": Picture(ICON, layers=[Shadow(blur=4), Outline(3, "white")]),
    "bitmap": Text(
        "<gradient=fire>Hail<sprite=0></gradient> <font=grid>pal",
        font=COLORED,
        sprites={"icon": Sprite(ICON, frames=2, tint=True, pixel=True)},
        styles={"grid": Style(font=GRID)},
    ),
    "thrown text": Emitter(image=Text("{pop}+10", LOOK, size=20), rate=60, area=(200, 60), blend="add"),
    "particles": Emitter(rate=300, area=(200, 60), colors=["red", "#0ff8"], spin=90, blend="add"),
}


@pytest.mark.parametrize("clip", CLIPS)
@pytest.mark.parametrize("thing", THINGS)
def test_clips(canvas, clip, thing):
    pos = (60, 30) if thing == "picture" else (20, 25) if thing in ("text", "bitmap") else (100, 50)
    assert_parity(canvas, within(CLIPS[clip], drawing(THINGS[thing], pos, t=0.2)))


@pytest.mark.parametrize("thing", THINGS)
@pytest.mark.parametrize(
    "options",
    [
        {"opacity": 0.5},
        {"scale": 0.37},
        {"scale": 9},
        {"scale": (-1.5, 0.8), "angle": 20},
        {"tint": "#80ff80c0"},
        {"fill": Gradient(["white", "blue"])},
    ],
    ids=lambda options: "-".join(options),
)
def test_drawing_options(canvas, thing, options):
    assert_parity(canvas, drawing(THINGS[thing], (160.4, 60.7), t=0.2, anchor="center", **options))


@pytest.mark.parametrize("blend", ["normal", "add"])
@pytest.mark.parametrize(
    "image",
    [None, ICON, Picture(ICON, "#f008"), Picture(ICON, layers=[Outline(3, "white")])],
    ids=["spark", "icon", "translucent", "outlined"],
)
def test_particles(canvas, image, blend):
    chance = np.random.default_rng(2)
    looks = {"scales": chance.uniform(0.3, 1.5, 80), "angles": chance.uniform(0, 360, 80)}
    places, colors = chance.uniform((0, 0), (320, 120), (80, 2)), chance.integers(0, 256, (80, 4))
    assert_parity(canvas, drawing(Particles(image, places, colors=colors, blend=blend, **looks), opacity=0.8))


def test_opaque_outlined_particles_overlap(canvas):
    coins = Particles(Picture(ICON, layers=[Outline(4, "white")]), [(40, 30), (55, 30), (45, 40)])
    assert_parity(canvas, drawing(coins))


@pytest.mark.parametrize("font", ["NotoColorEmoji", "TestCOLRv0", "TestCOLRv1", "TestSbix"])
def test_colour_emoji_and_sprites(canvas, font):
    style = LOOK.replace(font=["Inter", FONTS / f"{font}.ttf"], sprites={"icon": ICON})
    assert_parity(canvas, drawing(Text("a🎉<swing><pulse>b🎉<sprite=icon>", style), t=0.3))


@pytest.mark.parametrize("scale", [1, 2, 3])
@pytest.mark.parametrize("fill", ["white", Texture(NOISE, tile=True)], ids=["plain", "textured"])
def test_pixel_styles(canvas, scale, fill):
    style = Style(size=16, pixel=True, fill=fill, layers=[Shadow((1, 1)), Copies("plus")])
    assert_parity(canvas, drawing(Text("<wave>Pixel jig", style), scale=scale, t=0.2))


@pytest.mark.parametrize("writing", ["horizontal", "vertical"])
@pytest.mark.parametrize("tags", ["", "<wave>", "{wipe d=1s}<u>"])
def test_ruby_and_columns(canvas, writing, tags):
    text = Text(tags + "<ruby=ひかり>光</ruby>12\n<emphasis>Go", LOOK, size=24, writing=writing)
    assert_parity(canvas, drawing(text, t=0.6))


def test_joined_letters_have_no_seams(canvas):
    assert_parity(canvas, drawing(Text("<u>مرحبا بالعالم", LOOK, fill="#fff8")))


def test_free_corners(canvas):
    @effect("gl-taper", kind="running")
    def taper(chars):
        chars.corners[:, 0] += (7.3, 4.1)
        chars.colors[:, 2] = (0, 1, 1, 0.5)

    assert_parity(canvas, drawing(Text("<gl-taper>Wavy jig", LOOK), t=0))


def test_typewriter(canvas):
    line = Typewriter(Text("{pop}Wavy jig fix", LOOK))
    line.update(0.25)
    assert_parity(canvas, drawing(line))


@pytest.mark.parametrize("seed", range(6))
def test_random_piles(canvas, seed):
    chance, draws = random.Random(seed), []
    for _ in range(6):
        text = Text("<pulse>Wag 7", LOOK, layers=chance.choice(LAYERS), fill=chance.choice(PAINTS))
        pos = chance.uniform(-40, 300), chance.uniform(-20, 100)
        options = {"scale": chance.uniform(0.3, 2), "angle": chance.choice([0, chance.uniform(0, 360)])}
        draws.append(within(chance.choice([[], *CLIPS.values()]), drawing(text, pos, t=0.2, **options)))
    assert_parity(canvas, lambda canvas: [draw(canvas) for draw in draws])


@pytest.mark.parametrize("seed", range(8))
def test_turned_and_squashed_shapes_keep_their_edges(canvas, seed):
    """Tiles in the empty corners of their bounds are left out."""
    chance = random.Random(seed)
    thing = chance.choice(
        [Text("<mark>E_", LOOK, layers=chance.choice(LAYERS)), Picture(np.tile(NOISE, (4, 4, 1)))]
    )
    scale, angle = (
        (chance.uniform(0.2, 3), chance.uniform(-3, -0.2)),
        chance.choice([90, 0.01, 37 * seed + 5]),
    )
    assert_parity(canvas, drawing(thing, (160, 60), anchor="center", scale=scale, angle=angle))


@pytest.mark.parametrize("thing", THINGS)
def test_a_clear_picture_reads_back_as_straight_colours(canvas, thing):
    draw, clear = drawing(THINGS[thing], (100, 40), t=0.2), (0, 0, 0, 0)
    ours, reference = on_gl(canvas, draw, clear).astype(int), on_cpu(canvas.size, draw, clear)
    assert abs(ours - reference)[..., 3].max() <= 6
    assert abs(ours - reference)[reference[..., 3] > 100].max() <= 12


@pytest.mark.parametrize("markup", ["<swing>Wavy jig", "<swing>Wavy <u>jig"])
def test_the_rest_of_the_frame_changes_no_pixel(canvas, markup):
    """A crowd makes the tiles coarser."""
    text, crowd = Text(markup, LOOK), Particles(None, np.full((60_000, 2), (310, 110)), scales=0.1)
    alone = on_gl(canvas, drawing(text))
    together = on_gl(canvas, lambda canvas: (drawing(text)(canvas), canvas.draw(crowd)))
    assert (alone == together)[:, :300].all() and (alone != together).any()


def test_sparse_particles_and_a_large_picture(form):
    canvas = GLCanvas.headless((1900, 1000))
    stars, panel = Emitter(rate=40, area=(2200, 1200)), Picture(np.tile(NOISE, (2, 1500, 1)))
    assert_parity(canvas, lambda canvas: (canvas.draw(stars, (950, 500)), canvas.draw(panel, (-16_500, 9))))
    canvas.close()


def test_a_text_fades_as_one_object(canvas):
    canvas.draw(Text("H", size=100, weight=900), (20, 0), opacity=0.5)
    canvas.draw(Text("<alpha=0.02>H", size=100, weight=900, fill="#c86432"), (200, 0))
    pixels = canvas.read()
    assert pixels[60, 35].tolist() == [255, 255, 255, 128]
    assert pixels[60, 215].tolist() == [200, 100, 50, 5]


@pytest.mark.parametrize("scale", [0.5, 1, 1.4])
@pytest.mark.parametrize("t", [0.1, 0.45, 0.8])
def test_keyed_layers_and_shapes(canvas, t, scale):
    layers = [Glow(9, "cyan", strength=Keys({0: 0, 1: 2})), Outline(Keys({0: 0, 1: 7}), "navy")]
    fill = Gradient(["gold", "red"], 90, shift=Keys({0: -0.5, 1: 0.5}))
    text, shape = Text("Key", LOOK, fill=fill, layers=layers), Shape.rect((50, 30), 8, fill, layers)

    def draw(onto):
        onto.draw(text, (20, 20), t=t, scale=scale)
        onto.draw(shape, (220, 30), t=t, scale=scale, angle=10)

    assert_parity(canvas, draw)


@pytest.mark.parametrize(
    "tags",
    [
        "{dissolve soft=30%}",
        "{dissolve pattern=icon per=word}",
        "{dissolve pattern=icon size=30px soft=20%}",
        "{burn per=text angle=90}",
        "{wipe angle=130 soft=40%}{fade d=0.6s}",
        "<shine delay=0s color=#80ffffc0><swing>{rise}{dissolve}",
    ],
)
@pytest.mark.parametrize(
    "options", [{}, {"angle": 7, "scale": 1.2, "tint": "#ffc0c0"}], ids=["upright", "turned"]
)
def test_mattes(canvas, tags, options):
    look = LOOK.replace(layers=[Plate(), *LOOK.layers], sprites={"icon": ICON})
    assert_parity(canvas, drawing(Text(tags + "Wavy <u>jig</u> <sprite=0>", look), t=0.33, **options))


def test_a_matte_on_a_pixel_style(canvas):
    assert_parity(canvas, drawing(Text("{burn}Wavy jig", "retro", size=16), t=0.5, scale=3))


def test_a_text_log(canvas):
    log = TextLog("dialogue", 150, 70)
    for number in range(9):
        log.add(f"<wave>Line {number}")
    log.scroll = 15
    assert_parity(canvas, lambda on: on.draw(log, (10, 10)))


def test_fills_for_parts(canvas):
    text = Text("<wave>Ask <link=a>the</link> smith", layers=[Outline(2, "currentcolor")])
    fill = {"a": Gradient(["red", "gold"]), range(9, 11): "#00ff0080"}
    assert_parity(canvas, lambda on: on.draw(text, (10, 20), t=0.2, fill=fill))


@pytest.mark.parametrize("style", ["gold", "block"])
def test_counters_and_leaders(canvas, style):
    rolling, counter = Counter(style, 98, roll=1, size=30), Counter(style, 1, size=30)
    rolling.value = 109
    menu = Text("Axe\t12", style, size=30, width=150, tab_stops=[TabStop("100%", "end", ".")])

    def draw(target):
        for row, counter.value in enumerate((17, 40)):
            target.draw(counter, (10, 5 + 30 * row))
        target.draw(rolling, (80, 20), t=0.5)
        target.draw(menu, (10, 70))

    assert_parity(canvas, draw)
