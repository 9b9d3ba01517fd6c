"""Compositing overlays on frames: in YUV where the video is opaque, and in RGBA where alpha must survive."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.canvas import Canvas
from glyphfx.export.codecs import Codec
from glyphfx.export.motion_blur import expose, premultiplied, rounded, straight
from glyphfx.export.movie import load_av, video_frame
from glyphfx.export.pixels import Pixels, bounds, is_solid, packed
from glyphfx.geometry import intersection
from glyphfx.native.library import kernels
from glyphfx.video.colors import FULL, ColorTags
from glyphfx.video.display import Display
from glyphfx.video.overlays import OverlaySample, PlacedDrawable

_STEP = 32  # a patch's width is a multiple of this, so that its chroma rows are whole vectors


class _Patch(NamedTuple):
    """An overlay's pixels for one plane: premultiplied RGBA at the plane's resolution, and its top left."""

    rgba: Pixels
    x: int
    y: int


class _InkArea(NamedTuple):
    """The pixels of the upright frame that an overlay can touch."""

    placed: PlacedDrawable
    x_scale: float
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, sample: OverlaySample, display: Display) -> "_InkArea | None":
        times = np.linspace(sample.time, sample.time + sample.shutter, 17 if sample.shutter else 1).tolist()
        lefts, tops, rights, bottoms = zip(
            *(sample.placed.edges(display.x_scale, t) for t in times), strict=True
        )
        edges = intersection(
            (min(lefts), min(tops), max(rights), max(bottoms)), (0, 0, *display.upright_size)
        )
        area = cls(sample.placed, display.x_scale, *edges)
        return area if area.left < area.right and area.top < area.bottom else None

    def draw(self, time: float) -> Pixels:
        """Premultiplied."""
        pixels = np.zeros((self.bottom - self.top, self.right - self.left, 4), np.uint8)
        with Canvas(pixels, premultiplied=True) as canvas:
            self.placed.draw(canvas, time, self.left, self.top, self.x_scale)
        return pixels


class YuvCompositor:
    """Blends into opaque video's own planes, and only where there is ink.

    With `turn`, frames are stored upright, and the output needs no display matrix.
    """

    def __init__(self, display: Display, colors: ColorTags, pixel_format: str, turn: bool) -> None:
        self._source, self.colors, self.pixel_format = display, colors, pixel_format
        self.display = display.turned() if turn else display
        self._chroma_step = 2 if "420" in pixel_format else 1  # rows of luma for each of chroma
        self.size = (
            self.display.width + self.display.width % 2,
            self.display.height + self.display.height % self._chroma_step,
        )
        self._depth, bits = (2, 10) if "10" in pixel_format else (1, 8)
        self._weights = np.array(
            [[*row, 2**bits - 1] for row in colors.weights(*self.size, bits)], np.float32
        )
        self._reformatter = load_av().video.reformatter.VideoReformatter()
        self._ready: Hashable = None
        """The form of the last frame that needed no converting."""
        self._patches: dict[Hashable, list[_Patch]] = {}
        self._spare = np.empty(_STEP, np.uint16)

    def composite(self, frame: Any, samples: list[OverlaySample], copy: bool) -> Any:
        """The frame for the encoder. With `copy`, the given frame is left unchanged."""
        output = self._conform(frame, copy)
        self.colors.tag(output)
        cached = self._patches
        self._patches = {
            each.key: cached[each.key] if each.key in cached else self._draw(each) for each in samples
        }
        for patches in filter(None, self._patches.values()):
            output.make_writable()  # the decoder may still predict from it
            self._blend(patches, output)
        return output

    def conformed(self, frame: Any) -> Any:
        """A picture that many frames show, in the form that costs each of them least."""
        return self.composite(frame, [], copy=False)

    def _conform(self, frame: Any, copy: bool) -> Any:
        """The frame in the output's pixel format, size and orientation."""
        source, frame = self._source, self._converted(frame)
        if not copy and self.display == source and self.size == (source.width, source.height):
            return frame
        rebuilt = load_av().VideoFrame(*self.size, self.pixel_format)
        for planes in zip(frame.planes, rebuilt.planes, strict=True):
            old, new = map(self._plane_array, planes)
            old = old if self.display == source else source.to_upright(old)
            height, width = old.shape
            # An odd side gains a copy of its last pixels.
            new[:height, :width], new[height:, :width] = old, old[-1]
            new[:, width:] = new[:, width - 1 : width]
        return rebuilt

    def _converted(self, frame: Any) -> Any:
        """In the output's pixel format and range, and at the size of the source's first frame."""
        form = frame.format.name, frame.width, frame.height, frame.colorspace, frame.color_range
        if form == self._ready:
            return frame
        from_rgb = ColorTags.of(frame).colorspace != int(frame.colorspace) or frame.format.is_rgb
        converted = self._reformatter.reformat(
            _on_black(frame, from_rgb),
            self._source.width,
            self._source.height,
            self.pixel_format,
            dst_colorspace="ITU709" if from_rgb else None,
            dst_color_range="JPEG" if self.colors.color_range == FULL else self.colors.color_range and "MPEG",
            threads=1,
        )
        self._ready = form if converted is frame else None
        return converted

    def _plane_array(self, plane: Any) -> NDArray[Any]:
        shape, strides = (plane.height, plane.width), (plane.line_size, self._depth)
        return np.ndarray(shape, f"u{self._depth}", plane, strides=strides)

    def _draw(self, sample: OverlaySample) -> list[_Patch]:
        display = self.display
        if not (area := _InkArea.of(sample, display)):
            return []
        pixels = (
            rounded(expose(area.draw, sample.time, sample.shutter))
            if sample.shutter
            else area.draw(sample.time)
        )
        rows, columns = bounds(packed(pixels))  # the area holds all of its motion, and this only its ink now
        pixels, left, top = (
            np.ascontiguousarray(pixels[rows, columns]),
            area.left + columns.start,
            area.top + rows.start,
        )
        self.colors.encode(pixels)

        stored, x, y = display.to_stored(packed(pixels), left, top)
        (height, width), odd_x, odd_y = stored.shape, x % 2, y % 2
        luma = np.zeros((-(-(height + odd_y) // 2) * 2, -(-(width + odd_x) // _STEP) * _STEP, 4), np.uint8)
        packed(luma)[odd_y : odd_y + height, odd_x : odd_x + width] = stored
        chroma = np.empty((len(luma) // self._chroma_step, luma.shape[1] // 2, 4), np.uint8)
        kernels.halve(luma, chroma, chroma.shape[1], len(chroma), self._chroma_step)
        x, y = x - odd_x, y - odd_y
        return [_Patch(luma, x, y), *[_Patch(chroma, x // 2, y // self._chroma_step)] * 2]

    def _blend(self, patches: list[_Patch], frame: Any) -> None:
        for plane, weights, (rgba, x, y) in zip(frame.planes, self._weights, patches, strict=True):
            width, height = min(rgba.shape[1], plane.width - x), min(len(rgba), plane.height - y)
            pitch = plane.line_size
            region = memoryview(plane)[y * pitch + x * self._depth :]
            kernels.blend_plane(
                region, pitch, self._depth, rgba, rgba.strides[0], width, height, weights, self._spare
            )


def _on_black(frame: Any, from_rgb: bool) -> Any:
    """Dropping a frame's alpha would show whatever colour its clear pixels happen to hold."""
    if not (frame.format.has_palette or any(component.is_alpha for component in frame.format.components)):
        return frame
    if is_solid(pixels := frame.to_ndarray(format="rgba")):
        return frame
    flat = load_av().VideoFrame.from_numpy_buffer(premultiplied(pixels).copy(), "rgba")
    if not from_rgb:
        flat.colorspace = frame.colorspace  # the matrix that takes it back to YUV
    return flat


class RgbaCompositor:
    """Draws on transparency, for an editor, or on a video that has alpha itself."""

    def __init__(self, display: Display, codec: Codec) -> None:
        self._source, self._codec = display, codec
        self.display, self.colors = display.turned(), ColorTags()
        self.pixel_format = codec.pixel_format
        width, height = display.upright_size
        self.size = width + width % 2, height + height % 2
        self._last: tuple[list[Hashable], Any] | None = None

    def conformed(self, frame: Any) -> Any:
        return frame

    def composite(self, frame: Any, samples: list[OverlaySample], copy: bool) -> Any:
        """The frame for the encoder. With no frame under it, an unchanged picture reuses the last result."""
        keys, display = [sample.key for sample in samples], self.display
        if frame is not None:
            rgba = frame.to_ndarray(width=self._source.width, height=self._source.height, format="rgba")
            pixels = self._source.to_upright(rgba).copy()
        elif self._last and self._last[0] == keys:
            return self._last[1]
        else:
            pixels = np.zeros((display.height, display.width, 4), np.uint8)
        with Canvas(pixels) as canvas:
            for sample in samples:
                if not sample.shutter:
                    sample.placed.draw(canvas, sample.time, x_scale=display.x_scale)
                elif area := _InkArea.of(sample, display):
                    canvas.flush()
                    under = pixels[area.top : area.bottom, area.left : area.right]
                    under[:] = _over(straight(expose(area.draw, sample.time, sample.shutter)), under)
        self._last = keys, video_frame(pixels, self._codec)
        return self._last[1]


def _over(top: Pixels, under: Pixels) -> Pixels:
    from PIL import Image

    return np.asarray(Image.alpha_composite(Image.fromarray(under), Image.fromarray(top)))


Compositor = YuvCompositor | RgbaCompositor
