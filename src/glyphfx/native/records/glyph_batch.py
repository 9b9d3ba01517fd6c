"""A laid-out text with its layers, in one buffer. Lengths are pixels from the layout box's top left."""

from glyphfx.native.record import F32, I32, U16, U32, Offset, Record, record
from glyphfx.native.records.draw_list import WHITE

CORNERS = 4
"""A kind of paint, beyond the draw list's."""
OVER_TEXT, OVER_LINE, OVER_WORD, OVER_CHAR = range(4)

# A planned pass has a pass's flags, and these.
CONTINUES = 1 << 8
"""Its quads join the pass before."""
FACE = 1 << 9
SHADOW = 1 << 10
"""It shows through a translucent paint, but not through a face that is fading."""
BOXES = 1 << 11
"""Its shapes must line up exactly, and their `id` means nothing to their source."""
PLATE = 1 << 12
"""Each of its shapes lies behind the `id` characters from its `char`."""
UNITES = 1 << 13
"""Its shapes overlap along a shared edge, which would darken if they were added."""
SILHOUETTE = 1 << 14
"""Its shapes are the outer edge of their glyphs, by which one in flight stands out from those beneath it."""
COVERED = 1 << 15
"""It lies in front of a silhouette."""

GLYPHS, RULES, MARKS, UNDERLINES, STRIKES, PLATES = range(6)
"""A batch's sets of shapes. Each further plate has a set of its own."""

# A glyph that is a bitmap has one of the first three in its `colored`.
OWN_COLORS = 1
"""The text's fill leaves it as it is."""
TINTED = 2
"""The text's fill multiplies its colours."""
COVERAGE = 4
"""It has only alpha, and takes the fill as a letter does."""
PIXELATED = 8
"""It lands on whole pixels, also where the text does not."""
BITMAP_KINDS = 16

AS_DRAWN, AS_BAKED = 1, 2
"""The pieces of a plate that bends are straight ones that each frame bends, or are baked bent."""

STAND_INS = 8
"""For each glyph of a text whose effects swap them."""
EDGE_SLACK = 1.0
"""Screen pixels by which a keyed edge can move either way before it needs another field."""
DEFORMATION_STEPS = 64
"""A character whose matrix is a whole number of these to 1 keeps its masks, as an upright one does."""
SIZE_STEPS = 65536
"""In a batch, a shape's size is a whole number of these to a pixel, so a key holds it exactly."""


@record
class Char(Record):
    """A user-perceived character, a space or a line break. They come in reading order."""

    x: float = 0
    """The box that effects move: the advance, by the ascent and descent."""
    y: float = 0
    w: float
    h: float
    size: float
    """Pixels per em."""
    angle: float = 0
    """From `<rotate>`, in degrees clockwise. Animation applies it."""
    offset: I32 = 0
    """Where it starts in the document's text."""
    run: I32 = 0
    """Its entry in the document's formats."""
    word: I32 = 0
    """A space counts with the word before it."""
    line: I32 = 0
    unit: I32 = 0
    """The first character of the joined letters or cluster that it moves with."""
    blank: I32 = 0
    """1 for whitespace, and whatever else draws nothing of its own."""


@record
class Glyph(Record):
    """A shape that has ink. They are sorted by `char`."""

    x: float = 0
    """The pen."""
    y: float = 0
    size: float = 0
    """Pixels per em."""
    left: F32
    """The ink, in em from the pen."""
    top: F32
    right: F32
    bottom: F32
    source: I32 = 0
    """Its entry in the layout's sources."""
    id: I32 = 0
    char: I32 = 0
    """It appears and moves with this character: the last of its cluster."""
    colored: U16 = 0
    """0 for contours; or else what kind of bitmap the source gives."""
    annotation: bool = False
    """It is part of a ruby or an emphasis mark."""
    sideways: bool = False
    """It is turned a quarter clockwise. The edges of its ink are those after the turn."""


@record
class Guide(Record):
    """How `<arc>` turns a character about the layout's top left, and then shifts it."""

    cos: float
    sin: float
    x: float
    y: float


