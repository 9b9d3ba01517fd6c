import os
import stat
import time
from pathlib import Path

import pytest

from glyphfx.errors import GlyphfxError, MediaError
from glyphfx.extras import import_extra
from glyphfx.files import (
    decode,
    read_text,
    refuse_overwrite,
    whole_file,
    write_together,
    write_whole,
)

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and symbolic links")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_marks_and_line_ends_change_nothing(tmp_path, encoding, newline):
    (tmp_path / "a").write_bytes(f"café{newline}東".encode(encoding))
    assert read_text(tmp_path / "a") == "café\n東"


@pytest.mark.parametrize(("text", "encoding"), [("café", "windows-1252"), ("cafe", "utf-16le")])
def test_another_encoding_names_the_option(tmp_path, text, encoding):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    with pytest.raises(MediaError, match="--encoding"):
        read_text(tmp_path / "a")
    assert read_text(tmp_path / "a", encoding) == text
    with pytest.raises(MediaError, match="'klingon' is not an encoding"):
        read_text(tmp_path / "a", "klingon")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[("日本語", name) for name in ("cp932", "euc_jp", "iso2022_jp", "shift_jis", "utf_16_le")],
        *[("café", name) for name in ("latin-1", "utf-8-sig", "UTF_8", "cp437", "cp850", "mac_roman")],
        ("한국어", "cp949"),
        ("中文", "cp936"),
        ("中文", "cp950"),
    ],
)
def test_pythons_names_for_encodings(text, encoding):
    assert decode(text.encode(encoding), "a", encoding) == text


@pytest.mark.parametrize("name", ["hex", "rot13", "zlib", "", "a\0", "undefined"])
def test_a_codec_that_is_not_for_text_is_refused(name):
    with pytest.raises(MediaError, match="is not an encoding"):
        decode(b"00", "a", name)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "stray"),
    [("utf-8", b"\xe9"), ("utf-8-sig", b"\x92"), ("utf-8", b"\0"), ("utf-16", b"\1\xdc")],
)
def test_a_stray_byte_is_named_with_its_place(encoding, stray, newline):
    data = f"東{newline}{newline}né".encode(encoding) + stray + b"ok"
    with pytest.raises(MediaError, match=f"a: line 3, column 3: the byte 0x{stray[0]:02X} .* retype"):
        decode(data, "a")


@pytest.mark.parametrize("fault", [KeyboardInterrupt, ValueError])
def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path, fault):
    (tmp_path / "a").write_text("old")
    with pytest.raises(fault), whole_file(tmp_path / "a") as draft:
        draft.write_text("half")
        raise fault
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_set_that_has_begun_to_appear_is_finished_despite_ctrl_c(tmp_path, monkeypatch):
    def replace_and_interrupt(*paths):
        monkeypatch.undo()
        Path(paths[0]).replace(paths[1])
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", replace_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_together((tmp_path / name, name.encode()) for name in "abc")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: name for name in "abc"}


@posix
def test_permissions_are_the_usual_ones_or_the_replaced_files(tmp_path):
    (tmp_path / "usual").touch()
    write_whole(tmp_path / "a", b"")
    assert (tmp_path / "a").stat().st_mode == (tmp_path / "usual").stat().st_mode
    (tmp_path / "a").chmod(0o600)
    (tmp_path / "link").symlink_to("a")
    write_whole(tmp_path / "link", b"new")
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o600
    assert (tmp_path / "a").read_bytes() == b"new"


@pytest.mark.parametrize("name", ["file/a.png", ".", "x" * 300, "a\0"])
def test_an_unwritable_path_is_named(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(MediaError, match="cannot write"):
        write_whole(tmp_path / name, b"")


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """Holds the file "a" open. Elsewhere than on Windows, its refusal to replace such a file is imitated."""

    def replace(source, target, real=os.replace):
        if not file.closed:
            fault = PermissionError(13, "Access is denied")
            fault.winerror = 5
            raise fault
        real(source, target)

    if os.name != "nt":
        monkeypatch.setattr(os, "replace", replace)
    (tmp_path / "a").write_text("old")
    with (tmp_path / "a").open() as file:
        yield file


def test_a_write_waits_for_a_brief_reader(tmp_path, monkeypatch, reader):
    monkeypatch.setattr(time, "sleep", lambda _: reader.close())
    write_whole(tmp_path / "a", b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]


def test_a_file_that_stays_open_is_said_to_be_so(tmp_path, reader):
    with pytest.raises(MediaError, match="open in another program"):
        write_whole(tmp_path / "a", b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("link", [os.link, pytest.param(os.symlink, marks=posix)])
def test_an_input_is_known_under_another_name(tmp_path, link):
    (tmp_path / "in").touch()
    link(tmp_path / "in", tmp_path / "link")
    refuse_overwrite(tmp_path / "out", [None, tmp_path / "in"])
    with pytest.raises(MediaError, match="also an input"):
        refuse_overwrite(tmp_path / "link", ["a preset", tmp_path / "in"])


def test_a_missing_library_names_its_extra():
    assert import_extra("os", "video", "video") is os
    with pytest.raises(GlyphfxError, match=r"video needs .* 'glyphfx\[video\]'"):
        import_extra("no_such_library", "video", "video")
