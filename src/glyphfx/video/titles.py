"""Titles and lower thirds on a video."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from glyphfx.drawable import Drawable
from glyphfx.errors import StyleError
from glyphfx.export.animation import Progress
from glyphfx.export.framing import Position, place, warn_if_cut_off
from glyphfx.export.motion_blur import shutter_share
from glyphfx.files import PathLike
from glyphfx.geometry import Anchor, Size
from glyphfx.style.value import checked, instance, number, optional
from glyphfx.text import Text
from glyphfx.video.burning import Output, burn
from glyphfx.video.overlays import Overlay, PlacedDrawable

_NEVER = 1e8  # seconds


class Cue(NamedTuple):
    """A text whose clock starts at `start` and whose exit finishes at `end`, by default the video's.

    `pos` is in pixels or percentages of the frame. Without it, `anchor` names the frame's point too.
    """

    text: Drawable | str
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
    motion_blur: float | None = None,
    encoder: Mapping[str, object] | None = None,
    progress: Progress | None = None,
) -> None:
    """Write `video` with texts on it; later cues lie on top. With no video, write them on transparency.

    `frame`, `fps` and `duration` are for that case. `encoder` has FFmpeg's options, such as {"crf": 23}.
    """
    cues = [cues] if isinstance(cues, Cue) or not isinstance(cues, Iterable) else list(cues)

    def plan(size: Size, length: float | None) -> list[Overlay]:
        show = partial(_overlay_for, size=size, length=length, no_video=video is None)
        return [checked(f"cue {count}", show, cue) for count, cue in enumerate(cues, 1)]

    burn(
        video,
        plan,
        Output(out, frame, fps, duration, encoder, progress, motion_blur=shutter_share(motion_blur)),
    )


def _overlay_for(cue: Cue, size: Size, length: float | None, no_video: bool) -> Overlay:
    text = instance(Cue)(cue).text
    text = text if isinstance(text, Drawable) else checked("text", instance(Text, str), text)
    text = Text(text) if isinstance(text, str) else text
    start, end = checked("start", number(), cue.start), checked("end", optional(number()), cue.end)
    if end is not None and end <= start:
        raise StyleError(f"it ends at {end:g} s, which is not after its start at {start:g} s")
    if end is None and length is None and no_video:
        raise StyleError("it needs an end, since there is no video or duration to take one from")
    if end is None and length and (no_video or text.has_exit):
        end = max(length, start + 1e-3)
    end = _NEVER if end is None else end  # some files state a length that stops short of their last frame
    pos, anchor = place(size, cue.pos, cue.anchor)
    warn_if_cut_off(box := text.box(pos, anchor=anchor), size)
    return Overlay(start, end, lambda: PlacedDrawable(text.ending_at(end - start), box[0], box[1]))
