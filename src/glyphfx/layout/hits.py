"""Between points of the layout box and characters: hit testing, and the caret."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from unicodedata import bidirectional

import numpy as np

from glyphfx.geometry import Point
from glyphfx.layout.layout import Layout, Line
from glyphfx.markup.document import Document

_NEAR = 0.5  # em: letter spacing belongs to the nearer letter, a wide gap to none
_PAGE = attrgetter("page")

_RUNS_LEFTWARD = {"R": True, "AL": True, "L": False, "EN": False, "AN": False}


def char_at(layout: Layout, x: float, y: float, page: int = 0) -> int | None:
    """The index of the character at rest under a point, or None."""
    lines = layout.lines
    first, stop = bisect_left(lines, page, key=_PAGE), bisect_right(lines, page, key=_PAGE)
    under = (line for line in lines[first:stop] if _contains(line, x, y))
    for line in sorted(under, key=lambda line: abs(line.box[1] + line.box[3] / 2 - y)):  # lines can overlap
        chars = layout.chars[line.first : line.stop]
        left, right = chars["x"], chars["x"] + chars["w"]
        away = np.where((left <= x) & (x < right), -1, np.maximum(left - x, x - right))
        away[chars["w"] <= 0] = np.inf
        if len(away) and away[nearest := int(away.argmin())] <= _NEAR * chars["size"][nearest]:
            return line.first + nearest
    return None


def link_at(document: Document, layout: Layout, x: float, y: float, page: int = 0) -> str | None:
    """The value of the `<link>` under a point, or None."""
    char = char_at(layout, x, y, page)
    return None if char is None else document.formats[layout.chars["run"][char]].link


def _contains(line: Line, x: float, y: float) -> bool:
    left, top, width, height = line.box
    return top <= y < top + height and left <= x < left + width


def caret(document: Document, layout: Layout, page_first: int, shown: int) -> Point:
    """The baseline point after the page's last typed character; after a line break, on the next line."""
    chars, text = layout.chars, document.text
    if not len(chars):
        return layout.lines[0].box[0], layout.lines[0].baseline
    after = shown > page_first and not (shown < len(chars) and text[chars["offset"][shown - 1]] == "\n")
    index = min(shown - after, len(chars) - 1)
    char = chars[index]
    line = layout.lines[char["line"]]
    leftward = _RUNS_LEFTWARD.get(bidirectional(text[char["offset"] : char["offset"] + 1] or " "))
    if leftward is None:  # a neutral character: its position relative to its neighbour tells its direction
        before = max(index - 1, line.first)
        leftward = before + 1 < line.stop and chars["x"][before + 1] < chars["x"][before]
    return float(char["x"] + char["w"] * (after != leftward)), line.baseline
