"""Bake keys become a program, which makes a field for each of them from any shape."""

import math
from functools import lru_cache

from glyphfx.atlas.bake_key import BakeKey, Inner, Part
from glyphfx.atlas.key_set import KeySet
from glyphfx.atlas.program import Grid, Program, ProgramWriter, Window
from glyphfx.atlas.sampler import REACH, Sampler
from glyphfx.atlas.shape import Traits
from glyphfx.geometry import Point

TEXELS_PER_SIGMA = 2.5
"""A blur is stored no finer; bilinear sampling is then within 2 levels."""
_WIDEST_BAND = 128  # texels: the work grows with its square, and an edge that far out is smooth
_FINE_SIZE = 80  # pixels per em, up to which the gaps and creases of outlines and solids need finer texels
_COARSE_SIZE, _COARSE_GROW = 360, 8  # pixels, from which an enlarged round outline needs half the texels
_FAINT = 2  # levels; the tail of an effect's blur is cut below this, since much of its area lies there


@lru_cache(maxsize=256)
def program_for(keys: KeySet, traits: Traits) -> Program:
    shape = Sampler(ProgramWriter(), traits)
    for key in keys.keys:
        if key.inner:
            (_sides if key.shades_sides else _inner)(shape, key, key.inner)
        elif key.sigma or key.blur or key.pixel:
            _soft(shape, key)
        else:
            _sharp(shape, key)
    return shape.steps.finish(traits.size)


def _sharp(shape: Sampler, key: BakeKey) -> None:
    density = _density(shape, key)
    band = shape.band(density) + key.slack / shape.zoom * density
    window = shape.window(key.parts, density, border=math.ceil(band + 0.5))  # so the outermost texels are 0
    shape.steps.store(shape.distance(key, window, band).scaled(127.5 / band, 127.5), 2 * band / density)


def _density(shape: Sampler, key: BakeKey) -> float:
    """Texels per pixel. Thin strokes and gaps need several, or both their edges fall between two texels."""
    if key.pixel:
        return 1
    size, grow = shape.size * shape.zoom, key.parts[0].grow * shape.zoom
    if grow > _WIDEST_BAND and key.hollow is None:
        return shape.zoom * max(1 / 4, _WIDEST_BAND / grow)
    if size >= 48 and max(0 if key.inner else key.sigma, key.blur) * shape.zoom >= 3:
        return shape.zoom  # a wide blur hides them
    if size >= _COARSE_SIZE and shape.zoom > 2.001 and _is_rounded(key, _COARSE_GROW / shape.zoom):
        return shape.zoom / 2
    if size > _FINE_SIZE and all(part.sweep or part.grow * shape.zoom >= REACH for part in key.parts):
        return shape.zoom  # no stroke is thin
    fineness = 4 if size < 24 else 2 if size <= 96 else 1
    while fineness > 1 and _extent(key) * shape.zoom * fineness > _WIDEST_BAND:
        fineness //= 2  # a huge layer would cost more on small text than on large
    return shape.zoom * fineness


def _is_rounded(key: BakeKey, radius: float) -> bool:
    """Whether no part of it juts out more sharply than a circle."""
    return (
        key.hollow is None
        and not key.inner
        and all(p.grow >= radius and not p.miter_limit for p in key.parts)
    )


@lru_cache(maxsize=256)
def _extent(key: BakeKey) -> float:
    """Pixels that baking looks beyond a shape. A shift counts for less, since it leaves strokes thin."""
    grow = max(max(part.grow, 0) for part in key.parts)
    shift = max(max(abs(part.dx), abs(part.dy)) for part in key.parts)
    shift += max(part.sweep.length if part.sweep else 0 for part in key.parts)
    bevel = math.hypot(key.inner.x, key.inner.y) if key.inner and key.inner.kind == "bevel" else 0
    return grow + key.tail + key.blur + bevel + shift / 4


def _coarseness(shape: Sampler, sigma: float, density: float) -> int:
    """How many texels each way a blur lets become one."""
    texels, per_pixel = sigma * density, round(density / shape.zoom)
    return 1 if shape.pixel else max(1, int(texels / TEXELS_PER_SIGMA), min(per_pixel, int(texels)))


