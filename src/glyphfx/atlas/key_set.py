"""The bake keys of one shape at one zoom. Those of a text's glyphs are mostly the same."""

from functools import lru_cache

from glyphfx.atlas.bake_key import BakeKey
from glyphfx.geometry import Edges, Point


class KeySet:
    """Made and cached by `key_set()`."""

    def __init__(self, keys: tuple[BakeKey, ...], zoom: float) -> None:
        self.keys, self._zoom = keys, zoom
        sweeps = (part.sweep for key in keys for part in key.parts)
        self.converging = tuple({sweep for sweep in sweeps if sweep and sweep.toward})
        """The sweeps with a vanishing point, whose fields depend on where a shape lies."""
        self._bounded: dict[tuple[float, ...], KeySet] = {}
        self._per_area = self._per_width = self._per_height = self._fixed = 0.0
        for key in keys:
            left, top, right, bottom = key.margins
            swept = sum(sweep.length for sweep in {part.sweep for part in key.parts} if sweep)
            weight = zoom**2 * (1 + (len(key.parts) - 1) / 8 + min(swept * zoom, 64) / 8)
            self._per_area += weight
            self._per_width += weight * (top + bottom)
            self._per_height += weight * (left + right)
            self._fixed += weight * (left + right) * (top + bottom)

    def cost(self, ink: Edges) -> float:
        """About how many pixels baking measures. A further copy, or step of a sweep, is an eighth more."""
        width, height = ink[2] - ink[0], ink[3] - ink[1]
        return (self._per_area * height + self._per_width) * width + self._per_height * height + self._fixed

    def bounded(self, pen: Point, ink: Edges, box: Point) -> "KeySet":
        """With a bound on each converging sweep's `shrink`, for a shape in this place."""
        bounds = tuple([sweep.most_shrink(pen, ink, box) for sweep in self.converging])
        if bounds not in self._bounded:
            shrinks = dict(zip(self.converging, bounds, strict=True))
            self._bounded[bounds] = key_set(tuple(key.shrunk(shrinks) for key in self.keys), self._zoom)
        return self._bounded[bounds]


key_set = lru_cache(maxsize=256)(KeySet)
