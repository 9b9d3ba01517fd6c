"""Vectors of 16 numbers for kernels. LLVM lowers them to NEON, SSE or AVX.

A vector holds uint8, uint16, int32 or float32, and takes the usual operators with another of its kind or
with a number. Integers wrap around. `min` and `max` work lane by lane, and pass over NaN.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from glyphfx.native.memory import LANES
from kernels.language.functions import generic, inline, instruction
from kernels.language.memory import pointer

Lanes = Any
IS_X86 = "is_x86"
"""A function that the build defines. LLVM keeps only the processor's own side of a choice."""


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        self.is_float = element == types.float32
        super().__init__(f"lanes({element})")

    @property
    def lowered(self) -> Any:
        return ir.VectorType(ir.FloatType() if self.is_float else ir.IntType(self.element.bitwidth), LANES)


register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.lowered))
_U8, _U16, _I32, _F32 = map(_Vector, (types.uint8, types.uint16, types.int32, types.float32))
_ADDRESS, _INDEX, _WORDS = types.int64, ir.IntType(32), ir.VectorType(ir.IntType(16), LANES // 2)


def _shuffle(builder: Any, first: Any, second: Any, order: Any) -> Any:
    order = list(order)
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, len(order)), order))


def _splat(builder: Any, number: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(number.type, LANES)(None), number, _INDEX(0))
    return _shuffle(builder, vector, vector, [0] * LANES)


def _by_processor(builder: Any, arm: Any, x86: Any) -> Any:
    """Two ways to the same value, where LLVM finds good code for neither from the other."""
    is_x86 = cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.IntType(1), []), IS_X86)
    return builder.select(builder.call(is_x86, []), x86, arm)


def _llvm(name: str) -> Callable[..., Any]:
    def call(builder: Any, *values: Any) -> Any:
        kind = values[0].type
        signature = ir.FunctionType(kind, [kind] * len(values))
        full_name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
        return builder.call(cgutils.get_or_insert_function(builder.module, signature, full_name), values)

    return call


def _operator(function: Any, unsigned: Any, signed: Any = None, floating: Any = None) -> None:
    def resolve(a: Any, b: Any) -> Any:
        vectors = {kind for kind in (a, b) if isinstance(kind, _Vector)}
        return vectors.pop() if len(vectors) == 1 else None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = signature.return_type
        a, b = (
            value if kind == vector else _splat(builder, context.cast(builder, value, kind, vector.element))
            for value, kind in zip(arguments, signature.args, strict=True)
        )
        return (floating if vector.is_float else signed if vector == _I32 else unsigned)(builder, a, b)

    type_callable(function)(lambda _: resolve)
    for kinds in ((_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)):
        lower_builtin(function, *kinds)(emit)


_B = ir.IRBuilder
_operator(operator.add, _B.add, _B.add, partial(_B.fadd, flags=["contract"]))
_operator(operator.sub, _B.sub, _B.sub, partial(_B.fsub, flags=["contract"]))
_operator(operator.mul, _B.mul, _B.mul, partial(_B.fmul, flags=["contract"]))
_operator(operator.truediv, None, None, _B.fdiv)
_operator(operator.and_, _B.and_, _B.and_)
_operator(operator.or_, _B.or_, _B.or_)
_operator(operator.lshift, _B.shl, _B.shl)
_operator(operator.rshift, _B.lshr, _B.ashr)
_operator(min, _llvm("umin"), _llvm("smin"), _llvm("minnum"))
_operator(max, _llvm("umax"), _llvm("smax"), _llvm("maxnum"))


_UNITS = 2.0**23  # from this float on, the low bits count ones


def _as_floats(builder: Any, value: Any) -> Any:
    """Of 16-bit numbers. On Arm a subtraction is four times as fast as a conversion."""
    order = [half * LANES + lane for lane in range(LANES) for half in (0, 1)]
    bits = _shuffle(builder, value, _U16.lowered([0x4B00] * LANES), order)
    difference = builder.fsub(builder.bitcast(bits, _F32.lowered), _F32.lowered([_UNITS] * LANES))
    return _by_processor(builder, difference, builder.uitofp(value, _F32.lowered))


def _nearest(builder: Any, value: Any) -> Any:
    bits = builder.bitcast(builder.fadd(value, _F32.lowered([_UNITS] * LANES)), _I32.lowered)
    return _resize(builder, bits, _I32, _U16)


def _resize(builder: Any, value: Any, source: _Vector, target: _Vector) -> Any:
    if target.is_float and source in (_U8, _U16):
        return _as_floats(builder, _resize(builder, value, source, _U16))
    if source.is_float != target.is_float:
        whole = (
            _resize(builder, value, source, _I32) if target.is_float else builder.fptosi(value, _I32.lowered)
        )
        return (
            builder.sitofp(whole, target.lowered)
            if target.is_float
            else _resize(builder, whole, _I32, target)
        )
    if target.element.bitwidth >= source.element.bitwidth:
        return builder.zext(value, target.lowered)
    return _opaque(builder, builder.trunc(value, target.lowered))


