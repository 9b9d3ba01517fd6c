"""Numbered pictures, one a frame."""

import re
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from glyphfx.errors import GlyphfxWarning
from glyphfx.export.animation import Animation
from glyphfx.export.pixels import Pixels
from glyphfx.files import PathLike, write_together

_NUMBER = re.compile(r"%0([1-9])d|%([1-9])?d(?![^\W\d_])|#{3,9}")  # "100%done" is only a name


def is_sequence(path: Path) -> bool:
    """Whether a file's name has a place for a number: %d, %04d or ####."""
    return bool(_NUMBER.search(path.name))


def numbered(pattern: Path, index: int) -> Path:
    def digits(match: re.Match[str]) -> str:
        return str(index).zfill(int(match[1] or match[2] or match[0].count("#")))

    return pattern.with_name(_NUMBER.sub(digits, pattern.name, count=1))


def write_sequence(
    pattern: Path, animation: Animation, encode: Callable[[Pixels], bytes], inputs: Sequence[PathLike] = ()
) -> None:
    """Frames are numbered from 0, and no file appears until all are written."""
    pictures = enumerate(animation.map(encode))
    write_together(((numbered(pattern, index), data) for index, data in pictures), inputs)
    if (stale := numbered(pattern, animation.count)).exists():
        message = (
            f"{stale} is left from an earlier, longer sequence, and players will take it for part of this"
        )
        warnings.warn(message, GlyphfxWarning, stacklevel=4)
