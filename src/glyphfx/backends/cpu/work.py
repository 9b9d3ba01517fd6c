"""One thread's working state. A group is built in planes of scratch memory, a band of rows at a time."""

import numpy as np

from glyphfx.kernels.jit import inline
from glyphfx.kernels.lanes import LANES, Lanes, u8
from glyphfx.kernels.memory import Row, fill, rows

BAND = 32
AHEAD = 8
"""A mask is asked for this many quads before it is needed."""

_JOB = (
    *("groups", "group_count", "passes", "quads", "shades", "clips", "fields", "texels"),
    "masks",  # for each quad, the address of its coverage, or 0
    *("pixels", "pixel_pitch", "depth", "blue_first", "alpha"),
    "edge",  # no pixel from this column on is touched
    "bands_taken",  # the address of a count that all threads share
    *("scratch", "scratch_plane"),
    "listed",  # the numbers of a group's quads in the band, then `AHEAD + 1` end marks
)
_AREA = ("left", "top", "right", "bottom", "pitch", "plane_size")
_TILE = ("tile", "tile_pitch", "tile_plane", "tile_x", "tile_y", "tile_width", "tile_height", "tile_inked")
_PAINT = ("paint", "paint_pitch", "paint_step")
WORK = np.dtype([(name, "i8") for name in (*_JOB, *_AREA, *_TILE, *_PAINT)])
"""The job; the area in hand; the part of a quad's coverage that lies in it; and that part's paint.

A tile's width is a whole number of vectors, so it can reach `LANES - 1` pixels past either side of the area:
a plane's rows have that margin. Past its first `tile_inked` columns it holds rubbish. Paint is four
vectors, red to alpha, for each vector of the tile.
"""
work_at = rows(WORK)

# The scratch memory starts with these, each `scratch_plane` bytes long, and the area's planes follow.
TILE, PAINT, AREA = 0, 4, 8
# An area's planes. A colour takes two: it is a sum of 16-bit products of straight colour and alpha.
CLIP, CUT, FILLED, ABOVE, MERGED, ALPHA, RED, GREEN, BLUE, FLATS = 0, 1, 2, 3, 4, 5, 6, 8, 10, 12


@inline
def whole_lanes(count: int) -> int:
    return (count + LANES - 1) & -LANES


@inline
def plane(work: Row, number: int) -> int:
    """The address of the area's top left pixel in a plane."""
    return int(work.scratch + AREA * work.scratch_plane + number * work.plane_size + 2 * LANES)


@inline
def clear(work: Row, first: int, stop: int) -> None:
    fill(plane(work, first), (stop - first) * work.plane_size - 2 * LANES, 0)


@inline
def tile_offset(work: Row) -> int:
    """Where the tile starts, in pixels from the start of a plane."""
    return int((work.tile_y - work.top) * work.pitch + work.tile_x - work.left)


@inline
def channels(color: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    return u8(color), u8(color >> 8), u8(color >> 16), u8(color >> 24)
