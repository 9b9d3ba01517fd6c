"""Stores a text that planes cannot hold: its variants, and a grid of cells over them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial, reduce
from itertools import product
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.vertex_code import VertexCode, vertex_code
from glyphfx.animation.vertex_columns import still_parts
from glyphfx.backends.gl.binning import Bins, bin_quads
from glyphfx.backends.gl.store import ResidentStore
from glyphfx.backends.gl.textures import Textures
from glyphfx.backends.gl.variants import Variant, add_variants
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.limits import FRAME_SHAPES
from glyphfx.native.record import packer
from glyphfx.native.records.animation import Op
from glyphfx.native.records.cells import GRID_TEXELS, Grid
from glyphfx.native.records.draw_list import SMALLEST_FIELD
from glyphfx.native.records.glyph_batch import STAND_INS
from glyphfx.native.records.resident import (
    IN_FLIGHT,
    MOST_LEVELS,
    QUAD_TEXELS,
    TEXEL,
    TEXT_TEXELS,
    UNPOSED,
    Need,
    ResidentQuad,
    StoredText,
)

_pack_grid = packer(Grid)
_MOVES = Op.SHIFT, Op.WARP, Op.RAISE
_FIRST_BLUR = -2  # the faintest that is baked at a scale of 1
_MOST_FIELDS = 850
"""A text's first draw waits for all its variants to be baked. So many small fields take about a frame."""
_MOST_AT_ONCE = 2 * _MOST_FIELDS  # for all the texts that are new in one flush
_SMALL_FIELD = 9000  # texels, which take as long to bake as a field takes besides
_QUADS_PER_FIELD = 60  # that are stored in that time


class _Plan(NamedTuple):
    need: Need
    batch: GlyphBatch
    code: VertexCode | None
    levels: range
    blurs: range
    swaps: int
    variants: list[Variant]
    order: list[int]
    """The variants in the order of the `Grid`. Some serve for two steps of scale."""
    fields: float
    """As `_fields` counts them; or 0 where streaming would bake about as many."""


def add_grids(store: ResidentStore, textures: Textures, needs: Sequence[tuple[Need, GlyphBatch]]) -> bool:
    """False if the textures have no room."""
    plans = _cut_to_fit([_plan(need, batch) for need, batch in needs], store)
    variants = [each for plan in plans for each in plan.variants]
    if (texts := add_variants(store, textures, variants, detailed=True)) is None:
        return False
    for plan in plans:
        own, texts = texts[: len(plan.variants)], texts[len(plan.variants) :]
        grid = store.add(_grid(store, plan, own) if own and _are_alike(own) else b"")
        spans = [grid, (own[0].at, sum([each.texels for each in own]))] if grid[0] else []
        store.enter(plan.need.key, grid[0] or store.no_grid, spans, [plan.batch])
    return True


