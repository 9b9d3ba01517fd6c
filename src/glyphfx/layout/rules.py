"""Underlines, strikes and highlights, cut into one segment for each character."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glyphfx.layout.columns import Column, Floats, Indices, pick, round_px, spread
from glyphfx.layout.layout import RULE
from glyphfx.layout.measuring import Advances
from glyphfx.layout.prepared import Prepared
from glyphfx.layout.row import Row
from glyphfx.layout.segmentation import TAB

_NONE = np.zeros(0, RULE)


def place_rules(
    text: Prepared, rows: Sequence[Row], advances: Advances, chars: NDArray[np.void], baselines: memoryview
) -> NDArray[np.void]:
    formats = text.document.formats
    if not any([run.underline or run.strike or run.mark for run in formats]):  # noqa: C419 (quicker for so few)
        return _NONE
    counts = [row.stop - row.first for row in rows]
    left = round_px(chars["x"])
    shown = np.arange(text.count) < spread([row.end for row in rows], counts)
    spaced = advances.steps is not advances.widths
    beside = _right_neighbours(chars, shown & (advances.steps > 0)) if spaced else None

    parts = []
    for kind in "mark", "underline", "strike":
        ruled = shown & spread([bool(getattr(run, kind)) for run in formats], text.run_lengths)
        (at,) = ruled.nonzero()
        if len(at):
            part = np.zeros(len(at), RULE)
            part["y"], part["h"] = _band(kind, text, chars, baselines, advances.scale, at)
            widths = advances.widths
            if beside is not None:  # letter spacing is ruled only between two ruled characters
                widths = np.where((beside >= 0) & ruled[beside], advances.steps, widths)
            right = round_px(chars["x"] + widths)
            lefts, rights = _bridged(text, rows, ruled, left.copy(), right)
            part["x"], part["w"] = lefts[at], rights[at] - lefts[at]
            part["char"], part["mark"] = at, kind == "mark"
            parts.append(part[part["w"] > 0].tobytes())
    rules = np.frombuffer(b"".join(parts), RULE)
    return rules.take(np.argsort(rules["char"], kind="stable"))


def _right_neighbours(chars: NDArray[np.void], wide: NDArray[np.bool_]) -> Indices:
    """The next of the `wide` characters to the right of each in its line, or -1."""
    (order,) = wide.nonzero()
    order = order[np.lexsort((chars["x"][order], chars["line"][order]))]
    beside, lines = np.full(len(chars), -1), chars["line"][order]
    beside[order[:-1]] = np.where(lines[1:] == lines[:-1], order[1:], -1)
    return beside


def _bridged(
    text: Prepared, rows: Sequence[Row], ruled: NDArray[np.bool_], left: Floats, right: Floats
) -> tuple[Floats, Floats]:
    """A character's segment goes on over a tab, a `<space>` inside the rule, and a hyphen or ellipsis."""
    kinds = text.graphemes.kinds
    for row in rows:
        for after, width, column in row.gaps:
            before = after - 1
            if not (row.first < after < row.end and ruled[after]) or (column and kinds[after] != TAB):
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
    kind: str, text: Prepared, chars: NDArray[np.void], baselines: memoryview, scale: float, at: Indices
) -> tuple[Column, Column]:
    """The top and height of one kind of rule, for the characters `at`."""

    def per_char(values: list[float]) -> Column:
        return np.broadcast_to(pick(spread(values, text.item_lengths), at), len(at))

    def metric(name: str) -> Column:
        em = [getattr(item.attrs.stack.primary.metrics, name) for item in text.items]
        return per_char(em) * chars["size"][at]

    baseline, lines = np.frombuffer(baselines)[at], chars["line"][at]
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
    return round_px(baseline + offset), np.maximum(round_px(thickness), 1)


def _greatest(values: Floats, at: Indices, lines: NDArray[np.int32]) -> Floats:
    """For each character, the greatest value in its unbroken run within a line."""
    begins = np.ones(len(at), bool)
    begins[1:] = (at[1:] != at[:-1] + 1) | (lines[1:] != lines[:-1])
    greatest: Floats = np.maximum.reduceat(values, begins.nonzero()[0])[begins.cumsum() - 1]
    return greatest
