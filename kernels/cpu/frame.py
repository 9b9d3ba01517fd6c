"""A draw list is made ready for the threads. Most frames need only one, and so only this call."""

from glyphfx.native.memory import LANES
from glyphfx.native.records.cpu import (
    BAND,
    DRAWN,
    FIXED_PLANES,
    SHORT,
    Bands,
    MaskCache,
    PixelBuffer,
    Scratch,
)
from glyphfx.native.records.draw_list import DrawList
from kernels.cpu.bands import take_bands
from kernels.cpu.binning import bin_quads
from kernels.cpu.cache import prepare_cache
from kernels.language.functions import inline, kernel

_PIXELS_PER_THREAD = 250_000  # with fewer to draw, waking a thread costs more than it saves


@kernel
def begin_frame(
    draw_list: DrawList, cache: MaskCache, bands: Bands, target: PixelBuffer, scratch: Scratch, threads: int
) -> int:
    """Returns DRAWN; or SHORT, with what `bands` and `scratch` need; or how many threads should draw."""
    band_count = (draw_list.bottom - draw_list.top) // BAND
    _size_planes(draw_list, scratch)
    bands.ends_needed = band_count + 2
    if scratch.needed > scratch.room or bands.ends_needed > bands.end_room:
        return SHORT
    prepare_cache(cache, 2 * draw_list.quad_count + draw_list.matte_count)  # a mask and a sprite for each
    bands.needed = bin_quads(draw_list, cache, scratch, bands)
    if bands.needed > bands.room:
        return SHORT
    threads = min(threads, draw_list.area // _PIXELS_PER_THREAD, band_count)
    if threads > 1:
        return threads
    take_bands(draw_list, cache, bands, target, scratch)
    return DRAWN


@kernel
def draw_bands(
    draw_list: DrawList, cache: MaskCache, bands: Bands, target: PixelBuffer, scratch: Scratch
) -> None:
    """Each of a frame's threads calls it, with its own scratch."""
    _size_planes(draw_list, scratch)
    take_bands(draw_list, cache, bands, target, scratch)


@inline
def _size_planes(draw_list: DrawList, scratch: Scratch) -> None:
    rows = (draw_list.right - draw_list.left + 3 * LANES) * (BAND + 1) & -LANES
    scratch.plane_size = rows + 64 * draw_list.most_passes  # flat passes' colours share the paint's planes
    planes = FIXED_PLANES + draw_list.most_passes + 4 * draw_list.isolation_depth
    scratch.needed = planes * scratch.plane_size
