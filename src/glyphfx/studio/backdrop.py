"""A picture, or a frame of a video, to stand behind the preview."""

import io
from pathlib import Path

from PIL import Image as Pillow

from glyphfx.studio.folder import VIDEO_SUFFIXES
from glyphfx.style.image import Image
from glyphfx.video.display import display_of
from glyphfx.video.source import open_source
from glyphfx.video.span import Span

_LARGEST = 2560, 2560


def backdrop(path: Path, t: float) -> bytes:
    """As a JPEG file, since a browser cannot play all that the engine can."""
    is_video = path.suffix.lower() in VIDEO_SUFFIXES
    picture = _frame(path, t) if is_video else _picture(path)
    picture.thumbnail(_LARGEST)
    picture.save(data := io.BytesIO(), "JPEG", quality=92)
    return data.getvalue()


def _picture(path: Path) -> Pillow.Image:
    picture = Pillow.fromarray(Image(path).pixels)
    return Pillow.alpha_composite(Pillow.new("RGBA", picture.size, "black"), picture).convert("RGB")


def _frame(path: Path, t: float) -> Pillow.Image:
    with open_source(path, Span(t), sdr=True, needs_video=True) as source:
        display = display_of(source.video, source.first)
        pixels = display.to_upright(source.first.to_ndarray(format="rgb24"))
    width, height = display.shown_size
    return Pillow.fromarray(pixels).resize((max(round(width), 1), round(height)))
