"""A font that is a grid of cells in an image."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from glyphfx.errors import StyleError
from glyphfx.limits import BITMAP_CHARACTERS, FONT_SIZE
from glyphfx.style.image import ImageLike, image
from glyphfx.style.value import Value, each, instance, is_list, one_or_pair, optional, table, whole

_DISTANCE = whole(-FONT_SIZE.most, FONT_SIZE.most)


class BitmapFont(Value, frozen=True, tag="grid"):
    """`characters` name the cells in reading order, and a line break among them starts the next row.

    Lengths are the image's pixels, and the font's own size is the height of a cell. With `spacing`, a
    character is as wide as its ink plus that; without it, as wide as its cell.
    """

    image: ImageLike
    characters: str
    cell: int | tuple[int, int]
    spacing: int | None = None
    baseline: int | None = None
    """From the top of a cell. Without it, the baseline is the foot of the capitals."""
    gap: int | tuple[int, int] = 0
    margin: int | tuple[int, int] = 0
    kerning: Mapping[str, int] = {}

    def __post_init__(self) -> None:
        self._check(
            image=image,
            characters=_characters,
            cell=one_or_pair(whole(1, FONT_SIZE.most)),
            spacing=optional(_DISTANCE),
            baseline=optional(whole(0, FONT_SIZE.most)),
            gap=one_or_pair(whole(0)),
            margin=one_or_pair(whole(0)),
            kerning=table(_DISTANCE),
        )
        known = {*self.corners(), " "}
        for letters in self.kerning:
            if len(letters) != 2 or not known.issuperset(letters):
                raise StyleError(f"BitmapFont.kerning: {letters!r} is not two of the font's characters")

    @property
    def cell_size(self) -> tuple[int, int]:
        return pair(self.cell)

    def corners(self) -> dict[str, tuple[int, int]]:
        """The top left of each character's cell. One that is named twice has its first."""
        (width, height), (gap_x, gap_y), (left, top) = self.cell_size, pair(self.gap), pair(self.margin)
        columns = max((self.image.width - left + gap_x) // (width + gap_x), 0)
        rows = max((self.image.height - top + gap_y) // (height + gap_y), 0)
        corners: dict[str, tuple[int, int]] = {}
        lines = self.characters.split("\n")
        for row, line in enumerate(lines):
            for place, char in enumerate(line):
                down, across = divmod(place, columns) if columns and len(lines) == 1 else (row, place)
                if across >= columns or down >= rows:
                    raise StyleError(
                        f"BitmapFont: there is no cell for {char!r}, since an image of {self.image.width} by "
                        f"{self.image.height} has {columns} columns and {rows} rows of {width} by {height}"
                    )
                corners.setdefault(char, (left + across * (width + gap_x), top + down * (height + gap_y)))
        return corners


def pair(value: int | tuple[int, int]) -> tuple[int, int]:
    return value if isinstance(value, tuple) else (value, value)


def _characters(value: Any) -> str:
    text = "\n".join(each(instance(str))(value)) if is_list(value) else instance(str)(value)
    BITMAP_CHARACTERS.check(len(text))
    if not text.strip():
        raise StyleError("expected the character of each cell, but there is none")
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff")).replace("\r\n", "\n").strip("\n")
