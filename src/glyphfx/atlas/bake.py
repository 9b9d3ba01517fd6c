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
_FAINT = 1.5  # levels; the tail of an effect's blur is cut here, since much of its area lies beyond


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
        return _picture(shape, shape.form, [3, 0, 1, 2], key.blur)
    if isinstance(shape.form, Bitmap) and key._replace(colors=False, pixel=False, blur=0) == BakeKey():
        return _picture(shape, shape.form, [3], key.blur)
    ink = shape.ink_of(key)
    if key.inner and key.shades_sides:
        return _sides(shape, key, key.inner, ink)
    if key.inner:
        inner = _within_reach(shape, key, key.inner)
        return _inner(shape, key._replace(inner=inner), inner, ink)
    if key.sigma or key.blur or key.pixel:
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
    if size >= 48 and max(0 if key.inner else key.sigma, key.blur) * shape.zoom >= 3:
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
    return grow + key.tail + key.blur + (inner if bevel else inner / 2) + shift / 4


def _pen(window: Window, coarseness: int = 1) -> Point:
    return -window.x / coarseness - 0.5, -window.y / coarseness - 0.5


def _coarseness(shape: ShapeSampler, sigma: float, density: float) -> int:
    """How many texels each way a blur lets become one."""
    texels, per_pixel = sigma * density, round(density / shape.zoom)
    return 1 if shape.pixel else max(1, int(texels / _TEXELS_PER_SIGMA), min(per_pixel, int(texels)))


def _soft(shape: ShapeSampler, key: BakeKey, ink: Edges) -> BakedField:
    density = _density(shape, key)
    sigma = math.hypot(key.sigma, key.blur) * density
    coarseness = _coarseness(shape, math.hypot(key.sigma, key.blur), density)
    window = Window.around(ink, density, border=coarseness, multiple=coarseness)
    values = (shape.share if sigma else shape.coverage)(key, window, coarseness)
    # Averaging blocks and sampling bilinearly both blur a little, so the Gaussian does that much less.
    spent = 1 / 24 if coarseness <= round(density / shape.zoom) else 1 / 4
    strength = key.strength
    if key.blur and strength > 1:  # a strong glow saturates first
        values = np.minimum(blur(values, key.sigma * density / coarseness) * np.float32(strength), 1)
        sigma, strength = key.blur * density, 1
    values = blur(values, math.sqrt(max(0, (sigma / coarseness) ** 2 - spent)))
    return _coverage_field(values, 255 * strength, window, coarseness, _FAINT if key.blur else 0.5)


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
    window = _shading_window(shape, key, ink, density, border=1 + math.ceil((key.tail + length) * density))
    sigma = key.sigma * density
    if inner.kind == "bevel":
        width = length * density
        rise = shape.whole.distance(face, window, width + 2).clip(-2, width) + 2
        slope_y, slope_x = np.gradient(blur(rise, max(0.6, width / 5)))
        shading = -(slope_x * inner.x + slope_y * inner.y) / length
    else:
        moved = face._replace(parts=(Part(key.parts[0].grow, inner.x, inner.y),))
        shading = 1 - blur(shape.whole.coverage(moved, window), sigma)
    return _shading_field(shape, key, (shading * key.strength).clip(0, 1) * shape.share(face, window), window)


def _sides(shape: ShapeSampler, key: BakeKey, light: Inner, ink: Edges) -> BakedField:
    """The share of a solid's coverage that is in shade. A pixel style has two tones."""
    window = _shading_window(shape, key, ink, _density(shape, key), border=3)
    darkness = shape.whole.darkness(key, window, (light.x, light.y))
    values = (darkness.round() if key.pixel else darkness) * shape.coverage(key, window)
    return _shading_field(shape, key, values, window)


def _shading_window(shape: ShapeSampler, key: BakeKey, ink: Edges, density: float, border: int) -> Window:
    coarseness = _coarseness(shape, key.blur, density)
    return Window.around(ink, density, border + coarseness, multiple=coarseness)


def _shading_field(shape: ShapeSampler, key: BakeKey, values: Grid, window: Window) -> BakedField:
    coarseness = _coarseness(shape, key.blur, window.density)
    if key.blur:
        blocks = values.reshape(len(values) // coarseness, coarseness, -1, coarseness)
        values = blur(blocks.mean(axis=(1, 3), dtype=np.float32), key.blur * window.density / coarseness)
    elif not shape.pixel and (fine := round(window.density / shape.zoom)) > 1:
        values = blur(values, 0.25 * fine)  # to the screen's pixels, so that its edge matches the face's
    return _coverage_field(values.astype(np.float32), 255, window, coarseness)


def _coverage_field(
    values: Grid, gain: float, window: Window, coarseness: int, least: float = 0.5
) -> BakedField:
    """Its ink ends at the first texels that are under `least` levels."""
    at, (u, v) = trim(values, least / max(gain, 1e-9)), _pen(window, coarseness)
    density = window.density / coarseness
    ink = (at.left - u) / density, (at.top - v) / density, (at.right - u) / density, (at.bottom - v) / density
    return BakedField(values[None], gain, 0, 0, (u, v), (density, density), ink)


def _picture(shape: ShapeSampler, bitmap: Bitmap, planes: list[int], sigma: float) -> BakedField:
    density = min(shape.zoom, _TEXELS_PER_SIGMA / sigma) if sigma and not shape.pixel else shape.zoom
    pixels, border = shape.pixels(density), 1 + math.ceil(3 * sigma * density)
    height, width = pixels.shape[:2]
    values = np.zeros((len(planes), height + 2 * border, whole_lanes(width + 2 * border)), np.float32)
    values[:, border:-border, border : width + border] = pixels.transpose(2, 0, 1)[planes]
    inside = np.s_[1:-1, 1 : width + 2 * border - 1]
    for plane in values if sigma else ():
        plane[inside] = blur(plane, sigma * density)[inside]
    left, top, right, bottom = (edge * shape.size for edge in bitmap.box)
    x, y, out = (right - left) / width, (bottom - top) / height, border - 0.5
    ink = left - x * out, top - y * out, right + x * out, bottom + y * out
    return BakedField(values, 1, 0, 0, (out - left / x, out - top / y), (1 / x, 1 / y), ink)
