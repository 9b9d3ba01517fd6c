"""The fonts that can be asked for by name: the bundled one and those on this machine."""

import os
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from glyphfx.fonts.entry import WEB_SUFFIXES, Entry, entries, simplified
from glyphfx.lazy import lazy
from glyphfx.style.files import FONT_SUFFIXES, is_font_path

FOLDERS_VARIABLE = "GLYPHFX_FONT_PATH"
BUNDLED = Path(__file__).parent / "bundled"


class Catalog:
    """The fonts in some folders. A family in an earlier folder comes first among equals."""

    def __init__(self, folders: tuple[Path, ...]) -> None:
        self.folders = folders
        self.families: dict[str, list[Entry]] = {}
        for path in dict.fromkeys(path for folder in folders for path in _font_paths(folder)):
            for entry in entries(path):
                self.families.setdefault(simplified(entry.family), []).append(entry)

    def family(self, name: str) -> list[Entry] | None:
        """The members of the family with this name."""
        return self.families.get(simplified(name))

    def member(self, name: str) -> tuple[list[Entry], dict[str, float]] | None:
        """The members that go by any other name, and the axes that the name sets."""
        return self._other_names.get(simplified(name))

    def entries(self) -> Iterator[Entry]:
        return (entry for members in self.families.values() for entry in members)

    @lazy
    def _other_names(self) -> dict[str, tuple[list[Entry], dict[str, float]]]:
        names: dict[str, tuple[list[Entry], dict[str, float]]] = {}
        for entry in self.entries():
            for name, axes in entry.names.items():
                names.setdefault(simplified(name), ([], axes))[0].append(entry)
        return names


@cache
def bundled() -> Catalog:
    return Catalog((BUNDLED,))


def installed() -> Catalog:
    """The machine's fonts, read once, when first needed."""
    return _installed(os.environ.get(FOLDERS_VARIABLE))


def catalogs() -> Iterator[Catalog]:
    """The catalogs by precedence. The machine's fonts are not read unless the search gets to them."""
    yield bundled()
    yield installed()


def installed_families() -> list[str]:
    """Every family name that a style can use, in order."""
    names = {key: members[0].family for key, members in (installed().families | bundled().families).items()}
    return [name for _, name in sorted(names.items()) if not name.startswith(".")]


def is_family(name: str) -> bool:
    """Whether this names a bundled or installed font. Never true of anything that is read as a path."""
    return not is_font_path(name) and any(
        catalog.family(name) or catalog.member(name) for catalog in catalogs()
    )


@lru_cache(2)
def _installed(setting: str | None) -> Catalog:
    folders = _system_folders() if setting is None else setting.split(os.pathsep)
    expanded = (os.path.expanduser(folder) for folder in folders if folder)  # noqa: PTH111 (home may not exist)
    return Catalog(tuple(dict.fromkeys(Path(folder).absolute() for folder in expanded)))


def _system_folders() -> list[str]:
    def setting(name: str, default: str) -> str:
        return os.environ.get(name) or default

    platform: str = sys.platform
    if platform == "win32":
        local = setting("LOCALAPPDATA", "~/AppData/Local")
        return [f"{local}/Microsoft/Windows/Fonts", f"{setting('WINDIR', 'C:/Windows')}/Fonts"]
    if platform == "darwin":
        downloaded = sorted(Path("/System/Library").glob("AssetsV2/com_apple_MobileAsset_Font*"))
        return ["~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts", *map(str, downloaded)]
    shared = [*setting("XDG_DATA_DIRS", "").split(":"), "/usr/local/share", "/usr/share"]
    data = [setting("XDG_DATA_HOME", "~/.local/share"), *shared]
    return ["~/.fonts", *(f"{folder}/fonts" for folder in data if folder), "/run/host/fonts"]


def _font_paths(folder: Path) -> Iterator[Path]:
    seen = set()
    for parent, children, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            children.clear()
            continue
        seen.add(real)
        children.sort()
        for name in sorted(names):
            # Web fonts would each have to be unpacked just to read their names.
            if name.lower().endswith(FONT_SUFFIXES) and not name.lower().endswith(WEB_SUFFIXES):
                yield Path(parent, name)
