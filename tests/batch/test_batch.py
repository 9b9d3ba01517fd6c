import csv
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

from glyphfx import Style, Text, escape
from glyphfx.cli import cli

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and links")


def table(rows):
    with Path("rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "title"), *rows])


def batch(*options, text="<var=title>", output="out/{id}.png", jobs=1):
    what = ["--text", text] if text else []
    arguments = ["batch", "rows.csv", *what, "-o", output, "-j", str(jobs), *options]
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


def files():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file() and path.name != "rows.csv")


def shows(path, text):
    return np.array_equal(np.asarray(Image.open(path)), text.render())


def command(*options):
    return [sys.executable, "-m", "glyphfx", "batch", "rows.csv", "-o", "out/{id}.png", "-j", "2", *options]


@pytest.mark.parametrize("platform", [sys.platform, "darwin"], ids=["default", "spawned"])
def test_processes_write_what_the_api_draws(platform):
    titles = [f"<b>{{fade}} {number} 東" for number in range(40)]
    table(enumerate(titles))
    script = (
        "import types, glyphfx.batch.pool as pool, glyphfx.cli\n"
        f"pool.sys = types.SimpleNamespace(platform={platform!r})\n"
        "glyphfx.cli.main()"
    )
    options = command("--text", "<var=who>: <i><var=title>", "--var", "who=Al", "--style", "gold")[3:]
    result = subprocess.run([sys.executable, "-c", script, *options], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "40 written\n"), result.stderr
    for number, title in enumerate(titles):
        assert shows(f"out/{number}.png", Text(f"Al: <i>{escape(title)}", "gold"))


def test_bad_rows_are_reported_and_the_rest_go_on():
    table([("a", "<b>A"), ("b", "<size=99999>B"), ("", "C"), ("d", ""), ("e", "<color=red>E")])
    result = batch("--markup", "title", text=None)
    assert (result.exit_code, result.stdout) == (1, "2 written, 3 failed\n")
    faults = result.stderr.splitlines()
    assert [line.split(": ")[1] for line in faults] == ["row 3", "row 4", "row 5"]
    assert "font size" in faults[0] and "'id' is empty" in faults[1] and "text is empty" in faults[2]
    assert files() == ["out/a.png", "out/e.png"]
    assert shows("out/e.png", Text("<color=red>E"))


@pytest.mark.parametrize("output", ["out/{id}.png", "out/{id}/a.png", "out/.{id}/a.png"])
def test_cells_cannot_steer_a_path(output):
    ids = [
        "../x",
        "..",
        ".",
        str(Path("abs").absolute()),
        "..\\y",
        "C:z",
        "~",
        "a\nb",
        "{title}",
        "5%d",
        "###",
    ]
    table((name, "A") for name in ids)
    assert batch(output=output).stdout == "9 written, 2 failed\n"
    assert len(files()) == 9
    assert all(name.startswith("out/") and name.count("/") == output.count("/") for name in files())


def test_a_folder_does_not_end_in_a_dot_which_windows_would_drop():
    table([("Dr", "A"), ("Dr.", "B"), ("Wait...", "C")])
    assert batch(output="out/{id}/a.png").stdout == "3 written\n"
    assert files() == ["out/Dr/a.png", "out/Dr_/a.png", "out/Wait.._/a.png"]


@posix
def test_a_cell_cannot_choose_a_link_that_leads_out():
    table([("link", "A"), ("plain", "B")])
    Path("out").mkdir()
    Path("out/link").symlink_to("..")
    assert "row 2: out/link/a.png leads out of out" in batch(output="out/{id}/a.png").stderr
    assert not Path("a.png").exists() and Path("out/plain/a.png").exists()


@pytest.mark.parametrize("pair", [("a", "a"), ("a", "A"), ("a/b", "a:b"), ("é", "e\u0301")])
def test_two_rows_with_one_path_write_nothing(pair):
    table([(pair[0], "A"), ("other", "B"), (pair[1], "C")])
    result = batch()
    assert result.exit_code == 1 and "rows 2 and 4 would both write" in result.stderr
    assert not files()


def test_counts_and_padding():
    table([("7", "A"), ("", ""), ("12", "B")])
    batch(output="out/{:03}-{ID:02}.png")
    assert files() == ["out/001-07.png", "out/002-12.png"]


def test_resume_skips_only_finished_files():
    table([("a", "A"), ("b", "B"), ("c", "C")])
    Path("out").mkdir()
    Path("out/a.png").write_bytes(b"done")
    Path("out/b.png").touch()
    assert batch("--resume").stdout == "2 written, 1 skipped\n"
    assert Path("out/a.png").read_bytes() == b"done" and shows("out/b.png", Text("B"))
    assert batch("--resume").stdout == "0 written, 3 skipped\n"
    assert batch().stdout == "3 written\n" and shows("out/a.png", Text("A"))


def test_thumbnails_equal_single_renders_and_spare_their_background():
    table([("a", "A"), ("photo", "B")])
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (90, 70, 4), np.uint8)).save("photo.png")
    before = Path("photo.png").read_bytes()
    result = batch("--background", "photo.png", "--frame", "120x60", output="{id}.png")
    assert "row 3: photo.png is also an input" in result.stderr
    assert Path("photo.png").read_bytes() == before
    Text("A").save("single.png", background="photo.png", frame=(120, 60))
    assert Path("a.png").read_bytes() == Path("single.png").read_bytes()


