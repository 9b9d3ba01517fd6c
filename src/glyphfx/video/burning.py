"""Burning overlays in: decode, composite and encode, each on threads of its own, a few frames at a time."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from glyphfx.errors import GlyphfxWarning, MediaError, StyleError
from glyphfx.export.animation import Progress, threaded_map
from glyphfx.export.framing import frame_size
from glyphfx.export.motion_blur import shutter_time
from glyphfx.export.movie import exact_rate, open_movie
from glyphfx.export.timeline import FPS, frame_rate
from glyphfx.files import PathLike, file_path, refuse_overwrite
from glyphfx.geometry import Size
from glyphfx.limits import EXPORT_FRAMES, EXPORT_LENGTH, check_picture
from glyphfx.style.value import checked, instance, optional, positive
from glyphfx.times import frame_time, frames_in
from glyphfx.video.audio import add_audio_tracks
from glyphfx.video.compositing import Compositor
from glyphfx.video.display import Display, display_of
from glyphfx.video.encoder import Encoder, codec_and_compositor
from glyphfx.video.overlays import Overlay, OverlayTrack
from glyphfx.video.source import open_source
from glyphfx.video.timing import OutputFrame, output_frames, output_time_base

OverlayPlan = Callable[[Size, float | None], list[Overlay]]
"""Makes the overlays, given the frame's display size and the video's length if that is known."""


class Output(NamedTuple):
    path: PathLike
    frame: tuple[int, int] | None
    fps: float | None
    duration: float | None
    encoder: Mapping[str, object] | None
    progress: Progress | None
    inputs: Sequence[PathLike] = ()
    """Files besides the video that must not be overwritten."""
    motion_blur: float = 0


def burn(video: PathLike | None, plan: OverlayPlan, output: Output) -> None:
    file_path("the output", output.path)
    checked("encoder", optional(instance(Mapping)), output.encoder)
    refuse_overwrite(output.path, [*output.inputs, video and file_path("the video", video)])
    if video is None:
        track, end = _on_transparency(plan, output)
    elif any(value is not None for value in (output.frame, output.fps, output.duration)):
        raise StyleError("frame, fps and duration are for a transparent overlay; a video keeps its own")
    else:
        track, end = _on_video(video, plan, output)
    for missed in track.missed[:1]:
        message = f"no frame falls from {missed.start:.2f} s to {missed.end:.2f} s, so that text is not shown"
        warnings.warn(message, GlyphfxWarning, stacklevel=3)
    if unseen := track.unseen:
        message = f"the video ends at {end:.2f} s, so the text from {unseen[0].start:.2f} s on is not shown"
        warnings.warn(message, GlyphfxWarning, stacklevel=3)


def _on_video(video: PathLike, plan: OverlayPlan, output: Output) -> tuple[OverlayTrack, float]:
    """Returns the track after its last frame, and the output's length in seconds."""
    with open_source(video) as source:
        display, time_base = display_of(source.video, source.first), output_time_base(source)
        overlays = plan(display.shown_size, source.duration or None)
        track = OverlayTrack(overlays, shutter_time(output.motion_blur, float(source.rate)))
        with open_movie(output.path) as (container, default_codec):
            codec, compositor = codec_and_compositor(default_codec, display, source.first)
            encoder = Encoder(container, codec, compositor, source.rate, time_base, output.encoder or {})
            audio_tracks = add_audio_tracks(container, codec.container, source.audio_streams, source.origin)
            total = source.video.frames or round(source.duration * source.rate)
            items = output_frames(source, track)
            end = _write(items, compositor, encoder, audio_tracks, output.progress, total)
    return track, float(end * time_base)


def _on_transparency(plan: OverlayPlan, output: Output) -> tuple[OverlayTrack, float]:
    width, height = frame_size(output.frame or (1080, 1920))
    check_picture(width, height)
    rate = exact_rate(frame_rate(FPS if output.fps is None else output.fps))
    length = None if output.duration is None else checked("duration", positive, output.duration)
    overlays = plan((width, height), length)
    if not (length := length or max((overlay.end for overlay in overlays), default=0)) > 0:
        raise MediaError("there is nothing to show, and no video or duration to take a length from")
    EXPORT_LENGTH.check(length)
    EXPORT_FRAMES.check(count := max(math.ceil(frames_in(length, rate)), 1))
    track = OverlayTrack(overlays, shutter_time(output.motion_blur, float(rate)))
    with open_movie(output.path) as (container, default_codec):
        if not default_codec.pixel_format.startswith("yuva"):
            raise MediaError(
                f"cannot write {output.path}: with no video under it, it needs alpha; use .mov or .webm"
            )
        codec, compositor = codec_and_compositor(default_codec, Display(width, height), None)
        encoder = Encoder(container, codec, compositor, rate, 1 / Fraction(rate), output.encoder or {})
        blanks = (OutputFrame(None, index, 1, track.at(frame_time(index, rate))) for index in range(count))
        _write(blanks, compositor, encoder, {}, output.progress, count)
    return track, length


def _write(
    items: Iterable[Any],
    compositor: Compositor,
    encoder: Encoder,
    audio_tracks: Mapping[int, Callable[[Any], None]],
    progress: Progress | None,
    total: int,
) -> int:
    """Returns the tick at which the last frame ends."""

    def composite(item: Any) -> Any:
        if isinstance(item, OutputFrame):
            return item._replace(frame=compositor.composite(item.frame, item.samples, copy=item.shared))
        return item

    done = end = 0
    for item in threaded_map(composite, items, workers=1):
        if isinstance(item, OutputFrame):
            encoder.write(item.frame, item.pts, item.duration)
            done, end = done + 1, item.pts + item.duration
            if progress:
                progress(done, total and max(total, done))
        elif write := audio_tracks.get(item.stream_index):
            write(item)
    encoder.close()
    for write in audio_tracks.values():
        write(None)
    return end
