"""A font file, read whole and checked, so that later changes to the file cannot affect a text."""

import hashlib
import io
import os
import struct
from pathlib import Path
from stat import S_ISREG
from weakref import WeakValueDictionary

import uharfbuzz as hb

from glyphfx.errors import FontError, LimitError
from glyphfx.limits import FONT_FILE

SFNT = (b"\0\1\0\0", b"OTTO", b"true")
WOFF = (b"wOFF", b"wOF2")
COLLECTION = b"ttcf"
_MOST_HASHED = 1 << 20  # bytes

Stamp = tuple[int, int, int]


class FontFile:
    """The bytes of one font or of a collection."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.paths: tuple[Path, ...] = (path,)
        """All the files that it was read from."""
        data = _read(path)
        # Processors accelerate SHA-256, but a large file is sooner told from others by its stamp.
        rest = repr(stamp(path)).encode() if len(data) > _MOST_HASHED else b""
        self.digest = hashlib.sha256(memoryview(data)[:_MOST_HASHED]).digest() + rest
        if data[:4] in WOFF:
            data = _unpack_woff(data, path)
        _check_tables(data, path)
        blob = hb.Blob(data)
        self.members = [hb.Face(blob, index) for index in range(hb.Face(blob).count)]
        if not self.members or not all(member.glyph_count for member in self.members):
            raise damaged(path, "it has no glyphs")


_open: WeakValueDictionary[tuple[Path, Stamp | None], FontFile] = WeakValueDictionary()


def font_file(path: Path) -> FontFile:
    """The file as it is now, shared by everything that uses it."""
    key = path, stamp(path)
    return _open.get(key) or _open.setdefault(key, FontFile(path))


def stamp(path: str | Path) -> Stamp | None:
    """What changes when a file is rewritten or replaced; None where there is no file."""
    try:
        status = os.stat(path)  # noqa: PTH116 (this runs for every text, and making a Path costs more)
    except (OSError, ValueError):
        return None
    return (status.st_ino, status.st_mtime_ns, status.st_size) if S_ISREG(status.st_mode) else None


def damaged(path: Path, reason: str) -> FontError:
    return FontError(f"the font {path} is damaged: {reason}")


def _read(path: Path) -> bytes:
    try:
        FONT_FILE.check(path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise FontError(f"cannot read the font {path}: {error.strerror}") from None
    if data[:4] not in (*SFNT, *WOFF, COLLECTION):
        raise FontError(f"{path} is not a font: expected TTF, OTF, TTC, WOFF, WOFF2, or a BMFont named .fnt")
    return data


def _unpack_woff(data: bytes, path: Path) -> bytes:
    from fontTools.ttLib import TTFont

    try:
        FONT_FILE.check(struct.unpack_from(">I", data, 16)[0])
        font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
        font.flavor = None
        font.save(unpacked := io.BytesIO(), reorderTables=None)
    except LimitError:
        raise
    except Exception as error:  # fontTools lets out whatever the bad bytes cause
        raise damaged(path, f"its WOFF data does not unpack ({error or type(error).__name__})") from None
    return unpacked.getvalue()


def _check_tables(data: bytes, path: Path) -> None:
    """HarfBuzz takes a table that is missing or cut short as empty, and would draw nothing."""
    try:
        starts: tuple[int, ...] = (0,)
        if data[:4] == COLLECTION:
            starts = struct.unpack_from(f">{struct.unpack_from('>I', data, 8)[0]}I", data, 12)
        for start in starts:
            (count,) = struct.unpack_from(">H", data, start + 4)
            tables = [struct.unpack_from(">4s4xII", data, start + 12 + 16 * row) for row in range(count)]
            for tag, offset, length in tables:
                if not tag.isascii():
                    raise damaged(path, "its list of tables is garbled")
                if offset + length > len(data):
                    raise damaged(path, f"it is truncated, and its {tag.decode()!r} table is cut off")
            if missing := {b"cmap", b"hhea", b"hmtx", b"maxp"} - {tag for tag, _, _ in tables}:
                raise damaged(path, f"it has no {min(missing).decode()!r} table")
    except struct.error:
        raise damaged(path, "it is truncated inside its list of tables") from None
