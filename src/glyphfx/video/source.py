"""A local video file, read once from start to end."""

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
from glyphfx.video.deinterlacing import deinterlaced

# Only containers that hold their own data. A playlist, such as HLS or concat, would open what it names.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,mxf,dv,nut,ivf,yuv4mpegpipe,gif,apng"
_CONFINED = {"protocol_whitelist": "file", "format_whitelist": _CONTAINERS}

_BACK, _FORWARD = 0.5, 10  # seconds; a larger jump in timestamps is a splice
_SLACK = 0.5  # seconds by which a whole file may fall short of its stated length


@contextmanager
def open_source(path: PathLike) -> Iterator["Source"]:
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
        kinds = "MP4, MOV, WebM, MKV, AVI or MPEG"
        raise MediaError(f"cannot read {path}: it is truncated, or is not a video such as {kinds}") from None
    with container:
        yield Source(str(path), container, status.st_size)


class Source:
    """Iterating gives decoded video frames and undecoded audio packets, in the file's order."""

    def __init__(self, name: str, container: Any, file_size: int) -> None:
        av = load_av()
        self.name, self._container = name, container
        videos = [
            s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic
        ]
        if not videos:
            raise MediaError(f"{name} has no video in it")
        self.video = video = best if (best := container.streams.best("video")) in videos else videos[0]
        if video.codec_context is None:
            raise MediaError(f"cannot read {name}: there is no decoder for its video")
        check_picture(video.width, video.height)
        self.audio_streams = list(container.streams.audio)
        for stream in (video, *self.audio_streams):
            if (
                len(index := stream.index_entries)
                and (last := index[len(index) - 1]).pos + last.size > file_size
            ):
                raise MediaError(f"{name} is truncated: its index lists data past the end of the file")

        self.rate: Fraction = video.guessed_rate or video.average_rate or Fraction(30)
        self.origin = Fraction(max(container.start_time or 0, 0), av.time_base)
        """The timestamp that a player shows as 0:00."""
        self.duration = (container.duration or 0) / av.time_base
        self.first: Any = None
        """The first video frame."""
        items, before = deinterlaced(self._read(), video.time_base), []
        for item in items:
            before.append(item)
            if isinstance(item, av.VideoFrame):
                self.first = item
                self._items = chain(iter(before), items)
                return
        raise MediaError(f"{name} is truncated or damaged: it has no frame that can be read")

    def __iter__(self) -> Iterator[Any]:
        return self._items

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
        decoder, clock = (
            self._decoder(),
            PacketClock(spliced=self._container.format.name in ("mpegts", "mpeg")),
        )
        try:
            for packet in self._container.demux():
                if packet.size:
                    clock.follow(packet)
                    if packet.stream is self.video:
                        yield from self._decode(decoder, packet)
                    elif packet.stream in self.audio_streams:
                        yield packet
            yield from self._decode(decoder, None)
        except load_av().FFmpegError as fault:
            where = f"near {clock.reached:.1f} s"
            raise MediaError(f"{self.name} is truncated or damaged {where}: {cause(fault)}") from None
        if clock.falls_short_of(stated := self._stated_length()):
            raise MediaError(f"{self.name} is truncated: it ends at {clock.reached:.1f} s of {stated:.1f} s")

    def _decode(self, decoder: Any, packet: Any) -> Iterator[Any]:
        try:
            frames = decoder.decode(packet)
        except load_av().InvalidDataError:
            if self.first is None:  # a recording may begin between two key frames
                return
            raise
        for frame in frames:
            # AVI has times only in the order of decoding.
            frame.pts = frame.dts if self._container.format.name == "avi" else frame.best_effort_timestamp
            yield frame

    def _stated_length(self) -> float:
        """The header's duration, or 0. It exposes truncation in containers whose index comes last."""
        kind = self._container.format.name
        if kind == "avi":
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
