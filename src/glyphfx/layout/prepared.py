"""The stages that do not depend on the box: characters, directions, glyphs and widths."""

from bisect import bisect_right
from itertools import pairwise

from glyphfx.layout.bidi import directions
from glyphfx.layout.itemizing import Item, itemize, shaping_attrs
from glyphfx.layout.language import language_of
from glyphfx.layout.segmentation import char_flags, joined_units, split_graphemes
from glyphfx.layout.shaping import shape
from glyphfx.markup.document import Document, Format
from glyphfx.style.style import Style


class Prepared:
    def __init__(self, document: Document, style: Style) -> None:
        self.document, self.style = document, style
        self.graphemes = graphemes = split_graphemes(document.text)
        self.count = len(graphemes.heads)
        self.language = language_of(document.text, style.language)
        self.directions = directions(graphemes, document.isolates, style)

        self.run_starts = list(map(graphemes.at, document.starts))
        self.run_lengths = [stop - first for first, stop in pairwise([*self.run_starts, self.count])]
        attrs = shaping_attrs(document, style, self.language)
        self.items = itemize(document, graphemes, self.run_starts, attrs, self.directions)
        self.item_starts = [item.first for item in self.items]
        self.item_lengths = [item.stop - item.first for item in self.items]

        self.flags = char_flags(graphemes)
        self.shaped = shape(self.items, graphemes, self.flags, self.language)
        self.units = joined_units(graphemes, self.shaped.clusters)
        self.pages = set(map(graphemes.at, document.pages))

    def format_at(self, index: int) -> Format:
        return self.document.formats[bisect_right(self.run_starts, index) - 1]

    def item_at(self, index: int) -> Item:
        return self.items[bisect_right(self.item_starts, index) - 1]

    def is_rtl(self, index: int) -> bool:
        """Whether the paragraph of a character runs right to left."""
        return self.directions is not None and self.directions.bases[index] == 1
