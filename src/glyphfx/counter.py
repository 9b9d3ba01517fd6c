"""A number that changes in every frame."""

import math
import re
from collections.abc import Callable, Hashable, Iterable
from copy import copy
from decimal import Decimal
from functools import lru_cache
from numbers import Integral
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple, Self

from glyphfx.animation.playback import hold
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.errors import StyleError
from glyphfx.files import PathLike
from glyphfx.geometry import Anchors, Box, PixelBox, enclosing
from glyphfx.markup.values import formatted
from glyphfx.numerals import Pattern, Roll, shared_numerals
from glyphfx.renderable import Renderable
from glyphfx.style.style import Style, as_style, with_changes
from glyphfx.style.value import checked, instance, number
from glyphfx.text import Text
from glyphfx.times import reached

Amount = float | Decimal

_MOST_DECIMALS = 12
_SECONDS, _STEP, _NUMBER = number(0, 3600), number(0), number()
_ROUNDING_SPEC = re.compile(r"((?:.?[<>=^])?[-+ ]?)z?(.*[eEfFgG%])", re.DOTALL)


class _Change(NamedTuple):
    old: Amount
    new: Amount
    start: float


class Counter(Renderable):
    """A new `value` shows at once; or its digits `roll` to it, or it `count`s there, over so many seconds.

    Drawn with no time, it is at its own. With one, it is as its last change has it then.
    """

    _length: float | None = None
    """Of an export."""
    _batch: GlyphBatch | None

    def __init__(
        self,
        style: Style | PathLike = "default",
        value: Amount = 0,
        format: str = "{:,}",
        roll: float = 0,
        *,
        count: float = 0,
        **style_changes: Any,
    ) -> None:
        self.style = with_changes(as_style(style), style_changes) if style_changes else as_style(style)
        self.format = checked("Counter.format", instance(str), format)
        self.roll = checked("Counter.roll", _SECONDS, roll)
        self.count = checked("Counter.count", _SECONDS, count)
        if self.style.vertical:
            raise StyleError(
                'a Counter\'s digits stand side by side; give it a style with writing="horizontal"'
            )
        if roll and count:
            raise StyleError("a Counter rolls or counts; give one of the two")
        self._numerals, self._seconds = shared_numerals(self.style, self.roll), self.roll or self.count
        # Each counter keeps its own, since any number of them can share the numerals.
        self._texts, self._rolls = lru_cache(2)(self._numerals.text), lru_cache(2)(self._numerals.roll)
        self.time, (self._format, self._rounds) = 0.0, _checked_format(format)
        self._show(value)
        self._change = _Change(self._value, self._value, -math.inf)

    @property
    def value(self) -> Amount:
        """What it shows, or is on its way to."""
        return self._value

    @value.setter
    def value(self, value: Amount) -> None:
        if not self._seconds:
            self._show(value)
        elif (value if type(value) is int else _checked_value(value)) != self._value:
            change, shown = self._change_at(self.time), self._number_at(self.time)
            self._show(value)
            if self.count or reached(self.time, change.start + self.roll):
                self._change = _Change(shown, self._value, self.time)
            else:  # a roll that has begun goes on, and the next follows it
                self._change = change._replace(new=self._value) if change.start == self.time else change

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass."""
        self.time += checked("Counter.update", _STEP, dt)

    @property
    def plain(self) -> str:
        """What it reads now."""
        return self._format(self._number_at(self.time))

    @property
    def static_batch(self) -> GlyphBatch | None:
        if not (self._batch or self._seconds):
            self._batch = self._pattern.batch(self._written)
        return self._batch

    @property
    def anchors(self) -> Anchors:
        return self._pattern.anchors

    @property
    def ink_box(self) -> PixelBox:
        if not self._seconds:
            return self._pattern.ink_box
        boxes: list[Box] = []
        for change in {self._change, self._change_at(math.inf)}:
            widest = [*change[:2], *self._longest_between(change)]
            shown: list[Pattern | Text] = [self._numerals.pattern(self._format(each)) for each in widest]
            for each in [*shown, self._roll_of(change).text] if self.roll else shown:
                (x, y, width, height), room = each.ink_box, self.size[0] - each.anchors.size[0]
                boxes += [(x, y, width, height), (x + room, y, width, height)]
        return enclosing(boxes)

    @property
    def moves(self) -> bool:
        return bool(self._seconds) or self._pattern.sample.moves

    @property
    def duration(self) -> float:
        """Seconds on its clock until it has reached its value."""
        return max(self._end, self._pattern.sample.duration) if self._length is None else self._length

    def frame_key(self, t: float) -> Hashable:
        return t if self._pattern.sample.moves or (self._seconds and t < self._end) else None

    def playback(self) -> Self:
        played = copy(self)
        played._length = max(self.duration + hold(0, 0), self._pattern.sample.playback().duration)
        return played

    def input_files(self) -> Iterable[Path]:
        return self._pattern.sample.input_files()

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        now = self.time if t is None else t
        change, written = self._change_at(now), self._format(self._number_at(now))
        if self.roll and change.start <= now < change.start + self.roll:
            text, schedule = self._roll_of(change)
            text.record_by(schedule, recording, self._placed(text.anchors, placement), now)
        elif batch := (pattern := self._numerals.pattern(written)).batch(written):
            recording.add(batch, self._placed(pattern.anchors, placement), now)
        else:
            self._texts(written).record(recording, self._placed(pattern.anchors, placement), now)

    def _placed(self, shown: Anchors, placement: Placement) -> Placement:
        """A number of another width keeps to the point that the counter is placed by."""
        if not (room := self.size[0] - shown.size[0]):
            return placement
        return placement.nested((room * self.anchors.shares_of(placement.anchor)[0], 0), 1)

    def __reduce__(self) -> tuple[Any, ...]:
        state = {"time": self.time, "_change": self._change, "_length": self._length}
        return _unpickle, (type(self), self.style, self._value, self.format, self.roll, self.count), state

    def __repr__(self) -> str:
        return f"Counter({self._value!r})"

    def _description(self) -> str:
        return self.plain

    def _show(self, value: Amount) -> None:
        if type(value) is not int or not -(2**63) < value < 2**63:
            value = _checked_value(value)
        try:
            written = self._format(value)
        except (ValueError, OverflowError):
            raise StyleError(f"Counter.value: {value!r} cannot take the format {self.format!r}") from None
        self._value, self._written, self._pattern = value, written, self._numerals.pattern(written)
        self._batch = None

    @property
    def _end(self) -> float:
        return self._change_at(math.inf).start + self._seconds

    def _change_at(self, t: float) -> _Change:
        """The one that is stored, or the roll that waits for it."""
        change = self._change
        if change.new != self._value and self.roll and reached(t, change.start + self.roll):
            return _Change(change.new, self._value, change.start + self.roll)
        return change

    def _number_at(self, t: float) -> Amount:
        if not self._seconds:
            return self._value
        old, new, start = self._change_at(t)
        if self.roll or t < start or reached(t, start + self.count):
            return old if t < start else new
        between = float(new) + (float(old) - float(new)) * (1 - (t - start) / self.count) ** 3
        return between if self._rounds else _rounded(between, old, new)

    def _longest_between(self, change: _Change) -> list[Amount]:
        """A count from 0.25 to 100 passes 87.53, which has one end's digits and the other's decimals."""
        old, new, _ = change
        if self.roll or self._rounds:
            return []
        near = [math.copysign(abs(int(end)) + 1 / 9, end) for end in (old, new)]
        inside = float(old) + (float(new) - float(old)) / math.pi  # "g" writes round numbers short
        return [_rounded(each, old, new) for each in (*near, inside)]

    def _roll_of(self, change: _Change) -> Roll:
        old, new = map(self._format, change[:2])
        return self._rolls(old, new, change.new > change.old, max(change.start, 0))


def _checked_value(value: Any) -> Amount:
    return checked("Counter.value", _amount, value)


def _amount(value: Any) -> Amount:
    """A `Decimal` is kept, so that it is written exactly."""
    if isinstance(value, Decimal):
        _NUMBER(float(value) if value.is_finite() else value)
        return value
    return _NUMBER(value)


def _rounded(between: float, old: Amount, new: Amount) -> Amount:
    """A count passes only through numbers with as many decimals as its ends have."""
    if isinstance(old, Integral) and isinstance(new, Integral):
        return round(between)
    places = max(_decimals(old), _decimals(new))
    return Decimal(f"{between:z.{places}f}") if isinstance(new, Decimal) else round(between, places)


def _decimals(value: Amount) -> int:
    if isinstance(value, Decimal):
        return min(max(-int(value.as_tuple().exponent), 0), _MOST_DECIMALS)
    return len(f"{value:.{_MOST_DECIMALS}f}".rstrip("0").partition(".")[2])


def _checked_format(format: str) -> tuple[Callable[[Amount], str], bool]:
    """What writes a value, and whether that gives it a fixed number of decimals."""
    try:
        parts = list(Formatter().parse(format))
        fields = [part[1:] for part in parts if part[1] is not None]
    except ValueError as error:
        raise StyleError(f"Counter.format: {format!r} cannot be read: {error}") from None
    if (
        len(fields) != 1
        or fields[0][0] not in ("", "0")
        or fields[0][2]
        or "{" in (spec := fields[0][1] or "")
    ):
        raise StyleError(f"Counter.format: expected one field, as in 'Score {{:,}}'; got {format!r}")
    checked("Counter.format", lambda spec: formatted(0, spec), spec)
    if not (rounding := _ROUNDING_SPEC.fullmatch(spec)):
        return format.format, False
    field = f"{{:{rounding[1]}z{rounding[2]}}}"  # "z" drops the sign of what rounds to zero
    return "".join(
        text.replace("{", "{{").replace("}", "}}") + ("" if name is None else field)
        for text, name, _, _ in parts
    ).format, spec[-1] not in "gG"


def _unpickle(
    kind: type[Counter], style: Style, value: Amount, format: str, roll: float, count: float
) -> Counter:
    return kind(style, value, format, roll, count=count)
