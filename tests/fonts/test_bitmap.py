"""BMFonts and grids are drawn pixel for pixel, and behave as other fonts do."""

import codecs
import io
import os
import pickle
import random
import shutil
from itertools import pairwise

import numpy as np
import pytest
from bitmap_fonts import (
    CELL,
    COLORED,
    FORMS,
    GRID,
    KERNING,
    LETTERS,
    PAGE,
    SHEET,
    SMOOTH,
    as_binary,
    as_text,
    as_xml,
    entries,
    expected,
    white,
    write,
)
from pictures import drawn
from PIL import Image
from scipy import ndimage

from glyphfx import (
    Bevel,
    BitmapFont,
    Cue,
    FontError,
    Gradient,
    LimitError,
    MediaError,
    Outline,
    Scene,
    Style,
    StyleError,
    Text,
)
from glyphfx.batch.bundle import JobBundle
from glyphfx.batch.job import Job, Task
from glyphfx.batch.templates import SceneTemplate
from glyphfx.fonts.find import font_files
from glyphfx.scene.file import SceneFile

WORD = "Haplip"
every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


def picture(font, markup=WORD, margin=0, t=None, **changes):
    text = Text(markup, Style(), **{"font": font, "size": 9} | changes)
    return drawn(text, [round(side) + 2 * margin for side in text.size], (margin, margin), t=t)


def assert_shows(font, alpha=None, **changes):
    pixels = picture(font, **changes)
    assert np.array_equal(pixels[..., 3], expected(WORD) if alpha is None else alpha)
    assert (pixels[pixels[..., 3] > 0] == 255).all()


def changed(tag, rows=None, **fields):
    return [(name, row | fields if name == tag else row) for name, row in rows or entries()]


@every_form
def test_each_form_with_its_pages_and_kerning(tmp_path, form):
    owner = np.arange(25) // 5 % 2
    pages = {"a.png": white(PAGE * (owner == 0)), "b.tga": white(PAGE * (owner == 1))}
    assert_shows(write(tmp_path, entries(list(pages)), form, pages))


@every_form
def test_packed_channels(tmp_path, form):
    rows, page = entries(packed=1), np.zeros((10, 25, 4), np.uint8)
    for at, char in enumerate(row for tag, row in rows if tag == "char"):
        char["chnl"], plane = [(1, 2), (2, 1), (4, 0), (8, 3)][at % 4]
        char["x"] = at // 4 * 5
        page[:, char["x"] : char["x"] + 5, plane] = PAGE[:, 5 * at : 5 * at + 5]
    assert_shows(write(tmp_path, rows, form, {"page.png": page}))


@pytest.mark.parametrize(
    ("channels", "page"),
    [
        ((0, 4), PAGE),
        ((4, 0), np.dstack([PAGE] * 3)),
        ((1, 0), np.dstack([PAGE] * 4)),
        ((0, 3), np.dstack([PAGE * 0] * 3 + [PAGE])),
        ((3, 0), np.dstack([PAGE] * 3 + [PAGE * 0])),
    ],
    ids=["8 bits", "white on black", "the same in all", "black", "no alpha"],
)
def test_the_glyph_is_found_in_whichever_channel_holds_it(tmp_path, channels, page):
    colors = dict.fromkeys(("redChnl", "greenChnl", "blueChnl"), channels[1])
    assert_shows(write(tmp_path, entries(alphaChnl=channels[0], **colors), pages={"page.png": page}))


@every_form
def test_a_glyph_and_its_outline_in_one_channel(tmp_path, form):
    rows = changed("char", changed("info", entries(packed=1, alphaChnl=2), outline=1), chnl=2)
    page = np.zeros((10, 25, 4), np.uint8)
    page[0, :5, 1] = 0, 64, 128, 192, 255
    pixels = picture(write(tmp_path, rows, form, {"page.png": page}), "H", margin=1, fill="red")[0, 1:6]
    assert (
        abs(pixels - [(0, 0, 0, 0), (0, 0, 0, 128), (0, 0, 0, 255), (128, 0, 0, 255), (255, 0, 0, 255)]).max()
        <= 1
    )


@every_form
def test_a_windows_character_set(tmp_path, form):
    rows = changed("info", charset="RUSSIAN", unicode=0)
    rows[4][1]["id"] = "Н".encode("cp1251")[0]
    assert_shows(write(tmp_path, rows, form), expected("H"), markup="Н")


