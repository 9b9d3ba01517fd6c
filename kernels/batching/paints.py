"""A quad gets its paint: a colour, and where that is not enough, a paint instance."""

import math
from typing import NamedTuple

from glyphfx.native.records.atlas import AtlasTables
from glyphfx.native.records.draw_list import (
    BILINEAR,
    IMAGE,
    LINEAR,
    NEAREST,
    RADIAL,
    SOLID,
    WHITE,
    DrawList,
    PaintInstance,
    Quad,
)
from glyphfx.native.records.frame import Frame
from glyphfx.native.records.glyph_batch import (
    CORNERS,
    FACE,
    OVER_LINE,
    OVER_TEXT,
    OVER_WORD,
    OWN_COLORS,
    PLATE,
    RULES,
    Glyph,
    InkBounds,
    PackedBatch,
    PackedPaint,
)
from kernels.atlas.index import add_miss, look_up, mix
from kernels.batching.placing import PlacedDraw, PlacedShape
from kernels.batching.quads import LayeredShape, QuadSpace, pull_back, zoom_for
from kernels.colors import tinted
from kernels.geometry import Linear
from kernels.language.functions import inline, routine
from kernels.language.records import as_u32, struct

_COLOR_STEP = 5  # levels: an effect's colours are rounded to these for `currentcolor`, so that they recur
_UNBAKED = -1
_ANNOTATION_EM = 0.9  # about what a kana's ink covers


@struct
class Coloring(NamedTuple):
    """What colours a shape, once the draw's fill and the effects have had their say."""

    paint: PackedPaint
    kind: int
    color: int
    topleft: int
    """These four multiply the rest."""
    topright: int
    bottomright: int
    bottomleft: int
    translucent: bool
    ramp: int
    """Its row of the atlas where `currentcolor` has changed it; else -1."""


@struct
class _PaintBox(NamedTuple):
    """In pixels from the shape's pen."""

    x: float
    y: float
    width: float
    height: float


@inline
def coloring_of(frame: Frame, draw: PlacedDraw, item: LayeredShape, atlas: AtlasTables) -> Coloring:
    face, paint = item.flags & FACE != 0, item.layer.paint
    char = max(item.shape.char, draw.options.first)  # a plate can start before those posed
    row, number = draw.pose_row + char, _fill_of(frame, draw, char) if draw.options.fill_count else -1
    filled, takes_fill = number >= 0, item.layer.takes_fill
    own_colors = item.shape.colored & OWN_COLORS != 0
    if face and filled and not own_colors:
        fill = frame.fills[number]
        if takes_fill or fill.kind != SOLID or fill.translucent:
            paint, takes_fill = fill, True
    repainted = draw.posed and bool(frame.repainted) and frame.repainted[row] != 0
    if face and (own_colors or (repainted and takes_fill)):
        coloring = Coloring(paint, SOLID, WHITE, WHITE, WHITE, WHITE, WHITE, paint.translucent, -1)
    elif paint.relative_key and (filled or repainted):
        current = _painted_color(frame, row) if repainted else frame.fills[number].current
        coloring = _recolored(draw, paint, current, atlas)
    else:
        a, b, c, d = paint.topleft, paint.topright, paint.bottomright, paint.bottomleft
        coloring = Coloring(paint, paint.kind, paint.color, a, b, c, d, paint.translucent, -1)
    if face and draw.posed and frame.colors and (takes_fill or own_colors or not repainted):
        return _tinted_by_effects(frame, row, coloring)
    return coloring


@inline
def _fill_of(frame: Frame, draw: PlacedDraw, char: int) -> int:
    """The row of the fills that a character takes, or -1."""
    first = draw.options.first_fill
    for number in range(first + draw.options.fill_count - 1, first - 1, -1):
        if frame.fills[number].first <= char < frame.fills[number].stop:
            return number
    return -1


@inline
def _tinted_by_effects(frame: Frame, row: int, coloring: Coloring) -> Coloring:
    paint, kind, color, topleft, topright, bottomright, bottomleft, translucent, ramp = coloring
    a, b = _corner_color(frame, row, 0), _corner_color(frame, row, 1)
    c, d = _corner_color(frame, row, 2), _corner_color(frame, row, 3)
    translucent |= (a & b & c & d) >> 24 != 255
    if a == b and b == c and c == d:
        color = tinted(color, a)
        a = b = c = d = WHITE
    if kind == CORNERS:
        a, b, c, d = tinted(a, topleft), tinted(b, topright), tinted(c, bottomright), tinted(d, bottomleft)
    return Coloring(paint, kind, color, a, b, c, d, translucent, ramp)


