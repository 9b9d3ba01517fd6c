"""Clips: factors that multiply the alpha of whatever a canvas draws under them."""

import math
from typing import Any
from weakref import WeakKeyDictionary

from glyphfx.batching.drawlist import BOX, INVERTED_MASK, MASK
from glyphfx.batching.recording import View, overlap
from glyphfx.drawable import Drawable
from glyphfx.errors import StyleError
from glyphfx.picture import Picture
from glyphfx.style.image import image
from glyphfx.style.value import checked, each, is_list, number

_FAR = 1e7
_numbers, _point = each(number(-_FAR, _FAR)), each(number(-_FAR, _FAR), 2)


class SoftRect:
    """A box whose sides fade over `softness` pixels: one number, (x, y), or (left, top, right, bottom)."""

    stencil = None

    def __init__(self, box: Any, softness: float | tuple[float, ...] = 0, radius: float = 0) -> None:
        try:
            self.box: tuple[float, ...] = _numbers(box)
            sides = _numbers(softness if is_list(softness) else [softness])
            self.radius = number(0)(radius)
        except StyleError as error:
            raise StyleError(f"SoftRect: {error}") from None
        if len(self.box) != 4:
            raise StyleError(f"SoftRect: a box is (x, y, width, height), not {box!r}")
        if len(sides) not in (1, 2, 4) or min(sides) < 0:
            raise StyleError(f"SoftRect: softness is 1, 2 or 4 lengths of at least 0, not {softness!r}")
        self.softness: tuple[float, ...] = sides * (4 // len(sides))

    def row(self, parent: int) -> tuple[float, ...]:
        x, y, width, height = self.box
        radius = max(0, min(self.radius, width / 2, height / 2))
        return parent, BOX, -1, radius, x, y, x + width, y + height, *self.softness

    def narrow(self, view: View) -> View:
        x, y, width, height = self.box
        return _within(view, x, y, x + width, y + height) if width > 0 and height > 0 else (0, 0, 0, 0)


class Mask:
    """An image's alpha or a text's shape, with its top left at `pos`. `invert` keeps all the rest instead.

    A grey image of one channel has no alpha, and is taken as one.
    """

    def __init__(self, source: Any, pos: tuple[float, float] = (0, 0), invert: bool = False) -> None:
        if isinstance(source, Drawable):
            if source not in _shapes:
                _shapes[source] = Picture(source.render(), fill="white")
            picture, (left, top, *_) = _shapes[source], source.ink_box
        else:
            picture, left, top = Picture(_as_alpha(source), fill="white"), 0, 0
        x, y = checked("Mask.pos", _point, pos)
        self.stencil = picture.sheet, x + left, y + top
        self.invert = invert

    def row(self, parent: int) -> tuple[float, ...]:
        return parent, INVERTED_MASK if self.invert else MASK, -1, *[0] * 9

    def narrow(self, view: View) -> View:
        sheet, x, y = self.stencil
        width, height = sheet.layout.size
        return view if self.invert else _within(view, x, y, x + width, y + height)


Clip = SoftRect | Mask
_shapes: WeakKeyDictionary[Drawable, Picture] = WeakKeyDictionary()


def _as_alpha(source: Any) -> Any:
    given = image(source)
    return given.pixels[..., [0, 0, 0, 0]] if given.grey else given


def _within(view: View, left: float, top: float, right: float, bottom: float) -> View:
    return overlap(view, (math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)))
