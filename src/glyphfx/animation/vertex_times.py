"""The times at which a text needs no appearance or exit: each character is at rest, or does not show.

An appearance or an exit that fades the whole text alike is only an opacity, so it is allowed too.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glyphfx.animation.bytecode import Code, assemble_outputs
from glyphfx.animation.graph import Node, constant, node
from glyphfx.animation.program import Program
from glyphfx.animation.rest_pose import Column
from glyphfx.animation.schedule import ENTRY_SCALE, GONE, LEAVE, REVEAL, Schedule
from glyphfx.animation.symbols import Symbol, symbol
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.animation.vertex_code import inputs
from glyphfx.markup.document import EffectKind
from glyphfx.native.records.animation import Op
from glyphfx.native.records.vertex_code import MOST_REGISTERS
from glyphfx.times import SLACK

_KINDS: tuple[EffectKind, ...] = "appear", "hide"


class VertexTimes(NamedTuple):
    begin: float
    """From when all characters have arrived, up to when the first leaves."""
    end: float
    stays: Column
    """A `Stay` for each character."""
    fade: Code | None
    """It gives the whole text's opacity from the time."""


class _Fade(NamedTuple):
    """What a step multiplies the opacity by, and its `Transition`."""

    opacity: Node
    opens: float
    ends: float
    begins: float
    duration: float


def vertex_times(animation: TextAnimation, given: Schedule | None) -> VertexTimes:
    """None is its own schedule."""
    schedule = given or animation.schedule
    stays = schedule.times[:, (REVEAL, REVEAL, LEAVE, GONE)]
    reveal, arrival, leave, gone = stays.T
    arrival += animation.entries * schedule.times[:, ENTRY_SCALE]
    np.minimum(leave, schedule.shared[:, LEAVE], out=leave)
    begin, end = arrival.max(initial=0) - SLACK / 2, stays[:, 2:].min(initial=math.inf) - SLACK
    appearing, leaving = (_fades(animation, given, steps) for steps in _fading_steps(animation.program))
    if not (fade := _fade_code(*appearing, *leaving)):
        return VertexTimes(begin, end, stays, None)
    arrival[:], leave[:] = reveal if appearing else arrival, gone if leaving else leave
    return VertexTimes(begin, end, stays, fade)


@lru_cache(maxsize=256)
def _fading_steps(program: Program) -> list[dict[int, Node]]:
    """For appearances and for exits: each step's opacity by its number, if they all do nothing but fade."""
    found = []
    for kind in _KINDS:
        steps = [number for number, bound in enumerate(program.effects) if bound.effect.kind == kind]
        fading = {number: opacity for number in steps if (opacity := _opacity_of(program, number))}
        found.append(fading if len(fading) == len(steps) else {})
    return found


def _opacity_of(program: Program, number: int) -> Node | None:
    bound = program.effects[number]
    trace = None if bound.effect.by_user else bound.trace(program.intensity, program.pixel)
    if not (trace and program.whole[number]) or trace.writes:
        return None
    match trace.outputs():
        case [(Op.FADE, (opacity,))] if inputs(opacity) <= {Op.TIME, Op.DONE}:
            return opacity
    return None


def _fades(animation: TextAnimation, schedule: Schedule | None, steps: dict[int, Node]) -> list[_Fade]:
    """Nothing, unless each of these steps has the same times for all characters."""
    fades = []
    for number, opacity in steps.items():
        transitions = animation.timed_by(schedule).steps[number].transitions
        if transitions is None or (transitions != transitions[0]).any():
            return []
        fades.append(_Fade(opacity, *transitions[0].tolist()))
    return fades


@lru_cache(maxsize=256)
def _fade_code(*fades: _Fade) -> Code | None:
    time: Column = Symbol(node(Op.TIME))
    total = constant(1)
    for opacity, opens, ends, begins, duration in fades:
        if opens < ends:
            faded = Symbol(_when_done(opacity, symbol(np.clip((time - begins) / duration, 0, 1)).node))
            total = node(Op.MULTIPLY, total, symbol(np.where((time >= opens) & (time < ends), faded, 1)).node)
    code = assemble_outputs([Node(Op.SET, (total,), 0)])
    return code if fades and code.registers <= MOST_REGISTERS else None


@lru_cache(maxsize=1024)
def _when_done(value: Node, done: Node) -> Node:
    """The same, with this in place of `Op.DONE`."""
    if not (value.varies and value.operands):
        return done if value.op == Op.DONE else value
    return node(value.op, *[_when_done(each, done) for each in value.operands], data=value.data)
