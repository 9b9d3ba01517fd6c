"""Text on a path, and plates that bend with it or with <arc>."""

import html
import math
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from pictures import BOLD, FONTS, drawn, plain, premultiplied
from PIL import Image
from scipy import ndimage
from studio.browsers import chromium, find_chromium

from glyphfx import (
    Canvas,
    Cue,
    Gradient,
    Keys,
    LimitError,
    NineSlice,
    Outline,
    Plate,
    Scene,
    Shadow,
    Shape,
    StyleError,
    Text,
    TextLog,
    Typewriter,
    Typing,
)
from glyphfx.batching.builder import builder
from glyphfx.cli.render import render

RING = "M0 100 A100 100 0 0 1 200 100 A100 100 0 0 1 0 100 Z"
"""Clockwise from its left, about (100, 100)."""
LAP = 200 * math.pi
BANNER, HOOK = "M0 50 Q200 -50 400 50", "M0 120 V40 A40 40 0 0 1 80 40 V120 H200"
STYLE, FRAME, AT = plain(size=28), (340, 340), (70, 70)
MARQUEE = Keys({0: 0, 4: "100%"}, loop="repeat")
PANEL = NineSlice(np.pad(np.full((4, 4), 90, np.uint8), 3, constant_values=255), insets=3)


def points(text, t=None):
    return text.pose(t).corners @ (1, 1j)


def feet(text, t=None):
    """The middle of each character's baseline."""
    straight = Text(text.markup, text.style)
    rest, corners = points(straight), points(text, t)
    baselines = np.concatenate([[line.baseline] * (line.stop - line.first) for line in straight.lines])
    share = (baselines - rest[:, 0].imag) / (rest[:, 3] - rest[:, 0]).imag
    return corners[:, :2].mean(axis=1) * (1 - share) + corners[:, 2:].mean(axis=1) * share


def round_ring(at):
    """Distances along RING."""
    return np.angle(100 + 100j - at) % (2 * np.pi) * 100


def alpha(text, t=None, **options):
    return drawn(text, FRAME, AT, t=t, **options)[..., 3]


def radii(centre=170 + 170j):
    rows, columns = np.indices(FRAME[::-1]) + 0.5
    return abs(columns + 1j * rows - centre)


@pytest.mark.skipif(not find_chromium(), reason="there is no chromium on the PATH")
def test_characters_lie_where_chromium_puts_them():
    words = "Hand in hand 1901"
    cases = [
        (path, align, offset)
        for path in (BANNER, RING, "M0 0 C150 0 50 160 200 160 s120 -40 160 -120")
        for align, offset in (("left", 0), ("left", 37), ("center", -20), ("right", 0))
    ]
    script = """async ([font, words, cases]) => {
        document.fonts.add(await new FontFace("Test", new Uint8Array(font)).load());
        const svg = document.querySelector("svg"), [path, text, on] = svg.querySelectorAll("*");
        return cases.map(([d, align, offset]) => {
            const share = {left: 0, center: 0.5, right: 1}[align];
            path.setAttribute("d", d);
            text.setAttribute("text-anchor", ["start", "middle", "end"][2 * share]);
            on.setAttribute("startOffset", share * path.getTotalLength() + offset);
            return [...words].map((_, i) => {
                const a = text.getStartPositionOfChar(i), b = text.getEndPositionOfChar(i);
                return [(a.x + b.x) / 2, (a.y + b.y) / 2, text.getRotationOfChar(i)];
            });
        });
    }"""
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(
            '<svg><path id="p"/><text style="font: 448px Test; text-rendering: geometricPrecision">'
            f'<textPath href="#p">{html.escape(words)}</textPath></text></svg>'
        )
        # Chromium measures a curve by long chords, so it gets everything at 16 times the size.
        large = [
            (re.sub(r"\d\d+", lambda number: str(16 * int(number[0])), path), align, 16 * offset)
            for path, align, offset in cases
        ]
        found = np.divide(page.evaluate(script, [list(Path(BOLD).read_bytes()), words, large]), (16, 16, 1))
    for (path, align, offset), expected in zip(cases, found, strict=True):
        text = Text(words, STYLE, path=path, align=align, path_offset=offset)
        corners = points(text)
        turns = (corners[:, 1] - corners[:, 0]) / np.exp(1j * np.radians(expected[:, 2]))
        assert abs(feet(text) - expected[:, :2] @ (1, 1j)).max() < 0.25, (path, align)
        assert abs(np.angle(turns, deg=True)).max() < 0.5, (path, align)


