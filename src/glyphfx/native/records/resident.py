"""Texts that stay on the GPU: the store that holds them, and a frame's draws of them.

The store is texels of four 32-bit words. A field that points into it counts its texels, and 0 is nothing.
In the records that shaders read, each paragraph is a texel.
"""

from glyphfx.native.record import F32, I32, U8, U16, U32, Pointer, Record, record
from glyphfx.native.records.atlas import Slot
from glyphfx.native.records.draw_list import Bounds
from glyphfx.native.records.vertex_code import MOST_CLOCKS

TEXEL = 16
MOST_PLANES = 8
MOST_LEVELS = 4
"""The steps of scale, each √2 times the last, that the characters of a draw by planes can be at."""
LEVEL_BIAS = 32
"""Added to a step of scale, it gives a number above 0."""

# A resident quad's flags.
EXACT, ON_FACE, TAKES_FILL, TRANSLUCENT, FLOWS, BOUNDING, OVER_BOUNDING = (1 << bit for bit in range(7))
"""The first is for a box, whose scale is never snapped. One that FLOWS has a distortion.

The last two say that its planned pass is a silhouette, or lies in front of one.
"""

UNPOSED, RESTING, IN_FLIGHT = range(3)
"""A draw has no effects; or running ones only; or appearances or exits too."""

STREAMED = -1
"""In place of a quad count or a motion: batching makes its quads in each frame."""
MOTION = -(2**31)
"""In place of a `Need`'s level."""


@record
class Extents(Record):
    left: F32
    top: F32
    right: F32
    bottom: F32


@record
class ResidentText(Record):
    """A glyph batch at one step of scale. Its quads follow it, front to back."""

    ink: Extents

    quad_count: I32
    opacity: I32
    alphas: int
    """A byte for each pass, from the front one up: the alpha of its paints. 0 ends them."""


@record
class ResidentQuad(Record):
    """A quad at rest. Lengths are pixels of the layout."""

    x: F32
    y: F32
    dx: F32
    dy: F32

    ink: Extents  # from the pen

    pen_u: F32
    pen_v: F32
    density_x: F32
    density_y: F32

    field_at: I32
    width: U16
    height: U16
    color: U32
    char: I32

    size: F32
    spread: F32
    plane: U16  # the number of its pass
    flags: U16
    detail: I32  # where its `GLQuad` lies, for cells

    s_x: F32  # about the pen
    s_y: F32
    s: F32
    ramp_at: I32  # or -1


@record
class StoredText(Record):
    """Where a `ResidentText` has been put, or 0 where there was no room."""

    at: int
    texels: int
    quad_count: int
    features: int


@record
class StreamedQuad(Record):
    """A quad of the draw list, for a plane. Affine values are given at the top left corner of its bounds."""

    bounds: Bounds  # pixels from the plane's top left

    u_x: F32
    v_x: F32
    u_y: F32
    v_y: F32

    u: F32
    v: F32
    gain: F32  # of each sample
    plane: U16
    fine: U16  # it is supersampled

    field_at: I32
    width: U16
    height: U16
    color: U32
    padding: I32

    s_x: F32
    s_y: F32
    s: F32
    ramp_at: I32  # or -1


@record
class Stay(Record):
    """A character shows from `reveal` to `gone`. From `arrival` to `leave`, planes can draw it."""

    reveal: float
    arrival: float
    leave: float
    gone: float


@record
class Scaling(Record):
    """Bounds on how effects scale any length."""

    least: F32 = 1
    most: F32 = 1
    warps: I32 = 0


@record
class Motion(Record):
    """What effects do to a text. Each character's columns follow it, and then its stays and its fade."""

    code: I32
    """Where its instructions lie. Their tables count words from there."""
    count: I32
    stride: I32
    """The texels of each character's columns."""
    clocks: I32
    """Where the `Bytecode` for its clocks lies; or 0 until it is first drawn."""

    begin: float
    """From this time up to `end`, all its characters show, and none is in an appearance or an exit."""
    end: float

    ink: Extents

    resting: Scaling
    fade: I32
    """Counted from its own start: the `Bytecode` for its opacity at other times; or 0."""

    flying: Scaling
    flies: U16
    """Whether cells can draw its appearances and exits."""
    plain: U16
    """Whether planes can draw its running effects."""

    epoch: float
    stays: I32
    """Counted as `fade` is."""
    stay_count: I32
    """One for each character; or 0, and then it is streamed at those other times."""


