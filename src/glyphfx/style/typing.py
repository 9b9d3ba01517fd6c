"""How a text is revealed and hidden over time."""

from typing import Literal

from glyphfx.style.value import Value, number, one_of, optional, positive

Step = Literal["char", "word", "line", "all"]
HideOrder = Literal["forward", "backward", "together"]


class Typing(Value, frozen=True):
    """A typewriter's pace, in characters a second. Times and pauses are seconds."""

    cps: float = 30
    by: Step = "char"
    """What shows at once. A word or a line takes as long as its characters would."""
    start: float = 0
    hide_at: float | None = None
    clause_pause: float = 0.15
    sentence_pause: float = 0.35
    input_pause: float = 1
    """How long `<waitinput>` and a page's end last where no `Typewriter` waits for a key."""
    hide: HideOrder = "forward"
    hide_cps: float | None = None
    """The speed of hiding. By default it is `cps`, or faster if that would not cross the text in a second."""

    def __post_init__(self) -> None:
        self._check(
            cps=positive,
            by=one_of(Step),
            start=number(0),
            hide_at=optional(number(0)),
            clause_pause=number(0),
            sentence_pause=number(0),
            input_pause=number(0),
            hide=one_of(HideOrder),
            hide_cps=optional(positive),
        )
