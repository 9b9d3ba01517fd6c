import numpy as np
import pytest
from layout.support import FONTS, glyph_names, laid, left_to_right, lines, width_of

from glyphfx.errors import MarkupError
from glyphfx.style.style import Style

pytestmark = pytest.mark.filterwarnings("error")


def xs(markup, **settings):
    return laid(markup, **settings).chars["x"].tolist()


def test_size_grows_the_line_and_keeps_its_baseline():
    layout = laid("H<size=64>H")
    assert layout.glyphs["size"].tolist() == [32, 64]
    assert layout.size == pytest.approx((3 * width_of("H"), laid("H", size=64).size[1]))
    assert len(set(layout.glyphs["y"])) == 1


def test_bold_takes_the_family_s_bold_face():
    assert [name for name, _ in glyph_names(laid("a<b>a", font="Noto Sans"))] == [
        "Noto Sans Regular",
        "Noto Sans Bold",
    ]


def test_voffset_grows_the_line_and_scripts_do_not():
    plain, scripts, raised = laid("xx"), laid("x<sup>2</sup><sub>2"), laid("x<voffset=10>x")
    assert scripts.size[1] == plain.size[1]
    assert (scripts.glyphs["y"] - plain.lines[0].baseline).tolist() == [0, -12, 4]
    assert raised.size[1] == pytest.approx(plain.size[1] + 10)
    assert np.diff(raised.glyphs["y"]) == np.diff(raised.chars["y"]) == -10


def test_spacing_lies_between_characters():
    assert width_of("<cspace=3>HHH", letter_spacing="0.25em") == pytest.approx(width_of("HHH") + 22)


def test_mspace_centres_each_glyph_in_its_cell():
    layout = laid("<mspace=40>iW.")
    assert layout.chars["x"].tolist() == [0, 40, 80]
    assert layout.glyphs["x"] == pytest.approx([20 + 40 * n - width_of(c) / 2 for n, c in enumerate("iW.")])


def test_space_pos_and_tabs():
    h = width_of("H")
    assert xs("H<space=10>H<space=-5>H") == pytest.approx([0, h + 10, 2 * h + 5])
    assert xs("H<pos=75%>H<pos=40>H", width=400) == pytest.approx([0, 300, 40])
    assert xs("H\tH\t\tH")[2::3] == pytest.approx([64, 192])
    assert width_of("H<pos=100>H<pos=0>H") == pytest.approx(100 + h)
    assert width_of("H<space=10>") == pytest.approx(h + 10)


def test_gaps_in_right_to_left_text():
    layout = laid("א<pos=100>ab", width=300)
    assert layout.chars["x"][2] + layout.chars["w"][2] == pytest.approx(200)
    assert left_to_right("a אב<space=9>גד") == "a דגבא"


def test_indent_makes_a_hanging_list():
    layout = laid("1.<indent=50>one two three</indent>\n2.", width=190)
    assert [line.text for line in layout.lines] == ["1.one two", "three", "2."]
    assert layout.chars["x"][[2, 10, 16]] == pytest.approx([50, 50, 0])


def test_line_indent_is_for_each_paragraph_s_first_line():
    layout = laid("<line-indent=10%>one two three\nfour", width=180)
    assert [line.box[0] for line in layout.lines] == [18, 0, 18]


def test_margins_narrow_the_line():
    layout = laid("<margin=50><align=right>one two three", width=240)
    assert [line.text for line in layout.lines] == lines("one two three", width=140)
    assert [line.box[0] + line.box[2] for line in layout.lines] == pytest.approx([190, 190])


def test_line_height_sets_the_distance_to_the_next_baseline():
    assert np.diff(
        [line.baseline for line in laid("<line-height=50>a\nb</line-height>\nc").lines]
    ).tolist() == [50, 39]
    left, right = laid("<align=left>a<line-height=0>\n<align=right>b", width=200).lines
    assert (left.baseline, left.box[0], right.box[0] + right.box[2]) == (right.baseline, 0, 200)


def test_flush_justifies_the_last_line_too():
    assert laid("<align=flush>a b", width=200).lines[0].box[2] == pytest.approx(200)


def test_rotate():
    assert laid("a<rotate=45>b").chars["angle"].tolist() == [0, -45]


def test_small_capitals_are_the_font_s_own_or_smaller_capitals():
    real = laid("<smallcaps>Aa", font="Noto Sans")
    assert real.glyphs["size"].tolist() == [32, 32]
    assert real.glyphs["id"][1] not in laid("Aa", font="Noto Sans").glyphs["id"]
    made = laid("<smallcaps>Aßa")
    assert glyph_names(made) == glyph_names(laid("ASSA"))
    assert made.glyphs["char"].tolist() == [0, 1, 1, 2]
    assert made.glyphs["size"] == pytest.approx([32, 24.32, 24.32, 24.32])


