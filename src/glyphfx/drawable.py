"""What a text and a picture can both do."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.pose import TimeSample
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.canvas import Anchor, Canvas, Point, Scale, anchor_number
from glyphfx.limits import check_picture
from glyphfx.style.color import Color, rgba
from glyphfx.style.value import is_list

if TYPE_CHECKING:
    import PIL.Image


class Drawable:
    sheet: GlyphBatch
    """It, made ready for a canvas."""
    inert: bool
    """Drawing it takes nothing but its sheet."""

    @property
    def size(self) -> tuple[float, float]:
        """The width and height of the layout box."""
        raise NotImplementedError

    @property
    def ink_box(self) -> tuple[int, int, int, int]:
        """Whole pixels, from the layout box's top left, that hold all ink at all times."""
        return self.sheet.ink_box

    def render(
        self, t: float | TimeSample | None = None, *, background: Color | None = None
    ) -> NDArray[np.uint8]:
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

    def draw(self, target: Any, pos: Point = (0, 0), **options: Any) -> None:
        """Shorthand for one `Canvas.draw`."""
        with Canvas(target) as canvas:
            canvas.draw(self, pos, **options)

    def box(
        self,
        pos: Point = (0, 0),
        *,
        anchor: Anchor = "topleft",
        scale: Scale = 1,
        angle: float = 0,
        t: object = None,
        opacity: object = 1,
        fill: object = None,
        tint: object = None,
    ) -> tuple[float, float, float, float]:
        """The layout box where `draw` with these arguments puts it; if turned, the box around that."""
        (width, height), (x, y) = self.size, self.sheet.anchor(anchor_number(anchor))
        scale_x, scale_y = scale if is_list(scale) else (scale, scale)
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        corners = [((u - x) * scale_x, (v - y) * scale_y) for u in (0, width) for v in (0, height)]
        xs, ys = [cos * u - sin * v for u, v in corners], [sin * u + cos * v for u, v in corners]
        return pos[0] + min(xs), pos[1] + min(ys), max(xs) - min(xs), max(ys) - min(ys)
