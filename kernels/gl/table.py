"""Reaching the records in the table."""

from glyphfx.native.records.draw_list import Distortion, MatteInstance, PackedClip
from glyphfx.native.records.gl import TEXEL, Flash, GLGroup, GLQuad, GLTable, Link
from kernels.language.functions import inline
from kernels.language.memory import Address
from kernels.language.records import pointer_to

as_groups, as_clips, as_mattes = pointer_to(GLGroup), pointer_to(PackedClip), pointer_to(MatteInstance)
as_quads, as_links, as_flashes = pointer_to(GLQuad), pointer_to(Link), pointer_to(Flash)
as_distortions = pointer_to(Distortion)


@inline
def texel(table: GLTable, number: int) -> Address:
    return table.texels.address + number * TEXEL
