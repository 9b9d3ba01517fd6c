"""What a canvas, an export and a video need of anything that they show."""

import struct
from abc import abstractmethod
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.errors import StyleError
from glyphfx.geometry import Anchor, Anchors, Box, Pair, PixelBox, Scale, Size, checked_anchor
from glyphfx.motion import CHECKS, Motion
from glyphfx.style.keys import Keys
from glyphfx.style.value import checked

FIXED_NUMBERS = np.dtype([("size", "f8", 2), ("baseline", "f8", 2), ("sprites", "i8"), ("posed", "i8")])
_pack_numbers = struct.Struct("4d2q").pack


class Variant(NamedTuple):
    """A batch, with what poses it. Something whose keys change its layout has several."""

    animation: TextAnimation
    batch: GlyphBatch


class FixedBatch(msgspec.Struct, gc=False):
    """The one batch that something is drawn by at all times, as `draw_many` reads it."""

    batch: GlyphBatch
    animation: TextAnimation | None
    """None where it is still."""
    numbers: bytes
    """A row of `FIXED_NUMBERS`. Those of many things are joined in one call."""

    @classmethod
    def of(cls, anchors: Anchors, animation: TextAnimation, batch: GlyphBatch) -> "FixedBatch":
        sprites, posed = animation.sprites_key, not animation.still
        numbers = _pack_numbers(*anchors.size, *anchors["baseline"], sprites, posed)
        return cls(batch, animation if posed else None, numbers)


class Drawable:
    """The protocol of texts, pictures, particles and scenes. A time of None stands for the still."""

    __slots__ = ()

    @property
    def static_batch(self) -> GlyphBatch | None:
        """The one plain batch that `record` always adds, if it is so. A canvas then adds it directly."""
        return None

    @property
    def fixed_batch(self) -> FixedBatch | None:
        """The same, for a batch that may be posed. `draw_many` adds such batches all at once."""
        return None

    @property
    @abstractmethod
    def anchors(self) -> Anchors:
        """The size of its layout box, and the points of it that a draw can be placed by."""

    @property
    @abstractmethod
    def ink_box(self) -> PixelBox:
        """Whole pixels, from the layout box's top left, that hold all ink at all times."""

    @property
    @abstractmethod
    def moves(self) -> bool:
        """False where every frame is the same."""

    @abstractmethod
    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        """Adds its draws at a time, which is not negative."""

    @property
    def duration(self) -> float:
        """Seconds until all that happens once has finished."""
        return 0.0

    @property
    def has_exit(self) -> bool:
        """Whether it leaves by an animation."""
        return False

    @property
    def opaque(self) -> bool:
        """Whether it covers all of `ink_box` at all times."""
        return False

    def ink_box_at(self, t: float) -> PixelBox:
        """A part of `ink_box` that holds all ink at one time."""
        return self.ink_box

    def frame_key(self, t: float) -> Hashable:
        """Two times with equal keys have the same picture."""
        return t if self.moves else None

    def playback(self) -> "Drawable":
        """What is exported when no duration is given. Its own `duration` is the export's."""
        return self

    def ending_at(self, end: float) -> "Drawable":
        """The same, timed so that its exit finishes at `end`."""
        return self

    def input_files(self) -> Iterable[Path]:
        """The files that it was made from, which no export overwrites."""
        return ()

    @property
    def size(self) -> Size:
        """The width and height of the layout box."""
        return self.anchors.size

    def box(
        self,
        pos: Pair = (0, 0),
        *,
        anchor: Anchor = "topleft",
        scale: Scale = 1,
        angle: float = 0,
        t: float | None = None,
        opacity: object = 1,
        fill: object = None,
        tint: object = None,
        flash: object = None,
    ) -> Box:
        """The layout box where `draw` with these arguments puts it; if turned, the box around that."""
        motion = Motion(pos, checked("scale", CHECKS["scale"], scale), angle, 1, None, None)
        placement = motion.checked_placement("box", self.anchors[checked_anchor(anchor)], t)
        width, height = self.size
        x, y, placement.x, placement.y = placement.x, placement.y, 0, 0
        xs, ys = zip(*(placement.on_target(u, v) for u in (0, width) for v in (0, height)), strict=True)
        return x + min(xs), y + min(ys), max(xs) - min(xs), max(ys) - min(ys)


def not_drawable(thing: object) -> StyleError:
    kinds = "a Text, Typewriter, TextLog, Counter, Picture, Shape, Particles, Emitter or Scene"
    return StyleError(f"draw {kinds}, not {type(thing).__name__}")


class Clip:
    """A factor that multiplies the alpha of whatever a canvas draws under it."""

    @abstractmethod
    def push(self, recording: Recording, frame: Placement | None, t: float | None) -> None:
        """Opens it as it is at a time, over the clips that are open. `frame` places a scene that it is in."""

    @abstractmethod
    def all_keys(self) -> list[Keys]:
        """Those that move it."""

    @abstractmethod
    def ending_at(self, end: float) -> "Clip":
        """The same, with the keys that count back placed before `end`."""

    def input_files(self) -> Iterable[Path]:
        """The files that it was made from."""
        return ()