@record
class Stretch(Record):
    """What a box is a piece of: a plate; or a character's part of a rule, with the parts that it joins."""

    left: float
    right: float
    left_char: I32 = -1
    """-1 where the rule ends."""
    right_char: I32 = -1
    left_width: F32 = 0
    right_width: F32 = 0
    parts: I32 = 0
    """How many of the next shapes are this piece of a rule again, cut shorter."""
    bends: I32 = 0
    """`AS_DRAWN` or `AS_BAKED` for a plate that does, and so is in many pieces."""
    middle: float = 0
    """These four are those of the `Arch` that a plate is bent along, where `curvature` is not 0."""
    level: float = 0
    curvature: float = 0
    rise: float = 0
    guides: Offset[Guide] = 0  # type: ignore[assignment]
    """For such a plate, one for each of the text's characters."""


@record
class Solid(Record):
    """The shapes of one set, for a range of characters, whose extruded sides are drawn together."""

    first: int
    stop: int
    shape_set: int


@record
class InkBounds(Record):
    """They are NaN where there is no ink."""

    left: float
    top: float
    right: float
    bottom: float


@record
class PackedPaint(Record):
    key: int = 0
    """Of its ramp or image in the atlas."""
    relative_key: int = 0
    """Not 0 if it uses `currentcolor`. With a colour, it finds the ramp or the colours for that one."""
    current: U32 = WHITE
    """For a draw's fill, the `currentcolor` that it gives."""
    first: I32 = 0
    """A draw's fill is for the characters from here up to `stop`."""
    stop: I32 = 0
    kind: I32
    span: I32 = OVER_TEXT
    color: U32 = WHITE
    translucent: bool = False
    """Whether any part of it is."""
    x: float = 0
    """A gradient's direction, or a texture's size in texels."""
    y: float = 0
    tile: float = 0
    """A tile's width in pixels, or 0 to stretch."""
    scroll_x: float = 0
    scroll_y: float = 0
    shift: float = 0
    topleft: U32 = WHITE
    topright: U32 = WHITE
    bottomright: U32 = WHITE
    bottomleft: U32 = WHITE


@record
class PackedLayer(Record):
    """What one planned pass does to the shapes of one run style."""

    bake_key: int
    """Its digest, or 0 where this layer draws nothing."""
    dx: float
    dy: float
    grow: float
    """How far its paint's box lies beyond the ink."""
    reach: float
    """How far any of it does, before it is moved."""
    blur: float
    """The sigma by which it reaches past its edge."""
    alpha: float
    paint: PackedPaint
    takes_fill: bool
    """It is a face in the text's fill, which a draw or an effect can replace."""
    adjustment: int
    """A digest of the next two, or 0 where the field is drawn as it was baked."""
    dilate: float
    """Pixels by which its edge lies further out than its bake key says."""
    strength: float
    """Multiplies plain coverage."""
    converges: bool
    """Its fields depend on where a shape lies in the layout box, and on the size of that."""


@record
class PlannedPass(Record):
    """One layer over one set of shapes."""

    shape_set: I32
    flags: I32
    first_layer: int
    """From this row on, it has a layer for each run style."""
    order: int
    """Where not 0, which of the batch's orders of solids its pass is drawn in, counting from 1."""


@record
class PackedBatch(Record):
    """The start of the buffer."""

    passes: Offset[PlannedPass]
    """Front to back."""
    pass_count: int
    layers: Offset[PackedLayer]
    run_styles: Offset[int]
    """For each run, which of a pass's layers it takes."""
    chars: Offset[Char]
    char_count: int
    shapes: Offset[Glyph]
    set_starts: Offset[int]
    """The first row of each set of shapes, and then the end of the last."""
    first_stand_in: int
    """Among the shapes, after all the sets; or 0. One whose `id` is -1 draws nothing."""
    stretches: Offset[Stretch]
    """For each shape of the rules, the marks and the plates, the one that it is a piece of."""
    solids: Offset[Solid]
    """Front to back, in each order in turn."""
    solid_count: int
    """In one order."""
    source_keys: Offset[int]
    text_ink: Offset[InkBounds]
    line_inks: Offset[InkBounds]
    word_inks: Offset[InkBounds]
    char_inks: Offset[InkBounds]
    width: float = 0
    height: float = 0
    largest: float = 0
    """Of its glyphs' sizes."""
    fringe: float
    """How far its sharp layers lie beyond the ink, which a matte has to cross too."""
    rim: float
    """How far its second pass surely lies beyond its first all round, if that is one colour; or 0."""
    pixel: bool
    vertical: bool
    changing: bool
    """It may not last a frame: its paints scroll, its layers are between two keys, or it is a counter's."""
