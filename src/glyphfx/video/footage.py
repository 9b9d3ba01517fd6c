"""The frames that overlays are drawn on: a video's own, a background's, or none."""

import math
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from itertools import chain, count, repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from glyphfx.export.codecs import VIDEO_SUFFIXES
from glyphfx.export.framing import as_background, background_pixels, frame_size, is_opaque
from glyphfx.export.movie import exact_rate, load_av
from glyphfx.export.timeline import FPS, Rate, frame_rate
from glyphfx.limits import EXPORT_FRAMES, EXPORT_LENGTH, check_picture
from glyphfx.style.image import Image, names_image
from glyphfx.times import frame_time, frames_in
from glyphfx.video.compositing import Compositor
from glyphfx.video.display import Display, display_of
from glyphfx.video.filters import covering
from glyphfx.video.overlays import OverlayTrack
from glyphfx.video.source import Source, open_source
from glyphfx.video.timing import OutputFrame, output_frames, output_time_base

TALL = 1080, 1920


class Footage(NamedTuple):
    display: Display
    first: Any
    """Its first frame, or None for transparency."""
    rate: Fraction
    time_base: Fraction
    frames: Callable[[OverlayTrack, Compositor, float], Iterator[Any]]
    """Given a length in seconds, it yields `OutputFrame`s, with the source's packets between them."""


def of_video(source: Source) -> Footage:
    display, time_base = display_of(source.video, source.first), output_time_base(source)
    return Footage(
        display, source.first, source.rate, time_base, lambda track, *_: output_frames(source, track)
    )


def of_background(
    background: Any,
    sound: Source | None,
    frame: tuple[int, int] | None,
    usual_frame: tuple[int, int],
    fps: Rate | None,
    start: float,
    sdr: bool,
    stack: ExitStack,
) -> Footage:
    """`background` is a colour, a picture, a video to loop, or None. `stack` closes what it opens.

    `usual_frame` is for where neither `frame` nor the background gives a size.
    """
    moving = (isinstance(background, os.PathLike) or names_image(background)) and (
        Path(background).suffix.lower() in VIDEO_SUFFIXES
    )
    if moving:
        with open_source(background, needs_video=True) as source:
            own_size, own_rate = display_of(source.video, source.first).shown_size, source.rate
    else:
        still, own_rate = as_background(background), Fraction(FPS)
        own_size = (still.width, still.height) if isinstance(still, Image) else usual_frame
    size = frame_size(frame or tuple(map(round, own_size)))
    check_picture(*size)
    rate = own_rate if fps is None else exact_rate(frame_rate(fps))
    if moving:
        rest = stack.enter_context(closing(_looped(background, size, rate, start, sdr)))
        first = next(rest)
    else:
        first = None if still is None else _still_frame(still, size)

    def frames(track: OverlayTrack, compositor: Compositor, length: float) -> Iterator[Any]:
        pictures = chain([first], rest) if moving else repeat(first and compositor.conformed(first))
        for item in _in_order(sound, length, rate):
            if isinstance(item, int):
                yield OutputFrame(next(pictures), item, 1, track.at(frame_time(item, rate)), shared=True)
            else:
                yield item

    return Footage(Display(*size), first, rate, 1 / rate, frames)


def _in_order(sound: Source | None, length: float, rate: Fraction) -> Iterator[Any]:
    """Frames' numbers, and the sound's packets. Sound lasts as long as it does, whatever its header says."""
    done = 0
    for packet, reached in sound.timed() if sound else [(None, length)]:
        EXPORT_LENGTH.check(reached)
        EXPORT_FRAMES.check(due := max(math.ceil(frames_in(reached, rate)), done, 1))
        yield from range(done, due)
        done = due
        if packet is not None:
            yield packet


def _still_frame(background: Any, size: tuple[int, int]) -> Any:
    pixels, opaque = background_pixels(background, size), is_opaque(background)
    pixels = np.array(pixels[..., : 3 if opaque else 4])
    return load_av().VideoFrame.from_numpy_buffer(pixels, "rgb24" if opaque else "rgba")


def _looped(path: Any, size: tuple[int, int], rate: Fraction, start: float, sdr: bool) -> Generator[Any]:
    """The frame that shows at each of the output's times."""
    times = (start + frame_time(index, rate) + 1e-3 for index in count())  # past a container's rounding
    now, loop_start = next(times), 0.0
    while True:
        held = first_pts = None
        with open_source(path, sdr=sdr, needs_video=True) as source:
            time_base, shown = source.video.time_base, display_of(source.video, source.first)
            pictures = (item for item in source if isinstance(item, load_av().VideoFrame))
            for number, frame in enumerate(covering(pictures, time_base, shown, size)):
                first_pts = frame.pts if first_pts is None else first_pts
                time = number / source.rate if frame.pts is None else (frame.pts - first_pts) * time_base
                while held is not None and now < loop_start + time:
                    yield held
                    now = next(times)
                held = frame
        assert held is not None
        if not number:
            yield from repeat(held)
        length = float(time + (held.duration * time_base or 1 / source.rate))
        while now < loop_start + length:
            yield held
            now = next(times)
        loop_start += (now - loop_start) // length * length
