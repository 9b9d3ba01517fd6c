"""Colourless coverage, kept from frame to frame for upright quads. A mask holds just what sampling gives."""

import numpy as np

from glyphfx.atlas.store import field_at
from glyphfx.backends.cpu.sample import sample
from glyphfx.backends.cpu.work import whole_lanes, work_at
from glyphfx.batching.tables import quad_at
from glyphfx.kernels.buffer import Buffer
from glyphfx.kernels.index import SLOT, find
from glyphfx.kernels.jit import kernel, spliced
from glyphfx.kernels.lanes import LANES
from glyphfx.kernels.memory import Row, copy, i64_at, rows

_STORE = np.dtype(
    [(name, "i8") for name in ("index", "index_size", "bytes", "room", "count", "used", "full")]
)
_store_at = rows(_STORE)
_BYTES_PER_SLOT = 256


class MaskCache:
    """When it is full, the rest of that frame is sampled directly, and the next starts it afresh."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._index = Buffer(SLOT, 1 << max(1, (budget // _BYTES_PER_SLOT).bit_length() - 1))
        self._bytes = Buffer(np.uint8, max(1, budget - self._index.array.nbytes))
        self._store = Buffer(_STORE, 1)
        self._empty = (
            self._index.address,
            len(self._index.array),
            self._bytes.address,
            len(self._bytes.array),
            0,
            0,
            0,
        )
        self._store.array[0] = self._empty
        self._full = False

    def look_up(self, work: int, quad_count: int) -> None:
        """Fills the `masks` of the WORK at an address."""
        if self._full:
            self._index.array.view(np.int64).fill(0)
            self._store.array[0] = self._empty
        self._full = _look_up(work, quad_count, self._store.address)


@kernel
def _look_up(address: int, quad_count: int, cache: int) -> bool:
    work, store = work_at(address, 0), _store_at(cache, 0)
    for index in range(quad_count):
        quad, mask = quad_at(work.quads, index), 0
        if quad.key:
            slot = find(store.index, store.index_size, quad.key)
            mask = slot.value if slot.key else _add(work, store, quad, slot)
        i64_at(work.masks, index).value = mask
    return bool(store.full)


@spliced
def _add(work: Row, store: Row, quad: Row, slot: Row) -> int:
    width, height = quad.right - quad.left, quad.bottom - quad.top
    planes = field_at(work.fields, quad.field).planes
    # Sampling fills whole vectors. The rows are then closed up, since every frame reads them from memory.
    pitch = whole_lanes(width)
    size = planes * pitch * height + LANES
    if size > store.room // 4:
        return 0
    if store.used + size > store.room or 3 * (store.count + 1) > 2 * store.index_size:
        store.full = 1
        return 0
    slot.key, slot.value = quad.key, store.bytes + store.used
    store.count, store.used = store.count + 1, store.used + planes * width * height
    for plane in range(planes):
        sample(work, quad, plane, (0, 0, pitch, height), 1, slot.value + plane * pitch * height)
    for row in range(planes * height):
        copy(slot.value + row * width, slot.value + row * pitch, width)
    return int(slot.value)
