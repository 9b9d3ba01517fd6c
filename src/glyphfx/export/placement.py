"""Where a text goes in a frame."""

from typing import Any

from glyphfx.geometry import Anchor, Anchors, Point, Size, checked_anchor
from glyphfx.style.units import coordinate
from glyphfx.style.value import checked, each

Position = tuple[float | str, float | str]
"""x and y, each in pixels or a percentage of the frame such as "50%"."""

MARGIN = 0.05
"""Between a frame's edge and a text that is given only an anchor, as a share of the shorter side."""


def place(size: Size, pos: Position | None = None, anchor: Any = None) -> tuple[Point, Anchor]:
    """The `pos` and `anchor` for `Canvas.draw` in a frame of `size`.

    The anchor is by default the text's centre. With no `pos`, it goes to the same point of the frame.
    """
    anchor, (width, height) = checked_anchor("center" if anchor is None else anchor), size
    if pos is None:
        margin = round(MARGIN * min(size))
        width, height = width - 2 * margin, height - 2 * margin
        x, y = Anchors((width, height), baseline=(0, height / 2))[anchor]
        return (margin + x, margin + y), anchor
    across, down = checked("pos", each(lambda value: value, 2), pos)
    return (_pixels(across, width), _pixels(down, height)), anchor


def _pixels(value: Any, side: float) -> float:
    return checked("pos", lambda value: coordinate(value, side), value)
