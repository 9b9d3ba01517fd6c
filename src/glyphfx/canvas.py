"""Where things are drawn. A canvas records its draws, and makes them all at once."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import Any, Self

from glyphfx.backends.cpu.renderer import render
from glyphfx.backends.cpu.target import target_for
from glyphfx.batching.paints import packed_color
from glyphfx.batching.recording import Placement, Recording
from glyphfx.drawable import Clip, Drawable
from glyphfx.errors import StyleError
from glyphfx.geometry import Anchor, Pair, PixelEdges, Scale, checked_anchor
from glyphfx.style.color import Color
from glyphfx.style.paints import Paint, paint
from glyphfx.style.value import is_list

_NUMBER = float, int


class BaseCanvas:
    """What all back ends share. A subclass says what is in view, and draws a recording."""

    def __init__(self) -> None:
        self._clips: list[Clip] = []
        self._begin()

    def _view(self) -> PixelEdges:
        raise NotImplementedError

    def _render(self, recording: Recording) -> None:
        raise NotImplementedError

    def draw(
        self,
        thing: Drawable,
        pos: Pair = (0, 0),
        *,
        t: float | None = None,
        anchor: Anchor = "topleft",
        scale: Scale = 1,
        angle: float = 0,
        opacity: float = 1,
        fill: Paint | None = None,
        tint: Color | None = None,
    ) -> None:
        """Draw a `Text`, `Typewriter`, `Picture`, `Particles` or `Emitter`, with its `anchor` at `pos`.

        It is scaled and turned about that point. `fill` replaces the face's paint; `tint` multiplies all.
        """
        if not isinstance(thing, Drawable):
            raise StyleError(
                f"draw a Text, Typewriter, Picture, Particles or Emitter, not {type(thing).__name__}"
            )
        try:
            x, y = pos
            across, down = (scale, scale) if isinstance(scale, _NUMBER) or not is_list(scale) else scale
            pivot = thing.anchors[anchor]
            if not (t is None or t >= 0):
                return
            if fill is None and tint is None and (batch := thing.static_batch):
                self._recording.add_row(batch, x, y, pivot, across, down, angle, opacity)
                return
            placement = Placement(
                x, y, pivot, across, down, angle, opacity, None if fill is None else paint(fill)
            )
            if tint is not None:
                color = packed_color(tint)
                placement.tint, placement.opacity = color | 0xFF000000, opacity * (color >> 24) / 255
            thing.record(self._recording, placement, t)
        except (TypeError, ValueError, OverflowError, struct.error) as error:
            checked_anchor(anchor)
            given = f"pos={pos!r}, t={t!r}, scale={scale!r}, angle={angle!r}, opacity={opacity!r}"
            raise StyleError(
                f"draw() takes a pair of numbers as pos, and numbers for the rest: {given}"
            ) from error

    @contextmanager
    def clip(self, clip: Clip) -> Iterator[Self]:
        """Multiply what is drawn inside the block by a `SoftRect` or a `Mask`, and by the clips around it."""
        if not isinstance(clip, Clip):
            raise StyleError(f"a clip is a SoftRect or a Mask, not {clip!r}")
        clip.push(self._recording)
        self._clips.append(clip)
        try:
            yield self
        finally:
            self._clips.pop()
            self._recording.pop_clip()

    def flush(self) -> None:
        """Make the draws recorded so far."""
        recording = self._recording
        self._begin()
        if recording.draws:
            recording.narrow_to(self._view())
            self._render(recording)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if kind is None:
            self.flush()
        else:
            self._begin()

    def _begin(self) -> None:
        self._recording = Recording()
        for clip in self._clips:
            clip.push(self._recording)


class Canvas(BaseCanvas):
    """Draws on a NumPy array, a pygame Surface or a Pillow image, on `flush()` or at the end of its block.

    A target with alpha holds straight colours, unless `premultiplied` is set.
    """

    def __init__(self, target: Any, *, premultiplied: bool = False) -> None:
        self._target = target_for(target, premultiplied)
        super().__init__()

    def _view(self) -> PixelEdges:
        return self._target.view()

    def _render(self, recording: Recording) -> None:
        render(recording, self._target)