@pytest.mark.parametrize(
    "markup", ["Hi <u>you</u> <mark>all", "<wave>Hi <s>you", "{size d=1s}Hi\nyou", "جميل"]
)
def test_a_straight_path_gives_the_straight_text(markup):
    text = Text(markup, STYLE, width=200, layers=[Shadow((2, 3), 1), Outline(2, "red")])
    on_path = drawn(text.replace(path="M30 9 h200"), FRAME, (AT[0], AT[1] + text.lines[0].baseline), t=0.4)
    straight = drawn(text, FRAME, AT, t=0.4)
    assert straight.any() and np.mean(abs(on_path - straight)[..., 3] > 12) < 2e-4


@pytest.mark.parametrize(("align", "share"), [("start", 0), ("center", 0.5), ("right", 1)])
@pytest.mark.parametrize(("offset", "pixels"), [(None, 0), (-50, -50), ("2em", 56), ("90%", 0.9 * LAP)])
@pytest.mark.parametrize("width", [None, 400])
def test_characters_are_spaced_by_arc_length_round_the_seam(align, share, offset, pixels, width):
    straight = Text("Round the seam", STYLE)
    found = feet(Text("Round the seam", STYLE, path=RING, align=align, path_offset=offset, width=width))
    expected = points(straight).mean(axis=1).real + share * (LAP - straight.size[0]) + pixels
    assert abs(found - (100 + 100j - 100 * np.exp(1j * expected / 100))).max() < 0.3


def test_each_line_is_spaced_along_its_own_curve():
    text = Text("Outer line\nInner line", STYLE, path=RING, align="center")
    inner, straight = feet(text)[11:], points(Text("Inner line", STYLE)).mean(axis=1).real
    radius = 100 - (text.lines[1].baseline - text.lines[0].baseline)
    assert abs(inner - (100 + 100j)) == pytest.approx(radius, abs=0.1)
    assert (round_ring(inner) - LAP / 2) * radius / 100 == pytest.approx(
        straight - text.lines[1].box[2] / 2, abs=0.2
    )


def test_text_that_is_longer_than_its_path_wraps_shrinks_or_runs_on():
    words, short = "far too many words", "M0 0 l90 120"
    assert [line.text for line in Text(words, STYLE, path=short).lines] == ["far too", "many", "words"]
    assert len(Text(words, STYLE, path=short, overflow="shrink").lines) == 1
    along = points(Text(words, STYLE)).mean(axis=1).real - 40
    assert feet(Text(words, STYLE, path=short, width=999, path_offset=-40)) == pytest.approx(
        along * (0.6 + 0.8j), abs=1e-3
    )


def test_right_to_left_text_starts_at_the_end_of_the_path():
    found = feet(Text("שלום", plain(font=str(FONTS / "NotoSansHebrew-Bold.ttf")), path=BANNER))
    assert 380 < found[0].real < 400 and (np.diff(found.real) < 0).all()


