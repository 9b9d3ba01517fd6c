"""Which of a resident text's quads can reach each cell of its grid."""

from glyphfx.native.record import I32, Pointer
from glyphfx.native.records.cells import Cell
from glyphfx.native.records.draw_list import Bounds
from kernels.language.functions import kernel


@kernel
def bin_entries(
    entries: Pointer[I32], spans: Pointer[Bounds], count: int,
    cells: Pointer[Cell], columns: int, rows: int, listed: Pointer[I32],
) -> int:  # fmt: skip
    """A span has its first and last cell. The cells start as zeros. Returns how many have entries."""
    for number in range(count):
        for row in range(spans[number].top, spans[number].bottom + 1):
            for column in range(spans[number].left, spans[number].right + 1):
                cells[row * columns + column].count += 1
    stop = 0
    for index in range(columns * rows):
        stop += cells[index].count
        cells[index].first = stop
    for number in range(count - 1, -1, -1):
        for row in range(spans[number].top, spans[number].bottom + 1):
            for column in range(spans[number].left, spans[number].right + 1):
                cell = cells[row * columns + column]
                cell.first -= 1
                listed[cell.first] = entries[number]
    kept = 0
    for index in range(columns * rows):
        cell, out = cells[index], cells[kept]
        out.column, out.row, out.first, out.count = index % columns, index // columns, cell.first, cell.count
        kept += cell.count > 0
    return kept
