import os
import shutil
import sys

import pytest
from fonts.font_tools import ASSETS, area, face, glyph, stack
from fontTools.ttLib import TTCollection, TTFont

from glyphfx.errors import FontError
from glyphfx.fonts import installed
from glyphfx.fonts.find import font_files
from glyphfx.fonts.installed import BUNDLED, FOLDERS_VARIABLE, installed_families, is_family

REGULAR, BOLD = ASSETS / "NotoSans-Regular.ttf", ASSETS / "NotoSans-Bold.ttf"


def ink_area(each):
    return area(each.shape(glyph(each, "H"), 32))


def lean(each):
    points = each.shape(glyph(each, "l"), 32).points
    return points[points[:, 1] < -0.6, 0].min() - points[points[:, 1] > -0.1, 0].min()


def renamed(source, target, *names):
    font = TTFont(source)
    for text, *where in names:
        font["name"].setName(text, *where)
    font.save(target)


def test_inter_needs_no_installed_fonts(monkeypatch):
    monkeypatch.setenv(FOLDERS_VARIABLE, "")
    assert installed_families() == ["Inter"]
    assert ink_area(face("Inter")) > 0


def test_inter_is_always_the_bundled_one(tmp_path, monkeypatch):
    renamed(REGULAR, tmp_path / "Inter.ttf", ("Inter", 1, 3, 1, 0x409))
    monkeypatch.setenv(FOLDERS_VARIABLE, str(tmp_path))
    assert face("inter").path.parent == BUNDLED


@pytest.mark.parametrize(
    ("name", "weight", "path"),
    [
        ("Noto Sans", 400, REGULAR),
        ("noto SANS", 500, REGULAR),
        ("NotoSans", 100, REGULAR),
        ("Noto Sans", 600, BOLD),
        ("Noto Sans Bold", 400, BOLD),
        ("NotoSans-Bold", 900, BOLD),
        ("Noto Sans Regular", 700, BOLD),
        ("notosans-bold.TTF", 400, BOLD),
        (BOLD, 400, BOLD),
        (BOLD, 700, BOLD),
        (REGULAR, 700, BOLD),
    ],
)
def test_names_paths_and_weights_reach_the_real_face(name, weight, path):
    assert face(name, weight=weight, system_fonts=False) is face(path)


def test_a_translated_family_name(tmp_path, monkeypatch):
    for path in REGULAR, BOLD:
        renamed(path, tmp_path / path.name, ("测试黑体", 1, 3, 1, 0x804))
    monkeypatch.setenv(FOLDERS_VARIABLE, str(tmp_path))
    assert face("测试黑体").path.name == REGULAR.name
    assert face("测试黑体", weight=700).path.name == BOLD.name


def test_variable_axes_and_named_instances():
    areas = [ink_area(face("Inter", weight=weight)) for weight in (100, 400, 450, 900)]
    assert areas == sorted(set(areas))
    assert face("Inter Bold") is face("Inter", weight=700) is face("Inter", axes={"wght": 700})
    assert face("Inter", weight=1000) is face("Inter Black", weight=700)
    assert face("Inter Bold Italic") is face("Inter", weight=700, italic=True)
    assert face("Inter", italic=True) is face("Inter", axes={"slnt": -10})
    assert len({face("Inter", weight=w, italic=i).key for w in (400, 700) for i in (False, True)}) == 4


def test_bold_and_italic_are_made_only_where_there_are_none(tmp_path):
    alone = shutil.copy(REGULAR, tmp_path)
    plain, bold, italic = face(alone), face(alone, weight=700), face(alone, italic=True)
    assert 1.2 < ink_area(bold) / ink_area(plain) < ink_area(face(BOLD)) / ink_area(plain)
    assert bold.hb.get_glyph_h_advance(glyph(bold, "H")) > plain.hb.get_glyph_h_advance(glyph(plain, "H"))
    assert bold.ink(glyph(bold, "H"))[3] == pytest.approx(0, abs=0.002)
    assert (lean(plain), lean(italic)) == pytest.approx((0, 0.15), abs=0.01)
    assert face(alone, weight=500) is plain
    assert face(alone, BOLD, weight=700) is face(BOLD)
    assert face("Noto Color Emoji", weight=700, italic=True) is face("Noto Color Emoji")


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
@pytest.mark.parametrize("source", [REGULAR, ASSETS / "NotoSansCJKjp-Regular.otf"])
def test_web_fonts(tmp_path, source, flavor):
    font = TTFont(source)
    font.flavor = flavor
    font.save(path := tmp_path / f"é 字#1.{flavor.upper()}")
    assert face(path).shape(40, 32).points.tolist() == face(source).shape(40, 32).points.tolist() != []


