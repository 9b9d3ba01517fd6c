"""Items go through HarfBuzz and become glyphs, and every character gets a width."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from glyphfx.errors import StyleError
from glyphfx.fonts.face import Face
from glyphfx.fonts.installed import BUNDLED
from glyphfx.fonts.sprite import Sprite
from glyphfx.layout.columns import Column, Floats, Indices, is_zero, spread
from glyphfx.layout.itemizing import Features, Item
from glyphfx.layout.language import subtags
from glyphfx.layout.layout import GLYPH
from glyphfx.layout.segmentation import (
    INK,
    INVISIBLE,
    NEWLINE,
    SOFT_HYPHEN,
    SPACE,
    TAB,
    ZERO_SPACE,
    Graphemes,
)
from glyphfx.markup import casing
from glyphfx.native.record import packer
from glyphfx.native.records.glyph_batch import Glyph
from glyphfx.style.image_cache import image_cache

WIDTHLESS = NEWLINE + TAB + INVISIBLE + ZERO_SPACE + SOFT_HYPHEN

NO_INK = -1
"""Marks a glyph with nothing to draw in the `colored` column, until such glyphs are dropped."""

_INVISIBLE_GLYPH = 0xFFFF  # no font has this glyph; without one, HarfBuzz may delete invisible characters
_CONTEXT = 5  # code points on each side, from which letters know whether they join
# In other scripts, "liga" holds ligatures that a reader needs.
_OPTIONAL_LIGATURES = ("Latn", "Grek", "Cyrl", "Armn", "Geor", "Hani", "Hang")


class Shaped(NamedTuple):
    widths: Floats
    """Each character's width. Characters that a ligature joins share its width evenly."""
    clusters: Indices | None
    """The first character of the ligature that each is in; None where each stands alone."""
    glyphs: NDArray[np.void]
    """The glyphs that have ink. `x` and `y` are from the left end of their anchor's baseline."""
    anchors: Indices
    """For each glyph, the leftmost character of its cluster."""
    sources: dict[Face | Sprite, int]


class _GlyphStream(NamedTuple):
    """Every glyph, in reading order and in pixels."""

    rows: NDArray[np.void]
    firsts: Indices
    """The first character of each glyph's cluster."""
    advances: Floats
    xs: Column
    rtl: Column


def shape(items: Sequence[Item], graphemes: Graphemes, language: str | None) -> Shaped:
    sources: dict[Face | Sprite, int] = {}
    rows, firsts, advances, xs, rtl = stream = _shape_items(items, graphemes, language, sources)
    count = len(graphemes.heads)
    if graphemes.kinds.strip(INK + SPACE):  # fonts give line breaks and the like their missing glyph
        advances[graphemes.of_kinds(WIDTHLESS)[firsts]] = 0

    widths, clusters, anchors, lasts = advances, None, firsts, firsts
    if firsts.tobytes() != np.arange(count).tobytes():
        widths, clusters, lasts, within = _clusters(stream, count)
        anchors, xs = np.where(rtl, lasts, firsts), xs + within
    if any([item.attrs.pitch for item in items]):  # noqa: C419 (a list is quicker for so few)
        widths, slack = _monospace(widths, items, graphemes)
        xs = xs + slack[firsts] * (lasts - firsts + 1) / 2

    rows["char"] = lasts
    if not is_zero(xs):
        rows["x"] = xs
    inked = rows["colored"] != NO_INK
    if graphemes.kinds.strip(INK):
        inked &= graphemes.of_kinds(INK)[firsts]
    if len(kept := inked.nonzero()[0]) < len(rows):
        rows, anchors = rows.take(kept), anchors[kept]
    return Shaped(widths, clusters, rows, anchors, sources)


def _shape_items(
    items: Sequence[Item], graphemes: Graphemes, language: str | None, sources: dict[Face | Sprite, int]
) -> _GlyphStream:
    data = bytearray()
    clusters: list[int] = []
    advances: list[float] = []
    xs: list[float] = []
    ys: list[float] = []
    per_item = []
    for item in items:
        glyphs = shape_item(item, graphemes, language)
        data += b"".join(map(glyph_rows(item.source).__getitem__, glyphs.ids))
        clusters += glyphs.clusters
        advances += glyphs.advances
        xs += glyphs.xs
        ys += glyphs.ys
        size = item.attrs.size * item.scale
        source = sources.setdefault(item.source, len(sources))
        per_item.append((len(glyphs.ids), glyphs.base, size, size * glyphs.unit, source, item.rtl))
    counts, bases, sizes, units, numbers, rtl = zip(*per_item, strict=True)

    rows, unit = np.frombuffer(data, GLYPH), spread(units, counts)
    rows["size"] = spread(sizes, counts)
    if len(sources) > 1:
        rows["source"] = spread(numbers, counts)
    if any(ys):
        rows["y"] = np.array(ys) * -unit
    firsts = np.array(clusters, np.intp)
    if len(items) > 1:
        firsts += spread(bases, counts)
    if not graphemes.plain:
        firsts = np.searchsorted(graphemes.offsets, firsts, "right") - 1
    offsets = np.array(xs) * unit if any(xs) else 0.0
    return _GlyphStream(
        rows, firsts, np.fromiter(advances, float, len(advances)) * unit, offsets, spread(rtl, counts)
    )


def _clusters(stream: _GlyphStream, count: int) -> tuple[Floats, Indices | None, Indices, Floats]:
    """Match glyphs to characters where they are not one to one.

    Gives each character's width and cluster, and each glyph's last character and pen within its cluster.
    """
    firsts, advances = stream.firsts, stream.advances
    totals = np.bincount(firsts, advances, count)
    begins = np.zeros(count, np.intp)
    begins[firsts] = firsts
    clusters = np.maximum.accumulate(begins)
    sizes = np.bincount(clusters, minlength=count)
    passed = advances.cumsum() - (totals.cumsum() - totals)[firsts]
    within = np.where(stream.rtl, totals[firsts] - passed, passed - advances)
    widths = totals[clusters] / sizes[clusters]
    return widths, None if sizes.all() else clusters, firsts + sizes[firsts] - 1, within


def _monospace(widths: Floats, items: Sequence[Item], graphemes: Graphemes) -> tuple[Floats, Floats]:
    """The widths under `<mspace>`, and how much each has grown."""
    pitch = spread([item.attrs.pitch for item in items], [item.stop - item.first for item in items])
    fixed = np.where((pitch > 0) & ~graphemes.of_kinds(WIDTHLESS), pitch, widths)
    return fixed, fixed - widths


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
