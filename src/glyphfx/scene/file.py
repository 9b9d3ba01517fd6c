"""A scene file, read once and made into a scene for each set of values."""

import copy
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from glyphfx.errors import GlyphfxError, GlyphfxWarning, did_you_mean
from glyphfx.files import PathLike, file_path
from glyphfx.lazy import lazy
from glyphfx.scene import Scene
from glyphfx.scene.inspecting import Checker
from glyphfx.scene.reading import Reference, SceneReader
from glyphfx.scene.structure import StructureReader
from glyphfx.scene.values import Values


class SceneFile:
    """It may name the files in or under its own folder, and those in `folders`."""

    def __init__(self, path: PathLike, folders: Sequence[PathLike] = (), encoding: str = "utf-8") -> None:
        file_path("the scene", path)
        folders = [folders] if isinstance(folders, str | os.PathLike) else folders
        others = (Path(os.path.realpath(file_path("a folder", folder))) for folder in folders)
        self.roots, self.encoding = [Path(os.path.realpath(path)).parent, *others], encoding
        self.known: dict[Reference, Any] = {}
        """What its reader need not look for."""
        structures = StructureReader(self.reader)
        self.structure = structures.load(Path(path), os.fspath(path))
        self.paths = list(structures.read)
        """Its own file, and those of the scenes in it."""

    @lazy
    def reader(self) -> SceneReader:
        reader = SceneReader(self.roots, self.encoding)
        reader.known |= self.known
        return reader

    def knowing(self, known: dict[Reference, Any]) -> Self:
        """A copy for a machine that lacks the files that it names."""
        file = copy.copy(self)
        file.known = known
        return file

    def scene(self, values: Values) -> Scene:
        return self.reader.scene(self.structure, values)

    def faults(self, values: Values) -> list[str]:
        checker = Checker(self.roots, self.encoding)
        try:
            checker.scene(self.structure, values)
        except GlyphfxError as error:
            checker.faults.append(str(error))
        return list(dict.fromkeys(checker.faults))

    def warn_of_near_misses(self, values: Values) -> None:
        """A mistyped name would leave its default in place."""
        optional = [name for name, needed in self.structure.names.items() if not needed]
        defaults = [name for name in optional if name in self.structure.defaulted and name not in values]
        for name in values:
            if name not in self.structure.names and (hint := did_you_mean(name.lower(), defaults)):
                warnings.warn(
                    f"{self.structure.file} takes no value {name!r}{hint}", GlyphfxWarning, stacklevel=3
                )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "reader"}