def test_animations():
    table([("a", "Hi")])
    batch("--duration", "0.2", text="<wave><var=title>", output="{id}.gif")
    assert Image.open("a.gif").n_frames == 5


@pytest.mark.filterwarnings("default")
def test_a_warning_comes_once_with_its_row():
    table([("a", "A"), ("b", "B")])
    (line,) = batch(output="{id}.jpg").stderr.splitlines()
    assert line.startswith("Warning: rows.csv: row 2: JPEG has no transparency")


@pytest.mark.parametrize(
    ("options", "changes", "words"),
    [
        (["--font", "Nope Sans"], {}, "no font is named 'Nope Sans'"),
        (["--pos", "1,2"], {}, "give frame too"),
        (["--background", "none.png"], {}, "cannot read"),
        ([], {"text": "<color=nope><var=title>"}, "nope"),
        ([], {"text": "<var=name>"}, "no column 'name'"),
        ([], {"text": None}, "either --text, --markup or --scene"),
        ([], {"text": "Hi", "output": "{}.png"}, "names a column"),
        ([], {"output": "out.png"}, "a file for each row"),
        ([], {"output": "out/{id}"}, "extension"),
        ([], {"output": "out/{id}/../a.png"}, "'..'"),
        ([], {"output": "rows.csv/{id}.png"}, "cannot make the folder"),
    ],
)
def test_a_fault_of_the_whole_batch_is_one_line(options, changes, words):
    table([("a", "A"), ("b", "B")])
    result = batch(*options, **changes)
    (line,) = result.stderr.splitlines()
    assert result.exit_code and words in line and not files()


@posix
@pytest.mark.parametrize("stop", ["ctrl-c", "terminate", "kill"])
def test_a_stopped_batch_leaves_whole_files_and_no_process(stop):
    table((number, f"Label {number}") for number in range(5000))
    arguments = command("--text", "<var=title>", "--size", "200")
    process = subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, start_new_session=True)
    while not any(Path().glob("out/*.png")):
        assert process.poll() is None
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGINT) if stop == "ctrl-c" else getattr(process, stop)()
    errors = process.communicate(timeout=120)[1]  # the pipe closes when the last worker has gone
    assert process.returncode and "Traceback" not in errors
    assert 0 < len(files()) < 5000
    for name in files():
        assert name.endswith(".png")
        Image.open(name).load()


@pytest.mark.skipif(sys.platform != "linux", reason="its workers must be forked")
def test_workers_that_cannot_tidy_up_leave_no_drafts():
    """Windows stops a worker as `kill` does. Here each is caught with a file half written."""
    table((number, "x") for number in range(4))
    Path("out").mkdir()
    (other := Path("out/.glyphfx-0123456789abcdef.part")).write_text("another batch's")
    script = """if True:
        import multiprocessing.process, time, glyphfx.cli, glyphfx.files
        multiprocessing.process.BaseProcess.terminate = multiprocessing.process.BaseProcess.kill
        replace = glyphfx.files._replace
        glyphfx.files._replace = lambda a, b: time.sleep(100) if b.startswith("out") else replace(a, b)
        glyphfx.cli.main()
    """
    process = subprocess.Popen([sys.executable, "-c", script, *command("--text", "<var=title>")[3:]])
    while len(files()) < 3:
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) and files() == [other.as_posix()]


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        (r"One\nTwo", "One\nTwo"),
        (r"a\r\nb\tc", "a\nb\tc"),
        (r"a\\n \o/", r"a\n \o/"),
        (r"Oui\u00a0! \u003cb>", "Oui\xa0! <b>"),
        (r"<noparse>C:\new</noparse>\nx", "C:\\new\nx"),
    ],
)
def test_escapes_are_read_in_a_cell_of_markup_and_in_no_other(cell, shown):
    table([("a", cell)])
    assert batch("--markup", "title", text=None).exit_code == 0
    assert shows("out/a.png", Text(escape(shown)))
    batch()
    assert shows("out/a.png", Text(escape(cell)))


@pytest.mark.parametrize("style_encoding", ["utf-8", "cp1252"])
def test_a_tables_encoding_does_not_garble_the_style(style_encoding):
    Path("rows.csv").write_bytes("id,title\na,Café".encode("cp1252"))
    font = Path(__file__).parents[1] / "assets" / "fonts" / "NotoSans-Regular.ttf"
    Path("Épée.ttf").write_bytes(font.read_bytes())
    Path("style.toml").write_bytes('font = "Épée.ttf"'.encode(style_encoding))
    assert batch("--encoding", "cp1252", "--style", "style.toml").exit_code == 0
    assert shows("out/a.png", Text("Café", Style(font=font)))


def test_rows_drawn_together_keep_their_own_faults_and_warnings():
    odd = {1: ("1", ""), 2: ("2", "a" * 9000), 3: ("x" * 300, "Long name"), 5: ("5", "Far too wide " * 9)}
    table(odd.get(number, (number, f"N{number}")) for number in range(80))
    faults = batch().stderr.splitlines()
    assert [line.split(": ")[1] for line in faults] == ["row 3", "row 4", "row 5"]
    assert all(word in line for word, line in zip(("empty", "limit", "cannot write"), faults, strict=True))
    assert len(files()) == 77 and shows("out/4.png", Text("N4"))
    assert "Warning: rows.csv: row 7: the text" in batch("--frame", "400x100").stderr
