"""Grids as symbols: what is done with them is written down as a program, which a kernel runs on any shape."""

import math
from array import array
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from glyphfx.atlas.grid import gaussian
from glyphfx.geometry import Edges, PixelEdges, Point
from glyphfx.native.memory import Block
from glyphfx.native.record import packer
from glyphfx.native.records import baking as ops
from glyphfx.native.records.baking import Operand, PackedProgram, PackedWindow, Step

Need = tuple[Callable[..., Any], tuple[Any, ...]]
"""What a shape has to give: a function to call with it, and the other arguments."""

_pack_header, _pack_window, _pack_step = packer(PackedProgram), packer(PackedWindow), packer(Step)
_pack_operand: Callable[..., Any] = packer(Operand)
_NO_OPERAND = _pack_operand(step=-1, window=0, gain=0, bias=0, low=0, high=0)
_HEADER_SIZE = PackedProgram.dtype.itemsize


class Window(NamedTuple):
    """Where a grid lies, as in a `PackedWindow`."""

    box: int
    margins: Edges
    density: float
    border: int
    pad: PixelEdges = (0, 0, 0, 0)

    def coarser(self, factor: int, border: int = 1) -> "Window":
        """It covers this one, and `border` of its own texels more."""
        return Window(self.box, self.margins, self.density / factor, math.ceil(self.border / factor) + border)

    def around(self, shifts: Sequence[Point]) -> "Window":
        """What bilinear samples read, for copies that are moved by so many texels to fill this one."""
        xs, ys = zip(*shifts, strict=True)
        pad = math.ceil(max(xs)), math.ceil(max(ys)), 1 - math.floor(min(xs)), 1 - math.floor(min(ys))
        return Window(self.box, self.margins, self.density, self.border, pad)


class Grid(NamedTuple):
    """A step's values within a window, as in an `Operand`. Scaling and clipping them costs no step."""

    step: int
    window: Window
    gain: float = 1.0
    bias: float = 0.0
    low: float = -math.inf
    high: float = math.inf

    def scaled(self, gain: float, bias: float = 0) -> "Grid":
        low, high = sorted((self.low * gain, self.high * gain)) if gain else (0, 0)
        return Grid(
            self.step, self.window, self.gain * gain, self.bias * gain + bias, low + bias, high + bias
        )

    def clipped(self, low: float, high: float) -> "Grid":
        low, high = min(max(self.low, low), high), max(min(self.high, high), low)
        return Grid(self.step, self.window, self.gain, self.bias, low, high)


class _Step(NamedTuple):
    op: int
    window: Window
    sources: tuple[Grid, ...] = ()
    amount: int = 0
    numbers: bytes = b""
    band: float = 0
    depth: float = 0
    area: int = 0


class Program(Block):
    """Its `data` starts with a `PackedProgram`."""

    def __init__(self, data: bytearray, boxes: list[Need], inputs: list[Need], places: int) -> None:
        super().__init__(data)
        self.boxes, self.inputs = boxes, inputs
        self.places = places
        """The rows that it needs in a workspace."""


