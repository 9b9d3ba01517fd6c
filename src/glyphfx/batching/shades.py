"""A quad gets its paint: a colour, and where that is not enough, a shade."""

import math

from glyphfx.batching.drawlist import BILINEAR, IMAGE, LINEAR, NEAREST, PLAIN, RADIAL, WHITE
from glyphfx.batching.quads import ask_for, look_up, pull_back, zoom_for
from glyphfx.batching.records import CORNERS, FACE, OVER_LINE, OVER_TEXT, OVER_WORD, SOLID, STANDS
from glyphfx.batching.tables import char_at, edges_at, paint_at, quad_at, shade_at, tinted
from glyphfx.kernels.index import mix
from glyphfx.kernels.jit import inline, routine
from glyphfx.kernels.memory import Row, f32_at, u8_at

Box = tuple[float, float, float, float]


@inline
def paint_quad(frame: Row, cursor: Row, sheet: Row, coat: Row, shape: Row, flags: int) -> bool:
    """Paints the next quad. False where its paint is not baked yet."""
    quad, paint = quad_at(frame.quads, frame.quad_count), paint_at(coat.paint, 0)
    if flags & FACE and cursor.fill and not shape.colored:
        paint = paint_at(cursor.fill, 0)
    row = cursor.row + shape.char - cursor.first if flags & FACE and cursor.row >= 0 else -1
    kind, color = paint.kind, paint.color + 0
    repainted = row >= 0 and frame.repainted != 0 and u8_at(frame.repainted, row).value != 0
    if repainted or (shape.colored and flags & FACE):
        kind, color = SOLID, WHITE

    solid = not paint.clear
    a = b = c = d = WHITE  # its corners, clockwise
    if row >= 0 and frame.colors:
        a, b = _corner(frame, row, 0), _corner(frame, row, 1)
        c, d = _corner(frame, row, 2), _corner(frame, row, 3)
        solid &= (a & b & c & d) >> 24 == 255
        if a == b and b == c and c == d:
            color = tinted(color, a)
            a = b = c = d = WHITE
    cursor.clear |= flags & FACE != 0 and not solid
    quad.opacity = int(cursor.opacity * 255 + 0.5)
    # A face that is just appearing would punch a sudden hole in its neighbour's outline, so that eases in.
    quad.knockout = min(255, 8 * quad.opacity) if solid else 255
    quad.color, quad.shade = tinted(color, cursor.color), -1
    if kind == SOLID and a & b & c & d == WHITE:
        return True

    quad.shade = frame.shade_count
    frame.shade_count += 1
    shade = shade_at(frame.shades, quad.shade)
    box = _span(sheet, coat, shape, paint.span, flags)
    _blend_corners(cursor, shade, box if kind == CORNERS else _char_box(sheet, shape))
    if kind == CORNERS:
        a, b = tinted(a, paint.topleft), tinted(b, paint.topright)
        c, d = tinted(c, paint.bottomright), tinted(d, paint.bottomleft)
    shade.topleft, shade.topright, shade.bottomright, shade.bottomleft = a, b, c, d
    if kind == SOLID or kind == CORNERS:  # noqa: SIM109 (a tuple compiles slowly)
        shade.kind = PLAIN
        return True
    zoom = _map_paint(cursor, shade, paint, box)
    key = mix(paint.key, int(zoom * 65536))
    shade.paint = look_up(frame, key)
    if shade.paint < 0:
        ask_for(frame, cursor, key, 0, paint.key, zoom)
    return bool(shade.paint >= 0)


@routine
def _corner(frame: Row, row: int, corner: int) -> int:
    color = 0
    for channel in range(4):
        value = f32_at(frame.colors, 16 * row + 4 * corner + channel).value
        color |= (int(min(value, 1.0) * 255 + 0.5) if value > 0 else 0) << (8 * channel)
    return color


@inline
def _char_box(sheet: Row, shape: Row) -> Box:
    char = char_at(sheet.chars, shape.char)
    return char.x - shape.x, char.y - shape.y, max(char.w, 1e-3), char.h


@inline
def _span(sheet: Row, coat: Row, shape: Row, span: int, flags: int) -> Box:
    """The box that a paint covers, as x, y, width and height from the shape's pen."""
    char = char_at(sheet.chars, shape.char)
    index = 0 if span == OVER_TEXT else 1 + char.line if span == OVER_LINE else sheet.first_char + shape.char
    ink = edges_at(sheet.inks, sheet.first_word + char.word if span == OVER_WORD else index)
    x, y, width, height = ink.left - shape.x, ink.top - shape.y, ink.right - ink.left, ink.bottom - ink.top
    if flags & STANDS or not width > 0:
        x, y = shape.left * shape.size, shape.top * shape.size
        width, height = shape.right * shape.size - x, shape.bottom * shape.size - y
    return x - coat.grow, y - coat.grow, max(width + 2 * coat.grow, 1e-3), max(height + 2 * coat.grow, 1e-3)


@inline
def _blend_corners(cursor: Row, shade: Row, box: Box) -> None:
    x, y, width, height = box
    shade.p, shade.p_x, shade.p_y = pull_back(cursor, -x / width, 1 / width, 0.0)
    shade.q, shade.q_x, shade.q_y = pull_back(cursor, -y / height, 0.0, 1 / height)


@routine
def _map_paint(cursor: Row, shade: Row, paint: Row, box: Box) -> float:
    """Lays a gradient or texture over a box, and returns the scale to bake it at."""
    x, y, width, height = box
    scroll_x, scroll_y = -paint.scroll_x * cursor.time, -paint.scroll_y * cursor.time
    scroll_x, scroll_y = scroll_x - math.floor(scroll_x), scroll_y - math.floor(scroll_y)
    shade.kind, shade.shift = paint.kind, scroll_x
    shade.repeats = paint.scroll_x != 0 or paint.scroll_y != 0 or paint.tile > 0
    shade.sampling = NEAREST if cursor.pixel else BILINEAR
    s_x, s_y, t_y, s, t, zoom = 0.0, 0.0, 0.0, 0.0, 0.0, 1.0
    if paint.kind == LINEAR:  # as in CSS, the ends pass through the box's corners
        length = abs(width * paint.x) + abs(height * paint.y)
        s_x, s_y = paint.x / length, paint.y / length
        s = 0.5 - s_x * (x + width / 2) - s_y * (y + height / 2)
    elif paint.kind == RADIAL:  # and so does the outermost ellipse
        s_x, t_y = math.sqrt(2) / width, math.sqrt(2) / height
        s, t = -s_x * (x + width / 2), -t_y * (y + height / 2)
    elif paint.kind == IMAGE:
        if paint.tile > 0:
            width, height = paint.tile, paint.tile * paint.y / paint.x
        s_x, t_y = 1 / width, 1 / height
        s, t = scroll_x - x * s_x, scroll_y - y * t_y
        if not cursor.pixel:
            zoom = zoom_for(
                min(1.0, cursor.zoom * math.sqrt(width * height / (paint.x * paint.y))), paint.x, False
            )
    shade.s, shade.s_x, shade.s_y = pull_back(cursor, s, s_x, s_y)
    shade.t, shade.t_x, shade.t_y = pull_back(cursor, t, 0.0, t_y)
    return zoom
