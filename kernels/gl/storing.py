"""The quads that batching makes for a text at rest go into the store."""

from glyphfx.native.record import Pointer
from glyphfx.native.records.atlas import Field
from glyphfx.native.records.draw_list import (
    NESTED,
    DrawList,
    Group,
    Quad,
)
from glyphfx.native.records.frame import Frame
from glyphfx.native.records.gl import FieldPlaces
from glyphfx.native.records.glyph_batch import BOXES, FACE, PLATE, UNITES, Glyph, PackedBatch, PackedLayer
from glyphfx.native.records.resident import (
    EXACT,
    ON_FACE,
    QUAD_TEXELS,
    STREAMED,
    TAKES_FILL,
    TEXT_TEXELS,
    ResidentQuad,
    ResidentText,
    Store,
)
from kernels.batching.groups import quads_of
from kernels.gl.places import place_of
from kernels.gl.plain import plane_alphas
from kernels.gl.table import as_texts, quads_after, stored
from kernels.language.functions import inline, kernel, routine


@kernel
def add_texts(
    frame: Frame, draw_list: DrawList, places: FieldPlaces, store: Store, added: Pointer[int]
) -> bool:
    """Appends the text of each draw, which lies at the origin. False where the textures lack a field.

    `added` gets where each was put, or 0 where there was no room.
    """
    groups, places.lacks, used = 0, False, store.used
    for number in range(frame.draw_count):
        group = draw_list.groups[groups]
        inked = groups < draw_list.group_count and group.draw == number
        first, stop = quads_of(draw_list, group) if inked else (0, 0)
        groups, added[number] = groups + inked, 0
        if used + TEXT_TEXELS <= store.room:
            text, added[number] = as_texts(stored(store, used))[0], used
            text.quad_count, used = STREAMED if inked else 0, used + TEXT_TEXELS
            text.alphas = plane_alphas(draw_list, group) if inked else 0
            if text.alphas and used + QUAD_TEXELS * (stop - first) > store.room:
                added[number], used = 0, used - TEXT_TEXELS
            elif text.alphas and _add_quads(draw_list, places, group, frame.batches[number][0], text):
                text.quad_count, text.opacity = stop - first, group.opacity
                used += QUAD_TEXELS * text.quad_count
    if not places.lacks:
        store.used = used
    return not places.lacks


@inline
def may_reside(batch: PackedBatch) -> bool:
    """A quick test, which spares most of the batches that planes cannot draw from being built twice."""
    if batch.pixel or not batch.set_starts[1] or batch.shapes[0].colored:
        return False
    for number in range(batch.pass_count):
        planned = batch.passes[number]
        if planned.flags & (NESTED | UNITES) or batch.layers[planned.first_layer].adjustment:
            return False
    return True


@routine
def _add_quads(
    draw_list: DrawList, places: FieldPlaces, group: Group, batch: PackedBatch, text: ResidentText
) -> bool:
    """At rest, a planned pass has a quad for each outline or plate, last first. False for all else."""
    (first, stop), out, plane = quads_of(draw_list, group), quads_after(text), 0
    index, ink = first, text.ink
    ink.left, ink.top, ink.right, ink.bottom = 1e30, 1e30, -1e30, -1e30
    for number in range(batch.pass_count):
        planned = batch.passes[number]
        for row in range(
            batch.set_starts[planned.shape_set + 1] - 1, batch.set_starts[planned.shape_set] - 1, -1
        ):
            shape = batch.shapes[row]
            layer = batch.layers[planned.first_layer + batch.run_styles[batch.chars[shape.char].run]]
            if not layer.bake_key:
                continue
            if index == stop or shape.colored or planned.flags & (BOXES | PLATE) == BOXES:
                return False
            plane += index == draw_list.passes[group.first + plane].stop
            each = out[index - first]
            _fill_quad(draw_list, places, draw_list.quads[index], shape, layer, each)
            each.plane, index = plane, index + 1
            each.flags = EXACT * (planned.flags & BOXES != 0) | ON_FACE * (planned.flags & FACE != 0)
            each.flags |= TAKES_FILL * layer.takes_fill
            x, y = each.x + each.dx, each.y + each.dy
            ink.left, ink.right = min(ink.left, x + each.ink.left), max(ink.right, x + each.ink.right)
            ink.top, ink.bottom = min(ink.top, y + each.ink.top), max(ink.bottom, y + each.ink.bottom)
    return index == stop


@inline
def _fill_quad(
    draw_list: DrawList, places: FieldPlaces, quad: Quad, shape: Glyph, layer: PackedLayer, out: ResidentQuad
) -> None:
    _fill_field(draw_list.atlas.fields[quad.field], out)
    out.x, out.y, out.dx, out.dy = shape.x, shape.y, layer.dx, layer.dy
    out.field_at, out.color, out.ramp_at = place_of(draw_list, places, quad.field), quad.color, -1
    out.char, out.size = shape.char, shape.size
    out.s = out.s_x = out.s_y = 0
    if quad.paint >= 0:
        paint = draw_list.paints[quad.paint]
        x, y = shape.x + layer.dx - quad.left - 0.5, shape.y + layer.dy - quad.top - 0.5
        out.s, out.s_x, out.s_y = paint.s + paint.shift + paint.s_x * x + paint.s_y * y, paint.s_x, paint.s_y
        out.ramp_at = place_of(draw_list, places, paint.field)


@inline
def _fill_field(field: Field, out: ResidentQuad) -> None:
    out.ink.left, out.ink.top, out.ink.right, out.ink.bottom = (
        field.left,
        field.top,
        field.right,
        field.bottom,
    )
    out.pen_u, out.pen_v, out.density_x, out.density_y = (
        field.pen_u,
        field.pen_v,
        field.density_x,
        field.density_y,
    )
    out.width, out.height, out.spread = field.width, field.height, field.spread
