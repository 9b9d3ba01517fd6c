"""A character's four corners as one vector of eight numbers."""

from typing import Any

from llvmlite import ir
from numba import types

from kernels.language.functions import instruction
from kernels.language.memory import pointer

_CORNERS, _INDEX = ir.VectorType(ir.DoubleType(), 8), ir.IntType(32)


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, 8), order))


def _for_each_corner(builder: Any, x: Any, y: Any) -> Any:
    pair = builder.insert_element(builder.insert_element(_CORNERS(None), x, _INDEX(0)), y, _INDEX(1))
    return _shuffle(builder, pair, [0, 1] * 4)


def _move(builder: Any, target: Any, source: Any, x: Any, y: Any) -> None:
    corners = builder.load(pointer(builder, source, _CORNERS, 64), align=8)
    moved = builder.fadd(corners, _for_each_corner(builder, x, y))
    builder.store(moved, pointer(builder, target, _CORNERS, 64), align=8)


def _warp(builder: Any, address: Any, xx: Any, xy: Any, yx: Any, yy: Any, x: Any, y: Any) -> None:
    place, pivot = pointer(builder, address, _CORNERS, 64), _for_each_corner(builder, x, y)
    offsets = builder.fsub(builder.load(place, align=8), pivot)
    swapped = _shuffle(builder, offsets, [lane ^ 1 for lane in range(8)])
    along = builder.fmul(offsets, _for_each_corner(builder, xx, yy))
    across = builder.fmul(swapped, _for_each_corner(builder, xy, yx))
    builder.store(builder.fadd(builder.fadd(along, across), pivot), place, align=8)


move_corners = instruction(_move, types.void, types.int64, types.int64, types.float64, types.float64)
"""`move_corners(target, source, x, y)`"""
warp_corners = instruction(_warp, types.void, types.int64, *[types.float64] * 6)
"""`warp_corners(address, xx, xy, yx, yy, pivot_x, pivot_y)`"""
