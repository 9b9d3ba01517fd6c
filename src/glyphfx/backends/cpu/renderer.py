"""Runs the kernels over a draw list, on several threads where that pays."""

from functools import partial
from typing import Any, cast

import numpy as np

from glyphfx.backends.cpu.target import Target
from glyphfx.batching.builder import builder, flush_lock, with_draw_list
from glyphfx.batching.recording import Recording
from glyphfx.native.library import kernels
from glyphfx.native.memory import Buffer
from glyphfx.native.record import Table
from glyphfx.native.records.atlas import Slot
from glyphfx.native.records.cpu import SHORT, BandEntry, Bands, MaskCache, PixelBuffer, Scratch
from glyphfx.native.records.draw_list import DrawList
from glyphfx.settings import settings
from glyphfx.threads import run_together

_MASK_BYTES_PER_SLOT = 256
_FIRST_BYTES = 2 << 20  # of masks, and of their index


class _Renderer:
    def __init__(self) -> None:
        self._start_afresh()

    def draw(self, draw_list: DrawList, pixels: PixelBuffer) -> None:
        # A flush that was cut short may have been filling the masks.
        if self._resets != builder.resets or self._mask_bytes != settings.mask_bytes:
            self._start_afresh()
        while threads := kernels.begin_frame(
            draw_list, self._masks, self._bands, pixels, self._scratches[0], settings.threads
        ):
            if threads == SHORT:
                self._grow()
                continue
            scratches = self._scratches
            scratches += [_scratch(scratches[0].room) for _ in range(len(scratches), threads)]
            draw = partial(kernels.draw_bands, draw_list, self._masks, self._bands, pixels)
            run_together(draw, scratches[:threads])
            return

    def preload(self) -> None:
        for memory in self._masks.owned:
            cast(Buffer[Any], memory).commit(_FIRST_BYTES)

    def _start_afresh(self) -> None:
        self._scratches, self._bands = [_scratch(1)], _bands(256, 256)
        self._masks = _mask_cache(settings.mask_bytes)
        self._mask_bytes, self._resets = settings.mask_bytes, builder.resets

    def _grow(self) -> None:
        bands, scratch = self._bands, self._scratches[0]
        if scratch.needed > scratch.room:
            self._scratches = [_scratch(2 * scratch.needed)]
        if bands.ends_needed > bands.end_room or bands.needed > bands.room:
            self._bands = _bands(
                max(2 * bands.ends_needed, bands.end_room), max(2 * bands.needed, bands.room)
            )


def _scratch(size: int) -> Scratch:
    return Scratch(planes=Buffer(np.uint8, size), room=size)


def _bands(ends: int, entries: int) -> Bands:
    return Bands(ends=Buffer(np.int64, ends), end_room=ends, entries=Table(BandEntry, entries), room=entries)


def _mask_cache(budget: int) -> MaskCache:
    index = Table(Slot, 1 << max(1, (budget // _MASK_BYTES_PER_SLOT).bit_length() - 1))
    masks = Buffer[int](np.uint8, max(1, budget - len(index.bytes)))
    return MaskCache(index=index, index_room=index.capacity, masks=masks, room=masks.capacity)


_renderer = _Renderer()


def preload() -> None:
    """Has the system provide now the memory that a first frame would wait for."""
    with flush_lock:
        builder.baker.preload()
        _renderer.preload()


def render(recording: Recording, target: Target) -> None:
    with_draw_list(recording, partial(target.edit, _renderer.draw))
