"""The tables that Python hands to the scene's kernel. An "i8" that names a table is its address."""

import numpy as np

from glyphfx.kernels.buffer import packer

SOLID, CORNERS = 4, 5
"""Kinds of paint, beyond the draw list's LINEAR, RADIAL and IMAGE."""
OVER_TEXT, OVER_LINE, OVER_WORD, OVER_CHAR = range(4)

PAINT = np.dtype(
    [
        ("key", "i8"),  # of its pixels in the atlas
        ("kind", "i4"),
        ("span", "i4"),
        ("color", "u4"),
        ("clear", "u4"),  # 1 where some of it is translucent
        ("x", "f8"),  # a gradient's direction, or a texture's size in texels
        ("y", "f8"),
        ("tile", "f8"),  # a tile's width in pixels, or 0 to stretch
        ("scroll_x", "f8"),
        ("scroll_y", "f8"),
        ("topleft", "u4"),
        ("topright", "u4"),
        ("bottomright", "u4"),
        ("bottomleft", "u4"),
    ]
)

COAT = np.dtype(
    [
        ("recipe", "i8"),  # its digest, or 0 where this coat draws nothing
        ("paint", "i8"),
        ("dx", "f8"),
        ("dy", "f8"),
        ("grow", "f8"),  # how far its paint's box lies beyond the ink
        ("reach", "f8"),  # how far any of it does, before it is moved
        ("alpha", "f8"),
    ]
)
"""What one stage does to the shapes of one run."""

STAGE = np.dtype([("shapes", "i4"), ("flags", "i4"), ("coats", "i8")])
"""One layer over one set of shapes. It has a coat for each dress. Flags are a pass's, or those below."""
JOINS = 1 << 8
"""It continues the pass of the stage before."""
FACE = 1 << 9
CAST = 1 << 10
"""A shadow: it shows through a translucent paint, but not through a face that is fading."""
BOXES = 1 << 11
"""Its shapes must abut exactly, and their `id` means nothing to their source."""
STANDS = 1 << 12
"""Its shapes keep still, and each shows as the most visible of the `id` characters from its `char`."""

SHAPES = np.dtype([("table", "i8"), ("count", "i8")])
GLYPHS, RULES, MARKS, PLATES = range(4)
"""A sheet's sets of shapes, each a table of the layout's GLYPH rows. Further plates follow."""

EDGES = np.dtype([("left", "f8"), ("top", "f8"), ("right", "f8"), ("bottom", "f8")])

SHEET = np.dtype(
    [
        ("chars", "i8"),
        ("char_count", "i8"),
        ("shapes", "i8"),
        ("sources", "i8"),  # their keys
        ("dresses", "i8"),  # for each run, which of a stage's coats it takes
        ("stages", "i8"),  # front to back
        ("stage_count", "i8"),
        ("inks", "i8"),  # EDGES of the text, then of each line, each word and each character
        ("first_word", "i8"),
        ("first_char", "i8"),
        ("pixel", "i8"),
        ("width", "f8"),
        ("height", "f8"),
        ("baseline_x", "f8"),
        ("baseline_y", "f8"),
    ]
)

DRAW = np.dtype(
    [
        ("sheet", "i8"),
        ("x", "f8"),
        ("y", "f8"),
        ("scale_x", "f8"),
        ("scale_y", "f8"),
        ("angle", "f8"),
        ("opacity", "f8"),
        ("anchor", "i4"),  # 3 * row + column, or BASELINE
        ("clip", "i4"),
        ("extra", "i8"),  # a row of the extras, or -1
    ]
)
BASELINE = 9

EXTRA = np.dtype(
    [
        ("time", "f8"),
        ("fill", "i8"),  # a PAINT that replaces the face's, or 0
        ("tint", "i8"),
        ("first", "i8"),  # the characters that can be in view
        ("stop", "i8"),
        ("pose", "i8"),  # which of the posed texts it is, or -1
        ("particles", "i8"),  # where not 0, the sheet's one shape is drawn once for each of these
        ("particle_count", "i8"),
        ("flags", "i8"),  # for its passes
        ("masks", "i8"),  # the clip whose mask it is, in place of being drawn; or -1
    ]
)
"""What most draws do without."""

PARTICLE = np.dtype([("x", "f4"), ("y", "f4"), ("scale", "f4"), ("angle", "f4"), ("color", "u4")])

MISS = np.dtype([("key", "i8"), ("draw", "i8"), ("shape", "i8"), ("wanted", "i8"), ("zoom", "f8")])
"""Something to bake: the recipe or paint `wanted`, for the GLYPH row at `shape` (0 for a paint)."""

VIEW = np.dtype([("left", "i8"), ("top", "i8"), ("right", "i8"), ("bottom", "i8")])
"""The pixels that can be drawn: first on the whole target, then under each clip."""

LENS = np.dtype(
    [
        *[(name + suffix, "f8") for name in "xyw" for suffix in ("_x", "_y", "")],
        *[(name, "f8") for name in ("half_width", "half_height")],
        ("least_w", "f8"),  # of anything in view
    ]
)
"""Where canvas units are not pixels: a point shows at (x / w, y / w) pixels from the viewport's centre."""

_FRAME = [
    *("draws", "draw_count", "extras", "views", "clips"),
    "lens",  # or 0
    *("corners", "opacity", "colors", "repainted", "starts"),
    *("index", "index_size", "fields", "number"),
    *("groups", "passes", "pass_room", "quads", "shades", "misses", "quad_room", "cursor", "twins"),
    *("group_count", "pass_count", "quad_count", "shade_count", "miss_count"),
    *("left", "top", "right", "bottom", "area", "most_passes"),
]
FRAME = np.dtype([(name, "i8") for name in _FRAME])
"""All that one run of the kernel reads and writes. Shades and misses have room for `quad_room` each."""

CURSOR = np.dtype(
    [
        # The draw in hand: layout pixels to target pixels, less a whole number of them.
        *[(name, "f8") for name in ("a", "b", "c", "d", "x", "y", "time")],
        *[(name, "i8") for name in ("origin_x", "origin_y", "left", "top", "right", "bottom")],
        *[(name, "i8") for name in ("draw", "fill", "tint", "first", "stop", "row", "pixel")],
        *[(name, "i8") for name in ("particles", "particle_count", "flags", "masks")],
        ("clear", "i8"),  # 1 once some of its face has had a translucent paint
        # The shape in hand: pixels from its pen to target pixels, and a line that it is cut along.
        *[(name, "f8") for name in ("xx", "xy", "yx", "yy", "pen_x", "pen_y", "side", "side_x", "side_y")],
        *[(name, "f8") for name in ("opacity", "zoom")],
        # Its quad: one over the determinant, and the centre of the top left pixel, from the pen.
        *[(name, "f8") for name in ("inverse", "corner_x", "corner_y")],
        *[(name, "i8") for name in ("color", "halves")],
    ]
)
"""The kernel's working state."""

pack_sheet, pack_draw, pack_extra, pack_view = map(packer, (SHEET, DRAW, EXTRA, VIEW))
