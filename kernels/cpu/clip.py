"""The factor of a chain of clips, over the area."""

import math

from glyphfx.native.memory import LANES
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import BOX, INVERTED_MASK, TRANSFORMED_BOX, DrawList, PackedClip
from kernels.cpu.area import CLIP, Area, plane, tile_memory
from kernels.cpu.blocks import BLOCK
from kernels.cpu.sample import sample
from kernels.geometry import Rect
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    Lanes,
    any_short,
    count_from,
    f32,
    load_u8,
    sqrt,
    store,
    times,
    u8,
    where_positive,
)
from kernels.language.memory import Address, fill
from kernels.language.records import as_u8


@outlined
def fill_clip(draw_list: DrawList, index: int, opacity: int, area: Area, scratch: Scratch) -> None:
    """The CLIP plane gets an opacity times a chain of clips."""
    fill(plane(area, CLIP), area.pitch * area.height, opacity)
    while index >= 0:
        clip = draw_list.clips[index]
        if clip.kind == BOX:
            _apply_box(clip, area, tile_memory(scratch))
        elif clip.kind == TRANSFORMED_BOX:
            _apply_transformed_box(clip, area)
        else:
            _apply_mask(draw_list, clip, area, scratch)
        index = clip.parent


@inline
def _ramp(distance: Lanes, softness: float) -> Lanes:
    return (distance + max(0.0, 1.0 - softness) / 2) * (1.0 / max(1.0, softness))


@inline
def _byte(factor: Lanes) -> Lanes:
    return u8(min(max(factor, 0), 1) * 255 + 0.5)


@inline
def _apply_box(clip: PackedClip, area: Area, by_row: Address) -> None:
    """Across and down the factor is found once each, and only corners need work at every pixel."""
    out, radius = plane(area, CLIP), clip.radius
    for y in range(area.height):
        centre = area.top + y + 0.5
        below_top, above_bottom = f32(centre - clip.top), f32(clip.bottom - centre)
        store(
            by_row + y * LANES,
            _byte(min(_ramp(below_top, clip.soft_top), _ramp(above_bottom, clip.soft_bottom))),
        )
    for x in range(0, area.width, LANES):
        centres = f32(count_from(area.left + x)) + 0.5
        from_left, from_right = centres - clip.left, clip.right - centres
        across = _byte(min(_ramp(from_left, clip.soft_left), _ramp(from_right, clip.soft_right)))
        near_side = min(area.left + x - clip.left, clip.right - (area.left + x + LANES)) < radius
        open_column = not near_side and not any_short(across)
        for y in range(area.height):
            if open_column and as_u8(by_row)[y * LANES] == 255:
                continue
            factor, at = min(across, load_u8(by_row + y * LANES)), out + y * area.pitch + x
            if radius > 0 and near_side:
                factor = min(factor, _corner(clip, from_left, from_right, area.top + y + 0.5))
            store(at, times(load_u8(at), factor))


@inline
def _corner(clip: PackedClip, from_left: Lanes, from_right: Lanes, y: float) -> Lanes:
    from_top, from_bottom = y - clip.top, clip.bottom - y
    dx, dy = max(clip.radius - min(from_left, from_right), 0), clip.radius - min(from_top, from_bottom)
    if dy <= 0:
        return u8(255)
    soft_x = where_positive(from_right - from_left, f32(clip.soft_left), f32(clip.soft_right))
    soft_y = clip.soft_top if from_top < from_bottom else clip.soft_bottom
    squared = dx * dx + dy * dy
    softness = (soft_x * dx * dx + soft_y * dy * dy) / squared
    return _byte((clip.radius - sqrt(squared) + max(1 - softness, 0) * 0.5) / max(softness, 1))


@inline
def _ramp_over(distance: Lanes, softness: Lanes, pixel: Lanes) -> Lanes:
    return (distance + max(pixel - softness, 0) * 0.5) / max(softness, pixel)


@outlined
def _apply_transformed_box(clip: PackedClip, area: Area) -> None:
    across = f32(math.sqrt(clip.u_x * clip.u_x + clip.u_y * clip.u_y))
    down = f32(math.sqrt(clip.v_x * clip.v_x + clip.v_y * clip.v_y))
    for y in range(area.height):
        for x in range(0, area.width, LANES):
            xs, centre = f32(count_from(area.left + x)) + 0.5, area.top + y + 0.5
            u, v = xs * clip.u_x + (clip.u + clip.u_y * centre), xs * clip.v_x + (clip.v + clip.v_y * centre)
            factor = min(
                min(
                    _ramp_over(u - clip.left, f32(clip.soft_left), across),
                    _ramp_over(clip.right - u, f32(clip.soft_right), across),
                ),
                min(
                    _ramp_over(v - clip.top, f32(clip.soft_top), down),
                    _ramp_over(clip.bottom - v, f32(clip.soft_bottom), down),
                ),
            )
            if clip.radius > 0:
                factor = min(factor, _transformed_corner(clip, u, v))
            at = plane(area, CLIP) + y * area.pitch + x
            store(at, times(load_u8(at), _byte(factor)))


@inline
def _transformed_corner(clip: PackedClip, u: Lanes, v: Lanes) -> Lanes:
    """`du` and `dv` lead from the centre of the nearest corner's arc."""
    du = u - min(max(u, clip.left + clip.radius), clip.right - clip.radius)
    dv = v - min(max(v, clip.top + clip.radius), clip.bottom - clip.radius)
    soft_u = where_positive(du, f32(clip.soft_right), f32(clip.soft_left))
    soft_v = where_positive(dv, f32(clip.soft_bottom), f32(clip.soft_top))
    squared, per_x, per_y = du * du + dv * dv, du * clip.u_x + dv * clip.v_x, du * clip.u_y + dv * clip.v_y
    softness, pixel = (
        (soft_u * du * du + soft_v * dv * dv) / squared,
        sqrt((per_x * per_x + per_y * per_y) / squared),
    )
    return where_positive(
        min(du * du, dv * dv), _ramp_over(clip.radius - sqrt(squared), softness, pixel), f32(1)
    )


@inline
def _apply_mask(draw_list: DrawList, clip: PackedClip, area: Area, scratch: Scratch) -> None:
    out, mask, width = plane(area, CLIP), tile_memory(scratch), area.pitch
    if clip.quad >= 0:
        quad = draw_list.quads[clip.quad]
        box = Rect((area.left - quad.left) & -BLOCK, area.top - quad.top, width, area.height)
        sample(draw_list, quad, box, 1, 1, 0, mask, scratch)
        mask += area.left - quad.left - box.x
    else:
        fill(mask, width * area.height, 0)
    for y in range(area.height):
        for x in range(0, area.width, LANES):
            factor, at = load_u8(mask + y * width + x), out + y * area.pitch + x
            store(at, times(load_u8(at), 255 - factor if clip.kind == INVERTED_MASK else factor))
