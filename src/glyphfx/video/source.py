"""A local file of video or sound, read once from start to end."""

import math
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

from glyphfx.errors import MediaError
from glyphfx.export.movie import load_av
from glyphfx.files import PathLike, cause
from glyphfx.limits import PICTURE_AREA, check_picture
from glyphfx.video.colors import PQ
from glyphfx.video.filters import assume_usual_peak, deinterlaced, tone_mapped
from glyphfx.video.span import WHOLE, Span, frames_within

# Only containers that hold their own data. A playlist, such as HLS or concat, would open what it names.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,mxf,dv,nut,ivf,yuv4mpegpipe,gif,apng"
_SOUNDS = "mp3,wav,w64,flac,aac,aiff,caf,ac3,eac3"
_CONFINED = {"protocol_whitelist": "file", "format_whitelist": f"{_CONTAINERS},{_SOUNDS}"}
_INDEXED = "mov,mp4,m4a,3gp,3g2,mj2", "matroska,webm"

_RATE = Fraction(30)
_BACK, _FORWARD = 0.5, 10  # seconds; a larger jump in timestamps is a splice
_SLACK = 0.5  # seconds by which a whole file may fall short of its stated length
_PRE_ROLL = 1  # seconds that are read before a span, for the sound's decoder to settle
_INTERLEAVING = 10  # seconds; the furthest that FFmpeg writes one stream ahead of another


@contextmanager
def open_source(
    path: PathLike, span: Span = WHOLE, sdr: bool = False, *, needs_video: bool = False
) -> Iterator["Source"]:
    av = load_av()
    try:
        if not stat.S_ISREG((status := Path(path).stat()).st_mode):
            raise MediaError(f"cannot read {path}: it is a folder or a device, not a file")
        # The prefix keeps FFmpeg from reading a name such as "concat:a.mp4" as a protocol.
        name = f"file:{Path(path).absolute()}"
        # Before PyAV 19, tags that are not UTF-8 are an error unless it is told otherwise.
        lenient = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
        container = av.open(name, container_options=_CONFINED, **lenient)
    except OSError as fault:
        hint = "; only local files are read" if "://" in str(path) else ""
        raise MediaError(f"cannot read {path}: {cause(fault)}{hint}") from None
    except (av.FFmpegError, ValueError):
        kinds = "MP4, MOV, WebM, MKV, AVI or MPEG, nor sound such as MP3, M4A or WAV"
        raise MediaError(f"cannot read {path}: it is truncated, or is not a video such as {kinds}") from None
    with container:
        source = Source(str(path), container, status.st_size, span, sdr)
        if not (source.video or (source.audio_streams and not needs_video)):
            raise MediaError(f"{path} has no video in it")
        yield source


