"""Each draw by planes gets room in the scratch target, and chunks to draw its quads by."""

from glyphfx.native.records.gl import CHUNK, Chunk, GLTable
from glyphfx.native.records.resident import CLOCK_TEXELS, DRAW_TEXELS, TEXEL, Lookup, PlacedText
from kernels.gl.patches import overlaps
from kernels.gl.table import as_chunks, as_draws, texel
from kernels.language.functions import inline, routine

_CHUNKS_PER_TEXEL = TEXEL // Chunk.dtype.itemsize


@inline
def draw_texels(text: PlacedText) -> int:
    """A flash follows them."""
    return DRAW_TEXELS if text.draw.motion > 0 else DRAW_TEXELS - CLOCK_TEXELS


@inline
def add_draws(view: Lookup, table: GLTable) -> bool:
    """Planes lie on shelves, in order. A text that finds no shelf starts another round."""
    x = y = right = bottom = table.round_count = 0
    for number in range(table.draw_count if view.scratch_width else 0):
        text = view.texts[number]
        text.at, width, height = 0, text.draw.width, text.draw.height * text.planes
        if not (text.quad_count and overlaps(text, table)):
            continue
        if table.used + DRAW_TEXELS + 1 > table.room:
            return False
        if x + width > view.scratch_width:
            x, y = 0, bottom
        if y + height > view.scratch_height or not table.round_count:
            x, y, right, bottom, table.round_count = 0, 0, 0, 0, table.round_count + 1
        text.at, text.round, text.draw.plane_x, text.draw.plane_y = table.used, table.round_count - 1, x, y
        x, right, bottom = x + width, max(right, x + width), max(bottom, y + height)
        table.rounds[text.round].width, table.rounds[text.round].height = right, bottom
        as_draws(texel(table, text.at))[0] = text.draw
        table.used += draw_texels(text) + (text.flash != 0)
    return True


@inline
def add_chunks(view: Lookup, table: GLTable) -> bool:
    """It also gives each round its first patch and chunks."""
    at, rounds = table.used * _CHUNKS_PER_TEXEL, 0
    for number in range(table.draw_count if view.scratch_width else 0):
        text = view.texts[number]
        if text.at and text.round == rounds:
            begun = table.rounds[rounds]
            begun.first_patch = table.patch_starts[number] if rounds else 0
            begun.first_chunk, begun.first_cell_chunk, rounds = at, 0, rounds + 1
        at = _add_some(table, at, text, 0 if text.cell_count else text.quad_count)
    end = table.rounds[rounds]
    end.first_patch, end.first_chunk, end.first_cell_chunk = table.patch_count, at, 0
    table.pose_chunk_count = 0
    table.used = -(-(_add_cell_chunks(view, table, at) if view.pose_count else at) // _CHUNKS_PER_TEXEL)
    return table.used <= table.room


@routine
def _add_cell_chunks(view: Lookup, table: GLTable, at: int) -> int:
    table.pose_chunks, rounds = at, 0
    for number in range(table.draw_count):
        text = view.texts[number]
        at = _add_some(table, at, text, text.quad_count if text.cell_count else 0)
    table.pose_chunk_count = at - table.pose_chunks
    for number in range(table.draw_count):
        text = view.texts[number]
        if text.at and text.round == rounds:
            table.rounds[rounds].first_cell_chunk, rounds = at, rounds + 1
        at = _add_some(table, at, text, text.cell_count)
    table.rounds[rounds].first_cell_chunk = at
    return at


@inline
def _add_some(table: GLTable, at: int, text: PlacedText, count: int) -> int:
    """Those for `count` things of a draw, unless it is left out. It counts on past the table's room."""
    chunks = as_chunks(texel(table, 0))
    for first in range(0, count if text.at else 0, CHUNK):
        if at < table.room * _CHUNKS_PER_TEXEL:
            chunks[at].draw, chunks[at].last = text.at, min(first + CHUNK, count) - 1
        at += 1
    return at
