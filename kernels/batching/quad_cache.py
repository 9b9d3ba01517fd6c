"""In a large frame, most quads are an earlier one shifted by whole pixels, and can be copied."""

from typing import NamedTuple

from glyphfx.native.record import Pointer
from glyphfx.native.records.draw_list import PHASES, QUAD_CACHE_SLOTS, Bounds, CachedQuad, Quad
from glyphfx.native.records.glyph_batch import SIZE_STEPS
from kernels.atlas.index import mix
from kernels.batching.placing import PlacedDraw, nearest
from kernels.batching.quads import LayeredShape, QuadSpace, place_bounds, with_phases
from kernels.geometry import Transform
from kernels.language.functions import inline, routine
from kernels.language.records import address_of, pointer_to, struct

_FAR = 1e8  # pixels; a pen's must fit in 32 bits
_as_quads = pointer_to(Quad)


@struct
class QuadKey(NamedTuple):
    key: int
    """Equal for quads that differ only by whole pixels; or 0."""
    x: int
    """The pixel that its pen lies in."""
    y: int


@inline
def quad_key(draw: PlacedDraw, item: LayeredShape, place: Transform, frame_number: int) -> QuadKey:
    """For a shape that has only moved."""
    key = mix(item.key, frame_number + item.layer.adjustment)  # rows of the atlas last only for a frame
    return key_in_family(draw, mix(key, int(item.shape.size * SIZE_STEPS)), place)


@inline
def key_in_family(draw: PlacedDraw, family: int, place: Transform) -> QuadKey:
    """`family` is a digest of all that decides a quad but its place."""
    if not abs(place.x) + abs(place.y) < _FAR:
        return QuadKey(0, 0, 0)
    x, y = int(nearest(place.x * PHASES)), int(nearest(place.y * PHASES))
    return QuadKey(family ^ with_phases(0, x, y), draw.origin_x + x // PHASES, draw.origin_y + y // PHASES)


@inline
def slot_for(cache: Pointer[CachedQuad], key: QuadKey) -> CachedQuad:
    return cache[key.key & (QUAD_CACHE_SLOTS - 1)]


@inline
def copy_quad(cached: CachedQuad, key: QuadKey, scissor: Bounds, quad: Quad) -> QuadSpace:
    """Does the work of `make_quad`."""
    old, x, y = cached.quad, key.x - cached.x, key.y - cached.y
    _as_quads(address_of(quad))[0] = old
    shows = place_bounds(quad, old.left + x, old.top + y, old.right + x, old.bottom + y, scissor)
    return QuadSpace(shows, Transform(1, 0, 0, 1, 0, 0), 1, cached.corner_x, cached.corner_y, 1, 1)


@routine
def keep_quad(cached: CachedQuad, key: QuadKey, space: QuadSpace, quad: Quad) -> None:
    cached.key, cached.x, cached.y = key.key, key.x, key.y
    cached.corner_x, cached.corner_y, cached.quad = space.corner_x, space.corner_y, quad
