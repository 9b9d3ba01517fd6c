"""A style's fonts in order, and the face that each character is drawn with."""

import os
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, filterfalse
from typing import NamedTuple

import uharfbuzz as hb

from glyphfx.errors import FontError, GlyphfxWarning, LimitError
from glyphfx.fonts.cluster import has, is_joined, presentation, visible
from glyphfx.fonts.entry import Entry
from glyphfx.fonts.face import Face
from glyphfx.fonts.fallback import Fallbacks, is_serif
from glyphfx.fonts.family import FontQuery, nearest_first, open_face
from glyphfx.fonts.file import Stamp, stamp
from glyphfx.fonts.find import ResolvedFont, files_named, find
from glyphfx.fonts.installed import BUNDLED, FOLDERS_VARIABLE
from glyphfx.fonts.metrics import Metrics, fallback_metrics, scaled
from glyphfx.style.bitmap_font import BitmapFont
from glyphfx.style.files import is_font_path
from glyphfx.style.image import images_in
from glyphfx.style.image_cache import count_image, image_cache
from glyphfx.style.style import Font

MOST_CLUSTERS = 50_000
_SAME_SIZE = 1.15  # text fonts differ by less, and are made to be mixed as they are


_State = tuple[str | None, tuple[tuple[str, Stamp | None], ...]]
"""The setting of the font folders, and each file that a style gives by path, with its stamp."""


class Fit(NamedTuple):
    """How a face stands beside the primary one."""

    scale: float
    metrics: Metrics
    """The heights of a line that has the face in it."""


class FontStack:
    """Made and cached by `font_stack()`."""

    def __init__(
        self,
        fonts: tuple[Font, ...],
        asked: FontQuery,
        system_fonts: bool,
        language: str | None,
        state: _State,
    ) -> None:
        self._folders, self._stamps = state
        found = [find(font) for font in fonts]
        faces = (face for font in found for face in _open(font, found, asked))
        self.faces = tuple(dict.fromkeys(faces))
        self.primary = self.faces[0]
        _check_axes(asked.axes, self.faces)
        self._query = found[0].styled(asked)._replace(axes=asked.axes, width=100)
        if not asked.synthetic_bold:  # a fallback is no bolder than the primary face could be
            drawn = self.primary.hb.get_style_value(hb.StyleTag.WEIGHT)
            self._query = self._query._replace(weight=min(self._query.weight, drawn))
        self._installed = (
            Fallbacks(self._query, language, is_serif(found[0].entry.family)) if system_fonts else None
        )
        self._chosen: dict[str, Face] = {}
        self._fallbacks: dict[Entry, Face | None] = {}
        self._fits = {self.primary: Fit(1, self.primary.metrics)}
        self._in_primary: set[str] = set()
        self._reported: set[str] = set()

    def is_current(self) -> bool:
        """Whether `font_stack()` would still find the same fonts."""
        for path, known in self._stamps:
            if stamp(path) != known:
                return False
        return os.environ.get(FOLDERS_VARIABLE) == self._folders

    def primary_covers(self, text: str) -> bool:
        """True only if every cluster of the text goes to the primary face."""
        if self._in_primary.issuperset(text):
            return True
        for char in filterfalse(self._in_primary.__contains__, text):
            if presentation(char) != "plain" or not has(self.primary, visible(char)):
                return False
            self._in_primary.add(char)
        return True

    def face_for(self, cluster: str) -> Face:
        """The face for one grapheme cluster. Warns, once, of a character that no font has."""
        face = self._chosen.get(cluster)
        if face is None:
            if len(self._chosen) >= MOST_CLUSTERS:
                self._chosen.clear()
            face = self._chosen[cluster] = self._choose(cluster)
        return face

    def faces_for(self, clusters: Sequence[str]) -> list[Face]:
        try:
            return list(map(self._chosen.__getitem__, clusters))
        except KeyError:
            return list(map(self.face_for, clusters))

    def preload(self, characters: str) -> None:
        """Opens the fonts that they fall back to. One that no font has is no fault until it is drawn."""
        for char in visible(characters):
            if face := next(self._candidates(char, char), None):
                self.fit(face)
                face.preload()

    def fit(self, face: Face) -> Fit:
        if face not in self._fits:
            scale = _matching_scale(self.primary, face)
            # Cursive attachment, as in Nastaliq, piles letters higher than any one of them is.
            metrics = (
                scaled(face.metrics, scale)
                if face.has_feature("curs")
                else fallback_metrics(self.primary.metrics, face.hb, face.metrics, scale)
            )
            self._fits[face] = Fit(scale, metrics)
        return self._fits[face]

    def _choose(self, cluster: str) -> Face:
        text = visible(cluster)
        if not text:
            return self.primary
        faces = self._candidates(cluster, text)
        face = next(faces, None)
        if face and len(text) > 1 and presentation(cluster) in ("emoji", "color"):
            return next((each for each in chain([face], faces) if is_joined(cluster, each)), face)
        if face is None:  # keep the base readable, and draw boxes for the rest
            face = next(self._candidates(cluster, text[0]), self.primary)
            self._report([char for char in text if not has(face, char)])
        return face

    def _candidates(self, cluster: str, text: str) -> Iterator[Face]:
        """The faces that have all of `text`, best first. Installed ones are opened only when reached."""
        wanted = presentation(cluster)
        color = wanted in ("emoji", "color")
        own = [face for face in self.faces if has(face, text)]
        suited = [face for face in own if wanted == "plain" or face.has_color == color]
        if wanted == "emoji":  # a font that the user chose may draw emoji its own way
            suited += [face for face in own if not face.has_color and face.path.parent != BUNDLED]
        yield from suited
        if self._installed:
            for entry in self._installed.candidates(text, color):
                if entry.has_color != color:
                    yield from own
                if face := self._fallback(entry, text):
                    yield face
        yield from own

    def _fallback(self, entry: Entry, text: str) -> Face | None:
        """An installed font's face. Nobody asked for it, so one that cannot be drawn just gives None."""
        if entry not in self._fallbacks:
            face = None
            with suppress(FontError, LimitError):
                face = open_face(entry, self._query)
            self._fallbacks[entry] = face
        face = self._fallbacks[entry]
        return face if face and has(face, text) else None

    def _report(self, missing: list[str]) -> None:
        where = "the style's fonts or the installed ones" if self._installed else "the style's fonts"
        for char in missing:
            if char not in self._reported:
                name = f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()
                warnings.warn(f"no glyph for {name} in {where}: drawing a box", GlyphfxWarning, stacklevel=1)
                self._reported.add(char)


