"""What a back end draws: groups, made of passes, made of quads.

A group is one `draw` call. It builds a picture of its own, front to back, and lays that over the target
times its opacity and its clip. With all values in 0..1, `alpha` the picture's alpha so far, and `above` what
that was when the pass began, each quad of a pass does this at each pixel:

    room    = max(0, opacity - above - hole)          what the layers in front leave to it
    wanted  = coverage * room                         in a NESTED pass, max(0, coverage * opacity - above)
    share   = min(wanted, max(0, room - merged))      neighbours add up, but never past their own opacity
    merged += share                                   0 when a pass begins
    picture += share * paint                          premultiplied

A KNOCKOUT pass also adds `coverage * knockout` to `cut`, and the alpha it painted to `filled`, each capped
at 1. What lies on the face has filled it too, so for a `rise` in `cut`, `filled` also gains
`rise * min(opacity, above)`, or in a NESTED pass `min(rise * opacity, above)`. In an OUTSIDE pass `hole` is
`max(0, opacity * cut - filled)`, which keeps it out of a face that is translucent or fading; elsewhere it
is 0.

A quad that `unites` overlaps its neighbours, so it takes the greater coverage and not the sum: `merged` is
taken off what it wants, and `cut` only rises to its own. If its `knockout` is 0 it reserves its share: it
wants `coverage * opacity` and paints nothing, and the share counts as `filled`.

A field with colours is its own coverage and paint: it adds `field * paint * free`, and the alpha of that to
`merged`, where `free` is `max(0, room - merged)`. Likewise it cuts only its share of `1 - cut`. In a
SOURCE_OVER pass every quad is drawn so, with `free` being `min(room, opacity * (1 - alpha))`; in an ADDITIVE
pass `free` is `opacity`, and no alpha is added.

A quad's mattes multiply its `coverage` or its `opacity`, and colour its `paint`: see `MatteInstance`.

A group's flash is added to its picture's colours, times all the alpha that its quads painted or would have.

The groups of an isolation are laid over transparency, and that picture over what is behind them, times the
isolation's opacity and clip.

Under a view transform, positions are canvas units rather than pixels: a back end then multiplies a distance
field's gain by the pixels per unit, and takes the gain of any other field as 1.
"""

from glyphfx.native.record import F32, I32, U8, U16, U32, Pointer, Record, record
from glyphfx.native.records.atlas import AtlasTables

WHITE = 0xFFFFFFFF

# A pass's flags.
FLAT = 1
"""All its quads are fully opaque and painted `color`, so the pass is their summed coverage in that colour."""
OUTSIDE, KNOCKOUT, NESTED, SOURCE_OVER, ADDITIVE = 2, 4, 8, 16, 32
FRONT = 64
"""It is its group's first, all its quads and paints are fully opaque, and no field has colours."""

NEAREST, BILINEAR, SUPERSAMPLED = 0, 1, 2
"""The last averages the coverage of four samples, a quarter pixel from the centre, at twice the gain."""

PHASES = 4
"""Upright shapes move, and grow by the em, in steps of one over this many pixels."""
UPRIGHT = 1e-5
"""By how much their matrices can be off, which allows for a shader's rounding."""
SMALLEST_FIELD = 4
"""Pixels per em; a shape is not baked again for less."""
STEPPED_SIZE = 64
"""Above this many pixels per em, too many steps exist for any to come round again."""
FINE_SIZE, FINE_TURNING_SIZE = 64, 20
"""Up to these pixels per em, one sample a pixel would misjudge the ink."""

SOLID, LINEAR, RADIAL, IMAGE = 0, 1, 2, 3
"""White; a ramp at `s`; a ramp at the length of (s, t); an image at (s, t), inside its one-texel border."""

BOX, MASK, INVERTED_MASK, TRANSFORMED_BOX = 0, 1, 2, 3

DISTORTION_PERIOD = 16
DRAWING_ACROSS, DRAWING_DOWN = 6.18, 4.31
"""The waves by which each drawing of a distortion lies from the last."""
FINE_FLOWING_SIZE = 20
"""Above these pixels per em, one sample a pixel serves an edge that flows gently."""
TONGUE_SOFTENING = 0.35
"""The pixels by which such an edge is widened where it tapers, since steep tongues would be jagged."""
FAINTEST_BLUR = 0.45
"""Pixels; a blur with a smaller sigma is not worth baking."""

TOUCHING, OVERLAPPING = 0.01, 0.12
"""The em by which a character is pushed over those before it as it starts to be lifted, and fully is."""
NO_WIDTH = 1e-6  # pixels
LANDING = 0.25
"""Of a transition's time; over it, even an overlap that a running effect keeps up is let go."""
LONGEST_UNIT = 64
"""The characters that are lifted as one; more of them would hardly reach back to those before."""

CUTS, FADES = 1, 2
"""A matte multiplies coverage, which lets a pass stay flat; or opacity, so that layers fade as one object."""

