"""Audio is copied where players of the output's format know its codec, and otherwise transcoded."""

import warnings
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from glyphfx.errors import GlyphfxWarning, MediaError
from glyphfx.export.movie import load_av
from glyphfx.files import cause

_COPIED = {
    "mp4": ("aac", "mp3", "ac3", "eac3", "alac"),
    "mov": ("aac", "alac", "ac3", "pcm_s16le", "pcm_s16be", "pcm_s24le", "pcm_s24be", "pcm_f32le"),
    "webm": ("opus", "vorbis"),
}
_LAYOUTS = ("mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1")  # both encoders take these
_BITS_PER_CHANNEL = 96_000


def add_audio_tracks(
    container: Any, kind: str, audio_streams: list[Any], origin: Fraction
) -> dict[int, Callable[[Any], None]]:
    """For each source stream's index, a function that writes a packet, or flushes when given None."""
    tracks: dict[int, Callable[[Any], None]] = {}
    for source in audio_streams:
        if source.codec_context is None or not source.channels:
            message = f"sound track {source.index} has no decoder, so it is left out"
            warnings.warn(message, GlyphfxWarning, stacklevel=2)
        else:
            tracks[source.index] = _AudioTrack(container, kind, source, origin).write
    return tracks


class _AudioTrack:
    def __init__(self, container: Any, kind: str, source: Any, origin: Fraction) -> None:
        self._container, self._source, self._shift = container, source, round(origin / source.time_base)
        self._copies = source.codec_context.codec.canonical_name in _COPIED[kind]
        if self._copies:
            self._stream = container.add_stream_from_template(source)
        else:
            rate = source.rate if kind != "webm" and source.rate in (44_100, 48_000) else 48_000
            channels = min(source.channels, len(_LAYOUTS))
            options = {"layout": _LAYOUTS[channels - 1], "bit_rate": _BITS_PER_CHANNEL * channels}
            self._stream = container.add_stream("libopus" if kind == "webm" else "aac", rate, **options)
        self._stream.disposition = source.disposition
        for key in source.metadata.keys() & {"language", "title"}:
            self._stream.metadata[key] = source.metadata[key]
        self._last: int | None = None
        """When copying, the last timestamp written; when transcoding, the count of the next sample."""

    def write(self, packet: Any) -> None:
        if packet is not None and packet.pts is not None:
            packet.pts = packet.dts = packet.pts - self._shift
        if not self._copies:
            self._transcode(packet)
        elif packet is not None:
            if packet.pts is not None:  # recorders and joined files repeat timestamps, which muxers refuse
                self._last = packet.pts if self._last is None else max(packet.pts, self._last + 1)
                packet.pts = packet.dts = self._last
            packet.stream = self._stream
            self._container.mux(packet)

    def _transcode(self, packet: Any) -> None:
        try:
            frames = self._source.codec_context.decode(packet)
        except load_av().FFmpegError as fault:
            if self._last is None and packet is not None:  # a recording may begin in the middle of a packet
                return
            raise MediaError(f"the sound of the video is damaged: {cause(fault)}") from None
        rate = self._source.rate
        for frame in frames:
            # Samples are counted, since a container's times are rounded; only a real gap is followed.
            pts = None if frame.pts is None else round(frame.pts * self._source.time_base * rate)
            if self._last is None or (pts is not None and pts - self._last > rate / 20):
                self._last = pts or 0
            frame.pts, frame.time_base = self._last, Fraction(1, rate)
            self._last += frame.samples
            self._container.mux(self._stream.encode(frame))
        if packet is None:
            self._container.mux(self._stream.encode(None))
