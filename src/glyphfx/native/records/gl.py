"""The table that the shaders read: one frame, in texels of four 32-bit words.

It holds an empty quad, then the groups, then the clips, then each group's tiles, quads and links, and last
the patches. Affine values are given at the canvas's origin. A field that points somewhere counts its texels.
"""

from glyphfx.native.record import F32, I32, U8, U16, U32, Pointer, Record, record
from glyphfx.native.records.draw_list import Bounds, MatteInstance

TEXEL = 16

# A quad's flags are its pass's, and these.
TURNED, NEAREST, SUPERSAMPLED, COLORED, TRIANGLE = (1 << bit for bit in (0, 6, 7, 8, 9))
RAMPED, RADIAL, TEXTURED, REPEATS, CORNERED, UNITES = (1 << bit for bit in range(10, 16))
# A frame's features are all its quads' flags, and these. Only a GPU's shader has BRANCHING.
BOXED, ROUNDED, MASKED, MAGNIFIED, BRANCHING, TRANSFORMED, FLASHED = (1 << bit for bit in range(16, 23))
DISTORTED, MATTED = 1 << 23, 1 << 24
RARE = (
    NEAREST
    | COLORED
    | TRIANGLE
    | RADIAL
    | TEXTURED
    | CORNERED
    | ROUNDED
    | MASKED
    | MAGNIFIED
    | TRANSFORMED
    | FLASHED
    | DISTORTED
    | MATTED
)
"""The features that most frames do without."""


@record
class GLGroup(Bounds):
    """A patch has this form too: it is a part of a group that has ink. Patches are what is drawn."""

    tiles: I32
    """Each tile is the first link of a chain."""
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
class GLTable(Record):
    """The table, and how to fill it. `room`, `patches` and `used` count texels."""

    texels: Pointer[U8]
    room: int
    tiles_per_quad: int
    seamless: bool
    """Each group is one patch: cracks would show between several if they were turned."""
    magnified: bool
    """A pixel's samples can reach further than a unit."""
    patch_starts: Pointer[I32]
    """Where there are isolations: each group's first patch, then the first of theirs. They have one each."""
    patches: int = 0
    used: int = 0
    features: int = 0


def texels_through(field: str) -> int:
    """The size of a quad that ends with this field."""
    return int(getattr(GLQuad, field).offset) // TEXEL + 1


GROUP_TEXELS = GLGroup.dtype.itemsize // TEXEL
MATTE_TEXELS = MatteInstance.dtype.itemsize // TEXEL
BARE_QUAD = texels_through("gain")
