"""What moves by keys looks as it would standing still."""

import pickle
import random

import numpy as np
import pytest
from pictures import drawn, premultiplied

from glyphfx import (
    Bevel,
    Cue,
    Extrude,
    Face,
    Glow,
    Gradient,
    InnerGlow,
    Keys,
    NineSlice,
    Outline,
    Picture,
    Plate,
    Scene,
    Shadow,
    Shape,
    Style,
    StyleError,
    Text,
    Typewriter,
    Typing,
)
from glyphfx.batching.builder import builder

SIZE, MIDDLE = (360, 150), (180, 75)
BASE = Style(size=56, weight=700)

# Each makes a style from a value, and has the values at 0 s and at 1 s.
SETTINGS = {
    "outline": (lambda v: {"layers": [Outline(v, "red")]}, 0, 12),
    "outline in front": (lambda v: {"layers": [Face(), Outline(v, "red")]}, 1, 5),
    "glowing outline": (lambda v: {"layers": [Glow(14, "cyan"), Outline(v, "red")]}, 1, 9),
    "mitred outline": (lambda v: {"layers": [Outline(v, "red", "miter")]}, 0, 12),
    "bevelled outline": (lambda v: {"layers": [Outline(v, "red", "bevel")]}, 0, 12),
    "outlined solid": (lambda v: {"layers": [Outline(v, "red"), Extrude(9)]}, 1, 8),
    "extrusion depth": (lambda v: {"layers": [Extrude(v)]}, 0, 22),
    "extrusion angle": (lambda v: {"layers": [Extrude(12, v)]}, 0, 333),
    "extrusion light": (lambda v: {"layers": [Extrude(light=v)]}, 0, 360),
    "vanishing point": (lambda v: {"layers": [Extrude(12, vanishing_point=(v, 2))]}, 0, 1),
    "dilate": (lambda v: {"layers": [Outline(2), Face(v)]}, -2, 4),
    "softness": (lambda v: {"layers": [Face(softness=v)]}, 2, 8),
    "shadow offset": (lambda v: {"layers": [Shadow((v, 3), 4)]}, -8, 8),
    "shadow blur": (lambda v: {"layers": [Shadow(blur=v)]}, 2, 14),
    "shadow spread": (lambda v: {"layers": [Shadow(spread=v)]}, -1, 7),
    "glow radius": (lambda v: {"layers": [Glow(v)]}, 4, 24),
    "glow strength": (lambda v: {"layers": [Glow(12, strength=v)]}, 0, 8),
    "inner glow": (lambda v: {"layers": [InnerGlow(v, "red")]}, 2, 6),
    "bevel angle": (lambda v: {"fill": "gray", "layers": [Bevel(angle=v)]}, 0, 360),
    "plate border": (lambda v: {"layers": [Plate(border=v)]}, 0, 8),
    "plate skew": (lambda v: {"layers": [Plate("red", skew=v)]}, -20, 20),
    "plate offset": (lambda v: {"layers": [Plate("red", offset=(v, 2))]}, -8, 8),
    "nine-slice scale": (lambda v: {"layers": [Plate(NineSlice(np.eye(6, dtype=bool), scale=v))]}, 1, 5),
    "gradient angle": (lambda v: {"fill": Gradient(["red", "blue"], v)}, 0, 270),
    "gradient shift": (lambda v: {"fill": Gradient(["red", "blue"], 90, shift=v)}, -1, 1),
}


def seen(thing, **options):
    return premultiplied(drawn(thing, SIZE, MIDDLE, anchor="center", **options))


def title(changes):
    return Text("Keys", BASE, **changes)


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize("options", [{}, {"scale": 0.4}, {"scale": 1.3, "angle": 10}], ids=str)
def test_a_keyed_setting_looks_as_the_still_one(name, options):
    changes, first, last = SETTINGS[name]
    keyed = title(changes(Keys({0: first, 1: last})))
    for t, value in ((0, first), (1, last), (7, last), (None, last)):
        assert (seen(keyed, t=t, **options) == seen(title(changes(value)), **options)).all()
    for t in (0.11, 0.37, 0.5, 0.83):
        still = seen(title(changes(first + (last - first) * t)), **options)
        difference = abs(seen(keyed, t=t, **options) - still).max(axis=2)
        # A tenth of a pixel at a sharp edge is 25 levels.
        assert difference.max() <= 24 and difference[still[..., 3] > 0].mean() < 2.5


