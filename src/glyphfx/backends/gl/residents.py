"""Finds resident texts. A text becomes one at its first draw, so that every frame of it is drawn alike."""

from array import array
from collections import defaultdict
from functools import cache
from itertools import repeat

import numpy as np

from glyphfx.animation.pose import TimeSample, TimeSamples
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.backends.gl.camera import affine_part
from glyphfx.backends.gl.motions import Motions, seconds_of
from glyphfx.backends.gl.parts import with_only, without_draws
from glyphfx.backends.gl.store import ResidentStore
from glyphfx.backends.gl.textures import Textures
from glyphfx.batching.builder import builder, with_draw_list
from glyphfx.batching.frame import NO_OPTIONS, option_row, pack_frame, plain_frame, scissor_table
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.recording import DrawItem, Recording, pack_draw
from glyphfx.limits import FRAME_SHAPES
from glyphfx.native.library import kernels
from glyphfx.native.memory import BlockList, Buffer
from glyphfx.native.record import Table, constructor, copy_of
from glyphfx.native.records.animation import BLOCK
from glyphfx.native.records.draw_list import Bounds, DrawList
from glyphfx.native.records.frame import Draw, DrawOptions, Frame, ViewTransform
from glyphfx.native.records.resident import (
    MOST_REGISTERS,
    MOTION,
    QUAD_TEXELS,
    TEXT_TEXELS,
    FoundText,
    Lookup,
    Need,
    PlacedText,
)
from glyphfx.style.image_cache import image_cache

_PLAIN = bytes(DrawOptions())
_new_frame = constructor(Frame, "draws", "draw_count", "batches", "options", "scissors", "pose_starts")
_LEAST_WIDTH, _MOST_HEIGHT = 2048, 4096  # of the scratch target
_AT_ORIGIN = pack_draw(
    x=0, y=0, anchor_x=0, anchor_y=0, scale_x=1, scale_y=1, angle=0, opacity=1, clip=-1, options=0
)


class Residents:
    def __init__(self, store: ResidentStore, textures: Textures, largest_texture: int) -> None:
        self.store, self._textures, self._largest = store, textures, largest_texture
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
                scratch_height=min(_MOST_HEIGHT, self._largest),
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
            samples = [each for part in posed for each in (part if isinstance(part, TimeSamples) else [part])]
            levels: dict[int, dict[int, GlyphBatch]] = defaultdict(dict)
            for key, need in {each.key: each for each in self._needs.rows(lookup.need_count)}.items():
                if need.level == MOTION:
                    self._motions.add(key, recording.batches[need.draw], samples[_pose_of(frame, need)])
                else:
                    levels[need.level][key] = recording.batches[need.draw]
            if not all(self._add_texts(batches, 2 ** (level / 2)) for level, batches in levels.items()):
                return False

    def streamed_part(self, recording: Recording, lookup: Lookup) -> Recording:
        """What batching has to draw, after `find`. Its draws keep their numbers."""
        if lookup.streamed_count == len(recording.batches):
            return recording
        if not lookup.streamed_count:
            return without_draws(recording)
        return with_only(recording, self._streamed.array[: len(recording.batches)])

    def _add_texts(self, batches: dict[int, GlyphBatch], zoom: float) -> bool:
        """Under a view transform, batching neither snaps quads nor scales them, but picks their fields."""
        recording, added, store = Recording(), np.zeros(len(batches), np.int64), self.store
        recording.batches, recording.draws = list(batches.values()), bytearray(_AT_ORIGIN * len(batches))
        recording.view_transform = _zoomed(zoom)
        fitted = False

        def add(draw_list: DrawList) -> None:
            nonlocal fitted
            store.make_room(TEXT_TEXELS * len(batches) + QUAD_TEXELS * draw_list.quad_count)
            frame, textures = pack_frame(recording), self._textures
            while not fitted:
                places = textures.places_for(builder.atlas)
                fitted = kernels.add_texts(frame, draw_list, places, store.tables, added)
                if not (fitted or textures.add_lacking(builder.atlas)):
                    return

        with_draw_list(recording, add, even_empty=True)
        if fitted:
            stop = store.tables.used
            for (key, batch), at in zip(reversed(batches.items()), added[::-1].tolist(), strict=True):
                store.enter(key, at or store.no_text, at and stop - at, [batch])
                stop = at or stop
        return fitted


@cache
def _zoomed(zoom: float) -> ViewTransform:
    return ViewTransform(
        x=0, x_x=zoom, x_y=0, y=0, y_x=0, y_y=zoom, w=1, w_x=0, w_y=0, half_width=0, half_height=0, least_w=1
    )  # fmt: skip


def _pose_of(frame: Frame, need: Need) -> int:
    row = np.frombuffer(frame.draws, Draw.dtype)["options"][need.draw]  # type: ignore[call-overload]
    return int(np.frombuffer(frame.options, DrawOptions.dtype)["pose"][row])  # type: ignore[call-overload]


def _unposed_frame(recording: Recording, batches: BlockList) -> tuple[Frame, list[TimeSample | TimeSamples]]:
    """As `find_texts` takes it."""
    draws, scissors = memoryview(recording.draws), scissor_table(*recording.scissors)
    if not recording.items:
        return plain_frame(draws, len(recording.batches), batches, scissors, NO_OPTIONS), []
    samples: list[TimeSample | TimeSamples] = []
    options, keys = bytearray(_PLAIN), array("q")
    for item in recording.items:
        if isinstance(item, DrawItem):
            pose, seconds = len(keys), item.time
            if (sample := item.sample) is not None:
                samples.append(sample)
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
            samples.append(many)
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
