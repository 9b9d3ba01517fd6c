"""The advances of characters at one scale, and the widths of lines made of them."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np

from glyphfx.layout.columns import EPSILON, Column, Floats, is_zero, round_px, spread
from glyphfx.layout.prepared import Prepared
from glyphfx.layout.segmentation import TAB, WIDTHLESS
from glyphfx.markup.document import LengthPercentage

TAB_WIDTH = 2  # em


class Advances(NamedTuple):
    """How far the pen moves for each character, at one scale."""

    scale: float
    widths: Floats
    steps: Floats
    """The widths, with the letter spacing on their right."""
    edges: Floats
    """The sum of the steps before each character, and then of all."""
    trailing: Column
    """The letter spacing that is left over where a line ends with each character."""


def measure(text: Prepared, scale: float) -> Advances:
    widths = text.shaped.widths if scale == 1 else text.shaped.widths * scale
    spacing = spread([item.attrs.spacing * scale for item in text.items], text.item_lengths)
    if text.style.pixel:
        widths, spacing = round_px(widths), round_px(spacing)
    if is_zero(spacing):
        return Advances(scale, widths, widths, running_sum(widths), 0.0)

    spaced = ~text.graphemes.of_kinds(WIDTHLESS)
    own = rightmost = np.arange(text.count)
    if text.units is not None:  # joined letters stay joined: only the rightmost has room beside it
        rtl = spread([item.rtl for item in text.items], text.item_lengths)
        rightmost = np.where(rtl, text.units, np.searchsorted(text.units, text.units, "right") - 1)
        spaced &= rightmost == own
    steps = np.maximum(widths + spacing * spaced, 0)
    return Advances(scale, widths, steps, running_sum(steps), (steps - widths)[np.minimum(rightmost, own)])


def running_sum(steps: Floats) -> Floats:
    edges = np.zeros(len(steps) + 1)
    np.add.accumulate(steps, out=edges[1:])
    return edges


class Gap(NamedTuple):
    """Room before a character, from a tab or a tag."""

    index: int  # type: ignore[assignment]
    width: float
    column: bool
    """What follows starts at a fixed place, so no reordering crosses it."""


class LineMeasurer:
    """Measures along one line: over characters, and to the stops that tabs and tags set."""

    def __init__(self, text: Prepared, advances: Advances, basis: float) -> None:
        """`basis` is the width that percentages are of."""
        self._scale, self._basis = advances.scale, basis
        self._edges = edges = advances.edges.tolist()
        self._rights = (
            edges[1:] if is_zero(advances.trailing) else (advances.edges[1:] - advances.trailing).tolist()
        )
        self._stops: list[tuple[int, str, float]] = []
        if text.document.moves or TAB in text.graphemes.kinds:
            at, tab = text.graphemes.at, max(TAB_WIDTH * text.style.size * advances.scale, EPSILON)
            self._stops = [(at(offset), kind, self.length(far)) for kind, offset, far in text.document.moves]
            self._stops += [(match.start(), "tab", tab) for match in re.finditer(TAB, text.graphemes.kinds)]
            self._stops.sort(key=lambda stop: stop[0])

    def length(self, distance: LengthPercentage) -> float:
        return distance.pixels * self._scale + distance.share * self._basis

    def first_overflow(self, first: int, stop: int, indent: float, room: float) -> int:
        """The first character before `stop` that does not fit in `room`, or `stop`."""
        edges, rights, x = self._edges, self._rights, indent
        for number in range(bisect_left(self._stops, (first,)), len(self._stops)):
            index, kind, distance = self._stops[number]
            if index >= stop or (
                index > first and x + rights[index - 1] - edges[first] > indent + room + EPSILON
            ):
                stop = min(stop, index)
                break
            x += edges[index] - edges[first]
            x += _gap(kind, distance, x)
            first = index
        return bisect_right(rights, edges[first] + indent + room - x + EPSILON, first, stop)

    def width(self, first: int, end: int, indent: float, trailing: bool = False) -> tuple[float, list[Gap]]:
        """The width of the characters up to `end`, and their gaps; with `trailing`, those at `end` too."""
        edges, rights, x, furthest, gaps = self._edges, self._rights, indent, indent, []
        for number in range(bisect_left(self._stops, (first,)), len(self._stops)):
            index, kind, distance = self._stops[number]
            if index >= end + trailing:
                break
            if index > first:
                furthest = max(furthest, x + rights[index - 1] - edges[first])
            x += edges[index] - edges[first]
            gaps.append(Gap(index, _gap(kind, distance, x), kind != "space"))
            x += gaps[-1].width
            first = index
        return max(furthest, x + rights[end - 1] - edges[first] if end > first else x) - indent, gaps


def _gap(kind: str, distance: float, x: float) -> float:
    if kind == "space":
        return distance
    if kind == "tab":
        return ((x + EPSILON) // distance + 1) * distance - x
    return distance - x if kind == "pos" else max(distance - x, 0)
