"""`per`, `delay`, `stagger` and `order`."""

import pickle
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from glyphfx import MarkupError, Style, Text, Typewriter, Typing, effect
from glyphfx.animation.pose import TimeSample, pose, pose_all
from glyphfx.animation.registry import catalogue
from glyphfx.animation.sweeping import sweep

PLAIN = Style()
TYPED = Style(typing=Typing(cps=10, input_pause=0.5))


def points(text, t=None):
    return text.pose(t).corners @ [1, 1j]


def middle(corners):
    return complex(corners.real.min() + corners.real.max(), corners.imag.min() + corners.imag.max()) / 2


def tenths(text, seen=True):
    """When each character is first seen, or first not seen after that."""
    shown = np.array([text.pose(tenth / 10 + 0.001).opacity > 0 for tenth in range(50)])
    return (shown if seen else np.maximum.accumulate(shown) & ~shown).argmax(axis=0).tolist()


@pytest.mark.parametrize(
    ("markup", "units"),
    [
        ("{@ per=word}12 <size=60>8</size>4", [[0, 1], [3, 4]]),
        ("{@ per=LINE}ab c\nd", [[0, 1, 3], [5]]),
        ("{@ per=text}ab c\nd", [[0, 1, 3, 5]]),
        ("a{@ per=word}bc{/}d", [[1, 2]]),
        ("{@ per=text}ab{/}{@ per=text}cd", [[0, 1], [2, 3]]),
    ],
)
def test_a_unit_scales_about_its_own_centre(markup, units):
    text = Text(markup.replace("@", "size a=-2 ease=linear"), PLAIN)
    for rows in units:
        rest = points(text)[rows]
        assert_allclose(points(text, 0.15)[rows], middle(rest) + 2 * (rest - middle(rest)))


def test_a_unit_has_one_index_and_one_random_number():
    waving, rest = Text("<wave per=word a=6px>ab cd", PLAIN), points(Text("ab cd", PLAIN))
    assert_allclose((points(waving, 0) - rest)[:, 0], -6j * np.sin([0, 0, 0, 0.4, 0.4]), atol=1e-9)
    jumps = (points(Text("<shake per=word>ab cd", PLAIN), 0.3) - rest)[:, 0].round(6)
    assert jumps[0] == jumps[1] != jumps[3] == jumps[4]


def test_a_larger_unit_carries_the_motion_of_smaller_ones():
    inner, rest = points(Text("<arc><wave>Flag", PLAIN), 0.25), points(Text("Flag", PLAIN))
    expected = middle(rest) + (inner - middle(rest)) * np.exp(1j * np.pi / 4)
    for tags in "<rot per=text><arc><wave>", "<arc><wave><rot per=text>":
        assert_allclose(points(Text(tags + "Flag", PLAIN), 0.25), expected)


@pytest.mark.parametrize(
    ("markup", "style", "expected"),
    [
        ("{size delay=0.5}ab", PLAIN, [5, 5]),
        ("{size delay=0.5 stagger=0.2}ab c", PLAIN, [5, 7, 7, 9]),
        ("{size stagger=0.1 order=backward}abcd", PLAIN, [3, 2, 1, 0]),
        ("{size stagger=0.1 order=center}abcde", PLAIN, [2, 1, 0, 1, 2]),
        ("{size stagger=0.1 order=center}abcd", PLAIN, [1, 0, 0, 1]),
        ("{size stagger=0.1 order=edges}abcde", PLAIN, [0, 1, 2, 1, 0]),
        ("{size order=backward}abc", PLAIN, [1, 1, 0]),
        ("{size stagger=0.3 per=word}ab cd", PLAIN, [0, 0, 0, 3, 3]),
        ("{size stagger=0.1}ab{/}-{size stagger=0.1}cd", PLAIN, [0, 1, 0, 0, 1]),
        ("{size stagger=0.1}جميل a", PLAIN, [0, 0, 0, 0, 0, 1]),
        ("{size stagger=0.1}ab<page>cd", PLAIN, [0, 1, 1, 16, 17]),
        ("{size delay=0.5}abc", TYPED, [5, 6, 7]),
        ("{size per=word}ab cd", TYPED, [0, 0, 0, 3, 3]),
        ("{size per=text}ab<waitfor=1>cd", TYPED, [0, 0, 12, 12]),
        ("a{size stagger=0.3 order=backward}bcd{/}ef", TYPED, [0, 7, 4, 1, 8, 9]),
        ("{size stagger=0.3}ab<waitinput>cd", TYPED, [0, 3, 8, 11]),
    ],
)
def test_when_characters_appear(markup, style, expected):
    assert tenths(Text(markup, style)) == expected


def test_a_random_order_follows_the_seed():
    orders = [tenths(Text("{size stagger=0.1 order=random}abcdefgh", PLAIN, seed=seed)) for seed in (0, 0, 1)]
    assert orders[0] == orders[1] != orders[2]
    assert sorted(orders[0]) == sorted(orders[2]) == list(range(8)) != orders[0]


def test_a_later_appearance_holds_its_first_pose():
    text = Text("{fade ease=linear}{size a=-1 delay=1 d=1s ease=linear}a", PLAIN)
    widths = [np.ptp(points(text, t).real) / text.size[0] for t in (0.15, 1, 1.5, 2)]
    assert_allclose(widths, [2, 2, 1.5, 1])
    assert (text.pose(0.15).opacity[0], text.duration) == (0.5, 2)


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("{#size d=0.1s}", [11, 12, 13, 14, 15]),
        ("{#size d=0.1s delay=1}", [21, 22, 23, 24, 25]),
        ("{#size d=0.1s per=word}", [11, 11, 11, 14, 14]),
        ("{#size d=0.1s stagger=0.2 order=backward}", [17, 15, 15, 13, 11]),
        ("{#size d=0.1s per=text}{size d=1s}", [15] * 5),
    ],
)
def test_when_characters_leave(tag, expected):
    text = Text(tag + "ab cd", typing=Typing(cps=10, hide_at=1))
    assert tenths(text, seen=False) == expected
    assert text.duration == pytest.approx(max(expected) / 10)