@pytest.mark.parametrize("path", ["M0 0 Q130 130 260 0", "M0 65 Q130 -65 260 65"])
def test_joined_letters_follow_the_curve_and_stay_joined(path):
    style = plain(font=str(FONTS / "NotoSansArabic-Regular.ttf"), size=48, align="center")
    bent, straight = Text("مستعملمس", style, path=path), Text("مستعملمس", style)
    assert ndimage.label(alpha(bent) > 200)[1] == ndimage.label(alpha(straight) > 200)[1]
    corners = points(bent)
    assert corners[1:, 1] == pytest.approx(corners[:-1, 0], abs=1e-3)
    assert np.ptp(np.angle(corners[:, 1] - corners[:, 0])) > 0.8


def test_a_wave_runs_across_the_path():
    waving, still = (Text(tag + "Round and round we go", STYLE, path=RING) for tag in ("<wave a=9px>", ""))
    rise = (points(Text(waving.markup, STYLE), 0.3) - points(Text(still.markup, STYLE)))[:, 0].imag
    assert abs(feet(still) + (points(waving, 0.3) - points(still))[:, 0] - (100 + 100j)) == pytest.approx(
        100 - rise, abs=0.1
    )


def test_a_shadow_does_not_turn_with_the_path():
    text = Text("<u>Round and round we go", STYLE, path=RING)
    shadow = alpha(text.replace(layers=[Shadow((5, 7), 0, "black")]))
    moved = np.roll(alpha(text), (7, 5), axis=(0, 1))
    assert np.mean(shadow[(moved == 255) & (alpha(text) == 0)] > 200) > 0.99


def test_a_marquee_looks_as_it_would_standing_still_and_bakes_nothing():
    text = Text(
        "<u>Since 1901", STYLE, path=RING, path_offset=MARQUEE, layers=[Outline(2), Plate("red", 6, 9)]
    )
    assert np.array_equal(drawn(text, FRAME, AT, t=5), drawn(text.replace(path_offset="25%"), FRAME, AT))
    used, frames = builder.atlas.used, [alpha(text, t).tobytes() for t in np.arange(0.1, 4, 0.37)]
    assert builder.atlas.used == used and len(set(frames)) == len(frames)
    assert text.playback().duration == 4


def test_an_offset_can_count_back_from_the_end_and_goes_with_keyed_fonts_and_pages():
    keys = Keys({0: 0, -1: 0, "end": 100})
    text = Text("Hi<page>you", path=RING, path_offset=keys, weight=Keys({0: 300, 1: 800})).page(1)
    expected = Text("you", path=RING, path_offset=50, weight=800)
    assert np.array_equal(alpha(text.ending_at(3), 2.5), alpha(expected))


def test_many_texts_on_paths_are_drawn_as_each_alone():
    texts = [Text("Hi", path=path, path_offset=MARQUEE) for path in (RING, HOOK)] + [Text("<wave>Hi")]
    together, apart = np.zeros((2, *FRAME, 4), np.uint8)
    with Canvas(together) as canvas:
        canvas.draw_many(texts, [AT] * 3, t=1)
    with Canvas(apart) as canvas:
        for text in texts:
            canvas.draw(text, AT, t=1)
    assert together.any() and np.array_equal(together, apart)


def test_its_box_is_that_of_a_shape_with_the_same_path():
    data = "M30 140 Q130 -60 230 140"
    text = Text("Hi", path=data)
    assert text.size == pytest.approx(Shape(data).size, abs=0.02)
    assert text.anchors["baseline"] == pytest.approx((0, 100), abs=0.02)


