"""Errors and warnings, as the page shows them."""

import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from glyphfx.animation.registry import catalogue
from glyphfx.errors import GlyphfxError, GlyphfxWarning, MarkupError
from glyphfx.markup.syntax import CANDIDATE


@contextmanager
def noting(faults: list[dict[str, Any]]) -> Iterator[None]:
    """Add the block's warnings to `faults`, but for those that are there."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", GlyphfxWarning)
        yield
    known = tuple(each["message"] for each in faults)
    faults += [{"message": note} for each in caught if not (note := str(each.message)).startswith(known)]


def fault(error: Exception, markup: str) -> dict[str, Any]:
    """An error as the page shows it: a message, and for a fault in markup the code points it covers."""
    if not isinstance(error, MarkupError):
        return {"message": explain(error)}
    tag = CANDIDATE.match(markup, error.position)
    place = {"start": error.position, "stop": tag.end() if tag else error.position + 1}
    return {"message": error.reason, "line": error.line, "column": error.column, **place}


def explain(error: Exception) -> str:
    """An error that is not glyphfx's own comes from a user's effect, as a rule: say which, and where."""
    if isinstance(error, GlyphfxError):
        return str(error)
    what = f"{type(error).__name__}: {error}"
    effects = catalogue()
    for frame, line in traceback.walk_tb(error.__traceback__):
        for effect in effects:
            if frame.f_code is getattr(effect.function, "__code__", None):
                return f"{effect.tag} raised {what} ({Path(frame.f_code.co_filename).name}, line {line})"
    return what
