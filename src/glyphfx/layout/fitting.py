"""A prepared text is packed into one buffer, where a kernel fits it to its box."""

from array import array
from functools import lru_cache
from itertools import accumulate
from math import inf
from operator import attrgetter
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from glyphfx.errors import StyleError
from glyphfx.layout.inks import source_inks
from glyphfx.layout.prepared import Prepared
from glyphfx.layout.segmentation import NEWLINE, TAB
from glyphfx.layout.shrinking import shrink_sizes
from glyphfx.layout.stops import hold_columns, stop_table
from glyphfx.layout.wrapping import mark_breaks, mark_sentences, suffix_table
from glyphfx.lazy import lazy
from glyphfx.limits import LEADERS
from glyphfx.native.library import kernels
from glyphfx.native.record import packer, unpacker
from glyphfx.native.records.layout import (
    ALIGNS,
    ELLIPSIS,
    HYPHEN,
    MOST_BALANCED,
    NEEDS_BREAKS,
    NEEDS_ELLIPSES,
    NEEDS_HYPHENS,
    NEEDS_INK,
    NEEDS_ROWS,
    NEEDS_SENTENCES,
    OVERFLOWS,
    TOO_MANY_LEADERS,
    Break,
    Cell,
    Piece,
    Row,
    Run,
    ShapedGlyph,
    ShapedItem,
    Stop,
    Suffix,
    Typesetting,
)

Overflow = Literal["visible", "ellipsis", "shrink", "page"]

_VALIGNS = {"top": 0.0, "middle": 0.5, "bottom": 1.0}
_SHORT_ROW = 16  # characters; the first guess at the number of rows allows for this
_STREAM_STEP = 256  # bytes; room for the serialised glyphs comes in these, so that more texts share a header
_BREAKS = (MOST_BALANCED + 1) * Break.dtype.itemsize
_pack_header, _row_span = packer(Typesetting), unpacker(Typesetting, "rows", "row_count")
_HEADER, _RUN, _ITEM, _GLYPH, _CELL, _SUFFIX, _PIECE, _ROW, _STOP = (
    kind.dtype.itemsize
    for kind in (Typesetting, Run, ShapedItem, ShapedGlyph, Cell, Suffix, Piece, Row, Stop)
)
_settings_of = attrgetter("pixel", "align", "valign", "size", "line_height", "balance")
_join = bytearray().join


class Fit:
    """A text broken into rows. With `lines` it keeps the rows of that fit of the same characters."""

    def __init__(
        self,
        text: Prepared,
        width: float | None,
        height: float | None,
        overflow: Overflow,
        lines: "Fit | None" = None,
    ) -> None:
        self.text, self.inks = text, source_inks(tuple(text.shaped.sources))
        self.data = _pack(text, width, height, overflow)
        if overflow == "shrink":
            self.header.size_step, self.header.least_size = shrink_sizes(text)
        self._fit(lines)

    @lazy
    def header(self) -> Typesetting:
        return Typesetting.from_buffer(self.data)

    def _fit(self, lines: "Fit | None") -> None:
        if lines:
            self._keep_rows(lines)
        while needs := kernels.fit_text(self.data, self.inks.record):
            self._supply(needs)

    @property
    def glyphs(self) -> NDArray[np.void]:
        return np.frombuffer(self.data, ShapedGlyph.dtype, self.header.glyph_count, self.header.glyphs)

    @property
    def cells(self) -> NDArray[np.void]:
        return np.frombuffer(self.data, Cell.dtype, self.header.count + 1, self.header.cells)

    @property
    def stops(self) -> NDArray[np.void]:
        return np.frombuffer(self.data, Stop.dtype, self.header.stop_count, self.header.stops)

    @property
    def suffixes(self) -> NDArray[np.void]:
        """Each item's hyphen, and in a second row its ellipsis."""
        table = np.frombuffer(self.data, Suffix.dtype, 2 * self.header.item_count, self.header.suffixes)
        return table.reshape(2, -1)

    @property
    def rows(self) -> NDArray[np.void]:
        return np.frombuffer(self.data, Row.dtype, self.header.row_count, self.header.rows)

    def copy_rows(self) -> bytes:
        start, count = _row_span(self.data)
        return self.data[start : start + count * _ROW].tobytes()

    def _supply(self, needs: int) -> None:
        header, data = self.header, self.data
        if needs & NEEDS_INK:
            self.inks.measure(self.glyphs)
        flags = np.frombuffer(data, np.uint8, header.count + 1, header.flags)
        if needs & NEEDS_SENTENCES:
            mark_sentences(self.text.graphemes, flags)
            header.has_sentences = True
        if needs & NEEDS_BREAKS:
            self._mark_breaks(flags)
            if header.stop_count and self.text.style.tab_stops:
                hold_columns(self.text, flags)
            header.has_breaks = True
        for need, kind in (NEEDS_HYPHENS, HYPHEN), (NEEDS_ELLIPSES, ELLIPSIS):
            if needs & need:
                table = suffix_table(self.text, kind)
                start = int(header.suffixes) + (kind - HYPHEN) * len(table)
                data[start : start + len(table)] = table
        if needs & TOO_MANY_LEADERS:
            LEADERS.check(header.leader_room)
        if needs & NEEDS_ROWS:
            self._replace_rows(bytes(4 * header.row_room * _ROW))

    def _mark_breaks(self, flags: NDArray[np.uint8]) -> None:
        mark_breaks(self.text, flags)

    def _keep_rows(self, lines: "Fit") -> None:
        if lines.text.graphemes.kinds != self.text.graphemes.kinds:
            raise StyleError("a text whose font changes by keys needs values that do not change")
        self._replace_rows(lines.copy_rows())
        header, other = self.header, lines.header
        header.keeps_rows, header.row_count = True, other.row_count
        header.scale, header.basis = other.scale, other.basis

    def _replace_rows(self, rows: bytes) -> None:
        """They are the last table."""
        self.data = memoryview(bytearray().join([self.data[: self.header.rows], rows]))
        self.header = Typesetting.from_buffer(self.data)
        self.header.row_room = len(rows) // _ROW


