"""Reading and writing users' files."""

import codecs
import os
import re
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from glyphfx.errors import GlyphfxError, MediaError
from glyphfx.limits import TEXT_FILE

PathLike = str | os.PathLike[str]

_IN_USE = (5, 32)  # Windows' ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION
_PAUSES = (0.01, 0.03, 0.1, 0.3)  # seconds

_partial_owner = ""
"""Part of the name of each file that this process has yet to finish."""


def file_path(role: str, path: Any) -> PathLike:
    """Check that an argument is a path, and not an open file, for example."""
    if not isinstance(path, str | os.PathLike):
        raise MediaError(f"{role} must be a path, not {type(path).__name__}")
    if "\0" in str(path):
        raise MediaError(f"{role} is {str(path)!r}, but a path cannot hold a NUL character")
    return path


def read_text(path: PathLike, encoding: str = "utf-8", *, error: type[GlyphfxError] = MediaError) -> str:
    """A file's text, as `decode` gives it. A fault raises `error`."""
    return decode(read_bytes(path, error), str(path), encoding, error=error)


def read_toml(path: PathLike, encoding: str = "utf-8", *, error: type[GlyphfxError] = MediaError) -> str:
    """As `read_text`, with `toml_encoding`."""
    data = read_bytes(path, error)
    return decode(data, str(path), toml_encoding(data, encoding), error=error)


def toml_encoding(data: bytes, encoding: str) -> str:
    """TOML is UTF-8 by its specification, so `encoding` counts only for a file that cannot be."""
    return "utf-8" if data.decode(errors="ignore").encode() == data and b"\0" not in data else encoding


def read_bytes(path: PathLike, error: type[GlyphfxError] = MediaError) -> bytes:
    """No more than one byte past the limit for a text file."""
    try:
        with Path(path).open("rb") as file:
            return file.read(TEXT_FILE.most + 1)
    except (OSError, ValueError) as fault:
        raise error(f"cannot read {path}: {cause(fault)}") from None


def decode(data: bytes, name: str, encoding: str = "utf-8", *, error: type[GlyphfxError] = MediaError) -> str:
    """Text with "\\n" line ends. A byte-order mark overrides `encoding`."""
    return decode_verbatim(data, name, encoding, error).replace("\r\n", "\n").replace("\r", "\n")


def decode_verbatim(data: bytes, name: str, encoding: str, error: type[GlyphfxError] = MediaError) -> str:
    import webencodings

    TEXT_FILE._replace(what=f"the size of {name}").check(len(data))
    codec = _codec(encoding, error)
    try:
        text: str = webencodings.decode(data, codec, errors="strict")[0]
        if "\0" not in text:
            return text
        before, byte = text.partition("\0")[0], 0
    except UnicodeDecodeError as fault:
        at = len(data) - len(fault.object) + fault.start  # the decoder saw no byte-order mark
        (before, codec), byte = webencodings.decode(data[:at], codec), data[at]
    lines = re.split("\r\n?|\n", before)
    raise error(
        f"{name}: line {len(lines)}, column {len(lines[-1]) + 1}: the byte 0x{byte:02X} is not {codec.name} "
        "text; retype that character, or if the whole file has another encoding, name it with --encoding "
        "(such as windows-1252 or utf-16)"
    )


def _codec(name: str, error: type[GlyphfxError]) -> Any:
    """The web's meaning of a name comes first, since it takes in the characters that Windows adds."""
    import webencodings

    try:
        if not (codec := webencodings.lookup(name)):
            "a".encode(name)  # refuses a codec that is not for text, such as hex
            info = codecs.lookup(name)
            codec = webencodings.lookup(info.name) or webencodings.Encoding(name, info)
    except (LookupError, ValueError):
        raise error(f"{name!r} is not an encoding; try windows-1252, shift_jis or gbk") from None
    return codec


@contextmanager
def whole_file(path: PathLike) -> Iterator[Path]:
    """A temporary path to write to. It becomes `path` only if the block ends without an exception."""
    with _PendingFiles() as pending:
        temporary = pending.add(path, b"")
        try:
            yield Path(temporary).absolute()
        except OSError as fault:
            raise _unwritable(path, fault) from None


def write_whole(path: PathLike, data: bytes) -> None:
    """Write a file atomically."""
    with _PendingFiles() as pending:
        pending.add(path, data)


