"""A look's layers become coats: for each, a recipe to bake, a paint and a place in the order."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from glyphfx.atlas.recipe import Inner, Part, Recipe
from glyphfx.batching.copies import copy_shifts
from glyphfx.batching.drawlist import NESTED, OUTSIDE
from glyphfx.batching.paints import PaintRow, paint_row
from glyphfx.batching.records import CAST, FACE, JOINS
from glyphfx.limits import LAYER_REACH
from glyphfx.style.layers import (
    Bevel,
    Copies,
    Face,
    Glow,
    InnerGlow,
    InnerShadow,
    Layer,
    Outline,
    Plate,
    Shadow,
)
from glyphfx.style.paints import Paint
from glyphfx.style.units import Length, pixel_pair, pixels

_INNER = InnerShadow | InnerGlow | Bevel
FACE_DEPTH, MARK_DEPTH = 0, 3
_DEPTHS = {Face: FACE_DEPTH, Outline: 1, Copies: 1, Shadow: 2, Glow: 2, Plate: 4}


class Coat(NamedTuple):
    recipe: Recipe
    paint: PaintRow
    flags: int = 0
    offset: tuple[float, float] = (0, 0)
    own_alpha: bool = False
    plate: Plate | None = None
    depth: int = FACE_DEPTH
    """Orders the layers of different looks in one text: below 0 in front of the face, and above 0 behind."""


@lru_cache(maxsize=512)
def coats(layers: tuple[Layer, ...], fill: Paint, size: float, pixel: bool) -> tuple[Coat, ...]:
    """Front to back. Their number and order depend on `layers` alone."""
    look = _Look(layers, fill, size, pixel)
    face_at = look.order.index(look.face)
    result: list[Coat] = []
    depth = FACE_DEPTH
    for index, layer in enumerate(look.order):
        depth = -1 if index < face_at else max(depth, _DEPTHS[type(layer)])
        result += [coat._replace(depth=depth) for coat in look.coats(layer, look.order[:index])]
    for coat in result:
        LAYER_REACH.check(
            max(*map(abs, coat.offset), *(abs(length) for part in coat.recipe.parts for length in part))
        )
        LAYER_REACH.check(2 * coat.recipe.sigma)
    return tuple(result)


class _Look:
    def __init__(self, layers: tuple[Layer, ...], fill: Paint, size: float, pixel: bool) -> None:
        self.size, self.pixel = size, pixel
        self.fill = paint_row(fill, size)
        self.face = next((layer for layer in layers[::-1] if isinstance(layer, Face)), Face())
        self.dilate = self.length(self.face.dilate)

        # Inner layers lie on the face wherever they are listed.
        inner = [layer for layer in layers[::-1] if isinstance(layer, _INNER)]
        order = [layer for layer in layers[::-1] if not isinstance(layer, _INNER)]
        face_at = order.index(self.face) if self.face in order else 0
        behind = [layer for layer in order[face_at:] if not isinstance(layer, Face)]
        self.order: list[Layer] = [*order[:face_at], *inner, self.face, *behind]

    def length(self, value: Length) -> float:
        return self.whole(pixels(value, self.size))

    def pair(self, value: Length | tuple[Length, Length]) -> tuple[float, float]:
        x, y = pixel_pair(value, self.size)
        return self.whole(x), self.whole(y)

    def whole(self, length: float) -> float:
        """In a pixel style, lengths are whole and never round away."""
        return math.copysign(max(1, round(abs(length))), length) if self.pixel and length else float(length)

    def coat(self, fill: Paint, recipe: Recipe, flags: int = 0, offset: tuple[float, float] = (0, 0)) -> Coat:
        return Coat(recipe._replace(pixel=self.pixel), paint_row(fill, self.size), flags, offset)

    def coats(self, layer: Layer, in_front: list[Layer]) -> Iterator[Coat]:
        face = (Part(self.dilate),)
        outside = OUTSIDE if self.face in in_front else 0
        match layer:
            case Face():
                recipe = Recipe(face, sigma=pixels(layer.softness, self.size) / 2, colors=True)
                nested = any(isinstance(other, _INNER) for other in in_front)
                yield self.coat(self.fill.paint, recipe, FACE | (NESTED if nested else 0))
            case Outline():
                ring = Recipe((Part(self.grown(layer)),), None if outside else self.dilate)
                yield self.coat(layer.fill if self.length(layer.width) else "transparent", ring, outside)
            case Copies():
                yield self.coat(layer.fill, Recipe(self.copies(layer, in_front)), outside)
            case Shadow():
                yield from self.shadow(layer)
            case Glow():
                recipe = self.caster(self.length(layer.spread), pixels(layer.radius, self.size) / 2)
                yield self.coat(self.cast(layer.fill), recipe._replace(strength=layer.strength), CAST)
            case InnerShadow():
                inner = Inner("shadow", *self.pair(layer.offset))
                yield self.coat(
                    layer.fill, Recipe(face, sigma=pixels(layer.blur, self.size) / 2, inner=inner)
                )
            case InnerGlow():
                sigma = pixels(layer.radius, self.size) / 2
                yield self.coat(layer.fill, Recipe(face, sigma=sigma, strength=2, inner=Inner("shadow")))
            case Bevel():
                width, angle = max(self.length(layer.width), 1e-3), math.radians(layer.angle)
                LAYER_REACH.check(width)
                x, y = width * math.sin(angle), -width * math.cos(angle)
                yield self.coat(layer.highlight, Recipe(face, inner=Inner("bevel", x, y)))
                yield self.coat(layer.shade, Recipe(face, inner=Inner("bevel", -x, -y)), JOINS)
            case Plate():
                LAYER_REACH.check(max(map(abs, self.pair(layer.padding))))
                yield self.coat(layer.fill, Recipe())._replace(plate=layer)

    def grown(self, outline: Outline) -> float:
        return self.dilate + self.length(outline.width)

    def widest(self, layers: list[Layer]) -> float:
        outlines = [layer for layer in layers if isinstance(layer, Outline) and self.shows(layer.fill)]
        return max(map(self.grown, outlines), default=self.dilate)

    def shows(self, fill: Paint) -> bool:
        return not paint_row(fill, self.size).invisible

    def copies(self, layer: Copies, in_front: list[Layer]) -> tuple[Part, ...]:
        shifts = copy_shifts(layer, *self.pair(layer.distance), spacing=1 if self.pixel else 0.5)
        if self.pixel:
            shifts = [(round(x), round(y)) for x, y in shifts]
        return tuple(Part(self.widest(in_front), x, y) for x, y in dict.fromkeys(shifts))

    def body(self) -> tuple[Part, ...]:
        """The face with its outlines and copies."""
        parts = [Part(self.widest(self.order))]
        for index, layer in enumerate(self.order):
            if isinstance(layer, Copies) and self.shows(layer.fill):
                parts += self.copies(layer, self.order[:index])
        return tuple(parts)

    def caster(self, spread: float, sigma: float) -> Recipe:
        parts = tuple(part._replace(grow=part.grow + spread) for part in self.body())
        return Recipe(parts, self.dilate - spread if self.fill.invisible else None, sigma)

    def cast(self, fill: Paint) -> Paint:
        """A clear face with no outline casts nothing."""
        return "transparent" if self.fill.invisible and self.body() == (Part(self.dilate),) else fill

    def shadow(self, layer: Shadow) -> Iterator[Coat]:
        spread, sigma = self.length(layer.spread), pixels(layer.blur, self.size) / 2
        flags, offset = 0 if layer.own_alpha else CAST, self.pair(layer.offset)
        if layer.outline:
            core = self.dilate + spread
            ring = Recipe((Part(self.grown(layer.outline) + spread),), core, sigma)
            fill = "transparent" if self.fill.invisible else layer.fill
            parts = [
                self.coat(fill, Recipe((Part(core),), sigma=sigma), flags, offset),
                self.coat(layer.outline.fill, ring, flags | JOINS, offset),
            ]
        else:
            parts = [self.coat(self.cast(layer.fill), self.caster(spread, sigma), flags, offset)]
        return (coat._replace(own_alpha=layer.own_alpha) for coat in parts)
