"""Gradients and textures as straight RGBA pixels."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.native.records.atlas import RAMP_LENGTH
from glyphfx.style.paints import Gradient, Texture


def ramp(gradient: Gradient) -> NDArray[np.uint8]:
    """One row, from the first stop to the last. As in CSS, colours are weighted by their alpha."""
    stops = gradient.placed_stops()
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
