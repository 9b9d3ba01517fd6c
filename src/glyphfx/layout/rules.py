"""Underlines, strikes and highlights, cut into one segment for each character."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.layout.columns import Floats, Indices, round_px
from glyphfx.layout.fitting import Fit
from glyphfx.layout.language import subtags
from glyphfx.layout.layout import RULE
from glyphfx.layout.prepared import Prepared
from glyphfx.layout.segmentation import TAB
from glyphfx.native.record import rows_of
from glyphfx.native.records.layout import MOVE_BY, UPRIGHT, Row

_SIDE_LINE = 0.55  # em from the middle of a column


def place_rules(fit: Fit, chars: NDArray[np.void]) -> NDArray[np.void]:
    formats, cells, rows = fit.text.document.formats, fit.cells[:-1], fit.rows
    left = round_px(chars["x"])
    shown = np.arange(len(chars)) < rows["end"][chars["line"]]
    beside = _right_neighbours(chars, shown & (cells["step"] > 0)) if fit.header.spaced else None
    (gapped,) = ((rows["gap_stop"] > rows["first_gap"]) | (rows["suffix"] != 0)).nonzero()

    parts = []
    for kind in "mark", "underline", "strike":
        if not any(runs := [bool(getattr(run, kind)) for run in formats]):
            continue
        ruled = shown & np.array(runs)[chars["run"]]
        (at,) = ruled.nonzero()
        if len(at):
            part = np.zeros(len(at), RULE)
            part["y"], part["h"] = _band(kind, fit, cells, chars, at)
            widths = cells["width"]
            if beside is not None:  # letter spacing is ruled only between two ruled characters
                widths = np.where((beside >= 0) & ruled[beside], cells["step"], widths)
            right = round_px(chars["x"] + widths)
            lefts, rights = (
                _bridged(fit, rows[gapped], ruled, left.copy(), right) if len(gapped) else (left, right)
            )
            part["x"], part["w"] = lefts[at], rights[at] - lefts[at]
            part["char"], part["mark"], part["strike"] = at, kind == "mark", kind == "strike"
            if kind == "mark" and any(run.mark_padding for run in formats):
                part = _padded(part[part["w"] > 0], fit, chars)
            parts.append(part[part["w"] > 0].tobytes())
    rules = np.frombuffer(b"".join(parts), RULE)
    return rules.take(np.argsort(rules["char"], kind="stable"))


def _padded(marks: NDArray[np.void], fit: Fit, chars: NDArray[np.void]) -> NDArray[np.void]:
    """A highlight grows above and below, and at the ends that touch no other."""
    paddings = np.array([run.mark_padding or (0, 0, 0, 0) for run in fit.text.document.formats])
    own = chars[marks["char"]]
    left, right, top, bottom = round_px(paddings[own["run"]] * fit.header.scale).T
    # With its line as the imaginary part, an end matches only those of its own line.
    starts, stops = marks["x"] + 1j * own["line"], marks["x"] + marks["w"] + 1j * own["line"]
    left, right = left * ~np.isin(starts, stops), right * ~np.isin(stops, starts)
    marks["x"], marks["w"] = marks["x"] - left, marks["w"] + left + right
    marks["y"], marks["h"] = marks["y"] - top, np.maximum(marks["h"] + top + bottom, 1)
    return marks


def _right_neighbours(chars: NDArray[np.void], wide: NDArray[np.bool_]) -> Indices:
    """The next of the `wide` characters to the right of each in its line, or -1."""
    (order,) = wide.nonzero()
    order = order[np.lexsort((chars["x"][order], chars["line"][order]))]
    beside, lines = np.full(len(chars), -1), chars["line"][order]
    beside[order[:-1]] = np.where(lines[1:] == lines[:-1], order[1:], -1)
    return beside


def _bridged(
    fit: Fit, rows: NDArray[np.void], ruled: NDArray[np.bool_], left: Floats, right: Floats
) -> tuple[Floats, Floats]:
    """A character's segment goes on over a tab, a `<space>` inside the rule, and a hyphen or ellipsis."""
    kinds, stops = fit.text.graphemes.kinds, fit.stops[["index", "gap", "kind"]].tolist()
    for row in rows_of(Row, rows):
        for after, width, kind in stops[row.first_gap : row.gap_stop]:
            before = after - 1
            if not (row.first < after < row.end and ruled[after]) or (
                kind != MOVE_BY and kinds[after] != TAB
            ):
                continue
            if 0 < left[after] - right[before] <= width + 1:
                right[before] = left[after]
            elif 0 < left[before] - right[after] <= width + 1:
                left[before] = right[after]
        if row.suffix and row.first < row.end:
            if row.rtl:
                left[row.first + left[row.first : row.end].argmin()] = round_px(row.x)
            else:
                right[row.first + right[row.first : row.end].argmax()] = round_px(row.x + row.width)
    return left, right


def _band(
    kind: str, fit: Fit, cells: NDArray[np.void], chars: NDArray[np.void], at: Indices
) -> tuple[Floats, Floats]:
    """The top and height of one kind of rule, for the characters `at`."""
    text, scale, items = fit.text, fit.header.scale, cells["item"][at]

    def per_char(values: list[float]) -> Floats:
        column: Floats = np.array(values)[items]
        return column

    def metric(name: str) -> Floats:
        em = [getattr(item.attrs.stack.primary.metrics, name) for item in text.items]
        lengths: Floats = per_char(em) * chars["size"][at]
        return lengths

    baseline, lines = cells["baseline"][at], chars["line"][at]
    if kind == "mark":
        top = round_px(-_greatest(-chars["y"][at], at, lines))
        return top, np.maximum(round_px(_greatest((chars["y"] + chars["h"])[at], at, lines)) - top, 1)
    offset, thickness = metric(f"{kind}_offset"), metric(f"{kind}_thickness")
    if kind == "underline":  # it runs straight through changes of size, and under <sup> and <sub>
        rise = per_char([item.attrs.rise * scale for item in text.items])
        baseline = baseline + round_px(rise + per_char([item.attrs.lift * scale for item in text.items]))
        baseline -= round_px(rise)
        offset = np.maximum(_greatest(offset, at, lines), 1)  # small letters do not touch it
        thickness = _greatest(thickness, at, lines)
    if text.style.vertical:  # a strike runs down the middle, and a side line along the edge of the em
        beside = _SIDE_LINE * _greatest(chars["size"][at], at, lines)
        left = _greatest(_wants_left(text, chars["offset"][at]), at, lines)
        thickness = np.maximum(round_px(thickness), 1)
        offset = -thickness / 2 if kind == "strike" else np.where(left, beside, -beside - thickness)
    return round_px(baseline + offset), np.maximum(round_px(thickness), 1)


def _wants_left(text: Prepared, offsets: NDArray[np.int32]) -> Floats:
    """Japanese and Korean have a side line on the right, unless a ruby or a mark is there."""
    upright = any(item.attrs.orientation == UPRIGHT for item in text.items)
    right = subtags(text.language)[0] in ("ja", "ko") if text.language else upright
    left = np.full(len(text.document.text), float(not right))
    for start, stop, _ in text.document.rubies + text.document.emphases:
        left[start:stop] = 1
    return left[offsets]


def _greatest(values: Floats, at: Indices, lines: NDArray[np.int32]) -> Floats:
    """For each character, the greatest value in its unbroken run within a line."""
    begins = np.ones(len(at), bool)
    begins[1:] = (at[1:] != at[:-1] + 1) | (lines[1:] != lines[:-1])
    greatest: Floats = np.maximum.reduceat(values, begins.nonzero()[0])[begins.cumsum() - 1]
    return greatest
