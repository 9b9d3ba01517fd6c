"""The table's parts, in order."""

from glyphfx.native.records import gl
from glyphfx.native.records.draw_list import BOX, TRANSFORMED_BOX, DrawList, Isolation, PackedClip
from glyphfx.native.records.gl import BARE_QUAD, GROUP_TEXELS, TEXEL, GLGroup, GLTable
from kernels.gl.patches import add_patches
from kernels.gl.quads import LARGEST_QUAD, add_quad
from kernels.gl.table import as_clips, as_flashes, as_groups, texel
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
        if not add_tiles(draw_list, group, table, out) or table.used == table.room:
            return False
        if group.flash:
            _add_flash(group.flash, table, out)
    table.patches = table.used
    for index in range(draw_list.group_count):
        if not add_patches(table, groups[index]):
            return False
        if table.patch_starts:
            table.patch_starts[index + 1] = (table.used - table.patches) // GROUP_TEXELS
    if table.used + GROUP_TEXELS * draw_list.isolation_count > table.room:
        return False
    for index in range(draw_list.isolation_count):
        _add_isolation(draw_list.isolations[index], table, clips)
    return True


@inline
def _add_flash(color: int, table: GLTable, group: GLGroup) -> None:
    flash = as_flashes(texel(table, table.used))[0]
    flash.color, flash.clip, group.clip = color, group.clip, -table.used
    table.used, table.features = table.used + 1, table.features | gl.FLASHED


@inline
def _add_isolation(isolation: Isolation, table: GLTable, clips: int) -> None:
    """Its patch, which has no tiles."""
    out = as_groups(texel(table, table.used))[0]
    out.left, out.top, out.right, out.bottom = (
        isolation.left,
        isolation.top,
        isolation.right,
        isolation.bottom,
    )
    out.tiles, out.columns, out.shift = 0, 0, 0
    out.opacity, out.clip = isolation.opacity, _clip_texel(isolation.clip, clips)
    table.used += GROUP_TEXELS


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
    kind = gl.BOXED if clip.kind == BOX else gl.TRANSFORMED if clip.kind == TRANSFORMED_BOX else gl.MASKED
    table.features |= kind | (gl.ROUNDED if clip.radius > 0 else 0)
