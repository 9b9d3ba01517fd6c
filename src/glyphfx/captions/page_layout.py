"""One layout of a page, and its batches. Looks only restyle it, so that none of them moves a word."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from glyphfx.animation.stillness import Changes
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.keyed import make_batch
from glyphfx.batching.layer_plan import RunStyle
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.captions.emphasis import ACTIVE, Emphasis, States
from glyphfx.captions.page_animation import PageAnimation, Phase
from glyphfx.captions.paging import Page
from glyphfx.captions.sweep import Sweep, beside
from glyphfx.layout.columns import Floats
from glyphfx.layout.layout import Layout
from glyphfx.lazy import lazy
from glyphfx.markup.document import Document, Format
from glyphfx.style.captions import WordLook
from glyphfx.style.color import rgba
from glyphfx.style.easing import EASINGS
from glyphfx.style.keys import Keys
from glyphfx.style.layers import Layer, Plate
from glyphfx.style.style import Style
from glyphfx.style.tracks import as_at, ending_at
from glyphfx.style.units import pixel_pair
from glyphfx.times import SLACK

_KEPT_BATCHES = 16


class PageLayout:
    """`firsts` has where each word starts in the document. Times count from the page's start."""

    def __init__(
        self, page: Page, document: Document, firsts: Sequence[int], layout: Layout, style: Style, room: float
    ) -> None:
        chars = layout.chars.copy()
        self._word_of = chars["word"] = np.searchsorted(firsts, chars["offset"], "right") - 1
        self.layout = layout = layout._replace(chars=chars)
        self._page, self._formats, self._style = page, document.formats, style
        self._no_glyphs = layout._replace(glyphs=layout.glyphs[:0], rules=layout.rules[:0])
        self._emphasis = emphasis = Emphasis(page, layout, room)
        self._sweep = Sweep(page, document.text, firsts, layout) if page.rules.sweep else None
        self._char_states = partial(_char_states, emphasis, self._word_of, self._sweep)
        self._animation = PageAnimation(page, document, firsts, layout, style, emphasis, self._char_states)
        self._batches: dict[Hashable, GlyphBatch | None] = {}

    @lazy
    def half_extent(self) -> Floats:
        """How far ink reaches from the centre, across and down, in any look and at any scale of a word."""
        boxes, emphasis = np.array([batch.ink_box for batch in self._in_each_state], float), self._emphasis
        size = np.array(self.layout.size)
        lows, highs = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
        beyond = np.maximum(np.maximum(-lows, highs - size), 0)
        half: Floats = (
            size / 2
            + beyond
            + ((emphasis.largest[:, None] - 1) * (emphasis.boxes.halves + beyond)).max(axis=0)
        )
        return half

    def frame_key(self, t: float) -> Hashable:
        return self._changes.key(t), self._animation.frame_key(t)

    def record(self, recording: Recording, placement: Placement, t: float) -> None:
        """Back to front: the style's plates, unbroken by looks; each word's own plates; the glyphs."""
        states = self._emphasis.states(t)
        phase = self._animation.at(states)
        if batch := self._kept(self._page_plates, phase):
            recording.add(batch, placement, t, phase.sample(t))
        for word, state in enumerate(states.tolist()):
            shift, growth = self._glide(word, t) if state == ACTIVE else (0j, 0j)
            if batch := self._kept(self._word_plates, phase, word, state, growth):
                moved = placement.nested((shift.real, shift.imag), 1) if shift else placement
                recording.add(batch, moved, t, phase.sample(t))

        def add_glyphs(behind: bool) -> None:
            char_states = self._sweep.states(states, t, behind) if self._sweep else states[self._word_of]
            if batch := self._kept(self._glyphs, phase, char_states.tobytes()):
                recording.add(batch, placement, t, phase.sample(t, behind))

        if not (stroke := self._sweep and self._sweep.stroke_at(t)):
            add_glyphs(behind=True)
            return
        point, vertical = self._emphasis.boxes.centers[stroke.word], self.layout.vertical
        center, scale = point.imag if vertical else point.real, self._emphasis.scales(t)[stroke.word]
        for behind in True, False:
            right = behind == (stroke.to_x < stroke.from_x)
            with beside(recording, placement, center + (stroke.edge(t) - center) * scale, right, vertical):
                add_glyphs(behind)

    def _kept(
        self, make: Callable[..., GlyphBatch | None], phase: Phase, *rest: Hashable
    ) -> GlyphBatch | None:
        batches, key = self._batches, (make.__name__, phase.own, *rest)
        if key not in batches:
            if len(batches) > _KEPT_BATCHES + 2 * len(self._page.words):
                batches = self._batches = {}
            batches[key] = make(phase, *rest)
        return batches[key]

    @lazy
    def _in_each_state(self) -> list[GlyphBatch]:
        """The batches of the page with all its words in one state, for each state that has another ink."""
        found, seen, count = [], set(), len(self._page.words)
        for state in range(3):
            phase = self._animation.at(np.full(count, state))
            looks = [own[state] for own in self._emphasis.looks]
            found += [self._kept(self._page_plates, phase)]
            found += [self._kept(self._word_plates, phase, word, state, 0j) for word in range(count)]
            if (inks := (phase.own, *((each.layers, each.fill) for each in looks))) not in seen:
                found.append(self._kept(self._glyphs, phase, np.full(len(self._word_of), state).tobytes()))
                seen.add(inks)
        return [batch for batch in dict.fromkeys(found) if batch]

    @lazy
    def _changes(self) -> Changes:
        changes = self._emphasis.changes() + (self._sweep.changes() if self._sweep else [])
        changes += [span for word in range(len(self._page.words)) if (span := self._glide_time(word))]
        all_keys: Iterator[Keys] = (keys for batch in self._in_each_state for keys in batch.keys)
        return Changes(changes + [change for keys in all_keys for change in keys.changes()])

    def _page_plates(self, phase: Phase) -> GlyphBatch | None:
        styles = [
            RunStyle(_plates(form.layers), form.fill or form.look.fill, form.size, form.alpha)
            for form in self._formats
        ]
        return self._batch(self._no_glyphs, styles, phase) if any(each.layers for each in styles) else None

    def _word_plates(self, phase: Phase, word: int, state: int, growth: complex) -> GlyphBatch | None:
        """`growth` is added to their padding, across and down."""
        look = self._emphasis.looks[word][state]
        if not (plates := _plates((look.plate, *look.layers))):
            return None
        chars = self.layout.chars.copy()
        chars["run"] = self._word_of == word
        form = self._formats[self.layout.chars["run"][np.argmax(chars["run"])]]
        size = float(chars["size"][self._word_of == word].max(initial=1))
        fill, most = self._glyph_style(form, look).fill, float(self._emphasis.boxes.plate_room[word])
        plates = tuple([_padded(plate, size, most, growth) for plate in plates])
        styles = RunStyle((), fill, size), RunStyle(plates, fill, size)
        return self._batch(self._no_glyphs._replace(chars=chars), styles, phase)

    def _glyphs(self, phase: Phase, char_states: bytes) -> GlyphBatch:
        chars, looks = self.layout.chars.copy(), self._emphasis.looks
        keys = zip(
            chars["run"].tolist(),
            self._word_of.tolist(),
            np.frombuffer(char_states, np.intp).tolist(),
            strict=True,
        )
        runs: dict[tuple[int, WordLook], int] = {}
        chars["run"] = [runs.setdefault((run, looks[word][state]), len(runs)) for run, word, state in keys]
        styles = [self._glyph_style(self._formats[run], look) for run, look in runs]
        return self._batch(phase.own.swappable._replace(chars=chars), styles, phase)

    def _glyph_style(self, form: Format, look: WordLook) -> RunStyle:
        """A word's own colour outranks a look's, unless it hides a sweep or is the white of many files."""
        own = form.fill
        if look.fill and (self._sweep or (isinstance(own, str) and rgba(own) == (255, 255, 255, 255))):
            own = None
        layers = tuple([layer for layer in look.layers or form.look.layers if not isinstance(layer, Plate)])
        return RunStyle(
            layers,
            own or look.fill or form.look.fill,
            form.size,
            form.alpha,
            form.mark,
            form.underline_color,
            form.strike_color,
        )

    def _batch(self, layout: Layout, runs: Sequence[RunStyle], phase: Phase) -> GlyphBatch:
        """Keys count from the page's start, or back from its end."""
        if self._style.has_keys or any(form.look.has_keys for form in self._formats):
            end = self._page.end - self._page.start
            runs = [
                replace(run, layers=ending_at(run.layers, end), fill=ending_at(run.fill, end)) for run in runs
            ]
        return make_batch(layout, runs, self._style.pixel, None if phase.own.still else phase.own)

    def _glide_time(self, word: int) -> tuple[float, float] | None:
        """It is over by the time the next word is spoken, so that the plate never jumps."""
        if not (word and self._page.rules.glide):
            return None
        start, end = self._emphasis.edges[word].tolist()
        return start, min(start + self._page.rules.glide, end)

    def _glide(self, word: int, t: float) -> tuple[complex, complex]:
        """How far the active word's plates still are from their place, and from their half size."""
        boxes, span = self._emphasis.boxes, self._glide_time(word)
        if not span or t + SLACK >= span[1]:
            return 0j, 0j
        away = 1 - float(EASINGS["out-cubic"](max(t - span[0], 0) / (span[1] - span[0])))
        across, down = ((boxes.halves[word - 1] - boxes.halves[word]) * away).tolist()
        across, down = (down, across) if self.layout.vertical else (across, down)  # as a padding is given
        shift = complex(boxes.centers[word - 1] - boxes.centers[word]) * away
        return shift, complex(round(across), round(down))


def _char_states(
    emphasis: Emphasis, word_of: States, sweep: Sweep | None, time: float, behind: bool
) -> States:
    states = emphasis.states(time)
    return sweep.states(states, time, behind) if sweep else states[word_of]


def _plates(layers: Iterable[Layer | None]) -> tuple[Plate, ...]:
    return tuple([layer for layer in layers if isinstance(layer, Plate)])


def _padded(plate: Plate, size: float, most: float, growth: complex) -> Plate:
    """`most` limits the side padding: in a script without spaces, it would reach under the next words."""
    across, down = pixel_pair(as_at(plate.padding, None), size)
    if across <= most and not growth:
        return plate
    return plate.replace(padding=(min(across, most) + growth.real, down + growth.imag))
