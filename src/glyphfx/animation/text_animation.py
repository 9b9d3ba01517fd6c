"""Everything that a text does over time, worked out once and only when asked for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.bounds import MotionBounds
from glyphfx.animation.pace import Pace, typing_pace
from glyphfx.animation.playback import REST, Playback, hold, seamless
from glyphfx.animation.program import Program, Span, Step, find_spans, order_steps, shared_program
from glyphfx.animation.rest_pose import Column, RestPose, rest_table
from glyphfx.animation.schedule import GONE, REVEAL, Schedule, Timeline, snap
from glyphfx.layout.layout import Layout
from glyphfx.lazy import lazy
from glyphfx.markup.document import Document, EffectKind
from glyphfx.style.style import Style
from glyphfx.style.typing import Typing

_AT_ONCE = Typing(by="all")
_MOVING_SHARE = 0.75
"""The most of a fitted title's time that goes on its entrance and exit."""


class TextAnimation:
    """`still` says that the pose is the layout at every time from 0 on, unless a schedule is given."""

    cached_batch: Any = None
    """The last `AnimationBatch` that held only this text, with its key. `pose.py` keeps it."""

    def __init__(self, document: Document, layout: Layout, style: Style, seed: int = 0) -> None:
        self.document, self.layout, self.style, self.seed = document, layout, style, seed
        self._spans: list[Span] = []
        self._typing = style.typing
        if document.cues and self._typing is None and any(cue.kind != "event" for cue in document.cues):
            self._typing = Typing()
        tagged = bool(document.effects)
        for form in document.formats:
            tagged = tagged or form.look.effects != ""
        if tagged:
            self._spans = find_spans(document, layout)
        self.still = not (
            (tagged and any(style.intensity or span.bound.effect.always_on for span in self._spans))
            or self._typing
            or layout.lines[-1].page
            or np.count_nonzero(layout.chars["angle"])
        )

    @lazy
    def steps(self) -> list[Step]:
        steps = order_steps(self._spans, len(self.layout.chars))
        return [step for step in steps if self.style.intensity or step.bound.effect.always_on]

    @lazy
    def program(self) -> Program:
        effects, whole = tuple(s.bound for s in self.steps), tuple(s.rows is None for s in self.steps)
        return shared_program(effects, whole, self.style.intensity, self.style.pixel)

    @lazy
    def table(self) -> Column:
        curves = [(span.first, span.stop) for span in self._spans if span.bound.effect.curve]
        return rest_table(self.layout.chars, self.seed, curves)

    @lazy
    def pace(self) -> Pace:
        """When a `Typewriter` types each character."""
        return typing_pace(self.document, self.layout, self._typing or Typing())

    @lazy
    def schedule(self) -> Schedule:
        """The schedule of a `TimeSample` that has none of its own."""
        timeline = self._entrance()
        if self._typing and self._typing.hide_at is not None:
            timeline.hide(self._typing.hide_at, self._typing)
        return timeline.schedule()

    @lazy
    def still_schedule(self) -> Schedule:
        """A schedule that at time 0 shows the first page with its appearances over."""
        timeline, lines = self.timeline(), self.layout.lines
        timeline.finish(0, next((line.first for line in lines if line.page), len(self.layout.chars)), 0)
        return timeline.schedule()

    @lazy
    def duration(self) -> float:
        """Seconds until the last reveal or timed exit has finished."""
        if self.still:
            return 0.0
        ends = np.concatenate([self.schedule.times[:, REVEAL] + self._entries, self._ends(self.schedule)])
        return snap(float(ends.max(initial=0, where=np.isfinite(ends))))

    def timeline(self) -> Timeline:
        return Timeline(self.layout, self._entries, self._exits)

    def playback(self) -> Playback:
        """Play to the end and hold; then leave, if there are exits, or else let the loops come round."""
        schedule, end = self.schedule, self.duration
        if self.still:
            return Playback(0.0, schedule)
        stays = (self.layout.chars["blank"] == 0) & np.isfinite(schedule.times[:, REVEAL])
        stays &= np.isinf(self._ends(schedule))
        if not stays.any():
            return Playback(snap(end + REST) if end else 0.0, schedule)
        hold_end = end + hold(int(stays.sum()), end - schedule.times[stays, REVEAL].min())
        if self._exits.any():
            timeline = self._entrance()
            gone = timeline.hide(hold_end, self._typing or _AT_ONCE)
            return Playback(snap(gone + REST), timeline.schedule())
        running = [step.bound for step in self.steps if step.bound.effect.kind == "running"]
        intensity = self.style.intensity
        periods = [b.effect.loop(**b.values | {"intensity": intensity}) for b in running if b.effect.loop]
        return Playback(seamless(periods, snap(hold_end) if end else 0.0), schedule)

    def schedule_ending_at(self, end: float) -> Schedule:
        """The text is gone at `end`. If that is too soon, its entrance and exit are sped up alike."""
        typing = self._typing or _AT_ONCE
        if typing.hide_at is not None and self.duration <= end:
            return self.schedule
        typing = typing if self._exits.any() else _AT_ONCE
        trial = self._entrance()
        arrival = trial.arrival()
        moving = trial.hide(arrival, typing)
        factor = min(max(end, 1e-9) * _MOVING_SHARE / moving, 1) if moving else 1
        timeline = self._entrance()
        timeline.hide(max(end, 0) / factor - (moving - arrival), typing)
        timeline.scale_time(factor)
        return timeline.schedule()

    def sweep(self, boxes: NDArray[np.float64]) -> NDArray[np.float64]:
        """Bounds on each character's ink box over all time, as one or more blocks of a row per character.

        A row is left, top, right and bottom, or NaN for no ink.
        """
        running = MotionBounds.at_rest(RestPose(self.table), boxes, self.style.intensity, self.style.pixel)
        running = self._extend(running, "running")
        # A character never appears and leaves at once, so those two do not add up.
        return np.concatenate(
            [
                each.boxes()
                for each in {running, self._extend(running, "appear"), self._extend(running, "hide")}
            ]
        )

    def _extend(self, bounds: MotionBounds, kind: EffectKind) -> MotionBounds:
        if not (steps := [s for s in self.steps if s.bound.effect.kind == kind and s.bound.effect.reach]):
            return bounds
        bounds = bounds.subset(None)
        for bound, rows in steps:
            bound.extend(subset := bounds if rows is None else bounds.subset(rows))
            if rows is not None:
                bounds.table[rows] = subset.table
        return bounds

    @lazy
    def _entries(self) -> Column:
        return self._longest("appear")

    @lazy
    def _exits(self) -> Column:
        return self._longest("hide")

    def _longest(self, kind: EffectKind) -> Column:
        seconds = np.zeros(len(self.layout.chars))
        for bound, rows in self.steps:
            if bound.effect.kind == kind:
                where = slice(None) if rows is None else rows
                seconds[where] = np.maximum(seconds[where], bound.duration)
        return seconds

    def _ends(self, schedule: Schedule) -> Column:
        """When each character is last seen."""
        ends = schedule.times[:, GONE].copy()
        for bound, rows in self.steps:
            if bound.effect.lifetime:
                where = slice(None) if rows is None else rows
                faded = schedule.times[where, REVEAL] + bound.effect.lifetime(**bound.values)
                ends[where] = np.minimum(ends[where], faded)
        return ends

    def _entrance(self) -> Timeline:
        """A timeline that reveals the whole text, with a fixed pause for each wait."""
        timeline = self.timeline()
        if not (self._typing or self.layout.lines[-1].page):
            timeline.reveals[:] = 0
            return timeline
        pace = self.pace if self._typing else typing_pace(self.document, self.layout, _AT_ONCE)
        now, page = pace.typing.start, 0
        for first, stop, opens, closes, _, turns in pace.passages:
            timeline.reveal(first, stop, now + (pace.due[first:stop] - opens))
            now += closes - opens + (pace.typing.input_pause if self._typing else hold(stop - first, 0))
            if turns:
                now, page = timeline.leave(slice(page, stop), now), stop
        return timeline
