from pathlib import Path

import pytest

from glyphfx.batch.plan import PathTemplate


@pytest.mark.parametrize(("cell", "name"), [("nul", "_nul"), ("COM1", "_COM1"), ("console", "console")])
def test_a_name_that_windows_takes_for_a_device_is_changed(cell, name):
    assert PathTemplate(Path("out/{id}/{id}.png")).path({"id": cell}, 1) == Path("out", name, f"{name}.png")
