"""The placed shape in the cursor becomes a quad."""

import math

from glyphfx.atlas.store import field_at
from glyphfx.batching.drawlist import BILINEAR, FINE, NEAREST
from glyphfx.batching.lens import magnification
from glyphfx.batching.placing import nearest
from glyphfx.batching.tables import miss_at, quad_at
from glyphfx.kernels.index import find, mix
from glyphfx.kernels.jit import inline, routine
from glyphfx.kernels.memory import Row

PHASES = 4
"""Upright shapes move, and grow by the em, in steps of one over this many pixels."""

_STEPPED_SIZE = 64  # above this many pixels per em, too many steps exist for any to come round again
_FINE_SIZE, _FINE_TURNING_SIZE = 64, 20  # up to these, one sample a pixel would misjudge the ink
_SMALLEST_FIELD, _LARGEST_FIELD = 4, 2048  # pixels per em; beyond them a field is shrunk or magnified
_LARGEST_QUAD = 1e7
_LOOSENESS = 2  # texels by which a field's ink can pass its shape's

Edges = tuple[float, float, float, float]


@inline
def look_up(frame: Row, key: int) -> int:
    """A row of the atlas, or -1."""
    slot = find(frame.index, frame.index_size, key)
    if not slot.key:
        return -1
    field_at(frame.fields, slot.value).seen = frame.number
    return int(slot.value)


@routine
def ask_for(frame: Row, cursor: Row, key: int, shape: int, wanted: int, zoom: float) -> None:
    if frame.miss_count < frame.quad_room:
        miss = miss_at(frame.misses, frame.miss_count)
        miss.key, miss.draw, miss.shape, miss.wanted, miss.zoom = key, cursor.draw, shape, wanted, zoom
        frame.miss_count += 1


@inline
def zoom_for(scale: float, size: float, picture: bool) -> float:
    """The scale to bake at: the first of ... 1/4, 1/2, 1, 1.41, 2, 2.83 ... that is no smaller.

    A picture would shimmer at nearly half its size, so it has the steps between on the way down too.
    """
    zoom, down = 1.0, math.sqrt(0.5) if picture else 0.5
    while scale <= zoom * down * 1.001 and zoom * size > _SMALLEST_FIELD:
        zoom *= down
    while scale > zoom * 1.001 and zoom * size < _LARGEST_FIELD:
        zoom *= math.sqrt(2)
    return zoom


@inline
def _snap(cursor: Row, size: float) -> int:
    """Moves an upright shape to the nearest step, and returns that step's number; or 0, leaving it."""
    scale = cursor.xx
    if abs(cursor.xy) + abs(cursor.yx) + abs(scale - cursor.yy) > 1e-6 or cursor.halves > 1:
        return 0
    steps = math.ceil(size * PHASES)
    step = int(scale * steps + 0.500001)
    if step < 1 or (size * scale > _STEPPED_SIZE and abs(scale - nearest(scale)) > 1e-6):
        return 0
    x, y = int(nearest(cursor.pen_x * PHASES)), int(nearest(cursor.pen_y * PHASES))
    cursor.xx = cursor.yy = 1.0 if step == steps else step / steps
    cursor.xy, cursor.yx, cursor.pen_x, cursor.pen_y = 0, 0, x / PHASES, y / PHASES
    return (step * PHASES + (x & (PHASES - 1))) * PHASES + (y & (PHASES - 1))


@inline
def _span(pen: float, origin: int, centre: float, reach: float) -> tuple[int, int]:
    # The pen's whole pixels are added last, so that equal steps give equal sizes.
    whole = math.floor(pen)
    centre, reach = centre + (pen - whole), reach - 0.501
    return origin + whole + math.floor(centre - reach), origin + whole + math.ceil(centre + reach)


@inline
def _set_bounds(cursor: Row, quad: Row, box: Edges, fringe: float, step: int) -> bool:
    """To the pixels whose centres lie within `fringe` of a box about the pen. False where none is in view."""
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    across, down = (box[2] - box[0]) / 2, (box[3] - box[1]) / 2
    xx, xy, yx, yy = cursor.xx, cursor.xy, cursor.yx, cursor.yy
    if not step:
        x, y = xx * x + xy * y, yx * x + yy * y
        across, down = abs(xx) * across + abs(xy) * down, abs(yx) * across + abs(yy) * down
    elif xx != 1:
        x, y, across, down = xx * x, xx * y, xx * across, xx * down
    left, right = _span(cursor.pen_x, cursor.origin_x, x, across + fringe)
    top, bottom = _span(cursor.pen_y, cursor.origin_y, y, down + fringe)
    return place_bounds(cursor, quad, left, top, right, bottom)


