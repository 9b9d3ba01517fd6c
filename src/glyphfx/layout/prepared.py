"""The stages that do not depend on the box: characters, directions, items and glyphs."""

from glyphfx.layout.bidi import directions
from glyphfx.layout.itemizing import itemize
from glyphfx.layout.language import language_of
from glyphfx.layout.orientation import orient
from glyphfx.layout.runs import resolve_runs
from glyphfx.layout.segmentation import char_flags, mark_expandable, split_graphemes
from glyphfx.layout.shaping import LONG_ITEM, in_parts, shape
from glyphfx.markup.document import Document
from glyphfx.native.record import packer
from glyphfx.native.records.layout import STARTS_PAGE, Run
from glyphfx.style.style import Style

_pack_run = packer(Run)


class Prepared:
    def __init__(self, document: Document, style: Style, words: bool = True) -> None:
        """`words` finds them in scripts that have no spaces, which is slow."""
        self.document, self.style = document, style
        self.graphemes = graphemes = split_graphemes(document.text)
        self.count = len(graphemes.heads)
        self.language = language_of(document.text, style.language)
        self.directions = directions(graphemes, document.isolates, style)

        starts = document.starts if graphemes.plain else list(map(graphemes.at, document.starts))
        runs = resolve_runs(document, style, self.language)
        self.run_table, self.ruled, justified = bytearray(), False, False
        for number, run in enumerate(runs):
            self.run_table += _pack_run(first=starts[number], format=run.row)
            self.ruled, justified = self.ruled or run.ruled, justified or run.justified

        self.items = itemize(document, graphemes, starts, runs, self.directions)
        if style.vertical:
            self.items = orient(self.items, graphemes)
        if self.count > LONG_ITEM:
            self.items = [part for item in self.items for part in in_parts(item, graphemes)]
        self.shaped = shape(self.items, graphemes)

        self.flags = char_flags(graphemes, words)
        if justified:
            mark_expandable(graphemes, self.flags)
        for offset in document.pages:
            self.flags[graphemes.at(offset)] |= STARTS_PAGE