@pytest.mark.parametrize(
    ("plate", "first", "middle", "last", "shared"),
    [
        (lambda v: Plate(v, border=2), "#ff0000", "#800080", "#0000ff", True),
        (lambda v: Plate(Gradient([v, "lime"])), "#ff0000", "#800080", "#0000ff", True),
        (lambda v: Plate("red", padding=v), 2, 6, 10, False),
        (lambda v: Plate("red", border=v), 0, 8, 16, False),
    ],
)
def test_ribbons_and_plates_are_made_again_only_where_keys_change_their_shapes(
    plate, first, middle, last, shared
):
    keyed, still = (
        Text("<arc><u>Keyed", BASE, layers=[plate(value)]) for value in (Keys({0: first, 1: last}), middle)
    )
    assert abs(seen(keyed, t=0.5) - seen(still, t=0.5)).max() <= (0 if shared else 24)
    assert (keyed.batch.at(0.5)._boxes is keyed.batch._boxes) == shared


def test_colours_and_stops_are_mixed():
    fade, stops = Keys({0: "#ff0000", 1: "#0000ff"}), Keys({0: ["red 0%", "black"], 1: ["red 60%", "white"]})
    keyed = title({"fill": Gradient(stops), "layers": [Outline(4, fade)]})
    still = title({"fill": Gradient(["red 15%", "#404040"]), "layers": [Outline(4, "#bf0040")]})
    assert (seen(keyed, t=0.25) == seen(still)).all()
    assert (seen(title({}), fill=fade, t=0.25) == seen(title({}), fill="#bf0040")).all()


def test_a_shift_moves_a_gradient_and_its_end_colours_fill_the_rest():
    row = drawn(Shape.rect((100, 4), fill=Gradient(["black", "white"], 90, shift=0.3)), (100, 4))[2, :, 0]
    assert row == pytest.approx(255 * ((np.arange(100) + 0.5) / 100 - 0.3).clip(0, 1), abs=1.5)


@pytest.mark.parametrize(("name", "first", "last"), [("weight", 200, 900), ("letter_spacing", -2, 12)])
def test_letters_move_to_where_the_still_style_has_them(name, first, last):
    keyed = title({name: Keys({0: first, 1: last})})
    for t in (0, 0.13, 0.5, 0.77, 1):
        still = title({name: first + (last - first) * t})
        assert keyed.pose(t).corners == pytest.approx(still.pose().corners, abs=0.1)
        ours, theirs = seen(keyed, t=t)[..., 3], seen(still)[..., 3]
        perimeter = np.hypot(*np.gradient(theirs)).sum()
        assert abs(ours - theirs).sum() / perimeter <= (0 if t in (0, 1) else 0.2)  # pixels that edges moved


def test_an_axis_takes_keys():
    keyed = title({"axes": {"wght": Keys({0: 100, 1: 900})}})
    assert (seen(keyed, t=0.5) == seen(title({"axes": {"wght": 500}}))).all()


def test_lines_are_broken_once_where_the_text_is_widest():
    words = "one two three four five six seven"
    keyed = Text(words, letter_spacing=Keys({0: 8, 1: 0}), width=260)
    widest, narrowest = (Text(words, letter_spacing=each, width=260) for each in (8, 0))
    assert [line.text for line in keyed.lines] == [line.text for line in widest.lines]
    assert len(narrowest.lines) < len(widest.lines)
    for t in (0, 0.4, 1):
        assert (keyed.pose(t).corners[..., 1] == widest.pose().corners[..., 1]).all()


def test_a_centred_text_spreads_from_its_middle():
    keyed = Text("HOH", size=40, align="center", letter_spacing=Keys({0: 0, 1: 30}))
    for t in (0, 0.5, 1):
        columns = np.flatnonzero(drawn(keyed, SIZE, (50, 0), t=t)[..., 3].any(axis=0))
        assert (columns[0] + columns[-1] + 1) / 2 == pytest.approx(50 + keyed.size[0] / 2, abs=1)


