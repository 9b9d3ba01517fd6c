"""What an effect can ask of characters, in terms of the few things that arrays and symbols each provide."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np

from glyphfx.animation.mattes import MATTE_FIELDS, band_colors, pattern_number
from glyphfx.animation.rest_pose import Column, RestPose, Values
from glyphfx.errors import StyleError
from glyphfx.native.records.atlas import NOISE_BLOTS
from glyphfx.native.records.frame import NOISE
from glyphfx.style.color import rgba
from glyphfx.style.tags import Pivot, Unit

Matrix = tuple[Any, Any, Any, Any]
"""xx, xy, yx and yy."""

BLUR_REACH = 1.8
"""How far ink spreads, in blurs: three sigmas of the next baked level up."""
UNITS: tuple[Unit, ...] = get_args(Unit)
_USUAL_BLOT = 0.4  # em
_SIDES = {
    name: (("right" in name) - ("left" in name), ("bottom" in name) - ("top" in name))
    for name in get_args(Pivot)
}


class Transforms:
    """A pivot follows moves but not rotations, so a move and a rotation give the same in either order."""

    __slots__ = ()

    rest: RestPose
    intensity: float
    """`Style.intensity`. The methods, and direct edits of `corners`, are already scaled by it."""
    pixel: bool

    @property
    def index(self) -> Column:
        """The character's index in its text. Joined letters share that of the first.

        Under `per`, it is the number of the word or the line, or 0.
        """
        return self.rest.index

    @property
    def word(self) -> Column:
        return self.rest.word

    @property
    def line(self) -> Column:
        return self.rest.line

    @property
    def size(self) -> Column:
        """Pixels per em."""
        return self.rest.size

    def move(self, x: Values = 0, y: Values = 0) -> None:
        """Move by pixels, with y down."""
        if self.intensity != 1:
            x, y = np.multiply(x, self.intensity), np.multiply(y, self.intensity)
        self.shift(x, y)

    def rotate(self, degrees: Values, about: Pivot = "center") -> None:
        """Rotate clockwise."""
        self.turn(degrees * (self.intensity * np.pi / 180), about)

    def scale(self, x: Values, y: Values | None = None, about: Pivot = "center") -> None:
        if y is None:
            self.deform(self.growth(x), (1, 0, 0, 1), about)
        else:
            self.deform(1, (self.growth(x), 0, 0, self.growth(y)), about)

    def shear(self, slope: Values, about: Pivot = "center") -> None:
        """Lean to the right, by `slope` pixels for each pixel above the pivot."""
        self.deform(slope, (0, -self.intensity, 0, 0), about)

    def blur(self, pixels: Values) -> None:
        """Blur all layers as a shadow's `blur` does, by up to an em. Of several blurs, the widest counts."""
        self.raise_channel("blur", np.minimum(np.maximum(pixels, 0), self.size))

    def swap(self, choice: Values) -> None:
        """Show another letter in a letter's place. 0 keeps its own, and each whole number above picks one."""
        self.raise_channel("swap", choice)

    def distort(
        self,
        x: Values,
        y: Values,
        wavelength: Values,
        phase: Values = 0,
        taper: Values = 0,
        drawing: Values = 0,
    ) -> None:
        """Bend all layers' edges by waves, up to `x` and `y` pixels and an em. The last call counts.

        The waves flow upward as `phase` grows, and repeat at 1. With a `taper` of 1 they leave the foot of a
        character still, and draw its top up into tongues. Each `drawing` from 1 on is another pattern, and
        says that it holds still for a while.
        """
        for name, pixels in ("sway", x), ("lift", y):
            self.set_channel(
                name, np.minimum(np.maximum(np.multiply(pixels, self.intensity), -self.size), self.size)
            )
        self.set_channel("wavelength", wavelength)
        self.set_channel("phase", phase % 1)
        self.set_channel("taper", np.clip(taper, 0.0, 1.0))
        self.set_channel("drawing", drawing % 1024)

    def matte(
        self, level: Values, pattern: str = "noise", *, angle: Values = 90, sweep: Values = 0,
        size: Values = 0, softness: Values = 0, edge: Values = 0, colors: Any = "white",
        cut: bool = True,
    ) -> None:  # fmt: skip
        """Show the parts of the unit where a pattern is below `level`: none at 0, and all at 1.

        `pattern` is "noise", "ramp", or the name of one of the style's sprites. A ramp runs towards `angle`,
        clockwise from up, and `sweep` is how much of one is mixed into the others. `size` is the pixels of a
        blot of noise or a tile of the sprite, which without one is stretched. `softness` and `edge` are
        shares of the pattern's range: the cut fades over the one, and has a band of up to three `colors` over
        the other. Without `cut`, there is only the band, on the face.
        """
        rest, number = self.rest, pattern_number(pattern)
        tile = size if number != NOISE else NOISE_BLOTS * np.where(size > 0, size, _USUAL_BLOT * rest.size)
        fields = {
            "pattern": number, "level": level, "softness": softness, "edge": edge, "cuts": bool(cut),
            "angle": angle, "sweep": 1 if pattern.lower() == "ramp" else sweep, "tile": tile,
            "shift": self.random(per="text") if number == NOISE else 0, **band_colors(colors),
            "x": rest.x, "y": rest.y, "half_w": rest.half_w, "half_h": rest.half_h, "em": rest.size,
        }  # fmt: skip
        self.add_matte([fields[name] for name in MATTE_FIELDS])

    def growth(self, scale: Values) -> Values:
        """A scale's distance from 1 times the intensity, which never turns shrinking into mirroring."""
        if self.intensity == 1:
            return scale - 1
        return np.maximum((scale - 1) * self.intensity, np.minimum(scale, 0) - 1)

    @abstractmethod
    def random(self, *keys: Values, per: Unit = "char") -> Column: ...

    @abstractmethod
    def add_matte(self, fields: Sequence[Values]) -> None:
        """Those of a `PosedMatte`, in order."""

    @abstractmethod
    def shift(self, x: Values, y: Values) -> None:
        """Move by pixels, whatever the intensity."""

    @abstractmethod
    def turn(self, radians: Values, about: Pivot) -> None:
        """Rotate, whatever the intensity."""

    @abstractmethod
    def deform(self, amount: Values, matrix: Matrix, about: Pivot) -> None:
        """Add to each point `amount` times `matrix` times its offset from the pivot."""

    @abstractmethod
    def set_channel(self, name: str, values: Values) -> None:
        """Set one of `PoseChannels`."""

    @abstractmethod
    def raise_channel(self, name: str, values: Values) -> None:
        """The same, where that makes it greater."""


def pivot(rest: RestPose, about: Pivot) -> tuple[Column, Column]:
    if (sides := _SIDES.get(about)) is None:
        raise StyleError(f"{about!r} is not a pivot; use one of {', '.join(_SIDES)}")
    return rest.x + sides[0] * rest.half_w, rest.y + sides[1] * rest.half_h


def complex_pivot(rest: RestPose, about: Pivot) -> Column:
    if about not in rest.cache:
        x, y = pivot(rest, about)
        rest.cache[about] = x + 1j * y
    return rest.cache[about]


def random_group(rest: RestPose, per: Unit) -> Values:
    """A number that differs for each character, word, line and text."""
    if per not in UNITS:
        raise StyleError(f"per={per!r} is not one of {', '.join(UNITS)}")
    return 4 * (0 if per == "text" else getattr(rest, "index" if per == "char" else per)) + UNITS.index(per)


def color_values(color: Any) -> Column:
    """A colour, or RGB(A) floats, as an array of numbers in 0..1."""
    values = np.asarray(color)
    return np.divide(rgba(color), 255) if values.dtype.kind != "f" and values.ndim < 2 else values