@pytest.mark.parametrize("t", [0, 2.7])
def test_clicks_carets_and_boxes_follow_the_path(t):
    text = Text(
        "Round <link=go>and</link> round\nwe go", STYLE, path=RING, path_offset=MARQUEE, align="center"
    )
    corners = points(text, t)
    for index in [index for index, char in enumerate(text.plain) if char != "\n"]:
        a, b, c, d = corners[index]
        inside = (0.7 * (a + d) + 0.3 * (b + c)) / 2
        assert text.char_at(inside.real, inside.imag, t=t) == index
        assert text.index_at(inside.real, inside.imag, t=t) == index
        assert text.link_at(inside.real, inside.imag, t=t) == ("go" if 6 <= index < 9 else None)
        x, y, w, h = text.caret(index, t=t)
        assert abs(complex(x + w / 2, y + h / 2) - (a + d) / 2) < 2.5
        assert math.hypot(w, h) == pytest.approx(text.lines[0].box[3])
    edges = [(q.real.min(), q.imag.min(), np.ptp(q.real), np.ptp(q.imag)) for q in corners[6:9]]
    assert np.array(text.boxes("go", t=t)) == pytest.approx(np.array(edges))
    assert text.char_at(100, 100, t=t) is text.char_at(-90, 0, t=t) is text.char_at(math.nan, 0) is None


def test_a_typewriter_types_along_the_path():
    text = Text("<link=a>Round we go", STYLE, path=RING, path_offset=MARQUEE, typing=Typing(cps=4))
    (writer := Typewriter(text)).update(0.8)
    width = Text(text.plain[: writer.shown], STYLE).size[0]
    assert round_ring(complex(*writer.caret)) == pytest.approx(LAP / 5 + width, abs=0.5)
    first, last = points(text, 0.8).mean(axis=1)[[0, -1]]
    assert (writer.link_at(first.real, first.imag), writer.link_at(last.real, last.imag)) == ("a", None)
    assert 0 < alpha(writer).sum() < alpha(text).sum() / 2


@pytest.mark.parametrize("tags", ["", "<wave a=0.5em>", "{offset a=2em}", "{pop per=word}<rot>", "<arc>"])
@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("Hi you all", {"path": BANNER, "layers": [Shadow((9, 9), 2)], "path_offset": -60}),
        ("<u>Hi <mark>you all the way", {"path": HOOK, "layers": [Outline(3)]}),
        ("Hi you\nall", {"path": RING, "layers": [Plate("red", 12)], "path_offset": MARQUEE}),
        ("جميل Hi", {"path": HOOK, "layers": [Plate("red", 9, span="char")], "path_offset": MARQUEE}),
    ],
)
def test_the_ink_box_holds_all_ink(tags, words, options):
    text = Text(tags + words, STYLE, **options)
    (x, y, width, height), seen = text.ink_box, False
    for t in np.r_[0.03:0.3:0.09, 0.3:4:0.31]:
        seen |= drawn(text, (width + 40, height + 40), (20 - x, 20 - y), t=t)[..., 3] > 0
    assert seen.sum() == seen[20:-20, 20:-20].sum() > 0
    if not tags:
        assert np.mean(seen.any(axis=0)) * (width + 40) > width - 60


@pytest.mark.parametrize("scale", [0.5, 1, 1.2])
@pytest.mark.parametrize("border", [0, 4])
def test_a_plate_round_a_closed_path_is_an_even_ring(scale, border):
    plate = Plate("#0000ff80", (0, 3), 9, "box", border=border, border_fill="#ff000080")
    text = Text("Hi", STYLE, path=RING, layers=[plate], fill="transparent", path_offset=13)
    frame, line = drawn(text, FRAME, (170, 170), anchor="center", scale=scale), text.lines[0]
    outer = 103 + line.baseline
    beyond = np.maximum(radii() / scale - outer, outer - round(line.box[3]) - 6 - radii() / scale) * scale
    assert abs(frame[beyond < -1.2][:, 3] - 128).max() <= 2 and not frame[beyond > 1.2][:, 3].any()
    assert frame[beyond < -border * scale - 1.2][:, 0].max() <= 2
    assert not border or frame[abs(beyond + 2 * scale) < 0.2][:, 0].mean() > 220