def _cut_to_fit(plans: list[_Plan], store: ResidentStore) -> list[_Plan]:
    """Those past what one flush should store or bake lose their variants. Texts of one look share fields."""
    room, fields_left = min(store.budget // QUAD_TEXELS, FRAME_SHAPES.most // 2), float(_MOST_AT_ONCE)
    kept, baked = [], defaultdict[object, set[int]](set)
    for plan in plans:
        batch, ids = plan.batch, plan.batch.glyph_ids
        quads = len(plan.variants) * len(batch.layout.glyphs) * batch.plan.pass_count
        shared = baked[batch.plan, batch.font_size, plan.levels, plan.blurs, plan.swaps]
        fields = plan.fields * len(ids - shared) / len(ids)
        if 0 < quads <= room and fields <= fields_left:
            room, fields_left = room - quads, fields_left - fields
            shared |= ids
        else:
            plan = plan._replace(variants=[])
        kept.append(plan)
    return kept


def _plan(need: Need, batch: GlyphBatch) -> _Plan:
    """It has no variants if they would take too long to bake."""
    animation, glyphs = batch.animation if need.state != UNPOSED else None, batch.layout.glyphs
    code = vertex_code(animation.program) if animation else None
    still = still_parts(code, animation, need.state == IN_FLIGHT) if animation and code else None
    last, sigma = need.level + need.count - 1, still.most_blur / 2 if still else 0
    blurs = range(_FIRST_BLUR - last, round(2 * math.log2(sigma)) + 1) if sigma > 0 else range(0)
    swaps = STAND_INS if still and still.swaps and batch.layout.stand_ins is not None else 0
    extent = float(glyphs["size"].max()) + batch.plan.reach + 4 * sigma
    levels = range(min(max(need.level, -2 * math.ceil(math.log2(extent / SMALLEST_FIELD))), last), last + 1)
    halves = not glyphs["colored"].any()  # on the way down, letters are baked only at every other step
    wanted = list(product(
        [level + (halves and level < 0 and level % 2) for level in levels],
        [0.0, *(2 * 2 ** (blur / 2) for blur in blurs)],
        range(swaps + 1),
    ))  # fmt: skip
    numbers = {each: number for number, each in enumerate(dict.fromkeys(wanted))}
    variants = [Variant(batch, level, still, blur, swap) for level, blur, swap in numbers]
    fields = _fields(variants, extent) if need.state == IN_FLIGHT or len(variants) > MOST_LEVELS else 0
    order = [*map(numbers.__getitem__, wanted)]
    if fields > _MOST_FIELDS:
        variants, fields = [], 0
    return _Plan(need, batch, code, levels, blurs, swaps, variants, order, fields)


def _fields(variants: list[Variant], extent: float) -> float:
    """How many small ones they are worth, roughly. The first swap stands for the baking of all."""
    batch, total = variants[0].batch, 0.0
    glyphs, stand_ins = batch.layout.glyphs, batch.layout.stand_ins
    counts = len(batch.glyph_ids), 0 if stand_ins is None else len({*stand_ins["id"].tolist()})
    for _, level, _, _, swap in variants:
        baked = counts[swap] * (1 + extent**2 * 2**level / _SMALL_FIELD) if swap < 2 else 0
        total += baked + len(glyphs) / _QUADS_PER_FIELD
    return total * batch.plan.pass_count


def _are_alike(texts: list[StoredText]) -> bool:
    return all(each.at and each.quad_count == texts[0].quad_count > 0 for each in texts)


def _grid(store: ResidentStore, plan: _Plan, texts: list[StoredText]) -> bytes:
    """It is empty if it would have too many cells."""
    need, code, count = plan.need, plan.code, texts[0].quad_count
    outputs = set() if not code else code.outputs if need.state == IN_FLIGHT else code.running
    quads = store.rows(ResidentQuad, texts[-1].at + TEXT_TEXELS, count)
    if not (bins := _bins(plan.batch, quads, need.margin, outputs)):
        return b""
    places = _in_texels(np.array([texts[each].at + TEXT_TEXELS for each in plan.order], np.int32))
    header = _pack_grid(
        left=bins.ink.left, top=bins.ink.top, side=bins.side, ink=bins.ink,
        features=reduce(or_, [each.features for each in texts]),
        cells=GRID_TEXELS + len(places) // TEXEL, cell_count=len(bins.cells),
        quad_count=count, pose_count=count + len(plan.batch.layout.chars) * (Op.FLY in outputs),
        first_level=plan.levels.start, level_count=len(plan.levels), in_flight=need.state == IN_FLIGHT,
        first_blur=plan.blurs.start, blur_count=len(plan.blurs), swap_count=plan.swaps,
    )  # fmt: skip
    return header + places + bins.cells.tobytes() + _in_texels(bins.entries)


def _bins(batch: GlyphBatch, quads: NDArray[np.void], margin: float, outputs: set[Op]) -> Bins | None:
    animation, lifts = batch.animation, Op.FLY in outputs
    if not (animation and outputs and (animation.is_generic or not outputs.isdisjoint(_MOVES))):
        x, y, ink = quads["x"] + quads["dx"], quads["y"] + quads["dy"], quads["ink"]
        boxes = np.array([x + ink["left"], y + ink["top"], x + ink["right"], y + ink["bottom"]], float).T
        return bin_quads(quads, boxes, margin, lifts)
    boxes = batch.reach.boxes[quads["char"]]
    key = margin, lifts, boxes.tobytes(), *(quads[name].tobytes() for name in ("char", "plane", "flags"))
    make = partial(bin_quads, quads, boxes, margin, lifts)
    return animation.timed.derived(key, make) if animation.is_generic else make()


def _in_texels(words: NDArray[np.int32]) -> bytes:
    return words.tobytes() + bytes(-words.nbytes % TEXEL)
