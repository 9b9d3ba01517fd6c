import io
import runpy
import shlex
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import glyphfx
from glyphfx import Outline, Style, Text, Typing
from glyphfx.animation.registry import known_effects
from glyphfx.cli import cli
from glyphfx.export.formats import FORMATS
from glyphfx.limits import STUDIO_REQUEST
from glyphfx.markup.reader import TAG_NAMES
from glyphfx.studio import snippets
from glyphfx.studio.request import PageState
from glyphfx.studio.style_request import StyleRequest

FONT = Path(glyphfx.__file__).parent / "fonts/bundled/Inter.var.ttf"
AWKWARD = """-"It's" $(x) `y` \\n <b>\U0001f600</b>\n''' <var=who>"""


def pixels(reply):
    picture = reply.json()["picture"]
    shape = picture["height"], picture["width"], 4
    return np.frombuffer(reply.body, np.uint8, np.prod(shape)).reshape(shape)


def messages(reply):
    return " ".join(fault["message"] for fault in reply.json()["faults"])


def test_the_preview_is_the_librarys_picture(start):
    studio, state = start(), {"markup": "<wave>Hello there", "changes": {"fill": "red"}, "width": 120}
    text = Text(state["markup"], size=40, fill="red", width=120)
    assert np.array_equal(pixels(studio.ask("api/draw", state)), text.render())
    assert np.array_equal(pixels(studio.ask("api/draw?frame=15", state)), text.render(0.25))
    run = studio.ask("api/frames?frame=59&count=3", state).body  # the loop has 60
    frames = [text.render(t).tobytes() for t in (59 / 60, 0, 1 / 60)]
    assert run in [b"".join(frames[:count]) for count in (1, 2, 3)]


def test_a_large_text_is_drawn_to_fit(start):
    reply = start().ask("api/draw", {"markup": "Huge", "changes": {"size": 2000}, "fit": [300, 300]})
    assert 295 <= pixels(reply).shape[1] <= 302
    assert reply.json()["picture"]["size"] == list(Text("Huge", size=2000).ink_box[2:])


def test_every_fault_has_its_place(start):
    report = start().ask("api/draw", {"markup": "a <wavee>\n<size=x>b<wave q=1>"}).json()
    assert "picture" not in report
    places = [(fault["line"], fault["column"], fault["start"], fault["stop"]) for fault in report["faults"]]
    assert places == [(1, 3, 2, 9), (2, 1, 10, 18), (2, 10, 19, 29)]


def test_a_near_miss_is_drawn_and_reported_once(start):
    report = start().ask("api/draw", {"markup": "a <wavee>"}).json()
    assert "picture" in report
    assert [fault["start"] for fault in report["faults"]] == [2]


def test_every_tag_and_preset_on_offer_draws(start):
    studio = start()
    Image.new("RGB", (4, 4)).save(studio.path.with_name("coin.png"))
    catalog = studio.ask("api/catalog").json()
    assert len(catalog["tags"]) == len(TAG_NAMES)
    markup = "".join(f"{tag['open']}x{tag['close']}" for tag in catalog["tags"] + catalog["effects"])
    reply = studio.ask("api/draw", {"markup": markup, "changes": {"sprites": {"coin": "coin.png"}}})
    assert not messages(reply)
    for name, preset in catalog["presets"].items():
        assert studio.save(**dict.fromkeys(Style.__struct_fields__) | preset).status == 200
        assert Style.load(studio.path) == Style.load(name)


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"markup": "x" * 2_000_001}, "the markup's length"),
        ({"markup": "x", "changes": {"size": 1e9}}, "the font size"),
        ({"markup": "W" * 40, "changes": {"size": 4000}}, "the picture's side"),
        ({"markup": "x", "changes": {"layers": [{"type": "glow", "radius": 1e7}]}}, "the limit is"),
        ({"markup": "x", "changes": {"font": "No Such"}}, "no font is named"),
        ({"markup": "x", "changes": {"size": "big"}}, "size"),
        ({"markup": "x", "changes": {"bass": "gold"}}, "no setting 'bass'"),
        ({"markup": "x", "width": -1}, "width"),
    ],
)
def test_a_bad_request_is_explained_and_the_server_carries_on(start, state, cause):
    studio = start()
    assert cause in messages(studio.ask("api/draw", state))
    assert pixels(studio.ask("api/draw", {"markup": "x"})).any()