class Source:
    """Iterating gives a span's decoded video frames and other undecoded packets, in the file's order."""

    def __init__(self, name: str, container: Any, file_size: int, span: Span, sdr: bool) -> None:
        av = load_av()
        self.name, self.container = name, container
        self.video: Any = self._best_video()
        """None for sound alone."""
        self.audio_streams = list(container.streams.audio)
        self.subtitle_streams = list(container.streams.subtitles)
        for stream in filter(None, (self.video, *self.audio_streams)):
            if (
                len(index := stream.index_entries)
                and (last := index[len(index) - 1]).pos + last.size > file_size
            ):
                raise MediaError(f"{name} is truncated: its index lists data past the end of the file")

        rate = (self.video and (self.video.guessed_rate or self.video.average_rate)) or _RATE
        self.rate = Fraction(rate.numerator, rate.denominator)  # PyAV's own ratios cannot be rounded
        self.span = span.from_frame(self.rate) if self.video else span
        self.origin = Fraction(max(container.start_time or 0, 0), av.time_base) + Fraction(self.span.start)
        """The timestamp at which the span starts."""
        self.duration = (container.duration or 0) / av.time_base
        """Of the whole file."""
        self.first: Any = None
        """The first video frame."""
        self._sdr = sdr
        self._decoded_any = self._decoded_all = False
        self._items = self._read()
        if self.video:
            self._start_video()

    def __iter__(self) -> Iterator[Any]:
        return self._items

    def timed(self) -> Iterator[tuple[Any, float]]:
        """For sound alone: each packet, and the seconds of the span that have then been heard."""
        heard = 0.0
        for packet in self._items:
            if packet.pts is not None and packet.stream.type == "audio":
                heard = float((packet.pts + (packet.duration or 0)) * packet.time_base - self.origin)
            yield packet, min(heard, self.span.length)
        if heard <= 0:
            raise self.span.missed(self.name, self.duration)

    def _best_video(self) -> Any:
        cover = load_av().stream.Disposition.attached_pic
        if not (videos := [each for each in self.container.streams.video if not each.disposition & cover]):
            return None
        video = best if (best := self.container.streams.best("video")) in videos else videos[0]
        if video.codec_context is None:
            raise MediaError(f"cannot read {self.name}: there is no decoder for its video")
        check_picture(video.codec_context.width, video.codec_context.height)
        return video

    def _start_video(self) -> None:
        time_base = self.video.time_base
        items, before = deinterlaced(self._items, time_base), []
        if self.span != WHOLE:
            first, usual = round(self.origin / time_base), max(round(1 / (self.rate * time_base)), 1)
            items = frames_within(items, first, first + self.span.length / time_base - 0.5, usual)
        for item in (items := tone_mapped(items, time_base) if self._sdr else items):
            before.append(item)
            if isinstance(item, load_av().VideoFrame):
                self.first, self._items = item, chain(iter(before), items)
                return
        if self._decoded_any:
            raise self.span.missed(self.name, self.duration)
        raise MediaError(f"{self.name} is truncated or damaged: it has no frame that can be read")

    def _decoder(self) -> Any:
        decoder = self.video.codec_context
        tags = {key.lower(): value for key, value in self.video.metadata.items()}
        if tags.get("alpha_mode") == "1" and (
            name := {"vp8": "libvpx", "vp9": "libvpx-vp9"}.get(decoder.name)
        ):
            decoder = load_av().CodecContext.create(name, "r")  # FFmpeg's own drops the alpha
        decoder.thread_type = "AUTO"
        decoder.options = {"max_pixels": str(2 * PICTURE_AREA.most)}
        return decoder

    def _read(self) -> Iterator[Any]:
        av, decoder, kind = load_av(), self.video and self._decoder(), self.container.format.name
        clock, end = PacketClock(spliced=kind in ("mpegts", "mpeg")), self.origin + self.span.length
        try:
            if self.span.start > _PRE_ROLL and kind in _INDEXED:
                self.container.seek(math.floor((self.origin - _PRE_ROLL) * av.time_base))
            for packet in self.container.demux():
                if not packet.size:
                    continue
                clock.follow(packet)
                if packet.stream is self.video:
                    yield from self._decode(decoder, packet, end)
                elif packet.stream in self.subtitle_streams or self._is_heard(packet, end):
                    yield packet
                if end < math.inf and (packet.dts or 0) * packet.time_base > end + _INTERLEAVING:
                    clock.reached = math.inf
                    break
            yield from self._decode(decoder, None, end) if decoder else ()
        except av.FFmpegError as fault:
            where = f"near {clock.reached:.1f} s"
            raise MediaError(f"{self.name} is truncated or damaged {where}: {cause(fault)}") from None
        if clock.falls_short_of(stated := self._stated_length()):
            raise MediaError(f"{self.name} is truncated: it ends at {clock.reached:.1f} s of {stated:.1f} s")

    def _is_heard(self, packet: Any, end: float) -> bool:
        if packet.stream not in self.audio_streams:
            return False
        if self.span == WHOLE or packet.pts is None:
            return True
        start, length = packet.pts * packet.time_base, (packet.duration or 0) * packet.time_base
        return bool(self.origin - _PRE_ROLL - length < start < end)

    def _decode(self, decoder: Any, packet: Any, end: float) -> Iterator[Any]:
        if self._decoded_all:
            return
        if self._sdr and packet is not None and decoder.color_trc == PQ:
            assume_usual_peak(packet)
        try:
            frames = decoder.decode(packet)
        except load_av().InvalidDataError:
            if not self._decoded_any:  # a recording may begin between two key frames
                return
            raise
        for frame in frames:
            # AVI has times only in the order of decoding.
            frame.pts = frame.dts if self.container.format.name == "avi" else frame.best_effort_timestamp
            self._decoded_any = True
            self._decoded_all |= end < math.inf and (frame.pts or 0) * self.video.time_base >= end
            yield frame

    def _stated_length(self) -> float:
        """The header's duration, or 0. It exposes truncation in containers whose index comes last."""
        kind = self.container.format.name
        if kind == "avi" and self.video:
            return float(self.video.frames * self.video.time_base) if self.video.frames < 2**30 else 0
        return self.duration if kind in ("matroska,webm", "flv") else 0


class PacketClock:
    """Follows the packets' timestamps. `reached` is the latest end among them, in seconds.

    With `spliced`, timestamps that start again, as in joined MPEG recordings, are shifted to run on.
    """

    def __init__(self, spliced: bool) -> None:
        self.reached = 0.0
        self._spliced, self._offset, self._longest_step = spliced, 0.0, 0.0
        self._streams: dict[int, tuple[float, float]] = {}  # when the next packet is due, and the offset

    def follow(self, packet: Any) -> None:
        time_base = float(packet.time_base)
        if self._spliced and packet.dts is not None and packet.stream.type in ("video", "audio"):
            self._splice(packet, time_base)
        if (pts := packet.dts if packet.pts is None else packet.pts) is not None:
            end = (pts + (packet.duration or 0)) * time_base
            self._longest_step = max(self._longest_step, self.reached and end - self.reached)
            self.reached = max(self.reached, end)

    def _splice(self, packet: Any, time_base: float) -> None:
        """Streams reach a splice one by one, and later ones reuse the first one's offset to stay in sync."""
        stream, time = packet.stream_index, packet.dts * time_base
        due, offset = self._streams.get(stream, (time, 0.0))
        if not -_BACK < time + offset - due < _FORWARD:
            offset = self._offset = self._offset if abs(time + self._offset - due) < _BACK else due - time
        shift = round(offset / time_base)
        packet.dts, packet.pts = packet.dts + shift, None if packet.pts is None else packet.pts + shift
        self._streams[stream] = time + offset + (packet.duration or 0) * time_base, offset

    def falls_short_of(self, length: float) -> bool:
        """Whether the packets end early, given that the last frame may be held as long as any other."""
        return self.reached + self._longest_step + _SLACK < length
