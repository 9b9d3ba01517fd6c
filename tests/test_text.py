"""What a game asks of a text and a typewriter."""

import numpy as np
import pytest

from glyphfx import Canvas, GlyphfxWarning, Outline, StyleError, Text, Typewriter


def test_missing_has_each_lacking_character_once():
    sprites = {"coin": np.full((4, 4, 3), 255, np.uint8)}
    with pytest.warns(GlyphfxWarning):
        text = Text("aሴb <sprite=coin>月\u200b\tሴ\n剑", system_fonts=False, sprites=sprites, weight=431)
    assert text.missing == "ሴ月剑"


@pytest.mark.parametrize("markup", ["", " \n", "Go 東京 שלום 🙂"])
def test_nothing_is_missing_where_a_font_has_it(markup):
    assert Text(markup).missing == ""


def test_a_typewriter_draws_as_a_canvas_draws_it():
    line = Typewriter(Text("{size}<wave>Moon Blade"))
    line.update(0.2)
    short, long, whole = np.zeros((3, 60, 200, 4), np.uint8)
    line.draw(short, (100, 30), anchor="center")
    with Canvas(long) as canvas:
        canvas.draw(line, (100, 30), anchor="center")
    line.text.draw(whole, (100, 30), anchor="center")
    assert (short == long).all()
    assert 0 < short[..., 3].sum() < 0.8 * whole[..., 3].sum()


def test_a_link_can_be_clicked_only_while_it_shows():
    line = Typewriter(Text("Go <link=east>east</link><page>Go <link=west>west</link>"))
    x, y = line.text.pose().corners[4].mean(axis=0)
    seen = [line.link_at(x, y)]
    for _ in range(4):  # skip, turn the page, skip, hide
        line.advance()
        seen.append(line.link_at(x, y))
    assert seen == [None, "east", None, "west", None]


def test_equal_style_keywords_give_one_style_and_others_do_not():
    def style(**changes):
        return Text("a", **changes).style

    assert style(layers=[Outline(2)], features={"tnum": 1}) is style(
        layers=[Outline(2)], features={"tnum": 1}
    )
    assert style(layers=[Outline(3)]).layers == (Outline(3),)
    assert style(features={"tnum": 0}).features == {"tnum": 0}
    assert style(size=1).size == 1
    with pytest.raises(StyleError):
        style(size=True)


def test_a_style_file_among_the_keywords_is_read_each_time(tmp_path):
    path = tmp_path / "loud.toml"
    for size in 40, 50:
        path.write_text(f"size = {size}")
        assert Text("a", styles={"loud": str(path)}).style.styles["loud"].size == size
