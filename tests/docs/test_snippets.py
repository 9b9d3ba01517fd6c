"""What the manual shows can be run."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import wave

import pytest
from click.testing import CliRunner
from docs.manual import ROOT, blocks
from PIL import Image

from docs import manual
from glyphfx import Scene, Style, Text
from glyphfx.cli import cli

PAGES = [page for page in manual.PAGES if page.name != "cookbook.md"]  # it has a test of its own
SKIP = 77
MAY_LACK = "No module named 'moviepy'", "cannot make an OpenGL"
# A process for each page, since pages declare effects and change settings.
RUNNER = f"""
import json, sys, warnings
import glyphfx

warnings.simplefilter("error", glyphfx.GlyphfxWarning)
namespace = {{"__name__": "__main__"}}
for line, code in json.load(sys.stdin):
    try:
        exec(compile("\\n" * (line - 1) + code, sys.argv[1], "exec"), namespace)
    except (ModuleNotFoundError, glyphfx.GlyphfxError) as error:
        if not any(lack in str(error) for lack in {MAY_LACK}):
            raise
        print(error, file=sys.stderr)
        sys.exit({SKIP})
"""
ONLY_PARSED = {"studio", "--scheduler", "1920x1080"}  # it would serve, connect, or take long


def each(language):
    return [
        pytest.param(code, id=f"{page.name}:{line}")
        for page in PAGES
        for line, code in blocks(page, language)
    ]


def commands():
    for page in PAGES:
        for line, code in blocks(page, "sh", "console"):
            for number, text in enumerate(code.splitlines(), line):
                command = text.split(" && ")[-1].removeprefix("$ ").removeprefix(".venv/bin/")
                if command.startswith("glyphfx "):
                    words = shlex.split(command, comments=True)[1:]
                    yield pytest.param(words, code, id=f"{page.name}:{number}")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """The files that the pages speak of."""
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "fonts").mkdir()
    for name in "Title", "Anton":
        shutil.copy(ROOT / "tests/assets/fonts/NotoSans-Bold.ttf", folder / f"fonts/{name}.ttf")
    (folder / "examples").mkdir()
    shutil.copy(ROOT / "examples/reel.toml", folder / "examples")
    for name in "coin", "font", "key", "panel":
        shutil.copy(ROOT / f"examples/mine/{name}.png", folder)
    Image.new("RGB", (64, 36), "teal").save(folder / "photo.jpg")
    Text("").save(folder / "in.mp4", frame=(640, 360), background="teal", duration=3, fps=4)
    with wave.open(str(folder / "song.wav"), "wb") as song:
        song.setparams((1, 2, 8000, 0, "NONE", ""))
        song.writeframes(bytes(2 * 8000 * 12))
    texts = {
        "rows.csv": blocks("docs/cli.md", "csv")[0][1],
        "strings.txt": "New game\n",
        "boss.toml": 'base = "fire"\n',
        "hello.toml": blocks("docs/scenes.md", "toml")[0][1],
        "guests.csv": "name,accent\nAda,red\n",
        "game.toml": 'base = "dialogue"\n',
        "my_effects.py": "",
        "chapter1.txt": "\n\nYou found it <wavee>\n\n\n\n\n\n<shake q=1>Run.\n",
        "de.po": 'msgid "<var=hero> is back."\nmsgstr "<var=hero> ist nach langer Reise endlich zurück."\n',
        "subs.srt": "1\n00:00:00,000 --> 00:00:01,000\nWait for it\n",
        "song.lrc": blocks("docs/cookbook.md", "lrc")[0][1],
        "whisper.json": json.dumps({"segments": [{"start": 0, "end": 1, "text": "Wait for it"}]}),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture
def folder(inputs, tmp_path, monkeypatch):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda page: page.name)
def test_python_blocks_run_in_order(page, inputs, tmp_path):
    if page.name not in ("README.md", "tutorial.md"):  # a newcomer has no files yet
        shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    ended = subprocess.run(
        [sys.executable, "-c", RUNNER, page],
        input=json.dumps(blocks(page, "python")),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT / "src"), "SDL_VIDEODRIVER": "dummy"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    if ended.returncode == SKIP:
        pytest.skip(ended.stderr)
    assert ended.returncode == 0, ended.stderr


@pytest.mark.parametrize("code", each("py"))
def test_fragments_are_python(code):
    compile(code, "fragment", "exec")


@pytest.mark.parametrize("code", each("toml"))
def test_style_and_scene_files_load_and_draw(code, folder):
    (folder / "style.toml").write_text(code, "utf-8")
    shown = Scene.load("style.toml") if "[[cues]]" in code else Text("Hi", Style.load("style.toml"))
    assert shown.render()[..., 3].any()


@pytest.mark.parametrize(("words", "block"), list(commands()))
def test_commands_run(words, block, folder):
    if ONLY_PARSED & set(words):
        cli.get_command(None, words[0]).make_context(words[0], words[1:])
        return
    if "examples/reel.toml" in words:  # all its frames would take long
        words = [*words, "--fps", "2"]
    before = set(folder.rglob("*"))
    result = CliRunner().invoke(cli, words, catch_exceptions=False)
    if block.startswith("$ "):  # the page shows what it prints
        assert result.output == block.partition("\n")[2]
    else:
        assert result.exit_code == 0, result.output
        assert "Warning" not in result.output
        assert set(folder.rglob("*")) > before or words[0] == "check"
