"""Programs that bake a shape's fields, and one run of them over many shapes.

A program is a list of steps, each of which makes a grid of float32 from up to two earlier ones. It holds
nothing of any one shape: that gives it boxes, which place its windows, and inputs.
"""

from glyphfx.native.record import F32, I32, U8, Offset, Pointer, Record, record
from glyphfx.native.records.atlas import Field

MEASURE = 0
"""Signed distances to the segments of input `count`, inside those of input `area`.

They are true up to `band` outside and `depth` inside, and no nearer than that elsewhere.
"""
PICTURE = 1
"""The bytes of input `count`, which starts with their `Bounds` in texels from the pen."""
UNITE = 2
"""The greatest of `count` copies of `a`, as it was stored. Each is moved by two numbers, in texels.

It is true from `-band` up to `depth`, and no nearer than that elsewhere.
"""
SWEEP = 3
"""Of the distances `a`, which fill their grid. Its numbers are a `SweepTask`, and input `count` its `Way`.

It gives the solid's distances; or with the solid's coverage as `b`, the darkness of its sides.
"""
MEAN = 4
"""Of blocks of `count` texels each way. Beyond its window `a` is 0."""
BLUR = 5
"""Its numbers are the weights from the centre out to `count` texels. Beyond its window `a` is 0."""
ENLARGE = 6
"""Bilinearly, `count` times."""
SLOPE = 7
"""Along the vector that its two numbers give."""
FLOOR, MINIMUM, MAXIMUM, SUM, PRODUCT = range(8, 13)
STORE = 13
"""`a` becomes the next field, whose spread is `band`. A `count` above 0 is the least byte of its ink."""


@record
class PackedWindow(Record):
    """The texels under one of a shape's boxes with some margins, and `border` more, in whole vectors."""

    box: I32
    border: I32
    left: float
    """The margins, in pixels."""
    top: float
    right: float
    bottom: float
    density: float
    """Texels per pixel."""
    pad_left: I32
    """Texels by which each side then moves out."""
    pad_top: I32
    pad_right: I32
    pad_bottom: I32


@record
class Operand(Record):
    """The grid of an earlier step within a window, read as `clamp(value * gain + bias, low, high)`."""

    step: I32
    """-1 for none."""
    window: I32
    gain: F32
    bias: F32
    low: F32
    high: F32


@record
class Step(Record):
    op: I32
    window: I32
    """Its grid covers this, and every window in which it is read."""
    slot: I32
    """Steps whose grids are never needed at once share their memory."""
    first_number: I32
    count: I32
    area: I32
    band: float
    depth: float
    a: Operand
    b: Operand


@record
class PackedProgram(Record):
    """The start of a program's buffer."""

    windows: Offset[PackedWindow]
    window_count: int
    steps: Offset[Step]
    step_count: int
    numbers: Offset[F32]
    slot_count: int
    box_count: int
    input_count: int
    size: float
    """Pixels per em."""


@record
class Way(Record):
    """A point `p` of a swept face, in texels from the pen, ends at `p * (1 - shrink) + (dx, dy)`."""

    dx: F32
    dy: F32
    shrink: F32


@record
class SweepTask(Record):
    """How to sweep a face's distances. Lengths are texels."""

    inset: F32
    """How far behind the face the solid starts."""
    band: F32
    light_x: F32
    light_y: F32
    smoothing: F32
    """How far either side of a point its slope is measured."""
    thin: F32
    """1 where the face may have strokes too thin to hold the whole band."""


@record
class BakeJob(Record):
    """Where one shape's rows start in each table."""

    first_box: int
    first_input: int
    first_field: int


@record
class Baking(Record):
    """Shapes to bake. `plan_fields` fills in the jobs, all of each field but its ink, and the totals."""

    next_job: int = 0
    """It comes first, for `take_next`."""
    count: int
    programs: Pointer[Pointer[PackedProgram]]
    jobs: Pointer[BakeJob]
    boxes: Pointer[float]
    """Left, top, right and bottom in turn, in pixels from the pen."""
    inputs: Pointer[U8]
    input_starts: Pointer[int]
    keys: Pointer[int]
    fields: Pointer[Field]
    frame: int
    used: int
    """Where the next field starts among the atlas's texels."""
    most_memory: int = 0
    """The bytes of grids that the largest job needs."""
    longest_side: int = 0
    """Of any grid."""
    largest_area: int = 0
    work: int = 0
    """The texels of all grids."""


@record
class Place(Record):
    """Of a window or a grid, in texels from the pen; and of a grid or a slot, in a workspace's memory."""

    x: int
    y: int
    width: int
    height: int
    offset: int


@record
class Workspace(Record):
    """One thread's."""

    places: Pointer[Place]
    """A row for each window, step and slot of any program."""
    memory: Pointer[U8]
