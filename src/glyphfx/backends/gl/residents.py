"""Finds resident texts. A text becomes one at its first draw, so that every frame of it is drawn alike."""

from array import array
from itertools import repeat

import numpy as np

from glyphfx.animation.pose import TimeSample, TimeSamples
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.backends.gl.camera import affine_part
from glyphfx.backends.gl.grids import add_grids
from glyphfx.backends.gl.motions import Motions, seconds_of
from glyphfx.backends.gl.parts import with_only, without_draws
from glyphfx.backends.gl.planes import Planes
from glyphfx.backends.gl.store import ResidentStore
from glyphfx.backends.gl.textures import Textures
from glyphfx.backends.gl.variants import Variant, add_variants
from glyphfx.batching.frame import NO_OPTIONS, option_row, plain_frame, scissor_table
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.recording import DrawItem, Recording
from glyphfx.limits import FRAME_SHAPES
from glyphfx.native.library import kernels
from glyphfx.native.memory import BlockList, Buffer
from glyphfx.native.record import Table, constructor, copy_of
from glyphfx.native.records.animation import BLOCK
from glyphfx.native.records.draw_list import Bounds
from glyphfx.native.records.frame import Draw, DrawOptions, Frame
from glyphfx.native.records.resident import (
    MOTION,
    FoundText,
    Lookup,
    Need,
    PlacedText,
)
from glyphfx.native.records.vertex_code import MOST_REGISTERS
from glyphfx.style.image_cache import image_cache

_PLAIN = bytes(DrawOptions())
_new_frame = constructor(Frame, "draws", "draw_count", "batches", "options", "scissors", "pose_starts")
_LEAST_WIDTH, _MOST_HEIGHT = 2048, 4096  # of the scratch target
_Posed = dict[int, TimeSample | TimeSamples]
"""By the number of the first pose."""


class Residents:
    def __init__(self, store: ResidentStore, textures: Textures, planes: Planes) -> None:
        self.store, self._textures, self._largest = store, textures, planes.largest
        self._pose_room = planes.cells.room
        self._motions = Motions(store)
        self._texts, self._needs, self._streamed = Table(PlacedText), Table(Need), Buffer[int](np.bool_)
        self._found, self._sought = Table(FoundText), Buffer[int](np.int32)
        self._registers = Buffer[float](float, MOST_REGISTERS * BLOCK)
        self._batches: list[GlyphBatch] = []
        """The last flush's, which the next mostly has again. Being kept, they keep their addresses."""
        self._blocks = BlockList([])
        self._view: tuple[bytes, int, int, int] | None = None
        self._lookup: Lookup | None = None

    def lookup_for(self, recording: Recording, width: int, height: int) -> Lookup | None:
        """For a viewport of this size. None where planes cannot follow the view."""
        if (room := len(recording.batches)) > self._texts.capacity:
            self._texts, self._needs = self._texts.grown(room), self._needs.grown(room)
            self._found, self._sought = self._found.grown(room), self._sought.grown(room)
            self._streamed = self._streamed.grown(room)
        transform = recording.view_transform
        if (view := (bytes(transform or b""), width, height, self._texts.capacity)) != self._view:
            to_pixels = affine_part(transform) if transform else {}
            self._view, self._lookup = view, None if to_pixels is None else Lookup(
                **to_pixels, snaps=not transform, viewport=Bounds(right=width, bottom=height),
                scratch_width=min(max(_LEAST_WIDTH, width + -width % 512), self._largest),
                scratch_height=min(_MOST_HEIGHT, self._largest), pose_room=self._pose_room,
                registers=self._registers, found=self._found, sought=self._sought,
                texts=self._texts, needs=self._needs, streamed=self._streamed,
            )  # fmt: skip
        return self._lookup

    def find(self, recording: Recording, lookup: Lookup) -> bool:
        """Fills in the lookup. False if the textures have no room."""
        store = self.store
        store.start_flush()
        if recording.items:
            self._motions.forget_outdated()
        if recording.batches != self._batches:
            self._batches, self._blocks = recording.batches, BlockList(recording.batches)
        frame, posed = _unposed_frame(recording, self._blocks)
        while True:
            kernels.find_texts(frame, store.tables, lookup)
            FRAME_SHAPES.check(lookup.quad_count)
            if not lookup.need_count:
                store.upload()
                return True
            if not self._add_needs(recording, frame, posed, lookup.need_count):
                return False

    def streamed_part(self, recording: Recording, lookup: Lookup) -> Recording:
        """What batching has to draw, after `find`. Its draws keep their numbers."""
        if lookup.streamed_count == len(recording.batches):
            return recording
        if not lookup.streamed_count:
            return without_draws(recording)
        return with_only(recording, self._streamed.array[: len(recording.batches)])

    def _add_needs(self, recording: Recording, frame: Frame, posed: _Posed, count: int) -> bool:
        store, variants, grids = self.store, dict[int, Variant](), list[tuple[Need, GlyphBatch]]()
        for key, need in {each.key: each for each in self._needs.rows(count)}.items():
            batch = recording.batches[need.draw]
            if need.level == MOTION:
                self._motions.add(key, batch, _sample_of(frame, posed, need.draw))
            elif need.count:
                grids.append((need, batch))
            else:
                variants[key] = Variant(batch, need.level)
        if (texts := add_variants(store, self._textures, [*variants.values()], detailed=False)) is None:
            return False
        for (key, variant), text in zip(variants.items(), texts, strict=True):
            store.enter(key, text.at or store.no_text, [(text.at, text.texels)], [variant.batch])
        return add_grids(store, self._textures, grids)


