"""Overlays: the titles and caption pages of a video, and which of them are on screen at a time."""

import math
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from glyphfx.canvas import Canvas
from glyphfx.drawable import Drawable
from glyphfx.export.motion_blur import is_blurred
from glyphfx.geometry import PixelEdges
from glyphfx.times import FILE_SLACK


class PlacedDrawable(NamedTuple):
    """A drawable whose layout box has its top left at a point of the frame, as a player shows it."""

    drawable: Drawable
    x: float
    y: float
    scale: float = 1

    def edges(self, x_scale: float, time: float) -> PixelEdges:
        """The bounds of its ink, in pixels that are 1 / `x_scale` as wide as they are high."""
        x, y, width, height = (length * self.scale for length in self.drawable.ink_box_at(time))
        left, top = self.x + x, self.y + y
        right, bottom = math.ceil((left + width) * x_scale) + 1, math.ceil(top + height) + 1
        return math.floor(left * x_scale) - 1, math.floor(top) - 1, right, bottom

    def draw(self, canvas: Canvas, time: float, left: int = 0, top: int = 0, x_scale: float = 1) -> None:
        pos = self.x * x_scale - left, self.y - top
        canvas.draw(self.drawable, pos, t=time, scale=(self.scale * x_scale, self.scale))


class Overlay(NamedTuple):
    """A drawable that is on screen for `start <= time < end`."""

    start: float
    end: float
    make: Callable[[], PlacedDrawable]
    """Called at `start`, so that a long video holds only what is on screen."""


class OverlaySample(NamedTuple):
    """An overlay as one frame shows it."""

    placed: PlacedDrawable
    time: float
    """Seconds since the overlay's start."""
    key: Hashable
    """Samples with equal keys have the same picture."""
    shutter: float = 0
    """The seconds from `time` that it is blurred over. 0 where it is at rest."""


class OverlayTrack:
    """A cursor over overlays, which only moves forward in time. Later overlays in the list lie on top."""

    def __init__(self, overlays: Iterable[Overlay], shutter: float = 0) -> None:
        self._shutter = shutter
        self._pending = deque(sorted(enumerate(overlays), key=lambda each: each[1].start))
        self._active: list[tuple[int, Overlay, PlacedDrawable]] = []
        self.missed: list[Overlay] = []
        """The overlays that began and ended between two calls of `at`."""

    @property
    def unseen(self) -> list[Overlay]:
        """The overlays that have not started yet."""
        return [overlay for _, overlay in self._pending]

    @property
    def next_start(self) -> float:
        return self._pending[0][1].start if self._pending else 1e12

    def at(self, time: float) -> list[OverlaySample]:
        """Moves to a time, and returns what is on screen then, back to front."""
        latest = time + FILE_SLACK
        while self._pending and self._pending[0][1].start <= latest:
            number, overlay = self._pending.popleft()
            if latest < overlay.end:
                self._active.append((number, overlay, overlay.make()))
            else:
                self.missed.append(overlay)
        self._active = sorted(each for each in self._active if latest < each[1].end)
        ages = [(number, placed, max(time - overlay.start, 0)) for number, overlay, placed in self._active]
        return [
            OverlaySample(placed, age, (number, "blurred", age), self._shutter)
            if is_blurred(placed.drawable, age, self._shutter)
            else OverlaySample(placed, age, (number, placed.drawable.frame_key(age)))
            for number, placed, age in ages
        ]

    def skipped(self, next_frame: float) -> float | None:
        """The middle of the first overlay that would be over before the time `next_frame`."""
        for _, overlay in self._pending:
            if overlay.start >= next_frame - FILE_SLACK:
                break
            if overlay.end <= next_frame + FILE_SLACK:
                return (overlay.start + overlay.end) / 2
        return None