@inline
def place_bounds(cursor: Row, quad: Row, left: int, top: int, right: int, bottom: int) -> bool:
    quad.left, quad.top, quad.right, quad.bottom = left, top, right, bottom
    return bool(
        max(left, cursor.left) < min(right, cursor.right)
        and max(top, cursor.top) < min(bottom, cursor.bottom)
    )


@inline
def pull_back(cursor: Row, at_pen: float, per_x: float, per_y: float) -> tuple[float, float, float]:
    """A linear function of the shape's own pixels, as one of the quad's."""
    along_x = (per_x * cursor.yy - per_y * cursor.yx) * cursor.inverse
    along_y = (per_y * cursor.xx - per_x * cursor.xy) * cursor.inverse
    return at_pen + along_x * cursor.corner_x + along_y * cursor.corner_y, along_x, along_y


@inline
def make_quad(frame: Row, cursor: Row, shape: Row, address: int, coat: Row, key: int, exact: bool) -> bool:
    """Fills in the next quad's geometry. False where it cannot show, or is not baked yet."""
    size, reach, quad = shape.size, coat.reach, quad_at(frame.quads, frame.quad_count)
    xx, xy, yx, yy = abs(cursor.xx), abs(cursor.xy), abs(cursor.yx), abs(cursor.yy)
    extent = (xx + xy + yx + yy) * (size + reach)
    if not (extent < _LARGEST_QUAD and abs(cursor.pen_x) + abs(cursor.pen_y) < 100 * _LARGEST_QUAD):
        return False
    density, margin = magnification(frame.lens, cursor) if frame.lens else (1.0, 0.0)
    step = 0 if frame.lens or (exact and abs(xx - 1) > 1e-6) else _snap(cursor, size)
    area = cursor.xx * cursor.yy - cursor.xy * cursor.yx
    scale = cursor.xx if step else math.sqrt(max(xx * xx + yx * yx, xy * xy + yy * yy))
    if abs(area) < 0.002 * scale or scale < 0.002:
        return False

    cursor.zoom = (
        1.0
        if cursor.pixel or scale * density == 1
        else zoom_for(scale * density, size + reach, shape.colored != 0)
    )
    key = mix(mix(key, int(size * 65536)), int(cursor.zoom * 65536))
    row = look_up(frame, key)
    if row < 0:
        ink = (
            shape.left * size - reach,
            shape.top * size - reach,
            shape.right * size + reach,
            shape.bottom * size + reach,
        )
        if _set_bounds(cursor, quad, ink, 2 + margin + _LOOSENESS * scale / cursor.zoom, step):
            ask_for(frame, cursor, key, address, coat.recipe, cursor.zoom)
        return False
    field = field_at(frame.fields, row)
    quad.gain = max(1 / density, field.spread * (scale if step else math.sqrt(abs(area))))
    fringe = 0.5 * (field.spread > 0)
    if not step:  # a squashed shape's edges are softer along its length
        fringe *= max(1.0, field.spread * scale / quad.gain)
    if not _set_bounds(
        cursor, quad, (field.left, field.top, field.right, field.bottom), fringe + margin, step
    ):
        return False

    quad.key, quad.field = mix(key, step) if step else 0, row
    fine = field.spread > 0 and size * scale * density <= (_FINE_SIZE if step else _FINE_TURNING_SIZE)
    quad.sampling = NEAREST if cursor.pixel else FINE if fine else BILINEAR
    cursor.inverse = 1 / area
    _map_field(cursor, quad, field, step)
    return True


@inline
def _map_field(cursor: Row, quad: Row, field: Row, step: int) -> None:
    cursor.corner_x = quad.left - cursor.origin_x + 0.5 - cursor.pen_x
    cursor.corner_y = quad.top - cursor.origin_y + 0.5 - cursor.pen_y
    if step:
        u_x, v_y = field.density_x * cursor.yy * cursor.inverse, field.density_y * cursor.xx * cursor.inverse
        quad.u, quad.u_x, quad.u_y = field.pen_u + u_x * cursor.corner_x, u_x, 0
        quad.v, quad.v_x, quad.v_y = field.pen_v + v_y * cursor.corner_y, 0, v_y
    else:
        quad.u, quad.u_x, quad.u_y = pull_back(cursor, field.pen_u, field.density_x, 0.0)
        quad.v, quad.v_x, quad.v_y = pull_back(cursor, field.pen_v, 0.0, field.density_y)
    quad.side, quad.side_x, quad.side_y = 1, 0, 0
    if cursor.halves > 1:
        quad.side, quad.side_x, quad.side_y = pull_back(cursor, cursor.side, cursor.side_x, cursor.side_y)
