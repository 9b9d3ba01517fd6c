"""Records: rows of a fixed layout, declared once for Python, NumPy, the kernels and mypy."""

import ctypes
import struct
from collections.abc import Callable, Collection
from functools import cache
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    ParamSpec,
    Self,
    TypeVar,
    dataclass_transform,
    get_args,
    get_origin,
)

import numpy as np
from numpy.typing import NDArray

from glyphfx.native.memory import Buffer, Memory, address

U8 = Annotated[int, ctypes.c_uint8]
U16 = Annotated[int, ctypes.c_uint16]
U32 = Annotated[int, ctypes.c_uint32]
I32 = Annotated[int, ctypes.c_int32]
F32 = Annotated[float, ctypes.c_float]
"""A plain `int` or `float` has 64 bits."""

NULL: Any = None
"""The default of a pointer that may be left out."""
NO_TABLE: Any = 0
"""The default of an offset that may be left out."""

T = TypeVar("T")
R = TypeVar("R", bound="Record")
Fields = ParamSpec("Fields")


class Pointer(Generic[T]):
    """A field that Python fills with memory, which the record keeps alive, and that a kernel indexes."""

    if TYPE_CHECKING:
        address: int

        def __get__(self, record: object, kind: object = None) -> Self: ...
        def __set__(self, record: object, memory: Memory[T]) -> None: ...
        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...
        def __bool__(self) -> bool: ...
        def __index__(self) -> int: ...  # Python reads an `Offset` as the distance that it gave


class Offset(Generic[T]):
    """A table that lies after its record in one buffer. Python gives its distance from the record's start."""

    if TYPE_CHECKING:

        def __get__(self, record: object, kind: object = None) -> Pointer[T]: ...
        def __set__(self, record: object, offset: int) -> None: ...


if TYPE_CHECKING:  # mypy lets a ctypes structure have any attribute

    class _Structure:
        @classmethod
        def from_buffer(cls, data: Any, offset: int = 0) -> Self: ...
        def __buffer__(self, flags: int) -> memoryview: ...
else:
    _Structure = ctypes.Structure


class Record(_Structure):
    """The base of `@record` classes. One that has pointers refuses to be copied or pickled."""

    kinds: ClassVar[dict[str, Any]] = {}
    """Each field's annotation, in order."""
    defaults: ClassVar[dict[str, Any]] = {}
    dtype: ClassVar[np.dtype[np.void]]
    owned: ClassVar[tuple[object, ...]] = ()
    """What its pointers point to, and then the records that were copied into it."""


@dataclass_transform(kw_only_default=True)
def record(kind: type[R]) -> type[R]:
    """Lays a class's fields out as C would, and gives it a constructor that takes them by name."""
    own = kind.__annotations__
    kind.kinds = kind.kinds | own
    kind.defaults = kind.defaults | {name: vars(kind)[name] for name in own if name in vars(kind)}
    kind._fields_ = [(name, c_type(each)) for name, each in own.items()]  # type: ignore[attr-defined]
    formats = [getattr(each, "dtype", None) or np.dtype(c_type(each)) for each in kind.kinds.values()]
    kind.dtype = np.dtype(list(zip(kind.kinds, formats, strict=True)), align=True)
    for place, name in enumerate(_pointers(kind)):  # read-only, so that no address is parted from its owner
        setattr(kind, name, property(lambda self, place=place: self.owned[place]))  # type: ignore[misc]

    def first_init(self: R, **fields: Any) -> None:
        """Most records are never made in Python, and compiling for all of them would slow the import."""
        kind.__init__ = _compile(kind, kind.kinds, f"self, {_keywords(kind)}", _filling(kind, kind.kinds))  # type: ignore[method-assign]
        kind.__init__(self, **fields)

    kind.__init__ = first_init  # type: ignore[method-assign, assignment]
    return kind


def packer(kind: Callable[Fields, Record]) -> Callable[Fields, bytes]:
    """The constructor of a record without pointers, as a function that gives bytes. It is twice as fast."""
    packed: Callable[Fields, bytes] = _compile(kind, kind.kinds, _keywords(kind), "return pack({})")  # type: ignore[attr-defined]
    return packed