@pytest.mark.parametrize(
    "plate", [Plate("blue", 9, 14, border=3), Plate("blue", 9, skew=20), Plate(PANEL, 9)]
)
def test_a_plate_in_pieces_looks_as_it_does_whole(plate):
    text = Text("Hi you all", STYLE, layers=[plate, Plate(Gradient(["red", "lime"], 90), 14)])
    on_path = drawn(text.replace(path="M0 0 h300"), FRAME, (AT[0], AT[1] + text.lines[0].baseline))
    difference = abs(on_path - drawn(text, FRAME, AT))
    assert difference[on_path[..., 3] > 99].max() <= 12 and difference[..., 3].max() <= 12


@pytest.mark.parametrize("border", [0, 3])
def test_a_ring_of_one_colour_is_true_to_its_circles(border):
    plate = Plate("blue", (0, 3), span="box", border=border, border_fill="red")
    text = Text("Hi", STYLE, path=RING, layers=[plate], fill="transparent", path_offset=MARQUEE)
    frame, line = premultiplied(drawn(text, FRAME, (170, 170), anchor="center", t=1)), text.lines[0]
    outer = 103 + line.baseline
    depth = np.minimum(outer - radii(), radii() - (outer - round(line.box[3]) - 6))
    assert abs(frame[..., 3] - 255 * (depth + 0.5).clip(0, 1)).max() <= 16
    assert abs(frame[..., 2] - 255 * (depth - border + 0.5).clip(0, 1)).max() <= 16


@pytest.mark.parametrize("border", [0, 1])
def test_a_pixel_plate_that_slides_along_a_path_has_no_cracks(border):
    plate = Plate("blue", 4, border=border)
    text = Text("Since 1901", STYLE, path=RING, path_offset=MARQUEE, layers=[plate], pixel=True)
    for t in np.arange(0, 4, 0.37):
        assert ndimage.label(alpha(text.replace(fill="transparent"), t) == 0, np.ones((3, 3)))[1] == 1


@pytest.mark.parametrize("rule", ["u", "s", "mark=red"])
def test_a_rule_keeps_its_distance_from_the_path(rule):
    markup = f"<{rule}>{'<nbsp>' * 70}"
    rows = (
        np.flatnonzero(alpha(Text(markup, STYLE)).any(axis=1)) - AT[1] - Text(markup, STYLE).lines[0].baseline
    )
    cover = alpha(Text(markup, STYLE, path=RING))
    assert ndimage.label(cover > 100, np.ones((3, 3)))[1] == 1
    assert (radii()[cover > 127].min(), radii()[cover > 127].max()) == pytest.approx(
        (99 - rows[-1], 100 - rows[0]), abs=0.5
    )


@pytest.mark.parametrize("degrees", [120, -70])
def test_a_plate_bends_with_an_arc(degrees):
    text = Text(f"<arc a={degrees}deg>An arched name", STYLE, layers=[Plate("blue", 5)])
    a, b = points(text).mean(axis=1)[[0, -1]]
    down = [(q[3] - q[0]) / abs(q[3] - q[0]) for q in points(text)[[0, -1]]]
    radius = ((b - a) / (down[0] - down[1])).real
    cover = alpha(text.replace(fill="transparent")) > 127
    away = radii(complex(*AT) + a + radius * down[0])[cover] - abs(radius)
    assert (-away.min(), away.max()) == pytest.approx((text.size[1] / 2 + 5,) * 2, abs=1.5)
    assert ndimage.label(cover)[1] == ndimage.label(~cover)[1] == 1


@pytest.mark.parametrize(
    ("markup", "options"),
    [
        ("<arc a=150deg><wave a=0.4em>Ago we go on", {}),
        ("<arc>Ago we go\non", {"align": "center"}),
        ("<arc>Ago we</arc> go", {}),
        ("<arc a=300deg>Ago", {}),
        ("<wave a=0.4em>Ago we go", {"path": RING, "path_offset": MARQUEE}),
        ("Ago\nwe go on", {"path": RING, "align": "center"}),
    ],
)
def test_a_bent_plate_holds_its_characters(markup, options):
    text = Text(markup, STYLE, layers=[Plate("blue", 3)], **options)
    for t in np.arange(0, 2, 0.29):
        assert alpha(text.replace(fill="transparent"), t)[alpha(text.replace(layers=[]), t) > 0].min() > 240


