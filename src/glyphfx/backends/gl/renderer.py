"""The OpenGL objects of one canvas, and the steps of a flush."""

import re
from typing import NamedTuple

import numpy as np

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.camera import Camera, affine_part
from glyphfx.backends.gl.isolation import Isolator
from glyphfx.backends.gl.planes import Planes
from glyphfx.backends.gl.program import ALL_FEATURES, UNITS, Program
from glyphfx.backends.gl.residents import Residents
from glyphfx.backends.gl.software import Rasterizer
from glyphfx.backends.gl.state import drawing_state, enable_first_attribute
from glyphfx.backends.gl.store import ResidentStore
from glyphfx.backends.gl.table import FrameTable
from glyphfx.backends.gl.textures import Textures
from glyphfx.batching.builder import builder, with_draw_list
from glyphfx.batching.recording import Recording
from glyphfx.geometry import PixelEdges
from glyphfx.native.record import rows_of
from glyphfx.native.records.draw_list import DrawList, Isolation
from glyphfx.native.records.gl import MAGNIFIED, OBLIQUE, PLANED, RARE, WITHOUT_TILES, GLTable
from glyphfx.native.records.resident import Lookup

_SOFTWARE = re.compile(rb"llvmpipe|softpipe|SwiftShader|Software|Basic Render Driver", re.IGNORECASE)
_FEATURE_SETS = PLANED, WITHOUT_TILES, ALL_FEATURES & ~RARE, ALL_FEATURES
"""A GPU runs fewer pixels at once in a large shader, so the usual frames get smaller ones."""
_NO_PLANES = Lookup.from_buffer(bytearray(Lookup.dtype.itemsize))
_NO_GROUPS = DrawList.from_buffer(bytearray(DrawList.dtype.itemsize))


class _Flush(NamedTuple):
    recording: Recording
    camera: Camera
    viewport: list[int]
    lookup: Lookup


