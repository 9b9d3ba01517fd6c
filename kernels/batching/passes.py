"""A pass gets a quad for each shape in view, of each of its planned passes."""

from glyphfx.native.records.draw_list import PASS_NUMBERS, QUAD_CACHE_FROM, DrawList, Quad
from glyphfx.native.records.frame import Frame
from glyphfx.native.records.glyph_batch import (
    BITMAP_KINDS,
    BOXES,
    COVERED,
    FACE,
    PLATE,
    SILHOUETTE,
    UNITES,
    PackedBatch,
    PlannedPass,
)
from kernels.atlas.index import mix
from kernels.batching.channels import altered, distort_quad, swapped_row
from kernels.batching.mattes import add_mattes
from kernels.batching.overlaps import Unit, unit_before
from kernels.batching.paints import coloring_of, paint_quad
from kernels.batching.particles import add_particles
from kernels.batching.placing import PlacedDraw, PlacedShape, place_shape, stretch_of
from kernels.batching.plates import place_plate, plate_bends, plate_motion, unknown_motion
from kernels.batching.quad_cache import QuadKey, copy_quad, keep_quad, quad_key, slot_for
from kernels.batching.quads import LayeredShape, QuadSpace, hidden, make_quad, next_quad
from kernels.batching.ribbons import band_of, bends, is_straight, joints_of, place_band, unknown_joints
from kernels.language.functions import inline, outlined, routine
from kernels.language.records import address_of

_PASS_SIZE = PlannedPass.dtype.itemsize


@inline
def fill_pass(frame: Frame, draw: PlacedDraw, first: int, stop: int, out: DrawList) -> bool:
    """From the planned passes `first` up to `stop`. True where a face has a translucent paint."""
    batch, end, translucent = draw.batch, min(draw.options.stop, draw.batch.char_count), False
    in_flight = draw.posed and bool(frame.flights) and batch.passes[first].flags & COVERED != 0
    while end > draw.options.first:
        unit = unit_before(frame, draw, end) if in_flight else Unit(draw.options.first, end, 0.0)
        ordered = batch.passes[first].order != 0
        if ordered:
            _add_in_order(frame, draw, first, stop, Unit(unit.first, end, 0.0), out)
        for number in range(stop if ordered else first, batch.pass_count if unit.lift else stop):
            if number < stop or batch.passes[number].flags & SILHOUETTE:
                planned, chars = batch.passes[number], Unit(unit.first, end, 0.0) if number < stop else unit
                if chars.lift or planned.flags & BOXES or _has_rare_parts(frame, draw):
                    translucent |= _add_rare_quads(frame, draw, planned, chars, out)
                else:
                    translucent |= _add_quads(frame, draw, planned, chars, out, False)
        end = unit.first
    return translucent


@inline
def _has_rare_parts(frame: Frame, draw: PlacedDraw) -> bool:
    if draw.posed:
        return bool(frame.channels) or bool(frame.mattes) or draw.options.path >= 0
    return draw.options.particle_count > 0


@routine
def _add_in_order(frame: Frame, draw: PlacedDraw, first: int, stop: int, chars: Unit, out: DrawList) -> None:
    """All of one solid's quads come before the next one's, so that both its shade and its light hide them."""
    batch = draw.batch
    start = (batch.passes[first].order - 1) * batch.solid_count
    for index in range(start, start + batch.solid_count):
        solid = batch.solids[index]
        part = Unit(max(solid.first, chars.first), min(solid.stop, chars.stop), 0.0)
        for number in range(first, stop if part.first < part.stop else first):
            if batch.passes[number].shape_set == solid.shape_set:
                _add_rare_quads(frame, draw, batch.passes[number], part, out)


@routine
def _add_rare_quads(frame: Frame, draw: PlacedDraw, planned: PlannedPass, chars: Unit, out: DrawList) -> bool:
    """A copy of the loop for boxes, lifted units, channels, mattes and paths, which slow the usual one."""
    if draw.options.particle_count:
        row = _shapes_of(draw.batch, planned, chars)[0]
        return add_particles(frame, draw, _layered_shape(draw.batch, planned, row), out)
    if planned.flags & (BOXES | PLATE) == BOXES:
        return _add_ribbons(frame, draw, planned, chars, out)
    return _add_quads(frame, draw, planned, chars, out, True)


@outlined
def _add_ribbons(frame: Frame, draw: PlacedDraw, planned: PlannedPass, chars: Unit, out: DrawList) -> bool:
    """From the first character on, since each piece reaches under the one before."""
    if out.dropped + out.atlas.miss_count > out.most_shapes:
        return False
    (row, stop), translucent = _shapes_of(draw.batch, planned, chars), False
    alters, joints = draw.posed and bool(frame.channels), unknown_joints()
    while row < stop:
        item = _shape_at(frame, draw, planned, row, alters)
        row += 1 + stretch_of(draw, row).parts
        if not item.layer.bake_key:
            continue
        if not (draw.posed and bends(frame, draw, item.shape, item.row)):
            placed = place_shape(frame, draw, item.layer, item.shape, 0, False)
            translucent |= _add_quad(frame, draw, planned, item, placed, chars.lift, out, True)
            continue
        joints = joints_of(frame, draw, item, joints)
        band = band_of(frame, draw, item, joints)
        if row > item.row + 1 and not is_straight(frame, draw, item, joints, band):
            row = item.row + 1
            continue
        for triangle in range(2):
            placed = place_band(frame, draw, item, band, triangle)
            translucent |= _add_quad(frame, draw, planned, item, placed, chars.lift, out, True)
            if not placed.split:
                break
    return translucent and planned.flags & FACE != 0


