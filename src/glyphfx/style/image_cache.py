"""Caches whose entries can keep images alive. Together they hold no more of them than a budget."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

from glyphfx.settings import settings
from glyphfx.style.image import Image

F = TypeVar("F", bound=Callable[..., object])

_LEAST_BYTES = 1 << 16  # what a small image counts as, so that the table of sizes stays short
_clears: list[Callable[[], None]] = []
_sizes: dict[int, int] = {}


def image_cache(entries: int) -> Callable[[F], F]:
    """`lru_cache`, for a function whose images pass `count_image` as an entry is made."""

    def decorate(function: F) -> F:
        cached = lru_cache(entries)(function)
        _clears.append(cached.cache_clear)
        return cast(F, cached)

    return decorate


def count_image(image: Image) -> None:
    """Where this one takes the caches past their budget, they are emptied first."""
    if id(image) not in _sizes:
        size = max(image.pixels.nbytes, _LEAST_BYTES)
        if sum(_sizes.values()) + size > settings.image_bytes:
            for clear in _clears:
                clear()
            _sizes.clear()
        _sizes[id(image)] = size
