"""Each draw becomes a group, and each of its planned passes a pass."""

from glyphfx.native.records.draw_list import (
    ADDITIVE,
    FADES,
    FLAT,
    FRONT,
    KNOCKOUT,
    NESTED,
    OUTSIDE,
    SOURCE_OVER,
    Bounds,
    DrawList,
    Group,
    Pass,
)
from glyphfx.native.records.frame import Frame
from glyphfx.native.records.glyph_batch import CONTINUES, FACE, SHADOW
from kernels.batching.isolations import fill_isolations
from kernels.batching.mattes import mattes_of
from kernels.batching.passes import fill_pass
from kernels.batching.placing import PlacedDraw, can_show, place_draw
from kernels.language.functions import inline, kernel, routine


@kernel
def build_draw_list(frame: Frame, out: DrawList, frame_number: int) -> bool:
    """Returns whether the list is whole. What the atlas lacks is left out, and listed among its misses."""
    _empty(out)
    out.atlas.frame = frame_number
    for number in range(frame.draw_count):
        if can_show(frame.draws[number]) and not out.overflowed:
            _add_group(frame, place_draw(frame, number), out)
    fill_isolations(out)
    return not (out.atlas.miss_count or out.overflowed or out.dropped or out.matte_count > out.matte_room)


@inline
def _empty(out: DrawList) -> None:
    out.group_count = out.pass_count = out.quad_count = out.paint_count = out.matte_count = 0
    out.area = out.most_passes = out.isolation_depth = out.dropped = out.atlas.miss_count = 0
    out.overflowed = False


@inline
def _add_group(frame: Frame, draw: PlacedDraw, out: DrawList) -> None:
    if out.pass_count + draw.batch.pass_count > out.pass_room:
        out.overflowed = True
        return
    group, first_quad, translucent = out.groups[out.group_count], out.quad_count, False
    group.first = out.pass_count
    first, count = 0, draw.batch.pass_count
    for stop in range(1, count + 1):
        if stop == count or not draw.batch.passes[stop].flags & CONTINUES:
            _open_pass(out, group, draw.batch.passes[first].flags | draw.options.blend)
            translucent |= fill_pass(frame, draw, first, stop, out)
            out.passes[out.pass_count - 1].stop, first = out.quad_count, stop
    inked, masks = out.quad_count > first_quad and not out.dropped, draw.options.mask_of >= 0
    if masks:
        out.clips[draw.options.mask_of].quad = first_quad if inked else -1
    if masks or not inked:
        out.pass_count = group.first
        return
    group.clip, group.flash = frame.draws[draw.number].clip, draw.options.flash
    group.draw, group.isolation = draw.number, -1
    opacity = _share_opacity(out, first_quad) if not draw.options.particle_count else 255
    group.opacity = int(min(frame.draws[draw.number].opacity, 1.0) * opacity + 0.5)
    _close_group(out, group, first_quad, draw.scissor, translucent)


@inline
def _open_pass(out: DrawList, group: Group, flags: int) -> None:
    """The pass before is used again if it stayed empty."""
    if out.pass_count == group.first or out.passes[out.pass_count - 1].first < out.quad_count:
        out.pass_count += 1
    opened = out.passes[out.pass_count - 1]
    opened.first, opened.flags = out.quad_count, flags


@inline
def _share_opacity(out: DrawList, first_quad: int) -> int:
    """An opacity that all of a group's quads have is taken from them, which lets its passes be flat."""
    shared = out.quads[first_quad].opacity
    for index in range(first_quad, out.quad_count):
        if shared == 255 or out.quads[index].opacity != shared:
            return 255
    for index in range(first_quad, out.quad_count):
        quad = out.quads[index]
        quad.opacity, quad.knockout = 255, 255 if quad.knockout else 0
    return shared


@routine
def _close_group(out: DrawList, group: Group, first_quad: int, scissor: Bounds, translucent: bool) -> None:
    if out.passes[out.pass_count - 1].first == out.quad_count:
        out.pass_count -= 1
    group.stop = out.pass_count
    for index in range(group.first, group.stop):
        _classify(out, out.passes[index], index == group.first, index + 1 == group.stop, translucent)
    first = out.quads[first_quad]
    left, top, right, bottom = first.left, first.top, first.right, first.bottom
    for index in range(first_quad, out.quad_count):
        quad = out.quads[index]
        left, top = min(left, quad.left), min(top, quad.top)
        right, bottom = max(right, quad.right), max(bottom, quad.bottom)
    group.left, group.top = max(left, scissor.left), max(top, scissor.top)
    group.right, group.bottom = min(right, scissor.right), min(bottom, scissor.bottom)
    if group.left < group.right and group.top < group.bottom:
        _count(out, group)


@inline
def _classify(out: DrawList, each: Pass, first: bool, last: bool, translucent_face: bool) -> None:
    """Replaces a pass's planned flags by those that tell a back end its cheapest way."""
    color, one_color, opaque, colored = out.quads[each.first].color, True, True, False
    reserves = fades = False
    for index in range(each.first, each.stop):
        quad = out.quads[index]
        one_color &= quad.paint < 0 and quad.color == color
        opaque &= quad.opacity == 255 or not quad.knockout
        reserves |= not quad.knockout
        for row in range(*mattes_of(quad)) if quad.mattes else range(0):
            one_color &= not out.mattes[row].edge
            fades |= out.mattes[row].mode == FADES
        colored |= out.atlas.fields[quad.field].planes > 1
    face, flags = each.flags & FACE != 0, each.flags & (OUTSIDE | NESTED | SOURCE_OVER | ADDITIVE)
    plain = opaque and not (colored or reserves or fades) and not flags & ~OUTSIDE
    if each.flags & SHADOW and not translucent_face:
        flags |= OUTSIDE
    if face and not last and (translucent_face or fades or not opaque):
        flags |= KNOCKOUT
    elif plain and one_color:
        flags |= FLAT
    elif plain and face and first and not translucent_face:
        flags |= FRONT
    each.flags, each.color = flags, color


@inline
def _count(out: DrawList, group: Group) -> None:
    if not out.group_count:
        out.left, out.top, out.right, out.bottom = group.left, group.top, group.right, group.bottom
    out.left, out.top = min(out.left, group.left), min(out.top, group.top)
    out.right, out.bottom = max(out.right, group.right), max(out.bottom, group.bottom)
    out.area += (group.right - group.left) * (group.bottom - group.top)
    out.most_passes = max(out.most_passes, group.stop - group.first)
    out.group_count += 1


@inline
def quads_of(draw_list: DrawList, group: Group) -> tuple[int, int]:
    """The first of a finished group's quads, and the one after its last."""
    return draw_list.passes[group.first].first, draw_list.passes[group.stop - 1].stop
