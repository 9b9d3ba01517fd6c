"""The operations that take registers and fill one. Each is a plain loop, which LLVM makes into vectors."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from glyphfx.native.record import Pointer
from glyphfx.native.records.animation import Op
from kernels.language.functions import inline, instruction, routine
from kernels.language.records import as_int

Register = Pointer[float]

_PI_REST = 1.2246467991473532e-16  # what `math.pi` lacks
_SINE_SERIES = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(10, 0, -1))


def _intrinsic(name: str) -> Callable[[float, float, float], float]:
    def emit(builder: Any, *values: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 3)
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.f64"), values)

    function: Callable[[float, float, float], float] = instruction(emit, *[types.float64] * 4)
    return function


_multiply_add = _intrinsic("fmuladd")
_exact_multiply_add = _intrinsic("fma")


@routine
def binary(op: int, out: Register, a: Register, b: Register, count: int) -> None:
    if op == Op.ADD:
        for k in range(count):
            out[k] = a[k] + b[k]
    elif op == Op.SUBTRACT:
        for k in range(count):
            out[k] = a[k] - b[k]
    elif op == Op.MULTIPLY:
        for k in range(count):
            out[k] = a[k] * b[k]
    elif op == Op.DIVIDE:
        for k in range(count):
            out[k] = a[k] / b[k]
    elif op == Op.FLOOR_DIVIDE:
        for k in range(count):
            out[k] = _divmod(a[k], b[k])[0]
    elif op == Op.REMAINDER:
        for k in range(count):
            out[k] = _divmod(a[k], b[k])[1]
    elif op == Op.MINIMUM:
        for k in range(count):
            x, y = a[k], b[k]
            out[k] = x if (x < y) | (x != x) else y
    elif op == Op.MAXIMUM:
        for k in range(count):
            x, y = a[k], b[k]
            out[k] = x if (x > y) | (x != x) else y
    elif op == Op.LESS:
        for k in range(count):
            out[k] = 1.0 if a[k] < b[k] else 0.0
    elif op == Op.LESS_EQUAL:
        for k in range(count):
            out[k] = 1.0 if a[k] <= b[k] else 0.0
    elif op == Op.EQUAL:
        for k in range(count):
            out[k] = 1.0 if a[k] == b[k] else 0.0
    elif op == Op.POWER:
        for k in range(count):
            out[k] = math.pow(a[k], b[k])
    elif op == Op.ARCTAN2:
        for k in range(count):
            out[k] = math.atan2(a[k], b[k])


@routine
def unary(op: int, out: Register, a: Register, count: int) -> None:
    if op == Op.ABSOLUTE:
        for k in range(count):
            out[k] = abs(a[k])
    elif op == Op.FLOOR:
        for k in range(count):
            out[k] = np.floor(a[k])
    elif op == Op.TRUNC:
        for k in range(count):
            out[k] = np.trunc(a[k])
    elif op == Op.RINT:
        for k in range(count):
            out[k] = np.rint(a[k])
    elif op == Op.SQRT:
        for k in range(count):
            out[k] = math.sqrt(a[k])
    elif op == Op.SIN:
        for k in range(count):
            out[k] = _sine(a[k], 0.0)
    elif op == Op.COS:
        for k in range(count):
            out[k] = _sine(a[k], 0.5)
    elif op == Op.EXP:
        for k in range(count):
            out[k] = math.exp(a[k])
    elif op == Op.LOG:
        for k in range(count):
            out[k] = math.log(a[k])


@routine
def where(out: Register, test: Register, then: Register, otherwise: Register, count: int) -> None:
    for k in range(count):
        x, y = then[k], otherwise[k]
        out[k] = x if test[k] != 0 else y


@routine
def look_up(out: Register, index: Register, table: Pointer[float], length: int, count: int) -> None:
    for k in range(count):
        place = index[k]
        if not 0 <= place < length:
            place -= np.floor(place / length) * length
        out[k] = table[int(place) if 0 <= place < length else 0]


@routine
def interpolate(out: Register, xs: Register, table: Pointer[float], length: int, count: int) -> None:
    points = length // 2
    for k in range(count):
        x, low, high = xs[k], 0, points - 1
        if x < table[low] or x >= table[high]:
            out[k] = table[points + (low if x < table[low] else high)]
            continue
        while high - low > 1:
            middle = (low + high) >> 1
            low, high = (middle, high) if table[middle] <= x else (low, middle)
        slope = (table[points + high] - table[points + low]) / (table[high] - table[low])
        out[k] = slope * (x - table[low]) + table[points + low]


@routine
def random(op: int, out: Register, a: Register, b: Register, count: int) -> None:
    """The same numbers as `glyphfx.animation.noise` gives."""
    hashes, given, keys = as_int(out.address), as_int(a.address), as_int(b.address)
    if op == Op.HASH:
        for k in range(count):
            hashes[k] = _mix(np.uint64(_mix(int(a[k]))) + np.uint64(int(b[k])))
    elif op == Op.HASH_KEY:
        for k in range(count):
            hashes[k] = _mix(given[k] ^ (0 if b[k] == 0 else keys[k]))  # -0 counts as 0
    else:
        for k in range(count):
            out[k] = (given[k] >> 11 & (1 << 53) - 1) * 2.0**-53


@inline
def _mix(value: Any) -> Any:
    """SplitMix64."""
    bits = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ bits >> np.uint64(31))


@inline
def _divmod(a: float, b: float) -> tuple[float, float]:
    """A quotient that was rounded up to a whole number is one too large: 1 // 0.1 is 9."""
    quotient = np.floor(a / b)
    rest = _exact_multiply_add(-quotient, b, a)
    over = 1.0 if rest * b < 0 else 0.0
    return quotient - over, rest + over * b


@inline
def _sine(x: float, lead: float) -> float:
    """Of `x` plus `lead` half turns. The C library's takes one number at a time, and five times as long."""
    halves = np.rint(_multiply_add(x, 1 / math.pi, lead))
    rest = _multiply_add(lead - halves, _PI_REST, _multiply_add(lead - halves, math.pi, x))
    square, series = rest * rest, 0.0
    for term in _SINE_SERIES:
        series = _multiply_add(series, square, term)
    value = _multiply_add(rest * square, series, rest)
    value = 1.0 if value > 1 - 4e-16 else -1.0 if value < 4e-16 - 1 else value
    return value if np.floor(halves * 0.5) * 2 == halves else -value
