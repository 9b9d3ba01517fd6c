"""What Mesa forgives, or a plain framebuffer hides."""

import shutil
import subprocess
from unittest.mock import patch

import numpy as np
import pytest
from gl.conftest import FORMS
from gl.support import assert_alike, run_in_host

from glyphfx import Cue, Scene, Shape, Text
from glyphfx.backends.gl import program
from glyphfx.backends.gl.renderer import _SOFTWARE
from glyphfx.gl import GLCanvas

BLACK = (0, 0, 0, 255)
SCENE = Scene((140, 70), [Cue(Text("Wavy jig", preset, size=20), 0, 1) for preset in ("gold", "dialogue")])


def read(GL):
    data = GL.glReadPixels(0, 0, 200, 100, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
    return np.frombuffer(data, np.uint8).reshape(100, 200, 4)


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="glslang is not installed")
def test_the_reference_compiler_accepts_every_program(GL, tmp_path):
    sources, source = [], program.source
    with patch.object(program, "source", lambda *given: sources.append(source(*given)) or sources[-1]):
        GLCanvas((200, 100)).close()
    assert len(sources) >= 4
    files = tmp_path / "shader.vert", tmp_path / "shader.frag"
    for vertex, fragment in zip(sources[::2], sources[1::2], strict=True):
        files[0].write_text(vertex, "utf-8")
        files[1].write_text(fragment, "utf-8")
        ended = subprocess.run(["glslangValidator", "-l", *files], capture_output=True, text=True)
        assert ended.returncode == 0, ended.stdout


def fading_scene(GL, canvas, pos, scene=SCENE):
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)
    with canvas:
        canvas.draw(scene, pos, t=0.5, opacity=0.8)


@pytest.mark.parametrize("pos", [(1, 1), (2, 2)])
def test_a_multisampled_framebuffer_shows_nothing_of_an_earlier_frame(GL, pos):
    canvas, plain = GLCanvas((150, 75)), GL.glGetIntegerv(GL.GL_DRAW_FRAMEBUFFER_BINDING)
    fading_scene(GL, canvas, pos)
    expected = read(GL)

    GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, sampled := GL.glGenFramebuffers(1))
    GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, storage := GL.glGenRenderbuffers(1))
    GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, 4, GL.GL_SRGB8_ALPHA8, 200, 100)
    GL.glFramebufferRenderbuffer(GL.GL_DRAW_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_RENDERBUFFER, storage)
    white = Cue(Shape.rect((200, 100)), 0, 1)
    fading_scene(GL, canvas, (0, 0), Scene((200, 100), [white, white]))
    fading_scene(GL, canvas, pos)
    GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, sampled)
    GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, plain)
    GL.glBlitFramebuffer(0, 0, 200, 100, 0, 0, 200, 100, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, plain)
    assert_alike(read(GL), expected, BLACK)
    assert GL.glIsEnabled(GL.GL_MULTISAMPLE)


def test_a_fading_scene_clears_more_than_it_reads(GL):
    """Where the viewport is not at the origin, a driver may round a patch's edge to another pixel."""
    canvas, white = GLCanvas((100, 50)), Cue(Shape.rect((200, 100)), 0, 1)
    fading_scene(GL, canvas, (0, 0), Scene((100, 50), [white, white]))
    fading_scene(GL, canvas, (20, 10), Scene((30, 20), [white, white]))
    GL.glBindTexture(GL.GL_TEXTURE_2D, canvas._surface.renderer._isolator._targets[0].texture)
    alpha = GL.glGetTexImage(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, GL.GL_FLOAT).reshape(100, 200, 4)[::-1, :, 3]
    row = alpha[40]
    assert np.flatnonzero(row == 0).tolist() == [36, 37, 102, 103]  # its patch runs from 38 up to 102


