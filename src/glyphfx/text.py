"""A markup string in a style, laid out once."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.chars import Chars
from glyphfx.animation.playback import Playback, seamless
from glyphfx.animation.pose import TimeSample, pose
from glyphfx.animation.registry import known_effects
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.insets import find_insets
from glyphfx.batching.recording import DrawItem
from glyphfx.batching.wardrobe import RunStyle
from glyphfx.drawable import Drawable
from glyphfx.errors import StyleError
from glyphfx.files import PathLike
from glyphfx.fonts.sprite import Sprite
from glyphfx.layout import hits
from glyphfx.layout.engine import Overflow, lay_out
from glyphfx.layout.layout import Line
from glyphfx.lazy import lazy
from glyphfx.markup.parser import parse
from glyphfx.style.style import Style, as_style


class Text(Drawable):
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
        self._options = {
            "width": width,
            "height": height,
            "overflow": overflow,
            "values": values and dict(values),
            "seed": seed,
            "strict": strict,
        }

    def replace(self, **changes: Any) -> Self:
        """A text made as this one was, but for some arguments."""
        return type(self)(**{"markup": self.markup, "style": self.style, **self._options, **changes})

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

    @property
    def size(self) -> tuple[float, float]:
        return self.animation.layout.size

    @property
    def duration(self) -> float:
        """Seconds until the last reveal or timed exit has finished."""
        return self.animation.duration

    @property
    def moves(self) -> bool:
        """False where every frame is the same."""
        return not self.animation.still or bool(self.sheet.scrolls)

    def pose(self, t: float | None = None) -> Chars:
        """Each character's corners, colours and opacity at a time."""
        return pose(TimeSample(self.animation, t))

    def char_at(self, x: float, y: float, page: int = 0) -> int | None:
        """The index of the character at a point of the layout box, as it lies at rest."""
        return hits.char_at(self.animation.layout, x, y, page)

    def link_at(self, x: float, y: float, page: int = 0) -> str | None:
        """The value of the `<link>` at a point of the layout box."""
        return hits.link_at(self.animation.document, self.animation.layout, x, y, page)

    def playback(self) -> Playback:
        """How it is exported when no duration is given."""
        playback = self.animation.playback()
        periods = [1 / abs(speed) for speed in self.sheet.scrolls]
        if periods and playback.duration and not self.duration:
            periods.append(playback.duration)  # all of it loops, so the paints and the effects end together
        return playback._replace(duration=seamless(periods, playback.duration)) if periods else playback

    def frames(self, fps: float = 30, duration: float | None = None) -> Iterator[NDArray[np.uint8]]:
        """`render` at each multiple of 1 / `fps`. With no `duration`, it plays to its end and holds."""
        from glyphfx.export.save import frames

        return frames(self, fps, duration)

    def save(
        self,
        path: PathLike,
        *,
        t: float | None = None,
        fps: float | None = None,
        duration: float | None = None,
        background: Any = None,
        frame: tuple[int, int] | None = None,
        pos: tuple[float | str, float | str] | None = None,
        anchor: str | None = None,
        sheet: bool = False,
        progress: Callable[[int, int], object] | None = None,
    ) -> None:
        """Write a picture, an animation, numbered frames or a video, as the extension says."""
        from glyphfx.export.background import as_background
        from glyphfx.export.save import save
        from glyphfx.export.stage import Setting

        save(
            self,
            path,
            Setting(as_background(background), frame, pos, anchor),
            t,
            fps,
            duration,
            sheet,
            progress,
        )

    def _repr_png_(self) -> bytes:
        from glyphfx.export.notebook import still_png

        return still_png(self)

    def _repr_html_(self) -> str | None:
        from glyphfx.export.notebook import animated_html

        return animated_html(self)

    @lazy
    def sheet(self) -> GlyphBatch:  # type: ignore[override]
        script = self.animation
        scale = script.layout.scale
        runs = [
            RunStyle(
                tuple(run.look.layers),
                run.look.fill if run.fill is None else run.fill,
                run.size * scale,
                run.alpha,
                run.mark,
            )
            for run in script.document.formats
        ]
        insets = find_insets(script.document.formats, script.style) if len(runs) > 1 else ()
        return GlyphBatch(
            script.layout, runs, script.style.pixel, None if script.still else script.sweep, insets
        )

    @lazy
    def inert(self) -> bool:  # type: ignore[override]
        return not self.moves and not self.sheet.long

    def shot(self, t: float | TimeSample | None, time: float, filled: bool) -> DrawItem:
        moment = t if isinstance(t, TimeSample) else TimeSample(self.animation, t)
        return DrawItem(
            self.sheet, time, None if self.animation.still and moment.schedule is None else moment
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), self.markup, self.style, self._options)

    def __repr__(self) -> str:
        return f"Text({self.markup!r})"


def _unpickle(kind: type[Text], markup: str, style: Style, options: dict[str, Any]) -> Text:
    return kind(markup, style, **options)


def warm_up() -> None:
    """Compile or load the kernels now, so that no frame waits for them. Safe on a loading thread."""
    Text("{fade}<wave>Aa").render(1)
