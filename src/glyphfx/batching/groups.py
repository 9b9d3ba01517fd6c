"""The scene's kernel: each draw becomes a group, and each of its stages a pass."""

from glyphfx.atlas.store import field_at
from glyphfx.batching.drawlist import ADDED, CUTS, FLAT, FRONT, NESTED, OUTSIDE, SPRINKLED
from glyphfx.batching.placing import place_draw, place_particle, place_shape
from glyphfx.batching.quads import make_quad
from glyphfx.batching.records import BOXES, CAST, FACE, JOINS, STANDS
from glyphfx.batching.shades import paint_quad
from glyphfx.batching.tables import (
    char_at,
    clip_at,
    coat_at,
    cursor_at,
    draw_at,
    frame_at,
    glyph_at,
    group_at,
    pass_at,
    quad_at,
    shapes_at,
    sheet_at,
    stage_at,
)
from glyphfx.batching.twins import copy_twin, keep_twin, twin_of
from glyphfx.kernels.index import mix
from glyphfx.kernels.jit import inline, kernel, routine, spliced
from glyphfx.kernels.memory import Row, i32_at, i64_at
from glyphfx.layout.layout import GLYPH

_GLYPH_SIZE = GLYPH.itemsize


@kernel
def build(address: int) -> bool:
    """Fills the FRAME at an address. False where it ran out of room."""
    frame = frame_at(address, 0)
    cursor = cursor_at(frame.cursor, 0)
    for index in range(frame.draw_count):
        if not place_draw(frame, cursor, index):
            continue
        draw = draw_at(frame.draws, index)
        sheet, group = sheet_at(draw.sheet, 0), group_at(frame.groups, frame.group_count)
        if frame.pass_count + sheet.stage_count > frame.pass_room:
            return False
        group.first, first_quad = frame.pass_count, frame.quad_count
        for number in range(sheet.stage_count):
            stage = stage_at(sheet.stages, number)
            if not stage.flags & JOINS:
                _open_pass(frame, group, stage.flags | cursor.flags)
            if not _add_stage(frame, cursor, sheet, stage):
                return False
            pass_at(frame.passes, frame.pass_count - 1).stop = frame.quad_count
        group.stop, group.clip = frame.pass_count, draw.clip
        if cursor.masks >= 0:
            clip_at(frame.clips, cursor.masks).quad = first_quad if frame.quad_count > first_quad else -1
        if frame.quad_count > first_quad and cursor.masks < 0:
            _close_group(frame, cursor, group, first_quad, min(draw.opacity, 1.0))
        else:
            frame.pass_count = group.first
    return True


@inline
def _open_pass(frame: Row, group: Row, flags: int) -> None:
    """The pass before is used again if it stayed empty."""
    if (
        frame.pass_count == group.first
        or pass_at(frame.passes, frame.pass_count - 1).first < frame.quad_count
    ):
        frame.pass_count += 1
    layer = pass_at(frame.passes, frame.pass_count - 1)
    layer.first, layer.flags = frame.quad_count, flags


@inline
def _first_shape_of(table: int, count: int, char: int) -> int:
    low, high = 0, count
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if glyph_at(table, middle).char < char else (low, middle)
    return low


