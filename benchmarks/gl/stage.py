"""The context and framebuffer that every contender draws into."""

from contextlib import contextmanager

import numpy as np
import pyglet
from PIL import Image
from pyglet import gl


class Stage:
    def __init__(self):
        self.window = pyglet.window.Window(64, 64, visible=False)
        self.renderer = gl.gl_info.get_renderer()
        self.software = "llvmpipe" in self.renderer
        self._framebuffer = pyglet.image.Framebuffer()

    def resize(self, size):
        self.size = width, height = size
        self._texture = pyglet.image.Texture.create(width, height)
        self._framebuffer.attach_texture(self._texture)
        self._framebuffer.bind()
        gl.glViewport(0, 0, width, height)
        self.window.projection = pyglet.math.Mat4.orthogonal_projection(0, width, 0, height, -255, 255)

    def clear(self, color=(0, 0, 0, 0)):
        gl.glClearColor(*(part / 255 for part in color))
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glFinish()

    def finish(self):
        gl.glFinish()

    @contextmanager
    def idle_gpu(self):
        """The driver takes every call, and skips what a GPU would do: a query that saw nothing says to."""
        query = gl.GLuint()
        gl.glGenQueries(1, query)
        gl.glBeginQuery(gl.GL_SAMPLES_PASSED, query)
        gl.glEndQuery(gl.GL_SAMPLES_PASSED)
        gl.glFinish()
        gl.glBeginConditionalRender(query, gl.GL_QUERY_WAIT)
        yield
        gl.glEndConditionalRender()
        gl.glDeleteQueries(1, query)

    def read(self):
        width, height = self.size
        pixels = np.empty((height, width, 4), np.uint8)
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return pixels[::-1]

    def picture(self):
        return Image.fromarray(self.read()[..., :3])

    def query(self, kind, draw):
        query, result = gl.GLuint(), gl.GLuint()
        gl.glGenQueries(1, query)
        gl.glBeginQuery(kind, query)
        draw()
        gl.glEndQuery(kind)
        gl.glGetQueryObjectuiv(query, gl.GL_QUERY_RESULT, result)
        gl.glDeleteQueries(1, query)
        return result.value

    def vertices(self, draw):
        """Three for each triangle that a frame draws."""
        return 3 * self.query(gl.GL_PRIMITIVES_GENERATED, draw)
