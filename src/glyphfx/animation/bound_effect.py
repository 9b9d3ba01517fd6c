"""An effect bound to the checked arguments of a tag."""

import warnings
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from glyphfx.animation.bounds import MotionBounds
from glyphfx.animation.chars import CharsSubset
from glyphfx.animation.parameters import EffectLength
from glyphfx.animation.registry import Effect, known_effects
from glyphfx.animation.rest_pose import RestPose
from glyphfx.errors import GlyphfxWarning, MarkupError, did_you_mean
from glyphfx.markup.document import Document, EffectTag
from glyphfx.markup.parser import parse
from glyphfx.style.easing import easing, extremes
from glyphfx.style.style import Style


class BoundEffect:
    """Tags that are written alike share one `BoundEffect`, so that their texts can share a batch."""

    def __init__(self, effect: Effect, values: dict[str, Any]) -> None:
        self.effect = effect
        self.values = {name: values[name] for name in effect.argument_names}
        timed = effect.kind != "running"
        self.duration: float = max(values["d"], 0) if timed else 0
        self.easing: str = values["ease"] if timed else "linear"
        self.ease = easing(self.easing)

    def arguments(self, rest: RestPose, intensity: float, pixel: bool) -> dict[str, Any]:
        """The effect function's keyword arguments, with lengths in pixels."""
        least = _min_distance(intensity, pixel)
        return {
            name: value.pixels(rest.size, least) if isinstance(value, EffectLength) else value
            for name, value in self.values.items()
        }

    def apply(self, chars: CharsSubset, arguments: dict[str, Any]) -> None:
        effect = self.effect
        if not isinstance(effect.reach, EffectLength):
            effect.function(chars, **arguments)
            chars.write_back()
            return
        before, shown = chars.points.copy(), chars.opacity > 0
        effect.function(chars, **arguments)
        chars.clamp(shown)
        chars.write_back()
        if not effect.warned:
            self._check_reach(chars, np.abs((chars.points - before).view(float)), effect.reach)

    def extend(self, bounds: MotionBounds) -> None:
        """Grow `bounds` by all the motion that this effect can make."""
        if isinstance(reach := self.effect.reach, EffectLength):
            bounds.grow(reach.pixels(bounds.rest.size, _min_distance(bounds.intensity, bounds.pixel)))
        elif reach:
            bounds.progress = extremes(self.easing)
            reach(bounds, **self.arguments(bounds.rest, bounds.intensity, bounds.pixel))

    def _check_reach(self, chars: CharsSubset, moved: Any, reach: EffectLength) -> None:
        allowed = reach.amount * chars.intensity * (chars.size if reach.em else np.ones(len(chars)))
        allowed = np.maximum(allowed, 1) + 0.5 if chars.pixel else allowed + 1e-6
        within = moved <= allowed[:, None]
        if within.all() or not (over := ~within.all(axis=1) & (chars.opacity > 0)).any():
            return
        for effects in known_effects().values():  # one warning serves <name>, {name} and {#name}
            if (sibling := effects.get(self.effect.name)) and sibling.function is self.effect.function:
                sibling.warned = True
        self.effect.warned = True
        furthest = (moved[over].max(axis=1) / chars.size[over]).max() / (chars.intensity or 1)
        warnings.warn(
            f"{self.effect.tag} moved a character {furthest:.3g} em, past its reach of {reach.amount:g} "
            f"{'em' if reach.em else 'px'}, so pictures may cut it off; raise it with @effect(..., reach=)",
            GlyphfxWarning,
            stacklevel=2,
        )


def bind_tag(tag: EffectTag, markup: str) -> BoundEffect:
    effect = known_effects()[tag.kind][tag.name]
    try:
        return bind(effect, tag.arguments)
    except ValueError as error:
        raise MarkupError(f"{effect.tag}: {error}", markup, tag.position) from None


def check_markup(
    markup: str, style: Style, values: Mapping[str, object]
) -> tuple[Document, list[MarkupError]]:
    """Parse on past every fault, and give them all in order, with those in effects' arguments."""
    faults: list[MarkupError] = []
    document = parse(markup, style, values=values, effects=known_effects(), on_fault=faults.append)
    for tag in document.effects:
        try:
            bind_tag(tag, markup)
        except MarkupError as fault:
            faults.append(fault)
    return document, sorted(faults, key=lambda fault: fault.position)


@lru_cache(maxsize=1024)
def bind(effect: Effect, arguments: tuple[tuple[str, str, str], ...]) -> BoundEffect:
    """Raises `ValueError` for an unknown parameter or a bad value."""
    parameters = {name.lower(): parameter for name, parameter in effect.parameters.items()}
    values = {}
    for name, operator, written in arguments:
        name = name.lower() or next(iter(parameters), "")  # <wave=2> gives the first
        if (parameter := parameters.get(name)) is None:
            hint = did_you_mean(name, parameters) or f"; it takes {', '.join(parameters) or 'none'}"
            raise ValueError(f"there is no parameter {name!r}{hint}")
        if parameter.name in values:
            raise ValueError(f"{name} is given twice")
        try:
            values[parameter.name] = parameter.read(operator, written, multiplies=effect.built_in)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    return BoundEffect(effect, {each.name: each.initial() for each in parameters.values()} | values)


def _min_distance(intensity: float, pixel: bool) -> float:
    """Pixel art moves by at least one pixel, so that no effect rounds away."""
    return 1 / intensity if pixel and intensity else 0
