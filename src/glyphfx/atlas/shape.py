"""One glyph, picture or box, measured on grids of any density."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache, reduce
from math import ceil, floor, hypot
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.atlas.bake_key import BakeKey, Part, Sweep
from glyphfx.atlas.corners import Polygons, curve_polygons, pixel_polygons, traced_polygons
from glyphfx.atlas.dropouts import with_dropouts
from glyphfx.atlas.grid import Grid, coverage_of, distances, whole_lanes
from glyphfx.atlas.segments import TOLERANCE, Segments, flatten, trace
from glyphfx.atlas.stroke import Stroke, stroke
from glyphfx.fonts.outline import filled
from glyphfx.fonts.source import Bitmap, Contours, Source
from glyphfx.geometry import Edges, PixelBox, Point
from glyphfx.lazy import lazy
from glyphfx.limits import check_picture
from glyphfx.native.library import kernels
from glyphfx.native.records.atlas import SweepTask
from glyphfx.native.records.glyph_batch import Glyph

REACH = 1.5
"""Screen pixels of distance that a field keeps either side of an edge: enough to shrink it by half."""
_INSET = 0.75  # screen pixels
_STRIDE = 6  # texels of distance, at least, kept beyond a sweep's band, by which its rays skip empty space


class Window(NamedTuple):
    """Where a grid lies: its top left in texels from the pen, its size, and its texels per pixel."""

    x: int
    y: int
    width: int
    height: int
    density: float

    @classmethod
    def around(cls, ink: Edges, density: float, border: int, multiple: int = 1) -> "Window":
        """It leaves `border` texels on each side, and its sizes divide into `multiple`."""
        left, top = floor(ink[0] * density) - border, floor(ink[1] * density) - border
        width = whole_lanes((ceil(ink[2] * density) + border - left) / multiple) * multiple
        height = ceil((ceil(ink[3] * density) + border - top) / multiple) * multiple
        if width + height > 4096:
            check_picture(width, height)
        return cls(left, top, width, height, density)


class ShapeSampler:
    """A glyph's shape, which is to be shown at up to `zoom` times its size."""

    def __init__(self, sources: Sequence[Source], glyph: Glyph, zoom: float, pixel: bool) -> None:
        size, self.colored = glyph.size, bool(glyph.colored)
        self.size, self.zoom, self.pixel = size, zoom, pixel
        self.ink = glyph.left * size, glyph.top * size, glyph.right * size, glyph.bottom * size
        self._source, self._glyph = sources[glyph.source], glyph.id
        self._measured: list[tuple[tuple[Grid, int, int], float, float]] = []
        self._strokes: dict[tuple[float, float], Stroke] = {}

    @lazy
    def form(self) -> Contours | Bitmap:
        return self._source.shape(self._glyph, self.size * self.zoom)

    @lazy
    def segments(self) -> Segments:
        if isinstance(self.form, Bitmap):
            # Tracing finer than this adds segments, which wide outlines pay for, and no detail.
            (_, top, _, bottom), rows = self.form.box, min(2 * len(self.form.pixels), 1024)
            density = min(self.zoom, rows / (bottom - top) / self.size)
            return trace(self.pixels(density)[..., 3], self.form.box)
        return self._flatten(self.form)

    @lazy
    def polygons(self) -> Polygons:
        if isinstance(self.form, Contours):
            form = filled([self.form]) or self.form
            return curve_polygons(form, self._flatten(form))
        left, top, right, _ = self.form.box
        columns = self.pixels(self.zoom).shape[1]
        if self.pixel:
            return pixel_polygons(self.segments, complex(left, top), (right - left) / columns)
        return traced_polygons(self.segments, (right - left) / min(columns, self.form.pixels.shape[1]))

    def ink_of(self, key: BakeKey) -> Edges:
        """The edges of all that a key draws. Few shapes' miters and sweeps fill the key's margins."""
        if _is_plain(key.parts):
            (left, top, right, bottom), margins = self.ink, margins_of(key)
            return left - margins[0], top - margins[1], right + margins[2], bottom + margins[3]
        points = []
        for base, moves in _by_base(key.parts).items():
            box = self._box(base, np.reshape(self.ink, (2, 2)))
            if base.sweep:
                box = np.concatenate([box, box * (1 - base.sweep.shrink) + (base.sweep.x, base.sweep.y)])
            points.append((box + np.array([(part.dx, part.dy) for part in moves])[:, None]).reshape(-1, 2))
        (left, top), (right, bottom) = _bounds(np.concatenate(points)).tolist()
        return left - key.fringe, top - key.fringe, right + key.fringe, bottom + key.fringe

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

    def distance(self, key: BakeKey, window: Window, band: float) -> Grid:
        """Signed distances in texels to the key's edge, true up to `band` either side of it."""
        total = self._union(key.parts, window, band)
        if key.hollow is not None:
            np.minimum(total, -self.whole._union((Part(key.hollow),), window, band), out=total)
        return total

    def coverage(self, key: BakeKey, window: Window, coarseness: int = 1) -> Grid:
        """The mean coverage of blocks of `coarseness` texels each way."""
        if isinstance(self.form, Bitmap) and key.parts == (Part(),) and key.hollow is None:
            return coverage_of(self._alpha(self.form, window) - np.float32(0.5), coarseness)
        # A band of 1 would do, but with a sharp layer's the two can share their distances.
        distance = self.distance(key, window, max(1, REACH / self.zoom * window.density))
        return (distance >= 0).astype(np.float32) if key.pixel else coverage_of(distance, coarseness)

    def share(self, key: BakeKey, window: Window, coarseness: int = 1) -> Grid:
        """The coverage that it adds to the pieces before it, where it is one piece of a whole."""
        if self._joint and (earlier := self._joint[0]):
            shapes = earlier, self._joint[1], self
            before, through, own = (shape.coverage(key, window, coarseness) for shape in shapes)
            added: Grid = np.clip(through - before, 0, own)
            return added
        return (self._joint[1] if self._joint else self).coverage(key, window, coarseness)

    def darkness(self, key: BakeKey, window: Window, light: Point) -> Grid:
        """How far the side in view is turned from a light, from 0 to 1, where all parts have one sweep."""
        sweep = key.parts[0].sweep
        assert sweep
        faces = tuple(part._replace(sweep=None) for part in key.parts)
        return self._swept(faces, sweep, window, 1, light)

    @property
    def whole(self) -> "ShapeSampler":
        """This shape together with the pieces that it joins."""
        return self._joint[2] if self._joint else self

    @lazy
    def _joint(self) -> "tuple[ShapeSampler | None, ShapeSampler, ShapeSampler] | None":
        if isinstance(self.form, Bitmap) or not self.form.joint:
            return None
        before, through, whole = self.form.joint
        return before and self._as(before), self._as(through), self._as(whole)

    def _flatten(self, form: Contours) -> Segments:
        segments = flatten(form, self.size * self.zoom)
        return with_dropouts(segments, self.size) if self.pixel else segments

    def _as(self, form: Contours) -> "ShapeSampler":
        other = copy(self)
        other.form, other.segments, other._measured = form, self._flatten(form), []
        other._strokes = {}
        vars(other).pop("polygons", None)
        return other

    def _union(self, parts: tuple[Part, ...], window: Window, band: float) -> Grid:
        if not _is_plain(parts):
            groups = _by_base(parts).items()
            return reduce(np.maximum, (self._moved(base, moves, window, band) for base, moves in groups))
        x, y, width, height, density = window
        grown, shifted = _extremes(parts)
        grown, shifted = grown * density, ceil(shifted * density)
        # Reading between texels takes one more of them each way, and a band that much wider.
        box = x - shifted, y - shifted, width + 2 * shifted + 1, height + 2 * shifted + 1
        grid, left, top = self._measure(box, density, band + grown + (1.5 if shifted else 0))
        return _united(grid, x - left, y - top, parts, window)

    def _moved(self, base: Part, moves: tuple[Part, ...], window: Window, band: float) -> Grid:
        """The union of copies of one grown and swept shape."""
        if not base.sweep and not (base.miter_limit and base.grow > 0):
            return self._union(tuple(move._replace(grow=base.grow) for move in moves), window, band)
        x, y, width, height, density = window
        if shifted := ceil(_extremes(moves)[1] * density):
            size = whole_lanes(width + 2 * shifted + 1), height + 2 * shifted + 1
            wider = Window(x - shifted, y - shifted, *size, density)
            return _united(self._moved(base, (Part(),), wider, band + 1.5), shifted, shifted, moves, window)
        if base.sweep:
            return self._swept((base._replace(sweep=None),), base.sweep, window, band)
        area, edge = self._stroke(base)
        return distances(edge, self.size * density, (x, y, width, height), band, area)

    def _stroke(self, part: Part) -> Stroke:
        if (key := (part.grow, part.miter_limit)) not in self._strokes:
            width, tolerance = part.grow / self.size, TOLERANCE / (self.size * self.zoom)
            self._strokes[key] = stroke(self.polygons, width, part.miter_limit, tolerance)
        return self._strokes[key]

    def _box(self, part: Part, ink: NDArray[np.float64]) -> NDArray[np.float64]:
        """The top left and bottom right of the grown shape, given those of the shape."""
        box: NDArray[np.float64] = ink + np.array([[-1], [1]]) * max(part.grow, 0)
        if part.miter_limit > 1 and part.grow > 0:
            return _bounds(np.concatenate([box, self._stroke(part).area[:, :2] * self.size]))
        return box

    def _swept(
        self, faces: tuple[Part, ...], sweep: Sweep, window: Window, band: float, light: Point = (0, 0)
    ) -> Grid:
        x, y, width, height, density = window
        length = min(hypot(sweep.x, sweep.y) * density, 512)
        ink = _bounds(np.concatenate([self.segments[:, :2] * self.size, np.reshape(self.ink, (2, 2))]))
        left, top, right, bottom = _bounds(np.concatenate([self._box(face, ink) for face in faces])).flat
        reach = band / (1 - sweep.shrink) + _STRIDE + length / 16
        around = Window.around((left, top, right, bottom), density, border=ceil(reach) + 1)
        face, first_x, first_y = self._union(faces, around, reach), around.x + 0.5, around.y + 0.5
        smoothing = 0.75
        if isinstance(self.form, Bitmap) and not self.pixel:  # a traced edge wavers from pixel to pixel
            columns = self.form.pixels.shape[1] / (self.form.box[2] - self.form.box[0])
            smoothing = min(1.5 * density * max(self.size / columns, 1 / self.zoom), _STRIDE)
        task = SweepTask(
            face_width=around.width, face_height=around.height, x=x - around.x, y=y - around.y,
            dx=sweep.x * density - sweep.shrink * first_x, dy=sweep.y * density - sweep.shrink * first_y,
            shrink=sweep.shrink, inset=sweep.inset * _INSET * density / self.zoom, band=band,
            light_x=light[0], light_y=light[1], smoothing=smoothing,
            thin=max(face.grow for face in faces) * self.zoom < REACH,
        )  # fmt: skip
        result = np.empty((height, width), np.float32)
        kernels.sweep(task, face, result, width, height)
        return result

    def _measure(self, box: PixelBox, density: float, band: float) -> tuple[Grid, int, int]:
        """A grid that covers a box, and its top left. A glyph's layers can mostly share one."""
        x, y, width, height = box
        for (grid, left, top), its_density, its_band in self._measured:
            spare = min(x - left, y - top, left + grid.shape[1] - x - width, top + len(grid) - y - height)
            if its_density == density and its_band >= band and spare >= 0:
                return grid, left, top
        grid = distances(self.segments, self.size * density, (x, y, whole_lanes(width + 8), height), band)
        self._measured.append(((grid, x, y), density, band))
        return grid, x, y

    def _alpha(self, bitmap: Bitmap, window: Window) -> Grid:
        left, top = (round(edge * self.size * window.density) for edge in bitmap.box[:2])
        alpha = self.pixels(window.density)[..., 3]
        rows, columns = np.arange(window.height) + window.y - top, np.arange(window.width) + window.x - left
        bordered = np.divide(np.pad(alpha, 1), 255, dtype=np.float32)
        grid: Grid = bordered.take(rows + 1, axis=0, mode="clip").take(columns + 1, axis=1, mode="clip")
        return grid


