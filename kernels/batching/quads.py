"""A placed shape becomes a quad over a field of the atlas."""

import math
from typing import NamedTuple

from glyphfx.native.record import Pointer
from glyphfx.native.records.atlas import AtlasTables, Field
from glyphfx.native.records.draw_list import (
    BILINEAR,
    FINE_SIZE,
    FINE_TURNING_SIZE,
    NEAREST,
    PHASES,
    SMALLEST_FIELD,
    STEPPED_SIZE,
    SUPERSAMPLED,
    UPRIGHT,
    Bounds,
    DrawList,
    Quad,
)
from glyphfx.native.records.frame import ViewTransform
from glyphfx.native.records.glyph_batch import (
    BOXES,
    DEFORMATION_STEPS,
    EDGE_SLACK,
    FACE,
    PIXELATED,
    PLATE,
    SIZE_STEPS,
    Glyph,
    PackedLayer,
)
from kernels.atlas.index import add_miss, look_up, mix
from kernels.batching.placing import PlacedDraw, PlacedShape, nearest
from kernels.geometry import Extent, Linear, Transform, longest_side
from kernels.language.functions import inline, routine
from kernels.language.records import struct

_LARGEST_FIELD = 2048  # pixels per em; beyond it a field is magnified
STAGGERED_SIZE = 128  # pixels per em, above which glyphs take their steps at different scales
_LARGEST_LETTER = 1448  # pixels per em; beyond it, a shape that fills half its em square is magnified
_SOFT_TEXELS, _SOFT_SIZE = 3, 48  # to a sigma and to the em; a blur gains nothing from more
_SMALLEST_VIEW = 1 / 64  # pixels per unit; below this nothing can be read
_LARGEST_QUAD = 1e7
_SIZE_SLACK = 4e-5  # pixels per em; turning a shape must not take it past a size by a rounding error
_BLUR_TAIL = 4  # sigmas
_RISE_STEPS, _RIBBON_PHASES = 8, 16  # to a pixel, of the rise along a piece of a ribbon and of its place
_LOOSENESS = 2  # texels by which a field's ink can pass its shape's


@struct
class LayeredShape(NamedTuple):
    """One shape in one layer."""

    row: int
    """Among its batch's shapes."""
    shape: Glyph
    layer: PackedLayer
    flags: int
    """Of its planned pass."""
    key: int
    """Of its fields, whatever their size."""
    blur: float
    """The sigma of a blur that effects add."""
    sway: float
    """The most pixels that a distortion moves its ink across; the next two are those up and down."""
    lift: float
    sink: float


@struct
class QuadSpace(NamedTuple):
    """How a quad's pixels relate to its shape's own."""

    shows: bool
    transform: Transform
    inverse: float
    """One over the transform's determinant."""
    corner_x: float
    """The centre of the quad's top left pixel, from the pen."""
    corner_y: float
    zoom: float
    """The step of scale that it is shown at."""
    density: float
    """The view's pixels per unit."""


@inline
def next_quad(out: DrawList) -> Quad:
    """The row to fill in. Where there is no more room, the quads so far are dropped."""
    if out.quad_count == out.quad_room:
        out.dropped, out.quad_count, out.paint_count = out.dropped + out.quad_count, 0, 0
    return out.quads[out.quad_count]


@inline
def hidden() -> QuadSpace:
    return QuadSpace(False, Transform(1, 0, 0, 1, 0, 0), 1, 0, 0, 1, 1)


@inline
def pull_back(space: QuadSpace, value: Linear) -> tuple[float, float, float]:
    """A linear function of the shape's own pixels, as one of the quad's."""
    xx, xy, yx, yy, _, _ = space.transform
    per_x = (value.per_x * yy - value.per_y * yx) * space.inverse
    per_y = (value.per_y * xx - value.per_x * xy) * space.inverse
    return value.at + per_x * space.corner_x + per_y * space.corner_y, per_x, per_y


