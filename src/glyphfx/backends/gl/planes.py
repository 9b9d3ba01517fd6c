"""The passes of plain draws are drawn in a scratch target, as instanced quads."""

import ctypes

import numpy as np

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.cells import Cells
from glyphfx.backends.gl.program import UNITS, Program
from glyphfx.backends.gl.state import keep_blending, keep_clip_control
from glyphfx.backends.gl.target import Target, side_for
from glyphfx.native.memory import address
from glyphfx.native.records.gl import CHUNK, Round

_CLEAR = (ctypes.c_float * 4)()
_MOST_UNUSED = 8  # times the area in use


class Planes:
    """Making it needs the canvas's vertex array to be bound."""

    def __init__(self, gl: Api) -> None:
        self._gl, self.largest = gl, gl.integer(api.MAX_TEXTURE_SIZE)
        self._program, self.target = Program(gl, "planes"), Target(gl, UNITS["scratch"], api.RGBA8)
        self.cells = Cells(gl)
        # Front to back, each quad takes what coverage those before it have left.
        keep_blending(self.target.bound, (api.SRC_ALPHA_SATURATE, api.ONE, api.ONE, api.ONE))
        self.target.bound.keep("Scissor", reads=[api.SCISSOR_BOX])
        keep_clip_control(gl, self.target.bound)
        self._indices = gl.create("Buffers")
        indices = (4 * np.arange(CHUNK)[:, None] + [0, 1, 2, 2, 1, 3]).astype(np.uint16)
        gl.BindBuffer(api.ELEMENT_ARRAY_BUFFER, self._indices)
        gl.BufferData(api.ELEMENT_ARRAY_BUFFER, indices.nbytes, address(indices), api.STATIC_DRAW)

    def prime(self) -> None:
        self.target.resize(1, 1)
        with self.target.bound:
            self.cells.prime()
            self._program.prime()

    def draw(self, each: Round, after: Round, snaps: bool, cell_features: int) -> None:
        """Clears the target, and draws a round's chunks in it."""
        target, size = self.target, (each.width, each.height)
        if target.size[0] < size[0] or target.size[1] < size[1]:
            target.resize(*map(max, target.size, map(side_for, size)))
        with target.bound:
            self._gl.Viewport(0, 0, *target.size)  # all of it, so that the uniform seldom changes
            self._clear(*size)
            if (first := each.first_chunk) < (stop := after.first_chunk):
                self._program.set(viewport=target.size, chunks=first, snaps=snaps)
                self._draw_chunks(self._program, stop - first)
            if (first := each.first_cell_chunk) < (stop := after.first_cell_chunk):
                (program := self.cells.program_with(cell_features)).set(viewport=target.size, chunks=first)
                self._draw_chunks(program, stop - first)

    def release(self) -> None:
        self._gl.DeleteProgram(self._program.name)
        self._gl.delete("Buffers", self._indices)
        self.target.release()
        self.cells.release()

    def _draw_chunks(self, program: Program, count: int) -> None:
        self._gl.UseProgram(program.name)
        self._gl.DrawElementsInstanced(api.TRIANGLES, 6 * CHUNK, api.UNSIGNED_SHORT, None, count)

    def _clear(self, width: int, height: int) -> None:
        """So much of the target. A GPU clears all of one almost for nothing, unless it is far larger."""
        gl, size = self._gl, self.target.size
        if size[0] * size[1] > _MOST_UNUSED * width * height:
            gl.Enable(api.SCISSOR_TEST)
            gl.Scissor(0, 0, width, height)
        gl.ClearBufferfv(api.COLOR, 0, _CLEAR)
