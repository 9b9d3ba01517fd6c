"""Where a text's ink can go, under all its effects in turn."""

from collections import defaultdict
from collections.abc import Container

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.bounds import MotionBounds, ink_spread
from glyphfx.animation.rest_pose import Column, RestPose
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.markup.document import EffectKind


def sweep(animation: TextAnimation, boxes: Column) -> NDArray[np.float64]:
    """Bounds on each character's ink box over all time, as one or more blocks of a row per character.

    A row is left, top, right and bottom, or NaN for no ink.
    """
    chars, intensity, pixel = animation.layout.chars, animation.style.intensity, animation.style.pixel
    resting = MotionBounds.at_rest(
        RestPose(animation.table), _spread(animation, boxes), chars["angle"][chars["unit"]]
    )
    # A character never appears and leaves at once, so those two do not add up.
    blocks: dict[EffectKind, MotionBounds] = {"running": resting}
    per = "char"
    for number, (bound, rows, _) in enumerate(animation.steps):
        if not bound.moves(intensity, pixel) and not bound.effect.by_user:
            continue
        for bounds in blocks.values() if bound.per != per else ():
            bounds.settle()
        kind, per = bound.effect.kind, bound.per
        if kind not in blocks:
            blocks[kind] = resting.subset(None)
        for bounds in blocks.values() if kind == "running" else [blocks[kind]]:
            subset = bounds if rows is None else bounds.subset(rows)
            units = subset.rest if per == "char" else RestPose(animation.units(number).table)
            bound.extend(subset, units, intensity, pixel)
            if rows is not None:
                bounds.table[rows] = subset.table
    return np.concatenate([bounds.boxes() for bounds in blocks.values()])


def sway(animation: TextAnimation, boxes: Column, units: Container[str], arcs: bool = True) -> Column:
    """As `sweep`, under only the running effects that have a trace and move one of these units."""
    bounds, intensity, pixel = None, animation.style.intensity, animation.style.pixel
    for number, (bound, rows, _) in enumerate(animation.steps):
        counts = bound.effect.kind == "running" and bound.per in units and (arcs or not bound.effect.curve)
        if counts and (trace := bound.trace(intensity, pixel)) and trace.motions:
            bounds = bounds or MotionBounds.at_rest(RestPose(animation.table), boxes, np.zeros(len(boxes)))
            subset = bounds if rows is None else bounds.subset(rows)
            subset.follow(
                trace, subset.rest if bound.per == "char" else RestPose(animation.units(number).table)
            )
            if rows is not None:
                bounds.table[rows] = subset.table
    return bounds.boxes() if bounds else boxes


def _spread(animation: TextAnimation, boxes: Column) -> Column:
    """Grown by the most that blurs and distortions spread ink. One of each applies at a time."""
    most: dict[str, Column] = defaultdict(lambda: np.zeros_like(boxes))
    for number, (bound, rows, _) in enumerate(animation.steps):
        if (trace := bound.trace(animation.style.intensity, animation.style.pixel)) and trace.writes:
            where = slice(None) if rows is None else rows
            for name, edges in ink_spread(trace, animation.units(number).table):
                most[name][where] = np.fmax(most[name][where], edges)
    return boxes + sum(most.values()) * np.array([-1, -1, 1, 1]) if most else boxes
