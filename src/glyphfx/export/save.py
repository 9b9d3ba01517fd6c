"""Writing a drawable to a file, in the format that its extension names."""

import math
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import astuple

from glyphfx.drawable import Drawable
from glyphfx.errors import GlyphfxWarning, MediaError
from glyphfx.export.animation import Animation, Progress
from glyphfx.export.formats import Format, format_of
from glyphfx.export.framing import FrameDrawer, Framing, frame_drawer, is_opaque
from glyphfx.export.movie import write_movie
from glyphfx.export.pixels import Pixels
from glyphfx.export.sequence import is_sequence, write_sequence
from glyphfx.export.sprite_sheet import write_sprite_sheet
from glyphfx.export.timeline import Timeline, frame_rate, one_frame, timeline
from glyphfx.files import PathLike, file_path, refuse_overwrite, whole_file, write_whole
from glyphfx.style.image import Image
from glyphfx.style.value import Value

STILL_VIDEO_SECONDS = 3


def save(
    subject: Drawable,
    path: PathLike,
    framing: Framing,
    t: float | None,
    fps: float | None,
    duration: float | None,
    sheet: bool,
    progress: Progress | None,
    made_from: object = None,
) -> None:
    """`made_from` is a value such as a style. The image files that it uses are never overwritten."""
    path = Path(file_path("the output", path))
    format, sources = format_of(path), (framing.background, made_from)
    refuse_overwrite(path, image_paths(sources))
    draw = frame_drawer(subject, framing, opaque=not format.alpha)
    if sheet or is_sequence(path):
        if not format.still:
            raise MediaError(f"cannot write {path}: sheets and numbered frames are PNG, WebP or JPEG")
        times = timeline(subject, format.fps if fps is None else fps, duration, t=t, loops=sheet)
        if sheet:
            write_sprite_sheet(path, animate(draw, times, progress), format.still)
        else:
            write_sequence(path, animate(draw, times, progress), format.still, list(image_paths(sources)))
    else:
        _write_one(path, format, draw, _times(subject, format, t, fps, duration), progress)
    _warn_if_black(format, framing)


def still(subject: Drawable, format: Format, framing: Framing, t: float | None = None) -> bytes:
    """The bytes of the file that `save` writes for one frame."""
    assert format.still
    data = format.still(
        frame_drawer(subject, framing, opaque=not format.alpha)(subject, one_frame(subject, t).start)
    )
    _warn_if_black(format, framing)
    return data


def frames(subject: Drawable, fps: float, duration: float | None) -> Iterator[Pixels]:
    times, draw = timeline(subject, fps, duration), frame_drawer(subject, Framing())
    return (draw(times.subject, times.time(index)) for index in range(times.frames))


def animate(draw: FrameDrawer, times: Timeline, progress: Progress | None = None) -> Animation:
    def frame(index: int) -> Pixels:
        return draw(times.subject, times.time(index))

    first = cache(lambda: frame(0))
    return Animation((lambda _: first()) if times.frozen else frame, times.frames, times.fps, progress)


def _times(
    subject: Drawable, format: Format, t: float | None, fps: float | None, duration: float | None
) -> Timeline:
    rate = min(frame_rate(format.fps if fps is None else fps), format.max_fps)
    if not format.plays and fps is None and duration is None:
        return one_frame(subject, t)
    if format.is_video:
        times = timeline(subject, rate, duration, t=t)
        untimed = times.frozen and duration is None
        return times._replace(frames=math.ceil(STILL_VIDEO_SECONDS * rate)) if untimed else times
    if not format.animated:
        raise MediaError(
            f"{format.name} holds one frame, so it takes no fps or duration; try frames/%04d.jpg"
        )
    return timeline(subject, rate, duration, t=t, loops=True)


def _write_one(
    path: Path, format: Format, draw: FrameDrawer, times: Timeline, progress: Progress | None
) -> None:
    if format.still and times.frames == 1:
        write_whole(path, format.still(draw(times.subject, times.time(0))))
    elif format.animated:
        with whole_file(path) as draft, draft.open("wb") as file:
            format.animated(file, animate(draw, times, progress))
    else:
        write_movie(path, animate(draw, times, progress))


def _warn_if_black(format: Format, framing: Framing) -> None:
    if not format.alpha and not is_opaque(framing.background):
        message = f"{format.name} has no transparency, so the background is black; give background to choose"
        warnings.warn(message, GlyphfxWarning, stacklevel=4)


def image_paths(value: Any) -> Iterator[Path]:
    """The files behind the images in a style, or in a tuple of values."""
    if isinstance(value, Image) and value.path:
        yield value.path
    elif isinstance(value, Value):
        yield from image_paths(astuple(value))
    elif isinstance(value, Mapping | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from image_paths(part)
