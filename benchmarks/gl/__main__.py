"""Times each scene at its own outline and at 8 px, and saves each side's picture in benchmarks/out.

python -m benchmarks.gl [dialogue] [title] [swarm] [crowd]

"frame" runs until the picture is finished. On a software renderer it is the CPU time of all threads, and
otherwise the time on the clock. "CPU" is the calling thread's time to animate and submit a frame. It is
taken with the rasterizer off, since a software renderer does some of a GPU's work on that thread.

The baselines have no soft shadow, so the race is without one, and glyphfx's whole look has a row of its own.
"""

import gc
import re
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from unittest.mock import patch

from benchmarks import scenes
from benchmarks.gl import accuracy, labels, unity
from benchmarks.gl.stage import Stage
from benchmarks.peers import common
from benchmarks.timing import Rig, race, save_picture
from glyphfx import Text
from glyphfx.backends.gl.api import Api
from glyphfx.gl import GLCanvas

SCENES = {
    "dialogue": (scenes.DIALOGUE, scenes.dialogue, common.dialogue_state),
    "title": (scenes.TITLE, scenes.title, common.title_state),
    "swarm": (scenes.SWARM, scenes.swarm, common.swarm_state),
}
BASELINES = {
    "eight copies": unity.eight_copies,
    "twelve samples": unity.twelve_samples,
    "pyglet labels": labels.batched,
}
ROW = "{:10}{:>8}  {:22}{:>10}{:>9}{:>12}{:>10}{:>7}{:>8}"


def ours(look, draw):
    canvas = GLCanvas(look.frame)

    def draw_frame(t):
        with canvas:
            draw(canvas, t)

    return Rig(draw_frame)


def crowd():
    """100,000 outlined, waving glyphs: a hundred texts of a thousand each."""
    look = replace(scenes.SWARM, size=10, outline=1)
    text = Text("<wave>" + "\n".join(["0123456789" * 5] * 20), look.style(line_height=0.75))

    def draw(canvas, t):
        for index in range(100):
            canvas.draw(text, (10 + index % 10 * 178, 10 + index // 10 * 94), t=t + index)

    return look, {"glyphfx": ours(look, draw)}


def outline_error(stage, look, name):
    def draw(canvas, t):
        for char, x, y in accuracy.pens(look):
            canvas.draw(Text(char, look.style()), (x, y), anchor="baseline")

    rig = ours(look, draw) if name == "glyphfx" else BASELINES[name](look, accuracy.state(look))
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


def report(stage, scene, look, rigs, frames):
    stage.resize(look.frame)
    finished = {}
    for name, rig in rigs.items():
        rig.clear, rig.picture = lambda: stage.clear((*scenes.BACKGROUND, 255)), lambda _: stage.picture()
        finished[name] = replace(rig, draw=lambda state, rig=rig: (rig.draw(state), stage.finish()))
    clock = time.process_time if "llvmpipe" in stage.renderer else time.perf_counter
    whole = race(finished, frames, warm=frames // 2, rounds=3, clock=clock)
    with stage.unrasterized():
        submitted = race(rigs, frames, warm=frames // 2, rounds=3, clock=time.thread_time)
    for name, rig in rigs.items():
        frame, draw = whole[name].median, partial(rig.draw, rig.prepare(0))
        times = f"{frame:.2f}", f"{submitted[name].median:.3f}", f"{frame / whole['glyphfx'].median:.2f}"
        error = f"{outline_error(stage, look, name):.1%}" if name in ("glyphfx", *BASELINES) else ""
        print(ROW.format(scene, look.outline, name, *times, stage.vertices(draw), draw_calls(draw), error))
        save_picture(rig, f"gl {scene} {look.outline} - {name}")


def main(wanted):
    stage = Stage()
    print("Renderer:", stage.renderer)
    columns = "frame ms", "CPU ms", "times ours", "vertices", "calls", "error"
    print(ROW.format("scene", "outline", "drawn by", *columns))
    for scene in wanted or [*SCENES, "crowd"]:
        if scene == "crowd":
            report(stage, scene, *crowd(), frames=6)
            continue
        own, make, state = SCENES[scene]
        for width in sorted({own.outline, 8}):
            whole, look = replace(own, outline=width), replace(own, outline=width, sigma=0)
            rigs = {"glyphfx": ours(look, make(layers=look.style().layers))}
            if whole != look:
                rigs["glyphfx with shadow"] = ours(whole, make(layers=whole.style().layers))
            rigs |= {name: rig(look, state) for name, rig in BASELINES.items()}
            report(stage, scene, look, rigs, frames=12 if scene == "swarm" else 30)


if __name__ == "__main__":
    main(sys.argv[1:])
