"""The OpenGL objects of one canvas, and the draw call of a frame."""

import re

import numpy as np

from glyphfx.atlas.store import Atlas
from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.camera import Camera
from glyphfx.backends.gl.isolation import Isolator
from glyphfx.backends.gl.program import ALL_FEATURES, Program
from glyphfx.backends.gl.state import drawing_state
from glyphfx.batching.builder import builder, with_draw_list
from glyphfx.batching.recording import Recording
from glyphfx.limits import Limit
from glyphfx.native.library import kernels
from glyphfx.native.memory import Buffer, address
from glyphfx.native.record import rows_of
from glyphfx.native.records.draw_list import DrawList, Isolation
from glyphfx.native.records.gl import GROUP_TEXELS, MAGNIFIED, RARE, TEXEL, GLTable

_SOFTWARE = re.compile(rb"llvmpipe|softpipe|SwiftShader|Software", re.IGNORECASE)
_LINK_BUDGET = 250_000  # smaller tiles save the GPU work, but past this many links the CPU falls behind
_FEWEST_TILES, _MOST_TILES = 2, 1024  # for each quad


class Renderer:
    """Every method needs the context that it was made in to be current."""

    def __init__(self, gl: Api) -> None:
        self._gl = gl
        self._table = Buffer[int](f"V{TEXEL}", 4096)
        self._patch_starts = Buffer[int](np.int32)
        self._isolator: Isolator | None = None
        most = min(gl.integer(api.MAX_TEXTURE_BUFFER_SIZE), 2**30)
        self._limit = Limit("a frame's data, for this graphics driver's buffer textures,", most, "texels")
        self._uploaded_keys, self._uploaded, self._atlas_capacity = b"", 0, 0

        self._vertex_array = gl.create("VertexArrays")
        self._table_buffer, self._atlas_buffer = gl.create("Buffers"), gl.create("Buffers")
        self._texture_buffers = (
            (api.RGBA32I, self._table_buffer),
            (api.RG32I, self._table_buffer),
            (api.RGBA8, self._atlas_buffer),
        )
        self._textures = [gl.create("Textures") for _ in self._texture_buffers]
        # A GPU skips the branches that a frame never takes, but a software renderer pays for them all.
        # Even a GPU runs fewer pixels at once in a large shader, so the usual frames get a smaller one.
        software = _SOFTWARE.search(gl.GetString(api.RENDERER))
        with drawing_state(gl, (), overlay=False):
            feature_sets = (0,) if software else (ALL_FEATURES & ~RARE, ALL_FEATURES)
            self._programs = [Program(gl, features) for features in feature_sets]

    def draw(self, recording: Recording, camera: Camera) -> None:
        if (transform := camera.view_transform(self._gl.viewport())) is not None:
            recording.magnify(transform)
        with_draw_list(recording, lambda draw_list: self._draw(draw_list, recording, camera))

    def release(self) -> None:
        gl = self._gl
        for program in self._programs:
            gl.DeleteProgram(program.name)
        if self._isolator:
            self._isolator.release()
        for texture in self._textures:
            gl.delete("Textures", texture)
        for buffer in (self._table_buffer, self._atlas_buffer):
            gl.delete("Buffers", buffer)
        gl.delete("VertexArrays", self._vertex_array)

    def _draw(self, draw_list: DrawList, recording: Recording, camera: Camera) -> None:
        gl, magnified = self._gl, recording.view_transform is not None
        table = self._pack(draw_list, camera.matrix is not None, magnified)
        features = table.features | (MAGNIFIED if magnified else 0)
        with drawing_state(gl, self._textures, overlay=camera.matrix is None):
            self._upload_atlas(builder.atlas)
            self._upload_table(table.used)
            gl.BindVertexArray(self._vertex_array)
            program = self._program_with(features)
            self._use(program, camera, features, table)
            if not draw_list.isolation_count:
                gl.DrawArrays(api.TRIANGLES, 0, 6 * (table.used - table.patches) // GROUP_TEXELS)
                return
            self._isolator = self._isolator or Isolator(gl)
            self._use(self._isolator.program, camera, features, table)
            isolations = rows_of(Isolation, np.frombuffer(recording.isolations, Isolation.dtype))
            self._isolator.draw(
                isolations, self._patch_starts.array[: draw_list.group_count + 1].tolist(), program
            )

    def _program_with(self, features: int) -> Program:
        """One that has these features, compiled if need be."""
        program = next((each for each in self._programs if not features & ~each.features), None)
        if program is None:
            old = self._programs[-1]
            program = self._programs[-1] = Program(self._gl, features | old.features)
            self._gl.DeleteProgram(old.name)
        return program

    def _use(self, program: Program, camera: Camera, features: int, table: GLTable) -> None:
        gl, uniforms = self._gl, program.uniforms
        gl.UseProgram(program.name)
        gl.UniformMatrix4fv(uniforms["matrix"], 1, 0, camera.uniform)
        gl.Uniform1i(uniforms["features"], features)
        gl.Uniform1i(uniforms["patches"], table.patches)

    def _pack(self, draw_list: DrawList, seamless: bool, magnified: bool) -> GLTable:
        tiles = min(max(_LINK_BUDGET // draw_list.quad_count, _FEWEST_TILES), _MOST_TILES)
        starts = None
        if draw_list.isolation_count:
            starts = self._patch_starts = self._patch_starts.grown(draw_list.group_count + 1)
        while True:
            room = self._table.capacity
            table = GLTable(
                texels=self._table,
                room=room,
                tiles_per_quad=tiles,
                seamless=seamless,
                magnified=magnified,
                patch_starts=starts,
            )
            if kernels.pack_table(draw_list, table):
                return table
            self._table = self._table.grown(2 * room)

    def _upload_table(self, size: int) -> None:
        gl = self._gl
        gl.BindBuffer(api.ARRAY_BUFFER, self._table_buffer)
        # New storage each time, so that nothing waits for the GPU. Drivers recycle it if sizes repeat.
        size += -size % (1 << max(0, size.bit_length() - 5))
        self._limit.check(2 * size)  # the `links` sampler reads the same buffer in half texels
        gl.BufferData(api.ARRAY_BUFFER, size * TEXEL, self._table.address, api.STREAM_DRAW)
        for unit, (texel, buffer) in enumerate(self._texture_buffers):
            gl.ActiveTexture(api.TEXTURE0 + unit)
            gl.TexBuffer(api.TEXTURE_BUFFER, texel, buffer)

    def _upload_atlas(self, atlas: Atlas) -> None:
        """The GPU's copy has a texel for the four bytes at each even offset of the atlas.

        Between evictions the atlas only grows at its end, so only that end is uploaded.
        """
        gl, keys, stop = self._gl, atlas.fields.array["key"][: atlas.count].tobytes(), atlas.used // 2 - 1
        start = self._uploaded if keys.startswith(self._uploaded_keys) else 0
        if start == stop:
            return
        self._limit.check(stop)
        self._uploaded_keys, self._uploaded = b"", 0  # until the upload is whole
        gl.BindBuffer(api.ARRAY_BUFFER, self._atlas_buffer)
        if not start or stop > self._atlas_capacity:
            start, self._atlas_capacity = 0, min(max(stop + stop // 2, 1 << 20), int(self._limit.most))
            gl.BufferData(api.ARRAY_BUFFER, 4 * self._atlas_capacity, None, api.DYNAMIC_DRAW)
        texels = np.ndarray(stop - start, np.uint32, atlas.texels.array, 2 * start, (2,)).copy()
        gl.BufferSubData(api.ARRAY_BUFFER, 4 * start, texels.nbytes, address(texels))
        self._uploaded_keys, self._uploaded = keys, stop
