"""`Tag`: effects as keyframes."""

import pickle
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from glyphfx import GlyphfxError, Keys, MarkupError, Style, StyleError, Tag, Text, Typing
from glyphfx.style.color import rgba
from glyphfx.style.easing import EASINGS
from glyphfx.style.schema import style_schema

FILE = """
effects = "{slam}"

[tags.slam]
scale = { keys = [[0, [4, 2]], [1, 1]], ease = "in-quad" }
y = { keys = [[0, "-1em"], [1, 0]] }
color = "gold"
d = 0.5
per = "word"
"""


def text(markup, tag, **changes):
    return Text(markup, Style(size=40, tags={"Own": tag}), **changes)


def moved(text, t):
    return (text.pose(t).corners - Text(text.plain, Style(size=40)).pose().corners)[:, 0]


def test_it_plays_forwards_backwards_and_round():
    tag = Tag(x=Keys({0: "1em", 0.5: 10, 1: 0}), y="0.1em", d=2, w=0.25)
    assert_allclose(moved(text("{own}a", tag), 0.5), [(25, 4)])
    assert_allclose(moved(text("{own}a", tag), 2), 0)
    assert_allclose(moved(text("{own d=1 ease=in-quad}a", tag), 0.5), [(25, 4)])
    assert_allclose(moved(text("{#own}a", tag, typing=Typing(hide_at=1)), 1.5), [(5, 4)])
    assert_allclose(moved(text("<own>abc", tag), 4.5)[:, 0], [25, 40, 5])
    assert_allclose(moved(text("<own w=0 d=1>ab", tag), 0.5)[:, 0], [10, 10])
    assert (text("{own}a", tag).duration, text("<own>a", tag).playback().duration) == (2, 2)


def test_scale_shear_and_angle_keep_to_the_pivot():
    posed = text("<own>ab", Tag(scale=(2, 3), shear=0.5, angle=90, pivot="bottomleft", per="word")).pose(0)
    rest = Text("ab", Style(size=40)).pose().corners
    x, y = (rest - rest[0, 3]).transpose(2, 0, 1)
    assert_allclose(posed.corners, rest[0, 3] + np.stack([-3 * y, 2 * x - 1.5 * y], axis=2), atol=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_keys_give_what_they_give_alone_and_the_box_is_tight(seed):
    rng = random.Random(seed)
    times = sorted(rng.sample(range(11), rng.randint(1, 5)))
    eases = [rng.choice([*EASINGS, "cubic-bezier(0.3,-0.6,0.2,1.8)"]) for _ in times[1:]]
    loop = rng.choice([None, None, "repeat", "mirror"])
    x = Keys({time / 10: rng.uniform(-40, 40) for time in times}, eases, loop)
    color = Keys({time / 10: rng.choice(["red", "#00f8", "#4c2"]) for time in times}, "smooth", loop)
    own = text("<own>H", Tag(x=x, color=color, d=1))
    for t in np.arange(0, 1, 0.025):
        assert moved(own, t)[0, 0] == pytest.approx(x.at(t), abs=1e-3)
        assert_allclose(own.pose(t).colors[0, 0] * 255, rgba(color.at(t)), atol=0.51)
    left, _, width, _ = np.subtract(own.ink_box, text("<own>H", Tag()).ink_box)
    assert_allclose([left, left + width], [min(x.extremes()), max(x.extremes())], atol=1.5)


def test_its_timing_is_the_default_of_the_markups():
    tag = Tag(opacity=Keys({0: 0, 1: 1}), d=1, per="word", delay=0.25, stagger=0.5, order="backward")
    assert_allclose(text("{own}a b", tag).pose(1).opacity, [0.25, 0.25, 0.75])
    assert_allclose(text("{own delay=0 order=forward}a b", tag).pose(0.75).opacity, [0.75, 0.75, 0.25])


def test_it_belongs_to_its_style():
    style = Style(
        tags={"wave": Tag(x=5)}, styles={"far": Style(effects="<far><wave>", tags={"far": Tag(x=20)})}
    )
    own = Text("a<wave>b</wave><style=far>c", style)
    assert_allclose(
        (own.pose(0).corners - Text("abc", Style()).pose().corners)[:, 0, 0], [0, 5, 25], atol=0.01
    )
    assert Text("<wave>a", Style()).pose(0).corners[0, 0, 0] == 0
    with pytest.raises(MarkupError, match=r"did you mean \{#bump\}"):
        Text("{#bumps}a", tags={"bump": Tag()}, strict=True)


def test_it_keeps_its_keys_in_a_style_that_has_others():
    tag = Tag(x=Keys({0: 20, 1: 0}), d=1)
    assert not text("a", tag).moves
    keyed = text("{own}a", tag, letter_spacing=Keys({0: 0, 1: 4}))
    assert_allclose(keyed.pose(0.25).corners[0, 0] - keyed.pose(0.75).corners[0, 0], (10, 0), atol=1e-9)


def test_files_pickles_and_the_schema(tmp_path):
    (tmp_path / "a.toml").write_text(FILE)
    style = Style.load(tmp_path / "a.toml")
    assert style.tags["slam"].scale == Keys({0: (4, 2), 1: 1}, "in-quad")
    style.save(tmp_path / "b.toml")
    assert Style.load(tmp_path / "b.toml") == style
    slam = Text("Hi", style)
    assert (pickle.loads(pickle.dumps(slam)).render(0.2) == slam.render(0.2)).all()
    assert (slam.render(0.2) != slam.render(1)).any()
    assert set(style_schema()["$defs"]["Tag"]["properties"]) == set(Tag.__struct_fields__)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("[tags.a]\nx = { keys = [[0, 0], [2, 1]] }", r"tags: a: Tag\.x: the key at 2 is not within 0 to 1"),
        ("[tags.a]\nx = { keys = [[0, 0], ['end', 1]] }", "the key at end is not within"),
        (
            "[tags.a]\nx = { keys = [[0, 'red'], [1, 'blue']] }",
            r"Tag\.x: the key at 0: 'red' is not a length",
        ),
        ("[tags.a]\nx = { 0 = 1, 1 = 0 }", "keys"),
        ("[tags.a]\nscale = [[0, 1], [1, 2]]", "keyframes go in Keys"),
        ("[tags.a]\nopacity = 2", r"Tag\.opacity: expected a number from 0 to 1"),
        ("[tags.a]\nscael = 2", "did you mean 'scale'"),
        ("[tags.a]\nd = 0", r"Tag\.d"),
        ("[tags.a]\npivot = 'middle'", "is not one of center"),
        ("[tags.'my tag']", "a name of letters and digits"),
        ("[tags.a]\n[tags.A]", "the same tag"),
        ("tags = { a = 1 }", "a: expected Tag"),
    ],
)
def test_faults_name_their_place(tmp_path, table, message):
    (tmp_path / "a.toml").write_text(table)
    with pytest.raises(GlyphfxError, match=message):
        Style.load(tmp_path / "a.toml")


def test_it_cannot_take_a_name_of_the_markup():
    with pytest.raises(StyleError, match="belongs to the markup"):
        Text("a", tags={"color": Tag()})
