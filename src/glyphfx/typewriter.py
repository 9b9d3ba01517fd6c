"""A text's clock and input, for a game's loop."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from glyphfx.animation.passages import Passages
from glyphfx.animation.pose import TimeSample
from glyphfx.animation.progress import Event, Phase, Progress, progress_at
from glyphfx.animation.saved_state import from_state, to_state
from glyphfx.animation.schedule import Schedule, snap
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.drawable import Drawable
from glyphfx.errors import StyleError
from glyphfx.geometry import Anchors, PixelBox, Point
from glyphfx.renderable import Renderable
from glyphfx.style.value import checked, whole
from glyphfx.text import Text
from glyphfx.times import reached

_FROM_STATE = (
    "_animation", "_pace", "_speed", "_elapsed", "_time", "_timeline", "_schedule", "_passages",
    "_events", "_shown", "_done", "_fired", "_announced", "_phase", "_phase_ends",
)  # fmt: skip


class Typewriter(Renderable):
    """Types a text as `update` is called, and waits at each `<waitinput>` and at each page's end.

    Drawn with no time, it shows what it has typed; with one, it is its text at that time.
    """

    _phase: Phase
    _phase_ends: float
    """When the passage will have been typed, or the exit will have finished."""
    _fired: int
    _announced: frozenset[int]
    """These two are as in `Progress`."""

    def __init__(self, text: Text) -> None:
        if not isinstance(text, Text):
            raise StyleError(f"a Typewriter takes a Text, got {type(text).__name__}")
        self.text = text
        self._animation, self._pace = text.animation, text.animation.pace
        self._speed = 1.0
        self.restart()

    def restart(self) -> None:
        """Go back to time 0. The speed stays."""
        self._elapsed = self._time = 0.0
        self._timeline = self._animation.timeline()
        self._schedule: Schedule | None = None
        self._events: list[Event] = []
        self._shown, self._done = self._pace.passages[0].first, False
        self._fired, self._announced = 0, frozenset()
        self._passages = Passages(self._pace, self._timeline, self._speed)
        self._start_passage()

    def update(self, dt: float) -> list[Event]:
        """Let `dt` seconds pass. Each event is returned once, in order."""
        if not _is_non_negative(dt):
            raise StyleError(f"Typewriter.update: expected seconds, at least 0, got {dt!r}")
        self._elapsed += float(dt)
        now, hide_at = snap(self._elapsed), self._pace.typing.hide_at
        if hide_at is not None and self._time <= hide_at and reached(now, hide_at):
            self._run_to(hide_at)
            self.hide()
        self._run_to(now)
        events, self._events = self._events, []
        return events

    def skip(self) -> None:
        """Show everything up to the next wait. Named events on the way come with the next `update`."""
        if self._phase == "typing":
            self._passages.skip(self._time)
            self._schedule, self._shown, self._phase_ends = None, self._passages.passage.stop, self._time
            self._run_to(self._time)

    def resume(self) -> None:
        """Go on from a `<waitinput>`, or turn the page."""
        if self._phase == "waiting":
            self._fired -= len(self._passages.passage.events)
            self._passages.resume(self._time)
            self._start_passage()

    def hide(self) -> None:
        """Stop typing, and play the exit."""
        if self._phase not in ("hiding", "hidden"):
            self._phase_ends = self._timeline.hide(self._time, self._pace.typing)
            self._phase, self._schedule = "hiding", None
            self._run_to(self._time)

    def advance(self) -> None:
        """What a key press should do: skip while typing, resume while waiting, hide when done."""
        if self._phase == "typing":
            self.skip()
        elif self._phase == "waiting":
            self.resume()
        else:
            self.hide()

    def seek(self, index: int) -> None:
        """Go to where `index` characters have been typed, with no events for what lies before that."""
        passages = self._pace.passages
        index = checked("Typewriter.seek", whole(passages[0].first, passages[-1].stop), index)
        self._take(progress_at(self._animation, index, self._elapsed, self._speed))

    def state(self) -> dict[str, Any]:
        """Where it has got to, as plain JSON data for `restore`."""
        progress = Progress(
            time=self._elapsed,
            speed=self._speed,
            phase=self._phase,
            done=self._done,
            passage=self._passages.number,
            shown=self._shown,
            fired=self._fired,
            origin=self._passages.origin,
            times=self._timeline.schedule().times,
            queued=tuple(self._events),
            announced=self._announced,
        )
        return to_state(self._animation, progress)

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from a `state()` of the same text, in any style and box. After an error it is as it was."""
        self._take(from_state(self._animation, state))

    @property
    def speed(self) -> float:
        """Multiplies the pace of typing and its pauses, and 0 halts it. Effects keep their own time."""
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        if not _is_non_negative(speed):
            raise StyleError(f"Typewriter.speed: expected a number, at least 0, got {speed!r}")
        if speed != self._speed:
            self._speed, typing = float(speed), self._phase == "typing"
            self._passages.change_speed(self._speed, self._time, self._shown if typing else None)
            if typing:
                self._schedule, self._phase_ends = None, snap(self._passages.end)

    @property
    def time(self) -> float:
        return self._time

    @property
    def shown(self) -> int:
        """How many characters have been typed, with spaces and earlier pages."""
        return self._shown

    @property
    def page(self) -> int:
        """Counted from 0."""
        layout, first = self._animation.layout, self._passages.page_first
        return layout.lines[layout.chars["line"][first]].page if len(layout.chars) else 0

    @property
    def waiting(self) -> bool:
        return self._phase == "waiting"

    @property
    def done(self) -> bool:
        """The whole text has been typed."""
        return self._done

    @property
    def hidden(self) -> bool:
        """The exit has finished."""
        return self._phase == "hidden"

    @property
    def caret(self) -> Point:
        """The point on the baseline where typing has got to, in the layout box."""
        return self.text.hits_at(self._time).pen(self._passages.page_first, self._shown)

    def sample(self) -> TimeSample:
        if self._schedule is None:
            self._schedule = self._timeline.schedule()
        return TimeSample(self._animation, self._time, self._schedule)

    @property
    def anchors(self) -> Anchors:
        return self.text.anchors

    @property
    def ink_box(self) -> PixelBox:
        return self.text.ink_box

    @property
    def moves(self) -> bool:
        return self.text.moves

    @property
    def duration(self) -> float:
        return self.text.duration

    @property
    def has_exit(self) -> bool:
        return self.text.has_exit

    def playback(self) -> Drawable:
        return self.text.playback()

    def ending_at(self, end: float) -> Drawable:
        return self.text.ending_at(end)

    def input_files(self) -> Iterable[Path]:
        return self.text.input_files()

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        if t is None:
            self.text.record_by(self.sample().schedule, recording, placement, self._time)
        else:
            self.text.record(recording, placement, t)

    def link_at(self, x: float, y: float) -> str | None:
        """The value of the `<link>` at a point of the layout box, if it has been typed and is not leaving."""
        char = self.text.char_at(x, y, self.page, t=self._time)
        if char is None or self._phase in ("hiding", "hidden"):
            return None
        if not reached(self._time, self._timeline.reveals[char]):
            return None
        return self.text.link_at(x, y, self.page, t=self._time)

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Its text and any attributes of a subclass, and its state."""
        return {name: value for name, value in vars(self).items() if name not in _FROM_STATE}, self.state()

    def __setstate__(self, pickled: tuple[dict[str, Any], dict[str, Any]]) -> None:
        vars(self).update(pickled[0])
        self._animation, self._pace = self.text.animation, self.text.animation.pace
        self.restore(pickled[1])

    def _take(self, progress: Progress) -> None:
        self._elapsed, self._time, self._speed = progress.time, snap(progress.time), progress.speed
        self._phase, self._done, self._shown = progress.phase, progress.done, progress.shown
        self._fired, self._announced, self._events = progress.fired, progress.announced, [*progress.queued]
        self._timeline, self._schedule, typing = self._animation.timeline(), None, progress.phase == "typing"
        self._passages = Passages(self._pace, self._timeline, self._speed)
        self._passages.jump(progress.passage, progress.origin, self._shown if typing else None)
        self._timeline.restore(progress.times, self._pace.typed(self._shown))
        self._phase_ends = snap(self._passages.end) if typing else self._timeline.departure(self._time)
        self._run_to(self._time)

    def _start_passage(self) -> None:
        self._phase, self._phase_ends, self._schedule = "typing", snap(self._passages.end), None
        self._run_to(self._time)

    def _run_to(self, now: float) -> None:
        """Moves the clock, and queues the events that fall due on the way."""
        self._time, passages = now, self._passages
        if self._phase == "typing":
            named = passages.passage.events
            while self._fired < len(named):
                if not reached(now, time := snap(passages.time_of((event := named[self._fired]).clock))):
                    break
                self._fired += 1
                self._type_up_to(event.before, math.inf)
                self._events.append(Event("event", time, event.cue.name, event.cue.args, index=event.before))
            self._type_up_to(stop := passages.passage.stop, now)
            if reached(now, self._phase_ends) and self._shown == stop and self._fired >= len(named):
                self._done = passages.last
                self._enter("done" if self._done else "waiting")
        elif self._phase == "hiding" and reached(now, self._phase_ends):
            self._enter("hidden")

    def _enter(self, phase: Literal["waiting", "done", "hidden"]) -> None:
        self._phase = phase
        self._events.append(Event(phase, self._phase_ends, index=self._shown))

    def _type_up_to(self, stop: int, now: float) -> None:
        """Types the characters that are due by `now`, until there are `stop` of them."""
        reveals, order = self._timeline.reveals, self._pace.order
        text, chars = self._animation.document.text, self._animation.layout.chars
        while self._shown < stop:
            index = self._shown if order is None else order.item(self._shown)
            if not reached(now, time := reveals.item(index)):
                break
            self._shown += 1
            if not chars["blank"][index] and index not in self._announced:
                start, *end = chars["offset"][index : index + 2].tolist()
                self._events.append(
                    Event("char", time, char=text[start : end[0] if end else None], index=index)
                )


def _is_non_negative(value: Any) -> bool:
    try:
        return bool(0 <= value < math.inf)
    except TypeError:
        return False
