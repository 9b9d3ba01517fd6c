"""For texts that planes cannot hold: one call poses their quads, and another merges them cell by cell."""

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.program import ALL_FEATURES, UNITS, Program
from glyphfx.backends.gl.state import keep_clip_control
from glyphfx.backends.gl.target import LayeredTarget, side_for
from glyphfx.native.records.cells import POSE_LAYERS, POSE_WIDTH
from glyphfx.native.records.gl import CHUNK, MAGNIFIED, OBLIQUE, POSED, RARE, GLTable

_EVERY = ALL_FEATURES & ~(MAGNIFIED | OBLIQUE) | POSED
_MOST_ROWS = 2048


class Cells:
    def __init__(self, gl: Api) -> None:
        self._gl, self._poser = gl, Program(gl, "poses")
        self._usual, self._every = (
            Program(gl, "cells", each, quads="store") for each in (_EVERY & ~RARE, _EVERY)
        )
        self.room = POSE_WIDTH * min(gl.integer(api.MAX_TEXTURE_SIZE), _MOST_ROWS)
        """For the poses of one flush."""
        self.poses = LayeredTarget(gl, UNITS["poses"], POSE_LAYERS)
        keep_clip_control(gl, self.poses.bound)
        self.poses.bound.switch(api.PROGRAM_POINT_SIZE, True)
        if not gl.is_core():
            self.poses.bound.switch(api.POINT_SMOOTH, False)

    def prime(self) -> None:
        """The planes' target must be bound."""
        self.poses.resize(POSE_WIDTH, 1)
        with self.poses.bound:
            self._poser.prime(api.POINTS)
        self._usual.prime()
        self._every.prime()

    def pose(self, table: GLTable, count: int, snaps: bool) -> None:
        """Each quad is a point, which leaves its pose in a texel of each layer."""
        gl, rows = self._gl, -(-count // POSE_WIDTH)
        if self.poses.size[1] < rows:
            self.poses.resize(POSE_WIDTH, side_for(rows))
        with self.poses.bound:
            gl.Viewport(0, 0, *self.poses.size)
            self._poser.set(viewport=self.poses.size, chunks=table.pose_chunks, snaps=snaps)
            gl.UseProgram(self._poser.name)
            gl.DrawArrays(api.POINTS, 0, CHUNK * table.pose_chunk_count)

    def program_with(self, features: int) -> Program:
        return self._every if features & RARE else self._usual

    def release(self) -> None:
        for program in self._poser, self._usual, self._every:
            self._gl.DeleteProgram(program.name)
        self.poses.release()
