"""A laid-out text or picture with its layers, packed once for the kernels."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.sweeping import sweep
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.atlas.bake_key import Sweep
from glyphfx.batching.box_sets import NO_BOXES, BoxSets, box_sets
from glyphfx.batching.boxes import attach_corners, edges_of
from glyphfx.batching.depth_order import front_to_back
from glyphfx.batching.foregrounds import with_foregrounds
from glyphfx.batching.joins import join_glyphs
from glyphfx.batching.layer_plan import RunStyle, plan_layers
from glyphfx.batching.paint_spans import spans_as_lines
from glyphfx.batching.path_bounds import edges_on_path
from glyphfx.batching.reach import Reach, reach_of, shared_reach
from glyphfx.batching.sideways import with_sideways
from glyphfx.geometry import PixelBox, pixels_under
from glyphfx.layout.layout import Layout
from glyphfx.lazy import lazy
from glyphfx.native.library import kernels
from glyphfx.native.memory import Block
from glyphfx.native.record import packer, unpacker
from glyphfx.native.records.glyph_batch import (
    PLATES,
    RULES,
    Char,
    Glyph,
    InkBounds,
    PackedBatch,
    PlannedPass,
    Solid,
)

_LONG, _BLOCK = 1000, 64  # characters
_SIDES = "left", "top", "right", "bottom"
_HEADER_SIZE, _CHAR_SIZE, _GLYPH_SIZE, _PASS_SIZE, _SOLID_SIZE, _INK_SIZE = (
    kind.dtype.itemsize for kind in (PackedBatch, Char, Glyph, PlannedPass, Solid, InkBounds)
)
_pack_header, _read_ink, _key_of = packer(PackedBatch), unpacker(InkBounds, *_SIDES), attrgetter("key")
_join: Callable[[tuple[Any, ...]], bytearray] = bytearray().join  # it takes any contiguous array
_NO_INK = bytes(InkBounds(left=math.nan, top=math.nan, right=math.nan, bottom=math.nan))


class GlyphBatch(Block):
    """Its `data` starts with a `PackedBatch`. `paint_spans` has a number for each run."""

    _boxes = NO_BOXES

    def __init__(
        self,
        layout: Layout,
        runs: Sequence[RunStyle],
        pixel: bool,
        animation: TextAnimation | None = None,
        paint_spans: Sequence[int] = (),
        *,
        known_boxes: BoxSets = NO_BOXES,
    ) -> None:
        self.layout, self.pixel, self.animation = layout, pixel, animation
        self.font_size = runs[0].size
        self.long = len(layout.chars) > _LONG and not (animation and animation.path)
        """Whether it is worth finding which of its characters are in view."""
        styles: dict[RunStyle, int] = {}
        run_styles, has_rules = array("q"), len(layout.rules) > 0
        for style in runs:
            run_styles.append(styles.setdefault(style, len(styles)))
        self.plan = plan = plan_layers(tuple(styles), pixel, has_rules, layout.joined)
        self.keys = plan.scrolls
        """All that changes in its layers and paints over time."""
        self.plain = not (self.long or self.keys)
        """Whether it can be drawn with the default options."""

        layout = with_foregrounds(layout, runs)
        layout = with_sideways(layout) if layout.vertical else layout
        layout = join_glyphs(layout) if plan.has_inner_layers else layout
        self.sources, self._shape_sets = layout.sources, [layout.glyphs]
        if has_rules or plan.plates or plan.has_marks:
            self._boxes = box_sets(layout, animation, pixel, plan, run_styles, known_boxes)
            self._shape_sets += self._boxes.shapes
            self.sources += self._boxes.sources
        Block.__init__(self, self._pack(layout, run_styles, self._boxes.stretches, paint_spans))
        kernels.measure_batch(self.data, *layout.size)

    def _pack(
        self, layout: Layout, run_styles: "array[int]", stretches: bytes, paint_spans: Sequence[int]
    ) -> bytearray:
        plan, sets, keys = self.plan, self._shape_sets, array("q", [*map(_key_of, self.sources)])
        chars, lines = (
            spans_as_lines(layout, paint_spans) if any(paint_spans) else (layout.chars, len(layout.lines))
        )
        stand_ins = b"" if layout.stand_ins is None else layout.stand_ins.tobytes()
        solids = _solids(layout, plan.sweeps) if plan.sweeps else b""
        head, self._shapes_at, self._text_ink_at = _head(
            len(chars), lines, tuple(map(len, sets)), len(stand_ins), plan.pass_count, len(plan.layer_table),
            len(solids), len(plan.sweeps), len(stretches), len(run_styles), len(keys), plan.fringe,
            plan.rim, self.pixel, layout.vertical, plan.changing,
        )  # fmt: skip
        return _join((
            head, chars, *sets, stand_ins, plan.pass_table, plan.layer_table, solids, stretches,
            run_styles, keys, _NO_INK * (2 + 2 * len(chars) + lines),
        ))  # fmt: skip

    def at(self, t: float | None) -> "GlyphBatch":
        """What to draw at a time."""
        return self

    def swaps_glyphs_with(self, other: "GlyphBatch") -> bool:
        """Whether each of its glyphs could stand in the other's row, with no neighbour to mind."""
        return (
            self.sources == other.sources
            and np.array_equal(self.layout.glyphs["char"], other.layout.glyphs["char"])
            and self._shape_sets[0] is self.layout.glyphs
            and not self.plan.sweeps
        )

    def with_glyphs(self, rows: Iterable[bytes]) -> "GlyphBatch":
        """A copy with as many other glyphs. Its paints stay where they are."""
        before, after = self._around_glyphs
        other = object.__new__(GlyphBatch)
        other.__dict__ = self.__dict__  # all but its data is the same
        Block.__init__(other, _join((before, *rows, after)))
        return other

    @lazy
    def _around_glyphs(self) -> tuple[bytes, bytes]:
        stop = self._shapes_at + len(self.layout.glyphs) * _GLYPH_SIZE
        PackedBatch.from_buffer(before := bytearray(self.data[: self._shapes_at])).changing = True
        return bytes(before), bytes(self.data[stop:])

    def shape(self, row: int) -> Glyph:
        return Glyph.from_buffer(self.data, self._shapes_at + row * _GLYPH_SIZE)

    @lazy
    def ink_box(self) -> PixelBox:
        """Whole pixels that hold all ink at all times."""
        if self.animation or len(self._shape_sets) > 1:
            if self.animation and self.animation.path:
                edges = edges_on_path(self.animation, self._swept_edges, self._boxes.extents)
            else:
                edges = np.concatenate([self._swept_edges, *map(edges_of, self._boxes.extents)])
            left, top = np.fmin.reduce(edges[:, :2], initial=np.nan).tolist()
            right, bottom = np.fmax.reduce(edges[:, 2:], initial=np.nan).tolist()
        else:
            ink, margins = _read_ink(self.data, self._text_ink_at), self.plan.margins
            left, top = ink[0] - margins[0], ink[1] - margins[1]
            right, bottom = ink[2] + margins[2], ink[3] + margins[3]
        return (0, 0, 1, 1) if math.isnan(left) else pixels_under((left, top, right, bottom))

    @lazy
    def glyph_ids(self) -> set[int]:
        return {*self.layout.glyphs["id"].tolist()}

    @lazy
    def reach(self) -> Reach:
        """It can be looser than `ink_box`, and is then quicker to find."""
        if self.animation and self.animation.is_generic and not (self.plan.plates or self.plan.has_marks):
            return shared_reach(self.animation, self._char_edges(), self.font_size)
        return reach_of(self._swept_edges, len(self.layout.chars), self.ink_box)

    def chars_between(self, top: float, bottom: float) -> tuple[int, int]:
        """A range of characters outside which none can have ink between two heights in the layout box.

        In vertical writing, the two are distances to the left of it.
        """
        count, (tops, bottoms) = len(self.layout.chars), self._vertical_reach
        first, stop = int(bottoms.searchsorted(top - 1)), int(tops.searchsorted(bottom + 1))
        # In whole blocks, so that most frames of a scroll ask for the same range as the last.
        first = min(first // _BLOCK * _BLOCK, count - 1)
        return first, min(count, max(first + 1, -(-stop // _BLOCK) * _BLOCK))

    @lazy
    def _swept_edges(self) -> NDArray[np.float64]:
        """Its `_char_edges`, for each way that they move."""
        return sweep(self.animation, self._char_edges()) if self.animation else self._char_edges()

    def _char_edges(self) -> NDArray[np.float64]:
        """What each character's ink covers at rest, with layers and rules."""
        count, start = len(self.layout.chars), self._text_ink_at + _INK_SIZE
        rows = np.frombuffer(self.data, InkBounds.dtype, count, start)
        inks = np.stack([rows[side] for side in _SIDES], axis=1)
        stand_ins = [] if self.layout.stand_ins is None else [self.layout.stand_ins]
        annotations = self.layout.glyphs[self.layout.glyphs["annotation"]]
        for shapes in [*self._shape_sets[RULES:PLATES], *stand_ins, *[annotations] * bool(len(annotations))]:
            edges = edges_of(shapes)
            np.fmin.at(inks[:, :2], shapes["char"], edges[:, :2])
            np.fmax.at(inks[:, 2:], shapes["char"], edges[:, 2:])
        # A shadow's offset does not turn with its character, so under motion it may lie any way from it.
        inks += np.multiply(self.plan.reach if self.animation else self.plan.margins, (-1, -1, 1, 1))
        for plates in self._boxes.carried if self.animation else ():
            attach_corners(inks, self.layout.chars, plates)
        return inks

    @lazy
    def _vertical_reach(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The highest point reached from each character on, and the lowest up to it. Both only grow."""
        swept = self._swept_edges.reshape(-1, len(self.layout.chars), 4)
        sign, before, after = (-1, 2, 0) if self.layout.vertical else (1, 1, 3)
        tops = np.fmin.reduce(sign * swept[..., before], initial=np.inf)
        bottoms = np.fmax.reduce(sign * swept[..., after], initial=-np.inf)
        for plates in self._boxes.extents if self.animation else ():  # a plate shows as its characters do
            edges = edges_of(plates)
            np.minimum.at(tops, plates["char"] + plates["id"] - 1, sign * edges[:, before])
            np.maximum.at(bottoms, plates["char"], sign * edges[:, after])
        return np.minimum.accumulate(tops[::-1])[::-1].copy(), np.maximum.accumulate(bottoms)


def _solids(layout: Layout, sweeps: Sequence[Sweep]) -> bytes:
    return b"".join([front_to_back(layout, sweep).tobytes() for sweep in sweeps])


@lru_cache(1024)  # a game's texts come in few lengths
def _head(
    count: int, lines: int, set_sizes: tuple[int, ...], stand_in_bytes: int, pass_count: int,
    layer_bytes: int, solid_bytes: int, orders: int, stretch_bytes: int, run_count: int, source_count: int,
    fringe: float, rim: float, pixel: bool, vertical: bool, changing: bool,
) -> tuple[bytes, int, int]:  # fmt: skip
    """The header and the starts of the sets, for tables of these sizes; and where the shapes and inks lie."""
    set_starts = array("q", accumulate(set_sizes, initial=0))
    sizes = (
        8 * len(set_starts), count * _CHAR_SIZE, set_starts[-1] * _GLYPH_SIZE + stand_in_bytes,
        pass_count * _PASS_SIZE, layer_bytes, solid_bytes, stretch_bytes, 8 * run_count, 8 * source_count,
        _INK_SIZE, count * _INK_SIZE, lines * _INK_SIZE,
    )  # fmt: skip
    starts, chars, shapes, passes, layers, solids, stretches, run_styles, keys, text_ink, *inks = accumulate(
        sizes, initial=_HEADER_SIZE
    )
    header = _pack_header(
        passes=passes, pass_count=pass_count, layers=layers, run_styles=run_styles, chars=chars,
        char_count=count, shapes=shapes, set_starts=starts, first_stand_in=stand_in_bytes and set_starts[-1],
        stretches=stretches, solids=solids, solid_count=orders and solid_bytes // orders // _SOLID_SIZE,
        source_keys=keys, text_ink=text_ink, char_inks=inks[0], line_inks=inks[1], word_inks=inks[2],
        fringe=fringe, rim=rim, pixel=pixel, vertical=vertical, changing=changing,
    )  # fmt: skip
    return header + set_starts.tobytes(), shapes, text_ink
