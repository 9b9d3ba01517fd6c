"""The built-in `<tag>` effects. `a` is amplitude, `f` frequency, `w` the phase step and `d` a delay."""

from collections.abc import Callable
from typing import Any

import numpy as np

from glyphfx.animation.bounds import MotionBounds
from glyphfx.animation.chars import Chars
from glyphfx.animation.parameters import Measure, Pixels
from glyphfx.animation.registry import F, define
from glyphfx.animation.rest_pose import Column, RestPose
from glyphfx.style.easing import bounce_out, smoothstep

TAU = 2 * np.pi
_FADE_TIME = 1.0
_EPSILON = 1e-7  # 0.15 / 0.05 is just under 3


def _cyclic(name: str, reach: Callable[..., object] | None = None, **traits: Any) -> Callable[[F], F]:
    return define(name, "running", reach=reach, loop=lambda f, **_: 1 / abs(f) if f else np.inf, **traits)


def _phase(chars: Chars, f: float, w: float) -> Column:
    return chars.time * (TAU * f) + chars.rest.stepped(w)


def _raised_cosine(chars: Chars, f: float, w: float) -> Column:
    """A wave from 0 to 1 and back."""
    return 0.5 - 0.5 * np.cos(_phase(chars, f, w))


def _tick(chars: Chars, d: float) -> Column:
    """Counts steps of `d` seconds, and starts again after the even number of them nearest to 2 s."""
    d = max(d, 0.001)
    return (chars.time * (1 / d) + _EPSILON).astype(int) % (2 * max(round(1 / d), 1))


def _height(rest: RestPose) -> Column:
    return np.maximum(2 * rest.half_h, 1)


def _any_direction(bounds: MotionBounds, a: Column, **_: Any) -> None:
    bounds.move((-a, a), (-a, a))


@_cyclic("wave", lambda bounds, a, **_: bounds.move(y=(-a, a)))
def wave(chars: Chars, a: Pixels = "0.15em", f: Measure = "1hz", w: Measure = "0.4rad") -> None:
    """Rises and falls."""
    chars.move(y=a * np.sin(_phase(chars, -f, -w)))


@_cyclic("wiggle", _any_direction)
def wiggle(chars: Chars, a: Pixels = "0.1em", f: Measure = "1.5hz", w: Measure = "1rad") -> None:
    """Goes to and fro, each character in its own direction."""
    offset = a * np.sin(_phase(chars, f, w)) * _DIRECTIONS[(chars.random(0) * len(_DIRECTIONS)).astype(int)]
    chars.move(offset.real, offset.imag)


_DIRECTIONS = np.exp(1j * np.radians(np.arange(360)))
_JUMPS = np.exp(1j * TAU / 25 * (np.arange(48) * 7 % 25))
_SHUFFLE = 2 * (np.arange(256) ** 3 * 37 % 257 % 12) + np.arange(256) % 2


@define("shake", "running", reach=_any_direction, loop=lambda **_: 0)
def shake(chars: Chars, a: Pixels = "0.05em", d: Measure = "0.05s") -> None:
    """Jumps about."""
    # Both terms are under 24 and alternate between odd and even, so neighbours in time and place differ.
    own = 2 * (chars.random(1) * 12).astype(int) + (chars.rest.ordinal & 1)
    jump = a * _JUMPS[_SHUFFLE[_tick(chars, d) & 255] + own]
    chars.move(jump.real, jump.imag)


@_cyclic("bounce", lambda bounds, a, **_: bounds.move(y=(-a, 0)))
def bounce(chars: Chars, a: Pixels = "0.25em", f: Measure = "1hz", w: Measure = "0.08turn") -> None:
    """Hops, and bounces as it lands."""
    phase = chars.time * f - chars.index * w
    phase -= np.floor(phase)
    landed = bounce_out(np.minimum(np.maximum(phase - 0.2, 0) / 0.6, 1))
    chars.move(y=a * (landed - smoothstep(np.minimum(phase * 5, 1))))


@define("fade", "running", lifetime=lambda d: d + _FADE_TIME, always_on=True)
def fade(chars: Chars, d: Measure = "1.2s") -> None:
    """Fades away some time after it is revealed."""
    chars.fade(1 - smoothstep(np.minimum(np.maximum(chars.age - d, 0) / _FADE_TIME, 1)))


@_cyclic("swing", lambda bounds, a, **_: bounds.rotate((-a, a)))
def swing(chars: Chars, a: Measure = "23deg", f: Measure = "0.5hz", w: Measure = "0.4rad") -> None:
    """Rocks about its centre."""
    chars.rotate(a * np.sin(_phase(chars, f, w)))


@_cyclic("pend", lambda bounds, a, **_: bounds.rotate((-a, a), "top"))
def pend(chars: Chars, a: Measure = "23deg", f: Measure = "0.5hz", w: Measure = "0.4rad") -> None:
    """Rocks about its top, like a pendulum."""
    chars.rotate(a * np.sin(_phase(chars, f, w)), "top")


def _symmetric(most: Column) -> tuple[Column, Column]:
    return -most, most


@_cyclic("dangle", lambda bounds, a, **_: bounds.shear(_symmetric(a / _height(bounds.rest)), "top"))
def dangle(chars: Chars, a: Pixels = "0.15em", f: Measure = "0.5hz", w: Measure = "0.4rad") -> None:
    """The bottom edge sways."""
    chars.shear(a / _height(chars.rest) * np.sin(_phase(chars, -f, -w)), "top")


