"""What texts, pictures and shapes share: characters that effects move, and layers that keys change."""

from abc import abstractmethod
from collections.abc import Hashable

from glyphfx.animation.playback import through_keys
from glyphfx.animation.schedule import Schedule
from glyphfx.animation.stillness import Stillness
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.drawable import Drawable
from glyphfx.geometry import Anchors, PixelBox
from glyphfx.lazy import lazy
from glyphfx.renderable import Renderable
from glyphfx.style.keys import Keys


class Animated(Renderable):
    animation: TextAnimation

    @property
    @abstractmethod
    def keys(self) -> list[Keys]:
        """All that its style changes over time."""

    @abstractmethod
    def record_by(
        self, schedule: Schedule | None, recording: Recording, placement: Placement, t: float | None
    ) -> None:
        """With its characters coming and going by a schedule; None is their own."""

    @abstractmethod
    def _with_end(self, end: float) -> "Animated":
        """The same, with the keys that count back placed before `end`."""

    @property
    def duration(self) -> float:
        """Seconds until the last reveal, timed exit or change by keys has finished."""
        return max([self.animation.duration, *(keys.duration for keys in self.keys)])

    @property
    def moves(self) -> bool:
        return not self.animation.still or bool(self.keys)

    @property
    def has_exit(self) -> bool:
        return any(step.bound.effect.kind == "hide" for step in self.animation.steps)

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        self.record_by(None, recording, placement, t)

    def frame_key(self, t: float) -> Hashable:
        return tuple([keys.at(t) for keys in self.keys]) if self.animation.still else t

    def playback(self) -> Drawable:
        duration, schedule = self.animation.playback()
        # Where all of it loops, the keys and the effects end together.
        duration = through_keys(self.keys, duration, loop=0 if self.animation.duration else duration)
        return _Scheduled(self._with_end(duration), None if self.animation.still else schedule, duration)

    def ending_at(self, end: float) -> Drawable:
        if self.animation.still:  # only keys change it, so it needs no posing
            return self._with_end(end)
        return _Scheduled(self._with_end(end), self.animation.schedule_ending_at(end), end)


class _Scheduled(Drawable):
    """The same, with its characters coming and going by another schedule than their own, if any."""

    def __init__(self, shown: Animated, schedule: Schedule | None, duration: float) -> None:
        self._shown, self._schedule, self._duration = shown, schedule, duration

    @property
    def anchors(self) -> Anchors:
        return self._shown.anchors

    @property
    def ink_box(self) -> PixelBox:
        return self._shown.ink_box

    @property
    def moves(self) -> bool:
        return True

    @property
    def duration(self) -> float:
        return self._duration

    def frame_key(self, t: float) -> Hashable:
        return self._stillness.key(t) if self._schedule else self._shown.frame_key(t)

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        self._shown.record_by(self._schedule, recording, placement, t)

    @lazy
    def _stillness(self) -> Stillness:
        assert self._schedule
        changes = [change for keys in self._shown.keys for change in keys.changes()]
        return Stillness(self._shown.animation, self._schedule, changes)
