"""Each letter's picture, whole or as its face and what lies behind it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.bmfont.letters import Letter
from glyphfx.errors import StyleError
from glyphfx.export.pixels import Pixels, bounds
from glyphfx.geometry import PixelEdges
from glyphfx.limits import check_picture
from glyphfx.markup.syntax import escape
from glyphfx.style.layers import Bevel, Copies, Extrude, Face, InnerGlow, InnerShadow, Outline
from glyphfx.style.style import Style
from glyphfx.text import Text

_FAINT = "#00000001"  # not fully transparent, since a transparent face casts no shadow
_TOLERANCE = 0.01  # pixels; an edge this near a whole pixel is on it
_HIDDEN = 4 / 255  # where less than this shows through a face, rounding swamps what lies behind


class Sprite(NamedTuple):
    pixels: Pixels
    x: int
    y: int
    """`x` and `y` are the offset of the top left from the pen on the baseline."""


class SpriteRenderer:
    def __init__(self, letters: Sequence[Letter], style: Style, split: bool) -> None:
        self._styles = [style, *_split_style(style)] if split else [style]
        # The tallest and the deepest letter are drawn out of sight on every line, so that gradients line up.
        inked = [letter for letter in letters if len(letter.text.animation.layout.glyphs)]
        extremes = [min(inked, key=_top), max(inked, key=_bottom)] if inked else []
        self._extremes = "".join(
            f" <space={style.size * 80 + 8192:.0f}>\u200b{escape(each.char)}" for each in extremes
        )

    def render(self, letter: Letter) -> list[Sprite]:
        """One sprite; or when splitting, the face and the back."""
        left, top, width, height = letter.text.ink_box
        left, top = left - 1, round(top - letter.text.lines[0].baseline) - 1
        check_picture(width, height)
        pictures = [np.zeros((height + 2, width + 2, 4), np.uint8) for _ in self._styles]
        for picture, style in zip(pictures, self._styles, strict=True):
            Text(letter.text.markup + self._extremes, style).draw(picture, (-left, -top), anchor="baseline")
        if len(pictures) > 1:
            pictures = [pictures[1], _behind(*pictures)]
        return [_trimmed(picture, left, top) for picture in pictures]


class Padding(NamedTuple):
    """How far a font's sprites reach beyond their bare letters, in the format's order."""

    top: int
    right: int
    bottom: int
    left: int


def padded(letters: Sequence[Letter], sprites: Sequence[Sprite]) -> tuple[list[Sprite], Padding]:
    """Each sprite as its bare letter's box, grown by one padding that holds the ink of all.

    libGDX places a line by the box of its first letter and the height of a capital, less the padding.
    """
    boxes = [_bare_box(letter) for letter in letters]
    reaches = [_reach(sprite, box) for sprite, box in zip(sprites, boxes, strict=True) if sprite.pixels.size]
    padding = Padding(*np.max([(0, 0, 0, 0), *reaches], axis=0).tolist())
    return [_grown(sprite, box, padding) for sprite, box in zip(sprites, boxes, strict=True)], padding


def _bare_box(letter: Letter) -> PixelEdges:
    """The whole pixels under the letter's outline, from the pen on the baseline."""
    glyphs = letter.text.animation.layout.glyphs
    if not len(glyphs):
        return 0, 0, 0, 0
    x, y, size = glyphs["x"], glyphs["y"] - letter.text.lines[0].baseline, glyphs["size"]
    left, top = (x + glyphs["left"] * size).min(), (y + glyphs["top"] * size).min()
    right, bottom = (x + glyphs["right"] * size).max(), (y + glyphs["bottom"] * size).max()
    return (
        math.floor(left + _TOLERANCE),
        math.floor(top + _TOLERANCE),
        math.ceil(right - _TOLERANCE),
        math.ceil(bottom - _TOLERANCE),
    )


def _reach(sprite: Sprite, box: PixelEdges) -> Padding:
    (left, top, right, bottom), (height, width) = box, sprite.pixels.shape[:2]
    return Padding(top - sprite.y, sprite.x + width - right, sprite.y + height - bottom, left - sprite.x)


def _grown(sprite: Sprite, box: PixelEdges, padding: Padding) -> Sprite:
    if not sprite.pixels.size and not any(box):
        return sprite._replace(x=-padding.left)
    x, y = box[0] - padding.left, box[1] - padding.top
    pixels = np.zeros((box[3] + padding.bottom - y, box[2] + padding.right - x, 4), np.uint8)
    height, width = sprite.pixels.shape[:2]
    pixels[sprite.y - y :, sprite.x - x :][:height, :width] = sprite.pixels
    return Sprite(pixels, x, y)


def _top(letter: Letter) -> float:
    return float(letter.text.animation.layout.glyphs["top"].min())


def _bottom(letter: Letter) -> float:
    return float(letter.text.animation.layout.glyphs["bottom"].max())


def _split_style(style: Style) -> tuple[Style, Style]:
    """The face with what lies on it; and the rest, with the nearest outline carried on under the face."""
    layers = style.layers
    face_at = max(
        (index for index, layer in enumerate(layers) if isinstance(layer, Face)), default=len(layers)
    )
    behind = [
        layer for layer in layers[:face_at] if not isinstance(layer, Face | Bevel | InnerGlow | InnerShadow)
    ]
    if not behind:
        raise StyleError("this style has nothing behind its face, so there are no layers to split")
    front = [layer for index, layer in enumerate(layers) if index >= face_at or layer not in behind]
    under = behind[-1].fill if isinstance(behind[-1], Outline | Copies | Extrude) else _FAINT
    faces = [face.replace(fill=None) for face in layers[face_at : face_at + 1]]
    return style.replace(layers=front), style.replace(layers=[*behind, *faces], fill=under)


def _behind(whole: Pixels, face: Pixels, guess: Pixels) -> Pixels:
    """The picture that gives `whole` when `face` is laid over it. Where the face hides it, it is `guess`."""
    target, front, back = map(_premultiplied, (whole, face, guess))
    through = 1 - front[..., 3:]
    back += (target - front - through * back) * through / (through**2 + _HIDDEN**2)
    alpha = back[..., 3:].clip(0, 1)
    straight = np.concatenate([back[..., :3] / np.maximum(alpha, 1e-6), alpha], axis=2)
    result: Pixels = np.rint(straight.clip(0, 1) * 255).astype(np.uint8)
    result[result[..., 3] == 0] = 0
    return result


def _premultiplied(pixels: Pixels) -> NDArray[np.float32]:
    colors = pixels.astype(np.float32) / np.float32(255)
    colors[..., :3] *= colors[..., 3:]
    return colors


def _trimmed(picture: Pixels, x: int, y: int) -> Sprite:
    if not picture[..., 3].any():
        return Sprite(picture[:0, :0], 0, 0)
    rows, columns = bounds(picture[..., 3])
    return Sprite(picture[rows, columns].copy(), x + columns.start, y + rows.start)
