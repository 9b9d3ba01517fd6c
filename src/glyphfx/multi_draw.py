"""The draws of one `draw_many`, as rows that NumPy fills for all of them at once."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.pose import TimeSamples
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import OptionRows, Recording
from glyphfx.columns import packed_colors, points
from glyphfx.drawable import FIXED_NUMBERS, Drawable, FixedBatch, not_drawable
from glyphfx.errors import StyleError
from glyphfx.geometry import Anchor, Anchors, checked_anchor
from glyphfx.limits import LAST_TIME, MANY_DRAWS
from glyphfx.native.records.draw_list import WHITE
from glyphfx.native.records.frame import Draw, DrawOptions
from glyphfx.style.image_cache import image_cache

_PLAIN = bytearray(bytes(DrawOptions()))
_UNIT = Anchors((1, 1), (0, 0))
_APART = FixedBatch(None, None, np.array([((0, 0), (0, 0), 0, -1)], FIXED_NUMBERS).tobytes())  # type: ignore[arg-type]
"""Stands for a thing that has no fixed batch. Its `posed` is -1."""


class _Things(NamedTuple):
    """What stays the same while a frame draws the same things as the last."""

    rows: bytearray
    """Their `Draw` rows under no clip, with the anchors of those that have a fixed batch."""
    batches: list[GlyphBatch]
    apart: list[int]
    """Those with no fixed batch, which record themselves."""
    posed: NDArray[np.intp]
    animations: tuple[TextAnimation, ...]
    """Of the posed ones."""
    sprites: NDArray[np.int64]


class _Shown:
    """A list as a cache's key. Comparing two lists touches none of their things, as hashing them would."""

    def __init__(self, things: list[Drawable]) -> None:
        self.things = things

    def __hash__(self) -> int:
        return len(self.things)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Shown) and self.things == other.things


class MultiDraw:
    def __init__(
        self, things: Drawable | Iterable[Drawable], positions: Any, anchor: Anchor,
        t: Any, scale: Any, angle: Any, opacity: Any, tint: Any,
    ) -> None:  # fmt: skip
        try:
            at = points(positions)
            MANY_DRAWS.check(len(at))
            things = [things] * len(at) if isinstance(things, Drawable) else things
            self._shown: list[Drawable] = things if type(things) is list else list(things)
            if len(self._shown) != len(at):
                raise ValueError(f"there are {len(self._shown)} things, but {len(at)} positions")
            self._anchor = checked_anchor(anchor)
            self._things = _prepared(_Shown(self._shown), self._anchor)
            self._data = self._things.rows.copy()
            self._rows = np.frombuffer(self._data, Draw.dtype)
            self._rows["x"], self._rows["y"] = _numbers("positions", at, at.shape)[:, 0], at[:, 1]
            self._fill(t, scale, angle, opacity, tint)
        except (ValueError, TypeError) as error:
            raise StyleError(f"draw_many(): {error}") from None

    def _fill(self, t: Any, scale: Any, angle: Any, opacity: Any, tint: Any) -> None:
        rows, count = self._rows, len(self._rows)
        if (scale := np.asarray(scale)).ndim == 2:
            rows["scale_x"], rows["scale_y"] = _numbers("scale", scale, (count, 2)).T
        else:
            rows["scale_x"] = rows["scale_y"] = _numbers("scale", scale, (count,))
        if (angle := _numbers("angle", angle, (count,))).ndim or angle:
            rows["angle"] = angle
        rows["opacity"] = _numbers("opacity", opacity, (count,))
        self._times = self._tints = None
        if t is not None:
            self._times = np.broadcast_to(np.minimum(_numbers("t", t, (count,)), LAST_TIME), count)
            rows["opacity"][~(self._times >= 0)] = 0
        if tint is not None:
            colors = _numbers("tint", packed_colors(tint), (count,))
            rows["opacity"] = np.minimum(rows["opacity"], 1) * (colors >> 24) / 255
            self._tints = np.broadcast_to(colors | 0xFF000000, count)

    def record(self, recording: Recording) -> None:
        batches = self._things.batches
        if recording.clip >= 0:
            self._rows["clip"] = recording.clip
        if self._things.animations or self._tints is not None:
            self._rows["options"] = recording.add_options(self._options()) + np.arange(len(batches))
        if not (recording.draws or self._things.apart):  # the recording can have the rows without a copy
            del self._rows  # which would keep them from growing
            recording.draws, recording.batches = self._data, batches.copy()
            return
        first, data, size = 0, memoryview(self._data), self._rows.itemsize
        for stop in self._things.apart:
            recording.draws += data[size * first : size * stop]
            recording.batches += batches[first:stop]
            for thing, placement, t in self.one_by_one(slice(stop, stop + 1)):
                thing.record(recording, placement, t)
            first = stop + 1
        recording.draws += data[size * first :]
        recording.batches += batches[first:] if first else batches

    def one_by_one(self, part: slice = slice(None)) -> Iterator[tuple[Drawable, Placement, float | None]]:
        """Each draw that can show, as `draw` would record it."""
        for i in range(len(self._rows))[part]:
            row, t = Draw.from_buffer(self._rows[i : i + 1]), None if self._times is None else self._times[i]
            if row.opacity > 0:
                anchor = self._shown[i].anchors[self._anchor]  # a counter's changes with its value
                placement = Placement(row.x, row.y, anchor, row.scale_x, row.scale_y, row.angle, row.opacity)
                placement.tint = WHITE if self._tints is None else int(self._tints[i])
                yield self._shown[i], placement, None if t is None else float(t)

    def _options(self) -> OptionRows:
        things = self._things
        options = np.frombuffer(_PLAIN * len(self._rows), DrawOptions.dtype)
        options["pose"][things.posed], options["sprites"] = np.arange(len(things.posed)), things.sprites
        if self._tints is not None:
            options["tint"] = self._tints
        times = None if self._times is None else self._times[things.posed]
        return OptionRows(options, TimeSamples.whole(things.animations, times))


@image_cache(4)  # most frames draw the same things as the last
def _prepared(key: _Shown, anchor: Anchor) -> _Things:
    """A game's list changes in every frame, so it visits each thing as seldom as it can."""
    shown = key.things = key.things.copy()  # the caller may change its own
    try:
        fixed = [each.fixed_batch or _APART for each in shown]
    except AttributeError:
        raise not_drawable(next(each for each in shown if not isinstance(each, Drawable))) from None
    numbers = np.frombuffer(b"".join([each.numbers for each in fixed]), FIXED_NUMBERS)
    apart, posed = np.flatnonzero(numbers["posed"] < 0).tolist(), np.flatnonzero(numbers["posed"] > 0)
    pivots = numbers["baseline"] if anchor == "baseline" else numbers["size"] * _UNIT[anchor]
    rows = np.frombuffer(data := bytearray(len(shown) * Draw.dtype.itemsize), Draw.dtype)
    rows["anchor_x"], rows["anchor_y"], rows["clip"] = pivots[:, 0], pivots[:, 1], -1
    animations = tuple(filter(None, [each.animation for each in fixed])) if len(posed) else ()
    return _Things(data, [each.batch for each in fixed], apart, posed, animations, numbers["sprites"])


def _numbers(name: str, values: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    given = np.asarray(values)
    if given.dtype.kind not in "fiub":
        raise ValueError(f"{name} takes numbers, not {values!r:.60}")
    if given.shape not in ((), shape):
        raise ValueError(f"{name} is one value or has the shape {shape}, not {given.shape}")
    return given
