"""The layers of all of a text's runs, merged into one order of passes."""

import math
from functools import lru_cache
from typing import NamedTuple

import msgspec

from glyphfx.atlas.bake_key import BakeKey, Part, Sweep
from glyphfx.batching.layers import FACE_DEPTH, MARK_DEPTH, OUTLINE_DEPTH, ResolvedLayer, resolve_layers
from glyphfx.batching.paints import resolve_paint
from glyphfx.digest import digest
from glyphfx.geometry import Edges
from glyphfx.lazy import lazy
from glyphfx.limits import LAST_TIME
from glyphfx.native.record import packer
from glyphfx.native.records.glyph_batch import (
    BOXES,
    CONTINUES,
    COVERED,
    FACE,
    GLYPHS,
    MARKS,
    PLATE,
    PLATES,
    RULES,
    SILHOUETTE,
    STRIKES,
    UNDERLINES,
    UNITES,
    PackedLayer,
    PlannedPass,
)
from glyphfx.style.image_cache import image_cache
from glyphfx.style.keys import Keys
from glyphfx.style.layers import Layer, Plate
from glyphfx.style.paints import Paint
from glyphfx.style.units import pixel_pair

_pack_pass, _pack_layer = packer(PlannedPass), packer(PackedLayer)
_NO_LAYER = bytes(PackedLayer.dtype.itemsize)
_digest = lru_cache(maxsize=256)(digest)


class RunStyle(msgspec.Struct, frozen=True, cache_hash=True):
    """All that decides how a run is drawn."""

    layers: tuple[Layer, ...]
    fill: Paint
    size: float
    alpha: float = 1.0
    mark: str | None = None
    underline: str | None = None
    """This and `strike` are the colours of rules that do not take the fill."""
    strike: str | None = None
    moving: frozenset[str] = frozenset()
    """The settings that are on their way between two keys."""
    overlaps: bool = False
    """Its glyphs are overlapping parts of one shape."""


class _Pass(NamedTuple):
    depth: float
    flags: int
    shape_set: int
    layers: dict[int, ResolvedLayer]
    """By the number of the run style."""


