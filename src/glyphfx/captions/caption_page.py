"""A page of captions as a drawable. It is laid out once and only restyled, so no look moves a word."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from glyphfx.animation.pose import TimeSample
from glyphfx.animation.stillness import Stillness
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.keyed import make_batch
from glyphfx.batching.layer_plan import RunStyle
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.captions.emphasis import ACTIVE, Emphasis
from glyphfx.captions.excerpt import excerpt
from glyphfx.captions.paging import Page
from glyphfx.drawable import Drawable
from glyphfx.geometry import Anchors, PixelBox, pixels_under
from glyphfx.layout.engine import lay_out
from glyphfx.layout.layout import Layout
from glyphfx.markup.document import Format
from glyphfx.style.captions import Captions, WordLook
from glyphfx.style.color import rgba
from glyphfx.style.easing import EASINGS
from glyphfx.style.layers import Layer, Plate
from glyphfx.style.tracks import as_at, ending_at
from glyphfx.style.units import pixel_pair

_LEAST_FIT = 0.55  # a word that is too wide shrinks this far, and is then split
_OVERHANG = 1.16  # times the width: the room that a word at a line's end may pop into
_HOLD = 0.3  # seconds; the last word stays active unless its page outlasts it by more
_ENTRY_OVERSHOOT = 0.11  # of the out-back curve


class CaptionPage(Drawable):
    """Times count from the page's start. `fit` is the scale at which it is no wider than `width`."""

    def __init__(self, page: Page, rules: Captions, width: float) -> None:
        self._rules, self._length = rules, page.end - page.start
        document, word_offsets = excerpt(page.document, page.words, rules.word_spacing)
        layout = lay_out(document, page.style)
        if layout.size[0] * _LEAST_FIT > width:
            layout = lay_out(document, page.style, width=width / _LEAST_FIT)
        self._document, self._layout = document, layout
        self.fit = min(1, width / max(layout.size[0], 1e-9))
        self._word_of = np.searchsorted(word_offsets, layout.chars["offset"], "right") - 1

        starts, last = [word.start for word in page.words], page.words[-1].end
        ends = [*starts[1:], last if page.end - last > _HOLD + 1e-6 else np.inf]
        edges = np.c_[starts, ends] - page.start
        self._emphasis = Emphasis(layout, self._word_of, edges, rules, width / self.fit * _OVERHANG)

        animation = TextAnimation(document, layout, page.style)
        self._animation = animation.followed_by(self._emphasis.step())
        self._schedule = animation.schedule_ending_at(self._length)
        self._moving = None if animation.still else animation
        self._looks = looks = rules.upcoming, rules.active, rules.spoken
        self._cached_parts: dict[bytes, list[GlyphBatch]] = {}
        batches = [part for state in range(3) for part in self._parts_for(np.full(len(word_offsets), state))]
        self._ink_box = self._ink_box_of(np.array([batch.ink_box for batch in batches], float))
        changes = self._emphasis.changes() if len(set(looks)) > 1 else []
        changes += [(0, rules.transition)] if rules.enter_scale != 1 else []
        changes += [change for batch in batches for keys in batch.keys for change in keys.changes()]
        self._stillness = Stillness(animation, self._schedule, changes)

    @property
    def anchors(self) -> Anchors:
        return self._layout.anchors()

    @property
    def ink_box(self) -> PixelBox:
        return self._ink_box

    @property
    def moves(self) -> bool:
        return True

    def frame_key(self, t: float) -> Hashable:
        return self._stillness.key(t)

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        t = t or 0.0
        states = self._emphasis.states(t)
        if (parts := self._cached_parts.get(states.tobytes())) is None:
            self._cached_parts = {states.tobytes(): (parts := list(self._parts_for(states)))}
        sample, entry = TimeSample(self._animation, t, self._schedule), self._entry_scale(t)
        width, height = self._layout.size
        placement = placement.nested((width * (1 - entry) / 2, height * (1 - entry) / 2), entry)
        for part in parts:
            recording.add(part, placement, t, sample)

    def _entry_scale(self, time: float) -> float:
        if self._rules.enter_scale == 1 or time >= self._rules.transition:
            return 1
        return float(
            1 + (self._rules.enter_scale - 1) * (1 - EASINGS["out-back"](time / self._rules.transition))
        )

    def _parts_for(self, states: np.ndarray) -> Iterator[GlyphBatch]:
        """Back to front: the style's plates, unbroken by looks; each word's own plates; the glyphs."""
        layout, formats, pixel = self._layout, self._document.formats, self._animation.style.pixel
        no_glyphs = layout._replace(glyphs=layout.glyphs[:0], rules=layout.rules[:0])
        plates = [
            RunStyle(_plates(form.layers), form.fill or form.look.fill, form.size, form.alpha)
            for form in formats
        ]
        if any(style.layers for style in plates):
            yield self._batch(no_glyphs, plates, pixel, self._moving)

        for word, state in enumerate(states.tolist()):
            look = self._looks[state]
            if word_plates := _plates((look.plate, *look.layers)):
                chars = layout.chars.copy()
                size = float(chars["size"][self._word_of == word].max(initial=1))
                chars["run"], chars["word"] = self._word_of == word, self._word_of
                word_plates = self._narrowed(word_plates, word, size)
                first = formats[layout.chars["run"][np.argmax(chars["run"])]]
                fill = _glyph_style(first, look, state == ACTIVE).fill
                styles = RunStyle((), fill, size), RunStyle(word_plates, fill, size)
                yield self._batch(no_glyphs._replace(chars=chars), styles, pixel, self._moving)

        chars = layout.chars.copy()
        chars["run"] += states[self._word_of] * len(formats)
        used, chars["run"] = np.unique(chars["run"], return_inverse=True)
        runs = [divmod(run, len(formats)) for run in used.tolist()]
        run_styles = [_glyph_style(formats[run], self._looks[state], state == ACTIVE) for state, run in runs]
        yield self._batch(self._animation.swappable._replace(chars=chars), run_styles, pixel, self._moving)

    def _batch(self, layout: Layout, runs: Sequence[RunStyle], *rest: Any) -> GlyphBatch:
        """Keys count from the page's start, or back from its end."""
        end = self._length
        runs = [
            run._replace(layers=ending_at(run.layers, end), fill=ending_at(run.fill, end)) for run in runs
        ]
        return make_batch(layout, runs, *rest)

    def _narrowed(self, plates: tuple[Plate, ...], word: int, size: float) -> tuple[Plate, ...]:
        """Limits the side padding: in a script without spaces, it would reach under the next words."""
        paddings = [pixel_pair(as_at(plate.padding, None), size) for plate in plates]
        most = float(self._emphasis.free[word])
        return tuple(
            plate.replace(padding=(most, y)) if x > most else plate
            for plate, (x, y) in zip(plates, paddings, strict=True)
        )

    def _ink_box_of(self, boxes: np.ndarray) -> PixelBox:
        """A box that holds the ink of all looks, at any scale of a word and of the page."""
        size, emphasis = np.array(self.size), self._emphasis
        lows, highs = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
        half = size / 2 + np.maximum(np.maximum(-lows, highs - size), 0)
        half += ((emphasis.largest[:, None] - 1) * (emphasis.halves + half - size / 2)).max(axis=0)
        entry = self._rules.enter_scale
        half *= max(entry, 1 + (1 - entry) * _ENTRY_OVERSHOOT)
        return pixels_under((*(size / 2 - half).tolist(), *(size / 2 + half).tolist()))


def _plates(layers: Iterable[Layer | None]) -> tuple[Plate, ...]:
    return tuple(layer for layer in layers if isinstance(layer, Plate))


def _glyph_style(form: Format, look: WordLook, active: bool) -> RunStyle:
    """A cue's own colour outranks a look's. White does not, since some files put it on every cue."""
    own = form.fill
    if active and look.fill and isinstance(own, str) and rgba(own) == (255, 255, 255, 255):
        own = None
    layers = tuple(layer for layer in look.layers or form.look.layers if not isinstance(layer, Plate))
    return RunStyle(layers, own or look.fill or form.look.fill, form.size, form.alpha, form.mark)
