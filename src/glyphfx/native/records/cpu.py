"""What the CPU back end draws on, and with."""

from glyphfx.native.record import I32, U8, Pointer, Record, record
from glyphfx.native.records.atlas import Slot

OPAQUE, STRAIGHT, PREMULTIPLIED = range(3)
BAND = 32
"""The rows that are drawn at a time."""
PREFETCH = 8
"""A mask is asked for this many quads before it is needed."""
FIXED_PLANES = 21
"""Of scratch memory. Each pass of a group can take one more."""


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
    plane_size: int
    band_quads: Pointer[I32]
    """The numbers of a group's quads in the band, then `PREFETCH + 1` end marks."""


@record
class MaskCache(Record):
    """Colourless coverage of upright quads, kept from frame to frame. A mask is just what sampling gives."""

    index: Pointer[Slot]
    """From a quad's key to its mask's address."""
    index_size: int
    masks: Pointer[U8]
    room: int
    count: int = 0
    used: int = 0
    full: bool = False
