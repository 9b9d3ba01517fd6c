"""A window on a growing list of messages, for chat and backlogs."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Mapping
from copy import copy
from datetime import date, time
from itertools import accumulate
from numbers import Number, Real
from pathlib import Path
from typing import Any, NamedTuple, Self

from glyphfx.animation.playback import hold
from glyphfx.animation.schedule import snap
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.errors import StyleError
from glyphfx.files import PathLike
from glyphfx.geometry import Anchors, Box, PixelBox, Point, pixels_under
from glyphfx.layout.hits import check_point, lines_of
from glyphfx.limits import BOX_SIDE
from glyphfx.renderable import Renderable
from glyphfx.style.image import image_paths
from glyphfx.style.style import Style, as_style
from glyphfx.style.value import checked, number, positive, whole
from glyphfx.text import Text
from glyphfx.times import SLACK

_BREAKS = re.compile("\r\n|[\t\n\v\f\r\x85\u2028\u2029]")
_OVERHANG = 2  # em by which a message's layers and motion may pass its box
_SPARE_TEXTS = 64  # layouts that are kept besides those in view
_OF_THE_LOG = "width", "height", "overflow", "page", "valign", "writing", "path", "path_offset"
_AMOUNT = number(0)


class _Message(NamedTuple):
    """Enough to lay it out again. A layout is far larger, so only those near the view are kept."""

    markup: str
    style: Style
    options: dict[str, Any]
    added: float
    still: bool
    top: float
    """From the top of the first message that the log ever had."""
    bottom: float


class _Shown(NamedTuple):
    """One page of a message."""

    text: Text
    place: Point
    """In the log's layout box."""
    message: _Message
    age: float | None


