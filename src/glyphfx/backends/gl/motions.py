"""Puts what the effects do to a text in the store, for the vertex shader to run."""

import numpy as np

from glyphfx.animation.pose import TimeSample
from glyphfx.animation.registry import Effect
from glyphfx.animation.timed_text import TimedText
from glyphfx.animation.vertex_code import VertexCode, vertex_code
from glyphfx.animation.vertex_columns import columns_of
from glyphfx.animation.vertex_times import vertex_times
from glyphfx.backends.gl.store import ResidentStore, motion_between
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.limits import LAST_TIME
from glyphfx.native.records.animation import Op
from glyphfx.native.records.resident import MOTION_TEXELS, TEXEL, Extents, Motion, Scaling

_MOST_GLYPHS = 100  # different ones, in a text that shows only in part


class Motions:
    def __init__(self, store: ResidentStore) -> None:
        self._store = store
        self._watched: set[Effect] = set()

    def forget_outdated(self) -> None:
        """Empties the store once a user's effect reads an outside name that has changed."""
        if self._watched and not all(each.traceable() for each in self._watched):
            self._store.empty()
            self._watched.clear()

    def add(self, key: int, batch: GlyphBatch, sample: TimeSample) -> None:
        """Its code is left out until it is needed, since many texts are gone before they come to rest."""
        store, animation, time, schedule = self._store, sample.animation, sample.time, sample.schedule
        owners, data = [batch, animation, *([schedule] if schedule else [])], b""
        if code := _code_for(batch, sample):
            schedule = animation.still_schedule if time is None else schedule
            text = animation.timed_by(schedule)
            begin, end, stays, fade = text.derived(vertex_times, lambda: vertex_times(animation, schedule))
            motion, stays = motion_between(begin, end), stays if _may_show_in_part(batch) else stays[:0]
            motion.flies = (
                len(stays) > 0 and len(code.traces) == len(animation.steps) and _allows(batch, code.outputs)
            )
            columns: bytes | None = b""
            if motion.flies or key in store or begin <= seconds_of(time) < end:
                columns = self._add_code(motion, code, batch, text)
            if columns is not None:
                motion.stays, motion.stay_count = MOTION_TEXELS + len(columns) // TEXEL, len(stays)
                motion.fade = motion.stays + stays.nbytes // TEXEL if fade else 0
                data = bytes(motion) + columns + stays.tobytes() + (bytes(fade.block.data) if fade else b"")
        span = store.add(data)
        store.enter(key, span[0] or store.no_motion, [span], owners)

    def _add_code(self, motion: Motion, code: VertexCode, batch: GlyphBatch, text: TimedText) -> bytes | None:
        """Fills in a motion, and returns its columns; or None where the store has no room."""
        store, (left, top, right, bottom) = self._store, batch.reach.whole
        motion.code = store.add_shared(code.instructions) if code.length else 1
        motion.clocks = store.add_shared(bytes(code.clocks.block.data))
        if not (motion.code and motion.clocks):
            return None
        columns = text.derived(
            (columns_of, code.instructions), lambda: columns_of(code, text, batch.layout.chars)
        )
        motion.epoch = columns.epoch
        motion.resting = Scaling(**columns.running._asdict(), warps=Op.WARP in code.running)
        motion.flying = Scaling(**columns.in_flight._asdict(), warps=Op.WARP in code.outputs)
        motion.count, motion.stride = code.length, code.words // 4
        motion.plain = not code.fades_apart and code.running.isdisjoint((Op.SET, Op.RAISE))
        motion.ink = Extents(left=left, top=top, right=right, bottom=bottom)
        self._watched.update(code.watched)
        return columns.table.tobytes()


def _code_for(batch: GlyphBatch, sample: TimeSample) -> VertexCode | None:
    """None where batching has a say in what the running effects do to this batch."""
    animation = sample.animation
    own = batch.animation is animation or (batch.animation is None and animation.still)
    if not own or sample.first or sample.stop is not None or animation.style.has_keys or animation.path:
        return None
    code = vertex_code(animation.program)
    if not (code and all(each.traceable() for each in code.watched) and _allows(batch, code.running)):
        return None
    return None if np.count_nonzero(animation.layout.chars["angle"]) else code


def _allows(batch: GlyphBatch, outputs: set[Op]) -> bool:
    """Plates and rules follow several characters at once, `currentcolor` is baked, and order is fixed."""
    plan, ruled = batch.plan, batch.plan.has_marks or len(batch.layout.rules)
    return not (
        (outputs and plan.plates)
        or (ruled and (Op.SHIFT in outputs or Op.WARP in outputs))
        or (Op.PAINT in outputs and plan.follows_current)
        or (Op.FLY in outputs and plan.lifts_reorder)
    )


def _may_show_in_part(batch: GlyphBatch) -> bool:
    """A plate grows with its characters. And all of a resident text is baked at once, which must be brief."""
    return not (batch.plan.plates or batch.long or len(batch.glyph_ids) > _MOST_GLYPHS)


def seconds_of(time: float | None) -> float:
    return min(time or 0.0, LAST_TIME)
