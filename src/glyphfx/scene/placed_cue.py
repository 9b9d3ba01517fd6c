"""A cue in its scene, where the frame's size and the cue's length are known."""

import math
from collections.abc import Hashable
from functools import partial
from itertools import pairwise
from typing import Any

from glyphfx.animation.playback import hold
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.canvas import NestedCanvas
from glyphfx.cue import Cue, DrawFunction
from glyphfx.drawable import Drawable
from glyphfx.errors import StyleError
from glyphfx.export.framing import place
from glyphfx.geometry import Anchors, Box, Edges, PixelBox, Size
from glyphfx.lazy import lazy
from glyphfx.motion import Motion
from glyphfx.style.keys import Keys, keyed, value_at
from glyphfx.style.units import coordinate


class PlacedCue:
    """Its times are ages: seconds since its start. With no `length`, what counts back never comes."""

    def __init__(self, cue: Cue, frame: Size, length: float | None) -> None:
        self.cue, self._frame = cue, frame
        self.drawable = cue.content if isinstance(cue.content, Drawable) else _Function(cue.content, frame)
        anchor = "center" if cue.anchor is None else cue.anchor
        self._anchor: Any = keyed(self.drawable.anchors.__getitem__)(anchor)
        self._clip = cue.clip
        pos = (
            keyed(lambda each: place(frame, None, each)[0])(anchor)
            if cue.pos is None
            else _in_pixels(cue.pos, frame)
        )
        self._motion = Motion(pos, cue.scale, cue.angle, cue.opacity, cue.tint, cue.flash)
        if length is not None:
            self._motion = self._motion.map(lambda keys: keys.ending_at(length))
            self._anchor = self._anchor.ending_at(length) if isinstance(anchor, Keys) else self._anchor
            self._clip = self._clip and self._clip.ending_at(length)
            if self.drawable.moves:
                self.drawable = self.drawable.ending_at(length)
        self._keys = self._motion.all_keys() + (self._clip.all_keys() if self._clip else [])
        self._keys += [self._anchor] if isinstance(anchor, Keys) else []
        self._fixed = None if self._keys else self._motion.placement(self._anchor, None)

    @property
    def moves(self) -> bool:
        return any(keys.changes() or keys.counts_back for keys in self._keys) or self.drawable.moves

    @property
    def has_exit(self) -> bool:
        return any(keys.counts_back for keys in self._keys) or self.drawable.has_exit

    @property
    def duration(self) -> float:
        """The age at which all that happens once has finished."""
        return max([self.drawable.duration, *(keys.duration for keys in self._keys)])

    @property
    def fixed_box(self) -> Box | None:
        """Its layout box in the frame, unless it has keys."""
        if not self._fixed:
            return None
        left, top, right, bottom = self._fixed.edges_of((0, 0, *self.drawable.size))
        return left, top, right - left, bottom - top

    def playback(self) -> tuple[float, list[float]]:
        """For a cue with no end: the least length that an export gives it, and the periods of its loops."""
        drawable, periods = self.drawable, [keys.period for keys in self._keys if keys.period]
        length = drawable.playback().duration if drawable.moves else 0.0
        if drawable.moves and not (drawable.duration or drawable.has_exit):  # it only loops
            length, periods = 0.0, [*periods, length]
        settled = max([0.0, *(keys.duration for keys in self._keys)])
        leaving = max([0.0, *(keys.lead_out for keys in self._keys)])
        if settled or leaving:
            if not self._shows(settled):
                return settled, []
            length = max(length, settled + hold(0, settled)) + leaving
        return length, periods

    def rests(self, length: float) -> list[tuple[float, float]]:
        """The spans in which it is in view and its keys are still; or all of its motion, if there is none."""
        spans, age = [], 0.0
        changes = sorted(change for keys in self._keys if not keys.loop for change in keys.changes())
        for start, stop in [*changes, (math.inf, math.inf)]:
            if age < min(start, length) and self._shows(age):
                spans.append((age, min(start, length)))
            age = max(age, stop)
        ages = sorted({0.0, *(min(age, length) for change in changes for age in change)})
        return spans or [(start, stop) for start, stop in pairwise(ages) if self._shows((start + stop) / 2)]

    def placement(self, age: float) -> Placement:
        """In the frame."""
        return self._fixed or self._motion.placement(value_at(self._anchor, age), age)

    def reaches_edge(self, placement: Placement) -> bool:
        """Whether its ink can pass the frame's edge."""
        (left, top, right, bottom), (width, height) = self._ink_edges(placement), self._frame
        return left < 0 or top < 0 or right > width or bottom > height

    def frame_key(self, age: float) -> Hashable:
        return self.drawable.frame_key(age), *[keys.at(age) for keys in self._keys]

    def record(
        self, recording: Recording, frame: Placement, placement: Placement, age: float, still: bool
    ) -> None:
        """`frame` places the frame on the target, and `placement` is its own at that age."""
        if self._clip:
            self._clip.push(recording, frame, age)
        try:
            self.drawable.record(recording, frame.holding(placement), None if still else age)
        except StyleError as error:
            raise StyleError(f"{self.cue.label}: {error}") from error
        finally:
            if self._clip:
                recording.pop_clip()

    def _ink_edges(self, placement: Placement) -> Edges:
        return self._fixed_edges if placement is self._fixed else placement.edges_of(self.drawable.ink_box)

    @lazy
    def _fixed_edges(self) -> Edges:
        return self.placement(0).edges_of(self.drawable.ink_box)

    def _shows(self, age: float) -> bool:
        placement = self.placement(age)
        (left, top, right, bottom), (width, height) = self._ink_edges(placement), self._frame
        in_frame = max(left, 0) < min(right, width) and max(top, 0) < min(bottom, height)
        return in_frame and placement.opacity > 0 and placement.scale_x * placement.scale_y != 0


class _Function(Drawable):
    """Its layout box is the frame. It may draw anywhere, and nothing is known of when it is still."""

    def __init__(self, draw: DrawFunction, frame: Size) -> None:
        self._draw, self._anchors = draw, Anchors(frame, (0, frame[1]))

    @property
    def anchors(self) -> Anchors:
        return self._anchors

    @property
    def ink_box(self) -> PixelBox:
        return -(2**20), -(2**20), 2**21, 2**21

    @property
    def moves(self) -> bool:
        return True

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        with recording.as_one(placement) as inside:
            self._draw(NestedCanvas(recording, inside), t or 0.0)


def _in_pixels(pos: Any, frame: Size) -> Any:
    if isinstance(pos, Keys):
        return pos.map(lambda pair: _in_pixels(pair, frame))
    return tuple(keyed(partial(coordinate, side=side))(half) for half, side in zip(pos, frame, strict=True))