@inline
def zoom_for(scale: float, size: float, picture: bool) -> float:
    """The scale to bake at: the first of ... 1/4, 1/2, 1, 1.41, 2, 2.83 ... that is no smaller.

    A picture would shimmer at nearly half its size, so it has the steps between on the way down too.
    """
    zoom, down = 1.0, math.sqrt(0.5) if picture else 0.5
    while scale <= zoom * down * 1.001 and zoom * size > SMALLEST_FIELD:
        zoom *= down
    while scale > zoom * 1.001 and zoom * size < _LARGEST_FIELD:
        zoom *= math.sqrt(2)
    return zoom


@inline
def _enlarged_zoom(item: LayeredShape, scale: float, shown: float) -> float:
    """The scale to bake at, for a shape that is shown larger than its size."""
    shape, picture = item.shape, item.shape.colored != 0 and item.flags & FACE != 0
    if item.blur or (item.layer.blur and not picture):
        enough = max(
            _SOFT_TEXELS / max(item.blur, 0.0 if picture else item.layer.blur), _SOFT_SIZE / shape.size
        )
        if enough < scale:
            return min(shown, zoom_for(max(enough, 1.0), shape.size, False))
    if shown * shape.size <= STAGGERED_SIZE or shape.colored or item.flags & BOXES:
        return shown
    if abs(scale - shown) < 1e-6 and (scale < 2.001 or scale * shape.size <= 2 * STAGGERED_SIZE):
        return shown  # as on a dense screen, where a texel can be a pixel
    return _staggered_zoom(shape, min(scale, shown))


@routine
def _staggered_zoom(shape: Glyph, scale: float) -> float:
    """Each glyph's steps lie elsewhere, so that a zoom bakes a few in each frame and never all in one."""
    zoom = 1.0
    while zoom * shape.size * math.sqrt(2) <= STAGGERED_SIZE * 1.001:
        zoom *= math.sqrt(2)
    step = math.sqrt(2) - (math.sqrt(2) - 1) * ((shape.id * 40503) & 0xFFFF) / 0x10000  # by the golden ratio
    while scale > zoom * 1.001:
        zoom, step = zoom * step, math.sqrt(2)
    filled = min(1.0, 2.0 * (shape.right - shape.left) * (shape.bottom - shape.top))
    return min(zoom, max(1.0, _LARGEST_LETTER / (shape.size * math.sqrt(filled))))


@inline
def make_quad(
    atlas: AtlasTables, view: Pointer[ViewTransform], draw: PlacedDraw,
    item: LayeredShape, placed: PlacedShape, moved: bool, quad: Quad,
) -> QuadSpace:  # fmt: skip
    """Fills in the quad's geometry. It does not show if it is out of view, or is not baked yet.

    `moved` is a constant, by which a caller promises that the shape has only moved, and units are pixels.
    """
    size, reach, place = item.shape.size, _reach_of(item), placed.transform
    if moved:
        place = Transform(1, 0, 0, 1, place.x, place.y)
    extent = (abs(place.xx) + abs(place.xy) + abs(place.yx) + abs(place.yy)) * (size + reach)
    if not (extent < _LARGEST_QUAD and abs(place.x) + abs(place.y) < 100 * _LARGEST_QUAD):
        return hidden()
    density, margin, step, deformation = 1.0, 0.0, 0, 0
    if moved:
        place, step = _at_step(place, 1.0, math.ceil(size * PHASES))
    elif view:
        density, margin = _magnification(view[0], draw.origin_x + place.x, draw.origin_y + place.y)
        density = draw.options.zoom or density
    elif not placed.split:
        place, step, deformation = _snapped(draw, item, place)
    (xx, xy, yx, yy, _, _), upright = place, moved or step != 0
    if upright and item.shape.colored & PIXELATED:
        place = Transform(xx, xy, yx, yy, nearest(place.x), nearest(place.y))
    area, scale = xx * yy - xy * yx, xx if upright else longest_side(place)
    if abs(area) < 0.002 * scale or scale < 0.002:
        return hidden()

    as_is = draw.pixel or scale * density == 1
    shown = 1.0 if as_is else zoom_for(scale * density, size + reach, item.shape.colored != 0)
    zoom = _enlarged_zoom(item, scale * density, shown) if shown > 1 else shown
    key, baked_grow = _field_key(item, zoom)
    row = look_up(atlas, key)
    if row < 0:
        fringe = 2 + margin + _LOOSENESS * scale / zoom
        if _set_bounds(draw, place, upright, _expected_ink(item), fringe, quad):
            add_miss(atlas, key, draw.number, item.row, item.layer.bake_key, zoom, baked_grow, 0, item.blur)
        return hidden()

    field = atlas.fields[row]
    quad.gain = max(1 / density, field.spread * (scale if upright else math.sqrt(abs(area))))
    fringe = 0.5 * (field.spread > 0)
    if not upright:  # a squashed shape's edges are softer along its length
        fringe *= max(1.0, field.spread * scale / quad.gain)
    ink = _set_edge(item, field, baked_grow, density, quad)
    if not _set_bounds(draw, place, upright, ink, fringe + margin, quad):
        return hidden()

    quad.key = mix(key, step + deformation + item.layer.adjustment) if upright or deformation else 0
    quad.field, quad.distortion = row, -1
    finest = (FINE_SIZE if upright else FINE_TURNING_SIZE) + _SIZE_SLACK
    fine = field.spread > 0 and size * scale * density <= finest
    quad.sampling = NEAREST if draw.pixel else SUPERSAMPLED if fine else BILINEAR
    corner_x, corner_y = quad.left - draw.origin_x + 0.5 - place.x, quad.top - draw.origin_y + 0.5 - place.y
    space = QuadSpace(True, place, 1 / area, corner_x, corner_y, shown, density)
    _map_field(space, field, upright, quad)
    quad.side, quad.side_x, quad.side_y = (
        pull_back(space, placed.side) if placed.split and not moved else (1.0, 0.0, 0.0)
    )
    return space


