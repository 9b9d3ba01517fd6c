"""A vertical text is laid out as lines, and then turned a quarter clockwise into columns."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from glyphfx.layout.columns import round_px
from glyphfx.layout.fitting import Fit
from glyphfx.layout.layout import Layout, Line

_IN_A_CORNER = re.compile("[、。，．]")
_OFF_CENTER = 0.1  # em


def in_columns(layout: Layout, fit: Fit) -> Layout:
    """Its tables are changed in place."""
    length, width = layout.size
    width = width if fit.header.box_height < math.inf else math.ceil(width - 1e-6)
    glyphs, sideways = layout.glyphs, layout.glyphs["sideways"]
    _turn_boxes(layout.chars, width)
    if len(rules := layout.rules):
        _turn_boxes(rules, round_px(width))

    # As in a line, baselines lie on whole pixels.
    x, y, pixel = width - glyphs["y"], glyphs["x"].copy(), fit.header.pixel
    glyphs["x"] = np.where(sideways | pixel, round_px(x), x)
    glyphs["y"] = np.where(sideways, y, round_px(y))
    turn_inks(glyphs, sideways)
    _raise_stops(layout, fit)
    lines = tuple([_turned(line, width) for line in layout.lines])
    origin = width - layout.origin[1], layout.origin[0]
    return layout._replace(size=(width, length), lines=lines, origin=origin, vertical=True)


def turn_inks(glyphs: NDArray[np.void], where: NDArray[np.bool_] | slice) -> None:
    left, top, right, bottom = (glyphs[side][where].copy() for side in ("left", "top", "right", "bottom"))
    glyphs["left"][where], glyphs["top"][where] = -bottom, left
    glyphs["right"][where], glyphs["bottom"][where] = -top, right


def _turn_boxes(boxes: NDArray[np.void], width: float) -> None:
    x, y, w, h = (boxes[name].copy() for name in "xywh")
    boxes["x"], boxes["y"], boxes["w"], boxes["h"] = width - y - h, x, h, w


def _turned(line: Line, width: float) -> Line:
    x, y, w, h = line.box
    return line._replace(box=(width - y - h, x, h, w), baseline=width - line.baseline)


def _raise_stops(layout: Layout, fit: Fit) -> None:
    """Commas and full stops belong at the top right. A font with no vertical forms has them opposite."""
    if not (found := [match.start() for match in _IN_A_CORNER.finditer(fit.text.graphemes.heads)]):
        return
    glyphs, wanted = layout.glyphs, np.zeros(len(layout.chars), bool)
    wanted[found] = True
    rows = np.flatnonzero(wanted[glyphs["char"]] & ~glyphs["sideways"] & ~glyphs["annotation"])
    own, chars = glyphs.take(rows), layout.chars.take(glyphs["char"][rows])
    across = chars["x"] + chars["w"] / 2 - own["x"] - (own["left"] + own["right"]) / 2 * own["size"]
    down = chars["y"] + chars["h"] / 2 - own["y"] - (own["top"] + own["bottom"]) / 2 * own["size"]
    wrong = (across > _OFF_CENTER * own["size"]) & (down < 0)
    glyphs["x"][rows] += round_px(2 * across) * wrong
    glyphs["y"][rows] += round_px(2 * down) * wrong
