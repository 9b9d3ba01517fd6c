"""The OpenGL objects of one canvas, and the one draw call of a frame."""

import re

import numpy as np

from glyphfx.atlas.store import Atlas
from glyphfx.batching.builder import with_draw_list
from glyphfx.batching.drawlist import DrawList
from glyphfx.batching.recording import Recording
from glyphfx.gl import api
from glyphfx.gl.api import Api
from glyphfx.gl.camera import Camera
from glyphfx.gl.packing import pack
from glyphfx.gl.program import ALL_FEATURES, Program
from glyphfx.gl.records import GROUP_TEXELS, JOB, MAGNIFIED, RARE, TEXEL
from glyphfx.gl.state import borrowed
from glyphfx.kernels.buffer import Buffer, Numbers, address
from glyphfx.kernels.jit import load_kernels
from glyphfx.limits import Limit

_SOFTWARE = re.compile(rb"llvmpipe|softpipe|SwiftShader|Software", re.IGNORECASE)
_LINKS = 250_000  # smaller tiles save the GPU work, until a frame has so many that the CPU falls behind
_FEWEST_TILES, _MOST_TILES = 2, 1024  # for each quad

load_kernels()


class Renderer:
    """Every method needs the context that it was made in to be current."""

    def __init__(self, gl: Api) -> None:
        self._gl = gl
        self._job, self._table = Numbers(JOB), Buffer(f"V{TEXEL}", 4096)
        most = min(gl.integer(api.MAX_TEXTURE_BUFFER_SIZE), 2**30)
        self._limit = Limit("a frame's data, for this graphics driver's buffer textures,", most, "texels")
        self._keys, self._uploaded, self._room = b"", 0, 0

        self._vertices = gl.create("VertexArrays")
        self._table_buffer, self._atlas_buffer = gl.create("Buffers"), gl.create("Buffers")
        self._views = (
            (api.RGBA32I, self._table_buffer),
            (api.RG32I, self._table_buffer),
            (api.RGBA8, self._atlas_buffer),
        )
        self._textures = [gl.create("Textures") for _ in self._views]
        # A GPU skips the branches that a frame never takes, but a software renderer pays for them all.
        # Even a GPU runs fewer pixels at once in a large shader, so the usual frames get a smaller one.
        software = _SOFTWARE.search(gl.GetString(api.RENDERER))
        with borrowed(gl, (), overlay=False):
            sets = (0,) if software else (ALL_FEATURES & ~RARE, ALL_FEATURES)
            self._programs = [Program(gl, features) for features in sets]

    def draw(self, recording: Recording, camera: Camera) -> None:
        if (lens := camera.lens(self._gl.viewport())) is not None:
            recording.magnify(lens)
        with_draw_list(recording, lambda scene: self._draw(scene, camera, lens is not None))

    def release(self) -> None:
        gl = self._gl
        for program in self._programs:
            gl.DeleteProgram(program.name)
        for texture in self._textures:
            gl.delete("Textures", texture)
        for buffer in (self._table_buffer, self._atlas_buffer):
            gl.delete("Buffers", buffer)
        gl.delete("VertexArrays", self._vertices)

    def _draw(self, scene: DrawList, camera: Camera, magnified: bool) -> None:
        gl = self._gl
        *_, patches, size, features = self._pack(scene, camera.matrix is not None, magnified)
        features |= MAGNIFIED if magnified else 0
        with borrowed(gl, self._textures, overlay=camera.matrix is None):
            self._upload_atlas(scene.atlas)
            self._upload_table(size)
            uniforms = self._use_program(features)
            gl.UniformMatrix4fv(uniforms["matrix"], 1, 0, camera.uniform)
            gl.Uniform1i(uniforms["features"], features)
            gl.Uniform1i(uniforms["patches"], patches)
            gl.BindVertexArray(self._vertices)
            gl.DrawArrays(api.TRIANGLES, 0, 6 * (size - patches) // GROUP_TEXELS)

    def _use_program(self, features: int) -> dict[str, int]:
        program = next((each for each in self._programs if not features & ~each.features), None)
        if program is None:
            old = self._programs[-1]
            program = self._programs[-1] = Program(self._gl, features | old.features)
            self._gl.DeleteProgram(old.name)
        self._gl.UseProgram(program.name)
        return program.uniforms

    def _pack(self, scene: DrawList, seamless: bool, magnified: bool) -> tuple[int, ...]:
        """Fills the table, and returns the finished JOB."""
        job, table = self._job, self._table
        tiles = min(max(_LINKS // scene.quad_count, _FEWEST_TILES), _MOST_TILES)
        while True:
            job.write(
                *(scene.groups, scene.group_count, scene.passes, scene.quads, scene.shades),
                *(scene.clips, scene.clip_count, scene.atlas.fields.address),
                *(table.address, table.capacity, tiles, seamless, magnified),
            )
            if pack(job.address):
                return job.read()
            table.reserve(2 * table.capacity)

    def _upload_table(self, size: int) -> None:
        gl = self._gl
        gl.BindBuffer(api.ARRAY_BUFFER, self._table_buffer)
        # New storage each time, so that nothing waits for the GPU. Drivers recycle it if sizes repeat.
        size += -size % (1 << max(0, size.bit_length() - 5))
        self._limit.check(2 * size)  # as links
        gl.BufferData(api.ARRAY_BUFFER, size * TEXEL, self._table.address, api.STREAM_DRAW)
        for unit, (texel, buffer) in enumerate(self._views):
            gl.ActiveTexture(api.TEXTURE0 + unit)
            gl.TexBuffer(api.TEXTURE_BUFFER, texel, buffer)

    def _upload_atlas(self, atlas: Atlas) -> None:
        """The buffer has a texel for the four bytes at each even offset of the atlas.

        That only ever grows at its end, until it evicts.
        """
        gl, keys, stop = self._gl, atlas.fields.array["key"][: atlas.count].tobytes(), atlas.used // 2 - 1
        start = self._uploaded if keys.startswith(self._keys) else 0
        if start == stop:
            return
        self._limit.check(stop)
        gl.BindBuffer(api.ARRAY_BUFFER, self._atlas_buffer)
        if not start or stop > self._room:
            start, self._room = 0, min(max(stop + stop // 2, 1 << 20), int(self._limit.most))
            gl.BufferData(api.ARRAY_BUFFER, 4 * self._room, None, api.DYNAMIC_DRAW)
        texels = np.ndarray(stop - start, np.uint32, atlas.texels.array, 2 * start, (2,)).copy()
        gl.BufferSubData(api.ARRAY_BUFFER, 4 * start, texels.nbytes, address(texels))
        self._keys, self._uploaded = keys, stop
