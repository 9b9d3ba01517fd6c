"""Has batching make a text's quads once, at rest, and puts them in the store."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from glyphfx.animation.vertex_columns import StillParts
from glyphfx.backends.gl.store import ResidentStore
from glyphfx.backends.gl.textures import Textures
from glyphfx.batching.builder import builder, with_draw_list
from glyphfx.batching.frame import scissor_table
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.recording import Recording
from glyphfx.native.library import kernels
from glyphfx.native.memory import Block, BlockList
from glyphfx.native.record import Table, ordered_packer, packer
from glyphfx.native.records.draw_list import DrawList
from glyphfx.native.records.frame import CHANNELS, Draw, DrawOptions, Frame, ViewTransform
from glyphfx.native.records.gl import MATTE_TEXELS, GLQuad, GLTable
from glyphfx.native.records.resident import QUAD_TEXELS, TEXEL, TEXT_TEXELS, StoredText

_pack_draw = ordered_packer(Draw, "scale_x", "scale_y", "opacity", "clip", "options")
_pack_options = packer(DrawOptions)
_DETAIL_TEXELS = GLQuad.dtype.itemsize // TEXEL
_UNSNAPPED = Block(bytearray(bytes(ViewTransform(
    x=0, x_x=1, x_y=0, y=0, y_x=0, y_y=1, w=1, w_x=0, w_y=0, half_width=0, half_height=0, least_w=1
))))  # fmt: skip
"""Under a view transform, batching snaps no quad."""


class Variant(NamedTuple):
    """A batch with the fields for one step of scale, and with all its characters blurred or swapped alike."""

    batch: GlyphBatch
    level: int
    still: StillParts | None = None
    blur: float = 0
    swap: int = 0


def add_variants(
    store: ResidentStore, textures: Textures, variants: Sequence[Variant], detailed: bool
) -> list[StoredText] | None:
    """None if the textures have no room. Cells need them `detailed`, and planes do not."""
    if not variants:
        return []
    recording = Recording(batches=[each.batch for each in variants])
    frame, added, fitted = _frame_of(variants, recording), Table(StoredText, len(variants)), False

    def add(draw_list: DrawList) -> None:
        nonlocal fitted
        texels = (QUAD_TEXELS + detailed * _DETAIL_TEXELS) * draw_list.quad_count
        store.make_room(texels + TEXT_TEXELS * len(variants) + MATTE_TEXELS * draw_list.matte_count)
        tables = store.tables
        table = GLTable(texels=tables.texels, room=tables.room, rounds=None, patch_starts=None)  # type: ignore[arg-type]
        while not fitted:
            table.used = tables.used
            fitted = kernels.add_texts(
                frame, draw_list, textures.places_for(builder.atlas), table, detailed, added.bytes
            )
            if not (fitted or textures.add_lacking(builder.atlas)):
                return
        tables.used = table.used

    with_draw_list(recording, add, even_empty=True, frame=frame)
    return added.rows(len(variants)) if fitted else None


def _frame_of(variants: Sequence[Variant], recording: Recording) -> Frame:
    draws, options, posed = bytearray(), bytearray(), list[Variant]()
    for number, each in enumerate(variants):
        draws += _pack_draw(1, 1, 1, -1, number)
        pose, sprites = (len(posed), each.still.sprites) if each.still else (-1, 0)
        options += _pack_options(zoom=2 ** (each.level / 2), pose=pose, sprites=sprites)
        posed += [each] if each.still else []
    return Frame(
        draws=memoryview(draws), draw_count=len(variants), batches=BlockList(recording.batches),
        options=memoryview(options), scissors=scissor_table(*recording.scissors), view_transform=_UNSNAPPED,
        **_poses_of(posed) if posed else {},
    )  # fmt: skip


def _poses_of(variants: list[Variant]) -> dict[str, Any]:
    """As the fields of a `Frame`."""
    stills = [each.still for each in variants if each.still]
    counts, channels = (
        [len(each.corners) for each in stills],
        np.concatenate([each.channels for each in stills]),
    )
    channels[:, CHANNELS["blur"]] = np.repeat([each.blur for each in variants], counts)
    channels[:, CHANNELS["swap"]] = np.repeat([each.swap for each in variants], counts)
    return {
        "pose_starts": np.cumsum([0, *counts], dtype=np.int64),
        "corners": np.concatenate([each.corners for each in stills]),
        "opacities": np.ones(len(channels), np.float32),
        "channels": channels,
        "mattes": np.concatenate([each.mattes for each in stills]),
    }
