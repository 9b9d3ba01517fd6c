"""A page's state as a scene, and where its cues lie."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from glyphfx.animation.bound_effect import check_markup
from glyphfx.errors import GlyphfxError, MarkupError
from glyphfx.export.framing import place
from glyphfx.graphic import Graphic
from glyphfx.markup.values import Placeholders
from glyphfx.scene import Scene
from glyphfx.scene.reading import SceneReader
from glyphfx.scene.structure import Structure
from glyphfx.scene.values import Values
from glyphfx.studio.effects import own_effects
from glyphfx.studio.faults import fault, noting
from glyphfx.studio.request import PageState
from glyphfx.studio.tags import survey
from glyphfx.style.keys import value_at
from glyphfx.style.style import Style
from glyphfx.text import Text


class TextWatcher(SceneReader):
    """Notes what each text is laid out with, which is needed most when that fails."""

    def __init__(self, roots: Sequence[Path], encoding: str) -> None:
        super().__init__(roots, encoding)
        self.texts: dict[str, tuple[Style, Values]] = {}
        self.faulty: dict[str, MarkupError] = {}

    def _lay_out(self, markup: str, style: Style, values: Values, options: dict[str, Any]) -> Text:
        self.texts[markup] = style, values
        try:
            return super()._lay_out(markup, style, values, options)
        except GlyphfxError as error:
            if isinstance(error.__context__, MarkupError):
                self.faulty[markup] = error.__context__
            raise


class SceneRequest:
    """As `StyleRequest`. The state's markup is that of the cue that is picked."""

    pixel = False

    def __init__(self, state: PageState, structure: Structure, reader: TextWatcher) -> None:
        self.state, self.values = state, samples(structure, state.values)
        self.faults: list[dict[str, Any]] = []
        self.survey: dict[str, Any] = {}
        reader.texts, reader.faulty = {}, {}
        with noting(self.faults):
            try:
                self._scene: Scene | Exception = reader.scene(structure, self.values)
            except Exception as error:  # a user's effect can raise anything
                self._scene = reader.faulty.get(state.markup, error)
            if state.markup in reader.texts:
                self._survey(*reader.texts[state.markup])
        if isinstance(scene := self._scene, Scene):
            tags = [cue.text.tags for cue in scene.cues if isinstance(cue.text, Graphic)]
            looks = [*(Style(tags=each) for each in tags if each), *(s for s, _ in reader.texts.values())]
            homes = [place(scene.size, None, value_at(cue.anchor, None))[0] for cue in scene.cues]
            self.survey |= {"effects": own_effects(*looks), "homes": homes}

    def subject(self) -> Scene:
        if isinstance(self._scene, Exception):
            raise self._scene
        return self._scene

    def _survey(self, style: Style, given: Values) -> None:
        markup, values = self.state.markup, Placeholders({name: str(each) for name, each in given.items()})
        self.faults += [fault(error, markup) for error in check_markup(markup, style, values)[1]]
        self.survey = survey(markup, style, values)


def samples(structure: Structure, given: dict[str, str]) -> dict[str, str]:
    """For the values that have no default. Each is at first its own name."""
    return {name: given.get(name, name) for name, needed in structure.names.items() if needed}


def cue_boxes(scene: Scene, t: float) -> list[dict[str, Any]]:
    """The layout boxes of the cues that show, back to front, and the points that they turn about."""
    numbers = {id(cue): number for number, cue in enumerate(scene.cues)}
    boxes = []
    for cue, age in scene.showing(t):
        placement, (width, height) = cue.placement(age), cue.drawable.size
        if not (width and height):  # an emitter is a point
            left, top, width, height = -(side := min(scene.size) / 12) / 2, -side / 2, side, side
        else:
            left = top = 0
        corners = [(left + u * width, top + v * height) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
        points = [[*map(float, placement.on_target(*corner))] for corner in corners]
        pivot = float(placement.x), float(placement.y)
        boxes.append({"cue": numbers[id(cue.cue)], "corners": points, "pivot": pivot})
    return boxes
