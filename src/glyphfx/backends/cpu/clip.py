"""The factor of a chain of clips, over the area."""

from glyphfx.backends.cpu.sample import sample
from glyphfx.backends.cpu.work import CLIP, TILE, plane, whole_lanes
from glyphfx.batching.drawlist import BOX, INVERTED_MASK
from glyphfx.batching.tables import clip_at, quad_at
from glyphfx.kernels.jit import inline, routine, spliced
from glyphfx.kernels.lanes import (
    LANES,
    Lanes,
    any_set,
    count_from,
    f32,
    load_u8,
    sqrt,
    store,
    times,
    u8,
    where_positive,
)
from glyphfx.kernels.memory import Row, fill, u8_at


@routine
def fill_clip(work: Row, index: int, opacity: int) -> None:
    fill(plane(work, CLIP), work.pitch * (work.bottom - work.top), opacity)
    while index >= 0:
        clip = clip_at(work.clips, index)
        if clip.kind == BOX:
            _apply_box(work, clip)
        else:
            _apply_mask(work, clip)
        index = clip.parent


@inline
def _ramp(distance: Lanes, softness: float) -> Lanes:
    return (distance + max(0.0, 1.0 - softness) / 2) * (1.0 / max(1.0, softness))


@inline
def _byte(factor: Lanes) -> Lanes:
    return u8(min(max(factor, 0), 1) * 255 + 0.5)


@spliced
def _apply_box(work: Row, clip: Row) -> None:
    """Across and down the factor is found once each, and only corners need work at every pixel."""
    out, pitch, height, radius = plane(work, CLIP), work.pitch, work.bottom - work.top, clip.radius
    by_row = work.scratch + TILE * work.scratch_plane
    for y in range(height):
        centre = work.top + y + 0.5
        down = min(
            _ramp(f32(centre - clip.top), clip.soft_top), _ramp(f32(clip.bottom - centre), clip.soft_bottom)
        )
        store(by_row + y * LANES, _byte(down))
    for x in range(0, work.right - work.left, LANES):
        centres = f32(count_from(work.left + x)) + 0.5
        from_left, from_right = centres - clip.left, clip.right - centres
        across = _byte(min(_ramp(from_left, clip.soft_left), _ramp(from_right, clip.soft_right)))
        near_side = min(work.left + x - clip.left, clip.right - (work.left + x + LANES)) < radius
        open_column = not near_side and not any_set(255 - across)
        for y in range(height):
            if open_column and u8_at(by_row, y * LANES).value == 255:
                continue
            factor = min(across, load_u8(by_row + y * LANES))
            if radius > 0 and near_side:
                factor = min(factor, _corner(clip, from_left, from_right, work.top + y + 0.5))
            store(out + y * pitch + x, times(load_u8(out + y * pitch + x), factor))


@inline
def _corner(clip: Row, from_left: Lanes, from_right: Lanes, y: float) -> Lanes:
    from_top, from_bottom = y - clip.top, clip.bottom - y
    dx, dy = max(clip.radius - min(from_left, from_right), 0), clip.radius - min(from_top, from_bottom)
    if dy <= 0:
        return u8(255)
    soft_x = where_positive(from_right - from_left, f32(clip.soft_left), f32(clip.soft_right))
    soft_y = clip.soft_top if from_top < from_bottom else clip.soft_bottom
    squared = dx * dx + dy * dy
    softness = (soft_x * dx * dx + soft_y * dy * dy) / squared
    return _byte((clip.radius - sqrt(squared) + max(1 - softness, 0) * 0.5) / max(softness, 1))


@spliced
def _apply_mask(work: Row, clip: Row) -> None:
    width, height = whole_lanes(work.right - work.left), work.bottom - work.top
    out, mask = plane(work, CLIP), work.scratch + TILE * work.scratch_plane
    if clip.quad >= 0:
        quad = quad_at(work.quads, clip.quad)
        sample(work, quad, 0, (work.left - quad.left, work.top - quad.top, width, height), 1, mask)
    else:
        fill(mask, width * height, 0)
    for y in range(height):
        for x in range(0, width, LANES):
            factor, at = load_u8(mask + y * width + x), out + y * work.pitch + x
            store(at, times(load_u8(at), 255 - factor if clip.kind == INVERTED_MASK else factor))
