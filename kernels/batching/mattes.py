"""A quad gets its character's mattes, each softened by as much as its layer is blurred."""

import math
from typing import NamedTuple

from glyphfx.native.records.atlas import PATTERN, PATTERN_SIZE
from glyphfx.native.records.draw_list import (
    CUTS,
    FADES,
    FRINGE_TIME,
    HARDEST_CUT,
    MATTE_ROWS,
    WHITE,
    DrawList,
    MatteInstance,
    Quad,
)
from glyphfx.native.records.frame import MOST_MATTES, NOISE, Frame, PosedMatte
from glyphfx.native.records.glyph_batch import FACE, PLATE, Glyph
from kernels.atlas.index import add_miss, look_up, mix
from kernels.batching.placing import PlacedDraw, nearest
from kernels.batching.quads import LayeredShape, QuadSpace, pull_back
from kernels.colors import tinted
from kernels.geometry import Box, Linear
from kernels.language.functions import inline, routine
from kernels.language.records import struct

_OVERHANG = 0.12  # em by which ink commonly leaves its character's box
_BLUR_WIDTH = 3.5  # sigmas: a straight ramp this wide has the spread of a Gaussian's


@struct
class _Source(NamedTuple):
    """The character whose mattes a shape takes, and the others whose units a cut spans too."""

    char: int
    first: int
    stop: int
    left_behind: bool
    """It is a plate that stays, while that character flies ahead of the others."""


@routine
def add_mattes(
    frame: Frame, draw: PlacedDraw, item: LayeredShape, space: QuadSpace, out: DrawList, quad: Quad
) -> bool:
    """False where they leave nothing of the quad, or a pattern is not baked yet."""
    source, first = _source(frame, draw, item), out.matte_count
    colored = out.atlas.fields[quad.field].planes > 1  # its band is tinted with its own colours
    for slot in range(MOST_MATTES):
        posed = frame.mattes[(draw.pose_row + source.char) * MOST_MATTES + slot]
        if not posed.pattern:
            break
        if posed.cuts and not posed.level > 0:
            out.matte_count = first
            return False
        if not (0 < posed.level < 1 and (posed.cuts or item.flags & FACE)):
            continue
        # Past the table's room the last row is written over, and the list is built again.
        matte = out.mattes[min(out.matte_count, out.matte_room - 1)]
        baked = _lay_out(draw, item, space, posed, _unit_box(frame, draw, source, slot), out, matte)
        _set_band(posed, WHITE if colored else draw.options.tint | 0xFF000000, matte)
        matte.slot, matte.values = slot, 0
        if baked and draw.options.zoom:
            out.matte_count += 1
            continue
        _set_level(posed.level, _pixel_length(draw, space), matte)
        if source.left_behind and matte.field < 0:
            _fade_evenly(posed.level, matte)
        least, most = _depths(matte, quad)
        if not baked or (posed.cuts and most <= 0):
            out.matte_count = first
            return False
        if most > 0 and least < matte.edge + (matte.softness if posed.cuts else 0.0):
            out.matte_count += 1
    if first < out.matte_count <= out.matte_room:
        quad.mattes = first * MATTE_ROWS + out.matte_count - first
    return True


@inline
def mattes_of(quad: Quad) -> tuple[int, int]:
    """The first of its rows of the matte instances, and the one after its last."""
    first, count = divmod(quad.mattes & 0x7FFFFFFF, MATTE_ROWS)  # known to be positive, it is only shifted
    return first, first + count


@inline
def _source(frame: Frame, draw: PlacedDraw, item: LayeredShape) -> _Source:
    """A plate goes with the character that shows most: it comes with the first, and leaves with the last."""
    char = first = stop = int(item.shape.char)
    least, most = 1.0, 0.0
    if item.flags & PLATE:
        first, stop = max(first, draw.options.first), min(first + item.shape.id, draw.options.stop)
        char = first
        for index in range(first, stop):
            shown = frame.opacities[draw.pose_row + index] * (1.0 - draw.batch.chars[index].blank)
            for slot in range(MOST_MATTES):
                posed = frame.mattes[(draw.pose_row + index) * MOST_MATTES + slot]
                if not posed.pattern:
                    break
                shown *= posed.level if posed.cuts else 1.0
            if shown > most:
                char, most = index, shown
            least = least if draw.batch.chars[index].blank else min(least, shown)
    flies = least < most and bool(frame.flights) and frame.flights[draw.pose_row + char] > 0
    return _Source(char, first, stop, flies)


