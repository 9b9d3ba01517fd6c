"""What a picture and a shape share: one glyph with layers, which moves only by keys."""

from abc import abstractmethod
from collections.abc import Hashable
from copy import copy

from glyphfx.animation.playback import through_keys
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.placement import Placement
from glyphfx.drawable import Drawable
from glyphfx.lazy import lazy
from glyphfx.renderable import Renderable
from glyphfx.style.keys import Keys


class Graphic(Renderable):
    @property
    @abstractmethod
    def batch(self) -> GlyphBatch:
        """Its still."""

    def batch_for(self, placement: Placement) -> GlyphBatch:
        """Its still, as a draw that is placed so shows it."""
        return self.batch

    @property
    def keys(self) -> list[Keys]:
        return self.batch.keys

    @lazy
    def static_batch(self) -> GlyphBatch | None:
        return None if self.keys else self.batch

    @property
    def moves(self) -> bool:
        return bool(self.keys)

    @lazy
    def duration(self) -> float:
        return max((keys.duration for keys in self.keys), default=0.0)

    def frame_key(self, t: float) -> Hashable:
        return tuple([keys.at(t) for keys in self.keys])

    def playback(self) -> Drawable:
        duration = through_keys(self.keys)
        played = copy(self.ending_at(duration))
        played.duration = duration  # type: ignore[misc]
        return played
