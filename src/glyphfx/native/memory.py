"""Memory that Python owns and lends to kernels. An address is kept only beside what keeps it valid."""

from array import array
from collections.abc import Sequence
from ctypes import addressof, c_char
from mmap import PAGESIZE
from operator import attrgetter
from typing import Any, Generic, NamedTuple, NoReturn, Self, TypeAlias, TypeVar

import numpy as np
from numpy import ndarray
from numpy.typing import DTypeLike, NDArray

T = TypeVar("T")
_first_byte, _address_of = c_char.from_buffer, attrgetter("address")

LANES = 16
"""The numbers in a vector. Kernels read and write whole vectors."""


class Buffer(Generic[T]):
    """A zeroed array of `T` that never moves. To grow it, take another."""

    def __init__(self, dtype: DTypeLike, capacity: int = 256) -> None:
        self.array: NDArray[Any] = np.zeros(capacity, dtype)
        self.bytes = self.array.view(np.uint8).data
        self.address, self.capacity = addressof(_first_byte(self.bytes)), capacity

    def grown(self, capacity: int) -> Self:
        """This buffer if it has room for `capacity` elements, or else a larger copy."""
        if capacity <= self.capacity:
            return self
        larger: Self = self._empty(max(capacity, 2 * self.capacity))
        larger.bytes[: len(self.bytes)] = self.bytes
        return larger

    def commit(self, size: int) -> None:
        """Writes the pages of its first bytes, unchanged, since a page's first write takes microseconds.

        No other thread may be writing to it.
        """
        self.array.view(np.uint8)[:size:PAGESIZE] |= 0

    def _empty(self, capacity: int) -> Any:
        return Buffer(self.array.dtype, capacity)


class Block:
    """Bytes that hold no address, so that a copy of them, in any process, is as good."""

    __slots__ = ("address", "data")

    def __init__(self, data: bytearray) -> None:
        self.data = memoryview(data)  # which keeps it from being resized
        self.address = addressof(_first_byte(data))

    def __reduce__(self) -> tuple[Any, ...]:
        return _copied, (type(self), bytearray(self.data)), getattr(self, "__dict__", None)


def _copied(kind: type[Block], data: bytearray) -> Block:
    Block.__init__(block := kind.__new__(kind), data)
    return block


class BlockList:
    """A table of the addresses of blocks."""

    __slots__ = ("address", "addresses", "blocks")

    def __init__(self, blocks: Sequence[Block | Buffer[Any]]) -> None:
        self.blocks, self.addresses = tuple(blocks), array("q", [*map(_address_of, blocks)])
        self.address = self.addresses.buffer_info()[0]

    def __reduce__(self) -> NoReturn:
        raise TypeError("a table of addresses cannot be copied")


class RecordList(BlockList):
    """A table of the addresses of records."""

    __slots__ = ()

    def __init__(self, records: Sequence[Any]) -> None:
        self.blocks, self.addresses = tuple(records), array("q", list(map(addressof, records)))
        self.address = self.addresses.buffer_info()[0]


class Borrowed(NamedTuple):
    """Another library's memory, for as long as the caller holds it locked."""

    address: int
    size: int


Memory: TypeAlias = Buffer[T] | NDArray[Any] | memoryview | Block | BlockList | Borrowed | None
"""What a record can point to. A bytearray needs a memoryview, which keeps it from being resized."""
Array: TypeAlias = NDArray[Any] | memoryview
"""What a kernel can take as an argument. It is contiguous and writable, or the call refuses it."""


def address(memory: Memory[Any]) -> int:
    """Where the first element is, or 0 for nothing."""
    if type(memory) is memoryview:
        return addressof(_first_byte(memory)) if memory else 0
    if isinstance(memory, ndarray):
        if memory.dtype.isbuiltin and memory.flags.carray and memory.size:
            return addressof(_first_byte(memory))  # type: ignore[arg-type]
        return memory.ctypes.data  # the general way takes three times as long
    return 0 if memory is None else memory.address