class LayerPlan:
    """The tables of passes and layers for some run styles, and what the keys in them stand for."""

    def __init__(self, styles: tuple[RunStyle, ...], pixel: bool, has_rules: bool, joined: bool) -> None:
        """`joined` says that the text has letters which run into each other, as in Arabic."""
        self.plates: list[tuple[Plate, dict[int, ResolvedLayer]]] = []
        """Each plate, and the run styles that it lies behind."""
        passes = _with_covered(self._order(styles, pixel))
        if joined:
            passes = [_united(each) if each.depth == OUTLINE_DEPTH else each for each in passes]
        if styles[0].overlaps:
            passes = [
                each if each.flags & PLATE else each._replace(flags=each.flags | UNITES) for each in passes
            ]
        self.colors_rules = has_rules and any(style.underline or style.strike for style in styles)
        """Whether the face draws underlines and strikes as sets of their own."""
        if has_rules:
            passes = [each for planned in passes for each in _ruled(planned, styles, self.colors_rules)]
        self.pass_count = len(passes)
        sweeps = [_sides_of(each) for each in passes]
        self.sweeps = [sweep for sweep in dict.fromkeys(sweeps) if sweep]
        """Those of the extrusions. Each draws the characters in an order of its own."""
        self.lifts_reorder = bool(self.sweeps) or any(map(_covers_in_turn, passes))
        """Whether lifting characters changes which of a pass's quads lie in front."""
        self.pass_table = b"".join(
            _pack_pass(
                shape_set=each.shape_set,
                flags=each.flags,
                first_layer=number * len(styles),
                order=self.sweeps.index(sweep) + 1 if sweep else 0,
            )
            for number, (each, sweep) in enumerate(zip(passes, sweeps, strict=True))
        )
        self.layer_table = b"".join(
            _layer_row(each.layers.get(number), style)
            for each in passes
            for number, style in enumerate(styles)
        )

        self._layers = layers = [layer for each in passes for layer in each.layers.values()]
        self.bake_keys = {_digest(layer.bake_key): layer.bake_key for layer in layers}
        paints = [layer.paint for layer in layers]
        self.paints = {key: each for each in paints for key in (each.row.key, each.row.relative_key)}
        self.follows_current = any(each.current for each in paints)
        self.has_marks = any(style.mark for style in styles)
        self.has_inner_layers = any(layer.bake_key.inner for layer in layers)
        rows = [layer.paint.row for layer in layers]
        speeds = {abs(speed) for row in rows for speed in (row.scroll_x, row.scroll_y) if speed}
        self.scrolls = [Keys({0: 0, min(1 / speed, LAST_TIME): 1}, loop="repeat") for speed in sorted(speeds)]
        """How each paint that scrolls moves over time."""
        self.changing = bool(self.scrolls) or any(style.moving for style in styles)
        """As in `PackedBatch`."""
        margins = [_margins(layer) for layer in layers if not layer.paint.invisible] or [(0, 0, 0, 0)]
        self.margins = tuple(map(max, zip(*margins, strict=True)))
        """How far any layer lies beyond the ink: left, above, right and below."""
        self.reach = max(max(_drawn(layer).margins) + math.hypot(*layer.offset) for layer in layers)
        """How far any layer lies beyond the ink in any direction."""
        edges = [max(_drawn(each).margins) for each in layers if not each.bake_key.sigma]
        pads = [pixel_pair(plate.padding, styles[number].size) for plate, on in self.plates for number in on]
        self.fringe = max([0, *edges, *map(max, pads)])
        """How far any sharp layer does, before it is moved."""
        self.rim = _rim(*passes[:2]) if len(passes) > 1 else 0.0
        """As in `PackedBatch`."""

    @lazy
    def influence(self) -> float:
        """How far along an edge its layers feel a corner. Infinite if one can fade as a shape grows."""
        keys = [_drawn(layer) for layer in self._layers if not layer.plate]
        if any(key.inner or key.hollow is not None for key in keys):
            return math.inf
        return max(max(key.margins) + max(0, -min(part.grow for part in key.parts)) for key in keys)

    def _order(self, styles: tuple[RunStyle, ...], pixel: bool) -> list[_Pass]:
        """Styles with the same list of layers share their passes. So do all faces, and equal plates."""
        stacks: dict[tuple[Layer, ...], dict[int, tuple[ResolvedLayer, ...]]] = {}
        for number, style in enumerate(styles):
            stacks.setdefault(style.layers, {})[number] = resolve_layers(
                style.layers, style.fill, style.size, pixel, style.moving
            )

        passes: list[_Pass] = []
        faces: dict[int, ResolvedLayer] = {}
        plates: dict[tuple[Plate, float, int], dict[int, ResolvedLayer]] = {}
        face_flags = 0
        for stack in stacks.values():
            for column in zip(*stack.values(), strict=True):
                first, by_style = column[0], dict(zip(stack, column, strict=True))
                if first.flags & FACE:
                    faces |= by_style
                    face_flags |= first.flags
                elif first.plate:
                    shared = plates.setdefault((first.plate, first.depth, first.flags), by_style)
                    if shared is by_style:
                        if not first.flags & CONTINUES:  # a border has its plate's shapes
                            self.plates.append((first.plate, shared))
                        flags = BOXES | PLATE | first.flags
                        passes.append(_Pass(first.depth, flags, PLATES + len(self.plates) - 1, shared))
                    shared |= by_style
                else:
                    passes.append(_Pass(first.depth, first.flags, GLYPHS, by_style))
        passes.append(_Pass(FACE_DEPTH, face_flags, GLYPHS, faces))
        marks = {
            number: ResolvedLayer(BakeKey(pixel=pixel), resolve_paint(style.mark, 0))
            for number, style in enumerate(styles)
            if style.mark
        }
        if marks:
            passes.append(_Pass(MARK_DEPTH, BOXES | UNITES, MARKS, marks))
        return sorted(passes, key=lambda each: each.depth)


plan_layers = image_cache(256)(LayerPlan)


def _with_covered(passes: list[_Pass]) -> list[_Pass]:
    last = max((number for number, each in enumerate(passes) if each.flags & SILHOUETTE), default=0)
    return [
        each._replace(flags=each.flags | COVERED) if number < last and each.shape_set == GLYPHS else each
        for number, each in enumerate(passes)
    ]


