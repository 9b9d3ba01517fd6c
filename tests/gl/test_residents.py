"""Texts that a GPU keeps, and effects that its vertex shader runs."""

import gc
import random
import weakref
from unittest.mock import patch

import numpy as np
import pytest
from gl.conftest import new_canvas
from gl.support import GROUND, assert_alike, assert_parity, on_cpu, on_gl
from gl.test_camera import moved
from gl.test_parity import CLIPS, ICON, LOOK, drawing, within

from glyphfx import (
    Copies,
    Counter,
    Cue,
    Face,
    Glow,
    Gradient,
    Keys,
    Outline,
    Picture,
    Plate,
    Scene,
    Shadow,
    Shape,
    Tag,
    Text,
    Typewriter,
    Typing,
    effect,
)
from glyphfx.backends.gl import program
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.store import _FIRST_ROOM
from glyphfx.native.records.draw_list import FINE_TURNING_SIZE
from glyphfx.settings import settings

SMALL = LOOK.replace(size=22, layers=[Outline(3, "navy")])
RUNNING = "wave wiggle shake bounce swing pend dangle slide incr rot rainb tornado pulse blink glitch arc"


def residents(canvas):
    return canvas._surface.renderer._residents


def assert_drawn(canvas, draw, resident=1, streamed=0, by_cells=False):
    assert_parity(canvas, draw)
    lookup = residents(canvas)._lookup
    assert (lookup.text_count, lookup.streamed_count, lookup.pose_count > 0) == (resident, streamed, by_cells)


@pytest.mark.parametrize("t", [None, 0, 0.25, 1.31, 86_400.2, 1.8e9 + 0.3])
@pytest.mark.parametrize("name", RUNNING.split())
def test_running_effects_at_any_time(gpu, name, t):
    assert_drawn(gpu, drawing(Text(f"<{name}>Wavy jig fix", LOOK), t=t))


@pytest.mark.parametrize(
    "markup",
    [
        "Run, <wave>now</wave> <swing>or <rainb>ne</swing>ver",
        "<wave><swing><incr a=20%>Wavy jig",
        "<wave><swing per=word><pend per=line a=5deg>Wavy jig\nfix it",
        "<bounce per=word>Wavy <size=20><shake>jig <color=lime>fix",
        "<cspace=-9><rainb w=0.3turn>Wavy jig fix",
        "{fade}{offset}{#fade}<wave>Settled",
    ],
)
@pytest.mark.parametrize("options", [{}, {"scale": 0.83, "opacity": 0.6}, {"angle": 9, "tint": "#f88"}])
def test_stacked_effects(gpu, markup, options):
    assert_drawn(gpu, drawing(Text(markup, LOOK), (20.3, 5.6), t=2.1, **options))


@pytest.mark.parametrize("tag", ["<arc>", "<swing per=word>"])
def test_letters_that_turn_at_the_last_size_that_is_sampled_finely(gpu, tag):
    assert_drawn(gpu, drawing(Text(tag + "Wavy jig, fix the office", SMALL, size=FINE_TURNING_SIZE), t=0.3))


@pytest.mark.parametrize("t", [0, 0.13, 0.5, 0.77, 1, 1000.4])
def test_a_tag(gpu, t):
    tag = Tag(
        y=Keys({0: 0, 0.5: "-0.3em", 1: 0}, ease=["out-quad", "out-back"]),
        angle=Keys({0: -10, 1: 10}),
        tint=Keys({0: "white", 1: "#4f4"}),
        d=1,
    )
    assert_drawn(gpu, drawing(Text("<hop w=0.1turn>Wavy jig", LOOK, tags={"hop": tag}), t=t))


