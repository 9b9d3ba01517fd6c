"""The draws and clips of one frame, as a canvas collects them. It is plain data, and holds no address."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from glyphfx.animation.pose import TimeSample
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.placement import Placement
from glyphfx.geometry import Box, PixelEdges, Point, Size, intersection
from glyphfx.limits import LAST_TIME
from glyphfx.native.record import packer
from glyphfx.native.records.draw_list import BOX, INVERTED_MASK, MASK, PackedClip
from glyphfx.native.records.frame import Draw, ViewTransform

_pack_draw, _pack_clip = packer(Draw), packer(PackedClip)
_EVERYWHERE, _NOWHERE = (-(2**30), -(2**30), 2**30, 2**30), (0, 0, 0, 0)


class DrawItem(NamedTuple):
    """A draw that needs more than its batch and its place."""

    batch: GlyphBatch
    placement: Placement
    clip: int
    time: float
    sample: TimeSample | None
    particles: bytes
    """`Particle` rows, each of which is a copy of the batch."""
    blend: int
    mask_of: int


class Recording:
    def __init__(self) -> None:
        self.draws = bytearray()
        """`Draw` rows."""
        self.batches: list[GlyphBatch] = []
        """One for each draw."""
        self.items: list[DrawItem] = []
        self.clips = bytearray()
        """`PackedClip` rows."""
        self.scissors = [_EVERYWHERE]
        """The pixels that can be drawn: first on the whole target, then under each clip."""
        self.view_transform: ViewTransform | None = None
        self.scenes: list[object] = []
        """Those that are being recorded, from the outermost in."""
        self._clip = -1
        self._outer_clips: list[int] = []

    def add(
        self,
        batch: GlyphBatch,
        placement: Placement,
        time: float | None = None,
        sample: TimeSample | None = None,
        particles: bytes = b"",
        blend: int = 0,
        mask_of: int = -1,
    ) -> None:
        """A draw under the open clips. `time` moves its paints, and `sample` its characters."""
        item = DrawItem(
            batch, placement, self._clip, float(min(time or 0, LAST_TIME)), sample, particles, blend, mask_of
        )
        x, y, anchor, scale_x, scale_y, angle, opacity, _, _, _, _ = msgspec.structs.astuple(placement)
        self.add_row(batch, x, y, anchor, scale_x, scale_y, angle, opacity, len(self.items) + 1)
        self.items.append(item)

    def add_row(
        self, batch: GlyphBatch, x: float, y: float, anchor: Point,
        scale_x: float, scale_y: float, angle: float, opacity: float, options: int = 0,
    ) -> None:  # fmt: skip
        """A draw with the default options, or with those of an item, counted from 1."""
        self.draws += _pack_draw(
            x=x, y=y, anchor_x=anchor[0], anchor_y=anchor[1], scale_x=scale_x, scale_y=scale_y,
            angle=angle, opacity=opacity, clip=self._clip, options=options,
        )  # fmt: skip
        self.batches.append(batch)

    @contextmanager
    def as_one(self, placement: Placement, frame: Size | None = None) -> Iterator[Placement]:
        with self.framed(placement, frame):
            yield placement

    @contextmanager
    def framed(self, placement: Placement, frame: Size | None) -> Iterator[None]:
        if frame:
            self.push_box((0, 0, *frame), (0, 0, 0, 0), 0, placement)
        try:
            yield
        finally:
            if frame:
                self.pop_clip()

    def push_box(self, box: Box, softness: tuple[float, ...], radius: float, frame: Placement | None) -> None:
        """Opens a clip whose left, top, right and bottom fade over `softness`."""
        if frame:
            left, top, right, bottom = frame.edges_of(box)
            box = left, top, right - left, bottom - top
        (x, y, width, height), (left, top, right, bottom) = box, softness
        row = _pack_clip(
            parent=self._clip, kind=BOX, radius=max(0, min(radius, width / 2, height / 2)),
            left=x, top=y, right=x + width, bottom=y + height,
            soft_left=left, soft_top=top, soft_right=right, soft_bottom=bottom,
        )  # fmt: skip
        self._push(row, _scissor_of(box))

    def push_mask(self, batch: GlyphBatch, placement: Placement, invert: bool) -> None:
        """Opens a clip that is the coverage of a batch of one shape."""
        self.add(batch, placement, mask_of=len(self.scissors) - 1)
        row = _pack_clip(parent=self._clip, kind=INVERTED_MASK if invert else MASK)
        left, top, right, bottom = placement.edges_of((0, 0, *batch.layout.size))
        self._push(row, _EVERYWHERE if invert else _scissor_of((left, top, right - left, bottom - top)))

    def pop_clip(self) -> None:
        self._clip = self._outer_clips.pop()

    def narrow_to(self, view: PixelEdges) -> None:
        """To the target as it is at the flush."""
        self.scissors = [view, *[intersection(each, view) for each in self.scissors[1:]]]

    def magnify(self, view_transform: ViewTransform) -> None:
        """For a canvas whose units are not pixels. A clip's edge can then reach pixels beyond its scissor."""
        self.view_transform = view_transform
        self.scissors = [
            (left - 1, top - 1, right + 1, bottom + 1) if left < right and top < bottom else _NOWHERE
            for left, top, right, bottom in self.scissors
        ]

    def _push(self, row: bytes, scissor: PixelEdges) -> None:
        self.scissors.append(intersection(self.scissors[self._clip + 1], scissor))
        self.clips += row
        self._outer_clips.append(self._clip)
        self._clip = len(self.scissors) - 2


def _scissor_of(box: Box) -> PixelEdges:
    x, y, width, height = box
    if not (width > 0 and height > 0):
        return _NOWHERE
    return math.floor(x), math.floor(y), math.ceil(x + width), math.ceil(y + height)
