"""Shells, code pages, and the files that stand beside an output."""

import os
import subprocess
from pathlib import Path

import pytest
from cli.test_render import GLYPHFX, folder, run  # noqa: F401 (a fixture)
from PIL import Image


@pytest.mark.parametrize(
    ("command", "beside"),
    [
        ("render Hi --sheet -o hero.png", "hero.json"),
        ("gallery gold", "gallery.png"),
        ("bake --chars a -o hero.fnt", "hero_0.png"),
        ("bake --chars a --style gold --split-layers -o hero.fnt", "hero_back.fnt"),
        ("bake --chars a --style gold --split-layers -o hero.xml", "hero_back.xml"),
        ("bake --chars a --style gold --split-layers -o hero.fnt", "hero_back_0.png"),
    ],
)
def test_a_file_that_was_not_named_is_replaced_only_if_glyphfx_wrote_it(command, beside):
    Path(beside).write_text('{"app": "glyphfx", "hp": 10}')
    result = run(*command.split())
    assert result.exit_code == 1 and beside in result.stderr
    assert [path.read_text() for path in Path().iterdir()] == ['{"app": "glyphfx", "hp": 10}']
    Path(beside).unlink()
    assert run(*command.split()).exit_code == 0
    first = Path(beside).read_bytes()
    assert run(*command.split(), "--size", "21").exit_code == 0
    assert Path(beside).read_bytes() != first


def test_a_font_can_be_baked_again_without_its_descriptor_or_over_optimised_pages():
    command = "bake", "--chars", "a", "-o", "a & b.xml"
    run(*command)
    Path("a & b.xml").unlink()
    assert run(*command).exit_code == 0
    Image.open("a & b_0.png").copy().save("a & b_0.png", optimize=True)
    assert run(*command).exit_code == 0


def test_a_report_in_a_file_is_utf8_whatever_the_code_page():
    Path("台本.txt").write_text("<color=赤>x", "utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run([*GLYPHFX, "check", "台本.txt"], capture_output=True, env=environment)
    assert result.stdout.decode().startswith("台本.txt:1:") and "赤" in result.stdout.decode()
    assert b"found 1 fault" in result.stderr


def test_wildcards_are_expanded_in_lists_of_files_and_not_in_markup():
    Path("[en]").mkdir()
    Path("[en]/a.txt").write_text("<size=x>")
    Path("[en]/b.txt").write_text("<size=y>")
    reports = run("check", "[en]/*.txt").stdout.splitlines()
    assert [Path(line.split(":")[0]).name for line in reports] == ["a.txt", "b.txt"]
    assert "cannot read *.md" in run("check", "*.md").stdout
    assert run("bake", "[en]/?.txt", "-o", "a.fnt").stdout.startswith("10 characters")
    Path("a.toml").write_text("size = 9")
    assert run("gallery", "*.toml").exit_code == run("render", "*", "-o", "a.png").exit_code == 0


@pytest.mark.parametrize("content", ["", "\ufeff", " \r\n\r\n", "<b></b>"])
def test_nothing_to_draw_is_an_error(content):
    Path("in.txt").write_text(content, "utf-8")
    for source in (["--file", "in.txt"], ["--file", "-"], [content.strip("\ufeff")]):
        result = run("render", *source, "-o", "a.png", input=content)
        assert result.exit_code == 1 and "has no text" in result.stderr and not Path("a.png").exists()
    assert run("render", "", "--frame", "9x9", "--background", "red", "-o", "a.png").exit_code == 0


@pytest.mark.filterwarnings("default")
def test_a_backslash_n_on_the_command_line_is_named():
    assert "<br>" in run("render", r"One\nTwo", "-o", "a.png").stderr
