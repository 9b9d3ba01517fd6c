"""Where a quad's pixels lie one or two texels apart in a row, a vector of samples needs no gathering."""

from glyphfx.native.memory import LANES
from glyphfx.native.records.atlas import Field
from kernels.cpu.blocks import Contrast, coverage_of
from kernels.language.functions import inline
from kernels.language.lanes import (
    Lanes,
    count_from,
    load_4_channels,
    load_u8,
    load_u16,
    minus,
    plus,
    split_u16,
    store,
    u8,
    where_positive,
)
from kernels.language.memory import Address


@inline
def add_row_samples(
    field: Field, texels: Address, u: int, v: int, stride: int, per_row: int, smooth: int, contrast: Contrast,
    out: Address, pitch: int, width: int, height: int,
) -> None:  # fmt: skip
    """Adds to `out`. The first sample's `u` and `v`, and the change `per_row`, count 65536ths of a texel."""
    first, across = u >> 16, u8((u >> 9) & smooth)
    width = min(width, (field.width - 2 - first + stride) // stride)  # the last column is empty
    for x in range(0, width, LANES):
        within = minus(u8(min(width - x, LANES)), u8(count_from(0)))
        for y in range(height):
            at_v, to = v + y * per_row, out + y * pitch + x
            if 0 <= at_v >> 16 < field.height - 1:
                corners = _texels(texels + 2 * ((at_v >> 16) * field.width + first + x * stride), stride)
                coverage = coverage_of(corners, across, u8((at_v >> 9) & smooth), contrast, contrast.bits)
                store(to, plus(load_u8(to), where_positive(within, coverage, u8(0))))


@inline
def _texels(at: Address, stride: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    if stride == 2:
        here, below, right, below_right = load_4_channels(at)
    else:
        (here, below), (right, below_right) = split_u16(load_u16(at)), split_u16(load_u16(at + 2))
    return here, below, right, below_right
