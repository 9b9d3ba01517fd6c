"""The scene file that the studio has open."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from glyphfx.canvas import Canvas
from glyphfx.drawable import Drawable
from glyphfx.errors import MarkupError, StyleError
from glyphfx.scene.structure import Structure, StructureReader, within
from glyphfx.studio import snippets
from glyphfx.studio.edited_file import EditedFile
from glyphfx.studio.faults import explain, fault
from glyphfx.studio.matching import respell
from glyphfx.studio.preview import Preview
from glyphfx.studio.request import PageState
from glyphfx.studio.scene_request import SceneRequest, TextWatcher, samples
from glyphfx.studio.toml_file import Changes, Table


class SceneFile(EditedFile):
    """Its `settings` are the file's table as it is written."""

    kind, new_text, headed = "scene", "size = [1920, 1080]\nduration = 5\n", ("cues",)
    _reader: TextWatcher

    def read(self, table: Table) -> Table:
        self._reader = TextWatcher(self.folder.roots, self.encoding)  # the files that it keeps may be stale
        structure = self._structure(table)
        values = samples(structure, {})
        if not values.keys() & structure.setting_names:  # a name is no sample of a colour or a path
            with self.folder.watching(self._reader):
                self._reader.scene(structure, values)
        settings: Table = msgspec.json.decode(msgspec.json.encode(table))
        return settings

    def changed(self, changes: Changes) -> Table:
        new = {key: value for key, value in (self.settings | changes).items() if value is not None}
        table: Table = respell(self.table, self.settings, new)
        return table

    def check(self, table: Table, values: dict[str, str]) -> None:
        """Each cue is drawn, since no one frame need show them all."""
        try:
            request = self._request(table, PageState(values=values, fit=(64, 64)))
            Preview(request).frame(None)
            for number, cue in enumerate(request.subject().cues, 1):
                assert isinstance(cue.content, Drawable)
                with within(f"cue {number}"), Canvas(np.zeros((64, 64, 4), np.uint8)) as canvas:
                    canvas.draw(cue.content, (0, 0), t=0, scale=64 / max(*cue.content.size, 64))
        except Exception as error:  # a user's effect can raise anything
            raise StyleError(explain(error)) from None

    def request(self, state: PageState) -> SceneRequest:
        return self._request(self.changed(state.changes), state)

    def blame(self, error: Exception, state: PageState) -> dict[str, Any]:
        return fault(error, state.markup) | ({} if isinstance(error, MarkupError) else {"setting": True})

    def code(self, state: PageState, scripts: Sequence[str]) -> dict[str, str]:
        request = self.request(state)
        output = self.path.stem + (".webp" if request.subject().moves else ".png")
        folders = [str(root) for root in self.folder.roots[1:]]
        use = snippets.SceneUse(self.name, request.values, folders, self.encoding, scripts, output)
        return {"python": use.python(), "command": use.command()}

    def _request(self, table: Table, state: PageState) -> SceneRequest:
        structure = self._structure(table)
        with self.folder.watching(self._reader):
            return SceneRequest(state, structure, self._reader)

    def _structure(self, table: Table) -> Structure:
        with self.folder.watching(self._reader):
            return StructureReader(self._reader).unsaved(table, self.path)
