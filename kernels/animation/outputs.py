"""What effects do to characters. `rows` says which character each place of a register is for."""

from typing import NamedTuple

from glyphfx.native.record import F32, U8, Pointer
from glyphfx.native.records.frame import CHANNELS, MOST_MATTES, PosedCorners, PosedMatte
from kernels.animation.arithmetic import Register
from kernels.animation.corners import move_corners, warp_corners
from kernels.language.functions import inline, routine
from kernels.language.records import address_of, struct

_CHANNEL_COUNT = len(CHANNELS)


@struct
class Outputs(NamedTuple):
    corners: Pointer[PosedCorners]
    """Without the moves, until they are added at the end. That is how a pivot follows them."""
    moves: Pointer[float]
    """x and y for each character."""
    opacities: Pointer[F32]
    colors: Pointer[F32]
    repainted: Pointer[U8]
    flights: Pointer[F32]
    channels: Pointer[F32]
    mattes: Pointer[PosedMatte]


@routine
def shift(moves: Pointer[float], rows: Pointer[int], x: Register, y: Register, count: int) -> None:
    for k in range(count):
        at, across, down = 2 * rows[k], x[k], y[k]
        moves[at], moves[at + 1] = moves[at] + across, moves[at + 1] + down


@routine
def warp(
    corners: Pointer[PosedCorners], rows: Pointer[int], xx: Register, xy: Register, yx: Register,
    yy: Register, pivot_x: Register, pivot_y: Register, count: int,
) -> None:  # fmt: skip
    for k in range(count):
        warp_corners(address_of(corners[rows[k]]), xx[k], xy[k], yx[k], yy[k], pivot_x[k], pivot_y[k])


@routine
def add_moves(out: Outputs, source: Pointer[PosedCorners], sign: float, count: int) -> None:
    for row in range(count):
        x, y = sign * out.moves[2 * row], sign * out.moves[2 * row + 1]
        move_corners(address_of(out.corners[row]), address_of(source[row]), x, y)


@routine
def fade(opacities: Pointer[F32], rows: Pointer[int], opacity: Register, count: int) -> None:
    for k in range(count):
        opacities[rows[k]] *= _unit(opacity[k])


@routine
def fly(flights: Pointer[F32], rows: Pointer[int], flight: Register, count: int) -> None:
    for k in range(count):
        flights[rows[k]] = max(flights[rows[k]], flight[k])


@inline
def next_matte(mattes: Pointer[PosedMatte], row: int) -> PosedMatte:
    """A character's first free one; or its last, which the new one then replaces."""
    at, last = row * MOST_MATTES, (row + 1) * MOST_MATTES - 1
    while at < last and mattes[at].pattern:
        at += 1
    return mattes[at]


@routine
def write_channel(
    channels: Pointer[F32], rows: Pointer[int], channel: int, values: Register, replaces: bool, count: int
) -> None:
    for k in range(count):
        at = _CHANNEL_COUNT * rows[k] + channel
        if replaces or values[k] > channels[at]:
            channels[at] = values[k]


@routine
def color(
    out: Outputs, rows: Pointer[int], red: Register, green: Register, blue: Register, alpha: Register,
    replaces: bool, count: int,
) -> None:  # fmt: skip
    colors = out.colors
    for k in range(count):
        row, r, g, b, a = rows[k], red[k], green[k], blue[k], alpha[k]
        if replaces:
            out.repainted[row], r, g, b, a = 1, _unit(r), _unit(g), _unit(b), _unit(a)
            for at in range(16 * row, 16 * row + 16, 4):
                colors[at], colors[at + 1], colors[at + 2], colors[at + 3] = r, g, b, a
        elif r != 1 or g != 1 or b != 1 or a != 1:
            for at in range(16 * row, 16 * row + 16, 4):
                colors[at], colors[at + 1] = _unit(colors[at] * r), _unit(colors[at + 1] * g)
                colors[at + 2], colors[at + 3] = _unit(colors[at + 2] * b), _unit(colors[at + 3] * a)


@inline
def _unit(value: float) -> float:
    """Within 0..1, with NaN as 0."""
    return 1.0 if value > 1 else value if value > 0 else 0.0