@_cyclic("slide", lambda bounds, a, **_: bounds.shear(_symmetric(2 * a / _height(bounds.rest))))
def slide(chars: Chars, a: Pixels = "0.15em", f: Measure = "0.5hz", w: Measure = "0.4rad") -> None:
    """The top and the bottom slide opposite ways."""
    chars.shear(2 * a / _height(chars.rest) * np.sin(_phase(chars, f, w)))


@_cyclic("incr", lambda bounds, a, **_: bounds.scale((1, 1 + a / 100)))
def incr(chars: Chars, a: Measure = "40%", f: Measure = "1hz", w: Measure = "1rad") -> None:
    """Grows and shrinks back."""
    chars.scale(1 + a / 100 * _raised_cosine(chars, f, w))


@define(
    "rot",
    "running",
    reach=lambda bounds, **_: bounds.turn(-180, 180, "center"),
    loop=lambda f, intensity, **_: 1 / abs(f * intensity) if f else np.inf,
)
def rot(chars: Chars, f: Measure = "0.5hz", w: Measure = "0rad") -> None:
    """Spins."""
    chars.rotate(np.degrees(_phase(chars, f, w)))


_HUES = np.clip(np.abs((np.arange(1536)[:, None] / 256 + [0, 4, 2]) % 6 - 3) - 1, 0, 1).astype(np.float32)


@_cyclic("rainb", always_on=True)
def rainb(chars: Chars, f: Measure = "0.5hz", w: Measure = "0.08turn", s: Measure = "70%") -> None:
    """Replaces the face's paint with a cycling hue, of saturation `s`."""
    hue = np.rint((chars.time * f + chars.index * w) % 1 * len(_HUES)).astype(int)
    saturation = min(max(s / 100, 0), 1)
    chars.paint(_HUES.take(hue, axis=0, mode="wrap") * saturation + (1 - saturation))


@_cyclic("tornado", _any_direction)
def tornado(chars: Chars, a: Pixels = "0.12em", f: Measure = "1hz", w: Measure = "0.7rad") -> None:
    """Circles about its place."""
    phase = _phase(chars, f, w)
    chars.move(a * np.sin(phase), -a * np.cos(phase))


@_cyclic("pulse")
def pulse(chars: Chars, a: Measure = "65%", f: Measure = "1hz", w: Measure = "0rad") -> None:
    """Dims and brightens."""
    chars.fade(1 - a / 100 * chars.intensity * _raised_cosine(chars, f, w))


@_cyclic("blink")
def blink(chars: Chars, a: Measure = "100%", f: Measure = "1hz", w: Measure = "0turn") -> None:
    """Is on for half of each cycle, then off."""
    off = (chars.time * f - chars.index * w + _EPSILON) % 1 >= 0.5
    chars.fade(1 - a / 100 * chars.intensity * off)


_BURSTS = np.array([0, 0, 0, 4, 6, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 5, 3, 0, 6, 1, 0, 0, 0, 0]) / 10
_GLITCH_TINTS = np.array([[1, 1, 1], [0.2, 1, 1], [1, 0.25, 0.55]], np.float32)


def _glitch_bounds(bounds: MotionBounds, a: Column, **_: Any) -> None:
    bounds.shear(_symmetric(2 * a / _height(bounds.rest)))
    bounds.move((-a, a), (-a / 3, a / 3))


@define("glitch", "running", reach=_glitch_bounds, loop=lambda **_: 0)
def glitch(chars: Chars, a: Pixels = "0.15em", d: Measure = "0.04s") -> None:
    """In bursts, some characters jump, tear and change colour."""
    tick = _tick(chars, d)
    roll = chars.random(tick)
    hit = roll < _BURSTS[tick // 2 % len(_BURSTS)]
    if hit.any():
        # Further digits of one random number serve as three more.
        x, y, lean = (a * hit * (roll * digits % 2 - 1) for digits in (1e3, 1e6, 1e9))
        chars.shear(2 * lean / _height(chars.rest))
        chars.move(x, y / 3)
        chars.tint(_GLITCH_TINTS[hit * (1 + (x > 0))])


def _bend(rest: RestPose, degrees: float) -> tuple[Column, Column]:
    """The shift that puts each character on the arc, and its angle there."""
    curvature = np.radians(degrees or 1e-6) / np.maximum(rest.span_width, 1)
    angle = rest.span_x * curvature
    # The middle rises as the ends fall.
    drop = 2 * np.sin(angle / 2) ** 2 - np.sin(np.radians(degrees) / 4) ** 2
    return (np.sin(angle) + 1j * drop) / curvature - rest.span_x, angle


def _arc_bounds(bounds: MotionBounds, a: float) -> None:
    shift, angle = _bend(bounds.rest, a)
    bounds.turn(np.degrees(angle), np.degrees(angle), "center")
    bounds.shift((shift.real, shift.real), (shift.imag, shift.imag))


@define("arc", "running", reach=_arc_bounds, always_on=True, curve=True)
def arc(chars: Chars, a: Measure = "60deg") -> None:
    """Bends each line of its text into an arch, or with a negative angle into a smile."""
    shift, angle = _bend(chars.rest, a)
    chars.warp(np.exp(1j * angle), None, "center")
    chars.shift(shift)
