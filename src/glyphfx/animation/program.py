"""Which effects apply to which characters, in what order."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glyphfx.animation.bound_effect import BoundEffect, bind_tag
from glyphfx.animation.registry import known_effects
from glyphfx.animation.rest_pose import Column
from glyphfx.animation.transforms import UNITS
from glyphfx.errors import MarkupError, StyleError
from glyphfx.layout.layout import Layout
from glyphfx.limits import EFFECT_COVER
from glyphfx.markup.document import Document, EffectKind, EffectTag
from glyphfx.markup.parser import parse_effects
from glyphfx.style.style import Style

_ORDER: dict[EffectKind, int] = {"running": 0, "appear": 1, "hide": 2}
SHORT = 32  # characters and tags; texts as short, such as damage numbers, mostly have the same steps


class Step(NamedTuple):
    """One call of an effect, for all the tags that are written alike and nested equally deep."""

    bound: BoundEffect
    rows: Column | None
    """The characters that the tags cover, sorted; None for the whole text."""
    opens: tuple[int, ...] = ()
    """The first character of each tag."""


class Program:
    """What texts must have in common to be posed as one batch. Equal programs are one object."""

    def __init__(
        self, effects: tuple[BoundEffect, ...], whole: tuple[bool, ...], intensity: float, pixel: bool
    ) -> None:
        self.effects, self.whole, self.intensity, self.pixel = effects, whole, intensity, pixel
        self.swapping = [number for number, bound in enumerate(effects) if bound.swaps(intensity, pixel)]
        """The effects that need stand-ins."""
        self.users_effects = [bound.effect for bound in effects if bound.effect.by_user]


shared_program = lru_cache(maxsize=256)(Program)


class Span(NamedTuple):
    bound: BoundEffect
    first: int
    stop: int
    default: bool
    """It comes from `Style.effects`."""


class TextEffects(NamedTuple):
    steps: tuple[Step, ...] = ()
    curves: tuple[tuple[int, int], ...] = ()
    """The first character and the stop of each tag that bends its text."""


_Tag = tuple[BoundEffect, int, int, bool]
"""As a `Span`, but over offsets in the text."""


def find_effects(document: Document, layout: Layout, style: Style) -> TextEffects:
    """From the tags of the markup and of its styles. A bad argument raises."""
    effects = known_effects(style)
    tags = [
        (bind_tag(tag, document.markup, effects, style), tag.start, tag.stop, False)
        for tag in document.effects
    ]
    tags += _defaults(document, style) if any(form.look.effects for form in document.formats) else ()
    offsets, units = layout.chars["offset"].data, layout.chars["unit"].data
    if len(offsets) + len(tags) > SHORT:
        return _effects_of(tags, offsets, units, style.intensity)
    return _shared_effects_of(tuple(tags), tuple(offsets), tuple(units), style.intensity)


def _effects_of(
    tags: Sequence[_Tag], offsets: Sequence[int], units: Sequence[int], intensity: float
) -> TextEffects:
    spans = _spans_of(tags, offsets, units)
    steps = [step for step in _in_order(spans, len(offsets)) if intensity or step.bound.effect.always_on]
    return TextEffects(tuple(steps), tuple([span[1:3] for span in spans if span.bound.effect.curve]))


_shared_effects_of = lru_cache(maxsize=256)(_effects_of)


def _spans_of(tags: Sequence[_Tag], offsets: Sequence[int], units: Sequence[int]) -> list[Span]:
    spans: list[Span] = []
    previous: dict[tuple[BoundEffect, bool], tuple[int, int]] = {}
    for bound, start, end, default in tags:
        if (low := bisect_left(offsets, start)) >= (high := bisect_left(offsets, end)):
            continue
        # Joined letters move as one, so a tag over some of them takes them all.
        first, stop = units[low], bisect_right(units, units[high - 1])
        written, taken = previous.get((bound, default), (0, 0))
        first = max(first, taken) if low >= written else first  # two tags in one word count once
        if first < stop:
            spans.append(Span(bound, first, stop, default))
            previous[bound, default] = high, stop
    EFFECT_COVER.check(sum([span.stop - span.first for span in spans]))
    return spans


def _in_order(spans: list[Span], count: int) -> list[Step]:
    """Smaller units come first, so that a word carries its letters' motion with it.

    For each, running effects come first, then appearances, then exits; within a kind, as their tags open.
    """
    ranges: dict[tuple[int, int, bool, BoundEffect], list[tuple[int, int]]] = {}
    open_spans: dict[tuple[int, bool], list[tuple[int, int]]] = {}
    for bound, first, stop, default in spans:
        order = _ORDER[bound.effect.kind]
        around = [(end, depth) for end, depth in open_spans.get((order, default), ()) if end > first]
        depth = around[-1][1] + 1 if around else 0
        open_spans[order, default] = [*around, (stop, depth)]
        ranges.setdefault((order, depth, default, bound), []).append((first, stop))

    steps: list[Step] = []
    tagged: dict[int, list[tuple[int, int]]] = {}
    for (order, _, default, bound), parts in sorted(
        ranges.items(), key=lambda item: (item[0][2], item[0][:2])
    ):
        rows = _rows(parts, tagged.get(order, []) if default else [], count)
        if not default:
            tagged.setdefault(order, []).extend(parts)
        if rows is None or len(rows):
            steps.append(Step(bound, rows, tuple([first for first, _ in parts])))
    return sorted(steps, key=lambda step: (UNITS.index(step.bound.per), _ORDER[step.bound.effect.kind]))


def _rows(parts: list[tuple[int, int]], left_out: list[tuple[int, int]], count: int) -> Column | None:
    """As in a `Step`."""
    if parts == [(0, count)] and not left_out:
        return None
    rows = np.concatenate([np.arange(*part) for part in parts])
    if left_out:
        kept = np.ones(count, bool)
        for first, stop in left_out:
            kept[first:stop] = False
        rows = rows[kept[rows]]
    return None if len(rows) == count else rows


def _defaults(document: Document, style: Style) -> Iterator[_Tag]:
    """`Style.effects`, over each sequence of runs that agree on them. A look's own `tags` come first."""
    runs: list[tuple[Style, int]] = []
    for start, form in zip(document.starts, document.formats, strict=True):
        if not runs or (runs[-1][0].effects, runs[-1][0].tags) != (form.look.effects, form.look.tags):
            runs.append((form.look, start))
    stops = [start for _, start in runs[1:]] + [len(document.text)]
    for (look, start), stop in zip(runs, stops, strict=True):
        try:
            for tag in default_tags(look.effects, (*look.tags, *style.tags)) if look.effects else ():
                yield bind_tag(tag, look.effects, known_effects(look, style), style), start, stop, True
        except MarkupError as error:
            raise StyleError(f"Style.effects: {error.reason}") from None


@lru_cache(maxsize=256)
def default_tags(effects: str, own: tuple[str, ...]) -> tuple[EffectTag, ...]:
    """`own` has the names of the styles' tags."""
    return parse_effects(
        effects, {kind: {*names, *map(str.lower, own)} for kind, names in known_effects().items()}
    )
