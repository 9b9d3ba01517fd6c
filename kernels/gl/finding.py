"""Each draw is looked up in the store, and placed if it is there."""

import math

from glyphfx.native.records.animation import SLACK
from glyphfx.native.records.draw_list import PHASES
from glyphfx.native.records.frame import Frame
from glyphfx.native.records.glyph_batch import PackedBatch
from glyphfx.native.records.resident import (
    LEVEL_BIAS,
    MOST_LEVELS,
    MOTION,
    STREAMED,
    TEXEL,
    TEXT_TEXELS,
    Extents,
    FoundText,
    GLDraw,
    Lookup,
    Motion,
    PlacedText,
    ResidentText,
    Store,
)
from kernels.animation.posing import run_clocks
from kernels.atlas.index import find, mix
from kernels.batching.placing import PlacedDraw, can_show, place_as, place_draw
from kernels.batching.quads import STAGGERED_SIZE, snap
from kernels.geometry import Extent, Transform, determinant
from kernels.gl.boxes import is_upright, moved, set_plane_box, set_planes, to_pixels, whole
from kernels.gl.storing import may_reside
from kernels.gl.table import as_bytecode, as_i32, as_motions, as_stays, as_texts, stored
from kernels.language.functions import inline, kernel, outlined, routine
from kernels.language.memory import prefetch
from kernels.language.records import address_of, as_f32

_SCALES = 64  # texts that are shrunk or enlarged by more are streamed
_SQUASHED = 16  # and so are those whose one side is scaled this many times more than the other
_OVERHANG = 4  # and those with this many times the area that they can show in, which batching culls
_SMALL_AREA = 100_000.0  # unless they are as small as this
_FAR = 1e7
_ALL, _NONE, _IRREGULAR = 0, -1, -2  # in place of the characters that show
_AHEAD = 4  # draws
_HEADER_SIZE, _PLACED_SIZE = PackedBatch.dtype.itemsize, PlacedText.dtype.itemsize
_FIRST_LEVEL = GLDraw.dtype.fields["level_0"][1]  # type: ignore[index]


@kernel
def find_texts(frame: Frame, store: Store, out: Lookup) -> None:
    """`frame` has no poses. Its `pose_starts` has a key for each posed text, and its options their times."""
    out.text_count = out.need_count = out.streamed_count = out.quad_count = 0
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
    place = _in_pixels(draw, out)
    scale, area, regular = _measured(place)
    if draw.posed or _needs_batching(frame, number) or not found.least_scale < scale < found.most_scale:
        return False
    worth = regular and _worth_keeping(draw, found.width, found.height)
    if not (worth and _set_bounds(draw, found.text.ink, scale * scale / area, out, placed)):
        return False
    _set_transform(draw, place, placed)
    if not set_planes(placed, found.text.alphas, found.rim * area / scale, out):
        return False
    _add(frame, draw, found.text, 1.0, out)
    return True


