"""Colour glyphs: painted ones (COLR) and pictures (CBDT, sbix)."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from glyphfx.fonts.source import Bitmap
from glyphfx.geometry import Edges

LARGEST_SIDE = 4096


def has_painted_glyphs(face: Any) -> bool:
    return bool(face.has_color_paint or face.has_color_layers)


def is_color_font(face: Any) -> bool:
    return has_painted_glyphs(face) or bool(face.has_color_png)


def is_painted(face: Any, glyph: int) -> bool:
    return bool(face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph))


def extent(font: Any, glyph: int) -> Edges | None:
    """In em, with y down."""
    (x, y, width, height), unit = font.get_glyph_extents(glyph) or (0, 0, 0, 0), 1 / font.scale[1]
    (left, right), (top, bottom) = sorted((x, x + width)), sorted((-y, -y - height))
    return (left * unit, top * unit, right * unit, bottom * unit) if width and height else None


def png(font: Any, glyph: int) -> bytes:
    """The glyph's largest picture, or nothing."""
    return bytes(font.get_glyph_color_png(glyph).data)


def premultiplied(image: Any) -> NDArray[np.uint8]:
    return np.array(image.convert("RGBA").convert("RGBa"))


def enlarged(pixels: NDArray[np.uint8], scale: float) -> NDArray[np.uint8]:
    """Pixel art at a whole scale near this one, so that resampling softens only its pixels' edges."""
    times = max(min(round(scale), LARGEST_SIDE // max(pixels.shape)), 1)
    return pixels.repeat(times, axis=0).repeat(times, axis=1)


def decode(data: bytes, box: Edges) -> Bitmap:
    """Raises ValueError for a picture that cannot be read."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            if max(image.size) > LARGEST_SIDE:
                raise ValueError(f"it is {image.width} by {image.height} pixels")
            return Bitmap(premultiplied(image), box)
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError("it is not a whole PNG") from error


def paint(font: Any, glyph: int, box: Edges, size: float, foreground: Sequence[int]) -> Bitmap:
    """Paint the glyph on pixels that cover `box` exactly. `foreground` is the text's own colour, as RGBA."""
    left, top, right, bottom = box
    size = min(size, LARGEST_SIDE / max(right - left, bottom - top))
    width, height = max(1, round((right - left) * size)), max(1, round((bottom - top) * size))
    across, up = width / (right - left), height / (bottom - top)
    em = font.scale[0]

    painter = hb.RasterPaint()
    painter.foreground = hb.Color(*foreground)
    painter.transform = (across / em, 0, 0, up / em, -left * across, bottom * up)
    painter.extents = hb.RasterExtents(0, 0, width, height, 0)
    painter.paint_glyph(font, glyph)
    image = painter.render()
    if image is None:
        raise ValueError("its layers cannot be painted")
    bottom_up_bgra = np.frombuffer(image.buffer, np.uint8).reshape(height, -1, 4)[:, :width]
    return Bitmap(np.ascontiguousarray(bottom_up_bgra[::-1, :, [2, 1, 0, 3]]), box)