@inline
def _snapped(draw: PlacedDraw, item: LayeredShape, place: Transform) -> tuple[Transform, int, int]:
    """With the number of its step if it is upright, or of its deformation if that comes round again."""
    exact, step, deformation = item.flags & BOXES != 0, 0, 0
    if not (exact and abs(abs(place.xx) - 1) > UPRIGHT):
        place, step = snap(place, item.shape.size)
        if draw.posed and not (step or exact):
            place, deformation = _snap_deformed(place)
        elif draw.posed and not (step or item.flags & PLATE):
            place, deformation = _snap_sheared(place, item.shape)
    return place, step, deformation


@inline
def _field_key(item: LayeredShape, zoom: float) -> tuple[int, float]:
    """And the pixels by which that field's edge is baked further out."""
    key = mix(mix(item.key, int(item.shape.size * SIZE_STEPS)), int(zoom * 65536))
    level = nearest(item.layer.dilate * zoom / (2 * EDGE_SLACK)) if item.layer.adjustment else 0.0
    return (mix(key, int(level)), level * 2 * EDGE_SLACK / zoom) if level else (key, 0.0)


@inline
def _set_edge(item: LayeredShape, field: Field, baked_grow: float, density: float, quad: Quad) -> Extent:
    """Sets the quad's threshold, and gives how far its ink then reaches."""
    quad.threshold = 0.5
    out = _adjust(item.layer, field, baked_grow, density, quad) if item.layer.adjustment else 0.0
    return _distorted(Extent(field.left - out, field.top - out, field.right + out, field.bottom + out), item)


@routine
def _adjust(layer: PackedLayer, field: Field, baked_grow: float, density: float, quad: Quad) -> float:
    """Moves an edge within its field, or scales plain coverage. Returns how much further the ink reaches."""
    if field.spread == 0:
        quad.gain, quad.threshold = layer.strength, 0.5 / layer.strength
        return 0.0
    quad.threshold = 0.5 - (layer.dilate - baked_grow) / field.spread
    quad.gain = max(quad.gain, 0.5 / (quad.threshold * density))
    return max(layer.dilate, 0.0) - max(baked_grow, 0.0)


