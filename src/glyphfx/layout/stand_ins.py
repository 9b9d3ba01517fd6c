"""The letters that effects can swap in for a text's own. Each fits in the place of the one that it hides."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import cycle, groupby, islice
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from glyphfx.digest import digest
from glyphfx.fonts.face import Face
from glyphfx.fonts.outline import union
from glyphfx.fonts.source import Bitmap, Contours, Source
from glyphfx.layout.layout import GLYPH, Layout
from glyphfx.layout.vertical import turn_inks
from glyphfx.markup.document import Document
from glyphfx.native.records.glyph_batch import OWN_COLORS, SIZE_STEPS, STAND_INS
from glyphfx.style.image_cache import image_cache

_JOINER = "\N{ZERO WIDTH JOINER}"
_ALPHABETS = {
    "Latn": "bcdfghjklmnpqrstvwxyz",  # with no vowels, chance spells no words
    "Grek": "αβγδεζηθικλμνξοπρστυφχψω",
    "Cyrl": "абвгдежзиклмнопрстуфхцчшюя",
    "Arab": "بتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "Deva": "कखगघचछजझटठडढणतदनपफबमयरलवषसह",  # those whose headline has no gap
    "Hira": "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめも",
    "Kana": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモ",
    "Hani": "日月火水木金土山川田中天地人本文字年生空海光星夜花雨石林森音道高",
    "Hang": "가나다라마바사아자차카타파하고노도로모보소오한글별빛산강문길",
}
"""Everyday letters. Any other script takes those of a letter's own block of code points."""
_BLOCK = 128
_OVERHANG = 0.05  # em by which a stand-in may be wider than its place before it is condensed
_NARROWEST, _FEWEST = 0.8, 4  # letters that have to be condensed further serve only to make up this number
_WIDEST, _STRETCH_STEPS = 1.2, 32
_LOOSE = 0.15  # em by which a stand-in may be narrower than its place before it is widened

_Glyphs = tuple[tuple[int, float, float], ...]
"""The id and the pen of each, in em."""


class _Place(NamedTuple):
    """What a stand-in has to fit."""

    face: Face
    advance: float
    """In em."""
    before: bool
    """It joins the letter before it; and `after`, the next."""
    after: bool
    filled: bool
    """Its neighbours touch it, so it must be as wide as its place."""
    smallcaps: bool


class _Stretched(NamedTuple):
    """A source whose only shape is one letter, made narrower or wider."""

    face: Face
    glyphs: _Glyphs
    stretch: float

    @property
    def key(self) -> int:
        return digest(self.face.key, self.glyphs, self.stretch)

    def shape(self, glyph: int, size: float) -> Contours | Bitmap:
        parts = []
        for number, x, y in self.glyphs:
            part = self.face.shape(number, size)
            if isinstance(part, Bitmap):  # a bitmap font's letter stands in without its marks
                left, top, right, bottom = part.box
                return part._replace(
                    box=((left + x) * self.stretch, top + y, (right + x) * self.stretch, bottom + y)
                )
            parts.append(
                part._replace(points=(np.add(part.points, (x, y)) * (self.stretch, 1)).astype(np.float32))
            )
        return union(parts) or parts[0]


def with_stand_ins(layout: Layout, document: Document, letters: Sequence[str | None]) -> Layout:
    """`letters` has each character's: None for none, and "" for those of its own script."""
    rows = layout.glyphs.repeat(STAND_INS).reshape(-1, STAND_INS)
    sources: dict[Source, int] = {}
    glyphs = enumerate(layout.glyphs[["char", "source", "id", "colored", "annotation"]].tolist())
    rows["id"][layout.glyphs["annotation"]] = -1  # a ruby would give its base away
    for char, group in groupby(glyphs, lambda glyph: glyph[1][0]):
        cluster = {
            row: (layout.sources[source], id_)
            for row, (_, source, id_, colored, annotation) in group
            if not (annotation or colored & OWN_COLORS) and isinstance(layout.sources[source], Face)
        }
        if (given := letters[char]) is None or not cluster:
            continue
        letter = document.text[layout.chars["offset"][char]]
        ranks = {
            row: _rank(face, id_, letter) for row, (face, id_) in cluster.items() if isinstance(face, Face)
        }
        base = max(ranks, key=ranks.__getitem__)
        face, advance = cluster[base][0], ranks[base][1]
        assert isinstance(face, Face)
        if not (found := _stand_ins(letter, given, _place(layout, document, char, face, advance))):
            continue
        own, (used, table) = rows[base], found
        own["y" if own["sideways"][0] else "x"] += table["x"] * own["size"]
        for name in "left", "top", "right", "bottom", "id", "colored":
            own[name] = table[name]
        if own["sideways"][0]:
            turn_inks(own, slice(None))
        own["source"] = [len(layout.sources) + sources.setdefault(each, len(sources)) for each in used]
        for row, (_, width) in ranks.items():
            if row != base and not width:  # accents and dots go with their letter
                rows["id"][row] = -1
    rows["size"] = np.maximum(np.floor(rows["size"] * SIZE_STEPS + 0.5), 1) / SIZE_STEPS
    return layout._replace(stand_ins=rows.ravel(), sources=(*layout.sources, *sources))


def _rank(face: Face, glyph: int, letter: str) -> tuple[bool, float]:
    """Among the glyphs of one character, the letter's own comes first, and then the widest."""
    return glyph == face.hb.get_nominal_glyph(ord(letter)), face.hb.get_glyph_h_advance(glyph) * face.unit


