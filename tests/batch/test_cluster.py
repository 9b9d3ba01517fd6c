"""A real scheduler and workers on loopback. Nothing here depends on how long a step takes."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from glyphfx import Scene, Style, Text, Texture
from glyphfx.cli import cli

distributed = pytest.importorskip("distributed")

FONTS = Path(__file__).parents[1] / "assets" / "fonts"
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PATIENCE = 300  # seconds: a limit on a hang, never waited out

# Loaded into one worker: it finishes a chunk, then stalls inside the next until it is killed.
STALL = """
import pathlib, time
from glyphfx.batch.bundle import JobBundle

draw, calls = globals().get("draw", JobBundle.draw), []  # Dask runs this file twice

def stalling(*arguments):
    calls.append(None)
    if len(calls) > 1:
        pathlib.Path("stalled").touch()
        time.sleep(3600)
    return draw(*arguments)

JobBundle.draw = stalling
"""
# Loaded into the other: it waits for that, so it cannot finish the job alone first.
HOLD = """
import pathlib, sys, time
from glyphfx.batch.bundle import JobBundle

draw = globals().get("draw", JobBundle.draw)

def holding(*arguments):
    while not pathlib.Path("stalled").exists():
        time.sleep(0.02)
    return draw(*arguments)

JobBundle.draw = holding

def refuse_the_commands_files(event, arguments):
    if event == "open" and pathlib.Path(str(arguments[0])).parent == pathlib.Path.cwd().parent:
        raise PermissionError("on a real cluster, this file is on another machine")

sys.addaudithook(refuse_the_commands_files)
"""
CARD = """
size = [200, 60]
background = "grain.png"
cues = [
    { picture = "<var=id>.png", anchor = "topleft" },
    { text = "<var=title> <b>b", style = "look.toml", font = "NotoSans-Regular.ttf", tint = "<var=color>" },
]
"""


def wait_for(condition, *processes):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline and all(process.poll() is None for process in processes)
        time.sleep(0.05)


@pytest.fixture
def start():
    """Starts a Python module. The process is killed when the test ends."""
    with ExitStack() as processes:

        def start(*arguments, **options):
            process = processes.enter_context(subprocess.Popen([sys.executable, "-m", *arguments], **options))
            processes.callback(process.kill)
            return process

        yield start


def test_workers_with_no_fonts_draw_the_same_and_one_may_die(start):
    far = Path("far").absolute()
    far.mkdir()
    (far / "stall.py").write_text(STALL)
    (far / "hold.py").write_text(HOLD)
    bare = {"GLYPHFX_FONT_PATH": "", "DASK_TEMPORARY_DIRECTORY": str(far)}
    there = {"cwd": far, "env": os.environ | bare}
    scheduler = start("dask", "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", "at.json", **there)
    wait_for(lambda: (far / "at.json").exists() and (far / "at.json").read_text().endswith("}"), scheduler)
    address = json.loads((far / "at.json").read_text())["address"]
    assert address.startswith("tcp://127.0.0.1:")
    worker = ["dask", "worker", address, *LOOPBACK, "--nthreads", "1", "--no-nanny", "--preload"]
    doomed, survivor = start(*worker, "stall.py", **there), start(*worker, "hold.py", **there)
    with distributed.Client(address, timeout=PATIENCE, set_as_default=False) as client:
        wait_for(lambda: len(client.nthreads()) == 2, doomed, survivor)

    # The paths are relative, so they mean nothing in the workers' folder.
    for name in ("NotoSans-Regular.ttf", "NotoSans-Bold.ttf"):
        shutil.copy(FONTS / name, name)
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)).save("grain.png")
    Style(fill=Texture("grain.png")).save("look.toml")
    markup = "<var=title> <b>bold <font=Noto Sans Hebrew>ש"
    titles = [f"{word} {number}" for number in range(16) for word in ("Sword", "東京", "東京の", "น้ำ🙂")]
    rows = [{"id": number, "title": title} for number, title in enumerate(titles)] + [{"id": "bad"}]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    options = [
        "--text",
        markup,
        "--style",
        "look.toml",
        "--font",
        "./NotoSans-Regular.ttf",
        "-o",
        "out/{id}.png",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    batch = start("glyphfx", "batch", "rows.jsonl", *options, "--scheduler", address, **pipes)

    wait_for((far / "stalled").exists, batch, doomed)
    doomed.kill()
    output, errors = batch.communicate(timeout=PATIENCE)
    assert output == "64 written, 1 failed\n", errors
    assert "row 65: there is no column 'title'" in errors and "Warning" not in errors
    for number, title in enumerate(titles):
        text = Text(markup, "look.toml", font="./NotoSans-Regular.ttf", values={"title": title})
        assert np.array_equal(np.asarray(Image.open(f"out/{number}.png")), text.render())

    # The same for a scene.
    Path("card.toml").write_text(CARD)
    rows = [{"id": at, "title": title, "color": f"#{at}48"} for at, title in enumerate(titles[:4])]
    for row in rows:
        Image.new("RGB", (9, 9), row["color"]).save(f"{row['id']}.png")
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    options = ["--scene", "card.toml", "-o", "cards/{id}.png", "--scheduler", address]
    output, errors = start("glyphfx", "batch", "rows.jsonl", *options, **pipes).communicate(timeout=PATIENCE)
    assert output == "4 written\n", errors
    for row in rows:
        assert np.array_equal(
            np.asarray(Image.open(f"cards/{row['id']}.png")), Scene.load("card.toml", row).render()
        )


def test_without_the_extra_it_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = CliRunner().invoke(cli, ["batch", "a.csv", "--text", "a", "-o", "{id}.png", "--scheduler", "x"])
    assert result.exit_code == 1 and "glyphfx[cluster]" in result.stderr
