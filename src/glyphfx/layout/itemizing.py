"""Splitting a text into items: runs with one set of shaping attributes, direction, script and face."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from glyphfx.errors import MarkupError
from glyphfx.fonts.cluster import has
from glyphfx.fonts.face import Face
from glyphfx.fonts.installed import is_family
from glyphfx.fonts.metrics import Metrics
from glyphfx.fonts.sprite import Sprite
from glyphfx.fonts.stack import FontStack, font_stack
from glyphfx.layout.bidi import Directions
from glyphfx.layout.segmentation import NEWLINE, Graphemes, LazyTranslation
from glyphfx.limits import SPACING
from glyphfx.markup import casing
from glyphfx.markup.document import Document, Format
from glyphfx.style.image import Image
from glyphfx.style.image_cache import count_image, image_cache
from glyphfx.style.style import Style
from glyphfx.style.units import pixels

Features = tuple[tuple[str, int], ...]

SMALL_CAPITAL = 0.76
_BATCH = 1024
_INNER_SPACE = re.compile(". (?=.)")

LATIN = "Latn"
_BEYOND_LATIN = re.compile("[^\x00-\u02e9\u1e00-\u1eff\u2000-\u20cf]")
COMMON_SCRIPTS = ("Zyyy", "Zinh", "Zzzz")
_SHAPED_AS = {"Hira": "Hani", "Kana": "Hani"}  # Japanese is kerned across its three scripts
# Spaces, digits and punctuation take the script before them, or at the start the one after.
_SCRIPT_RUN = re.compile(r"(?=.)_*+([^_]{4})?(?:_++|\1)*+")


class ShapingAttrs(NamedTuple):
    """The part of a `Format` that decides glyphs and their places. Text is shaped across any other change."""

    stack: FontStack
    features: Features
    size: float
    spacing: float
    pitch: float
    rise: float
    lift: float
    smallcaps: bool


def shaping_attrs(document: Document, style: Style, language: str | None) -> list[ShapingAttrs]:
    """The attributes of each run."""
    for fault in unknown_fonts(document) if document.families else ():
        raise fault
    found = []
    stacks: dict[object, tuple[FontStack, Features]] = {}
    for run in document.formats:
        key = run.fonts, run.weight, run.italic, run.synthetic_bold, id(run.look)
        stack, features = stacks.get(key) or stacks.setdefault(key, _fonts(run, style, language))
        spacing = run.spacing + pixels(run.look.letter_spacing, run.size)
        SPACING.check(max(abs(spacing), run.size * style.line_height))
        smallcaps = run.case == "smallcaps"
        found.append(
            ShapingAttrs(stack, features, run.size, spacing, run.pitch, run.rise, run.lift, smallcaps)
        )
    return found


def unknown_fonts(document: Document) -> Iterator[MarkupError]:
    """A fault for each `<font>` that names nothing. The parser cannot tell, since it knows no fonts."""
    for name, position in document.families:
        if not is_family(name):
            reason = f"<font>: {name!r} is neither one of the style's fonts nor an installed family"
            yield MarkupError(reason, document.markup, position)


@image_cache(256)
def _sprite(image: Image) -> Sprite:
    count_image(image)
    return Sprite(image)


def _fonts(run: Format, style: Style, language: str | None) -> tuple[FontStack, Features]:
    axes, features = style.axes, style.features
    if run.look is not style:
        axes, features = {**axes, **run.look.axes}, {**features, **run.look.features}
    fonts = tuple(dict.fromkeys(run.fonts + style.fonts)) if run.fonts else style.fonts
    stack = font_stack(fonts, run.weight, run.italic, axes, style.system_fonts, language, run.synthetic_bold)
    return stack, tuple(features.items())


class Item(NamedTuple):
    """The characters from `first` up to `stop`, which one call to HarfBuzz shapes."""

    first: int
    stop: int
    attrs: ShapingAttrs
    source: Face | Sprite
    metrics: Metrics
    script: str = LATIN
    rtl: bool = False
    scale: float = 1.0
    """The size of its glyphs, as a share of the run's."""
    synthetic_caps: bool = False
    """Lower case that is drawn as smaller capitals, in a face that has no small capitals of its own."""


