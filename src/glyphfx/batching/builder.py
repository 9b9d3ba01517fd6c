"""A recording becomes a draw list, and whatever the atlas lacks is baked on the way."""

import threading
from collections.abc import Callable

from glyphfx.atlas.store import Atlas
from glyphfx.batching.baking import bake_missing
from glyphfx.batching.frame import pack_frame
from glyphfx.batching.recording import Recording
from glyphfx.limits import FRAME_SHAPES
from glyphfx.native.library import kernels
from glyphfx.native.record import Table
from glyphfx.native.records.atlas import Miss
from glyphfx.native.records.draw_list import (
    QUAD_CACHE_SLOTS,
    CachedQuad,
    DrawList,
    Group,
    PaintInstance,
    Pass,
    Quad,
)
from glyphfx.native.records.frame import Frame
from glyphfx.settings import settings


class Builder:
    """It owns the atlas, and the tables that each draw list is written in."""

    def __init__(self) -> None:
        self.atlas = Atlas(settings.atlas_bytes)
        self.groups, self.passes = Table(Group), Table(Pass)
        self.quads, self.paints = Table(Quad), Table(PaintInstance)
        self._misses, self._quad_cache = Table(Miss), Table(CachedQuad, QUAD_CACHE_SLOTS)

    def build(self, recording: Recording, frame: Frame) -> DrawList:
        self.atlas.start_frame(settings.atlas_bytes)
        self.groups, baked = self.groups.grown(frame.draw_count), 0.0
        while True:
            draw_list = self._empty_list(recording)
            kernels.build_draw_list(frame, draw_list)
            miss_count = draw_list.atlas.miss_count
            if not (miss_count or draw_list.overflowed):
                return draw_list
            baked = bake_missing(self.atlas, recording, self._misses.rows(miss_count), baked)
            if (room := self.quads.capacity) in (draw_list.quad_count, miss_count):
                FRAME_SHAPES.check(room + 1)
                self.quads, self.paints = self.quads.grown(4 * room), self.paints.grown(4 * room)
                self._misses = self._misses.grown(4 * room)
            elif draw_list.overflowed:
                self.passes = self.passes.grown(4 * self.passes.capacity)

    def _empty_list(self, recording: Recording) -> DrawList:
        return DrawList(
            atlas=self.atlas.tables(self._misses),
            clips=memoryview(recording.clips) if recording.clips else None,
            clip_count=len(recording.scissors) - 1,
            groups=self.groups,
            passes=self.passes,
            pass_room=self.passes.capacity,
            quads=self.quads,
            paints=self.paints,
            quad_room=self.quads.capacity,
            quad_cache=self._quad_cache,
        )


builder = Builder()
_lock = threading.Lock()


def with_draw_list(recording: Recording, use: Callable[[DrawList], None]) -> None:
    """The list is valid during `use`, which an empty one skips. Threads take turns: all share the atlas."""
    frame = pack_frame(recording)
    with _lock:
        draw_list = builder.build(recording, frame)
        if draw_list.group_count:
            use(draw_list)
