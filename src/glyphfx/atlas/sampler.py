"""The steps that measure a shape: its distances and its coverage, grown, swept and moved as a key says."""

import math
from functools import reduce

from glyphfx.atlas.bake_key import BakeKey, Part, Sweep, margins_of
from glyphfx.atlas.program import Grid, ProgramWriter, Window
from glyphfx.atlas.shape import BEFORE, OWN, THROUGH, WHOLE, Shape, Traits
from glyphfx.geometry import Point
from glyphfx.native.record import packer
from glyphfx.native.records.baking import SweepTask

REACH = 1.5
"""Screen pixels of distance that a field keeps either side of an edge: enough to shrink it by half."""
_INSET = 0.75  # screen pixels
_STRIDE = 6  # texels of distance, at least, kept beyond a sweep's band, by which its rays skip empty space
_SURPLUS = 0.01  # texels measured past a band, so that rounding leaves nothing untrue within it
_pack_sweep = packer(SweepTask)


class Sampler:
    """For one piece of any shape that has these traits."""

    def __init__(self, steps: ProgramWriter, traits: Traits, piece: int = OWN) -> None:
        self.steps, self.traits, self._piece = steps, traits, piece
        self.size, self.zoom, self.pixel = traits.size, traits.zoom, traits.pixel

    @property
    def whole(self) -> "Sampler":
        """This shape together with the pieces that it joins."""
        return Sampler(self.steps, self.traits, WHOLE) if self.traits.joined else self

    def band(self, density: float) -> float:
        """The texels of distance that a sharp field keeps."""
        return REACH * max(1, density / self.zoom)

    def window(self, parts: tuple[Part, ...], density: float, border: int, fringe: float = 0) -> Window:
        """Around all that some parts cover, and `fringe` pixels more."""
        if any(part.miter_limit > 1 or (part.sweep and part.sweep.toward) for part in parts):
            # Few shapes' miters fill the margins that they could.
            return Window(self.steps.box(Shape.box, self._piece, parts), (fringe,) * 4, density, border)
        left, top, right, bottom = margins_of(parts)
        margins = left + fringe, top + fringe, right + fringe, bottom + fringe
        return Window(self.steps.box(Shape.box, self._piece), margins, density, border)

    def sharp_window(self, parts: tuple[Part, ...], density: float) -> Window:
        """That of a sharp field, whose steps another layer can then share."""
        return self.window(parts, density, math.ceil(self.band(density) + 0.5))

    def distance(self, key: BakeKey, window: Window, band: float) -> Grid:
        """Signed distances in texels to the key's edge, up to `band` either side of it."""
        total = self._union(key.parts, window, band)
        if key.hollow is None:
            return total
        return self.steps.minimum(total, self.whole._union((Part(key.hollow),), window, band).scaled(-1))

    def coverage(self, key: BakeKey, window: Window) -> Grid:
        if self.traits.columns and key.parts == (Part(),) and key.hollow is None:
            return self.steps.picture(self.steps.input(Shape.alpha, window.density), window).scaled(1 / 255)
        distance = self.distance(key, window, self.band(window.density))
        if key.pixel:
            return self.steps.floor(distance.scaled(1, 1).clipped(0, 1))
        return distance.scaled(1, 0.5).clipped(0, 1)

    def share(self, key: BakeKey, window: Window) -> Grid:
        """The coverage that it adds to the pieces before it, where it is one piece of a whole."""
        if not self.traits.joined:
            return self.coverage(key, window)
        through = Sampler(self.steps, self.traits, THROUGH).coverage(key, window)
        if not self.traits.follows:
            return through
        before = Sampler(self.steps, self.traits, BEFORE).coverage(key, window)
        added = self.steps.sum(through, before.scaled(-1)).clipped(0, 1)
        return self.steps.minimum(added, self.coverage(key, window))

    def darkness(self, key: BakeKey, solid: Grid, light: Point) -> Grid:
        """Within a solid's coverage, how far the side in view is turned from a light, from 0 to 1."""
        sweep, faces = key.parts[0].sweep, tuple(part._replace(sweep=None) for part in key.parts)
        assert sweep  # all its parts have the same
        return self._swept(faces, sweep, solid.window, 1, light, solid)

    def _union(self, parts: tuple[Part, ...], window: Window, band: float) -> Grid:
        """Each is clipped to the band, so that no wider one of another layer changes a texel."""
        shifts: dict[Part, set[Point]] = {}
        for grow, dx, dy, miter_limit, sweep in parts:
            base = Part(grow, 0.0, 0.0, miter_limit, sweep)
            shifts.setdefault(base, set()).add((dx * window.density, dy * window.density))
        copies = (self._copies(base, sorted(each), window, band) for base, each in shifts.items())
        return reduce(self.steps.maximum, (each.clipped(-band, band) for each in copies))

    def _copies(self, base: Part, shifts: list[Point], window: Window, band: float) -> Grid:
        if shifts == [(0, 0)]:
            return self._grown(base, window, band)
        # Reading between texels takes a band that much wider.
        one = self._grown(base, window.around(shifts), band + 1.5)
        return self.steps.united(one, shifts, window, band + _SURPLUS)

    def _grown(self, part: Part, window: Window, band: float) -> Grid:
        steps = self.steps
        if part.sweep:
            return self._swept((part._replace(sweep=None),), part.sweep, window, band)
        if part.grow < 0 and self.traits.joined and self._piece != WHOLE:  # it is not thinned at its joints
            own = self._grown(part._replace(grow=0), window, band)
            return steps.minimum(own, self.whole._grown(part, window, band))
        if part.miter_limit and part.grow > 0:
            stroke = self._piece, part.grow, part.miter_limit
            edge, area, grow = (
                steps.input(Shape.stroke_edge, *stroke),
                steps.input(Shape.stroke_area, *stroke),
                0.0,
            )
        else:
            edge = area = steps.input(Shape.edge, self._piece)
            grow = part.grow * window.density
        outside, inside = max(band + grow, 0) + _SURPLUS, max(band - grow, 0) + _SURPLUS
        return steps.distances(edge, area, window, outside, inside).scaled(1, grow)

    def _swept(
        self,
        faces: tuple[Part, ...],
        sweep: Sweep,
        window: Window,
        band: float,
        light: Point = (0, 0),
        *solid: Grid,
    ) -> Grid:
        density, smoothing = window.density, 0.75
        length = min(sweep.length * density, 512)
        reach = band / (1 - sweep.shrink) + _STRIDE + length / 16
        face = self._union(faces, self.window(faces, density, math.ceil(reach) + 1), reach)
        if self.traits.columns and not self.pixel:  # a traced edge wavers from pixel to pixel
            smoothing = min(1.5 * density * max(self.size / self.traits.columns, 1 / self.zoom), _STRIDE)
        task = _pack_sweep(
            inset=sweep.inset * _INSET * density / self.zoom, band=band,
            light_x=light[0], light_y=light[1], smoothing=smoothing,
            thin=max(face.grow for face in faces) * self.zoom < REACH,
        )  # fmt: skip
        return self.steps.swept(face, self.steps.input(Shape.way, sweep, density), task, window, *solid)
