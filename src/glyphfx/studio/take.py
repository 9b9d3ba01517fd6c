"""What the page asks to see, and the text that comes of it."""

import inspect
import math
import traceback
import warnings
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from glyphfx.animation.bound_effect import bind_tag
from glyphfx.animation.registry import known_effects
from glyphfx.canvas import Canvas
from glyphfx.errors import GlyphfxError, GlyphfxWarning, MarkupError
from glyphfx.export.pixels import Pixels
from glyphfx.export.timeline import timeline
from glyphfx.limits import check_picture
from glyphfx.markup.parser import Placeholders, parse
from glyphfx.markup.syntax import CANDIDATE
from glyphfx.style.style import Style
from glyphfx.text import Text

FPS = 60
_MOST_PIXELS = 6_000_000
"""A larger preview is drawn smaller."""

Positive = Annotated[float, msgspec.Meta(gt=0, le=1e6)]


class Draft(msgspec.Struct, forbid_unknown_fields=True):
    """All that is on the page."""

    markup: str = ""
    changes: dict[str, Any] = {}
    values: dict[str, str] = {}
    width: float | None = None
    version: str = ""
    """Of the file that the changes are to."""
    revision: str = ""
    """Of the files around it. Only the cache of takes looks at this."""
    scale: Positive = 1
    fit: tuple[Positive, Positive] | None = None
    """Pixels that the preview shrinks to."""


class Take:
    """A draft, made into a text. `faults` are those that do not prevent that; any other raises."""

    def __init__(self, draft: Draft, style: Style) -> None:
        self.draft, values, faults = draft, Placeholders(draft.values), list[MarkupError]()
        document = parse(draft.markup, style, values=values, effects=known_effects(), on_fault=faults.append)
        for tag in document.effects:
            try:
                bind_tag(tag, draft.markup)
            except MarkupError as error:
                faults.append(error)
        self.values = dict(values.items())
        self.faults = [fault(error, draft.markup) for error in sorted(faults, key=lambda e: e.position)]
        self.style = style

    def text(self) -> Text:
        return Text(self.draft.markup, self.style, width=self.draft.width, values=self.values)

    def scripts(self) -> list[str]:
        """The Python files that declare the user's own effects in it."""
        effects = [step.bound.effect for step in self.text().animation.steps]
        files = [inspect.getfile(effect.function) for effect in effects if not effect.built_in]
        return list(dict.fromkeys(files))


class Preview:
    """A take's frames, at the scale that the page shows them."""

    def __init__(self, take: Take) -> None:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", GlyphfxWarning)
            self._text = text = take.text()
            x, y, width, height = text.ink_box
        known = tuple(each["message"] for each in take.faults)
        self.notes = [note for each in caught if not (note := str(each.message)).startswith(known)]
        check_picture(width, height)
        self.size = width, height
        self.times = timeline(text, FPS)
        self.scale = scale = _scale(take.draft, max(width, 1), max(height, 1), take.style.pixel)
        self._origin = math.ceil(-x * scale), math.ceil(-y * scale)
        right, bottom = math.ceil((x + width) * scale), math.ceil((y + height) * scale)
        self.shape = max(self._origin[1] + bottom, 1), max(self._origin[0] + right, 1), 4

    def frame(self, index: int | None) -> Pixels:
        """With no index, the still."""
        pixels = np.zeros(self.shape, np.uint8)
        moment = None if index is None else self.times.moment(index % self.times.frames)
        with Canvas(pixels) as canvas:
            canvas.draw(self._text, self._origin, t=moment, scale=self.scale)
        return pixels


def fault(error: Exception, markup: str) -> dict[str, Any]:
    """For the page: a message, and for a fault in the markup the code points that it covers."""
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
    effects = [effect for kind in known_effects().values() for effect in kind.values()]
    for frame, line in traceback.walk_tb(error.__traceback__):
        for effect in effects:
            if frame.f_code is getattr(effect.function, "__code__", None):
                return f"{effect.tag} raised {what} ({Path(frame.f_code.co_filename).name}, line {line})"
    return what


def _scale(draft: Draft, width: int, height: int, pixel: bool) -> float:
    scale = min(draft.scale, math.sqrt(_MOST_PIXELS / (width * height)))
    if draft.fit:
        scale = min(scale, draft.fit[0] / width, draft.fit[1] / height)
    return math.floor(scale) if pixel and scale > 1 else scale