def _covers_in_turn(planned: _Pass) -> bool:
    """The shares of an inner layer add up in any order."""
    inner = any(layer.bake_key.inner for layer in planned.layers.values())
    return planned.flags & (COVERED | CONTINUES) == COVERED | CONTINUES and not inner


def _rim(face: _Pass, behind: _Pass) -> float:
    paint, *others = [layer.paint for layer in behind.layers.values()]
    one_color = (
        isinstance(paint.paint, str)
        and not paint.current
        and all(each.paint == paint.paint for each in others)
    )
    if not (one_color and behind.shape_set == GLYPHS and behind.layers.keys() == face.layers.keys()):
        return 0.0
    widths = [_round_edge(behind.layers[run]) - _round_edge(layer) for run, layer in face.layers.items()]
    return min(widths) if all(width > 0 for width in widths) else 0.0


def _round_edge(layer: ResolvedLayer) -> float:
    """How far it has grown from the shape; or NaN if it differs in any other way."""
    key = _drawn(layer)
    plain = key == BakeKey((Part(key.parts[0].grow),), colors=key.colors) and layer.offset == (0, 0)
    return key.parts[0].grow if plain and not layer.paint.invisible else math.nan


def _sides_of(planned: _Pass) -> Sweep | None:
    """The sweep whose sides it shades."""
    key = next(iter(planned.layers.values())).bake_key
    return key.parts[0].sweep if key.shades_sides else None


def _united(planned: _Pass) -> _Pass:
    """Blurs and inner layers are baked as shares of the whole, which are to be added."""
    shares = any(layer.bake_key.sigma or layer.bake_key.inner for layer in planned.layers.values())
    rule_sides = planned.shape_set == RULES and _sides_of(planned)  # each piece has the whole rule's shade
    return planned if shares and not rule_sides else planned._replace(flags=planned.flags | UNITES)


def _ruled(planned: _Pass, styles: tuple[RunStyle, ...], colored: bool) -> list[_Pass]:
    return _with_colored_rules(planned, styles) if colored and planned.flags & FACE else _with_rules(planned)


def _with_rules(planned: _Pass) -> list[_Pass]:
    if planned.shape_set != GLYPHS:
        return [planned]
    flags = (planned.flags & ~SILHOUETTE) | CONTINUES | BOXES
    return [planned, _united(planned._replace(shape_set=RULES, flags=flags))]


def _with_colored_rules(face: _Pass, styles: tuple[RunStyle, ...]) -> list[_Pass]:
    """As in CSS, strikes lie over the letters, and underlines behind them."""
    _, rules = _with_rules(face)

    def painted(kind: str) -> dict[int, ResolvedLayer]:
        return face.layers | {
            number: layer._replace(paint=resolve_paint(color, 0), takes_fill=False)
            for number, layer in face.layers.items()
            if (color := getattr(styles[number], kind))
        }

    return [
        rules._replace(shape_set=STRIKES, layers=painted("strike"), flags=rules.flags & ~CONTINUES),
        face._replace(flags=face.flags | CONTINUES),
        rules._replace(shape_set=UNDERLINES, layers=painted("underline")),
    ]


def _drawn(layer: ResolvedLayer) -> BakeKey:
    return layer.bake_key.grown(layer.dilate)


def _margins(layer: ResolvedLayer) -> Edges:
    (left, top, right, bottom), (x, y) = _drawn(layer).margins, layer.offset
    return left - x, top - y, right + x, bottom + y


def _layer_row(layer: ResolvedLayer | None, style: RunStyle) -> bytes:
    if layer is None or (layer.paint.invisible and not layer.cuts_out):
        return _NO_LAYER
    key, reach = layer.bake_key, max(_drawn(layer).margins)
    on_face = key.inner and not key.shades_sides
    return _pack_layer(
        bake_key=_digest(key),
        dx=layer.offset[0],
        dy=layer.offset[1],
        grow=0 if on_face else max(_drawn(layer).rounded.margins) - key.tail + key.sigma,
        reach=reach,
        blur=0 if key.inner else key.sigma,
        alpha=1 if layer.own_alpha else style.alpha,
        paint=layer.paint.row,
        takes_fill=layer.takes_fill,
        converges=key.converges,
        dilate=layer.dilate,
        strength=layer.strength,
        adjustment=digest(layer.dilate, layer.strength) >> 2 if layer.dilate or layer.strength != 1 else 0,
    )
