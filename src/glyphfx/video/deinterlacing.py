"""Interlaced frames as progressive ones, which is what the encoders write."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from glyphfx.export.movie import load_av


def deinterlaced(items: Iterable[Any], time_base: Fraction) -> Iterator[Any]:
    """From the first interlaced frame on, frames go through FFmpeg's yadif. Packets pass as they are."""
    av, graph, shape = load_av(), None, None
    for item in items:
        if not isinstance(item, av.VideoFrame) or not (graph or item.interlaced_frame):
            yield item
            continue
        if shape != (item.width, item.height, item.format.name):
            yield from _filtered(graph, None, time_base) if graph else ()
            graph, shape = _graph(item, time_base), (item.width, item.height, item.format.name)
        yield from _filtered(graph, item, time_base)
    yield from _filtered(graph, None, time_base) if graph else ()


def _graph(frame: Any, time_base: Fraction) -> Any:
    graph = load_av().filter.Graph()
    source = graph.add(
        "buffer",
        video_size=f"{frame.width}x{frame.height}",
        pix_fmt=frame.format.name,
        time_base=str(time_base),
        colorspace=str(int(frame.colorspace)),
        range=str(int(frame.color_range)),
    )
    graph.link_nodes(source, graph.add("yadif", deint="interlaced"), graph.add("buffersink")).configure()
    return graph


def _filtered(graph: Any, frame: Any, time_base: Fraction) -> Iterator[Any]:
    """What is ready once the graph has `frame`. None ends its input."""
    graph.push(frame)
    with suppress(BlockingIOError, EOFError):
        while True:
            result = graph.pull()
            if result.pts is not None:  # the filter halves the time base
                result.pts = round(result.pts * result.time_base / time_base)
            result.duration = round(result.duration * result.time_base / time_base)
            result.time_base = time_base
            yield result
