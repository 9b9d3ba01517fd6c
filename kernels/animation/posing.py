"""Each effect in turn runs over the characters that it applies to, a block at a time."""

from typing import NamedTuple

from glyphfx.native.record import F32, U8, Pointer
from glyphfx.native.records.animation import (
    BLOCK,
    SLACK,
    WORK_BLOCKS,
    Bytecode,
    Instruction,
    Op,
    PoseBatch,
    PoseStep,
)
from glyphfx.native.records.frame import MOST_MATTES, PosedCorners, PosedMatte
from kernels.animation.arithmetic import Register, binary, interpolate, look_up, random, unary, where
from kernels.animation.outputs import (
    Outputs,
    add_moves,
    color,
    fade,
    fly,
    next_matte,
    shift,
    warp,
    write_channel,
)
from kernels.language.functions import inline, kernel, routine
from kernels.language.memory import Address, copy, fill
from kernels.language.records import address_of, as_int, pointer_to, struct

_as_floats, _as_steps, _as_corners = pointer_to(float), pointer_to(PoseStep), pointer_to(PosedCorners)
_CORNERS_SIZE = PosedCorners.dtype.itemsize
_FEW = 8  # numbers, which a loop moves sooner than a call does


@struct
class Work(NamedTuple):
    """The parts of a call's working memory."""

    times: Pointer[float]
    """Of each character."""
    places: Pointer[int]
    """The block's characters, counted within their text's step."""
    rows: Pointer[int]
    """The same, counted within the batch."""
    steps: Pointer[int]
    """The address of the step of each text that has characters in the block."""
    stops: Pointer[int]
    """Where each of those texts ends in the block."""
    registers: Address


@kernel
def pose_chars(
    batch: PoseBatch, first: int, stop: int, memory: Pointer[float],
    corners: Pointer[PosedCorners], opacities: Pointer[F32], colors: Pointer[F32], repainted: Pointer[U8],
    flights: Pointer[F32], channels: Pointer[F32], mattes: Pointer[PosedMatte],
) -> int:  # fmt: skip
    """Runs the steps from `first` up to `stop`. From step 0 it starts at rest, and else it goes on.

    `memory` starts with each text's time. It has room after those for each character's time, for each
    character's move, for `WORK_BLOCKS`, and for the registers. `channels` start as zeros.
    It returns the `writes` of all the steps that ran.
    """
    size, times = batch.starts[batch.text_count], _from(memory, batch.text_count)
    moves, at, block = _from(times, size), times.address + 24 * size, 8 * BLOCK
    work = Work(
        times, as_int(at), as_int(at + block), as_int(at + 2 * block), as_int(at + 3 * block),
        at + WORK_BLOCKS * block,
    )  # fmt: skip
    out = Outputs(corners, moves, opacities, colors, repainted, flights, channels, mattes)

    # One text's corners are not copied, nor the moves cleared, until an effect needs them.
    source, moved, written = corners, first > 0, 0
    if first:
        add_moves(out, source, -1.0, size)
    else:
        _start(batch, memory, times, out)
        if batch.text_count == 1:
            source = _as_corners(_rest_corners(batch, 0))
    for number in range(first, stop):
        code = batch.code[number][0]
        if batch.settles[number] and moved:
            add_moves(out, source, 1.0, size)
            source, moved = corners, False
        if not _any_due(batch, number, memory):
            continue
        if code.warps and source.address != corners.address:
            copy(corners.address, source.address, size * _CORNERS_SIZE)
            source = corners
        if code.shifts and not moved:
            fill(moves.address, 16 * size, 0)
            moved = True
        _run_step(batch, number, memory, work, out)
        written |= code.writes

    if moved:
        add_moves(out, source, 1.0, size)
    elif source.address != corners.address:
        copy(corners.address, source.address, size * _CORNERS_SIZE)
    if batch.interrupted and not moved:
        fill(moves.address, 16 * size, 0)
    return written


