"""How hard a file is compressed: at a quality, or at the best one that fits a size."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from glyphfx.errors import StyleError
from glyphfx.export.fitting import best_quality
from glyphfx.files import PathLike, whole_file
from glyphfx.style.value import checked, optional, whole


class Compression(NamedTuple):
    quality: int | None = None
    max_bytes: int | None = None
    codec: str | None = None

    def checked(self) -> "Compression":
        quality = checked("quality", optional(whole(1, 100)), self.quality)
        return Compression(quality, checked("max_bytes", optional(whole(1)), self.max_bytes), self.codec)

    def encode(self, encode: Callable[[int], bytes], usual: int | None, name: object) -> bytes:
        """The best bytes that fit. `usual` is the format's own quality, or None if it is lossless."""
        if self.max_bytes is None:
            return encode(self._highest(usual, name))
        tries: dict[int, bytes] = {}
        return tries[self._search(lambda q: len(tries.setdefault(q, encode(q))), usual, name)]

    def write(self, path: PathLike, write: Callable[[Path, int], object], usual: int | None) -> None:
        """The same, for a function that writes a file. The file appears whole or not at all."""
        with whole_file(path) as best:
            if self.max_bytes is None:
                write(best, self._highest(usual, path))
                return
            trial, limit = best.with_suffix(".trial.part"), self.max_bytes

            def size_at(quality: int) -> int:
                write(trial, quality)
                if (size := trial.stat().st_size) <= limit:  # each that fits is better than the last
                    trial.replace(best)
                return size

            try:
                self._search(size_at, usual, path)
            finally:
                trial.unlink(missing_ok=True)

    def _highest(self, usual: int | None, name: object) -> int:
        if usual is None and self.quality is not None:
            raise StyleError(f"{name} is lossless, so it takes no quality; WebP has one, and transparency")
        return self.quality or usual or 100

    def _search(self, size_at: Callable[[int], int], usual: int | None, name: object) -> int:
        assert self.max_bytes
        return best_quality(size_at, self.max_bytes, self._highest(usual, name), usual is None, name)


USUAL = Compression()
