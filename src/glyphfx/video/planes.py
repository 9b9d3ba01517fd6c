"""Painting on opaque video, in its own YUV planes and only where there is ink."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.canvas import Canvas
from glyphfx.export.movie import load_av
from glyphfx.export.pixels import Pixels, packed
from glyphfx.native.library import kernels
from glyphfx.video.colors import FULL, Colors
from glyphfx.video.showing import Sighting
from glyphfx.video.view import View

_STEP = 32  # a patch's width is a multiple of this, so that its half is whole vectors


class _Patch(NamedTuple):
    """What goes on one plane: premultiplied RGBA at its resolution, and where."""

    rgba: Pixels
    x: int
    y: int


class PlanePainter:
    """With `turn`, frames are made upright, and the output needs no display matrix."""

    def __init__(self, view: View, colors: Colors, pixel_format: str, turn: bool) -> None:
        self._source, self.colors, self.pixel_format = view, colors, pixel_format
        self.view = View(*view.upright, 1 / view.squeeze) if turn else view
        self._rows = 2 if "420" in pixel_format else 1
        self.size = self.view.width + self.view.width % 2, self.view.height + self.view.height % self._rows
        self._depth, bits = (2, 10) if "10" in pixel_format else (1, 8)
        self._weights = np.array(
            [[*row, 2**bits - 1] for row in colors.weights(*self.size, bits)], np.float32
        )
        self._reformatter = load_av().video.reformatter.VideoReformatter()
        self._patches: dict[Hashable, list[_Patch]] = {}
        self._spare = np.empty(_STEP, np.uint16)

    def paint(self, frame: Any, sightings: list[Sighting], keep: bool) -> Any:
        """The frame for the encoder. With `keep`, the given one stays as it is."""
        ready = self._conform(frame, copy=keep)
        self.colors.tag(ready)
        kept = self._patches
        self._patches = {
            each.key: kept[each.key] if each.key in kept else self._draw(each) for each in sightings
        }
        for patches in filter(None, self._patches.values()):
            ready.make_writable()  # the decoder may still predict from it
            self._blend(patches, ready)
        return ready

    def _conform(self, frame: Any, copy: bool) -> Any:
        source = self._source
        from_rgb = Colors.of(frame).colorspace != int(frame.colorspace) or frame.format.is_rgb
        frame = self._reformatter.reformat(
            frame,
            source.width,
            source.height,
            self.pixel_format,
            dst_colorspace="ITU709" if from_rgb else None,
            dst_color_range="JPEG" if self.colors.color_range == FULL else self.colors.color_range and "MPEG",
            threads=1,
        )
        if not copy and self.view == source and self.size == (source.width, source.height):
            return frame
        rebuilt = load_av().VideoFrame(*self.size, self.pixel_format)
        for old, new in zip(
            map(self._samples, frame.planes), map(self._samples, rebuilt.planes), strict=True
        ):
            old = old if self.view == source else source.to_upright(old)
            height, width = old.shape
            # An odd side gains a copy of its last pixels.
            new[:height, :width], new[height:, :width] = old, old[-1]
            new[:, width:] = new[:, width - 1 : width]
        return rebuilt

    def _samples(self, plane: Any) -> NDArray[Any]:
        rows = np.frombuffer(plane, f"u{self._depth}").reshape(plane.height, -1)
        return rows[:, : plane.width]

    def _draw(self, sighting: Sighting) -> list[_Patch]:
        view, (width, height) = self.view, self.view.upright
        left, top, right, bottom = sighting.placed.edges(view.squeeze)
        left, top, right, bottom = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
        if left >= right or top >= bottom:
            return []
        pixels = np.zeros((bottom - top, right - left, 4), np.uint8)
        with Canvas(pixels, premultiplied=True) as canvas:
            sighting.placed.draw(canvas, sighting.time, left, top, view.squeeze)
        self.colors.encode(pixels)

        stored, x, y = view.to_stored(packed(pixels), left, top)
        (height, width), odd_x, odd_y = stored.shape, x % 2, y % 2
        luma = np.zeros((-(-(height + odd_y) // 2) * 2, -(-(width + odd_x) // _STEP) * _STEP, 4), np.uint8)
        packed(luma)[odd_y : odd_y + height, odd_x : odd_x + width] = stored
        chroma = np.empty((len(luma) // self._rows, luma.shape[1] // 2, 4), np.uint8)
        kernels.halve(luma, chroma, chroma.shape[1], len(chroma), self._rows)
        x, y = x - odd_x, y - odd_y
        return [_Patch(luma, x, y), *[_Patch(chroma, x // 2, y // self._rows)] * 2]

    def _blend(self, patches: list[_Patch], frame: Any) -> None:
        for plane, weights, (rgba, x, y) in zip(frame.planes, self._weights, patches, strict=True):
            width, height = min(rgba.shape[1], plane.width - x), min(len(rgba), plane.height - y)
            pitch = plane.line_size
            samples = memoryview(plane)[y * pitch + x * self._depth :]
            kernels.blend_plane(
                samples, pitch, self._depth, rgba, rgba.strides[0], width, height, weights, self._spare
            )
