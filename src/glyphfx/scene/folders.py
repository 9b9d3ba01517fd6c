"""A style reader that stays in its folders."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from glyphfx.errors import StyleError
from glyphfx.fonts.file import stamp
from glyphfx.fonts.find import split_member
from glyphfx.fonts.installed import is_family
from glyphfx.style.files import StyleReader


class ConfinedReader(StyleReader):
    """It reads only what lies in or under `roots`, which are real paths. `refusal` ends the error."""

    def __init__(self, roots: Sequence[Path], refusal: str, encoding: str = "utf-8") -> None:
        super().__init__(encoding)
        self._roots, self._refusal = roots, refusal
        self.admitted: set[str] = set()
        """Every file that was named so far."""

    def locate(self, name: str, folder: Path) -> Path:
        if "\0" in name:
            raise StyleError("a file's name holds a NUL character")
        self._admit(path := super().locate(name, folder), name)
        return path

    def _font(self, name: Any, folder: Path) -> Any:
        font = super()._font(name, folder)
        # A bare name that is not installed is tried in the working directory.
        if isinstance(font, str) and (stamp(font) or stamp(split_member(font)[0])) and not is_family(font):
            self._admit(Path(font).absolute(), name)
        return font

    def _admit(self, path: Path, name: str) -> None:
        """Refuse a file that lies outside, as it is named or through a link."""
        # Merely resolving a path on another computer would connect to it.
        same_drive = any(path.drive.casefold() == root.drive.casefold() for root in self._roots)
        files = {str(path), split_member(str(path))[0]} if same_drive else set()
        if not files or not all(map(self._is_inside, files)):
            raise StyleError(f"{name!r} is outside {self._refusal}")
        self.admitted |= files

    def _is_inside(self, file: str) -> bool:
        return any(map(Path(os.path.realpath(file)).is_relative_to, self._roots))