@pytest.mark.parametrize("tag", ["<wave>", "<shake>", "<swing>"])
@pytest.mark.parametrize(("arc", "path"), [("<arc>", None), ("", RING)])
def test_a_bent_plate_is_calm_behind_characters_that_move_each_their_own_way(tag, arc, path):
    text = Text(arc + tag + "A longer name", STYLE, path=path, layers=[Plate("blue")], fill="transparent")
    first, *others = (alpha(text, t) for t in np.arange(0.013, 1, 0.13))
    assert first.any() and all(np.array_equal(first, other) for other in others)


def test_an_arched_plate_slides_in_with_its_text():
    text = Text("<arc>{offset a=40px d=1s ease=linear}An arched name", STYLE, layers=[Plate("blue")])
    assert abs(alpha(text, 0.75) - np.roll(alpha(text, 1), 10, axis=0)).max() <= 2


def test_it_survives_pickling_a_scene_file_and_the_command_line(tmp_path):
    text = Text("Since 1901", "label", path=RING, path_offset=MARQUEE)
    assert np.array_equal(alpha(pickle.loads(pickle.dumps(text)), 1), alpha(text, 1))
    (scene := Scene(FRAME, [Cue(text)])).dump(tmp_path / "badge.toml")
    assert np.array_equal(Scene.load(tmp_path / "badge.toml").render(1), scene.render(1))
    arguments = ["Since 1901", "--style", "label", "--path", RING, "--path-offset", "25%"]
    assert CliRunner().invoke(render, [*arguments, "-o", str(tmp_path / "badge.png")]).exit_code == 0
    assert np.array_equal(Image.open(tmp_path / "badge.png"), text.replace(path_offset="25%").render())


@pytest.mark.parametrize("markup", ["", " ", "\n", "<u>a\n", "\N{ZERO WIDTH SPACE}"])
def test_a_text_with_little_in_it(markup):
    text = Text(markup, "label", path=RING)
    assert text.render().size and text.char_at(100, 100) is None and text.boxes(range(0)) == []
    assert np.isfinite(
        [*text.caret(len(text.characters)), text.index_at(0, 0), *Typewriter(text).caret]
    ).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"path": ""}, "0 px long"),
        ({"path": "M5 5"}, "0 px long"),
        ({"path": "M0 0 L1e999 0"}, "px long"),
        ({"path": "L9 9"}, "starts with an M"),
        ({"path": "M0 0 Q1"}, "path: bad SVG path data"),
        ({"path": '<path d="M0 0 h9"/>'}, "give a path's `d` alone"),
        ({"path": [(0, 0), (9, 9)]}, "path: expected"),
        ({"path": "M0 0 h90 M0 50 h90"}, "one unbroken line"),
        ({"path_offset": 5}, "it has no path"),
        ({"path": RING, "path_offset": "half"}, "path_offset: 'half' is not a length"),
        ({"path": RING, "path_offset": math.nan}, "path_offset: expected"),
        ({"path": RING, "path_offset": Keys({0: "red"})}, "path_offset: the key at 0"),
        ({"path": RING, "size": 90}, r"line 2 is \d+ px long, and has 0 px to go round in"),
    ],
)
def test_errors_name_their_cause(options, message):
    with pytest.raises(StyleError, match=message):
        Text("A good many words to set", **options)


def test_a_path_has_a_limit_and_a_log_takes_none():
    with pytest.raises(LimitError, match="length of a text's path"):
        Text("Hi", path="M0 0 h2e6")
    with pytest.raises(StyleError, match="cannot have its own path"):
        TextLog("default", 100, 100).add("Hi", path=RING)
