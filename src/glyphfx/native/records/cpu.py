"""What the CPU back end draws on, and with."""

from glyphfx.native.record import I32, U8, Pointer, Record, record
from glyphfx.native.records.atlas import Slot
from glyphfx.native.records.draw_list import Bounds

OPAQUE, STRAIGHT, PREMULTIPLIED = range(3)
DRAWN, SHORT = range(2)
"""What became of a frame that needs no more threads."""
BAND = 32
"""The rows that are drawn at a time."""
PREFETCH = 8
"""A mask is asked for this many quads before it is needed, and a quad twice as many."""
FIXED_PLANES = 22
"""Of scratch memory. Each pass of a group can take one more, and each open isolation four."""


@record
class PixelBuffer(Record):
    pixels: Pointer[U8]
    left: int = 0
    """Where its first pixel lies, if it is a copy of part of the target."""
    top: int = 0
    pitch: int
    depth: int
    """3 or 4 bytes a pixel. A fourth is alpha, or is left alone."""
    alpha: int
    blue_first: bool = False


@record
class Scratch(Record):
    """One thread's memory."""

    planes: Pointer[U8]
    room: int
    needed: int = 0
    plane_size: int = 0


@record
class BandEntry(Bounds):
    """It repeats its quad's bounds, since entries are read in order and quads are not."""

    mask: int
    """The address of the quad's coverage in the mask cache, or 0. If its group has sprites, of its sprite."""
    quad: I32
    group: I32


@record
class Bands(Record):
    """The quads that reach each band of rows, from the draw list's top down, in the order to draw them."""

    taken: int = 0
    """How many bands the threads have begun. It comes first, so that the record's address is its own."""
    ends: Pointer[int]
    """Where each band's entries stop, and the next one's start."""
    entries: Pointer[BandEntry]
    """After the last come `2 * PREFETCH` more, to look ahead to."""
    room: int
    end_room: int
    needed: int = 0
    ends_needed: int = 0


@record
class MaskCache(Record):
    """Colourless coverage of upright quads, kept from frame to frame. A mask is just what sampling gives."""

    index: Pointer[Slot]
    """From a quad's key to its mask's address."""
    index_room: int
    index_size: int = 1
    """The slots in use. They grow with the count, since a frame waits on each page that it touches."""
    masks: Pointer[U8]
    room: int
    count: int = 0
    used: int = 0
    full: bool = False
    used_before: int = 0
    """As this frame began."""
