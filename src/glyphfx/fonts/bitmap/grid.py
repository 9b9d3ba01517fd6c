"""A grid of cells becomes a strike."""

from collections import Counter

import numpy as np

from glyphfx.errors import FontError
from glyphfx.fonts.bitmap.strike import BLANK, Cell, Pixels, Strike, alpha_of, are_pixelated
from glyphfx.style.bitmap_font import BitmapFont
from glyphfx.style.image import Image

_ON_BASELINE = "HEILTZxz12"


def grid_strike(font: BitmapFont) -> Strike:
    sheet, (width, height) = _ink(font.image), font.cell_size
    cells = {
        char: Cell(sheet[y : y + height, x : x + width], 0, 0, width).trimmed()
        for char, (x, y) in font.corners().items()
    }
    feet = {char: cell.y + len(cell.pixels) for char, cell in cells.items() if cell.pixels.size}
    if not feet:
        raise FontError(f"every cell of the BitmapFont in {font.image.path or font.image} is empty")
    [(usual, _)] = Counter(
        [feet[char] for char in _ON_BASELINE if char in feet] or feet.values()
    ).most_common(1)
    baseline = usual if font.baseline is None else font.baseline
    cells[" "] = Cell(BLANK, 0, 0, width)  # it also stands for the cells that are skipped
    if font.spacing is not None:
        cells = {
            char: cell._replace(x=0, advance=(cell.pixels.shape[1] or max(width // 3, 1)) + font.spacing)
            for char, cell in cells.items()
        }
    placed = {ord(char): cell._replace(y=cell.y - baseline) for char, cell in cells.items()}
    kerning = {(ord(pair[0]), ord(pair[1])): amount for pair, amount in font.kerning.items()}
    ascent = min(baseline, height)
    pixelated = are_pixelated(cell.pixels for cell in cells.values())
    return Strike(height, ascent, height - ascent, placed, kerning, pixelated)


def _ink(image: Image) -> Pixels:
    """In an opaque image the commonest colour is the ground. Ink of one colour becomes plain coverage."""
    pixels = image.pixels
    if image.alpha_range[0] == 255:
        packed = np.ascontiguousarray(pixels).view(np.uint32)[..., 0]
        colors, counts = np.unique(packed, return_counts=True)
        is_ink = packed != colors[counts.argmax()]
        if is_ink.any() and (pixels[..., :3] == pixels[..., :1]).all():  # greys are smooth edges
            contrast = abs(pixels[..., 0].astype(int) - int(pixels[~is_ink][0, 0]))
            coverage: Pixels = np.rint(contrast * (255 / contrast.max())).astype(np.uint8)
            return coverage
        pixels = pixels * is_ink[..., None]
    inked = pixels[pixels[..., 3] > 0, :3]
    return alpha_of(pixels) if (inked == inked[:1]).all() else pixels
