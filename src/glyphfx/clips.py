"""Clips: factors that multiply the alpha of whatever a canvas draws under them."""

from typing import Any
from weakref import WeakKeyDictionary

from glyphfx.batching.recording import Recording
from glyphfx.drawable import Clip
from glyphfx.errors import StyleError
from glyphfx.picture import Picture
from glyphfx.renderable import Renderable
from glyphfx.style.image import image
from glyphfx.style.value import checked, each, is_list, number
from glyphfx.text import Text

_FAR = 1e7
_numbers, _point = each(number(-_FAR, _FAR)), each(number(-_FAR, _FAR), 2)


class SoftRect(Clip):
    """A box whose sides fade over `softness` pixels: one number, (x, y), or (left, top, right, bottom)."""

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

    def push(self, recording: Recording) -> None:
        x, y, width, height = self.box
        recording.push_box((x, y, width, height), self.softness, self.radius)


class Mask(Clip):
    """An image's alpha or a text's shape, with its top left at `pos`. `invert` keeps all the rest instead.

    A grey image of one channel has no alpha, and is taken as one.
    """

    def __init__(self, source: Any, pos: tuple[float, float] = (0, 0), invert: bool = False) -> None:
        if isinstance(source, Text | Picture):
            if source not in _shapes:
                _shapes[source] = Picture(source.render(), fill="white")
            picture, (left, top, *_) = _shapes[source], source.ink_box
        else:
            picture, left, top = Picture(_as_alpha(source), fill="white"), 0, 0
        x, y = checked("Mask.pos", _point, pos)
        self._picture, self._corner, self.invert = picture, (x + left, y + top), invert

    def push(self, recording: Recording) -> None:
        recording.push_mask(self._picture.batch, self._corner, self.invert)


_shapes: WeakKeyDictionary[Renderable, Picture] = WeakKeyDictionary()


def _as_alpha(source: Any) -> Any:
    given = image(source)
    return given.pixels[..., [0, 0, 0, 0]] if given.grey else given
