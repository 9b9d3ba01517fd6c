"""The passes of plain draws are drawn in a scratch target, as instanced quads."""

import ctypes

import numpy as np

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.program import UNITS, Program
from glyphfx.backends.gl.state import keep_blending
from glyphfx.backends.gl.target import Target
from glyphfx.native.memory import address
from glyphfx.native.records.gl import CHUNK

_CLEAR = (ctypes.c_float * 4)()


class Planes:
    """Making it needs the canvas's vertex array to be bound."""

    def __init__(self, gl: Api) -> None:
        self._gl, self.largest = gl, gl.integer(api.MAX_TEXTURE_SIZE)
        self._program, self.target = Program(gl, "planes"), Target(gl, UNITS["scratch"], api.RGBA8)
        # Front to back, each quad takes what coverage those before it have left.
        keep_blending(self.target.bound, (api.SRC_ALPHA_SATURATE, api.ONE, api.ONE, api.ONE))
        self.target.bound.keep("Scissor", reads=[api.SCISSOR_BOX])
        self.target.bound.switch(api.SCISSOR_TEST, True)
        self.target.bound.switch(api.PRIMITIVE_RESTART, False)
        self._indices = gl.create("Buffers")
        indices = (4 * np.arange(CHUNK)[:, None] + [0, 1, 2, 2, 1, 3]).astype(np.uint16)
        gl.BindBuffer(api.ELEMENT_ARRAY_BUFFER, self._indices)
        gl.BufferData(api.ELEMENT_ARRAY_BUFFER, indices.nbytes, address(indices), api.STATIC_DRAW)

    def draw(self, first: int, stop: int, width: int, height: int, snaps: bool) -> None:
        """Clears so much of the target, and draws these chunks in it."""
        gl, target = self._gl, self.target
        if target.size[0] != width or target.size[1] < height:
            target.resize(width, max(256, 1 << (height - 1).bit_length()))
        with target.bound:
            gl.Viewport(0, 0, width, height)
            self._clear(width, height)
            self._program.set(viewport=(width, height), chunks=first, snaps=snaps)
            gl.UseProgram(self._program.name)
            gl.DrawElementsInstanced(api.TRIANGLES, 6 * CHUNK, api.UNSIGNED_SHORT, None, stop - first)

    def release(self) -> None:
        self._gl.DeleteProgram(self._program.name)
        self._gl.delete("Buffers", self._indices)
        self.target.release()

    def _clear(self, width: int, height: int) -> None:
        self._gl.Scissor(0, 0, width, height)
        self._gl.ClearBufferfv(api.COLOR, 0, _CLEAR)
