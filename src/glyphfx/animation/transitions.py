"""The built-in `{tag}` effects. `{#tag}` plays the same backwards."""

from collections.abc import Callable

import numpy as np

from glyphfx.animation.parameters import Measure, Pixels
from glyphfx.animation.registry import F, define
from glyphfx.animation.tracing import TracedChars


def _transition(name: str) -> Callable[[F], F]:
    return define(name, "appear", always_on=True)


def _fade_in_early(chars: TracedChars) -> None:
    """Without this fade, a character that starts at full size would pop in away from its place."""
    chars.fade(chars.progress * 2)


@_transition("fade")
def fade(chars: TracedChars, ease: str = "smooth") -> None:
    """Fades in."""
    chars.fade(chars.progress)


@_transition("size")
def size(chars: TracedChars, a: Measure = "100%") -> None:
    """Grows from nothing, or with a negative `a` shrinks to its size."""
    chars.scale(np.maximum(1 - a / 100 * (1 - chars.progress), 0))


@_transition("offset")
def offset(chars: TracedChars, a: Pixels = "0.6em", angle: float = 180) -> None:
    """Slides in, from `angle` degrees clockwise of straight above."""
    away, direction = a * (1 - chars.progress), np.exp(1j * np.radians(angle))
    chars.move(away * direction.imag, -away * direction.real)
    _fade_in_early(chars)


@_transition("rdir")
def rdir(chars: TracedChars, a: Pixels = "0.6em") -> None:
    """Slides in, each character from its own direction."""
    away, direction = a * (1 - chars.progress), 2 * np.pi * chars.random(2)
    chars.move(away * np.cos(direction), away * np.sin(direction))
    _fade_in_early(chars)


@_transition("rot")
def rot(chars: TracedChars, a: Measure = "90deg") -> None:
    """Turns upright."""
    chars.rotate(a * (chars.progress - 1))
    _fade_in_early(chars)


@_transition("vertexp")
def vertexp(chars: TracedChars, bot: bool = True) -> None:
    """Unfolds from its bottom edge, or from its top."""
    chars.scale(1, chars.progress, "bottom" if bot else "top")


@_transition("horiexp")
def horiexp(chars: TracedChars, x: float = -1) -> None:
    """Unfolds from its left edge (`x` is -1), its centre (0) or its right edge (1)."""
    chars.scale(chars.progress, 1, "left" if x < 0 else "right" if x > 0 else "center")


@_transition("diagexp")
def diagexp(chars: TracedChars, bot: bool = True) -> None:
    """Unfolds from the diagonal that starts at its bottom left, or from the other."""
    aspect = np.maximum(chars.rest.half_w, 1) / np.maximum(chars.rest.half_h, 1) * (1 if bot else -1)
    # Two opposite corners are drawn towards the centre, and the other two stay.
    chars.deform(chars.growth(chars.progress) / 2, (1, aspect, 1 / aspect, 1), "center")


@_transition("pop")
def pop(chars: TracedChars, a: Measure = "300%", ease: str = "out-back") -> None:
    """Grows past its size and springs back."""
    overshoot = np.maximum(chars.progress - 1, 0)
    chars.scale(np.maximum(chars.progress + overshoot * (a / 100 - 1), 0))


@_transition("drop")
def drop(chars: TracedChars, a: Pixels = "0.8em", ease: str = "out-bounce") -> None:
    """Falls into place and bounces."""
    chars.move(y=a * (chars.progress - 1))
    _fade_in_early(chars)
