"""Runs the kernels over a draw list, on several threads where that pays."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import numpy as np

from glyphfx.backends.cpu.target import Target
from glyphfx.batching.builder import with_draw_list
from glyphfx.batching.recording import Recording
from glyphfx.native.library import kernels
from glyphfx.native.memory import LANES, Buffer
from glyphfx.native.record import Table
from glyphfx.native.records.atlas import Slot
from glyphfx.native.records.cpu import BAND, FIXED_PLANES, PREFETCH, MaskCache, PixelBuffer, Scratch
from glyphfx.native.records.draw_list import DrawList
from glyphfx.settings import settings

_PIXELS_PER_THREAD = 250_000  # with fewer to draw, waking a thread costs more than it saves
_MASK_BYTES_PER_SLOT = 256


class _Masks:
    """The mask cache. Once full, it has the rest of that frame sampled directly, and then starts afresh."""

    def __init__(self, budget: int) -> None:
        self.budget, self._addresses = budget, Buffer(np.int64)
        self._index = Table(Slot, 1 << max(1, (budget // _MASK_BYTES_PER_SLOT).bit_length() - 1))
        data = Buffer(np.uint8, max(1, budget - len(self._index.bytes)))
        self.cache = MaskCache(
            index=self._index, index_size=self._index.capacity, masks=data, room=data.capacity
        )

    def find(self, draw_list: DrawList, scratch: Scratch) -> Buffer:
        """The address of each quad's mask."""
        if self.cache.full:
            self._index.array.view(np.int64).fill(0)
            self.cache.count, self.cache.used, self.cache.full = 0, 0, False
        self._addresses = self._addresses.grown(draw_list.quad_count)
        kernels.find_masks(draw_list, self.cache, scratch, self._addresses)
        return self._addresses


class _ThreadMemory:
    def __init__(self) -> None:
        self._planes, self._band_quads = Buffer(np.uint8), Buffer(np.int32)

    def scratch(self, draw_list: DrawList) -> Scratch:
        # The last term leaves room for the lists that kernels keep in place of paint.
        size = (
            (draw_list.right - draw_list.left + 3 * LANES) * (BAND + 1) & -LANES
        ) + 64 * draw_list.most_passes
        self._planes = self._planes.grown((FIXED_PLANES + draw_list.most_passes) * size)
        self._band_quads = self._band_quads.grown(draw_list.quad_count + PREFETCH + 1)
        return Scratch(planes=self._planes, plane_size=size, band_quads=self._band_quads)


class _Renderer:
    def __init__(self) -> None:
        self._masks, self._next_band = _Masks(settings.mask_bytes), Buffer(np.int64, 1)
        self._threads: list[_ThreadMemory] = []

    def draw(self, draw_list: DrawList, pixels: PixelBuffer) -> None:
        bands = (draw_list.bottom - draw_list.top) // BAND
        count = max(1, min(settings.threads, draw_list.area // _PIXELS_PER_THREAD, bands))
        while len(self._threads) < count:
            self._threads.append(_ThreadMemory())
        own, *others = [memory.scratch(draw_list) for memory in self._threads[:count]]
        if self._masks.budget != settings.mask_bytes:
            self._masks = _Masks(settings.mask_bytes)
        masks, self._next_band.array[0] = self._masks.find(draw_list, own), 0
        draw = partial(kernels.draw_bands, draw_list, self._masks.cache, masks, pixels)
        helpers = [_pool().submit(draw, scratch, self._next_band) for scratch in others]
        try:
            draw(own, self._next_band)
        finally:  # even on Ctrl-C, nothing may write to the target after this returns
            for helper in helpers:
                if not helper.cancel():
                    helper.result()


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="glyphfx")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child has none of its parent's threads

_renderer = _Renderer()


def render(recording: Recording, target: Target) -> None:
    with_draw_list(recording, lambda draw_list: target.edit(draw_list, partial(_renderer.draw, draw_list)))