@inline
def _remember(draw: PlacedDraw, text: ResidentText, level: int, found: FoundText) -> None:
    """Snapping moves a scale by half a step at most, and never past a whole number."""
    size, batch = _size_of(draw), draw.batch
    zoom = (1 << (level + LEVEL_BIAS >> 1)) / (1 << LEVEL_BIAS // 2) * (math.sqrt(2) if level & 1 else 1.0)
    if level <= 0 or zoom * size < STAGGERED_SIZE:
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
    place = _in_pixels(draw, out)
    scale, area, regular = _measured(place)
    if not regular:
        return False
    worth, owner = _worth_keeping(draw, draw.batch.width, draw.batch.height), mix(address_of(draw.batch), 0)
    key = mix(mix(owner, MOTION), frame.pose_starts[draw.options.pose]) if draw.posed else 0
    at = find(store.index, store.index_size, key).value if draw.posed else 0
    motion, placed = as_motions(stored(store, at))[0], out.texts[draw.number]
    settled = not at or motion.begin <= draw.options.time < motion.end
    shown = _ALL if settled else _shown_chars(motion, draw.options.time)
    if shown < 0:
        return shown == _NONE
    if draw.posed and not (at and motion.clocks):
        return worth and _need(draw, key, MOTION, out)

    level, count = _levels(draw, place, scale, motion, out.snaps)
    levels = as_i32(address_of(placed.draw) + _FIRST_LEVEL)
    for step in range(count):
        text_at = find(store.index, store.index_size, mix(owner, level + step)).value
        if not text_at:
            return worth and _need(draw, mix(owner, level + step), level + step, out)
        if as_texts(stored(store, text_at))[0].quad_count == STREAMED:
            return False
        for later in range(step, MOST_LEVELS):
            levels[later] = text_at + TEXT_TEXELS
    if not count:
        return False

    text, fringe = as_texts(stored(store, levels[0] - TEXT_TEXELS))[0], scale * scale / area
    if not (text.quad_count and _set_bounds(draw, motion.ink if at else text.ink, fringe, out, placed)):
        return True
    _set_transform(draw, place, placed)
    placed.draw.motion, placed.draw.first_level = at, level + LEVEL_BIAS
    rim = draw.batch.rim * area / scale * (motion.least_scale if draw.posed else 1.0)
    if not (worth and set_planes(placed, text.alphas, rim, out)):
        return False
    opacity = _run_clocks(draw, store, motion, shown, out) if draw.posed else 1.0
    _add(frame, draw, text, opacity, out)
    if not draw.posed:
        _remember(draw, text, level, out.found[draw.number])
    return True


@routine
def _shown_chars(motion: Motion, time: float) -> int:
    """The first and the stop, as the shader gets them, unless they have gaps or some need batching."""
    stays, first, stop = as_stays(address_of(motion) + TEXEL * motion.stays), 0, 0
    for char in range(motion.stay_count):
        stay = stays[char]
        if stay.reveal - SLACK <= time < stay.gone - SLACK:
            if 0 < stop < char or not stay.arrival - SLACK <= time < stay.leave - SLACK:
                return _IRREGULAR
            first, stop = first if stop else char, char + 1
    return first | stop << 16 if stop else _NONE if motion.stay_count else _IRREGULAR


@inline
def _in_pixels(draw: PlacedDraw, view: Lookup) -> Transform:
    """From the layout to the viewport. Where units are pixels, it is less the draw's origin."""
    xx, xy, yx, yy, x, y = draw.transform
    if view.snaps:
        return draw.transform
    x, y = x + draw.origin_x, y + draw.origin_y
    return Transform(
        xx=view.xx * xx + view.xy * yx,
        xy=view.xx * xy + view.xy * yy,
        yx=view.yx * xx + view.yy * yx,
        yy=view.yx * xy + view.yy * yy,
        x=view.xx * x + view.xy * y + view.x - draw.origin_x,
        y=view.yx * x + view.yy * y + view.y - draw.origin_y,
    )


@inline
def _measured(place: Transform) -> tuple[float, float, bool]:
    """The most that it scales an axis, what it scales an area by, and whether planes can draw it."""
    xx, xy, yx, yy, x, y = place
    if is_upright(place):
        return xx, xx * xx, 1 / _SCALES < xx < _SCALES and abs(x) + abs(y) < _FAR
    scale, area = math.sqrt(max(xx * xx + yx * yx, xy * xy + yy * yy)), abs(determinant(place))
    regular = 1 / _SCALES < scale < _SCALES and area * _SQUASHED > scale * scale and abs(x) + abs(y) < _FAR
    return scale, area, regular


@inline
def _size_of(draw: PlacedDraw) -> float:
    return draw.batch.shapes[0].size if draw.batch.set_starts[1] else 1.0


@inline
def _worth_keeping(draw: PlacedDraw, width: float, height: float) -> bool:
    """Keeping a text bakes all of it, so a fair part of it has to show."""
    box, view = moved(Extent(0, 0, width, height), draw.transform), draw.scissor
    left, top, right, bottom = (
        view.left - draw.origin_x,
        view.top - draw.origin_y,
        view.right - draw.origin_x,
        view.bottom - draw.origin_y,
    )
    area = (box.right - box.left) * (box.bottom - box.top)
    shows = box.left < right and box.right > left and box.top < bottom and box.bottom > top
    return shows and area <= max(_SMALL_AREA, _OVERHANG * float(right - left) * (bottom - top))


@inline
def _need(draw: PlacedDraw, key: int, level: int, out: Lookup) -> bool:
    if not may_reside(draw.batch):
        return False
    need = out.needs[out.need_count]
    need.key, need.draw, need.level = key, draw.number, level
    out.need_count += 1
    return True


@inline
def _levels(draw: PlacedDraw, place: Transform, scale: float, motion: Motion, snaps: bool) -> tuple[int, int]:
    """The first step of scale that its characters can be at, and how many; or 0 for too many."""
    size = _size_of(draw)
    snapped, step = snap(place, size)
    least = most = snapped.xx if snaps and step else scale
    if draw.posed and motion.warps:
        least = min(least, abs(determinant(place)) / scale) * motion.least_scale
        most = max(most, scale) * motion.most_scale
    level, zoom, count = 0, 1.0, 1
    while least <= zoom * (math.sqrt(0.5) * 1.001) and zoom * _SCALES > 1:
        level, zoom = level - 1, zoom * math.sqrt(0.5)
    while least > zoom * 1.001 and zoom < _SCALES:
        level, zoom = level + 1, zoom * math.sqrt(2)
    last = zoom
    while not most <= last * 1.001 and count <= MOST_LEVELS:
        count, last = count + 1, last * math.sqrt(2)
    # Large glyphs do not take their steps together.
    enlarged = last > 1.001 and last * size > STAGGERED_SIZE and abs(least - last) > 1e-6
    return level, 0 if enlarged or count > MOST_LEVELS else count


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
    out.xx, out.xy, out.yx, out.yy, out.x, out.y = (
        place.xx,
        place.xy,
        place.yx,
        place.yy,
        place.x - x,
        place.y - y,
    )
    out.origin_x, out.origin_y = draw.origin_x + x - out.view_x, draw.origin_y + y - out.view_y


@inline
def _run_clocks(draw: PlacedDraw, store: Store, motion: Motion, shown: int, out: Lookup) -> float:
    """Gives them to the draw. Returns the opacity that effects give all its characters."""
    time, clocks, opacity = draw.options.time, as_f32(address_of(out.texts[draw.number].draw.clocks_0)), 1.0
    if motion.fade and shown != _ALL:
        run_clocks(as_bytecode(stored(store, motion.fade))[0], time, out.registers.address, clocks)
        opacity *= clocks[0]
    run_clocks(as_bytecode(stored(store, motion.clocks))[0], time, out.registers.address, clocks)
    opacity *= clocks[0]
    as_i32(clocks.address)[0] = shown
    return min(opacity, 1.0) if opacity > 0 else 0.0


@inline
def _add(frame: Frame, draw: PlacedDraw, text: ResidentText, fade: float, out: Lookup) -> None:
    placed, opacity = out.texts[draw.number], int(text.opacity * fade + 0.5)
    placed.clip, placed.flash = frame.draws[draw.number].clip, draw.options.flash
    placed.opacity = int(min(frame.draws[draw.number].opacity, 1.0) * opacity + 0.5)
    placed.quad_count, placed.draw.tint = text.quad_count, draw.options.tint
    out.text_count, out.quad_count = out.text_count + 1, out.quad_count + text.quad_count
