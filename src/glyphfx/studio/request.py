"""What the page asks to see."""

from typing import Annotated, Any, Protocol

import msgspec

from glyphfx.renderable import Renderable

Positive = Annotated[float, msgspec.Meta(gt=0, le=1e6)]


class PageState(msgspec.Struct, forbid_unknown_fields=True):
    """The body of a request: all that is on the page."""

    markup: str = ""
    changes: dict[str, Any] = {}
    values: dict[str, str] = {}
    width: float | None = None
    captions: tuple[int, int] | None = None
    """The frame in which a style's text is shown as captions."""
    version: str = ""
    """The version of the file that `changes` apply to."""
    revision: str = ""
    """The folder's revision. It is never read: it only makes a changed file miss the cache of requests."""
    scale: Positive = 1
    fit: tuple[Positive, Positive] | None = None
    """The width and height in pixels that the preview shrinks to fit."""


class Request(Protocol):
    """What a state shows, and what the page is told of it. `subject` raises a fault that is fatal."""

    state: PageState
    values: dict[str, str]
    faults: list[dict[str, Any]]
    survey: dict[str, Any]
    pixel: bool

    def subject(self) -> Renderable: ...
