"""Resident texts that planes cannot hold: those in appearances and exits, and those with any layers."""

import random
from unittest.mock import patch

import numpy as np
import pytest
import random_scenes
from gl.conftest import new_canvas
from gl.support import assert_alike, assert_parity, on_cpu, on_gl
from gl.test_camera import moved
from gl.test_parity import ICON, LAYERS, LOOK, NOISE, drawing
from gl.test_residents import SMALL, assert_by, residents

from glyphfx import (
    Bevel,
    Corners,
    Extrude,
    Glow,
    Gradient,
    Keys,
    Outline,
    Plate,
    Tag,
    Text,
    Texture,
    Typing,
    effect,
)
from glyphfx.animation.registry import known_effects
from glyphfx.backends.gl import api
from glyphfx.batching.builder import builder
from glyphfx.limits import FRAME_SHAPES

BUILT_IN = {
    kind: [name for name, each in known.items() if each.built_in] for kind, known in known_effects().items()
}
TYPED = Typing(cps=30, hide_at=2)
LINES = "Wavy jig fix\nand more"


def streamed(canvas, draw):
    with patch.object(canvas._surface.renderer, "_residents", None):
        return on_gl(canvas, draw)


def assert_as_streamed(canvas, draw):
    """A closer test than the CPU gives, since that rounds to bytes at every step."""
    ours = on_gl(canvas, draw)
    assert residents(canvas)._lookup.pose_count
    assert_alike(ours, streamed(canvas, draw), most=4)


@pytest.mark.parametrize("name", BUILT_IN["appear"])
def test_every_appearance_and_exit(gpu, name):
    text = Text(f"{{{name}}}{{#{name}}}{LINES}", LOOK, typing=TYPED)
    for t in 0.2, 0.42, 0.71, 2.2, 2.5:
        assert_by(gpu, drawing(text, (20.3, 5.6), t=t), "cells")


@pytest.mark.parametrize("name", BUILT_IN["running"])
def test_no_built_in_effect_is_posed_on_the_cpu(gpu, name):
    text = Text(f"{{fade}}{{#pop}}Wavy <{name}>jig fix", LOOK, typing=TYPED)
    for t in 0.3, 1.7, 2.2:
        with patch("glyphfx.batching.frame.pose_all") as posing:
            ours = on_gl(gpu, drawing(text, t=t))
        assert not posing.called
        assert_alike(ours, streamed(gpu, drawing(text, t=t)), most=4)


@pytest.mark.parametrize("t", [0.3, 1.7, 86_400.2, 1.8e9 + 0.3])
@pytest.mark.parametrize("tag", ["<ripple>", "<boil>", "<shine>", "<pulse w=1rad>", "<blink w=0.2turn>"])
def test_running_effects_that_fade_apart_distort_or_have_mattes(gpu, tag, t):
    assert_by(gpu, drawing(Text(tag + "Wavy jig fix", LOOK), t=t), "cells")


@pytest.mark.parametrize("start", [0, 1e8, 4e9])
def test_transitions_and_ages_are_exact_after_years(gpu, start):
    text = Text(
        "{offset}<fade d=0.1s><shine once=true delay=0s>Wavy jig", LOOK, typing=Typing(cps=20, start=start)
    )
    for t in 0.124, 0.4, 0.9:
        assert_by(gpu, drawing(text, t=start + t), "cells")


@pytest.mark.parametrize("fill", [LOOK.fill, "#ffff0090"], ids=["opaque", "translucent"])
@pytest.mark.parametrize("layers", [LOOK.layers, [Outline(7), Outline(3, "red"), Bevel(2)]], ids=len)
@pytest.mark.parametrize(
    "tags",
    [
        "{size a=-1}{fade}",
        "{rdir a=1.2em d=1s}",
        "{offset per=word a=1.5em angle=90}<wiggle>",
        "{drop stagger=0.02s order=random}<wave>",
        "{rise per=line}{rot per=word}",
    ],
)
def test_letters_that_are_lifted_over_others(gpu, tags, layers, fill):
    text = Text(tags + LINES, LOOK, layers=layers, fill=fill, line_height=0.7, typing=Typing(cps=60))
    for t in 0.11, 0.27:
        assert_by(gpu, drawing(text, t=t), "cells")


