"""Added light that needs no multiplying, as most sparks do, is summed as interleaved bytes.

That is exact, so it gives what the planes would. A quad's sprite is its mask as rows
of red, green and blue, padded with zeros to whole chunks.
"""

from glyphfx.native.memory import LANES
from glyphfx.native.record import Pointer
from glyphfx.native.records.cpu import BandEntry
from glyphfx.native.records.draw_list import ADDITIVE, WHITE, DrawList, Group, Quad
from kernels.cpu.area import Area
from kernels.cpu.blend import Columns, Surface, add_bytes, pixel_at
from kernels.language.functions import inline, outlined
from kernels.language.lanes import (
    CHUNK,
    add_chunk,
    any_set,
    load_3_channels,
    load_u8,
    store_channels,
)
from kernels.language.memory import Address, fill, prefetch

_LINES = 4  # of the processor's cache, to prefetch for each sprite


@inline
def adds_plainly(draw_list: DrawList, group: Group) -> bool:
    added = draw_list.passes[group.first].flags & ADDITIVE != 0 and group.stop == group.first + 1
    return added and group.clip < 0 and group.opacity == 255 and not group.flash


@inline
def is_untinted(quad: Quad) -> bool:
    return quad.color == WHITE and quad.opacity == 255 and quad.paint < 0 and not quad.mattes


@inline
def sprite_pitch(width: int) -> int:
    return (3 * width + CHUNK - 1) & -CHUNK


@inline
def store_sprite(mask: Address, planes: int, width: int, height: int, out: Address) -> None:
    """It can write three vectors past the end."""
    step, pitch = width * height if planes > 1 else 0, sprite_pitch(width)
    for y in range(height):
        for x in range(0, width, LANES):
            at = mask + y * width + x
            colors = load_u8(at + step), load_u8(at + 2 * step), load_u8(at + 3 * step)
            store_channels(out + y * pitch + 3 * x, colors)
        fill(out + y * pitch + 3 * width, pitch - 3 * width, 0)


@inline
def _light(area: Area) -> tuple[Address, int]:
    """The start and pitch of the sums, which lie over the planes. A chunk can reach past either side."""
    return area.planes + CHUNK, 3 * area.pitch + CHUNK


@outlined
def sum_sprites(entries: Pointer[BandEntry], first: int, stop: int, area: Area, target: Surface) -> None:
    (light, pitch), x, y = _light(area), 0, 0
    fill(light, pitch * area.height, 0)
    for entry in range(first, stop):
        _add_sprite(entries[entry], area, light, pitch)
        if y < area.height:  # memory is slow, so asking for the target's pixels is spread over this work
            for line in range(_LINES):
                prefetch(pixel_at(target, area.left + x + line * LANES, area.top + y))
            x, y = (x + _LINES * LANES, y) if x + _LINES * LANES < area.width else (0, y + 1)


@inline
def _add_sprite(entry: BandEntry, area: Area, light: Address, pitch: int) -> None:
    top, bottom = max(entry.top, area.top), min(entry.bottom, area.top + area.height)
    left, row = 3 * (entry.left - area.left), sprite_pitch(entry.right - entry.left)
    for x in range(max(-left, 0) & -CHUNK, min(row, 3 * area.width - left), CHUNK):
        source, at = entry.mask + (top - entry.top) * row + x, light + (top - area.top) * pitch + left + x
        for _ in range(bottom - top):
            add_chunk(at, source)
            source, at = source + row, at + pitch


@outlined
def add_light(area: Area, target: Surface, columns: Columns) -> None:
    """Adds some columns of the sums to the pixels."""
    if target.depth == 3:  # with these as constants, the usual cases get loops of their own
        _add_light(area, columns, 3, target.alpha, target.blue_first)
    elif target.blue_first:
        _add_light(area, columns, 4, target.alpha, True)
    else:
        _add_light(area, columns, 4, target.alpha, False)


@inline
def _add_light(area: Area, columns: Columns, depth: int, alpha: int, blue_first: bool) -> None:
    light, pitch = _light(area)
    for y in range(area.height):
        for x in range(columns.first, columns.stop, LANES):
            r, g, b = load_3_channels(light + y * pitch + 3 * x)
            if any_set(r | g | b):
                colors = (b, g, r) if blue_first else (r, g, b)
                add_bytes(columns.pixels + y * columns.pitch + x * depth, colors, depth, alpha)
