"""Everything that a text does over time, worked out once and only when asked for."""

import itertools
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from glyphfx.animation.pace import Pace, typing_pace
from glyphfx.animation.passages import Passages, regrouped
from glyphfx.animation.path import Path
from glyphfx.animation.playback import REST, Playback, hold, seamless
from glyphfx.animation.program import SHORT, Program, Step, TextEffects, find_effects, shared_program
from glyphfx.animation.rest_pose import Column, Rows, at_rest
from glyphfx.animation.schedule import GONE, REVEAL, Schedule, Timeline, from_the_start, snap
from glyphfx.animation.text_path import TextPath
from glyphfx.animation.timed_text import TimedText, shared_timed_text, timed_text
from glyphfx.animation.units import Units, find_units
from glyphfx.digest import digest
from glyphfx.layout.hits import lines_of
from glyphfx.layout.layout import Layout
from glyphfx.layout.stand_ins import with_stand_ins
from glyphfx.lazy import lazy
from glyphfx.markup.document import Document, EffectKind
from glyphfx.native.records.animation import Op
from glyphfx.style.style import Style
from glyphfx.style.typing import Typing

_AT_ONCE, _NO_EFFECTS = Typing(by="all"), TextEffects()
_serials = itertools.count()
_MOVING_SHARE = 0.75
"""The most of a fitted title's time that goes on its entrance and exit."""


