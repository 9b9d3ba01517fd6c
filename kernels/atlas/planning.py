"""Where a program's grids lie for one shape, in texels and in memory."""

import math

from glyphfx.native.memory import LANES
from glyphfx.native.record import Pointer
from glyphfx.native.records.atlas import FIELD_END, Field
from glyphfx.native.records.baking import (
    BLUR,
    ENLARGE,
    MEAN,
    MEASURE,
    STORE,
    SWEEP,
    UNITE,
    BakeJob,
    Baking,
    Operand,
    PackedProgram,
    PackedWindow,
    Place,
    Step,
    Workspace,
)
from kernels.geometry import Extent
from kernels.language.functions import inline, kernel, routine
from kernels.language.lanes import whole_lanes


@kernel
def plan_fields(baking: Baking, workspace: Workspace) -> None:
    """Gives each field its row and its room in the atlas, so that threads can bake them in any order."""
    boxes = inputs = fields = 0
    for number in range(baking.count):
        program, job = baking.programs[number][0], baking.jobs[number]
        job.first_box, job.first_input, job.first_field = boxes, inputs, fields
        boxes, inputs = boxes + program.box_count, inputs + program.input_count
        baking.most_memory = max(baking.most_memory, place_grids(baking, number, workspace.places))
        for index in range(program.step_count):
            step, grid = program.steps[index], grid_place(program, workspace.places, index)
            baking.longest_side = max(baking.longest_side, max(grid.width, grid.height))
            baking.largest_area = max(baking.largest_area, grid.width * grid.height)
            baking.work += grid.width * grid.height
            if step.op == STORE:
                field = baking.fields[fields]
                field.key, field.offset = baking.keys[fields], baking.used
                field.first_used = field.last_used = baking.frame
                _describe(field, step, grid, program.windows[step.window].density)
                baking.used, fields = baking.used + field.size, fields + 1


@inline
def _describe(field: Field, step: Step, grid: Place, density: float) -> None:
    field.width, field.height, field.planes, field.spread = grid.width, grid.height, 1, step.band
    field.size = 2 * grid.width * grid.height + FIELD_END
    field.pen_u, field.pen_v, field.density_x, field.density_y = (
        -grid.x - 0.5,
        -grid.y - 0.5,
        density,
        density,
    )


@inline
def grid_place(program: PackedProgram, places: Pointer[Place], step: int) -> Place:
    return places[program.window_count + step]


@inline
def _slot_place(program: PackedProgram, places: Pointer[Place], slot: int) -> Place:
    return places[program.window_count + program.step_count + slot]


@routine
def place_grids(baking: Baking, number: int, places: Pointer[Place]) -> int:
    """Returns the bytes of memory that they need. What a step needs only for itself lies at the start."""
    program, used = baking.programs[number][0], 0
    for index in range(program.window_count):
        window = program.windows[index]
        _place_window(window, extent_of(baking, baking.jobs[number], window), places[index])
    for index in range(program.step_count):
        step = program.steps[index]
        places[program.window_count + index] = places[step.window]
        _extend(program, places, step.a)
        _extend(program, places, step.b)
    for slot in range(program.slot_count):
        _slot_place(program, places, slot).width = 0
    for index in range(program.step_count):
        step, grid = program.steps[index], grid_place(program, places, index)
        used = max(used, _spare_bytes(step, places[step.a.window], grid))
        if step.op != STORE:
            room = _slot_place(program, places, step.slot)
            room.width = max(room.width, 4 * grid.width * grid.height)
    used = 4 * whole_lanes(used // 4 + 1)
    for slot in range(program.slot_count):
        room = _slot_place(program, places, slot)
        room.offset, used = used, used + room.width
    for index in range(program.step_count):
        grid_place(program, places, index).offset = _slot_place(
            program, places, program.steps[index].slot
        ).offset
    return used


@inline
def extent_of(baking: Baking, job: BakeJob, window: PackedWindow) -> Extent:
    """Its box with its margins."""
    at, edges = 4 * (job.first_box + window.box), baking.boxes
    left, top = edges[at] - window.left, edges[at + 1] - window.top
    return Extent(left, top, edges[at + 2] + window.right, edges[at + 3] + window.bottom)


@inline
def _place_window(window: PackedWindow, extent: Extent, out: Place) -> None:
    x = math.floor(extent.left * window.density) - window.border
    y = math.floor(extent.top * window.density) - window.border
    width = whole_lanes(math.ceil(extent.right * window.density) + window.border - x)
    height = math.ceil(extent.bottom * window.density) + window.border - y
    out.x, out.width = x - window.pad_left, whole_lanes(width + window.pad_left + window.pad_right)
    out.y, out.height = y - window.pad_top, height + window.pad_top + window.pad_bottom


@inline
def _extend(program: PackedProgram, places: Pointer[Place], operand: Operand) -> None:
    """Has a grid cover a window in which it is read."""
    if operand.step >= 0:
        grid, window = grid_place(program, places, operand.step), places[operand.window]
        right, bottom = (
            max(grid.x + grid.width, window.x + window.width),
            max(grid.y + grid.height, window.y + window.height),
        )
        grid.x, grid.y = min(grid.x, window.x), min(grid.y, window.y)
        grid.width, grid.height = whole_lanes(right - grid.x), bottom - grid.y


@inline
def _spare_bytes(step: Step, source: Place, out: Place) -> int:
    if step.op == MEASURE:
        return 2 * out.width * (out.height + 1)
    if step.op == BLUR:
        line = abs(source.x - out.x) + source.width + out.width + 2 * step.count
        return 4 * (out.width * (out.height + 2 * step.count) + line)
    if step.op == SWEEP:
        return 4 * source.width * (2 * source.height + 2)
    if step.op == UNITE:
        return source.width * source.height // LANES
    if step.op == MEAN:
        return 4 * (abs(source.x - out.x * step.count) + source.width + out.width * step.count)
    return 4 * out.width * source.height if step.op == ENLARGE else 2 * out.width
