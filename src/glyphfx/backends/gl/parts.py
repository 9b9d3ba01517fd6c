"""Recordings that show only some of another's draws. Draws keep their numbers."""

import copy
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.pose import TimeSamples
from glyphfx.batching.recording import DrawItem, OptionRows, Recording
from glyphfx.native.record import rows_of
from glyphfx.native.records.draw_list import ADDITIVE, Isolation
from glyphfx.native.records.frame import Draw


def without_draws(recording: Recording) -> Recording:
    part = copy.copy(recording)
    part.draws, part.batches, part.items = bytearray(), [], []
    return part


def with_only(recording: Recording, shown: NDArray[np.bool_]) -> Recording:
    """The other draws become clear, and lose the options that would have them posed."""
    part = copy.copy(recording)
    part.draws, part.items = recording.draws.copy(), []
    draws = np.frombuffer(part.draws, Draw.dtype)
    draws["opacity"][~shown] = 0
    if recording.items:
        options, kept, row = draws["options"] * shown, np.zeros(recording.option_count, np.bool_), 1
        kept[0] = kept[options] = True
        draws["options"] = kept.cumsum()[options] - 1
        for item in recording.items:
            if isinstance(item, DrawItem):
                part.items += [item] if kept[row] else []
                row += 1
            else:
                part.items.append(_some_rows(item, kept[row : row + len(item.rows)]))
                row += len(item.rows)
    return part


def adds_light(recording: Recording) -> bool:
    return any(isinstance(item, DrawItem) and item.blend & ADDITIVE for item in recording.items)


def split_after_light(recording: Recording, most: int) -> list[Recording]:
    """Parts in which nothing covers added light, which stops at white only when it is on the target.

    There are none if it would take more than `most`.
    """
    if not adds_light(recording):
        return [recording]
    rows = [(False, False)]
    for item in recording.items:
        if isinstance(item, DrawItem):
            rows.append((item.blend & ADDITIVE != 0, item.mask_of >= 0))
        else:
            rows += rows[:1] * len(item.rows)
    light, masks = np.array(rows)[np.frombuffer(recording.draws, Draw.dtype)["options"]].T
    ends = np.append(light[:-1] & ~light[1:], True)
    for each in rows_of(Isolation, np.frombuffer(recording.isolations, Isolation.dtype)):
        if not each.depth and light[each.first_draw : each.stop_draw].any():  # it stays whole
            ends[each.first_draw : each.stop_draw], ends[each.stop_draw - 1] = False, True
            ends[each.first_draw - 1] |= light[each.first_draw - 1]
    if (count := ends.sum()) > most:
        return []
    part_of = ends.cumsum() - ends
    return [with_only(recording, masks | (part_of == number)) for number in range(count)]


def _some_rows(item: OptionRows, kept: NDArray[np.bool_]) -> OptionRows:
    rows, samples = item.rows[kept], TimeSamples.of(compress(item.samples, kept[item.rows["pose"] >= 0]))
    rows["pose"][rows["pose"] >= 0] = np.arange(len(samples))
    return OptionRows(rows, samples)
