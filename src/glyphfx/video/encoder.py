"""The output's video stream."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from glyphfx.errors import MediaError
from glyphfx.export.codecs import Codec
from glyphfx.export.movie import add_video_stream, last_packets, load_av, open_encoder
from glyphfx.video.colors import ColorTags
from glyphfx.video.compositing import Compositor, RgbaCompositor, YuvCompositor
from glyphfx.video.display import Display


def codec_and_compositor(codec: Codec, display: Display, first: Any) -> tuple[Codec, Compositor]:
    """Both are chosen to suit the source's first frame, which is None where there is no video."""
    alpha = first is None or any(component.is_alpha for component in first.format.components)
    if alpha and codec.alpha:
        return codec, RgbaCompositor(display, codec)
    colors = ColorTags.of(first)
    if codec.name == "prores":
        codec = codec._replace(pixel_format="yuv422p10le", options=codec.options | {"profile": "3"})
        colors = colors.for_prores()
    elif colors.is_hdr:
        codec = codec._replace(pixel_format="yuv420p10le")
    else:
        codec = codec._replace(pixel_format="yuv420p")
    # Few players obey a display matrix in WebM or MKV, so its frames are stored upright.
    return codec, YuvCompositor(
        display, colors, codec.pixel_format, turn=codec.container in ("webm", "matroska")
    )


class Encoder:
    def __init__(
        self,
        container: Any,
        codec: Codec,
        compositor: Compositor,
        rate: float | Fraction,
        time_base: Fraction,
        options: Mapping[str, object],
    ) -> None:
        given = {str(name): str(value) for name, value in options.items()}
        # Encoders obey a CRF before a quantiser or a bit rate, so ours gives way to either.
        defaults = {
            name: value
            for name, value in codec.options.items()
            if name != "crf" or not given.keys() & {"qp", "b"}
        }
        stream = add_video_stream(container, codec._replace(options=defaults | given), compositor.size, rate)
        self._container, self.stream, self._time_base = container, stream, time_base
        self._durations: dict[int, int] = {}
        self._count = 0
        context = stream.codec_context
        stream.time_base = context.time_base = time_base
        compositor.colors.tag(context)
        if compositor.display.pixel_aspect != 1:
            context.sample_aspect_ratio = Fraction(compositor.display.pixel_aspect).limit_denominator(10_000)
        stream.set_display_matrix(compositor.display.matrix)
        try:
            open_encoder(stream)
        except load_av().FFmpegError:
            settings = "".join(f" {name}={value}" for name, value in given.items())
            size = "x".join(map(str, compositor.size))
            raise MediaError(f"{codec.encoder} cannot encode {size} with its settings{settings}") from None
        for name in given.keys() & context.options.keys():
            raise MediaError(f"{codec.encoder} has no option {name!r}")

    def write(self, frame: Any, pts: int, duration: int) -> None:
        """Times are in ticks of the time base."""
        frame.pts, frame.time_base = pts, self._time_base
        frame.pict_type = 0  # or the encoder would copy the source's choice of frame types
        self._durations[pts], self._count = duration, self._count + 1
        self._mux(self.stream.encode(frame))

    def close(self) -> None:
        self._mux(last_packets(self.stream, self._count))

    def _mux(self, packets: list[Any]) -> None:
        for packet in packets:
            packet.duration = self._durations.pop(packet.pts, 0)
        self._container.mux(packets)
