"""When characters come and go at a plain time, and how long an export lasts."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from glyphfx import Style, StyleError, Text, Typing
from glyphfx.animation.pose import TimeSample, pose


def typed(markup, width=None, **settings):
    settings = {"cps": 10, "clause_pause": 0.2, "sentence_pause": 0.5} | settings
    return Text(markup, Style(typing=Typing(**settings)), width=width)


def shown(text, t, schedule=None):
    return "".join(".x"[int(seen)] for seen in pose(TimeSample(text.animation, t, schedule)).opacity > 0)


def reveals(text):
    """In tenths of a second, found by looking."""
    return np.array([text.pose(tenth / 10).opacity > 0 for tenth in range(40)]).argmax(axis=0).tolist()


@pytest.mark.parametrize(
    ("markup", "tenths"),
    [
        ("ab c", [0, 1, 2, 3]),
        ("a, b. c", [0, 1, 4, 5, 6, 12, 13]),
        ("a?!…b", [0, 1, 2, 3, 9]),
        ('a." b', [0, 1, 2, 8, 9]),
        ("3.14", [0, 1, 2, 3]),
        ("1,0:5 a.b", [0, 1, 2, 3, 4, 5, 6, 7, 8]),
        ("a。b、c！d", [0, 1, 7, 8, 11, 12, 18]),
        ("a؟b।c", [0, 1, 7, 8, 14]),
        ("a<waitfor=0.5>b", [0, 6]),
        ("<waitfor=0.5>ab", [5, 6]),
        ("a<waitinput>bc", [0, 10, 11]),
        ("a<speed=0.5>bc</speed>de", [0, 1, 3, 5, 6]),
        ("a<notype>b. c</notype>d", [0, 1, 1, 1, 1, 2]),
    ],
)
def test_pace(markup, tenths):
    assert reveals(typed(markup)) == tenths
    assert typed(markup).duration == pytest.approx(tenths[-1] / 10)


def test_words_lines_and_start():
    assert reveals(typed("ab cde f", by="word")) == [0, 0, 0, 3, 3, 3, 3, 7]
    assert reveals(typed("a<?x>b c<waitfor=1>d", by="word")) == [0, 0, 0, 3, 14]
    assert reveals(typed("ab\ncd", by="line")) == [0, 0, 0, 3, 3]
    assert reveals(typed("ab<waitfor=1>c", by="all", start=0.5)) == [5, 5, 15]


def test_without_typing():
    assert_allclose(Text("{fade ease=linear}abc").pose(0.15).opacity, 0.5)
    assert Text("{fade}abc").duration == 0.3
    assert shown(Text("a<?x>bc"), 0) == "xxx"
    assert shown(Text("a<speed=1>bc"), 1 / 30) == "xx."
    assert shown(Text("abc"), -0.001) == "..."


def test_a_centred_sentence_types_in_place():
    words = "The last word just fails"
    text = Text(words, Style(typing=Typing(cps=10), align="center"), width=Text(words, Style()).size[0] - 1)
    assert len(text.lines) == 2
    whole = text.render().astype(int)[..., 3]
    for step in range(len(words)):
        assert_array_equal(text.pose(step / 10).corners, text.pose(None).corners)
        assert (text.render(step / 10)[..., 3] <= whole + 1).all()


def test_ligatures_type_letter_by_letter():
    text = Text("waffle office", Style(font="Noto Sans", typing=Typing(cps=10)))
    assert reveals(text) == list(range(13))
    ink = [int(text.render(step / 10)[..., 3].sum()) for step in range(13)]
    assert [after > before for before, after in pairwise(ink)] == [c != " " for c in "affle office"]


@pytest.mark.filterwarnings("ignore::glyphfx.errors.GlyphfxWarning")
def test_clusters_are_one_step():
    assert reveals(typed("e\u0301👩\u200d🚀🇯🇵👋🏽")) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("settings", "states"),
    [
        ({}, [".xxxx", "..xxx", "...xx", "....x", "....."]),
        ({"hide": "backward"}, ["xxxx.", "xxx..", "xx...", "x....", "....."]),
        ({"hide": "together"}, ["....."] * 5),
        ({"hide_cps": 20}, [".xxxx", "...xx", ".....", ".....", "....."]),
        ({"by": "word"}, ["...xx", "...xx", "...xx", ".....", "....."]),
        ({"by": "word", "hide": "backward"}, ["xxx..", "xxx..", ".....", ".....", "....."]),
    ],
)
def test_hiding(settings, states):
    text = typed("ab cd", hide_at=2, **settings)
    assert shown(text, 1.99) == shown(text, None) == "xxxxx"
    assert [shown(text, 2 + step / 10) for step in range(5)] == states


def test_pages_show_one_at_a_time():
    text = typed("{#fade}ab<page>cd")
    pages = np.array([line.page for line in text.animation.layout.lines])[text.animation.layout.chars["line"]]
    seen = [set(pages[text.pose(t).opacity > 0].tolist()) for t in np.arange(0, 3, 0.02)]
    assert seen[0] == {0} and seen[-1] == {1}
    assert {0, 1} not in seen
    assert_array_equal(text.pose(None).opacity, pages == 0)
    untyped = Text("ab<page>cd")
    assert_array_equal(untyped.pose(1.4).opacity, pages == 0)
    assert_array_equal(untyped.pose(1.5).opacity, pages == 1)


@pytest.mark.parametrize(
    ("markup", "seconds"),
    [
        ("still", 0),
        ("<arc>still", 0),
        ("<wave f=0>still", 0),
        ("<wave>loop", 1),
        ("<wave><wiggle>loop", 2),
        ("<wave f=0.4><swing>loop", 10),
        ("<shake>loop", 2),
        ("{fade}held", 1.8),
        ("{fade}<swing>held", 2),
        ("{fade}" + "x" * 100, 5),
        ("<fade>gone", 2.45),
        ("{fade}{#fade}gone", 2.35),
    ],
)
def test_playback(markup, seconds):
    assert Text(markup).animation.playback().duration == pytest.approx(seconds)


def test_only_an_export_hides_after_its_hold():
    text = typed("{#size}ab")
    duration, schedule = text.animation.playback()
    assert shown(text, 1.5, schedule) == shown(text, 99) == "xx"
    assert shown(text, duration - 0.1, schedule) == ".."


@pytest.mark.parametrize("end", [0.2, 0.5, 1.3, 10])
@pytest.mark.parametrize(
    "markup", ["{pop}{#fade}A title", "A title", "<speed=1>{fade}{#size}A<waitinput> title"]
)
def test_an_exit_fitted_to_an_end(markup, end):
    text = Text(markup)
    schedule = text.animation.schedule_ending_at(end)
    frames = [pose(TimeSample(text.animation, t, schedule)) for t in np.linspace(0, end, 101)]
    whole = [f.opacity.min() == 1 and np.allclose(f.corners, text.pose(None).corners) for f in frames]
    assert sum(whole) >= 24
    assert frames[-2].opacity.any() and not frames[-1].opacity.any()


@pytest.mark.parametrize("settings", [{"cps": 0}, {"hide": "sideways"}, {"input_pause": -1}, {"hide_cps": 0}])
def test_bad_settings(settings):
    with pytest.raises(StyleError, match=next(iter(settings))):
        Typing(**settings)


def test_what_an_ellipsis_cuts_takes_no_time():
    text = Text("word " * 60, width=200, overflow="ellipsis", typing=Typing(cps=30))
    assert text.duration < 0.5
