"""Finding things in the atlas, and putting them there."""

from glyphfx.native.memory import LANES
from glyphfx.native.record import Pointer
from glyphfx.native.records.atlas import FIELD_END, AtlasTables, Field, Slot
from kernels.language.functions import inline, kernel, routine
from kernels.language.lanes import load_f32, store_channels, u8
from kernels.language.memory import Address, fill


@inline
def mix(key: int, more: int) -> int:
    """A key that also depends on `more`."""
    key = (key ^ more) * -0x61C8864680B583EB
    return key ^ ((key >> 32) & 0xFFFFFFFF)


@inline
def find(table: Pointer[Slot], size: int, key: int) -> Slot:
    """The key's slot in a hash table, or the free one where it belongs."""
    at = key & (size - 1)
    while table[at].key != key and table[at].key != 0:
        at = (at + 1) & (size - 1)
    return table[at]


@inline
def look_up(atlas: AtlasTables, key: int) -> int:
    """A row of the atlas, or -1."""
    slot = find(atlas.index, atlas.index_size, key)
    if not slot.key:
        return -1
    atlas.fields[slot.value].last_used = atlas.frame
    return slot.value


@routine
def add_miss(
    atlas: AtlasTables,
    key: int,
    draw: int,
    shape: int,
    wanted: int,
    zoom: float,
    grow: float,
    current: int,
    blur: float,
) -> None:
    if atlas.miss_count < atlas.miss_room:
        miss = atlas.misses[atlas.miss_count]
        miss.key, miss.draw, miss.shape, miss.wanted, miss.zoom = key, draw, shape, wanted, zoom
        miss.grow, miss.current, miss.blur = grow, current, blur
    atlas.miss_count += 1


@kernel
def index_fields(index: Pointer[Slot], size: int, fields: Pointer[Field], first: int, stop: int) -> None:
    for row in range(first, stop):
        slot = find(index, size, fields[row].key)
        slot.key, slot.value = fields[row].key, row


@kernel
def store_field(
    values: Address, width: int, height: int, gain: float, bias: float, texels: Address, offset: int
) -> None:
    """Writes `values * gain + bias` as bytes, each beside the one below it."""
    out = texels + offset
    fill(out + 2 * width * height, FIELD_END, 0)
    for x in range(0, width, LANES):
        below = u8(0)
        for y in range(height - 1, -1, -1):
            here = u8(min(max(load_f32(values + 4 * (y * width + x)) * gain + (bias + 0.5), 0), 255))
            store_channels(out + 2 * (y * width + x), (here, below))
            below = here