HARDEST_CUT = 1e-4
"""A matte's least softness."""
FRINGE_TIME = 0.15
"""Of a matte's level, at each end, in which a ramp's edge crosses what lies beyond its unit's box."""

MASKS, SPRITES = 1, 2
"""Each of a group's quads is just its mask, with no matte, and adds up; or is plain light."""

MATTE_ROWS = 4
"""More than a quad has mattes."""

PASS_NUMBERS = 256
"""A batch with more planned passes than this has no origins for its quads."""

QUAD_CACHE_SLOTS = 4096
QUAD_CACHE_FROM = 10_000
"""With fewer quads than this in a frame, the cache costs more than it saves."""


@record
class Bounds(Record):
    """Whole pixels, from `left` and `top` up to `right` and `bottom`."""

    left: I32 = 0
    top: I32 = 0
    right: I32 = 0
    bottom: I32 = 0


@record
class Group(Bounds):
    """Its bounds lie within the target and its clip."""

    first: I32
    """Its passes run from here up to `stop`, front to back."""
    stop: I32
    clip: I32
    opacity: I32
    flash: U32
    draw: I32
    isolation: I32
    """The innermost that holds it, or -1."""
    kept: I32
    """For the CPU: MASKS or SPRITES where the mask cache holds all that its quads need; or else 0."""


@record
class Isolation(Bounds):
    """Draws that fade, or take a clip, as one object. Batching finds its groups, and their bounds."""

    parent: I32
    """The one that holds it, which comes before it; or -1."""
    depth: I32
    clip: I32
    opacity: I32
    inner_clip: I32
    """Its draws' chains of clips end at this one, which has a scissor but leaves their alpha as it is."""
    first_draw: I32
    stop_draw: I32 = 0
    first: I32 = 0
    """Its groups run from here up to `stop`."""
    stop: I32 = 0


@record
class Pass(Record):
    first: I32
    """Its quads run from here up to `stop`."""
    stop: I32
    flags: I32
    color: U32


@record
class Quad(Bounds):
    """It has no ink outside its bounds, which can reach past its group's.

    `u`, `v` and `side` are given at the centre of its top left pixel, with their change per pixel in x and y.
    """

    key: int
    """Where not 0, quads with equal keys have equal coverage within their bounds."""
    field: I32
    """A row of the atlas."""
    paint: I32
    """A row of the paint instances, which multiplies `color`; or -1."""
    distortion: I32
    """A row of the distortions, or -1."""
    u: F32
    """Texels, with the first one's centre at 0."""
    u_x: F32
    u_y: F32
    v: F32
    v_x: F32
    v_y: F32
    side: F32
    """Only pixels where this is above 0 are drawn."""
    side_x: F32
    side_y: F32
    gain: F32
    threshold: F32
    """Coverage is `clamp((field - threshold) * gain + 0.5)`."""
    color: U32
    opacity: U8
    knockout: U8
    sampling: U8
    unites: U8
    mattes: I32
    """Its first row of the matte instances times `MATTE_ROWS`, plus how many it has."""
    origin: U32
    """Its shape's row times `PASS_NUMBERS`, plus the number of its planned pass. 0 for a particle."""


@record
class Distortion(Record):
    """Moves the place (u, v) at which a quad samples its field. The shaders read it in this same order.

    With `wave` a sine of period 1 that is made of two parabolas, and `height` clamped to 0..1:

        across = 0.7 wave(t + 3/16 s + phase) + 0.3 wave(13/8 t - 11/16 s + 2 phase)
        down   = 0.6 wave(s + t/4 + across/8 + phase) + 0.4 wave(27/16 s - t/2 + 3/16 across - 2 phase)
        weight = mix(1, height ** 3, taper)
        u     += sway * weight * across
        v     += lift * weight * mix(down, ((down + 1) / 2) ** 2, taper)

    It repeats when `s` or `t` grows by `DISTORTION_PERIOD`. A NEAREST quad first goes to the nearest texel.
    """

    s: F32
    """This, `t` and `height` are given at the first texel, with their change per texel."""
    t: F32
    s_u: F32
    t_v: F32
    height: F32
    height_v: F32
    phase: F32
    taper: F32
    sway: F32
    """Texels, as is `lift`."""
    lift: F32
    padding_1: I32
    padding_2: I32


@record
class CachedQuad(Record):
    key: int
    x: I32
    """The pixel that its pen lay in."""
    y: I32
    corner_x: float
    """The centre of its top left pixel, from the pen."""
    corner_y: float
    quad: Quad


@record
class PaintInstance(Record):
    """A paint as it lies over one quad. `s`, `t`, `p` and `q` are given as a quad's `u` is."""

    kind: I32
    field: I32
    """The row of the atlas that holds its ramp or image."""
    s: F32
    """From 0 to 1 across the paint, as is `t`."""
    s_x: F32
    s_y: F32
    t: F32
    t_x: F32
    t_y: F32
    shift: F32
    """Added to a ramp's position."""
    repeats: U16
    """Positions wrap around; otherwise they are clamped."""
    sampling: U16
    p: F32
    """From 0 to 1, clamped, across four colours that multiply the paint; as is `q`."""
    p_x: F32
    p_y: F32
    q: F32
    q_x: F32
    q_y: F32
    topleft: U32
    topright: U32
    bottomright: U32
    bottomleft: U32


