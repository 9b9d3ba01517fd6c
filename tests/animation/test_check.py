import pytest
from click.testing import CliRunner

from glyphfx.animation.registry import known_effects
from glyphfx.cli import cli

SCRIPT = "Hi <var=hero>, I <3 you\n\né <wavee>x\n<shake a=big>y</shake> <size=abc>\n"


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *options, encoding="utf-8"):
        (tmp_path / "a.txt").write_bytes(text.encode(encoding))
        result = CliRunner().invoke(cli, ["check", *options, "a.txt"])
        return result.exit_code, result.stdout.splitlines()

    return run


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_every_fault_has_its_place(check, encoding, end):
    status, lines = check(SCRIPT.replace("\n", end), encoding=encoding)
    assert status == 1
    assert [line.split()[0] for line in lines] == ["a.txt:3:3:", "a.txt:4:1:", "a.txt:4:24:"]
    assert "did you mean <wave>?" in lines[0]


def test_a_clean_file(check):
    assert check("<wave>Across\nlines</wave> <?roar=1><waitinput>{#fade d=2}\n") == (0, [])


def test_tags_left_open_on_every_line(check):
    status, lines = check("<wave><color=red>Hello\n" * 1000 + "<wave q=1>")
    assert (status, [line.split()[0] for line in lines]) == (1, ["a.txt:1001:1:"])


def test_an_unreadable_file_does_not_stop_the_rest(check):
    status, lines = check("<wavee>", "missing.txt")
    assert status == 1 and "missing.txt" in lines[0] and lines[1].startswith("a.txt:1:1:")
    assert "--encoding" in check("café", encoding="cp1252")[1][0]


def test_own_effects(check, tmp_path):
    (tmp_path / "fx.py").write_text("import glyphfx\nglyphfx.effect('waves')(lambda chars, n=1: None)\n")
    assert check("<waves n=2>a")[0] == 1
    try:
        assert check("<waves n=2>a", "--effects", "fx.py") == (0, [])
    finally:
        for effects in known_effects().values():
            effects.pop("waves", None)


def test_a_font_that_is_not_installed(check):
    status, lines = check("Hi <font=Nope>there")
    assert status == 1 and lines[0].startswith("a.txt:1:4:") and "Nope" in lines[0]


def test_the_styles_tags(check, tmp_path):
    (tmp_path / "a.toml").write_text("[tags.slam]\nscale = 2\n")
    status, lines = check("{slam per=word}a\n<slams>b\n{#slam q=1}", "--style", "a.toml")
    assert (status, [line.split()[0] for line in lines]) == (1, ["a.txt:2:1:", "a.txt:3:1:"])
