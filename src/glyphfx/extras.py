"""Importing the libraries that come with an extra."""

from importlib import import_module
from typing import Any

from glyphfx.errors import GlyphfxError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """A module that comes with an extra, such as `import_extra("av", "video", "writing video")`."""
    try:
        return import_module(module)
    except ImportError as fault:
        raise GlyphfxError(
            f"{purpose} needs the [{extra}] extra: pip install 'glyphfx[{extra}]' ({fault})"
        ) from None
