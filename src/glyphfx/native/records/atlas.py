"""The atlas, and what its fields are baked from."""

from glyphfx.native.record import F32, I32, U8, Pointer, Record, record

MOVE, LINE, QUAD, CUBIC, CLOSE = 0, 1, 2, 4, 5
"""Skia's verbs for an outline. They take 1, 1, 2, 3 and 0 points."""
RAMP_LENGTH = 1024
"""The texels of a gradient."""
PATTERN_SIZE, PATTERN_BORDER = 512, 16
"""The texels along a side of a matte's pattern, unblurred; and one vector more, for samples at its end."""
NOISE_BLOTS = 12
"""How many lie along a side of the noise."""
PATTERN = -2
FIELD_END = 4
"""Bytes of zeros after a field, for a sample at its last texel to read."""


@record
class Pen(Record):
    """What HarfBuzz draws an outline into. It counts on past the room that both of its tables have."""

    verbs: Pointer[U8]
    coordinates: Pointer[F32]
    room: int
    scale_x: F32 = 1
    scale_y: F32 = 1
    verb_count: int = 0
    coordinate_count: int = 0
    left: F32 = 0
    """The box of its points before they are scaled, with y up."""
    top: F32 = 0
    right: F32 = 0
    bottom: F32 = 0


@record
class Side(Record):
    """Of a glyph that is being thickened, as a polygon with a vertex on the curve for each of its points."""

    x: float
    """Where it starts."""
    y: float
    point: I32
    twin: I32
    """The point that closes its contour in the same place, or its own again."""
    previous: I32
    next: I32
    contour: I32
    """The first side of that."""
    stretch: I32
    """The side that holds its shares."""
    is_handle: bool
    is_corner: bool
    along: float
    """The length of the sides before it."""
    around: float
    """For a contour's first side, the contour's length."""
    miter_x: float
    """Where its point goes as the edge moves out by 1."""
    miter_y: float
    share_x: float
    """How much of the thickening there is room for."""
    share_y: float


@record
class Slot(Record):
    """Of a hash table, which has a power of two of them and is never full. The key 0 marks a free one."""

    key: int
    value: int


@record
class Field(Record):
    """A baked field or paint in the atlas.

    A plane's outermost texels are 0. Each texel is stored as two bytes, itself and the one below it, so that
    one four-byte load feeds a bilinear sample. A paint is plain rows of straight RGBA.

    A matte's pattern has no empty border. Its `spread` is the softness that its blur adds, and its densities
    are its mean slopes.
    """

    key: int
    offset: int
    """Where its bytes start in the atlas."""
    size: int
    last_used: int
    """The last frame that drew it."""
    first_used: int
    width: I32
    height: I32
    planes: I32 = 0
    """1; or 4: alpha, then premultiplied red, green and blue; or 0 for a paint."""
    spread: F32 = 0
    """The pixels of distance that 0..255 spans, about the edge; 0 for plain coverage."""
    pen_u: F32 = 0
    """Where the pen is, in texels from the first one's centre."""
    pen_v: F32 = 0
    density_x: F32 = 0
    """Texels per pixel."""
    density_y: F32 = 0
    left: F32 = 0
    """The ink, in pixels from the pen."""
    top: F32 = 0
    right: F32 = 0
    bottom: F32 = 0


@record
class Miss(Record):
    """Something that a frame needs and the atlas lacks."""

    key: int
    draw: int
    shape: int
    """A row of that draw's shapes, -1 for a paint, or PATTERN."""
    wanted: int
    """The digest of a bake key, a paint's key, or twice a matte's `pattern` plus 1 if it repeats."""
    zoom: float
    """For a pattern, this and `grow` are its blur across and down."""
    grow: float
    """Pixels to add to the edge that the bake key gives."""
    current: int
    """The packed `currentcolor` to work a paint out for, or 0."""
    blur: float
    """The sigma of a further blur."""


@record
class AtlasTables(Record):
    """The atlas as one frame sees it. Looking something up marks it as used, or lists it as a miss."""

    index: Pointer[Slot]
    index_size: int
    fields: Pointer[Field]
    texels: Pointer[U8]
    frame: int = 0
    misses: Pointer[Miss]
    miss_room: int
    miss_count: int = 0
    """It counts on past the room."""