def sums(chars):
    phase = np.sin(chars.age * 3 - chars.index)
    x = np.arctan2(phase, 0.5) + np.exp(phase) - np.log(2 + phase) + abs(phase) ** 1.5 + np.sqrt(1 + phase)
    y = np.where(phase < 0.2, np.trunc(3 * phase), phase // 0.3) + np.rint(phase * 2) / (phase + 3)
    chars.move(x, y + np.minimum(phase, 0) + (phase * 5) % 2)


def test_a_users_effect_with_each_operation(gpu):
    effect("gl-sums", kind="running")(sums)
    assert_drawn(gpu, drawing(Text("<gl-sums>Wavy jig fix", LOOK, typing=Typing(cps=20)), t=3.3))


def steps(chars):
    chars.move(y=4 * np.floor((np.floor(chars.time % 8) + chars.index) / 3))


def test_a_quotient_that_is_whole_stays_whole():
    """A GPU multiplies by a reciprocal, which can be a little too small."""
    effect("gl-steps", kind="running")(steps)
    source = program.source
    with patch.object(program, "source", lambda *given: source(*given).replace("a / b", "a / b * 0.9999998")):
        canvas = new_canvas()
    assert_drawn(canvas, drawing(Text("<gl-steps>Wavy jig fix", LOOK), t=3.5))
    canvas.close()


@pytest.mark.parametrize(
    ("markup", "layers", "scale", "planes"),
    [
        ("Wavy jig", [Outline(1.25, "navy")], 1, 1),
        ("<swing>Wavy <size=30>jig", [Shadow(blur=2), Outline(5, "red"), Outline(2)], 1, 3),
        ("Wavy jig", [Outline(2, "navy")], 0.5, 2),
        ("Wavy jig", [Outline(2, "navy")], (1, 0.2), 2),
        ("<incr a=-60%>Wavy jig", [Outline(2, "navy")], 1, 2),
        ("Wavy jig", [Outline(4, "#0008")], 1, 2),
        ("Wavy jig", [Outline(4, "navy", "bevel")], 1, 2),
        ("Wavy jig", [Outline(4, Gradient(["red", "blue"], 90, "char"))], 1, 2),
        ("Wavy <color=lime>jig", [Outline(4, "currentcolor")], 1, 2),
        ("Wavy jig", [Shadow((2, 2), 0, "black", spread=2)], 1, 2),
        ("Wavy jig", [Shadow((2, 2), 0, "black"), Outline(4, "transparent")], 1, 2),
    ],
)
@pytest.mark.parametrize("streams", [False, True])
def test_a_face_shares_a_plane_only_with_an_outline_that_is_solid_under_it(
    gpu, markup, layers, scale, planes, streams
):
    text = Text("<cspace=-4>" + markup, LOOK, layers=layers)
    assert_drawn(
        gpu, drawing(text, scale=scale, t=0.7, fill="gold" if streams else None), not streams, streams
    )
    assert residents(gpu)._texts.rows(1)[0].planes == planes


@pytest.mark.parametrize(("markup", "pos"), [("<gl-haze>Wavy jig", (20, 20)), ("mmm", (20, -52))])
def test_a_face_that_is_blurred_or_out_of_view_shares_no_plane(gpu, markup, pos):
    effect("gl-haze", kind="running")(lambda chars: chars.blur(8))
    text = Text(markup, LOOK, layers=[Shadow((0, 9), 0, "red"), Outline(16, "navy")])
    assert_drawn(gpu, drawing(text, pos, t=0, fill="gold"), 0, 1)
    assert not residents(gpu)._texts.rows(1)[0].draw.merged


HEIGHT = 3


def test_an_effect_is_posed_again_once_its_global_changes(gpu, monkeypatch):
    @effect("gl-global", kind="running")
    def lift(chars):
        chars.move(y=HEIGHT * np.sin(chars.time + chars.index))

    draw = drawing(Text("<gl-global>Wavy jig", LOOK), t=1)
    assert_drawn(gpu, draw)
    monkeypatch.setitem(globals(), "HEIGHT", 12)
    assert_drawn(gpu, draw, resident=0, streamed=1)


@pytest.mark.parametrize(
    "layers",
    [
        [],
        [Outline(9, "#f008"), Outline(3, "black")],
        [Glow(9, "cyan"), Shadow((4, 4), 2), Outline(5, Gradient(["red", "blue"], 20, "word")), Outline(2)],
        [Outline(width, f"#{width:x}0f") for width in range(14, 0, -2)],
        [Face(dilate=2, softness=3)],
        [Copies("plus", (3, 2), "navy")],
        [Plate(span="word"), Outline(2)],
    ],
    ids=lambda layers: str(len(layers)),
)
@pytest.mark.parametrize("scale", [1, 0.4, 1.003, 1.3, (1.2, -0.7)])
def test_layers(gpu, layers, scale):
    text = Text("<cspace=-4>Wavy jig fix", LOOK, layers=layers)
    assert_drawn(gpu, drawing(text, (160.3, 60.6), anchor="center", scale=scale))


@pytest.mark.parametrize("clip", CLIPS)
def test_clips(gpu, clip):
    masks = sum(type(each).__name__ == "Mask" for each in CLIPS[clip])
    assert_drawn(gpu, within(CLIPS[clip], drawing(Text("<wave>Wavy jig fix", LOOK), t=0.2)), streamed=masks)


def test_a_typewriter_has_planes_between_its_entrance_and_its_exit(gpu):
    line = Typewriter(Text("{pop}{#fade}<wave>Wavy jig fix", LOOK))
    for step, way in (0.25, "cells"), (3, "planes"), (0.1, "planes"), (None, "cells"):
        line.update(step) if step else (line.hide(), line.update(0.1))
        assert_by(gpu, drawing(line), way)


def assert_by(canvas, draw, way):
    assert_drawn(
        canvas, draw, resident=way != "streaming", streamed=way == "streaming", by_cells=way == "cells"
    )


@pytest.mark.parametrize("tags", ["", "<wave>", "<swing per=word><rainb>"])
@pytest.mark.parametrize("by", ["char", "word"])
@pytest.mark.parametrize("hide", ["forward", "backward"])
def test_a_text_is_kept_while_it_is_typed_and_wiped(gpu, tags, by, hide):
    text = Text(tags + "Wavy jig fix", LOOK, typing=Typing(cps=10, by=by, hide_at=2, hide=hide, hide_cps=10))
    for t in 0.3, 0.1, 0.3 - 1e-7, 0.3 - 1e-6, 0.95, 1.9, 2.1, 2.55:
        assert_by(gpu, drawing(text, t=t), "planes")
    assert (on_gl(gpu, drawing(text, t=9)) == GROUND).all()


def test_pages_and_waits_have_planes_whenever_no_character_is_on_its_way(gpu):
    text = Text("{fade}{#size}<wave>Wavy <waitinput>jig\nfix it", LOOK, width=250, height=60, overflow="page")
    line = Typewriter(text)
    for _ in range(3):
        line.update(0.1)
        assert_by(gpu, drawing(line), "cells")
        line.update(5)
        assert_by(gpu, drawing(line), "planes")
        line.advance()
    assert_by(gpu, drawing(text), "planes")


@pytest.mark.parametrize(
    ("markup", "look", "ways"),
    [
        ("{fade}{#fade}<wave>Wavy jig", {}, ("planes", "planes")),
        (
            "{fade d=1s ease=out-back}{fade delay=0.05s}{#fade d=0.4s}<blink>Wavy jig",
            {},
            ("planes", "planes"),
        ),
        ("{fade}{#offset}<alpha=0.8>Wavy jig", {}, ("planes", "cells")),
        ("{fade}{size}{#fade}Wavy jig", {}, ("cells", "planes")),
        ("{fade stagger=0.02s}{#fade}Wavy jig", {}, ("cells", "planes")),
        ("Wavy {fade}{#fade}jig", {}, ("cells", "cells")),
        ("{fade}{#fade}Wavy jig", {"layers": [Plate()]}, ("streaming", "streaming")),
    ],
)
def test_a_text_that_fades_as_one_has_planes(gpu, markup, look, ways):
    text = Text(markup, LOOK, typing=Typing(by="all", hide_at=2), **look)
    for t, each in (0.16, ways[0]), (2.12, ways[1]), (0.2, ways[0]):
        assert_by(gpu, drawing(text, t=t, opacity=0.9), each)


@pytest.mark.parametrize(
    "text",
    [
        Text("Wavy jig", LOOK, layers=[Plate()], typing=Typing(cps=10)),
        Text("".join(map(chr, [*range(65, 91), *range(192, 280)])), LOOK, typing=Typing(cps=10)),
    ],
    ids=["plated", "many glyphs"],
)
def test_what_is_streamed_while_it_is_typed(gpu, text):
    assert_by(gpu, drawing(text, t=0.45), "streaming")


def test_a_typewriter_is_exact_after_years(gpu):
    text = Text("<wave>Wavy jig fix", LOOK, typing=Typing(cps=50, start=1e8))
    for t in 0.079, 0.081:
        assert_by(gpu, drawing(text, t=1e8 + t), "planes")


@pytest.mark.parametrize("matrix", [None, moved(1.3, 8, 10, -15)], ids=["plain", "camera"])
@pytest.mark.parametrize("markup", ["<gl-in-numpy>Wavy jig", "<rotate=20>Wavy jig", "<size=140><incr>Wa"])
def test_a_plain_text_that_is_posed_on_the_cpu_needs_no_tiles(markup, matrix, gpu):
    effect("gl-in-numpy", kind="running")(lambda chars: chars.move(y=np.cumsum(chars.index) % 5))
    text, gl = Text(markup, LOOK), gpu._surface.renderer._gl
    gpu.matrix = matrix
    with patch.object(gl, "DrawElementsInstanced", wraps=gl.DrawElementsInstanced) as planes:
        ours = on_gl(gpu, drawing(text, (0, 0), t=0.3))
    gpu.matrix = None
    placed = {"pos": (0, 0)} if matrix is None else {"pos": (10, -15), "scale": 1.3, "angle": 8}
    assert_alike(ours, on_cpu(gpu.size, drawing(text, t=0.3, **placed)))
    assert planes.called and residents(gpu)._lookup.streamed_count == 1


def pile(seed, count=30):
    """Texts of both kinds that lie over one another, drawn singly and in bulk."""
    chance = random.Random(seed)
    things = [
        Text(f"{tag}W{seed}", SMALL)
        for tag in ("", "<wave>", "<swing>", "<pulse w=1rad>", "{pop d=9s}", "<wave><u>", "<rotate=9>")
    ]
    things += [Picture(ICON), Shape.rect((30, 20), 5, "teal", [Outline(2)])]
    chosen = [chance.choice(things) for _ in range(count)]
    places = [(chance.uniform(-20, 300), chance.uniform(-10, 110)) for _ in chosen]
    times = [chance.uniform(0, 9) for _ in chosen]
    scene = Scene(
        (320, 120), [Cue(thing, pos=pos) for thing, pos in zip(chosen[:9], places[-9:], strict=True)]
    )

    def draw(canvas):
        for thing, pos, t in zip(chosen, places, times, strict=True):
            canvas.draw(thing, pos, t=t, opacity=0.9)
        canvas.draw(scene, t=1, opacity=0.7)
        canvas.draw_many(chosen, np.roll(places, 3, axis=0), t=times, scale=1.2)

    return draw


@pytest.mark.parametrize("seed", range(4))
def test_resident_and_streamed_draws_keep_their_order(gpu, seed):
    assert_alike(on_gl(gpu, pile(seed)), on_cpu(gpu.size, pile(seed)), mean=1.5)  # the CPU rounds each draw
    assert residents(gpu)._lookup.text_count > 15 < residents(gpu)._lookup.streamed_count


def test_a_driver_with_only_what_opengl_promises(gpu):
    limits, integer = {0x0D33: 1024, 0x88FF: 256, 0x8C2B: 65_536}, Api.integer
    with patch.object(Api, "integer", lambda gl, name: limits.get(name) or integer(gl, name)):
        least = new_canvas()
    texts = Text("<wave>Wavy jig", SMALL), Text("<wave><u>" + "Wavy jig " * 5, SMALL, size=9)
    places = np.random.default_rng(1).uniform((-20, -10), (300, 110), (500, 2))

    def draw(canvas):
        canvas.draw_many(texts * 250, places, t=0.3, opacity=0.3)
        pile(1)(canvas)

    gl = least._surface.renderer._gl
    with patch.object(gl, "BufferData", wraps=gl.BufferData) as uploads:
        assert abs(on_gl(least, draw).astype(int) - on_gl(gpu, draw)).max() <= 1
    sizes = [call.args[1] for call in uploads.call_args_list]
    assert len(sizes) > 3 and max(sizes) <= 16 * 65_536
    least.close()


def test_planes_that_overflow_the_scratch_target_are_drawn_in_rounds():
    with (
        patch("glyphfx.backends.gl.residents._MOST_HEIGHT", 100),
        patch("glyphfx.backends.gl.residents._LEAST_WIDTH", 1),
    ):
        canvas = new_canvas()
        gl = canvas._surface.renderer._gl
        with patch.object(gl, "DrawElementsInstanced", wraps=gl.DrawElementsInstanced) as rounds:
            assert_alike(on_gl(canvas, pile(2)), on_cpu(canvas.size, pile(2)), mean=1.5)
    assert rounds.call_count > 2
    canvas.close()


def test_a_later_frame_builds_nothing_and_uploads_little(gpu):
    text, gl = Text("<wave>" + "\n".join(["0123456789" * 5] * 12), SMALL, size=9), gpu._surface.renderer._gl
    first = on_gl(gpu, drawing(text, (5, 0), t=0.4))
    with (
        patch("glyphfx.batching.frame.pose_all") as posing,
        patch.object(gl, "MapBufferRange") as storing,
        patch.object(gl, "CompileShader") as compiling,
        patch.object(gl, "BufferData", wraps=gl.BufferData) as uploads,
    ):
        assert (on_gl(gpu, drawing(text, (5, 0), t=0.4)) == first).all()
        assert (on_gl(gpu, drawing(text, (5, 0), t=0.6)) != first).any()
    assert not (posing.called or storing.called or compiling.called)
    assert max(call.args[1] for call in uploads.call_args_list) < 1000


def test_a_text_is_not_kept_alive_nor_mistaken_for_the_next_at_its_address(gpu):
    for number in range(30):
        text = Text(f"{'<wave>' * (number % 2)}{number * 7919}", SMALL)
        assert_drawn(gpu, drawing(text, t=0.3))
        batch = weakref.ref(text.batch)
        del text
    assert_parity(gpu, drawing(Text("<wave>Next"), t=0))
    gc.collect()
    assert batch() is None


@pytest.mark.parametrize("zoom", [1, 2])
def test_a_frame_does_not_depend_on_what_the_last_one_found(zoom):
    """Each is drawn again with all its texts looked up."""
    chance, gpu = random.Random(zoom), new_canvas((160, 60))
    if zoom > 1:
        gpu.matrix = [[zoom / 80, 0, 0, -1], [0, -zoom / 30, 0, 1], [0, 0, 1, 0], [0, 0, 0, 1]]
    texts = [Text(f"{'<wave>' * (k == 3)}{k}7", SMALL, size=9 + k) for k in range(8)]
    scales, spared = np.array([0.69, 0.99, 1, 1, 1.01, 1.39, 1.43, 0.5]), 0
    for frame in range(40):
        texts[chance.randrange(4, 8)] = Text(str(frame), SMALL, size=chance.choice([7, 12]))
        count, angle = chance.choice([5, 8, 8]), chance.choice([0, 0, 20])
        scales += [chance.choice([0, 0, -0.004, 0.004]) for _ in scales]
        places = [(chance.uniform(-30, 150 / zoom), chance.uniform(-10, 50 / zoom)) for _ in range(count)]
        options = {"scale": scales[:count], "angle": angle, "opacity": chance.choice([0, 0.5, 1, 1, 1])}
        options |= {"t": frame / 7, "tint": chance.choice([None, "red"])}
        if frame % 9 == 8:
            residents(gpu).store.empty()

        def draw(canvas, things=texts[:count], places=places, options=options):
            canvas.draw_many(things, places, **options)

        residents(gpu)._sought.array[:] = -1
        ours = on_gl(gpu, draw)
        spared += (residents(gpu)._sought.array[:count] < 0).sum()
        residents(gpu).store.tables.found_count = 0
        assert (ours == on_gl(gpu, draw)).all()
    assert spared > 20
    gpu.close()


def test_new_texts_take_the_room_of_dead_ones_and_disturb_no_other(gpu):
    chance, canvas, texts = random.Random(1), new_canvas(), [Text("<wave>Kept", SMALL)] * 6
    store, tags = residents(canvas).store, ["", "<wave>", "{pop}", "{fade}", "<pulse w=1rad>"]

    def draw(canvas):
        canvas.draw_many(texts, [(10 + 100 * (k % 3), 10 + 50 * (k // 3)) for k in range(6)], t=0.2)

    with (
        patch.object(store, "empty") as emptying,
        patch.object(store, "_find_gap", wraps=store._find_gap) as gaps,
    ):
        for number in range(600):
            texts[chance.choice([1, 1, 1, 2, 2, 3, 4, 5])] = Text(f"{chance.choice(tags)}{number}", SMALL)
            ours = on_gl(canvas, draw)
            assert number % 10 or abs(ours.astype(int) - on_gl(gpu, draw)).max() <= 1
    assert gaps.call_count > 3 and not emptying.called and store._texels.capacity == _FIRST_ROOM
    canvas.close()


def test_what_the_store_has_no_room_for_is_streamed(gpu, monkeypatch):
    monkeypatch.setattr(settings, "cache_bytes", 0)
    canvas = new_canvas()
    texts = [
        Text(f"<wave>{number}" + " jig" * 20, SMALL, size=7, layers=[Outline(1)]) for number in range(30)
    ]

    def draw(canvas):
        canvas.draw_many(texts, [(5 + 105 * (k % 3), 11 * (k // 3)) for k in range(30)], t=0.2)

    on_gl(canvas, draw)
    ours = on_gl(canvas, draw)
    monkeypatch.undo()
    assert_alike(ours, on_gl(gpu, draw), most=2)
    assert residents(canvas)._lookup.text_count > 5 < residents(canvas)._lookup.streamed_count
    canvas.close()


@pytest.mark.parametrize("budget", [0, 128 << 20])
def test_no_glyph_is_lost_as_the_textures_fill(monkeypatch, budget):
    monkeypatch.setattr(settings, "cache_bytes", budget)
    canvas, kept = new_canvas(), Text("<wave>Kept", SMALL)
    textures, empties = canvas._surface.renderer._textures, 0
    for size in range(900, 1500, 100):
        huge, index = Text("W", LOOK, size=size, layers=[]), textures._index
        assert_parity(
            canvas,
            lambda canvas, huge=huge: (canvas.draw(huge, (160, 60), anchor="center"), canvas.draw(kept)),
        )
        empties += textures._index is not index
    assert empties
    canvas.close()


def test_an_interrupted_flush_leaves_nothing_stale(gpu):
    gl, draw = gpu._surface.renderer._gl, drawing(Text("Qz&", LOOK, size=41.5), t=0.3)
    with patch.object(gl, "TexSubImage3D", side_effect=RuntimeError), pytest.raises(RuntimeError):
        on_gl(gpu, draw)
    assert_drawn(gpu, draw)


@pytest.mark.parametrize("style", [SMALL, "gold"], ids=["plain", "bevelled"])
def test_a_counter_is_not_stored_at_each_value(gpu, style):
    counter = Counter(style, 100, size=30)
    for counter.value in 101, 102, 357:
        assert_by(gpu, drawing(counter), "streaming")
