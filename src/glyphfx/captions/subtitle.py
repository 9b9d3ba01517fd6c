"""One cue of a subtitle file, whatever the file's format."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple

from glyphfx.errors import MediaError, StyleError
from glyphfx.markup.syntax import escape
from glyphfx.style.color import color

Place = Literal["bottom", "middle", "top"]

MARK = "glyphfx.time"
"""The event that stands in a cue's markup wherever the time is known."""
CLOCK = r"-?\d{1,4}(?::\d{1,2}){1,2}(?:[,.:]\d{1,6})?"


class Subtitle(NamedTuple):
    start: float
    end: float
    markup: str
    place: Place
    where: str
    """The cue's place in its file, such as "line 12", for messages."""


class SubtitleBuilder:
    """A cue's markup being written. With `markup`, tags in its text take effect; without, they show."""

    def __init__(self, markup: bool) -> None:
        self.place: Place = "bottom"
        self.switches: set[str] = set()
        """Which of b, i, u and s are on."""
        self.colors: list[str | None] = []
        self.markup = markup
        self._pieces: list[str] = []

    def write(self, text: str) -> None:
        if not text:
            return
        text = text if self.markup else escape(text)
        for name in sorted(self.switches):
            text = f"<{name}>{text}</{name}>"
        fill = self.colors[-1] if self.colors else None
        self._pieces.append(f'<color="{fill}">{text}</color>' if fill else text)

    def switch(self, name: str, on: bool) -> None:
        self.switches = self.switches | {name} if on else self.switches - {name}

    def open_color(self, written: str | None) -> None:
        """A missing or invalid colour leaves the current one in force, as in a player."""
        fill = self.colors[-1] if self.colors else None
        if written:
            with suppress(StyleError):
                fill = color(f"#{written}" if re.fullmatch("[0-9a-fA-F]{6}", written) else written)
        self.colors.append(fill)

    def mark(self, time: float) -> None:
        self._pieces.append(f"<?{MARK}={time:.4f}>")

    def finish(self, start: float, end: float, where: str) -> Subtitle:
        if end < start:
            raise MediaError(f"{where}: the cue ends at {end:g} s, before it starts at {start:g} s")
        return Subtitle(start, end, "".join(self._pieces), self.place, where)


def seconds(clock: str) -> float:
    """The time in a match of `CLOCK`: 1:02:03,5 or 02:03.500 or 1:02:03:500."""
    whole, _, fraction = clock.lstrip("-").replace(",", ".").partition(".")
    parts = whole.split(":")
    if len(parts) == 4:
        fraction = parts.pop()
    time = sum(int(part) * 60**place for place, part in enumerate(reversed(parts))) + float(f"0.{fraction}")
    return float(-time if clock.startswith("-") else time)
