"""The table's parts, in order."""

from glyphfx.native.records import gl
from glyphfx.native.records.draw_list import BOX, DrawList, PackedClip
from glyphfx.native.records.gl import BARE_QUAD, GROUP_TEXELS, TEXEL, GLTable
from kernels.gl.patches import add_patches
from kernels.gl.quads import LARGEST_QUAD, add_quad
from kernels.gl.table import as_clips, as_groups, texel
from kernels.gl.tiles import add_tiles
from kernels.language.functions import inline, kernel
from kernels.language.memory import fill

_CLIP_TEXELS = PackedClip.dtype.itemsize // TEXEL


@kernel
def pack_table(draw_list: DrawList, table: GLTable) -> bool:
    """False where it ran out of room."""
    groups, clips = as_groups(texel(table, BARE_QUAD)), BARE_QUAD + GROUP_TEXELS * draw_list.group_count
    table.used, table.features = clips + _CLIP_TEXELS * draw_list.clip_count, 0
    if table.used + LARGEST_QUAD * draw_list.clip_count > table.room:
        return False
    fill(texel(table, 0), BARE_QUAD * TEXEL, 0)
    for index in range(draw_list.clip_count):
        _add_clip(draw_list, index, table, clips)
    for index in range(draw_list.group_count):
        group, out = draw_list.groups[index], groups[index]
        out.left, out.top, out.right, out.bottom = group.left, group.top, group.right, group.bottom
        out.opacity, out.clip = group.opacity, _clip_texel(group.clip, clips)
        if not add_tiles(draw_list, group, table, out):
            return False
    table.patches = table.used
    for index in range(draw_list.group_count):  # noqa: SIM110 (Numba has no generator expressions)
        if not add_patches(table, groups[index]):
            return False
    return True


@inline
def _clip_texel(clip: int, first: int) -> int:
    return first + _CLIP_TEXELS * clip if clip >= 0 else 0


@inline
def _add_clip(draw_list: DrawList, index: int, table: GLTable, first: int) -> None:
    """It is the draw list's, with its parent and its quad given in texels."""
    clip, clips = draw_list.clips[index], as_clips(texel(table, first))
    clips[index] = clip
    clips[index].parent = _clip_texel(clip.parent, first)
    clips[index].quad = add_quad(draw_list, draw_list.quads[clip.quad], 0, table) if clip.quad >= 0 else 0
    table.features |= (gl.BOXED if clip.kind == BOX else gl.MASKED) | (gl.ROUNDED if clip.radius > 0 else 0)
