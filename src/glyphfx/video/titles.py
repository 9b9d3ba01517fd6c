"""Titles and lower thirds on a video."""

from collections.abc import Iterable, Mapping
from functools import partial

from glyphfx.cue import Cue
from glyphfx.errors import StyleError
from glyphfx.export.animation import Progress
from glyphfx.export.framing import warn_if_cut_off
from glyphfx.export.motion_blur import shutter_share
from glyphfx.files import PathLike
from glyphfx.geometry import Size
from glyphfx.placed_cue import PlacedCue
from glyphfx.scene import Scene
from glyphfx.style.value import checked, instance
from glyphfx.video.burning import Output, burn
from glyphfx.video.overlays import Overlay, PlacedDrawable

_NEVER = 1e8  # seconds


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
    start, end, placed = instance(Cue)(cue).start, cue.end, PlacedCue(cue, size, None)
    if end is None and length is None and no_video:
        raise StyleError("it needs an end, since there is no video or duration to take one from")
    if end is None and length and (no_video or placed.has_exit):
        end = max(length, start + 1e-3)
    end = _NEVER if end is None else end  # some files state a length that stops short of their last frame
    if box := placed.fixed_box:
        warn_if_cut_off(box, size)
    scene = Scene((int(size[0]), int(size[1])), [cue.replace(start=0, end=end - start)])
    return Overlay(start, end, lambda: PlacedDrawable(scene, 0, 0))