def test_collections(tmp_path):
    collection = TTCollection()
    collection.fonts = [TTFont(path) for path in (REGULAR, BOLD, ASSETS / "TestPixel.ttf")]
    collection.save(path := tmp_path / "all.ttc")
    members = ["", "#2", "#test pixel", "#Noto Sans Bold", "#Noto Sans"]
    assert [face(f"{path}{member}").index for member in members] == [0, 2, 2, 1, 0]
    assert face(path, weight=700).index == 1
    with pytest.raises(FontError, match=r"no member '3'.*#1 Noto Sans Bold, #2 Test Pixel"):
        face(f"{path}#3")


def test_the_key_follows_the_content_and_a_face_outlives_its_file(tmp_path):
    path = tmp_path / "font.ttf"
    shutil.copy(REGULAR, path)
    before = face(path)
    path.write_bytes(BOLD.read_bytes())
    assert (before.key, face(path).key) == (face(REGULAR).key, face(BOLD).key)
    path.write_bytes(b"")
    assert ink_area(before) == ink_area(face(REGULAR))


def test_a_font_in_the_home_folder_is_read_again_when_it_changes(tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    for source in REGULAR, BOLD:
        (tmp_path / "font.ttf").write_bytes(source.read_bytes())
        assert face("~/font.ttf").key == face(source).key


def test_large_fonts_that_start_alike_have_their_own_keys(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.ttf").write_bytes(REGULAR.read_bytes() + bytes(2 << 20) + name.encode())
    assert face(tmp_path / "a.ttf").key != face(tmp_path / "b.ttf").key


def test_a_relative_path_follows_the_working_folder(tmp_path, monkeypatch):
    for source in REGULAR, BOLD:
        (folder := tmp_path / source.stem).mkdir()
        shutil.copy(source, folder / "font.ttf")
        monkeypatch.chdir(folder)
        assert face("font.ttf").key == face(source).key


def test_an_unknown_font_names_itself_the_folders_and_near_matches():
    with pytest.raises(FontError, match=r"'Nope Sans'.*did you mean 'Noto Sans'") as error:
        stack("Inter", "Nope Sans")
    assert str(ASSETS) in str(error.value)
    with pytest.raises(FontError, match=r"NotoSans-Bolt\.ttf.*did you mean 'NotoSans-Bold\.ttf'"):
        stack(ASSETS / "NotoSans-Bolt.ttf")


@pytest.mark.parametrize("name", ["", " ", ".", "a\0b.ttf", "x" * 5000 + ".ttf", "\ud800.ttf", ASSETS])
def test_odd_names_are_font_errors(name):
    with pytest.raises(FontError):
        stack(name)


def test_is_family_never_takes_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(REGULAR, "secret")
    assert all(map(is_family, ["inter", "Inter Bold", "NOTO SANS", "Noto Sans Bold"]))
    assert not any(map(is_family, ["secret", str(REGULAR), REGULAR.name, "Nope", ""]))


def test_font_files_include_bold_but_not_the_bundled_font():
    assert font_files(("Inter", str(REGULAR))) == font_files(("Noto Sans",)) == (REGULAR, BOLD)


def test_folders_are_searched_in_depth_past_junk(tmp_path, monkeypatch):
    (deep := tmp_path / "a" / "b").mkdir(parents=True)
    shutil.copy(REGULAR, deep / "FONT.TTF")
    (deep / "junk.ttf").write_text("junk")
    (deep / "empty.otf").touch()
    if sys.platform != "win32":
        (deep / "loop").symlink_to(tmp_path)
        (deep / "dangling.ttf").symlink_to(tmp_path / "gone")
    monkeypatch.setenv(FOLDERS_VARIABLE, f"{tmp_path / 'gone'}{os.pathsep}{tmp_path}")
    assert installed_families() == ["Inter", "Noto Sans"]


@pytest.mark.parametrize(
    ("platform", "folder"),
    [("linux", ".local/share/fonts"), ("darwin", "Library/Fonts"), ("win32", "Microsoft/Windows/Fonts")],
)
def test_each_platforms_user_folder(tmp_path, monkeypatch, platform, folder):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("LOCALAPPDATA", "~")
    assert f"~/{folder}" in installed._system_folders()


@pytest.mark.parametrize("by_path", [False, True])
def test_fonts_in_a_folder_of_any_name_are_found_and_left_unlocked(tmp_path, monkeypatch, by_path):
    """Windows has its own encoding for paths, and does not delete a file that is open or mapped."""
    (folder := tmp_path / "José 東京 #1").mkdir()
    for font in (REGULAR, BOLD):
        shutil.copy(font, folder)
    monkeypatch.setenv(FOLDERS_VARIABLE, str(folder))
    bold = face(f"{folder / REGULAR.name}#0" if by_path else "Noto Sans", weight=700)
    assert bold.path == folder / BOLD.name
    assert all(ord("H") in entry.characters for entry in installed.installed().entries())
    shutil.rmtree(folder)
    assert ink_area(bold) > 0