@pytest.mark.parametrize("seed", range(12))
def test_the_ink_box_holds_every_frame(seed):
    rng = random.Random(seed)

    def keys(low, high):
        ease = rng.choice(["linear", "out-back", "spring", "step"])
        return Keys({t: rng.uniform(low, high) for t in (0, 0.5, 1)}, ease)

    layers = [
        Glow(keys(0, 12), strength=keys(0, 5)),
        Shadow((keys(-9, 9), 2), keys(0, 5)),
        Outline(keys(0, 7)),
    ]
    text = Text(
        rng.choice(["Ink", "<wave>Ink", "{pop}a\nbox"]), size=24, layers=layers, weight=keys(100, 900),
        letter_spacing=keys(-2, 9), align=rng.choice(["start", "center", "right"]),
    )  # fmt: skip
    (x, y, width, height), anchor = text.ink_box, rng.choice(["topleft", "center", "bottomright"])
    pos = np.add(text.anchors[anchor], (30 - x, 30 - y))
    for t in np.arange(0, 1.1, 0.09).tolist():
        alpha = drawn(text, (width + 60, height + 60), pos, t=t, anchor=anchor)[..., 3]
        assert np.count_nonzero(alpha) == np.count_nonzero(alpha[30:-30, 30:-30])


@pytest.mark.parametrize("name", ["width", "mitred width", "weight"])
def test_a_loop_stops_growing_the_atlas(name):
    keys = Keys({0: 2, 1: 9} if "width" in name else {0: 300, 1: 900}, "in-out-sine", "mirror")
    width, weight = (keys, 700) if "width" in name else (4, keys)
    outline = Outline(width, join="miter" if "mitred" in name else "round")
    text = Text("Go", size=48, weight=weight, layers=[Glow(12), outline])
    for t in np.arange(0, 2, 1 / (240 if "mitred" in name else 60)).tolist():  # a miter has finer steps
        seen(text, t=t)
    used = builder.atlas.used
    for t in np.random.default_rng(0).uniform(2, 100, 100).tolist():
        seen(text, t=t)
    assert builder.atlas.used == used


def test_lengths_follow_from_the_keys():
    once, loop = Keys({0.5: 1, 2: 4}), Keys({0: 1, 0.75: 4}, loop="mirror")
    assert title({"layers": [Outline(once)]}).duration == 2
    assert title({"layers": [Outline(once)]}).playback().duration == 3.5  # and then it is held to be read
    assert title({"layers": [Outline(loop)]}).playback().duration == 1.5
    assert Picture(np.ones((4, 4, 4), np.uint8), layers=[Outline(loop)]).playback().duration == 1.5


def test_keys_in_a_style_count_back_from_a_cues_end():
    width = Keys({0: 8, -1: 8, "end": 0})
    for make in (
        lambda w: title({"layers": [Outline(w)]}),
        lambda w: Shape.rect((40, 40), layers=[Outline(w)]),
    ):
        scene = Scene(SIZE, [Cue(make(width), end=3, anchor="center")])
        assert abs(seen(scene, t=2.5) - seen(make(4))).max() <= 16


def test_a_typewriter_follows_the_keys():
    text = Text(
        "ab", weight=Keys({0: 100, 2: 900}), layers=[Outline(Keys({0: 0, 2: 6}))], typing=Typing(cps=9)
    )
    typewriter = Typewriter(text)
    typewriter.update(1)
    assert (seen(typewriter) == seen(text, t=1)).all()


def test_keyed_styles_are_saved_and_pickled(tmp_path):
    keys = Keys({0: 200, 1: 800}, "out-back", "mirror")
    style = Style(
        weight=keys,
        fill=Gradient([Keys({0: "red", 1: "blue"}), "white"]),
        layers=[Bevel(angle=keys), Shadow((Keys({0: 1, 1: 4}), 2)), Plate(padding=(3, Keys({0: 1, 1: 4})))],
    )
    style.save(tmp_path / "keyed.toml")
    assert Style.load(tmp_path / "keyed.toml") == style
    text = Text("a", style)
    assert text.style == style
    assert (seen(pickle.loads(pickle.dumps(text)), t=0.3) == seen(text, t=0.3)).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Outline(Keys({0: 1, 0.5: -2})), "Outline.width: the key at 0.5"),
        (lambda: Outline(Keys({0: "red"})), "Outline.width: the key at 0"),
        (lambda: Glow(fill=Keys({0: 3})), "Glow.fill: the key at 0"),
        (lambda: Style(weight=Keys({0: 100, 1: 2000})), "Style.weight: the key at 1"),
        (lambda: Style(size=Keys({0: 10, 1: 20})), "Style.size"),
    ],
)
def test_a_wrong_key_is_named(make, message):
    with pytest.raises(StyleError, match=message):
        make()
