"""Items go through HarfBuzz. Its glyphs stay in serial form, which a kernel reads far sooner than Python."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import msgspec
import uharfbuzz as hb

from glyphfx.errors import StyleError
from glyphfx.fonts.face import Face
from glyphfx.fonts.installed import BUNDLED
from glyphfx.fonts.metrics import Metrics
from glyphfx.fonts.sprite import SpriteSource
from glyphfx.layout.inks import glyph_limit
from glyphfx.layout.itemizing import Item
from glyphfx.layout.language import subtags
from glyphfx.layout.runs import Features, ShapingAttrs
from glyphfx.layout.segmentation import Graphemes
from glyphfx.markup import casing
from glyphfx.native.record import packer
from glyphfx.native.records.layout import UPRIGHT, ItemFont, ShapedItem
from glyphfx.style.image_cache import image_cache

SMALL_CAPITAL = 0.76
_INVISIBLE_GLYPH = 0xFFFF  # no font has this glyph; without one, HarfBuzz may delete invisible characters
_CONTEXT = 5  # code points on each side, from which letters know whether they join
# In other scripts, "liga" holds ligatures that a reader needs.
_OPTIONAL_LIGATURES = ("Latn", "Grek", "Cyrl", "Armn", "Geor", "Hani", "Hang")
_AS_TEXT, _BY_NUMBER = hb.BufferSerializeFormat.TEXT, hb.BufferSerializeFlags.NO_GLYPH_NAMES
_CLUSTER = re.compile(r"(?<==)\d+")
# The binding serialises in time that grows with the square of the glyphs, so a long item is shaped in parts.
LONG_ITEM, _PART, _MOST_SERIALIZED = 3000, 1000, 16_000

_pack_item = packer(ShapedItem)
_idle: list[hb.Buffer] = []
"""A call takes one out, so that no two threads share it."""


class Shaped(msgspec.Struct, gc=False):
    items: bytearray
    """`ShapedItem` rows."""
    stream: bytes
    glyph_count: int
    sources: dict[Face | SpriteSource, int]


def shape(items: Sequence[Item], graphemes: Graphemes) -> Shaped:
    sources: dict[Face | SpriteSource, int] = {}
    table, streams, total = bytearray(), [], 0
    for item in items:
        shaper = _shaper(item.attrs, item.source, item.script, item.rtl, item.synthetic_caps)
        stream, count, base = shaper.shape(graphemes, item.first, item.stop)
        table += _pack_item(
            first=item.first, stop=item.stop, glyph_count=count, base=base,
            source=sources.setdefault(item.source, len(sources)), font=shaper.font_row,
        )  # fmt: skip
        streams.append(stream)
        total += count
    return Shaped(table, "".join(streams).encode(), total, sources)


def in_parts(item: Item, graphemes: Graphemes) -> list[Item]:
    """A long item, divided only where HarfBuzz says that its glyphs stay the same."""
    if item.stop - item.first <= LONG_ITEM or item.synthetic_caps or isinstance(item.source, SpriteSource):
        return [item]
    shaper = _shaper(item.attrs, item.source, item.script, item.rtl, False)
    buffer, base = shaper.shape_in_context(item.source, graphemes, item.first, item.stop)
    infos, starts = buffer.glyph_infos[:: -1 if item.rtl else 1], [item.first]
    for block in range(_PART, len(infos), _PART):
        for info in infos[block : block + _PART]:
            index = graphemes.at(base + info.cluster)
            whole = index > starts[-1] and graphemes.offsets[index] == base + info.cluster
            if whole and not info.flags & hb.GlyphFlags.UNSAFE_TO_BREAK:
                starts.append(index)
                break
    spans = pairwise([*starts, item.stop])
    return [msgspec.structs.replace(item, first=first, stop=stop) for first, stop in spans]


class _Shaper:
    """All that the items of one font, script and direction share."""

    def __init__(
        self, attrs: ShapingAttrs, source: Face | SpriteSource, script: str, rtl: bool, synthetic_caps: bool
    ) -> None:
        self._source, self._script, self._synthetic_caps = source, script, synthetic_caps
        self._direction, self._language = (
            "ttb" if attrs.orientation == UPRIGHT else "rtl" if rtl else "ltr",
            attrs.language,
        )
        self._tag = "-".join(subtags(attrs.language))
        self.font = _item_font(attrs, source, rtl, SMALL_CAPITAL if synthetic_caps else 1)
        self.font_row: Any = bytes(self.font)
        if isinstance(source, Face):
            smallcaps = attrs.smallcaps and not synthetic_caps
            self._features = _features(attrs.features, source, script, smallcaps, attrs.pitch > 0)

    def shape(self, graphemes: Graphemes, first: int, stop: int) -> tuple[str, int, int]:
        """The glyphs from left to right, their number, and the offset that their clusters count from."""
        face = self._source
        if isinstance(face, SpriteSource):
            starts = graphemes.offsets[first:stop][:: -1 if self.font.rtl else 1]
            return f"[{'|'.join([f'0={offset}+1' for offset in starts])}]", stop - first, 0
        if not self._synthetic_caps:
            buffer, base = self.shape_in_context(face, graphemes, first, stop)
            count = len(buffer)
            return _serialized(buffer, face, count), count, base
        start, end = graphemes.offsets[first], graphemes.offsets[stop]
        base = max(start - _CONTEXT, 0)
        capitals = casing.capitals(graphemes.text[base : end + _CONTEXT], self._language)
        capitals = capitals[start - base : end - base]
        origins = [str(offset) for offset, capital in enumerate(capitals) for _ in capital]  # "ß" has two
        count = len(buffer := self._shaped(face, "".join(capitals), 0, len(origins)))
        stream = _CLUSTER.sub(lambda cluster: origins[int(cluster[0])], _serialized(buffer, face, count))
        return stream, count, start

    def shape_in_context(self, face: Face, graphemes: Graphemes, first: int, stop: int) -> tuple[Any, int]:
        """HarfBuzz's buffer, and the offset that its clusters count from."""
        start, end = graphemes.offsets[first], graphemes.offsets[stop]
        base = start - _CONTEXT if start > _CONTEXT else 0
        text = graphemes.text[base : end + _CONTEXT]
        text = text.translate(face.blanks) if face.blanks else text
        return self._shaped(face, text, start - base, end - start), base

    def _shaped(self, face: Face, text: str, start: int, length: int) -> Any:
        try:
            buffer = _idle.pop()
        except IndexError:
            buffer = hb.Buffer()
            buffer.invisible_glyph = _INVISIBLE_GLYPH
        buffer.add_str(text, start, length)
        buffer.direction, buffer.script, buffer.language = self._direction, self._script, self._tag
        hb.shape(face.hb, buffer, self._features)
        return buffer


