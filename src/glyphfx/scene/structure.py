"""A scene file's structure, which no value changes: its tables, the scenes in it and the values it takes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from glyphfx.errors import GlyphfxError, MarkupError, StyleError, did_you_mean
from glyphfx.files import read_toml
from glyphfx.limits import SCENE_CUES, SCENE_DEPTH
from glyphfx.scene.folders import ConfinedReader
from glyphfx.scene.values import names_in, possible_names
from glyphfx.style.files import parse_toml

VERSION = 1
SCENE_KEYS = ("version", "size", "duration", "background", "values", "styles", "cues")

_CUE_HEADER = re.compile(r"[ \t]*\[\[[ \t]*cues[ \t]*\]\]")


class CueStructure(NamedTuple):
    place: str
    """What an error calls it."""
    table: dict[str, Any]
    scene: "Structure | None"


class Structure(NamedTuple):
    file: str | None
    """None for a table inside another scene."""
    folder: Path
    settings: dict[str, Any]
    defaults: dict[str, Any]
    styles: dict[str, Any]
    cues: list[CueStructure]
    names: dict[str, bool]
    """The values that it takes, and whether each must be given."""
    setting_names: set[str]
    """Those of them that are used outside markup."""
    total: int
    """Its cues, with those of the scenes in it."""
    depth: int
    defaulted: set[str]
    """The names that it or a scene in it has a default for."""


@contextmanager
def within(place: str | None) -> Iterator[None]:
    """Starts the message of any error with where it happened."""
    try:
        yield
    except GlyphfxError as error:
        if place is None:
            raise
        raise (StyleError if isinstance(error, MarkupError) else type(error))(f"{place}: {error}") from None


class StructureReader:
    def __init__(self, files: ConfinedReader) -> None:
        self._files = files
        self._open: list[Path] = []
        self.read: dict[Path, Structure] = {}

    def load(self, path: Path, name: str, depth: int = 1) -> Structure:
        if (real := path.resolve()) in self._open:
            raise StyleError(f"{name} holds itself")
        if real not in self.read:
            text = read_toml(path, self._files.encoding, error=StyleError)
            lines = [number for number, line in enumerate(text.split("\n"), 1) if _CUE_HEADER.match(line)]
            self._open.append(real)
            with within(name):
                self.read[real] = self._structure(parse_toml(text), name, real.parent, lines, depth)
            self._open.pop()
        return self.read[real]

    def unsaved(self, table: dict[str, Any], path: Path) -> Structure:
        """Of a table that is to be saved at the real `path`."""
        self._open.append(path)
        return self._structure(table, None, path.parent, [], 1)

    def _structure(
        self, table: dict[str, Any], file: str | None, folder: Path, lines: list[int], depth: int
    ) -> Structure:
        SCENE_DEPTH.check(depth)
        _check_keys(table)
        defaults, styles = _table(table, "values"), _table(table, "styles")
        settings = {key: item for key, item in table.items() if key in ("size", "duration", "background")}
        cues, total = [], 0
        for index, cue in enumerate(tables := table.get("cues", [])):
            place = f"cue {index + 1}" + (f" (line {lines[index]})" if len(lines) == len(tables) else "")
            with within(place):
                inner = self._inner(cue["scene"], folder, depth + 1) if "scene" in cue else None
                SCENE_CUES.check(total := total + 1 + (inner.total if inner else 0))
            cues.append(CueStructure(place, cue, inner))
        levels = 1 + max((cue.scene.depth for cue in cues if cue.scene), default=0)
        SCENE_DEPTH.check(levels)
        names, setting_names = _names([settings, styles], cues)
        names = {name: needed and name not in defaults for name, needed in names.items()}
        defaulted = set(defaults).union(*(cue.scene.defaulted for cue in cues if cue.scene))
        return Structure(
            file, folder, settings, defaults, styles, cues, names, setting_names, total, levels, defaulted
        )

    def _inner(self, scene: Any, folder: Path, depth: int) -> Structure:
        with within("scene"):
            if isinstance(scene, dict):
                return self._structure(scene, None, folder, [], depth)
            if not isinstance(scene, str):
                raise StyleError(f"expected a file's path or a table, got {scene!r}")
            if any(names_in(scene, markup=False)):
                raise StyleError("a scene's path cannot come from a value")
            return self.load(self._files.locate(scene, folder), scene, depth)


def _check_keys(table: dict[str, Any]) -> None:
    version = table.get("version", VERSION)
    if type(version) is not int or version < 1:
        raise StyleError(f"version: expected a whole number from 1, got {version!r}")
    if version > VERSION:
        raise StyleError(f"it has version {version}, and this glyphfx reads up to {VERSION}; upgrade glyphfx")
    for key in table:
        if key not in SCENE_KEYS:
            hint = did_you_mean(key.lower(), SCENE_KEYS) or f"; a scene's keys are {', '.join(SCENE_KEYS)}"
            raise StyleError(f"unknown key {key!r}{hint}")
    if "size" not in table:
        raise StyleError("a scene needs a size, such as size = [1920, 1080], above its first [table]")
    cues = table.get("cues", [])
    if not isinstance(cues, list) or not all(isinstance(cue, dict) for cue in cues):
        raise StyleError("cues: expected a list of tables; each starts with [[cues]], in double brackets")


def _table(table: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(found := table.get(key, {}), dict):
        raise StyleError(f"{key}: expected a table, got {found!r}")
    return found


def _names(shared: list[Any], cues: list[CueStructure]) -> tuple[dict[str, bool], set[str]]:
    needed = dict.fromkeys(names_in(shared, markup=True), True)
    in_settings = set(names_in(shared, markup=False))
    for place, table, inner in cues:
        with within(place):
            own = _table(table, "values")
        rest = {key: item for key, item in table.items() if key not in ("values", "scene")}
        asked = (inner.names if inner else {}) | dict.fromkeys(names_in(rest, markup=True), True)
        asked = dict.fromkeys(possible_names(table.get("text")), False) | asked
        passed = [*names_in(list(own.values()), markup=True)]
        for name, must in [*((n, m) for n, m in asked.items() if n not in own), *((n, True) for n in passed)]:
            needed[name] = must or needed.get(name, False)
        in_settings |= {*passed, *names_in(rest, markup=False), *(inner.setting_names if inner else ())}
    return needed, in_settings