class ProgramWriter:
    """Equal steps are made once, so a shape's layers share whatever they can."""

    def __init__(self) -> None:
        self._steps: list[_Step] = []
        self._made: dict[object, int] = {}
        self._boxes: dict[Need, int] = {}
        self._inputs: dict[Need, int] = {}

    def box(self, function: Callable[..., Edges], *arguments: Any) -> int:
        return self._boxes.setdefault((function, arguments), len(self._boxes))

    def input(self, function: Callable[..., bytes], *arguments: Any) -> int:
        return self._inputs.setdefault((function, arguments), len(self._inputs))

    def distances(self, edge: int, area: int, window: Window, outside: float, inside: float) -> Grid:
        """They are true so far each way. One grid serves all windows of a density, and reaches furthest."""
        number = self._made.setdefault((edge, window.density), len(self._steps))
        if number == len(self._steps):
            self._steps.append(_Step(ops.MEASURE, window, amount=edge, area=area))
        step = self._steps[number]
        self._steps[number] = step._replace(band=max(step.band, outside), depth=max(step.depth, inside))
        return Grid(number, window)

    def picture(self, source: int, window: Window) -> Grid:
        return self._add(_Step(ops.PICTURE, window, amount=source))

    def united(self, grid: Grid, shifts: Sequence[Point], window: Window, band: float) -> Grid:
        """The greatest of moved copies of distances in `window.around(shifts)`, true within a band."""
        numbers = array("f", [length for shift in shifts for length in shift]).tobytes()
        source, outside, inside = Grid(grid.step, grid.window), band + grid.bias, band - grid.bias
        made = self._add(_Step(ops.UNITE, window, (source,), len(shifts), numbers, outside, inside))
        return Grid(made.step, window, *grid[2:])

    def swept(self, face: Grid, way: int, task: bytes, window: Window, *solid: Grid) -> Grid:
        whole_grid = self.maximum(face, face)  # rays sample it as it is stored, so it is scaled and cut now
        return self._add(_Step(ops.SWEEP, window, (whole_grid, *solid), way, task))

    def mean(self, grid: Grid, factor: int) -> Grid:
        return (
            self._add(_Step(ops.MEAN, grid.window.coarser(factor, 0), (grid,), factor))
            if factor > 1
            else grid
        )

    def blurred(self, grid: Grid, sigma: float, window: Window) -> Grid:
        weights = gaussian(sigma)
        if len(weights) == 1 and window == grid.window:
            return grid
        return self._add(_Step(ops.BLUR, window, (grid,), len(weights) - 1, weights.tobytes()))

    def enlarged(self, grid: Grid, factor: int, window: Window) -> Grid:
        """Of a step's own values, in `window.coarser(factor)`."""
        return self._add(_Step(ops.ENLARGE, window, (grid,), factor)) if factor > 1 else grid

    def slope(self, grid: Grid, direction: Point, window: Window) -> Grid:
        """Of a grid in a window that is a texel larger each way."""
        made = self._add(_Step(ops.SLOPE, window, (grid,), numbers=array("f", direction).tobytes()))
        return made.scaled(grid.gain)

    def floor(self, grid: Grid) -> Grid:
        return self._add(_Step(ops.FLOOR, grid.window, (grid, grid)))

    def minimum(self, a: Grid, b: Grid) -> Grid:
        return self._add(_Step(ops.MINIMUM, a.window, (a, b)))

    def maximum(self, a: Grid, b: Grid) -> Grid:
        return self._add(_Step(ops.MAXIMUM, a.window, (a, b)))

    def sum(self, a: Grid, b: Grid) -> Grid:
        return self._add(_Step(ops.SUM, a.window, (a, b)))

    def product(self, a: Grid, b: Grid) -> Grid:
        return self._add(_Step(ops.PRODUCT, a.window, (a, b)))

    def store(self, levels: Grid, spread: float = 0, least: int = 0) -> None:
        """The next field. Its ink is its window's box and margins, or else its texels of `least` or more."""
        self._steps.append(_Step(ops.STORE, levels.window, (levels.clipped(0, 255),), least, band=spread))

    def finish(self, size: float) -> Program:
        slots, numbers, rows = self._slots(), bytearray(), []
        windows: dict[Window, int] = {}

        def operand(grid: Grid) -> Any:
            window = windows.setdefault(grid.window, len(windows))
            return _pack_operand(
                step=grid.step, window=window, gain=grid.gain, bias=grid.bias, low=grid.low, high=grid.high
            )

        for step, slot in zip(self._steps, slots, strict=True):
            a, b, *_ = *map(operand, step.sources), _NO_OPERAND, _NO_OPERAND
            row = _pack_step(
                op=step.op, window=windows.setdefault(step.window, len(windows)), slot=slot, a=a, b=b,
                first_number=len(numbers) // 4, count=step.amount, area=step.area,
                band=step.band, depth=step.depth,
            )  # fmt: skip
            rows.append(row)
            numbers += step.numbers
        window_table, step_table = b"".join(map(_packed_window, windows)), b"".join(rows)
        header = _pack_header(
            windows=_HEADER_SIZE,
            window_count=len(windows),
            steps=_HEADER_SIZE + len(window_table),
            step_count=len(rows),
            numbers=_HEADER_SIZE + len(window_table) + len(step_table),
            slot_count=max(slots) + 1,
            box_count=len(self._boxes),
            input_count=len(self._inputs),
            size=size,
        )
        data = bytearray(header + window_table + step_table + numbers)
        return Program(data, list(self._boxes), list(self._inputs), len(windows) + 2 * len(rows))

    def _add(self, step: _Step) -> Grid:
        number = self._made.setdefault(step, len(self._steps))
        if number == len(self._steps):
            self._steps.append(step)
        return Grid(number, step.window)

    def _slots(self) -> list[int]:
        """A grid takes the memory of one that has been read for the last time."""
        last_read = {grid.step: number for number, step in enumerate(self._steps) for grid in step.sources}
        slots, free = list[int](), list(range(len(self._steps)))[::-1]
        for number, step in enumerate(self._steps):
            slots.append(0 if step.op == ops.STORE else free.pop())
            free += sorted({slots[grid.step] for grid in step.sources if last_read[grid.step] == number})
        return slots


def _packed_window(window: Window) -> bytes:
    (left, top, right, bottom), (pad_left, pad_top, pad_right, pad_bottom) = window.margins, window.pad
    return _pack_window(
        box=window.box, border=window.border, left=left, top=top, right=right, bottom=bottom,
        density=window.density,
        pad_left=pad_left, pad_top=pad_top, pad_right=pad_right, pad_bottom=pad_bottom,
    )  # fmt: skip