@routine
def run_clocks(code: Bytecode, time: float, registers: Address, values: Pointer[F32]) -> None:
    """Runs code that reads only the time, once. A `SET` writes one of the values, and a `RAISE` a double."""
    work = Work(_as_floats(0), as_int(0), as_int(0), as_int(0), as_int(0), registers)
    for number in range(code.count):
        instruction = code.instructions[number]
        if instruction.op == Op.SET:
            values[instruction.at] = _register(work, instruction.a)[0]
        elif instruction.op == Op.RAISE:  # adding 0 makes -0 into 0, as for any key of a hash
            _as_floats(values.address + 4 * instruction.at)[0] = _register(work, instruction.a)[0] + 0.0
        elif instruction.op <= Op.TIME:
            _register(work, instruction.out)[0] = time if instruction.op == Op.TIME else instruction.value
        else:
            _compute(code, instruction, work, 1)


@routine
def _start(batch: PoseBatch, clocks: Pointer[float], times: Pointer[float], out: Outputs) -> None:
    for index in range(batch.text_count):
        text, time, first = batch.texts[index][0], clocks[index], batch.firsts[index]
        start, count = batch.starts[index], batch.starts[index + 1] - batch.starts[index]
        _spread(_from(times, start), time, count)
        if batch.text_count > 1:
            copy(address_of(out.corners[start]), _rest_corners(batch, index), count * _CORNERS_SIZE)
        if text.last_reveal <= time < text.first_gone:
            for k in range(count):
                out.opacities[start + k] = 1.0
        else:
            for k in range(count):
                char = text.times[first + k]
                shown = (time >= char.reveal - SLACK) & (time < char.gone - SLACK)
                out.opacities[start + k] = 1.0 if shown else 0.0
    size = batch.starts[batch.text_count]
    for at in range(MOST_MATTES * size if batch.matted else 0):
        out.mattes[at].pattern = 0
    if batch.flies:
        fill(out.flights.address, 4 * size, 0)
    if batch.colored:
        fill(out.repainted.address, size, 0)
        for channel in range(16 * size):
            out.colors[channel] = 1.0


@inline
def _rest_corners(batch: PoseBatch, index: int) -> Address:
    return address_of(batch.texts[index][0].corners[batch.firsts[index]])


@routine
def _any_due(batch: PoseBatch, number: int, clocks: Pointer[float]) -> bool:
    index = 0
    while index < batch.text_count and not _is_due(batch.texts[index][0].steps[number][0], clocks[index]):
        index += 1
    return index < batch.text_count


@inline
def _is_due(step: PoseStep, time: float) -> bool:
    return step.first_open <= time < step.last_end


@routine
def _run_step(batch: PoseBatch, number: int, clocks: Pointer[float], work: Work, out: Outputs) -> None:
    """A block takes characters from as many texts as fill it."""
    code, count, texts = batch.code[number][0], 0, 0
    for at in range(code.constant_count):
        constant = code.instructions[at]
        _spread(_register(work, constant.out), constant.value, min(batch.starts[batch.text_count], BLOCK))
    for index in range(batch.text_count):
        step, time = batch.texts[index][0].steps[number][0], clocks[index]
        if not _is_due(step, time):
            continue
        moved_by = batch.starts[index] - batch.firsts[index]
        place, stop = _place(step, batch.firsts[index]), _place(step, batch.starts[index + 1] - moved_by)
        while place < stop:
            place, more = _add_to_block(step, place, stop, moved_by, time, work, count)
            if more > count:
                work.steps[texts], work.stops[texts] = address_of(step), more
                count, texts = more, texts + 1
            if count == BLOCK:
                _run_block(code, work, out, count, texts)
                count, texts = 0, 0
    if count:
        _run_block(code, work, out, count, texts)


@inline
def _place(step: PoseStep, row: int) -> int:
    """How many of the step's characters come before one of its text's."""
    if not step.rows.address:
        return row
    low, high = 0, step.count
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if step.rows[middle] < row else (low, middle)
    return low


@inline
def _add_to_block(
    step: PoseStep, place: int, stop: int, moved_by: int, time: float, work: Work, count: int
) -> tuple[int, int]:
    """Lists the next characters that the step applies to. Gives where to go on from, and the block's size."""
    rows, transitions = step.rows, step.transitions
    if not transitions.address:
        more = min(stop - place, BLOCK - count)
        for k in range(more):
            work.places[count + k] = place + k
        for k in range(more):
            work.rows[count + k] = moved_by + (rows[place + k] if rows else place + k)
        return place + more, count + more
    while place < stop and count < BLOCK:
        if transitions[place].opens <= time < transitions[place].ends:
            work.places[count], work.rows[count] = place, moved_by + (rows[place] if rows else place)
            count += 1
        place += 1
    return place, count


