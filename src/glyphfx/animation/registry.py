"""The effects that tags can name, built in or a user's own."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

from glyphfx.animation.parameters import EffectLength, Parameter
from glyphfx.errors import StyleError
from glyphfx.markup.document import EffectKind
from glyphfx.markup.parser import TAG_NAMES
from glyphfx.markup.syntax import spell
from glyphfx.style.units import Length, extent, pixels
from glyphfx.style.value import number, one_of, optional

F = TypeVar("F", bound=Callable[..., object])

_TIMING = {"d": Parameter("d", "0.3s"), "ease": Parameter("ease", "out-cubic")}
_KNOWN: dict[EffectKind, dict[str, "Effect"]] = {kind: {} for kind in get_args(EffectKind)}


@dataclass(eq=False)
class Effect:
    """One tag's definition. The functions among its fields take the tag's arguments by name."""

    name: str
    kind: EffectKind
    doc: str
    parameters: Mapping[str, Parameter]
    function: Callable[..., object]
    argument_names: tuple[str, ...]
    """The parameters that `function` has. `d` and `ease` time an appearance without being passed to it."""
    reach: Callable[..., object] | EffectLength | None = None
    """For a built-in effect, a function that applies its motion to `MotionBounds`; for a user's, a length."""
    loop: Callable[..., float] | None = None
    """Gives the period in seconds; 0 for an effect that jumps about, so that any length loops."""
    lifetime: Callable[..., float] | None = None
    """Gives the age at which the effect has hidden a character for good."""
    always_on: bool = False
    """The effect applies at an intensity of 0 too."""
    curve: bool = False
    """The effect needs `RestPose.span_x` and `RestPose.span_width`."""
    warned: bool = False

    @property
    def built_in(self) -> bool:
        return not isinstance(self.reach, EffectLength)

    @property
    def moves(self) -> bool:
        return bool(self.reach.amount if isinstance(self.reach, EffectLength) else self.reach)

    @property
    def tag(self) -> str:
        return spell(self.kind, self.name)


def effect(
    name: str, *, kind: EffectKind | None = None, reach: Length = "1em", loop: float = 2
) -> Callable[[F], F]:
    """Make a function of `Chars` into the tags `<name>`, `{name}` and `{#name}`.

    Its keyword arguments become the tag's parameters. `kind` keeps it to one use: "running", "hide", or
    "appear", which is an exit too. `reach` is the furthest that it moves a corner along x or y, and `loop`
    the seconds after which it repeats.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII):
        raise StyleError(f"an effect needs a name of letters and digits, as in @effect('hop'); got {name!r}")
    if name.lower() in TAG_NAMES and kind in (None, "running"):
        raise StyleError(f"an effect cannot be named {name!r}: <{name}> is a tag of the markup itself")
    try:
        kind, reach, loop = optional(one_of(EffectKind))(kind), extent(reach), number(0)(loop)
    except StyleError as error:
        raise StyleError(f"@effect({name!r}): {error}") from None
    distance = EffectLength(pixels(reach, 1), em=pixels(reach, 0) == 0)
    return define(name.lower(), kind, reach=distance, loop=lambda **_: loop, always_on=True)


def define(name: str, kind: EffectKind | None, **traits: Any) -> Callable[[F], F]:
    """The decorator behind all effects. `traits` are fields of `Effect`."""

    def register(function: F) -> F:
        own = _parameters(name, function)
        doc = (inspect.getdoc(function) or "").partition("\n")[0]
        kinds = [each for each in _KNOWN if kind in (None, each) or (kind, each) == ("appear", "hide")]
        if kinds != ["running"] and (_TIMING | own)["d"].unit not in ("s", ""):
            raise StyleError(f"effect {name!r}: an appearance's `d` is its duration, such as '0.3s'")
        for each in kinds:
            parameters = own if each == "running" else own | (_TIMING | own)
            _KNOWN[each][name] = Effect(name, each, doc, parameters, function, tuple(own), **traits)
        return function

    return register


def known_effects() -> Mapping[EffectKind, Mapping[str, Effect]]:
    """Each kind's effects by name."""
    return _KNOWN


def catalogue() -> Collection[Effect]:
    """Every effect, with its `.tag`, `.doc` and `.parameters`."""
    return [each for effects in _KNOWN.values() for each in effects.values()]


def _parameters(name: str, function: Callable[..., object]) -> dict[str, Parameter]:
    declared = list(inspect.signature(function).parameters.values())
    if not declared:
        raise StyleError(f"effect {name!r}: the function must take the characters as its first argument")
    parameters = {}
    for each in declared[1:]:
        if not isinstance(each.default, str | int | float):
            raise StyleError(f"effect {name!r}: {each.name!r} needs a default: a number, a string or a bool")
        parameter = parameters[each.name] = Parameter(each.name, each.default)
        try:
            parameter.initial()
        except ValueError as error:
            raise StyleError(f"effect {name!r}: {each.name}: {error}") from None
    return parameters