@pytest.mark.parametrize(
    "tags", ["{#diagexp}", "{#flip ease=out-back}", "<slide>{#drop}", "{#horiexp per=text d=1s}"]
)
def test_lifts_pass_over_characters_with_no_width(gpu, tags):
    typing = Typing(cps=60, hide_at=1, hide="backward")
    text = Text(tags + "Jig gyp \n Wa\u200bvy", LOOK, size=30, line_height=0.8, typing=typing)
    for t in 1.05, 1.12, 1.2, 1.3:
        assert_as_streamed(gpu, drawing(text, t=t))


def test_a_lift_reaches_only_so_far_along_a_line(gpu):
    text = Text(
        "{drop d=2s a=0.5em}" + ("m" * 90 + "\n") * 2,
        SMALL,
        size=9,
        letter_spacing=-5,
        line_height=0.6,
        typing=Typing(cps=900),
    )
    for t in 0.19, 0.6:
        assert_as_streamed(gpu, drawing(text, t=t))


@pytest.mark.parametrize(
    "layers", [each for each in LAYERS if not any(isinstance(one, Plate) for one in each)]
)
def test_any_layers_fade_letter_by_letter(gpu, layers):
    text = Text("{fade}<wave>Wavy jig", LOOK, layers=layers, typing=TYPED)
    assert_by(gpu, drawing(text, t=0.3, opacity=0.9, tint="#fdd", flash="#fff3"), "cells")


@pytest.mark.parametrize(
    ("markup", "look"),
    [
        ("Wavy jig", {"layers": [Outline(2), Bevel(3)]}),
        ("Wavy jig", {"layers": [Extrude(9, 230)]}),
        ("Wavy jig", {"layers": [Plate(border=2, span="word")]}),
        ("<u>Wavy <mark>jig", {}),
        ("<alpha=0.5>Wavy</alpha> jig", {}),
        ("<swing>Wavy <sprite=icon> jig", {"sprites": {"icon": ICON}}),
        ("<rainb>Wavy</rainb> jig", {"fill": Texture(NOISE, "word")}),
        ("<glitch>Wavy jig", {"fill": Corners("red", "gold", "lime", "cyan")}),
        ("<wave>Wavy jig", {"fill": Gradient(["red", "#00f8"], kind="radial")}),
        ("<incr a=-90%>Wavy jig", {}),
    ],
)
@pytest.mark.parametrize("options", [{}, {"scale": 0.61, "angle": 11}, {"scale": (1.3, -0.6)}])
def test_what_planes_cannot_hold(gpu, markup, look, options):
    draw = drawing(Text(markup, LOOK, **look), (160.3, 60.6), anchor="center", t=0.27, **options)
    assert_by(gpu, draw, "cells")


@pytest.mark.parametrize(
    ("markup", "look"),
    [
        ("{fade}Wavy jig", {"layers": [Plate()]}),
        ("{offset}<u>Wavy jig", {}),
        ("{offset}Wavy jig", {"layers": [Extrude(5)]}),
        ("{pop}Wavy", {"size": 100}),
        ("{pop}a<size=100>Wavy", {}),
        ("{fade}Wavy <color=#f008>jig", {"fill": "red"}),
        ("{fade}Wavy jig", {"fill": Gradient(["red", "blue"], scroll=1)}),
    ],
)
def test_what_is_streamed_as_it_appears(gpu, markup, look):
    assert_by(gpu, drawing(Text(markup, LOOK, typing=TYPED, **look), (5, 0), t=0.25), "streaming")


def test_a_tag_with_all_that_it_can_change(gpu):
    def rising(start, end):
        return Keys({0: start, 1: end}, ease="out-quad")

    tags = {
        "soar": Tag(x=rising(-9, 0), angle=rising(30, 0), blur=rising(5, 0), opacity=rising(0.2, 1), d=0.6),
        "sear": Tag(
            scale=rising(0.5, 1), matte=rising(0, 1), sweep=0.4, edge=0.2, color=rising("red", "blue"), d=0.6
        ),
    }
    text = Text("{soar}Wavy {/soar}{sear}jig fix", LOOK, tags=tags, typing=TYPED, size=30)
    for t in 0.2, 0.5:
        assert_by(gpu, drawing(text, t=t), "cells")


