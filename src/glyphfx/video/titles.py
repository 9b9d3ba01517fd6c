"""Titles and lower thirds on a video."""

from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from glyphfx.animation.pose import TimeSample
from glyphfx.animation.stillness import Stillness
from glyphfx.canvas import Anchor, Canvas
from glyphfx.errors import StyleError
from glyphfx.export.animation import Progress
from glyphfx.export.placement import Position, place
from glyphfx.export.stage import warn_if_cut_off
from glyphfx.files import PathLike
from glyphfx.style.value import checked, instance, number, optional
from glyphfx.text import Text
from glyphfx.video.burning import Output, burn
from glyphfx.video.showing import Placed, Showing, Size

_NEVER = 1e8  # seconds


class Cue(NamedTuple):
    """A text whose clock starts at `start` and whose exit finishes at `end`, by default the video's.

    `pos` is in pixels or percentages of the frame. Without it, `anchor` names the frame's point too.
    """

    text: Text | str
    start: float = 0
    end: float | None = None
    pos: Position | None = None
    anchor: Anchor | None = None


def overlay(
    video: PathLike | None,
    cues: Iterable[Cue],
    out: PathLike,
    *,
    frame: tuple[int, int] | None = None,
    fps: float | None = None,
    duration: float | None = None,
    encoder: Mapping[str, object] | None = None,
    progress: Progress | None = None,
) -> None:
    """Write `video` with texts on it; later cues lie on top. With no video, write them on transparency.

    `frame`, `fps` and `duration` are for that case. `encoder` has FFmpeg's options, such as {"crf": 23}.
    """
    cues = [cues] if isinstance(cues, Cue) or not isinstance(cues, Iterable) else list(cues)

    def plan(size: Size, length: float | None) -> list[Showing]:
        show = partial(_showing, size=size, length=length, bounded=video is None)
        return [checked(f"cue {count}", show, cue) for count, cue in enumerate(cues, 1)]

    burn(video, plan, Output(out, frame, fps, duration, encoder, progress))


def _showing(cue: Cue, size: Size, length: float | None, bounded: bool) -> Showing:
    text = checked("text", instance(Text, str), instance(Cue)(cue).text)
    text = Text(text) if isinstance(text, str) else text
    start, end = checked("start", number(), cue.start), checked("end", optional(number()), cue.end)
    if end is not None and end <= start:
        raise StyleError(f"it ends at {end:g} s, which is not after its start at {start:g} s")
    if end is None and length is None and bounded:
        raise StyleError("it needs an end, since there is no video or duration to take one from")
    if (
        end is None
        and length
        and (bounded or any(step.bound.effect.kind == "hide" for step in text.animation.steps))
    ):
        end = max(length, start + 1e-3)
    end = _NEVER if end is None else end  # some files state a length that stops short of their last frame
    pos, anchor = place(size, cue.pos, cue.anchor)
    warn_if_cut_off(box := text.box(pos, anchor=anchor), size)
    return Showing(start, end, lambda: Placed(_Title(text, end - start), box[0], box[1]))


class _Title:
    def __init__(self, text: Text, length: float) -> None:
        self._text, self.ink_box = text, text.ink_box
        self._schedule = text.animation.schedule_ending_at(length)
        self._stillness = Stillness(text.animation, self._schedule, bool(text.sheet.scrolls))

    def key(self, time: float) -> Hashable:
        return self._stillness.key(time)

    def draw(self, canvas: Canvas, pos: tuple[float, float], scale: tuple[float, float], t: float) -> None:
        canvas.draw(self._text, pos, t=TimeSample(self._text.animation, t, self._schedule), scale=scale)
