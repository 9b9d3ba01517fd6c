"""The atlas: every baked field and paint, found by key."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.geometry import Edges, Point
from glyphfx.native.library import kernels
from glyphfx.native.memory import Buffer
from glyphfx.native.record import Table, packer
from glyphfx.native.records.atlas import FIELD_END, AtlasTables, Field, Miss, Slot

_pack_field, _ROW_SIZE = packer(Field), Field.dtype.itemsize


class BakedField(NamedTuple):
    """A field before it is stored: its bytes are `values * gain + bias`. The atlas's row says the rest."""

    values: NDArray[np.float32]
    """(planes, height, width), C-contiguous."""
    gain: float
    bias: float
    spread: float
    pen: Point
    density: Point
    ink: Edges


class Atlas:
    """It grows as far as one frame needs, and returns to its budget between frames."""

    def __init__(self, budget: int) -> None:
        # Memory costs nothing until it is written, whereas growing would stall a frame.
        self.texels = Buffer[int](np.uint8, budget + budget // 4 + 1)
        self.fields = Table(Field)
        self.count = 0
        self.used = 0
        self._index = Table(Slot, 1024)
        self._indexed = 0
        self.frame = 0

    def tables(self, misses: Table[Miss]) -> AtlasTables:
        """For one run of a kernel, which lists in `misses` what it does not find."""
        if self._indexed < self.count:
            if 2 * self.count > self._index.capacity:
                self._index, self._indexed = Table(Slot, max(1024, 4 << self.count.bit_length())), 0
            kernels.index_fields(
                self._index.bytes, self._index.capacity, self.fields.bytes, self._indexed, self.count
            )
            self._indexed = self.count
        return AtlasTables(
            index=self._index,
            index_size=self._index.capacity,
            fields=self.fields,
            texels=self.texels,
            misses=misses,
            miss_room=misses.capacity,
        )

    def new_rows(self, count: int) -> memoryview:
        """For a kernel to fill in. They count once it has been told to `extend`."""
        self.fields = self.fields.grown(self.count + count)
        return self.fields.bytes[self.count * _ROW_SIZE : (self.count + count) * _ROW_SIZE]

    def extend(self, count: int, used: int) -> None:
        self.texels = self.texels.grown(used)
        self.used, self.count = used, self.count + count

    def add_field(self, key: int, field: BakedField) -> None:
        values, (left, top, right, bottom) = field.values, field.ink
        (planes, height, width), size = values.shape, 2 * values.size + FIELD_END
        spare = np.empty(width, np.uint16)
        kernels.store_field(
            values, width, planes * height, field.gain, field.bias, self._room(size).data, spare
        )
        row = _pack_field(
            key=key, offset=self.used, size=size, last_used=self.frame, first_used=self.frame,
            width=width, height=height, planes=planes, spread=field.spread,
            pen_u=field.pen[0], pen_v=field.pen[1], density_x=field.density[0], density_y=field.density[1],
            left=left, top=top, right=right, bottom=bottom,
        )  # fmt: skip
        self._add(row, size)

    def add_paint(self, key: int, pixels: NDArray[np.uint8]) -> None:
        (height, width, _), size = pixels.shape, pixels.size
        self._room(size)[:] = pixels.ravel()
        row = _pack_field(
            key=key, offset=self.used, size=size, last_used=self.frame, first_used=self.frame,
            width=width, height=height,
        )  # fmt: skip
        self._add(row, size)

    def start_frame(self, budget: int) -> bool:
        """Past the budget, keeps what the last frame drew, and up to half a budget of the latest drawn.

        Returns whether its tables may have moved.
        """
        if over := self.used + self.count * _ROW_SIZE > budget:
            fields = self.fields.array[: self.count]
            fields = fields[np.argsort(-fields["last_used"], kind="stable")]
            sizes, once = fields["size"] + _ROW_SIZE, fields["first_used"] == fields["last_used"]
            # Keeping a field means moving it, which seldom pays for one that only one frame has drawn.
            worth = ~once | (np.cumsum(sizes * once) <= budget // 8)
            fits = worth & (np.cumsum(sizes * worth) <= budget // 2)
            if not (keep := fits | (fields["last_used"] == self.frame)).all():
                self._keep(fields[keep][np.argsort(fields["offset"][keep])], budget)
        self.frame += 1
        return over

    def _room(self, size: int) -> NDArray[np.uint8]:
        self.texels = self.texels.grown(self.used + size)
        return self.texels.array[self.used : self.used + size]

    def _add(self, row: bytes, size: int) -> None:
        self.fields = self.fields.grown(self.count + 1)
        self.fields[self.count] = row
        self.used, self.count = self.used + size, self.count + 1

    def _keep(self, fields: NDArray[np.void], budget: int) -> None:
        texels, self.used = self.texels.array, 0
        starts, stops = fields["offset"], fields["offset"] + fields["size"]
        gaps = starts[1:] != stops[:-1]  # fields with no gap between them move as one
        for start, stop in zip(
            [*starts[:1], *starts[1:][gaps]], [*stops[:-1][gaps], *stops[-1:]], strict=True
        ):
            texels[self.used : self.used + stop - start] = texels[start:stop]
            self.used += int(stop - start)
        if len(texels) > 2 * max(budget, self.used):  # one huge frame should not hold its memory for ever
            self.texels = Buffer(np.uint8, max(budget, self.used, 1))
            self.texels.array[: self.used] = texels[: self.used]
        fields["offset"] = np.cumsum(fields["size"]) - fields["size"]
        self.count = len(fields)
        self.fields.array[: self.count] = fields
        self._index, self._indexed = Table(Slot, 1024), 0