class Renderer:
    """Every method needs the context that it was made in to be current."""

    def __init__(self, gl: Api) -> None:
        self._gl, self._vertex_array = gl, gl.create("VertexArrays")
        software = bool(_SOFTWARE.search(gl.GetString(api.RENDERER)))
        most = min(gl.integer(api.MAX_TEXTURE_BUFFER_SIZE), 2**30)
        self._table, self._textures = FrameTable(gl, most), Textures(gl)
        self._state = state = drawing_state(gl, self._vertex_array)
        self._viewport_at = state.keep("Viewport", reads=[api.VIEWPORT])
        for sampler, texture in self._table.textures.items():
            state.bind_texture(UNITS[sampler], api.TEXTURE_BUFFER, texture)
        for pages in self._textures.pages:
            state.bind_texture(pages.unit, api.TEXTURE_2D_ARRAY, pages.texture)
        self._unfinished = False
        with state:
            if not gl.is_core():
                enable_first_attribute(gl, self._table.buffer)
            self._textures.empty()
            self._programs = [Program(gl, "patches", each) for each in (() if software else _FEATURE_SETS)]
            self._isolator = Isolator(gl)
            self._rasterizer = Rasterizer(gl, self._table) if software else None
            # A software renderer pays for each pixel that it fills, and would fill twice as many with planes.
            self._planes = None if software else Planes(gl)
        self._residents = None
        if self._planes:
            self._residents = Residents(ResidentStore(gl, most), self._textures, self._planes)
            state.bind_texture(UNITS["store"], api.TEXTURE_BUFFER, self._residents.store.texture)
            state.bind_texture(UNITS["scratch"], api.TEXTURE_2D, self._planes.target.texture)
            state.bind_texture(UNITS["poses"], api.TEXTURE_2D_ARRAY, self._planes.cells.poses.texture)
            with state:
                self._prime(self._planes, self._residents.store)

    def draw(self, recording: Recording, camera: Camera) -> None:
        with self._state:
            viewport = self._state.values[self._viewport_at : self._viewport_at + 4].tolist()
            if (transform := camera.view_transform((viewport[2], viewport[3]))) is not None:
                recording.magnify(transform)
            if camera.matrix is None:
                self._gl.Disable(api.DEPTH_TEST)
            if self._rasterizer and transform is None and self._rasterizer.draw(recording, camera):
                return
            if self._unfinished:  # an interrupt or an error can stop a flush anywhere
                self._forget(beyond_budget=False)
            self._unfinished, again = True, False
            while not self._flush(recording, camera, viewport):
                self._forget(beyond_budget=again)
                again = True
            self._unfinished = False

    def release(self) -> None:
        gl = self._gl
        for program in self._programs:
            gl.DeleteProgram(program.name)
        for part in (
            self._isolator,
            self._rasterizer,
            self._table,
            self._textures,
            self._planes,
            self._residents and self._residents.store,
        ):
            if part:
                part.release()
        gl.delete("VertexArrays", self._vertex_array)

    def _prime(self, planes: Planes, store: ResidentStore) -> None:
        """Each program draws nothing, in the target and with the kinds of texture that it will have."""
        self._table.upload(self._table.emptied(0).room)
        store.upload()
        planes.prime()
        if self._gl.CheckFramebufferStatus(api.DRAW_FRAMEBUFFER) == api.FRAMEBUFFER_COMPLETE:
            for program in *self._programs, self._isolator.program:
                program.prime()

    def _forget(self, beyond_budget: bool) -> None:
        self._textures.empty(beyond_budget)
        if self._residents:
            self._residents.store.empty()

    def _flush(self, recording: Recording, camera: Camera, viewport: list[int]) -> bool:
        """False, with nothing drawn, if the textures ran out of room."""
        residents, streamed = self._residents, recording
        lookup = residents.lookup_for(recording, viewport[2], viewport[3]) if residents else None
        flush, window = _Flush(recording, camera, viewport, lookup or _NO_PLANES), recording.scissors[0]
        if residents and lookup:
            if not residents.find(recording, lookup):
                return False
            if not (lookup.streamed_count or recording.clips):
                return self._draw(flush, _NO_GROUPS, window)
            streamed = residents.streamed_part(recording, lookup)
        fitted: list[bool] = []
        with_draw_list(streamed, lambda each: fitted.append(self._draw(flush, each, window)), even_empty=True)
        return fitted[0]

    def _draw(self, flush: _Flush, draw_list: DrawList, window: PixelEdges) -> bool:
        """What lies in a window of the canvas. One that is too much for the driver is drawn in halves."""
        recording, camera, _, lookup = flush
        seamless, magnified = camera.turns, recording.view_transform is not None
        while True:
            places = self._textures.places_for(builder.atlas)
            table = self._table.pack(
                draw_list, places, lookup, len(recording.batches), window, seamless, magnified
            )
            if not places.lacks:
                break
            if not self._textures.add_lacking(builder.atlas):
                return False
        if table.used > self._table.limit.most:
            if not (halves := _halves(window)):
                self._table.limit.check(table.used)
            return all(self._draw(flush, draw_list, half) for half in halves)
        if table.patch_count:
            self._table.upload(table.used)
            self._submit(flush, table)
        return True

    def _submit(self, flush: _Flush, table: GLTable) -> None:
        gl, (recording, camera, viewport, lookup) = self._gl, flush
        features = table.features
        if view := recording.view_transform:
            features |= MAGNIFIED if affine_part(view) else MAGNIFIED | OBLIQUE
        program = self._program_with(features)
        rounds, done = self._table.rounds, 0
        for each in (program, self._isolator.program) if recording.isolations else (program,):
            each.set(
                matrix=camera.uniform,
                viewport=(viewport[2], viewport[3]),
                features=features,
                patches=table.patches,
            )

        if self._planes and table.pose_chunk_count:
            self._planes.cells.pose(table, lookup.pose_count, not table.magnified)

        def draw_patches(first: int, stop: int) -> None:
            nonlocal done
            while first < stop:
                if self._planes and first >= rounds[done].first_patch:
                    self._planes.draw(
                        rounds[done], rounds[done + 1], not table.magnified, lookup.cell_features
                    )
                    done += 1
                end = min(stop, rounds[done].first_patch)
                gl.UseProgram(program.name)
                gl.DrawArrays(api.TRIANGLES, 6 * first, 6 * (end - first))
                first = end

        if recording.isolations:
            isolations = rows_of(Isolation, np.frombuffer(recording.isolations, Isolation.dtype))
            self._isolator.draw(isolations, table.patch_count, viewport, draw_patches)
        else:
            draw_patches(0, table.patch_count)

    def _program_with(self, features: int) -> Program:
        """A software renderer pays for every branch, so it compiles only the features that it has met."""
        for program in self._programs:
            if not features & ~program.features:
                return program
        if self._programs:
            features |= (old := self._programs.pop()).features
            self._gl.DeleteProgram(old.name)
        self._programs.append(Program(self._gl, "patches", features))
        return self._programs[-1]


def _halves(window: PixelEdges) -> list[PixelEdges]:
    left, top, right, bottom = window
    x, y = (left + right) // 2, (top + bottom) // 2
    if right - left > bottom - top:
        return [(left, top, x, bottom), (x, top, right, bottom)] if x > left else []
    return [(left, top, right, y), (left, y, right, bottom)] if y > top else []