class TextLog(Renderable):
    """Messages one below another, of which it keeps the last `limit`. Its cost does not grow with them.

    Drawn with no time, it is at its own; with one, it is as it was then. In vertical writing the
    messages go from right to left, and tops and bottoms count that way.
    """

    _messages: dict[int, _Message]
    _serials: range
    """The keys of `_messages`, in order."""
    _texts: dict[int, Text]
    """From the one that was used longest ago."""
    _scroll: float
    _length: float | None = None
    """Of an export."""

    def __init__(
        self, style: Style | PathLike, width: float, height: float, limit: int = 10_000, *, gap: float = 0
    ) -> None:
        self.style = as_style(style)
        size = checked("TextLog.width", positive, width), checked("TextLog.height", positive, height)
        BOX_SIDE.check(max(size))
        self.limit: int = checked("TextLog.limit", whole(1), limit)
        self.gap = checked("TextLog.gap", number(0, BOX_SIDE.most), gap)
        self._anchors, self._margin = Anchors(size, (0, size[1])), math.ceil(_OVERHANG * self.style.size)
        self._message_style = _for_messages(self.style)
        self._elapsed, self._extent = 0.0, size[not self.style.vertical]
        self.clear()

    def add(
        self, markup: str, values: Mapping[str, object] | None = None, *, still: bool = False, **options: Any
    ) -> Text:
        """Add a message, whose clock starts now unless it is `still`. Other keywords are as for `Text`."""
        for name in options.keys() & _OF_THE_LOG:
            raise StyleError(f"TextLog.add: a message cannot have its own {name}")
        if isinstance(values, Mapping):
            values = {name: _on_one_line(value) for name, value in values.items()}
        style = self._message_style
        if "style" in options:
            style = _for_messages(as_style(options.pop("style"))).replace(writing=style.writing)
        options["height" if style.vertical else "width"] = self.size[style.vertical]
        text = Text(markup, style, values=values, **options)
        serials = self._serials
        end = self._messages[serials[-1]].bottom if serials else 0.0
        top = end + self.gap if serials else 0.0
        bottom = top + _page_tops(text)[-1]
        self._messages[serials.stop] = _Message(
            markup, text.style, text.options, self.time, still, top, bottom
        )
        self._serials = range(max(serials.start, serials.stop + 1 - self.limit), serials.stop + 1)
        for dropped in range(serials.start, self._serials.start):
            del self._messages[dropped]
        self._keep(serials.stop, text)
        if self._scroll:
            self.scroll += bottom - end
        return text

    def clear(self) -> None:
        """Drop every message. The clock runs on."""
        self._messages, self._serials, self._texts = {}, range(0), {}
        self._scroll, self._most_in_view = 0.0, 0

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass."""
        self._elapsed += checked("TextLog.update", _AMOUNT, dt)

    @property
    def time(self) -> float:
        return snap(self._elapsed)

    @property
    def count(self) -> int:
        """How many messages it has."""
        return len(self._serials)

    @property
    def scroll(self) -> float:
        """Pixels back from the end, up to `max_scroll`. At 0 it follows new messages; else the view stays."""
        return self._scroll

    @scroll.setter
    def scroll(self, scroll: float) -> None:
        if not isinstance(scroll, Real) or scroll != scroll:
            raise StyleError(f"TextLog.scroll: expected a number, got {scroll!r}")
        self._scroll = float(max(min(scroll, self.max_scroll), 0))

    @property
    def max_scroll(self) -> float:
        """How much higher its messages are than its box."""
        if not (serials := self._serials):
            return 0.0
        return max(self._messages[serials[-1]].bottom - self._messages[serials[0]].top - self._extent, 0.0)

    def link_at(self, x: float, y: float) -> str | None:
        """The value of the `<link>` at a point of the layout box, if that character is showing."""
        check_point(x, y)
        inside = 0 <= (x if self.style.vertical else y) < self._extent
        for text, (left, top), _, age in self._showing(None) if inside else ():
            if (link := text.link_at(x - left, y - top)) is not None:
                return link if text.pose(age).opacity[text.char_at(x - left, y - top)] > 0 else None
        return None

    @property
    def anchors(self) -> Anchors:
        return self._anchors

    @property
    def ink_box(self) -> PixelBox:
        x, y, width, height = self._window
        return pixels_under((x, y, x + width, y + height))

    @property
    def moves(self) -> bool:
        return True

    @property
    def duration(self) -> float:
        """Seconds until the last message has been added, and those in view have come to rest."""
        if self._length is not None:
            return self._length
        ends = [
            shown.message.added + shown.text.duration * (not shown.message.still)
            for shown in self._showing(None)
        ]
        return max([*ends, *(self._messages[serial].added for serial in self._serials[-1:])], default=0.0)

    def frame_key(self, t: float) -> Hashable:
        return tuple(
            [
                (place, message.top, age is not None and text.frame_key(age))
                for text, place, message, age in self._showing(t)
            ]
        )

    def playback(self) -> Self:
        played = copy(self)
        played._length = self.duration + hold(0, 0)
        return played

    def input_files(self) -> Iterator[Path]:
        yield from image_paths(self.style)
        yield from (path for shown in self._showing(None) for path in shown.text.input_files())

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        recording.push_box(self._window, (0, 0, 0, 0), 0, placement)
        try:
            for text, place, _, age in self._showing(t):
                text.record(recording, placement.nested(place, 1), age)
        finally:
            recording.pop_clip()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_messages": {**self._messages}, "_texts": {}}

    @property
    def _window(self) -> Box:
        """What shows: its box, and a margin at the ends of the lines."""
        (width, height), margin = self.size, self._margin
        return (
            (0, -margin, width, height + 2 * margin)
            if self.style.vertical
            else (-margin, 0, width + 2 * margin, height)
        )

    def _showing(self, t: float | None) -> list[_Shown]:
        """What lies in the box, or near enough to reach into it."""
        messages, serials, height = self._messages, self._serials, self._extent
        if t is not None:
            serials = serials[: bisect_right(serials, t + SLACK, key=lambda serial: messages[serial].added)]
        if not serials:
            return []
        start, end = messages[serials[0]].top, messages[serials[-1]].bottom
        now = self.time if t is None else t
        if (room := height - (end - start)) > 0:
            view = start - room * {"top": 0, "middle": 0.5, "bottom": 1}[self.style.valign]
        else:
            view = max(end - height - self._scroll, start)
        first = bisect_right(serials, view - self._margin, key=lambda serial: messages[serial].bottom)
        stop = bisect_left(serials, view + height + self._margin, key=lambda serial: messages[serial].top)
        self._most_in_view, shown = max(self._most_in_view, stop - first), []
        for serial in serials[first:stop]:
            message = messages[serial]
            text = self._texts.pop(serial, None) or Text(message.markup, message.style, **message.options)
            self._keep(serial, text)
            age = None if message.still else max(now - message.added, 0.0)
            for page, top in enumerate(_page_tops(text)[:-1]):
                y = message.top + top - round(view)  # whole pixels keep the baselines sharp
                place = (height - y - text.size[0], 0) if self.style.vertical else (0, y)
                shown.append(_Shown(text.page(page) if text.page_count > 1 else text, place, message, age))
        return shown

    def _keep(self, serial: int, text: Text) -> None:
        self._texts[serial] = text
        if len(self._texts) > self._most_in_view + _SPARE_TEXTS:
            del self._texts[next(iter(self._texts))]


def _for_messages(style: Style) -> Style:
    """Wrapped lines hang, so that words which are padded until they wrap cannot pass for a message."""
    hangs = style.hanging_indent is None and style.align != "center"
    return style.replace(valign="top", hanging_indent="1em" if hangs else style.hanging_indent)


def _page_tops(text: Text) -> list[float]:
    """Where each page starts when they lie one below another, and then where the last ends."""
    if text.page_count == 1:
        return [0, math.ceil(text.size[not text.style.vertical])]
    pages = [lines_of(text.animation.layout, page) for page in range(text.page_count)]
    if text.style.vertical:
        heights = [math.ceil(text.size[0] - min(line.box[0] for line in lines)) for lines in pages]
    else:
        heights = [math.ceil(max(line.box[1] + line.box[3] for line in lines)) for lines in pages]
    return list(accumulate(heights, initial=0))


def _on_one_line(value: object) -> object:
    """What cannot change is kept as it is, for `<var>` to format."""
    return value if isinstance(value, Number | date | time) else _BREAKS.sub(" ", str(value))
