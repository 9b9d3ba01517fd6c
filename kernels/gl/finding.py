"""Each draw is looked up in the store, and placed if it is there."""

import math
from typing import NamedTuple

from glyphfx.native.records.draw_list import PHASES
from glyphfx.native.records.frame import Frame
from glyphfx.native.records.glyph_batch import PackedBatch
from glyphfx.native.records.resident import (
    IN_FLIGHT,
    LEVEL_BIAS,
    MOST_LEVELS,
    MOTION,
    RESTING,
    STREAMED,
    TEXT_TEXELS,
    UNPOSED,
    Extents,
    FoundText,
    GLDraw,
    Lookup,
    Motion,
    PlacedText,
    ResidentText,
    Store,
)
from kernels.atlas.index import find, mix
from kernels.batching.placing import PlacedDraw, can_show, place_as, place_draw
from kernels.batching.quads import STAGGERED_SIZE
from kernels.geometry import Extent, Transform, determinant
from kernels.gl.boxes import moved, set_plane_box, set_planes, to_pixels, whole
from kernels.gl.clocks import APART, HIDDEN, IN_PART, SETTLED, set_clocks, stage_at
from kernels.gl.scales import in_pixels, levels_of, margin_for, measured, size_of, worth_keeping
from kernels.gl.storing import may_be_plain, may_reside
from kernels.gl.table import as_grids, as_i32, as_motions, as_texts, stored
from kernels.language.functions import inline, kernel, outlined, routine
from kernels.language.memory import prefetch
from kernels.language.records import address_of, as_f32, struct

_AHEAD = 4  # draws
_HEADER_SIZE, _PLACED_SIZE = PackedBatch.dtype.itemsize, PlacedText.dtype.itemsize
_FIRST_LEVEL = GLDraw.dtype.fields["level_0"][1]  # type: ignore[index]


@struct
class _Sought(NamedTuple):
    draw: PlacedDraw
    place: Transform
    """This and the next two are as `in_pixels` and `measured` give them."""
    scale: float
    area: float
    owner: int
    """What the keys of its batch start from."""
    worth: bool
    motion_at: int
    motion: Motion
    stage: int


@kernel
def find_texts(frame: Frame, store: Store, out: Lookup) -> None:
    """`frame` has no poses. Its `pose_starts` has a key for each posed text, and its options their times."""
    out.text_count = out.need_count = out.streamed_count = out.quad_count = 0
    out.pose_count = out.cell_features = 0
    count = _place_found(frame, store, out)
    for index in range(count):
        number = out.sought[index]
        out.texts[number].quad_count = out.found[number].batch = 0
        far, near = min(index + 2 * _AHEAD, count - 1), min(index + _AHEAD, count - 1)
        _prefetch_ahead(frame, out.sought[far], out.sought[near], store, out)
        streamed = _needs_batching(frame, number)
        if not streamed and can_show(frame.draws[number]):
            streamed = not _find_text(frame, place_draw(frame, number), store, out)
        if streamed:
            batch = frame.batches[number][0]
            out.texts[number].rim, out.texts[number].pass_count = batch.rim, batch.pass_count
        out.streamed[number], out.streamed_count = streamed, out.streamed_count + streamed


@inline
def _needs_batching(frame: Frame, number: int) -> bool:
    options = frame.options[frame.draws[number].options]
    return options.fill_count | options.particle_count | options.blend != 0 or options.mask_of >= 0


@outlined
def _place_found(frame: Frame, store: Store, out: Lookup) -> int:
    """Places the draws that have the last flush's text at its level. Returns how many others there are."""
    count = 0
    for number in range(frame.draw_count):
        _prefetch_row(out, number + 2 * _AHEAD)
        same = number < store.found_count and out.found[number].batch == frame.batches[number].address
        if same and can_show(frame.draws[number]) and _place_again(frame, number, out):
            out.streamed[number] = False
        else:
            out.sought[count], count = number, count + 1
    store.found_count = frame.draw_count
    return count


@inline
def _place_again(frame: Frame, number: int, out: Lookup) -> bool:
    """As `_find_text` would, but it touches neither the batch nor the store. False leaves it to that."""
    draw, found, placed = place_as(frame, number, False), out.found[number], out.texts[number]
    place = in_pixels(draw, out)
    scale, area, regular = measured(place)
    if draw.posed or _needs_batching(frame, number) or not found.least_scale < scale < found.most_scale:
        return False
    worth = regular and worth_keeping(draw, found.width, found.height)
    if not (worth and _set_bounds(draw, found.text.ink, scale * scale / area, out, placed)):
        return False
    _set_transform(draw, place, placed)
    if not set_planes(placed, found.text.alphas, found.rim * area / scale, out):
        return False
    _add(frame, draw, found.text.quad_count, found.text.opacity, out)
    return True


