"""A laid-out text or picture, made ready once for the scene's kernel."""

import math
from array import array
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from glyphfx.batching.boxes import Boxes
from glyphfx.batching.insets import on_own_lines
from glyphfx.batching.joins import join_glyphs
from glyphfx.batching.records import BASELINE, PLATES, RULES, pack_sheet
from glyphfx.batching.wardrobe import RunStyle, wardrobe
from glyphfx.kernels.buffer import address
from glyphfx.layout.layout import GLYPH, Layout
from glyphfx.lazy import lazy

Sweep = Callable[[NDArray[np.float64]], NDArray[np.float64]]
"""Takes a box for each character to the boxes that they cover over time."""

_FRINGE = 0.75  # pixels for anti-aliasing, and for the steps that shapes snap to
_LONG, _BLOCK = 1000, 64  # characters


class GlyphBatch:
    """`address` is that of its SHEET row, which points into arrays that live as long as this does."""

    def __init__(
        self,
        layout: Layout,
        runs: Sequence[RunStyle],
        pixel: bool,
        sweep: Sweep | None = None,
        insets: Sequence[int] = (),
    ) -> None:
        self.layout, self.pixel, self._sweep = layout, pixel, sweep
        self.font_size = runs[0].size
        self.long = len(layout.chars) > _LONG
        """It is worth finding which of its characters are in view."""
        chars, lines = layout.chars, layout.lines
        dresses: dict[RunStyle, int] = {}
        self._dresses = array("i", [dresses.setdefault(dress, len(dresses)) for dress in runs])
        self.wardrobe = wardrobe(tuple(dresses), pixel, len(layout.rules) > 0)
        self.scrolls = self.wardrobe.scrolls

        layout = join_glyphs(layout) if self.wardrobe.shaded else layout
        self.sources = layout.sources
        self._shapes = [layout.glyphs]
        if len(layout.rules) or self.wardrobe.plates or self.wardrobe.marked:
            boxes, worn = Boxes(layout), np.array(self._dresses)[chars["run"]]
            self._shapes += [boxes.rules(marks=False), boxes.rules(marks=True)]
            self._shapes += [
                boxes.plates(plate, np.isin(worn, list(on))) for plate, on in self.wardrobe.plates
            ]
            self.sources = boxes.sources

        chars, line_count = on_own_lines(layout, insets) if any(insets) else (chars, len(lines))
        first_word = 1 + line_count
        self._first_char = first_word + len(chars) + 1
        self._inks = np.empty((self._first_char + len(chars), 4))
        shapes = [number for table in self._shapes for number in (address(table), len(table))]
        lists = array("q", [*shapes, *[source.key for source in self.sources]])
        shapes_at = lists.buffer_info()[0]
        row = pack_sheet(
            *(
                address(chars),
                len(chars),
                shapes_at,
                shapes_at + 8 * len(shapes),
                self._dresses.buffer_info()[0],
            ),
            *(
                self.wardrobe.stages,
                self.wardrobe.stage_count,
                address(self._inks),
                first_word,
                self._first_char,
            ),
            *(pixel, *layout.size, lines[0].box[0], lines[0].baseline),
        )
        self._memory = bytearray(row), lists, chars
        self.address = address(self._memory[0])
        _measure()(self.address)

    def shape_at(self, at: int) -> np.void:
        """The GLYPH row at an address."""
        for table, start in zip(self._shapes, self._memory[1][::2], strict=False):
            if 0 <= at - start < table.nbytes:
                row: np.void = table[(at - start) // GLYPH.itemsize]
                return row
        raise LookupError(at)

    def anchor(self, number: int) -> tuple[float, float]:
        (width, height), line = self.layout.size, self.layout.lines[0]
        return (
            (line.box[0], line.baseline)
            if number == BASELINE
            else (number % 3 * width / 2, number // 3 * height / 2)
        )

    @lazy
    def ink_box(self) -> tuple[int, int, int, int]:
        """Whole pixels that hold all ink at all times."""
        if self._sweep or len(self._shapes) > 1:
            boxes = np.concatenate([self._reaches, *map(_edges, self._shapes[PLATES:])])
            left, top = np.fmin.reduce(boxes[:, :2], initial=np.nan).tolist()
            right, bottom = np.fmax.reduce(boxes[:, 2:], initial=np.nan).tolist()
        else:
            (left, top, right, bottom), margins = self._inks[0].tolist(), self.wardrobe.margins
            left, top, right, bottom = (
                left - margins[0],
                top - margins[1],
                right + margins[2],
                bottom + margins[3],
            )
        if math.isnan(left):
            return 0, 0, 1, 1
        x, y = math.floor(left - _FRINGE), math.floor(top - _FRINGE)
        return x, y, math.ceil(right + _FRINGE) - x, math.ceil(bottom + _FRINGE) - y

    def chars_in(
        self,
        view: tuple[int, ...],
        x: float,
        y: float,
        scale_x: float,
        scale_y: float,
        angle: float,
        anchor: int,
    ) -> tuple[int, int]:
        """A range of characters outside which none can show in a view, when drawn so."""
        count = len(self.layout.chars)
        if not (scale_y and math.isfinite(x + y + scale_y + angle)):
            return 0, count
        cos, sin, origin = (
            math.cos(math.radians(angle)),
            math.sin(math.radians(angle)),
            self.anchor(anchor)[1],
        )
        corners = [(u - x, v - y) for u in (view[0] - 2, view[2] + 2) for v in (view[1] - 2, view[3] + 2)]
        depths = [origin + (cos * v - sin * u) / scale_y for u, v in corners]
        tops, bottoms = self._rows
        first, stop = int(bottoms.searchsorted(min(depths) - 1)), int(tops.searchsorted(max(depths) + 1))
        # In whole blocks, so that most frames of a scroll ask for the same range as the last.
        first = min(first // _BLOCK * _BLOCK, count - 1)
        return first, min(count, max(first + 1, -(-stop // _BLOCK) * _BLOCK))

    @lazy
    def _reaches(self) -> NDArray[np.float64]:
        """What each character's ink covers, with layers and rules; and again for each way it moves."""
        inks = self._inks[self._first_char :].copy()
        for table in self._shapes[RULES:PLATES]:
            edges = _edges(table)
            np.fmin.at(inks[:, :2], table["char"], edges[:, :2])
            np.fmax.at(inks[:, 2:], table["char"], edges[:, 2:])
        # A shadow's offset does not turn with its character, so under motion it may lie any way from it.
        inks += np.multiply(self.wardrobe.reach if self._sweep else self.wardrobe.margins, (-1, -1, 1, 1))
        return self._sweep(inks) if self._sweep else inks

    @lazy
    def _rows(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The highest point reached from each character on, and the lowest up to it. Both only grow."""
        reaches = self._reaches.reshape(-1, len(self.layout.chars), 4)
        tops = np.fmin.reduce(reaches[..., 1], initial=np.inf)
        bottoms = np.fmax.reduce(reaches[..., 3], initial=-np.inf)
        for plates in self._shapes[PLATES:] if self._sweep else ():  # a plate shows as its characters do
            edges = _edges(plates)
            np.minimum.at(tops, plates["char"] + plates["id"] - 1, edges[:, 1])
            np.maximum.at(bottoms, plates["char"], edges[:, 3])
        return np.minimum.accumulate(tops[::-1])[::-1].copy(), np.maximum.accumulate(bottoms)


@cache
def _measure() -> Callable[[int], None]:
    """Importing it loads Numba."""
    from glyphfx.batching.inks import measure

    return measure


def _edges(shapes: NDArray[np.void]) -> NDArray[np.float64]:
    sides = zip("xyxy", ("left", "top", "right", "bottom"), strict=True)
    return np.stack([shapes[pen] + shapes[side] * shapes["size"] for pen, side in sides], axis=1)
