"""The draws and clips of one frame, as a canvas collects them. It is plain data, and holds no address."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec
import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.pose import TimeSample, TimeSamples
from glyphfx.batching.clip_boxes import NOWHERE, pack_box, scissor_of
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.placement import Placement
from glyphfx.geometry import Box, PixelEdges, Size, intersection
from glyphfx.limits import LAST_TIME
from glyphfx.native.record import packer
from glyphfx.native.records.draw_list import BOX, INVERTED_MASK, MASK, Isolation, PackedClip
from glyphfx.native.records.frame import Draw, ViewTransform
from glyphfx.style.paints import Paint
from glyphfx.style.tracks import as_at
from glyphfx.style.value import has_keys

pack_draw, _pack_clip = packer(Draw), packer(PackedClip)
_EVERYWHERE = -(2**30), -(2**30), 2**30, 2**30
_NO_CLIP = _pack_clip(parent=-1, kind=BOX, left=-(2**30), top=-(2**30), right=2**30, bottom=2**30)
_ISOLATION_SIZE = Isolation.dtype.itemsize


class DrawItem(msgspec.Struct, gc=False):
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
    fills: Sequence[tuple[range, Paint]]
    """The paints that replace the face's, each for some characters."""


class OptionRows(msgspec.Struct, gc=False):
    """The `DrawOptions` of many draws. A row's `pose` counts among these samples."""

    rows: NDArray[np.void]
    samples: TimeSamples


class Recording(msgspec.Struct, eq=False):
    draws: bytearray = msgspec.field(default_factory=bytearray)
    """`Draw` rows."""
    batches: list[GlyphBatch] = []
    """One for each draw."""
    items: list[DrawItem | OptionRows] = []
    option_count: int = 1
    """The rows of options that the items make, after the plain one."""
    clips: bytearray = msgspec.field(default_factory=bytearray)
    """`PackedClip` rows."""
    clip: int = -1
    """The innermost one that is open."""
    scissors: list[PixelEdges] = msgspec.field(default_factory=[_EVERYWHERE].copy)
    """The pixels that can be drawn: first on the whole target, then under each clip."""
    view_transform: ViewTransform | None = None
    isolations: bytearray = msgspec.field(default_factory=bytearray)
    """`Isolation` rows."""
    scenes: tuple[object, ...] = ()
    """Those that are being recorded, from the outermost in."""
    _outer_clips: tuple[tuple[int, bool], ...] = ()
    _isolations: tuple[int, ...] = (-1,)
    """Those that are open."""
    _soft: bool = False
    """Whether the open clips show some pixel only in part."""

    def add(
        self,
        batch: GlyphBatch,
        placement: Placement,
        time: float | None = None,
        sample: TimeSample | None = None,
        particles: bytes = b"",
        blend: int = 0,
        mask_of: int = -1,
        fills: Sequence[tuple[range, Paint]] = (),
    ) -> None:
        """A draw under the open clips. `time` moves its paints, and `sample` its characters."""
        if batch.keys:
            batch = batch.at(time)
        if placement.fill is not None:
            fills = (range(len(batch.layout.chars)), placement.fill), *fills
        if fills:
            fills = [(chars, as_at(fill, time) if has_keys(fill) else fill) for chars, fill in fills]
        seconds = float(min(time or 0, LAST_TIME))
        item = DrawItem(batch, placement, self.clip, seconds, sample, particles, blend, mask_of, fills)
        x, y, anchor, scale_x, scale_y, angle, opacity, _, _, _, _, _ = msgspec.structs.astuple(placement)
        self.items.append(item)
        self.draws += pack_draw(
            x=x, y=y, anchor_x=anchor[0], anchor_y=anchor[1], scale_x=scale_x, scale_y=scale_y,
            angle=angle, opacity=opacity, clip=self.clip, options=self.option_count,
        )  # fmt: skip
        self.batches.append(batch)
        self.option_count += 1

    def add_options(self, options: OptionRows) -> int:
        """For draws that the caller adds. Returns the number of the first row."""
        self.items.append(options)
        self.option_count += len(options.rows)
        return self.option_count - len(options.rows)

    @contextmanager
    def as_one(self, placement: Placement) -> Iterator[Placement]:
        """What is drawn in the block takes a placement's opacity, and the open clips, as one object.

        It gives the placement for those draws. Unless some pixel is partly shown, they need nothing more.
        """
        inside = msgspec.structs.replace(placement, opacity=1)
        if placement.opacity >= 1 and not self._soft:
            yield inside
            return
        number, parent, clip = len(self.isolations) // _ISOLATION_SIZE, self._isolations[-1], self.clip
        self._push(_NO_CLIP, _EVERYWHERE)
        self._soft = False
        row = Isolation(
            parent=parent, depth=len(self._isolations) - 1, clip=clip, inner_clip=self.clip,
            opacity=int(min(placement.opacity, 1) * 255 + 0.5) if placement.opacity > 0 else 0,
            first_draw=len(self.batches),
        )  # fmt: skip
        self.isolations += bytes(row)
        self._isolations += (number,)
        try:
            yield inside
        finally:
            row.stop_draw, self._isolations = len(self.batches), self._isolations[:-1]
            self.isolations[number * _ISOLATION_SIZE : (number + 1) * _ISOLATION_SIZE] = bytes(row)
            self.pop_clip()

    @contextmanager
    def within(self, size: Size, frame: Placement) -> Iterator[None]:
        """Cuts what is drawn in the block to a scene's frame."""
        self.push_box((0, 0, *size), (0, 0, 0, 0), 0, frame)
        try:
            yield
        finally:
            self.pop_clip()

    def push_box(self, box: Box, softness: tuple[float, ...], radius: float, frame: Placement | None) -> None:
        """Opens a clip whose left, top, right and bottom fade over `softness`. `frame` places its plane."""
        row, edges, soft = pack_box(box, softness, radius, frame, self.clip)
        self._push(row, scissor_of(edges), soft)

    def push_mask(self, batch: GlyphBatch, placement: Placement, invert: bool) -> None:
        """Opens a clip that is the coverage of a batch of one shape."""
        self.add(batch, placement, mask_of=len(self.scissors) - 1)
        row = _pack_clip(parent=self.clip, kind=INVERTED_MASK if invert else MASK)
        width, height = batch.layout.size
        edges = placement.edges_of((-1, -1, width + 2, height + 2))  # a sample blends with its neighbours
        self._push(row, _EVERYWHERE if invert else scissor_of(edges), soft=True)

    def pop_clip(self) -> None:
        (self.clip, self._soft), self._outer_clips = self._outer_clips[-1], self._outer_clips[:-1]

    def narrow_to(self, view: PixelEdges) -> None:
        """To the target as it is at the flush."""
        self.scissors[0] = view
        if self.clips:
            self.scissors = [intersection(each, view) for each in self.scissors]

    def magnify(self, view_transform: ViewTransform) -> None:
        """For a canvas whose units are not pixels. A clip's edge can then reach pixels beyond its scissor."""
        self.view_transform = view_transform
        self.scissors = [
            (left - 1, top - 1, right + 1, bottom + 1) if left < right and top < bottom else NOWHERE
            for left, top, right, bottom in self.scissors
        ]

    def _push(self, row: bytes, scissor: PixelEdges, soft: bool = False) -> None:
        self.scissors.append(intersection(self.scissors[self.clip + 1], scissor))
        self.clips += row
        self._outer_clips += ((self.clip, self._soft),)
        self.clip, self._soft = len(self.scissors) - 2, self._soft or soft