def _sample_of(frame: Frame, posed: _Posed, draw: int) -> TimeSample:
    row = Draw.from_buffer(frame.draws, draw * Draw.dtype.itemsize).options
    pose = DrawOptions.from_buffer(frame.options, row * DrawOptions.dtype.itemsize).pose
    part = posed[first := pose if pose in posed else max(each for each in posed if each < pose)]
    return part if isinstance(part, TimeSample) else part[pose - first]


def _unposed_frame(recording: Recording, batches: BlockList) -> tuple[Frame, _Posed]:
    """As `find_texts` takes it."""
    draws, scissors = memoryview(recording.draws), scissor_table(*recording.scissors)
    if not recording.items:
        return plain_frame(draws, len(recording.batches), batches, scissors, NO_OPTIONS), {}
    samples: _Posed = {}
    options, keys = bytearray(_PLAIN), array("q")
    for item in recording.items:
        if isinstance(item, DrawItem):
            pose, seconds = len(keys), item.time
            if (sample := item.sample) is not None:
                samples[len(keys)] = sample
                time, serial = sample.time, sample.animation.serial
                keys.append(hash((serial, sample.schedule, sample.first, sample.stop, time is None)))
                seconds = seconds if time == seconds else seconds_of(time)
            options += option_row(item, seconds, pose)
        else:
            rows, many = copy_of(item.rows), item.samples
            posed = rows["pose"] >= 0
            rows["time"][posed] = many.times
            rows["pose"][posed] += len(keys)
            options += rows.tobytes()
            samples[len(keys)] = many
            keys += _keys_of(many.animations, many.schedules, many.firsts, many.stops)
    frame = _new_frame(
        draws=draws,
        draw_count=len(recording.batches),
        batches=batches,
        options=memoryview(options),
        scissors=scissors,
        pose_starts=memoryview(keys),
    )
    return frame, samples


@image_cache(4)  # most frames draw the same texts as the last
def _keys_of(animations: tuple[TextAnimation, ...], *columns: tuple[object, ...]) -> "array[int]":
    """As for single samples with times."""
    return array("q", map(hash, zip([each.serial for each in animations], *columns, repeat(False))))
