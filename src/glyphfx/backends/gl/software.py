"""On a software renderer the CPU back end draws, many times sooner than shaders, and its ink is uploaded."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.backends.cpu.renderer import render
from glyphfx.backends.cpu.target import ArrayTarget, Rasterize
from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.camera import Camera
from glyphfx.backends.gl.parts import adds_light, split_after_light
from glyphfx.backends.gl.program import Program
from glyphfx.backends.gl.table import FrameTable
from glyphfx.batching.recording import Recording
from glyphfx.native.library import kernels
from glyphfx.native.records.cpu import PREMULTIPLIED, STRAIGHT, PixelBuffer
from glyphfx.native.records.draw_list import DrawList
from glyphfx.native.records.gl import CELL, GROUP_TEXELS, GLTable
from glyphfx.native.records.resident import TEXEL

_CELL_TEXELS = GROUP_TEXELS + 4 * CELL * CELL // TEXEL
_MOST_PARTS = 100  # each goes through all the draws, so with more of them shaders are sooner


class Rasterizer:
    """It keeps a picture of the viewport's size, which is clear between flushes."""

    def __init__(self, gl: Api, table: FrameTable) -> None:
        self._gl, self._table, self._program = gl, table, Program(gl, "pixels")
        self._picture: NDArray[np.uint8] | None = None

    def draw(self, recording: Recording, camera: Camera) -> bool:
        """For a camera whose units are pixels. False, with nothing drawn, where shaders have to draw."""
        columns, lines = (-(-side // CELL) for side in camera.view[2:])
        texels, parts = columns * lines * _CELL_TEXELS, split_after_light(recording, _MOST_PARTS)
        if texels > self._table.limit.most or not parts:
            return False
        picture, self._picture = self._picture, None  # an interrupt can leave ink on it
        if picture is None or picture.shape != (CELL * lines, CELL * columns, 4):
            picture = np.zeros((CELL * lines, CELL * columns, 4), np.uint8)
        for part in parts:
            # Straight bytes keep the colour of faint ink, but cannot hold light that is added.
            table, straight = self._table.emptied(texels), not adds_light(part)
            render(part, _PackedTarget(picture, STRAIGHT if straight else PREMULTIPLIED, table))
            if table.patch_count:
                self._table.upload(table.used)
                self._program.set(matrix=camera.uniform, straight=straight)
                self._gl.UseProgram(self._program.name)
                self._gl.DrawArrays(api.TRIANGLES, 0, 6 * table.patch_count)
        self._picture = picture
        return True

    def release(self) -> None:
        self._gl.DeleteProgram(self._program.name)


class _PackedTarget(ArrayTarget):
    """What is drawn on it moves into a table."""

    def __init__(self, picture: NDArray[np.uint8], alpha: int, table: GLTable) -> None:
        super().__init__(picture, alpha)
        self._marks, self._table = np.zeros(picture.size // (4 * CELL * CELL), np.uint8), table

    def edit(self, draw: Rasterize, inked: DrawList) -> None:
        def draw_and_pack(draw_list: DrawList, pixels: PixelBuffer) -> None:
            draw(draw_list, pixels)
            kernels.pack_pixels(draw_list, pixels, self._marks, self._table)

        super().edit(draw_and_pack, inked)
