"""A paint as the kernels read it."""

import math
from typing import NamedTuple

from glyphfx.digest import digest
from glyphfx.native.records.draw_list import IMAGE, LINEAR, RADIAL, SOLID
from glyphfx.native.records.glyph_batch import (
    CORNERS,
    OVER_CHAR,
    OVER_LINE,
    OVER_TEXT,
    OVER_WORD,
    PackedPaint,
)
from glyphfx.style.color import Color, rgba
from glyphfx.style.image_cache import count_image, image_cache
from glyphfx.style.paints import Corners, Gradient, Paint, Texture
from glyphfx.style.units import pixels

_SPANS = {"text": OVER_TEXT, "line": OVER_LINE, "word": OVER_WORD, "char": OVER_CHAR}


class ResolvedPaint(NamedTuple):
    paint: Paint
    row: PackedPaint
    invisible: bool


def packed_color(color: Color) -> int:
    return int.from_bytes(bytes(rgba(color)), "little")


@image_cache(512)
def resolve_paint(paint: Paint, size: float) -> ResolvedPaint:
    """At a font size."""
    match paint:
        case Gradient():
            alphas, angle = [color[3] for _, color in paint.placed_stops()], math.radians(paint.angle)
            row = PackedPaint(
                key=digest(paint.stops),
                kind=LINEAR if paint.kind == "linear" else RADIAL,
                span=_SPANS[paint.span],
                x=round(math.sin(angle), 12),
                y=round(-math.cos(angle), 12),
                scroll_x=paint.scroll,
                shift=paint.shift,
            )
        case Texture(image=image):
            count_image(image)
            alphas = [min(rgba(paint.tint)[3], alpha) for alpha in image.alpha_range]
            row = PackedPaint(
                key=digest(image.key, paint.tile or any(paint.scroll)),
                kind=IMAGE,
                span=_SPANS[paint.span],
                color=packed_color(paint.tint),
                x=image.width,
                y=image.height,
                tile=max(1, pixels(paint.size or image.width, size)) if paint.tile else 0,
                scroll_x=paint.scroll[0],
                scroll_y=paint.scroll[1],
            )
        case Corners():
            alphas = [rgba(getattr(paint, corner))[3] for corner in paint.__struct_fields__]
            row = PackedPaint(
                kind=CORNERS,
                span=OVER_CHAR,
                topleft=packed_color(paint.topleft),
                topright=packed_color(paint.topright),
                bottomright=packed_color(paint.bottomright),
                bottomleft=packed_color(paint.bottomleft),
            )
        case _:
            alphas, row = [rgba(paint)[3]], PackedPaint(kind=SOLID, color=packed_color(paint))
    row.translucent = min(alphas) < 255
    return ResolvedPaint(paint, row, invisible=max(alphas) == 0)