def ordered_packer(kind: type[Record], *names: str) -> Callable[..., bytes]:
    """Takes the values of some fields, which are named in the record's order. It is twice as fast again."""
    return _layout(kind, names).pack


def constructor(kind: type[R], *names: str) -> Callable[..., R]:
    """A quicker one, which takes just these fields, by name or in this order. The others are zero."""
    body = f"self = _new(_kind); {_filling(kind, names)}; return self"
    made: Callable[..., R] = _compile(kind, names, ", ".join(names), body)
    return made


def unpacker(kind: type[Record], *names: str) -> Callable[..., tuple[Any, ...]]:
    """Reads some fields, which are named in the record's order, from a buffer at an offset."""
    return _layout(kind, names).unpack_from


@cache
def c_type(annotation: Any) -> Any:
    origin = get_origin(annotation)
    if origin is Annotated:
        return get_args(annotation)[1]
    plain = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}
    return (plain | {Pointer: ctypes.c_void_p, Offset: ctypes.c_int64}).get(origin or annotation, annotation)


def _pointers(kind: Any) -> list[str]:
    return [name for name, each in kind.kinds.items() if get_origin(each) is Pointer]


def _filling(kind: Any, names: Collection[str]) -> str:
    """The statements that write some fields into `self`, and keep alive what they point to."""
    nested = [name for name, each in kind.kinds.items() if issubclass(c_type(each), Record)]
    owned = "".join(f"{name if name in names else None}, " for name in _pointers(kind) + nested)
    return "pack_into(self, 0, {})" + (owned and f"; self.owned = {owned}")


def _layout(kind: Any, names: Collection[str]) -> struct.Struct:
    """The whole record, with padding in place of the fields that are not named."""
    codes, end = [], 0
    for name in names:
        stored, offset = c_type(kind.kinds[name]), kind.dtype.fields[name][1]
        size = ctypes.sizeof(stored)
        codes.append(f"{offset - end}x" + (f"{size}s" if issubclass(stored, Record) else stored._type_))
        end = offset + size
    return struct.Struct(f"{''.join(codes)}{ctypes.sizeof(kind) - end}x")


def _keywords(kind: Any) -> str:
    each = [f"{name}={kind.defaults[name]!r}" if name in kind.defaults else name for name in kind.kinds]
    return f"*, {', '.join(each)}"


def _compile(kind: Any, names: Collection[str], parameters: str, body: str) -> Any:
    """A function of some fields by name. It is generated, as a dataclass's is, since a frame calls many."""
    names, values = [name for name in kind.kinds if name in names], []
    for name in names:
        stored = c_type(kind.kinds[name])
        nested, pointer = issubclass(stored, Record), stored is ctypes.c_void_p
        values.append(
            f"bytes({name})" if nested else f"0 if {name} is None else _address({name})" if pointer else name
        )
    layout = _layout(kind, names)
    known = {"_address": address, "pack": layout.pack, "pack_into": layout.pack_into}
    known |= {"_new": kind.__new__, "_kind": kind}
    exec(f"def {kind.__name__}({parameters}): {body.format(', '.join(values))}", known)
    return known[kind.__name__]


def rows_of(kind: type[R], table: NDArray[np.void]) -> list[R]:
    """The rows of a contiguous array of `kind.dtype`, to read by name."""
    rows: list[R] = table.ctypes.data_as(ctypes.POINTER(kind))[: len(table)]  # type: ignore[type-var]
    return rows


def copy_of(table: NDArray[np.void]) -> NDArray[np.void]:
    """Of a contiguous array of records. Its own `copy` goes field by field, which takes six times as long."""
    return table.view(np.uint8).copy().view(table.dtype)


class Table(Buffer[R]):
    """Zeroed rows of a record. `array` has them as columns."""

    def __init__(self, kind: type[R], capacity: int = 256) -> None:
        super().__init__(kind.dtype, capacity)
        self._kind = kind

    def __setitem__(self, index: int, row: bytes) -> None:
        self.bytes[index * self.array.itemsize : (index + 1) * self.array.itemsize] = row

    def rows(self, count: int) -> list[R]:
        return rows_of(self._kind, self.array[:count])

    def _empty(self, capacity: int) -> "Table[R]":
        return Table(self._kind, capacity)
