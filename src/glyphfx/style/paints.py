"""What a layer is filled with."""

from collections.abc import Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

from glyphfx.errors import StyleError
from glyphfx.style.color import RGBA, Color, color, split_stop
from glyphfx.style.image import ImageLike, image
from glyphfx.style.keys import keyed
from glyphfx.style.units import Length, extent
from glyphfx.style.value import Value, each, flag, number, one_of, optional

Span = Literal["text", "line", "word", "char"]
GradientKind = Literal["linear", "radial"]
_COLOR = keyed(color)

if TYPE_CHECKING:
    Stop = Color | tuple[Color, float] | tuple[float, Color]
else:
    Stop = Color


class Gradient(Value, frozen=True, tag="gradient"):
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

    def placed_stops(self) -> list[tuple[float | None, RGBA]]:
        """Each stop's position in 0..1, where it gives one, and its colour."""
        return [split_stop(str(stop)) for stop in self.stops]


class Corners(Value, frozen=True, tag="corners"):
    """Four colours, blended across each character."""

    topleft: Color
    topright: Color
    bottomright: Color
    bottomleft: Color

    def __post_init__(self) -> None:
        self._check(topleft=_COLOR, topright=_COLOR, bottomright=_COLOR, bottomleft=_COLOR)


class Texture(Value, frozen=True, tag="texture"):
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


Paint = Color | Gradient | Corners | Texture


def paint(value: Any) -> Paint:
    return value if isinstance(value, Gradient | Corners | Texture) else _COLOR(value)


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
        return f"{color(written)} {number(0, 1)(position) * 100:.4f}".rstrip("0").rstrip(".") + "%"
    return color(value)
