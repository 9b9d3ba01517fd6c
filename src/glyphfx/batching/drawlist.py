"""What a back end draws: groups, made of passes, made of quads. Colours are straight RGBA, red lowest.

A group is one `draw` call. It builds a picture of its own, front to back, and lays that over the target
times its opacity and its clip. With all values in 0..1, `alpha` the picture's alpha so far, and `above` what
that was when the pass began, each quad of a pass does this at each pixel:

    room    = max(0, opacity - above - hole)          what the layers in front leave to it
    wanted  = coverage * room                         in a NESTED pass, max(0, coverage * opacity - above)
    share   = min(wanted, max(0, room - merged))      neighbours add up, but never past their own opacity
    merged += share                                   0 when a pass begins
    picture += share * paint                          premultiplied

A CUTS pass also adds `coverage * knockout` to `cut` and the alpha it painted to `filled`, each capped at 1.
In an OUTSIDE pass `hole` is `max(0, opacity * cut - filled)`, which keeps it out of a face that is clear or
fading; elsewhere it is 0.

A field with colours is its own coverage and paint: it adds `field * paint * free`, and the alpha of that to
`merged`, where `free` is `max(0, room - merged)`. In a SPRINKLED pass every quad is drawn so, with `free`
being `min(room, opacity * (1 - alpha))`; in an ADDED pass `free` is `opacity`, and no alpha
is added.

Under a lens, positions are canvas units rather than pixels: a back end then multiplies a distance field's
gain by the pixels per unit, and takes the gain of any other field as 1.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from glyphfx.kernels.buffer import packer

if TYPE_CHECKING:
    from glyphfx.atlas.store import Atlas

_BOUNDS = [("left", "i4"), ("top", "i4"), ("right", "i4"), ("bottom", "i4")]


def _affine(*names: str) -> list[tuple[str, str]]:
    """Each value at the centre of the quad's top left pixel, and its change per pixel in x and in y."""
    return [(name + suffix, "f4") for name in names for suffix in ("", "_x", "_y")]


GROUP = np.dtype([*_BOUNDS, ("first", "i4"), ("stop", "i4"), ("clip", "i4"), ("opacity", "i4")])
"""Its bounds lie within the target and its clip. Its passes run from `first` up to `stop`, front to back."""

PASS = np.dtype([("first", "i4"), ("stop", "i4"), ("flags", "i4"), ("color", "u4")])
FLAT = 1
"""All its quads are fully opaque and painted `color`, so the pass is their summed coverage in that colour."""
OUTSIDE, CUTS, NESTED, SPRINKLED, ADDED = 2, 4, 8, 16, 32
FRONT = 64
"""It is its group's first, all its quads and paints are fully opaque, and no field has colours."""

QUAD = np.dtype(
    [
        *_BOUNDS,  # it has no ink outside these, which can reach past the group's
        ("key", "i8"),  # where not 0, quads with equal keys have equal coverage within their bounds
        ("field", "i4"),  # a row of the atlas
        ("shade", "i4"),  # a row of the shades, which multiplies `color`; or -1
        *_affine("u", "v"),  # texels, with the first one's centre at 0
        *_affine("side"),  # only pixels where this is above 0 are drawn
        ("gain", "f4"),  # coverage is clamp((field - 0.5) * gain + 0.5)
        ("color", "u4"),
        ("opacity", "u1"),
        ("knockout", "u1"),
        ("sampling", "u2"),
    ]
)
NEAREST, BILINEAR, FINE = 0, 1, 2
"""FINE averages the coverage of four samples, a quarter pixel from the centre each way, at twice the gain."""

SHADE = np.dtype(
    [
        ("kind", "i4"),
        ("paint", "i4"),  # a row of the atlas
        *_affine("s", "t"),  # 0..1 across the paint
        ("shift", "f4"),  # added to a ramp's position
        ("repeats", "u2"),  # positions wrap around; otherwise they are clamped
        ("sampling", "u2"),
        *_affine("p", "q"),  # 0..1, clamped, across four colours that multiply the paint
        ("topleft", "u4"),
        ("topright", "u4"),
        ("bottomright", "u4"),
        ("bottomleft", "u4"),
    ]
)
PLAIN, LINEAR, RADIAL, IMAGE = 0, 1, 2, 3
"""White; a ramp at `s`; a ramp at the length of (s, t); an image at (s, t), inside its one-texel border."""
WHITE = 0xFFFFFFFF

CLIP = np.dtype(
    [
        ("parent", "i4"),  # a clip that this one multiplies; or -1
        ("kind", "i4"),
        ("quad", "i4"),  # a mask's factor is this quad's coverage, which for -1 is none
        ("radius", "f4"),
        *[(side, "f4") for side in ("left", "top", "right", "bottom")],
        *[("soft_" + side, "f4") for side in ("left", "top", "right", "bottom")],
    ]
)
"""A box's factor is the least over its sides of `(distance + max(0, 1 - soft) / 2) / max(1, soft)`, clamped.

In a rounded corner the arc counts as a side too, with the two sides' softness weighted by the squares of the
x and y of its direction.
"""
BOX, MASK, INVERTED_MASK = 0, 1, 2
pack_clip = packer(CLIP)


class DrawList(NamedTuple):
    """One frame: the addresses of its tables, which the next frame overwrites, and what is in them."""

    atlas: "Atlas"
    groups: int
    passes: int
    quads: int
    shades: int
    clips: int
    clip_count: int
    group_count: int
    quad_count: int
    box: tuple[int, int, int, int]
    """The left, top, right and bottom of all groups."""
    area: int
    """The sum of theirs."""
    most_passes: int
