"""Resident texts that planes cannot hold. Their quads are posed in a texture, and then merged cell by cell.

Each paragraph of a record is a texel.
"""

from glyphfx.native.record import F32, I32, U16, Record, record
from glyphfx.native.records.draw_list import PASS_NUMBERS
from glyphfx.native.records.resident import TEXEL, Extents

RESERVES = PASS_NUMBERS
ENTRY_QUAD = 2 * RESERVES
"""An entry is a quad's number times this, plus that of a pass, plus `RESERVES` for a silhouette in it."""

POSE_BITS = 10
POSE_WIDTH = 1 << POSE_BITS


@record
class Grid(Record):
    """Square cells over all that a text can cover, in pixels of its layout.

    It is followed by where the quads of each of its variants lie. Those run through the steps of scale;
    within each through no blur and each blur; and within those through the glyphs and their stand-ins.
    """

    left: F32
    top: F32
    side: F32
    features: I32

    cells: I32
    """Where they lie, counted from its own start. Their entries follow them."""
    cell_count: I32
    quad_count: I32
    pose_count: I32
    """One for each quad; and if characters can be lifted, then one for each of those. It is 0 if streamed."""

    first_level: I32
    level_count: I32
    in_flight: int
    """Whether it is for the times of appearances and exits."""

    first_blur: I32  # a sigma, in steps of √2 from 1
    blur_count: I32
    swap_count: int

    ink: Extents


@record
class Cell(Record):
    """Its entries are the quads that can ever reach it, in the order in which they merge."""

    column: I32
    row: I32
    first: I32
    count: I32


@record
class PosedQuad(Record):
    """What one frame has made of a resident quad. Each texel lies in a layer of its own."""

    head: Extents  # in place of the first texel of its `GLQuad`

    x_x: F32  # these six take a pixel of its plane back to the layout
    y_x: F32
    x_y: F32
    y_y: F32

    x: F32
    y: F32
    gain: F32
    detail: I32

    left: U16  # all four are 0 if it does not show
    top: U16
    right: U16
    bottom: U16
    char: I32
    drawing: F32  # or in a character's own row, how far it is lifted

    level_0: F32
    level_1: F32
    level_2: F32
    phase: F32


GRID_TEXELS = Grid.dtype.itemsize // TEXEL
POSE_LAYERS = PosedQuad.dtype.itemsize // TEXEL
