"""Underlines, highlights and plates, as shapes that are drawn like any glyph."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.digest import digest
from glyphfx.fonts.source import Contours, Joint, Source
from glyphfx.layout.layout import GLYPH, Layout
from glyphfx.native.record import packer
from glyphfx.native.records.atlas import CLOSE, CUBIC, LINE, MOVE
from glyphfx.native.records.glyph_batch import Glyph
from glyphfx.style.layers import Plate
from glyphfx.style.units import pixel_pair, pixels

_EM = 128  # a box has no font size; at this one, its field has one texel a pixel
_HANDLE = 0.4477  # how far from the corner a quarter circle's control points lie, in radii
_pack_glyph = packer(Glyph)


class RoundedBox(NamedTuple):
    """A source whose only shape is a rounded box, with its top left at the pen."""

    width: float
    height: float
    radius: float
    left: float = 0
    """How far to take it as running on to the left, where it is one piece of an underline."""
    right: float = 0

    @property
    def key(self) -> int:
        return digest(self)

    def shape(self, glyph: int, size: float) -> Contours:
        start, stop = -self.left, self.width + self.right
        before = self._between(start, 0) if self.left else None
        joint = Joint(before, self._between(start, self.width), self._between(start, stop))
        return self._between(0, self.width)._replace(joint=joint if self.left or self.right else None)

    def _between(self, left: float, right: float) -> Contours:
        corners = np.array([(left, 0), (right, 0), (right, self.height), (left, self.height)])
        onward = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * self.radius
        back = -np.roll(onward, 1, axis=0)
        points = corners[:, None] + np.stack([back, back * _HANDLE, onward * _HANDLE, onward], axis=1)
        verbs = np.array([MOVE, CUBIC, *[LINE, CUBIC] * 3, CLOSE], np.uint8)
        return Contours(verbs, (points.reshape(-1, 2) / _EM).astype(np.float32))


class Boxes:
    """Makes tables of boxes, and collects their sources after the layout's own."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._numbers: dict[RoundedBox, int] = {}

    @property
    def sources(self) -> tuple[Source, ...]:
        return *self._layout.sources, *self._numbers

    def rules(self, marks: bool) -> NDArray[np.void]:
        rules = self._layout.rules[self._layout.rules["mark"] == marks]
        lines, sizes = (self._layout.chars[name][rules["char"]].tolist() for name in ("line", "size"))
        pieces = list(zip(rules[["x", "y", "w", "h", "char"]].tolist(), lines, sizes, strict=True))
        starts = {(x, y, h, line) for (x, y, _, h, *_), line, _ in pieces}
        stops = {(x + w, y, h, line) for (x, y, w, h, *_), line, _ in pieces}
        rows = []
        for (x, y, w, h, char), line, size in pieces:
            left, right = (x, y, h, line) in stops, (x + w, y, h, line) in starts
            box = RoundedBox(w, h, 0) if marks else RoundedBox(w, h, 0, left * size, right * size)
            rows.append(self._row(x, y, box, char, 1))
        return np.frombuffer(b"".join(rows), GLYPH)

    def plates(self, plate: Plate, behind: NDArray[np.bool_]) -> NDArray[np.void]:
        """One for each span of the characters that it lies `behind`."""
        chars = self._layout.chars
        indices = np.flatnonzero(behind & (chars["blank"] == 0))
        if not len(indices):
            return np.zeros(0, GLYPH)
        chars, (lefts, rights) = chars[indices], self._sides()
        pages = np.array([line.page for line in self._layout.lines])
        apart = np.diff(pages[chars["line"]] if plate.span == "text" else chars["line"]) != 0
        apart |= np.diff(np.cumsum(~behind)[indices]) != 0
        if plate.span == "word":
            apart |= np.diff(chars["word"]) != 0
        firsts = np.flatnonzero(np.r_[True, apart])
        columns = (
            np.minimum.reduceat(lefts[indices], firsts),
            np.minimum.reduceat(chars["y"], firsts),
            np.maximum.reduceat(rights[indices], firsts),
            np.maximum.reduceat(chars["y"] + chars["h"], firsts),
            np.maximum.reduceat(chars["size"], firsts),
            indices[firsts],
            np.maximum.reduceat(indices, firsts) + 1,
        )
        rows = []
        for left, top, right, bottom, size, first, stop in zip(*(c.tolist() for c in columns), strict=True):
            # The padding is rounded apart, so that a plate behind another makes an even border.
            pad_x, pad_y = map(round, pixel_pair(plate.padding, size))
            x, y = round(left) - pad_x, round(top) - pad_y
            width, height = round(right) + pad_x - x, round(bottom) + pad_y - y
            if width > 0 and height > 0:
                radius = min(pixels(plate.radius, size), width / 2, height / 2)
                rows.append(self._row(x, y, RoundedBox(width, height, radius), first, stop - first))
        return np.frombuffer(b"".join(rows), GLYPH)

    def _sides(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each character's left and right, with any ink beyond them, such as an ellipsis or a hyphen."""
        chars, glyphs = self._layout.chars, self._layout.glyphs
        lefts, rights = chars["x"].copy(), chars["x"] + chars["w"]
        np.minimum.at(lefts, glyphs["char"], glyphs["x"] + glyphs["left"] * glyphs["size"])
        np.maximum.at(rights, glyphs["char"], glyphs["x"] + glyphs["right"] * glyphs["size"])
        return lefts, rights

    def _row(self, x: float, y: float, box: RoundedBox, char: int, count: int) -> bytes:
        source = len(self._layout.sources) + self._numbers.setdefault(box, len(self._numbers))
        right, bottom = box.width / _EM, box.height / _EM
        return _pack_glyph(
            x=x, y=y, size=_EM, left=0, top=0, right=right, bottom=bottom, source=source, id=count, char=char
        )
