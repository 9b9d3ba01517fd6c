"""What moves on a page: the style's effects and typing, and the effects of its words' looks."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from glyphfx.animation.bound_effect import bind_tag
from glyphfx.animation.pace import group_starts
from glyphfx.animation.pose import TimeSample
from glyphfx.animation.registry import known_effects
from glyphfx.animation.schedule import ENTRY_SCALE, EXIT_SCALE, LEAVE, REVEAL, Schedule
from glyphfx.animation.stillness import Stillness
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.captions.emphasis import Emphasis, States
from glyphfx.captions.emphasis_effect import CharStates, emphasis_step
from glyphfx.captions.paging import Page
from glyphfx.errors import MarkupError, StyleError
from glyphfx.layout.columns import Floats
from glyphfx.layout.layout import Layout
from glyphfx.markup.document import Document, EffectKind, EffectTag
from glyphfx.markup.parser import parse_effects
from glyphfx.style.image_cache import image_cache
from glyphfx.style.style import Style
from glyphfx.style.tracks import Variants

_Playing = tuple[tuple[int, int, EffectKind], ...]
"""Each word, state and kind for which a look's effects are in force."""


class Phase(NamedTuple):
    """A page's animation for as long as the same effects are in force."""

    own: TextAnimation
    """Without the words' scale and opacity."""
    sides: Sequence[TextAnimation]
    """With them: ahead of a sweep's edge, and behind it. There are none where nothing moves."""
    schedule: Schedule
    stillness: Stillness

    def sample(self, time: float, behind: bool = True) -> TimeSample | None:
        return TimeSample(self.sides[behind], time, self.schedule) if self.sides else None


@image_cache(64)
def look_effects(effects: str, style: Style) -> tuple[EffectTag, ...]:
    """The tags of `WordLook.effects`. A fault in one raises."""
    try:
        for tag in (tags := parse_effects(effects, known := known_effects(style))):
            bind_tag(tag, effects, known, style)
    except (MarkupError, StyleError) as error:
        reason = error.reason if isinstance(error, MarkupError) else str(error)
        raise StyleError(f"WordLook.effects: {reason.removeprefix('Style.effects: ')}") from None
    return tags


@image_cache(8)
def _untyped(style: Style) -> tuple[Style, Style]:
    """Without its typing; and typed in no time, but hidden as it would be."""
    if not (typing := style.typing):
        return style, style
    instant = typing.replace(cps=1e9, start=0, hide_at=None, clause_pause=0, sentence_pause=0)
    return style.replace(typing=None), style.replace(
        typing=instant.replace(hide_cps=typing.hide_cps or typing.cps)
    )