@inline
def _fade_evenly(level: float, matte: MatteInstance) -> None:
    """A ramp's edge is meant for where the character is, and would cut its plate elsewhere."""
    matte.ramp, matte.ramp_x, matte.ramp_y, matte.ramp_most = 0, 0, 0, 0
    matte.front, matte.softness, matte.edge, matte.mode = 2 * level, 1, 0, FADES


@inline
def _unit_box(frame: Frame, draw: PlacedDraw, source: _Source, slot: int) -> Box:
    posed = frame.mattes[(draw.pose_row + source.char) * MOST_MATTES + slot]
    left, top = posed.x - posed.half_w, posed.y - posed.half_h
    right, bottom = posed.x + posed.half_w, posed.y + posed.half_h
    for index in range(source.first, source.stop):
        char = draw.batch.chars[index]
        if not char.blank:
            left, top = min(left, char.x), min(top, char.y)
            right, bottom = max(right, char.x + char.w), max(bottom, char.y + char.h)
    return Box(left, top, max(right - left, 1.0), max(bottom - top, 1.0))


@inline
def _lay_out(
    draw: PlacedDraw, item: LayeredShape, space: QuadSpace, posed: PosedMatte, box: Box,
    out: DrawList, matte: MatteInstance,
) -> bool:  # fmt: skip
    """Fills in an instance, but for its level. False where its pattern is not baked yet."""
    blur = math.sqrt(item.layer.blur**2 + item.blur**2)
    sweep, fringe = _unit(posed.sweep), draw.batch.fringe + _OVERHANG * posed.em
    _map_place(space, item.shape, draw.pixel, matte)
    length, beyond = _map_ramp(posed.angle, box, fringe, blur, sweep, matte)
    slope, blurred = sweep / length, sweep - matte.ramp_most
    matte.field, matte.weight = -1, 1 - sweep
    if sweep < 1:
        _map_pattern(posed, box, fringe, matte)
        matte.field = _pattern_row(draw, posed, max(blur, 0.3 / space.zoom), out, matte)
        if matte.field < 0:
            return False
        field = out.atlas.fields[matte.field]
        slope = max(slope, matte.weight * (field.density_x * matte.s_x + field.density_y * matte.t_y))
        blurred += matte.weight * field.spread

    matte.slope, matte.beyond, matte.blurred = slope, beyond, blurred
    matte.softness, matte.edge = _unit(posed.softness), _unit(posed.edge)
    matte.mode = 0 if not posed.cuts else CUTS if blur else FADES
    matte.banded = item.flags & FACE != 0 or not item.layer.blur
    return True


@inline
def _set_band(posed: PosedMatte, tint: int, matte: MatteInstance) -> None:
    matte.color_0, matte.color_1 = tinted(int(posed.color_0), tint), tinted(int(posed.color_1), tint)
    matte.color_2 = tinted(int(posed.color_2), tint)


@inline
def _pixel_length(draw: PlacedDraw, space: QuadSpace) -> float:
    """In the layout, as far as a cut is to be smoothed."""
    return 0.0 if draw.pixel else math.sqrt(abs(space.inverse)) / space.density


@inline
def _set_level(level: float, pixel: float, matte: MatteInstance) -> None:
    least = min(max(matte.slope * pixel, HARDEST_CUT), 1.0)
    level += (1 - matte.weight) * (_ramp_level(level, matte.beyond) - level)
    cut = max(matte.softness * 1.0, least)
    edge = min(matte.edge * 1.0, 1 - cut) if matte.mode else matte.edge * 1.0
    matte.front = level * (1 + (cut + edge if matte.mode else max(cut, edge)))
    if matte.mode and not matte.softness > least:
        matte.mode = CUTS
    matte.softness, matte.edge = cut + matte.blurred, edge * matte.banded


@inline
def _map_place(space: QuadSpace, shape: Glyph, pixel: bool, matte: MatteInstance) -> None:
    x, y = (nearest(shape.x), nearest(shape.y)) if pixel else (shape.x, shape.y)
    matte.x, matte.x_x, matte.x_y = pull_back(space, Linear(x, 1, 0))
    matte.y, matte.y_x, matte.y_y = pull_back(space, Linear(y, 0, 1))
    matte.snaps, matte.repeats = pixel, 0
    matte.s, matte.s_x, matte.t, matte.t_y = 0, 0, 0, 0


