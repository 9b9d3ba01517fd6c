"""A style and a sample of text in, a BMFont's files out."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from glyphfx.bmfont.descriptor import WRITERS, Descriptor, Fields
from glyphfx.bmfont.kerning import kerning
from glyphfx.bmfont.letters import Letter, letter_style, letters_of
from glyphfx.bmfont.sprites import Sprite, SpriteRenderer
from glyphfx.errors import LimitError, MediaError
from glyphfx.export.animation import Progress, threaded_map
from glyphfx.export.pixels import Pixels, bleed
from glyphfx.export.shelves import GAP, Shelves
from glyphfx.export.stills import png
from glyphfx.files import PathLike, write_together
from glyphfx.layout.columns import round_px
from glyphfx.limits import BAKED_AREA, check_picture
from glyphfx.style.image import image_paths
from glyphfx.style.style import Style

_UNQUOTABLE = re.compile(r'["\x00-\x1f\ud800-\udfff]')  # the format has no escapes


class Pages:
    """Sprites packed on pages of one size, whose sides are powers of two.

    There is one page, the smallest that holds everything; or else several of the largest size.
    """

    def __init__(self, sprites: Sequence[Pixels], largest: int) -> None:
        needed = max(max(sprite.shape[:2]) for sprite in sprites) + 2 * GAP
        if needed > largest:
            raise LimitError(f"a character needs a page of {needed} px, not {largest}; raise --page-size")
        self.width = min(_power_of_two(needed), largest)
        while (shelves := Shelves(sprites, self.width, self.width)).pages > 1 and self.width < largest:
            self.width = min(2 * self.width, largest)
        self._shelves, self.places, self.count = shelves, shelves.places, shelves.pages
        self.height = min(_power_of_two(max(shelves.bottom, GAP)), self.width)

    def picture(self, number: int) -> Pixels:
        return bleed(self._shelves.picture(self.width, self.height, number))


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


class Baked(NamedTuple):
    files: list[Path]
    characters: int
    pairs: int


def bake_font(
    sample: str,
    style: Style,
    path: Path,
    *,
    split: bool,
    page_size: int,
    inputs: Sequence[PathLike],
    progress: Progress,
) -> Baked:
    """Write the descriptor and its pages. No file takes its name until all are written."""
    if not (describe := WRITERS.get(path.suffix.lower())):
        raise MediaError(f"cannot write {path}: a BMFont's name ends in {' or '.join(WRITERS)}")
    if _UNQUOTABLE.search(path.name):
        raise MediaError(f"cannot write {path}: a BMFont's name cannot hold quotes or control characters")
    check_picture(page_size, page_size)
    style = letter_style(style, sample)
    letters = letters_of(sample, style)
    BAKED_AREA.check(sum(letter.text.ink_box[2] * letter.text.ink_box[3] for letter in letters))
    renderer, rendered = SpriteRenderer(letters, style, split), []
    for letter in letters:
        rendered.append(renderer.render(letter))
        progress(len(rendered), len(letters))
    pairs = kerning(letters, sample, style.language)

    files: dict[Path, bytes] = {}
    for target, sprites in zip(
        (path, path.with_stem(f"{path.stem}_back")), zip(*rendered, strict=True), strict=False
    ):
        pages = Pages([sprite.pixels for sprite in sprites], page_size)
        digits = len(str(pages.count - 1))
        names = [f"{target.stem}_{number:0{digits}}.png" for number in range(pages.count)]
        files[target] = describe(_descriptor(target.stem, style, letters, sprites, pages, names, pairs))
        pictures = threaded_map(png, map(pages.picture, range(pages.count)))
        files.update(zip(map(target.with_name, names), pictures, strict=True))
    write_together(files.items(), [*inputs, *image_paths(style)])
    return Baked(list(files), len(letters), len(pairs))


def _descriptor(
    face: str,
    style: Style,
    letters: Sequence[Letter],
    sprites: Sequence[Sprite],
    pages: Pages,
    names: Sequence[str],
    pairs: Mapping[tuple[str, str], int],
) -> Descriptor:
    lines = [letter.text.lines[0] for letter in letters]
    above, below = max(line.baseline for line in lines), max(line.box[3] - line.baseline for line in lines)
    base, smooth = int(round_px(above)), int(not style.pixel)
    info: Fields = {
        "face": face,  # engines tell fonts apart by it
        "size": max(round(style.size), 1),
        "bold": 0,
        "italic": 0,
        "charset": "",
        "unicode": 1,
        "stretchH": 100,
        "smooth": smooth,
        "aa": 1,
        "padding": "0,0,0,0",
        "spacing": f"{GAP},{GAP}",
        "outline": 0,
    }
    common: Fields = {
        "lineHeight": int(round_px(above + below)),
        "base": base,
        "scaleW": pages.width,
        "scaleH": pages.height,
        "pages": pages.count,
        "packed": 0,
        **dict.fromkeys(("alphaChnl", "redChnl", "greenChnl", "blueChnl"), 0),  # each holds the glyph
    }
    chars: list[Fields] = [
        {
            "id": ord(letter.char),
            "x": place.x,
            "y": place.y,
            "width": sprite.pixels.shape[1],
            "height": sprite.pixels.shape[0],
            "xoffset": sprite.x,
            "yoffset": base + sprite.y,
            "xadvance": int(round_px(letter.advance)),
            "page": place.page,
            "chnl": 15,
        }
        for letter, sprite, place in zip(letters, sprites, pages.places, strict=True)
    ]
    return Descriptor(
        info,
        common,
        [{"id": number, "file": name} for number, name in enumerate(names)],
        sorted(chars, key=lambda char: char["id"]),
        [{"first": ord(a), "second": ord(b), "amount": amount} for (a, b), amount in sorted(pairs.items())],
    )
