"""Where and how something is drawn, and how that composes when one drawable holds another."""

import math
from functools import lru_cache

import msgspec

from glyphfx.batching.paints import packed_color
from glyphfx.geometry import Box, Edges, PixelEdges, Point
from glyphfx.layout.hits import Part, checked_part
from glyphfx.native.records.draw_list import WHITE
from glyphfx.style.color import Color
from glyphfx.style.paints import Paint, own_paint

_own_color = lru_cache(256)(own_paint)


class Placement(msgspec.Struct, gc=False):
    """It is scaled, sheared and turned about its anchor, which goes to (x, y): any affine transform."""

    x: float
    y: float
    anchor: Point = (0, 0)
    """In its layout box."""
    scale_x: float = 1
    scale_y: float = 1
    angle: float = 0
    opacity: float = 1
    fill: Paint | None = None
    tint: int = WHITE
    """A packed colour, which is opaque. It multiplies every colour."""
    flash: int = 0
    """A packed colour, without alpha. It is added to every colour, after the tint."""
    shear: float = 0
    """How far a step down moves to the right, before turning."""
    part_fills: tuple[tuple[Part, Paint], ...] = ()
    """For links and ranges of a text. Later ones lie over earlier ones, and all over `fill`."""

    def refill(self, fill: Paint | dict[Part, Paint]) -> None:
        """Takes a draw's `fill`."""
        if isinstance(fill, str):
            self.fill = _own_color(fill)
        elif isinstance(fill, dict):
            self.part_fills = tuple([(checked_part(part), own_paint(each)) for part, each in fill.items()])
        else:
            self.fill = own_paint(fill)

    def recolor(self, tint: Color | None, flash: Color | None) -> None:
        """Takes a draw's `tint`, and then its `flash`."""
        if tint is not None:
            color = packed_color(tint)
            self.tint, self.opacity = color | 0xFF000000, min(self.opacity, 1) * (color >> 24) / 255
        if flash is not None:
            color = packed_color(flash)
            share = (color >> 24) * 0x010101
            self.tint, self.flash = _times(self.tint, WHITE - share), _times(color, share)

    def matrix(self) -> tuple[float, float, float, float]:
        """xx, xy, yx and yy, which take a step (u, v) in the layout box to (xx u + xy v, yx u + yy v)."""
        if not self.angle:
            return self.scale_x, self.shear, 0, self.scale_y
        turn = math.radians(self.angle) if math.isfinite(self.angle) else math.nan
        cos, sin, across, down = math.cos(turn), math.sin(turn), self.scale_x, self.scale_y
        return cos * across, cos * self.shear - sin * down, sin * across, sin * self.shear + cos * down

    def on_target(self, x: float, y: float) -> Point:
        """Where a point of the layout box goes."""
        (xx, xy, yx, yy), x, y = self.matrix(), x - self.anchor[0], y - self.anchor[1]
        return self.x + xx * x + xy * y, self.y + yx * x + yy * y

    def edges_of(self, box: Box) -> Edges:
        """The edges, on the target, around a box of the layout."""
        (xx, xy, yx, yy), (left, top, width, height) = self.matrix(), box
        u, v = left + width / 2 - self.anchor[0], top + height / 2 - self.anchor[1]
        x, y = self.x + xx * u + xy * v, self.y + yx * u + yy * v
        across, down = (abs(xx * width) + abs(xy * height)) / 2, (abs(yx * width) + abs(yy * height)) / 2
        return x - across, y - down, x + across, y + down

    def nested(self, corner: Point, scale: float) -> "Placement":
        """For a part that is scaled, and has its top left at a point of the layout box."""
        return self.holding(Placement(*corner, (0, 0), scale, scale))

    def holding(self, part: "Placement") -> "Placement":
        """Where and how a part is drawn that has its own placement in the layout box."""
        across, down, angle = (
            self.scale_x * part.scale_x,
            self.scale_y * part.scale_y,
            self.angle + part.angle,
        )
        shear = self.scale_x * part.shear + self.shear * part.scale_y
        if part.angle and (self.scale_x != self.scale_y or self.shear):  # turning and scaling do not commute
            xx, xy, yx, yy = part.matrix()
            xx, xy = self.scale_x * xx + self.shear * yx, self.scale_x * xy + self.shear * yy
            yx, yy = self.scale_y * yx, self.scale_y * yy
            turn = math.atan2(yx, xx)
            cos, sin, angle = math.cos(turn), math.sin(turn), self.angle + math.degrees(turn)
            across, shear, down = math.hypot(xx, yx), cos * xy + sin * yy, cos * yy - sin * xy
        tint, flash = part.tint, part.flash
        if self.tint != WHITE:
            tint, flash = _times(tint, self.tint), _times(flash, self.tint) + self.flash
        x, y = self.on_target(part.x, part.y)
        opacity, fill = self.opacity * min(part.opacity, 1), part.fill if self.fill is None else self.fill
        parts = part.part_fills + self.part_fills if self.fill is None else self.part_fills
        return Placement(x, y, part.anchor, across, down, angle, opacity, fill, tint, flash, shear, parts)

    def heights_in(self, view: PixelEdges, vertical: bool) -> tuple[float, float]:
        """The least and the greatest y of the layout box that can show in a view; with `vertical`, -x."""
        at_x, at_y, xx, xy, yx, yy = map(float, (self.x, self.y, *self.matrix()))
        if not ((area := xx * yy - xy * yx) and math.isfinite(at_x + at_y + area)):
            return -math.inf, math.inf
        xs, ys = (view[0] - 2 - at_x, view[2] + 2 - at_x), (view[1] - 2 - at_y, view[3] + 2 - at_y)
        start, per_x, per_y = (-self.anchor[0], -yy, xy) if vertical else (self.anchor[1], -yx, xx)
        heights = [start + (per_x * x + per_y * y) / area for x in xs for y in ys]
        return min(heights), max(heights)


def _times(color: int, other: int) -> int:
    """Two packed colours multiplied."""
    if color == WHITE:
        return other
    product = 0
    for at in 0, 8, 16, 24:
        product |= ((color >> at & 255) * (other >> at & 255) + 127) // 255 << at
    return product
