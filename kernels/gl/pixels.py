"""What the CPU back end has drawn becomes patches that carry their pixels."""

from glyphfx.native.record import U8, Pointer
from glyphfx.native.records.cpu import PixelBuffer
from glyphfx.native.records.draw_list import DrawList
from glyphfx.native.records.gl import CELL, CELL_BITS, GROUP_TEXELS, GLGroup, GLTable
from glyphfx.native.records.resident import TEXEL
from kernels.batching.groups import quads_of
from kernels.gl.table import as_groups, texel
from kernels.gl.tiles import edges, tiles_under
from kernels.language.functions import inline, kernel
from kernels.language.memory import Address, copy, fill
from kernels.language.records import as_u32

_PIXEL = 4  # bytes


@kernel
def pack_pixels(draw_list: DrawList, picture: PixelBuffer, marks: Pointer[U8], table: GLTable) -> None:
    """Moves the ink of each cell into the table, which leaves the picture clear.

    The picture is whole cells. `marks` has a 0 for each, and the table has room for all.
    """
    columns = picture.pitch // (_PIXEL * CELL)
    used = GROUP_TEXELS * _mark_cells(draw_list, marks, columns) * (TEXEL // _PIXEL)
    table.patches = table.patch_count = 0
    for line in range(draw_list.top >> CELL_BITS, (draw_list.bottom + CELL - 1) >> CELL_BITS):
        for column in range(columns):
            if not marks[line * columns + column]:
                continue
            marks[line * columns + column], patch = 0, as_groups(texel(table, 0))[table.patch_count]
            if _set_bounds(picture, CELL * column, CELL * line, patch):
                used, table.patch_count = _move_pixels(picture, patch, table, used), table.patch_count + 1
    table.used = -(-used * _PIXEL // TEXEL)


@inline
def _mark_cells(draw_list: DrawList, marks: Pointer[U8], columns: int) -> int:
    """Those that quads reach. Returns how many."""
    count = 0
    for number in range(draw_list.group_count):
        group = draw_list.groups[number]
        first = (group.top >> CELL_BITS) * columns + (group.left >> CELL_BITS)
        for index in range(*quads_of(draw_list, group)):
            left, top, right, bottom = tiles_under(draw_list.quads[index], edges(group), CELL_BITS)
            for line in range(top, bottom):
                for cell in range(first + line * columns + left, first + line * columns + right):
                    count, marks[cell] = count + 1 - marks[cell], 1
    return count


@inline
def _pixel_at(picture: PixelBuffer, x: int, y: int) -> Address:
    return picture.pixels.address + y * picture.pitch + x * _PIXEL


@inline
def _set_bounds(picture: PixelBuffer, left: int, top: int, patch: GLGroup) -> bool:
    """To the ink in a cell. False if it has none."""
    first, stop, inked = top + CELL, top, 0
    for y in range(top, top + CELL):
        row, in_row = as_u32(_pixel_at(picture, left, y)), 0
        for x in range(CELL):
            in_row |= int(row[x] != 0) << x
        if in_row:
            first, stop, inked = min(first, y), y + 1, inked | in_row
    if not inked:
        return False
    patch.left, patch.top, patch.right, patch.bottom = left, first, left + CELL, stop
    while not inked >> patch.left - left & 1:
        patch.left += 1
    while not inked >> patch.right - left - 1:
        patch.right -= 1
    return True


@inline
def _move_pixels(picture: PixelBuffer, patch: GLGroup, table: GLTable, used: int) -> int:
    """`used` and the result count pixels from the table's start."""
    width = patch.right - patch.left
    patch.tiles, patch.columns, patch.shift, patch.opacity, patch.clip = used, width, 0, 255, 0
    for y in range(patch.top, patch.bottom):
        copy(texel(table, 0) + used * _PIXEL, _pixel_at(picture, patch.left, y), width * _PIXEL)
        fill(_pixel_at(picture, patch.left, y), width * _PIXEL, 0)
        used += width
    return used
