"""Counts what a GPU would pay for in one frame, which any renderer can tell.

python -m benchmarks.gl.work [dialogue] [title] [swarm] [typing] [crowd]

Each side's shaders are given atomic counters, so it needs OpenGL 4.2. A fetch is one read of a texture or a
table by a shader. Blended pixels are the fragments that were not discarded. The scratch pixels are those
that a frame clears and uses in a target of its own.
"""

import re
import sys
from dataclasses import replace
from unittest.mock import patch

import numpy as np
from pyglet import gl

from benchmarks.gl import casts, unity
from benchmarks.gl.__main__ import SCENES, SHADERS, TYPING, as_on_a_gpu, draw_calls, entering, ours
from benchmarks.gl.stage import Stage
from glyphfx.backends.gl import cells, program
from glyphfx.backends.gl.planes import Planes

COLUMNS = "vertices", "fetches", "fragments", "fetches", "blended", "scratch", "targets", "calls"
ROW = "{:10}{:16}" + "{:>12,}" * len(COLUMNS)
_COUNTERS = """#version 420 core
layout(binding = 0) uniform atomic_uint counters[4];
int counted(int which) { atomicCounterIncrement(counters[which]); return 0; }
"""


def counting(source):
    """The shader, made to count its runs and its fetches."""
    runs = 0 if "gl_Position" in source else 2
    source = re.sub(r"\b(texture|textureLod|texelFetch)\((\w+), ", rf"\1(\2, counted({runs + 1}) + ", source)
    source = source.replace("void main() {", f"void main() {{ counted({runs});")
    return source.replace("#version 330 core\n", _COUNTERS)


def counts(stage, rig):
    for t in 0.4, 0.5:
        rig.draw(t)
    counters, buffer = np.zeros(4, np.uint32), gl.GLuint()
    gl.glGenBuffers(1, buffer)
    gl.glBindBufferBase(gl.GL_ATOMIC_COUNTER_BUFFER, 0, buffer)
    gl.glBufferData(gl.GL_ATOMIC_COUNTER_BUFFER, counters.nbytes, counters.ctypes.data, gl.GL_DYNAMIC_READ)
    with patch.object(Planes, "_clear", autospec=True, side_effect=Planes._clear) as clears:
        blended = stage.query(gl.GL_SAMPLES_PASSED, lambda: rig.draw(0.5))
    stage.finish()
    gl.glGetBufferSubData(gl.GL_ATOMIC_COUNTER_BUFFER, 0, counters.nbytes, counters.ctypes.data)
    scratch = sum(width * height for _, width, height in (call.args for call in clears.call_args_list))
    return *counters.tolist(), blended, scratch, 1 + clears.call_count, draw_calls(lambda: rig.draw(0.5))


def sides(scene):
    """Its look, and each side's rig. The baselines cannot type with a fade, so tiles stand in for them."""
    if scene == "typing":
        with patch.object(cells, "_MOST_ROWS", 0):
            streamed = ours(TYPING, entering("{fade}"))
        return TYPING, {"glyphfx": ours(TYPING, entering("{fade}")), "when streamed": streamed}
    if scene == "crowd":
        look, draw, cast = casts.CROWD, *casts.crowd(100)
    else:
        own, make, cast = SCENES[scene]
        look = replace(own, outline=8, sigma=0)
        draw = make(layers=look.style().layers)
    return look, {"glyphfx": ours(look, draw)} | {name: rig(look, cast) for name, rig in SHADERS.items()}


def main(scenes):
    stage, source, shader = Stage(), program.source, unity.Shader
    print(ROW.replace(",", "").format("scene", "drawn by", *COLUMNS))
    with (
        as_on_a_gpu(),
        patch.object(program, "source", lambda *given: counting(source(*given))),
        patch.object(unity, "Shader", lambda text, kind: shader(counting(text), kind)),
    ):
        for scene in scenes or [*SCENES, "typing"]:
            look, rigs = sides(scene)
            stage.resize(look.frame)
            for name, rig in rigs.items():
                print(ROW.format(scene, name, *counts(stage, rig)))


if __name__ == "__main__":
    main(sys.argv[1:])
