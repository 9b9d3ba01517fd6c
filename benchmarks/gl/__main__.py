"""Times each scene at its own outline and at 8 px, and saves each side's picture in benchmarks/out.

python -m benchmarks.gl [dialogue] [title] [swarm] [score] [typing] [hits] [cameras] [crowd] [million]
    [--cpu]

Every side animates inside its time. "frame" runs until the picture is finished. On a software renderer it is
the CPU time of all threads, and otherwise the time on the clock. "CPU" is the calling thread's time to
animate and submit a frame, with the GPU's work skipped, since a software renderer does some on that thread.
`--cpu` takes only that.

On a software renderer glyphfx draws with its CPU back end, so a further row shows what it does on a GPU.
The baselines have no soft shadow, so the race is without one, and glyphfx's whole look has a row of its own.
"""

import gc
import random
import re
import sys
import time
from collections import deque
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np

from benchmarks import scenes
from benchmarks.gl import accuracy, casts, labels, unity
from benchmarks.gl.stage import Stage
from benchmarks.timing import Rig, race, save_picture
from glyphfx import Text, Typing
from glyphfx.backends.gl.api import Api
from glyphfx.gl import GLCanvas

SCENES = {
    "dialogue": (scenes.DIALOGUE, scenes.dialogue, casts.DIALOGUE),
    "title": (scenes.TITLE, scenes.title, casts.TITLE),
    "swarm": (scenes.SWARM, scenes.swarm, casts.SWARM),
}
TYPING = replace(scenes.DIALOGUE, outline=8, sigma=0)
CROWDS = {"crowd": 100, "million": 1000}
SHADERS = {"eight copies": unity.eight_copies, "twelve samples": unity.twelve_samples}
BASELINES = SHADERS | {"pyglet labels": labels.batched}
ROW = "{:10}{:>8}  {:36}{:>10}{:>9}{:>12}{:>10}{:>7}{:>8}"


def ours(look, draw, matrix=None):
    canvas = GLCanvas(look.frame, matrix=matrix)

    def draw_frame(t):
        with canvas:
            draw(canvas, t)

    return Rig(draw_frame)


def as_on_a_gpu():
    """For the canvases that are made in the block."""
    return patch("glyphfx.backends.gl.renderer._SOFTWARE", re.compile(b"^$"))


def our_rigs(stage, look, draws):
    rigs = {name: ours(look, draw) for name, draw in draws.items()}
    with as_on_a_gpu():
        return rigs | {
            f"{name}, as on a GPU": ours(look, draw) for name, draw in draws.items() if stage.software
        }


def score(canvas, t, style=scenes.SCORE.style()):  # noqa: B008
    canvas.draw(Text(f"Score {scenes.score_at(t)}", style), (20, 12))


def outline_error(stage, look, name):
    def draw(canvas, t):
        for char, x, y in accuracy.pens(look):
            canvas.draw(Text(char, look.style()), (x, y), anchor="baseline")

    rig = ours(look, draw) if name == "glyphfx" else BASELINES[name](look, accuracy.cast(look))
    # pyglet blends alpha as it does colour, so coverage is read from what is left of a white ground.
    stage.clear((255, 255, 255, 255))
    rig.draw(rig.prepare(0))
    on_white = stage.read()[..., 2].astype(int)
    stage.clear()
    rig.draw(rig.prepare(0))
    return accuracy.error(look, 255 - (on_white - stage.read()[..., 2]))


def draw_calls(draw):
    """Counts calls to pyglet's drawing functions, and to glyphfx's."""
    owners = [sys.modules["pyglet.gl"], sys.modules["pyglet.graphics.vertexdomain"]]
    owners += [each for each in gc.get_objects() if type(each) is Api]
    with ExitStack() as stack:
        spies = [
            stack.enter_context(patch.object(owner, name, wraps=function))
            for owner in owners
            for name, function in list(vars(owner).items())
            if re.match("(gl)?(Multi)?Draw(Arrays|Elements)", name)
        ]
        draw()
        return sum(spy.call_count for spy in spies)


