"""Which characters stand upright in a column, which lie on their sides, and which share one square."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import uharfbuzz as hb
from msgspec.structs import replace

from glyphfx.fonts.face import Face
from glyphfx.fonts.sprite import SpriteSource, upright_sprite
from glyphfx.layout.itemizing import Item
from glyphfx.layout.runs import ShapingAttrs
from glyphfx.layout.segmentation import Graphemes, LazyTranslation
from glyphfx.native.records.layout import COMBINED, SIDEWAYS, UPRIGHT
from glyphfx.style.image_cache import image_cache

# Vertical_Orientation (UAX #50) in Unicode 17: U and Tu, and then Tr. All else is R.
UPRIGHT_RANGES = """
    A7 A9 AE B1 BC-BE D7 F7 2EA-2EB 1100-11FF 1401-167F 18B0-18FF 2016 2020-2021 2030-2031 203B-203C 2042
    2047-2049 2051 2065 20DD-20E0 20E2-20E4 2100-2101 2103-2109 210F 2113-2114 2116-2117 211E-2123 2125 2127
    2129 212E 2135-213F 2145-214A 214C-214D 214F-2189 218C-218F 221E 2234-2235 2300-2307 230C-231F 2324-2328
    232B 237D-239A 23BE-23CD 23CF 23D1-23DB 23E2-2422 2424-24FF 25A0-2619 2620-2767 2776-2793 2B12-2B2F
    2B50-2B59 2B97 2BB8-2BD1 2BD3-2BEB 2BF0-2BFF 2E50-2E51 2E80-3007 3012-3013 3020-302F 3031-309F 30A1-30FB
    30FD-A4CF A960-A97F AC00-D7FF E000-FAFF FE10-FE1F FE30-FE48 FE50-FE57 FE5F-FE62 FE67-FE6F FF01-FF07
    FF0A-FF0C FF0E-FF19 FF1F-FF3A FF3C FF3E FF40-FF5A FFE0-FFE2 FFE4-FFE7 FFF0-FFF8 FFFC-FFFD 10980-1099F
    11580-115FF 11A00-11ABF 13000-1467F 16FE0-18DFF 1AFF0-1B2FF 1CEC0-1CFCF 1D000-1D1FF 1D2E0-1D37F
    1D800-1DAAF 1F000-1F7FF 1F900-1FAFF 20000-2FFFD 30000-3FFFD F0000-FFFFD 100000-10FFFD
"""
TRANSFORMED_RANGES = """
    2018-2019 201C-201D 2329-232A 3008-3011 3014-301F 3030 30A0 30FC FE59-FE5E FF08-FF09 FF1A-FF1B FF3B FF3D
    FF3F FF5B-FF60 FFE3
"""

# A character's class is "u" for upright, "t" for upright if its font has a vertical form, "0" for a digit,
# "!" for a mark that doubles, " ", "a" for the rest of a sideways phrase, and "-" for what ends one.
# A number that is to share a square becomes "c", and such marks "k". A line break is "n".
_PHRASE = re.compile("[a0!][a0! ]*+")
_COMBINES = re.compile("(0{0,2})(!{0,2}) *")
_EMOJI_FORM = re.compile("[\ufe0f\u20dd-\u20e4]")
_STRETCH = re.compile("u(?:n?u)*+|c+|k+|[^uck]+")  # one line break does not divide what is shaped together
_ORIENTATIONS = {"u": UPRIGHT, "c": COMBINED, "k": COMBINED}
_NARROWING_STEPS = 32


def orient(items: Sequence[Item], graphemes: Graphemes) -> list[Item]:
    """The items of a vertical text, divided so that each has one orientation."""
    classes, oriented = _classes(graphemes), []
    for item in items:
        if isinstance(item.source, SpriteSource):
            source = upright_sprite(item.source, item.attrs.size)
            oriented.append(replace(item, attrs=_facing(item.attrs, UPRIGHT), source=source, rtl=False))
        else:
            oriented += _divided(item, item.source, classes, graphemes.heads)
    return oriented or [replace(items[0], attrs=_facing(items[0].attrs, SIDEWAYS))]


def _divided(item: Item, face: Face, classes: str, heads: str) -> Iterator[Item]:
    first = item.first
    own = classes[first : item.stop]
    if "t" in own:
        own = re.sub("t", lambda at: "u" if _has_vertical_form(face, heads[first + at.start()]) else "-", own)
    for match in _STRETCH.finditer(own):
        start, stop = first + match.start(), first + match.end()
        way = _ORIENTATIONS.get(match[0][0], SIDEWAYS)
        source = _narrowed(face, heads[start].isdigit(), stop - start) if way == COMBINED else face
        rtl = item.rtl and way == SIDEWAYS
        yield Item(start, stop, _facing(item.attrs, way), source, item.script, rtl, item.synthetic_caps)


def _classes(graphemes: Graphemes) -> str:
    classes = graphemes.heads.translate(_CLASSES)
    if not graphemes.plain and _EMOJI_FORM.search(graphemes.text):
        clusters = zip(graphemes.clusters(0, len(classes)), classes, strict=True)
        classes = "".join(["u" if _EMOJI_FORM.search(cluster) else own for cluster, own in clusters])
    return _PHRASE.sub(_combined, classes)


def _combined(phrase: re.Match[str]) -> str:
    """One or two digits stand upright, and so does "!?", unless they are part of a longer phrase."""
    if not (short := _COMBINES.fullmatch(phrase[0])):
        return phrase[0]
    return ("c" * len(short[1]) + "k" * len(short[2])).ljust(len(phrase[0]))


def _class(char: str) -> str:
    for name, ranges in ("u", UPRIGHT_RANGES), ("t", TRANSFORMED_RANGES):
        if _pattern(ranges).match(char):
            return name
    if char.isascii() and char.isprintable():
        return "0" if char.isdigit() else "!" if char in "!?" else " " if char == " " else "a"
    return "a" if char.isalnum() else "n" if char == "\n" else "-"


@cache
def _pattern(ranges: str) -> re.Pattern[str]:
    spans = ["-".join([chr(int(code, 16)) for code in span.split("-")]) for span in ranges.split()]
    return re.compile(f"[{''.join(spans)}]")


_CLASSES = LazyTranslation(_class)


@image_cache(256)
def _facing(attrs: ShapingAttrs, orientation: int) -> ShapingAttrs:
    return replace(attrs, orientation=orientation)


@image_cache(1024)
def _has_vertical_form(face: Face, char: str) -> bool:
    buffer = hb.Buffer()
    buffer.add_str(char)
    buffer.direction, buffer.script = "ttb", "Hani"
    hb.shape(face.hb, buffer)
    return bool(buffer.glyph_infos[0].codepoint != (face.hb.get_nominal_glyph(ord(char)) or 0))


@image_cache(64)
def _narrowed(face: Face, digits: bool, count: int) -> Face:
    """So that any `count` digits, or marks, fit in an em. A pixel font keeps to its grid."""
    glyphs = [face.hb.get_nominal_glyph(ord(char)) or 0 for char in ("0123456789" if digits else "!?")]
    width = count * max(map(face.hb.get_glyph_h_advance, glyphs)) * face.unit
    if width <= 1 or face.grid_step:
        return face
    return face.stretched(max(_NARROWING_STEPS // width, 1) / _NARROWING_STEPS)
