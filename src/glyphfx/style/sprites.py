"""A picture for a line of text, with its own size, place, tint and frames."""

from functools import partial
from typing import Any, Literal

from glyphfx.errors import StyleError
from glyphfx.limits import SPRITE_FRAMES
from glyphfx.style.color import Color, color
from glyphfx.style.image import Image, ImageLike, image
from glyphfx.style.units import Length, extent, length, pixels
from glyphfx.style.value import Value, checked, each, flag, number, one_of, one_or_pair, optional, whole

SpriteAlign = Literal["center", "baseline"]
FRAMES, FRAME_RATE = one_or_pair(whole(1)), number(1 / 1000, 1000)


class Sprite(Value, frozen=True, tag="sprite"):
    """An entry of `Style.sprites`. It is centred on the capitals, and the line grows to hold it.

    `frames` cuts the image into so many columns, or (columns, rows), which play in reading order.
    """

    image: ImageLike
    height: Length | None = None
    """By default 1 em; but in a pixel font, a small picture's pixels are as large as the letters'."""
    align: SpriteAlign = "center"
    offset: tuple[Length, Length] = (0, 0)
    padding: Length = 0
    """Room on its left and on its right."""
    tint: bool = False
    """Whether the text's fill multiplies it."""
    color: Color = "white"
    pixel: bool = False
    frames: int | tuple[int, int] = 1
    fps: float = 10
    loop: bool = True

    def __post_init__(self) -> None:
        self._check(
            image=image,
            height=optional(_height),
            align=one_of(SpriteAlign),
            offset=each(length, 2),
            padding=extent,
            tint=flag,
            color=color,
            pixel=flag,
            frames=FRAMES,
            fps=FRAME_RATE,
            loop=flag,
        )
        checked("Sprite.frames", partial(frame_size, self.image), self.frames)


def frame_size(sheet: Image, frames: int | tuple[int, int]) -> tuple[int, int]:
    """For an image that is cut into so many columns, or (columns, rows)."""
    columns, rows = frames if isinstance(frames, tuple) else (frames, 1)
    width, height = sheet.width, sheet.height
    SPRITE_FRAMES.check(columns * rows)
    if width % columns or height % rows:
        raise StyleError(f"{width} by {height} pixels do not divide into {columns} by {rows} frames")
    return width // columns, height // rows


def sprite_or_image(value: Any) -> Sprite | Image:
    return value if isinstance(value, Sprite) else image(value)


def as_sprite(value: Sprite | Image) -> Sprite:
    """A bare image stands on the baseline."""
    return value if isinstance(value, Sprite) else Sprite(value, align="baseline")


def _height(value: Any) -> Length:
    if pixels(checked := length(value), 1) <= 0:
        raise StyleError(f"expected a length above 0, got {value!r}")
    return checked