def test_malformed_and_oversized_requests_are_refused(start):
    studio = start()
    for body in "{", '{"markup": 1}', '{"markup": "\\ud800"}', '{"changes": {"a": ' + "[" * 100_000:
        assert studio.ask("api/draw", body).status == 400
    assert studio.ask("api/frames?frame=soon", {}).status == 400
    assert studio.ask("api/thumbnail?preset=look.toml").status == 400
    assert studio.ask("api/draw", "", {"Content-Length": STUDIO_REQUEST.most + 1}).status == 413
    assert studio.ask("api/draw", {"markup": ""}).json()["faults"] == []


def test_it_needs_its_token_host_and_origin(start):
    studio = start()
    port = urlsplit(studio.address).port
    for name in "", "main.js", "api/file":
        assert studio.ask(name).status == 200
        assert studio.ask(name, headers={"Host": f"localhost:{port}"}).status == 200
        assert studio.ask(name, root="/").status == studio.ask(name, root="/wrong/").status == 403
        assert studio.ask(name, headers={"Host": f"example.test:{port}"}).status == 403
        for origin in "http://example.test", "null", f"http://127.0.0.1:{port + 1}":
            assert studio.ask(name, headers={"Origin": origin}).status == 403
    assert studio.ask("../routes.py").status == 404
    assert "default-src 'self'" in studio.ask("").headers["Content-Security-Policy"]


def test_the_address_for_the_browsers_command_line_works_once(start):
    studio = start()
    root = urlsplit(studio.guard.launch_address).path
    assert studio.ask("", root=root).headers["Location"] == urlsplit(studio.address).path
    assert studio.ask("", root=root).status == 403


