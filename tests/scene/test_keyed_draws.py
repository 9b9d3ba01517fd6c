"""A draw with keys is the draw with their values, which are worked out by hand here."""

import numpy as np
import pytest
from pictures import drawn, plain, premultiplied
from random_scenes import IMAGE

from glyphfx import (
    Emitter,
    Glow,
    Gradient,
    Keys,
    Mask,
    Outline,
    Particles,
    Picture,
    SoftRect,
    StyleError,
    Text,
)

SIZE = (120, 90)
STILL = Text("Hit", plain(size=30, fill="gold", layers=[Outline(3, "navy")]))
WAVING = STILL.replace(markup="<wave>Hit")


@pytest.mark.parametrize("thing", [STILL, WAVING, Picture(IMAGE)], ids=repr)
@pytest.mark.parametrize(
    ("name", "keys", "value"),
    [
        ("pos", Keys({0: (10, 20), 2: (50, 40)}), (20, 25)),
        ("pos", (Keys({0: 0, 1: 80}, "in-quad"), 30), (20, 30)),
        ("scale", Keys({0: 1, 1: (2, 3)}), (1.5, 2)),
        ("scale", [2, Keys({0: 0, 1: 1})], (2, 0.5)),
        ("angle", Keys({0: 0, 0.4: 40}, loop="mirror"), 30),
        ("opacity", Keys({0: 1, 2: 0}), 0.75),
        ("tint", Keys({0: (200, 0, 0), 1: (0, 100, 0)}), (100, 50, 0)),
        ("flash", Keys({0: "#ff0000c8", 1: "transparent"}), "#ff000064"),
    ],
)
def test_keys_are_read_at_the_draws_time(thing, name, keys, value):
    keyed, fixed = (drawn(thing, SIZE, **{"pos": (20, 20), name: each}, t=0.5) for each in (keys, value))
    assert fixed.any() and (keyed == fixed).all()
    assert thing.box(**{name: keys}, t=0.5) == pytest.approx(thing.box(**{name: value}))


def test_with_no_time_keys_are_at_rest():
    assert (drawn(STILL, SIZE, Keys({0: (0, 0), 1: (9, 7)})) == drawn(STILL, SIZE, (9, 7))).all()
    assert not drawn(STILL, SIZE, Keys({0: (0, 0), 1: (9, 7)}), t=-1).any()


@pytest.mark.parametrize(
    ("keyed", "fixed"),
    [
        (SoftRect(Keys({0: (0, 0, 0, 90), 1: (0, 0, 60, 90)}), 4), SoftRect((0, 0, 30, 90), 4)),
        (Mask(IMAGE, Keys({0: (0, 0), 1: (20, 30)})), Mask(IMAGE, (10, 15))),
    ],
)
def test_a_clips_keys_are_read_at_the_draws_time(keyed, fixed):
    outer = SoftRect((0, 0, 100, 24), 3)
    ours, expected = (drawn(STILL, SIZE, clips=[outer, each], t=0.5) for each in (keyed, fixed))
    assert expected.any() and (ours == expected).all()


@pytest.mark.parametrize("anchor", [(0.5, 1), [0.5, 1], np.array([0.5, 1])], ids=repr)
def test_an_anchor_can_be_fractions(anchor):
    assert (
        drawn(STILL, SIZE, (60, 60), anchor=anchor) == drawn(STILL, SIZE, (60, 60), anchor="midbottom")
    ).all()
    assert Picture(IMAGE).box((100, 100), anchor=(2, -1)) == (66, 113, 17, 13)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"angle": Keys({0: "red", 1: "blue"})}, "angle: the key at 0: expected a finite number"),
        ({"pos": Keys({0: 1, 1: 2})}, "pos: the key at 0: expected a list of 2"),
        ({"flash": Keys({0: 1, 1: 2})}, "flash: the key at 0: 1 is not a colour"),
        ({"flash": "whit"}, "'whit' is not a colour"),
        ({"anchor": (1, "a")}, "pair of fractions"),
        ({"anchor": (1, float("nan"))}, "pair of fractions"),
        ({"t": "now"}, "t='now'"),
    ],
)
def test_a_value_of_the_wrong_kind_is_named(options, message):
    with pytest.raises(StyleError, match=message):
        drawn(STILL, SIZE, **options)


FLASHED = {
    "flat": STILL,
    "painted": Text("Hit🙂", plain(size=30, fill=Gradient(["red", "#00f8"]), layers=[Glow(6), Outline(2)])),
    "picture": Picture(IMAGE, layers=[Outline(2)]),
    "particles": Emitter(image=IMAGE, colors=["red", "cyan"]),
}


@pytest.mark.parametrize("name", FLASHED)
@pytest.mark.parametrize("flash", [(255, 255, 255, 255), (255, 40, 0, 153), (0, 0, 0, 100)])
def test_a_flash_mixes_every_layer_toward_its_colour(name, flash):
    options = {"pos": (25, 25), "t": 1, "opacity": 0.8, "tint": "#ff80ff"}
    before, after = (
        premultiplied(drawn(FLASHED[name], SIZE, flash=each, **options)) for each in (None, flash)
    )
    toward = before[..., 3:] / 255 * np.array([*flash[:3], 255])
    assert before.any() and abs(after - (before + (toward - before) * flash[3] / 255)).max() <= 4


def test_a_flash_recolours_added_light():
    def light(color, **options):
        sparks = Particles(None, [(20, 20), (26, 22)], scales=2, colors=color, blend="add")
        return drawn(sparks, (50, 50), background=(0, 0, 40, 255), **options)

    assert abs(light((200, 0, 0), flash=(0, 100, 0, 128)) - light((100, 50, 0))).max() <= 2
