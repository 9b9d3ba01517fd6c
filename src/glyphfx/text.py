"""A markup string in a style, laid out once."""

from collections.abc import Hashable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np

from glyphfx.animation.chars import Chars
from glyphfx.animation.playback import seamless
from glyphfx.animation.pose import TimeSample, pose
from glyphfx.animation.registry import known_effects
from glyphfx.animation.schedule import Schedule
from glyphfx.animation.stillness import Stillness
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.layer_plan import RunStyle
from glyphfx.batching.paint_spans import find_paint_spans
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.drawable import Drawable
from glyphfx.errors import StyleError
from glyphfx.files import PathLike
from glyphfx.fonts.face import Face
from glyphfx.fonts.installed import installed
from glyphfx.fonts.sprite import Sprite
from glyphfx.geometry import Anchors, PixelBox
from glyphfx.layout import hits
from glyphfx.layout.engine import Overflow, lay_out
from glyphfx.layout.layout import Line
from glyphfx.lazy import lazy
from glyphfx.markup.parser import parse
from glyphfx.renderable import Renderable
from glyphfx.style.image import image_paths
from glyphfx.style.style import Style, as_style


class Text(Renderable):
    """`style` is a `Style`, a preset's name or a TOML file's path. Other keywords change that style."""

    def __init__(
        self,
        markup: str,
        style: Style | PathLike = "default",
        *,
        width: float | None = None,
        height: float | None = None,
        overflow: Overflow = "visible",
        values: Mapping[str, object] | None = None,
        seed: int = 0,
        strict: bool = False,
        **style_changes: Any,
    ) -> None:
        if not isinstance(seed, int | np.integer):
            raise StyleError(f"seed: expected a whole number, got {seed!r}")
        style = as_style(style).replace(**style_changes) if style_changes else as_style(style)
        document = parse(markup, style, values=values, strict=strict, effects=known_effects())
        layout = lay_out(document, style, width=width, height=height, overflow=overflow)
        self.animation = TextAnimation(document, layout, style, int(seed))
        self.options: dict[str, Any] = {
            "width": width,
            "height": height,
            "overflow": overflow,
            "values": values and dict(values),
            "seed": seed,
            "strict": strict,
        }

    def replace(self, **changes: Any) -> Self:
        """A text made as this one was, but for some arguments."""
        return type(self)(**{"markup": self.markup, "style": self.style, **self.options, **changes})

    @property
    def markup(self) -> str:
        return self.animation.document.markup

    @property
    def style(self) -> Style:
        return self.animation.style

    @property
    def plain(self) -> str:
        """The text without its tags."""
        return self.animation.document.text

    @property
    def missing(self) -> str:
        """The characters that no font has, and that are drawn as boxes: each once, in order."""
        layout, text = self.animation.layout, self.plain
        starts = [*layout.chars["offset"].tolist(), len(text)]
        boxes = layout.glyphs[layout.glyphs["id"] == 0][["source", "char"]].tolist()
        lacking = (char for source, char in boxes if not isinstance(layout.sources[source], Sprite))
        return "".join(dict.fromkeys(text[starts[char] : starts[char + 1]] for char in lacking))

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.animation.layout.lines

    @lazy
    def anchors(self) -> Anchors:
        return self.animation.layout.anchors()

    @property
    def ink_box(self) -> PixelBox:
        return self.batch.ink_box

    @property
    def duration(self) -> float:
        """Seconds until the last reveal or timed exit has finished."""
        return self.animation.duration

    @property
    def moves(self) -> bool:
        return not self.animation.still or bool(self.batch.plan.scroll_speeds)

    @property
    def has_exit(self) -> bool:
        return any(step.bound.effect.kind == "hide" for step in self.animation.steps)

    def pose(self, t: float | None = None) -> Chars:
        """Each character's corners, colours and opacity at a time."""
        return pose(TimeSample(self.animation, t))

    def char_at(self, x: float, y: float, page: int = 0) -> int | None:
        """The index of the character at a point of the layout box, as it lies at rest."""
        return hits.char_at(self.animation.layout, x, y, page)

    def link_at(self, x: float, y: float, page: int = 0) -> str | None:
        """The value of the `<link>` at a point of the layout box."""
        return hits.link_at(self.animation.document, self.animation.layout, x, y, page)

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        recording.add(
            self.batch, placement, t, None if self.animation.still else TimeSample(self.animation, t)
        )

    @lazy
    def static_batch(self) -> GlyphBatch | None:
        return self.batch if self.animation.still and self.batch.plain else None

    def playback(self) -> Drawable:
        duration, schedule = self.animation.playback()
        if periods := [1 / abs(speed) for speed in self.batch.plan.scroll_speeds]:
            if duration and not self.duration:
                periods.append(duration)  # all of it loops, so the paints and the effects end together
            duration = seamless(periods, duration)
        return _ScheduledText(self, schedule, duration)

    def ending_at(self, end: float) -> Drawable:
        return _ScheduledText(self, self.animation.schedule_ending_at(end), end)

    def input_files(self) -> Iterator[Path]:
        yield from image_paths(self.style)
        yield from (source.path for source in self.animation.layout.sources if isinstance(source, Face))

    def _description(self) -> str:
        return self.plain

    @lazy
    def batch(self) -> GlyphBatch:
        animation = self.animation
        layout, style, formats = animation.layout, animation.style, animation.document.formats
        runs = [
            RunStyle(
                run.layers,
                run.look.fill if run.fill is None else run.fill,
                run.size * layout.scale,
                run.alpha,
                run.mark,
            )
            for run in formats
        ]
        paint_spans = find_paint_spans(formats, style) if len(runs) > 1 else ()
        return GlyphBatch(
            layout, runs, style.pixel, None if animation.still else animation.sweep, paint_spans
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), self.markup, self.style, self.options, self.plain)

    def __repr__(self) -> str:
        return f"Text({self.markup!r})"


class _ScheduledText(Drawable):
    """A text whose characters come and go by another schedule than their own."""

    def __init__(self, text: Text, schedule: Schedule, duration: float) -> None:
        self._text, self._schedule, self._duration = text, schedule, duration

    @property
    def anchors(self) -> Anchors:
        return self._text.anchors

    @property
    def ink_box(self) -> PixelBox:
        return self._text.ink_box

    @property
    def moves(self) -> bool:
        return True

    @property
    def duration(self) -> float:
        return self._duration

    def frame_key(self, t: float) -> Hashable:
        return self._stillness.key(t)

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        recording.add(self._text.batch, placement, t, TimeSample(self._text.animation, t, self._schedule))

    @lazy
    def _stillness(self) -> Stillness:
        return Stillness(self._text.animation, self._schedule, bool(self._text.batch.plan.scroll_speeds))


def _unpickle(kind: type[Text], markup: str, style: Style, options: dict[str, Any], plain: str) -> Text:
    if (text := kind(markup, style, **options)).plain != plain:
        raise StyleError(
            f"a copy of {text!r:.80} would read differently: declare its effects with @effect "
            "in this process first, and give it values that do not change"
        )
    return text


def warm_up() -> None:
    """Load now what a first frame would wait for, such as the list of fonts. Safe on a loading thread."""
    from PIL import Image

    Image.preinit()  # its readers, for pictures and colour emoji
    installed()
    # The default font, and what finds scripts, directions and line breaks beyond English.
    Text("{fade}<wave>A \N{CYRILLIC CAPITAL LETTER ZHE}", width=1, direction="rtl").render(1)
