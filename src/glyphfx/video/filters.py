"""What FFmpeg's filters do to a source's frames. Packets pass as they are."""

import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from glyphfx.export.movie import load_av
from glyphfx.video.colors import ColorTags
from glyphfx.video.display import Display

Filters = list[tuple[str, str]]
"""Each one's name and arguments."""

_TO_SDR = "out_transfer=bt709:out_primaries=bt709:out_color_matrix=bt709:out_range=tv:intent=perceptual"
_USUAL_PEAK = 1000  # cd/m2, of most HDR10 masters and of HLG's reference display
# FFmpeg's AVMasteringDisplayMetadata: no primaries, a luminance from 0/1 to the peak, and a flag for each.
_USUAL_DISPLAY = struct.pack("22i", *[0, 1] * 9, _USUAL_PEAK, 1, False, True)


def deinterlaced(items: Iterable[Any], time_base: Fraction) -> Iterator[Any]:
    """The encoders write progressive frames."""
    return _filtered(items, time_base, [("yadif", "deint=interlaced")], lambda frame: frame.interlaced_frame)


def tone_mapped(items: Iterable[Any], time_base: Fraction) -> Iterator[Any]:
    return _filtered(items, time_base, [("scale", _TO_SDR)], lambda frame: ColorTags.of(frame).is_hdr)


def assume_usual_peak(packet: Any) -> None:
    """Tone mapping takes PQ to reach 10,000 cd/m2, and so dims it. A file's own peak outranks this one."""
    packets = load_av().packet
    kind = packets.packet_sidedata_type_from_literal("mastering_display_metadata")
    (display := packets.PacketSideData(kind, len(_USUAL_DISPLAY))).update(_USUAL_DISPLAY)
    packet.set_sidedata(display)


def covering(
    items: Iterable[Any], time_base: Fraction, shown: Display, size: tuple[int, int]
) -> Iterator[Any]:
    """Upright, and scaled and cropped to cover a size."""
    filters = [(name, "") for name, flips in zip(("hflip", "vflip"), shown.flips, strict=True) if flips]
    filters += [("transpose", "cclock_flip")] * shown.transposed
    factor = max(side / own for side, own in zip(size, shown.shown_size, strict=True))
    width, height = (max(round(own * factor), side) for side, own in zip(size, shown.shown_size, strict=True))
    filters += [("scale", f"{width}:{height}"), ("crop", f"{size[0]}:{size[1]}:exact=1")]
    return _filtered(items, time_base, filters, lambda frame: True)


def _filtered(
    items: Iterable[Any], time_base: Fraction, filters: Filters, needed: Callable[[Any], bool]
) -> Iterator[Any]:
    """From the first frame that needs the filters on."""
    av, graph, shape = load_av(), None, None
    for item in items:
        if not isinstance(item, av.VideoFrame) or not (graph or needed(item)):
            yield item
            continue
        if shape != (item.width, item.height, item.format.name):
            yield from _ready(graph, None, time_base) if graph else ()
            graph, shape = _graph(item, time_base, filters), (item.width, item.height, item.format.name)
        yield from _ready(graph, item, time_base)
    yield from _ready(graph, None, time_base) if graph else ()


def _graph(frame: Any, time_base: Fraction, filters: Filters) -> Any:
    graph = load_av().filter.Graph()
    source = graph.add(
        "buffer",
        video_size=f"{frame.width}x{frame.height}",
        pix_fmt=frame.format.name,
        time_base=str(time_base),
        colorspace=str(int(frame.colorspace)),
        range=str(int(frame.color_range)),
    )
    nodes = [graph.add(name, arguments or None) for name, arguments in filters]
    graph.link_nodes(source, *nodes, graph.add("buffersink")).configure()
    return graph


def _ready(graph: Any, frame: Any, time_base: Fraction) -> Iterator[Any]:
    """What is ready once the graph has `frame`. None ends its input."""
    graph.push(frame)
    with suppress(BlockingIOError, EOFError):
        while True:
            result = graph.pull()
            if result.pts is not None:  # deinterlacing halves the time base
                result.pts = round(result.pts * result.time_base / time_base)
            result.duration = round(result.duration * result.time_base / time_base)
            result.time_base = time_base
            yield result
