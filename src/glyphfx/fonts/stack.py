"""A style's fonts in order, and the face that each character is drawn with."""

import os
import unicodedata
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from glyphfx.errors import FontError, GlyphfxWarning, LimitError
from glyphfx.fonts import fallback
from glyphfx.fonts.cluster import is_covered, is_joined, presentation, visible
from glyphfx.fonts.entry import Entry
from glyphfx.fonts.face import Face
from glyphfx.fonts.family import nearest_first, open_face
from glyphfx.fonts.file import stamp
from glyphfx.fonts.find import ResolvedFont, find, split_member
from glyphfx.fonts.installed import BUNDLED, FOLDERS_VARIABLE
from glyphfx.fonts.metrics import Metrics, fallback_metrics
from glyphfx.style.files import is_font_path

MOST_CLUSTERS = 50_000


class FontStack:
    """Made and cached by `font_stack()`."""

    def __init__(
        self,
        fonts: tuple[str, ...],
        weight: float,
        italic: bool,
        axes: Mapping[str, float],
        system_fonts: bool,
        language: str | None,
    ) -> None:
        found = [find(font) for font in fonts]
        faces = (face for font in found for face in _open(font, found, weight, italic, axes))
        self.faces = tuple(dict.fromkeys(faces))
        self.primary = self.faces[0]
        self._query = found[0].styled(weight, italic, axes)._replace(axes=axes, width=100)
        self._serif = fallback.is_serif(found[0].entry.family)
        self._system_fonts, self._language = system_fonts, language
        self._chosen: dict[str, Face] = {}
        self._fallbacks: dict[Entry, Face | None] = {}
        self._metrics = {self.primary: self.primary.metrics}
        self._in_primary: set[str] = set()
        self._reported: set[str] = set()

    def primary_covers(self, text: str) -> bool:
        """True only if every cluster of the text goes to the primary face."""
        if self._in_primary.issuperset(text):
            return True
        for char in set(text) - self._in_primary:
            if presentation(char) != "plain" or not _has(self.primary, visible(char)):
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

    def metrics_of(self, face: Face) -> Metrics:
        """The heights of a line that has one of this stack's faces in it."""
        if face not in self._metrics:
            # Cursive attachment, as in Nastaliq, piles letters higher than any one of them is.
            self._metrics[face] = (
                face.metrics
                if face.has_feature("curs")
                else fallback_metrics(self.primary.metrics, face.hb, face.metrics)
            )
        return self._metrics[face]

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
            self._report([char for char in text if not _has(face, char)])
        return face

    def _candidates(self, cluster: str, text: str) -> Iterator[Face]:
        """The faces that have all of `text`, best first. Installed ones are opened only when reached."""
        wanted = presentation(cluster)
        color = wanted in ("emoji", "color")
        own = [face for face in self.faces if _has(face, text)]
        suited = [face for face in own if wanted == "plain" or face.has_color == color]
        if wanted == "emoji":  # a font that the user chose may draw emoji its own way
            suited += [face for face in own if not face.has_color and face.path.parent != BUNDLED]
        yield from suited
        if self._system_fonts:
            for entry in fallback.candidates(text, self._query, self._language, color, self._serif):
                if entry.has_color != color:
                    yield from own
                if face := self._fallback(entry):
                    yield face
        yield from own

    def _fallback(self, entry: Entry) -> Face | None:
        """An installed font's face. Nobody asked for it, so one that cannot be drawn just gives None."""
        if entry not in self._fallbacks:
            face = None
            with suppress(FontError, LimitError):
                face = open_face(entry, self._query)
            self._fallbacks[entry] = face
        return self._fallbacks[entry]

    def _report(self, missing: list[str]) -> None:
        where = "the style's fonts or the installed ones" if self._system_fonts else "the style's fonts"
        for char in missing:
            if char not in self._reported:
                name = f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()
                warnings.warn(f"no glyph for {name} in {where}: drawing a box", GlyphfxWarning, stacklevel=1)
                self._reported.add(char)


def font_stack(
    fonts: tuple[str, ...],
    weight: float,
    italic: bool,
    axes: Mapping[str, float],
    system_fonts: bool,
    language: str | None,
) -> FontStack:
    """A stack, cached for as long as the files that `fonts` gives by path stay the same."""
    state = (
        os.environ.get(FOLDERS_VARIABLE),
        *[stamp(split_member(font)[0]) for font in fonts if is_font_path(font)],
    )
    return _stack(fonts, weight, italic, tuple(axes.items()), system_fonts, language, state)


@lru_cache(128)
def _stack(
    fonts: tuple[str, ...],
    weight: float,
    italic: bool,
    axes: tuple[tuple[str, float], ...],
    system_fonts: bool,
    language: str | None,
    state: object,
) -> FontStack:
    return FontStack(fonts, weight, italic, dict(axes), system_fonts, language)


def _open(
    font: ResolvedFont, listed: list[ResolvedFont], weight: float, italic: bool, axes: Mapping[str, float]
) -> Iterator[Face]:
    """The family's best member, and behind it the one that was named, which may have more characters."""
    query = font.styled(weight, italic, axes)
    if (query.weight, query.italic) != (font.query.weight, font.query.italic):
        relatives = [other.entry for other in listed if other.entry.family == font.entry.family]
        best = nearest_first([font.entry, *relatives, *font.members()], query)[0]
        yield open_face(best, query)
    yield open_face(font.entry, query)


def _has(face: Face, text: str) -> bool:
    return is_covered(text, face.hb.get_nominal_glyph)
