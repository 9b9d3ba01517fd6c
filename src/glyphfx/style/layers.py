"""The layers of a look. A style lists them back to front."""

from typing import Literal

from glyphfx.errors import StyleError
from glyphfx.style.keys import keyed
from glyphfx.style.paints import NineSlice, Paint, paint
from glyphfx.style.units import Length, extent, length
from glyphfx.style.value import Value, each, flag, instance, number, one_of, one_or_pair, optional, whole

Pattern = Literal["diagonal", "plus", "eight", "box", "circle", "extrude"]
Join = Literal["round", "miter", "bevel"]
PlateSpan = Literal["text", "line", "word", "char", "box"]

_LENGTH, _EXTENT = keyed(length), keyed(extent)
_OFFSET, _ONE_OR_PAIR = keyed(each(_LENGTH, 2)), keyed(one_or_pair(_LENGTH))


class Face(Value, frozen=True, tag="face"):
    """The letters themselves, in the style's `fill`: grown by `dilate` and blurred by `softness`.

    Its own `fill` takes the place of any opaque colour, which then only sets `currentcolor`.
    """

    dilate: Length = 0
    softness: Length = 0
    fill: Paint | None = None

    def __post_init__(self) -> None:
        self._check(dilate=_LENGTH, softness=_EXTENT, fill=optional(paint))


class Outline(Value, frozen=True, tag="outline"):
    """The face grown by `width`. `join` and `miter_limit` shape its corners, as in SVG."""

    width: Length = "0.06em"
    fill: Paint = "black"
    join: Join = "round"
    miter_limit: float = 4

    def __post_init__(self) -> None:
        self._check(width=_EXTENT, fill=paint, join=one_of(Join), miter_limit=keyed(number(1, 100)))


class Shadow(Value, frozen=True, tag="shadow"):
    """The face with its outlines, grown by `spread`, blurred and moved.

    `outline` takes the place of the text's outlines, in its own colour. With `own_alpha`, the
    shadow ignores `<alpha>`.
    """

    offset: tuple[Length, Length] = ("0.06em", "0.06em")
    blur: Length = 0
    fill: Paint = "#000000c0"
    outline: Outline | None = None
    own_alpha: bool = False
    spread: Length = 0

    def __post_init__(self) -> None:
        self._check(
            offset=_OFFSET,
            blur=_EXTENT,
            fill=paint,
            outline=optional(instance(Outline)),
            own_alpha=flag,
            spread=_LENGTH,
        )


class Glow(Value, frozen=True, tag="glow"):
    """The face with its outlines, grown by `spread` and blurred. `strength` multiplies the result."""

    radius: Length = "0.25em"
    fill: Paint = "white"
    spread: Length = 0
    strength: float = 1

    def __post_init__(self) -> None:
        self._check(radius=_EXTENT, fill=paint, spread=_LENGTH, strength=keyed(number(0, 16)))


class InnerShadow(Value, frozen=True, tag="inner_shadow"):
    """The shadow that the face's rim casts into it."""

    offset: tuple[Length, Length] = ("0.03em", "0.03em")
    blur: Length = "0.04em"
    fill: Paint = "#000000a0"

    def __post_init__(self) -> None:
        self._check(offset=_OFFSET, blur=_EXTENT, fill=paint)


class InnerGlow(Value, frozen=True, tag="inner_glow"):
    """Light that fades from the face's edge inward."""

    radius: Length = "0.06em"
    fill: Paint = "white"

    def __post_init__(self) -> None:
        self._check(radius=_EXTENT, fill=paint)


class Bevel(Value, frozen=True, tag="bevel"):
    """A sloping rim inside the face, lit from `angle`: degrees clockwise from straight above."""

    width: Length = "0.04em"
    angle: float = 330
    highlight: Paint = "#ffffffc0"
    shade: Paint = "#00000090"

    def __post_init__(self) -> None:
        self._check(width=_EXTENT, angle=keyed(number()), highlight=paint, shade=paint)


class Copies(Value, frozen=True, tag="copies"):
    """Shifted copies of the face and of the outlines in front of this layer.

    `samples` is the number of copies on each ring of the "circle" pattern.
    """

    pattern: Pattern = "diagonal"
    distance: Length | tuple[Length, Length] = 1
    fill: Paint = "black"
    samples: int = 12

    def __post_init__(self) -> None:
        self._check(
            pattern=one_of(Pattern),
            distance=_ONE_OR_PAIR,
            fill=paint,
            samples=whole(1),
        )


class Extrude(Value, frozen=True, tag="extrude"):
    """Solid sides for the face and the outlines in front of this layer, running `depth` toward `angle`.

    A side that faces `light` is `fill`, and one that faces away is `shade`, or else a darker `fill`. Angles
    are degrees clockwise from straight above. A `vanishing_point`, in fractions of the layout box, takes the
    place of `angle`.
    """

    depth: Length = "0.15em"
    angle: float = 135
    fill: Paint = "#808080"
    shade: Paint | None = None
    light: float = 60
    vanishing_point: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        self._check(
            depth=_EXTENT,
            angle=keyed(number()),
            fill=paint,
            shade=optional(paint),
            light=keyed(number()),
            vanishing_point=optional(keyed(each(keyed(number(-1000, 1000)), 2))),
        )


class Plate(Value, frozen=True, tag="plate"):
    """A rounded box behind the text, each line, word or character, or the whole layout box.

    `padding` is a length or (x, y). The border lies inside the edge. `skew` leans it right, in degrees.
    A `NineSlice` as its fill brings its own corners and border.
    """

    fill: Paint | NineSlice = "#000000b0"
    padding: Length | tuple[Length, Length] = ("0.3em", "0.1em")
    radius: Length = "0.2em"
    span: PlateSpan = "text"
    border: Length = 0
    border_fill: Paint = "white"
    skew: float = 0
    offset: tuple[Length, Length] = (0, 0)

    def __post_init__(self) -> None:
        self._check(
            fill=lambda fill: fill if isinstance(fill, NineSlice) else paint(fill),
            padding=_ONE_OR_PAIR,
            radius=_EXTENT,
            span=one_of(PlateSpan),
            border=_EXTENT,
            border_fill=paint,
            skew=keyed(number(-60, 60)),
            offset=_OFFSET,
        )
        if isinstance(self.fill, NineSlice) and self.border not in (0, "0em", "0px"):
            raise StyleError("Plate.border: a NineSlice brings its own border; put a second plate behind it")


Layer = Face | Outline | Shadow | Glow | InnerShadow | InnerGlow | Bevel | Copies | Extrude | Plate
