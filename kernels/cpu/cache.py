"""Room in the mask cache."""

from glyphfx.native.records.atlas import Slot
from glyphfx.native.records.cpu import MaskCache
from kernels.atlas.index import find
from kernels.language.functions import inline, routine
from kernels.language.memory import Address, fill

_SLOT_SIZE = Slot.dtype.itemsize


@inline
def prepare_cache(cache: MaskCache, most_new: int) -> None:
    """For a frame that can add so many keys."""
    if cache.full:  # the rest of that frame was sampled directly, and this one starts afresh
        fill(cache.index.address, cache.index_size * _SLOT_SIZE, 0)
        cache.count, cache.used, cache.full = 0, 0, False
    while cache.index_size < min(2 * (cache.count + most_new), cache.index_room):
        _double_index(cache)
    cache.used_before = cache.used


@routine
def _double_index(cache: MaskCache) -> None:
    """In place. Taken in order from a free slot, a key passes only over those that have been moved."""
    index, size, start = cache.index, cache.index_size, 0
    while index[start].key:
        start += 1
    for number in range(start, start + size if cache.count else start):
        old = index[number & (size - 1)]
        key, value, old.key = old.key, old.value, 0
        if key:
            new = find(index, 2 * size, key)
            new.key, new.value = key, value
    cache.index_size = 2 * size


@inline
def has_room(cache: MaskCache, size: int) -> bool:
    if size > cache.room // 4:
        return False
    if cache.used + size > cache.room or 3 * (cache.count + 1) > 2 * cache.index_size:
        cache.full = True
        return False
    return True


@inline
def take(cache: MaskCache, slot: Slot, key: int, size: int) -> Address:
    """Gives a free slot so many bytes."""
    slot.key, slot.value = key, cache.masks.address + cache.used
    cache.count, cache.used = cache.count + 1, cache.used + size
    return slot.value
