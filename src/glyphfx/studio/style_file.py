"""The style file that the studio has open."""

from collections.abc import Sequence
from typing import Any

from glyphfx.errors import GlyphfxError, StyleError
from glyphfx.studio import snippets
from glyphfx.studio.edited_file import EditedFile
from glyphfx.studio.faults import fault
from glyphfx.studio.matching import respell
from glyphfx.studio.request import PageState
from glyphfx.studio.style_request import StyleRequest, check_style
from glyphfx.studio.toml_file import Changes, Table
from glyphfx.style.saving import to_table
from glyphfx.style.style import Style

_AS_WRITTEN = "base", "styles"


class StyleFile(EditedFile):
    """Its `settings` are the whole style, with what its base gives and without its defaults."""

    kind, new_text = "style", 'base = "default"\nsize = 72\n'

    def read(self, table: Table) -> Table:
        settings = to_table(self.folder.style(table), self.folder.path)
        self._inherited = self.folder.base(table.get("base"))
        return settings | {key: table[key] for key in _AS_WRITTEN if key in table}

    def check(self, table: Table, values: dict[str, str]) -> None:
        check_style(self.folder.style(table))

    def request(self, state: PageState) -> StyleRequest:
        return StyleRequest(state, self.folder.style(self.changed(state.changes)))

    def blame(self, error: Exception, state: PageState) -> dict[str, Any]:
        try:
            self.check(self.changed(state.changes), state.values)
        except GlyphfxError as in_settings:
            return {"message": str(in_settings), "setting": True}
        return fault(error, state.markup)

    def code(self, state: PageState, scripts: Sequence[str]) -> dict[str, str]:
        request = self.request(state)
        output = "text.webp" if request.text().moves else "text.png"  # a GIF has no soft edges
        scripts = request.scripts(scripts)
        command = snippets.command(request, scripts, self.name, self.encoding, output)
        return {"python": snippets.python(request, scripts, output), "command": command}

    def changed(self, changes: Changes) -> Table:
        """A change that the base already gives leaves the table."""
        table, plain, inherited = dict(self.table), Style(), self._inherited
        if "base" in changes:  # what the page shows stays, whatever the new base gives
            inherited = self.folder.base(base := changes["base"])
            table = table | {"base": base} if base else {key: table[key] for key in table if key != "base"}
            kept = {key: self.settings.get(key) for key in self._inherited | inherited if key not in table}
            changes = kept | {key: value for key, value in changes.items() if key != "base"}
        for key, value in changes.items():
            if key not in Style.__struct_fields__:
                raise StyleError(f"a style has no setting {key!r}")
            if value == inherited.get(key):
                table.pop(key, None)
            elif value is None:  # TOML has no null: `false` turns off what a base turned on
                default = getattr(plain, key)
                table[key] = False if default is None else [] if default == () else default
            elif key in table:
                table[key] = respell(table[key], self.settings.get(key), value)
            else:  # captions change their base's key by key, so only what differs is written
                table[key] = respell({}, inherited.get(key), value) if key == "captions" else value
        if "weight" in table:  # which turns `synthetic_bold` on, whatever the base says
            if changes.get("synthetic_bold", self.settings.get("synthetic_bold")) is False:
                table["synthetic_bold"] = False
            elif "synthetic_bold" in changes:
                table.pop("synthetic_bold", None)
        return table
