"""In a crowd, most shapes have only moved, and their quad is an earlier one's, shifted by whole pixels."""

import numpy as np

from glyphfx.batching.drawlist import QUAD
from glyphfx.batching.placing import nearest
from glyphfx.batching.quads import PHASES, place_bounds
from glyphfx.batching.tables import quad_at
from glyphfx.kernels.index import mix
from glyphfx.kernels.jit import inline, routine
from glyphfx.kernels.memory import Row, copy, rows

_TWIN = np.dtype([("key", "i8"), ("x", "i4"), ("y", "i4"), ("corner_x", "f8"), ("corner_y", "f8")])
"""Its quad follows it. `x` and `y` are the pixel of its pen."""
_twin_at, _HEAD, _QUAD = rows(_TWIN), _TWIN.itemsize, QUAD.itemsize
_SLOTS, _SLOT = 4096, _HEAD + _QUAD
_FAR = 1e8  # pixels; a pen's must fit in 32 bits

TWINS_SIZE = _SLOTS * _SLOT
CROWD = 10_000
"""With fewer quads than this, looking for twins costs more than it saves."""


@inline
def twin_of(frame: Row, cursor: Row, shape: Row, key: int) -> tuple[int, int, int]:
    """For a shape that has only moved: the key that its twins share, or 0, and the pixel of its pen."""
    if frame.quad_count < CROWD or frame.lens or not abs(cursor.pen_x) + abs(cursor.pen_y) < _FAR:
        return 0, 0, 0
    x, y = int(nearest(cursor.pen_x * PHASES)), int(nearest(cursor.pen_y * PHASES))
    look = (int(shape.size * 65536) * PHASES + (x & (PHASES - 1))) * PHASES + (y & (PHASES - 1))
    key = mix(mix(key, frame.number), look)  # rows of the atlas last only for a frame
    return key, cursor.origin_x + x // PHASES, cursor.origin_y + y // PHASES


@inline
def copy_twin(frame: Row, cursor: Row, key: int, x: int, y: int) -> bool:
    """Does the work of `make_quad`. False where there is no twin, or the quad cannot show."""
    slot = frame.twins + (key & (_SLOTS - 1)) * _SLOT
    twin, old, quad = _twin_at(slot, 0), quad_at(slot + _HEAD, 0), quad_at(frame.quads, frame.quad_count)
    if twin.key != key:
        return False
    x, y = x - twin.x, y - twin.y
    cursor.corner_x, cursor.corner_y, cursor.inverse, cursor.zoom = twin.corner_x, twin.corner_y, 1, 1
    copy(frame.quads + frame.quad_count * _QUAD, slot + _HEAD, _QUAD)
    return place_bounds(cursor, quad, old.left + x, old.top + y, old.right + x, old.bottom + y)


@routine
def keep_twin(frame: Row, cursor: Row, key: int, x: int, y: int) -> None:
    """Remembers the quad that `make_quad` has just made."""
    if quad_at(frame.quads, frame.quad_count).key:
        slot = frame.twins + (key & (_SLOTS - 1)) * _SLOT
        twin = _twin_at(slot, 0)
        twin.key, twin.x, twin.y, twin.corner_x, twin.corner_y = key, x, y, cursor.corner_x, cursor.corner_y
        copy(slot + _HEAD, frame.quads + frame.quad_count * _QUAD, _QUAD)
