"""One glyph, picture or box, and what a program needs of it: its segments, its pixels and its boxes."""

from copy import copy

import msgspec
import numpy as np
from numpy.typing import NDArray

from glyphfx.atlas.bake_key import Part, Sweep
from glyphfx.atlas.corners import Polygons, pixel_polygons, traced_polygons
from glyphfx.atlas.dropouts import with_dropouts
from glyphfx.atlas.stroke import Stroke, stroke
from glyphfx.atlas.tracing import trace
from glyphfx.fonts.flattening import TOLERANCE, Segments, bounds, flatten
from glyphfx.fonts.source import Bitmap, Contours, Source
from glyphfx.geometry import Edges, Point
from glyphfx.lazy import lazy
from glyphfx.limits import check_picture
from glyphfx.native.records.baking import Way
from glyphfx.native.records.draw_list import Bounds
from glyphfx.native.records.glyph_batch import OWN_COLORS, TINTED, Glyph

BEFORE, THROUGH, WHOLE, OWN = range(4)
"""A shape's pieces: the forms of its `Joint`, and then its own."""


class Traits(msgspec.Struct, frozen=True, gc=False):
    """All that a program depends on. Shapes with equal traits share their programs."""

    size: float
    zoom: float
    pixel: bool
    columns: float = 0
    """A bitmap's pixels to the em."""
    joined: bool = False
    follows: bool = False
    """Whether it joins pieces before it."""