class PageAnimation:
    """`firsts` has where each word starts in the document. Times count from the page's start."""

    def __init__(
        self,
        page: Page,
        document: Document,
        firsts: Sequence[int],
        layout: Layout,
        style: Style,
        emphasis: Emphasis,
        char_states: CharStates,
    ) -> None:
        self._page, self._document, self._firsts, self._layout = page, document, firsts, layout
        self._emphasis, self._char_states, self._typing = emphasis, char_states, style.typing
        self._style, instant = _untyped(style)
        self._tags = [
            [look_effects(look.effects, style) if look.effects else () for look in looks]
            for looks in emphasis.looks
        ]
        self._has_tags = any(map(any, self._tags))
        self._plain = TextAnimation(document, layout, self._style)
        typed = TextAnimation(document, layout, instant) if style.typing else self._plain
        self._schedule = typed.schedule_ending_at(page.end - page.start)
        if style.typing:
            self._schedule = self._following_speech()
        self._phases = Variants[Phase](len(layout.chars))

    def at(self, states: States) -> Phase:
        return self._phases.get(self._playing(states), self._make)

    def frame_key(self, time: float) -> Hashable:
        playing = self._playing(self._emphasis.states(time)) if self._has_tags else ()
        return playing, self._phases.get(playing, self._make).stillness.key(time)

    def _playing(self, states: States) -> _Playing:
        """An appearance or exit plays on when its look is over, so that a short word cannot cut it off."""
        found: list[tuple[int, int, EffectKind]] = []
        for word, state in enumerate(states.tolist() if self._has_tags else ()):
            had = [(each, tag.kind) for each in range(state + 1) for tag in self._tags[word][each]]
            appearing = [(word, each, kind) for each, kind in had if kind == "appear"]
            leaving = [(word, each, kind) for each, kind in had if kind == "hide"]
            found += [(word, state, "running")] if (state, "running") in had else []
            found += appearing[-1:] + leaving[:1]
        return tuple(found)

    def _make(self, playing: _Playing) -> Phase:
        animation, schedule = self._plain, self._schedule
        if playing:
            animation = TextAnimation(self._tagged(playing), self._layout, self._style)
            schedule = self._retimed(animation, playing)
        sides = [] if animation.still and not self._typing else [animation] * 2
        if self._emphasis.fades or self._emphasis.resizes:
            step = partial(emphasis_step, self._emphasis, self._layout, self._char_states)
            sides = [animation.followed_by(step(behind=True))] * 2
            if self._emphasis.fades and self._page.rules.sweep:
                sides[0] = animation.followed_by(step(behind=False))
        return Phase(animation, sides, schedule, Stillness(animation, schedule))

    def _tagged(self, playing: _Playing) -> Document:
        firsts, words = self._firsts, self._page.words
        tags = [
            tag._replace(start=firsts[word], stop=firsts[word] + len(words[word].text))
            for word, state, kind in playing
            for tag in self._tags[word][state]
            if tag.kind == kind
        ]
        effects = sorted([*self._document.effects, *tags], key=lambda tag: tag.start)
        return self._document._replace(effects=tuple(effects))

    def _retimed(self, animation: TextAnimation, playing: _Playing) -> Schedule:
        """A word's effects, and its age, count from when it took their look."""
        times, timeline, exits = self._schedule.times.copy(), animation.timeline(), []
        for word, state, kind in playing:
            rows = np.flatnonzero(self._layout.chars["word"] == word)
            since = max(float(self._emphasis.edges[word, state - 1]), 0) if state else 0
            if kind == "appear":
                typed = times[rows, REVEAL] if self._typing else 0
                times[rows, REVEAL] = np.maximum(since + animation.schedule.times[rows, REVEAL], typed)
                times[rows, ENTRY_SCALE] = 1
            elif kind == "hide":
                times[rows, EXIT_SCALE] = 1
                exits.append((rows, since))
            else:
                arrived = rows[
                    times[rows, REVEAL] + animation.entries[rows] * times[rows, ENTRY_SCALE] <= since
                ]
                times[arrived, REVEAL], times[arrived, ENTRY_SCALE] = since, 0
        timeline.restore(times)
        for rows, since in exits:
            timeline.leave(rows, since)
        return timeline.schedule()

    def _following_speech(self) -> Schedule:
        """Each character is typed as it is spoken, or with the first of its word or line."""
        assert self._typing
        chars, animation = self._layout.chars, self._plain
        spoken = np.zeros(len(chars))
        for word, offset in zip(self._page.words, self._firsts, strict=True):
            for first, stop, start, end, at_once in word.syllables:
                low, high = chars["offset"].searchsorted(
                    [offset + max(first, 0), offset + min(stop, len(word.text))]
                )
                spoken[low:high] = np.linspace(start, start if at_once else end, high - low, endpoint=False)
                spoken[low:high] -= self._page.start
        leads = group_starts(self._layout, self._typing.by)
        due: Floats = np.maximum.accumulate(np.where(leads & (self._typing.by != "all"), spoken, 0))
        for number, step in enumerate(animation.steps):
            if step.bound.effect.kind == "appear" and step.bound.per != "char":
                units = animation.units(number)
                due[units.rows] = units.earliest(due[units.rows])
        times = self._schedule.times.copy()
        times[:, REVEAL] = np.minimum(due + animation.schedule.times[:, REVEAL], times[:, LEAVE])
        return Schedule(times, self._layout)
