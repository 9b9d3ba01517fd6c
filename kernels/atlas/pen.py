"""HarfBuzz's drawing callbacks. Only `pen` and the points matter among the arguments that it passes."""

from glyphfx.native.record import F32
from glyphfx.native.records.atlas import CLOSE, CUBIC, LINE, MOVE, QUAD, Pen
from kernels.language.functions import inline, kernel


@kernel
def pen_move(funcs: int, pen: Pen, state: int, x: F32, y: F32, user: int) -> None:
    _add_verb(pen, MOVE)
    _add_point(pen, x, y)


@kernel
def pen_line(funcs: int, pen: Pen, state: int, x: F32, y: F32, user: int) -> None:
    _add_verb(pen, LINE)
    _add_point(pen, x, y)


@kernel
def pen_quad(funcs: int, pen: Pen, state: int, ax: F32, ay: F32, x: F32, y: F32, user: int) -> None:
    _add_verb(pen, QUAD)
    _add_point(pen, ax, ay)
    _add_point(pen, x, y)


@kernel
def pen_cubic(
    funcs: int, pen: Pen, state: int, ax: F32, ay: F32, bx: F32, by: F32, x: F32, y: F32, user: int
) -> None:
    _add_verb(pen, CUBIC)
    _add_point(pen, ax, ay)
    _add_point(pen, bx, by)
    _add_point(pen, x, y)


@kernel
def pen_close(funcs: int, pen: Pen, state: int, user: int) -> None:
    _add_verb(pen, CLOSE)


@inline
def _add_verb(pen: Pen, verb: int) -> None:
    if pen.verb_count < pen.room:
        pen.verbs[pen.verb_count] = verb
    pen.verb_count += 1


@inline
def _add_point(pen: Pen, x: float, y: float) -> None:
    if not pen.coordinate_count:
        pen.left, pen.top, pen.right, pen.bottom = x, y, x, y
    pen.left, pen.top, pen.right, pen.bottom = (
        min(pen.left, x),
        max(pen.top, y),
        max(pen.right, x),
        min(pen.bottom, y),
    )
    if pen.coordinate_count + 2 <= pen.room:
        pen.coordinates[pen.coordinate_count] = x * pen.scale_x
        pen.coordinates[pen.coordinate_count + 1] = y * pen.scale_y
    pen.coordinate_count += 2
