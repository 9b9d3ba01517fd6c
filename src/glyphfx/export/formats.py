"""The file formats, by extension."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from glyphfx.errors import MediaError, did_you_mean
from glyphfx.export import gif, stills
from glyphfx.export.animation import Animation
from glyphfx.export.apng import write_apng
from glyphfx.export.pixels import Pixels
from glyphfx.export.timeline import FPS
from glyphfx.export.webp import write_webp


class Format(NamedTuple):
    """A file format and its writers. A format with neither `still` nor `animated` is a video."""

    name: str
    still: Callable[[Pixels], bytes] | None = None
    animated: Callable[[BinaryIO, Animation], None] | None = None
    plays: bool = True
    """Whether a moving text is written as an animation when no fps or duration asks for one."""
    alpha: bool = True
    fps: float = FPS
    max_fps: float = 1000

    @property
    def is_video(self) -> bool:
        return not (self.still or self.animated)


_JPEG = Format("JPEG", stills.jpeg, plays=False, alpha=False)
FORMATS = {
    ".png": Format("PNG", stills.png, write_apng, plays=False),
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".gif": Format("GIF", None, gif.write_gif, fps=25, max_fps=gif.MAX_FPS),  # 25 gives even delays
    ".apng": Format("APNG", stills.png, write_apng),
    ".webp": Format("WebP", stills.webp, write_webp, max_fps=90),  # browsers stretch 10 ms to 100
    ".mp4": Format("MP4", alpha=False),
    ".webm": Format("WebM"),
    ".mov": Format("ProRes"),
}


def format_of(path: Path) -> Format:
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        hint = did_you_mean(suffix, FORMATS)
        raise MediaError(f"cannot write {path}: its extension is not one of {' '.join(FORMATS)}{hint}")
    return FORMATS[suffix]
