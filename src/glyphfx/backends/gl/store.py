"""The buffer that resident texts lie in, and its copy for the kernels."""

import ctypes
import math
import weakref
from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.index import Index
from glyphfx.backends.gl.program import UNITS
from glyphfx.errors import MediaError
from glyphfx.native.memory import Buffer
from glyphfx.native.record import Record
from glyphfx.native.records.cells import Grid
from glyphfx.native.records.resident import STREAMED, TEXEL, Extents, Motion, ResidentText, Scaling, Store
from glyphfx.settings import settings

NO_INK = Extents(left=0, top=0, right=0, bottom=0)
_FIRST_ROOM = 1 << 14  # texels, as is the next
_LEAST_WASTE = 1 << 18
_PATIENCE = 600  # flushes


class ResidentStore:
    """It grows at its end, up to a budget, and is emptied whole. An entry lasts while its owners do."""

    def __init__(self, gl: Api, most: int) -> None:
        self._gl, self._driver_limit = gl, most
        self.buffer, self.texture = gl.create("Buffers"), gl.create("Textures")
        self.empty()

    def empty(self) -> None:
        self._texels, self._index = Buffer[int](f"V{TEXEL}", _FIRST_ROOM), Index()
        self._entries: dict[int, tuple[int, list[weakref.ref[object]]]] = {}
        self._dead: list[int] = []
        self._shared: dict[Hashable, int] = {}
        self._uploaded = self._gpu_room = self._waste = self._flushes = 0
        self._full = False
        self._publish(used=1)
        self.no_text = self.add(bytes(ResidentText(ink=NO_INK, quad_count=STREAMED, opacity=0, alphas=0)))
        """What stands for a text that has to be streamed; as do the next, for a motion and a grid."""
        self.no_motion = self.add(bytes(motion_between(math.inf, math.inf)))
        self.no_grid = self.add(bytes(Grid.dtype.itemsize))

    def start_flush(self) -> None:
        """Forgets what has died. It starts again if it is mostly waste, or has long been full."""
        while self._dead:
            if entry := self._entries.pop(key := self._dead.pop(), None):
                self._waste += entry[0]
                self._put(key, 0)
        self._flushes += 1
        wasted = self._waste > _LEAST_WASTE and 2 * self._waste > self.tables.used
        if wasted or (self._full and self._flushes > _PATIENCE):
            self.empty()

    def __contains__(self, key: int) -> bool:
        return key in self._entries

    def make_room(self, texels: int) -> bool:
        """False if there is less than that."""
        needed, most = self.tables.used + texels, min(settings.mask_bytes // TEXEL, self._driver_limit)
        if needed > self._texels.capacity and 2 * self._texels.capacity <= most:
            self._texels = self._texels.grown(1 << min(needed.bit_length(), most.bit_length() - 1))
            self._publish(self.tables.used)
        self._full |= needed > self._texels.capacity
        return needed <= self._texels.capacity

    def add(self, data: bytes) -> int:
        """Where it lies, or 0 if there is no room."""
        if not self.make_room(texels := -(-len(data) // TEXEL)):
            return 0
        at, self.tables.used = self.tables.used, self.tables.used + texels
        self._texels.bytes[at * TEXEL : at * TEXEL + len(data)] = data
        return at

    def add_shared(self, data: bytes) -> int:
        """As `add`, but once for equal data."""
        at = self._shared[data] = self._shared.get(data) or self.add(data)
        return at

    def rows(self, kind: type[Record], at: int, count: int) -> NDArray[np.void]:
        return np.frombuffer(self._texels.bytes, kind.dtype, count, at * TEXEL)

    def enter(self, key: int, at: int, texels: int, owners: Iterable[object]) -> None:
        """The key is made from the owners' addresses, so it must go before another object can have one."""
        dead = self._dead
        self._entries[key] = texels, [weakref.ref(each, lambda _: dead.append(key)) for each in owners]
        self._put(key, at)

    def upload(self) -> None:
        """Only what is new, which the GPU cannot be reading, so nothing waits."""
        gl, used = self._gl, self.tables.used
        if self._uploaded == used:
            return
        gl.BindBuffer(api.ARRAY_BUFFER, self.buffer)
        if used > self._gpu_room:
            self._uploaded, self._gpu_room = 0, self._texels.capacity
            gl.BufferData(api.ARRAY_BUFFER, self._gpu_room * TEXEL, None, api.DYNAMIC_DRAW)
            gl.ActiveTexture(api.TEXTURE0 + UNITS["store"])
            gl.TexBuffer(api.TEXTURE_BUFFER, api.RGBA32I, self.buffer)
        start, size = self._uploaded * TEXEL, (used - self._uploaded) * TEXEL
        if not (mapped := gl.MapBufferRange(api.ARRAY_BUFFER, start, size, api.MAP_TO_APPEND)):
            raise MediaError("the graphics driver has no room for a buffer, or its context was lost")
        ctypes.memmove(mapped, self._texels.address + start, size)
        self._uploaded = used if gl.UnmapBuffer(api.ARRAY_BUFFER) else 0

    def release(self) -> None:
        self._gl.delete("Buffers", self.buffer)
        self._gl.delete("Textures", self.texture)

    def _put(self, key: int, at: int) -> None:
        slots = self._index.slots
        self._index.put(key, at)
        if self._index.slots is not slots:
            self._publish(self.tables.used)

    def _publish(self, used: int) -> None:
        texels, slots = self._texels, self._index.slots
        self.tables = Store(
            texels=texels, room=texels.capacity, index=slots, index_size=slots.capacity, used=used
        )


def motion_between(begin: float, end: float) -> Motion:
    """One that has no code yet."""
    return Motion(
        code=0, count=0, stride=0, clocks=0, begin=begin, end=end, ink=NO_INK, resting=Scaling(), fade=0,
        flying=Scaling(), flies=0, plain=0, epoch=0, stays=0, stay_count=0,
    )  # fmt: skip
