"""Reads a glyph's curves without running Python inside HarfBuzz, which drops whatever a callback raises."""

import ctypes
from typing import Any

import numpy as np
import uharfbuzz as hb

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
        self.verbs, self.coordinates = Buffer[int](np.uint8, room), Buffer[float](np.float32, room)
        self.pen = Pen(verbs=self.verbs, coordinates=self.coordinates, room=room)
        self.state = _capsule(ctypes.addressof(self.pen), None, None)  # type: ignore[arg-type]


_idle: list[_Reader] = []
"""A call takes one out, so that no two threads share it."""


def read_curves(font: Any, glyph: int) -> tuple[bytearray, list[float]]:
    """Verbs, and the x and y of each point in turn."""
    try:
        reader = _idle.pop()
    except IndexError:
        reader = _Reader(1024)
    while True:
        pen = reader.pen
        pen.verb_count = pen.coordinate_count = 0
        font.draw_glyph(glyph, _FUNCS, reader.state)
        if (needed := max(pen.verb_count, pen.coordinate_count)) <= pen.room:
            break
        reader = _Reader(needed)
    verbs = bytearray(reader.verbs.bytes[: pen.verb_count])
    coordinates = reader.coordinates.array[: pen.coordinate_count].tolist()
    _idle.append(reader)
    return verbs, coordinates
