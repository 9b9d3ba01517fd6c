"""Rows of the scene's tables, for its kernels."""

from glyphfx.batching import drawlist, records
from glyphfx.kernels.jit import inline
from glyphfx.kernels.memory import rows
from glyphfx.layout.layout import CHAR, GLYPH

char_at, glyph_at = rows(CHAR), rows(GLYPH)

paint_at, coat_at, stage_at = rows(records.PAINT), rows(records.COAT), rows(records.STAGE)
shapes_at, edges_at, sheet_at = rows(records.SHAPES), rows(records.EDGES), rows(records.SHEET)
draw_at, extra_at, particle_at = rows(records.DRAW), rows(records.EXTRA), rows(records.PARTICLE)
miss_at, view_at = rows(records.MISS), rows(records.VIEW)
lens_at = rows(records.LENS)
frame_at, cursor_at = rows(records.FRAME), rows(records.CURSOR)

group_at, pass_at, quad_at = rows(drawlist.GROUP), rows(drawlist.PASS), rows(drawlist.QUAD)
shade_at, clip_at = rows(drawlist.SHADE), rows(drawlist.CLIP)


@inline
def tinted(color: int, tint: int) -> int:
    """Two packed colours multiplied."""
    if tint == drawlist.WHITE:
        return color
    result = 0
    for shift in range(0, 32, 8):
        result |= ((((color >> shift) & 255) * ((tint >> shift) & 255) + 127) // 255) << shift
    return result