def test_lengths_and_frame_keys_follow():
    text = Text("{fade stagger=1}{#fade delay=0.5 stagger=0.25}abc", PLAIN)
    assert text.duration == 2.3
    played = text.playback()
    assert played.duration == pytest.approx(2.3 + 1.5 + 1.3 + 0.25)
    assert played.frame_key(0.4) == played.frame_key(0.9) != played.frame_key(1.4)
    assert played.frame_key(1.1) != played.frame_key(1.2)
    for end in 1, 10:
        schedule = text.animation.schedule_ending_at(end)
        frames = [pose(TimeSample(text.animation, t, schedule)).opacity for t in np.linspace(0, end, 101)]
        assert sum(each.min() == 1 for each in frames) >= 24
        assert (frames[-2] > 0).tolist() == [False, False, True] and not frames[-1].any()


def test_a_typewriter_follows_a_stagger():
    line = Typewriter(Text("{size stagger=0.2 order=backward}a<?mid>bc<waitinput>de", TYPED))
    events = [(e.kind, e.char, round(e.time, 6)) for e in line.update(0.3)]
    assert events == [("char", "c", 0), ("event", "", 0.1), ("char", "b", 0.2)]
    line = pickle.loads(pickle.dumps(line))
    line.speed = 0.5
    assert [(e.kind, e.char, round(e.time, 6)) for e in line.update(1)] == [
        ("char", "a", 0.5),
        ("waiting", "", 0.5),
    ]
    line.resume()
    assert (pose(line.sample()).opacity > 0).tolist() == [True, True, True, False, True]
    line.skip()
    assert line.done
    assert_allclose(pose(line.sample()).corners, line.text.pose().corners)


def test_own_effects_have_units_and_keep_their_own_names():
    given = []

    @effect("own")
    def own(chars, per=1, Delay="2s", order="mine"):
        given.append((per, Delay, order, chars.index.tolist()))

    @effect("spin", reach="0.6em")
    def spin(chars):
        given.append(chars.index.tolist())
        chars.rotate(40)

    assert Text("{own per=3 delay=1 order=any}ab").pose(0.1).opacity.all()
    text = Text("<spin per=word>Hamburgers x", PLAIN)
    corners, (_, top, _, height) = text.pose(0).corners, text.ink_box
    assert given == [(3, 1, "any", [0, 1]), [0] * 11 + [1]]
    assert top < corners[..., 1].min() and corners[..., 1].max() < top + height


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ("<wave per=words>", "did you mean 'word'"),
        ("{fade order=centre}", "did you mean 'center'"),
        ("{fade stagger=-1}", "at least 0"),
        ("<wave stagger=1>", "no parameter 'stagger'"),
    ],
)
def test_bad_arguments(markup, message):
    with pytest.raises(MarkupError, match=message):
        Text(markup + "a")


def random_text(rng):
    parts = []
    for _ in range(rng.randint(1, 4)):
        each = rng.choice([each for each in catalogue() if each.built_in])
        turns = ["", " delay=0.2", " stagger=0.1", " order=random", " order=edges"]
        arguments = f" per={rng.choice(['char', 'word', 'line', 'text'])}"
        arguments += rng.choice(turns) if each.kind != "running" else ""
        parts += [each.tag[:-1], arguments, each.tag[-1]]
        parts += rng.choices(
            ["", " ", "Wi", "jg. ", "a</>b{/}", "\n", "<page>", "<waitinput>", "<?e>", "جم"], k=2
        )
    typing = rng.choice(
        [None, Typing(hide_at=1), Typing(by="word", hide="backward", hide_at=2, input_pause=0.2)]
    )
    return Text("".join(parts), Style(typing=typing, pixel=rng.random() < 0.2), seed=rng.randrange(9))


@pytest.mark.parametrize("seed", range(60))
def test_any_units_stay_within_their_sweep_and_in_any_batch(seed):
    text = random_text(random.Random(seed))
    chars, animation = text.animation.layout.chars, text.animation
    boxes = np.column_stack([chars["x"], chars["y"], chars["x"] + chars["w"], chars["y"] + chars["h"]])
    swept = sweep(animation, boxes).reshape(-1, len(chars), 4) if len(chars) else np.zeros((1, 0, 4))
    times = np.arange(0, 3, 0.07).tolist()
    together = pose_all([TimeSample(animation, t, None, 2, 7) for t in times])
    for t, start in zip(times, together.starts, strict=True):
        posed = text.pose(t)
        shown, part = posed.opacity > 0, posed.corners[2:7]
        assert (posed.corners.min(axis=1) > swept[..., :2].min(axis=0) - 1e-6)[shown].all()
        assert (posed.corners.max(axis=1) < swept[..., 2:].max(axis=0) + 1e-6)[shown].all()
        assert_allclose(together.corners[start : start + len(part)], part, atol=1e-9)

    line, events = Typewriter(text.replace(typing=Typing())), []
    while not line.done:
        events += line.update(0.11)
        line.resume()
    events += line.update(0)
    assert [event.time for event in events] == sorted(event.time for event in events)
    typed = sorted(event.index for event in events if event.kind == "char")
    assert typed == np.flatnonzero(chars["blank"] == 0).tolist()
