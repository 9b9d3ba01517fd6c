"""What a program can tune. None of it changes a pixel."""

import os
from dataclasses import dataclass

from glyphfx.errors import StyleError


@dataclass
class _Settings:
    cache_bytes: int = 128 << 20
    threads: int = min(8, os.cpu_count() or 1)

    @property
    def mask_bytes(self) -> int:
        return self.cache_bytes // 4

    @property
    def image_bytes(self) -> int:
        """For the users' own images that caches keep alive. It is beyond `cache_bytes`."""
        return self.cache_bytes // 4

    @property
    def atlas_bytes(self) -> int:
        return self.cache_bytes - self.mask_bytes


settings = _Settings()


def configure(*, cache_bytes: int | None = None, threads: int | None = None) -> None:
    """Set the memory kept for baked glyphs (128 MB at first), or the most threads that draw one frame."""
    for name, value, least in (("cache_bytes", cache_bytes, 0), ("threads", threads, 1)):
        if value is not None:
            if not isinstance(value, int) or value < least:
                raise StyleError(f"{name}: expected a whole number, at least {least}, got {value!r}")
            setattr(settings, name, value)