@spliced
def _add_stage(frame: Row, cursor: Row, sheet: Row, stage: Row) -> bool:
    shapes, flags = shapes_at(sheet.shapes, stage.shapes), stage.flags
    first, stop = 0, shapes.count
    if cursor.particles:
        stop = cursor.particle_count
    elif not flags & STANDS and cursor.stop - cursor.first < sheet.char_count:
        first = _first_shape_of(shapes.table, shapes.count, cursor.first)
        stop = _first_shape_of(shapes.table, shapes.count, cursor.stop)
    for index in range(stop - 1, first - 1, -1):  # front to back, so later characters lie on top
        address = shapes.table + (0 if cursor.particles else index * _GLYPH_SIZE)
        shape = glyph_at(address, 0)
        coat = coat_at(stage.coats, i32_at(sheet.dresses, char_at(sheet.chars, shape.char).run).value)
        key = mix(coat.recipe, i64_at(sheet.sources, shape.source).value)
        key = mix(key, 0 if flags & BOXES else 2 * shape.id + shape.colored)
        half, cursor.halves = 0, coat.recipe != 0
        while half < cursor.halves:
            if frame.quad_count == frame.quad_room:
                return False
            twin = x = y = 0
            if cursor.particles:
                place_particle(cursor, sheet, coat, shape, index)
            elif place_shape(frame, cursor, sheet, coat, shape, flags, half):
                twin, x, y = twin_of(frame, cursor, shape, key)
            shows = cursor.opacity >= 0.5 / 255
            if shows and not (twin and copy_twin(frame, cursor, twin, x, y)):
                shows = make_quad(frame, cursor, shape, address, coat, key, flags & BOXES != 0)
                if shows and twin:
                    keep_twin(frame, cursor, twin, x, y)
            frame.quad_count += shows and paint_quad(frame, cursor, sheet, coat, shape, flags)
            half += 1
    return True


@routine
def _close_group(frame: Row, cursor: Row, group: Row, first_quad: int, opacity: float) -> None:
    first = quad_at(frame.quads, first_quad)
    left, top, right, bottom, shared = first.left, first.top, first.right, first.bottom, first.opacity
    for index in range(first_quad, frame.quad_count):
        quad = quad_at(frame.quads, index)
        left, top = min(left, quad.left), min(top, quad.top)
        right, bottom = max(right, quad.right), max(bottom, quad.bottom)
        shared = shared if quad.opacity == shared and not cursor.particles else 255
    group.left, group.top = max(left, cursor.left), max(top, cursor.top)
    group.right, group.bottom = min(right, cursor.right), min(bottom, cursor.bottom)
    # An opacity that all quads share is the group's, which lets its passes be flat.
    group.opacity = int(opacity * shared + 0.5)
    for index in range(first_quad, frame.quad_count if shared < 255 else 0):
        quad_at(frame.quads, index).opacity = quad_at(frame.quads, index).knockout = 255
    if pass_at(frame.passes, group.stop - 1).first == frame.quad_count:
        group.stop = frame.pass_count = group.stop - 1
    for index in range(group.first, group.stop):
        _classify(frame, cursor, pass_at(frame.passes, index), index == group.first, index + 1 == group.stop)
    if group.left < group.right and group.top < group.bottom:
        _count(frame, group)


@inline
def _count(frame: Row, group: Row) -> None:
    if not frame.group_count:
        frame.left, frame.top, frame.right, frame.bottom = group.left, group.top, group.right, group.bottom
    frame.left, frame.top = min(frame.left, group.left), min(frame.top, group.top)
    frame.right, frame.bottom = max(frame.right, group.right), max(frame.bottom, group.bottom)
    frame.area += (group.right - group.left) * (group.bottom - group.top)
    frame.most_passes = max(frame.most_passes, group.stop - group.first)
    frame.group_count += 1


@inline
def _classify(frame: Row, cursor: Row, layer: Row, first: bool, last: bool) -> None:
    color, one_color, opaque, colored = quad_at(frame.quads, layer.first).color, True, True, False
    for index in range(layer.first, layer.stop):
        quad = quad_at(frame.quads, index)
        one_color &= quad.shade < 0 and quad.color == color
        opaque &= quad.opacity == 255
        colored |= field_at(frame.fields, quad.field).planes > 1
    face, flags = layer.flags & FACE != 0, layer.flags & (OUTSIDE | NESTED | SPRINKLED | ADDED)
    plain = opaque and not colored and not flags & ~OUTSIDE
    if layer.flags & CAST and not cursor.clear:
        flags |= OUTSIDE
    if face and not last and (cursor.clear or not opaque):
        flags |= CUTS
    elif plain and one_color:
        flags |= FLAT
    elif plain and face and first and not cursor.clear:
        flags |= FRONT
    layer.flags, layer.color = flags, color
