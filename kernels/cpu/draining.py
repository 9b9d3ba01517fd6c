"""The blocks in a sampler's queue get their coverage.

Short loops over the queue run twice as fast as one long loop, which waits on each load.
"""

from glyphfx.native.memory import LANES
from glyphfx.native.records.draw_list import Distortion
from kernels.cpu.blocks import BLOCK, Contrast, contrast_of, coverage_of
from kernels.cpu.distort import displacement
from kernels.cpu.sampler import (
    ACROSS,
    COVERAGE,
    DOWN,
    ENTRY,
    TEXELS,
    Sampler,
    fraction_mask,
    over_block,
    place_of,
    plane_coverage,
    plane_texels,
    samples_per_pixel,
    to_sample,
)
from kernels.cpu.sides import SEAM, on_side, side_of
from kernels.cpu.windows import fits_window, place_windows, read_windows
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    Lanes,
    count_from,
    f32,
    floor,
    i32,
    load_4_channels,
    load_4_vectors,
    load_u8,
    minus,
    plus,
    split_i32,
    split_u16,
    store,
    u8,
    u16,
    where_positive,
)
from kernels.language.memory import Address
from kernels.language.records import as_u32


@outlined
def drain(sampler: Sampler, end: Address) -> Address:
    """Samples the blocks in the queue, and gives its first entry. No field with colours is supersampled."""
    if end == sampler.queue:
        return end
    windowed, samples = fits_window(sampler), samples_per_pixel(sampler)
    for number in range(samples):
        moved_u, moved_v = to_sample(sampler, number)
        if windowed:
            place_windows(sampler, end, moved_u, moved_v)
        elif sampler.quad.distortion < 0:  # with these as constants, each way gets a loop of its own
            _locate(sampler, end, moved_u, moved_v, False)
        else:
            _locate(sampler, end, moved_u, moved_v, True)
        for plane in range(sampler.planes):
            _read(sampler, end, plane_texels(sampler, plane), windowed, number > 0)
            if number == samples - 1:
                if sampler.unites:
                    _join(sampler, end)
                _scatter(sampler.queue, end, plane_coverage(sampler, plane), sampler.box.width)
    return sampler.queue


@inline
def _locate(sampler: Sampler, end: Address, moved_u: int, moved_v: int, distorts: bool) -> None:
    field, smooth = sampler.field, fraction_mask(sampler)
    lanes_u, lanes_v = over_block(sampler.u) + moved_u, over_block(sampler.v) + moved_v
    last_u, last_v, pitch = field.width - 1, field.height - 1, i32(u16(2 * field.width))
    for entry in range(sampler.queue, end, ENTRY):
        place = place_of(entry)
        u, v = lanes_u + place.u, lanes_v + place.v
        if distorts:
            u, v = _distorted(sampler.distortion, u, v, smooth)
        (across, column), (down, row) = _split(u, last_u, smooth), _split(v, last_v, smooth)
        store(entry, i32(row) * pitch + (i32(column) << 1))
        store(entry + ACROSS, across)
        store(entry + DOWN, down)


@inline
def _distorted(by: Distortion, u: Lanes, v: Lanes, smooth: int) -> tuple[Lanes, Lanes]:
    """Positions count 65536ths of a texel."""
    at_u, at_v = f32(u) * (1 / 65536), f32(v) * (1 / 65536)
    if not smooth:
        at_u, at_v, u, v = floor(at_u), floor(at_v), (u & -65536) + 32768, (v & -65536) + 32768
    across, down = displacement(by, at_u, at_v)
    return u + i32(across * 65536), v + i32(down * 65536)


@inline
def _split(position: Lanes, last: int, smooth: int) -> tuple[Lanes, Lanes]:
    """128ths of a texel, and whole texels. Those before the first wrap to the last, which is empty too."""
    fraction, whole = split_i32(position)
    return (split_u16(fraction)[1] >> 1) & smooth, min(whole, last)


@inline
def _read(sampler: Sampler, end: Address, texels: Address, windowed: bool, adds: bool) -> None:
    """One plane's texels become coverage."""
    queue, contrast = sampler.queue, contrast_of(sampler.quad)
    if windowed:
        read_windows(sampler, end, texels)
    else:
        _gather(queue, end, texels)
    if windowed and contrast.bits == 4:  # with these as constants, each way gets a loop of its own
        _cover(queue, end, contrast, 4, adds, True)
    elif windowed:
        _cover(queue, end, contrast, 6, adds, True)
    elif contrast.bits == 4:
        _cover(queue, end, contrast, 4, adds, False)
    else:
        _cover(queue, end, contrast, 6, adds, False)


@inline
def _gather(queue: Address, end: Address, texels: Address) -> None:
    """The four texels at each offset, interleaved."""
    for entry in range(queue, end, ENTRY):
        for lane in range(LANES):
            as_u32(entry + TEXELS)[lane] = as_u32(texels + as_u32(entry)[lane])[0]


@inline
def _cover(queue: Address, end: Address, contrast: Contrast, bits: int, adds: bool, windowed: bool) -> None:
    for entry in range(queue, end, ENTRY):
        texels = load_4_vectors(entry + TEXELS) if windowed else load_4_channels(entry + TEXELS)
        coverage = coverage_of(texels, load_u8(entry + ACROSS), load_u8(entry + DOWN), contrast, bits)
        store(entry + COVERAGE, plus(load_u8(entry + COVERAGE), coverage) if adds else coverage)


@inline
def _join(sampler: Sampler, end: Address) -> None:
    """Each block's coverage becomes what the plane is to hold."""
    quad, box, lanes = sampler.quad, sampler.box, count_from(0)
    for entry in range(sampler.queue, end, ENTRY):
        at = sampler.out + place_of(entry).out
        for line in range(BLOCK):
            as_u32(entry + TEXELS)[line] = as_u32(at + line * box.width)[0]
    side, columns, rows = side_of(quad, SEAM), lanes & (BLOCK - 1), lanes >> 2
    for entry in range(sampler.queue, end, ENTRY):
        place = place_of(entry)
        x, y = box.x + place.out - place.row * box.width, box.y + place.row
        within = minus(u8(min(quad.right - quad.left - x, BLOCK)), u8(columns))
        coverage = where_positive(within, load_u8(entry + COVERAGE), u8(0))
        coverage = coverage & on_side(side, x, y, columns, rows)
        store(entry + COVERAGE, max(coverage, load_u8(entry + TEXELS)))


@inline
def _scatter(queue: Address, end: Address, out: Address, pitch: int) -> None:
    """From the bottom up, so that the last line overwrites those that fall on it."""
    for entry in range(queue, end, ENTRY):
        place = place_of(entry)
        at, last = out + place.out, place.last_line
        for line in range(BLOCK - 1, -1, -1):
            as_u32(at + min(line, last) * pitch)[0] = as_u32(entry + COVERAGE)[line]