def write_together(files: Iterable[tuple[PathLike, bytes]], inputs: Sequence[PathLike] = ()) -> None:
    """Write several files. None takes its name until all are written, and none may be one of `inputs`."""
    with _PendingFiles() as pending:
        for path, data in files:
            refuse_overwrite(path, inputs)
            pending.add(path, data)


class _PendingFiles:
    """Hidden files that take their names, the first one last, when the block ends without an exception.

    Missing folders are made. A file that is replaced keeps its permissions, and a link stays a link.
    Paths are strings here, since a batch would spend longer in pathlib than in writing.
    """

    def __enter__(self) -> Self:
        self._pending: list[tuple[str, str, int | None]] = []
        return self

    def add(self, path: PathLike, data: bytes) -> str:
        try:
            target, mode = _destination(path)
            folder = os.path.dirname(target)
            if folder and not os.path.exists(folder):
                os.makedirs(folder, exist_ok=True)
            temporary = os.path.join(folder, f".glyphfx-{_partial_owner}{os.urandom(8).hex()}.part")
            self._pending.append((temporary, target, mode))
            with open(temporary, "xb") as file:
                file.write(data)
        except (OSError, ValueError) as fault:
            raise _unwritable(path, fault) from None
        return temporary

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if not failure:
                self._commit()
        except (KeyboardInterrupt, SystemExit):  # too late to turn back, and half a set is worse than all
            self._pending = [each for each in self._pending if os.path.exists(each[0])]
            self._commit()
            raise
        finally:
            for temporary, _target, _mode in self._pending:
                with suppress(OSError):
                    os.unlink(temporary)

    def _commit(self) -> None:
        while self._pending:
            temporary, target, mode = self._pending[-1]
            try:
                if mode is not None:
                    os.chmod(temporary, mode)
                _replace(temporary, target)
            except OSError as fault:
                raise _unwritable(target, fault) from None
            self._pending.pop()


def name_partial_files(owner: str) -> None:
    """Put `owner` in the names of this process's unfinished files, for `remove_partial_files`."""
    global _partial_owner
    _partial_owner = owner


def remove_partial_files(owner: str, paths: Iterable[PathLike]) -> None:
    """Remove what `owner`'s processes had written of these files when they were killed."""
    targets = (os.path.realpath(path) if os.path.islink(path) else path for path in paths)
    for folder in set(map(os.path.dirname, targets)):
        for partial in Path(folder).glob(f".glyphfx-{owner}*.part"):
            with suppress(OSError):
                partial.unlink()


def _replace(temporary: str, target: str) -> None:
    """Windows refuses while either file is open, as it briefly is in a virus scanner or a game's reloader."""
    for pause in (*_PAUSES, None):
        try:
            return os.replace(temporary, target)
        except OSError as fault:
            if getattr(fault, "winerror", None) not in _IN_USE:
                raise
        if pause:
            time.sleep(pause)
    raise MediaError(f"cannot write {target}: it is open in another program, or protected")


def _destination(path: PathLike) -> tuple[str, int | None]:
    """The file that `path` stands for, and its permissions if it exists."""
    target = os.fspath(path)
    try:
        if stat.S_ISLNK(mode := os.lstat(target).st_mode):
            mode = os.stat(target := os.path.realpath(target)).st_mode
    except FileNotFoundError:
        return target, None
    if not stat.S_ISREG(mode):
        raise MediaError(f"cannot write {path}: it is a folder or a device, not a file")
    if not os.access(target, os.W_OK):
        raise MediaError(f"cannot write {path}: it is read-only")
    return target, stat.S_IMODE(mode)


def _unwritable(path: PathLike, fault: Exception) -> MediaError:
    return MediaError(f"cannot write {path}: {cause(fault)}")


def refuse_overwrite(output: PathLike, inputs: Iterable[PathLike | None]) -> None:
    """Raise if `output` is one of `inputs`, under any name. They are read only if it exists."""
    for source in filter(None, inputs if os.path.exists(output) else ()):
        with suppress(OSError, ValueError):
            if os.path.samefile(output, source):
                raise MediaError(f"{output} is also an input and would be overwritten; choose another output")


def refuse_foreign(path: PathLike, signature: bytes) -> None:
    """For an output that the user did not name: raise if it exists, and the pattern is not found in it."""
    if os.path.isfile(path) and not re.search(signature, read_bytes(path)):
        raise MediaError(
            f"{path} would be overwritten, and this command did not make it; move it, or change the output"
        )


def cause(fault: Exception) -> str:
    """What went wrong, without the error number and the path that an OSError repeats."""
    return str(getattr(fault, "strerror", None) or fault)