def _pack(text: Prepared, width: float | None, height: float | None, overflow: Overflow) -> memoryview:
    graphemes, shaped, directions = text.graphemes, text.shaped, text.directions
    stops = stop_table(text) if text.document.moves or TAB in graphemes.kinds else b""
    offsets = b"" if graphemes.plain else array("q", graphemes.offsets).tobytes()
    header, size = _header(
        _settings_of(text.style), width, height, overflow, text.count, graphemes.kinds.count(NEWLINE),
        len(text.document.formats), len(text.items), len(stops) // _STOP, shaped.glyph_count,
        len(shaped.stream) | _STREAM_STEP - 1, graphemes.plain, directions is not None,
    )  # fmt: skip
    levels, bases = directions or (b"", b"")
    kinds = graphemes.kinds.encode()
    given = (
        header,
        text.run_table,
        shaped.items,
        stops,
        offsets,
        kinds,
        text.flags,
        levels,
        bases,
        shaped.stream,
    )
    return memoryview(_join(given).ljust(size, b"\0"))


@lru_cache(1024)  # a game's texts come in few lengths
def _header(
    settings: tuple[Any, ...], width: float | None, height: float | None, overflow: Overflow,
    count: int, newlines: int, run_count: int, item_count: int, stop_count: int, glyph_count: int,
    stream_room: int, plain: bool, bidi: bool,
) -> tuple[bytes, int]:  # fmt: skip
    """The `Typesetting` that says where tables of these sizes lie, and where the last of them ends."""
    pixel, align, valign, size, line_height, balance = settings
    row_room = newlines + (1 if width is None else 2 + count // _SHORT_ROW)
    sizes = (
        run_count * _RUN, item_count * _ITEM, stop_count * _STOP, 0 if plain else 8 * (count + 1),
        count, count + 1, bidi * (count + 1), bidi * (count + 1), stream_room,
    )  # fmt: skip
    runs, items, stops, offsets, kinds, flags, levels, bases, stream, end = accumulate(sizes, initial=_HEADER)
    glyphs = end + -end % 8
    cells = glyphs + glyph_count * _GLYPH
    suffixes = cells + (count + 1) * _CELL
    pieces = suffixes + 2 * item_count * _SUFFIX
    breaks = pieces + (item_count + 2 * stop_count + 2) * _PIECE  # an item has one level
    rows = breaks + _BREAKS if balance else breaks
    header = _pack_header(
        count=count, char_kinds=kinds, flags=flags, offsets=offsets, levels=levels, bases=bases,
        runs=runs, run_count=run_count, items=items, item_count=item_count, stream=stream,
        stops=stops, stop_count=stop_count, plain=plain, bidi=bidi,
        pixel=pixel, align=ALIGNS.index(align), overflow=OVERFLOWS.index(overflow),
        valign=_VALIGNS[valign], size=size, line_height=line_height,
        box_width=inf if width is None else width, box_height=inf if height is None else height,
        glyphs=glyphs, glyph_count=glyph_count, cells=cells, suffixes=suffixes, pieces=pieces,
        rows=rows, row_room=row_room, breaks=breaks, balance=balance,
    )  # fmt: skip
    return header, rows + row_room * _ROW
