"""Aligned rows become the columns of a `Layout`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glyphfx.layout.aligning import visual_runs
from glyphfx.layout.columns import EPSILON, round_px
from glyphfx.layout.layout import CHAR, GLYPH, Line
from glyphfx.layout.measuring import Advances
from glyphfx.layout.prepared import Prepared
from glyphfx.layout.row import Row
from glyphfx.layout.segmentation import HANGING
from glyphfx.layout.shaping import glyph_rows
from glyphfx.native.library import kernels
from glyphfx.native.record import packer
from glyphfx.native.records.layout import NO_INK, FormatRun, LineRun, Placing, SizeRun

_pack_line_run, _pack_size_run, _pack_format_run = packer(LineRun), packer(SizeRun), packer(FormatRun)


def place(
    text: Prepared, rows: Sequence[Row], advances: Advances
) -> tuple[NDArray[np.void], NDArray[np.void], memoryview]:
    """The characters, the glyphs, and each character's baseline."""
    count, shaped = text.count, text.shaped
    chars, baselines = memoryview(bytearray(count * CHAR.itemsize)), memoryview(bytearray(count * 8))
    placing = Placing(
        count=count,
        line_runs=_line_runs(text, rows, advances),
        size_runs=_size_runs(text, advances.scale),
        format_runs=_format_runs(text),
        flags=text.flags,
        offsets=text.graphemes.offset_table,
        units=text.units,
        edges=advances.edges,
        widths=advances.widths,
        chars=chars,
        baselines=baselines,
        glyphs=shaped.glyphs,
        anchors=shaped.anchors,
        glyph_count=len(shaped.glyphs) // GLYPH.itemsize,
        scale=advances.scale,
        pixel=text.style.pixel,
    )
    kernels.place_text(placing)
    return np.frombuffer(chars, CHAR), np.frombuffer(shaped.glyphs, GLYPH), baselines


def _line_runs(text: Prepared, rows: Sequence[Row], advances: Advances) -> memoryview:
    table = bytearray()
    for line, row in enumerate(rows):
        for first, count, rtl, origin in visual_runs(text, row, advances.edges):
            table += _pack_line_run(
                stop=first + count,
                origin=origin,
                rtl=rtl,
                line=line,
                line_first=row.first,
                baseline=row.baseline,
            )
    return memoryview(table)


def _size_runs(text: Prepared, scale: float) -> memoryview:
    table = bytearray()
    for item in text.items:
        attrs, metrics, size = item.attrs, item.metrics, item.attrs.size * scale
        height = max((metrics.ascent + metrics.descent) * size, EPSILON)
        rise = round_px((attrs.rise + attrs.lift) * scale)  # by <voffset>, <sup> and <sub>
        table += _pack_size_run(
            stop=item.stop, size=size, ascent=metrics.ascent * size, height=height, rise=rise
        )
    return memoryview(table)


def _format_runs(text: Prepared) -> memoryview:
    table, stop = bytearray(), 0
    for run, length in zip(text.document.formats, text.run_lengths, strict=True):
        table += _pack_format_run(stop=(stop := stop + length), angle=run.angle)
    return memoryview(table)


def finish_rows(
    text: Prepared, rows: Sequence[Row], chars: NDArray[np.void], glyphs: NDArray[np.void]
) -> NDArray[np.void]:
    """Blank what was cut from these rows, and give the glyphs with their hyphens and ellipses."""
    shown = np.ones(text.count, bool)
    added = []
    for row in rows:
        if row.cut:
            shown[row.end : row.stop] = False
            cut = chars[row.end : row.stop]
            cut["x"], cut["w"], cut["blank"] = row.x + (0 if row.rtl else row.width), 0, 1
            cut["unit"] = np.arange(row.end, row.stop)
        if (suffix := row.suffix) is None:
            continue
        char = max(row.end - 1, row.first)
        chars["blank"][char] = 0
        left = row.x + (0 if row.rtl else row.width - suffix.width)
        pens = left + np.arange(suffix.times) * suffix.width / suffix.times
        new = np.frombuffer(bytearray(glyph_rows(suffix.face)[suffix.glyph] * suffix.times), GLYPH)
        new["x"] = round_px(pens) if text.style.pixel else pens
        new["y"], new["size"] = row.baseline, suffix.size
        new["source"] = text.shaped.sources.setdefault(suffix.face, len(text.shaped.sources))
        new["char"] = char
        added.append(new[new["colored"] != NO_INK].tobytes())
    glyphs = np.concatenate([glyphs[shown[glyphs["char"]]], np.frombuffer(b"".join(added), GLYPH)])
    return glyphs.take(np.argsort(glyphs["char"], kind="stable"))


def line_of(text: Prepared, row: Row) -> Line:
    graphemes = text.graphemes
    end = row.first + len(graphemes.kinds[row.first : row.end].rstrip(HANGING))
    shown = graphemes.slice(row.first, end) + (row.suffix.text if row.suffix else "")
    box, cut = (row.x, row.top, row.width, row.height), (row.stop - row.end) * row.cut
    return Line(shown, box, row.baseline, row.first, row.stop, row.page, cut)
