"""The frame that an export is drawn in: its size, its background, and where the subject goes."""

import os
import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from glyphfx.canvas import Canvas
from glyphfx.drawable import Drawable
from glyphfx.errors import GlyphfxWarning, StyleError
from glyphfx.export.motion_blur import (
    expose,
    is_blurred,
    premultiplied,
    shutter_share,
    shutter_time,
    straight,
)
from glyphfx.export.pixels import Pixels, is_solid, packed
from glyphfx.export.timeline import Timeline
from glyphfx.geometry import (
    Anchor,
    Anchors,
    Box,
    PixelEdges,
    Point,
    Size,
    checked_anchor,
    intersection,
    pixels_under,
)
from glyphfx.limits import check_picture
from glyphfx.style.color import RGBA, rgba
from glyphfx.style.image import Image, image, names_image
from glyphfx.style.units import coordinate
from glyphfx.style.value import checked, each, number

FrameDrawer = Callable[[Timeline, int], Pixels]
"""Draws the frame of that number."""

Position = tuple[float | str, float | str]
"""x and y, each in pixels or a percentage of the frame such as "50%"."""

_MARGIN = 0.05
"""Between a frame's edge and a text that is given only an anchor, as a share of the shorter side."""

Background = RGBA | Image | None


class Framing(NamedTuple):
    """With no `frame`, the size is the background image's, or else that of the subject's ink box."""

    background: Background = None
    frame: tuple[int, int] | None = None
    pos: Position | None = None
    anchor: str | None = None
    motion_blur: float | None = None
    """The share of each frame's time that the shutter is open."""


def frame_drawer(subject: Drawable, framing: Framing, *, opaque: bool = False) -> FrameDrawer:
    """With `opaque`, frames are flattened onto black."""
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
    backdrop = None if background is None and not opaque else background_pixels(background, size, opaque)
    share = shutter_share(framing.motion_blur)
    premultiplied_backdrop = cache(lambda: None if backdrop is None else premultiplied(backdrop))

    def blank() -> Pixels:
        return np.zeros((size[1], size[0], 4), np.uint8) if backdrop is None else backdrop.copy()

    def sample(timed: Drawable, edges: PixelEdges, t: float) -> Pixels:
        """A part of the frame, premultiplied."""
        (left, top, right, bottom), under = edges, premultiplied_backdrop()
        shape = bottom - top, right - left, 4
        pixels = np.zeros(shape, np.uint8) if under is None else under[top:bottom, left:right].copy()
        with Canvas(pixels, premultiplied=True) as canvas:
            canvas.draw(timed, (pos[0] - left, pos[1] - top), t=t, anchor=anchor)
        return pixels

    def draw(times: Timeline, frame: int) -> Pixels:
        timed, t, shutter, pixels = times.subject, times.time(frame), shutter_time(share, times.fps), blank()
        if t is None or not is_blurred(timed, t, shutter):
            with Canvas(pixels) as canvas:
                canvas.draw(timed, pos, t=t, anchor=anchor)
            return pixels
        left, top, right, bottom = edges = intersection(_ink_edges(timed, pos, anchor), (0, 0, *size))
        if left < right and top < bottom:
            pixels[top:bottom, left:right] = straight(expose(partial(sample, timed, edges), t, shutter))
        return pixels

    return draw


def _ink_edges(subject: Drawable, pos: Point, anchor: Anchor) -> PixelEdges:
    (x, y, _, _), (left, top, width, height) = subject.box(pos, anchor=anchor), subject.ink_box
    x, y, width, height = pixels_under((x + left, y + top, x + left + width, y + top + height))
    return x, y, x + width, y + height


def frame_size(frame: Any) -> tuple[int, int]:
    width, height = checked("frame", each(_whole_side, 2), frame)
    return width, height


def _whole_side(value: Any) -> int:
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


def place(size: Size, pos: Position | None = None, anchor: Any = None) -> tuple[Point, Anchor]:
    """The `pos` and `anchor` for `Canvas.draw` in a frame of `size`.

    The anchor is by default the text's centre. With no `pos`, it goes to the frame's anchor of that name.
    """
    anchor, (width, height) = checked_anchor("center" if anchor is None else anchor), size
    if pos is None:
        margin = round(_MARGIN * min(size))
        width, height = width - 2 * margin, height - 2 * margin
        x, y = Anchors((width, height), baseline=(0, height / 2))[anchor]
        return (margin + x, margin + y), anchor
    across, down = checked("pos", each(lambda value: value, 2), pos)
    return (_coordinate(across, width), _coordinate(down, height)), anchor


def _coordinate(value: Any, side: float) -> float:
    return checked("pos", lambda value: coordinate(value, side), value)


def as_background(value: Any) -> Background:
    """A colour or any image."""
    if isinstance(value, str | tuple | list) and not names_image(value) and not os.path.isfile(str(value)):  # noqa: PTH113
        return checked("background", rgba, value)
    return None if value is None else image(value)


def is_opaque(background: Background) -> bool:
    if isinstance(background, Image):
        return is_solid(background.pixels)
    return background is not None and background[3] == 255


def background_pixels(background: Background, size: tuple[int, int], opaque: bool = False) -> Pixels:
    """An image is scaled and cropped to cover `size`. With `opaque`, it is flattened onto black.

    The result may be the image's own array, so do not write to it.
    """
    check_picture(*size)
    if not isinstance(background, Image):
        pixels = np.empty((size[1], size[0], 4), np.uint8)
        packed(pixels).fill(int.from_bytes(bytes(background or ()), "little"))
    elif size == (background.width, background.height):
        pixels = background.pixels
    else:
        pixels = _covering(background.pixels, size)
    return _on_black(pixels) if opaque and not is_opaque(background) else pixels


def _covering(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    from PIL import Image, ImageOps

    return np.asarray(ImageOps.fit(Image.fromarray(pixels), size, Image.Resampling.LANCZOS))


def _on_black(pixels: Pixels) -> Pixels:
    from PIL import Image

    picture = Image.fromarray(pixels)
    return np.asarray(Image.alpha_composite(Image.new("RGBA", picture.size, "black"), picture))