def test_a_sprite_is_a_character_on_the_baseline():
    layout = laid("H<sprite=0><sprite=0>H", sprites={"wide": np.full((4, 8, 4), 255, np.uint8)})
    assert layout.chars["w"][1:3].tolist() == [64, 64]
    assert layout.glyphs["colored"].tolist() == [0, 1, 1, 0]
    assert layout.glyphs[["y", "top", "bottom"]][1].tolist() == (layout.lines[0].baseline, -1, 0)
    assert layout.size[1] == laid("H").size[1]


def test_font_and_style_switch_the_font():
    styles = {"wide": Style(font="Noto Sans", letter_spacing=10)}
    layout = laid("H<font=Noto Sans>H</font><style=wide>HH", styles=styles)
    assert [name for name, _ in glyph_names(layout)] == ["Inter", *["Noto Sans Regular"] * 3]
    assert np.diff(layout.chars["x"])[2] == pytest.approx(layout.chars["w"][2] + 10)


@pytest.mark.parametrize("name", ["Nope Sans", str(FONTS / "NotoSans-Regular.ttf"), "NotoSans-Regular.ttf"])
def test_font_never_opens_a_file(name, monkeypatch):
    monkeypatch.chdir(FONTS)
    with pytest.raises(MarkupError, match=r"neither one of the style's fonts.*column 3"):
        laid(f'ab<font="{name}">c')


@pytest.mark.parametrize("tag", ["u", "s", "mark"])
@pytest.mark.parametrize(
    "settings", [{}, {"letter_spacing": 2.5}, {"align": "justify"}, {"direction": "rtl"}]
)
def test_rules_abut_and_span_each_line(tag, settings):
    layout = laid(f"<{tag}>one אבג two three four", width=250, **settings)
    assert len(layout.lines) > 1
    assert set(layout.rules["mark"]) == {tag == "mark"}
    for number, line in enumerate(layout.lines):
        rules = np.sort(layout.rules[layout.chars["line"][layout.rules["char"]] == number], order="x")
        ends = rules["x"] + rules["w"]
        assert (ends[:-1] == rules["x"][1:]).all()
        assert (rules["x"][0], ends[-1]) == pytest.approx((line.box[0], line.box[0] + line.box[2]), abs=0.51)
        assert len({*rules["y"]}) == len({*rules["h"]}) == 1
        top, bottom = rules["y"][0] - line.baseline, rules["y"][0] + rules["h"][0] - line.baseline
        assert {"u": 0 < top < 8, "s": -16 < top < bottom < -4, "mark": top < -24 < 6 < bottom}[tag]


def test_an_underline_is_straight_through_sizes_and_scripts():
    rules = laid("<u>a<size=60>b</size><sup>2</sup><sub>3").rules
    assert (len(rules), len({*rules["y"]}), len({*rules["h"]})) == (4, 1, 1)


def test_pixel_text_keeps_even_spacing_on_whole_pixels():
    layout = laid("HHHH\nHH", size=13, pixel=True, align="center", letter_spacing=0.7, line_height=1.13)
    assert len(set(np.diff(layout.glyphs["x"][:4]))) == 1
    assert not (layout.glyphs["x"] % 1).any()
    assert (laid("HHHH", size=13).glyphs["x"] % 1).any()


@pytest.mark.parametrize(
    ("markup", "options", "gaps"),
    [
        ("<u>a\tb", {}, 0),
        ("<u>a<space=1em>b", {}, 0),
        ("<u>שלום<space=1em>עולם", {}, 0),
        ("<u>a long sentence", {"width": 120, "overflow": "ellipsis"}, 0),
        ("<u>שלום עולם שלום", {"width": 120, "overflow": "ellipsis"}, 0),
        ("<u>a</u><pos=90><u>b", {}, 1),
    ],
)
def test_an_underline_runs_over_tabs_spaces_and_an_ellipsis(markup, options, gaps):
    layout = laid(markup, **options)
    rules, (x, _, width, _) = np.sort(layout.rules, order="x"), layout.lines[0].box
    ends = rules["x"] + rules["w"]
    assert np.count_nonzero(ends[:-1] != rules["x"][1:]) == gaps
    assert (rules["x"][0], ends[-1]) == pytest.approx((x, x + width), abs=0.5)


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
@pytest.mark.parametrize(
    "markup", ["<u>ab</u>c", "<u>ab שלום", "<u>שלום ab", "a <u>جميل</u> b", "<u>جميل ab"]
)
def test_an_underline_has_no_letter_spacing_at_its_ends(markup, direction):
    layout = laid(markup, letter_spacing=10, direction=direction)
    rules = np.sort(layout.rules, order="x")
    chars = layout.chars[rules["char"]]
    assert rules["x"][0] == pytest.approx(chars["x"].min(), abs=0.5)
    assert (rules["x"] + rules["w"])[-1] == pytest.approx((chars["x"] + chars["w"]).max(), abs=0.5)
    assert (rules["x"] + rules["w"])[:-1].tolist() == rules["x"][1:].tolist()
    assert chars["x"].min() >= 0
    assert (chars["x"] + chars["w"]).max() <= layout.size[0] + 0.01
