"""What is on screen when, and its picture."""

import math
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from glyphfx.canvas import Canvas
from glyphfx.drawable import Drawable
from glyphfx.geometry import PixelEdges


class Placed(NamedTuple):
    """A drawable whose layout box has its top left at a point of the frame, as a player shows it."""

    drawable: Drawable
    x: float
    y: float
    scale: float = 1

    def edges(self, squeeze: float) -> PixelEdges:
        """Left, top, right and bottom, in pixels that are 1 / `squeeze` as wide as they are high."""
        x, y, width, height = (length * self.scale for length in self.drawable.ink_box)
        left, top = self.x + x, self.y + y
        right, bottom = math.ceil((left + width) * squeeze) + 1, math.ceil(top + height) + 1
        return math.floor(left * squeeze) - 1, math.floor(top) - 1, right, bottom

    def draw(self, canvas: Canvas, time: float, left: int = 0, top: int = 0, squeeze: float = 1) -> None:
        pos = self.x * squeeze - left, self.y - top
        canvas.draw(self.drawable, pos, t=time, scale=(self.scale * squeeze, self.scale))


class Showing(NamedTuple):
    start: float
    end: float
    make: Callable[[], Placed]
    """Called when it comes up, so that a long video holds only what is on screen."""


class Sighting(NamedTuple):
    number: int
    """Of its showing. Higher numbers lie on top."""
    placed: Placed
    time: float
    key: Hashable


class Playlist:
    """It is asked about times that never go back."""

    def __init__(self, showings: Iterable[Showing]) -> None:
        self._waiting = deque(sorted(enumerate(showings), key=lambda each: each[1].start))
        self._up: list[tuple[int, Showing, Placed]] = []
        self.missed: list[Showing] = []
        """Those that began and ended with no time asked about."""

    @property
    def unseen(self) -> list[Showing]:
        return [showing for _, showing in self._waiting]

    @property
    def next_start(self) -> float:
        return self._waiting[0][1].start if self._waiting else 1e12

    def at(self, time: float) -> list[Sighting]:
        time = round(time, 6) + 1e-9  # a frame at 0.3 s sees a cue that starts at 0.1 + 0.2
        while self._waiting and self._waiting[0][1].start <= time:
            number, showing = self._waiting.popleft()
            if time < showing.end:
                self._up.append((number, showing, showing.make()))
            else:
                self.missed.append(showing)
        self._up = sorted(each for each in self._up if time < each[1].end)
        ages = [(number, placed, time - showing.start) for number, showing, placed in self._up]
        return [
            Sighting(number, placed, age, (number, placed.drawable.frame_key(age)))
            for number, placed, age in ages
        ]

    def skipped(self, following: float) -> float | None:
        """The middle of the first showing that would be over before a frame at this time."""
        for _, showing in self._waiting:
            if showing.start >= following:
                break
            if showing.end <= following + 1e-9:
                return (showing.start + showing.end) / 2
        return None
