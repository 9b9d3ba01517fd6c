import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import glyphfx
from glyphfx import Text, Typing
from glyphfx.cli import cli
from glyphfx.style.presets import PRESET_NAMES

GLYPHFX = [sys.executable, "-m", "glyphfx"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(glyphfx.__file__).parents[1]))


def run(*arguments, input=None):
    return CliRunner().invoke(cli, arguments, input=input, catch_exceptions=False)


def rendered(*arguments, input=None):
    result = run("render", *arguments, "-o", "a.png", input=input)
    assert (result.exit_code, result.output) == (0, "")
    return np.asarray(Image.open("a.png"))


def test_options_are_the_apis_arguments():
    markup = "Hello there <var=who>"
    options = "--style gold --font Inter --size 20 --weight 500 --color red --align center --width 90"
    picture = rendered(markup, *options.split(), *["--typing", "10", "--time", "1.5", "--var", "who=<b>=x"])
    changes = {"size": 20, "weight": 500, "fill": "red", "align": "center", "typing": Typing(cps=10)}
    text = Text(markup, "gold", width=90, values={"who": "<b>=x"}, **changes)
    assert np.array_equal(picture, text.render(1.5))


def test_frame_pos_and_anchor():
    expected = np.full((100, 200, 4), (0, 0, 128, 255), np.uint8)
    Text("Hi").draw(expected, (20, 90), anchor="bottomleft")
    options = "--frame 200x100 --pos 20,90% --anchor bottomleft --background navy"
    assert np.array_equal(rendered("Hi", *options.split()), expected)


def test_hide_at_does_not_start_typing():
    assert np.array_equal(rendered("Hello", "--hide-at", "1", "--time", "0"), Text("Hello").render())
    assert not rendered("Hello", "--hide-at", "1", "--time", "2.5").any()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_markup_file_as_editors_save_it(encoding):
    data = "\r\nCafé\r\n\r\n<b>open</b>\r\n \r\n".encode(encoding)
    Path("in.txt").write_bytes(data)
    expected = Text("Café\n\n<b>open</b>").render()
    assert np.array_equal(rendered("--file", "in.txt"), expected)
    assert np.array_equal(rendered("--file", "-", input=data), expected)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("render <size=abc>x -o a.png", "column"),
        ("render x --font Nope -o a.png", "Nope"),
        ("render x --style golden -o a.png", "did you mean 'gold'"),
        ("render x --size 0 -o a.png", "size"),
        ("render x --size big -o a.png", "--size"),
        ("render x --var hero -o a.png", "NAME=VALUE"),
        ("render x --frame 1080p -o a.png", "1920x1080"),
        ("render x -o in.txt/a.png", "cannot write"),
        ("render x -o a.bmp", "extension"),
        ("render x", "--output"),
        ("render -o a.png", "either"),
        ("render --file no.txt -o a.png", "no.txt"),
        ("render --file in.txt -o a.png", "--encoding"),
        ("render --file in.txt -o in.txt", "also an input"),
        ("rendr x", "did you mean 'render'"),
        ("gallery -o a.mp4", "PNG"),
    ],
)
def test_a_fault_is_one_line_that_names_the_cause(arguments, cause):
    Path("in.txt").write_bytes("Café".encode("cp1252"))
    result = run(*arguments.split())
    assert result.exit_code and not result.stdout
    assert cause in result.stderr and result.stderr.count("\n") == 1
    assert os.listdir() == ["in.txt"]  # noqa: PTH208


def test_mp4_says_which_background_it_used():
    result = run("render", "Hi", "-o", "a.mp4", "--duration", "0.1")
    assert result.exit_code == 0 and "background is black" in result.stderr


def test_the_gallery_has_a_different_picture_for_every_preset():
    assert run("gallery", "--columns", "1", "--size", "20").exit_code == 0
    sheet = np.asarray(Image.open("gallery.png"))[12:-12]
    assert len({cell[16:].tobytes() for cell in np.split(sheet, len(PRESET_NAMES))}) == len(PRESET_NAMES)


def test_a_png_needs_no_heavy_library():
    report = "import sys, glyphfx.cli; glyphfx.cli.cli(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", report, "render", "Hi", "-o", "a.png"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "glyphfx.export.save" in modules and not {"numba", "av", "rich.progress", "fontTools.ttLib"} & set(
        modules
    )


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_terminal_shows_progress_and_stopping_leaves_the_old_file(stop):
    import pty
    import select

    Path("a.gif").write_text("old")
    screen, terminal = pty.openpty()
    command = [*GLYPHFX, "render", "<shake>Hi", "-o", "a.gif", "--duration", "20000"]
    with subprocess.Popen(
        command,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(getattr(signal, stop), signal.SIG_DFL),  # a parent may ignore it
    ) as process:
        shown, deadline = b"", time.monotonic() + 120
        while b"%" not in shown and process.poll() is None and time.monotonic() < deadline:
            shown += os.read(screen, 4096) if select.select([screen], [], [], 0.1)[0] else b""
        process.send_signal(getattr(signal, stop))
        while process.poll() is None and time.monotonic() < deadline:  # a terminal goes on reading
            os.read(screen, 4096) if select.select([screen], [], [], 0.1)[0] else None
        stopped = process.poll() is not None
        process.kill()
    os.close(screen), os.close(terminal)
    assert b"%" in shown and stopped and process.returncode
    assert [path.read_text() for path in Path().iterdir()] == ["old"]