def _serialized(buffer: Any, face: Face, count: int) -> str:
    """The buffer is then free for the next item."""
    if count > _MOST_SERIALIZED:  # there was nowhere to divide it
        pairs = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        glyphs = (
            f"{a.codepoint}={a.cluster}@{b.x_offset},{b.y_offset}+{b.x_advance},{b.y_advance}"
            for a, b in pairs
        )
        return f"[{'|'.join(glyphs)}]"
    stream: str = buffer.serialize(face.hb, _AS_TEXT, _BY_NUMBER) if count else ""
    buffer.clear_contents()
    _idle.append(buffer)
    return stream


_shaper = image_cache(256)(_Shaper)


def _item_font(attrs: ShapingAttrs, source: Face | SpriteSource, rtl: bool, scale: float) -> ItemFont:
    primary, size = attrs.stack.primary, attrs.size
    fit = attrs.stack.fit(source if isinstance(source, Face) else primary)
    glyph_size = size * (fit.scale * scale)
    if isinstance(source, Face):
        glyph_size = source.nearest_size(glyph_size)
        widened = source.missing_advance > source.hb.get_glyph_h_advance(0)
        unit, missing_advance = source.unit, source.missing_advance * widened
    else:
        unit, missing_advance = source.advance, 0
        fit = fit if attrs.orientation else fit._replace(metrics=source.line_metrics(fit.metrics))
    both = fit.metrics, primary.metrics  # a fallback can only add
    if attrs.orientation:
        least = source.ink(0)[2] if isinstance(source, SpriteSource) else 0
        both = _centered(fit.metrics, least), _centered(primary.metrics, 0)
    return ItemFont(
        size=size,
        glyph_size=glyph_size,
        unit=glyph_size * unit,
        missing_advance=0 if attrs.orientation >= UPRIGHT else missing_advance,
        pitch=attrs.pitch,
        spacing=attrs.spacing,
        ascent=both[0].ascent,
        descent=both[0].descent,
        above=max(each.ascent + each.line_gap / 2 for each in both) * size + max(attrs.rise, 0),
        below=max(each.descent + each.line_gap / 2 for each in both) * size + max(-attrs.rise, 0),
        rise=attrs.rise + attrs.lift,
        glyph_limit=glyph_limit(source),
        rtl=rtl,
        orientation=attrs.orientation,
        central=round(primary.central * size / (glyph_size * unit)) if attrs.orientation and unit else 0,
    )


def _centered(metrics: Metrics, least: float) -> Metrics:
    """A column is as wide as a line is high, and its baseline runs down its middle."""
    half = max((metrics.ascent + metrics.descent) / 2, least)
    return metrics._replace(ascent=half, descent=half)


@image_cache(128)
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
