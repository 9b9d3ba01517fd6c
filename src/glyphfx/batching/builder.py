"""A recording becomes a draw list, and whatever the atlas lacks is baked on the way."""

from collections.abc import Callable

from glyphfx.atlas.baker import Baker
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
    Distortion,
    DrawList,
    Group,
    Isolation,
    MatteInstance,
    PaintInstance,
    Pass,
    Quad,
)
from glyphfx.native.records.frame import Frame
from glyphfx.settings import settings
from glyphfx.threads import process_lock

_ISOLATION_SIZE = Isolation.dtype.itemsize
_MOST_MISSES = 16_384  # a frame with more mostly repeats itself, so some are baked before the rest are listed


class Builder:
    """It owns the atlas, and the tables that each draw list is written in."""

    def __init__(self) -> None:
        self.resets, self.in_use = 0, False
        self.reset()

    def reset(self) -> None:
        self.resets += 1
        self.atlas = Atlas(settings.atlas_bytes)
        self.baker = Baker(self.atlas)
        self.groups, self.passes = Table(Group), Table(Pass)
        self.quads, self.paints = Table(Quad), Table(PaintInstance)
        self.distortions = Table(Distortion)
        self.mattes = Table(MatteInstance)
        self._misses, self._quad_cache = Table(Miss), Table(CachedQuad, QUAD_CACHE_SLOTS)
        self._last: DrawList | None = None
        """The last frame's, if it had no clips. It serves again until a table moves."""

    def build(self, recording: Recording, frame: Frame) -> DrawList:
        atlas, draw_list, baked = self.atlas, self._last, 0.0
        moved = atlas.start_frame(settings.atlas_bytes)
        if not draw_list or moved or recording.clips or len(recording.batches) > self.groups.capacity:
            self.groups = self.groups.grown(len(recording.batches))
            draw_list = self._new_list(recording)
        while not kernels.build_draw_list(frame, draw_list, atlas.frame):
            miss_count = draw_list.atlas.miss_count
            FRAME_SHAPES.check(shapes := draw_list.dropped + draw_list.quad_count + miss_count)
            if draw_list.overflowed:  # nothing is baked or grown until all the shapes have been counted
                self.passes = self.passes.grown(4 * self.passes.capacity)
            elif self._misses.capacity < min(miss_count, _MOST_MISSES):  # a glyph's layers are baked together
                self._misses = self._misses.grown(min(miss_count, _MOST_MISSES))
            else:
                baked = bake_missing(self.baker, recording, self._misses.array[:miss_count], baked)
                self.quads, self.paints = self.quads.grown(shapes + 1), self.paints.grown(shapes + 1)
                self.distortions = self.distortions.grown(shapes + 1)
                self.mattes = self.mattes.grown(draw_list.matte_count)
                if miss_count > self._misses.capacity:
                    self._misses = self._misses.grown(4 * self._misses.capacity)
            draw_list = self._new_list(recording)
        self._last = None if recording.clips else draw_list
        return draw_list

    def _new_list(self, recording: Recording) -> DrawList:
        return DrawList(
            atlas=self.atlas.tables(self._misses),
            clips=memoryview(recording.clips) if recording.clips else None,
            clip_count=len(recording.scissors) - 1,
            isolations=memoryview(recording.isolations) if recording.isolations else None,
            isolation_count=len(recording.isolations) // _ISOLATION_SIZE,
            groups=self.groups,
            passes=self.passes,
            pass_room=self.passes.capacity,
            quads=self.quads,
            paints=self.paints,
            distortions=self.distortions,
            quad_room=self.quads.capacity,
            mattes=self.mattes,
            matte_room=self.mattes.capacity,
            most_shapes=FRAME_SHAPES.most,
            quad_cache=self._quad_cache,
        )


builder = Builder()
flush_lock = process_lock()


def with_draw_list(
    recording: Recording,
    use: Callable[[DrawList], None],
    even_empty: bool = False,
    frame: Frame | None = None,
) -> None:
    """The list is valid during `use`. Threads take turns: all share the atlas."""
    frame = frame or pack_frame(recording)
    with flush_lock:
        # An interrupt, an error or a fork can stop a flush anywhere, so nothing that it touched is trusted.
        if builder.in_use:
            builder.reset()
        builder.in_use = True
        draw_list = builder.build(recording, frame)
        if draw_list.group_count or even_empty:
            use(draw_list)
        builder.in_use = False
