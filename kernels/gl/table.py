"""Reaching the records in a frame's table, and in the store."""

from glyphfx.native.record import I32, Pointer
from glyphfx.native.records.animation import Bytecode
from glyphfx.native.records.cells import Grid
from glyphfx.native.records.draw_list import Distortion, MatteInstance, PackedClip
from glyphfx.native.records.gl import Chunk, Flash, GLGroup, GLQuad, GLTable, Link
from glyphfx.native.records.resident import (
    TEXEL,
    TEXT_TEXELS,
    GLDraw,
    Motion,
    ResidentQuad,
    ResidentText,
    Stay,
    Store,
    StreamedQuad,
)
from glyphfx.native.records.vertex_code import Instant
from kernels.language.functions import inline
from kernels.language.memory import Address
from kernels.language.records import address_of, pointer_to

as_groups, as_clips, as_mattes = pointer_to(GLGroup), pointer_to(PackedClip), pointer_to(MatteInstance)
as_quads, as_links, as_flashes = pointer_to(GLQuad), pointer_to(Link), pointer_to(Flash)
as_distortions, as_draws, as_chunks = pointer_to(Distortion), pointer_to(GLDraw), pointer_to(Chunk)
as_texts, as_motions, as_bytecode = pointer_to(ResidentText), pointer_to(Motion), pointer_to(Bytecode)
as_streamed_quads, as_stays = pointer_to(StreamedQuad), pointer_to(Stay)
as_grids, as_instants = pointer_to(Grid), pointer_to(Instant)
as_i32, _as_resident_quads = pointer_to(I32), pointer_to(ResidentQuad)


@inline
def texel(table: GLTable, number: int) -> Address:
    return table.texels.address + number * TEXEL


@inline
def stored(store: Store, number: int) -> Address:
    return store.texels.address + number * TEXEL


@inline
def quads_after(text: ResidentText) -> Pointer[ResidentQuad]:
    return _as_resident_quads(address_of(text) + TEXT_TEXELS * TEXEL)
