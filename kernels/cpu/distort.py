"""The formula of a `Distortion`, for a vector of samples."""

from glyphfx.native.records.draw_list import Distortion
from kernels.language.functions import inline
from kernels.language.lanes import Lanes, absolute, floor


@inline
def displacement(by: Distortion, u: Lanes, v: Lanes) -> tuple[Lanes, Lanes]:
    """In texels."""
    s, t, phase, taper = u * by.s_u + by.s, v * by.t_v + by.t, by.phase, by.taper
    across = _wave(0.7, t + 3 / 16 * s + phase) + _wave(0.3, 13 / 8 * t - 11 / 16 * s + 2 * phase)
    down = _wave(0.6, s + 0.25 * t + 0.125 * across + phase)
    down = down + _wave(0.4, 27 / 16 * s - 0.5 * t + 3 / 16 * across - 2 * phase)
    if taper > 0:
        height, tongue = min(max(v * by.height_v + by.height, 0), 1), 0.5 * down + 0.5
        weight = height * height * height * taper + (1 - taper)
        across, down = across * weight, (down + (tongue * tongue - down) * taper) * weight
    return across * by.sway, down * by.lift


@inline
def _wave(amplitude: float, turns: Lanes) -> Lanes:
    centred = turns - floor(turns) - 0.5
    return centred * (8 * amplitude - 16 * amplitude * absolute(centred))
