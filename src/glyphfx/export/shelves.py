"""Shelf packing: sprites in rows, for sprite sheets and for a baked font's pages."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphfx.export.pixels import Pixels
from glyphfx.limits import check_picture

GAP = 2
"""Clear pixels around each sprite, so that filtering takes nothing from a neighbour."""


class Place(NamedTuple):
    page: int
    x: int
    y: int


class Shelves:
    """Packs the tallest first, on as many pages as it takes. `right` and `bottom` bound the used area."""

    def __init__(self, sprites: Sequence[Pixels], page_width: int, page_height: float = math.inf) -> None:
        self._sprites, self.places = sprites, [Place(0, 0, 0)] * len(sprites)
        page = self.right = self.bottom = 0
        x = y = below = GAP
        for index in sorted(range(len(sprites)), key=lambda index: -len(sprites[index])):
            height, width = sprites[index].shape[:2]
            if not height:
                break
            if x + width + GAP > page_width:
                x, y = GAP, below
            if y + height + GAP > page_height:
                page, x, y, below = page + 1, GAP, GAP, GAP
            self.places[index] = Place(page, x, y)
            x, below = x + width + GAP, max(below, y + height + GAP)
            self.right, self.bottom = max(self.right, x), max(self.bottom, below)
        self.pages = page + 1

    def picture(self, width: int, height: int, number: int = 0) -> Pixels:
        check_picture(width, height)
        pixels = np.zeros((height, width, 4), np.uint8)
        for sprite, (page, x, y) in zip(self._sprites, self.places, strict=True):
            if page == number:
                pixels[y : y + sprite.shape[0], x : x + sprite.shape[1]] = sprite
        return pixels
