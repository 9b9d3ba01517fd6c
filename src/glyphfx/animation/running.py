"""The built-in `<tag>` effects. `a` is amplitude, `f` frequency, `w` the phase step and `d` a delay."""

from collections.abc import Callable
from typing import Any

import numpy as np

from glyphfx.animation.arch import Arch
from glyphfx.animation.parameters import Measure, Pixels
from glyphfx.animation.registry import F, define
from glyphfx.animation.rest_pose import Column
from glyphfx.animation.symbols import lookup
from glyphfx.animation.tracing import TracedChars
from glyphfx.style.easing import bounce_out, smoothstep

TAU = 2 * np.pi
_FADE_TIME = 1.0
EPSILON = 1e-7  # 0.15 / 0.05 is just under 3


def _cyclic(name: str, **traits: Any) -> Callable[[F], F]:
    return define(name, "running", loop=lambda f, **_: 1 / abs(f) if f else np.inf, **traits)


def _phase(chars: TracedChars, f: float, w: float) -> Column:
    return chars.time * (TAU * f) + chars.index * w


def _raised_cosine(chars: TracedChars, f: float, w: float) -> Column:
    """A wave from 0 to 1 and back."""
    return 0.5 - 0.5 * np.cos(_phase(chars, f, w))


def _tick(chars: TracedChars, d: float) -> Column:
    """Counts steps of `d` seconds, and starts again after the even number of them nearest to 2 s."""
    d = max(d, 0.001)
    return (chars.time * (1 / d) + EPSILON).astype(int) % (2 * max(round(1 / d), 1))


def _height(chars: TracedChars) -> Column:
    return np.maximum(2 * chars.rest.half_h, 1)


@_cyclic("wave", follows_line=True)
def wave(chars: TracedChars, a: Pixels = "0.15em", f: Measure = "1hz", w: Measure = "0.4rad") -> None:
    """Rises and falls."""
    chars.move(y=a * np.sin(_phase(chars, -f, -w)))


@_cyclic("wiggle")
def wiggle(chars: TracedChars, a: Pixels = "0.1em", f: Measure = "1.5hz", w: Measure = "1rad") -> None:
    """Goes to and fro, each character in its own direction."""
    offset, direction = a * np.sin(_phase(chars, f, w)), np.radians(np.floor(chars.random(0) * 360))
    chars.move(offset * np.cos(direction), offset * np.sin(direction))


_JUMPS = np.exp(1j * TAU / 25 * (np.arange(48) * 7 % 25))
_SHUFFLE = 2 * (np.arange(256) ** 3 * 37 % 257 % 12) + np.arange(256) % 2


@define("shake", "running", loop=lambda **_: 0)
def shake(chars: TracedChars, a: Pixels = "0.05em", d: Measure = "0.05s") -> None:
    """Jumps about."""
    # Both terms are under 24 and alternate between odd and even, so neighbours in time and place differ.
    own = 2 * np.floor(chars.random(1) * 12) + chars.rest.ordinal % 2
    jump = lookup(_SHUFFLE, _tick(chars, d)) + own
    chars.move(a * lookup(_JUMPS.real, jump), a * lookup(_JUMPS.imag, jump))


@_cyclic("bounce", follows_line=True)
def bounce(chars: TracedChars, a: Pixels = "0.25em", f: Measure = "1hz", w: Measure = "0.08turn") -> None:
    """Hops, and bounces as it lands."""
    phase = (chars.time * f - chars.index * w) % 1
    landed = bounce_out(np.minimum(np.maximum(phase - 0.2, 0) / 0.6, 1))
    chars.move(y=a * (landed - smoothstep(np.minimum(phase * 5, 1))))


@define("fade", "running", lifetime=lambda d: d + _FADE_TIME, always_on=True)
def fade(chars: TracedChars, d: Measure = "1.2s") -> None:
    """Fades away some time after it is revealed."""
    chars.fade(1 - smoothstep(np.minimum(np.maximum(chars.age - d, 0) / _FADE_TIME, 1)))


@_cyclic("swing")
def swing(chars: TracedChars, a: Measure = "23deg", f: Measure = "0.5hz", w: Measure = "0.4rad") -> None:
    """Rocks about its centre."""
    chars.rotate(a * np.sin(_phase(chars, f, w)))


@_cyclic("pend")
def pend(chars: TracedChars, a: Measure = "23deg", f: Measure = "0.5hz", w: Measure = "0.4rad") -> None:
    """Rocks about its top, like a pendulum."""
    chars.rotate(a * np.sin(_phase(chars, f, w)), "top")


@_cyclic("dangle")
def dangle(chars: TracedChars, a: Pixels = "0.15em", f: Measure = "0.5hz", w: Measure = "0.4rad") -> None:
    """The bottom edge sways."""
    chars.shear(a / _height(chars) * np.sin(_phase(chars, -f, -w)), "top")


@_cyclic("slide")
def slide(chars: TracedChars, a: Pixels = "0.15em", f: Measure = "0.5hz", w: Measure = "0.4rad") -> None:
    """The top and the bottom slide opposite ways."""
    chars.shear(2 * a / _height(chars) * np.sin(_phase(chars, f, w)))


@_cyclic("incr")
def incr(chars: TracedChars, a: Measure = "40%", f: Measure = "1hz", w: Measure = "1rad") -> None:
    """Grows and shrinks back."""
    chars.scale(1 + a / 100 * _raised_cosine(chars, f, w))