@record
class MatteInstance(Record):
    """A matte as it lies over one quad. At a place (x, y) of the layout:

        value = clamp(ramp + ramp_x * x + ramp_y * y, 0, ramp_most)
                + weight * pattern(s + s_x * x, t + t_y * y)
        depth = front - value
        shown = clamp(depth / softness)

    `shown` multiplies what `mode` says, and with no mode the band's alpha. Where it multiplies the opacity,
    `min(1, 8 * shown)` multiplies the knockout. The band has its three colours at depths of 0, 1/3 and 2/3 of
    `edge`, and is clear from `edge` on. With a mode, those depths count from `softness`, so that the first
    colour is not lost in the cut. The band mixes into the paint's colour, and leaves the alpha.

    Until it is given a level, it has no `front`, its `softness` and `edge` are the effect's, and FADES says
    only that it may fade. The shaders read it in this same order.
    """

    x_x: F32
    x_y: F32
    x: F32
    """Given as a quad's `u` is, and so is `y`."""
    snaps: I32
    """The place is the centre of the layout's pixel."""
    y_x: F32
    y_y: F32
    y: F32
    repeats: I32
    ramp_x: F32
    ramp_y: F32
    ramp: F32
    ramp_most: F32
    s_x: F32
    t_y: F32
    s: F32
    t: F32
    weight: F32
    """The fields up to here, with the pattern, decide the value."""
    front: F32
    softness: F32
    edge: F32
    color_0: U32
    color_1: U32
    color_2: U32
    mode: I32
    field: I32
    """The row of the atlas that holds its pattern, or -1."""
    size: I32
    """For the shaders: the pattern's width and height, in 16 bits each."""
    values: int
    """For the CPU: the address of its values in the mask cache, or 0."""
    slope: F32
    """How fast the value changes in a pixel of the layout. This and the rest serve to give it a level."""
    beyond: F32
    """The share of the ramp that lies past each end of its unit's box."""
    blurred: F32
    """The softness that its layer's blur adds."""
    slot: U16
    """Which of its character's mattes it is."""
    banded: U16


@record
class PackedClip(Record):
    """A box's factor is the least over its sides of `(distance + max(0, 1 - soft) / 2) / max(1, soft)`.

    That is clamped to 0..1. In a rounded corner the arc counts as a side too, with the two sides' softness
    weighted by the squares of the x and y of its direction. The shaders read it in this same order.

    A TRANSFORMED_BOX lies in a plane of its own, where `u` and `v` are x and y. Each 1 in the formula is
    then the length there of a pixel across that side.
    """

    parent: I32
    """A clip that this one multiplies; or -1."""
    kind: I32
    radius: F32 = 0
    quad: I32 = -1
    """A mask's factor is this quad's coverage, which for -1 is none."""
    left: F32 = 0
    top: F32 = 0
    right: F32 = 0
    bottom: F32 = 0
    soft_left: F32 = 0
    soft_top: F32 = 0
    soft_right: F32 = 0
    soft_bottom: F32 = 0
    u_x: F32 = 0
    u_y: F32 = 0
    u: F32 = 0
    """At the target's origin, as is `v`."""
    padding_1: I32 = 0
    v_x: F32 = 0
    v_y: F32 = 0
    v: F32 = 0
    padding_2: I32 = 0


@record
class DrawList(Bounds):
    """One frame, with the bounds of all its groups. The next frame overwrites its tables."""

    atlas: AtlasTables
    clips: Pointer[PackedClip]
    clip_count: int
    isolations: Pointer[Isolation]
    isolation_count: int
    groups: Pointer[Group]
    """It has room for one for each draw."""
    passes: Pointer[Pass]
    pass_room: int
    quads: Pointer[Quad]
    paints: Pointer[PaintInstance]
    distortions: Pointer[Distortion]
    """Each lies in the row that its quad does."""
    quad_room: int
    """For paint instances and distortions too."""
    mattes: Pointer[MatteInstance]
    matte_room: int
    most_shapes: int
    """Once it has counted more, it may stop."""
    quad_cache: Pointer[CachedQuad]
    group_count: int = 0
    pass_count: int = 0
    quad_count: int = 0
    paint_count: int = 0
    matte_count: int = 0
    """It counts on past the room."""
    area: int = 0
    """The sum of the groups' areas."""
    most_passes: int = 0
    isolation_depth: int = 0
    """The most isolations that can be open at once."""
    overflowed: bool = False
    """It ran out of room for passes, and is incomplete."""
    dropped: int = 0
    """The quads that it let go for lack of room. With any, the list serves only to count its shapes."""
