"""A shape and a bake key become a field."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glyphfx.atlas.bake_key import BakeKey, Inner, Part
from glyphfx.atlas.grid import Grid, blur, trim, whole_lanes
from glyphfx.atlas.shape import REACH, ShapeSampler, Window, margins_of
from glyphfx.fonts.source import Bitmap
from glyphfx.geometry import Edges, Point

_WIDEST_BAND = 128  # texels: the work grows with its square, and an edge that far out is smooth
_TEXELS_PER_SIGMA = 2.5  # a blur is stored no finer; bilinear sampling is then within 2 levels


class BakedField(NamedTuple):
    """A field before it is stored: its bytes are `values * gain + bias`. The atlas's row says the rest."""

    values: Grid
    """(planes, height, width), C-contiguous."""
    gain: float
    bias: float
    spread: float
    pen: Point
    density: Point
    ink: Edges


def cost(shape: ShapeSampler, key: BakeKey) -> float:
    """About how many pixels baking has to measure. A further copy, or step of a sweep, is an eighth more."""
    (left, top, right, bottom), margins = shape.ink, margins_of(key)
    width, height = right - left + margins[0] + margins[2], bottom - top + margins[1] + margins[3]
    swept = sum(math.hypot(sweep.x, sweep.y) for sweep in {part.sweep for part in key.parts} if sweep)
    return float(
        width * height * shape.zoom**2 * (1 + (len(key.parts) - 1) / 8 + min(swept * shape.zoom, 64) / 8)
    )


def bake_all(shape: ShapeSampler, keys: dict[int, BakeKey]) -> Iterator[tuple[int, BakedField]]:
    """Widest first, so that the others can use its distances."""
    for number, key in sorted(keys.items(), key=lambda item: margins_of(item[1]), reverse=True):
        yield number, _bake(shape, key)


def _bake(shape: ShapeSampler, key: BakeKey) -> BakedField:
    if isinstance(shape.form, Bitmap) and key.colors and shape.colored:
        return _picture(shape, shape.form, planes=[3, 0, 1, 2])
    if isinstance(shape.form, Bitmap) and key._replace(colors=False, pixel=False) == BakeKey():
        return _picture(shape, shape.form, planes=[3])
    ink = shape.ink_of(key)
    if key.inner and key.shades_sides:
        return _sides(shape, key, key.inner, ink)
    if key.inner:
        inner = _within_reach(shape, key, key.inner)
        return _inner(shape, key._replace(inner=inner), inner, ink)
    if key.sigma or key.pixel:
        return _soft(shape, key, ink)
    density = _density(shape, key)
    reach = REACH / min(shape.zoom, density) + key.slack / shape.zoom
    band = reach * density
    window = Window.around(ink, density, border=math.ceil(band + 0.5))  # so the outermost texels are 0
    values = shape.distance(key, window, band)[None]
    return BakedField(values, 127.5 / band, 127.5, 2 * reach, _pen(window), (density, density), ink)


def _density(shape: ShapeSampler, key: BakeKey) -> float:
    """Texels per pixel. Thin strokes and gaps need several, or both their edges fall between two texels."""
    if key.pixel:
        return 1
    size, grow = shape.size * shape.zoom, key.parts[0].grow * shape.zoom
    if grow > _WIDEST_BAND and key.hollow is None:
        return shape.zoom * max(1 / 4, _WIDEST_BAND / grow)
    if size >= 48 and key.sigma * shape.zoom >= 3 and not key.inner:
        return shape.zoom  # a wide blur hides them
    fineness = 4 if size < 24 else 2 if size <= 96 else 1
    while fineness > 1 and _extent(key) * shape.zoom * fineness > _WIDEST_BAND:
        fineness //= 2  # a huge layer would cost more on small text than on large
    return shape.zoom * fineness


@lru_cache(maxsize=256)
def _extent(key: BakeKey) -> float:
    """Pixels that baking looks beyond a shape. A shift counts for less, since it leaves strokes thin."""
    grow = max(max(part.grow, 0) for part in key.parts)
    shift = max(max(abs(part.dx), abs(part.dy)) for part in key.parts)
    shift += max(math.hypot(part.sweep.x, part.sweep.y) if part.sweep else 0 for part in key.parts)
    inner = math.hypot(key.inner.x, key.inner.y) if key.inner else 0
    bevel = key.inner is not None and key.inner.kind == "bevel"
    return grow + key.tail + (inner if bevel else inner / 2) + shift / 4


