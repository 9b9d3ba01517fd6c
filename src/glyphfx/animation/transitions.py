"""The built-in `{tag}` effects. `{#tag}` plays the same backwards."""

from collections.abc import Callable
from typing import Any

import numpy as np

from glyphfx.animation.bounds import MotionBounds, Range
from glyphfx.animation.chars import Chars, damped_scale
from glyphfx.animation.parameters import Measure, Pixels
from glyphfx.animation.registry import F, define
from glyphfx.animation.rest_pose import Column, Pivot, RestPose, Values


def _transition(name: str, reach: Callable[..., object] | None = None) -> Callable[[F], F]:
    return define(name, "appear", reach=reach, always_on=True)


def _remaining(bounds: MotionBounds, whole: Values) -> Range:
    """The range of `whole * (1 - progress)`."""
    return whole * (1 - bounds.progress[0]), whole * (1 - bounds.progress[1])


def _fade_in_early(chars: Chars) -> None:
    """Without this fade, a character that starts at full size would pop in away from its place."""
    chars.fade(chars.progress * 2)


@_transition("fade")
def fade(chars: Chars, ease: str = "smooth") -> None:
    """Fades in."""
    chars.fade(chars.progress)


def _size_bounds(bounds: MotionBounds, a: float, **_: Any) -> None:
    first, last = _remaining(bounds, a / 100)
    bounds.scale((1 - first, 1 - last))


@_transition("size", _size_bounds)
def size(chars: Chars, a: Measure = "100%") -> None:
    """Grows from nothing, or with a negative `a` shrinks to its size."""
    chars.scale(np.maximum(1 - a / 100 * (1 - chars.progress), 0))


def _offset_bounds(bounds: MotionBounds, a: Column, angle: float) -> None:
    direction = np.exp(1j * np.radians(angle))
    bounds.move(_remaining(bounds, a * direction.imag), _remaining(bounds, -a * direction.real))


@_transition("offset", _offset_bounds)
def offset(chars: Chars, a: Pixels = "0.6em", angle: float = 180) -> None:
    """Slides in, from `angle` degrees clockwise of straight above."""
    away, direction = a * (1 - chars.progress), np.exp(1j * np.radians(angle))
    chars.move(away * direction.imag, -away * direction.real)
    _fade_in_early(chars)


def _random_offset(rest: RestPose, a: Column) -> Column:
    return a * np.exp(2j * np.pi * rest.random((2,), "char"))


def _rdir_bounds(bounds: MotionBounds, a: Column) -> None:
    start = _random_offset(bounds.rest, a)
    bounds.move(_remaining(bounds, start.real), _remaining(bounds, start.imag))


@_transition("rdir", _rdir_bounds)
def rdir(chars: Chars, a: Pixels = "0.6em") -> None:
    """Slides in, each character from its own direction."""
    away = _random_offset(chars.rest, a) * (1 - chars.progress)
    chars.move(away.real, away.imag)
    _fade_in_early(chars)


@_transition("rot", lambda bounds, a: bounds.rotate(_remaining(bounds, -a)))
def rot(chars: Chars, a: Measure = "90deg") -> None:
    """Turns upright."""
    chars.rotate(a * (chars.progress - 1))
    _fade_in_early(chars)


@_transition("vertexp", lambda bounds, bot: bounds.scale((1, 1), bounds.progress, "bottom" if bot else "top"))
def vertexp(chars: Chars, bot: bool = True) -> None:
    """Unfolds from its bottom edge, or from its top."""
    chars.scale(1, chars.progress, "bottom" if bot else "top")


def _side(x: float) -> Pivot:
    return "left" if x < 0 else "right" if x > 0 else "center"


@_transition("horiexp", lambda bounds, x: bounds.scale(bounds.progress, (1, 1), _side(x)))
def horiexp(chars: Chars, x: float = -1) -> None:
    """Unfolds from its left edge (`x` is -1), its centre (0) or its right edge (1)."""
    chars.scale(chars.progress, 1, _side(x))


def _fold(of: Chars | MotionBounds, opened: Values, bot: bool) -> tuple[Column, Column]:
    """The warp that draws two opposite corners towards the centre, and leaves the other two."""
    pull = (damped_scale(opened, of.intensity) - 1) / 2
    aspect = np.maximum(of.rest.half_w, 1) / np.maximum(of.rest.half_h, 1) * (1 if bot else -1)
    return 1 + pull + 0.5j * pull * (1 / aspect - aspect), 0.5j * pull * (1 / aspect + aspect)


@_transition(
    "diagexp", lambda bounds, bot: bounds.warp([_fold(bounds, end, bot) for end in bounds.progress], "center")
)
def diagexp(chars: Chars, bot: bool = True) -> None:
    """Unfolds from the diagonal that starts at its bottom left, or from the other."""
    chars.warp(*_fold(chars, chars.progress, bot), "center")


def _popped(progress: Values, a: float) -> Values:
    """The scale, with the easing's overshoot made `a` percent as large."""
    return np.maximum(progress + np.maximum(progress - 1, 0) * (a / 100 - 1), 0)


@_transition("pop", lambda bounds, a, **_: bounds.scale((0, np.maximum(_popped(bounds.progress[1], a), 1))))
def pop(chars: Chars, a: Measure = "300%", ease: str = "out-back") -> None:
    """Grows past its size and springs back."""
    chars.scale(_popped(chars.progress, a))


@_transition("drop", lambda bounds, a, **_: bounds.move(y=_remaining(bounds, -a)))
def drop(chars: Chars, a: Pixels = "0.8em", ease: str = "out-bounce") -> None:
    """Falls into place and bounces."""
    chars.move(y=a * (chars.progress - 1))
    _fade_in_early(chars)
