"""A paint that a tag sets stretches over that tag's part of a line, and not over all of the line."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glyphfx.layout.layout import Layout
from glyphfx.markup.document import Format
from glyphfx.style.style import Style


def find_paint_spans(formats: Sequence[Format], style: Style) -> list[int]:
    """For each run, a number that those under one `<style>` or `<gradient>` share; 0 for the rest."""
    numbers: dict[object, int] = {(id(style), None): 0}
    keys = [(id(run.look), None if isinstance(run.fill, str) else run.fill) for run in formats]
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def spans_as_lines(layout: Layout, spans: Sequence[int]) -> tuple[NDArray[np.void], int]:
    """The characters as paints see them, with a further line for each span; and the number of lines."""
    chars = layout.chars.copy()
    span = np.array(spans)[chars["run"]]
    begins = (np.diff(span, prepend=0) != 0) | (np.diff(chars["line"], prepend=0) != 0)
    begins &= span > 0
    chars["line"] = np.where(span > 0, len(layout.lines) - 1 + begins.cumsum(), chars["line"])
    return chars, len(layout.lines) + int(begins.sum())