@inline
def density_at(view: Pointer[ViewTransform], draw: PlacedDraw) -> float:
    """The pixels per unit at a draw's origin."""
    return _magnification(view[0], float(draw.origin_x), float(draw.origin_y))[0] if view else 1.0


@routine
def _magnification(view: ViewTransform, x: float, y: float) -> tuple[float, float]:
    """The most pixels per unit at a point, and the units that bounds there must grow by."""
    # A point that is out of view, or behind the camera, is judged as if it were at the edge.
    inverse = 1 / max(view.w + view.w_x * x + view.w_y * y, view.least_w)
    across = min(max((view.x + view.x_x * x + view.x_y * y) * inverse, -view.half_width), view.half_width)
    down = min(max((view.y + view.y_x * x + view.y_y * y) * inverse, -view.half_height), view.half_height)
    xx, xy = (view.x_x - across * view.w_x) * inverse, (view.x_y - across * view.w_y) * inverse
    yx, yy = (view.y_x - down * view.w_x) * inverse, (view.y_y - down * view.w_y) * inverse
    most = max(longest_side(Transform(xx, xy, yx, yy, 0, 0)), _SMALLEST_VIEW)
    least = max(abs(xx * yy - xy * yx) / most, _SMALLEST_VIEW)
    # Pixels now lie anywhere in a unit, and each one's samples reach around it.
    return most, 0.5 + 0.75 / least


@inline
def snap(place: Transform, size: float) -> tuple[Transform, int]:
    """An upright shape goes to the nearest step of scale and position. The step's number is 0 for others."""
    scale = place.xx
    if abs(place.xy) + abs(place.yx) + abs(scale - place.yy) > UPRIGHT:
        return place, 0
    steps = math.ceil(size * PHASES)
    step = int(scale * steps + 0.500001)
    if step < 1 or (size * scale > STEPPED_SIZE and abs(scale - nearest(scale)) > UPRIGHT):
        return place, 0
    return _at_step(place, 1.0 if step == steps else step / steps, step)


@inline
def _at_step(place: Transform, scale: float, step: int) -> tuple[Transform, int]:
    x, y = int(nearest(place.x * PHASES)), int(nearest(place.y * PHASES))
    return Transform(scale, 0, 0, scale, x / PHASES, y / PHASES), with_phases(step, x, y)


@inline
def _snap_deformed(place: Transform) -> tuple[Transform, int]:
    """As `snap`, for a shape that an effect deforms in whole steps so that its masks come round again."""
    number, (xx, xy, yx, yy, x, y) = 1, place
    for entry in xx, xy, yx, yy:
        steps = nearest(entry * DEFORMATION_STEPS)
        if abs(entry * DEFORMATION_STEPS - steps) > 4 * UPRIGHT:
            return place, 0
        number = mix(number, int(steps))
    xx, xy, yx, yy = _in_steps(xx), _in_steps(xy), _in_steps(yx), _in_steps(yy)
    x, y = nearest(x * PHASES), nearest(y * PHASES)
    return Transform(xx, xy, yx, yy, x / PHASES, y / PHASES), with_phases(number, int(x), int(y))


@routine
def _snap_sheared(place: Transform, shape: Glyph) -> tuple[Transform, int]:
    """As `snap`, for a piece of a ribbon whose ends only rise or fall. They stray by 1/16 px at most."""
    xx, xy, yx, yy, x, y = place
    upright = abs(xy) > abs(yx)  # in a column
    if abs(xx - 1) + abs(yy - 1) + min(abs(xy), abs(yx)) > 1e-6:
        return place, 0
    start, end = (shape.top, shape.bottom) if upright else (shape.left, shape.right)
    slope, along, across = (xy, y, x) if upright else (yx, x, y)
    steps = nearest(slope * (end - start) * shape.size * _RISE_STEPS)
    stepped = steps / ((end - start) * shape.size * _RISE_STEPS)
    along = nearest(along * PHASES)
    across = nearest((across + (slope - stepped) * (start + end) / 2 * shape.size) * _RIBBON_PHASES)
    number = mix(mix(2 + upright, int(steps)), int(across) & (_RIBBON_PHASES - 1))
    number = with_phases(number, int(along), 0)
    if upright:
        return Transform(1, stepped, 0, 1, across / _RIBBON_PHASES, along / PHASES), number
    return Transform(1, 0, stepped, 1, along / PHASES, across / _RIBBON_PHASES), number


