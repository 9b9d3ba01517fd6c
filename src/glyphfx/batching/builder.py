"""A recording becomes a draw list, and whatever it lacks is baked on the way."""

import threading
from collections.abc import Callable
from itertools import starmap
from typing import Any

from glyphfx.animation.pose import pose_all
from glyphfx.atlas.store import Atlas
from glyphfx.batching.drawlist import GROUP, PASS, QUAD, SHADE, DrawList
from glyphfx.batching.groups import build
from glyphfx.batching.recording import Recording
from glyphfx.batching.records import CURSOR, FRAME, MISS, pack_view
from glyphfx.batching.supply import supply
from glyphfx.batching.twins import TWINS_SIZE
from glyphfx.kernels.buffer import Buffer, Numbers, address
from glyphfx.kernels.jit import load_kernels
from glyphfx.limits import FRAME_SHAPES
from glyphfx.settings import settings


class _Builder:
    def __init__(self) -> None:
        self.atlas = Atlas(settings.atlas_bytes)
        self._groups, self._passes = Buffer(GROUP), Buffer(PASS)
        self._quads, self._shades, self._misses = Buffer(QUAD), Buffer(SHADE), Buffer(MISS)
        self._cursor, self._twins = Buffer(CURSOR, 1), Buffer("u1", TWINS_SIZE)
        self._frame = Numbers(FRAME)

    def build(self, recording: Recording, poses: tuple[Any, ...]) -> DrawList:
        atlas, frame, groups, passes, quads = self.atlas, self._frame, self._groups, self._passes, self._quads
        atlas.start_frame(settings.atlas_bytes)
        views = bytearray().join(starmap(pack_view, recording.views))
        tables = recording.draws, recording.extras, views, recording.clips, recording.lens, *poses
        draws, *inputs = map(address, tables)
        count, baked = len(recording.sheets), 0.0
        groups.reserve(count)
        while True:
            room = quads.capacity
            frame.write(
                *(draws, count, *inputs),
                *(atlas.index.address, atlas.index.capacity, atlas.fields.address, atlas.frame),
                *(groups.address, passes.address, passes.capacity),
                *(quads.address, self._shades.reserve(room), self._misses.reserve(room), room),
                *(self._cursor.address, self._twins.address),
            )
            fitted = build(frame.address)
            *_, group_count, _, quad_count, shades, misses, left, top, right, bottom, area, deepest = (
                frame.read()
            )
            if fitted and not misses:
                return DrawList(
                    *(atlas, groups.address, passes.address, quads.address, self._shades.address, inputs[2]),
                    *(
                        len(recording.parents),
                        group_count,
                        quad_count,
                        (left, top, right, bottom),
                        area,
                        deepest,
                    ),
                )
            baked = supply(atlas, recording, self._misses.array[:misses].tolist(), baked)
            if room in (quad_count, shades, misses):
                FRAME_SHAPES.check(room + 1)
                quads.reserve(4 * room)
            elif not fitted:
                passes.reserve(4 * passes.capacity)


load_kernels()
_builder = _Builder()
_lock = threading.Lock()


def with_draw_list(recording: Recording, use: Callable[[DrawList], None]) -> None:
    """The list is valid during `use`, which an empty one skips. Threads take turns: all share the atlas."""
    poses = pose_all(recording.moments) if recording.moments else (None,) * 5
    with _lock:
        scene = _builder.build(recording, poses)
        if scene.group_count:
            use(scene)