@routine
def _painted_color(frame: Frame, row: int) -> int:
    """The mean of the colours that an effect gave a character's corners, made opaque."""
    color = 255 << 24
    for channel in range(3):
        level = 0.0
        for corner in range(4):
            value = frame.colors[16 * row + 4 * corner + channel]
            level += min(value, 1.0) * (255 / 4) if value > 0 else 0.0
        color |= (int(level / _COLOR_STEP + 0.5) * _COLOR_STEP) << (8 * channel)
    return color


@routine
def _recolored(draw: PlacedDraw, paint: PackedPaint, current: int, atlas: AtlasTables) -> Coloring:
    """A paint with another `currentcolor`. The atlas holds its ramp, or a row of its colours."""
    key, kind, translucent = mix(paint.relative_key, current), paint.kind, paint.translucent
    row = look_up(atlas, key)
    if row < 0:
        add_miss(atlas, key, draw.number, -1, paint.relative_key, 1.0, 0.0, current, 0.0)
        return Coloring(paint, _UNBAKED, WHITE, WHITE, WHITE, WHITE, WHITE, translucent, -1)
    if kind in (LINEAR, RADIAL):
        return Coloring(paint, kind, WHITE, WHITE, WHITE, WHITE, WHITE, translucent, row)
    colors = as_u32(atlas.texels.address + atlas.fields[row].offset)
    if kind == CORNERS:
        return Coloring(paint, kind, WHITE, colors[0], colors[1], colors[2], colors[3], translucent, -1)
    return Coloring(paint, kind, colors[0], WHITE, WHITE, WHITE, WHITE, translucent, -1)


@routine
def _corner_color(frame: Frame, row: int, corner: int) -> int:
    color = 0
    for channel in range(4):
        value = frame.colors[16 * row + 4 * corner + channel]
        color |= (int(min(value, 1.0) * 255 + 0.5) if value > 0 else 0) << (8 * channel)
    return color


@inline
def is_solid(coloring: Coloring) -> bool:
    return coloring.kind == SOLID and not _has_corners(coloring)


@inline
def _has_corners(coloring: Coloring) -> bool:
    return coloring.topleft & coloring.topright & coloring.bottomright & coloring.bottomleft != WHITE


@inline
def paint_quad(
    out: DrawList, draw: PlacedDraw, item: LayeredShape, placed: PlacedShape,
    space: QuadSpace, coloring: Coloring, quad: Quad,
) -> bool:  # fmt: skip
    """False where its paint is not baked yet."""
    quad.opacity = opacity = int(placed.opacity * 255 + 0.5)
    # A face that is just appearing would punch a sudden hole in its neighbour's outline, so that eases in.
    quad.knockout = 255 if coloring.translucent else min(255, 8 * opacity)
    quad.color, quad.paint = tinted(coloring.color, placed.tint), -1
    if is_solid(coloring):
        return True
    if coloring.kind == _UNBAKED:
        return False

    instance, paint = out.paints[out.paint_count], coloring.paint
    box = _paint_box(draw.batch, item, paint.span)
    _map_corners(draw.batch, item, space, coloring, box, instance)
    instance.kind = SOLID if coloring.kind == CORNERS else coloring.kind
    if instance.kind != SOLID:
        zoom = _map_paint(draw, space, paint, box, instance)
        key = mix(paint.key, int(zoom * 65536))
        instance.field = coloring.ramp if coloring.ramp >= 0 else look_up(out.atlas, key)
        if instance.field < 0:
            add_miss(out.atlas, key, draw.number, -1, paint.key, zoom, 0.0, 0, 0.0)
            return False
    quad.paint = out.paint_count
    out.paint_count += 1
    return True


@inline
def _char_box(batch: PackedBatch, shape: Glyph) -> _PaintBox:
    char = batch.chars[shape.char]
    return _PaintBox(char.x - shape.x, char.y - shape.y, max(char.w, 1e-3), char.h)


@inline
def _ink_under(batch: PackedBatch, char: int, span: int) -> InkBounds:
    if span == OVER_TEXT:
        return batch.text_ink[0]
    if span == OVER_LINE:
        return batch.line_inks[batch.chars[char].line]
    return batch.word_inks[batch.chars[char].word] if span == OVER_WORD else batch.char_inks[char]


