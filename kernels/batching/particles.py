"""A batch's one shape gets a quad for each particle."""

from glyphfx.native.records.draw_list import DrawList
from glyphfx.native.records.frame import Frame, Particle
from glyphfx.native.records.glyph_batch import FACE, UNITES
from kernels.atlas.index import mix
from kernels.batching.paints import Coloring, coloring_of, is_solid, paint_quad
from kernels.batching.placing import PlacedDraw, about_particle, place_particle
from kernels.batching.quad_cache import copy_quad, keep_quad, key_in_family, slot_for
from kernels.batching.quads import LayeredShape, make_quad, next_quad
from kernels.language.functions import inline, outlined

_LEAST_RUN = 32  # particles; with fewer, too few lie at the same place within a pixel


@outlined
def add_particles(frame: Frame, draw: PlacedDraw, item: LayeredShape, out: DrawList) -> bool:
    """From the last, which lies on top. True where a face has a translucent paint."""
    if not item.layer.bake_key or out.dropped + out.atlas.miss_count > out.most_shapes:
        return False
    coloring, least = coloring_of(frame, draw, item, out.atlas), draw.options.first_particle
    stop = least + draw.options.particle_count
    while stop > least:
        first = stop - 1
        while first > least and _alike(frame.particles[first - 1], frame.particles[stop - 1]):
            first -= 1
        if stop - first >= _LEAST_RUN and is_solid(coloring) and not frame.view_transform:
            _add_run(frame, draw, item, coloring, first, stop, out, True)
        else:  # with this as a constant, each way gets a loop of its own
            _add_run(frame, draw, item, coloring, first, stop, out, False)
        stop = first
    return coloring.translucent and item.flags & FACE != 0


@inline
def _alike(one: Particle, other: Particle) -> bool:
    return one.scale == other.scale and one.angle == other.angle


@inline
def _add_run(
    frame: Frame, draw: PlacedDraw, item: LayeredShape, coloring: Coloring, first: int, stop: int,
    out: DrawList, copies: bool,
) -> None:  # fmt: skip
    """These particles are alike, so upright ones can copy each other's quads."""
    about = about_particle(draw, item.layer, item.shape, frame.particles[first])
    family = mix(mix(mix(mix(item.key, item.layer.adjustment), out.atlas.frame), draw.number), first)
    for number in range(stop - 1, first - 1, -1):
        if not frame.particles[number].color >> 24:
            continue
        placed, quad = place_particle(draw, about, frame.particles[number]), next_quad(out)
        key = key_in_family(draw, family, placed.transform)
        if copies and key.key and slot_for(out.quad_cache, key).key == key.key:
            space = copy_quad(slot_for(out.quad_cache, key), key, draw.scissor, quad)
        else:
            space = make_quad(out.atlas, frame.view_transform, draw, item, placed, False, quad)
            if copies and key.key and space.shows and quad.key:
                keep_quad(slot_for(out.quad_cache, key), key, space, quad)
        if space.shows:
            quad.mattes, quad.origin, quad.unites = 0, 0, item.flags & UNITES != 0
            out.quad_count += paint_quad(out, draw, item, placed, space, coloring, quad)
