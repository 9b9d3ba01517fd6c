"""Calls into the build with bounds checks, where a kernel may touch only the memory that a call lends it."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from glyphfx.native.memory import Block, BlockList, Borrowed, Buffer
from glyphfx.native.record import I32, Pointer, Record, record
from glyphfx.threads import process_lock

_one_call = process_lock()  # the library has one list of spans
_address_of: Callable[[Any], int] = ctypes.addressof


@record
class Span(Record):
    start: int
    stop: int


@record
class LentMemory(Record):
    spans: Pointer[Span]
    """In order, and apart."""
    span_count: int
    stray_address: int = 0
    """Of the first access outside them."""
    stray_size: I32 = 0


def checked(library: ctypes.CDLL, kernel: Any) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        spans = _merged(_spans(arguments))
        lent = LentMemory(spans=np.array(spans, Span.dtype), span_count=len(spans))
        with _one_call:
            ctypes.c_void_p.in_dll(library, "glyphfx_lent").value = _address_of(lent)
            result = kernel(*arguments)
        if lent.stray_size:
            start, stop = min(spans, key=lambda span: min(abs(edge - lent.stray_address) for edge in span))
            raise IndexError(
                f"{kernel.__name__} touched {lent.stray_size} bytes at {lent.stray_address - start} "
                f"from the start of the nearest memory lent to it, which has {stop - start}"
            )
        return result

    return call


def _spans(lent: Iterable[object]) -> Iterator[tuple[int, int]]:
    for each in lent:
        match each:
            case np.ndarray():
                yield byte_bounds(each)
            case memoryview():
                yield byte_bounds(np.frombuffer(each, np.uint8))
            case Buffer():
                yield byte_bounds(each.array)
            case Block():
                yield each.address, each.address + len(each.data)
            case BlockList():
                yield from _spans([np.asarray(each.addresses), *each.blocks])
            case Borrowed():
                yield each.address, each.address + each.size
            case Record():
                yield _address_of(each), _address_of(each) + each.dtype.itemsize
                yield from _spans(each.owned)


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those that overlap are joined. Those that only abut are not, since they are different objects."""
    merged: list[tuple[int, int]] = []
    for start, stop in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], stop)
        elif start < stop:
            merged.append((start, stop))
    return merged
