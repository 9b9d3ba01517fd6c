"""The table of one frame: a kernel packs it, and it is uploaded whole."""

from collections.abc import Sequence

import numpy as np

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.program import UNITS
from glyphfx.geometry import PixelEdges
from glyphfx.limits import Limit
from glyphfx.native.library import kernels
from glyphfx.native.memory import Buffer
from glyphfx.native.record import Table
from glyphfx.native.records.draw_list import DrawList
from glyphfx.native.records.gl import FieldPlaces, GLTable, Round
from glyphfx.native.records.resident import TEXEL, Lookup

_LINK_BUDGET = 250_000  # smaller tiles save the GPU work, but past this many links the CPU falls behind
_FEWEST_TILES, _MOST_TILES = 2, 1024  # for each quad


class FrameTable:
    def __init__(self, gl: Api, most: int) -> None:
        self._gl, self._table = gl, self._with_room(4096, 256)
        # The `links` sampler reads the same buffer in half texels.
        self.limit = Limit("what one pixel shows, for this graphics driver,", most // 2, "texels of data")
        self.buffer = gl.create("Buffers")
        self.textures = {"table": gl.create("Textures"), "links": gl.create("Textures")}

    def pack(
        self, draw_list: DrawList, places: FieldPlaces, view: Lookup, draw_count: int,
        window: PixelEdges, seamless: bool, magnified: bool,
    ) -> GLTable:  # fmt: skip
        if draw_count >= self._rounds.capacity:
            self._table = self._with_room(self._texels.capacity, 2 * draw_count)
        while True:
            table = self._table
            table.left, table.top, table.right, table.bottom = window
            table.draw_count, table.seamless, table.magnified = draw_count, seamless, magnified
            if quads := draw_list.quad_count:
                table.tiles_per_quad = min(max(_LINK_BUDGET // quads, _FEWEST_TILES), _MOST_TILES)
            if kernels.pack_table(draw_list, places, view, table):
                return table
            self._table = self._with_room(2 * self._texels.capacity, self._rounds.capacity)

    def emptied(self, texels: int) -> GLTable:
        """The table with no patches, and with at least this much room."""
        if texels > self._texels.capacity:
            self._table = self._with_room(1 << texels.bit_length(), self._rounds.capacity)
        self._table.patch_count = 0
        return self._table

    def release(self) -> None:
        self._gl.delete("Buffers", self.buffer)
        for texture in self.textures.values():
            self._gl.delete("Textures", texture)

    def upload(self, size: int) -> None:
        gl = self._gl
        gl.BindBuffer(api.ARRAY_BUFFER, self.buffer)
        # New storage each time, so that nothing waits for the GPU. Drivers recycle it if sizes repeat.
        size += -size % (1 << max(0, size.bit_length() - 5))
        gl.BufferData(api.ARRAY_BUFFER, size * TEXEL, self._texels.address, api.STREAM_DRAW)
        for sampler, texel in ("table", api.RGBA32I), ("links", api.RG32I):
            gl.ActiveTexture(api.TEXTURE0 + UNITS[sampler])
            gl.TexBuffer(api.TEXTURE_BUFFER, texel, self.buffer)

    def _with_room(self, texels: int, draws: int) -> GLTable:
        self._texels, self._rounds = Buffer[int](f"V{TEXEL}", texels), Table(Round, draws)
        self.rounds: Sequence[Round] = (Round * draws).from_buffer(self._rounds.bytes)  # type: ignore[operator, attr-defined]
        return GLTable(
            texels=self._texels, room=texels, rounds=self._rounds, patch_starts=Buffer(np.int32, draws)
        )