@record
class GLDraw(Record):
    """A draw by planes. Each pass has a plane in the scratch target, one below another.

    An opaque face shares that of an opaque outline which shows well all round it. The outline is then solid
    wherever the face has ink, so the coverage that the face leaves is just what the outline should get.
    """

    xx: F32
    yx: F32
    xy: F32
    yy: F32

    x: F32  # within a pixel
    y: F32
    origin_x: I32  # whole pixels, from the plane's top left
    origin_y: I32

    plane_x: U16
    plane_y: U16
    width: U16
    height: U16
    motion: I32
    first_level: U16  # plus LEVEL_BIAS
    merged: U16  # 1 where the first two passes share a plane

    level_0: I32  # where the quads lie: in the store, or if streamed in the frame's table
    level_1: I32  # for a draw by cells, these two are its `Grid` and its first row of the poses
    level_2: I32
    level_3: I32

    view_x: U16  # the pixel of the viewport that the plane's top left is
    view_y: U16
    tint: U32
    alphas: int

    clocks_0: Extents  # only with a motion
    clocks_4: Extents
    clocks_8: Extents


@record
class PlacedText(Bounds):
    """A draw by planes in this frame. Its bounds are canvas units, as a group's are."""

    clip: I32
    opacity: I32
    flash: U32
    quad_count: I32
    """0 for a draw of another kind. For one by cells, it counts its poses."""
    cell_count: I32
    planes: I32
    at: I32
    """Where its draw lies in the frame's table, or 0 if it is left out."""
    round: I32
    rim: F32
    """This and the next are its batch's, if it is streamed."""
    pass_count: I32
    draw: GLDraw


@record
class FoundText(Record):
    """What a still draw was found to be. The next flush mostly has it again, and then looks nothing up."""

    batch: int
    """Its address, or 0."""
    least_scale: F32
    most_scale: F32
    """Between these two it stays at its level, however it is snapped."""
    width: float
    height: float
    rim: float
    text: ResidentText


@record
class Need(Record):
    """What a draw lacks: its motion; its batch at a level of scale; or a `Grid` for `count` levels."""

    key: int
    draw: int
    level: int
    count: int
    state: int
    margin: float
    """In pixels of the layout, for the soft edges of its quads."""


@record
class Store(Record):
    texels: Pointer[U8]
    room: int
    index: Pointer[Slot]
    index_size: int
    used: int
    """From here up to `room` is free."""
    found_count: int = 0
    """The rows of `Lookup.found` that are from the last flush, and from this store."""


@record
class Lookup(Record):
    """A frame's draws, sorted into those that are resident, streamed or in need."""

    viewport: Bounds
    xx: float = 1
    """These six take canvas units to the viewport's pixels, from its top left."""
    xy: float = 0
    yx: float = 0
    yy: float = 1
    x: float = 0
    y: float = 0
    snaps: bool = True
    """Units are pixels."""
    scratch_width: int
    """0 where nothing is drawn by planes."""
    scratch_height: int
    pose_room: int
    registers: Pointer[float]
    texts: Pointer[PlacedText]
    """This and the next four have room for all draws. This and the next have a row for each."""
    found: Pointer[FoundText]
    sought: Pointer[I32]
    """The draws that have to be looked up."""
    needs: Pointer[Need]
    streamed: Pointer[U8]
    text_count: int = 0
    need_count: int = 0
    streamed_count: int = 0
    quad_count: int = 0
    pose_count: int = 0
    cell_features: int = 0


DRAW_TEXELS = GLDraw.dtype.itemsize // TEXEL
CLOCK_TEXELS = MOST_CLOCKS // 4
QUAD_TEXELS = ResidentQuad.dtype.itemsize // TEXEL
STREAMED_TEXELS = StreamedQuad.dtype.itemsize // TEXEL
TEXT_TEXELS = ResidentText.dtype.itemsize // TEXEL
MOTION_TEXELS = Motion.dtype.itemsize // TEXEL
