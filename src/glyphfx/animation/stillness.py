"""When a text is at rest, so that its picture can be kept."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence

from glyphfx.animation.schedule import ENTRY_SCALE, GONE, LEAVE, REVEAL, Schedule
from glyphfx.animation.text_animation import TextAnimation


class Stillness:
    """Two things no script knows: whether a paint `scrolls`, and when `other` changes begin and end."""

    def __init__(
        self,
        script: TextAnimation,
        schedule: Schedule,
        scrolls: bool,
        other: Sequence[tuple[float, float]] = (),
    ) -> None:
        actions = [step.action for step in script.steps]
        self._restless = scrolls or any(action.effect.kind == "running" for action in actions)
        entry = max((action.duration for action in actions if action.effect.kind == "appear"), default=0)
        changes = set(other)
        for row in schedule.times.tolist():
            changes |= {(row[REVEAL], row[REVEAL] + entry * row[ENTRY_SCALE]), (row[LEAVE], row[GONE])}
        self._begins, self._ends = (sorted(change[side] for change in changes) for side in (0, 1))

    def key(self, time: float) -> Hashable:
        """Two times with equal keys have the same picture."""
        begun = bisect_right(self._begins, time)
        return time if self._restless or begun != bisect_right(self._ends, time) else (begun,)
