"""The buffer that resident texts lie in, and its copy for the kernels."""

import ctypes
import math
import weakref
from collections.abc import Iterable, Sequence
from typing import NamedTuple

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
_FIRST_ROOM = 1 << 14  # texels
_LEAST_GAP = 4  # it grows, if it may, rather than go on in a gap that is not one part in so many of it
_PATIENCE = 600  # flushes

Span = tuple[int, int]
"""Where some texels lie, and how many they are."""


class _Entry(NamedTuple):
    spans: Sequence[Span]
    owners: list[weakref.ref[object]]


class ResidentStore:
    """An entry lasts while its owners do, and never moves. New ones fill a gap from its start to its end."""

    def __init__(self, gl: Api, most: int) -> None:
        self._gl, self._driver_limit = gl, most
        self.buffer, self.texture = gl.create("Buffers"), gl.create("Textures")
        self.empty()

    def empty(self) -> None:
        self._texels, self._index = Buffer[int](f"V{TEXEL}", _FIRST_ROOM), Index()
        self._entries: dict[int, _Entry] = {}
        self._dead: list[int] = []
        self._shared: dict[bytes, Span] = {}
        self._unsent: list[Span] = []
        """What has been added to earlier gaps, and is not uploaded. In this gap, that starts at `_sent`."""
        self._sent = self._gpu_room = self._freed = self._flushes = 0
        self._full = self._reuses = False
        self._publish(1, _FIRST_ROOM)
        self.no_text = self.add_shared(
            bytes(ResidentText(ink=NO_INK, quad_count=STREAMED, opacity=0, alphas=0))
        )
        """What stands for a text that has to be streamed; as do the next, for a motion and a grid."""
        self.no_motion = self.add_shared(bytes(motion_between(math.inf, math.inf)))
        self.no_grid = self.add_shared(bytes(Grid.dtype.itemsize))

    def start_flush(self) -> None:
        """Forgets what has died. It starts again if it has long been full."""
        while self._dead:
            if entry := self._entries.pop(key := self._dead.pop(), None):
                self._freed += sum([texels for _, texels in entry.spans])
                self._put(key, 0)
        self._flushes += self._full
        if self._flushes > _PATIENCE:
            self.empty()

    @property
    def budget(self) -> int:
        """The most texels that it can grow to."""
        return max(min(settings.mask_bytes // TEXEL, self._driver_limit), _FIRST_ROOM)

    def __contains__(self, key: int) -> bool:
        return key in self._entries

    def make_room(self, texels: int) -> bool:
        """False if there is less than that."""
        if self.tables.used + texels > self.tables.room:
            self._find_gap(texels)
        fits = self.tables.used + texels <= self.tables.room
        self._full |= not fits
        return fits

    def add(self, data: bytes) -> Span:
        """It lies at 0 if there is no room."""
        if not (data and self.make_room(texels := -(-len(data) // TEXEL))):
            return 0, 0
        at, self.tables.used = self.tables.used, self.tables.used + texels
        self._texels.bytes[at * TEXEL : at * TEXEL + len(data)] = data
        return at, texels

    def add_shared(self, data: bytes) -> int:
        """Where it lies, or 0. Equal data is added once, and stays until the store is emptied."""
        if not self._shared.get(data, (0, 0))[0]:
            self._shared[data] = self.add(data)
        return self._shared[data][0]

    def rows(self, kind: type[Record], at: int, count: int) -> NDArray[np.void]:
        return np.frombuffer(self._texels.bytes, kind.dtype, count, at * TEXEL)

    def enter(self, key: int, at: int, spans: Sequence[Span], owners: Iterable[object]) -> None:
        """The key is made from the owners' addresses, so it must go before another object can have one."""
        dead = self._dead
        self._entries[key] = _Entry(spans, [weakref.ref(each, lambda _: dead.append(key)) for each in owners])
        self._put(key, at)

    def upload(self) -> None:
        """Only what is new. The GPU cannot be reading that, so nothing waits but the first write to a gap."""
        gl, used = self._gl, self.tables.used
        if self._sent == used and not self._unsent:
            return
        spans, self._unsent, self._sent = [*self._unsent, (self._sent, used - self._sent)], [], used
        gl.BindBuffer(api.ARRAY_BUFFER, self.buffer)
        if self._gpu_room < self._texels.capacity:
            spans = [(0, max(at + texels for at, texels in (*spans, *self._taken())))]
            self._gpu_room, self._reuses = self._texels.capacity, False
            gl.BufferData(api.ARRAY_BUFFER, self._gpu_room * TEXEL, None, api.DYNAMIC_DRAW)
            gl.ActiveTexture(api.TEXTURE0 + UNITS["store"])
            gl.TexBuffer(api.TEXTURE_BUFFER, api.RGBA32I, self.buffer)
        for at, texels in spans:
            if texels:
                self._send(at * TEXEL, texels * TEXEL)
        self._reuses &= not spans[-1][1]  # a driver need not have waited for the spans before this gap's

    def release(self) -> None:
        self._gl.delete("Buffers", self.buffer)
        self._gl.delete("Textures", self.texture)

    def _send(self, start: int, size: int) -> None:
        gl, how = self._gl, api.MAP_TO_WRITE if self._reuses else api.MAP_TO_APPEND
        if not (mapped := gl.MapBufferRange(api.ARRAY_BUFFER, start, size, how)):
            raise MediaError("the graphics driver has no room for a buffer, or its context was lost")
        ctypes.memmove(mapped, self._texels.address + start, size)
        if not gl.UnmapBuffer(api.ARRAY_BUFFER):  # its contents are lost
            self._gpu_room, self._unsent = 0, [(0, 1)]

    def _find_gap(self, texels: int) -> None:
        """Goes on in the largest, or in new room at the end."""
        capacity, most = self._texels.capacity, self.budget
        if 2 * capacity > most and self._freed < texels and self._full:
            return
        self._unsent.append((self._sent, self.tables.used - self._sent))
        spans = np.array(sorted([*self._unsent, *self._taken()]))
        starts, stops = np.maximum.accumulate(spans.sum(axis=1)), np.append(spans[1:, 0], capacity)
        best = (stops - starts).argmax()
        start, stop = int(starts[best]), int(stops[best])
        # A few texts that last can part any room, so a gap as large as all that is taken will do too.
        enough = min(capacity // _LEAST_GAP, max(spans[:, 1].sum(), _FIRST_ROOM))
        if stop - start < max(texels, enough) and 2 * capacity <= most:
            self._texels = self._texels.grown(
                1 << min((capacity + texels).bit_length(), most.bit_length() - 1)
            )
            start, stop = int(starts[-1]), self._texels.capacity
        self._sent, self._freed, self._reuses = start, 0, True
        self._publish(start, stop)

    def _taken(self) -> list[Span]:
        entered = [span for entry in self._entries.values() for span in entry.spans]
        return [(0, 1), *self._shared.values(), *entered]

    def _put(self, key: int, at: int) -> None:
        slots = self._index.slots
        self._index.put(key, at)
        if self._index.slots is not slots:
            self._publish(self.tables.used, self.tables.room)

    def _publish(self, used: int, room: int) -> None:
        slots = self._index.slots
        self.tables = Store(texels=self._texels, room=room, index=slots, index_size=slots.capacity, used=used)


def motion_between(begin: float, end: float) -> Motion:
    """One that has no code yet."""
    return Motion(
        code=0, count=0, stride=0, clocks=0, begin=begin, end=end, ink=NO_INK, resting=Scaling(), fade=0,
        flying=Scaling(), flies=0, plain=0, epoch=0, stays=0, stay_count=0,
    )  # fmt: skip
