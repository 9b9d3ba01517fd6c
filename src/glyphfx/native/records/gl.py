"""The table that the shaders read: one frame, in texels of four 32-bit words.

It holds an empty quad, then the groups, then the clips, then each group's tiles, quads and links or
else its streamed quads, then the draws by planes, and last the patches and the chunks. Affine values are
given at the canvas's origin. A field that points somewhere counts its texels.

Where the CPU back end has drawn the frame, it holds only patches and then their pixels.
"""

from glyphfx.native.record import F32, I32, U8, U16, U32, Pointer, Record, record
from glyphfx.native.records.atlas import Slot
from glyphfx.native.records.draw_list import Bounds, MatteInstance
from glyphfx.native.records.resident import TEXEL

PAGE_BITS = 10
PAGE = 1 << PAGE_BITS
"""The side of a page of fields: the largest texture that OpenGL 3.3 promises.

A field's place is its x, y and page, from the low bits up. One that is larger than a page has whole pages,
row by row, each of which repeats the last texels of the one before.
"""
CHUNK = 16
"""The quads of one instance."""
CELL_BITS = 5
CELL = 1 << CELL_BITS
"""The side of the squares in which the CPU back end's pixels are uploaded."""

# A quad's flags are its pass's, and these.
TURNED, NEAREST, SUPERSAMPLED, COLORED, TRIANGLE = (1 << bit for bit in (0, 6, 7, 8, 9))
RAMPED, RADIAL, TEXTURED, REPEATS, CORNERED, UNITES = (1 << bit for bit in range(10, 16))
# A frame's features are all its quads' flags, and these.
BOXED, ROUNDED, MASKED, MAGNIFIED, TRANSFORMED, FLASHED = (1 << bit for bit in range(16, 22))
DISTORTED, MATTED, OVERSIZED, TILED, PLANED, OBLIQUE, POSED = (1 << bit for bit in range(22, 29))
RARE = (
    NEAREST
    | COLORED
    | TRIANGLE
    | RADIAL
    | TEXTURED
    | CORNERED
    | ROUNDED
    | MASKED
    | OBLIQUE
    | TRANSFORMED
    | FLASHED
    | DISTORTED
    | MATTED
    | OVERSIZED
)
"""The features that most frames do without."""
WITHOUT_TILES = PLANED | BOXED | ROUNDED | TRANSFORMED | MAGNIFIED | FLASHED
"""Those of a frame that is all planes."""


@record
class GLGroup(Bounds):
    """A patch has this form too: it is a part of a group that has ink. Patches are what is drawn."""

    tiles: I32
    """Each tile is the first link of a chain. With no `columns`, this is where its `GLDraw` lies.

    For the CPU back end's pixels it counts words, and each tile is a pixel.
    """
    columns: I32
    shift: U16
    """Tiles are `1 << shift` units square, and aligned with the origin."""
    opacity: U16
    clip: I32
    """Below 0, it is minus the place of a `Flash`."""


@record
class Flash(Record):
    """Few groups have one, so it lies apart."""

    color: U32
    clip: I32


@record
class Link(Record):
    """One of the quads that reach a tile, front to back."""

    quad: I32
    next: I32
    """0 after the last. Otherwise it counts links, twice, plus 1 where that quad is in the same pass."""


@record
class GLQuad(Record):
    """Each paragraph is a texel. A quad ends after the last one that its flags call for."""

    field_at: I32
    width: U16
    height: U16
    color: U32
    flags: U16
    opacity: U8
    knockout: U8

    u: F32
    v: F32
    u_x: F32
    gain: F32  # of each sample, or 0 for plain coverage

    v_x: F32  # unless it is TURNED, these three are 0, 0 and u_x, and the threshold is 0.5
    u_y: F32
    v_y: F32
    threshold: F32

    s_x: F32
    s_y: F32
    s: F32
    paint_at: I32

    t_x: F32
    t_y: F32
    t: F32
    shift: F32

    p_x: F32
    p_y: F32
    p: F32
    paint_width: U16
    paint_height: U16

    q_x: F32
    q_y: F32
    q: F32
    padding_2: I32

    topleft: U32
    topright: U32
    bottomright: U32
    bottomleft: U32

    side_x: F32
    side_y: F32
    side: F32
    distortion: I32  # where its `Distortion` lies, or 0. A quad with one is a TRIANGLE, if only in name.

    matte_count: I32  # so is a quad with mattes, which follow this texel
    padding_3: I32
    padding_4: I32
    padding_5: I32


@record
class Chunk(Record):
    """Some quads of a draw by planes; or some poses, or some cells, of a draw by cells."""

    draw: I32
    last: I32
    """Its first quad is the multiple of `CHUNK` at or before this."""


@record
class Round(Record):
    """One filling of the scratch target. It runs up to the next one's patch and chunks."""

    first_patch: int
    first_chunk: int
    """Counted in half texels from the table's start, as is the next."""
    first_cell_chunk: int
    width: int
    height: int


@record
class FieldPlaces(Record):
    """Where fields and paints lie in the textures."""

    index: Pointer[Slot]
    """Each key's place, plus 1."""
    index_size: int
    lacking: Pointer[U8]
    """1 for each row of the atlas that was looked for in vain."""
    lacks: bool = False


@record
class GLTable(Bounds):
    """The table, which gets what lies in these bounds. `room`, `patches` and `used` count texels."""

    texels: Pointer[U8]
    room: int
    tiles_per_quad: int = 0
    seamless: bool = False
    """Each group is one patch: cracks would show between several if they were turned."""
    magnified: bool = False
    """A pixel's samples can reach further than a unit."""
    rounds: Pointer[Round]
    """It has room for one for each draw, and one that ends the last."""
    draw_count: int = 0
    patch_starts: Pointer[I32]
    """Each draw's first patch, then the first of the isolations, which have one each."""
    round_count: int = 0
    pose_chunks: int = 0
    pose_chunk_count: int = 0
    patches: int = 0
    patch_count: int = 0
    """Without the isolations'."""
    used: int = 0
    features: int = 0


@record
class Call(Record):
    """Of an OpenGL function that takes only whole numbers. The rest are places among the values."""

    function: int
    otherwise: int
    """Called in its place where `test` is 0."""
    test: I32
    a: I32
    b: I32
    c: I32
    d: I32
    reads: I32
    """If not 0, `b` is passed by its address."""


def texels_through(field: str) -> int:
    """The size of a quad that ends with this field."""
    return int(getattr(GLQuad, field).offset) // TEXEL + 1


GROUP_TEXELS = GLGroup.dtype.itemsize // TEXEL
MATTE_TEXELS = MatteInstance.dtype.itemsize // TEXEL
BARE_QUAD = texels_through("gain")
