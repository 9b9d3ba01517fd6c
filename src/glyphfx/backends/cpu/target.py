"""The memory of an array, a pygame Surface or a Pillow image, for as long as it is being drawn on."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from glyphfx.errors import MediaError
from glyphfx.geometry import PixelEdges
from glyphfx.native.memory import Borrowed
from glyphfx.native.record import constructor
from glyphfx.native.records.cpu import OPAQUE, PREMULTIPLIED, STRAIGHT, PixelBuffer
from glyphfx.native.records.draw_list import DrawList

Rasterize = Callable[[DrawList, PixelBuffer], None]
_BYTE = np.dtype(np.uint8)
_pixel_buffer = constructor(PixelBuffer, "pixels", "left", "top", "pitch", "depth", "alpha")


class ArrayTarget:
    def __init__(self, array: NDArray[np.uint8], alpha: int) -> None:
        if array.dtype != _BYTE or array.ndim != 3 or array.shape[2] not in (3, 4):
            raise MediaError(f"an array to draw on is uint8 (H, W, 3 or 4), not {array.dtype} {array.shape}")
        if not array.flags.writeable:
            raise MediaError("the array is read-only; draw on a copy of it")
        self._array, self._alpha = array, alpha

    def view(self) -> PixelEdges:
        return 0, 0, self._array.shape[1], self._array.shape[0]

    def edit(self, draw: Rasterize, inked: DrawList) -> None:
        array = self._array
        if array.strides[1:] == (array.shape[2], 1):
            draw(inked, _pixels(array, 0, 0, self._alpha))
        else:
            left, top, right, bottom = inked.left, inked.top, inked.right, inked.bottom
            part = array[top:bottom, left:right].copy()
            draw(inked, _pixels(part, left, top, self._alpha))
            array[top:bottom, left:right] = part


class ImageTarget:
    """Pillow does not lend its memory, so the inked part is copied out and back."""

    def __init__(self, image: Any, alpha: int) -> None:
        if image.mode not in ("RGB", "RGBA", "RGBa"):
            raise MediaError(f"an image to draw on is RGB or RGBA, not {image.mode}; convert() it first")
        self._image = image
        self._alpha = {"RGB": OPAQUE, "RGBA": alpha, "RGBa": PREMULTIPLIED}[image.mode]

    def view(self) -> PixelEdges:
        return 0, 0, self._image.width, self._image.height

    def edit(self, draw: Rasterize, inked: DrawList) -> None:
        box = left, top, right, bottom = inked.left, inked.top, inked.right, inked.bottom
        part = self._image.crop(box)
        packing = "RGBX" if part.mode == "RGB" else part.mode  # as Pillow holds it
        data = bytearray(part.tobytes("raw", packing))
        pixels = np.frombuffer(data, np.uint8).reshape(bottom - top, right - left, 4)
        draw(inked, _pixels(pixels, left, top, self._alpha))
        part.frombytes(data, "raw", packing)
        self._image.paste(part, box)


class SurfaceTarget(msgspec.Struct):
    surface: Any
    alpha: int

    def view(self) -> PixelEdges:
        left, top, width, height = self.surface.get_clip()
        return left, top, left + width, top + height

    def edit(self, draw: Rasterize, inked: DrawList) -> None:
        surface = self.surface
        try:
            surface.lock()  # inside, since an interrupt is raised just after a call
            if lent := _lent(
                surface._pixels_address, surface.get_size(), surface.get_pitch(),
                surface.get_bytesize(), surface.get_masks(), surface.get_flags(), self.alpha,
            ):  # fmt: skip
                draw(inked, lent)
            else:
                self._edit_copy(draw, inked)
        finally:
            surface.unlock()

    def _edit_copy(self, draw: Rasterize, inked: DrawList) -> None:
        surface, left, top, right, bottom = self.surface, inked.left, inked.top, inked.right, inked.bottom
        order, alpha = _channels(surface.get_masks(), surface.get_flags(), self.alpha)
        pixels = np.asarray(surface.get_view("2")).T[top:bottom, left:right, None].view(np.uint8)
        part = np.ascontiguousarray(pixels[..., order])
        draw(inked, _pixels(part, left, top, alpha))
        pixels[..., order] = part


def _channels(masks: tuple[int, ...], flags: int, alpha: int) -> tuple[list[int], int]:
    """The byte of a Surface's pixel that each of its channels is in, and its kind of alpha."""
    # On macOS an opaque Surface has an alpha mask too, and `set_alpha` sets the flag without one.
    translucent = masks[3] and flags & sys.modules["pygame"].SRCALPHA
    order = [(mask & -mask).bit_length() // 8 for mask in masks]
    return (order, alpha) if translucent else (order[:3], OPAQUE)


@lru_cache(8)
def _lent(
    address: int,
    size: tuple[int, int],
    pitch: int,
    depth: int,
    masks: tuple[int, ...],
    flags: int,
    alpha: int,
) -> PixelBuffer | None:
    """None for an order of channels that the kernels lack.

    It only describes the memory, and is used while a Surface that has just given these is locked.
    """
    order, alpha = _channels(masks, flags, alpha)
    if order[:3] not in ([0, 1, 2], [2, 1, 0]):
        return None
    memory = Borrowed(address, (size[1] - 1) * pitch + size[0] * depth)
    return PixelBuffer(pixels=memory, pitch=pitch, depth=depth, alpha=alpha, blue_first=order[0] == 2)


Target = ArrayTarget | ImageTarget | SurfaceTarget


def target_for(thing: Any, premultiplied: bool) -> Target:
    alpha = PREMULTIPLIED if premultiplied else STRAIGHT
    if isinstance(thing, np.ndarray):
        return ArrayTarget(thing, alpha)
    # Whoever has one of these has imported its library.
    if (pygame := sys.modules.get("pygame")) and isinstance(thing, pygame.Surface):
        if thing.get_bytesize() < 3:
            raise MediaError(f"a Surface to draw on has 24 or 32 bits a pixel, not {thing.get_bitsize()}")
        return SurfaceTarget(thing, alpha)
    if (pillow := sys.modules.get("PIL.Image")) and isinstance(thing, pillow.Image):
        return ImageTarget(thing, alpha)
    raise MediaError(f"draw on a NumPy array, a pygame Surface or a Pillow image, not {type(thing).__name__}")


def _pixels(array: NDArray[np.uint8], left: int, top: int, alpha: int) -> PixelBuffer:
    pitch, depth = array.strides[0], array.shape[2]
    alpha = alpha if depth == 4 else OPAQUE
    return _pixel_buffer(array, left, top, pitch, depth, alpha)