def test_kerning_in_a_right_to_left_script_is_by_left_and_right(tmp_path):
    hebrew = dict(zip(map(ord, LETTERS), map(ord, "אבגדה"), strict=True))
    rows = [
        (tag, {k: hebrew.get(v, v) if k in ("id", "first", "second") else v for k, v in row.items()})
        for tag, row in entries()
    ]
    assert_shows(write(tmp_path, rows), markup=WORD[::-1].translate(hebrew))


def test_more_kerning_than_one_opentype_subtable_holds(tmp_path):
    chance, codes = random.Random(1), range(0x4E00, 0x4E00 + 130)
    amounts = {(a, b): chance.randint(-3, 3) for a in codes for b in codes}
    rows = entries()[:3] + [("char", entries()[4][1] | {"id": code}) for code in codes]
    rows += [("kerning", {"first": a, "second": b, "amount": by}) for (a, b), by in amounts.items()]
    sample = chance.choices(codes, k=300)
    text = Text("".join(map(chr, sample)), font=write(tmp_path, rows, as_binary), size=9)
    steps = np.diff(text.pose().corners[:, 0, 0])
    assert steps.tolist() == [6 + amounts[pair] for pair in pairwise(sample)]


@pytest.mark.parametrize("form", [as_text, as_xml])
@pytest.mark.parametrize(
    "saved",
    [
        lambda data: codecs.BOM_UTF8 + data,
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.replace(b"\n", b"\r\n\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\n" + data.rstrip(),
        lambda data: data.replace(b"Test face", b"Caf\xe9"),
        lambda data: data.replace(b"page.png", b".\\PAGE.PNG").replace(b"lineHeight", b"LINEHEIGHT"),
    ],
)
def test_files_as_people_save_them(tmp_path, form, saved):
    assert_shows(write(tmp_path, form=lambda rows: saved(form(rows))))


@every_form
def test_a_truncated_file_is_refused_wherever_it_shows(tmp_path, form):
    path, data = write(tmp_path), form(entries())
    read = []
    for length in range(len(data)):
        (cut := path.with_stem(str(length))).write_bytes(data[:length])
        try:
            Text("H", font=cut)
            read.append(data[length:])
        except FontError as error:
            assert "truncated" in str(error) and cut.name in str(error)
    # What is left is a whole font with no kerning, or lacks only the end of a line.
    assert len(read) == {as_text: 4, as_xml: 0, as_binary: 1}[form], read


@every_form
@pytest.mark.parametrize(
    "name", ["../out.png", "..\\out.png", "a/../../out.png", "{}", "C:out.png", "link.png"]
)
def test_a_page_cannot_leave_the_fonts_folder(tmp_path, form, name):
    Image.fromarray(white(PAGE)).save(outside := tmp_path / "out.png")
    path = write(tmp_path / "font", entries([name.format(outside)]), form)
    if name == "link.png":
        try:
            (path.parent / name).symlink_to(outside)
        except OSError:
            pytest.skip("this account cannot make links")
    with pytest.raises(FontError, match="outside its folder"):
        Text("H", font=path)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (entries(["gone.png"]), "needs the page 'gone.png', which is not in"),
        (entries(["font.fnt"]), "cannot read the image"),
        (changed("char", page=3), "is on page 3"),
        (changed("char", x=24), "outside its page, which is 25 by 10"),
        (changed("char", width=-2), "outside its page"),
        (changed("char", x="left"), "'x' in line 5 is 'left'"),
        (changed("char", xadvance=99999), "an advance or a kerning of over"),
        (changed("char", xoffset=99999), "reaches over"),
        (changed("common", lineHeight=0), "lineHeight 0"),
        ([*entries(), ("distanceField", {"fieldType": "msdf"})], "distance fields"),
    ],
)
def test_faults_are_named(tmp_path, rows, message):
    with pytest.raises(FontError, match=message):
        Text("H", font=write(tmp_path, rows))


@pytest.mark.parametrize("declared", ['[<!ENTITY a "page.png">]', 'SYSTEM "page.dtd"'])
def test_xml_has_no_entities_or_outside_references(tmp_path, declared):
    data = as_xml(entries()).replace(b"<font>", f"<!DOCTYPE font {declared}><font>".encode())
    with pytest.raises(FontError, match="DOCTYPE"):
        Text("H", font=write(tmp_path, form=lambda _: data))


@every_form
def test_damage_gives_a_picture_or_a_clear_error(tmp_path, form):
    chance, path, refused = random.Random(2), write(tmp_path), 0
    for number in range(60):
        data = bytearray(form(entries()))
        data[chance.randrange(len(data))] = chance.choice(b'\0\1\xff-9" ')
        (each := path.with_stem(str(number))).write_bytes(data)
        try:
            Text("<b>Hal", font=each, size=9).render()
        except (FontError, LimitError):
            refused += 1
    assert 0 < refused < 60


