"""A drawable that can make a picture of itself."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.canvas import Canvas
from glyphfx.drawable import Drawable
from glyphfx.geometry import Pair
from glyphfx.limits import check_picture
from glyphfx.style.color import Color, rgba

if TYPE_CHECKING:
    import PIL.Image


class Renderable(Drawable):
    def render(self, t: float | None = None, *, background: Color | None = None) -> NDArray[np.uint8]:
        """The picture of `ink_box` at a time, as (H, W, 4) straight RGBA. With no time, the still."""
        x, y, width, height = self.ink_box
        check_picture(width, height)
        pixels = np.zeros((height, width, 4), np.uint8)
        if background is not None:
            pixels.view(np.uint32).fill(np.array(rgba(background), np.uint8).view(np.uint32)[0])
        canvas = Canvas(pixels)
        canvas.draw(self, (-x, -y), t=t)
        canvas.flush()
        return pixels

    def to_image(self, t: float | None = None, *, background: Color | None = None) -> "PIL.Image.Image":
        from PIL import Image

        return Image.fromarray(self.render(t, background=background))

    def to_surface(self, t: float | None = None, *, background: Color | None = None) -> Any:
        """A pygame Surface with per-pixel alpha, in the channel order that blits fastest."""
        import pygame

        x, y, width, height = self.ink_box
        check_picture(width, height)
        surface = pygame.Surface((width, height), pygame.SRCALPHA, 32)
        if background is not None:
            surface.fill(rgba(background))
        self.draw(surface, (-x, -y), t=t)
        return surface

    def draw(self, target: Any, pos: Pair = (0, 0), **options: Any) -> None:
        """Shorthand for one `Canvas.draw`."""
        with Canvas(target) as canvas:
            canvas.draw(self, pos, **options)
