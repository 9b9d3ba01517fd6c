"""Clips: factors that multiply the alpha of whatever a canvas draws under them."""

import copy
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

from glyphfx.animated import Animated
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.drawable import Clip
from glyphfx.errors import StyleError
from glyphfx.picture import Picture
from glyphfx.renderable import Renderable
from glyphfx.style.image import image
from glyphfx.style.keys import Keys, keyed, value_at
from glyphfx.style.value import checked, each, is_list, number

_FAR = 1e7
_numbers, _point = each(number(-_FAR, _FAR)), each(number(-_FAR, _FAR), 2)


class _PlacedClip(Clip):
    """A clip whose place may be keys."""

    _place: Any

    def all_keys(self) -> list[Keys]:
        return [self._place] if type(self._place) is Keys else []

    def ending_at(self, end: float) -> Self:
        timed = copy.copy(self)
        timed._place = self._place.ending_at(end) if type(self._place) is Keys else self._place
        return timed


class SoftRect(_PlacedClip):
    """A box whose sides fade over `softness` pixels: one number, (x, y), or (left, top, right, bottom).

    The box may be `Keys`, which are read at the time of each draw or cue under it.
    """

    def __init__(self, box: Any, softness: float | tuple[float, ...] = 0, radius: float = 0) -> None:
        try:
            self._place = box.map(_box) if type(box) is Keys else _box(box)
            sides = _numbers(softness if is_list(softness) else [softness])
            self.radius = number(0)(radius)
        except StyleError as error:
            raise StyleError(f"SoftRect: {error}") from None
        if len(sides) not in (1, 2, 4) or min(sides) < 0:
            raise StyleError(f"SoftRect: softness is 1, 2 or 4 lengths of at least 0, not {softness!r}")
        self.softness: tuple[float, ...] = sides * (4 // len(sides))

    @property
    def box(self) -> Any:
        return self._place

    def push(self, recording: Recording, frame: Placement | None, t: float | None) -> None:
        recording.push_box(value_at(self._place, t), self.softness, self.radius, frame)


class Mask(_PlacedClip):
    """An image's alpha or a text's shape, with its top left at `pos`. `invert` keeps all the rest instead.

    A grey image of one channel has no alpha, and is taken as one. `pos` may be `Keys`.
    """

    def __init__(self, source: Any, pos: tuple[float, float] = (0, 0), invert: bool = False) -> None:
        self.source = source if isinstance(source, Renderable) else image(source, as_mask=True)
        self.invert = invert
        if isinstance(source, Renderable):
            self._picture, self._corner = _still(source), source.ink_box[:2]
        else:
            self._picture, self._corner = Picture(_as_alpha(self.source), fill="white"), (0, 0)
        self._place = checked("Mask.pos", keyed(_point), pos)

    @property
    def pos(self) -> Any:
        return self._place

    def input_files(self) -> Iterable[Path]:
        return (self.source if isinstance(self.source, Renderable) else Picture(self.source)).input_files()

    def push(self, recording: Recording, frame: Placement | None, t: float | None) -> None:
        x, y = value_at(self._place, t)
        placement = Placement(x + self._corner[0], y + self._corner[1])
        if frame:
            placement = frame.holding(placement)
            placement.opacity, placement.fill = 1, None
        recording.push_mask(self._picture.batch, placement, self.invert)


def _box(value: Any) -> tuple[float, ...]:
    box: tuple[float, ...] = _numbers(value)
    if len(box) != 4:
        raise StyleError(f"a box is (x, y, width, height), not {value!r}")
    return box


_stills: WeakKeyDictionary[Renderable, Picture] = WeakKeyDictionary()


def _still(source: Renderable) -> Picture:
    """Only that of a text or a graphic is kept, since a counter, a typewriter or a scene of them changes."""
    picture = _stills.get(source) or Picture(source.render(), fill="white")
    if isinstance(source, Animated):
        _stills[source] = picture
    return picture


def _as_alpha(source: Any) -> Any:
    given = image(source)
    return given.pixels[..., [0, 0, 0, 0]] if given.grey else given