class Shape:
    """A glyph's shape, which is to be shown at up to `zoom` times its size."""

    def __init__(self, source: Source, glyph: Glyph, zoom: float, pixel: bool, box: Point) -> None:
        """`box` is the size of the layout box that it lies in."""
        size, self.colored = glyph.size, bool(glyph.colored & (OWN_COLORS | TINTED))
        self.size, self.zoom, self.pixel = size, zoom, pixel
        self.ink = glyph.left * size, glyph.top * size, glyph.right * size, glyph.bottom * size
        self.place = (glyph.x, glyph.y), self.ink, box
        self._source, self._glyph = source, glyph.id
        self._strokes: dict[tuple[float, float], Stroke] = {}

    @lazy
    def form(self) -> Contours | Bitmap:
        return self._source.shape(self._glyph, self.size * self.zoom)

    @property
    def traits(self) -> Traits:
        form = self.form
        if isinstance(form, Bitmap):
            return Traits(
                self.size, self.zoom, self.pixel, form.pixels.shape[1] / (form.box[2] - form.box[0])
            )
        joint = form.joint
        return Traits(self.size, self.zoom, self.pixel, 0, bool(joint), bool(joint and joint.before))

    def box(self, piece: int = OWN, parts: tuple[Part, ...] = ()) -> Edges:
        """The edges of a piece, or of some parts made from it."""
        shape = self._piece(piece)
        if not parts:
            return shape.ink
        lefts, tops, rights, bottoms = zip(*map(shape._part_box, parts), strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)

    def edge(self, piece: int) -> bytes:
        return self._piece(piece).segments.tobytes()

    def stroke_edge(self, piece: int, grow: float, miter_limit: float) -> bytes:
        return self._piece(piece)._stroke(grow, miter_limit).edge.tobytes()

    def stroke_area(self, piece: int, grow: float, miter_limit: float) -> bytes:
        return self._piece(piece)._stroke(grow, miter_limit).area.tobytes()

    def way(self, sweep: Sweep, density: float) -> bytes:
        sweep = sweep.placed(*self.place)
        return bytes(Way(dx=sweep.x * density, dy=sweep.y * density, shrink=sweep.shrink))

    def alpha(self, density: float) -> bytes:
        """A bitmap's, after its bounds in texels."""
        assert isinstance(self.form, Bitmap)
        left, top = (round(edge * self.size * density) for edge in self.form.box[:2])
        alpha = self.pixels(density)[..., 3]
        bounds = Bounds(left=left, top=top, right=left + alpha.shape[1], bottom=top + len(alpha))
        return bytes(bounds) + alpha.tobytes() + bytes(-alpha.size % 4)

    def pixels(self, density: float) -> NDArray[np.uint8]:
        """A bitmap's premultiplied pixels, at `density` texels per pixel."""
        from PIL import Image

        assert isinstance(self.form, Bitmap)
        pixels, (left, top, right, bottom) = self.form
        width, height = (max(1, round(side * self.size * density)) for side in (right - left, bottom - top))
        check_picture(width, height)
        picture = Image.frombytes("RGBa", pixels.shape[1::-1], pixels.tobytes())
        # Hamming is sharp and has no negative lobe, which would leave colours brighter than their alpha.
        smooth = Image.Resampling.HAMMING if width < picture.width else Image.Resampling.BILINEAR
        return np.asarray(picture.resize((width, height), Image.Resampling.NEAREST if self.pixel else smooth))

    @lazy
    def segments(self) -> Segments:
        if isinstance(self.form, Bitmap):
            # Tracing finer than this adds segments, which wide outlines pay for, and no detail.
            (_, top, _, bottom), rows = self.form.box, min(2 * len(self.form.pixels), 1024)
            density = min(self.zoom, rows / (bottom - top) / self.size)
            return trace(self.pixels(density)[..., 3], self.form.box)
        return self._flatten(self.form)

    @lazy
    def _polygons(self) -> Polygons:
        if isinstance(self.form, Contours):
            tangents = flatten(self.form, self.size * self.zoom, tangents=True)
            dropouts = np.zeros_like(self.segments[len(tangents) :])
            return Polygons(self.segments, np.concatenate([tangents, dropouts]))
        left, top, right, _ = self.form.box
        columns = self.pixels(self.zoom).shape[1]
        if self.pixel:
            return pixel_polygons(self.segments, complex(left, top), (right - left) / columns)
        return traced_polygons(self.segments, (right - left) / min(columns, self.form.pixels.shape[1]))

    @lazy
    def _pieces(self) -> "list[Shape]":
        assert isinstance(self.form, Contours) and self.form.joint
        return [self._as(form) if form else self for form in self.form.joint]

    def _piece(self, piece: int) -> "Shape":
        return self if piece == OWN else self._pieces[piece]

    def _as(self, form: Contours) -> "Shape":
        other = copy(self)
        other.form, other.ink, other._strokes = form, _including(self.ink, bounds(form.points), self.size), {}
        for name in "segments", "_polygons":
            vars(other).pop(name, None)
        return other

    def _flatten(self, form: Contours) -> Segments:
        segments = flatten(form, self.size * self.zoom)
        return with_dropouts(segments, self.size) if self.pixel else segments

    def _stroke(self, grow: float, miter_limit: float) -> Stroke:
        if (key := (grow, miter_limit)) not in self._strokes:
            tolerance = TOLERANCE / (self.size * self.zoom)
            self._strokes[key] = stroke(self._polygons, grow / self.size, miter_limit, tolerance)
        return self._strokes[key]

    def _part_box(self, part: Part) -> Edges:
        (left, top, right, bottom), grow = self.ink, max(part.grow, 0)
        box = left - grow, top - grow, right + grow, bottom + grow
        if part.miter_limit > 1 and grow:
            box = _including(box, self._stroke(grow, part.miter_limit).box, self.size)
        left, top, right, bottom = box
        if part.sweep:
            sweep = part.sweep.placed(*self.place)
            x, y, kept = sweep.x, sweep.y, 1 - sweep.shrink
            left, top = min(left, left * kept + x), min(top, top * kept + y)
            right, bottom = max(right, right * kept + x), max(bottom, bottom * kept + y)
        return left + part.dx, top + part.dy, right + part.dx, bottom + part.dy


def _including(box: Edges, other: Edges | None, size: float) -> Edges:
    """`other` is in em."""
    if not other:
        return box
    left, top, right, bottom = other
    return (
        min(box[0], left * size),
        min(box[1], top * size),
        max(box[2], right * size),
        max(box[3], bottom * size),
    )
