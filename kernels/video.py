"""Premultiplied RGBA goes onto a video's own planes."""

from glyphfx.native.memory import LANES
from glyphfx.native.record import F32, U32, Pointer
from kernels.language.functions import inline, kernel
from kernels.language.lanes import Lanes, any_set, f32, load_4_channels, load_u8, load_u16, store, u8, u16
from kernels.language.memory import Address, copy

_EVEN_BYTES = 0x00FF00FF


@kernel
def blend_plane(
    plane: Address, pitch: int, depth: int, rgba: Address, stride: int,
    width: int, height: int, weights: Pointer[F32], spare: Address,
) -> None:  # fmt: skip
    """Touches only `width` by `height` samples of `depth` bytes. It reads whole vectors of each RGBA row.

    `weights` are those of R, G, B and A, and then the largest sample. `spare` holds a vector.
    """
    red, green, blue, zero, top = weights[0], weights[1], weights[2], weights[3], weights[4]
    for y in range(height):
        for x in range(0, width, LANES):
            r, g, b, a = load_4_channels(rgba + y * stride + 4 * x)
            if not any_set(r | g | b | a):  # added light has no alpha
                continue
            ink = f32(r) * red + f32(g) * green + f32(b) * blue + f32(a) * zero
            samples, rest = plane + y * pitch + x * depth, width - x
            if rest < LANES:
                copy(spare, samples, rest * depth)
            _cover(spare if rest < LANES else samples, depth, ink, 1.0 - f32(a) * (1 / 255), top)
            if rest < LANES:
                copy(samples, spare, rest * depth)


@inline
def _cover(samples: Address, depth: int, ink: Lanes, shows: Lanes, top: float) -> None:
    under = f32(load_u8(samples)) if depth == 1 else f32(load_u16(samples))
    value = min(max(under * shows + ink + 0.5, 0.0), top)
    if depth == 1:
        store(samples, u8(value))
    else:
        store(samples, u16(value))


@kernel
def halve(rgba: Pointer[U32], half: Pointer[U32], width: int, height: int, rows: int) -> None:
    """Fills `width` by `height` pixels, each with the mean of two across and `rows` (1 or 2) down."""
    for y in range(height):
        upper = 2 * width * y * rows
        lower = upper + 2 * width * (rows - 1)
        for x in range(width):
            a, b, c, d = (
                rgba[upper + 2 * x],
                rgba[upper + 2 * x + 1],
                rgba[lower + 2 * x],
                rgba[lower + 2 * x + 1],
            )
            half[y * width + x] = _mean(a, b, c, d) | _mean(a >> 8, b >> 8, c >> 8, d >> 8) << 8


@inline
def _mean(a: int, b: int, c: int, d: int) -> int:
    """Of bytes 0 and 2, side by side."""
    total = (a & _EVEN_BYTES) + (b & _EVEN_BYTES) + (c & _EVEN_BYTES) + (d & _EVEN_BYTES)
    return (total + 0x00020002) >> 2 & _EVEN_BYTES
