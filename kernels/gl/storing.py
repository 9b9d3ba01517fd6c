"""The quads that batching makes for a text at rest go into the store."""

from glyphfx.native.record import Pointer
from glyphfx.native.records.atlas import Field
from glyphfx.native.records.draw_list import KNOCKOUT, NESTED, PASS_NUMBERS, Distortion, DrawList, Group, Quad
from glyphfx.native.records.frame import Frame
from glyphfx.native.records.gl import FieldPlaces, GLTable
from glyphfx.native.records.glyph_batch import (
    BOXES,
    COVERED,
    FACE,
    OWN_COLORS,
    PIXELATED,
    SILHOUETTE,
    UNITES,
    Glyph,
    PackedBatch,
    PackedLayer,
)
from glyphfx.native.records.resident import (
    BOUNDING,
    EXACT,
    FLOWS,
    ON_FACE,
    OVER_BOUNDING,
    QUAD_TEXELS,
    STREAMED,
    TAKES_FILL,
    TEXT_TEXELS,
    TRANSLUCENT,
    ResidentQuad,
    ResidentText,
    StoredText,
)
from kernels.batching.channels import sink_of
from kernels.batching.groups import quads_of
from kernels.gl.places import place_of
from kernels.gl.plain import plane_alphas
from kernels.gl.quads import LARGEST_QUAD, add_quad
from kernels.gl.table import as_quads, as_texts, quads_after, texel
from kernels.language.functions import inline, kernel, routine


@kernel
def add_texts(
    frame: Frame, draw_list: DrawList, places: FieldPlaces, store: GLTable, detailed: bool,
    added: Pointer[StoredText],
) -> bool:  # fmt: skip
    """Appends the text of each draw, which lies at the origin. False where the textures lack a field."""
    groups, places.lacks = 0, False
    for number in range(frame.draw_count):
        group, out, store.features = draw_list.groups[groups], added[number], 0
        inked = groups < draw_list.group_count and group.draw == number
        first, stop = quads_of(draw_list, group) if inked else (0, 0)
        groups, out.at, out.texels = groups + inked, 0, 0
        if store.used + TEXT_TEXELS + QUAD_TEXELS * (stop - first) > store.room:
            continue
        text, out.at = as_texts(texel(store, store.used))[0], store.used
        text.quad_count, store.used = stop - first, store.used + TEXT_TEXELS + QUAD_TEXELS * (stop - first)
        if inked and not _add_text(draw_list, places, group, frame.batches[number][0], store, detailed, text):
            text.quad_count, store.used = STREAMED, out.at + TEXT_TEXELS
        out.texels, out.quad_count, out.features = store.used - out.at, text.quad_count, store.features
    return not places.lacks


@inline
def may_reside(batch: PackedBatch) -> bool:
    return (
        batch.set_starts[1] > 0 and batch.pass_count <= PASS_NUMBERS and not (batch.pixel or batch.changing)
    )


@inline
def may_be_plain(batch: PackedBatch) -> bool:
    """A quick test, which spares most of the batches that planes cannot draw from being built for them."""
    flags = 0
    for number in range(batch.pass_count):
        flags |= batch.passes[number].flags
    return not (flags & (NESTED | UNITES) or batch.shapes[0].colored)


