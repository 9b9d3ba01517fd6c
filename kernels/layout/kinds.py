"""What each kind of character does in a line."""

from glyphfx.native.records.layout import INK, INVISIBLE, NO_BREAK, SOFT_HYPHEN, SPACE, Typesetting
from kernels.language.functions import inline, routine


@inline
def has_width(kind: int) -> bool:
    return kind == SPACE or not hangs(kind)


@inline
def hangs(kind: int) -> bool:
    """At the end of a line, it takes no room."""
    return kind != INK and kind != NO_BREAK


@inline
def parts_words(kind: int) -> bool:
    return kind != INK and kind != SOFT_HYPHEN and kind != INVISIBLE


@routine
def find_kind(text: Typesetting, kind: int, first: int, stop: int) -> int:
    """The first character of a kind, or `stop`."""
    while first < stop and text.char_kinds[first] != kind:
        first += 1
    return first
