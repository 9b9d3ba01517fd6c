"""How a style shows subtitles, word by word."""

from collections.abc import Sequence
from typing import get_args

from glyphfx.limits import LAYERS
from glyphfx.style.layers import Layer, Plate
from glyphfx.style.paints import Paint, own_paint
from glyphfx.style.units import Length, coordinate, extent
from glyphfx.style.value import Value, each, flag, instance, number, optional, whole

FRAME_SIDE = 1080
"""A caption's size and its other pixels are those of a frame whose shorter side is this long."""


class WordLook(Value, frozen=True, kw_only=True):
    """What changes about a word before, while or after it is spoken. None of it moves another word."""

    fill: Paint | None = None
    layers: Sequence[Layer] = ()
    """Any layers here replace the style's."""
    plate: Plate | None = None
    opacity: float = 1
    scale: float = 1
    pop: float = 0
    """How far the scale overshoots as the word takes this look: 0.1 is a tenth."""

    def __post_init__(self) -> None:
        self._check(
            fill=optional(own_paint),
            layers=each(instance(*get_args(Layer))),
            plate=optional(instance(Plate)),
            opacity=number(0, 1),
            scale=number(0.1, 4),
            pop=number(0, 1),
        )
        LAYERS.check(len(self.layers))


class Captions(Value, frozen=True, kw_only=True):
    """How subtitles are cut into pages, where a page goes, and how its words look over time."""

    upcoming: WordLook = WordLook()
    active: WordLook = WordLook()
    spoken: WordLook = WordLook()
    max_words: int = 4
    max_lines: int = 2
    pos: tuple[Length, Length] | None = None
    """A page's centre, in pixels or percentages. Without it, pages stand low in the safe area."""
    width: Length = "76%"
    word_spacing: Length = 0
    uppercase: bool = False
    enter_scale: float = 1
    """A new page grows, or shrinks, from this scale."""
    transition: float = 0.14
    """Seconds that a change of scale takes."""

    def __post_init__(self) -> None:
        self._check(
            upcoming=instance(WordLook),
            active=instance(WordLook),
            spoken=instance(WordLook),
            max_words=whole(1, 100),
            max_lines=whole(1, 20),
            pos=optional(each(_coordinate, 2)),
            width=_width,
            word_spacing=extent,
            uppercase=flag,
            enter_scale=number(0, 4),
            transition=number(0, 10),
        )


def _coordinate(value: Length) -> Length:
    coordinate(value, 1)
    return value


def _width(value: Length) -> Length:
    number(1)(coordinate(value, FRAME_SIDE))
    return value