@inline
def _remember(draw: PlacedDraw, text: ResidentText, level: int, found: FoundText) -> None:
    """Snapping moves a scale by half a step at most, and never past a whole number."""
    size, batch = size_of(draw), draw.batch
    zoom = (1 << (level + LEVEL_BIAS >> 1)) / (1 << LEVEL_BIAS // 2) * (math.sqrt(2) if level & 1 else 1.0)
    if level <= 0 or zoom * batch.largest < STAGGERED_SIZE:
        slack = 0.501 / (size * PHASES)
        found.least_scale = zoom * (math.sqrt(0.5) * 1.002) + slack
        found.most_scale = zoom * 1.0001 - (slack if level < 0 or level & 1 else 0.0)
        found.batch, found.text = address_of(batch), text
        found.width, found.height, found.rim = batch.width, batch.height, batch.rim


@inline
def _prefetch_row(out: Lookup, number: int) -> None:
    for offset in range(0, _PLACED_SIZE, 64):
        prefetch(address_of(out.texts[number]) + offset)
    prefetch(address_of(out.found[number]))


@inline
def _prefetch_ahead(frame: Frame, far: int, near: int, store: Store, out: Lookup) -> None:
    """First a draw's batch, and later what it and the draw's row point to. The row is mostly as it was."""
    for offset in range(0, _HEADER_SIZE + 63, 64):
        prefetch(frame.batches[far].address + offset)
    batch, last = frame.batches[near][0], out.texts[near].draw
    key = mix(mix(address_of(batch), 0), last.first_level - LEVEL_BIAS)
    prefetch(batch.shapes.address)
    prefetch(batch.set_starts.address)
    prefetch(address_of(store.index[key & (store.index_size - 1)]))
    prefetch(stored(store, last.level_0 - TEXT_TEXELS))


@inline
def _find_text(frame: Frame, draw: PlacedDraw, store: Store, out: Lookup) -> bool:
    """False where batching has to draw it."""
    place = in_pixels(draw, out)
    scale, area, regular = measured(place)
    if not regular:
        return False
    owner, worth = mix(address_of(draw.batch), 0), worth_keeping(draw, draw.batch.width, draw.batch.height)
    key = mix(mix(owner, MOTION), frame.pose_starts[draw.options.pose]) if draw.posed else 0
    at = find(store.index, store.index_size, key).value if draw.posed else 0
    motion = as_motions(stored(store, at))[0]
    stage = stage_at(motion, draw.options.time) if at else SETTLED
    if stage == HIDDEN or (stage == APART and not motion.flies):
        return stage == HIDDEN
    sought = _Sought(draw, place, scale, area, owner, worth, at, motion, stage)
    if draw.posed and not (at and motion.clocks):
        return _need(sought, key, MOTION, out)
    plain = not draw.posed or (motion.plain != 0 and stage != APART)
    return (plain and _find_planes(frame, sought, store, out)) or _find_cells(frame, sought, store, out)


@inline
def _find_planes(frame: Frame, sought: _Sought, store: Store, out: Lookup) -> bool:
    (draw, place, scale, area, owner, worth, at, motion, _), placed = sought, out.texts[sought.draw.number]
    level, count = levels_of(draw, place, scale, motion.resting, out.snaps)
    if not 0 < count <= MOST_LEVELS:
        return False
    levels = as_i32(address_of(placed.draw) + _FIRST_LEVEL)
    for step in range(count):
        text_at = find(store.index, store.index_size, mix(owner, level + step)).value
        if not text_at:
            return may_be_plain(draw.batch) and _need(sought, mix(owner, level + step), level + step, out)
        if as_texts(stored(store, text_at))[0].quad_count == STREAMED:
            return False
        for later in range(step, MOST_LEVELS):
            levels[later] = text_at + TEXT_TEXELS

    text, fringe = as_texts(stored(store, levels[0] - TEXT_TEXELS))[0], scale * scale / area
    if not (text.quad_count and _set_bounds(draw, motion.ink if at else text.ink, fringe, out, placed)):
        return True
    _set_transform(draw, place, placed)
    placed.draw.motion, placed.draw.first_level = at, level + LEVEL_BIAS
    rim = draw.batch.rim * area / scale * (motion.resting.least if draw.posed else 1.0)
    if not (worth and set_planes(placed, text.alphas, rim, out)):
        return False
    _add(frame, draw, text.quad_count, int(text.opacity * _set_clocks(sought, store, out) + 0.5), out)
    if not draw.posed:
        _remember(draw, text, level, out.found[draw.number])
    return True


@routine
def _find_cells(frame: Frame, sought: _Sought, store: Store, out: Lookup) -> bool:
    """A lone shape without effects is drawn sooner by tiles."""
    draw, place, scale, area, owner, worth, at, motion, stage = sought
    placed, flying = out.texts[draw.number], stage == APART or (stage == IN_PART and motion.fade != 0)
    level, count = levels_of(draw, place, scale, motion.flying if flying else motion.resting, out.snaps)
    if not (count and (motion.flies != 0 if flying else draw.posed or draw.batch.set_starts[1] > 1)):
        return False
    state, margin = IN_FLIGHT if flying else RESTING if draw.posed else UNPOSED, margin_for(scale, area)
    key = mix(mix(mix(mix(mix(owner, MOTION), state), level), count), int(16 * margin))
    grid_at = find(store.index, store.index_size, key).value
    if not grid_at:
        need = out.needs[out.need_count]
        needed = _need(sought, key, level, out)
        need.count, need.state, need.margin = count, state, margin
        return needed

    grid = as_grids(stored(store, grid_at))[0]
    if not 0 < grid.pose_count <= out.pose_room - out.pose_count:
        return False
    if not _set_bounds(draw, grid.ink, 0.0, out, placed):
        return True
    _set_transform(draw, place, placed)
    placed.draw.motion, placed.draw.level_0, placed.draw.level_1 = at, grid_at, out.pose_count
    if not (worth and set_planes(placed, 255, 0.0, out)):
        return False
    _set_clocks(sought, store, out)
    _add(frame, draw, grid.pose_count, 255, out)
    placed.cell_count, out.pose_count = grid.cell_count, out.pose_count + grid.pose_count
    out.cell_features |= grid.features
    return True


@inline
def _need(sought: _Sought, key: int, level: int, out: Lookup) -> bool:
    if not (sought.worth and may_reside(sought.draw.batch)):
        return False
    need = out.needs[out.need_count]
    need.key, need.draw, need.level, need.count = key, sought.draw.number, level, 0
    out.need_count += 1
    return True


@inline
def _set_clocks(sought: _Sought, store: Store, out: Lookup) -> float:
    """Returns the opacity that effects give all its characters."""
    draw = sought.draw
    if not draw.posed:
        return 1.0
    clocks = as_f32(address_of(out.texts[draw.number].draw.clocks_0))
    return set_clocks(store, sought.motion, draw.options.time, sought.stage, out.registers.address, clocks)


@inline
def _set_bounds(draw: PlacedDraw, ink: Extents, fringe: float, view: Lookup, placed: PlacedText) -> bool:
    """In canvas units, and in the viewport. `fringe` is in pixels. False where it shows in none."""
    box = moved(Extent(ink.left, ink.top, ink.right, ink.bottom), draw.transform)
    if not view.snaps:
        fringe /= math.sqrt(abs(determinant(to_pixels(view))))
    placed.left, placed.top, placed.right, placed.bottom = whole(
        box, fringe, draw.origin_x, draw.origin_y, draw.scissor
    )
    return set_plane_box(placed, view)


@inline
def _set_transform(draw: PlacedDraw, place: Transform, placed: PlacedText) -> None:
    out, x, y = placed.draw, math.floor(place.x), math.floor(place.y)
    out.xx, out.xy, out.yx, out.yy = place.xx, place.xy, place.yx, place.yy
    out.x, out.y = place.x - x, place.y - y
    out.origin_x, out.origin_y = draw.origin_x + x - out.view_x, draw.origin_y + y - out.view_y


@inline
def _add(frame: Frame, draw: PlacedDraw, quad_count: int, opacity: int, out: Lookup) -> None:
    placed = out.texts[draw.number]
    placed.clip, placed.flash = frame.draws[draw.number].clip, draw.options.flash
    placed.opacity = int(min(frame.draws[draw.number].opacity, 1.0) * opacity + 0.5)
    placed.quad_count, placed.cell_count, placed.draw.tint = quad_count, 0, draw.options.tint
    out.text_count, out.quad_count = out.text_count + 1, out.quad_count + quad_count
