"""Where things are drawn. A canvas records its draws, and makes them all at once."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import Any, NoReturn, Self

from numpy.typing import ArrayLike

from glyphfx.backends.cpu.renderer import render
from glyphfx.backends.cpu.target import target_for
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.drawable import Clip, Drawable, not_drawable
from glyphfx.errors import StyleError
from glyphfx.geometry import Anchor, Pair, Scale, checked_anchor
from glyphfx.layout.hits import Part
from glyphfx.motion import NUMBER_FAULTS, Motion
from glyphfx.multi_draw import MultiDraw
from glyphfx.native.record import ordered_packer
from glyphfx.native.records.frame import Draw
from glyphfx.style.color import Color
from glyphfx.style.paints import Paint
from glyphfx.style.value import is_list

_NUMBER = float, int
_pack_plain_draw = ordered_packer(
    Draw, "x", "y", "anchor_x", "anchor_y", "scale_x", "scale_y", "angle", "opacity", "clip"
)


class BaseCanvas:
    """What all back ends share. A subclass narrows a recording to what is in view, and draws it."""

    _frame: Placement | None = None
    """Where its own coordinates lie, if it draws inside a scene."""
    _clips: tuple[Clip, ...] = ()
    _moving_clips: tuple[Clip, ...] = ()
    """Those with keys, which are opened for each draw."""
    _direct = True
    """Whether draws go into the recording as they are."""

    def __init__(self) -> None:
        self._recording = Recording()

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
        fill: Paint | dict[Part, Paint] | None = None,
        tint: Color | None = None,
        flash: Color | None = None,
    ) -> None:
        """Draw a text, a picture, particles or a scene, with its `anchor` at `pos`.

        It is scaled and turned about that point. `fill` replaces the face's paint, `tint` multiplies all,
        and `flash` mixes all toward a colour. All but `anchor` and `fill` may be `Keys`, read at `t`.
        A dict as `fill` gives paints to links and to ranges of characters.
        """
        try:  # keys fail here as any other value that is no number does, so plain draws pay nothing for them
            # Only a drawable has `record`. A new text need not work out its anchors for the usual one.
            pivot = (0, 0) if anchor == "topleft" and thing.record else thing.anchors[anchor]  # type: ignore[truthy-function]
            if not (t is None or t >= 0):
                return
            x, y = pos
            across, down = (scale, scale) if isinstance(scale, _NUMBER) or not is_list(scale) else scale
            if (
                fill is None
                and tint is None
                and flash is None
                and self._direct
                and (batch := thing.static_batch)
            ):
                recording = self._recording  # a call to it would be a tenth of this draw's time
                anchor_x, anchor_y = pivot
                recording.draws += _pack_plain_draw(
                    x, y, anchor_x, anchor_y, across, down, angle, opacity, recording.clip
                )
                recording.batches.append(batch)
                return
            math.hypot(x, y, across, down, angle, opacity)  # the quickest test that all are numbers
            placement = Placement(x, y, pivot, across, down, angle, opacity)
            if tint is not None or flash is not None:
                placement.recolor(tint, flash)
        except (*NUMBER_FAULTS, AttributeError, StyleError):
            placement = _keyed_placement(thing, anchor, Motion(pos, scale, angle, opacity, tint, flash), t)
            if not (t is None or t >= 0):
                return
        if fill is not None:
            placement.refill(fill)
        try:
            if self._direct:
                thing.record(self._recording, placement, t)
            else:
                self._record(thing, placement, t)
        except KeyboardInterrupt:  # it may have left half a draw in the recording
            self._begin()
            raise

    def draw_many(
        self,
        things: Drawable | Iterable[Drawable],
        positions: ArrayLike,
        *,
        t: ArrayLike | None = None,
        anchor: Anchor = "topleft",
        scale: ArrayLike = 1,
        angle: ArrayLike = 0,
        opacity: ArrayLike = 1,
        tint: Color | ArrayLike | None = None,
    ) -> None:
        """`draw` for each of N things in turn, or for one thing N times, from arrays, and much sooner.

        `positions` is (N, 2). The rest but `anchor` are one value or N, and `scale` can be (N, 2).
        """
        draws = MultiDraw(things, positions, anchor, t, scale, angle, opacity, tint)
        try:
            if self._direct:
                draws.record(self._recording)
            else:
                for each in draws.one_by_one():
                    self._record(*each)
        except KeyboardInterrupt:
            self._begin()
            raise

    def _record(self, thing: Drawable, placement: Placement, t: float | None) -> None:
        recording, frame = self._recording, self._frame
        for clip in self._moving_clips:
            clip.push(recording, frame, t)
        try:
            thing.record(recording, frame.holding(placement) if frame else placement, t)
        finally:
            for _ in self._moving_clips:
                recording.pop_clip()

    @contextmanager
    def clip(self, clip: Clip) -> Iterator[Self]:
        """Multiply what is drawn inside the block by a `SoftRect` or a `Mask`, and by the clips around it."""
        if not isinstance(clip, Clip):
            raise StyleError(f"a clip is a SoftRect or a Mask, not {clip!r}")
        before, moves = (self._clips, self._moving_clips, self._direct), bool(clip.all_keys())
        if moves:
            self._moving_clips, self._direct = (*self._moving_clips, clip), False
        else:
            clip.push(self._recording, self._frame, None)
            self._clips += (clip,)
        try:
            yield self
        finally:
            self._clips, self._moving_clips, self._direct = before
            if not moves:
                self._recording.pop_clip()

    def flush(self) -> None:
        """Make the draws recorded so far."""
        recording = self._recording
        self._begin()
        if recording.draws:
            self._render(recording)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if kind is None:
            self.flush()
        else:
            self._begin()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a canvas cannot be copied or pickled, since its target is not its own; make another")

    def _begin(self) -> None:
        self._recording = Recording()
        for clip in self._clips:
            clip.push(self._recording, None, None)


def _keyed_placement(thing: Drawable, anchor: Anchor, motion: Motion, t: float | None) -> Placement:
    """For a draw with keys, or with a fault to name."""
    if not isinstance(thing, Drawable):
        raise not_drawable(thing) from None
    return motion.checked_placement("draw", thing.anchors[checked_anchor(anchor)], t)


class NestedCanvas(BaseCanvas):
    """What a cue's function draws on. Its draws join those of the scene, and are made with them."""

    def __init__(self, recording: Recording, frame: Placement) -> None:
        self._recording, self._frame, self._direct = recording, frame, False

    def flush(self) -> None:
        pass

    def _begin(self) -> None:
        pass


class Canvas(BaseCanvas):
    """Draws on a NumPy array, a pygame Surface or a Pillow image, on `flush()` or at the end of its block.

    A target with alpha holds straight colours, unless `premultiplied` is set.
    """

    def __init__(self, target: Any, *, premultiplied: bool = False) -> None:
        self._target, self._recording = target_for(target, premultiplied), Recording()

    def _render(self, recording: Recording) -> None:
        recording.narrow_to(self._target.view())
        render(recording, self._target)
