"""Keys, scenes and captions."""

from functools import partial

from benchmarks.ours import on_surface
from benchmarks.timing import Rig
from benchmarks.wide.common import FOLDER, SIZE, paragraph, prose, shown
from glyphfx import Cue, Glow, Gradient, Keys, Outline, Scene, Shape, SoftRect, Text, Transcript


def long_scene(count):
    """Ten cues show at any time, however many there are, and the times are asked for in no order."""
    word, fade = Text("Critical hit", "damage"), Keys({0: 0, 0.2: 1, -0.2: 1, "end": 0})
    cues = [Cue(word, k / 10, k / 10 + 1, (900, 50 + k % 10 * 100), opacity=fade) for k in range(count)]
    scene = Scene(SIZE, cues)
    return on_surface(SIZE, lambda canvas, t: canvas.draw(scene, t=1 + t * 7919 % (count / 10 - 1)))


def keyed_labels(n):
    word = Text("Critical hit", "damage")
    keys = {
        "pos": Keys({0: (0, 0), 3: (900, 900)}),
        "scale": Keys({0: 2, 1: 1}),
        "flash": Keys({0: "white", 3: "#fff0"}),
    }

    def draw(canvas, t):
        for k in range(20 * n):
            canvas.draw(word, t=(t + k / 7) % 3, **keys)

    return on_surface(SIZE, draw)


def card(n, **options):
    return shown(Scene((1800, 60 * n), [Cue(paragraph(n, "<wave>"))], background="navy"), **options)


def lower_thirds(n):
    """Each is a scene of its own, with keys on a cue, a clip, a shape and an outline."""
    bar = Shape.rect((Keys({0: 0, 3: 620}, "out-quad"), 90), 12, "#101830")
    name = Text("Ada Lovelace", size=56, layers=[Outline(swing(1, 4))])
    wipe = SoftRect(Keys({0: (0, 0, 0, 100), 3: (0, 0, 640, 100)}), (20, 0))
    cues = [Cue(bar, pos=(0, 50), anchor="midleft"), Cue(name, pos=(30, 50), anchor="midleft", clip=wipe)]
    third, fade = Scene((640, 100), cues), Keys({0: 0, 3: 1})
    return shown(Scene(SIZE, [Cue(third, pos=(400, 60 + 100 * k), opacity=fade) for k in range(n)]))


def function_cues(n):
    word = Text("Critical hit", "damage")
    cues = [Cue(lambda canvas, t, k=k: canvas.draw(word, (t, 10 * k))) for k in range(10 * n)]
    return shown(Scene(SIZE, cues))


def swing(low, high):
    return Keys({0: low, 0.25: high}, loop="mirror")


KEYED = {
    "the outline's width": {"layers": [Outline(swing(1, 4))]},
    "a glow's strength": {"layers": [Glow(8, "orange", strength=swing(1, 3))]},
    "a gradient's shift": {"fill": Gradient(["gold", "white"], shift=swing(0, 1))},
    "weight": {"weight": swing(400, 800)},
    "letter spacing": {"letter_spacing": swing(0, 4)},
}


def subtitles(n):
    path, words = FOLDER / f"{n}.srt", prose(41)
    cues = [
        f"{k + 1}\n00:{k // 20:02}:{k % 20 * 3:02},000 --> 00:{k // 20:02}:{k % 20 * 3 + 2:02},900\n{words}\n"
        for k in range(20 * n)
    ]
    path.write_text("\n".join(cues), "utf-8")
    return path


def transcript(n, use):
    path = subtitles(n)
    return Rig(lambda _: use(Transcript.load(path)))


def scene_file(n, dumps=False):
    cues = [Cue(Text(f"{{fade}}Line {k}", "gold"), k, k + 1, opacity=swing(0, 1)) for k in range(10 * n)]
    (scene := Scene(SIZE, cues)).dump(path := FOLDER / f"{n}.toml")
    return Rig(lambda _: scene.dump(path) if dumps else Scene.load(path))


def cases():
    yield "20 draws with keys", keyed_labels
    for name, settings in KEYED.items():
        yield (
            f"title, keys on {name}",
            lambda n, s=settings: shown(Text("Level up! " * n, size=48, width=1800, **s)),
        )
    yield "a scene of 100 cues, 10 showing", lambda n: long_scene(100 * n)
    yield "a scene of 10,000 cues, 10 showing", lambda n: long_scene(10_000 * n)
    yield "a scene with a background", card
    yield "a scene with a background, fading", partial(card, opacity=0.5)
    yield "a lower third, fading in", lower_thirds
    yield "a scene of 10 functions", function_cues
    yield "a scene file of 10 cues: load()", scene_file
    yield "a scene file of 10 cues: dump()", partial(scene_file, dumps=True)
    yield "1 minute of captions: load() and words", partial(transcript, use=lambda each: each.words)
    yield "1 minute of captions: load() and scene()", partial(transcript, use=Transcript.scene)
    yield (
        "1 minute of captions: load() and save()",
        partial(transcript, use=lambda each: each.save(FOLDER / "out.vtt")),
    )
    for name in "caption", "caption-box":
        yield (
            f"1 minute of captions: a frame in {name}",
            lambda n, s=name: shown(Transcript.load(subtitles(n)).scene(s, SIZE)),
        )
