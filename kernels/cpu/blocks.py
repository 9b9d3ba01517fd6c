"""Fields are sampled in blocks of 4 by 4 pixels. A block is one vector, and few blocks lie on an edge."""

from typing import NamedTuple

from glyphfx.native.records.draw_list import SUPERSAMPLED, DrawList, Quad
from kernels.geometry import Extent
from kernels.language.functions import inline
from kernels.language.lanes import Lanes, minus, narrowed, product, u8, u16
from kernels.language.records import struct

BLOCK = 4
_SLACK = 0.25  # texels, for rounding


@struct
class Contrast(NamedTuple):
    """A sample's coverage is `(value * slope - least) >> bits`, from 0 to `most`."""

    slope: int
    least: int
    bits: int
    most: int


@inline
def contrast_of(quad: Quad) -> Contrast:
    """Each of four samples counts for a quarter."""
    bits = 6 if quad.gain < 2 and quad.threshold != 0.5 else 4
    most, gain = (64, quad.gain / 2) if quad.sampling == SUPERSAMPLED else (255, quad.gain * 1.0)
    slope = min(int(gain * (1 << bits) + 0.5), 255)
    return Contrast(slope, max(0, int(255 * quad.threshold * slope) - ((most + 1) << (bits - 1))), bits, most)


@inline
def coverage_of(
    texels: tuple[Lanes, Lanes, Lanes, Lanes], across: Lanes, down: Lanes, contrast: Contrast, bits: int
) -> Lanes:
    """Of bilinear samples, which lie so many 128ths of a texel from the first of their four."""
    here, below, right, below_right = texels
    value = _between(_between(here, right, across), _between(below, below_right, across), down)
    level = minus(product(value, u8(contrast.slope)), u16(contrast.least)) >> bits
    return min(u8(min(level, 255)), contrast.most)


@inline
def _between(a: Lanes, b: Lanes, share: Lanes) -> Lanes:
    return narrowed((product(a, 128 - share) + product(b, share) + 64) >> 7)


@inline
def block_reach(draw_list: DrawList, quad: Quad, step: int) -> float:
    """The most texels, across or down, from the centre of a block to its samples, which are `step` apart."""
    texels = step * max(abs(quad.u_x) + abs(quad.u_y), abs(quad.v_x) + abs(quad.v_y))
    return sample_reach(quad) * texels + 1 / 256 + _distortion_reach(draw_list, quad)


@inline
def sample_reach(quad: Quad) -> float:
    """The most steps, across or down, from the centre of a block to its samples."""
    return (BLOCK - 1) / 2 + (0.25 if quad.sampling == SUPERSAMPLED else 0.0)


@inline
def inked_texels(draw_list: DrawList, quad: Quad) -> Extent:
    """No sample outside these has coverage. A distance field has none where it is far from its ink's box."""
    field, (slope, least, _, _) = draw_list.atlas.fields[quad.field], contrast_of(quad)
    left, top, right, bottom = -_SLACK, -_SLACK, field.width - 1 + _SLACK, field.height - 1 + _SLACK
    if field.spread and least:
        out = (0.5 - least / (255 * slope)) * field.spread
        left = max(left, field.pen_u + (field.left - out) * field.density_x - 1)
        top = max(top, field.pen_v + (field.top - out) * field.density_y - 1)
        right = min(right, field.pen_u + (field.right + out) * field.density_x + 1)
        bottom = min(bottom, field.pen_v + (field.bottom + out) * field.density_y + 1)
    moved = _distortion_reach(draw_list, quad)
    return Extent(left - moved, top - moved, right + moved, bottom + moved)


@inline
def _distortion_reach(draw_list: DrawList, quad: Quad) -> float:
    """The most texels by which a sample is moved."""
    if quad.distortion < 0:
        return 0.0
    by = draw_list.distortions[quad.distortion]
    return max(abs(by.sway), abs(by.lift)) + 1.0
