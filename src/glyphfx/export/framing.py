"""What an export is drawn on: its own ink box or a fixed frame, clear or over a colour or an image."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from glyphfx.canvas import Canvas
from glyphfx.drawable import Drawable
from glyphfx.errors import GlyphfxWarning, StyleError
from glyphfx.export.background import Background, scenery
from glyphfx.export.pixels import Pixels
from glyphfx.export.placement import Position, place
from glyphfx.geometry import Box, Size
from glyphfx.limits import check_picture
from glyphfx.style.image import Image
from glyphfx.style.value import checked, each, number

FrameDrawer = Callable[[Drawable, float | None], Pixels]
"""Takes the subject, as it is timed for this export, and a time."""


class Framing(NamedTuple):
    """A background image is the frame unless one is given, which it then covers."""

    background: Background = None
    frame: tuple[int, int] | None = None
    pos: Position | None = None
    anchor: str | None = None


def frame_drawer(subject: Drawable, framing: Framing, *, opaque: bool = False) -> FrameDrawer:
    """With `opaque`, black shows through what is clear."""
    background, frame = framing.background, framing.frame
    if frame is None and isinstance(background, Image):
        frame = background.width, background.height
    if frame is not None:
        size = frame_size(frame)
        pos, anchor = place(size, framing.pos, framing.anchor)
        warn_if_cut_off(subject.box(pos, anchor=anchor), size)
    elif framing.pos is None and framing.anchor is None:
        left, top, width, height = subject.ink_box
        size, pos, anchor = (max(width, 1), max(height, 1)), (-left, -top), "topleft"
    else:
        raise StyleError("pos and anchor place the text in a frame; give frame too, such as 1920x1080")
    check_picture(*size)
    behind = None if background is None and not opaque else scenery(background, size, opaque)

    def draw(timed: Drawable, t: float | None) -> Pixels:
        pixels = np.zeros((size[1], size[0], 4), np.uint8) if behind is None else behind.copy()
        with Canvas(pixels) as canvas:
            canvas.draw(timed, pos, t=t, anchor=anchor)
        return pixels

    return draw


def frame_size(frame: Any) -> tuple[int, int]:
    width, height = checked("frame", each(_side, 2), frame)
    return width, height


def _side(value: Any) -> int:
    if (side := number(1)(value)) % 1:
        raise StyleError(f"expected whole pixels, got {value!r}")
    return int(side)


def warn_if_cut_off(box: Box, size: Size) -> None:
    x, y, width, height = box
    if min(x, y, size[0] - x - width, size[1] - y - height) < -1:
        message = (
            f"the text, {width:.0f}x{height:.0f} at ({x:.0f}, {y:.0f}), reaches outside the "
            f"{size[0]:.0f}x{size[1]:.0f} frame; move it, or give it a width or a smaller size"
        )
        warnings.warn(message, GlyphfxWarning, stacklevel=5)
