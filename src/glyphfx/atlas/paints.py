"""Gradients and textures as straight RGBA pixels."""

from typing import Any

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from glyphfx.native.records.atlas import RAMP_LENGTH
from glyphfx.style.color import ANY_CURRENT, RGBA, rgba
from glyphfx.style.paints import Corners, Gradient, Paint, Texture


def colors_of(paint: Paint) -> tuple[Any, ...]:
    """A gradient's stops, four corners, a texture's tint or a plain colour."""
    match paint:
        case Gradient():
            return tuple(paint.stops)
        case Corners():
            return astuple(paint)
    return (paint.tint if isinstance(paint, Texture) else paint,)


def recolored(paint: Paint, current: RGBA) -> NDArray[np.uint8]:
    """The ramp of a paint that uses `currentcolor`, or else a row of its colours."""
    if isinstance(paint, Gradient):
        return ramp(paint, current)
    return np.array([[rgba(color, current) for color in colors_of(paint)]], np.uint8)


def ramp(gradient: Gradient, current: RGBA = ANY_CURRENT) -> NDArray[np.uint8]:
    """One row, from the first stop to the last. As in CSS, colours are weighted by their alpha."""
    stops = gradient.placed_stops(current)
    placed = {0: 0.0, len(stops) - 1: 1.0} | {k: at for k, (at, _) in enumerate(stops) if at is not None}
    known = sorted(placed)
    positions = np.interp(range(len(stops)), known, np.maximum.accumulate([placed[k] for k in known]))
    colors = np.array([color for _, color in stops], float)
    weights = colors[:, 3] + 1e-6  # clear stops keep a colour, so that nothing divides by 0
    at = np.linspace(0, 1, RAMP_LENGTH)
    alpha = np.interp(at, positions, weights)
    channels = [np.interp(at, positions, colors[:, k] * weights) / alpha for k in range(3)]
    return np.asarray(np.rint(np.stack([*channels, alpha], axis=-1)[None]), np.uint8)


def texture(paint: Texture, zoom: float) -> NDArray[np.uint8]:
    """The image, reduced by `zoom` where that is below 1, with a border of one texel for bilinear samples."""
    from PIL import Image

    picture = Image.fromarray(paint.image.pixels)
    if zoom < 1:
        size = max(1, round(picture.width * zoom)), max(1, round(picture.height * zoom))
        picture = picture.resize(size, Image.Resampling.HAMMING)
    pixels = np.array(picture)
    if (clear := pixels[..., 3] == 0).any():
        # Clear texels take their neighbours' colour, or their own would show as a fringe.
        padded = np.pad(pixels, ((1, 1), (1, 1), (0, 0)), mode="wrap")
        rows, columns = np.nonzero(clear)
        near = np.stack([padded[rows + dy, columns + dx] for dy in range(3) for dx in range(3)])
        pixels[rows, columns, :3] = near[near[..., 3].argmax(axis=0), np.arange(len(rows)), :3]
    wraps = paint.tile or any(paint.scroll)
    return np.pad(pixels, ((1, 1), (1, 1), (0, 0)), mode="wrap" if wraps else "edge")
