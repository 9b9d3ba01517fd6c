"""A paint as the kernel reads it."""

import math
from functools import lru_cache

import numpy as np

from glyphfx.batching.drawlist import IMAGE, LINEAR, RADIAL, WHITE
from glyphfx.batching.records import CORNERS, OVER_CHAR, OVER_LINE, OVER_TEXT, OVER_WORD, PAINT, SOLID
from glyphfx.digest import digest
from glyphfx.kernels.buffer import address
from glyphfx.style.color import Color, rgba
from glyphfx.style.paints import Corners, Gradient, Paint, Texture
from glyphfx.style.units import pixels

_SPANS = {"text": OVER_TEXT, "line": OVER_LINE, "word": OVER_WORD, "char": OVER_CHAR}


def packed(color: Color) -> int:
    return int.from_bytes(bytes(rgba(color)), "little")


class PaintRow:
    """A PAINT row for a paint at a font size. The row lives as long as this does."""

    def __init__(self, paint: Paint, size: float) -> None:
        self.paint = paint
        self.key = 0
        self.scrolls: tuple[float, ...] = ()
        fields: dict[str, float] = {"color": WHITE}
        match paint:
            case Gradient():
                self.key, self.scrolls = digest(paint.stops), (paint.scroll,)
                alphas = [color[3] for _, color in paint.placed_stops()]
                angle = math.radians(paint.angle)
                fields |= {"kind": LINEAR if paint.kind == "linear" else RADIAL, "span": _SPANS[paint.span]}
                fields |= {"x": round(math.sin(angle), 12), "y": round(-math.cos(angle), 12)}
            case Texture(image=image):
                self.key, self.scrolls = digest(image.key, paint.tile or any(paint.scroll)), paint.scroll
                opacity, alpha = rgba(paint.tint)[3], image.pixels[..., 3]
                alphas = [min(opacity, alpha.min()), min(opacity, alpha.max())]
                tile = max(1, pixels(paint.size or image.width, size)) if paint.tile else 0
                fields |= {"kind": IMAGE, "span": _SPANS[paint.span], "color": packed(paint.tint)}
                fields |= {"x": image.width, "y": image.height, "tile": tile}
            case Corners():
                colors = {name: packed(getattr(paint, name)) for name in paint.__struct_fields__}
                alphas = [color >> 24 for color in colors.values()]
                fields |= {"kind": CORNERS, "span": OVER_CHAR, **colors}
            case _:
                alphas = [rgba(paint)[3]]
                fields |= {"kind": SOLID, "color": packed(paint)}
        self.invisible = max(alphas) == 0
        fields |= {"key": self.key, "clear": min(alphas) < 255}
        fields |= zip(("scroll_x", "scroll_y"), self.scrolls, strict=False)
        self._row = np.array([tuple(fields.get(name, 0) for name in PAINT.names or ())], PAINT)
        self.address = address(self._row)


paint_row = lru_cache(maxsize=512)(PaintRow)
