"""A distance field swept along straight lines, as an extrusion sweeps its face."""

import math

from glyphfx.native.memory import LANES
from glyphfx.native.record import F32, Pointer
from glyphfx.native.records.baking import SweepTask, Way
from kernels.atlas.grids import Grid, address_in, any_positive, columns, dense, read
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    Lanes,
    absolute,
    count_from,
    f32,
    floor,
    gather_f32_pairs,
    i32,
    load_f32,
    sqrt,
    store,
    where_positive,
    whole_lanes,
)
from kernels.language.memory import Address, copy, fill
from kernels.language.records import as_f32

_STEP = 0.5  # texels
_BLOCK = 4  # texels each way, which fill a vector
_BLOCK_RADIUS = 2.5  # texels from its centre to any of them, and a little for bilinear sampling
_PROBE_STEP = 4  # texels, at the most

_Rays = tuple[Lanes, Lanes, Lanes, Lanes, Lanes, Lanes, Lanes]
"""For each of a block of texels, the points of the face that pass over it, nearest first.

They are its x and y, a direction, a length, the phase of its steps, and how the face shrinks along it.
"""


@outlined
def sweep(task: SweepTask, way: Way, face: Grid, out: Grid, spare: Address) -> None:
    """Signed distances to the solid."""
    for row in range(0, out.height, _BLOCK):
        for column in range(0, out.width, _BLOCK):
            first, last = _probe(task, way, face, out.x + column - face.x, out.y + row - face.y, spare)
            depth = f32(first * task.band)
            if first <= last:
                rays = _rays(way, face, out, column, row)
                if way.shrink:  # with these as constants, each way gets loops of its own
                    depth = _depth(task, face, rays, first, last, True)
                else:
                    depth = _depth(task, face, rays, first, last, False)
            _store_block(depth, out, column, row, spare)
    if task.thin:
        _deepen(as_f32(out.address), out.width, out.height, task.band)


@outlined
def shade(task: SweepTask, way: Way, face: Grid, solid: Grid, out: Grid, spare: Address) -> None:
    """How far each side in view is turned from the light, wherever the coverage `solid` is above 0."""
    slopes, covered = _slopes(task, face, spare + 8 * LANES), as_f32(spare + 4 * LANES)
    fill(out.address, out.pitch * out.height, 0)
    for row in range(0, out.height, _BLOCK):
        for first in columns(out):
            total = f32(0)
            for line in range(row, min(row + _BLOCK, out.height)):
                total = total + read(solid, first, line)
            store(covered.address, total)
            for at in range(0, LANES, _BLOCK):
                if covered[at] + covered[at + 1] + covered[at + 2] + covered[at + 3] > 0:
                    values = _shade(task, face, slopes, _rays(way, face, out, first + at, row))
                    _store_block(values, out, first + at, row, spare)


@inline
def _store_block(values: Lanes, out: Grid, column: int, row: int, spare: Address) -> None:
    store(spare, values)
    for line in range(min(_BLOCK, out.height - row)):
        copy(address_in(out, column, row + line), spare + 4 * _BLOCK * line, 4 * _BLOCK)


@inline
def _rays(way: Way, face: Grid, out: Grid, column: int, row: int) -> _Rays:
    """The rays of a square block end sooner than those of a row, since fewer blocks lie across an edge."""
    x = f32(count_from(0) & (_BLOCK - 1)) + (out.x + column - face.x)
    y = f32(count_from(0) >> 2) + (out.y + row - face.y)
    ex, ey = (x + (face.x + 0.5)) * way.shrink - way.dx, (y + (face.y + 0.5)) * way.shrink - way.dy
    length = max(sqrt(ex * ex + ey * ey), 1e-6)
    inverse = 1 / length
    ux, uy = ex * inverse, ey * inverse
    # With this phase, neighbouring rays meet a corner alike and leave no ripple.
    phase = length * (1 / way.shrink) if way.shrink > 1e-3 else x * ux + y * uy
    phase = phase - floor(phase / _STEP) * _STEP
    return x, y, ux, uy, length * (1 / (1 - way.shrink)), phase, inverse * way.shrink


@inline
def _probe(task: SweepTask, way: Way, face: Grid, left: int, top: int, spare: Address) -> tuple[float, float]:
    """The stretch of a block's rays that comes near the face, in shares of their length.

    Here the lanes lie along the one ray of its centre. An empty stretch starts at 1 where the block is deep
    in the solid, and at -1 where it is far outside.
    """
    x, y, swell = left + (_BLOCK - 1) / 2, top + (_BLOCK - 1) / 2, 1 / (1 - way.shrink)
    ex, ey = (
        ((x + face.x + 0.5) * way.shrink - way.dx) * swell,
        ((y + face.y + 0.5) * way.shrink - way.dy) * swell,
    )
    length = math.sqrt(ex * ex + ey * ey)
    count = whole_lanes(int(length / _PROBE_STEP) + 2)
    step = 1 / (count - 1)
    deep = task.band + _BLOCK_RADIUS + task.inset
    near = task.band + _BLOCK_RADIUS + (length + (task.band + _BLOCK_RADIUS) * (swell - 1)) * step / 2
    first, last = f32(2), f32(-1)
    for number in range(0, count, LANES):
        share = f32(count_from(number)) * step
        value, scale = _sample(face, share * ex + x, share * ey + y), share * (swell - 1) + 1
        if any_positive(value - scale * deep):
            return 1.0, 0.0
        is_near = value + scale * near
        first, last = min(first, where_positive(is_near, share, first)), where_positive(is_near, share, last)
    if not any_positive(last + 0.5):
        return -1.0, -2.0
    return max(_least(first, spare) - step, 0.0), min(step - _least(0 - last, spare), 1.0)