@routine
def _run_block(code: Bytecode, work: Work, out: Outputs, count: int, texts: int) -> None:
    for number in range(code.constant_count, code.count):
        instruction = code.instructions[number]
        if instruction.op <= Op.DONE:
            _read(instruction, work, texts)
        elif instruction.op < Op.SHIFT:
            _compute(code, instruction, work, count)
        elif instruction.op == Op.MATTE:
            _add_mattes(_from(code.tables, instruction.at), instruction.length, work, out, count)
        else:
            _write(instruction, work, out, count)


@inline
def _read(instruction: Instruction, work: Work, texts: int) -> None:
    op, first = instruction.op, 0
    for text in range(texts):
        step, count = _as_steps(work.steps[text])[0], work.stops[text] - first
        out, places = _from(_register(work, instruction.out), first), as_int(work.places.address + 8 * first)
        time = work.times[work.rows[first]]
        if op == Op.COLUMN:
            _gather(out, _from(step.columns, instruction.at * step.count), places, count)
        elif op == Op.TIME:
            _spread(out, time, count)
        elif op == Op.AGE:
            revealed = step.revealed
            for k in range(count):
                out[k] = max(time - revealed[places[k]], 0.0)
        else:
            transitions = step.transitions
            for k in range(count):
                transition = transitions[places[k]]
                out[k] = min(max((time - transition.begins) / transition.duration, 0.0), 1.0)
        first += count


@inline
def _compute(code: Bytecode, instruction: Instruction, work: Work, count: int) -> None:
    op, out = instruction.op, _register(work, instruction.out)
    a, b = _register(work, instruction.a), _register(work, instruction.b)
    if op >= Op.HASH:
        random(op, out, a, b, count)
    elif op == Op.INTERP:
        interpolate(out, a, _from(code.tables, instruction.at), instruction.length, count)
    elif op == Op.LOOKUP:
        look_up(out, a, _from(code.tables, instruction.at), instruction.length, count)
    elif op == Op.WHERE:
        where(out, a, b, _register(work, instruction.c), count)
    elif op >= Op.ABSOLUTE:
        unary(op, out, a, count)
    else:
        binary(op, out, a, b, count)


@inline
def _write(instruction: Instruction, work: Work, out: Outputs, count: int) -> None:
    op, a, b = instruction.op, _register(work, instruction.a), _register(work, instruction.b)
    c, d = _register(work, instruction.c), _register(work, instruction.d)
    if op == Op.SHIFT:
        shift(out.moves, work.rows, a, b, count)
    elif op == Op.WARP:
        x, y = _register(work, instruction.e), _register(work, instruction.f)
        warp(out.corners, work.rows, a, b, c, d, x, y, count)
    elif op == Op.FADE:
        fade(out.opacities, work.rows, a, count)
    elif op == Op.FLY:
        fly(out.flights, work.rows, a, count)
    elif op <= Op.RAISE:
        write_channel(out.channels, work.rows, instruction.at, a, op == Op.SET, count)
    else:
        color(out, work.rows, a, b, c, d, op == Op.PAINT, count)


@routine
def _add_mattes(registers: Pointer[float], fields: int, work: Work, out: Outputs, count: int) -> None:
    for k in range(count):
        matte = _as_floats(address_of(next_matte(out.mattes, work.rows[k])))
        for field in range(fields):
            matte[field] = _register(work, int(registers[field]))[k]


@inline
def _gather(out: Register, column: Pointer[float], indices: Pointer[int], count: int) -> None:
    if count > _FEW and indices[count - 1] - indices[0] == count - 1:
        copy(out.address, column.address + 8 * indices[0], 8 * count)
    else:
        for k in range(count):
            out[k] = column[indices[k]]


@inline
def _spread(out: Pointer[float], value: float, count: int) -> None:
    for k in range(count):
        out[k] = value


@inline
def _register(work: Work, number: int) -> Register:
    return _as_floats(work.registers + 8 * BLOCK * number)


@inline
def _from(numbers: Pointer[float], first: int) -> Pointer[float]:
    return _as_floats(numbers.address + 8 * first)