class TextAnimation:
    """`still` says that the pose is the layout at every time from 0 on, unless a schedule is given."""

    cached_batch: Any = None
    """The last `AnimationBatch` that held only this text, with its key. `pose.py` keeps it."""
    path: TextPath | None = None
    """What its poses are bent along as they are drawn."""

    def __init__(
        self, document: Document, layout: Layout, style: Style, seed: int = 0, page: int | None = None
    ) -> None:
        """With `page`, only that one ever shows."""
        self.document, self.layout, self.style, self.seed, self.page = document, layout, style, seed, page
        self.serial = next(_serials)
        """Unlike its address, no later animation has it."""
        self._typing = style.typing
        if document.cues and self._typing is None and any(cue.kind != "event" for cue in document.cues):
            self._typing = Typing()
        tagged, turned = bool(document.effects), False
        for form in document.formats:
            tagged, turned = tagged or form.look.effects != "", turned or form.angle != 0
        self.steps, self._curves = find_effects(document, layout, style) if tagged else _NO_EFFECTS
        self.still = not (self.steps or self._typing or layout.page_count > 1 or turned)

    def on_page(self, page: int | None) -> "TextAnimation":
        other = TextAnimation(self.document, self.layout, self.style, self.seed, page)
        return other.along(self.path.path) if self.path else other

    def along(self, path: Path) -> "TextAnimation":
        """Puts it on a path, before anything has been asked of it."""
        self.path, self.still = TextPath(path, self.layout, self.style.align), False
        return self

    def followed_by(self, step: Step) -> "TextAnimation":
        """Another of the same text, with one more effect after all of its own."""
        other = self.on_page(self.page)
        other.steps, other.still = (*self.steps, step), False
        return other

    @lazy
    def program(self) -> Program:
        effects, whole = tuple([s.bound for s in self.steps]), tuple([s.rows is None for s in self.steps])
        return shared_program(effects, whole, self.style.intensity, self.style.pixel)

    @lazy
    def sprites_key(self) -> int:
        """A digest of the images that mattes can take as their patterns."""
        return digest(*self.style.sprites.items()) if self.style.sprites else 0

    @lazy
    def rest(self) -> tuple[Column, Column]:
        """The `RestPose` table, and the corners."""
        return at_rest(self.layout.chars, self.seed, self._curves, self.layout.vertical)

    @property
    def table(self) -> Column:
        return self.rest[0]

    def timed_by(self, schedule: Schedule | None) -> TimedText:
        """None is its own schedule."""
        if schedule is None:
            return self.timed
        if (timed := self._timed_by.get(schedule)) is None:
            timed = self._timed_by[schedule] = timed_text(self, schedule)
        return timed

    @lazy
    def timed(self) -> TimedText:
        return shared_timed_text(self) if self.is_generic else timed_text(self, self.schedule)

    @lazy
    def is_generic(self) -> bool:
        """Whether it is short, and its poses follow from just its program, seed and characters' boxes."""
        for bound, rows, _ in self.steps:
            if bound.grouped or rows is not None:
                return False
        layout = self.layout
        return len(layout.chars) <= SHORT and not (self._curves or layout.joined) and self._shows_at_once()

    @lazy
    def _timed_by(self) -> WeakKeyDictionary[Schedule, TimedText]:
        return WeakKeyDictionary()

    @lazy
    def swappable(self) -> Layout:
        """The layout, with stand-ins for the glyphs that effects swap."""
        if not self.program.swapping:
            return self.layout
        letters = np.full(len(self.layout.chars), None)
        for bound, rows, _ in map(self.steps.__getitem__, self.program.swapping):
            letters[slice(None) if rows is None else rows] = bound.letters
        return with_stand_ins(self.layout, self.document, letters.tolist())

    def units(self, number: int) -> Units:
        """How one of `steps` groups its characters."""
        if number not in self._units:
            self._units[number] = find_units(self.steps[number], self.document, self.layout, self.table)
        return self._units[number]

    def offsets(self, number: int) -> Column:
        """The seconds from the reveal of each of a step's characters, or its leaving, to its transition."""
        units, appears = self.units(number), self.steps[number].bound.effect.kind == "appear"
        return units.offsets - self._leads[units.rows] if appears else units.offsets

    @lazy
    def pace(self) -> Pace:
        """When a `Typewriter` types each character."""
        return self._pace(self._typing or Typing())

    @lazy
    def schedule(self) -> Schedule:
        """The schedule of a `TimeSample` that has none of its own."""
        if self._shows_at_once():
            return from_the_start(self.layout)
        timeline = self._entrance()
        if self._typing and self._typing.hide_at is not None:
            timeline.hide(self._typing.hide_at, self._typing)
        return timeline.schedule()

    @lazy
    def still_schedule(self) -> Schedule:
        """A schedule that at time 0 shows the first page, or its one, with its appearances over."""
        timeline, lines = self.timeline(), lines_of(self.layout, self.page or 0)
        timeline.finish(lines[0].first, lines[-1].stop, 0)
        return timeline.schedule()

    @lazy
    def duration(self) -> float:
        """Seconds until the last reveal or timed exit has finished."""
        if self.still:
            return 0.0
        ends = np.concatenate([self.schedule.times[:, REVEAL] + self.entries, self._ends(self.schedule)])
        return snap(float(ends.max(initial=0, where=np.isfinite(ends))))

    def timeline(self) -> Timeline:
        return Timeline(self.layout, self.entries, self._exits, self._together("hide"))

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

    @lazy
    def moves_chars(self) -> bool:
        """Whether a character ever leaves its place, as none does under `{fade}` or plain typing."""
        moving = (step.bound.moves(self.style.intensity, self.style.pixel) for step in self.steps)
        return any(moving) or bool(np.count_nonzero(self.layout.chars["angle"]))

    @lazy
    def outputs(self) -> set[Op]:
        """All that its effects can do to characters. One that has no trace can do anything."""
        codes = [step.bound.code(self.style.intensity, self.style.pixel) for step in self.steps]
        return {op for code in codes for op in (code.outputs if code else Op)}

    @lazy
    def entries(self) -> Column:
        """The seconds from each character's reveal until its appearances are over."""
        return self._longest("appear")

    @lazy
    def _exits(self) -> Column:
        return self._longest("hide")

    @lazy
    def _units(self) -> dict[int, Units]:
        return {}

    @lazy
    def _leads(self) -> Column:
        """The seconds from when each character is due until its first appearance reveals it."""
        seconds = np.full(len(self.layout.chars), np.inf)
        for number, step, where in self._steps_of("appear"):
            seconds[where] = np.minimum(
                seconds[where], self.units(number).offsets if step.bound.grouped else 0
            )
        return np.where(np.isinf(seconds), 0, seconds)

    def _steps_of(self, kind: EffectKind) -> list[tuple[int, Step, Rows]]:
        return [
            (number, step, slice(None) if step.rows is None else step.rows)
            for number, step in enumerate(self.steps)
            if step.bound.effect.kind == kind
        ]

    def _longest(self, kind: EffectKind) -> Column:
        seconds = np.zeros(len(self.layout.chars))
        for number, (bound, _, _), where in self._steps_of(kind):
            ends = bound.duration + self.offsets(number) if bound.grouped else bound.duration
            seconds[where] = np.maximum(seconds[where], ends)
        return seconds

    def _together(self, kind: EffectKind) -> Column | None:
        """As in `Units`, for all the steps of a kind. None if none has units, a delay or a stagger."""
        together = None
        for number, (bound, _, _) in enumerate(self.steps):
            if bound.grouped and bound.effect.kind == kind:
                together = np.zeros(len(self.layout.chars), bool) if together is None else together
                together[self.units(number).rows] |= self.units(number).together
        return together

    def _pace(self, typing: Typing) -> Pace:
        pace, together = typing_pace(self.document, self.layout, typing), self._together("appear")
        pace = pace if together is None else regrouped(pace, together, self._leads)
        return pace if self.page is None else pace.of_page(self.page)

    def _ends(self, schedule: Schedule) -> Column:
        """When each character is last seen."""
        ends = schedule.times[:, GONE].copy()
        for number, (bound, _, _), where in self._steps_of("running"):
            if bound.effect.lifetime:
                reveals = schedule.times[where, REVEAL]
                reveals = self.units(number).earliest(reveals) if bound.grouped else reveals
                ends[where] = np.minimum(ends[where], reveals + bound.effect.lifetime(**bound.values))
        return ends

    def _shows_at_once(self) -> bool:
        return not (self._typing or self.layout.page_count > 1 or self._together("appear") is not None)

    def _entrance(self) -> Timeline:
        """A timeline that reveals the whole text, with a fixed pause for each wait."""
        timeline = self.timeline()
        if self._shows_at_once():
            timeline.reveals[:] = 0
            return timeline
        passages = Passages(self.pace if self._typing else self._pace(_AT_ONCE), timeline)
        while not passages.last:
            count = passages.passage.stop - passages.passage.first
            passages.resume(passages.end + (self._typing.input_pause if self._typing else hold(count, 0)))
        return timeline