def font_stack(
    fonts: tuple[Font, ...],
    weight: float,
    italic: bool,
    axes: Mapping[str, float],
    system_fonts: bool,
    language: str | None,
    synthetic_bold: bool = True,
    slant: float = 0,
    stretch: float = 1,
) -> FontStack:
    """A stack, cached for as long as the files that `fonts` gives by path stay the same."""
    paths = [path for font in fonts if is_font_path(font) for path in files_named(font)]
    state = os.environ.get(FOLDERS_VARIABLE), tuple([(path, stamp(path)) for path in paths])
    make = _stack_with_images if BitmapFont in map(type, fonts) else _stack
    asked = weight, italic, tuple(axes.items()), synthetic_bold, slant, stretch
    return make(fonts, system_fonts, language, state, *asked)


def _new_stack(
    fonts: tuple[Font, ...],
    system_fonts: bool,
    language: str | None,
    state: _State,
    weight: float,
    italic: bool,
    axes: tuple[tuple[str, float], ...],
    synthetic_bold: bool,
    slant: float,
    stretch: float,
) -> FontStack:
    for image in images_in(fonts):
        count_image(image)
    settings = {tag.rstrip(): value for tag, value in axes}  # a short tag is padded with spaces in a font
    asked = FontQuery(weight, italic, settings, synthetic_bold=synthetic_bold, slant=slant, stretch=stretch)
    return FontStack(fonts, asked, system_fonts, language, state)


# They are kept apart, so that a stream of images does not have large fonts read again.
_stack, _stack_with_images = lru_cache(128)(_new_stack), image_cache(128)(_new_stack)


def _open(font: ResolvedFont, listed: list[ResolvedFont], asked: FontQuery) -> Iterator[Face]:
    """The family's best member, and behind it the one that was named, which may have more characters."""
    query = font.styled(asked)
    if (query.weight, query.italic) != (font.query.weight, font.query.italic):
        relatives = [other.entry for other in listed if other.entry.family == font.entry.family]
        best = nearest_first([font.entry, *relatives, *font.members()], query)[0]
        yield open_face(best, query)
    yield open_face(font.entry, query)


def _check_axes(axes: Mapping[str, float], faces: tuple[Face, ...]) -> None:
    known = list(dict.fromkeys(axis.tag.rstrip() for face in faces for axis in face.hb.face.axis_infos))
    for tag in axes:
        if tag not in known:
            hint = f"their axes are {', '.join(known)}" if known else "none of them is variable"
            message = f"none of the style's fonts has the axis {tag!r}: {hint}"
            warnings.warn(message, GlyphfxWarning, stacklevel=1)


def _matching_scale(primary: Face, other: Face) -> float:
    """Fonts fill their em differently: a pixel font's capitals may be half as tall as a text font's."""
    ratio = primary.capital_size / other.capital_size
    if other.grid_step:  # its pixels stay whole
        return max(round(ratio), 1)
    return 1 if 1 / _SAME_SIZE <= ratio <= _SAME_SIZE else min(max(ratio, 1 / 4), 2)
