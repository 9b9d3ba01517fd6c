"""Everything glyphfx raises or warns about."""

from collections.abc import Iterable


class GlyphfxError(Exception):
    """The base of every error that glyphfx raises for bad input."""


class MarkupError(GlyphfxError):
    """A fault in a markup string. `position` counts code points from 0; `line` and `column` from 1."""

    def __init__(self, reason: str, markup: str, position: int) -> None:
        super().__init__(reason, markup, position)
        self.reason = reason
        self.position = position
        self.line = markup.count("\n", 0, position) + 1
        self.column = position - markup.rfind("\n", 0, position)

    def __str__(self) -> str:
        return f"{self.reason} (line {self.line}, column {self.column})"


class StyleError(GlyphfxError):
    """A bad value in a style, a style file or a drawing call."""


class FontError(GlyphfxError):
    """A font that is missing, damaged or not a font."""


class LimitError(GlyphfxError):
    """Input past one of the limits in `glyphfx.limits`."""


class MediaError(GlyphfxError):
    """A picture, video, subtitle file or drawing target that cannot be read or written."""


class StateError(GlyphfxError):
    """A typewriter's saved state that is damaged, or is for another text."""


class GlyphfxWarning(UserWarning):
    """Something was drawn, but probably not as its author meant."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of an error message that offers the nearest known word, or nothing."""
    from difflib import get_close_matches

    nearest = get_close_matches(word, list(known), n=1)
    return f"; did you mean {nearest[0]!r}?" if nearest else ""
