"""Where a quad's pixels lie one or two texels apart in a row, a vector of samples needs no gathering."""

from glyphfx.native.memory import LANES
from kernels.cpu.blocks import contrast_of, coverage_of
from kernels.cpu.sampler import (
    STRIP,
    TEXEL,
    Sampler,
    fraction_mask,
    offset_of,
    plane_coverage,
    plane_texels,
    position,
    samples_per_pixel,
    short,
    to_sample,
)
from kernels.geometry import Rect
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    Lanes,
    count_from,
    load_4_channels,
    load_u8,
    load_u16,
    minus,
    plus,
    repeated,
    split_u16,
    store,
    u8,
    where_positive,
)
from kernels.language.memory import Address, prefetch

_MOST_PREFETCHED, _CACHE_LINE = 1 << 15, 64  # bytes


@inline
def reads_rows(sampler: Sampler) -> bool:
    """Whether vectors can be read straight from the field, and stay within it and within the box."""
    u, box = sampler.u, sampler.box
    if sampler.quad.distortion >= 0 or u.per_y or sampler.v.per_x or box.x < 0 or box.width % LANES:
        return False
    whole = u.per_x == TEXEL or (u.per_x == 2 * TEXEL and sampler.field.width >= 2 * LANES)
    return whole and position(u, box.x, 0) >= (u.per_x >> 2 if samples_per_pixel(sampler) > 1 else 0)


@outlined
def sample_rows(sampler: Sampler, box: Rect) -> None:
    if sampler.field.size <= _MOST_PREFETCHED:  # columns of vectors would wait for each row in turn
        for at in range(sampler.texels, sampler.texels + sampler.field.size, _CACHE_LINE):
            prefetch(at)
    y = box.y
    while y < box.y + box.height:
        strip = Rect(box.x, y, box.width, min(box.y + box.height - y, STRIP - (y & (STRIP - 1))))
        for plane in range(sampler.planes):
            for number in range(samples_per_pixel(sampler)):
                _add_samples(sampler, strip, plane, number)
        y += strip.height


@inline
def _add_samples(sampler: Sampler, strip: Rect, plane: int, number: int) -> None:
    """One for each pixel. `u`, `v` and its change `per_row` count 65536ths of a texel."""
    (u, v), contrast, kept = to_sample(sampler, number), contrast_of(sampler.quad), fraction_mask(sampler)
    u += position(sampler.u, strip.x, strip.y) >> 16
    v += position(sampler.v, strip.x, strip.y) >> 16
    columns, rows, pitch = sampler.field.width, sampler.field.height, sampler.box.width
    texels, out = (
        plane_texels(sampler, plane),
        plane_coverage(sampler, plane) + offset_of(sampler, strip.x, strip.y),
    )
    first, across, stride, per_row = (
        u >> 16,
        u8((u >> 9) & kept),
        sampler.u.per_x // TEXEL,
        short(sampler.v.per_y),
    )
    width = min(strip.width, (columns - 2 - first + stride) // stride)  # the last column is empty
    for x in range(0, width, LANES):
        within = minus(u8(min(width - x, LANES)), u8(count_from(0)))
        for y in range(strip.height):
            at_v, to = v + y * per_row, out + y * pitch + x
            if 0 <= at_v >> 16 < rows - 1:
                corners = _texels(texels + 2 * ((at_v >> 16) * columns + first + x * stride), stride)
                coverage = coverage_of(corners, across, repeated((at_v >> 9) & kept), contrast, contrast.bits)
                store(to, plus(load_u8(to), where_positive(within, coverage, u8(0))))


@inline
def _texels(at: Address, stride: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    if stride == 2:
        here, below, right, below_right = load_4_channels(at)
    else:
        (here, below), (right, below_right) = split_u16(load_u16(at)), split_u16(load_u16(at + 2))
    return here, below, right, below_right