@inline
def _in_steps(entry: float) -> float:
    return nearest(entry * DEFORMATION_STEPS) / DEFORMATION_STEPS


@inline
def with_phases(number: int, x: int, y: int) -> int:
    """A number that also tells apart the places within a pixel. `x` and `y` count steps."""
    return (number * PHASES + (x & (PHASES - 1))) * PHASES + (y & (PHASES - 1))


@inline
def _expected_ink(item: LayeredShape) -> Extent:
    shape, size, reach = item.shape, item.shape.size, _reach_of(item)
    left, top = shape.left * size - reach, shape.top * size - reach
    return _distorted(Extent(left, top, shape.right * size + reach, shape.bottom * size + reach), item)


@inline
def _reach_of(item: LayeredShape) -> float:
    return item.layer.reach + 1 + _BLUR_TAIL * item.blur if item.blur else item.layer.reach


@inline
def _distorted(ink: Extent, item: LayeredShape) -> Extent:
    if item.sway or item.lift:
        return Extent(
            ink.left - item.sway, ink.top - item.lift, ink.right + item.sway, ink.bottom + item.sink
        )
    return ink


@inline
def _set_bounds(
    draw: PlacedDraw, place: Transform, upright: bool, ink: Extent, fringe: float, quad: Quad
) -> bool:
    """To the pixels whose centres lie within `fringe` of the ink. False where none is in view."""
    xx, xy, yx, yy, pen_x, pen_y = place
    if upright:
        ink = Extent(xx * ink.left, xx * ink.top, xx * ink.right, xx * ink.bottom)
    else:
        x, y = (ink.left + ink.right) / 2, (ink.top + ink.bottom) / 2
        across, down = (ink.right - ink.left) / 2, (ink.bottom - ink.top) / 2
        x, y = xx * x + xy * y, yx * x + yy * y
        across, down = abs(xx) * across + abs(xy) * down, abs(yx) * across + abs(yy) * down
        ink = Extent(x - across, y - down, x + across, y + down)
    left, right = _pixel_range(pen_x, draw.origin_x, ink.left, ink.right, fringe)
    top, bottom = _pixel_range(pen_y, draw.origin_y, ink.top, ink.bottom, fringe)
    return place_bounds(quad, left, top, right, bottom, draw.scissor)


@inline
def _pixel_range(pen: float, origin: int, low: float, high: float, fringe: float) -> tuple[int, int]:
    # The pen's whole pixels are added last, so that equal steps give equal sizes.
    whole = math.floor(pen)
    before, after = pen - whole - (fringe - 0.501), pen - whole + (fringe - 0.501)
    return origin + whole + math.floor(low + before), origin + whole + math.ceil(high + after)


@inline
def place_bounds(quad: Quad, left: int, top: int, right: int, bottom: int, scissor: Bounds) -> bool:
    """False where none of them is in the scissor."""
    quad.left, quad.top, quad.right, quad.bottom = left, top, right, bottom
    across = max(left, scissor.left) < min(right, scissor.right)
    return across and max(top, scissor.top) < min(bottom, scissor.bottom)


@inline
def _map_field(space: QuadSpace, field: Field, upright: bool, quad: Quad) -> None:
    if upright:
        u_x = field.density_x * space.transform.yy * space.inverse
        v_y = field.density_y * space.transform.xx * space.inverse
        quad.u, quad.u_x, quad.u_y = field.pen_u + u_x * space.corner_x, u_x, 0
        quad.v, quad.v_x, quad.v_y = field.pen_v + v_y * space.corner_y, 0, v_y
    else:
        quad.u, quad.u_x, quad.u_y = pull_back(space, Linear(field.pen_u, field.density_x, 0))
        quad.v, quad.v_x, quad.v_y = pull_back(space, Linear(field.pen_v, 0, field.density_y))
