"""A plain group is drawn by planes, as a resident text is, but from quads in the frame's table."""

import math

from glyphfx.native.records.draw_list import SUPERSAMPLED, WHITE, DrawList, Group, Pass, Quad
from glyphfx.native.records.gl import FieldPlaces, GLTable
from glyphfx.native.records.resident import STREAMED, STREAMED_TEXELS, Lookup, PlacedText, StreamedQuad
from kernels.batching.groups import quads_of
from kernels.geometry import Transform, determinant
from kernels.gl.boxes import pixels_under, set_plane_box, set_planes, to_pixels
from kernels.gl.places import place_of
from kernels.gl.plain import plane_alphas
from kernels.gl.table import as_streamed_quads, texel
from kernels.language.functions import inline, routine


@routine
def place_group(draw_list: DrawList, group: Group, view: Lookup) -> bool:
    """False where it needs tiles. A single quad is drawn sooner by those."""
    placed, (first, stop) = view.texts[group.draw], quads_of(draw_list, group)
    placed.left, placed.top, placed.right, placed.bottom = group.left, group.top, group.right, group.bottom
    alphas = plane_alphas(draw_list, group) if stop - first > 1 else 0
    if not (alphas and set_plane_box(placed, view)):
        return False
    whole = placed.rim > 0 and group.stop - group.first == placed.pass_count
    rim = placed.rim * _least_scale(draw_list, draw_list.passes[group.first + 1], view) if whole else 0.0
    if not set_planes(placed, alphas, rim, view):
        return False
    placed.clip, placed.opacity, placed.flash = group.clip, group.opacity, group.flash
    placed.quad_count, placed.draw.motion, placed.draw.tint = stop - first, STREAMED, WHITE
    placed.cell_count = 0
    return True


@inline
def _least_scale(draw_list: DrawList, each: Pass, view: Lookup) -> float:
    """At most that by which any length of the pass's shapes is scaled; or 0 if some are blurred."""
    most = 0.0
    for index in range(each.first, each.stop):
        quad = draw_list.quads[index]
        field = draw_list.atlas.fields[quad.field]
        if field.spread == 0:
            return 0.0
        slope = Transform(quad.u_x, quad.u_y, quad.v_x, quad.v_y, 0, 0)
        most = max(most, _squared_stretch(slope) / (field.density_x * field.density_y))
    return 1 / math.sqrt(most * _squared_stretch(_inverse(to_pixels(view))))


@inline
def _squared_stretch(of: Transform) -> float:
    """At least the square of the most by which it scales a length."""
    return of.xx * of.xx + of.xy * of.xy + of.yx * of.yx + of.yy * of.yy - abs(determinant(of))


@routine
def add_streamed(
    draw_list: DrawList, places: FieldPlaces, group: Group, view: Lookup, table: GLTable
) -> bool:
    """Appends the quads of a group that has been placed. False where the table has no room."""
    placed, first = view.texts[group.draw], quads_of(draw_list, group)[0]
    out, placed.draw.level_0 = as_streamed_quads(texel(table, table.used)), table.used
    table.used += STREAMED_TEXELS * placed.quad_count
    if table.used > table.room:
        return False
    back = _inverse(to_pixels(view))
    for plane in range(group.stop - group.first):
        each = draw_list.passes[group.first + plane]
        for index in range(each.first, each.stop):
            _fill_quad(draw_list, places, draw_list.quads[index], view, back, placed, out[index - first])
            out[index - first].plane = plane
    return True


@inline
def _inverse(of: Transform) -> Transform:
    scale = 1 / determinant(of)
    xx, xy, yx, yy = of.yy * scale, -of.xy * scale, -of.yx * scale, of.xx * scale
    return Transform(xx, xy, yx, yy, -xx * of.x - xy * of.y, -yx * of.x - yy * of.y)


@inline
def _in_pixels(at: float, per_x: float, per_y: float, back: Transform) -> tuple[float, float, float]:
    return (
        at + per_x * back.x + per_y * back.y,
        per_x * back.xx + per_y * back.yx,
        per_x * back.xy + per_y * back.yy,
    )


@inline
def _fill_quad(
    draw_list: DrawList, places: FieldPlaces, quad: Quad, view: Lookup, to_units: Transform,
    placed: PlacedText, out: StreamedQuad,
) -> None:  # fmt: skip
    (left, top, right, bottom), field = pixels_under(quad, view), draw_list.atlas.fields[quad.field]
    out.bounds.left, out.bounds.right = left - placed.draw.view_x, right - placed.draw.view_x
    out.bounds.top, out.bounds.bottom = top - placed.draw.view_y, bottom - placed.draw.view_y
    xx, xy, yx, yy, x, y = to_units
    back = Transform(
        xx, xy, yx, yy, xx * left + xy * top + x - quad.left - 0.5, yx * left + yy * top + y - quad.top - 0.5
    )
    out.u, out.u_x, out.u_y = _in_pixels(quad.u, quad.u_x, quad.u_y, back)
    out.v, out.v_x, out.v_y = _in_pixels(quad.v, quad.v_x, quad.v_y, back)
    out.fine = quad.sampling == SUPERSAMPLED
    out.gain = quad.gain / math.sqrt(abs(determinant(back))) * (1 + out.fine) if field.spread else 1.0
    out.field_at, out.width, out.height = place_of(draw_list, places, quad.field), field.width, field.height
    out.color, out.ramp_at, out.s, out.s_x, out.s_y = quad.color, -1, 0, 0, 0
    if quad.paint >= 0:
        paint = draw_list.paints[quad.paint]
        out.s, out.s_x, out.s_y = _in_pixels(paint.s + paint.shift, paint.s_x, paint.s_y, back)
        out.ramp_at = place_of(draw_list, places, paint.field)
