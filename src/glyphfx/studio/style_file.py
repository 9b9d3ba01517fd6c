"""The style file that the studio has open. The page holds only its changes to it, so nothing else is lost."""

import codecs
import os
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

from glyphfx.errors import GlyphfxError, StyleError
from glyphfx.files import PathLike, cause, decode, toml_encoding, whole_file
from glyphfx.limits import TEXT_FILE
from glyphfx.studio.catalog import own_effects
from glyphfx.studio.folder import Folder
from glyphfx.studio.rewriting import rewrite
from glyphfx.style.files import parse_toml
from glyphfx.style.saving import to_table
from glyphfx.style.style import Style

Table = dict[str, Any]
Changes = Mapping[str, Any]
"""Settings of the style by name, as a file writes them. None stands for the default."""

_NEW_FILE = 'base = "default"\nsize = 72\n'
_ABSENT = "absent"


class ConflictError(GlyphfxError):
    """The file is not as the page last saw it."""


class StyleFile:
    """`text` is the last valid version. `fault` says what is wrong with the one on disk, if anything."""

    def __init__(self, path: PathLike, folders: Sequence[Path] = (), encoding: str = "utf-8") -> None:
        if Path(path).suffix.lower() != ".toml":
            raise StyleError(f"a style file's name ends in .toml, unlike {path}")
        self.name, self.path = os.fspath(path), Path(os.path.realpath(path))
        self.folder = Folder(self.path.parent, folders, encoding)
        self._accept(_NEW_FILE)
        self.reload()
        if self.fault:
            raise StyleError(self.fault)

    def reload(self) -> None:
        self.version, self.fault, self._data = self.version_on_disk(), None, b""
        try:
            data = self._read()
            self.version, self._data = _version(data), data or b""
            encoding = toml_encoding(self._data, self.folder.encoding)
            text = self.text if data is None else decode(data, "it", encoding)
            self._accept(text)
        except GlyphfxError as error:
            self.fault = f"{self.name}: {error}"

    @property
    def exists(self) -> bool:
        return self.version != _ABSENT

    def version_on_disk(self) -> str:
        try:
            return _version(self._read())
        except StyleError:
            return "unreadable"

    def style(self, changes: Changes) -> Style:
        return self.folder.style(self._changed(changes))

    def save(self, changes: Changes, version: str) -> None:
        """Write the changes into the file, provided that it is still at `version`."""
        self.reload()
        self._expect(version)
        if self.fault:
            raise ConflictError(f"nothing was saved, since the file has a fault to mend first: {self.fault}")
        self.folder.style(table := self._changed(changes))
        data = self._encode(rewrite(self.text, table))
        with whole_file(self.path) as temporary:
            temporary.write_bytes(data)
            self._expect(version)
        self.reload()

    def _expect(self, version: str) -> None:
        if version != self.version or version != self.version_on_disk():
            raise ConflictError(f"{self.name} has just changed elsewhere, so nothing was saved")

    def _accept(self, text: str) -> None:
        table = parse_toml(text)
        style = self.folder.style(table)
        look, effects = to_table(style, self.folder.path), own_effects(style)
        base = self.folder.style({"base": table["base"]} if "base" in table else {})
        self.text, self.table, self.look, self.effects = text, table, look, effects
        self._inherited = to_table(base, self.folder.path)

    def _changed(self, changes: Changes) -> Table:
        """The file's table with the changes, less those that its base already gives."""
        table, plain = dict(self.table), Style()
        for key, value in changes.items():
            if key not in Style.__struct_fields__:
                raise StyleError(f"a style has no setting {key!r}")
            if value == self._inherited.get(key):
                table.pop(key, None)
            elif value is None:  # TOML has no null: `false` turns off what a base turned on
                default = getattr(plain, key)
                table[key] = False if default is None else [] if default == () else default
            else:
                table[key] = value
        if "weight" in table:  # which turns `synthetic_bold` on, whatever the base says
            if changes.get("synthetic_bold", self.look.get("synthetic_bold")) is False:
                table["synthetic_bold"] = False
            elif "synthetic_bold" in changes:
                table.pop("synthetic_bold", None)
        return table

    def _read(self) -> bytes | None:
        try:
            with self.path.open("rb") as file:
                return file.read(TEXT_FILE.most + 1)
        except FileNotFoundError:
            return None
        except OSError as fault:
            raise StyleError(f"cannot read it: {cause(fault)}") from None

    def _encode(self, text: str) -> bytes:
        """UTF-8, with the file's own line ends and byte-order mark."""
        marked = self._data.startswith(codecs.BOM_UTF8)
        text = text.replace("\n", "\r\n") if b"\r" in self._data else text
        return text.encode("utf-8-sig" if marked else "utf-8")


def _version(data: bytes | None) -> str:
    return _ABSENT if data is None else blake2b(data, digest_size=12).hexdigest()
