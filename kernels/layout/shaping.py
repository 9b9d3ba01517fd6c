"""Glyphs are matched to characters, and each character gets a width."""

from typing import NamedTuple

from glyphfx.native.records.layout import HAS_INK, NO_INK, NO_WIDTH, ShapedItem, Shaping
from kernels.language.functions import inline, kernel
from kernels.language.records import struct


@struct
class _Stream(NamedTuple):
    """One item's glyphs."""

    item: ShapedItem
    first_glyph: int
    first_number: int


@struct
class _Cluster(NamedTuple):
    """Some glyphs of a stream, and the characters that they stand for."""

    glyph: int
    glyph_stop: int
    first: int
    stop: int


@kernel
def match_glyphs(text: Shaping) -> None:
    first = first_glyph = first_number = 0
    for number in range(text.item_count):
        item = text.items[number]
        stream, glyph = _Stream(item, first_glyph, first_number), 0
        while glyph < item.glyph_count:
            cluster = _cluster_at(text, stream, glyph, first)
            _add_cluster(text, stream, cluster)
            glyph, first = cluster.glyph_stop, cluster.stop
        first, first_glyph = item.stop, first_glyph + item.glyph_count
        first_number += item.glyph_count * (4 if item.has_offsets else 2)


@inline
def _number(text: Shaping, stream: _Stream, column: int, glyph: int) -> float:
    return text.numbers[stream.first_number + column * stream.item.glyph_count + glyph]


@inline
def _cluster_at(text: Shaping, stream: _Stream, glyph: int, first: int) -> _Cluster:
    """It ends at the first glyph that belongs to a later character."""
    for after in range(glyph + 1, stream.item.glyph_count):
        stop = _char_at(text, stream.item.base + int(_number(text, stream, 0, after)), first)
        if stop > first:
            return _Cluster(glyph, after, first, stop)
    return _Cluster(glyph, stream.item.glyph_count, first, stream.item.stop)


@inline
def _char_at(text: Shaping, offset: int, earliest: int) -> int:
    if not text.offsets:
        return offset
    while text.offsets[earliest + 1] <= offset:
        earliest += 1
    return earliest


@inline
def _add_cluster(text: Shaping, stream: _Stream, cluster: _Cluster) -> None:
    item, flags, count = stream.item, text.flags[cluster.first], cluster.stop - cluster.first
    unit = 0.0 if flags & NO_WIDTH else item.unit  # fonts give line breaks and the like their missing glyph
    total = 0.0
    for glyph in range(cluster.glyph, cluster.glyph_stop):
        total += _number(text, stream, 1, glyph) * unit
    for char in range(cluster.first, cluster.stop):
        fixed = item.pitch > 0 and not text.flags[char] & NO_WIDTH
        text.widths[char], text.clusters[char] = item.pitch if fixed else total / count, cluster.first
    text.has_ligatures |= count > 1
    slack, passed = (text.widths[cluster.first] - total / count) * count / 2, 0.0
    for glyph in range(cluster.glyph, cluster.glyph_stop if flags & HAS_INK else 0):
        advance = _number(text, stream, 1, glyph) * unit
        _keep(text, stream, cluster, glyph, slack + (total - passed - advance if item.rtl else passed))
        passed += advance


@inline
def _keep(text: Shaping, stream: _Stream, cluster: _Cluster, glyph: int, pen: float) -> None:
    if text.glyphs[stream.first_glyph + glyph].colored == NO_INK:
        return
    text.glyphs[text.kept] = text.glyphs[stream.first_glyph + glyph]
    row, item = text.glyphs[text.kept], stream.item
    row.x, row.size, row.source, row.char = pen, item.size, item.source, cluster.stop - 1
    if item.has_offsets:
        row.x += _number(text, stream, 2, glyph) * item.unit
        row.y -= _number(text, stream, 3, glyph) * item.unit
    text.anchors[text.kept] = cluster.stop - 1 if item.rtl else cluster.first
    text.kept += 1
