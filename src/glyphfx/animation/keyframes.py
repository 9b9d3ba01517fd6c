"""A `Tag` as an effect's function."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from glyphfx.animation.rest_pose import Values
from glyphfx.animation.symbols import lookup, symbol
from glyphfx.animation.tracing import TracedChars
from glyphfx.style.color import rgba
from glyphfx.style.easing import easing
from glyphfx.style.keys import Keys
from glyphfx.style.tags import Tag
from glyphfx.style.units import Length, pixels
from glyphfx.times import SLACK


def play_once(tag: Tag, chars: TracedChars) -> None:
    _apply(tag, chars, chars.progress)


def play_looped(tag: Tag, chars: TracedChars, d: float, w: float) -> None:
    _apply(tag, chars, _wrapped(chars.time * (1 / max(d, 0.001)) - chars.index * w, 1))


def _wrapped(at: Values, period: float) -> Values:
    """A hair before a cycle's end is the start of the next."""
    return np.maximum((at + SLACK) % period - SLACK, 0)


def _apply(tag: Tag, chars: TracedChars, at: Values) -> None:
    if tag.scale != 1:
        across, down = _track(tag.scale, at, lambda scale: np.broadcast_to(scale, 2))
        chars.scale(across, None if across.node is down.node else down, tag.pivot)
    if tag.shear != 0:
        chars.shear(_track(tag.shear, at)[0], tag.pivot)
    if tag.angle != 0:
        chars.rotate(_track(tag.angle, at)[0], tag.pivot)
    if (tag.x, tag.y) != (0, 0):
        lengths = (_track(each, at, _pixels_and_ems) for each in (tag.x, tag.y))
        chars.move(*[fixed + ems * chars.size for fixed, ems in lengths])
    if tag.blur != 0:
        fixed, ems = _track(tag.blur, at, _pixels_and_ems)
        chars.blur(fixed + ems * chars.size)
    if tag.swap != 0:
        chars.swap(_track(tag.swap, at)[0])
    if tag.opacity != 1:
        chars.fade(_track(tag.opacity, at)[0])
    if tag.matte != 1:
        level, angle, softness, edge = (
            _track(each, at)[0] for each in (tag.matte, tag.sweep_angle, tag.softness, tag.edge)
        )
        fixed, ems = _pixels_and_ems(tag.pattern_size)
        chars.matte(
            level, tag.pattern, angle=angle, sweep=tag.sweep, size=fixed + ems * chars.size,
            softness=softness, edge=edge, colors=tag.edge_colors, cut=tag.cut,
        )  # fmt: skip
    for color, apply in ((tag.color, chars.paint), (tag.tint, chars.tint)):
        if color is not None:
            *weighted, alpha = _track(color, at, _premultiplied)
            apply(np.column_stack([*(each / np.maximum(alpha, 1e-6) for each in weighted), alpha]))


def _pixels_and_ems(length: Length) -> tuple[float, float]:
    return pixels(length, 0), pixels(length, 1) - pixels(length, 0)


def _premultiplied(color: Any) -> Any:
    *channels, alpha = np.divide(rgba(color), 255)
    return [*(each * alpha for each in channels), alpha]


def _track(value: Any, at: Values, parts: Callable[[Any], Any] = lambda value: [value]) -> list[Any]:
    """As `Keys.at`, for each of the numbers that `parts` makes of a value."""
    keys = value if isinstance(value, Keys) else Keys({0: value})
    times, columns = [time for time, _ in keys.keys], np.array([parts(each) for each in keys.values], float).T
    if len(times) == 1:
        return [symbol(column[0]) for column in columns]
    if keys.period:
        since = _wrapped(at - times[0], keys.period)
        since = np.minimum(since, keys.period - since) if keys.loop == "mirror" else since
        at = np.where(at > times[-1], times[0] + since, at)
    places = range(len(times))
    passed = np.floor(np.interp(at + SLACK, times, places))
    gap = np.minimum(passed, len(times) - 2)
    eased = _eased(np.maximum(np.interp(at, times, places), passed) - gap, gap, keys.easings)
    return [_between(column, gap, eased, keys.easings) for column in columns]


def _eased(share: Values, gap: Values, names: Sequence[str]) -> Values:
    first, *others = dict.fromkeys(names)
    eased = easing(first)(share)
    for name in others:
        eased = np.where(lookup([each == name for each in names], gap), easing(name)(share), eased)
    return eased


def _between(values: Any, gap: Values, eased: Values, easings: Sequence[str]) -> Values:
    if not np.ptp(values):
        return symbol(values[0])
    # The clip changes no value, but tells interval arithmetic what it cannot see across a key.
    reached = Keys(list(enumerate(values.tolist())), easings).extremes()
    return np.clip(lookup(values, gap) + lookup(np.diff(values), gap) * eased, min(reached), max(reached))
