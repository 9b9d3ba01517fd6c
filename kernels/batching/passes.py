"""A planned pass gives a quad for each of its shapes in view."""

from glyphfx.native.records.draw_list import QUAD_CACHE_FROM, DrawList, Quad
from glyphfx.native.records.frame import Frame
from glyphfx.native.records.glyph_batch import BOXES, FACE, STATIC, PackedBatch, PlannedPass
from kernels.atlas.index import mix
from kernels.batching.paints import coloring_of, paint_quad
from kernels.batching.placing import PlacedDraw, PlacedShape, place_particle, place_shape
from kernels.batching.quad_cache import QuadKey, copy_quad, keep_quad, quad_key, slot_for
from kernels.batching.quads import LayeredShape, QuadSpace, hidden, make_quad
from kernels.language.functions import inline


@inline
def add_quads(frame: Frame, draw: PlacedDraw, planned: PlannedPass, out: DrawList) -> bool:
    """Front to back, so that later characters lie on top. True where a face has a translucent paint."""
    particles, translucent = draw.options.particle_count, False
    if out.dropped + out.atlas.miss_count > out.most_shapes:
        return False
    first, stop = _shapes_in_view(draw, planned)
    for index in range((particles or stop) - 1, (0 if particles else first) - 1, -1):
        item = _layered_shape(draw.batch, planned, first if particles else index)
        triangle, triangles = 0, 1 if item.layer.bake_key else 0
        while triangle < triangles:
            if out.quad_count == out.quad_room:
                out.dropped, out.quad_count, out.paint_count = out.dropped + out.quad_count, 0, 0
            if particles:
                placed = place_particle(frame, draw, item.layer, item.shape, index)
            else:
                placed = place_shape(frame, draw, item.layer, item.shape, item.flags, triangle)
            quad = out.quads[out.quad_count]
            space = _geometry(frame, draw, item, placed, out, quad)
            if space.shows:
                coloring = coloring_of(frame, draw, item)
                translucent |= coloring.translucent
                out.quad_count += paint_quad(out, draw, item, placed, space, coloring, quad)
            triangle, triangles = triangle + 1, 1 + placed.split
    return translucent and planned.flags & FACE != 0


@inline
def _shapes_in_view(draw: PlacedDraw, planned: PlannedPass) -> tuple[int, int]:
    batch, options = draw.batch, draw.options
    first, stop = batch.set_starts[planned.shape_set], batch.set_starts[planned.shape_set + 1]
    if planned.flags & STATIC or options.stop - options.first >= batch.char_count:
        return first, stop
    return _first_shape_of(batch, first, stop, options.first), _first_shape_of(
        batch, first, stop, options.stop
    )


@inline
def _first_shape_of(batch: PackedBatch, low: int, high: int, char: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if batch.shapes[middle].char < char else (low, middle)
    return low


@inline
def _layered_shape(batch: PackedBatch, planned: PlannedPass, row: int) -> LayeredShape:
    shape = batch.shapes[row]
    layer = batch.layers[planned.first_layer + batch.run_styles[batch.chars[shape.char].run]]
    key = mix(layer.bake_key, batch.source_keys[shape.source])
    key = mix(key, 0 if planned.flags & BOXES else 2 * shape.id + shape.colored)
    return LayeredShape(row, shape, layer, planned.flags, key)


@inline
def _geometry(
    frame: Frame, draw: PlacedDraw, item: LayeredShape, placed: PlacedShape,
    out: DrawList, quad: Quad,
) -> QuadSpace:  # fmt: skip
    """Fills in the quad's geometry, from the cache where that pays."""
    if not placed.opacity >= 0.5 / 255:
        return hidden()
    key = QuadKey(0, 0, 0)
    if placed.only_moved and out.quad_count >= QUAD_CACHE_FROM and not frame.view_transform:
        key = quad_key(draw, item, placed.transform, out.atlas.frame)
    if key.key and slot_for(out.quad_cache, key).key == key.key:
        return copy_quad(slot_for(out.quad_cache, key), key, draw.scissor, quad)
    space = make_quad(out.atlas, frame.view_transform, draw, item, placed, item.flags & BOXES != 0, quad)
    if key.key and space.shows and quad.key:
        keep_quad(slot_for(out.quad_cache, key), key, space, quad)
    return space
