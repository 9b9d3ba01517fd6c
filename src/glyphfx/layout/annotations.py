"""Ruby and emphasis marks, as far as they shape lines. They are laid out as the lines of a second text."""

import re
import unicodedata
from bisect import bisect_right
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.fonts.sprite import SpriteSource
from glyphfx.layout.columns import Floats
from glyphfx.layout.fitting import Fit, Overflow
from glyphfx.layout.itemizing import Item
from glyphfx.layout.prepared import Prepared
from glyphfx.layout.segmentation import CJK, HANGING, INK
from glyphfx.markup.document import Document, Format
from glyphfx.native.record import packer
from glyphfx.native.records.layout import COMBINED, EXPANDS, MAY_BREAK, SHRINK, Ruby
from glyphfx.style.image_cache import image_cache
from glyphfx.style.style import Style

_SIZE = 0.5  # of its base's
_CLEARANCE = 0.15  # em between an annotation and the line before, so that it is plain which it belongs to
_LETTER_GAP = 0.3  # em of a ruby, between two in letters such as pinyin's
# What a ruby may overhang: kana, and the blank halves of punctuation.
_KANA = "\u3000\u3041-\u309f\u30a1-\u30ff\u31f0-\u31ff、。，．…‥」』）】〕〉》"
_UNDER_START, _UNDER_END = re.compile(f"[{_KANA}]"), re.compile(f"[{_KANA}「『（【〔〈《]")
_MARKED_PUNCTUATION = "#%&@§¶‰‱＃％＆＠〽"  # CSS counts these as symbols
_pack_ruby = packer(Ruby)


class Base(NamedTuple):
    """The characters that one annotation stands beside."""

    first: int
    stop: int
    text: str
    format: Format
    """The annotation's."""


class AnnotatedFit(Fit):
    """`bases` has those of the rubies, and then of the marks. Each has a line of `annotations`."""

    def __init__(
        self, text: Prepared, width: float | None, height: float | None, overflow: Overflow, lines: Fit | None
    ) -> None:
        self.text = text
        self._rubies, marks = _ruby_bases(text), _mark_bases(text)
        self.bases, self.ruby_count = self._rubies + marks, len(self._rubies)
        self._unscaled = self._fit_annotations(1)
        self._marked = {base.first for base in marks}
        self.item_tops: Floats = np.array([_top(item) for item in text.items])
        """How far each item reaches toward an annotation from its baseline, in em."""
        self.spreads = [bool(_spreading().fullmatch(base.text)) for base in self.bases]
        """Whether each annotation's characters may be set apart."""
        for first, stop, _, _ in self._rubies:
            for index in range(first, stop - 1):
                text.flags[index] &= ~EXPANDS
        super().__init__(text, width, height, overflow, lines)

    @property
    def annotations(self) -> Fit:
        scale = self.header.scale
        return self._unscaled if scale == 1 else self._fit_annotations(scale)

    @property
    def rubies(self) -> NDArray[np.void]:
        return np.frombuffer(self.data, Ruby.dtype, self.header.ruby_count, self.header.rubies)

    def _fit(self, lines: Fit | None) -> None:
        start, row_room, table = int(self.header.rows), self.header.row_room, self._ruby_table()
        self._replace_rows(table + self.data[start:])
        header = self.header
        header.rubies, header.ruby_count = start, self.ruby_count
        header.rows, header.row_room = start + len(table), row_room
        if self.bases:
            header.annotated_above, header.annotated_below = self._line_room()
        super()._fit(lines)

    def _mark_breaks(self, flags: NDArray[np.uint8]) -> None:
        """A base stays whole, unless no line could hold it."""
        super()._mark_breaks(flags)
        edges, header, inner = self.cells["edge"].tolist(), self.header, list[int]()
        for first, stop, _, _ in self._rubies:
            if header.overflow == SHRINK or edges[stop] - edges[first] <= header.box_width:
                inner += range(first + 1, stop)
        flags[inner] &= ~MAY_BREAK & 255

    def _fit_annotations(self, scale: float) -> Fit:
        runs, length = {0: self.text.document.formats[0]}, 0
        for form, group in groupby(self.bases, attrgetter("format")):
            runs[length] = form._replace(size=form.size * scale)
            length += sum([len(base.text) + 1 for base in group])
        joined = "\n".join([base.text for base in self.bases])
        document = Document("", joined, tuple(runs), tuple(runs.values()), (), ())
        style = _annotation_style(self.text.style, self.text.language)
        return Fit(Prepared(document, style, words=False), None, None, "visible")

    def _ruby_table(self) -> bytes:
        text, rubies, rows = self.text, self._rubies, []
        starts, stops = {base.first for base in rubies}, {base.stop for base in rubies}

        def most_over(index: int, allowed: re.Pattern[str], em: float) -> float:
            """A kana between two rubies keeps them an em apart."""
            taken = index in starts or index + 1 in stops or index in self._marked
            if taken or index < 0 or not allowed.match(text.graphemes.heads, index):
                return 0
            if text.directions and text.directions.bases[index]:
                return 0
            return em / 2 if index in stops and index + 1 in starts else em

        lengths = self._unscaled.rows["width"].tolist()
        for (first, stop, _, form), length, spreads in zip(rubies, lengths, self.spreads, strict=False):
            crowded = not spreads and (first in stops or stop in starts)
            row = _pack_ruby(
                first=first, stop=stop, length=length + crowded * _LETTER_GAP * form.size,
                most_before=most_over(first - 1, _UNDER_START, form.size),
                most_after=most_over(stop, _UNDER_END, form.size),
                spreads=bool(_spreading().fullmatch(text.graphemes.heads, first, stop)),
            )  # fmt: skip
            rows.append(row)
        return b"".join(rows)

    def _line_room(self) -> tuple[float, float]:
        """The em that every line needs over its baseline and under it, so that they are evenly spaced."""
        text = self.text
        counts = np.array([item.stop - item.first for item in text.items])
        sizes = np.array([item.attrs.size for item in text.items]).repeat(counts).tolist()
        tops, most = self.item_tops.repeat(counts).tolist(), 0.0
        for (first, stop, _, _), em in zip(self.bases, line_sizes(self._unscaled).tolist(), strict=True):
            top = max(tops[first:stop]) + em / max(sizes[first:stop])
            tops[first:stop], most = [top] * (stop - first), max(most, top)
        return most + _CLEARANCE, 0.5 - central(text.items[0])


