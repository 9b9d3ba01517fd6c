"""What effects do to a shape besides moving it: they swap it, blur it and distort it."""

import math

from glyphfx.native.records.draw_list import (
    BILINEAR,
    DISTORTION_PERIOD,
    DRAWING_ACROSS,
    DRAWING_DOWN,
    FAINTEST_BLUR,
    FINE_FLOWING_SIZE,
    SUPERSAMPLED,
    TONGUE_SOFTENING,
    DrawList,
    Quad,
)
from glyphfx.native.records.frame import Frame
from glyphfx.native.records.glyph_batch import BOXES, PLATE, STAND_INS, Glyph
from kernels.atlas.index import mix
from kernels.batching.placing import PlacedDraw
from kernels.batching.quads import LayeredShape, density_at
from kernels.geometry import longest_side
from kernels.language.functions import inline, routine

_LOST_IN_BLUR = 0.3  # nor is one of this share of a soft layer's own, which it would widen by 4%
_SMALLEST_LEVEL, _LARGEST_LEVEL = 1 / 64, 1024  # sigmas


@inline
def swapped_row(frame: Frame, draw: PlacedDraw, flags: int, row: int) -> int:
    """The row of the shape that is drawn for a shape. Neighbours with equal choices take different ones."""
    char = draw.batch.shapes[row].char
    if flags & BOXES or not draw.batch.first_stand_in:
        return row
    choice = frame.channels[draw.pose_row + char].swap
    if not 0 < choice < 1e9:
        return row
    return draw.batch.first_stand_in + STAND_INS * row + (math.ceil(choice) + 3 * char) % STAND_INS


@inline
def altered(frame: Frame, draw: PlacedDraw, item: LayeredShape) -> LayeredShape:
    """With its blur, and room for its distortion. A plate keeps its shape."""
    row, shape, layer, flags, key, _, _, _, _ = item
    if flags & PLATE:
        blur, sway, lift, sink = _shared_blur(frame, draw, shape), 0.0, 0.0, 0.0
    else:
        channels = frame.channels[draw.pose_row + shape.char]
        blur, sway, lift = channels.blur * 1.0, abs(channels.sway) * 1.0, abs(channels.lift) * 1.0
        if not (channels.wavelength > 0 and sway + lift + abs(channels.phase) < 1e9):
            sway = lift = 0.0
        sink = sink_of(channels.taper, channels.lift) if lift else 0.0
    sigma = _level(blur / 2, draw.options.zoom or _shown_scale(frame, draw)) if blur > 0 else 0.0
    if sigma < _LOST_IN_BLUR * layer.blur:
        sigma = 0.0
    return LayeredShape(
        row, shape, layer, flags, mix(key, int(sigma * 65536)) if sigma else key, sigma, sway, lift, sink
    )


@inline
def sink_of(taper: float, lift: float) -> float:
    """How far a distortion can move ink down. Tongues only rise, but their edges are softer."""
    return TONGUE_SOFTENING / 2 if taper == 1 and lift > 0 else abs(lift)


@inline
def _shown_scale(frame: Frame, draw: PlacedDraw) -> float:
    """How much the draw and the camera together enlarge the layout, at most."""
    return longest_side(draw.transform) * density_at(frame.view_transform, draw)


@inline
def _level(sigma: float, scale: float) -> float:
    """The nearest of ... 0.5, 0.71, 1, 1.41 ..., which are all that is ever baked; or 0."""
    if sigma < _SMALLEST_LEVEL or sigma * scale < FAINTEST_BLUR:
        return 0.0
    variance = 1.0
    while sigma * sigma > variance * math.sqrt(2) and variance < _LARGEST_LEVEL**2:
        variance *= 2
    while sigma * sigma < variance * math.sqrt(0.5):
        variance /= 2
    return math.sqrt(variance)


@routine
def _shared_blur(frame: Frame, draw: PlacedDraw, plate: Glyph) -> float:
    """The least among the characters that show on a plate."""
    least = math.inf
    for index in range(max(plate.char, draw.options.first), min(plate.char + plate.id, draw.options.stop)):
        if frame.opacities[draw.pose_row + index] > 0 and not draw.batch.chars[index].blank:
            least = min(least, frame.channels[draw.pose_row + index].blur)
    return least if least < math.inf else 0.0


@routine
def distort_quad(
    frame: Frame, draw: PlacedDraw, shape: Glyph, density: float, out: DrawList, quad: Quad
) -> None:
    """The waves lie in the layout, so that they run on across joined letters and along an underline."""
    channels, char = frame.channels[draw.pose_row + shape.char], draw.batch.chars[shape.char]
    field, distortion = out.atlas.fields[quad.field], out.distortions[out.quad_count]
    x, y = shape.x - field.pen_u / field.density_x, shape.y - field.pen_v / field.density_y
    waves, drawing = 1 / max(channels.wavelength, 1.0), channels.drawing
    distortion.s = _wrapped(x * waves + DRAWING_ACROSS * drawing, DISTORTION_PERIOD)
    distortion.t = _wrapped(y * waves + DRAWING_DOWN * drawing, DISTORTION_PERIOD)
    distortion.s_u, distortion.t_v = waves / field.density_x, waves / field.density_y
    distortion.height, distortion.height_v = (char.y + char.h - y) / char.h, -1 / (char.h * field.density_y)
    distortion.phase, distortion.taper = _wrapped(channels.phase, 1), channels.taper
    distortion.sway, distortion.lift = channels.sway * field.density_x, channels.lift * field.density_y
    quad.distortion = out.quad_count
    if drawing and quad.key:
        for number in (
            distortion.s, distortion.t, distortion.s_u, distortion.height, distortion.height_v,
            distortion.phase, distortion.taper, distortion.sway, distortion.lift,
        ):  # fmt: skip
            quad.key = mix(quad.key, int(number * 2.0**40))
    else:
        quad.key = 0
        if quad.sampling == SUPERSAMPLED and shape.size * _shown_scale(frame, draw) > FINE_FLOWING_SIZE:
            quad.sampling = BILINEAR
    if field.spread > 0 and quad.sampling == BILINEAR:
        quad.gain = max(quad.gain / (1 + TONGUE_SOFTENING * channels.taper), 0.5 / (quad.threshold * density))


@inline
def _wrapped(value: float, period: int) -> float:
    return value - period * math.floor(value / period)
