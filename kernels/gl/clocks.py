"""What a draw's time makes of its motion."""

import math

from glyphfx.native.record import F32, Pointer
from glyphfx.native.records.animation import SLACK
from glyphfx.native.records.resident import TEXEL, Motion, Store
from glyphfx.native.records.vertex_code import MOST_SECONDS
from kernels.animation.posing import run_clocks
from kernels.gl.table import as_bytecode, as_instants, as_stays, stored
from kernels.language.functions import inline, routine
from kernels.language.memory import Address
from kernels.language.records import address_of

SETTLED, IN_PART, APART, HIDDEN = range(4)
"""All its characters are at rest; some are, or all fade as one; they come or go apart; or none shows."""


@inline
def stage_at(motion: Motion, time: float) -> int:
    return SETTLED if motion.begin <= time < motion.end else _stage_of_chars(motion, time)


@routine
def _stage_of_chars(motion: Motion, time: float) -> int:
    stays, stage = as_stays(address_of(motion) + TEXEL * motion.stays), HIDDEN if motion.stay_count else APART
    for char in range(motion.stay_count):
        stay = stays[char]
        if stay.reveal - SLACK <= time < stay.gone - SLACK:
            if not stay.arrival - SLACK <= time < stay.leave - SLACK:
                return APART
            stage = IN_PART
    return stage


@inline
def set_clocks(
    store: Store, motion: Motion, time: float, stage: int, registers: Address, clocks: Pointer[F32]
) -> float:
    """Returns the opacity that effects give all its characters."""
    opacity = 1.0
    if motion.fade and stage == IN_PART:
        run_clocks(as_bytecode(address_of(motion) + TEXEL * motion.fade)[0], time, registers, clocks)
        opacity *= clocks[0]
    run_clocks(as_bytecode(stored(store, motion.clocks))[0], time, registers, clocks)
    opacity *= clocks[0]
    now, since = as_instants(clocks.address)[0], time - motion.epoch
    now.seconds = math.floor(min(max(since, -MOST_SECONDS), MOST_SECONDS))
    now.rest = since - now.seconds
    return min(opacity, 1.0) if opacity > 0 else 0.0
