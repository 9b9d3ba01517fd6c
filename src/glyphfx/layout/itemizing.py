"""Splitting a text into items: runs with one set of shaping attributes, direction, script and face."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import msgspec

from glyphfx.fonts.cluster import has
from glyphfx.fonts.face import Face
from glyphfx.fonts.sprite import SpriteSource, inline_sprite
from glyphfx.fonts.stack import FontStack
from glyphfx.layout.bidi import Directions
from glyphfx.layout.runs import ResolvedRun, ShapingAttrs
from glyphfx.layout.segmentation import NEWLINE, Graphemes, LazyTranslation
from glyphfx.markup import casing
from glyphfx.markup.document import Document
from glyphfx.style.image_cache import image_cache

_BATCH = 1024
_INNER_SPACE = re.compile(". (?=.)")

LATIN = "Latn"
_BEYOND_LATIN = re.compile("[^\x00-\u02e9\u1e00-\u1eff\u2000-\u20cf]")
COMMON_SCRIPTS = ("Zyyy", "Zinh", "Zzzz")
_SHAPED_AS = {"Hira": "Hani", "Kana": "Hani"}  # Japanese is kerned across its three scripts
# Spaces, digits and punctuation take the script before them, or at the start the one after.
_SCRIPT_RUN = re.compile(r"(?=.)_*+([^_]{4})?(?:_++|\1)*+")


class Item(msgspec.Struct, gc=False):
    """The characters from `first` up to `stop`, which one call to HarfBuzz shapes."""

    first: int
    stop: int
    attrs: ShapingAttrs
    source: Face | SpriteSource
    script: str = LATIN
    rtl: bool = False
    synthetic_caps: bool = False
    """Lower case that is drawn as smaller capitals, in a face that has no small capitals of its own."""


def itemize(
    document: Document,
    graphemes: Graphemes,
    run_starts: Sequence[int],
    runs: Sequence[ResolvedRun],
    directions: Directions | None,
) -> list[Item]:
    """Items that cover the text in reading order. An empty text has one, which gives its line a height."""
    sprites, items = {}, []
    for offset, tag in document.sprites:
        attrs = runs[bisect_right(document.starts, offset) - 1].attrs
        sprites[graphemes.at(offset + 1) - 1] = inline_sprite(tag, attrs.size, attrs.stack.primary)
    for first, stop, attrs in _attrs_runs(run_starts, runs, len(graphemes.heads)):
        while first < stop:  # a long text goes a few lines at a time, which the processor's caches hold
            batch = graphemes.kinds.find(NEWLINE, first + _BATCH, stop) + 1 or stop
            for start, end, level in directions.runs(first, batch) if directions else [(first, batch, 0)]:
                items += _split(graphemes, start, end, attrs, level % 2 == 1, sprites)
            first = batch
    return items or [Item(0, 0, runs[0].attrs, runs[0].attrs.stack.primary)]


def _split(
    graphemes: Graphemes,
    first: int,
    stop: int,
    attrs: ShapingAttrs,
    rtl: bool,
    sprites: dict[int, SpriteSource],
) -> list[Item]:
    items: list[Item] = []
    for script_first, script_stop, script in script_runs(graphemes.heads, first, stop):
        for start, end, source in _sources(graphemes, script_first, script_stop, attrs.stack, sprites):
            item = Item(start, end, attrs, source, script, rtl)
            items += _fake_smallcaps(item, graphemes) if attrs.smallcaps else (item,)
    return items


def _attrs_runs(
    run_starts: Sequence[int], runs: Sequence[ResolvedRun], count: int
) -> list[tuple[int, int, ShapingAttrs]]:
    merged, first, current = [], 0, runs[0].attrs
    for number in range(1, len(runs)):
        if runs[number].attrs != current:
            merged.append((first, run_starts[number], current))
            first, current = run_starts[number], runs[number].attrs
    merged.append((first, count, current))
    return merged


def _sources(
    graphemes: Graphemes, first: int, stop: int, stack: FontStack, sprites: dict[int, SpriteSource]
) -> Iterable[tuple[int, int, Face | SpriteSource]]:
    """(first, stop, source) of each run that one face or sprite draws."""
    within = {index: sprites[index] for index in sprites.keys() & range(first, stop)} if sprites else sprites
    if not within and stack.primary_covers(graphemes.slice(first, stop)):
        return [(first, stop, stack.primary)]
    return _mixed_sources(graphemes, first, stop, stack, within)


def _mixed_sources(
    graphemes: Graphemes, first: int, stop: int, stack: FontStack, sprites: dict[int, SpriteSource]
) -> Iterator[tuple[int, int, Face | SpriteSource]]:
    clusters = list(graphemes.clusters(first, stop))
    for index in sprites:
        clusters[index - first] = ""
    sources: list[Face | SpriteSource] = [*stack.faces_for(clusters)]
    for index in sprites:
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


def _has_text_space(source: Face | SpriteSource) -> bool:
    return isinstance(source, Face) and not source.has_color and bool(source.hb.get_nominal_glyph(ord(" ")))


def _fake_smallcaps(item: Item, graphemes: Graphemes) -> Iterator[Item]:
    if isinstance(item.source, SpriteSource):
        yield item
        return
    first = item.first
    face = item.source
    for lacks, group in groupby(graphemes.heads[first : item.stop], lambda char: _lacks_smallcap(face, char)):
        stop = first + len(list(group))
        yield msgspec.structs.replace(item, first=first, stop=stop, synthetic_caps=lacks)
        first = stop


@image_cache(1024)
def _lacks_smallcap(face: Face, char: str) -> bool:
    """A font that lists small capitals may have them for only some of its alphabets."""
    capital = casing.upper(char, None)
    if not char.islower() or capital == char or not has(face, capital):
        return False
    return not face.has_feature("smcp") or face.glyphs(char, {"smcp": 1}) == face.glyphs(char)


def script_runs(heads: str, first: int, stop: int) -> list[tuple[int, int, str]]:
    """(first, stop, script) of each run in one script."""
    if heads.isascii() or not _BEYOND_LATIN.search(heads, first, stop):
        return [(first, stop, LATIN)]
    matches = _SCRIPT_RUN.finditer(heads[first:stop].translate(_SCRIPTS))
    return [(first + match.start() // 4, first + match.end() // 4, match[1] or LATIN) for match in matches]


def _script(char: str) -> str:
    """The four-letter ISO 15924 code, or four underscores for a character that scripts have in common."""
    if "\u4e00" <= char <= "\u9fff":  # most characters that are met for the first time
        return "Hani"
    from fontTools.unicodedata import script

    found: str = script(char)
    return "____" if found in COMMON_SCRIPTS else _SHAPED_AS.get(found, found)


_SCRIPTS = LazyTranslation(_script)