def test_the_tests_of_a_compatibility_context_are_set_aside(form, tmp_path):
    script = """
import sys, pygame
from OpenGL import GL
from glyphfx import Text
from glyphfx.gl import GLCanvas
import glyphfx.backends.gl.renderer as renderer, numpy, re
renderer._SOFTWARE = re.compile(sys.argv[1].encode())
pygame.display.set_mode((200, 100), pygame.OPENGL)
canvas, frames = GLCanvas((200, 100)), []
switches = GL.GL_ALPHA_TEST, GL.GL_POLYGON_STIPPLE, GL.GL_POINT_SMOOTH
GL.glAlphaFunc(GL.GL_GREATER, 0.5)
GL.glPolygonStipple(bytes([0xAA]) * 128)
for _ in range(2):
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)
    with canvas:
        canvas.draw(Text("Wavy jig", "dialogue", size=40), (9, 9))
        canvas.draw(Text("{pop}Wavy jig", "dialogue", size=30), (9, 55), t=0.1)
    frames.append(numpy.frombuffer(GL.glReadPixels(0, 0, 200, 100, GL.GL_RGB, GL.GL_UNSIGNED_BYTE), "u1"))
    kept = [GL.glIsEnabled(each) for each in switches]
    for each in switches:
        GL.glEnable(each)
GL.glBindVertexArray(canvas._surface.renderer._vertex_array)
attribute = GL.glGetVertexAttribiv(0, GL.GL_VERTEX_ATTRIB_ARRAY_ENABLED)[0]
numpy.savez(sys.argv[-1], frames=frames, kept=kept, attribute=attribute)
"""
    saved = run_in_host("pygame", tmp_path, "-c", script, FORMS[form].pattern.decode())
    assert saved["frames"][0].any() and np.array_equal(*saved["frames"]) and saved["kept"].all()
    assert saved["attribute"]  # Mesa would draw without it


def test_the_hosts_logic_op_and_polygon_smoothing_are_set_aside(GL):
    canvas, switches = GLCanvas((200, 100)), (GL.GL_COLOR_LOGIC_OP, GL.GL_POLYGON_SMOOTH)
    fading_scene(GL, canvas, (1, 1))
    expected = read(GL)
    for switch in switches:
        GL.glEnable(switch)
    fading_scene(GL, canvas, (1, 1))
    assert np.array_equal(read(GL), expected) and expected[..., :3].any()
    assert all(map(GL.glIsEnabled, switches))


def test_every_program_has_drawn_once_before_the_first_frame(GL):
    """Many drivers finish compiling only then."""
    drawn, prime = set(), program.Program.prime

    def watched(self, *mode):
        GL.glBeginQuery(GL.GL_PRIMITIVES_GENERATED, query := GL.glGenQueries(1)[0])
        prime(self, *mode)
        GL.glEndQuery(GL.GL_PRIMITIVES_GENERATED)
        if GL.glGetQueryObjectuiv(query, GL.GL_QUERY_RESULT):
            drawn.add(self.name)

    before = read(GL)
    with patch.object(program.Program, "prime", watched):
        canvas = GLCanvas((200, 100))
    programs = {name for name in range(1, 99) if GL.glIsProgram(name)}
    assert drawn == (programs if canvas._surface.renderer._planes else set())
    assert np.array_equal(read(GL), before)


def test_a_canvas_can_be_made_before_the_hosts_framebuffer_is_complete(GL):
    complete = GL.glGetIntegerv(GL.GL_DRAW_FRAMEBUFFER_BINDING)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, GL.glGenFramebuffers(1))
    canvas = GLCanvas((200, 100))
    assert GL.glGetError() == GL.GL_NO_ERROR
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, complete)
    fading_scene(GL, canvas, (1, 1))
    assert read(GL)[..., :3].any()


@pytest.mark.parametrize(
    ("name", "software"),
    [
        (b"llvmpipe (LLVM 15.0.6, 128 bits)", True),
        (b"softpipe", True),
        (b"zink Vulkan 1.4(llvmpipe (LLVM 15.0.6, 128 bits) (MESA_LLVMPIPE))", True),
        (b"D3D12 (Microsoft Basic Render Driver)", True),
        (b"Apple Software Renderer", True),
        (b"AMD Radeon RX 6800 (radeonsi, navi21, LLVM 15.0.6, DRM 3.49)", False),
        (b"D3D12 (NVIDIA GeForce RTX 3060)", False),
    ],
)
def test_a_software_renderer_is_known_by_its_name(name, software):
    assert bool(_SOFTWARE.search(name)) == software
