"""The passes of plain draws are drawn in a scratch target, as instanced quads."""

import ctypes

import numpy as np

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.program import UNITS, Program
from glyphfx.backends.gl.state import keep_blending
from glyphfx.backends.gl.target import Target
from glyphfx.native.memory import address
from glyphfx.native.records.gl import CHUNK, Round

_CLEAR = (ctypes.c_float * 4)()
_MOST_UNUSED = 8  # times the area in use


class Planes:
    """Making it needs the canvas's vertex array to be bound."""

    def __init__(self, gl: Api) -> None:
        self._gl, self.largest = gl, gl.integer(api.MAX_TEXTURE_SIZE)
        self._program, self.target = Program(gl, "planes"), Target(gl, UNITS["scratch"], api.RGBA8)
        # Front to back, each quad takes what coverage those before it have left.
        keep_blending(self.target.bound, (api.SRC_ALPHA_SATURATE, api.ONE, api.ONE, api.ONE))
        self.target.bound.keep("Scissor", reads=[api.SCISSOR_BOX])
        if gl.has_extension(b"GL_ARB_clip_control"):
            names = api.CLIP_ORIGIN, api.CLIP_DEPTH_MODE
            self.target.bound.keep("ClipControl", reads=names, to=[api.LOWER_LEFT, api.NEGATIVE_ONE_TO_ONE])
        self.target.bound.switch(api.PRIMITIVE_RESTART, False)
        self._indices = gl.create("Buffers")
        indices = (4 * np.arange(CHUNK)[:, None] + [0, 1, 2, 2, 1, 3]).astype(np.uint16)
        gl.BindBuffer(api.ELEMENT_ARRAY_BUFFER, self._indices)
        gl.BufferData(api.ELEMENT_ARRAY_BUFFER, indices.nbytes, address(indices), api.STATIC_DRAW)

    def draw(self, each: Round, stop: int, snaps: bool) -> None:
        """Clears the target, and draws a round's chunks in it, up to `stop`."""
        gl, target, first, width, height = self._gl, self.target, each.first_chunk, each.width, each.height
        if target.size[0] < width or target.size[1] < height:
            target.resize(*map(max, target.size, map(_side_for, (width, height))))
        with target.bound:
            gl.Viewport(0, 0, *target.size)  # all of it, so that the uniform seldom changes
            self._clear(width, height)
            self._program.set(viewport=target.size, chunks=first, snaps=snaps)
            gl.UseProgram(self._program.name)
            gl.DrawElementsInstanced(api.TRIANGLES, 6 * CHUNK, api.UNSIGNED_SHORT, None, stop - first)

    def release(self) -> None:
        self._gl.DeleteProgram(self._program.name)
        self._gl.delete("Buffers", self._indices)
        self.target.release()

    def _clear(self, width: int, height: int) -> None:
        """So much of the target. A GPU clears all of one almost for nothing, unless it is far larger."""
        gl, size = self._gl, self.target.size
        if size[0] * size[1] > _MOST_UNUSED * width * height:
            gl.Enable(api.SCISSOR_TEST)
            gl.Scissor(0, 0, width, height)
        gl.ClearBufferfv(api.COLOR, 0, _CLEAR)


def _side_for(length: int) -> int:
    return 1 << (length - 1).bit_length()