def test_a_page_is_read_again_when_it_changes_and_is_never_overwritten(tmp_path):
    path, page = write(tmp_path), tmp_path / "page.png"
    assert_shows(path)
    assert set(font_files([str(path)])) == {path, page}
    with pytest.raises(MediaError, match="also an input"):
        Text("H", font=path).save(page)
    Image.fromarray(white(PAGE * 0 + 255)).save(page)
    os.utime(page, (1, 1))
    assert picture(path, "H")[:, :5, 3].all()


@pytest.mark.parametrize(("size", "times"), [(2, 1), (13, 1), (14, 2), (32, 4), (90, 10)])
def test_a_pixel_font_keeps_its_pixels_at_any_size_and_place(tmp_path, size, times):
    large = expected(WORD).repeat(times, 0).repeat(times, 1)
    assert_shows(path := write(tmp_path), large, size=size)
    assert_shows(path, large, markup=f"<size={size}>{WORD}")
    among = Text(f"<font=font>{WORD}", Style(), font=["Inter", path], size=size)
    alpha = drawn(among, (400, 150), (0.3, 0.6))[..., 3]
    assert set(alpha.flat) == {0, 255} and alpha.sum() == large.sum()


def test_an_outline_is_the_pixels_around_a_pixel_font():
    pixels, face = picture(GRID, margin=2, layers=[Outline(1, "red")]), np.pad(expected(WORD, {}), 2) > 0
    assert np.array_equal((pixels == 255).all(axis=2), face)
    assert set(pixels[..., 3].flat) == {0, 255}
    near, far = ndimage.binary_dilation(face), ndimage.binary_dilation(face, np.ones((3, 3)))
    assert pixels[near, 3].all() and not pixels[~far, 3].any()


@pytest.mark.parametrize("font", [GRID, COLORED, SMOOTH])
def test_a_fill_multiplies_the_fonts_own_colors(font):
    size, fill = font.cell[1], Gradient(["red", "cyan"])
    own = picture(font, size=size)
    solid = own[..., 3] == 255
    for tinted in (
        picture(font, f"<#ff8000>{WORD}", size=size),
        drawn(Text(WORD, Style(), font=font, size=size), own.shape[1::-1], fill="#ff8000"),
    ):
        assert abs(tinted - own * (1, 128 / 255, 0, 1))[solid].max() <= 1
    graded = picture(font, size=size, fill=fill)
    rows = np.nonzero(solid & (own[..., 0] == 255))[0]
    assert np.corrcoef(rows, graded[solid & (own[..., 0] == 255), 0])[0, 1] < -0.99


@pytest.mark.parametrize("font", [GRID, COLORED, SMOOTH])
def test_bold_italic_inner_layers_and_swaps(font):
    def alpha(markup, **changes):
        return picture(font, markup, 4, size=font.cell[1], **changes)[..., 3]

    assert alpha("<b>H").sum() > 1.1 * alpha("H").sum()
    upright, slanted = (alpha(markup) for markup in ("i", "<i>i"))
    assert slanted.sum() == pytest.approx(upright.sum(), rel=0.02)
    rows, columns = np.nonzero(slanted > 127)
    assert columns[rows == rows.min()].mean() > columns[rows == rows.max()].mean()
    assert not np.array_equal(*(picture(font, layers=each, letter_spacing=-2) for each in ([], [Bevel(1)])))
    early, late = (alpha("{scramble d=9s}aaa", t=t) for t in (3, 99))
    assert early.any() and not np.array_equal(early, late)


