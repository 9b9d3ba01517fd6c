"""Effects as a vertex shader runs them. As in the store, each paragraph of a record is a texel."""

from glyphfx.native.record import F32, I32, U8, Record, record

MOST_REGISTERS = 32
MOST_CLOCKS = 12
"""The values that a draw's time can give its code."""
FIRST_CLOCK = 2
"""The shader gets the draw's time before it, as an `Instant`. The code leaves an opacity in the first."""
MOST_SECONDS = 2**30 - 1

STEP = 0
"""The operation that heads each effect's instructions.

Its `value` counts them, and `at` is the word of its `Gate` among a character's columns, or 0 for none. With
`a`, the moves so far settle. With `b`, it is an appearance or an exit.
"""
BLUR, SWAP, PHASE, DRAWING, LEVELS = range(5)
"""The channels that the code can write. Each of a character's mattes has a level."""


@record
class GLInstruction(Record):
    """An `Instruction` in one texel.

    A `COLUMN` below 0 is a clock, from -1 down. `AGE` counts from the `Instant` at its column. `UNIFORM`
    mixes the double at clock `b` into the hash at column `a`, and gives what is left over whole `c`ths.
    """

    op: U8
    out: U8
    a: U8
    b: U8
    c: U8
    d: U8
    e: U8
    f: U8
    at: I32
    value: F32
    """Or the length of its table."""


@record
class Instant(Record):
    """The time since a motion's epoch, in two parts, since a float would be too coarse."""

    seconds: I32
    """Up to `MOST_SECONDS` either way."""
    rest: F32


@record
class Period(Record):
    """A character's columns start with that in which it shows."""

    start: Instant
    stop: Instant


@record
class Joint(Record):
    """Where a character meets the one before. If they can be lifted, its columns go on with this."""

    x: F32
    y: F32
    height: F32
    """Negative on the first line."""
    size: F32
    """Negative where they run from right to left."""


@record
class Gate(Period):
    """When an effect applies to a character, and how far it has got, as in a `Transition`."""

    begins: Instant
    speed: F32
    padding: I32
