"""Vector shapes, drawn as a glyph is: sharp at any scale, with any paint and layers."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.keyed import make_batch
from glyphfx.batching.layer_plan import RunStyle
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.fonts.paths import PathSource, ellipse_path, rect_path, svg_path
from glyphfx.geometry import Anchors, Pair, PixelBox, Size, enclosing
from glyphfx.graphic import Graphic
from glyphfx.layout.layout import one_glyph
from glyphfx.lazy import lazy
from glyphfx.limits import PICTURE_SIDE
from glyphfx.style.image import image_paths
from glyphfx.style.keys import Keys, keyed
from glyphfx.style.layers import Layer
from glyphfx.style.paints import Paint
from glyphfx.style.style import Style
from glyphfx.style.tracks import State, Tracks, Variants, ending_at, stepped
from glyphfx.style.value import checked, each, instance, number, one_of

_Kind = TypeVar("_Kind", bound="Shape")
FillRule = Literal["nonzero", "evenodd"]
_SIZE, _RADIUS = keyed(each(keyed(number(0)), 2)), keyed(number(0))
_ROUNDING = stepped(1 / 4, low=0)  # of the sizes that a keyed shape is baked at, in pixels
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
    ) -> None:
        path, fill_rule = (
            checked("Shape.path", instance(str), path),
            checked("Shape.fill_rule", one_of(FillRule), fill_rule),
        )
        self._build("path", {"path": path, "fill_rule": fill_rule}, fill, layers)

    @classmethod
    def rect(cls, size: Pair, radius: float = 0, fill: Paint = "white", layers: Sequence[Layer] = ()) -> Self:
        """A box with rounded corners. With a keyed size, its layout box is the largest."""
        geometry = {
            "size": checked("Shape.size", _SIZE, size),
            "radius": checked("Shape.radius", _RADIUS, radius),
        }
        return _built(cls, "rect", geometry, fill, layers)

    @classmethod
    def ellipse(cls, size: Pair, fill: Paint = "white", layers: Sequence[Layer] = ()) -> Self:
        return _built(cls, "ellipse", {"size": checked("Shape.size", _SIZE, size)}, fill, layers)

    def _build(self, kind: str, geometry: dict[str, Any], fill: Paint, layers: Sequence[Layer]) -> None:
        look = Style(fill=fill, layers=layers)
        self.kind, self.geometry, self.fill, self.layers = kind, geometry, look.fill, tuple(look.layers)
        """`kind` is "path", "rect" or "ellipse", and `geometry` has the arguments that go with it."""
        self._tracks = Tracks(geometry, lambda _, keys: (keys, _ROUNDING))
        self._variants = Variants[GlyphBatch](1)
        sizes = [self._source(state).size for state in self._tracks.extreme_states()]
        self._size = max(width for width, _ in sizes), max(height for _, height in sizes)

    @lazy
    def anchors(self) -> Anchors:
        return Anchors(self._size, (0, self._size[1]))

    @lazy
    def batch(self) -> GlyphBatch:
        return self._variants.get(self._tracks.state_at(None), self._batch)

    @lazy
    def ink_box(self) -> PixelBox:
        boxes = []
        for state in self._tracks.extreme_states():
            batch = self._variants.get(state, self._batch)
            (x, y, width, height), (across, down) = batch.ink_box, self._room_around(batch)
            boxes += [(x, y, width, height), (x + across, y + down, width, height)]
        return enclosing(boxes)

    @property
    def keys(self) -> list[Keys]:
        return [*self._tracks.keys, *self.batch.keys]

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        if not self._tracks.keys:
            recording.add(self.batch, placement, t)
            return
        batch = self._variants.get(self._tracks.state_at(t), self._batch)
        if min(batch.layout.size) > 0:  # it grows from its anchor
            shares = self.anchors.shares_of(placement.anchor)
            across, down = self._room_around(batch)
            recording.add(batch, placement.nested((across * shares[0], down * shares[1]), 1), t)

    def ending_at(self, end: float) -> Self:
        if not any(keys.counts_back for keys in self.keys):
            return self
        return _built(type(self), self.kind, *ending_at((self.geometry, self.fill, self.layers), end))

    def input_files(self) -> Iterable[Path]:
        return image_paths((self.fill, self.layers))

    def _room_around(self, batch: GlyphBatch) -> Size:
        return self._size[0] - batch.layout.size[0], self._size[1] - batch.layout.size[1]

    def _source(self, state: State) -> PathSource:
        geometry = self._tracks.resolve(state)
        source = _SOURCES[self.kind](**geometry)
        PICTURE_SIDE._replace(what="the shape's side").check(max(source.size))
        return source

    def _batch(self, state: State) -> GlyphBatch:
        source = self._source(state)
        layout = one_glyph(source, source.ink, source.size, source.em)
        return make_batch(layout, [RunStyle(self.layers, self.fill, self._size[1])], False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _built, (type(self), self.kind, self.geometry, self.fill, self.layers)

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.geometry.items())
        return f"Shape{'' if self.kind == 'path' else '.' + self.kind}({arguments})"


def _built(
    cls: type[_Kind], kind: str, geometry: dict[str, Any], fill: Paint, layers: Sequence[Layer]
) -> _Kind:
    shape = cls.__new__(cls)
    shape._build(kind, geometry, fill, layers)
    return shape