def _soft(shape: Sampler, key: BakeKey) -> None:
    steps, density, sigma = shape.steps, _density(shape, key), math.hypot(key.sigma, key.blur)
    coarseness, strength = _coarseness(shape, sigma, density), key.strength
    # Averaging blocks and sampling bilinearly both blur a little, so the Gaussian does that much less.
    spent, coarse = 1 / 24 if coarseness <= round(density / shape.zoom) else 1 / 4, density / coarseness
    window = shape.window(key.parts, coarse, border=1, fringe=key.fringe)
    if not sigma:
        steps.store(shape.coverage(key, window).scaled(255 * strength), least=1)
        return
    values = steps.mean(shape.share(key, shape.sharp_window(key.parts, density)), coarseness)
    if key.blur and strength > 1:  # a strong glow saturates first
        glow = steps.blurred(values, key.sigma * coarse, shape.window(key.parts, coarse, 1, key.tail))
        values, sigma, strength = glow.scaled(strength).clipped(0, 1), key.blur, 1
    values = steps.blurred(values, math.sqrt(max(0, (sigma * coarse) ** 2 - spent)), window)
    steps.store(values.scaled(255 * strength), least=_FAINT if key.blur else 1)


def _inner(shape: Sampler, key: BakeKey, inner: Inner) -> None:
    density, face = _density(shape, key), BakeKey(key.parts, pixel=key.pixel)
    window = shape.sharp_window(key.parts, density)
    if inner.kind == "bevel":
        # Both of a bevel's layers then have one slope.
        way = math.copysign(1, inner.x or inner.y)
        shading = _bevel_slope(shape, face, (way * inner.x, way * inner.y), window).scaled(-way)
    else:
        moved = face._replace(parts=(Part(key.parts[0].grow, inner.x, inner.y),))
        lit = shape.whole.coverage(moved, shape.whole.sharp_window(moved.parts, density))
        shading = _smoothed(shape, lit, key.sigma * density, window).scaled(-1, 1)
    values = shape.steps.product(shading.scaled(key.strength).clipped(0, 1), shape.share(face, window))
    _store_shading(shape, key, values)


def _bevel_slope(shape: Sampler, face: BakeKey, light: Point, window: Window) -> Grid:
    length = math.hypot(*light)
    width = length * window.density
    wider = window._replace(border=window.border + math.ceil(width + 3)) if shape.traits.joined else window
    rise = shape.whole.distance(face, wider, width + 2).clipped(-2, width).scaled(1, 2)
    return _smoothed(shape, rise, max(0.6, width / 5), window, (light[0] / length, light[1] / length))


def _smoothed(shape: Sampler, grid: Grid, sigma: float, window: Window, along: Point | None = None) -> Grid:
    """A blur, or its slope along a direction. A wide one is worked out on a coarser grid."""
    steps, factor = shape.steps, 1 if shape.pixel else max(1, int(sigma / TEXELS_PER_SIGMA))
    coarse = window
    if factor > 1:
        grid, coarse = steps.mean(grid, factor), window.coarser(factor)
        sigma = math.sqrt((sigma / factor) ** 2 - (7 / 12 if along else 1 / 4))
    if along is None:
        return steps.enlarged(steps.blurred(grid, sigma, coarse), factor, window)
    slope = steps.slope(steps.blurred(grid, sigma, coarse._replace(pad=(1, 1, 1, 1))), along, coarse)
    return steps.enlarged(slope, factor, window).scaled(1 / factor)


def _sides(shape: Sampler, key: BakeKey, light: Inner) -> None:
    """The share of a solid's coverage that is in shade. A pixel style has two tones."""
    solid = shape.coverage(key, shape.sharp_window(key.parts, _density(shape, key)))
    darkness = shape.whole.darkness(key, solid, (light.x, light.y))
    if key.pixel:
        darkness = shape.steps.floor(darkness.scaled(1, 0.499))
    _store_shading(shape, key, shape.steps.product(darkness, solid))


def _store_shading(shape: Sampler, key: BakeKey, values: Grid) -> None:
    steps, density = shape.steps, values.window.density
    if key.blur:
        coarseness = _coarseness(shape, key.blur, density)
        window = shape.window(key.parts, density / coarseness, border=1, fringe=key.fringe)
        values = steps.blurred(steps.mean(values, coarseness), key.blur * window.density, window)
    elif not shape.pixel and (fine := round(density / shape.zoom)) > 1:
        # To the screen's pixels, so that its edge matches the face's.
        values = steps.blurred(values, 0.25 * fine, values.window)
    steps.store(values.scaled(255), least=1)