@define("rot", "running", loop=lambda f, intensity, **_: 1 / abs(f * intensity) if f else np.inf)
def rot(chars: TracedChars, f: Measure = "0.5hz", w: Measure = "0rad") -> None:
    """Spins."""
    chars.rotate(np.degrees(_phase(chars, f, w)))


_HUES = np.clip(np.abs((np.arange(1536)[:, None] / 256 + [0, 4, 2]) % 6 - 3) - 1, 0, 1).astype(np.float32)


@_cyclic("rainb", always_on=True)
def rainb(chars: TracedChars, f: Measure = "0.5hz", w: Measure = "0.08turn", s: Measure = "70%") -> None:
    """Replaces the face's paint with a cycling hue, of saturation `s`."""
    hue = np.rint((chars.time * f + chars.index * w) % 1 * len(_HUES))
    saturation = min(max(s / 100, 0), 1)
    chars.paint(np.column_stack([lookup(each * saturation + (1 - saturation), hue) for each in _HUES.T]))


@_cyclic("tornado")
def tornado(chars: TracedChars, a: Pixels = "0.12em", f: Measure = "1hz", w: Measure = "0.7rad") -> None:
    """Circles about its place."""
    phase = _phase(chars, f, w)
    chars.move(a * np.sin(phase), -a * np.cos(phase))


@_cyclic("pulse")
def pulse(chars: TracedChars, a: Measure = "65%", f: Measure = "1hz", w: Measure = "0rad") -> None:
    """Dims and brightens."""
    chars.fade(1 - a / 100 * chars.intensity * _raised_cosine(chars, f, w))


@_cyclic("blink")
def blink(chars: TracedChars, a: Measure = "100%", f: Measure = "1hz", w: Measure = "0turn") -> None:
    """Is on for half of each cycle, then off."""
    off = (chars.time * f - chars.index * w + EPSILON) % 1 >= 0.5
    chars.fade(1 - a / 100 * chars.intensity * off)


_BURSTS = np.array([0, 0, 0, 4, 6, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 5, 3, 0, 6, 1, 0, 0, 0, 0]) / 10
_GLITCH_TINTS = np.array([[1, 1, 1], [0.2, 1, 1], [1, 0.25, 0.55]], np.float32)


@define("glitch", "running", loop=lambda **_: 0)
def glitch(chars: TracedChars, a: Pixels = "0.15em", d: Measure = "0.04s") -> None:
    """In bursts, some characters jump, tear and change colour."""
    tick = _tick(chars, d)
    roll = chars.random(tick)
    hit = roll < lookup(_BURSTS, tick // 2)
    # Further digits of one random number serve as three more.
    x, y, lean = (a * hit * (roll * digits % 2 - 1) for digits in (1e3, 1e6, 1e9))
    chars.shear(2 * lean / _height(chars))
    chars.move(x, y / 3)
    chars.tint(np.column_stack([lookup(each, hit * (1 + (x > 0))) for each in _GLITCH_TINTS.T]))


@_cyclic("ripple")
def ripple(chars: TracedChars, a: Pixels = "0.03em", f: Measure = "0.5hz", length: Pixels = "0.8em") -> None:
    """Its edges waver, as under water, in waves of this `length`."""
    chars.distort(a, a / 2, length, chars.time * f)


@_cyclic("flames")
def flames(chars: TracedChars, a: Pixels = "0.4em", f: Measure = "1hz", length: Pixels = "0.42em") -> None:
    """Its top edges lick upward, in tongues about a `length` apart."""
    chars.distort(a / 7, a, length, chars.time * f, taper=1)


@define("boil", "running", loop=lambda d, n, **_: max(d, 0.001) * max(int(n), 1))
def boil(
    chars: TracedChars, a: Pixels = "0.012em", d: Measure = "0.125s", n: int = 4, length: Pixels = "0.45em"
) -> None:
    """Its outline jitters as if by hand, through `n` drawings that each hold for `d`."""
    drawing = np.floor(chars.time * (1 / max(d, 0.001)) + EPSILON) % max(int(n), 1)
    chars.distort(a, a, length, drawing=1 + drawing)


@define("arc", "running", always_on=True, curve=True, follows_line=True)
def arc(chars: TracedChars, a: Measure = "60deg") -> None:
    """Bends each line of its text into an arch, or with a negative angle into a smile."""
    angle, x, y = Arch.through(a, chars.rest.span_width).motion(chars.rest.span_x)
    chars.turn(angle, "center")
    chars.shift(x, y)


@define("shine", "running", "text", loop=lambda d, pause, delay, once, **_: d + (delay if once else pause))
def shine(
    chars: TracedChars, color: str = "white", width: Pixels = "0.7em", angle: float = 115,
    d: Measure = "0.8s", pause: Measure = "1.2s", delay: Measure = "0.2s", once: bool = False,
) -> None:  # fmt: skip
    """A band of light sweeps over the face in `d` seconds: once, or again after each `pause`."""
    since = (chars.age if once else chars.time) - delay
    since = since if once else since % max(d + pause, 0.001)
    across, down = abs(np.sin(np.radians(angle))), abs(np.cos(np.radians(angle)))
    edge = np.minimum(width / (2 * (across * chars.rest.half_w + down * chars.rest.half_h) + 1), 1)
    level = since / max(d, 0.001)
    chars.matte(level, "ramp", angle=angle, softness=edge / 3, edge=edge, colors=color, cut=False)
