"""What the routes need of the open file, be it a style or a scene."""

import os
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from glyphfx.errors import StyleError
from glyphfx.files import PathLike
from glyphfx.studio.folder import Folder
from glyphfx.studio.request import PageState, Request
from glyphfx.studio.toml_file import TomlFile


class EditedFile(TomlFile):
    kind: str
    new_text: str

    def __init__(self, path: PathLike, folders: Sequence[Path] = (), encoding: str = "utf-8") -> None:
        if Path(path).suffix.lower() != ".toml":
            raise StyleError(f"a {self.kind} file's name ends in .toml, unlike {path}")
        self.folder = Folder(Path(os.path.realpath(path)).parent, folders, encoding)
        super().__init__(path, self.new_text, encoding)

    @abstractmethod
    def request(self, state: PageState) -> Request:
        """What the page shows."""

    @abstractmethod
    def blame(self, error: Exception, state: PageState) -> dict[str, Any]:
        """Why a state cannot be drawn, as a fault in its markup or in a `setting`."""

    @abstractmethod
    def code(self, state: PageState, scripts: Sequence[str]) -> dict[str, str]:
        """The `python` and the `command` that draw the same."""
