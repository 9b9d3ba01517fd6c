"""From what a style calls a font, a name or a path, to the member that it means."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from glyphfx.errors import FontError
from glyphfx.fonts.bitmap.file import bmfont_file, bmfont_files, grid_file
from glyphfx.fonts.entry import Entry, entries, simplified
from glyphfx.fonts.family import REGULAR, FontQuery, nearest_first
from glyphfx.fonts.file import FontFile, font_file, stamp
from glyphfx.fonts.installed import BUNDLED, catalogs, installed, installed_families
from glyphfx.style.bitmap_font import BitmapFont
from glyphfx.style.files import FONT_SUFFIXES, is_font_path
from glyphfx.style.style import BMFONT_SUFFIXES, Font

PLAIN = FontQuery(REGULAR, False, {})


class ResolvedFont(NamedTuple):
    """A font as it was named. Its weight and slant are the starting point for bold and italic."""

    entry: Entry
    query: FontQuery
    family: list[Entry] | None
    """The family's members; None for a font given by path, whose family is the files beside it."""
    file: FontFile | None = None
    """Keeps a file that has been read from being read again."""

    def styled(self, asked: FontQuery) -> FontQuery:
        """The default weight leaves the font as it is; bold never lightens it, nor light darkens it."""
        own, weight = self.query, asked.weight
        weight = own.weight if weight == REGULAR else (max if weight > REGULAR else min)(weight, own.weight)
        return asked._replace(
            weight=weight, italic=asked.italic or own.italic, axes={**own.axes, **asked.axes}, width=own.width
        )

    def members(self) -> list[Entry]:
        return [self.entry, *(_siblings(self.entry) if self.family is None else self.family)]


def find(font: Font) -> ResolvedFont:
    if isinstance(font, BitmapFont):
        return _bitmap(grid_file(font), [])
    return _by_path(font) if is_font_path(font) else _by_name(font)


def font_files(fonts: Iterable[str]) -> tuple[Path, ...]:
    """The files that another machine needs for these fonts, bold and italic included, fallback not."""
    members = (entry for font in fonts for entry in find(font).members())
    paths = (path for entry in members for path in (entry.file.paths if entry.file else [entry.path]))
    return tuple(path for path in dict.fromkeys(paths) if path.parent != BUNDLED)


def files_named(font: str) -> tuple[str, ...]:
    """The file that a path means, and a BMFont's pages."""
    font = os.path.expanduser(font)  # noqa: PTH111 (home may not exist)
    return bmfont_files(font) if font.lower().endswith(BMFONT_SUFFIXES) else (split_member(font)[0],)


def split_member(font: str) -> tuple[str, str]:
    """The file and the member in `file.ttc#member`."""
    path, _, member = font.rpartition("#")
    return (path, member) if path.lower().endswith(FONT_SUFFIXES) and not stamp(font) else (font, "")


def _by_name(name: str) -> ResolvedFont:
    for catalog in catalogs():
        if family := catalog.family(name):
            return ResolvedFont(nearest_first(family, PLAIN)[0], PLAIN, family)
        if named := catalog.member(name):
            entry = nearest_first(named[0], PLAIN)[0]
            return ResolvedFont(entry, _own_query(entry, named[1]), catalog.family(entry.family))
    if stamp(name):  # a file with no extension
        return _by_path(name)
    folders = ", ".join(map(str, installed().folders)) or "no other folder"
    raise FontError(
        f"no font is named {name!r} (looked among the bundled fonts and in {folders})"
        + _suggestion(name, installed_families())
    )


def _bitmap(file: FontFile, family: list[Entry] | None) -> ResolvedFont:
    return ResolvedFont(Entry(file.path, 0, file.members[0], file), PLAIN, family, file)


def _by_path(font: str) -> ResolvedFont:
    if font.lower().endswith(BMFONT_SUFFIXES):
        return _bitmap(bmfont_file(_locate(font)), None)
    name, member = split_member(font)
    file = font_file(_locate(name))
    members = [Entry(file.path, index, face) for index, face in enumerate(file.members)]
    if not member:
        return ResolvedFont(members[0], _own_query(members[0], {}), None, file)
    for entry in nearest_first(members, PLAIN):
        for known, axes in {str(entry.index): {}, entry.family: {}, **entry.names}.items():
            if simplified(known) == simplified(member):
                return ResolvedFont(entry, _own_query(entry, axes), None, file)
    listing = ", ".join(f"#{entry.index} {next(iter(entry.names))}" for entry in members)
    raise FontError(f"the font {file.path} has no member {member!r}; it holds {listing}")


def _locate(name: str) -> Path:
    path = Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 (home may not exist)
    if stamp(path):
        return path
    looked = f"looked in {path.parent}"
    if name == path.name:
        looked += " and among the installed fonts"
        for entry in installed().entries():
            if entry.path.name.casefold() == name.casefold():
                return entry.path
    neighbors = [other.name for other in _font_files_in(path.parent, (*FONT_SUFFIXES, ".fnt"))]
    raise FontError(f"there is no font file {name!r} ({looked}){_suggestion(path.name, neighbors)}")


def _own_query(entry: Entry, axes: Mapping[str, float]) -> FontQuery:
    """A variable font's default is often its thinnest weight, so unless a name says more it is regular."""
    return FontQuery(
        weight=axes.get("wght", REGULAR if "wght" in entry.axes else entry.weight),
        italic=entry.italic or bool(axes.get("ital") or axes.get("slnt")),
        axes={tag: value for tag, value in axes.items() if tag not in ("wght", "wdth", "ital", "slnt")},
        width=axes.get("wdth", entry.width),
    )


def _siblings(entry: Entry) -> list[Entry]:
    """The same family in the same folder and format, from files whose names start alike."""
    start, suffix = entry.path.name[:3].casefold(), entry.path.suffix.lower()
    return [
        other
        for path in _font_files_in(entry.path.parent)
        if path.name.casefold().startswith(start) and path.suffix.lower() == suffix
        for other in entries(path)
        if other.family == entry.family
    ]


def _font_files_in(folder: Path, suffixes: tuple[str, ...] = FONT_SUFFIXES) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix.lower() in suffixes)
    except (OSError, ValueError):
        return []


def _suggestion(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    by_key = {simplified(each): each for each in known}
    nearest = [repr(by_key[key]) for key in get_close_matches(simplified(name), by_key)]
    return f"; did you mean {' or '.join(nearest)}?" if nearest else ""