@inline
def _paint_box(batch: PackedBatch, item: LayeredShape, span: int) -> _PaintBox:
    shape, grow, ink = item.shape, item.layer.grow, _ink_under(batch, item.shape.char, span)
    x, y, width, height = ink.left - shape.x, ink.top - shape.y, ink.right - ink.left, ink.bottom - ink.top
    if item.flags & PLATE or not width > 0:
        x, y = shape.left * shape.size, shape.top * shape.size
        width, height = shape.right * shape.size - x, shape.bottom * shape.size - y
        if item.flags & PLATE:  # of which it may be one piece
            whole = batch.stretches[item.row - batch.set_starts[RULES]]
            x, width = whole.left - shape.x, whole.right - whole.left
    elif shape.annotation and span != OVER_TEXT and batch.vertical:  # it is a line of its own
        width = _ANNOTATION_EM * shape.size
        x = ((shape.left + shape.right) * shape.size - width) / 2
    elif shape.annotation and span != OVER_TEXT:
        height = _ANNOTATION_EM * shape.size
        y = ((shape.top + shape.bottom) * shape.size - height) / 2
    return _PaintBox(x - grow, y - grow, max(width + 2 * grow, 1e-3), max(height + 2 * grow, 1e-3))


@inline
def _map_corners(
    batch: PackedBatch, item: LayeredShape, space: QuadSpace, coloring: Coloring, box: _PaintBox,
    instance: PaintInstance,
) -> None:  # fmt: skip
    """Those of a paint lie over its box, and those of an effect over the character's."""
    p = q = (0.0, 0.0, 0.0)
    if _has_corners(coloring):
        x, y, width, height = box if coloring.kind == CORNERS else _char_box(batch, item.shape)
        p, q = (
            pull_back(space, Linear(-x / width, 1 / width, 0)),
            pull_back(space, Linear(-y / height, 0, 1 / height)),
        )
    (instance.p, instance.p_x, instance.p_y), (instance.q, instance.q_x, instance.q_y) = p, q
    instance.topleft, instance.topright = coloring.topleft, coloring.topright
    instance.bottomright, instance.bottomleft = coloring.bottomright, coloring.bottomleft


@inline
def _map_paint(
    draw: PlacedDraw, space: QuadSpace, paint: PackedPaint, box: _PaintBox, instance: PaintInstance
) -> float:
    """Lays a gradient or texture over a box, and returns the scale to bake it at."""
    (x, y, width, height), zoom = box, 1.0
    scrolls, scroll_x, scroll_y = paint.scroll_x != 0 or paint.scroll_y != 0, 0.0, 0.0
    if scrolls:
        scroll_x, scroll_y = -paint.scroll_x * draw.options.time, -paint.scroll_y * draw.options.time
        scroll_x, scroll_y = scroll_x - math.floor(scroll_x), scroll_y - math.floor(scroll_y)
    instance.shift, instance.sampling = scroll_x - paint.shift, NEAREST if draw.pixel else BILINEAR
    instance.repeats = scrolls or paint.tile > 0
    s = t = Linear(0, 0, 0)
    if paint.kind == LINEAR:  # as in CSS, the ends pass through the box's corners
        length = abs(width * paint.x) + abs(height * paint.y)
        per_x, per_y = paint.x / length, paint.y / length
        s = Linear(0.5 - per_x * (x + width / 2) - per_y * (y + height / 2), per_x, per_y)
    elif paint.kind == RADIAL:  # and so does the outermost ellipse
        per_x, per_y = math.sqrt(2) / width, math.sqrt(2) / height
        s, t = Linear(-per_x * (x + width / 2), per_x, 0), Linear(-per_y * (y + height / 2), 0, per_y)
    elif paint.kind == IMAGE:
        if paint.tile > 0:
            width, height = paint.tile, paint.tile * paint.y / paint.x
        per_x, per_y = 1 / width, 1 / height
        s, t = Linear(scroll_x - x * per_x, per_x, 0), Linear(scroll_y - y * per_y, 0, per_y)
        if not draw.pixel:
            shown = space.zoom * math.sqrt(width * height / (paint.x * paint.y))
            zoom = zoom_for(min(1.0, shown), paint.x, False)
    instance.s, instance.s_x, instance.s_y = pull_back(space, s)
    instance.t, instance.t_x, instance.t_y = (0.0, 0.0, 0.0) if paint.kind == LINEAR else pull_back(space, t)
    return zoom
