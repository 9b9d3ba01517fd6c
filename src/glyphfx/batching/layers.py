"""A style's layers at one font size: for each, a bake key, a paint and a place in the order."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from glyphfx.atlas.bake_key import BakeKey, Inner, Part, Sweep
from glyphfx.batching.copies import copy_shifts
from glyphfx.batching.paints import ResolvedPaint, resolve_layer_paint
from glyphfx.limits import LAYER_REACH
from glyphfx.native.records.draw_list import NESTED, OUTSIDE
from glyphfx.native.records.glyph_batch import CONTINUES, EDGE_SLACK, FACE, SHADOW, SILHOUETTE, UNITES
from glyphfx.style.image_cache import count_image, image_cache
from glyphfx.style.layers import (
    Bevel,
    Copies,
    Extrude,
    Face,
    Glow,
    InnerGlow,
    InnerShadow,
    Layer,
    Outline,
    Plate,
    Shadow,
)
from glyphfx.style.paints import NineSlice, Paint, darkened
from glyphfx.style.units import Length, pixel_pair, pixels

_INNER = InnerShadow | InnerGlow | Bevel
FACE_DEPTH, OUTLINE_DEPTH, MARK_DEPTH = 0, 1, 3
_DEPTHS = {
    Face: FACE_DEPTH, Outline: OUTLINE_DEPTH, Copies: OUTLINE_DEPTH, Extrude: OUTLINE_DEPTH,
    Shadow: 2, Glow: 2, Plate: 4,
}  # fmt: skip
_SHADE = 0.45  # of an extrusion's fill, where it is given no shade
_CORNER_STEP = 1 / 16  # pixels that an edge with corners moves within its field, which rounds them
_EDGES = frozenset(("Face.dilate", "Outline.width", "Shadow.spread", "Glow.spread"))


class ResolvedLayer(NamedTuple):
    bake_key: BakeKey
    paint: ResolvedPaint
    flags: int = 0
    offset: tuple[float, float] = (0, 0)
    own_alpha: bool = False
    plate: Plate | None = None
    depth: float = FACE_DEPTH
    """Orders the layers of different styles in one text: below 0 in front of the face, and above 0 behind."""
    dilate: float = 0
    """This and `strength` apply to the baked field as it is drawn, so that keys can change them freely."""
    strength: float = 1
    takes_fill: bool = False
    cuts_out: bool = False
    """It keeps a layer behind it out of its shape, even where its own paint is invisible."""


@image_cache(512)
def resolve_layers(
    layers: tuple[Layer, ...], fill: Paint, size: float, pixel: bool, moving: frozenset[str] = frozenset()
) -> tuple[ResolvedLayer, ...]:
    """Front to back. Their number and order depend on `layers` alone. `moving` names settings in flux."""
    stack = _Stack(layers, fill, size, pixel)
    face_at = stack.order.index(stack.face)
    result: list[ResolvedLayer] = []
    depth: float = FACE_DEPTH
    for index, layer in enumerate(stack.order):
        depth = -1 if index < face_at else max(depth, _depth_of(layer, stack.order[index:]))
        result += [each._replace(depth=depth) for each in stack.resolve(layer, stack.order[:index])]
    edge = max(range(len(result)), key=lambda number: (_bounding(result[number]), number))
    result[edge] = result[edge]._replace(flags=result[edge].flags | SILHOUETTE)
    for each in result:
        LAYER_REACH.check(max(*map(abs, each.offset), *map(_longest, each.bake_key.parts)))
        LAYER_REACH.check(2 * each.bake_key.sigma)
    if moving & _EDGES and not pixel:
        result = [each if each.plate else _with_moving_edge(each) for each in result]
    if "Glow.strength" in moving:
        result = [_with_moving_strength(each) for each in result]
    return tuple(result)


def _toward(angle: float, length: float = 1) -> tuple[float, float]:
    """From degrees clockwise from straight above."""
    return length * math.sin(math.radians(angle)), -length * math.cos(math.radians(angle))


def _longest(part: Part) -> float:
    return max(abs(part.grow) * max(part.miter_limit, 1), abs(part.dx), abs(part.dy))


def _bounding(layer: ResolvedLayer) -> int:
    """How well it sets a glyph off from others: an outline best, then a hard shadow, then the bare face."""
    if layer.flags & FACE:
        return 1
    if layer.depth <= FACE_DEPTH or layer.plate or layer.bake_key.sigma or layer.paint.invisible:
        return 0
    return 3 if layer.depth == OUTLINE_DEPTH else 0 if layer.paint.row.translucent else 2


def _depth_of(layer: Layer, from_here: list[Layer]) -> float:
    """Plates count from the back, so that those of a `<style>` lie on those of the text around it."""
    if isinstance(layer, Plate):
        return _DEPTHS[Plate] + 1 / sum(isinstance(each, Plate) for each in from_here)
    return _DEPTHS[type(layer)]


def _with_moving_edge(layer: ResolvedLayer) -> ResolvedLayer:
    """A sharp edge moves within its field. Any other is baked, in steps that are too small to see."""
    key = layer.bake_key
    sharp = not (key.sigma or key.inner) and key.hollow is None
    dilate, step = key.parts[0].grow * sharp, max(1 / 16, key.sigma / 12)
    if any(part.miter_limit or part.sweep for part in key.parts):
        dilate %= _CORNER_STEP  # outward only, since a field has lost the gaps that its edge has closed
    key = key._replace(
        parts=tuple(part._replace(grow=round((part.grow - dilate) / step) * step) for part in key.parts),
        hollow=key.hollow and round(key.hollow / step) * step,
        slack=EDGE_SLACK * sharp,
    )
    return layer._replace(bake_key=key, dilate=dilate)


def _with_moving_strength(layer: ResolvedLayer) -> ResolvedLayer:
    """A glow is baked at a few strengths, and no stronger than it is drawn: a field cannot pass 1."""
    key = layer.bake_key
    if key.inner or not (key.sigma and key.strength):
        return layer
    baked = 2.0 ** (max(0, math.floor(3 * math.log2(key.strength))) / 3)
    return layer._replace(bake_key=key._replace(strength=baked), strength=key.strength / baked)


class _Stack:
    """One list of layers, front to back, around its face."""

    def __init__(self, layers: tuple[Layer, ...], fill: Paint, size: float, pixel: bool) -> None:
        self.size, self.pixel, self.text_fill = size, pixel, fill
        self.face = next((layer for layer in layers[::-1] if isinstance(layer, Face)), Face())
        # `Face.fill` sees the text's fill only as an opaque `currentcolor`, so any other fill replaces it.
        own = self.face.fill if isinstance(fill, str) and not self.paint(fill).row.translucent else None
        self.fill, self.takes_fill = self.paint(own or fill), own is None
        self.dilate = self.length(self.face.dilate)

        # Inner layers lie on the face wherever they are listed.
        inner = [layer for layer in layers[::-1] if isinstance(layer, _INNER)]
        order = [layer for layer in layers[::-1] if not isinstance(layer, _INNER)]
        face_at = order.index(self.face) if self.face in order else 0
        behind = [layer for layer in order[face_at:] if not isinstance(layer, Face)]
        self.order: list[Layer] = [*order[:face_at], *inner, self.face, *behind]

    def paint(self, paint: Paint) -> ResolvedPaint:
        return resolve_layer_paint(paint, self.size, self.text_fill)

    def length(self, value: Length) -> float:
        return self.whole(pixels(value, self.size))

    def pair(self, value: Length | tuple[Length, Length]) -> tuple[float, float]:
        x, y = pixel_pair(value, self.size)
        return self.whole(x), self.whole(y)

    def whole(self, length: float) -> float:
        """In a pixel style, lengths are whole and never round away."""
        return math.copysign(max(1, round(abs(length))), length) if self.pixel and length else float(length)

    def layer(
        self, fill: Paint, key: BakeKey, flags: int = 0, offset: tuple[float, float] = (0, 0)
    ) -> ResolvedLayer:
        return ResolvedLayer(key._replace(pixel=self.pixel), self.paint(fill), flags, offset)

    def resolve(self, layer: Layer, in_front: list[Layer]) -> Iterator[ResolvedLayer]:
        face = (Part(self.dilate),)
        outside = OUTSIDE if self.face in in_front else 0
        match layer:
            case Face():
                key = BakeKey(face, sigma=pixels(layer.softness, self.size) / 2, colors=True)
                nested = any(isinstance(other, _INNER) for other in in_front)
                resolved = self.layer(self.fill.paint, key, FACE | (NESTED if nested else 0))
                yield resolved._replace(takes_fill=self.takes_fill, cuts_out=True)
            case Outline():
                ring = BakeKey(self.swept((self.grown(layer),), in_front), None if outside else self.dilate)
                yield self.layer(layer.fill if self.length(layer.width) else "transparent", ring, outside)
            case Copies():
                yield self.layer(layer.fill, BakeKey(self.copies(layer, in_front)), outside)
            case Extrude():
                yield from self.extrusion(layer, in_front, outside)
            case Shadow():
                yield from self.shadow(layer)
            case Glow():
                key = self.silhouette(self.length(layer.spread), pixels(layer.radius, self.size) / 2)
                yield self.layer(self.shadow_paint(layer.fill), key._replace(strength=layer.strength), SHADOW)
            case InnerShadow():
                inner = Inner("shadow", *self.pair(layer.offset))
                LAYER_REACH.check(max(abs(inner.x), abs(inner.y)))
                yield self.layer(
                    layer.fill, BakeKey(face, sigma=pixels(layer.blur, self.size) / 2, inner=inner)
                )
            case InnerGlow():
                sigma = pixels(layer.radius, self.size) / 2
                yield self.layer(layer.fill, BakeKey(face, sigma=sigma, strength=2, inner=Inner("shadow")))
            case Bevel():
                width = max(self.length(layer.width), 1e-3)
                LAYER_REACH.check(width)
                x, y = _toward(layer.angle, width)
                yield self.layer(layer.highlight, BakeKey(face, inner=Inner("bevel", x, y)))
                yield self.layer(layer.shade, BakeKey(face, inner=Inner("bevel", -x, -y)), CONTINUES)
            case Plate():
                yield from (each._replace(plate=layer) for each in self.plate(layer))

    def plate(self, layer: Plate) -> Iterator[ResolvedLayer]:
        LAYER_REACH.check(max(map(abs, (*self.pair(layer.padding), *self.pair(layer.offset)))))
        if isinstance(layer.fill, NineSlice):
            count_image(layer.fill.image)
            LAYER_REACH.check(max(layer.fill.sides) * pixels(layer.fill.scale, self.size))
            yield self.layer(layer.fill.tint, BakeKey(colors=True))
        elif border := pixels(layer.border, self.size):
            LAYER_REACH.check(border)
            # The border is the whole box, less what the inside has taken, so nothing shows between them.
            yield self.layer(layer.fill, BakeKey((Part(-max(1, round(border))),)))._replace(cuts_out=True)
            yield self.layer(layer.border_fill, BakeKey(), CONTINUES | UNITES)
        else:
            yield self.layer(layer.fill, BakeKey())

    def grown(self, outline: Outline, spread: float = 0) -> Part:
        limit = {"round": 0, "bevel": 1, "miter": outline.miter_limit}[outline.join]
        return Part(self.dilate + self.length(outline.width) + spread, miter_limit=float(limit))

    def widest(self, layers: list[Layer]) -> tuple[Part, ...]:
        """The widest outline with each kind of corner, since a miter can pierce a wider round one."""
        outlines = [layer for layer in layers if isinstance(layer, Outline) and self.shows(layer.fill)]
        parts = {part.miter_limit: part for part in sorted(map(self.grown, outlines))}
        return tuple(parts.values()) or (Part(self.dilate),)

    def sweep(self, layer: Extrude) -> Sweep:
        depth = self.length(layer.depth)
        LAYER_REACH.check(depth)
        if layer.vanishing_point:
            return Sweep(toward=layer.vanishing_point, depth=depth)
        x, y = _toward(layer.angle, depth)
        return Sweep(round(x), round(y)) if self.pixel else Sweep(x, y)

    def swept(self, parts: tuple[Part, ...], layers: list[Layer]) -> tuple[Part, ...]:
        """Some parts, drawn out by each extrusion among some layers."""
        sweeps = [self.sweep(each) for each in layers if isinstance(each, Extrude) and self.has_sides(each)]
        return tuple(part._replace(sweep=sweep) for sweep in sweeps for part in parts) or parts

    def has_sides(self, layer: Extrude) -> bool:
        return self.length(layer.depth) > 0 and (
            self.shows(layer.fill) or self.shows(layer.shade or layer.fill)
        )

    def extrusion(self, layer: Extrude, in_front: list[Layer], flags: int) -> Iterator[ResolvedLayer]:
        """The shade takes its share of the solid, and the lit paint takes what is left."""
        sweep = self.sweep(layer)._replace(inset=not self.pixel)
        solid = BakeKey(tuple(part._replace(sweep=sweep) for part in self.widest(in_front)))
        fill, shade = layer.fill, layer.shade or darkened(layer.fill, _SHADE)
        shaded = solid._replace(inner=Inner("sides", *_toward(layer.light)))
        if not (shows := self.has_sides(layer)):
            fill = shade = "transparent"
        yield self.layer(shade, shaded, flags)._replace(cuts_out=shows)
        yield self.layer(fill, solid, flags | CONTINUES | UNITES)

    def shows(self, fill: Paint) -> bool:
        return not self.paint(fill).invisible

    def copies(self, layer: Copies, in_front: list[Layer]) -> tuple[Part, ...]:
        shifts = copy_shifts(layer, *self.pair(layer.distance), spacing=1 if self.pixel else 0.5)
        if self.pixel:
            shifts = [(round(x), round(y)) for x, y in shifts]
        parts = self.swept(self.widest(in_front), in_front)
        return tuple(part._replace(dx=x, dy=y) for part in parts for x, y in dict.fromkeys(shifts))

    def body(self) -> tuple[Part, ...]:
        """The face with its outlines, extrusions and copies."""
        parts = list(self.widest(self.order))
        for index, layer in enumerate(self.order):
            if isinstance(layer, Copies) and self.shows(layer.fill):
                parts += self.copies(layer, self.order[:index])
            elif isinstance(layer, Extrude) and self.has_sides(layer):
                # An outline is drawn out by it, whether that lies in front or behind.
                parts += self.swept(self.widest(self.order), [layer])
        return tuple(parts)

    def silhouette(self, spread: float, sigma: float) -> BakeKey:
        parts = tuple(part._replace(grow=part.grow + spread) for part in self.body())
        return BakeKey(parts, self.dilate - spread if self.fill.invisible else None, sigma)

    def shadow_paint(self, fill: Paint) -> Paint:
        """A transparent face with no outline casts no shadow."""
        return "transparent" if self.fill.invisible and self.body() == (Part(self.dilate),) else fill

    def shadow(self, layer: Shadow) -> Iterator[ResolvedLayer]:
        spread, sigma = self.length(layer.spread), pixels(layer.blur, self.size) / 2
        flags, offset = 0 if layer.own_alpha else SHADOW, self.pair(layer.offset)
        if layer.outline:
            core = self.dilate + spread
            ring = BakeKey(self.swept((self.grown(layer.outline, spread),), self.order), core, sigma)
            fill = "transparent" if self.fill.invisible else layer.fill
            parts = [
                self.layer(fill, BakeKey((Part(core),), sigma=sigma), flags, offset),
                self.layer(layer.outline.fill, ring, flags | CONTINUES, offset),
            ]
        else:
            parts = [self.layer(self.shadow_paint(layer.fill), self.silhouette(spread, sigma), flags, offset)]
        return (each._replace(own_alpha=layer.own_alpha) for each in parts)
