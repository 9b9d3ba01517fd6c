"""An effect with its arguments checked."""

import warnings
from functools import lru_cache
from typing import Any

import numpy as np

from glyphfx.animation.cast import Cast
from glyphfx.animation.easing import EASINGS, extremes
from glyphfx.animation.parameters import Distance
from glyphfx.animation.part import Part
from glyphfx.animation.reach import Reach
from glyphfx.animation.registry import Effect, known_effects
from glyphfx.errors import GlyphfxWarning, MarkupError, did_you_mean
from glyphfx.markup.document import EffectTag


class Action:
    """Tags that are written alike share one, and so their texts can share a batch."""

    def __init__(self, effect: Effect, values: dict[str, Any]) -> None:
        self.effect = effect
        self.values = {name: values[name] for name in effect.takes}
        timed = effect.kind != "running"
        self.duration: float = max(values["d"], 0) if timed else 0
        self.easing: str = values["ease"] if timed else "linear"
        self.ease = EASINGS[self.easing]

    def arguments(self, cast: Cast, intensity: float, pixel: bool) -> dict[str, Any]:
        """With distances in pixels."""
        least = _least(intensity, pixel)
        return {
            name: value.pixels(cast.size, least) if isinstance(value, Distance) else value
            for name, value in self.values.items()
        }

    def play(self, chars: Part, arguments: dict[str, Any]) -> None:
        effect = self.effect
        if not isinstance(effect.reach, Distance):
            effect.function(chars, **arguments)
            chars.give_back()
            return
        before, shown = chars.points.copy(), chars.opacity > 0
        effect.function(chars, **arguments)
        chars.confine(shown)
        chars.give_back()
        if not effect.warned:
            self._check_reach(chars, np.abs((chars.points - before).view(float)), effect.reach)

    def extend(self, reach: Reach) -> None:
        if isinstance(declared := self.effect.reach, Distance):
            reach.grow(declared.pixels(reach.cast.size, _least(reach.intensity, reach.pixel)))
        elif declared:
            reach.progress = extremes(self.easing)
            declared(reach, **self.arguments(reach.cast, reach.intensity, reach.pixel))

    def _check_reach(self, chars: Part, moved: Any, reach: Distance) -> None:
        allowed = reach.amount * chars.intensity * (chars.size if reach.em else np.ones(len(chars)))
        allowed = np.maximum(allowed, 1) + 0.5 if chars.pixel else allowed + 1e-6
        within = moved <= allowed[:, None]
        if within.all() or not (over := ~within.all(axis=1) & (chars.opacity > 0)).any():
            return
        for effects in known_effects().values():
            if (twin := effects.get(self.effect.name)) and twin.function is self.effect.function:
                twin.warned = True
        self.effect.warned = True
        furthest = (moved[over].max(axis=1) / chars.size[over]).max() / (chars.intensity or 1)
        warnings.warn(
            f"{self.effect.tag} moved a character {furthest:.3g} em, past its reach of {reach.amount:g} "
            f"{'em' if reach.em else 'px'}, so pictures may cut it off; raise it with @effect(..., reach=)",
            GlyphfxWarning,
            stacklevel=2,
        )


def action_of(tag: EffectTag, markup: str) -> Action:
    effect = known_effects()[tag.kind][tag.name]
    try:
        return bind(effect, tag.arguments)
    except ValueError as error:
        raise MarkupError(f"{effect.tag}: {error}", markup, tag.position) from None


@lru_cache(maxsize=1024)
def bind(effect: Effect, arguments: tuple[tuple[str, str, str], ...]) -> Action:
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
    return Action(effect, {each.name: each.initial() for each in parameters.values()} | values)


def _least(intensity: float, pixel: bool) -> float:
    """Pixel art moves by at least one pixel, so that no effect rounds away."""
    return 1 / intensity if pixel and intensity else 0
