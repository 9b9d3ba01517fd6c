"""Layers and paints with keys, and sprites with frames. At each time the batch is that of a still style."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.layer_plan import RunStyle
from glyphfx.fonts.sprite import SpriteSource
from glyphfx.geometry import PixelBox, enclosing
from glyphfx.layout.layout import Layout
from glyphfx.lazy import lazy
from glyphfx.style.keys import Keys
from glyphfx.style.tracks import Rounding, State, Tracks, Variants, stepped
from glyphfx.style.units import pixels
from glyphfx.style.value import has_keys

# What costs nothing to change has fine steps. What has to be baked has steps that are just too small to see.
_FREE, _FREE_EXTENT, _BAKED = stepped(1 / 32), stepped(1 / 32, low=0), stepped(1 / 4)
_BLUR = stepped(1 / 4, ratio=0.06, low=0)
_LENGTHS = {
    "Plate.offset": _BAKED,
    "Plate.border": stepped(1 / 4, low=0),
    "NineSlice.scale": stepped(1 / 64, low=0),
    **dict.fromkeys(("Face.dilate", "Shadow.offset", "Shadow.spread", "Glow.spread"), _FREE),
    **dict.fromkeys(("Outline.width", "Texture.size"), _FREE_EXTENT),
    **dict.fromkeys(("InnerShadow.offset", "Copies.distance", "Plate.padding"), _BAKED),
    **dict.fromkeys(("Face.softness", "Shadow.blur", "Glow.radius", "Bevel.width", "Plate.radius"), _BLUR),
    "Extrude.depth": stepped(1 / 8, low=0),
    **dict.fromkeys(("InnerShadow.blur", "InnerGlow.radius"), _BLUR),
}
_NUMBERS = {
    "Glow.strength": stepped(1 / 64, low=0, high=16),
    "Bevel.angle": stepped(3),
    "Extrude.angle": stepped(1 / 4),
    "Extrude.light": stepped(3),
    "Outline.miter_limit": stepped(1 / 16, low=1, high=100),
    "Plate.skew": stepped(1 / 4, low=-60, high=60),
}
_ANY_NUMBER = stepped(1 / 1024)


class KeyedBatch(GlyphBatch):
    """It is its own still."""

    def __init__(self, layout: Layout, runs: Sequence[RunStyle], *rest: Any) -> None:
        self._runs, self._rest = runs, rest
        self._tracks = {
            run: Tracks((run.layers, run.fill), partial(_track, size=run.size))
            for run in runs
            if _has_keys(run)
        }
        self._variants = Variants[GlyphBatch](len(layout.chars))
        self._sprites = _animated_sprites(layout)
        super().__init__(
            self._showing(layout, self._frames_at(None)), self._resolve(self._states_at(None)), *rest
        )
        self.plain = False
        self.keys = [*self.keys, *(keys for tracks in self._tracks.values() for keys in tracks.keys)]
        self.keys += [sprite.timing for sprite in self._sprites.values() if sprite.timing]

    def at(self, t: float | None) -> GlyphBatch:
        return (
            self if t is None else self._variants.get((self._states_at(t), self._frames_at(t)), self._variant)
        )

    @lazy
    def ink_box(self) -> PixelBox:
        extremes = [tracks.extreme_states() for tracks in self._tracks.values()]
        rounds = range(max(map(len, extremes), default=1))
        states = [tuple(each[min(n, len(each) - 1)] for each in extremes) for n in rounds]
        return enclosing([self._variant((each, self._frames_at(None))).ink_box for each in states])

    def _states_at(self, t: float | None) -> tuple[State, ...]:
        return tuple([tracks.state_at(t) for tracks in self._tracks.values()])

    def _frames_at(self, t: float | None) -> tuple[int, ...]:
        return tuple([sprite.frame_at(t) for sprite in self._sprites.values()]) if self._sprites else ()

    def _variant(self, key: tuple[tuple[State, ...], tuple[int, ...]]) -> GlyphBatch:
        states, frames = key
        layout = self._showing(self.layout, frames)
        return GlyphBatch(layout, self._resolve(states), *self._rest, known_boxes=self._boxes)

    def _showing(self, layout: Layout, frames: tuple[int, ...]) -> Layout:
        sources = list(layout.sources)
        for (number, sprite), frame in zip(self._sprites.items(), frames, strict=True):
            sources[number] = sprite.showing(frame)
        return layout._replace(sources=tuple(sources)) if frames else layout

    def _resolve(self, states: tuple[State, ...]) -> list[RunStyle]:
        still = {}
        for (run, tracks), state in zip(self._tracks.items(), states, strict=True):
            layers, fill = tracks.resolve(state)
            still[run] = replace(run, layers=layers, fill=fill, moving=tracks.between_keys(state))
        return [still.get(run, run) for run in self._runs]


def make_batch(layout: Layout, runs: Sequence[RunStyle], *rest: Any) -> GlyphBatch:
    """It takes the arguments of `GlyphBatch`, and its runs may have keys."""
    changes = any(map(_has_keys, runs)) or (
        SpriteSource in map(type, layout.sources) and _animated_sprites(layout)
    )
    return (KeyedBatch if changes else GlyphBatch)(layout, runs, *rest)


def _animated_sprites(layout: Layout) -> dict[int, SpriteSource]:
    """By their numbers among its sources."""
    return {
        at: each for at, each in enumerate(layout.sources) if isinstance(each, SpriteSource) and each.timing
    }


def _has_keys(run: RunStyle) -> bool:
    for layer in run.layers:
        if layer.has_keys:
            return True
    return not isinstance(run.fill, str) and has_keys(run.fill)


def _track(setting: str, keys: Keys, size: float) -> tuple[Keys, Rounding]:
    if setting not in _LENGTHS:
        return keys, _NUMBERS.get(setting, _ANY_NUMBER)
    return keys.map(partial(_in_pixels, size=size)), _LENGTHS[setting]


def _in_pixels(length: Any, size: float) -> Any:
    return tuple(pixels(each, size) for each in length) if isinstance(length, tuple) else pixels(length, size)
