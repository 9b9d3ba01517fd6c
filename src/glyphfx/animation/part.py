"""The rows that one effect plays on."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.cast import Cast, Column, Rows
from glyphfx.animation.chars import Chars
from glyphfx.lazy import lazy


class Part(Chars):
    """Some rows of a whole. It borrows only the columns that an effect touches."""

    def __init__(self, whole: Chars, rows: Rows, cast: Cast) -> None:
        super().__init__(cast, whole.time[rows].copy(), whole._revealed[rows], whole.intensity, whole.pixel)
        self._whole, self._rows = whole, rows
        self._moved = self._moved_before = None if whole._moved is None else whole._moved[rows]

    @lazy
    def points(self) -> Column:
        return self._whole.points[self._rows]

    @lazy
    def colors(self) -> NDArray[np.float32]:
        return self._whole.colors[self._rows]

    @lazy
    def opacity(self) -> NDArray[np.float32]:
        return self._whole.opacity[self._rows]

    @lazy
    def repainted(self) -> NDArray[np.bool_]:
        return self._whole.repainted[self._rows]

    def confine(self, shown: Column) -> None:
        """Whatever an effect wrote, keep values in 0..1, and hidden characters hidden."""
        self.opacity = np.fmin(np.fmax(self.opacity, 0), shown)
        if "colors" in self.__dict__:
            self.colors = np.fmin(np.fmax(self.colors, 0), 1)

    def give_back(self) -> None:
        self._settle()
        whole, touched = self._whole, self.__dict__
        for name in ("points", "colors", "opacity", "repainted"):
            if name in touched:
                getattr(whole, name)[self._rows] = touched[name]
        if self._moved is not self._moved_before:
            if whole._moved is None:
                whole._moved = np.zeros(len(whole), complex)
            whole._moved[self._rows] = self._moved
