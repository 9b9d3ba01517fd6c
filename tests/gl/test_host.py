"""Drawing in someone else's context. PyOpenGL plays the host."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import pytest
from gl.support import assert_alike, on_cpu

import glyphfx
from glyphfx import GlyphfxError, LimitError, MediaError, SoftRect, Style, StyleError, Text
from glyphfx.backends.gl.context import check_version
from glyphfx.gl import GLCanvas
from glyphfx.settings import settings
from glyphfx.style.presets import PRESET_NAMES

BLACK = (0, 0, 0, 255)
TEXT = Text("Wavy jig", "gold", size=32)
PLAIN = Text("Wavy jig", "dialogue", size=32)
"""A GPU keeps this one, and streams the other."""
MATRIX = np.array([[0.01, 0, 0, -1], [0, -0.02, 0, 1], [0, 0, 1, 0], [0, 0, 0, 1]])


def read(GL):
    data = GL.glReadPixels(0, 0, 200, 100, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
    return np.frombuffer(data, np.uint8).reshape(100, 200, 4)[::-1]


def shown(GL, canvas, text=TEXT):
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)
    with canvas:
        canvas.draw(text, (10, 10))
    return read(GL)


def assert_shows(GL, canvas, text=TEXT):
    assert_alike(
        shown(GL, canvas, text), on_cpu((200, 100), lambda cpu: cpu.draw(text, (10, 10)), BLACK), BLACK
    )


def spy(canvas, name):
    gl = canvas._surface.renderer._gl
    return patch.object(gl, name, wraps=getattr(gl, name))


def state(GL):
    names = """CURRENT_PROGRAM VERTEX_ARRAY_BINDING ARRAY_BUFFER_BINDING ACTIVE_TEXTURE BLEND_SRC_RGB
        BLEND_DST_RGB BLEND_SRC_ALPHA BLEND_DST_ALPHA BLEND_EQUATION_RGB BLEND_EQUATION_ALPHA DEPTH_WRITEMASK
        BLEND CULL_FACE DEPTH_TEST FRAMEBUFFER_SRGB SAMPLE_ALPHA_TO_COVERAGE DRAW_FRAMEBUFFER_BINDING VIEWPORT
        POLYGON_MODE SCISSOR_TEST SCISSOR_BOX COLOR_WRITEMASK PRIMITIVE_RESTART PIXEL_UNPACK_BUFFER_BINDING
        UNPACK_ALIGNMENT UNPACK_ROW_LENGTH UNPACK_SKIP_ROWS UNPACK_SKIP_IMAGES PROGRAM_POINT_SIZE"""
    values = {name: np.ravel(GL.glGetIntegerv(getattr(GL, "GL_" + name))).tolist() for name in names.split()}
    bindings = "TEXTURE_BINDING_BUFFER", "TEXTURE_BINDING_2D", "TEXTURE_BINDING_2D_ARRAY", "SAMPLER_BINDING"
    for unit in range(8):
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        values[unit] = [int(GL.glGetIntegerv(getattr(GL, "GL_" + name))) for name in bindings]
    GL.glActiveTexture(values["ACTIVE_TEXTURE"][0])
    return values


def test_any_host_state_gives_the_same_picture_and_is_restored(GL):
    from OpenGL.GL.shaders import compileShader

    program = GL.glCreateProgram()
    GL.glAttachShader(
        program, compileShader("#version 330\nvoid main() {gl_Position = vec4(0);}", GL.GL_VERTEX_SHADER)
    )
    GL.glLinkProgram(program)
    GL.glUseProgram(program)
    GL.glBindVertexArray(GL.glGenVertexArrays(1))
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, GL.glGenBuffers(1))
    for unit in range(8):
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindSampler(unit, GL.glGenSamplers(1))
        for kind in GL.GL_TEXTURE_BUFFER, GL.GL_TEXTURE_2D, GL.GL_TEXTURE_2D_ARRAY:
            GL.glBindTexture(kind, GL.glGenTextures(1))
    GL.glBindBuffer(GL.GL_PIXEL_UNPACK_BUFFER, GL.glGenBuffers(1))
    for name in (
        GL.GL_UNPACK_ALIGNMENT,
        GL.GL_UNPACK_ROW_LENGTH,
        GL.GL_UNPACK_SKIP_ROWS,
        GL.GL_UNPACK_SKIP_IMAGES,
    ):
        GL.glPixelStorei(name, 8)
    GL.glEnable(GL.GL_PRIMITIVE_RESTART)
    GL.glPointSize(9)
    for switch in (GL.GL_CULL_FACE, GL.GL_DEPTH_TEST, GL.GL_FRAMEBUFFER_SRGB, GL.GL_SAMPLE_ALPHA_TO_COVERAGE):
        GL.glEnable(switch)
    GL.glCullFace(GL.GL_FRONT_AND_BACK)
    GL.glDepthFunc(GL.GL_NEVER)
    GL.glPolygonMode(GL.GL_FRONT_AND_BACK, GL.GL_LINE)
    GL.glBlendFuncSeparate(GL.GL_DST_COLOR, GL.GL_ZERO, GL.GL_SRC_ALPHA, GL.GL_ONE)
    GL.glBlendEquationSeparate(GL.GL_MIN, GL.GL_FUNC_SUBTRACT)

    before = state(GL)
    canvas = GLCanvas((200, 100))
    assert_shows(GL, canvas)
    assert_shows(GL, canvas, PLAIN)
    canvas.close()
    assert state(GL) == before
    assert GL.glGetError() == GL.GL_NO_ERROR


@pytest.mark.parametrize("text", [TEXT, PLAIN])
@pytest.mark.parametrize(("depth", "visible"), [(0.4, False), (0.6, True)])
def test_a_matrix_is_tested_against_depth_and_writes_none(GL, depth, visible, text):
    GL.glEnable(GL.GL_DEPTH_TEST)
    GL.glClearDepth(depth)
    GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
    assert shown(GL, GLCanvas((200, 100), matrix=MATRIX), text)[..., :3].any() == visible
    assert np.allclose(GL.glReadPixels(0, 0, 200, 100, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT), depth)


@pytest.mark.parametrize("text", [TEXT, PLAIN])
def test_the_hosts_scissor_holds(GL, text):
    GL.glEnable(GL.GL_SCISSOR_TEST)
    GL.glScissor(0, 0, 60, 100)
    ink = shown(GL, GLCanvas((200, 100)), text)[..., :3]
    assert ink[:, :60].any() and not ink[:, 60:].any()


def test_only_ink_marks_the_hosts_stencil(GL):
    GL.glEnable(GL.GL_STENCIL_TEST)
    GL.glStencilFunc(GL.GL_ALWAYS, 1, 255)
    GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, GL.GL_REPLACE)
    GL.glClearColor(0, 0, 0, 0)
    GL.glClear(GL.GL_STENCIL_BUFFER_BIT)
    ink = shown(GL, GLCanvas((200, 100)), Text("Wavy jig", size=40))[::-1, :, 3].ravel() > 0
    marks = np.frombuffer(GL.glReadPixels(0, 0, 200, 100, GL.GL_STENCIL_INDEX, GL.GL_UNSIGNED_BYTE), np.uint8)
    assert marks[ink].all() and marks[~ink].sum() < ink.sum() / 50  # the faintest ink rounds to nothing


@pytest.mark.parametrize(("preset", "size"), [("gold", 40), ("retro", 16), ("dialogue", 30)])
def test_a_high_dpi_window_is_as_sharp_as_a_larger_text(GL, preset, size):
    text = Text("Wig", preset, size=size)
    large = on_cpu((200, 100), lambda cpu: cpu.draw(text, (20, 20), scale=2, angle=1e-3), BLACK)
    assert_alike(shown(GL, GLCanvas((100, 50)), text), large, BLACK)


def test_resizing(GL):
    canvas = GLCanvas((20, 10))
    for size in ((0, 0), (200, 100)):
        canvas.size = size
        assert shown(GL, canvas)[..., :3].any() == bool(size[0])
    assert_shows(GL, canvas)


def test_any_mix_of_texts_styles_and_clips_is_four_draw_calls_at_most(GL, form):
    canvas = GLCanvas((200, 100))
    with spy(canvas, "DrawArrays") as plain, spy(canvas, "DrawElementsInstanced") as instanced, canvas:
        for index, preset in enumerate(PRESET_NAMES):
            with canvas.clip(SoftRect((index, 0, 150, 90), 10)):
                canvas.draw(
                    Text(["Hi", "<wave>Hi", "<swing>Hi"][index % 3], preset, size=20), (5 * index, 3 * index)
                )
    assert (plain.call_count, instanced.call_count) == ((2, 2) if form == "gpu" else (1, 0))


def test_only_new_fields_are_uploaded(GL):
    canvas, style, widths = GLCanvas((100, 50)), Style(size=17.25), []
    for letters in ("abcdefgh", "hgfedcba", "abcdefgi"):
        with spy(canvas, "TexSubImage3D") as uploads:
            assert shown(GL, canvas, Text(letters, style))[..., :3].any()
        widths.append(sum(call.args[5] for call in uploads.call_args_list))
        assert uploads.call_count < 5  # one for each shelf
    assert widths[1] == 0 < 8 * widths[2] < widths[0]


@pytest.mark.parametrize("text", [TEXT, PLAIN])
def test_an_upper_left_origin_flips_text_as_it_does_all_else(GL, text):
    canvas = GLCanvas((200, 100))
    if not canvas._surface.renderer._gl.has_extension(b"GL_ARB_clip_control"):
        pytest.skip("the driver has no clip control")
    upright = shown(GL, canvas, text)
    GL.glClipControl(GL.GL_UPPER_LEFT, GL.GL_ZERO_TO_ONE)
    assert_alike(shown(GL, canvas, text)[::-1], upright, BLACK, most=1)
    assert GL.glGetIntegerv(GL.GL_CLIP_ORIGIN) == GL.GL_UPPER_LEFT


@pytest.mark.parametrize("budget", [0, 100_000, 128 << 20])
def test_no_glyph_is_lost_as_the_atlas_evicts_or_grows(GL, monkeypatch, budget):
    monkeypatch.setattr(settings, "cache_bytes", 0)
    for _ in range(2):
        Text(".").render()  # empties the atlas
    glyphfx.configure(cache_bytes=budget)
    canvas = GLCanvas((200, 100))
    for size in (*range(40, 70, 2), 40, 42):
        assert_shows(GL, canvas, Text("Wag&@", "fire", size=size))
        assert_shows(GL, canvas, PLAIN)


def test_closing_releases_every_object(GL):
    def alive():
        kinds = GL.glIsProgram, GL.glIsShader, GL.glIsTexture, GL.glIsBuffer, GL.glIsVertexArray
        return sum(bool(exists(name)) for exists in kinds for name in range(1, 40))

    canvas = GLCanvas((200, 100))
    assert_shows(GL, canvas)
    assert_shows(GL, canvas, PLAIN)
    assert alive() > 0
    canvas.close()
    canvas.close()
    assert alive() == 0
    with pytest.raises(MediaError, match="closed"):
        shown(GL, canvas)


def test_a_headless_canvas_leaves_the_hosts_context_current(GL):
    canvas, other = GLCanvas((200, 100)), GLCanvas.headless((200, 100))
    other.draw(TEXT, (10, 10))
    with ThreadPoolExecutor(1) as elsewhere:
        assert elsewhere.submit(other.read).result().any()
    other.close()
    assert_shows(GL, canvas)


def test_without_the_context_the_error_says_what_to_do(GL):
    canvas = GLCanvas((200, 100))
    canvas.draw(TEXT)
    with ThreadPoolExecutor(1) as elsewhere:
        with pytest.raises(MediaError, match="open the window first"):
            elsewhere.submit(GLCanvas, (200, 100)).result()
        with pytest.raises(MediaError, match="switch to its window"):
            elsewhere.submit(canvas.flush).result()


def test_a_pixel_past_the_drivers_limit_is_refused_and_the_next_is_drawn(GL):
    canvas = GLCanvas((200, 100))
    table, before = canvas._surface.renderer._table, state(GL)
    with (
        patch.object(table, "limit", table.limit._replace(most=8)),
        pytest.raises(LimitError, match="graphics driver"),
    ):
        shown(GL, canvas)
    assert state(GL) == before
    assert_shows(GL, canvas)


@pytest.mark.parametrize("version", ["2.1 Metal - 88", "3.2.0 - Build 9", "OpenGL ES 3.2 Mesa", "1.1.0"])
def test_an_old_driver_is_refused(version):
    with pytest.raises(MediaError, match=r"needs OpenGL 3\.3.*core profile"):
        check_version(version)


@pytest.mark.parametrize(
    ("module", "make"), [("OpenGL.platform", GLCanvas), ("glcontext", GLCanvas.headless)]
)
def test_a_missing_extra_is_named(monkeypatch, module, make):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(GlyphfxError, match=r"pip install 'glyphfx\[gl\]'"):
        make((10, 10))


@pytest.mark.parametrize("size", [5, (1, 2, 3), (-1, 5), ("a", "b"), (float("nan"), 1), (0, 5), (2.5, 5)])
def test_a_bad_size_is_refused(size):
    with pytest.raises(StyleError, match="size is"):
        GLCanvas.headless(size)


def test_a_huge_size_is_refused():
    with pytest.raises(LimitError):
        GLCanvas.headless((30_000, 30_000))


def test_a_program_can_end_without_closing():
    program = (
        "from glyphfx.gl import GLCanvas as C; C.headless((9, 9)); kept = C.headless((9, 9)); kept.read()"
    )
    ended = subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path[:0] = {sys.path}; {program}"],
        capture_output=True,
        timeout=120,
    )
    assert (ended.returncode, ended.stderr) == (0, b"")
