"""The frames that show a request."""

import math

import numpy as np

from glyphfx.canvas import Canvas
from glyphfx.export.pixels import Pixels
from glyphfx.export.timeline import timeline
from glyphfx.limits import check_picture
from glyphfx.studio.faults import noting
from glyphfx.studio.request import PageState, Request

FPS = 60
_MOST_PIXELS = 6_000_000
"""A larger preview is drawn smaller."""


class Preview:
    """A request's frames, at the scale that the page shows them."""

    def __init__(self, request: Request) -> None:
        self.faults = list(request.faults)
        with noting(self.faults):
            self.subject = text = request.subject()
            x, y, width, height = text.ink_box
        check_picture(width, height)
        self.size = width, height
        self.times = timeline(text, FPS)
        self.scale = scale = _scale(request.state, max(width, 1), max(height, 1), request.pixel)
        self._origin = math.ceil(-x * scale), math.ceil(-y * scale)
        right, bottom = math.ceil((x + width) * scale), math.ceil((y + height) * scale)
        self.shape = max(self._origin[1] + bottom, 1), max(self._origin[0] + right, 1), 4

    def frame(self, index: int | None) -> Pixels:
        """One frame, or with no index the still."""
        pixels = np.zeros(self.shape, np.uint8)
        times = self.times
        subject, t = (
            (self.subject, None) if index is None else (times.subject, times.time(index % times.frames))
        )
        with Canvas(pixels) as canvas:
            canvas.draw(subject, self._origin, t=t, scale=self.scale)
        return pixels


def _scale(state: PageState, width: int, height: int, pixel: bool) -> float:
    scale = min(state.scale, math.sqrt(_MOST_PIXELS / (width * height)))
    if state.fit:
        scale = min(scale, state.fit[0] / width, state.fit[1] / height)
    return math.floor(scale) if pixel and scale > 1 else scale
