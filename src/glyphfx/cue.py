"""Something that a scene or a video shows for a time."""

import reprlib
from collections.abc import Callable
from types import FunctionType
from typing import Any

from msgspec.structs import force_setattr

from glyphfx.canvas import BaseCanvas
from glyphfx.drawable import Clip, Drawable
from glyphfx.errors import StyleError
from glyphfx.geometry import Anchor, Pair, Scale, checked_anchor
from glyphfx.lazy import lazy
from glyphfx.motion import CHECKS, keyed_pair
from glyphfx.style.color import Color
from glyphfx.style.keys import Keys, keyed
from glyphfx.style.units import coordinate
from glyphfx.style.value import Value, checked, each, number, optional
from glyphfx.text import Text

DrawFunction = Callable[[BaseCanvas, float], object]


class _Keywords(Value, frozen=True, kw_only=True, dict=True):
    scale: Scale = 1
    angle: float = 0
    opacity: float = 1
    tint: Color | None = None
    flash: Color | None = None
    clip: Clip | None = None


class Cue(_Keywords, frozen=True):
    """A drawable, markup or a function `(canvas, t)`, which shows for `start <= t < end`.

    Its clock and its keys count from `start`, and its exit finishes at `end`, by default the scene's.
    `pos` is in pixels or percentages of the frame. Without it, `anchor` names the frame's point too.
    `clip` lies in the frame, and does not move with the text.
    """

    text: Drawable | str | DrawFunction
    start: float = 0
    end: float | None = None
    pos: Pair | None = None
    anchor: Anchor | None = None

    def __post_init__(self) -> None:
        for name, check in CUE_CHECKS.items():
            try:
                force_setattr(self, name, checked(name, check, getattr(self, name)))
            except StyleError as error:
                raise StyleError(f"{self.label}: {error}") from None
        if self.end is not None and self.end <= self.start:
            reason = f"it ends at {self.end:g} s, which is not after its start at {self.start:g} s"
            raise StyleError(f"{self.label}: {reason}")

    @property
    def label(self) -> str:
        """What errors call it."""
        text = self.text.markup if isinstance(self.text, Text) else self.text
        return f"the cue of {text.__name__ if isinstance(text, FunctionType) else reprlib.repr(text)}"

    @lazy
    def content(self) -> Drawable | DrawFunction:
        """`text`, with markup made into a `Text`."""
        return Text(self.text) if isinstance(self.text, str) else self.text


def _text(value: Any) -> Any:
    if isinstance(value, type) or not (isinstance(value, Drawable | str) or callable(value)):
        raise StyleError(f"expected a drawable, a string or a function (canvas, t), got {value!r}")
    return value


def _coordinate(value: Any) -> Any:
    pixels = coordinate(value, 100)
    return value if isinstance(value, str) else pixels


def _anchor(value: Any) -> Any:
    return value.map(each(number(), 2)) if isinstance(value, Keys) else checked_anchor(value)


def _clip(value: Any) -> Clip:
    if not isinstance(value, Clip):
        raise StyleError(f"expected a SoftRect or a Mask, got {value!r}")
    return value


CUE_CHECKS = {
    **CHECKS,
    "text": _text,
    "start": number(),
    "end": optional(number()),
    "pos": optional(keyed_pair(_coordinate, each(_coordinate, 2))),
    "anchor": optional(_anchor),
    "opacity": keyed(number(0, 1)),
    "clip": optional(_clip),
}
