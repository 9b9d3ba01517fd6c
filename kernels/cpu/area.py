"""The area: the part of a group that lies in one band. It is built in planes of scratch memory."""

from typing import NamedTuple

from glyphfx.native.memory import LANES
from glyphfx.native.records.cpu import FIXED_PLANES, Scratch
from kernels.language.functions import inline
from kernels.language.lanes import whole_lanes
from kernels.language.memory import Address, fill
from kernels.language.records import struct

# Scratch memory has four planes for a tile, four for its paint and one for its mattes, and the area's follow.
_PAINT, _MATTE, _AREA = 4, 8, 9
# An area's planes. A colour takes two: it is a sum of 16-bit products of straight colour and alpha.
CLIP, CUT, FILLED, ABOVE, MERGED, ALPHA, RED, GREEN, BLUE, FLATS = 0, 1, 2, 3, 4, 5, 6, 8, 10, 12
UNION = CLIP
"""Until the passes are merged and the clip is filled in, it holds the coverage of triangles that unite."""
assert _AREA + FLATS < FIXED_PLANES


@struct
class Area(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    pitch: int
    """It leaves a margin, since a tile is whole vectors and can reach `LANES - 1` pixels past either side."""
    plane_size: int
    planes: Address


@inline
def tile_memory(scratch: Scratch) -> Address:
    return scratch.planes.address


@inline
def paint_memory(scratch: Scratch) -> Address:
    """While no tile is being painted, it holds the lists that other steps make."""
    return scratch.planes.address + _PAINT * scratch.plane_size


@inline
def matte_memory(scratch: Scratch) -> Address:
    return scratch.planes.address + _MATTE * scratch.plane_size


@inline
def area_of(scratch: Scratch, left: int, top: int, right: int, bottom: int) -> Area:
    pitch, planes = whole_lanes(right - left) + LANES, scratch.planes.address + _AREA * scratch.plane_size
    pitch += LANES * (pitch % 512 == 0)  # or its rows and planes would share a few sets of the cache
    size = pitch * (bottom - top) + 2 * LANES
    return Area(left, top, right - left, bottom - top, pitch, size, planes + 2 * LANES)


@inline
def plane(area: Area, number: int) -> Address:
    """Of the area's top left pixel."""
    return area.planes + number * area.plane_size


@inline
def clear(area: Area, first: int, stop: int) -> None:
    fill(plane(area, first), (stop - first) * area.plane_size - 2 * LANES, 0)
