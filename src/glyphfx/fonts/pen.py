"""Reads a glyph's curves without running Python inside HarfBuzz, which drops whatever a callback raises."""

import ctypes
from typing import Any

import numpy as np
import uharfbuzz as hb

from glyphfx.fonts.source import Contours
from glyphfx.geometry import Edges
from glyphfx.native.library import callback_address
from glyphfx.native.memory import Buffer
from glyphfx.native.records.atlas import Pen

_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(("PyCapsule_New", ctypes.pythonapi))

_FUNCS = hb.DrawFuncs()
_FUNCS.set_move_to_func(_capsule(callback_address("pen_move"), None, None))
_FUNCS.set_line_to_func(_capsule(callback_address("pen_line"), None, None))
_FUNCS.set_quadratic_to_func(_capsule(callback_address("pen_quad"), None, None))
_FUNCS.set_cubic_to_func(_capsule(callback_address("pen_cubic"), None, None))
_FUNCS.set_close_path_func(_capsule(callback_address("pen_close"), None, None))


class _Reader:
    def __init__(self, room: int) -> None:
        self.verbs, self.coordinates = Buffer[int](np.uint8, room), Buffer[float](np.float32, room + room % 2)
        self.points = self.coordinates.array.reshape(-1, 2)
        self.pen = Pen(verbs=self.verbs, coordinates=self.coordinates, room=room)
        self.state = _capsule(ctypes.addressof(self.pen), None, None)  # type: ignore[arg-type]


_idle: list[_Reader] = []
"""A call takes one out, so that no two threads share it."""


def read_curves(font: Any, glyph: int, scale_x: float, scale_y: float) -> tuple[Contours, Edges]:
    """As the font has them, so they may overlap; and the box of their points, if they have any."""
    try:
        reader = _idle.pop()
    except IndexError:
        reader = _Reader(1024)
    while True:
        pen = reader.pen
        pen.verb_count, pen.coordinate_count, pen.scale_x, pen.scale_y = 0, 0, scale_x, scale_y
        font.draw_glyph(glyph, _FUNCS, reader.state)
        if (needed := max(pen.verb_count, pen.coordinate_count)) <= pen.room:
            break
        reader = _Reader(needed)
    verbs, points = (
        reader.verbs.array[: pen.verb_count].copy(),
        reader.points[: pen.coordinate_count // 2].copy(),
    )
    box = pen.left * scale_x, pen.top * scale_y, pen.right * scale_x, pen.bottom * scale_y
    _idle.append(reader)
    return Contours(verbs, points), box
