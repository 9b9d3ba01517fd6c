"""Stores a text that planes cannot hold: its variants, and which of its quads can reach each cell."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.vertex_code import VertexCode, vertex_code
from glyphfx.animation.vertex_columns import still_parts
from glyphfx.backends.gl.store import ResidentStore
from glyphfx.backends.gl.textures import Textures
from glyphfx.backends.gl.variants import Variant, add_variants
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.native.library import kernels
from glyphfx.native.record import packer
from glyphfx.native.records.animation import Op
from glyphfx.native.records.cells import ENTRY_QUAD, GRID_TEXELS, RESERVES, Cell, Grid
from glyphfx.native.records.draw_list import PASS_NUMBERS, SMALLEST_FIELD
from glyphfx.native.records.glyph_batch import STAND_INS
from glyphfx.native.records.resident import (
    BOUNDING,
    IN_FLIGHT,
    MOST_LEVELS,
    OVER_BOUNDING,
    TEXEL,
    TEXT_TEXELS,
    UNPOSED,
    Extents,
    Need,
    ResidentQuad,
    StoredText,
)

_pack_grid = packer(Grid)
_MOVES = Op.SHIFT, Op.WARP, Op.RAISE
_FIRST_BLUR = -2  # the faintest that is baked at a scale of 1
_MOST_TEXELS = 4e6
"""That a text's variants may take to bake, since its first draw waits for them all."""
_MOST_CELLS = 1 << 18
_CELLS_ACROSS = 4  # a usual quad; and a cell is at least this many margins wide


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


def add_grids(store: ResidentStore, textures: Textures, needs: Sequence[tuple[Need, GlyphBatch]]) -> bool:
    """False if the textures have no room."""
    plans = [_plan(need, batch) for need, batch in needs]
    variants = [each for plan in plans for each in plan.variants]
    if (texts := add_variants(store, textures, variants, detailed=True)) is None:
        return False
    for plan in plans:
        own, texts = texts[: len(plan.variants)], texts[len(plan.variants) :]
        data = _grid(store, plan, own) if own and _are_alike(own) else b""
        texels = len(data) // TEXEL + sum(each.texels for each in own)
        store.enter(plan.need.key, (store.add(data) if data else 0) or store.no_grid, texels, [plan.batch])
    return True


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
    if (need.state == IN_FLIGHT or len(variants) > MOST_LEVELS) and _texels(variants, extent) > _MOST_TEXELS:
        variants = []
    return _Plan(need, batch, code, levels, blurs, swaps, variants, [*map(numbers.__getitem__, wanted)])


def _texels(variants: list[Variant], extent: float) -> float:
    """Roughly. All the swaps together bake about one alphabet."""
    batch = variants[0].batch
    glyphs = len({*batch.layout.glyphs["id"].tolist()}) * batch.plan.pass_count
    return sum(glyphs * (extent * 2 ** (each.level / 2) + 16) ** 2 for each in variants if each.swap < 2)


def _are_alike(texts: list[StoredText]) -> bool:
    return all(each.at and each.quad_count == texts[0].quad_count > 0 for each in texts)


def _grid(store: ResidentStore, plan: _Plan, texts: list[StoredText]) -> bytes:
    """To be added next. It is empty if it would have too many cells."""
    need, code, count = plan.need, plan.code, texts[0].quad_count
    outputs = set() if not code else code.outputs if need.state == IN_FLIGHT else code.running
    quads = store.rows(ResidentQuad, texts[-1].at + TEXT_TEXELS, count)
    boxes = _own_boxes(quads) if outputs.isdisjoint(_MOVES) else _swept_boxes(plan.batch)[quads["char"]]
    boxes += need.margin * np.array([-1, -1, 1, 1])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
    usual = math.sqrt((boxes[:, 2:] - boxes[:, :2]).prod(axis=1).mean())
    side = max(_CELLS_ACROSS * need.margin, usual / _CELLS_ACROSS)
    if not ((right - left) / side + 1) * ((bottom - top) / side + 1) < _MOST_CELLS:
        return b""
    entries = _entries(quads, Op.FLY in outputs)
    spans = ((boxes[entries // ENTRY_QUAD] - (left, top, left, top)) // side).astype(np.int32)
    cells, listed = _binned(entries, spans)
    places = _in_texels(np.array([texts[each].at + TEXT_TEXELS for each in plan.order], np.int32))
    header = _pack_grid(
        left=left, top=top, side=side, features=np.bitwise_or.reduce([each.features for each in texts]),
        cells=store.tables.used + GRID_TEXELS + len(places) // TEXEL, cell_count=len(cells), quad_count=count,
        pose_count=count + len(plan.batch.layout.chars) * (Op.FLY in outputs),
        first_level=plan.levels.start, level_count=len(plan.levels), in_flight=need.state == IN_FLIGHT,
        first_blur=plan.blurs.start, blur_count=len(plan.blurs), swap_count=plan.swaps,
        ink=Extents(left=left, top=top, right=right, bottom=bottom),
    )  # fmt: skip
    return header + places + cells.tobytes() + _in_texels(listed)


def _own_boxes(quads: NDArray[np.void]) -> NDArray[np.float64]:
    x, y, ink = quads["x"] + quads["dx"], quads["y"] + quads["dy"], quads["ink"]
    return np.array([x + ink["left"], y + ink["top"], x + ink["right"], y + ink["bottom"]], float).T


def _swept_boxes(batch: GlyphBatch) -> NDArray[np.float64]:
    swept = batch.swept_edges.reshape(-1, len(batch.layout.chars), 4)
    return np.hstack([np.fmin.reduce(swept[..., :2]), np.fmax.reduce(swept[..., 2:])])


def _entries(quads: NDArray[np.void], lifts: bool) -> NDArray[np.int32]:
    """With lifts, a pass in front of the silhouettes has each character's after that one's own quads."""
    passes, numbers = quads["plane"], ENTRY_QUAD * np.arange(len(quads), dtype=np.int32)
    entries: NDArray[np.int32] = numbers + passes
    if not (lifts and (covered := {*passes[quads["flags"] & OVER_BOUNDING != 0].tolist()})):
        return entries
    bounding = quads["flags"] & BOUNDING != 0
    reserving = [numbers[bounding & (passes > each)] + (RESERVES + each) for each in covered]
    entries = np.concatenate([entries, *reserving])
    in_turn = np.zeros(PASS_NUMBERS, np.int32)
    in_turn[[*covered]] = 1
    passes = entries % PASS_NUMBERS
    return entries[np.lexsort((-quads["char"][entries // ENTRY_QUAD] * in_turn[passes], passes))]


def _binned(
    entries: NDArray[np.int32], spans: NDArray[np.int32]
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The cells that are not empty, and their entries. `spans` has each one's first and last cell."""
    columns, rows = (spans[:, 2:].max(axis=0) + 1).tolist()
    cells = np.zeros((columns * rows, len(Cell.kinds)), np.int32)
    listed = np.empty((spans[:, 2:] - spans[:, :2] + 1).prod(axis=1).sum(), np.int32)
    return cells[: kernels.bin_entries(entries, spans, len(entries), cells, columns, rows, listed)], listed


def _in_texels(words: NDArray[np.int32]) -> bytes:
    return words.tobytes() + bytes(-words.nbytes % TEXEL)