def _opaque(builder: Any, value: Any) -> Any:
    """Hides where a narrow value came from, or LLVM would do the sums that follow on the wide one."""
    floats = builder.bitcast(value, ir.VectorType(ir.FloatType(), value.type.element.width // 2))
    return builder.bitcast(_llvm("arithmetic.fence")(builder, floats), value.type)


def _converter(target: _Vector) -> Callable[[Any], Lanes]:
    def resolve(kind: Any) -> Any:
        if isinstance(kind, _Vector):
            return target(kind), lambda builder, value: _resize(builder, value, kind, target)
        return target(target.element), _splat

    converter: Callable[[Any], Lanes] = generic(1, resolve)
    return converter


# A vector converted, dropping the fraction or the high bits; or a number in every lane.
u8, u16, i32, f32 = map(_converter, (_U8, _U16, _I32, _F32))
repeated = instruction(lambda builder, byte: _opaque(builder, _splat(builder, byte)), _U8, types.uint8)
"""As `u8` of a number, for a factor that changes in a loop. SSE would widen that one lane at a time."""
nearest_u16 = instruction(_nearest, _U16, _F32)
"""Floats from 0 to 65535, rounded."""


def _size(kind: Any) -> int:
    element, count = (kind.element, kind.count) if isinstance(kind, ir.VectorType) else (kind, 1)
    return int(count * getattr(element, "width", 32) // 8)


def _load(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(pointer(builder, address, kind, _size(kind)), align=1)


def _store(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, pointer(builder, address, value.type, _size(value.type)), align=1)


def _loader(kind: _Vector) -> Callable[[int], Lanes]:
    loader: Callable[[int], Lanes] = instruction(lambda b, at: _load(b, at, kind.lowered), kind, _ADDRESS)
    return loader


load_u8, load_u16, load_i32, load_f32 = map(_loader, (_U8, _U16, _I32, _F32))
store = generic(2, lambda _, kind: (types.void(_ADDRESS, kind), _store))


def _store_half(builder: Any, address: Any, value: Any) -> None:
    _store(builder, address, _shuffle(builder, value, value, range(LANES // 2)))


store_half: Callable[[int, Lanes], None] = instruction(_store_half, types.void, _ADDRESS, _U16)
"""Stores the first half of the lanes. LLVM then leaves out the work on the others."""


def _channels(builder: Any, pixels: Any, count: int) -> list[Any]:
    return [_shuffle(builder, pixels, pixels, range(first, LANES * count, count)) for first in range(count)]


def _narrowed(builder: Any, value: Any) -> Any:
    """x86 multiplies only wide numbers, so there LLVM may keep them wide."""
    narrow = builder.trunc(value, _U8.lowered)
    return _by_processor(builder, _opaque(builder, narrow), narrow)


def _or_unpacked(builder: Any, channels: list[Any], pixels: Any) -> list[Any]:
    """On x86, four channels come from masks and shifts, with a sixth of the shuffles of LLVM's own way."""
    words = builder.bitcast(pixels, _I32.lowered)
    pairs = [
        _resize(builder, each, _I32, _U16)
        for each in (words, builder.lshr(words, _I32.lowered([16] * LANES)))
    ]
    wide = [each for pair in pairs for each in (pair, builder.lshr(pair, _U16.lowered([8] * LANES)))]
    return [
        _by_processor(builder, arm, builder.trunc(x86, _U8.lowered))
        for arm, x86 in zip(channels, wide, strict=True)
    ]


def _pixel_loader(count: int) -> Any:
    def emit(builder: Any, address: Any) -> list[Any]:
        pixels = _load(builder, address, ir.VectorType(ir.IntType(8), LANES * count))
        channels = _channels(builder, pixels, count)
        if count == 4:
            return _or_unpacked(builder, channels, pixels)
        return [_opaque(builder, channel) for channel in channels]  # or x86 can end up moving single bytes

    return instruction(emit, types.UniTuple(_U8, count), _ADDRESS)


def _store_pixels(builder: Any, address: Any, channels: Any) -> None:
    planes = cgutils.unpack_tuple(builder, channels)
    count = len(planes)
    halves = [_shuffle(builder, planes[k % count], planes[(k + 1) % count], range(2 * LANES)) for k in (0, 2)]
    order = [channel * LANES + lane for lane in range(LANES) for channel in range(count)]
    pixels = _shuffle(builder, halves[0], halves[1], order)
    _store(
        builder, address, _by_processor(builder, pixels, _packed(builder, planes)) if count == 4 else pixels
    )


def _packed(builder: Any, channels: list[Any]) -> Any:
    """Four channels are interleaved by shifts, since on x86 they are likely to be wide."""
    r, g, b, a = (builder.zext(channel, _U16.lowered) for channel in channels)
    low, high = (
        builder.or_(one, builder.shl(other, _U16.lowered([8] * LANES))) for one, other in ((r, g), (b, a))
    )
    words = _shuffle(builder, low, high, [half * LANES + lane for lane in range(LANES) for half in (0, 1)])
    return builder.bitcast(words, ir.VectorType(ir.IntType(8), 4 * LANES))


def _gathered(builder: Any, base: Any, offsets: Any, element: Any) -> Any:
    vector = ir.VectorType(element, LANES)(None)
    for lane in map(_INDEX, range(LANES)):
        address = builder.add(base, builder.zext(builder.extract_element(offsets, lane), base.type))
        vector = builder.insert_element(vector, _load(builder, address, element), lane)
    return vector


def _gather(builder: Any, base: Any, offsets: Any) -> list[Any]:
    words = _gathered(builder, base, offsets, _INDEX)
    channels = [channel for pair in _halves_of(builder, words) for channel in _bytes_of(builder, pair)]
    return _or_unpacked(builder, channels, builder.bitcast(words, ir.VectorType(ir.IntType(8), 4 * LANES)))


def _bytes_of(builder: Any, pairs: Any) -> list[Any]:
    both = builder.bitcast(pairs, ir.VectorType(ir.IntType(8), 2 * LANES))
    x86 = [
        builder.trunc(each, _U8.lowered) for each in (pairs, builder.lshr(pairs, _U16.lowered([8] * LANES)))
    ]
    sides = zip(_channels(builder, both, 2), x86, strict=True)
    return [_opaque(builder, _by_processor(builder, *each)) for each in sides]


def _halves_of(builder: Any, words: Any) -> list[Any]:
    both = builder.bitcast(words, ir.VectorType(ir.IntType(16), 2 * LANES))
    return [_opaque(builder, half) for half in _channels(builder, both, 2)]


split_i32 = instruction(_halves_of, types.UniTuple(_U16, 2), _I32)
split_u16 = instruction(_bytes_of, types.UniTuple(_U8, 2), _U16)
"""The low halves of the lanes, and the high halves."""

# Interleaved bytes in memory, as a tuple of one vector per channel.
load_3_channels, load_4_channels = map(_pixel_loader, (3, 4))
store_channels = generic(2, lambda _, channels: (types.void(_ADDRESS, channels), _store_pixels))
gather_4_channels: Callable[[int, Lanes], tuple[Lanes, Lanes, Lanes, Lanes]] = instruction(
    _gather, types.UniTuple(_U8, 4), _ADDRESS, _I32
)
"""`gather_4_channels(address, offsets)`: the four bytes at each lane's offset."""


def _gather_pairs(builder: Any, base: Any, offsets: Any) -> list[Any]:
    pairs = _gathered(builder, base, offsets, ir.IntType(64))
    return _channels(builder, builder.bitcast(pairs, ir.VectorType(ir.FloatType(), 2 * LANES)), 2)


gather_f32_pairs: Callable[[int, Lanes], tuple[Lanes, Lanes]] = instruction(
    _gather_pairs, types.UniTuple(_F32, 2), _ADDRESS, _I32
)
"""`gather_f32_pairs(address, offsets)`: the float at each lane's offset in bytes, and the one after it."""


def _product(builder: Any, a: Any, b: Any) -> Any:
    return builder.mul(builder.zext(a, _U16.lowered), builder.zext(b, _U16.lowered))


def _over_255(builder: Any, value: Any) -> Any:
    rounded = builder.add(value, _U16.lowered([255] * LANES))
    return _narrowed(builder, builder.lshr(rounded, _U16.lowered([8] * LANES)))


def _scaler(rounding: int) -> Any:
    def emit(builder: Any, value: Any, factor: Any) -> Any:
        whole = builder.mul(builder.zext(value, _I32.lowered), builder.zext(factor, _I32.lowered))
        rounded = builder.add(whole, _I32.lowered([rounding] * LANES))
        arm, high = (builder.lshr(each, _I32.lowered([16] * LANES)) for each in (rounded, whole))
        carry = builder.icmp_unsigned(
            ">", builder.mul(value, factor), _U16.lowered([65535 - rounding] * LANES)
        )
        x86 = builder.add(_resize(builder, high, _I32, _U16), builder.zext(carry, _U16.lowered))
        return _by_processor(builder, _resize(builder, arm, _I32, _U16), x86)

    return instruction(emit, _U16, _U16, _U16)


narrowed = instruction(_narrowed, _U8, _U16)
"""As `u8`, for bytes that are to be multiplied."""
product = instruction(_product, _U16, _U8, _U8)
over_255 = instruction(_over_255, _U8, _U16)
"""A product of bytes, at most 255 * 255, divided by 255: exactly for multiples of it, else within 1."""
times = instruction(lambda builder, a, b: _over_255(builder, _product(builder, a, b)), _U8, _U8, _U8)
"""Bytes multiplied as fractions of 255."""
scaled_down, scaled, scaled_up = map(_scaler, (0, 0x8000, 0xFFFF))
"""16-bit numbers times a factor in 65536ths, rounded down, to the nearest, and up."""

plus = generic(2, lambda a, _: (a(a, a), _llvm("uadd.sat")))
"""A sum that stops at the largest value."""
minus = generic(2, lambda a, _: (a(a, a), _llvm("usub.sat")))
"""A difference that stops at 0."""
CHUNK = 4 * LANES


def _add_chunk(builder: Any, target: Any, source: Any) -> None:
    both = (_load(builder, at, ir.VectorType(ir.IntType(8), CHUNK)) for at in (target, source))
    _store(builder, target, _llvm("uadd.sat")(builder, *both))


add_chunk: Callable[[int, int], None] = instruction(_add_chunk, types.void, _ADDRESS, _ADDRESS)
"""`add_chunk(target, source)`: `plus` on CHUNK bytes of memory, in the widest vectors that there are."""
sqrt, floor, absolute = (instruction(_llvm(name), _F32, _F32) for name in ("sqrt", "floor", "fabs"))


def _own(builder: Any, name: str, *values: Any) -> Any:
    """An instruction of one processor, for its side of `_by_processor`. Its type is its last operand's."""
    signature = ir.FunctionType(values[-1].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), values)


def _differs_from(level: int, pairwise: str) -> Any:
    """Whether any lane does. On Arm, neighbouring lanes are first folded into 64 bits."""

    def emit(builder: Any, value: Any) -> Any:
        folded = _own(builder, f"aarch64.neon.{pairwise}.v16i8", value, value)
        half = builder.extract_element(builder.bitcast(folded, ir.VectorType(ir.IntType(64), 2)), _INDEX(0))
        both = half, builder.bitcast(value, ir.IntType(8 * LANES))
        return _by_processor(builder, *(builder.icmp_unsigned("!=", each, each.type(level)) for each in both))

    return instruction(emit, types.boolean, _U8)


def _look_up(builder: Any, table: Any, index: Any) -> Any:
    parts = cgutils.unpack_tuple(builder, table)
    arm = _own(builder, f"aarch64.neon.tbl{len(parts)}.v16i8", *parts, index)
    found, shift = [_own(builder, "x86.ssse3.pshuf.b.128", part, index) for part in parts], 3
    while len(found) > 1:  # each further bit of the index, moved up to the sign, chooses from a pair
        moved = builder.shl(builder.bitcast(index, _WORDS), _WORDS([shift] * _WORDS.count))
        upper = builder.icmp_signed("<", builder.bitcast(moved, index.type), index.type(None))
        found = [builder.select(upper, high, low) for low, high in zip(found[::2], found[1::2], strict=True)]
        shift -= 1
    return _by_processor(builder, arm, found[0])


def _where(test: _Vector, kind: _Vector, _: _Vector) -> Any:
    def emit(builder: Any, value: Any, then: Any, otherwise: Any) -> Any:
        compare = builder.fcmp_ordered if test.is_float else builder.icmp_unsigned
        return builder.select(compare(">", value, test.lowered(None)), then, otherwise)

    return kind(test, kind, kind), emit


any_set, any_short = _differs_from(0, "umaxp"), _differs_from(-1, "uminp")
"""Whether any byte is above 0, or short of 255."""
look_up = generic(2, lambda table, _: (_U8(table, _U8), _look_up))
"""`look_up(vectors, index)`, in a tuple of 1, 2 or 4. An index lies in them, or from 128 on gives 0."""
where_positive = generic(3, _where)
"""`where_positive(test, then, otherwise)`, lane by lane."""
count_from = instruction(
    lambda builder, first: builder.add(_splat(builder, first), _I32.lowered(list(range(LANES)))),
    _I32,
    types.int32,
)
"""`first`, `first + 1` and so on."""


@inline
def whole_lanes(count: int) -> int:
    """Rounded up to whole vectors."""
    return (count + LANES - 1) & -LANES


@inline
def load_4_vectors(at: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Of bytes, one after another."""
    return load_u8(at), load_u8(at + LANES), load_u8(at + 2 * LANES), load_u8(at + 3 * LANES)


@inline
def linear(at_origin: float, per_x: float, per_y: float, x: int, y: int) -> Lanes:
    """An affine value, for the vector of pixels that starts at (x, y)."""
    return f32(count_from(x)) * per_x + (at_origin + per_y * y)