@inline
def _add_quads(
    frame: Frame, draw: PlacedDraw, planned: PlannedPass, chars: Unit, out: DrawList, rare: bool
) -> bool:
    """Front to back, so that later characters lie on top. Lifted ones only reserve their place."""
    if out.dropped + out.atlas.miss_count > out.most_shapes:
        return False
    (first, stop), translucent = _shapes_of(draw.batch, planned, chars), False
    plates, on_path = rare and draw.posed and planned.flags & PLATE != 0, rare and draw.options.path >= 0
    alters, motion = rare and draw.posed and bool(frame.channels), unknown_motion()
    for row in range(stop - 1, first - 1, -1):
        item = _shape_at(frame, draw, planned, row, alters)
        if plates and item.shape.char != motion.char:  # a plate's pieces share it
            motion = plate_motion(frame, draw, item.shape, row)
        if not item.layer.bake_key or (alters and item.shape.id < 0):
            continue
        triangle, triangles = 0, 1
        while triangle < triangles:
            if plates:
                placed = place_plate(frame, draw, item, motion, triangle)
            else:
                placed = place_shape(frame, draw, item.layer, item.shape, triangle, on_path)
            translucent |= _add_quad(frame, draw, planned, item, placed, chars.lift, out, rare)
            triangle, triangles = triangle + 1, 1 + placed.split
    return translucent and planned.flags & FACE != 0


@inline
def _add_quad(
    frame: Frame, draw: PlacedDraw, planned: PlannedPass, item: LayeredShape, placed: PlacedShape,
    lift: float, out: DrawList, rare: bool,
) -> bool:  # fmt: skip
    """If any of it shows. True where its paint is translucent."""
    quad = next_quad(out)
    space, quad.mattes = _geometry(frame, draw, item, placed, out, quad), 0
    if not space.shows:
        return False
    quad.origin = item.row * PASS_NUMBERS + (address_of(planned) - draw.batch.passes.address) // _PASS_SIZE
    if item.sway or item.lift:
        distort_quad(frame, draw, item.shape, space.density, out, quad)
    if rare and draw.posed and bool(frame.mattes) and not add_mattes(frame, draw, item, space, out, quad):
        return False
    if rare and lift:
        out.quad_count += _reserve(quad, placed.opacity * lift)
        return False
    coloring = coloring_of(frame, draw, item, out.atlas)
    quad.unites = planned.flags & UNITES != 0 and not (item.blur and _in_pieces(planned))
    if rare and draw.posed and planned.flags & PLATE and plate_bends(draw, item.row):
        quad.unites = not item.blur or planned.flags & UNITES != 0
    out.quad_count += paint_quad(out, draw, item, placed, space, coloring, quad)
    return coloring.translucent


@inline
def _in_pieces(planned: PlannedPass) -> bool:
    """Whether its shapes are pieces of a whole, whose blurs add up, and do not lie one under another."""
    return not (planned.order or planned.flags & PLATE)


@inline
def _reserve(quad: Quad, opacity: float) -> bool:
    """Makes a quad one that paints nothing, and keeps the rest of its pass out. False if it is too faint."""
    quad.color, quad.paint, quad.knockout, quad.unites = 0, -1, 0, True
    quad.opacity = int(opacity * 255 + 0.5)
    return quad.opacity > 0


@inline
def _shapes_of(batch: PackedBatch, planned: PlannedPass, chars: Unit) -> tuple[int, int]:
    first, stop = batch.set_starts[planned.shape_set], batch.set_starts[planned.shape_set + 1]
    if planned.flags & PLATE or chars.stop - chars.first >= batch.char_count:
        return first, stop
    return _first_shape_of(batch, first, stop, chars.first), _first_shape_of(batch, first, stop, chars.stop)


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
    key = mix(key, 0 if planned.flags & BOXES else BITMAP_KINDS * shape.id + shape.colored)
    if layer.converges:
        key = mix(mix(key, int(shape.x * 64)), int(shape.y * 64))
        key = mix(mix(key, int(batch.width * 64)), int(batch.height * 64))
    return LayeredShape(row, shape, layer, planned.flags, key, 0.0, 0.0, 0.0, 0.0)


@inline
def _shape_at(frame: Frame, draw: PlacedDraw, planned: PlannedPass, row: int, alters: bool) -> LayeredShape:
    """If effects have set channels, it is altered by them."""
    if not alters:
        return _layered_shape(draw.batch, planned, row)
    swapped = _layered_shape(draw.batch, planned, swapped_row(frame, draw, planned.flags, row))
    return altered(frame, draw, swapped)


@inline
def _geometry(
    frame: Frame, draw: PlacedDraw, item: LayeredShape, placed: PlacedShape,
    out: DrawList, quad: Quad,
) -> QuadSpace:  # fmt: skip
    """Fills in the quad's geometry, from the cache where that pays."""
    if not placed.opacity >= 0.5 / 255:
        return hidden()
    key = QuadKey(0, 0, 0)
    usual = placed.only_moved and not (item.sway or item.lift) and not bool(frame.view_transform)
    if usual and out.quad_count >= QUAD_CACHE_FROM:
        key = quad_key(draw, item, placed.transform, out.atlas.frame)
    if key.key and slot_for(out.quad_cache, key).key == key.key:
        return copy_quad(slot_for(out.quad_cache, key), key, draw.scissor, quad)
    if usual:
        space = make_quad(out.atlas, frame.view_transform, draw, item, placed, True, quad)
    else:
        space = make_quad(out.atlas, frame.view_transform, draw, item, placed, False, quad)
    if key.key and space.shows and quad.key:
        keep_quad(slot_for(out.quad_cache, key), key, space, quad)
    return space
