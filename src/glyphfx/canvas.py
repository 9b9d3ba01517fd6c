"""Where things are drawn. A canvas records its draws, and makes them all at once."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import TracebackType
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

from glyphfx.animation.pose import TimeSample
from glyphfx.backends.cpu.target import target_for
from glyphfx.batching.drawlist import WHITE, pack_clip
from glyphfx.batching.paints import packed, paint_row
from glyphfx.batching.recording import DrawItem, Recording, View, overlap
from glyphfx.batching.records import EXTRA, pack_draw, pack_extra
from glyphfx.errors import StyleError, did_you_mean
from glyphfx.kernels.buffer import address
from glyphfx.style.color import Color
from glyphfx.style.paints import Paint, paint

if TYPE_CHECKING:
    from glyphfx.clips import Clip

Anchor = Literal[
    "topleft", "midtop", "topright",
    "midleft", "center", "midright",
    "bottomleft", "midbottom", "bottomright",
    "baseline",
]  # fmt: skip
ANCHORS: dict[str, int] = {name: number for number, name in enumerate(get_args(Anchor))}
Point = Any
"""Any pair of numbers, such as a tuple or a pygame Vector2."""
Scale = Any
"""One number, or a pair."""


def anchor_number(anchor: str) -> int:
    if not isinstance(anchor, str) or anchor not in ANCHORS:
        raise StyleError(
            f"the anchor {anchor!r} is not one of {', '.join(ANCHORS)}{did_you_mean(str(anchor), ANCHORS)}"
        )
    return ANCHORS[anchor]


class BaseCanvas:
    """What all back ends share. A subclass says what is in view, and draws a recording."""

    def __init__(self) -> None:
        self._clips: list[Clip] = []
        self._clip = -1
        self._begin()

    def _view(self) -> View:
        raise NotImplementedError

    def _render(self, recording: Recording) -> None:
        raise NotImplementedError

    def draw(
        self,
        thing: Any,
        pos: Point = (0, 0),
        *,
        t: float | TimeSample | None = None,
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
        recording = self._recording
        try:
            x, y = pos
            scale_x, scale_y = scale if hasattr(scale, "__len__") else (scale, scale)
            place = ANCHORS[anchor]
            if fill is None and tint is None and getattr(thing, "inert", False) and (t is None or _shows(t)):
                sheet, extra = thing.sheet, -1
            else:
                if (shot := _shoot(thing, t, fill is not None)) is None:
                    return
                sheet, place = shot.sheet, 0 if shot.particles is not None else place
                first, stop = 0, len(sheet.layout.chars)
                if sheet.long:
                    view = overlap(recording.views[self._clip + 1], self._view())
                    first, stop = sheet.chars_in(view, x, y, scale_x, scale_y, angle, place)
                color = WHITE if tint is None else packed(tint)
                opacity *= (color >> 24) / 255
                extra = self._extra(shot, first, stop, fill, color | 0xFF000000, -1)
            recording.draws += pack_draw(
                sheet.address, x, y, scale_x, scale_y, angle, opacity, place, self._clip, extra
            )
        except (TypeError, ValueError, KeyError, OverflowError, struct.error) as error:
            anchor_number(anchor)
            given = f"pos={pos!r}, t={t!r}, scale={scale!r}, angle={angle!r}, opacity={opacity!r}"
            raise StyleError(
                f"draw() takes a pair of numbers as pos, and numbers for the rest: {given}"
            ) from error
        recording.sheets.append(sheet)

    @contextmanager
    def clip(self, clip: "Clip") -> Iterator[Self]:
        """Multiply what is drawn inside the block by a `SoftRect` or a `Mask`, and by the clips around it."""
        if not hasattr(clip, "narrow"):
            raise StyleError(f"a clip is a SoftRect or a Mask, not {clip!r}")
        self._clips.append(clip)
        self._enter(clip)
        try:
            yield self
        finally:
            self._clips.pop()
            self._clip = self._recording.parents[self._clip]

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
        self._recording, self._clip = Recording(), -1
        for clip in self._clips:
            self._enter(clip)

    def _enter(self, clip: "Clip") -> None:
        recording, parent = self._recording, self._clip
        recording.views.append(clip.narrow(recording.views[parent + 1]))
        recording.clips += pack_clip(*clip.row(parent))
        self._clip = len(recording.parents)
        recording.parents.append(parent)
        if clip.stencil:
            sheet, x, y = clip.stencil
            extra = self._extra(DrawItem(sheet), 0, 1, None, WHITE, self._clip)
            recording.draws += pack_draw(sheet.address, x, y, 1, 1, 0, 1, 0, parent, extra)
            recording.sheets.append(sheet)

    def _extra(self, shot: DrawItem, first: int, stop: int, fill: Paint | None, tint: int, masks: int) -> int:
        recording, (sheet, time, moment, particles, flags) = self._recording, shot
        pose = fill_at = particles_at = count = 0
        if moment is not None:
            whole = stop - first == len(sheet.layout.chars)
            recording.moments.append(moment if whole else moment._replace(first=first, stop=stop))
            pose = len(recording.moments)
        if fill is not None:
            recording.fills.append(row := paint_row(paint(fill), sheet.font_size))
            fill_at = row.address
        if particles is not None:
            recording.kept.append(particles)
            particles_at, count = address(particles), len(particles)
        recording.extras += pack_extra(
            time, fill_at, tint, first, stop, pose - 1, particles_at, count, flags, masks
        )
        return len(recording.extras) // EXTRA.itemsize - 1


class Canvas(BaseCanvas):
    """Draws on a NumPy array, a pygame Surface or a Pillow image, on `flush()` or at the end of its block.

    A target with alpha holds straight colours, unless `premultiplied` is set.
    """

    def __init__(self, target: Any, *, premultiplied: bool = False) -> None:
        self._target = target_for(target, premultiplied)
        super().__init__()

    def _view(self) -> View:
        return self._target.view()

    def _render(self, recording: Recording) -> None:
        _renderer()(recording, self._target)


@cache
def _renderer() -> Any:
    """Importing it loads Numba and the kernels."""
    from glyphfx.backends.cpu.renderer import render

    return render


def _shows(t: float | TimeSample) -> bool:
    return type(t) is not TimeSample and t >= 0  # type: ignore[operator]


def _shoot(thing: Any, t: float | TimeSample | None, filled: bool) -> DrawItem | None:
    if not hasattr(thing, "shot"):
        if not hasattr(thing, "moment"):
            raise StyleError(
                f"draw a Text, Typewriter, Picture, Particles or Emitter, not {type(thing).__name__}"
            )
        thing, t = thing.text, thing.moment() if t is None else t
    time = t.time if isinstance(t, TimeSample) else t
    if time is not None and not time >= 0:
        return None
    shot: DrawItem | None = thing.shot(t, min(time or 0, 1e9), filled)
    return shot
