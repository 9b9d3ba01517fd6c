"""Particles as a function of time."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.drawable import Drawable
from glyphfx.geometry import Anchors, PixelBox, pixels_under
from glyphfx.lazy import lazy
from glyphfx.limits import LAST_TIME, PARTICLES
from glyphfx.particles import ORIGIN, Blend, Particles, as_picture, is_one_quad, radius
from glyphfx.style.color import Color, color, rgba
from glyphfx.style.value import Value, checked, each, number, one_of, one_or_pair, optional, positive, whole

Range = float | tuple[float, float]
_TIME = number(-LAST_TIME, LAST_TIME)


class Emitter(Value, Drawable, frozen=True, kw_only=True):
    """Draw it with `canvas.draw(emitter, pos, t=seconds)`.

    It gives off `rate` a second, and is in full flow at time 0; or with `burst`, that many at once.
    Each starts somewhere in `area`, centred on `pos`, and heads within `spread` degrees around `direction`
    (0 is up). It fades in and out over its `life`. A pair is a range to draw from.
    `image` may be a `Text`, whose effects run from each particle's birth.
    `drag` slows it, so that it goes no further than `speed / drag`; gravity is not slowed.
    """

    image: Any = None
    rate: float = 30
    burst: int | None = None
    life: Range = (0.6, 1.2)
    area: tuple[float, float] = (0, 0)
    speed: Range = (20, 80)
    drag: float = 0
    direction: float = 0
    spread: float = 360
    gravity: tuple[float, float] = (0, 0)
    scale: Range = (0.4, 1)
    spin: Range = 0
    colors: Sequence[Color] = ("white",)
    blend: Blend = "normal"
    seed: int = 0

    def __post_init__(self) -> None:
        self._check(
            image=as_picture,
            rate=positive,
            burst=optional(whole(0)),
            life=one_or_pair(positive),
            area=each(number(0), 2),
            speed=one_or_pair(number()),
            drag=number(0),
            direction=number(),
            spread=number(0),
            gravity=each(number(), 2),
            scale=one_or_pair(number(0)),
            spin=one_or_pair(number()),
            colors=lambda colors: each(color)(colors) or ("white",),
            blend=one_of(Blend),
            seed=whole(),
        )
        PARTICLES.check(self.rate * _most(self.life) if self.burst is None else self.burst)

    def at(self, t: float) -> Particles:
        """The particles alive at a time."""
        t = checked("Emitter.at", _TIME, t)
        if self.burst is None:
            first, last = math.ceil((t - _most(self.life)) * self.rate), math.floor(t * self.rate)
            serials = first + np.arange(last + 1 - first, dtype=float)  # a high rate takes them past 64 bits
            ages = t - serials / self.rate
        else:
            serials, ages = np.arange(self.burst, dtype=float), np.full(self.burst, t)
        randoms = _random(serials, self.seed, 8)
        progress = ages / _within(self.life, randoms[:, 0])
        (alive,) = ((progress >= 0) & (progress < 1)).nonzero()
        ages, progress = ages[alive], progress[alive]
        _, across, down, speed, turn, scale, spin, pick = randoms.take(alive, axis=0).T
        heading = np.radians(self.direction + (turn - 0.5) * self.spread)
        travel = _within(self.speed, speed) * self._reach(ages)
        places, fall = np.empty((len(ages), 2)), ages * ages / 2
        places[:, 0] = (across - 0.5) * self.area[0] + np.sin(heading) * travel + self.gravity[0] * fall
        places[:, 1] = (down - 0.5) * self.area[1] - np.cos(heading) * travel + self.gravity[1] * fall
        palette = self._palette
        return Particles(
            self.image,
            places,
            scales=_within(self.scale, scale),
            angles=_within(self.spin, spin) * ages,
            colors=palette.take((pick * len(palette)).astype(int), axis=0),
            opacities=np.minimum(progress * 10, (1 - progress) * 2),
            ages=None if is_one_quad(self.image) else ages,
            blend=self.blend,
        )

    @lazy
    def _palette(self) -> NDArray[np.uint8]:
        return np.array([rgba(entry) for entry in self.colors], np.uint8)

    def _reach(self, ages: Any) -> Any:
        """How far a particle has gone, for each unit of its first speed."""
        return -np.expm1(-self.drag * ages) / self.drag if self.drag else ages

    @property
    def anchors(self) -> Anchors:
        return ORIGIN

    @property
    def ink_box(self) -> PixelBox:
        life = _most(self.life)
        flight = np.abs(self.speed).max() * self._reach(life) + _most(self.scale) * radius(self.image)
        half, fall = np.divide(self.area, 2) + flight, np.multiply(self.gravity, life**2 / 2)
        return pixels_under((*(np.minimum(fall, 0) - half).tolist(), *(np.maximum(fall, 0) + half).tolist()))

    @property
    def moves(self) -> bool:
        return True

    @property
    def duration(self) -> float:
        return 0.0 if self.burst is None else float(_most(self.life))

    def input_files(self) -> Iterable[Path]:
        return as_picture(self.image).input_files()

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        self.at(min(t or 0, LAST_TIME)).record(recording, placement, t)


def _most(bounds: Range) -> float:
    return max(bounds) if isinstance(bounds, tuple) else bounds


def _within(bounds: Range, shares: NDArray[np.float64]) -> NDArray[np.float64]:
    low, high = bounds if isinstance(bounds, tuple) else (bounds, bounds)
    return low + (high - low) * shares


def _random(serials: NDArray[np.float64], seed: int, count: int) -> NDArray[np.float64]:
    """`count` numbers in 0..1 for each particle, which depend only on the seed and on its serial number."""
    # Philox jumps to any place in its stream, and gives four numbers a step.
    first = int(serials[0]) if len(serials) else 0
    stream = np.random.Philox(key=seed % 2**64, counter=(2**128 + first * count // 4))
    return np.random.Generator(stream).random((len(serials), count))
