"""One font at one setting of its axes: what text is shaped with, and where its shapes come from."""

import math
import warnings
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import uharfbuzz as hb

from glyphfx.digest import digest
from glyphfx.errors import FontError, GlyphfxWarning
from glyphfx.fonts import color, outline
from glyphfx.fonts.file import FontFile, damaged
from glyphfx.fonts.metrics import read_metrics
from glyphfx.fonts.source import Bitmap, Contours
from glyphfx.geometry import Edges
from glyphfx.limits import GLYPH_REACH

Ink = tuple[float, float, float, float, bool]
"""Left, top, right and bottom in em, and whether the glyph has colours of its own."""

Axes = tuple[tuple[str, float], ...]

SYNTHETIC_BOLD = 0.035  # em added to a stem
SYNTHETIC_SLANT = 0.2
UNDRAWABLE = {"SVG ": "OpenType SVG", "sbix": "sbix other than PNG", "CBDT": "CBDT other than PNG"}
UNDRAWABLE |= dict.fromkeys(["EBDT", "bdat"], "monochrome bitmaps")


class Face:
    """Made and cached by `face()`. A face never changes, so threads can share it."""

    def __init__(self, file: FontFile, index: int, axes: Axes, embolden: bool, slant: bool) -> None:
        member = file.members[index]
        self.file, self.path, self.index = file, file.path, index
        self.key = digest(file.digest, index, axes, embolden, slant)
        self.name: str = member.get_name(4) or file.path.name
        self.has_color = color.is_color_font(member)
        self._tables = frozenset(member.table_tags)
        self._emboldened, self._slanted = embolden, slant
        self._inks: dict[int, Ink | None] = {}

        em = member.upem * math.ceil(1000 / member.upem)  # positions are whole units: keep them fine
        self.unit: float = 1 / em
        self.hb = hb.Font(member)
        self.hb.scale = em, em
        self.hb.set_variations(dict(axes))
        self._check_drawable()
        self.metrics = read_metrics(self.hb)  # before emboldening, which would make bold lines taller
        if embolden:
            pixel = outline.grid_step(self.hb)  # a pixel font's stems grow by one whole pixel
            self.hb.synthetic_bold = (pixel, 0) if pixel else (SYNTHETIC_BOLD, SYNTHETIC_BOLD / 2)
        self.hb.synthetic_slant = SYNTHETIC_SLANT * slant

    def __repr__(self) -> str:
        return f"<Face {self.name}>"

    def has_feature(self, tag: str) -> bool:
        try:
            return tag in self._features
        except UnicodeDecodeError:
            raise damaged(self.path, "its list of features is garbled") from None

    def ink(self, glyph: int) -> Ink | None:
        """A box that holds all of a glyph, or None for one with nothing to draw."""
        try:
            return self._inks[glyph]
        except KeyError:
            return self._inks.setdefault(glyph, self._measure(glyph))

    def shape(self, glyph: int, size: float) -> Contours | Bitmap:
        if self.has_color and (ink := self.ink(glyph)) and ink[4]:
            return self._bitmap(glyph, ink[:4], size)
        read = outline.drawn if self._free_of_overlaps else outline.merged
        return outline.contours(read(self.hb, glyph) if glyph else outline.missing_box(self.hb), self.unit)

    def _bitmap(self, glyph: int, box: Edges, size: float) -> Bitmap:
        try:
            if color.is_painted(self.hb.face, glyph):
                return color.paint(self.hb, glyph, box, size)
            return color.decode(color.png(self.hb, glyph), box)
        except ValueError as error:
            raise damaged(self.path, f"glyph {glyph} cannot be drawn, since {error}") from None

    def _measure(self, glyph: int) -> Ink | None:
        colored = bool(glyph) and self.has_color and self._is_colored(glyph)
        if colored:
            xs, ys = self._extents(glyph, 0)
        elif glyph and "CFF " in self._tables and not (self._emboldened or self._slanted):
            xs, ys = self._extents(glyph, 1)  # taken from the curves, but rounded
        else:  # the box that a TrueType glyph states can be wrong
            points = (outline.drawn(self.hb, glyph) if glyph else outline.missing_box(self.hb))[1]
            xs, ys = points[::2], points[1::2]
        if not colored and "SVG " in self._tables:
            self._report_svg(glyph, has_outline=bool(xs))
        if not xs:
            return None
        unit = self.unit
        box = min(xs) * unit, -max(ys) * unit, max(xs) * unit, -min(ys) * unit
        if not -GLYPH_REACH.most <= min(box) <= max(box) <= GLYPH_REACH.most:
            raise damaged(self.path, f"glyph {glyph} reaches over {GLYPH_REACH.most} em from its origin")
        return (*box, colored)

    def _extents(self, glyph: int, margin: int) -> tuple[list[float], list[float]]:
        left, top, width, height = self.hb.get_glyph_extents(glyph) or (0, 0, 0, 0)
        if not (width and height):
            return [], []
        return [left - margin, left + width + margin], [top + margin, top + height - margin]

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

    @cached_property
    def _features(self) -> frozenset[str]:
        member = self.hb.face
        return frozenset(
            tag
            for table in ("GSUB", "GPOS")
            for script in range(len(member.get_table_script_tags(table)))
            for tag in member.get_language_feature_tags(table, script, 0xFFFF)  # the default language
        )

    @cached_property
    def _free_of_overlaps(self) -> bool:
        """Whether merging, which is most of a glyph's cost, can be skipped.

        CFF has no place for overlaps. Home-made fonts have them anyway, so this trusts only CID-keyed
        ones (the big East Asian fonts, whose glyphs have no names), and only after trying a sample.
        """
        if "CFF " not in self._tables or self._emboldened or _has_glyph_names(self.hb):
            return False
        count = self.hb.face.glyph_count
        return not any(outline.overlaps(self.hb, glyph) for glyph in range(0, count, count // 24 + 1))


def _has_glyph_names(font: Any) -> bool:
    try:
        return bool(font.get_glyph_name(1))
    except UnicodeDecodeError:
        return True


_faces: WeakValueDictionary[tuple[object, ...], Face] = WeakValueDictionary()


def face(
    file: FontFile, index: int = 0, axes: Axes = (), embolden: bool = False, slant: bool = False
) -> Face:
    key = file, index, axes, embolden, slant
    return _faces.get(key) or _faces.setdefault(key, Face(*key))
