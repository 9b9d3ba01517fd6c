"""Glyphs that touch, as in Arabic, are baked with their neighbours, so that a bevel has no seams."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glyphfx.digest import digest
from glyphfx.fonts.outline import union
from glyphfx.fonts.source import Contours, Joint, Source
from glyphfx.layout.layout import Layout
from glyphfx.native.record import rows_of
from glyphfx.native.records.glyph_batch import Glyph

_NEAR = 4  # glyphs each way in reading order; a letter's dots and vowel signs lie between it and the next
_GAP = 0.01  # em: ink boxes this close may hold shapes that abut


class _Placed(NamedTuple):
    source: Source
    glyph: int
    x: float
    y: float

    def contours(self) -> Contours:
        shape = _contours(self.source, self.glyph)  # type: ignore[arg-type]
        return shape._replace(points=shape.points + np.array([self.x, self.y], np.float32))


@lru_cache(maxsize=256)
def _contours(source: Source, glyph: int) -> Contours:
    shape = source.shape(glyph, 1)
    assert isinstance(shape, Contours)  # colour glyphs never join
    return shape


class _Joined:
    """A source for one glyph among those that touch it, which are placed in em from its pen."""

    def __init__(self, placed: list[_Placed], own: int) -> None:
        self._placed, self._own = placed, own
        self.key = digest(own, [(each.source.key, *each[1:]) for each in placed])

    def shape(self, glyph: int, size: float) -> Contours:
        shapes, own = [each.contours() for each in self._placed], self._own
        before, through = union(shapes[:own]) if own else None, union(shapes[: own + 1])
        whole = through and union([through, *shapes[own + 1 :]])
        return shapes[own]._replace(joint=Joint(before, through, whole) if through and whole else None)


def join_glyphs(layout: Layout) -> Layout:
    """Glyphs that move as one and touch get sources that know their neighbours."""
    units = layout.chars["unit"][layout.glyphs["char"]]
    if not (alike := units[1:] == units[:-1]).any():
        return layout
    glyphs, sources = layout.glyphs.copy(), list(layout.sources)
    numbers: dict[int, int] = {}
    rows, unit_of = rows_of(Glyph, layout.glyphs), units.tolist()
    for index in np.flatnonzero(np.r_[alike, False] | np.r_[False, alike]).tolist():
        own, near = rows[index], range(max(index - _NEAR, 0), min(index + _NEAR + 1, len(rows)))
        touching = [other for other in near if unit_of[other] == unit_of[index] and _touch(own, rows[other])]
        if len(touching) > 1:
            placed = [
                _Placed(sources[other.source], other.id, *_offset(own, other))
                for other in map(rows.__getitem__, touching)
            ]
            joined = _Joined(placed, touching.index(index))
            glyphs["source"][index] = number = numbers.setdefault(joined.key, len(sources))
            if number == len(sources):
                sources.append(joined)
    return layout._replace(glyphs=glyphs, sources=tuple(sources))


def _offset(glyph: Glyph, other: Glyph) -> tuple[float, float]:
    """In em, and rounded so that a word has the same key wherever it stands."""
    return round((other.x - glyph.x) / glyph.size, 4), round((other.y - glyph.y) / glyph.size, 4)


def _touch(glyph: Glyph, other: Glyph) -> bool:
    if glyph.colored or other.colored or glyph.size != other.size:
        return False
    x, y = _offset(glyph, other)
    across = max(x + other.left - glyph.right, glyph.left - x - other.right)
    down = max(y + other.top - glyph.bottom, glyph.top - y - other.bottom)
    return max(across, down) < _GAP
