"""The GPU's copies of the atlas's fields and paints."""

from itertools import accumulate, pairwise, product

import numpy as np
from numpy.typing import NDArray

from glyphfx.atlas.store import Atlas
from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.index import Index
from glyphfx.backends.gl.program import UNITS
from glyphfx.backends.gl.state import unpacking_state
from glyphfx.limits import Limit
from glyphfx.native.memory import Buffer, address
from glyphfx.native.records.gl import PAGE, PAGE_BITS, FieldPlaces
from glyphfx.settings import settings

_FIRST_BYTES = 4 << 20
_SHELF_STEP = 8  # texels; a shelf holds what has the same height, rounded up to this


class Pages:
    """An array texture that is filled shelf by shelf, and only ever emptied whole."""

    def __init__(self, gl: Api, sampler: str, texel: int, channels: int) -> None:
        self._gl, self.unit, self._texel, self._channels = gl, UNITS[sampler], texel, channels
        self._format = api.RED if channels == 1 else api.RGBA
        most = min(gl.integer(api.MAX_ARRAY_TEXTURE_LAYERS), 1 << 31 - 2 * PAGE_BITS)
        self._limit = Limit("what one flush draws, for this graphics driver's textures,", most, "pages")
        self.texture, self.count, self.full = gl.create("Textures"), 0, False

    def empty(self, beyond_budget: bool) -> None:
        """If it was full, it grows."""
        count, size = self.count, self._channels * PAGE * PAGE
        if self.full and beyond_budget:
            self._limit.check(count + 1)
            count = min(2 * count, self._limit.most)
        elif self.full or not count:
            count = max(1, min(max(2 * count, _FIRST_BYTES // size), settings.atlas_bytes // 2 // size))
        if count != self.count:
            self._allocate(count)
        self._shelves: dict[int, tuple[int, int]] = {}
        """For each height, where the next one goes. Here y runs on through all the pages."""
        self._waiting: dict[int, tuple[int, list[NDArray[np.generic]]]] = {}
        """By its y: the x from which a shelf is not uploaded yet, and what lies there."""
        self._bottom, self.full = 0, False

    def add(self, pixels: NDArray[np.generic]) -> int | None:
        """Its place; or None, and then this is full. `pixels` has one number for each."""
        height, width = pixels.shape
        tops, lefts = (range(0, max(side - 1, 1), PAGE - 1) for side in (height, width))
        if (pages := len(tops) * len(lefts)) > 1:
            x, y = 0, self._take(pages * PAGE)
        else:
            height += -height % _SHELF_STEP if height > 1 else 0
            x, y = self._shelves.get(height, (PAGE, 0))
            if x + width > PAGE:
                x, y = 0, self._take(height)
            self._shelves[height] = x + width, y
        self.full = self._bottom > self.count * PAGE
        if self.full:
            return None
        for page, (top, left) in enumerate(product(tops, lefts)):
            _, parts = self._waiting.setdefault(y + page * PAGE, (x, []))
            parts.append(pixels[top : top + PAGE, left : left + PAGE])
        return x | y << PAGE_BITS

    def upload(self) -> None:
        """All that has been added to a shelf goes in one call."""
        gl = self._gl
        while self._waiting:
            y, (x, parts) = self._waiting.popitem()
            lefts = [*accumulate([each.shape[1] for each in parts], initial=0)]
            strip = np.zeros((max(map(len, parts)), lefts[-1]), parts[0].dtype)
            for part, (left, right) in zip(parts, pairwise(lefts), strict=True):
                strip[: len(part), left:right] = part
            gl.ActiveTexture(api.TEXTURE0 + self.unit)
            where = x, y % PAGE, y // PAGE, lefts[-1], len(strip), 1
            gl.TexSubImage3D(api.TEXTURE_2D_ARRAY, 0, *where, self._format, api.UNSIGNED_BYTE, address(strip))

    def release(self) -> None:
        self._gl.delete("Textures", self.texture)

    def _take(self, rows: int) -> int:
        if self._bottom % PAGE + rows > PAGE:
            self._bottom += -self._bottom % PAGE
        self._bottom += rows
        return self._bottom - rows

    def _allocate(self, count: int) -> None:
        gl, kind = self._gl, api.TEXTURE_2D_ARRAY
        gl.ActiveTexture(api.TEXTURE0 + self.unit)
        gl.TexParameteri(kind, api.TEXTURE_MAX_LEVEL, 0)
        gl.TexParameteri(kind, api.TEXTURE_MIN_FILTER, api.LINEAR)
        for axis in api.TEXTURE_WRAPS:  # nothing wraps, but in the usual modes Mesa filters to only 8 bits
            gl.TexParameteri(kind, axis, api.MIRRORED_REPEAT)
        gl.TexImage3D(kind, 0, self._texel, PAGE, PAGE, count, 0, self._format, api.UNSIGNED_BYTE, None)
        self.count = count


class Textures:
    """They go by the fields' keys, so the atlas can evict freely. Their methods need them to be bound."""

    def __init__(self, gl: Api) -> None:
        self._unpacking = unpacking_state(gl)
        self._colors, self._fields = Pages(gl, "colors", api.RGBA8, 4), Pages(gl, "fields", api.R8, 1)
        self.pages = self._colors, self._fields
        self._lacking = Buffer[int](np.uint8)

    def empty(self, beyond_budget: bool = False) -> None:
        with self._unpacking:
            for pages in self.pages:
                pages.empty(beyond_budget)
        self._index = Index()
        self._lacking.array[:] = 0
        self._publish()

    def places_for(self, atlas: Atlas) -> FieldPlaces:
        if atlas.count > self._lacking.capacity:
            self._lacking = self._lacking.grown(atlas.count)
            self._publish()
        return self.places

    def add_lacking(self, atlas: Atlas) -> bool:
        """False if there is no room."""
        rows = atlas.fields.array[self._lacking.array.nonzero()]
        self._lacking.array[:] = 0
        with self._unpacking:
            for key, offset, width, height, planes in rows[
                ["key", "offset", "width", "height", "planes"]
            ].tolist():
                if (place := self._add(atlas.texels.array, offset, width, height, planes)) is None:
                    return False
                self._index.put(key, place + 1)
            for pages in self.pages:
                pages.upload()
        self._publish()
        return True

    def release(self) -> None:
        for pages in self.pages:
            pages.release()

    def _add(
        self, texels: NDArray[np.uint8], offset: int, width: int, height: int, planes: int
    ) -> int | None:
        if not planes:
            return self._colors.add(np.ndarray((height, width), np.uint32, texels, offset))
        if planes > 1:
            pixels: NDArray[np.uint8] = np.ndarray((planes, height, width, 2), np.uint8, texels, offset)
            colors = np.stack([*pixels[1:, ..., 0], pixels[0, ..., 0]], axis=2)
            return self._colors.add(colors.view(np.uint32)[..., 0])
        return self._fields.add(np.ndarray((height, width), np.uint8, texels, offset, (2 * width, 2)))

    def _publish(self) -> None:
        slots = self._index.slots
        self.places = FieldPlaces(index=slots, index_size=slots.capacity, lacking=self._lacking)
