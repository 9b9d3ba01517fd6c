"""The words' scale and opacity as an effect, which runs after all others."""

from collections.abc import Callable
from functools import partial

import numpy as np

from glyphfx.animation.bound_effect import BoundEffect
from glyphfx.animation.chars import Chars
from glyphfx.animation.program import Step
from glyphfx.animation.registry import Effect
from glyphfx.captions.emphasis import Emphasis, States
from glyphfx.layout.layout import Layout

CharStates = Callable[[float, bool], States]
"""Each character's state at a time, behind a sweep's edge or ahead of it."""


def emphasis_step(emphasis: Emphasis, layout: Layout, char_states: CharStates, behind: bool) -> Step:
    apply = partial(_emphasize, emphasis, layout, char_states, behind)
    effect = Effect("emphasis", "running", "", {}, apply, (), "arrays", always_on=True)
    return Step(BoundEffect(effect, {}), None)


def _emphasize(
    emphasis: Emphasis, layout: Layout, char_states: CharStates, behind: bool, chars: Chars
) -> None:
    """`chars` has what is in view of the page once for each of its draws, whose times may differ."""
    rows = _own_rows(chars.index, layout) if layout.joined and emphasis.fades else chars.index
    words, growth, opacity = layout.chars["word"][rows], np.zeros(len(rows)), np.ones(len(rows))
    for time in (times := set(chars.time.tolist())):
        now = chars.time == time if len(times) > 1 else slice(None)
        if emphasis.resizes:
            growth[now] = emphasis.scales(time)[words[now]] - 1
        if emphasis.fades:
            opacity[now] = emphasis.opacities[words[now], char_states(time, behind)[rows[now]]]
    if emphasis.resizes:
        chars.points += (chars.points - emphasis.boxes.centers[words, None]) * growth[:, None]
    if emphasis.fades:
        chars.fade(opacity)


def _own_rows(firsts: States, layout: Layout) -> States:
    """Joined letters all have the index of the first, but a sweep tells them apart."""
    places = np.arange(len(firsts))
    since_first = places - np.maximum.accumulate(np.where(np.diff(firsts, prepend=-1), places, 0))
    rows: States = firsts + since_first % np.bincount(layout.chars["unit"])[firsts]
    return rows