@inline
def _least(values: Lanes, spare: Address) -> float:
    store(spare, values)
    least = as_f32(spare)[0]
    for lane in range(1, LANES):
        least = min(least, as_f32(spare)[lane])
    return least


@inline
def _depth(task: SweepTask, face: Grid, rays: _Rays, first: float, last: float, converges: bool) -> Lanes:
    """Long strides find most of the greatest depth, so that the careful ones can skip all that is less."""
    x, y, ux, uy, whole, phase, taper = rays
    start = max(min(whole / 2, task.inset), floor((whole * first + phase) / _STEP) * _STEP - phase)
    band, stop = task.band, max(whole * last, start)
    along, best, possible, rising = start, f32(-band), f32(-math.inf), f32(-math.inf)
    while True:
        value, scale = _sample(face, x + along * ux, y + along * uy), 1 + along * taper
        best = max(best, value / scale if converges else value)
        possible = max(possible, (rising + value) / 2)  # the most that a stride can have passed over
        if not any_positive(min(stop - along, band - best)):
            break
        onward = min(_next(phase, along, max(band - value, 1) * 1.2), stop)
        along, rising = onward, value + (onward - along)
    if not any_positive(min(band - best, possible - min(best, best * scale))):
        return best

    along, caution = start, 1 / (1 + band * taper)
    while True:
        value, scale = _sample(face, x + along * ux, y + along * uy), 1 + along * taper
        best = max(best, value / scale if converges else value)
        if not any_positive(min(stop - along, band - best)):
            return best
        clear = (best * scale - value) * caution if converges else best - value
        far_from_edge = absolute(value) * 0.5 - 0.5  # where a rougher distance will do
        along = min(_next(phase, along, max(clear, far_from_edge)), stop)


@inline
def _shade(task: SweepTask, face: Grid, slopes: tuple[Grid, Grid], rays: _Rays) -> Lanes:
    """Each side counts by the coverage that it adds, which smooths creases and the edges of nearer sides."""
    x, y, ux, uy, length, phase, _ = rays
    along, covered, total = f32(0), f32(0), f32(0)
    while True:
        at_x, at_y = x + along * ux, y + along * uy
        value = _sample(face, at_x, at_y)
        # Just beyond the solid it is shaded too, faintly, for its smoothed edge.
        added = max(min(max(value + 0.5, 1e-3 * (value + task.band)), 1) - covered, 0)
        if any_positive(added):
            total, covered = total + added * _darkness(task, slopes, at_x, at_y), covered + added
        if not any_positive(min(length - along, 0.9999 - covered)):
            return total / max(covered, 1e-12)
        along = min(_next(phase, along, -task.band - value), length)


@inline
def _darkness(task: SweepTask, slopes: tuple[Grid, Grid], x: Lanes, y: Lanes) -> Lanes:
    out_x, out_y = _sample(slopes[0], x, y), _sample(slopes[1], x, y)
    length = max(sqrt(out_x * out_x + out_y * out_y), 1e-6)
    return 0.5 - 0.5 * (out_x * task.light_x + out_y * task.light_y) / length


@inline
def _slopes(task: SweepTask, face: Grid, out: Address) -> tuple[Grid, Grid]:
    """Writes the face's fall across, and then that down. No edge lies near its border."""
    whole, part, size = int(task.smoothing), task.smoothing - int(task.smoothing), face.pitch * face.height
    fill(out, 2 * size, 0)
    for at in range((whole + 1) * face.pitch, size - (whole + 1) * face.pitch, 4 * LANES):
        store(out + at, _fall(face.address + at, 4, whole, part))
        store(out + size + at, _fall(face.address + at, face.pitch, whole, part))
    return dense(out, 0, 0, face.width, face.height), dense(out + size, 0, 0, face.width, face.height)


@inline
def _fall(at: Address, step: int, whole: int, part: float) -> Lanes:
    """From `whole + part` steps before to as many after."""
    near = load_f32(at - whole * step) - load_f32(at + whole * step)
    return near + (load_f32(at - (whole + 1) * step) - load_f32(at + (whole + 1) * step) - near) * part


@inline
def _next(phase: Lanes, along: Lanes, clear: Lanes) -> Lanes:
    """The next step that matters, where nothing does for a length of `clear`."""
    return (floor((phase + along + max(clear, 0)) / _STEP + 0.05) + 1) * _STEP - phase


@inline
def _sample(face: Grid, x: Lanes, y: Lanes) -> Lanes:
    """Beyond the grid, it is as on the border."""
    u, v = min(max(x, 0), face.width - 1.5), min(max(y, 0), face.height - 1.5)
    column, row = floor(u), floor(v)
    offsets = (i32(row) * face.width + i32(column)) << 2
    a, b = gather_f32_pairs(face.address, offsets)
    c, d = gather_f32_pairs(face.address + face.pitch, offsets)
    upper, lower = a + (b - a) * (u - column), c + (d - c) * (u - column)
    return upper + (lower - upper) * (v - row)


@inline
def _deepen(grid: Pointer[F32], width: int, height: int, band: float) -> None:
    """A thin stroke sweeps a solid that is deeper than itself. A texel is deeper than its least neighbour."""
    for _ in range(min(math.ceil(band / 0.7), 16)):
        for at in range(width, width * (height - 1)):
            if 0 < grid[at] < band:
                least = min(min(grid[at - 1], grid[at + 1]), min(grid[at - width], grid[at + width]))
                if least > 0:
                    grid[at] = max(grid[at], least + 0.7)
