"""Lays square cells over a resident text, and lists the quads that can reach each."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.native.library import kernels
from glyphfx.native.records.cells import ENTRY_QUAD, RESERVES, Cell
from glyphfx.native.records.draw_list import PASS_NUMBERS
from glyphfx.native.records.resident import BOUNDING, OVER_BOUNDING, Extents

_MOST_CELLS = 1 << 18
_CELLS_ACROSS = 4  # a usual quad
_LEAST_SIDE = 2  # margins, which is about 8 px


class Bins(NamedTuple):
    ink: Extents
    side: float
    cells: NDArray[np.int32]
    entries: NDArray[np.int32]


def bin_quads(quads: NDArray[np.void], boxes: NDArray[np.float64], margin: float, lifts: bool) -> Bins | None:
    """`boxes` has all that each `ResidentQuad` can cover. None where that takes too many cells."""
    boxes = np.add(boxes, (-margin, -margin, margin, margin))
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
    usual = math.sqrt((boxes[:, 2:] - boxes[:, :2]).prod(axis=1).sum() / len(boxes))
    side = max(_LEAST_SIDE * margin, usual / _CELLS_ACROSS)
    if not ((right - left) / side + 1) * ((bottom - top) / side + 1) < _MOST_CELLS:
        return None
    entries = _entries(quads, lifts)
    spans = ((boxes[entries // ENTRY_QUAD] - (left, top, left, top)) / side).astype(np.int32)
    return Bins(Extents(left=left, top=top, right=right, bottom=bottom), side, *_binned(entries, spans))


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
