"""Which frames are written, at what times, and what shows on each."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from glyphfx.export.movie import load_av
from glyphfx.export.timeline import FPS
from glyphfx.limits import EXPORT_LENGTH
from glyphfx.video.overlays import OverlaySample, OverlayTrack
from glyphfx.video.source import Source

_LONG_HOLD = 0.5  # seconds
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


def output_frames(source: Source, track: OverlayTrack) -> Iterator[Any]:
    """One or more `OutputFrame`s for each source frame, with the audio packets between them."""
    time_base, video_frame = output_time_base(source), load_av().VideoFrame
    factor, origin = int(source.video.time_base / time_base), round(source.origin / time_base)
    usual_duration = max(round(1 / (source.rate * time_base)), 1)
    held, start, tick, audio_end = None, 0, float(time_base), 0
    for item in source:
        if not isinstance(item, video_frame):
            if item.pts is not None:
                packet_end = round((item.pts + (item.duration or 0)) * item.time_base / time_base) - origin
                audio_end = max(audio_end, packet_end)
            yield item
            continue
        pts = item.pts
        if held is None:
            pts = 0 if pts is None else pts * factor - origin
            if pts > 0 and track.skipped(pts * tick) is not None:  # the sound starts first
                yield from (each._replace(shared=True) for each in _hold(item, 0, pts, tick, track))
        else:
            pts = start + usual_duration if pts is None else max(pts * factor - origin, start + 1)
            yield from _hold(held, start, pts, tick, track)
        held, start = item, pts
    if held is not None:
        stop = start + (held.duration * factor or usual_duration)
        if (audio_end - stop) * tick > _LONG_HOLD and track.next_start < audio_end * tick:
            stop = audio_end  # a player holds the last frame while the sound goes on
        yield from _hold(held, start, stop, tick, track)


def _hold(frame: Any, start: int, stop: int, tick: float, track: OverlayTrack) -> Iterator[OutputFrame]:
    """The output for a frame that is held from `start` to `stop`, in ticks of `tick` seconds.

    It is repeated where an overlay changes during a long hold, as in a slide show, or would go unseen.
    """
    _LONGEST_HOLD.check((stop - start) * tick)
    step = round(1 / (FPS * tick)) if (stop - start) * tick > _LONG_HOLD else stop - start
    samples, now, shared = track.at(start * tick), start, False
    while True:
        if not samples and step < stop - start:
            now = max(now, min(int(track.next_start / tick), stop) - step)
        following = min(now + step, stop)
        if (middle := track.skipped(following * tick)) is not None:
            following = max(round(middle / tick), now + 1)
        if (now := following) >= stop:
            yield OutputFrame(frame, start, stop - start, samples, shared)
            return
        later = track.at(now * tick)
        if [each.key for each in later] != [each.key for each in samples]:
            yield OutputFrame(frame, start, now - start, samples, shared := True)
            start, samples = now, later
