"""How large a shape shows on a high-DPI window or through a camera."""

import math

from glyphfx.batching.tables import lens_at
from glyphfx.kernels.jit import routine
from glyphfx.kernels.memory import Row

_SMALLEST = 1 / 64  # pixels per unit; below this nothing can be read


@routine
def magnification(address: int, cursor: Row) -> tuple[float, float]:
    """The most pixels per unit at the shape in hand, and the units that its bounds must grow by."""
    lens, x, y = lens_at(address, 0), cursor.origin_x + cursor.pen_x, cursor.origin_y + cursor.pen_y
    # A pen that is out of view, or behind the camera, is judged as if it were at the edge.
    inverse = 1 / max(lens.w + lens.w_x * x + lens.w_y * y, lens.least_w)
    across = min(max((lens.x + lens.x_x * x + lens.x_y * y) * inverse, -lens.half_width), lens.half_width)
    down = min(max((lens.y + lens.y_x * x + lens.y_y * y) * inverse, -lens.half_height), lens.half_height)
    xx, xy = (lens.x_x - across * lens.w_x) * inverse, (lens.x_y - across * lens.w_y) * inverse
    yx, yy = (lens.y_x - down * lens.w_x) * inverse, (lens.y_y - down * lens.w_y) * inverse
    most = max(math.sqrt(max(xx * xx + yx * yx, xy * xy + yy * yy)), _SMALLEST)
    least = max(abs(xx * yy - xy * yx) / most, _SMALLEST)
    # Pixels now lie anywhere in a unit, and each one's samples reach around it.
    return most, 0.5 + 0.75 / least