@inline
def _map_ramp(
    angle: float, box: Box, fringe: float, blur: float, sweep: float, matte: MatteInstance
) -> tuple[float, float]:
    """Gives the ramp's length, and the share of that which lies beyond each end of the box."""
    across, down = _direction(angle) if sweep and abs(angle) < 1e15 else (0.0, 0.0)
    beyond = fringe * (abs(across) + abs(down))
    length = max(abs(box.width * across) + abs(box.height * down) + 2 * beyond, 1.0)
    width = min(_BLUR_WIDTH * blur / length, 1.0)
    centre = across * (box.x + box.width / 2) + down * (box.y + box.height / 2)
    matte.ramp_x, matte.ramp_y = sweep * across / length, sweep * down / length
    matte.ramp, matte.ramp_most = sweep * (0.5 - centre / length - width / 2), sweep * (1 - width)
    return length, beyond / length


@inline
def _direction(angle: float) -> tuple[float, float]:
    """Clockwise of up. Right angles are usual, and are exact."""
    quarters = int(angle * (1 / 90) + math.copysign(0.5, angle))
    if quarters * 90 != angle:
        return math.sin(angle * (math.pi / 180)), -math.cos(angle * (math.pi / 180))
    sign = 1.0 - (quarters & 2)
    return (sign, 0.0) if quarters & 1 else (0.0, -sign)


@inline
def _ramp_level(level: float, beyond: float) -> float:
    """The edge crosses the box at an even pace, and hurries over what lies beyond it."""
    early, late = max(1 - level / FRINGE_TIME, 0.0), max(1 - (1 - level) / FRINGE_TIME, 0.0)
    return level * (1 - 2 * beyond) + beyond * (1 + late * late - early * early)


@inline
def _map_pattern(posed: PosedMatte, box: Box, fringe: float, matte: MatteInstance) -> None:
    """Tiles lie over the layout, so that they have no seam between units. An image without is stretched."""
    matte.repeats = posed.tile > 0
    if posed.tile > 0:
        matte.s_x = matte.t_y = 1 / min(max(posed.tile, 1.0), 1e6)
        matte.s, matte.t = posed.shift, 61 * posed.shift - math.floor(61 * posed.shift)
    else:
        matte.s_x, matte.t_y = 1 / (box.width + 2 * fringe), 1 / (box.height + 2 * fringe)
        matte.s, matte.t = (fringe - box.x) * matte.s_x, (fringe - box.y) * matte.t_y


@inline
def _pattern_row(
    draw: PlacedDraw, posed: PosedMatte, blur: float, out: DrawList, matte: MatteInstance
) -> int:
    across, down = _blur_step(blur * matte.s_x), _blur_step(blur * matte.t_y)
    key = mix(int(posed.pattern), 0 if posed.pattern == NOISE else draw.options.sprites)
    key = mix(mix(mix(key, across), down), matte.repeats)
    row = look_up(out.atlas, key)
    if row < 0:
        wanted = 2 * int(posed.pattern) + matte.repeats
        add_miss(out.atlas, key, draw.number, PATTERN, wanted, across, down, 0, 0.0)
    return row


@inline
def _blur_step(sigma: float) -> int:
    """A share of the pattern's side, in texels, to the nearest of 0, 1, 2, 3, 4, 6, 9, 13 and so on."""
    step = 0
    while 1.2 * step + 0.5 < sigma * PATTERN_SIZE and step < PATTERN_SIZE:
        step += max(step // 2, 1)
    return step


@inline
def ramp_over_quad(matte: MatteInstance) -> Linear:
    """Unclamped, as a function of the quad's pixels."""
    return Linear(
        matte.ramp + matte.ramp_x * matte.x + matte.ramp_y * matte.y,
        matte.ramp_x * matte.x_x + matte.ramp_y * matte.y_x,
        matte.ramp_x * matte.x_y + matte.ramp_y * matte.y_y,
    )


@inline
def _depths(matte: MatteInstance, quad: Quad) -> tuple[float, float]:
    """The least and the greatest depth in a quad."""
    half_w, half_h = (quad.right - quad.left) / 2, (quad.bottom - quad.top) / 2
    start, per_x, per_y = ramp_over_quad(matte)
    middle = start + per_x * half_w + per_y * half_h
    reach = abs(per_x) * (half_w + 2) + abs(per_y) * (half_h + 2) + abs(matte.ramp_x) + abs(matte.ramp_y)
    low, high = min(max(middle - reach, 0.0), matte.ramp_most), min(max(middle + reach, 0.0), matte.ramp_most)
    return matte.front - high - matte.weight, matte.front - low


@inline
def _unit(value: float) -> float:
    """Within 0..1, with NaN as 0."""
    return min(value, 1.0) if value > 0 else 0.0
