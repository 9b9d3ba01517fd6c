"""A distance field swept along straight lines, as an extrusion sweeps its face."""

import math
from typing import NamedTuple

from glyphfx.native.record import F32, Pointer
from glyphfx.native.records.atlas import SweepTask
from kernels.language.functions import inline, kernel
from kernels.language.records import struct

_STEP = 0.5  # texels


@struct
class _Ray(NamedTuple):
    """The points of the face that pass over one texel, nearest first. Lengths are texels of the face."""

    x: float
    y: float
    ux: float
    uy: float
    start: float
    stop: float
    phase: float
    """Its steps are counted from here, so that neighbouring rays meet a corner alike and leave no ripple."""
    taper: float


@kernel
def sweep(task: SweepTask, face: Pointer[F32], out: Pointer[F32], width: int, height: int) -> None:
    """Signed distances to the solid, or with a light, how far each side in view is turned from it."""
    lit = task.light_x != 0 or task.light_y != 0
    for row in range(height):
        for column in range(width):
            ray = _ray(task, task.x + column, task.y + row)
            out[row * width + column] = _shade(task, face, ray) if lit else _depth(task, face, ray)
    if task.thin and not lit:
        _deepen(out, width, height, task.band)


@inline
def _ray(task: SweepTask, x: float, y: float) -> _Ray:
    ex, ey = task.shrink * x - task.dx, task.shrink * y - task.dy
    length = math.sqrt(ex * ex + ey * ey)
    if length < 1e-6:
        return _Ray(x, y, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    ux, uy, stop = ex / length, ey / length, length / (1 - task.shrink)
    phase = length / task.shrink if task.shrink > 0 else x * ux + y * uy
    return _Ray(x, y, ux, uy, min(task.inset, stop / 2), stop, phase, task.shrink / length)


@inline
def _depth(task: SweepTask, face: Pointer[F32], ray: _Ray) -> float:
    along, best = ray.start, -task.band
    while True:
        value, scale = _sample(task, face, ray.x + along * ray.ux, ray.y + along * ray.uy), along * ray.taper
        best = max(best, value / (1 + scale))
        if along >= ray.stop or best >= task.band:
            return best
        along = _next(ray, along, (best * (1 + scale) - value) / (1 + task.band * ray.taper))


@inline
def _shade(task: SweepTask, face: Pointer[F32], ray: _Ray) -> float:
    """Each side counts by the coverage that it adds, which smooths creases and the edges of nearer sides."""
    along, covered, total = 0.0, 0.0, 0.0
    while True:
        x, y = ray.x + along * ray.ux, ray.y + along * ray.uy
        value = _sample(task, face, x, y)
        # The first texel or so beyond the solid is shaded too, faintly, for its smoothed edge.
        coverage = min(max(value + 0.5, 1e-3 * (value + task.band)), 1.0)
        if coverage > covered:
            total, covered = total + (coverage - covered) * _darkness(task, face, x, y), coverage
        if along >= ray.stop or covered >= 1:
            return total / covered if covered > 0 else 0.0
        along = _next(ray, along, -task.band - value)


@inline
def _darkness(task: SweepTask, face: Pointer[F32], x: float, y: float) -> float:
    r = task.smoothing
    out_x = _sample(task, face, x - r, y) - _sample(task, face, x + r, y)
    out_y = _sample(task, face, x, y - r) - _sample(task, face, x, y + r)
    length = max(math.sqrt(out_x * out_x + out_y * out_y), 1e-6)
    return 0.5 - 0.5 * (out_x * task.light_x + out_y * task.light_y) / length


@inline
def _next(ray: _Ray, along: float, clear: float) -> float:
    """The next step that matters, where nothing does for a length of `clear`."""
    steps = math.floor((ray.phase + along + max(clear, 0.0)) / _STEP + 1e-3) + 1
    return min(steps * _STEP - ray.phase, ray.stop)


@inline
def _sample(task: SweepTask, face: Pointer[F32], x: float, y: float) -> float:
    """Beyond the face's grid, it falls on from the grid's border."""
    u, v = min(max(x, 0.0), task.face_width - 1.001), min(max(y, 0.0), task.face_height - 1.001)
    column, row = int(u), int(v)
    at, below = row * task.face_width + column, (row + 1) * task.face_width + column
    upper = face[at] + (face[at + 1] - face[at]) * (u - column)
    lower = face[below] + (face[below + 1] - face[below]) * (u - column)
    value, beyond = upper + (lower - upper) * (v - row), max(abs(x - u), abs(y - v))
    return min(value, -beyond) if beyond > 0 else value


@inline
def _deepen(grid: Pointer[F32], width: int, height: int, band: float) -> None:
    """A thin stroke sweeps a solid that is deeper than itself. A texel is deeper than its least neighbour."""
    for _ in range(min(math.ceil(band / 0.7), 16)):
        for at in range(width, width * (height - 1)):
            if 0 < grid[at] < band:
                least = min(min(grid[at - 1], grid[at + 1]), min(grid[at - width], grid[at + width]))
                if least > 0:
                    grid[at] = max(grid[at], least + 0.7)
