"""An effect as keyframes."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from glyphfx.errors import StyleError
from glyphfx.lazy import lazy
from glyphfx.limits import TAG_EASINGS, TAG_NUMBER
from glyphfx.style.color import Color, color
from glyphfx.style.keys import Keys, keyed
from glyphfx.style.units import Length, extent, length, pixels
from glyphfx.style.value import (
    Check,
    FrozenDict,
    Value,
    checked,
    instance,
    is_list,
    number,
    one_of,
    one_or_pair,
    optional,
)

Unit = Literal["char", "word", "line", "text"]
Order = Literal["forward", "backward", "center", "edges", "random"]
Pivot = Literal[
    "center", "top", "bottom", "left", "right", "topleft", "topright", "bottomleft", "bottomright"
]

EFFECT_NAME = re.compile(r"[A-Za-z][\w-]*", re.ASCII)

_amount, _seconds = number(-TAG_NUMBER.most, TAG_NUMBER.most), number(0, TAG_NUMBER.most)


class Tag(Value, frozen=True):
    """An effect as data. Its `Keys` run from 0 to 1 over `d` seconds: once, backwards, or again and again."""

    x: Length | Keys = 0
    y: Length | Keys = 0
    scale: float | tuple[float, float] | Keys = 1
    angle: float | Keys = 0
    opacity: float | Keys = 1
    color: Color | Keys | None = None
    """Replaces the face's paint."""
    tint: Color | Keys | None = None
    """Multiplies the face's paint."""
    shear: float | Keys = 0
    pivot: Pivot = "center"
    d: float = 0.3
    per: Unit = "char"
    w: float = 0
    """As a running effect: the share of a cycle by which each unit lags the one before."""
    delay: float = 0
    stagger: float = 0
    order: Order = "forward"
    blur: Length | Keys = 0
    swap: float | Keys = 0
    """Above 0 a letter shows another, which changes at each whole number."""
    letters: str = ""
    """Those that `swap` chooses from, in place of the letter's own script."""
    matte: float | Keys = 1
    """This is the level of `Chars.matte`, and the rest are its other arguments."""
    pattern: str = "noise"
    pattern_size: Length = 0
    sweep: float = 0
    sweep_angle: float | Keys = 90
    softness: float | Keys = 0
    edge: float | Keys = 0
    edge_colors: tuple[Color, ...] = ("white",)
    cut: bool = True

    def __post_init__(self) -> None:
        self._check(
            **dict.fromkeys(("x", "y"), _track(_distance)),
            scale=_track(one_or_pair(_amount)),
            **dict.fromkeys(("angle", "shear"), _track(_amount)),
            opacity=_track(number(0, 1)),
            **dict.fromkeys(("color", "tint"), optional(_track(color))),
            blur=_track(lambda value: _distance(extent(value))),
            swap=_track(number(0, TAG_NUMBER.most)),
            letters=instance(str),
            pivot=one_of(Pivot),
            d=number(0.001, TAG_NUMBER.most),
            per=one_of(Unit),
            w=_amount,
            **dict.fromkeys(("delay", "stagger"), _seconds),
            order=one_of(Order),
            **dict.fromkeys(("matte", "softness", "edge"), _track(number(0, 1))),
            pattern=instance(str),
            pattern_size=extent,
            sweep=number(0, 1),
            sweep_angle=_track(_amount),
            edge_colors=_band,
            cut=instance(bool),
        )

    @lazy
    def has_keys(self) -> bool:
        """Its keys are on its own clock, and are not those of the style that holds it."""
        return False


def named_tags(tags: Any) -> FrozenDict[Tag]:
    """The check of `Style.tags`."""
    if not isinstance(tags, Mapping):
        raise StyleError(f"expected a dict, got {tags!r}")
    seen: dict[str, str] = {}
    for name, tag in tags.items():
        if not isinstance(name, str) or not EFFECT_NAME.fullmatch(name):
            raise StyleError(f"a tag needs a name of letters and digits, such as 'hop'; got {name!r}")
        if (other := seen.setdefault(name.lower(), name)) != name:
            raise StyleError(f"{other!r} and {name!r} are the same tag, since tags ignore case")
        checked(name, instance(Tag), tag)
    return FrozenDict(tags)


def _band(colors: Any) -> tuple[Color, ...]:
    if not (is_list(colors) and 1 <= len(colors) <= 3):
        raise StyleError(f"expected a list of one to three colours, got {colors!r}")
    return tuple(map(color, colors))


def _distance(value: Any) -> Length:
    _amount(pixels(distance := length(value), 1))
    return distance


def _track(check: Check) -> Check:
    def check_track(value: Any) -> Any:
        if isinstance(value, Mapping) or (is_list(value) and any(map(is_list, value))):
            raise StyleError("keyframes go in Keys({time: value}), or in a file { keys = [[time, value]] }")
        if isinstance(value, Keys):
            for time, _ in value.keys:
                if isinstance(time, str) or not 0 <= time <= 1:
                    raise StyleError(
                        f"the key at {time} is not within 0 to 1; a Tag's keys are shares of `d`"
                    )
            TAG_EASINGS.check(len(set(value.easings)))
        return keyed(check)(value)

    return check_track