@pytest.mark.parametrize("font", [GRID, COLORED])
def test_scale_doubles_its_pixels_and_an_angle_leans_it_back(font):
    def ink(markup):
        rows, columns = np.nonzero(picture(font, markup, 4, size=font.cell[1])[..., 3] > 127)
        return rows - rows.min(), columns - columns.min()

    (rows, columns), (wide_rows, wide_columns) = ink("Hal"), ink("<scale=2>Hal")
    assert np.array_equal([wide_rows, wide_columns // 2], np.repeat([rows, columns], 2, axis=1))
    rows, columns = ink("<i angle=-50>i")
    assert columns[rows == 0].mean() < columns[rows == rows.max()].mean()


def test_what_it_lacks_falls_back():
    assert not Text("Hx", font=GRID).missing
    assert picture(GRID, "x")[..., 3].any()
    with pytest.warns(match="no glyph for U.0078"):
        assert Text("Hx a", font=GRID, system_fonts=False).missing == "x"
    assert (
        Text("HHHHHHHH", font=[GRID, "Inter"], size=9, width=30, overflow="ellipsis")
        .lines[0]
        .text.endswith("…")
    )


@pytest.mark.parametrize(
    "image",
    [
        white(SHEET),
        SHEET,
        255 - SHEET,
        SHEET > 0,
        np.dstack([SHEET * 0] * 3 + [SHEET]),
        np.dstack([255 - SHEET, SHEET, 255 - SHEET]),
    ],
    ids=["white", "on black", "on white", "booleans", "black", "on magenta"],
)
def test_a_grid_finds_its_ink_and_its_baseline(image):
    font = BitmapFont(image, LETTERS, CELL, spacing=1, kerning=KERNING)
    assert_shows(font)
    assert Text("p", font=font, size=9).lines[0].baseline == 7


def test_a_grids_rows_gaps_and_margin():
    cells = [np.pad(cell, ((0, 1), (0, 2))) for cell in np.hsplit(SHEET, 5)]
    sheet = np.pad(np.block([cells[:3], [cells[0], *cells[3:]]])[:-1, :-2], ((4, 0), (3, 0)))
    for characters in "Hai lp", "Hai\n lp", "\ufeffHai\r\n lp\r\n", ["Hai", " lp"]:
        font = BitmapFont(white(sheet), characters, CELL, gap=(2, 1), margin=(3, 4), baseline=8)
        assert_shows(font, np.hstack([SHEET, SHEET[:, :5] * 0, SHEET[:, :5]]), markup="Hailp H")
        assert Text("p", font=font, size=9).lines[0].baseline == 8


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"characters": "Hailpx"}, "no cell for 'x', since an image of 25 by 9 has 5 columns and 1 rows"),
        ({"cell": 30}, "no cell for 'H'"),
        ({"cell": 0}, "BitmapFont.cell"),
        ({"characters": ""}, "there is none"),
        ({"kerning": {"Hx": 1}}, "'Hx' is not two of the font's characters"),
    ],
)
def test_a_bad_grid(changes, message):
    with pytest.raises(StyleError, match=message):
        GRID.replace(**changes)


def test_in_style_and_scene_files_and_pickles(tmp_path):
    Image.fromarray(SHEET).save(tmp_path / "grid.png")
    write(tmp_path)
    (path := tmp_path / "style.toml").write_text(
        "size = 9\n"
        'font = [{ image = "grid.png", characters = "Hai", cell = [5, 9], spacing = 1 }, "font.fnt"]'
    )
    style = Style.load(path)
    style.save(tmp_path / "again.toml")
    assert Style.load(tmp_path / "again.toml") == style
    text = Text("Hail<font=grid>i", style)
    Scene((30, 9), [Cue(text)]).dump(tmp_path / "scene.toml")
    for copy in pickle.loads(pickle.dumps(text)), Scene.load(tmp_path / "scene.toml").cues[0].content:
        assert np.array_equal(drawn(copy, (19, 9))[..., 3], expected("Haili", {}))


def test_a_batch_takes_the_pages_and_grids_to_another_machine(tmp_path):
    home, scratch = tmp_path / "home", tmp_path / "scratch"
    write(home, entries(["pages/a.png"]), pages={"pages/a.png": white(PAGE), "grid.png": SHEET})
    (home / "card.toml").write_text("""
        size = [80, 30]
        styles.tiny.font = { image = "grid.png", characters = "Hailp", cell = [5, 9] }
        styles.tiny.sprites.a = { image = "grid.png", frames = 5 }
        cues = [
            { text = "<var=word>", font = "font.fnt", size = 9, anchor = "topleft" },
            { text = "<var=word><sprite=a>", style = "tiny", size = 9, anchor = "bottomleft" },
            { picture = "grid.png", frames = 5, anchor = "topright" },
        ]
    """)
    wanted = Scene.load(home / "card.toml", values={"word": WORD}).render(0)
    job, cells = Job(SceneTemplate(SceneFile(home / "card.toml", [], "utf-8"), {}), {}), {"word": WORD}
    bundle = pickle.dumps(JobBundle(job, [Task(1, cells, home / "out.png")]))
    shutil.rmtree(home)
    scratch.mkdir()
    ((outcome, png),) = pickle.loads(bundle).draw([(1, cells, ".png")], {}, str(scratch))
    assert not outcome.fault and wanted.any() and np.array_equal(Image.open(io.BytesIO(png)), wanted)
