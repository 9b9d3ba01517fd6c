"""A nine-slice image, stretched to a plate's size as one picture, so that it has no seams."""

import math
from itertools import pairwise, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from glyphfx.digest import digest
from glyphfx.fonts.source import Bitmap
from glyphfx.limits import check_picture
from glyphfx.style.image import Image

if TYPE_CHECKING:
    import PIL.Image

BOX_EM = 128
"""A box has no font size; at this one, its field has one texel a pixel."""


class _Slice(NamedTuple):
    first: int
    """In the image, as is `stop`."""
    stop: int
    at: int
    """In the picture, as are the lengths."""
    length: int
    tiles: int
    uncut: int
    """The length of all its tiles."""


class Panel(NamedTuple):
    """A source whose only shape is that picture, with its top left at the pen before it leans."""

    width: int
    height: int
    lean: float
    """How far its top lies to the right, and its bottom to the left."""
    image: Image
    insets: tuple[int, int, int, int]
    scale: float
    tile: bool
    pixel: bool

    @property
    def key(self) -> int:
        return digest(self)

    def shape(self, glyph: int, size: float) -> Bitmap:
        from PIL import Image as Pillow

        zoom, (left, top, right, bottom) = size / BOX_EM, self.insets
        width, height = max(1, round(self.width * zoom)), max(1, round(self.height * zoom))
        check_picture(width + round(2 * abs(self.lean) * zoom), height)
        source, picture = (
            Pillow.fromarray(self.image.pixels).convert("RGBa"),
            Pillow.new("RGBa", (width, height)),
        )
        columns = self._slices(source.width, left, right, self.width, zoom)
        for x, y in product(columns, self._slices(source.height, top, bottom, self.height, zoom)):
            picture.paste(
                self._stretched(source.crop((x.first, y.first, x.stop, y.stop)), x, y), (x.at, y.at)
            )
        if self.lean:
            picture = self._leaning(picture, zoom)
        box = -abs(self.lean), 0, self.width + abs(self.lean), self.height
        return Bitmap(np.asarray(picture), (box[0] / BOX_EM, 0, box[2] / BOX_EM, box[3] / BOX_EM))

    def _slices(self, side: int, before: int, after: int, room: int, zoom: float) -> list[_Slice]:
        """Along one axis. Tiles are fitted a whole number of times, but a pixel style cuts the last."""
        start, stop = round(before * self.scale), room - round(after * self.scale)
        tile = max((side - before - after) * self.scale, 1)
        count = max(1, (math.ceil if self.pixel else round)((stop - start) / tile)) if self.tile else 1
        cuts = pairwise((0, before, side - after, side))
        places = pairwise((0, round(start * zoom), round(stop * zoom), max(1, round(room * zoom))))
        wholes = 0, count * round(tile) * (self.tile and self.pixel), 0
        return [
            _Slice(first=first, stop=last, at=at, length=end - at, tiles=tiles, uncut=uncut or end - at)
            for (first, last), (at, end), tiles, uncut in zip(
                cuts, places, (1, count, 1), wholes, strict=True
            )
            if end > at and last > first
        ]

    def _stretched(self, part: "PIL.Image.Image", x: _Slice, y: _Slice) -> "PIL.Image.Image":
        from PIL import Image as Pillow

        if x.tiles * y.tiles > 1:
            if not self.pixel:  # a large tile is reduced first, to twice the size that it is shown at
                width, height = math.ceil(2 * x.uncut / x.tiles), math.ceil(2 * y.uncut / y.tiles)
                part = self._resized(part, min(part.width, width), min(part.height, height))
            tiled = np.tile(np.asarray(part), (y.tiles, x.tiles, 1))
            part = Pillow.frombytes("RGBa", tiled.shape[1::-1], tiled.tobytes())
        return self._resized(part, x.uncut, y.uncut).crop((0, 0, x.length, y.length))

    def _resized(self, part: "PIL.Image.Image", width: int, height: int) -> "PIL.Image.Image":
        from PIL.Image import Resampling

        # Neither filter has a negative lobe, which would leave colours brighter than their alpha.
        smooth = Resampling.HAMMING if width < part.width or height < part.height else Resampling.BILINEAR
        return part.resize((width, height), Resampling.NEAREST if self.pixel else smooth)

    def _leaning(self, picture: "PIL.Image.Image", zoom: float) -> "PIL.Image.Image":
        from PIL import Image as Pillow

        width, height = max(1, round((self.width + 2 * abs(self.lean)) * zoom)), picture.height
        slope = 2 * self.lean * zoom / height
        start = (picture.width - width - slope * height) / 2
        bordered = picture.crop(
            (-1, 0, picture.width + 1, height)
        )  # Pillow does not smooth a picture's own edge
        resampling = Pillow.Resampling.NEAREST if self.pixel else Pillow.Resampling.BILINEAR
        return bordered.transform(
            (width, height), Pillow.Transform.AFFINE, (1, slope, start + 1, 0, 1, 0), resampling
        )
