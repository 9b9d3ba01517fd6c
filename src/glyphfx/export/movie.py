"""Video files, through PyAV."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from glyphfx.errors import MediaError
from glyphfx.export.animation import Animation
from glyphfx.export.codecs import Codec, codec_for
from glyphfx.export.compression import USUAL, Compression
from glyphfx.export.pixels import Pixels, bleed
from glyphfx.extras import import_extra
from glyphfx.files import PathLike, cause
from glyphfx.limits import VIDEO_SIDE

_BT709, _LIMITED_RANGE = 1, 1  # FFmpeg's enum values


def load_av() -> Any:
    return import_extra("av", "video", "video")


@contextmanager
def open_movie(draft: Path, codec: Codec, name: PathLike) -> Iterator[Any]:
    """A PyAV container to write. `name` is the file that the draft will become."""
    av = load_av()
    options = {"movflags": "+faststart"} if codec.container in ("mp4", "mov") else {}
    try:
        with av.open(str(draft), "w", codec.container, container_options=options) as container:
            yield container
    except av.FFmpegError as error:
        raise MediaError(f"cannot write {name}: {cause(error)}") from None


def add_video_stream(container: Any, codec: Codec, size: tuple[int, int], fps: float | Fraction) -> Any:
    """A stream tagged as limited-range BT.709, to match the frames of `video_frame`."""
    VIDEO_SIDE.check(max(size))
    os.environ.setdefault("SVT_LOG", "1")  # AV1's encoder otherwise prints its settings
    stream = container.add_stream(codec.encoder, rate=exact_rate(fps), options=dict(codec.options))
    context = stream.codec_context
    (context.width, context.height), context.pix_fmt = size, codec.pixel_format
    context.colorspace = context.color_primaries = context.color_trc = _BT709
    context.color_range = _LIMITED_RANGE
    context.thread_type = "AUTO"
    if codec.name == "hevc" and codec.container != "matroska":
        context.codec_tag = "hvc1"  # Apple's players refuse the default tag
    return stream


def open_encoder(stream: Any) -> None:
    """As root on Linux, AV1's encoder makes its caller a real-time thread for good, which can hang others."""
    if sys.platform != "linux":
        stream.codec_context.open()
        return
    before = os.sched_getscheduler(0), os.sched_getparam(0)
    try:
        stream.codec_context.open()
    finally:
        if os.sched_getscheduler(0) != before[0]:
            os.sched_setscheduler(0, *before)


def last_packets(stream: Any, frame_count: int) -> list[Any]:
    """Ends a stream. With under three frames, which are never reordered, x265's decoding times are junk."""
    packets: list[Any] = stream.encode(None)
    for packet in packets if frame_count < 3 else ():
        packet.dts = packet.pts
    return packets


def video_frame(pixels: Pixels, codec: Codec) -> Any:
    """RGBA as a frame for the encoder. Encoders need even sides, so an odd one is padded."""
    height, width = pixels.shape[:2]
    if (height | width) & 1:
        pixels = np.pad(pixels, ((0, height & 1), (0, width & 1), (0, 0)), "edge")
    if codec.pixel_format == "yuva420p":
        pixels = bleed(pixels)
    frame = load_av().VideoFrame.from_numpy_buffer(np.ascontiguousarray(pixels), "rgba")
    frame = frame.reformat(format=codec.pixel_format, dst_colorspace="ITU709", dst_color_range="MPEG")
    frame.color_primaries = frame.color_trc = _BT709  # ProRes writes each frame's tags, not the stream's
    return frame


def write_movie(path: PathLike, animation: Animation, compression: Compression = USUAL) -> None:
    codec = codec_for(path, compression.codec)
    compression.write(path, lambda draft, q: _write(draft, codec.at(q), path, animation), codec.usual_quality)


def _write(draft: Path, codec: Codec, name: PathLike, animation: Animation) -> None:
    with open_movie(draft, codec, name) as container:
        stream = None
        for index, frame in enumerate(animation.map(lambda pixels: video_frame(pixels, codec))):
            if stream is None:
                stream = add_video_stream(container, codec, (frame.width, frame.height), animation.fps)
                open_encoder(stream)
            frame.pts = index
            container.mux(stream.encode(frame))
        if stream is not None:
            container.mux(last_packets(stream, index + 1))


def exact_rate(fps: float | Fraction) -> Fraction:
    """A frame rate as a fraction: 29.97 and 23.976 stand for 30000/1001 and 24000/1001."""
    ntsc = Fraction(round(fps * 1.001) * 1000, 1001)
    return ntsc if fps > 20 and abs(float(ntsc - fps)) < 0.005 else Fraction(fps).limit_denominator(1001)
