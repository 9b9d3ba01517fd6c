"""Items go through HarfBuzz and become glyphs, and every character gets a width."""

import re
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb

from glyphfx.errors import StyleError
from glyphfx.fonts.face import Face
from glyphfx.fonts.installed import BUNDLED
from glyphfx.fonts.sprite import Sprite
from glyphfx.layout.columns import Floats, Indices
from glyphfx.layout.itemizing import Features, Item
from glyphfx.layout.language import subtags
from glyphfx.layout.layout import GLYPH
from glyphfx.layout.segmentation import (
    Graphemes,
)
from glyphfx.markup import casing
from glyphfx.native.library import kernels
from glyphfx.native.record import packer
from glyphfx.native.records.glyph_batch import Glyph
from glyphfx.native.records.layout import NO_INK, ShapedItem, Shaping
from glyphfx.style.image_cache import image_cache

_INVISIBLE_GLYPH = 0xFFFF  # no font has this glyph; without one, HarfBuzz may delete invisible characters
_CONTEXT = 5  # code points on each side, from which letters know whether they join
# In other scripts, "liga" holds ligatures that a reader needs.
_OPTIONAL_LIGATURES = ("Latn", "Grek", "Cyrl", "Armn", "Geor", "Hani", "Hang")


class Shaped(NamedTuple):
    widths: Floats
    """Each character's width. Characters that a ligature joins share its width evenly."""
    clusters: Indices | None
    """The first character of the ligature that each is in; None where each stands alone."""
    glyphs: memoryview
    """`Glyph` rows of those that have ink. `x` and `y` are from the left end of their anchor's baseline."""
    anchors: memoryview
    """For each glyph, the leftmost character of its cluster."""
    sources: dict[Face | Sprite, int]


_pack_item = packer(ShapedItem)


def shape(items: Sequence[Item], graphemes: Graphemes, flags: memoryview, language: str | None) -> Shaped:
    sources: dict[Face | Sprite, int] = {}
    shaped_items, rows, numbers = bytearray(), bytearray(), array("d")
    for item in items:
        glyphs, size = shape_item(item, graphemes, language), item.attrs.size * item.scale
        has_offsets = any(glyphs.xs) or any(glyphs.ys)
        rows += b"".join(map(glyph_rows(item.source).__getitem__, glyphs.ids))
        numbers.fromlist(glyphs.clusters + glyphs.advances)
        if has_offsets:
            numbers.fromlist(glyphs.xs + glyphs.ys)
        shaped_items += _pack_item(
            stop=item.stop, glyph_count=len(glyphs.ids), base=glyphs.base, size=size, unit=size * glyphs.unit,
            pitch=item.attrs.pitch, source=sources.setdefault(item.source, len(sources)), rtl=item.rtl,
            has_offsets=has_offsets,
        )  # fmt: skip
    count, anchors = len(flags), memoryview(bytearray(len(rows) // GLYPH.itemsize * 8))
    widths, clusters = np.zeros(count), memoryview(bytearray(count * 8))
    text = Shaping(
        items=memoryview(shaped_items), item_count=len(items), numbers=memoryview(numbers), flags=flags,
        offsets=graphemes.offset_table, glyphs=memoryview(rows),
        anchors=anchors, widths=widths, clusters=clusters,
    )  # fmt: skip
    kernels.match_glyphs(text)
    ligatures = np.frombuffer(clusters, np.int64) if text.has_ligatures else None
    return Shaped(widths, ligatures, memoryview(rows)[: text.kept * GLYPH.itemsize], anchors, sources)


class Glyphs(NamedTuple):
    """One item's glyphs, in reading order. Lengths are in the font's units, and y runs up."""

    ids: list[int]
    clusters: list[int]
    """Add `base` for each glyph's offset in the text."""
    base: int
    advances: list[float]
    xs: list[float]
    ys: list[float]
    unit: float
    """Em per unit."""


def shape_item(item: Item, graphemes: Graphemes, language: str | None) -> Glyphs:
    face, start, end = item.source, graphemes.offsets[item.first], graphemes.offsets[item.stop]
    if isinstance(face, Sprite):
        count = item.stop - item.first
        starts = list(graphemes.offsets[item.first : item.stop])
        return Glyphs([0] * count, starts, 0, [face.ink(0)[2]] * count, [0] * count, [0] * count, 1.0)

    buffer = hb.Buffer()
    base = max(start - _CONTEXT, 0)
    text = graphemes.text[base : end + _CONTEXT]
    if item.synthetic_caps:
        capitals = casing.capitals(text, language)[start - base : end - base]
        base = 0
        buffer.add_str("".join(capitals))
    else:
        buffer.add_str(text.translate(face.blanks) if face.blanks else text, start - base, end - start)
    buffer.direction = "rtl" if item.rtl else "ltr"
    buffer.script = item.script
    buffer.language = _tag(language)
    buffer.invisible_glyph = _INVISIBLE_GLYPH
    attrs = item.attrs
    smallcaps, mono = attrs.smallcaps and not item.synthetic_caps, attrs.pitch > 0
    hb.shape(face.hb, buffer, _features(attrs.features, face, item.script, smallcaps, mono))

    infos, positions = buffer.glyph_infos, buffer.glyph_positions or []
    if item.rtl:
        infos.reverse()
        positions.reverse()
    clusters = [info.cluster for info in infos]
    if item.synthetic_caps:  # "ß" has two capitals
        origins = [offset for offset, capital in enumerate(capitals, start) for _ in capital]
        clusters = [origins[cluster] for cluster in clusters]
    ids, advances = [info.codepoint for info in infos], [position.x_advance for position in positions]
    if face.missing_advance > face.hb.get_glyph_h_advance(0):
        advances = [own if glyph else face.missing_advance for glyph, own in zip(ids, advances, strict=True)]
    return Glyphs(
        ids,
        clusters,
        base,
        advances,
        [position.x_offset for position in positions],
        [position.y_offset for position in positions],
        face.unit,
    )


_pack_glyph = packer(Glyph)


class GlyphRows(dict[int, bytes]):
    """Each glyph of a source as the bytes of a `GLYPH` row, with its id and ink filled in."""

    def __init__(self, source: Face | Sprite) -> None:
        self.source = source

    def __missing__(self, glyph: int) -> bytes:
        ink = glyph != _INVISIBLE_GLYPH and self.source.ink(glyph)
        left, top, right, bottom, colored = ink or (0, 0, 0, 0, NO_INK)
        row = _pack_glyph(left=left, top=top, right=right, bottom=bottom, id=glyph, colored=colored)
        return self.setdefault(glyph, row)


glyph_rows = image_cache(128)(GlyphRows)


@lru_cache(maxsize=64)
def _tag(language: str | None) -> str:
    return "-".join(subtags(language))


@lru_cache(maxsize=128)
def _features(chosen: Features, face: Face, script: str, smallcaps: bool, mono: bool) -> dict[str, int]:
    for tag, value in chosen:
        if not (re.fullmatch("[0-9A-Za-z]{1,4}", tag) and 0 <= value <= 0xFFFF):
            raise StyleError(f"Style.features: {tag!r}: {value} is not an OpenType feature such as 'tnum': 1")
    features: dict[str, int] = {}
    if script in _OPTIONAL_LIGATURES and not face.has_color:  # so that letters type and move one by one
        features |= {"liga": 0, "clig": 0}
    if face.path.parent == BUNDLED:  # Inter would draw "3x4" as "3×4" and "a->b" with an arrow
        features["calt"] = 0
    if smallcaps:
        features["smcp"] = 1
    if mono:
        features["kern"] = 0
    return features | dict(chosen)
