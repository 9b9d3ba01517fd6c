"""Effects as register bytecode, and the characters that it runs over."""

from enum import IntEnum, auto

from glyphfx.native.record import I32, Offset, Pointer, Record, record
from glyphfx.native.records.frame import PosedCorners

BLOCK = 128
"""The characters that a register holds a number for."""
FLIGHTS_WRITTEN, CHANNELS_WRITTEN, MATTES_WRITTEN = 1, 2, 4


class Op(IntEnum):
    """Values are doubles, and truth is 0 or 1. An operation named after one of NumPy's does as that does."""

    CONSTANT = auto()
    COLUMN = auto()
    """A column of the rest pose."""
    TIME = auto()
    AGE = auto()
    DONE = auto()
    """The share of its duration that an appearance or exit has run for."""

    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    FLOOR_DIVIDE = auto()
    REMAINDER = auto()
    POWER = auto()
    ARCTAN2 = auto()
    MINIMUM = auto()
    MAXIMUM = auto()
    LESS = auto()
    LESS_EQUAL = auto()
    EQUAL = auto()
    WHERE = auto()

    ABSOLUTE = auto()
    """From here to `INTERP`, each has one operand."""
    FLOOR = auto()
    TRUNC = auto()
    RINT = auto()
    SQRT = auto()
    SIN = auto()
    COS = auto()
    EXP = auto()
    LOG = auto()

    LOOKUP = auto()
    """An entry of a table. The index wraps around."""
    INTERP = auto()
    """Its table has the xs and then the ys."""

    HASH = auto()
    """Of a seed and a whole number. Its value is 64 bits, which only the next two take."""
    HASH_KEY = auto()
    """Mixes a number into a hash."""
    UNIFORM = auto()
    """A hash as a number in [0, 1)."""

    SHIFT = auto()
    """This and the rest are outputs: they change the characters, and have no value. It takes x and y."""
    WARP = auto()
    """xx, xy, yx and yy of a matrix, and x and y of its pivot."""
    FADE = auto()
    FLY = auto()
    """Raises how far from rest a character is in a transition that moves it."""
    SET = auto()
    """Sets one of `PoseChannels`."""
    RAISE = auto()
    """The same, where that makes it greater."""
    TINT = auto()
    """Red, green, blue and alpha."""
    PAINT = auto()
    MATTE = auto()
    """The fields of a `PosedMatte`. An instruction has too few operands, so its table lists them."""


@record
class Instruction(Record):
    op: I32
    out: I32 = 0
    """This and the operands are registers."""
    a: I32 = 0
    b: I32 = 0
    c: I32 = 0
    d: I32 = 0
    e: I32 = 0
    f: I32 = 0
    at: I32 = 0
    """Which column or channel, or where its table starts."""
    length: I32 = 0
    """Of its table."""
    value: float = 0


@record
class Bytecode(Record):
    """One effect. It heads a buffer that holds its tables."""

    instructions: Offset[Instruction]
    constant_count: int
    """The constants come first, and keep their registers."""
    count: int
    tables: Offset[float]
    shifts: int
    warps: int
    writes: int
    """`FLIGHTS_WRITTEN` and `CHANNELS_WRITTEN`, for the columns that it does."""


@record
class PoseStep(Record):
    """One effect over some of a batch's characters. Its columns are given by their place in `numbers`."""

    settles: int = 0
    """The moves so far become part of the characters' shape, so that pivots no longer follow them."""
    count: int = 0
    rows: int = -1
    """Where its characters are listed in the batch's `rows`; -1 for all."""
    columns: int = 0
    """Its rest pose, a column after another."""
    revealed: int = 0
    opens: int = -1
    """A transition applies from this time until it `ends`; -1 for a running effect."""
    ends: int = 0
    begins: int = 0
    """It holds its first pose until this time."""
    durations: int = 0
    first_open: float = 0
    last_end: float = 0


@record
class PoseBatch(Record):
    """The characters of texts that have the same effects."""

    size: int
    text_count: int
    counts: Pointer[int]
    """Of each text's characters."""
    corners: Pointer[PosedCorners]
    """At rest."""
    numbers: Pointer[float]
    rows: Pointer[int]
    steps: Pointer[PoseStep]
    code: Pointer[Pointer[Bytecode]]
    """One for each step."""
    revealed: int
    """This and the next are columns, as in a step."""
    gone: int
    last_reveal: float
    first_gone: float
    colored: int
    matted: int
    flies: int
    interrupted: int
    """Python runs some effects between its steps, and needs the moves so far."""
