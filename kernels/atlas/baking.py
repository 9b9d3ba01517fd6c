"""Runs the programs that bake fields."""

from glyphfx.native.record import Pointer
from glyphfx.native.records.atlas import Field
from glyphfx.native.records.baking import (
    BLUR,
    ENLARGE,
    FLOOR,
    MAXIMUM,
    MEAN,
    MEASURE,
    MINIMUM,
    PICTURE,
    SLOPE,
    STORE,
    SUM,
    SWEEP,
    UNITE,
    Baking,
    Operand,
    PackedProgram,
    Step,
    SweepTask,
    Way,
    Workspace,
)
from glyphfx.native.records.draw_list import Bounds
from kernels.atlas.distances import measure
from kernels.atlas.filters import convolve, enlarge, mean, slope, unite
from kernels.atlas.grids import Grid, address_in, columns, dense, read
from kernels.atlas.outlines import Segment
from kernels.atlas.planning import extent_of, grid_place, place_grids
from kernels.atlas.storing import clear_border, store_texels, trimmed
from kernels.atlas.sweeps import shade, sweep
from kernels.geometry import Extent
from kernels.language.functions import inline, kernel, outlined
from kernels.language.lanes import floor, store
from kernels.language.memory import Address, fill, take_next
from kernels.language.records import address_of, as_f32, as_u8, pointer_to

_SEGMENT_SIZE, _BOUNDS_SIZE = Segment.dtype.itemsize, Bounds.dtype.itemsize
_as_segments, _as_bounds = pointer_to(Segment), pointer_to(Bounds)
_as_sweeps, _as_ways = pointer_to(SweepTask), pointer_to(Way)


@kernel
def bake_fields(baking: Baking, texels: Address, workspace: Workspace) -> None:
    """Takes shapes until none is left. Several threads can call it at once, each with its own workspace."""
    while True:
        number = take_next(address_of(baking))
        if number >= baking.count:
            return
        program, job = baking.programs[number][0], baking.jobs[number]
        place_grids(baking, number, workspace.places)
        row = job.first_field
        for index in range(program.step_count):
            step = program.steps[index]
            if step.op == STORE:
                field, ink = baking.fields[row], extent_of(baking, job, program.windows[step.window])
                values = _operand(program, workspace, step.a)
                _store(values, step.count, ink, field, texels + field.offset, workspace.memory.address)
                row += 1
            elif step.op == MEASURE or step.op == PICTURE:
                _load(baking, program, job.first_input, step, _grid(program, workspace, index), workspace)
            else:
                _derive(baking, program, job.first_input, step, _grid(program, workspace, index), workspace)


@inline
def _grid(program: PackedProgram, workspace: Workspace, step: int) -> Grid:
    place = grid_place(program, workspace.places, step)
    return dense(workspace.memory.address + place.offset, place.x, place.y, place.width, place.height)


@inline
def _operand(program: PackedProgram, workspace: Workspace, operand: Operand) -> Grid:
    whole, part = _grid(program, workspace, operand.step), workspace.places[operand.window]
    first = address_in(whole, part.x - whole.x, part.y - whole.y)
    return Grid(
        first, whole.pitch, part.x, part.y, part.width, part.height,
        operand.gain, operand.bias, operand.low, operand.high,
    )  # fmt: skip


@inline
def _load(
    baking: Baking, program: PackedProgram, first_input: int, step: Step, out: Grid, workspace: Workspace
) -> None:
    edge, edge_count = _segments(baking, first_input + step.count)
    if step.op == PICTURE:
        _paste(_as_bounds(edge.address)[0], edge.address + _BOUNDS_SIZE, out)
    else:
        area, area_count = _segments(baking, first_input + step.area)
        scale = program.size * program.windows[step.window].density
        measure(
            edge, edge_count, area, area_count, scale, step.band, step.depth, out, workspace.memory.address
        )


@inline
def _segments(baking: Baking, number: int) -> tuple[Pointer[Segment], int]:
    start, stop = baking.input_starts[number], baking.input_starts[number + 1]
    return _as_segments(baking.inputs.address + start), (stop - start) // _SEGMENT_SIZE


@outlined
def _paste(box: Bounds, pixels: Address, out: Grid) -> None:
    fill(out.address, out.pitch * out.height, 0)
    for y in range(max(box.top, out.y), min(box.bottom, out.y + out.height)):
        source, row = (
            as_u8(pixels + (y - box.top) * (box.right - box.left)),
            as_f32(address_in(out, 0, y - out.y)),
        )
        for x in range(max(box.left, out.x), min(box.right, out.x + out.width)):
            row[x - out.x] = source[x - box.left]


@inline
def _derive(
    baking: Baking, program: PackedProgram, first_input: int, step: Step, out: Grid, workspace: Workspace
) -> None:
    a, spare = _operand(program, workspace, step.a), workspace.memory.address
    numbers = as_f32(program.numbers.address + 4 * step.first_number)
    if step.op == UNITE:
        unite(a, numbers, step.count, -step.band, step.depth, out, spare)
    elif step.op == SWEEP:
        task = _as_sweeps(numbers.address)[0]
        way = _as_ways(baking.inputs.address + baking.input_starts[first_input + step.count])[0]
        if step.b.step < 0:
            sweep(task, way, a, out, spare)
        else:
            shade(task, way, a, _operand(program, workspace, step.b), out, spare)
    elif step.op == MEAN:
        mean(a, step.count, out, spare)
    elif step.op == BLUR:
        convolve(a, numbers, step.count, out, spare)
    elif step.op == ENLARGE:
        enlarge(a, step.count, out, spare)
    elif step.op == SLOPE:
        slope(a, numbers[0], numbers[1], out)
    else:
        _combine(step.op, a, _operand(program, workspace, step.b), out)


@outlined
def _combine(op: int, first: Grid, second: Grid, out: Grid) -> None:
    for row in range(out.height):
        for column in columns(out):
            a, b = read(first, column, row), read(second, column, row)
            if op == FLOOR:
                a = floor(a)
            elif op == MINIMUM:
                a = min(a, b)
            elif op == MAXIMUM:
                a = max(a, b)
            else:
                a = a + b if op == SUM else a * b
            store(address_in(out, column, row), a)


@inline
def _store(values: Grid, least: int, ink: Extent, field: Field, texels: Address, spare: Address) -> None:
    store_texels(values, texels, spare)
    clear_border(field, texels)
    if least:
        at, per_texel = trimmed(field, texels, least, spare), 1 / field.density_x
        left, top = (at.left - field.pen_u) * per_texel, (at.top - field.pen_v) * per_texel
        ink = Extent(left, top, (at.right - field.pen_u) * per_texel, (at.bottom - field.pen_v) * per_texel)
    field.left, field.top, field.right, field.bottom = ink
