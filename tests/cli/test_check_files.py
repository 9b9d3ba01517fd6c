import csv
import io
import json
from random import Random

import pytest
from click.testing import CliRunner

from glyphfx import Text
from glyphfx.cli.check import check

TYPO = "<wavee> is not a tag; did you mean <wave>?"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, content, *options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        result = CliRunner().invoke(check, [name, *options], catch_exceptions=False)
        assert result.exit_code == bool(result.stdout), result.output
        return [line.removeprefix(f"{name}:") for line in result.stdout.splitlines()]

    return run


def as_json(strings, rng):
    data = {"<wavee>": [{"n": 1, "text": each} for each in strings]}
    return json.dumps(data, indent=rng.choice([None, 2]), ensure_ascii=rng.random() < 0.5)


def as_csv(strings, rng):
    writer = csv.writer(file := io.StringIO(), delimiter=rng.choice(",;\t"), quoting=rng.choice([0, 1]))
    writer.writerows([("id", "text"), *enumerate(each.replace("\\", "\\\\") for each in strings)])
    return file.getvalue()


def as_po(strings, rng):
    def quoted(string):
        parts = string.replace(" ", " \0" if rng.random() < 0.5 else " ").split("\0")
        return "\n".join(json.dumps(part, ensure_ascii=False) for part in parts)

    entries = (f'# <wavee>\nmsgctxt "<wavee>"\nmsgid "a"\nmsgstr {quoted(each)}\n' for each in strings)
    return 'msgid ""\nmsgstr "Last-Translator: <wavee>\\n"\n\n' + "\n".join(entries)


@pytest.mark.parametrize(("name", "write"), [("a.json", as_json), ("a.CSV", as_csv), ("a.po", as_po)])
def test_a_fault_is_found_where_it_stands_in_the_file(run, name, write):
    rng = Random(name)
    pieces = [
        '<color="red">',
        '<link="a, b">',
        *'"\\\n\t,; é😀',
        "word ",
        "<wavee>",
        "<noparse>\\n</noparse>",
    ]
    for _ in range(25):
        strings = ["".join(rng.choices(pieces, k=8)) for _ in range(4)]
        content = write(strings, rng)
        expected = [
            f"{number}:{column + 1}: {TYPO}"
            for number, line in enumerate(content.split("\n"), 1)
            for column in range(len(line))
            if line.startswith("<wavee>", column)
        ]
        if name == "a.json":
            expected = expected[1:]  # the key
        elif name == "a.po":
            lines = content.split("\n")
            expected = [
                each
                for each in expected
                if not lines[int(each.split(":")[0]) - 1].startswith(("#", "msgctxt", 'msgstr "Last'))
            ]
        assert len(expected) == "".join(strings).count("<wavee>")
        saved = b"\xef\xbb\xbf" + content.replace("\r\n", "\n").replace("\n", "\r\n").encode()
        assert run(name, content) == run(name, saved) == expected


def test_each_string_is_a_text_of_its_own(run):
    assert run("a.jsonl", '{"a": "<b>x"}\n\n{"a": "y</b>"}\n') == ["3:9: </b> closes nothing: no <b> is open"]


@pytest.mark.parametrize(
    ("name", "content", "field", "place"),
    [
        ("a.json", '{"note": "<wavee>", "lines": [{"de": "<wavee>"}], "z": "<wavee>"}', "lines", "1:39"),
        ("a.csv", "sep=;\nTitle <wavee>\nnote;Text DE\n<wavee>;a\n\nb; <wavee>\n", "text_de", "6:4"),
        (
            "a.po",
            'msgid "<wavee>"\nmsgid_plural "<wavee>"\nmsgstr[0] "a"\nmsgstr[1] "\\x41\\101<wavee>"',
            "msgstr",
            "4:20",
        ),
    ],
)
def test_a_field_narrows_the_check(run, name, content, field, place):
    assert run(name, content, "--field", field) == [f"{place}: {TYPO}"]
    assert "there is no" in run(name, content, "--field", "nothing")[0]


@pytest.mark.parametrize(
    ("name", "content", "report"),
    [
        ("a.json", '{"a": "b",\n "c" "d"}', "2:6: this is not JSON"),
        ("a.json", "[" * 200_000, "1:1: its lists and objects are nested too deeply"),
        ("a.csv", 'id,text\n1,"a <link="x">"\n', "2:3: a quote is unclosed or out of place"),
        ("a.po", 'msgid "a"\nmsgstr "say "hi""\n', "2:14: this is not part of a PO entry"),
        ("a.xlsx", "PK", "a.xlsx is a workbook"),
    ],
    ids=range(5),
)
def test_a_damaged_file_is_reported(run, name, content, report):
    (found,) = run(name, content)
    assert found.startswith(report)


def test_dialects_are_checked(run):
    assert run("a.txt", "a{done}\n[who] {shader=x}b", "--dialect", "renpy") == [
        "2:7: {shader} is not supported, and is left out"
    ]
    assert run("a.txt", "[b]a\nb[/b]", "--dialect", "bbcode") == []
    assert 'set the dialect "bbcode"' in run("a.json", '["[b]a[/b]"]')[0]


YARN = """title: Start
tags: [old {x
---
// a comment with [ and {
<<set $list to "[a {b">>
Mae: I have {$coins + 1} [plural value={count("}", 1)} one="coin" other="coins" /]. // so [
    -> [wave]Run[/wave] <<if $a < 2>> #line:[1
    => [color=\\#f00]We're \\#1[/color] \\[ {$name}
===
// [
title: End [
---
  -> {dice(6) * 2} \\# [/wave] #last
Mae: a \\// [ b
===
"""


@pytest.mark.parametrize("options", [(), ("--dialect", "yarn"), ("--width", "900")])
def test_only_the_lines_of_a_yarn_script_are_checked(run, options):
    assert [fault.split(": ")[0] for fault in run("a.yarn", YARN, *options)] == ["13:23", "14:12"]
    assert [fault.split(": ")[0] for fault in run("a.yarn", "// [\nMae: [", *options)] == ["2:6"]


def test_overflow_is_what_would_need_another_page(run):
    rng = Random(5)
    strings = [
        " ".join(rng.choices(["a", "moon", "<size=50>Blade</size>", "of"], k=rng.randint(2, 12)))
        for _ in range(40)
    ]
    paged = [Text(each, width=300, height=100, overflow="page").lines[-1].page for each in strings]
    reports = run("a.txt", "\n".join(strings), "--width", "300", "--height", "100")
    assert [int(each.split(":")[0]) for each in reports] == [at + 1 for at, page in enumerate(paged) if page]
    assert 5 < len(reports) < 35


def test_a_box_finds_broken_words_and_missing_characters(run, tmp_path):
    (tmp_path / "s.toml").write_text("system_fonts = false")
    content = '["Ok<page>Ok", "Donaudampfschiff", "a \\u706f", "<var=who>", "<size=x>"]'
    box = "--style", "s.toml", "--width", "200"
    assert run("a.json", content, "--style", "s.toml")[0].startswith("1:62: <size=x>")
    broken, missing, bad = run("a.json", content, *box)
    assert broken.startswith("1:17: a word is wider than the box's 200 px, and breaks: 'Donaudamp")
    assert missing == "1:39: no font has '灯' (U+706F)"
    assert bad.startswith("1:62: <size=x>")
    reports = run("a.json", content, *box, "--height", "40", "--var", "who=Sir Max of Moon")
    assert [each[:19] for each in reports if "overflows" in each] == [
        "1:17: it overflows ",
        "1:49: it overflows ",
    ]
