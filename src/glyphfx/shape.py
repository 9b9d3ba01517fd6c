"""Vector shapes, drawn as a glyph is: sharp at any scale, with any paint and layers."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from glyphfx.animation.pose import TimeSample
from glyphfx.animation.schedule import Schedule
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.placement import Placement
from glyphfx.batching.quarters import quartered
from glyphfx.batching.recording import Recording
from glyphfx.drawable import Variant
from glyphfx.fonts.paths import PathSource, ellipse_path, rect_path, svg_path
from glyphfx.geometry import Anchors, Pair, PixelBox, Size, enclosing
from glyphfx.graphic import NO_TAGS, Graphic
from glyphfx.layout.layout import Layout, one_glyph
from glyphfx.lazy import lazy
from glyphfx.limits import PICTURE_SIDE
from glyphfx.native.records.animation import Op
from glyphfx.style.image import image_paths
from glyphfx.style.keys import Keys, keyed
from glyphfx.style.layers import Layer
from glyphfx.style.paints import Paint
from glyphfx.style.tags import Tag
from glyphfx.style.tracks import State, Tracks, Variants, ending_at, stepped
from glyphfx.style.value import checked, each, instance, number, one_of

_Kind = TypeVar("_Kind", bound="Shape")
FillRule = Literal["nonzero", "evenodd"]
_SIZE, _RADIUS = keyed(each(keyed(number(0)), 2)), keyed(number(0))
_ROUNDING = stepped(1 / 4, low=0)  # of the sizes that a keyed shape is baked at, in pixels
_SIDE = PICTURE_SIDE._replace(what="the shape's side")
_SOURCES: dict[str, Callable[..., PathSource]] = {
    "path": svg_path,
    "rect": rect_path,
    "ellipse": ellipse_path,
}


class Shape(Graphic):
    """`path` is SVG path data. Its layout box is the path's bounds, and an em is that box's height."""

    def __init__(
        self,
        path: str,
        fill: Paint = "white",
        layers: Sequence[Layer] = (),
        *,
        fill_rule: FillRule = "nonzero",
        effects: str = "",
        tags: Mapping[str, Tag] = NO_TAGS,
        seed: int = 0,
    ) -> None:
        path, fill_rule = (
            checked("Shape.path", instance(str), path),
            checked("Shape.fill_rule", one_of(FillRule), fill_rule),
        )
        geometry = {"path": path, "fill_rule": fill_rule}
        self._build("path", geometry, fill, layers, {"effects": effects, "tags": tags, "seed": seed})

    @classmethod
    def rect(
        cls, size: Pair, radius: float = 0, fill: Paint = "white", layers: Sequence[Layer] = (),
        *, effects: str = "", tags: Mapping[str, Tag] = NO_TAGS, seed: int = 0,
    ) -> Self:  # fmt: skip
        """A box with rounded corners. With a keyed size, its layout box is the largest."""
        geometry = {
            "size": checked("Shape.size", _SIZE, size),
            "radius": checked("Shape.radius", _RADIUS, radius),
        }
        return _built(cls, "rect", geometry, fill, layers, {"effects": effects, "tags": tags, "seed": seed})

    @classmethod
    def ellipse(
        cls, size: Pair, fill: Paint = "white", layers: Sequence[Layer] = (),
        *, effects: str = "", tags: Mapping[str, Tag] = NO_TAGS, seed: int = 0,
    ) -> Self:  # fmt: skip
        geometry = {"size": checked("Shape.size", _SIZE, size)}
        return _built(
            cls, "ellipse", geometry, fill, layers, {"effects": effects, "tags": tags, "seed": seed}
        )

    def _build(
        self,
        kind: str,
        geometry: dict[str, Any],
        fill: Paint,
        layers: Sequence[Layer],
        options: dict[str, Any],
    ) -> None:
        self._set_look(fill, layers, False, **options)
        self.options: dict[str, Any] = {name: getattr(self, name) for name in options}
        self.kind, self.geometry, self.fill = kind, geometry, self._look.fill
        """`kind` is "path", "rect" or "ellipse", and `geometry` has the arguments that go with it."""
        self._tracks = Tracks(geometry, lambda _, keys: (keys, _ROUNDING))
        self._variants = Variants[Variant](1)
        layouts = {state: self._layout(state) for state in self._tracks.extreme_states()}
        widths, heights = zip(*(each.size for each in layouts.values()), strict=True)
        self._size, self._moves = (max(widths), max(heights)), (len(set(widths)) > 1, len(set(heights)) > 1)
        still = self._tracks.state_at(None)
        self.animation = self._animate(layouts.get(still) or self._layout(still))

    @lazy
    def anchors(self) -> Anchors:
        return Anchors(self._size, (0, self._size[1]))

    @lazy
    def batch(self) -> GlyphBatch:
        return self._with_layers(self.animation, self.animation.layout, self.fill)

    @lazy
    def ink_box(self) -> PixelBox:
        boxes = []
        for state in self._tracks.extreme_states():
            batch = self._variant((state, math.inf)).batch if self.changes_shape else self.batch
            (x, y, width, height), (across, down) = batch.ink_box, self._room_around(batch)
            boxes += [(x, y, width, height), (x + across, y + down, width, height)]
        return enclosing(boxes)

    @property
    def keys(self) -> list[Keys]:
        return [*self._tracks.keys, *self.batch.keys]

    @property
    def changes_shape(self) -> bool:
        return bool(self._tracks.keys)

    def record_by(
        self, schedule: Schedule | None, recording: Recording, placement: Placement, t: float | None
    ) -> None:
        animation, batch = self.animation, self.batch
        if self.changes_shape:  # it grows from its anchor
            animation, batch = self._at(t)
            if min(batch.layout.size) <= 0:
                return
            shares, (across, down) = self.anchors.shares_of(placement.anchor), self._room_around(batch)
            placement = placement.nested((across * shares[0], down * shares[1]), 1)
        recording.add(batch, placement, t, None if animation.still else TimeSample(animation, t, schedule))

    def _with_end(self, end: float) -> Self:
        if not any(keys.counts_back for keys in self.keys):
            return self
        geometry, fill, layers = ending_at((self.geometry, self.fill, self.layers), end)
        return _built(type(self), self.kind, geometry, fill, layers, self.options)

    def input_files(self) -> Iterable[Path]:
        return image_paths((self.fill, self.layers))

    def _room_around(self, batch: GlyphBatch) -> Size:
        return self._size[0] - batch.layout.size[0], self._size[1] - batch.layout.size[1]

    def _layout(self, state: State) -> Layout:
        source = _SOURCES[self.kind](**self._tracks.resolve(state))
        _SIDE.check(max(source.size))
        return one_glyph(source, source.ink, source.size, source.em)

    def _at(self, t: float | None) -> Variant:
        state, influence = self._tracks.state_at(t), math.inf
        blurs = Op.RAISE in self.animation.outputs  # and the blurs of copies would add up
        if self.kind == "rect" and self._tracks.between_keys(state) and not blurs:
            influence = self.batch.at(t).plan.influence
        return self._variants.get((state, influence), self._variant)

    def _variant(self, key: tuple[State, float]) -> Variant:
        """With an infinite influence, the shape is baked whole."""
        state, influence = key
        if influence < math.inf:
            layout = quartered(**self._tracks.resolve(state), influence=influence, moves=self._moves)
        else:
            layout = self._layout(state)
        animation = self._animate(layout)
        return Variant(animation, self._with_layers(animation, layout, self.fill))

    def __reduce__(self) -> tuple[Any, ...]:
        return _built, (type(self), self.kind, self.geometry, self.fill, self.layers, self.options)

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.geometry.items())
        return f"Shape{'' if self.kind == 'path' else '.' + self.kind}({arguments})"


def _built(
    cls: type[_Kind], kind: str, geometry: dict[str, Any], fill: Paint, layers: Sequence[Layer],
    options: dict[str, Any],
) -> _Kind:  # fmt: skip
    shape = cls.__new__(cls)
    shape._build(kind, geometry, fill, layers, options)
    return shape
