"""What a canvas has recorded for one flush."""

from glyphfx.native.record import F32, I32, NULL, U8, U32, Pointer, Record, record
from glyphfx.native.records.draw_list import WHITE, Bounds
from glyphfx.native.records.glyph_batch import PackedBatch, PackedPaint
from glyphfx.native.records.text_path import PackedPath

MOST_MATTES = 3
"""On one character at once."""
NOISE = 1


@record
class Draw(Record):
    """A batch is scaled and turned about its anchor, which goes to (x, y)."""

    x: float
    y: float
    anchor_x: float
    anchor_y: float
    scale_x: float
    scale_y: float
    angle: float
    opacity: float
    clip: I32
    options: I32


@record
class DrawOptions(Record):
    """What most draws leave at its default. They share the first row."""

    time: float = 0
    """For paints that scroll."""
    first_fill: int = 0
    fill_count: int = 0
    """These rows of the fills replace the face's paint. A character takes the last that is for it."""
    tint: int = WHITE
    flash: int = 0
    shear: float = 0
    """How far a step down moves to the right, before turning."""
    first: int = 0
    """The characters that can be in view run from here up to `stop`."""
    stop: int = 2**31
    pose: int = -1
    """Which of the posed texts it is."""
    path: int = -1
    """Which of the paths a posed text is bent along, and how far it has slid."""
    path_offset: float = 0
    first_particle: int = 0
    particle_count: int = 0
    """Where not 0, the batch's one shape is drawn once for each particle."""
    blend: int = 0
    """Flags for its passes."""
    mask_of: int = -1
    """The clip whose mask it is, in place of being drawn."""
    sprites: int = 0
    """A digest of the images that its mattes can name."""
    zoom: float = 0
    """Where not 0, its quads are to be kept: they get the fields for this scale, and mattes with no level."""


@record
class Particle(Record):
    x: F32
    y: F32
    scale: F32
    angle: F32
    color: U32


@record
class PosedCorners(Record):
    """Of a posed character, clockwise from the top left."""

    x0: float
    y0: float
    x1: float
    y1: float
    x2: float
    y2: float
    x3: float
    y3: float


@record
class PoseChannels(Record):
    """What else effects say of a character. Every field is an `F32`, and does nothing at 0.

    An effect writes one by its name, with `Transforms.set_channel` or `raise_channel`.
    """

    blur: F32 = 0
    """Pixels, as a shadow's blur is."""
    swap: F32 = 0
    """Above 0, it picks one of the glyph's stand-ins."""
    sway: F32 = 0
    """The pixels by which a `Distortion` moves ink across; `lift` is those up and down."""
    lift: F32 = 0
    wavelength: F32 = 0
    phase: F32 = 0
    taper: F32 = 0
    drawing: F32 = 0
    """Where not 0, the number of a distortion that holds still, and will come round again."""


CHANNELS = {name: place for place, name in enumerate(PoseChannels.dtype.names or ())}


@record
class PosedMatte(Record):
    """What an effect has asked of `Chars.matte`. All its fields are doubles, as registers are."""

    pattern: float
    """NOISE, or a digest of a sprite's name. 0 ends a character's mattes."""
    level: float
    softness: float
    edge: float
    cuts: float
    angle: float
    sweep: float
    """The ramp's share of the value."""
    tile: float
    """The pixels after which the pattern repeats, or 0 to stretch it over the unit."""
    shift: float
    """Of the tiles, from 0 to 1."""
    color_0: float
    color_1: float
    color_2: float
    x: float
    """This and the rest are the unit's, as in its rest pose."""
    y: float
    half_w: float
    half_h: float
    em: float


@record
class ViewTransform(Record):
    """Where canvas units are not pixels: a point shows at (x / w, y / w) pixels from the viewport's centre.

    Each of the three is given at the origin, with its change per unit in x and y.
    """

    x: float
    x_x: float
    x_y: float
    y: float
    y_x: float
    y_y: float
    w: float
    w_x: float
    w_y: float
    half_width: float
    half_height: float
    least_w: float
    """Of anything in view."""


@record
class Frame(Record):
    draws: Pointer[Draw]
    draw_count: int
    batches: Pointer[Pointer[PackedBatch]]
    """One for each draw."""
    options: Pointer[DrawOptions]
    fills: Pointer[PackedPaint] = NULL
    particles: Pointer[Particle] = NULL
    paths: Pointer[Pointer[PackedPath]] = NULL
    scissors: Pointer[Bounds]
    """The pixels that can be drawn: first on the whole target, then under each clip."""
    view_transform: Pointer[ViewTransform] = NULL
    """None where units are pixels."""
    pose_starts: Pointer[int] = NULL
    """Each posed text's first row in the next six."""
    corners: Pointer[PosedCorners] = NULL
    opacities: Pointer[F32] = NULL
    colors: Pointer[F32] = NULL
    """RGBA for each corner, or None where all are white."""
    repainted: Pointer[U8] = NULL
    mattes: Pointer[PosedMatte] = NULL
    """MOST_MATTES for each character, or None where none has any."""
    flights: Pointer[F32] = NULL
    """How far from rest each is in a moving appearance or exit, as a share of its time; or None for all 0."""
    channels: Pointer[PoseChannels] = NULL
    """None where all are 0."""
