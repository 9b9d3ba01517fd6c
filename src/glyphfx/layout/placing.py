"""Aligned rows become the columns of a `Layout`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glyphfx.layout.columns import EPSILON, Column, Floats, is_zero, pick, round_px, spread
from glyphfx.layout.layout import CHAR, GLYPH, Line
from glyphfx.layout.measuring import Advances
from glyphfx.layout.prepared import Prepared
from glyphfx.layout.row import Row
from glyphfx.layout.segmentation import BLANK, HANGING, INK, word_numbers
from glyphfx.layout.shaping import NO_INK, glyph_rows


def baselines(text: Prepared, rows: Sequence[Row], scale: float) -> Column:
    """Each character's baseline: its line's, raised by `<voffset>`, `<sup>` and `<sub>`."""
    raised = [round_px((item.attrs.rise + item.attrs.lift) * scale) for item in text.items]
    lines = spread([row.baseline for row in rows], [row.stop - row.first for row in rows])
    return lines - spread(raised, text.item_lengths)


def place_chars(
    text: Prepared, rows: Sequence[Row], advances: Advances, x: Floats, y: Column
) -> NDArray[np.void]:
    graphemes, lengths, own = text.graphemes, text.item_lengths, np.arange(text.count)
    boxes = []
    for item in text.items:
        size, metrics = item.attrs.size * advances.scale, item.metrics
        boxes.append((size, metrics.ascent * size, max((metrics.ascent + metrics.descent) * size, EPSILON)))
    sizes, ascents, heights = zip(*boxes, strict=True)

    chars = np.zeros(text.count, CHAR)
    chars["x"], chars["y"] = x, y - spread(ascents, lengths)
    chars["w"], chars["h"] = advances.widths, spread(heights, lengths)
    chars["size"] = spread(sizes, lengths)
    chars["offset"] = own if graphemes.plain else graphemes.offsets[:-1]
    chars["unit"] = own if text.units is None else text.units
    if graphemes.kinds.count(INK) < text.count or not graphemes.heads.isascii():
        chars["blank"] = graphemes.of_kinds(BLANK)
        chars["word"] = word_numbers(graphemes)
    formats = text.document.formats
    if len(formats) > 1:
        chars["run"] = spread(range(len(formats)), text.run_lengths)
    if not is_zero(angles := spread([run.angle for run in formats], text.run_lengths)):
        chars["angle"] = angles
    if len(rows) > 1:
        counts = [row.stop - row.first for row in rows]
        chars["line"] = spread(range(len(rows)), counts)
        if text.units is not None:  # a word that was split moves as one only within each line
            chars["unit"] = np.maximum(text.units, spread([row.first for row in rows], counts))
    return chars


def place_glyphs(text: Prepared, scale: float, x: Floats, y: Column) -> NDArray[np.void]:
    glyphs, anchors = text.shaped.glyphs, text.shaped.anchors
    across, down = glyphs["x"], glyphs["y"]
    if scale != 1:
        for column in across, down, glyphs["size"]:
            column *= scale
    if text.style.pixel:
        across[:], down[:] = round_px(across), round_px(down)
    across += x[anchors]
    down += pick(y, anchors)
    return glyphs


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