def test_it_reads_only_the_styles_folder(start, tmp_path, monkeypatch):
    studio = start()
    Image.new("RGB", (4, 4)).save(tmp_path / "far.png")
    (tmp_path / "far.toml").write_text("size = 9")
    for name in "far.ttf", "far":
        shutil.copy(FONT, tmp_path / name)
    for name in "far.png", "far.ttf":
        studio.path.with_name(f"link-{name}").symlink_to(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    images = "../far.png", str(tmp_path / "far.png"), "link-far.png"
    for changes in [
        *({"fill": {"type": "texture", "image": image}} for image in images),
        *({"font": font} for font in ("../far.ttf", "far.ttf", "far.ttf#0", "far", "link-far.ttf#0")),
        {"styles": {"a": "../far.toml"}},
        {"styles": {"a": {"base": "../far.toml"}}},
        {"styles": {"a": {"font": "far"}}},
    ]:
        assert "outside the open file's folder" in messages(studio.ask("api/draw", {"changes": changes})), (
            changes
        )
    assert "not a colour" in studio.ask("api/export?background=far.png", {"markup": "x"}).json()["message"]


def test_another_folder_can_be_opened_to_it(start, tmp_path):
    (tmp_path / "fonts").mkdir()
    shutil.copy(FONT, tmp_path / "fonts/mine.ttf")
    with pytest.raises(glyphfx.StyleError, match="--folder"):
        start('font = "../fonts/mine.ttf"')
    studio = start('font = "../fonts/mine.ttf"', folders=[tmp_path / "fonts"])
    assert studio.ask("api/file").json()["fonts"] == ["../fonts/mine.ttf"]
    assert pixels(studio.ask("api/draw", {"markup": "x"})).any()


def test_a_save_keeps_what_the_page_does_not_show(start):
    content = 'base = "caption"  # ours\nsize = 50\n\n[styles]\nloud = "fire"\n\n[captions]\nmax_words = 2\n'
    studio = start(content)
    assert studio.save(size=60).status == 200
    assert studio.path.read_text() == content.replace("50", "60")
    assert [path.name for path in studio.path.parent.iterdir()] == ["look.toml"]


def test_a_save_can_turn_off_what_a_base_turned_on(start):
    studio = start("")
    base = Style(
        size=9, layers=[Outline()], typing=Typing(), features={"tnum": 1}, language="tr", italic=True
    )
    base.save(studio.path.with_name("base.toml"))
    studio.path.write_text('base = "base.toml"\n')
    studio.save(**dict.fromkeys(studio.ask("api/file").json()["settings"].keys() - {"base"}))
    assert Style.load(studio.path) == Style()
    studio.save(size=9)
    assert "size" not in studio.path.read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_windows_file_keeps_its_line_ends(start, encoding):
    studio = start("# café\r\nsize = 50\r\n".encode(encoding))
    studio.save(weight=500)
    written = "# café\r\nsize = 50\r\nweight = 500\r\n"
    assert studio.path.read_bytes() == written.encode(encoding.replace("16", "8"))


def test_a_new_file_is_made_only_by_saving(start):
    studio = start(None)
    assert not studio.ask("api/file").json()["exists"] and not studio.path.exists()
    assert studio.save(size=30).json()["exists"]
    assert Style.load(studio.path) == Style.load("default").replace(size=30)


def test_an_edit_made_elsewhere_is_never_overwritten(start):
    studio = start()
    seen = studio.ask("api/file").json()["version"]
    for theirs in "size = 41\n", "size = = 41\n":
        studio.path.write_text(theirs)
        assert studio.ask("api/watch").json()["version"] != seen
        assert studio.save(seen, size=50).status == 409
        assert studio.path.read_text() == theirs
    state = studio.ask("api/file").json()
    assert "TOML" in state["fault"] and state["settings"] == {"size": 41}
    assert studio.save(size=50).status == 409


def test_a_style_that_would_not_load_is_not_saved(start):
    studio = start("size = 5\n")
    for changes in {"size": -1}, {"language": "a\0"}, {"typing": {"hide_at": None}}:
        assert studio.save(**changes).status == 400
    assert studio.path.read_text() == "size = 5\n"


def test_a_changed_base_is_noticed(start, tmp_path):
    (base := tmp_path / "styles/base.toml").write_text("size = 5")
    studio = start('base = "base.toml"')
    before = studio.ask("api/watch").json()
    base.write_text("size = 55")
    assert studio.ask("api/watch").json() != before
    assert studio.ask("api/file").json()["settings"] == {"base": "base.toml", "size": 55}


@pytest.mark.filterwarnings("ignore:.*no transparency")
def test_every_format_downloads(start, tmp_path):
    studio, markup = start(), "<wave f=4hz>Hi"
    offered = [each["suffix"] for each in studio.ask("api/catalog").json()["formats"]]
    assert {FORMATS[suffix] for suffix in offered} == set(FORMATS.values())
    for suffix in offered:
        reply = studio.ask(f"api/export?suffix={suffix}&background=navy", {"markup": markup})
        if FORMATS[suffix].is_video:
            with pytest.importorskip("av").open(io.BytesIO(reply.body)) as video:
                assert len(list(video.decode(video=0))) == 15
        else:
            Text(markup, size=40).save(path := tmp_path / f"own{suffix}", background="navy")
            assert reply.body == path.read_bytes()
    assert studio.ask("api/export?suffix=/../x.png", {"markup": markup}).status == 400


def test_the_preview_and_a_download_do_not_disturb_each_other(start, tmp_path):
    studio, markup = start('base = "gold"\nsize = 30'), "<wave>Quick <rainb>brown fox"
    with ThreadPoolExecutor() as pool:
        download = pool.submit(studio.ask, "api/export?suffix=.apng", {"markup": markup})
        sizes = range(24, 36)
        shown = [
            studio.ask("api/draw?frame=6", {"markup": markup, "changes": {"size": size}}) for size in sizes
        ]
    for size, reply in zip(sizes, shown, strict=True):
        assert np.array_equal(pixels(reply), Text(markup, "gold", size=size).render(0.1))
    Text(markup, "gold", size=30).save(tmp_path / "own.apng")
    assert download.result().body == (tmp_path / "own.apng").read_bytes()


@pytest.mark.filterwarnings("ignore:no glyph")
def test_the_copied_code_draws_the_same_picture(start, tmp_path, monkeypatch):
    shutil.copy(FONT, tmp_path / "styles/it's.ttf")
    Image.new("RGB", (4, 4), "red").save(tmp_path / "styles/red.png")
    studio = start(
        'base = "glitch"\neffects = ""\nfont = ["it\'s.ttf", "Inter"]\nsprites = {r = "red.png"}\n'
        'styles = {a = "caption"}\nlayers = [{type = "shadow", outline = {width = 2}}]\n'
    )
    monkeypatch.chdir(tmp_path)
    state = {"markup": AWKWARD + "<sprite=r>", "width": 150, "values": {"who": "'; <b>"}}
    code, shown = studio.ask("api/code", state).json(), pixels(studio.ask("api/draw", state))

    exec(code["python"], made := {})
    assert made["text"].markup == state["markup"]
    assert np.array_equal(made["text"].render(), shown)
    assert made["style"].styles == Style.load(studio.path).styles

    (output := next(tmp_path.glob("text.*"))).rename(tmp_path / "from-python")
    assert CliRunner().invoke(cli, shlex.split(code["command"])[1:]).exit_code == 0
    assert output.read_bytes() == (tmp_path / "from-python").read_bytes()


def test_the_copied_code_brings_a_users_effect_along(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text("import glyphfx\nglyphfx.effect('ghost')(lambda chars: chars.fade(0.5))")
    runpy.run_path("mine.py")
    code = start().ask("api/code", {"markup": "<ghost>Hi"}).json()

    del known_effects()["running"]["ghost"]
    exec(code["python"], made := {})
    assert made["text"].plain == "Hi"
    from_python = (output := next(tmp_path.glob("text.*"))).read_bytes()

    del known_effects()["running"]["ghost"]
    assert CliRunner().invoke(cli, shlex.split(code["command"])[1:]).exit_code == 0
    assert output.read_bytes() == from_python


def test_powershell_gets_its_own_quoting():
    request = StyleRequest(PageState(markup="It's $x ’"), Style())
    command = snippets.command(request, [], "a b.toml", "utf-8", "text.png", powershell=True)
    assert command == "glyphfx render 'It''s $x ’’' --style 'a b.toml' -o 'text.png'"


@pytest.mark.parametrize(
    ("name", "cause"), [("look.txt", "ends in .toml"), ("bad.toml", "did you mean 'size'")]
)
def test_the_command_names_a_fault_in_one_line(tmp_path, name, cause):
    (tmp_path / name).write_text("sise = 3")
    result = CliRunner().invoke(cli, ["studio", "--no-browser", str(tmp_path / name)])
    assert result.exit_code == 1 and cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_serves_a_users_effects_until_it_is_interrupted(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("import glyphfx\nglyphfx.effect('hop')(lambda chars, a='1em': None)")
    monkeypatch.setenv("PYTHONPATH", str(Path(glyphfx.__file__).parents[1]))
    # A test run in the background inherits a deafness to Ctrl-C.
    script = "import signal as s, glyphfx.cli as c; s.signal(s.SIGINT, s.default_int_handler); c.main()"
    command = [sys.executable, "-c", script, "studio", "--no-browser", "--effects", "mine.py"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(address + "api/catalog") as reply:
                assert b'"<hop>"' in reply.read()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()
    assert not (tmp_path / "style.toml").exists()