@routine
def _add_text(
    draw_list: DrawList, places: FieldPlaces, group: Group, batch: PackedBatch, store: GLTable,
    detailed: bool, text: ResidentText,
) -> bool:  # fmt: skip
    """False where it cannot be drawn in that way."""
    text.opacity, text.alphas = group.opacity, 0 if detailed else plane_alphas(draw_list, group)
    if not (detailed or text.alphas):
        return False
    first, ink, faces = quads_of(draw_list, group)[0], text.ink, 0
    ink.left, ink.top, ink.right, ink.bottom = 1e30, 1e30, -1e30, -1e30
    for plane in range(group.stop - group.first):
        each = draw_list.passes[group.first + plane]
        for index in range(each.first, each.stop):
            quad, out = draw_list.quads[index], quads_after(text)[index - first]
            shape = batch.shapes[quad.origin // PASS_NUMBERS]
            planned = batch.passes[quad.origin % PASS_NUMBERS]
            layer = batch.layers[planned.first_layer + batch.run_styles[batch.chars[shape.char].run]]
            if shape.colored & PIXELATED or (detailed and store.used + LARGEST_QUAD > store.room):
                return False
            _fill_quad(draw_list, places, quad, shape, layer, out)
            out.plane, out.flags = plane, _flags_of(planned.flags, quad, shape, layer)
            if detailed:
                _add_detail(draw_list, places, quad, each.flags, layer, store, out)
            faces |= (1 + layer.paint.translucent) * (planned.flags & FACE != 0)
            x, y = out.x + out.dx, out.y + out.dy
            ink.left, ink.right = min(ink.left, x + out.ink.left), max(ink.right, x + out.ink.right)
            ink.top, ink.bottom = min(ink.top, y + out.ink.top), max(ink.bottom, y + out.ink.bottom)
    return faces != 3  # where only some are translucent, how the passes merge depends on which of them show


@inline
def _flags_of(planned: int, quad: Quad, shape: Glyph, layer: PackedLayer) -> int:
    return (
        EXACT * (planned & BOXES != 0)
        | ON_FACE * (planned & FACE != 0)
        | TAKES_FILL * (layer.takes_fill or shape.colored & OWN_COLORS != 0)
        | TRANSLUCENT * layer.paint.translucent
        | FLOWS * (quad.distortion >= 0)
        | BOUNDING * (planned & SILHOUETTE != 0)
        | OVER_BOUNDING * (planned & COVERED != 0)
    )


@inline
def _fill_quad(
    draw_list: DrawList, places: FieldPlaces, quad: Quad, shape: Glyph, layer: PackedLayer, out: ResidentQuad
) -> None:
    _fill_field(draw_list.atlas.fields[quad.field], out)
    out.x, out.y, out.dx, out.dy = shape.x, shape.y, layer.dx, layer.dy
    out.field_at, out.color, out.ramp_at = place_of(draw_list, places, quad.field), quad.color, -1
    out.char, out.size, out.detail = shape.char, shape.size, 0
    out.s = out.s_x = out.s_y = 0
    if quad.paint >= 0 and draw_list.paints[quad.paint].kind:
        paint = draw_list.paints[quad.paint]
        x, y = shape.x + layer.dx - quad.left - 0.5, shape.y + layer.dy - quad.top - 0.5
        out.s, out.s_x, out.s_y = paint.s + paint.shift + paint.s_x * x + paint.s_y * y, paint.s_x, paint.s_y
        out.ramp_at = place_of(draw_list, places, paint.field)


@inline
def _fill_field(field: Field, out: ResidentQuad) -> None:
    out.ink.left, out.ink.right = field.left, field.right
    out.ink.top, out.ink.bottom = field.top, field.bottom
    out.pen_u, out.pen_v = field.pen_u, field.pen_v
    out.density_x, out.density_y = field.density_x, field.density_y
    out.width, out.height, out.spread = field.width, field.height, field.spread


@inline
def _add_detail(
    draw_list: DrawList, places: FieldPlaces, quad: Quad, flags: int, layer: PackedLayer, store: GLTable,
    out: ResidentQuad,
) -> None:  # fmt: skip
    """Its gain and its opacity are multiplied in each frame, and any face may come to fade."""
    out.detail = add_quad(draw_list, places, quad, flags | KNOCKOUT * (out.flags & ON_FACE != 0), store)
    detail = as_quads(texel(store, out.detail))[0]
    detail.gain, detail.opacity = out.spread > 0, int(layer.alpha * 255 + 0.5)
    if quad.distortion >= 0:
        _allow_for(draw_list.distortions[quad.distortion], out)


@inline
def _allow_for(distortion: Distortion, out: ResidentQuad) -> None:
    across, up = abs(distortion.sway) / out.density_x, abs(distortion.lift) / out.density_y
    out.ink.left, out.ink.top, out.ink.right = out.ink.left - across, out.ink.top - up, out.ink.right + across
    out.ink.bottom += sink_of(distortion.taper, distortion.lift / out.density_y)
