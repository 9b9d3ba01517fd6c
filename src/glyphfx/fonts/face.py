"""One font at one setting of its axes: what text is shaped with, and where its shapes come from."""

import math
import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any
from weakref import WeakValueDictionary

import uharfbuzz as hb

from glyphfx.digest import digest
from glyphfx.errors import FontError, GlyphfxWarning
from glyphfx.fonts import color, emboldening, outline
from glyphfx.fonts.file import FontFile, damaged
from glyphfx.fonts.flattening import bounds
from glyphfx.fonts.metrics import capital_size, central_baseline, read_metrics
from glyphfx.fonts.pen import read_curves
from glyphfx.fonts.source import Bitmap, Contours
from glyphfx.lazy import lazy
from glyphfx.limits import GLYPH_REACH

Ink = tuple[float, float, float, float, int]
"""Left, top, right and bottom in em, and a `Glyph`'s `colored`."""

Axes = tuple[tuple[str, float], ...]

SYNTHETIC_SLANT = 0.2
UNDRAWABLE = {"SVG ": "OpenType SVG", "sbix": "sbix other than PNG", "CBDT": "CBDT other than PNG"}
UNDRAWABLE |= dict.fromkeys(["EBDT", "bdat"], "monochrome bitmaps")
_BLANK_BY_DESIGN = "\u115f\u1160\u2800\u3164\uffa0\ufffc\U0001d159"
_WHITE, _BLACK = (255, 255, 255, 255), (0, 0, 0, 255)
_MOST_RECENT = 128
_NO_CHARACTER = 0xFFFF
_MOST_UNBAKED = 1024
_VENDOR = slice(58, 62)  # in the OS/2 table