def _place(layout: Layout, document: Document, char: int, face: Face, advance: float) -> _Place:
    units, offsets = layout.chars["unit"], layout.chars["offset"]

    def joins(first: int) -> bool:
        if not 0 <= first < len(units) - 1 or units[first] != units[first + 1]:
            return False
        one, other = document.text[offsets[first]], document.text[offsets[first + 1]]
        return _joins(face, one, before=False) and _joins(face, other, before=True)

    smallcaps = document.formats[layout.chars["run"][char]].case == "smallcaps"
    if not layout.joined:
        return _Place(face, advance, False, False, False, smallcaps)
    # A ligature belongs to its last character, and starts after the one that has the glyph before.
    earlier = layout.glyphs["char"].searchsorted(char) - 1
    before, after = earlier >= 0 and joins(int(layout.glyphs["char"][earlier])), joins(char)
    filled = units[char] != char or (char + 1 < len(units) and units[char + 1] == char)
    return _Place(face, advance, bool(before), after, bool(filled), smallcaps)


@image_cache(1024)
def _joins(face: Face, letter: str, before: bool) -> bool:
    """Whether it has a form that joins on that side."""
    return _shaped(face, letter, before, not before, False) != _shaped(face, letter, False, False, False)


@image_cache(4096)
def _shaped(face: Face, letter: str, before: bool, after: bool, smallcaps: bool) -> tuple[_Glyphs, float]:
    """A letter's glyphs and its advance. It has no glyphs if the font has no outline for it."""
    buffer, has_smallcaps = hb.Buffer(), smallcaps and face.has_feature("smcp")
    text = letter.upper()[0] if smallcaps and not has_smallcaps else letter
    buffer.add_str(_JOINER * before + text + _JOINER * after, int(before), 1)
    buffer.guess_segment_properties()
    hb.shape(face.hb, buffer, {"smcp": has_smallcaps})
    glyphs, pen = [], 0.0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or [], strict=True):
        if ink := face.ink(info.codepoint):
            if ink[4] & OWN_COLORS or not info.codepoint:
                return (), 0
            glyphs.append(
                (info.codepoint, pen + position.x_offset * face.unit, -position.y_offset * face.unit)
            )
        pen += position.x_advance * face.unit
    return tuple(glyphs), pen


def _alphabets(letter: str) -> list[str]:
    """Those of its kind, in the order to try them. Punctuation and symbols have none."""
    from fontTools.unicodedata import script

    kind, code = unicodedata.category(letter), ord(letter)
    if kind == "Nd":
        return ["".join(chr(code - unicodedata.decimal(letter) + digit) for digit in range(10))]
    if kind not in ("Lu", "Ll", "Lo"):
        return []
    everyday, first = _ALPHABETS.get(script(letter), ""), code // _BLOCK * _BLOCK
    block = (each for each in map(chr, range(first, first + _BLOCK)) if unicodedata.category(each) == kind)
    return [
        everyday.upper() if kind == "Lu" else everyday,
        "".join(each for each in block if script(each) == script(letter)),
    ]


@image_cache(1024)
def _stand_ins(letter: str, given: str, place: _Place) -> tuple[list[Source], NDArray[np.void]] | None:
    """Their sources and rows, where `x` is in em. The letters that are nearest in width come first."""
    face, advance, before, after, _, smallcaps = place
    for alphabet in [given, *_alphabets(letter)] if advance else ():
        others = [each for each in dict.fromkeys(alphabet) if each != letter or alphabet is given]
        others = [each for each in others if not before or _joins(face, each, before=True)]
        others = [each for each in others if not after or _joins(face, each, before=False)]
        # Shuffled, so that letters of one width differ in their order.
        others.sort(key=lambda each: digest(letter, each))
        shaped = [_shaped(face, each, before, after, smallcaps and letter.islower()) for each in others]
        if shaped := [(glyphs, width) for glyphs, width in shaped if glyphs and width > 0]:
            break
    else:
        return None
    shaped.sort(key=lambda each: round(abs(math.log(each[1] / advance)), 1))
    fitting = [each for each in shaped if each[1] * _NARROWEST <= advance + _OVERHANG]
    chosen = shaped if alphabet is given else fitting if len(fitting) >= _FEWEST else shaped[:_FEWEST]
    sources, rows = zip(*(_fitted(*each, place) for each in islice(cycle(chosen), STAND_INS)), strict=True)
    return list(sources), np.concatenate(rows)


def _fitted(glyphs: _Glyphs, width: float, place: _Place) -> tuple[Source, NDArray[np.void]]:
    face, stretch = place.face, min(1, (place.advance + _OVERHANG) / width)
    stretch = max(stretch, min((place.advance - _LOOSE) / width, _WIDEST))
    stretch = (
        math.ceil((place.advance / width if place.filled else stretch) * _STRETCH_STEPS) / _STRETCH_STEPS
    )
    stretch = 1 if face.grid_step else stretch  # a pixel font's letters keep to their grid
    inks = np.array([np.add((face.ink(id_) or ())[:4], (x, y, x, y)) for id_, x, y in glyphs])
    row = np.zeros(1, GLYPH)
    row["x"] = 0 if face.grid_step else (place.advance - width * stretch) / 2
    row["left"], row["top"] = inks[:, :2].min(axis=0) * (stretch, 1)
    row["right"], row["bottom"] = inks[:, 2:].max(axis=0) * (stretch, 1)
    row["colored"] = (face.ink(glyphs[0][0]) or (0,) * 5)[4]
    if stretch != 1 or glyphs != ((glyphs[0][0], 0, 0),):
        return _Stretched(face, glyphs, stretch), row
    row["id"] = glyphs[0][0]
    return face, row