def line_sizes(fit: Fit) -> Floats:
    """The font size that each line starts in."""
    items = fit.cells["item"][fit.rows["first"]]
    sizes: Floats = np.array([item.attrs.size for item in fit.text.items])[items]
    return sizes


def central(item: Item) -> float:
    """How far over its baseline the middle of its em lies."""
    return 0 if item.attrs.orientation else item.attrs.stack.primary.central


@cache
def _spreading() -> re.Pattern[str]:
    """The scripts whose characters may be set apart. It is slow to compile, so that waits for a ruby."""
    return re.compile(f"[{CJK}\uac00-\ud7a3]+")


def _top(item: Item) -> float:
    top = central(item) + 0.5
    if not isinstance(item.source, SpriteSource):
        return top
    _, above, right, _, _ = item.source.ink(0)
    return max(top, right if item.attrs.orientation else -above)


def _ruby_bases(text: Prepared) -> list[Base]:
    """Spaces at the ends of a base are no part of it."""
    graphemes, bases = text.graphemes, []
    for start, end, reading in text.document.rubies:
        first, stop = graphemes.at(start), graphemes.at(end)
        kinds = graphemes.kinds[first:stop]
        if inked := kinds.strip(HANGING):
            stop = (first := first + kinds.index(inked)) + len(inked)
        if first < stop and reading.strip():
            bases.append(Base(first, stop, " ".join(reading.split()), _format_beside(text, first)))
    return bases


def _mark_bases(text: Prepared) -> list[Base]:
    """As in CSS, spaces and punctuation take none. Characters that share a square share one."""
    graphemes = text.graphemes
    shared = {
        item.first + 1
        for item in text.items
        if item.attrs.orientation == COMBINED and item.stop - item.first > 1
    }
    return [
        Base(index, index + 1 + (index + 1 in shared), mark, _format_beside(text, index))
        for start, stop, mark in text.document.emphases
        for index in range(graphemes.at(start), graphemes.at(stop))
        if graphemes.kinds[index] == INK and _takes_mark(graphemes.heads[index]) and index not in shared
    ]


def _takes_mark(char: str) -> bool:
    return unicodedata.category(char)[0] not in "PZ" or char in _MARKED_PUNCTUATION


def _format_beside(text: Prepared, index: int) -> Format:
    document = text.document
    return _reduced(document.formats[bisect_right(document.starts, text.graphemes.offsets[index]) - 1])


@image_cache(256)
def _reduced(form: Format) -> Format:
    """An annotation has its base's font, and none of its spacing."""
    return Format(
        _unspaced(form.look), max(form.size * _SIZE, 1), fonts=form.fonts, weight=form.weight,
        italic=form.italic, synthetic_bold=form.synthetic_bold, slant=form.slant, stretch=form.stretch,
    )  # fmt: skip


def _unspaced(look: Style) -> Style:
    return look.replace(letter_spacing=0) if look.letter_spacing else look


@image_cache(64)
def _annotation_style(style: Style, language: str | None) -> Style:
    return style.replace(align="left", direction="auto", language=language)
