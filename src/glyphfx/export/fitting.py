"""Finding the best quality at which a file fits a size, in few tries."""

import math
from collections.abc import Callable

from glyphfx.errors import MediaError

_NEAR_ENOUGH = 0.98  # of the limit; another try could gain nothing that shows
_DOUBLING = 15  # the steps of quality that about double a file, until two tries say better


def best_quality(
    size_at: Callable[[int], int], limit: int, highest: int, lossless: bool, name: object
) -> int:
    """Each try that fits has a higher quality than the last one that did."""
    sizes, quality, fits, too_large = dict[int, int](), highest, 0, highest + 1
    while True:
        size = sizes[quality] = size_at(quality)
        fits, too_large = (quality, too_large) if size <= limit else (fits, quality)
        if fits and (fits + 1 == too_large or sizes[fits] > _NEAR_ENOUGH * limit):
            return fits
        if too_large == 1 or lossless:
            raise MediaError(_too_large(name, limit, size, lossless))
        quality = _next_try(sizes, fits, too_large, limit)


def _next_try(sizes: dict[int, int], fits: int, too_large: int, limit: int) -> int:
    """A size grows about exponentially with quality. Where that guess stalls, the range is halved."""
    excess = math.log2(sizes[too_large] / limit)
    if not fits:
        guess = too_large - max(excess * _DOUBLING, 1) * len(sizes)
    elif len(sizes) % 2:
        guess = (fits + too_large) / 2
    else:
        guess = too_large - (too_large - fits) * excess / math.log2(sizes[too_large] / sizes[fits])
    return min(max(math.floor(guess), fits + 1), too_large - 1)


def _too_large(name: object, limit: int, size: int, lossless: bool) -> str:
    share = limit / size
    why = "it is lossless, and" if lossless else "even at quality 1 it"
    other = "write WebP, or " if lossless else ""
    return (
        f"{name} does not fit in {limit:,} bytes: {why} takes {size:,}. Allow that many, or {other}cut its "
        f"width and height to about {math.sqrt(share):.0%}, or an animation's frames to about {share:.0%}"
    )