def report(stage, scene, look, rigs, frames, finish=True):
    """Without `finish`, only the CPU's time is taken."""
    stage.resize(look.frame)
    finished = {}
    for name, rig in rigs.items():
        rig.clear, rig.picture = lambda: stage.clear((*scenes.BACKGROUND, 255)), lambda _: stage.picture()
        finished[name] = replace(rig, draw=lambda state, rig=rig: (rig.draw(state), stage.finish()))
    with stage.idle_gpu():
        warm = 2 * frames if scene in CROWDS else 100  # by then each of a swarm has been at every scale
        submitted = race(rigs, 5 * frames, warm=warm, rounds=3, clock=time.thread_time)
    clock = time.process_time if stage.software else time.perf_counter
    whole = race(finished, frames, warm=frames // 3, rounds=3, clock=clock) if finish else {}
    for name, rig in rigs.items():
        cells = ["", f"{submitted[name].median:.3f}", "", "", "", ""]
        if finish:
            frame, draw = whole[name].median, partial(rig.draw, rig.prepare(0))
            cells[0], cells[2] = f"{frame:.2f}", f"{frame / next(iter(whole.values())).median:.2f}"
            cells[3:5] = stage.vertices(draw), draw_calls(draw)
            cells[5] = f"{outline_error(stage, look, name):.1%}" if name in ("glyphfx", *BASELINES) else ""
            save_picture(rig, f"gl {scene} {look.outline} - {name}")
        print(ROW.format(scene, look.outline, name, *cells))


def race_scene(stage, scene, finish):
    own, make, cast = SCENES[scene]
    for width in sorted({own.outline, 8}):
        whole, look = replace(own, outline=width), replace(own, outline=width, sigma=0)
        draws = {"glyphfx": make(layers=look.style().layers)}
        if whole != look:
            draws["glyphfx with shadow"] = make(layers=whole.style().layers)
        if scene == "swarm":
            draws = {
                "glyphfx": make(True, layers=look.style().layers),
                "glyphfx by 1,000 calls": draws["glyphfx"],
            }
        rigs = our_rigs(stage, look, draws) | {name: rig(look, cast) for name, rig in BASELINES.items()}
        report(stage, scene, look, rigs, 6 if scene == "swarm" and stage.software else 30, finish)


def race_cameras(stage, finish):
    """The dialogue under a matrix, where a software renderer too draws with shaders."""
    look = replace(scenes.DIALOGUE, outline=8, sigma=0)
    (width, height), draw = look.frame, scenes.dialogue(layers=look.style().layers)
    rows = [2 / width, 0, 0, -1], [0, -2 / height, 0, 1], [0, 0, 1, 0]
    rigs = {
        "glyphfx without a camera": ours(look, draw),
        "glyphfx zoomed": ours(look, draw, [*rows, [0, 0, 0, 1.01]]),
        "glyphfx in perspective": ours(look, draw, [*rows, [0, -2e-5, 0, 1.01]]),
    }
    report(stage, "cameras", look, rigs, 30, finish)


def entering(tags, typed=True):
    """The dialogue on its way in, which takes a second and starts again."""
    typing = Typing(cps=len(scenes.DIALOGUE_TEXT), clause_pause=0, sentence_pause=0) if typed else None
    text = Text(f"{tags}<wave>{scenes.DIALOGUE_TEXT}", TYPING.style(), typing=typing)
    return lambda canvas, t: canvas.draw(text, scenes.DIALOGUE_AT, t=t % 1)


def race_typing(stage, finish):
    draws = {
        "typed": entering(""),
        "fading as one": entering("{fade d=1s}", typed=False),
        "typed with a fade": entering("{fade}"),
        "typed with a pop": entering("{pop}"),
        "typed with a burn": entering("{burn}"),
    }
    report(stage, "typing", TYPING, our_rigs(stage, TYPING, draws), 60, finish)


def race_hits(stage, finish):
    """Numbers that pop up and fade away: the swarm's own, and as many of which ten are new in each frame."""
    look, count = replace(scenes.SWARM, sigma=0), len(scenes.SWARM_TEXTS)
    style = look.style(features={"tnum": 1}, effects="{pop}<fade d=0s>")
    kept, new = [Text(each, style) for each in scenes.SWARM_TEXTS], deque(maxlen=count)
    places, ages = np.column_stack(scenes.swarm_motion(0)[:2]), np.arange(count)[::-1] / count

    def draw_new(canvas, t):
        new.extend(Text(str(random.randint(100, 9999)), style) for _ in range(10))
        canvas.draw_many(new, places[: len(new)], t=ages[-len(new) :])

    draws = {"kept": lambda canvas, t: canvas.draw_many(kept, places, t=(ages + t) % 1), "new": draw_new}
    report(stage, "hits", look, our_rigs(stage, look, draws), 6 if stage.software else 30, finish)


def main(arguments):
    stage, finish = Stage(), "--cpu" not in arguments
    print("Renderer:", stage.renderer)
    columns = "frame ms", "CPU ms", "times ours", "vertices", "calls", "error"
    print(ROW.format("scene", "outline", "drawn by", *columns))
    everything = [*SCENES, "score", "typing", "hits", "cameras", *CROWDS]
    for scene in [each for each in arguments if each != "--cpu"] or everything:
        if scene in SCENES:
            race_scene(stage, scene, finish)
        elif scene == "typing":
            race_typing(stage, finish)
        elif scene == "hits":
            race_hits(stage, finish)
        elif scene == "cameras":
            race_cameras(stage, finish)
        elif scene == "score":
            report(stage, scene, scenes.SCORE, our_rigs(stage, scenes.SCORE, {"glyphfx": score}), 60, finish)
        else:
            draw, cast = casts.crowd(CROWDS[scene])
            fading = casts.crowd(CROWDS[scene], "<pulse w=0.5rad>")[0]
            rigs = our_rigs(stage, casts.CROWD, {"glyphfx": draw, "fading apart": fading})
            rigs |= {name: rig(casts.CROWD, cast) for name, rig in SHADERS.items()}
            slow = stage.software and scene == "million"  # a frame would take a minute
            report(stage, scene, casts.CROWD, rigs, 3 if stage.software else 30, finish and not slow)


if __name__ == "__main__":
    main(sys.argv[1:])
