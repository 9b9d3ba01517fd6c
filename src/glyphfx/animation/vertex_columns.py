"""What stays the same of each character under vertex code, and how far that can scale and blur them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.mattes import MATTE_FIELDS, MATTES_SHAPE
from glyphfx.animation.ranges import Ranges, product
from glyphfx.animation.rest_pose import Column
from glyphfx.animation.schedule import GONE, REVEAL
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.animation.timed_text import TimedText
from glyphfx.animation.tracing import Deform
from glyphfx.animation.vertex_code import VertexCode
from glyphfx.native.records.animation import SLACK, Op
from glyphfx.native.records.draw_list import NO_WIDTH
from glyphfx.native.records.frame import CHANNELS, NOISE
from glyphfx.native.records.vertex_code import MOST_SECONDS

_NEVER = 1e30  # a shader need not know infinity
_PATTERN, _LEVEL, _SWEEP = map(MATTE_FIELDS.index, ("pattern", "level", "sweep"))
_IDENTITY = np.array([1, 0, 0, 1])[:, None, None]
_ALWAYS = -_NEVER, _NEVER, 0, 1


class Scales(NamedTuple):
    """Bounds on how effects scale any length."""

    least: float = 1
    most: float = 1


class Columns(NamedTuple):
    table: NDArray[np.float32]
    """A row for each character."""
    epoch: float
    running: Scales
    in_flight: Scales
    """With the appearances and exits."""


class StillParts(NamedTuple):
    """A pose at rest, with what does not change of its mattes and distortions. Arrays are as in `Poses`."""

    corners: Column
    channels: Column
    mattes: Column
    sprites: int
    most_blur: float
    swaps: bool


def columns_of(code: VertexCode, text: TimedText, chars: NDArray[np.void]) -> Columns:
    table, reveals = np.zeros((text.count, code.words), np.float32), text.times[:, REVEAL]
    epoch = float(min(reveals.min(), _NEVER))
    table[:, :4] = _instants(text.times[:, REVEAL : GONE + 1 : GONE - REVEAL] - SLACK, epoch)
    if Op.FLY in code.outputs:
        table[:, 4:8] = _joints(chars)
    scales = dict.fromkeys(("running", "appear", "hide"), Scales())
    with np.errstate(all="ignore"):
        for number, trace in code.traces.items():
            step, kind = text.steps[number], text.program.effects[number].effect.kind
            rows, ranges = (
                slice(None) if step.rows is None else step.rows,
                Ranges([*step.table, step.revealed]),
            )
            if gate := code.gates.get(number):
                times = np.array([_ALWAYS]) if step.transitions is None else step.transitions
                table[rows, gate : gate + 6] = _instants(times[:, :3], epoch)
                table[rows, gate + 6] = 1 / times[:, 3]
            for (owner, value), word in code.columns.items():
                if owner != number:
                    continue
                if value.op == Op.AGE:
                    table[rows, word : word + 2] = _instants(step.revealed[:, None], epoch)
                elif value.op in (Op.HASH, Op.HASH_KEY):
                    table[rows, word : word + 2] = ranges(value)[0][:, None].view(np.float32)
                else:
                    table[rows, word] = ranges(value)[0]
            for motion in trace.motions:
                if isinstance(motion, Deform):
                    scales[kind] = _then(scales[kind], _scales(motion, ranges, chars["blank"][rows] == 0))
    running, appear, hide = scales.values()  # a character never appears and leaves at once
    return Columns(
        table,
        epoch,
        running,
        _then(running, Scales(min(appear.least, hide.least), max(appear.most, hide.most))),
    )


def still_parts(code: VertexCode, animation: TextAnimation, in_flight: bool) -> StillParts | None:
    """None where the effects only move, colour and fade. Each character has a slot for every matte."""
    if (code.outputs if in_flight else code.running).isdisjoint((Op.SET, Op.RAISE)):
        return None
    text, most, slot = animation.timed, {"blur": 0.0, "swap": 0.0}, 0
    channels, mattes = (
        np.zeros((text.count, len(CHANNELS)), np.float32),
        np.zeros((text.count, *MATTES_SHAPE)),
    )
    for number, trace in code.traces.items():
        step, applies = text.steps[number], in_flight or text.steps[number].transitions is None
        rows, ranges = slice(None) if step.rows is None else step.rows, Ranges(step.table)
        with np.errstate(all="ignore"):
            for _, name, value in trace.writes if applies else ():
                if name in most:
                    most[name] = max(most[name], np.fmax.reduce(ranges(value)[1], axis=None))
                elif name not in ("phase", "drawing"):
                    channels[rows, CHANNELS[name]] = ranges(value)[0]
            for fields in trace.mattes:
                mattes[:, slot, _PATTERN], mattes[:, slot, _SWEEP] = NOISE, 1  # a ramp needs no baking
                for place, value in enumerate(fields if applies else ()):
                    mattes[rows, slot, place] = 0.5 if place == _LEVEL else ranges(value)[0]
                slot += 1
    return StillParts(
        animation.rest[1], channels, mattes, animation.sprites_key, most["blur"], most["swap"] > 0
    )


def _instants(times: Column, epoch: float) -> NDArray[np.float32]:
    """Two words for each column."""
    since, words = np.minimum(times - epoch, _NEVER), np.empty((len(times), 2 * times.shape[1]), np.float32)
    seconds = np.floor(since).clip(-MOST_SECONDS, MOST_SECONDS)
    words.view(np.int32)[:, ::2], words[:, 1::2] = seconds, since - seconds
    return words


def _joints(chars: NDArray[np.void]) -> Column:
    """Where each meets the one before it. Those of characters with no width are zeros."""
    joints, wide = np.zeros((len(chars), 4)), abs(chars["w"]) > NO_WIDTH
    x, y, width, height, size = (chars[name][wide] for name in ("x", "y", "w", "h", "size"))
    onward, below = x >= np.append(0, x[:-1]), y > chars["y"][0] + chars["h"][0] / 2
    joints[wide] = np.transpose(
        [x + width * ~onward, y, np.where(below, height, -height), np.where(onward, size, -size)]
    )
    return joints


def _scales(motion: Deform, ranges: Ranges, inked: Column) -> Scales:
    """No matrix stretches more than one whose entries are all at least as large, and positive."""
    amount, ends = ranges(motion.amount), np.empty((4, 2, len(inked)))
    for entry, each in zip(ends, motion.matrix, strict=True):
        entry[0], entry[1] = product(amount, ranges(each))
    ends = ends[..., inked] + _IDENTITY
    xx, xy, yx, yy = np.abs(ends).max(axis=1)
    least, most = ends[::3, 0] - np.maximum(xy, yx), np.hypot(xx + yy, xy - yx) + np.hypot(xx - yy, xy + yx)
    return Scales(max(float(least.min(initial=1)), 0), float(most.max(initial=2)) / 2)


def _then(one: Scales, other: Scales) -> Scales:
    return Scales(one.least * other.least, one.most * other.most)