def _pen(window: Window, coarseness: int = 1) -> Point:
    return -window.x / coarseness - 0.5, -window.y / coarseness - 0.5


def _soft(shape: ShapeSampler, key: BakeKey, ink: Edges) -> BakedField:
    density = _density(shape, key)
    sigma = key.sigma * density
    per_pixel = round(density / shape.zoom)
    coarseness = 1 if key.pixel else max(1, int(sigma / _TEXELS_PER_SIGMA), min(per_pixel, int(sigma)))
    window = Window.around(ink, density, border=coarseness, multiple=coarseness)
    values = (shape.share if sigma else shape.coverage)(key, window, coarseness)
    # Averaging blocks and sampling bilinearly both blur a little, so the Gaussian does that much less.
    spent = 1 / 24 if coarseness <= per_pixel else 1 / 4
    values = blur(values, math.sqrt(max(0, (sigma / coarseness) ** 2 - spent)))
    return _coverage_field(values, 255 * key.strength, window, coarseness)


def _within_reach(shape: ShapeSampler, key: BakeKey, inner: Inner) -> Inner:
    """A shadow that is moved clear of its shape covers all of it, however much further it goes."""
    if inner.kind == "bevel" or max(abs(inner.x), abs(inner.y)) < shape.size:
        return inner
    span = np.ptp(np.append(shape.whole.segments * shape.size, shape.ink))
    most = math.ceil(span + 2 * (abs(key.parts[0].grow) + key.tail) + 2)
    return inner._replace(x=min(max(inner.x, -most), most), y=min(max(inner.y, -most), most))


def _inner(shape: ShapeSampler, key: BakeKey, inner: Inner, ink: Edges) -> BakedField:
    density = _density(shape, key)
    face = BakeKey(key.parts, pixel=key.pixel)
    length = math.hypot(inner.x, inner.y)
    window = Window.around(ink, density, border=2 + math.ceil((key.tail + length) * density))
    sigma = key.sigma * density
    if inner.kind == "bevel":
        width = length * density
        rise = shape.whole.distance(face, window, width + 2).clip(-2, width) + 2
        slope_y, slope_x = np.gradient(blur(rise, max(0.6, width / 5)))
        shading = -(slope_x * inner.x + slope_y * inner.y) / length
    else:
        moved = face._replace(parts=(Part(key.parts[0].grow, inner.x, inner.y),))
        shading = 1 - blur(shape.whole.coverage(moved, window), sigma)
    return _shading_field(shape, (shading * key.strength).clip(0, 1) * shape.share(face, window), window)


def _sides(shape: ShapeSampler, key: BakeKey, light: Inner, ink: Edges) -> BakedField:
    """The share of a solid's coverage that is in shade. A pixel style has two tones."""
    window = Window.around(ink, _density(shape, key), border=4)
    darkness = shape.whole.darkness(key, window, (light.x, light.y))
    values = (darkness.round() if key.pixel else darkness) * shape.coverage(key, window)
    return _shading_field(shape, values, window)


def _shading_field(shape: ShapeSampler, values: Grid, window: Window) -> BakedField:
    if not shape.pixel and (fine := round(window.density / shape.zoom)) > 1:
        values = blur(values, 0.25 * fine)  # to the screen's pixels, so that its edge matches the face's
    return _coverage_field(values.astype(np.float32), 255, window)


def _coverage_field(values: Grid, gain: float, window: Window, coarseness: int = 1) -> BakedField:
    """Its ink ends at the first texels that round to nothing."""
    at, (u, v) = trim(values, 0.5 / max(gain, 1e-9)), _pen(window, coarseness)
    density = window.density / coarseness
    ink = (at.left - u) / density, (at.top - v) / density, (at.right - u) / density, (at.bottom - v) / density
    return BakedField(values[None], gain, 0, 0, (u, v), (density, density), ink)


def _picture(shape: ShapeSampler, bitmap: Bitmap, planes: list[int]) -> BakedField:
    pixels = shape.pixels(shape.zoom)
    height, width = pixels.shape[:2]
    values = np.zeros((len(planes), height + 2, whole_lanes(width + 2)), np.float32)
    values[:, 1:-1, 1 : width + 1] = pixels.transpose(2, 0, 1)[planes]
    left, top, right, bottom = (edge * shape.size for edge in bitmap.box)
    x, y = (right - left) / width, (bottom - top) / height
    ink = left - x / 2, top - y / 2, right + x / 2, bottom + y / 2
    return BakedField(values, 1, 0, 0, (0.5 - left / x, 0.5 - top / y), (1 / x, 1 / y), ink)