@pytest.mark.parametrize("sweep", [0, 1])
def test_a_soft_matte(gpu, sweep):
    tags = {"mist": Tag(matte=Keys({0: 0.3, 1: 1}), softness=0.4, sweep=sweep, d=1)}
    assert_by(gpu, drawing(Text("{mist}Wavy jig", LOOK, tags=tags, typing=TYPED), t=0.3), "cells")


def jitter(chars):
    luck = chars.random(np.floor(chars.time * 12))
    chars.move(8 * luck, luck * 1e6 % 4)
    chars.fade(0.3 + chars.random(chars.time // 1, per="word"))


@pytest.mark.parametrize("t", [0, 0.6, 1.8e9])
def test_a_users_random_numbers_are_those_of_the_cpu(gpu, t):
    effect("gl-jitter", kind="running")(jitter)
    assert_by(gpu, drawing(Text("<gl-jitter>Wavy jig fix", LOOK, seed=-7), t=t), "cells")


COARSE = {
    "a long wait": lambda c: c.move(0, 12 * np.clip(c.age + c.index * 0.1 - 1.8e9, -1, 1)),
    "a date": lambda c: c.move(0, np.where(c.time + c.index * 0.1 > 1.8e9 + 0.6, 12, 0)),
    "two clocks": lambda c: c.move(0, np.where(c.time - c.index * 0.1 > c.time // 1, 12, 0)),
    "a far bound": lambda c: c.move(0, 9 * np.sin(np.minimum(c.age, 1e10) + c.index)),
    "a long table": lambda c: c.move(0, 9 * np.sin(np.interp(c.time + c.index, [0, 2e9], [0, 2e9]))),
    "a sine's digits": lambda c: c.move(0, np.sin(c.index * 12.9 + c.time // 1) * 4375853.5 % 1 * 9),
    "a random number's": lambda c: c.move(0, 9 * np.sin(np.floor(c.random(c.time // 1) * 1e8))),
    "a large swap": lambda c: c.swap(np.floor(c.time / 2) + c.index - 1e8),
}
UNDEFINED = {
    "log": lambda c: c.move(0, np.clip(np.log(np.sin(c.time + c.index)), -9, 9)),
    "power": lambda c: c.move(0, 9 * np.clip(np.sin(c.time + c.index) ** 0.5, 0, 1)),
    "blur": lambda c: c.blur(np.where(c.index == 2, np.nan, 3)),
    "swap": lambda c: c.swap(np.where(c.index == 2, np.nan, 3)),
}


@pytest.mark.parametrize("name", COARSE)
def test_what_32_bits_would_get_wrong_is_streamed(gpu, name):
    effect("gl-coarse", kind="running")(COARSE[name])
    text = Text("<gl-coarse>Wavy jig fix", LOOK)
    assert text.animation.steps[0].bound.trace(1, False)
    assert_by(gpu, drawing(text, t=1.8e9 + 0.33), "streaming")


def test_a_fall_by_powers_of_the_age_is_resident(gpu):
    effect("gl-fall", kind="running")(lambda c: c.move(0, np.clip(90 * c.age**2 - 40 * c.age, -9, 30)))
    assert_by(gpu, drawing(Text("<gl-fall>Wavy jig", LOOK, typing=TYPED), t=0.7), "planes")


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("name", UNDEFINED)
def test_nan_touches_only_its_own_character(gpu, name):
    effect("gl-nan", kind="running")(UNDEFINED[name])
    assert_parity(gpu, drawing(Text("<gl-nan>Wavy jig fix", LOOK), t=0.3))
    assert residents(gpu)._lookup.text_count


def test_an_exit_that_runs_in_numpy_leaves_the_rest_resident(gpu):
    effect("gl-unsure", kind="hide")(lambda chars: chars.fade(np.sort(chars.progress)))
    text = Text("{#gl-unsure}<pulse w=1rad>Wavy jig", LOOK, typing=TYPED)
    for t, way in (0.2, "cells"), (1, "cells"), (2.1, "streaming"):
        assert_by(gpu, drawing(text, t=t), way)


def test_a_cell_with_more_quads_than_bits(gpu):
    layers = [Glow(radius, f"#{radius % 16:x}8f4") for radius in (30, 25, 20, 15)]
    text = Text("{fade}" + "mmmmmmmmmmmmmm\n" * 4, SMALL, size=12, layers=layers, typing=Typing(cps=200))
    assert_as_streamed(gpu, drawing(text, t=0.3))


@pytest.mark.parametrize("tags", ["{pop}", "{burn}", "{blur}<swing>"])
def test_under_a_camera(gpu, tags):
    text = Text(tags + "Wavy jig", LOOK, size=30, typing=TYPED)
    gpu.matrix = moved(1.3, 8, 10, -15)
    ours = on_gl(gpu, drawing(text, (0, 0), t=0.3))
    gpu.matrix = None
    assert residents(gpu)._lookup.pose_count
    assert_alike(ours, on_cpu(gpu.size, drawing(text, (10, -15), t=0.3, scale=1.3, angle=8)))


@pytest.mark.parametrize("scale", [0.55, 1.05, 1.45])
@pytest.mark.parametrize("tags", ["{wipe}", "{burn}", "{blur d=0.3s}", "<flames>{flip}", "<ripple>"])
def test_streamed_cuts_blurs_and_distortions_go_by_their_size_under_a_camera(gpu, tags, scale):
    text = Text(tags + "Wavy jig", LOOK, size=30, typing=TYPED)
    gpu.matrix = moved(scale, 8, 10, -5)
    ours = streamed(gpu, drawing(text, (0, 0), t=0.3))
    gpu.matrix = None
    assert_alike(ours, on_cpu(gpu.size, drawing(text, (10, -5), t=0.3, scale=scale, angle=8)))


@pytest.mark.parametrize("squash", [1, 0.3])
def test_a_keyed_outline_is_as_smooth_under_a_camera(gpu, squash):
    text = Text("Wavy", LOOK, size=10, layers=[Outline(Keys({0: 0.2, 1: 1.5}), "navy")])
    gpu.matrix = moved(6, 8, 10, 5)
    ours = on_gl(gpu, drawing(text, (0, 0), t=0.37, scale=(1, squash)))
    gpu.matrix = None
    assert_alike(ours, on_cpu(gpu.size, drawing(text, (10, 5), t=0.37, scale=(6, 6 * squash), angle=8)))


@pytest.mark.parametrize(("step", "some_stream"), [(0, False), (0.5, True)], ids=["one size", "many sizes"])
def test_texts_that_are_new_together_share_what_a_flush_may_bake(gpu, step, some_stream):
    texts = [Text("{pop}Quick brown vexed", SMALL, size=14 + step * k) for k in range(24)]
    places = [(100 * (k % 3), 14 * (k // 3)) for k in range(24)]
    assert_parity(gpu, lambda canvas: canvas.draw_many(texts, places, t=0.2))
    assert residents(gpu)._lookup.pose_count and (residents(gpu)._lookup.streamed_count > 0) == some_stream


def test_draws_past_the_room_for_poses_are_streamed(gpu):
    text, places = (
        Text("{pop}<wave>Wavy jig", SMALL),
        np.random.default_rng(1).uniform(-20, 250, (90, 2)) * (1, 0.4),
    )

    def draw(canvas):
        canvas.draw_many(text, places, t=np.linspace(0.01, 0.25, 90))

    with patch("glyphfx.backends.gl.cells._MOST_ROWS", 1):
        small = new_canvas()
    assert_alike(on_gl(small, draw), on_gl(gpu, draw), most=4)
    assert residents(small)._lookup.streamed_count > 10 and not residents(gpu)._lookup.streamed_count
    small.close()


def test_variants_do_not_count_against_the_shapes_of_a_flush(gpu):
    texts, few = [Text(f"{{scramble}}Wavy {k}", SMALL) for k in range(12)], FRAME_SHAPES._replace(most=1000)

    def draw(canvas):
        canvas.draw_many(texts, [(100 * (k % 3), 28 * (k // 3)) for k in range(12)], t=0.2)

    with (
        patch("glyphfx.batching.builder.FRAME_SHAPES", few),
        patch("glyphfx.backends.gl.grids.FRAME_SHAPES", few),
    ):
        builder.reset()
        assert_parity(gpu, draw)
    builder.reset()
    assert residents(gpu)._lookup.pose_count and residents(gpu)._lookup.streamed_count


def test_a_users_effect_is_watched_once_whatever_its_arguments():
    effect("gl-bob", kind="running")(lambda chars, a=1.0: chars.move(0, a * np.sin(chars.time)))
    canvas = new_canvas()
    for number in range(5):
        assert_by(canvas, drawing(Text(f"<gl-bob a={number}>Wavy", SMALL), t=0.3), "planes")
    assert len(residents(canvas)._motions._watched) == 1
    canvas.close()


def test_a_write_to_the_room_of_dead_texts_waits_for_the_gpu():
    canvas = new_canvas((8, 8))
    store, gl, written = residents(canvas).store, canvas._surface.renderer._gl, np.zeros(1 << 18, bool)
    with (
        patch.object(gl, "MapBufferRange", wraps=gl.MapBufferRange) as maps,
        patch.object(store, "_find_gap", wraps=store._find_gap) as gaps,
    ):
        for number in range(300):
            maps.reset_mock()
            before = gaps.call_count
            on_gl(canvas, drawing(Text(f"{{pop}}{number}", SMALL), (0, 0), t=0.1))
            for _, start, size, how in (call.args for call in maps.call_args_list):
                assert not (gaps.call_count > before and written[start] and how == api.MAP_TO_APPEND)
                written[start : start + size] = True
    assert gaps.call_count > 3
    canvas.close()


def test_a_few_texts_that_last_do_not_make_the_store_grow_for_ever():
    canvas, lasting = new_canvas((8, 8)), Text("Kept")
    store = residents(canvas).store
    for number in range(1, 3000):  # 3 million texels pass through it, and 600 stay
        at, texels = store.add(bytes(16 * (20 if number % 100 == 0 else 1000)))
        store.enter(number, at, [(at, texels)], [lasting if number % 100 == 0 else set()])
        store._unsent.clear()  # as an upload does
        store._sent = store.tables.used
        store.start_flush()
        assert at
    assert store._texels.capacity <= 1 << 19
    canvas.close()


def test_a_later_frame_in_flight_builds_nothing_and_compiles_nothing(gpu):
    text, gl = Text("{pop}{#burn}<wave>" + LINES, LOOK, typing=TYPED), gpu._surface.renderer._gl
    on_gl(gpu, drawing(text, t=0.1))
    with (
        patch("glyphfx.backends.gl.renderer.with_draw_list") as batching,
        patch.object(gl, "MapBufferRange") as storing,
        patch.object(gl, "TexSubImage3D") as uploading,
        patch.object(gl, "CompileShader") as compiling,
    ):
        frames = [on_gl(gpu, drawing(text, t=t)) for t in (0.3, 0.6, 2.3)]
    assert not (batching.called or storing.called or uploading.called or compiling.called)
    assert (frames[0] != frames[1]).any() and (frames[1] != frames[2]).any()


@pytest.mark.parametrize("seed", range(60))
def test_random_texts_are_as_they_would_be_streamed(gpu, seed):
    chance, units = random.Random(seed), ["", "", " per=word", " per=line"]
    tags = [
        f"<{name}{chance.choice(units)}>" for name in chance.sample(BUILT_IN["running"], chance.randrange(3))
    ]
    for mark in "", "#":
        timing = chance.choice([*units, " stagger=0.03s order=random", " ease=out-back"])
        tags.append(f"{{{mark}{chance.choice(BUILT_IN['appear'])}{timing}}}")
    layers = [each for each in (random_scenes.layer(chance) for _ in range(3)) if not isinstance(each, Plate)]
    words = chance.choices(
        ["Wavy", "office", "AVA", "جميل", "\n", "<sprite=0>", "<alpha=#80>mmm</alpha>"], k=4
    )
    markup = "".join(tags) + " ".join(["Jig", *words])
    text = Text(
        markup, LOOK, size=chance.choice([12, 20, 33]), sprites={"icon": ICON},
        layers=chance.choice([LOOK.layers, layers]), typing=Typing(cps=40, hide_at=1, hide="backward"),
    )  # fmt: skip
    draw = drawing(
        text, t=chance.choice([0.3, 1.1]), scale=chance.choice([1, 0.83]), angle=chance.choice([0, 0, 9])
    )
    assert abs(on_gl(gpu, draw).astype(int) - streamed(gpu, draw)).max() <= 4
