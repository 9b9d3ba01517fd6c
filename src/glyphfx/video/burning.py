"""Decode, paint and encode, each on threads of its own, a few frames at a time."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from glyphfx.errors import GlyphfxWarning, MediaError, StyleError
from glyphfx.export.animation import Progress, threaded_map
from glyphfx.export.framing import frame_size
from glyphfx.export.movie import exact_rate, open_movie
from glyphfx.export.timeline import FPS, frame_rate
from glyphfx.files import PathLike, file_path, refuse_overwrite
from glyphfx.geometry import Size
from glyphfx.limits import EXPORT_FRAMES, EXPORT_LENGTH, check_picture
from glyphfx.style.value import checked, instance, optional, positive
from glyphfx.video.encoder import Encoder, Painter, choose
from glyphfx.video.showing import Playlist, Showing
from glyphfx.video.sound import add_tracks
from glyphfx.video.source import open_source
from glyphfx.video.timing import Beat, beats, tick_of
from glyphfx.video.view import View, view_of

Plan = Callable[[Size, float | None], list[Showing]]
"""Given the frame's size and the video's length, if that is known."""


class Output(NamedTuple):
    path: PathLike
    frame: tuple[int, int] | None
    fps: float | None
    duration: float | None
    encoder: Mapping[str, object] | None
    progress: Progress | None
    inputs: Sequence[PathLike] = ()
    """Besides the video."""


def burn(video: PathLike | None, plan: Plan, output: Output) -> None:
    file_path("the output", output.path)
    checked("encoder", optional(instance(Mapping)), output.encoder)
    refuse_overwrite(output.path, [*output.inputs, video and file_path("the video", video)])
    if video is None:
        playlist, end = _on_nothing(plan, output)
    elif any(value is not None for value in (output.frame, output.fps, output.duration)):
        raise StyleError("frame, fps and duration are for a transparent overlay; a video keeps its own")
    else:
        playlist, end = _on_video(video, plan, output)
    for missed in playlist.missed[:1]:
        message = f"no frame falls from {missed.start:.2f} s to {missed.end:.2f} s, so that text is not shown"
        warnings.warn(message, GlyphfxWarning, stacklevel=3)
    if unseen := playlist.unseen:
        message = f"the video ends at {end:.2f} s, so the text from {unseen[0].start:.2f} s on is not shown"
        warnings.warn(message, GlyphfxWarning, stacklevel=3)


def _on_video(video: PathLike, plan: Plan, output: Output) -> tuple[Playlist, float]:
    with open_source(video) as source:
        view, tick = view_of(source.video, source.first), tick_of(source)
        playlist = Playlist(plan(view.size, source.duration or None))
        with open_movie(output.path) as (container, usual):
            codec, painter = choose(usual, view, source.first)
            encoder = Encoder(container, codec, painter, source.rate, tick, output.encoder or {})
            tracks = add_tracks(container, codec.container, source.sounds, source.origin)
            total = source.video.frames or round(source.duration * source.rate)
            end = _write(beats(source, playlist), painter, encoder, tracks, output.progress, total)
    return playlist, float(end * tick)


def _on_nothing(plan: Plan, output: Output) -> tuple[Playlist, float]:
    width, height = frame_size(output.frame or (1080, 1920))
    check_picture(width, height)
    rate = exact_rate(frame_rate(FPS if output.fps is None else output.fps))
    length = None if output.duration is None else checked("duration", positive, output.duration)
    showings = plan((width, height), length)
    if not (length := length or max((showing.end for showing in showings), default=0)) > 0:
        raise MediaError("there is nothing to show, and no video or duration to take a length from")
    EXPORT_LENGTH.check(length)
    EXPORT_FRAMES.check(count := max(math.ceil(length * rate - 1e-6), 1))
    playlist = Playlist(showings)
    with open_movie(output.path) as (container, usual):
        if not usual.pixel_format.startswith("yuva"):
            raise MediaError(
                f"cannot write {output.path}: with no video under it, it needs alpha; use .mov or .webm"
            )
        codec, painter = choose(usual, View(width, height), None)
        encoder = Encoder(container, codec, painter, rate, 1 / Fraction(rate), output.encoder or {})
        blanks = (Beat(None, index, 1, playlist.at(float(index / rate))) for index in range(count))
        _write(blanks, painter, encoder, {}, output.progress, count)
    return playlist, length


def _write(
    items: Iterable[Any],
    painter: Painter,
    encoder: Encoder,
    tracks: Mapping[int, Callable[[Any], None]],
    progress: Progress | None,
    total: int,
) -> int:
    """Returns the tick at which the last frame ends."""

    def paint(item: Any) -> Any:
        if isinstance(item, Beat):
            return item._replace(frame=painter.paint(item.frame, item.sightings, keep=item.shared))
        return item

    done = end = 0
    for item in threaded_map(paint, items, workers=1):
        if isinstance(item, Beat):
            encoder.write(item.frame, item.stamp, item.duration)
            done, end = done + 1, item.stamp + item.duration
            if progress:
                progress(done, total and max(total, done))
        elif write := tracks.get(item.stream_index):
            write(item)
    encoder.close()
    for write in tracks.values():
        write(None)
    return end