def itemize(
    document: Document,
    graphemes: Graphemes,
    run_starts: Sequence[int],
    run_attrs: Sequence[ShapingAttrs],
    directions: Directions | None,
) -> list[Item]:
    """Items that cover the text in reading order. An empty text has one, which gives its line a height."""
    sprites = {graphemes.at(offset + 1) - 1: _sprite(image) for offset, image in document.sprites}
    items: list[Item] = []
    for first, stop, attrs in _attrs_runs(run_starts, run_attrs, len(graphemes.heads)):
        while first < stop:  # a long text goes a few lines at a time, which the processor's caches hold
            batch = graphemes.kinds.find(NEWLINE, first + _BATCH, stop) + 1 or stop
            for start, end, level in directions.runs(first, batch) if directions else [(first, batch, 0)]:
                items += _split(graphemes, start, end, attrs, level % 2 == 1, sprites)
            first = batch
    primary = run_attrs[0].stack.primary
    return items or [Item(0, 0, run_attrs[0], primary, primary.metrics)]


def _split(
    graphemes: Graphemes, first: int, stop: int, attrs: ShapingAttrs, rtl: bool, sprites: dict[int, Sprite]
) -> Iterator[Item]:
    for script_first, script_stop, script in script_runs(graphemes.heads, first, stop):
        for start, end, source in _sources(graphemes, script_first, script_stop, attrs.stack, sprites):
            scale, metrics = attrs.stack.fit(source if isinstance(source, Face) else attrs.stack.primary)
            item = Item(start, end, attrs, source, metrics, script, rtl, scale)
            yield from _fake_smallcaps(item, graphemes) if attrs.smallcaps else (item,)


def _attrs_runs(
    run_starts: Sequence[int], run_attrs: Sequence[ShapingAttrs], count: int
) -> Iterator[tuple[int, int, ShapingAttrs]]:
    first, current = 0, run_attrs[0]
    for start, attrs in zip(run_starts, run_attrs, strict=True):
        if attrs != current:
            if start > first:
                yield first, start, current
            first, current = start, attrs
    if count > first:
        yield first, count, current


def _sources(
    graphemes: Graphemes, first: int, stop: int, stack: FontStack, sprites: dict[int, Sprite]
) -> Iterator[tuple[int, int, Face | Sprite]]:
    """(first, stop, source) of each run that one face or sprite draws."""
    with_sprite = [index for index in range(first, stop) if index in sprites] if sprites else ()
    if not with_sprite and stack.primary_covers(graphemes.slice(first, stop)):
        yield first, stop, stack.primary
        return
    clusters = list(graphemes.clusters(first, stop))
    for index in with_sprite:
        clusters[index - first] = ""
    sources: list[Face | Sprite] = list(map(stack.face_for, clusters))
    for index in with_sprite:
        sources[index - first] = sprites[index]
    for match in _INNER_SPACE.finditer(graphemes.heads, first, stop):
        at = match.end() - first
        before = sources[at - 2]
        if before is sources[at] and before is not sources[at - 1] and _has_text_space(before):
            sources[at - 1] = before  # a phrase in a fallback font keeps that font's spaces
    for source, group in groupby(sources):
        stop = first + len(list(group))
        yield first, stop, source
        first = stop


def _has_text_space(source: Face | Sprite) -> bool:
    return isinstance(source, Face) and not source.has_color and bool(source.hb.get_nominal_glyph(ord(" ")))


def _fake_smallcaps(item: Item, graphemes: Graphemes) -> Iterator[Item]:
    if isinstance(item.source, Sprite):
        yield item
        return
    first = item.first
    face = item.source
    for lacks, group in groupby(graphemes.heads[first : item.stop], lambda char: _lacks_smallcap(face, char)):
        stop = first + len(list(group))
        scale = item.scale * (SMALL_CAPITAL if lacks else 1)
        yield item._replace(first=first, stop=stop, scale=scale, synthetic_caps=lacks)
        first = stop


@lru_cache(maxsize=1024)
def _lacks_smallcap(face: Face, char: str) -> bool:
    """A font that lists small capitals may have them for only some of its alphabets."""
    capital = casing.upper(char, None)
    if not char.islower() or capital == char or not has(face, capital):
        return False
    return not face.has_feature("smcp") or face.glyphs(char, {"smcp": 1}) == face.glyphs(char)


def script_runs(heads: str, first: int, stop: int) -> Iterator[tuple[int, int, str]]:
    """(first, stop, script) of each run in one script."""
    if heads.isascii() or not _BEYOND_LATIN.search(heads, first, stop):
        yield first, stop, LATIN
        return
    for match in _SCRIPT_RUN.finditer(heads[first:stop].translate(_SCRIPTS)):
        yield first + match.start() // 4, first + match.end() // 4, match[1] or LATIN


def _script(char: str) -> str:
    """The four-letter ISO 15924 code, or four underscores for a character that scripts have in common."""
    from fontTools.unicodedata import script

    found: str = script(char)
    return "____" if found in COMMON_SCRIPTS else _SHAPED_AS.get(found, found)


_SCRIPTS = LazyTranslation(_script)
