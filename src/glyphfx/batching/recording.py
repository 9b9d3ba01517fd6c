"""The draws and clips of one frame, as a canvas collects them. It is plain data, and holds no address."""

import math
from typing import NamedTuple

import msgspec

from glyphfx.animation.pose import TimeSample
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.geometry import Box, PixelEdges, Point, intersection
from glyphfx.limits import LAST_TIME
from glyphfx.native.record import packer
from glyphfx.native.records.draw_list import BOX, INVERTED_MASK, MASK, WHITE, PackedClip
from glyphfx.native.records.frame import Draw, ViewTransform
from glyphfx.style.paints import Paint

_pack_draw, _pack_clip = packer(Draw), packer(PackedClip)
_EVERYWHERE, _NOWHERE = (-(2**30), -(2**30), 2**30, 2**30), (0, 0, 0, 0)


class Placement(msgspec.Struct, gc=False):
    """Where and how something is drawn. It is scaled and turned about its anchor, which goes to (x, y)."""

    x: float
    y: float
    anchor: Point = (0, 0)
    """In its layout box."""
    scale_x: float = 1
    scale_y: float = 1
    angle: float = 0
    opacity: float = 1
    fill: Paint | None = None
    tint: int = WHITE
    """A packed colour, which is opaque."""

    def on_target(self, x: float, y: float) -> Point:
        """Where a point of the layout box goes."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        x, y = (x - self.anchor[0]) * self.scale_x, (y - self.anchor[1]) * self.scale_y
        return self.x + cos * x - sin * y, self.y + sin * x + cos * y

    def nested(self, corner: Point, scale: float) -> "Placement":
        """For a part that is scaled, and has its top left at a point of the layout box."""
        (x, y), across, down = self.on_target(*corner), self.scale_x * scale, self.scale_y * scale
        return msgspec.structs.replace(self, x=x, y=y, anchor=(0, 0), scale_x=across, scale_y=down)

    def heights_in(self, view: PixelEdges) -> tuple[float, float]:
        """The least and the greatest y of the layout box that can show in a view."""
        at_x, at_y, scale, angle = map(float, (self.x, self.y, self.scale_y, self.angle))
        if not (scale and math.isfinite(at_x + at_y + scale + angle)):
            return -math.inf, math.inf
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        xs, ys = (view[0] - 2 - at_x, view[2] + 2 - at_x), (view[1] - 2 - at_y, view[3] + 2 - at_y)
        heights = [self.anchor[1] + (cos * y - sin * x) / scale for x in xs for y in ys]
        return min(heights), max(heights)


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
        x, y, anchor, scale_x, scale_y, angle, opacity, _, _ = msgspec.structs.astuple(placement)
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

    def push_box(self, box: Box, softness: tuple[float, ...], radius: float) -> None:
        """Opens a clip whose left, top, right and bottom fade over `softness`."""
        (x, y, width, height), (left, top, right, bottom) = box, softness
        row = _pack_clip(
            parent=self._clip, kind=BOX, radius=max(0, min(radius, width / 2, height / 2)),
            left=x, top=y, right=x + width, bottom=y + height,
            soft_left=left, soft_top=top, soft_right=right, soft_bottom=bottom,
        )  # fmt: skip
        self._push(row, _scissor_of(box))

    def push_mask(self, batch: GlyphBatch, corner: Point, invert: bool) -> None:
        """Opens a clip that is the coverage of a batch of one shape."""
        self.add(batch, Placement(*corner), mask_of=len(self.scissors) - 1)
        row = _pack_clip(parent=self._clip, kind=INVERTED_MASK if invert else MASK)
        self._push(row, _EVERYWHERE if invert else _scissor_of((*corner, *batch.layout.size)))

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
