"""Which frames are written, at what times, and what shows on each."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from glyphfx.export.movie import load_av
from glyphfx.export.timeline import FPS
from glyphfx.limits import EXPORT_LENGTH
from glyphfx.times import frame_time
from glyphfx.video.overlays import OverlaySample, OverlayTrack
from glyphfx.video.source import Source

_LONG_HOLD = 0.5  # seconds
_COARSEST_ROUNDING = 0.002  # seconds; a longer tick is a frame of its own, as in AVI and GIF
_REFERENCED = 6  # frames; usual H.264 predicts from no earlier one
_LONGEST_HOLD = EXPORT_LENGTH._replace(what="the time between two frames of the video")


class OutputFrame(NamedTuple):
    """One frame of the output. Times are in ticks of its time base."""

    frame: Any
    pts: int
    duration: int
    samples: list[OverlaySample]
    shared: bool = False
    """Other output frames use the same `frame`, so it must not be drawn on."""


def output_time_base(source: Source) -> Fraction:
    """The source's time base, divided where it is too coarse to put a frame between two others."""
    time_base: Fraction = source.video.time_base
    return time_base / math.ceil(time_base * 600)


class _Clock:
    """Turns the output's ticks into seconds."""

    def __init__(self, source: Source) -> None:
        self.tick, self._rate, self._fps = float(output_time_base(source)), source.rate, float(source.rate)
        self._rounding = min(float(source.video.time_base), _COARSEST_ROUNDING)

    def time(self, pts: int) -> float:
        """Undoes the container's rounding: in milliseconds, the frame at 1/30 s is stored at 0.033."""
        time, fps = pts * self.tick, self._fps
        index = round(time * fps)
        return frame_time(index, self._rate) if abs(index / fps - time) <= self._rounding else time


def output_frames(source: Source, track: OverlayTrack) -> Iterator[Any]:
    """One or more `OutputFrame`s for each source frame, with the other packets between them."""
    time_base, video_frame = output_time_base(source), load_av().VideoFrame
    factor, origin = int(source.video.time_base / time_base), round(source.origin / time_base)
    usual_duration = max(round(1 / (source.rate * time_base)), 1)
    held, start, clock, audio_end = None, 0, _Clock(source), 0
    for item in _released(source):
        if not isinstance(item, video_frame):
            if item.pts is not None and item.stream.type == "audio":
                packet_end = round((item.pts + (item.duration or 0)) * item.time_base / time_base) - origin
                audio_end = round(min(max(audio_end, packet_end), source.span.length / time_base))
            yield item
            continue
        pts = item.pts
        if held is None:
            pts = 0 if pts is None else pts * factor - origin
            if pts > 0 and track.skipped(clock.time(pts)) is not None:  # the sound starts first
                yield from (each._replace(shared=True) for each in _hold(item, 0, pts, clock, track))
        else:
            pts = start + usual_duration if pts is None else max(pts * factor - origin, start + 1)
            yield from _hold(held, start, pts, clock, track)
        held, start = item, pts
    if held is not None:
        stop = start + (held.duration * factor or usual_duration)
        if (audio_end - stop) * clock.tick > _LONG_HOLD and track.next_start < clock.time(audio_end):
            stop = audio_end  # a player holds the last frame while the sound goes on
        yield from _hold(held, start, stop, clock, track)


def _released(items: Iterable[Any]) -> Iterator[Any]:
    """Frames wait until the decoder has most likely let go of them, so that drawing on one needs no copy."""
    video_frame, waiting = load_av().VideoFrame, deque[Any]()
    for item in items:
        if not isinstance(item, video_frame):
            yield item
            continue
        waiting.append(item)
        if len(waiting) >= _REFERENCED:
            yield waiting.popleft()
    yield from waiting


def _hold(frame: Any, start: int, stop: int, clock: _Clock, track: OverlayTrack) -> Iterator[OutputFrame]:
    """The output for a frame that is held from `start` to `stop`, in ticks.

    It is repeated where an overlay changes during a long hold, as in a slide show, or would go unseen.
    """
    tick = clock.tick
    _LONGEST_HOLD.check((stop - start) * tick)
    step = round(1 / (FPS * tick)) if (stop - start) * tick > _LONG_HOLD else stop - start
    samples, now, shared = track.at(clock.time(start)), start, False
    while True:
        if not samples and step < stop - start:
            now = max(now, min(int(track.next_start / tick), stop) - step)
        following = min(now + step, stop)
        if (middle := track.skipped(clock.time(following))) is not None:
            following = max(round(middle / tick), now + 1)
        if (now := following) >= stop:
            yield OutputFrame(frame, start, stop - start, samples, shared)
            return
        later = track.at(clock.time(now))
        if [each.key for each in later] != [each.key for each in samples]:
            yield OutputFrame(frame, start, now - start, samples, shared := True)
            start, samples = now, later
