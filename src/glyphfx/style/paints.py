"""What a layer is filled with."""

from collections.abc import Sequence
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import asdict, astuple

from glyphfx.errors import StyleError
from glyphfx.lazy import lazy
from glyphfx.style.color import ANY_CURRENT, RGBA, Color, color, split_position, split_stop, uses_current
from glyphfx.style.image import ImageLike, image
from glyphfx.style.keys import Keys, keyed
from glyphfx.style.units import Length, extent
from glyphfx.style.value import Value, each, flag, is_list, number, one_of, optional, whole

Span = Literal["text", "line", "word", "char"]
GradientKind = Literal["linear", "radial"]
_color = partial(color, current=ANY_CURRENT)
_COLOR = keyed(_color)

if TYPE_CHECKING:
    Stop = Color | tuple[Color, float] | tuple[float, Color]
else:
    Stop = Color


class _Colored(Value, frozen=True):
    @lazy
    def follows_current(self) -> bool:
        return follows_current(astuple(self))


class Gradient(_Colored, frozen=True, tag="gradient"):
    """Colours blended over the ink of each `span`.

    A stop is a colour, "gold 30%" or ("gold", 0.3). `angle` follows CSS: 180 runs top to bottom.
    With `scroll`, in lengths of the gradient a second, it moves along itself and repeats.
    `shift` moves it by so many of its lengths, and its end colours fill the rest.
    """

    stops: Sequence[Stop]
    angle: float = 180
    span: Span = "line"
    kind: GradientKind = "linear"
    scroll: float = 0
    shift: float = 0

    def __post_init__(self) -> None:
        self._check(
            stops=keyed(_stops),
            angle=keyed(number()),
            span=one_of(Span),
            kind=one_of(GradientKind),
            scroll=number(),
            shift=keyed(number()),
        )

    def placed_stops(self, current: RGBA = ANY_CURRENT) -> list[tuple[float | None, RGBA]]:
        """Each stop's position in 0..1, where it gives one, and its colour."""
        return [split_stop(str(stop), current) for stop in self.stops]


class Corners(_Colored, frozen=True, tag="corners"):
    """Four colours, blended across each character."""

    topleft: Color
    topright: Color
    bottomright: Color
    bottomleft: Color

    def __post_init__(self) -> None:
        self._check(topleft=_COLOR, topright=_COLOR, bottomright=_COLOR, bottomleft=_COLOR)


class Texture(_Colored, frozen=True, tag="texture"):
    """An image stretched over the ink of each `span`, or with `tile` repeated from its top left.

    `size` is a tile's width, by default the image's own. `scroll` is in images a second, as (x, y).
    """

    image: ImageLike
    span: Span = "line"
    tile: bool = False
    size: Length | None = None
    scroll: tuple[float, float] = (0, 0)
    tint: Color = "white"

    def __post_init__(self) -> None:
        self._check(
            image=image,
            span=one_of(Span),
            tile=flag,
            size=optional(keyed(extent)),
            scroll=each(number(), 2),
            tint=_COLOR,
        )


class NineSlice(_Colored, frozen=True, tag="nine_slice"):
    """An image for a plate. Its corners keep their size, and the rest stretches or with `tile` repeats.

    `insets` are in the image's pixels: one for all sides, (x, y), or (left, top, right, bottom).
    By default they are a third of it. `scale` is the length that one of its pixels is drawn at.
    """

    image: ImageLike
    insets: int | Sequence[int] | None = None
    scale: Length = 1
    tile: bool = False
    tint: Color = "white"

    def __post_init__(self) -> None:
        self._check(image=image, insets=optional(_insets), scale=keyed(extent), tile=flag, tint=_COLOR)
        (left, top, right, bottom), width, height = self.sides, self.image.width, self.image.height
        if left + right >= width or top + bottom >= height:
            raise StyleError(
                f"NineSlice.insets: {self.insets} leave no middle in an image of {width}x{height}"
            )

    @property
    def sides(self) -> tuple[int, int, int, int]:
        """The insets on the left, top, right and bottom."""
        given = (self.image.width // 3, self.image.height // 3) if self.insets is None else self.insets
        left, top, right, bottom = ([given] * 4 if isinstance(given, int) else [*given, *given])[:4]
        return left, top, right, bottom


Paint = Color | Gradient | Corners | Texture


def paint(value: Any) -> Paint:
    if isinstance(value, NineSlice):
        raise StyleError("only a plate's fill can be a NineSlice")
    return value if isinstance(value, Gradient | Corners | Texture) else _COLOR(value)


def own_paint(value: Any) -> Paint:
    """The paint that `currentcolor` comes from, and so cannot use."""
    if follows_current(checked := paint(value)):
        raise StyleError("currentcolor is taken from this fill, so it cannot use it; give it to Face(fill=)")
    return checked


def follows_current(value: Any) -> bool:
    """Whether any colour in a paint uses `currentcolor`."""
    if isinstance(value, str):
        return uses_current(value)
    if isinstance(value, _Colored):
        return value.follows_current
    parts = value.values if isinstance(value, Keys) else value if isinstance(value, tuple) else ()
    return any(map(follows_current, parts))


def darkened(value: Paint, factor: float) -> Paint:
    """A paint without keys, with its red, green and blue times a factor."""

    def darker(written: Color) -> str:
        return f"rgb(from {written} calc(r * {factor}) calc(g * {factor}) calc(b * {factor}))"

    match value:
        case Gradient():
            stops = [split_position(str(stop)) for stop in value.stops]
            return value.replace(
                stops=[darker(c) if at is None else f"{darker(c)} {at:%}" for at, c in stops]
            )
        case Corners():
            return Corners(*map(darker, astuple(value)))
        case Texture():
            return value.replace(tint=darker(value.tint))
    return darker(value)


def with_current(value: Any, current: RGBA) -> Any:
    """A paint without keys, with a colour written in the place of `currentcolor`."""
    if isinstance(value, _Colored):
        return value.replace(**{name: with_current(each, current) for name, each in asdict(value).items()})
    if isinstance(value, tuple):
        return tuple([with_current(each, current) for each in value])
    return value.lower().replace("currentcolor", color(current)) if uses_current(value) else value


def _insets(value: Any) -> Any:
    if is_list(value) and len(value) not in (2, 4):
        raise StyleError(f"expected one number, (x, y) or (left, top, right, bottom), got {value!r}")
    return each(whole(0))(value) if is_list(value) else whole(0)(value)


def _stops(values: Any) -> tuple[str, ...]:
    stops: tuple[str, ...] = each(keyed(_stop))(values)
    if not stops:
        raise StyleError("a gradient needs at least one colour")
    return stops


def _stop(value: Any) -> str:
    if isinstance(value, str):
        split_stop(value)
        return value
    if isinstance(value, list | tuple) and len(value) == 2:
        position, written = value if isinstance(value[0], Real) else value[::-1]
        return f"{_color(written)} {number(0, 1)(position) * 100:.4f}".rstrip("0").rstrip(".") + "%"
    return color(value)
