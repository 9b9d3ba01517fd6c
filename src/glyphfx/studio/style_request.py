"""A page's state as a text in the open style."""

import inspect
from collections.abc import Sequence

from glyphfx.animation.bound_effect import check_markup
from glyphfx.errors import MarkupError, StyleError
from glyphfx.markup.values import Placeholders
from glyphfx.scene import Scene
from glyphfx.studio.effects import own_effects
from glyphfx.studio.faults import explain, fault
from glyphfx.studio.preview import Preview
from glyphfx.studio.request import PageState
from glyphfx.studio.tags import survey
from glyphfx.style.style import Style
from glyphfx.text import Text
from glyphfx.transcript import TimedWord, Transcript

_WORD_SECONDS = 0.4


class StyleRequest:
    """A page's state with its style, and the `faults` in its markup. `text` raises those that are fatal."""

    def __init__(self, state: PageState, style: Style) -> None:
        self.state, values = state, Placeholders(state.values)
        self._document, faults = check_markup(state.markup, style, values)
        self.values = dict(values.items())
        self.faults = [fault(error, state.markup) for error in faults]
        self.style, self.pixel = style, style.pixel
        self.survey = survey(state.markup, style, values) | {"effects": own_effects(style)}

    def subject(self) -> Text | Scene:
        if not self.state.captions:
            return self.text()
        words = enumerate(self._document.text.split())
        spoken = [TimedWord(word, i * _WORD_SECONDS, (i + 1) * _WORD_SECONDS) for i, word in words]
        return Transcript(spoken).scene(self.style, self.state.captions)

    def text(self) -> Text:
        return Text(self.state.markup, self.style, width=self.state.width, values=self.values)

    def scripts(self, given: Sequence[str] = ()) -> list[str]:
        """The Python files that declare the user's own effects in the text: those `given`, if any are."""
        effects = [step.bound.effect for step in self.text().animation.steps]
        files = [inspect.getfile(effect.function) for effect in effects if effect.by_user]
        return list(dict.fromkeys(files and (given or files)))


def check_style(style: Style) -> None:
    """Draw a letter in it. A style loads even with a damaged font, or a bad argument in its `effects`."""
    try:
        for each in style, *(style.replace(font=font) for font in style.fonts[1:]), *style.styles.values():
            Preview(StyleRequest(PageState(markup="A", fit=(64, 64)), each)).frame(0)
        if style.captions:
            Preview(StyleRequest(PageState(markup="A", captions=(320, 320)), style)).frame(0)
    except Exception as error:  # a user's effect can raise anything
        raise StyleError(error.reason if isinstance(error, MarkupError) else explain(error)) from None
