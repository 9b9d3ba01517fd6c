"""What a picture and a shape share: they are a layout of one character, with layers and effects."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from glyphfx.animated import Animated
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.keyed import make_batch
from glyphfx.batching.layer_plan import RunStyle
from glyphfx.batching.placement import Placement
from glyphfx.drawable import FixedBatch
from glyphfx.layout.layout import Layout
from glyphfx.lazy import lazy
from glyphfx.markup.document import SPRITE, Document, Format
from glyphfx.style.keys import Keys
from glyphfx.style.layers import Layer
from glyphfx.style.paints import Paint
from glyphfx.style.style import Style, with_changes
from glyphfx.style.tags import Tag
from glyphfx.style.value import FrozenDict, checked, whole

NO_TAGS: Mapping[str, Tag] = FrozenDict({})
_BARE = Style(layers=())


class Graphic(Animated):
    def _set_look(
        self,
        fill: Paint,
        layers: Sequence[Layer],
        pixel: bool,
        effects: str,
        tags: Mapping[str, Tag],
        seed: int,
    ) -> None:
        look = {"fill": fill, "layers": layers, "pixel": pixel, "effects": effects, "tags": tags}
        self._look = with_changes(_BARE, look)
        self.tags = self._look.tags
        self.layers, self.effects = tuple(self._look.layers), self._look.effects
        self.seed: int = checked("seed", whole(), seed)

    @property
    @abstractmethod
    def batch(self) -> GlyphBatch:
        """Its still."""

    @property
    def changes_shape(self) -> bool:
        """Whether keys give it other layouts than its still's."""
        return False

    def batch_for(self, placement: Placement) -> GlyphBatch:
        """Its still, as a draw that is placed so shows it."""
        return self.batch

    @property
    def keys(self) -> list[Keys]:
        return self.batch.keys

    @lazy
    def static_batch(self) -> GlyphBatch | None:
        return None if self.moves else self.batch

    @lazy
    def fixed_batch(self) -> FixedBatch | None:
        return None if self.keys else FixedBatch.of(self.anchors, self.animation, self.batch)

    @lazy
    def duration(self) -> float:
        return super().duration

    def _animate(self, layout: Layout) -> TextAnimation:
        document = Document("", SPRITE, (0,), (Format(self._look, layout.size[1]),), (), ())
        return TextAnimation(document, layout, self._look, self.seed)

    def _with_layers(self, animation: TextAnimation, layout: Layout, fill: Paint) -> GlyphBatch:
        run = RunStyle(self.layers, fill, self.size[1], overlaps=len(layout.glyphs) > 1)
        return make_batch(layout, [run], self._look.pixel, None if animation.still else animation)