margins_of = lru_cache(maxsize=256)(lambda key: key.margins)


def _united(grid: Grid, x: int, y: int, parts: tuple[Part, ...], window: Window) -> Grid:
    """The union of a grid's shape, grown and moved as each part is. The window starts at (x, y) in it."""
    _, _, width, height, density = window
    total = np.empty((height, width), np.float32)
    for index, (grow, dx, dy, _, _) in enumerate(parts):
        place = x, y, dx * density, dy * density
        kernels.unite(total, width, height, grid, grid.shape[1], *place, grow * density, index == 0)
    return total


def _bounds(points: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.array([points.min(axis=0), points.max(axis=0)])


@lru_cache(maxsize=256)
def _is_plain(parts: tuple[Part, ...]) -> bool:
    """Whether all can be read from the distances to the shape itself."""
    return not any(part.miter_limit or part.sweep for part in parts)


@lru_cache(maxsize=256)
def _by_base(parts: tuple[Part, ...]) -> dict[Part, tuple[Part, ...]]:
    """For each way in which the shape is grown and swept, the ways in which that is moved."""
    moves: dict[Part, list[Part]] = {}
    for part in parts:
        moves.setdefault(part._replace(dx=0.0, dy=0.0), []).append(Part(0.0, part.dx, part.dy))
    return {base: tuple(each) for base, each in moves.items()}


@lru_cache(maxsize=256)
def _extremes(parts: tuple[Part, ...]) -> tuple[float, float]:
    """The most that any is grown or thinned, and the most that any is moved along an axis."""
    return max(abs(part.grow) for part in parts), max(max(abs(part.dx), abs(part.dy)) for part in parts)
