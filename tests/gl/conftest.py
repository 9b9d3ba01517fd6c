import ctypes
import re
from unittest.mock import patch

import pytest

from glyphfx import GlyphfxError
from glyphfx.backends.gl.context import headless_context
from glyphfx.gl import GLCanvas


@pytest.fixture(scope="session", autouse=True)
def needs_opengl():
    try:
        GLCanvas.headless((1, 1)).close()
    except GlyphfxError as error:
        if "shaders" in str(error):
            raise
        pytest.skip(f"no OpenGL: {error}")


FORMS = {"gpu": re.compile(b"^$"), "software": re.compile(b"")}


@pytest.fixture(scope="session", params=FORMS)
def form(request):
    """Canvases take the driver for a GPU's, or for a software renderer."""
    with patch("glyphfx.backends.gl.renderer._SOFTWARE", FORMS[request.param]):
        yield request.param


def close_without_error(canvas):
    """OpenGL keeps its first error until it is asked, and glyphfx never asks."""
    surface = canvas._surface
    error = surface._call(ctypes.CFUNCTYPE(ctypes.c_uint)(surface._gl.address("GetError")))
    canvas.close()
    assert not error, f"OpenGL raised {error:#x}"


@pytest.fixture(scope="session")
def shared_canvas(form):
    """Shaders draw all, as a software renderer's do under a matrix. test_software.py has its other way."""
    canvas = GLCanvas.headless((1, 1))
    canvas._surface.renderer._rasterizer = None
    yield canvas
    close_without_error(canvas)


@pytest.fixture
def canvas(shared_canvas):
    shared_canvas.size, shared_canvas.matrix = (320, 120), None
    shared_canvas.clear()
    return shared_canvas


@pytest.fixture
def GL(form):
    """PyOpenGL, in a host's context with a 200 x 100 framebuffer."""
    context = headless_context()
    from OpenGL import GL

    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, GL.glGenFramebuffers(1))
    for kind, attachment in (
        (GL.GL_SRGB8_ALPHA8, GL.GL_COLOR_ATTACHMENT0),
        (GL.GL_DEPTH24_STENCIL8, GL.GL_DEPTH_STENCIL_ATTACHMENT),
    ):
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, storage := GL.glGenRenderbuffers(1))
        GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, kind, 200, 100)
        GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, storage)
    GL.glViewport(0, 0, 200, 100)
    GL.glClearColor(0, 0, 0, 1)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
    yield GL
    context.__exit__(None, None, None)
    context.release()


def new_canvas(size=(320, 120)):
    """It takes the driver for a GPU's."""
    with patch("glyphfx.backends.gl.renderer._SOFTWARE", FORMS["gpu"]):
        return GLCanvas.headless(size)


@pytest.fixture(scope="module")
def gpu():
    canvas = new_canvas()
    yield canvas
    close_without_error(canvas)
