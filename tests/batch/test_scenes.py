"""A scene for each row."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from glyphfx import Scene
from glyphfx.cli import cli

CARD = """
size = [120, 60]
background = "<var=color>"
values = { color = "navy" }

[[cues]]
picture = "art/<var=id>.png"
anchor = "midleft"

[[cues]]
text = "<var=name>"
size = 14
"""
ROWS = [{"id": "a", "name": "<b>Ada", "color": "red"}, {"id": "b", "name": "<var=id>", "color": "#0f0"}]


@pytest.fixture(autouse=True)
def card(folder):
    Path("in/art").mkdir(parents=True)
    Path("in/card.toml").write_text(CARD)
    for path, color in ("in/art/a.png", "gold"), ("in/art/b.png", "pink"), ("outside.png", "red"):
        Image.new("RGB", (20, 20), color).save(path)


def batch(table, *options, output="out/{}.png"):
    Path("rows.csv").write_text(table)
    return CliRunner().invoke(cli, ["batch", "rows.csv", "--scene", "in/card.toml", "-o", output, *options])


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_texts_colours_and_pictures_come_from_columns(jobs):
    rows = "".join(",".join(row.values()) + "\n" for row in ROWS)
    result = batch(f"ID,Name,Color\n{rows}../../outside,x,red\nc,x,red\na,x,blu\n", "-j", jobs)
    assert result.stdout == "2 written, 3 failed\n"
    assert all(part in result.stderr for part in ("row 4", "is outside", "c.png", "'blu' is not a colour"))
    for count, row in enumerate(ROWS, 1):
        scene = Scene.load("in/card.toml", row)
        assert scene.cues[1].text.plain == row["name"]
        assert np.array_equal(np.asarray(Image.open(f"out/{count}.png")), scene.render())


@pytest.mark.filterwarnings("default")
def test_a_column_with_a_default_may_be_missing():
    result = batch("id,name\na,Ada\n")
    assert result.exit_code == 0 and "has no column 'color'" in result.stderr
    assert Image.open("out/1.png").getpixel((0, 0))[:3] == (0, 0, 128)
    assert "there is no column 'name'" in batch("id\na\n").stderr


def test_a_fault_of_every_row_is_one_error():
    Path("in/card.toml").write_text(CARD + "sise = 3")
    result = batch("id,name,color\na,x,red\nb,y,red\n")
    assert result.stderr.count("\n") == 1 and "unknown key 'sise'" in result.stderr


def test_no_row_overwrites_the_picture_of_another():
    before = Path("in/art/b.png").read_bytes()
    result = batch("id,name,color\na,b,red\nb,new,red\n", output="in/art/{name}.png")
    assert result.stdout == "1 written, 1 failed\n" and Path("in/art/b.png").read_bytes() == before
