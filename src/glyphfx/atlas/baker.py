"""Bakes many shapes' fields in one kernel, on several threads where that pays."""

from array import array
from functools import partial

import numpy as np

from glyphfx.atlas.bake import program_for
from glyphfx.atlas.key_set import KeySet, key_set
from glyphfx.atlas.pictures import picture_field
from glyphfx.atlas.program import Program
from glyphfx.atlas.shape import Shape
from glyphfx.atlas.store import Atlas
from glyphfx.fonts.source import Bitmap
from glyphfx.limits import PICTURE_AREA, PICTURE_SIDE
from glyphfx.native.library import kernels
from glyphfx.native.memory import BlockList, Buffer
from glyphfx.native.record import Table
from glyphfx.native.records.baking import BakeJob, Baking, Place, Workspace
from glyphfx.settings import settings
from glyphfx.threads import run_together

_TEXELS_PER_THREAD = 200_000  # with fewer to work out, waking a thread costs more than it saves
_MOST_INPUT = 8 << 20  # bytes that wait to be baked
_LEAST_MEMORY, _KEPT_MEMORY = 3 << 20, 32 << 20  # bytes for each thread's grids, between frames
_FIRST_TEXELS, _FIRST_MEMORY = 10 << 20, 1 << 20  # bytes: for a page's fields, and for its inputs or grids
_MOST_MEMORY = 256 << 20  # fewer threads are used where they would take more than this together


class Baker:
    """Takes shapes with `add`. Their fields are in the atlas after `finish`."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._memories: list[Buffer[int]] = []
        self._inputs = Buffer[int](np.uint8, _FIRST_MEMORY)
        self._clear()

    def _clear(self) -> None:
        self._programs: list[Program] = []
        self._boxes, self._keys, self._input_starts = array("d"), array("q"), array("q", [0])
        if self._inputs.capacity > _KEPT_MEMORY:
            self._inputs = Buffer(np.uint8, _FIRST_MEMORY)

    def add(self, shape: Shape, keys: KeySet, numbers: list[int]) -> None:
        """`numbers` are the fields' keys in the atlas."""
        if isinstance(shape.form, Bitmap):
            keys, numbers = self._without_pictures(shape, shape.form, keys, numbers)
        if not numbers:
            return
        self._programs.append(program := program_for(keys, shape.traits))
        self._keys.extend(numbers)
        for function, arguments in program.boxes:
            self._boxes.extend(function(shape, *arguments))
        for function, arguments in program.inputs:
            data, start = function(shape, *arguments), self._input_starts[-1]
            self._input_starts.append(stop := start + len(data))
            self._inputs = self._inputs.grown(stop)
            self._inputs.bytes[start:stop] = data
        if self._input_starts[-1] > _MOST_INPUT:
            self.finish()

    def finish(self) -> None:
        if not self._programs:
            return
        atlas, count = self.atlas, len(self._keys)
        baking = Baking(
            count=len(self._programs),
            programs=BlockList(self._programs),
            jobs=Table(BakeJob, len(self._programs)),
            boxes=memoryview(self._boxes),
            inputs=self._inputs,
            input_starts=memoryview(self._input_starts),
            keys=memoryview(self._keys),
            fields=atlas.new_rows(count),
            frame=atlas.frame,
            used=atlas.used,
        )
        places = max(program.places for program in self._programs)
        self._clear()
        kernels.plan_fields(baking, Workspace(places=Table(Place, places), memory=None))
        PICTURE_SIDE.check(baking.longest_side)
        PICTURE_AREA.check(baking.largest_area)
        atlas.extend(count, baking.used)
        most = baking.work // _TEXELS_PER_THREAD, _MOST_MEMORY // baking.most_memory
        memories = self._memory_for(max(1, min(settings.threads, baking.count, *most)), baking.most_memory)
        workspaces = [Workspace(places=Table(Place, places), memory=memory) for memory in memories]
        run_together(partial(kernels.bake_fields, baking, atlas.texels.bytes), workspaces)

    def preload(self) -> None:
        self.atlas.texels.commit(_FIRST_TEXELS)
        for memory in self._inputs, *self._memory_for(min(settings.threads, 2), 0):
            memory.commit(_FIRST_MEMORY)

    def _without_pictures(
        self, shape: Shape, bitmap: Bitmap, keys: KeySet, numbers: list[int]
    ) -> tuple[KeySet, list[int]]:
        """Adds the fields that are the bitmap itself, and returns the rest."""
        rest = {}
        for number, key in zip(numbers, keys.keys, strict=True):
            if field := picture_field(shape, bitmap, key):
                self.atlas.add_field(number, field)
            else:
                rest[number] = key
        return key_set(tuple(rest.values()), shape.zoom), list(rest)

    def _memory_for(self, threads: int, size: int) -> list[Buffer[int]]:
        if size > _KEPT_MEMORY:
            return [Buffer(np.uint8, size) for _ in range(threads)]
        self._memories = [each for each in self._memories if each.capacity >= size]
        room = min(max(4 * size, _LEAST_MEMORY), _KEPT_MEMORY)
        self._memories += [Buffer(np.uint8, room) for _ in range(threads - len(self._memories))]
        return self._memories[:threads]