class Face:
    """Made and cached by `face()`. A face never changes, so threads can share it."""

    pixel_size = 0
    """Of a pixel font that is a bitmap: the pixels to its em. It is drawn at whole multiples of that."""

    def __init__(
        self, file: FontFile, index: int, axes: Axes, embolden: bool, slant: float, stretch: float
    ) -> None:
        member = file.members[index]
        self.file, self.path, self.index = file, file.path, index
        self.key = digest(file.digest, index, axes, embolden, float(slant), float(stretch))
        self.name: str = member.get_name(4) or file.path.name
        self.has_color = color.is_color_font(member)
        self.has_painted_glyphs = color.has_painted_glyphs(member)
        self._uses_foreground: dict[int, bool] = {}
        self._tables = frozenset(member.table_tags)
        self._axes, self._emboldened, self._slant, self._stretch = axes, embolden, slant, stretch
        self._inks: dict[int, Ink | None] = {}
        self._unbaked: dict[int, Contours] = {}
        """The curves that were read for a glyph's ink, which its first shape takes."""
        self._recent: dict[int, Contours] = {}
        """A glyph that zooms is baked at several scales."""
        self.blanks: dict[int, int] = {}
        """For `str.translate`: what `is_blank` has found becomes a character that no font has."""

        em = member.upem * math.ceil(1000 / member.upem)  # positions are whole units: keep them fine
        self.unit: float = 1 / em
        self.hb, self._plain = hb.Font(member), hb.Font(member)  # the second stays as it was designed
        for font in self.hb, self._plain:
            font.scale = em, em
            font.set_variations(dict(axes))
        self._read_design()
        if embolden:
            self.hb.synthetic_bold = self._bold_strength
        self.hb.synthetic_slant, self.hb.scale = slant, (round(em * stretch), em)
        step = em * min(1 / 8, self.capital_size / 5.5)
        self.missing_advance: float = max(self.hb.get_glyph_h_advance(0), math.ceil(4 * step))
        """The width of glyph 0, to which a font may give none."""
        self._missing_box = outline.missing_box(step, self.missing_advance)

    def __repr__(self) -> str:
        return f"<Face {self.name}>"

    def _read_design(self) -> None:
        self._check_drawable()
        self.grid_step = outline.grid_step(self._plain)
        self.metrics = read_metrics(self._plain, self.grid_step)
        self.capital_size = capital_size(self._plain)
        self._bold_strength: tuple[float, float] = (
            (self.grid_step, 0) if self.grid_step else emboldening.STRENGTH
        )

    def nearest_size(self, size: float) -> float:
        """The size that it is drawn at, where this one is asked for."""
        return max(whole_scale(size / self.pixel_size), 1) * self.pixel_size if self.pixel_size else size

    def preload(self) -> None:
        """Does now what its first shape would wait for."""
        _ = self._free_of_overlaps

    def stretched(self, times: float) -> "Face":
        """The same, but wider or narrower."""
        stretch = self._stretch * times
        return face(self.file, self.index, self._axes, self._emboldened, self._slant, stretch, type(self))

    def has_feature(self, tag: str) -> bool:
        try:
            return tag in self._features
        except UnicodeDecodeError:
            raise damaged(self.path, "its list of features is garbled") from None

    def shaped(self, text: str, features: dict[str, int] | None = None) -> Any:
        """HarfBuzz's buffer, for a text on its own."""
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.guess_segment_properties()
        hb.shape(self.hb, buffer, features)
        return buffer

    def glyphs(self, text: str, features: dict[str, int] | None = None) -> list[int]:
        return [info.codepoint for info in self.shaped(text, features).glyph_infos]

    def is_blank(self, char: str) -> bool:
        """Whether the font lists a visible character, but has left its glyph empty."""
        glyph = self.hb.get_nominal_glyph(ord(char))
        if not glyph or self._needs_no_outlines or self.ink(glyph):
            return False
        if unicodedata.category(char)[0] not in "LNPS" or char in _BLANK_BY_DESIGN:
            return False
        if any(map(self.ink, self.glyphs(char))):  # shaping puts another glyph in its place
            return False
        self.blanks[ord(char)] = _NO_CHARACTER
        return True

    def ink(self, glyph: int) -> Ink | None:
        """A box that holds all of a glyph, or None for one with nothing to draw."""
        if glyph not in self._inks:
            ink, most = self._find_ink(glyph), GLYPH_REACH.most
            if ink and not max(-ink[0], -ink[1], ink[2], ink[3]) <= most:
                raise damaged(self.path, f"glyph {glyph} reaches over {most} em from its origin")
            self._inks[glyph] = ink
        return self._inks[glyph]

    def shape(self, glyph: int, size: float) -> Contours | Bitmap:
        if self.has_color and (ink := self.ink(glyph)) and ink[4]:
            return self.bitmap(glyph, size, _WHITE)
        if (contours := self._recent.get(glyph)) is None:
            if len(self._recent) >= _MOST_RECENT:
                self._recent.clear()
            contours = self._recent[glyph] = self._contours(glyph)
        return contours

    def uses_foreground(self, glyph: int) -> bool:
        """Whether a colour glyph has parts in the text's own colour."""
        if glyph not in self._uses_foreground:
            tried = (_WHITE, _BLACK) if color.is_painted(self.hb.face, glyph) else ()
            pictures = {self.bitmap(glyph, 24, foreground).pixels.tobytes() for foreground in tried}
            self._uses_foreground[glyph] = len(pictures) > 1
        return self._uses_foreground[glyph]

    def _contours(self, glyph: int) -> Contours:
        if not glyph:
            return outline.contours(self._missing_box, self.unit)
        if not self._emboldened:
            shape = self._unbaked.pop(glyph, None) or outline.read(self.hb, glyph)
            return shape if self._free_of_overlaps else outline.merged(self.hb, glyph, shape)
        read = outline.read if self._free_of_overlaps else outline.merged
        if self._stretch != 1:  # what keeps gaps open works on the font as it was designed
            return outline.merged(self.hb, glyph)
        if not self.grid_step:
            return emboldening.emboldened(read(self._plain, glyph), self.hb, glyph)
        bold = emboldening.smeared(self._plain, glyph, self.grid_step, self.hb.synthetic_slant)
        return outline.contours(bold, self.unit) if bold else outline.merged(self.hb, glyph)

    def bitmap(self, glyph: int, size: float, foreground: Sequence[int]) -> Bitmap:
        """Of a colour glyph."""
        ink = self.ink(glyph)
        assert ink
        box = ink[:4]
        try:
            if color.is_painted(self.hb.face, glyph):
                return color.paint(self.hb, glyph, box, size, foreground)
            return color.decode(color.png(self.hb, glyph), box)
        except ValueError as error:
            raise damaged(self.path, f"glyph {glyph} cannot be drawn, since {error}") from None

    def _find_ink(self, glyph: int) -> Ink | None:
        if not glyph:
            box = bounds(self._contours(glyph).points)
            return box and (*box, False)
        if self.has_color and self._is_colored(glyph):
            box = color.extent(self.hb, glyph)
            return box and (*box, True)
        shape, box = read_curves(
            self.hb, glyph, self.unit, -self.unit
        )  # the box that a font states can be wrong
        if "SVG " in self._tables:
            self._report_svg(glyph, has_outline=bool(len(shape.points)))
        if not len(shape.points):
            return None
        if len(self._unbaked) >= _MOST_UNBAKED:
            self._unbaked.clear()
        if not self._emboldened:
            self._unbaked[glyph] = shape
        return *box, False

    def _is_colored(self, glyph: int) -> bool:
        return color.is_painted(self.hb.face, glyph) or bool(color.png(self.hb, glyph))

    def _check_drawable(self) -> None:
        glyphs = range(1, self.hb.face.glyph_count)
        if any(outline.drawn(self.hb, glyph)[0] or self._is_colored(glyph) for glyph in glyphs):
            return
        for table, name in UNDRAWABLE.items():
            if table in self._tables:
                raise FontError(f"the font {self.path} has only {name} glyphs, which cannot be drawn")
        if not self._tables & {"glyf", "CFF ", "CFF2"} or len(self.hb.face.unicodes) > 32:
            raise damaged(self.path, "none of its glyphs can be read")

    def _report_svg(self, glyph: int, has_outline: bool) -> None:
        if self.hb.face.get_glyph_color_svg(glyph).data:
            problem = f"the font {self.path} has OpenType SVG glyphs, which cannot be drawn"
            if not has_outline:
                raise FontError(problem)
            warnings.warn(f"{problem}: their plain outlines are used", GlyphfxWarning, stacklevel=1)

    @lazy
    def central(self) -> float:
        """How far over the baseline the middle of its em lies, in em. Upright letters are centred on that."""
        return central_baseline(self.hb.face, self.metrics)

    @lazy
    def _needs_no_outlines(self) -> bool:
        """True of colour fonts, and of icon fonts whose empty letters spell the names of ligatures."""
        if self.has_color or "SVG " in self._tables:
            return True
        letters = [glyph for char in "aeAE" if (glyph := self.hb.get_nominal_glyph(ord(char)))]
        empty = bool(letters) and not any(map(self.ink, letters))
        return empty and (self.has_feature("liga") or self.has_feature("rlig"))

    @lazy
    def _features(self) -> frozenset[str]:
        member = self.hb.face
        return frozenset(
            tag
            for table in ("GSUB", "GPOS")
            for script in range(len(member.get_table_script_tags(table)))
            for tag in member.get_language_feature_tags(table, script, 0xFFFF)  # the default language
        )

    @lazy
    def _free_of_overlaps(self) -> bool:
        """Whether merging, which is most of a glyph's cost, can be skipped.

        CFF has no place for overlaps. Home-made fonts have them anyway, so this trusts only the big
        East Asian fonts of Adobe and Google, whose glyphs have no names, and only after trying a sample.
        """
        if "CFF " not in self._tables or _has_glyph_names(self.hb):
            return False
        if self.hb.face.reference_table("OS/2").data[_VENDOR] not in (b"ADBO", b"ADBE", b"GOOG"):
            return False
        count = self.hb.face.glyph_count
        sample = range(0, count, count // 24 + 1)
        return all(outline.is_simple(outline.read(self._plain, glyph)) for glyph in sample)


def whole_scale(scale: float) -> int:
    """The nearest. Halves go down, so that what was meant to fit still does."""
    return math.ceil(scale - 0.5)


def _has_glyph_names(font: Any) -> bool:
    try:
        return bool(font.get_glyph_name(1))
    except UnicodeDecodeError:
        return True


_faces: WeakValueDictionary[tuple[object, ...], Face] = WeakValueDictionary()


def face(
    file: FontFile,
    index: int = 0,
    axes: Axes = (),
    embolden: bool = False,
    slant: float = 0,
    stretch: float = 1,
    kind: type[Face] = Face,
) -> Face:
    key = file, index, axes, embolden, slant, stretch
    return _faces.get(key) or _faces.setdefault(key, kind(*key))
