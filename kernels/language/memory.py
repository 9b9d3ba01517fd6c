"""Reading and writing at an address. Every access passes `BEFORE_ACCESS`, which a build can make check it."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from kernels.language.functions import instruction

Address = Annotated[int, "address"]
BEFORE_ACCESS = "before_access"

_BYTE, _WORD = ir.IntType(8), ir.IntType(64)


def pointer(builder: Any, address: Any, pointee: Any, size: Any, offset: Any = 0) -> Any:
    """For an access of `size` bytes, at an offset from an address."""
    offset = _WORD(offset) if type(offset) is int else offset
    if "check_access" not in builder.function.name:  # the check cannot check itself
        kind = ir.FunctionType(ir.VoidType(), [_WORD, _WORD])
        hook = cgutils.get_or_insert_function(builder.module, kind, BEFORE_ACCESS)
        builder.call(hook, [builder.add(address, offset), _WORD(size) if type(size) is int else size])
    # With the offset added to the pointer, LLVM knows that two fields of a record never overlap.
    start = builder.gep(builder.inttoptr(address, _BYTE.as_pointer()), [offset], inbounds=True)
    return builder.bitcast(start, pointee.as_pointer())


def emit_copy(builder: Any, target: Any, source: Any, count: Any, how: Any = cgutils.raw_memmove) -> None:
    ends = (pointer(builder, address, _BYTE, count) for address in (target, source))
    how(builder, *ends, count, 1)


def _fill(builder: Any, address: Any, count: Any, byte: Any) -> None:
    cgutils.memset(builder, pointer(builder, address, _BYTE, count), count, byte)


def _prefetch(level: int, builder: Any, address: Any) -> None:
    where, word = builder.inttoptr(address, _BYTE.as_pointer()), ir.IntType(32)
    signature = ir.FunctionType(ir.VoidType(), [where.type, word, word, word])
    hint = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(hint, [where, word(0), word(4 - level), word(1)])  # to read, as data


def _take_next(builder: Any, counter: Any) -> Any:
    return builder.atomic_rmw("add", pointer(builder, counter, _WORD, 8), _WORD(1), "monotonic")


take_next: Callable[[Address], int] = instruction(_take_next, types.int64, types.int64)
"""Adds one to the 64-bit number at an address and gives what it was, so that no two threads get the same."""
prefetch: Callable[[Address], None] = instruction(partial(_prefetch, 2), types.void, types.int64)
"""Starts to bring an address into the processor's cache. Any address is safe."""
prefetch_near: Callable[[Address], None] = instruction(partial(_prefetch, 1), types.void, types.int64)
"""The same, into the first and smallest level."""
fill: Callable[[Address, int, int], None] = instruction(_fill, types.void, *[types.int64] * 2, types.uint8)
"""`fill(address, count, byte)`"""
copy: Callable[[Address, Address, int], None] = instruction(emit_copy, types.void, *[types.int64] * 3)
"""`copy(target, source, count)`, in bytes. The two may overlap."""
