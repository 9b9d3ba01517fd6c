"""Runs the kernels over a draw list, on several threads where that pays."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import numpy as np

from glyphfx.backends.cpu.bands import draw_bands
from glyphfx.backends.cpu.masks import MaskCache
from glyphfx.backends.cpu.target import Pixels, Target
from glyphfx.backends.cpu.work import AHEAD, AREA, BAND, FLATS, WORK
from glyphfx.batching.builder import with_draw_list
from glyphfx.batching.drawlist import DrawList
from glyphfx.batching.recording import Recording
from glyphfx.kernels.buffer import Buffer, Numbers
from glyphfx.kernels.jit import load_kernels
from glyphfx.kernels.lanes import LANES
from glyphfx.settings import settings

_PIXELS_PER_THREAD = 250_000  # with fewer to draw, waking a thread costs more than it saves


class _Renderer:
    def __init__(self) -> None:
        self._cache = MaskCache(settings.mask_bytes)
        self._masks, self._bands_taken = Buffer(np.int64), Numbers(np.dtype(np.int64))
        self._threads: list[tuple[Numbers, Buffer, Buffer]] = []

    def draw(self, scene: DrawList, pixels: Pixels) -> None:
        (left, top, right, bottom), atlas = scene.box, scene.atlas
        count = max(1, min(settings.threads, scene.area // _PIXELS_PER_THREAD, (bottom - top) // BAND))
        while len(self._threads) < count:
            self._threads.append((Numbers(WORK), Buffer(np.uint8), Buffer(np.int32)))
        # The last term leaves room for the lists that kernels keep in place of paint.
        plane = ((right - left + 3 * LANES) * (BAND + 1) & -LANES) + 64 * scene.most_passes
        for index in range(count):
            work, scratch, listed = self._threads[index]
            work.write(
                *(scene.groups, scene.group_count, scene.passes, scene.quads, scene.shades, scene.clips),
                *(atlas.fields.address, atlas.texels.address, self._masks.reserve(scene.quad_count)),
                *(*pixels, right),
                self._bands_taken.address,
                *(scratch.reserve((AREA + FLATS + scene.most_passes + 1) * plane), plane),
                listed.reserve(scene.quad_count + AHEAD + 1),
            )

        if self._cache.budget != settings.mask_bytes:
            self._cache = MaskCache(settings.mask_bytes)
        first = self._threads[0][0].address
        self._cache.look_up(first, scene.quad_count)
        self._bands_taken.write(0)
        others = [
            _pool().submit(draw_bands, work.address, top, bottom) for work, *_ in self._threads[1:count]
        ]
        try:
            draw_bands(first, top, bottom)
        finally:  # even on Ctrl-C, nothing may write to the target after this returns
            for other in others:
                if not other.cancel():
                    other.result()


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="glyphfx")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child has none of its parent's threads

load_kernels()
_renderer = _Renderer()


def render(recording: Recording, target: Target) -> None:
    with_draw_list(recording, lambda scene: target.edit(scene.box, partial(_renderer.draw, scene)))
