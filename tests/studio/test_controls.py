"""Each control does what it seems to."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image
from studio.browsers import settle
from studio.pages import button, by_id, downloads, enter, expect, saved, shown, shows

import glyphfx
from glyphfx import Gradient, Style, Text
from glyphfx.studio.scripts import Scripts


def test_a_presets_font_features_leave_with_it(visit):
    page, path = visit("size = 40\nfeatures = {ss01 = 1}\n")
    for name in "Glitch", "Gold":
        page.locator("#presets").get_by_role("button", name=name).click()
    assert saved(page, path) == Style.load("gold").replace(size=40, features={"ss01": 1})


def test_any_stop_is_edited_by_keyboard(visit):
    page, path = visit('fill = {type = "gradient", stops = ["red", "lime", "blue", "white 100%"]}\n')
    by_id(page, "fill.stops.0").focus()
    for key in "Tab", "Enter", "Tab", "Tab", "Tab", "Tab":
        page.keyboard.press(key)
    expect(by_id(page, "fill.stops.color:text")).to_have_value("lime")
    enter(page, "fill.stops.color:text", "f00")
    enter(page, "fill.stops.at:text", "half")
    expect(by_id(page, "fill.stops.at:text")).to_have_attribute("aria-invalid", "true")
    assert saved(page, path).fill == Gradient(["red", "#f00", "blue", "white 100%"])
    enter(page, "fill.stops.at:text", "70%")
    assert saved(page, path).fill == Gradient(["red", "blue 66.6667%", "#f00 70%", "white 100%"])
    by_id(page, "fill.stops.0").press("Delete")
    assert saved(page, path).fill == Gradient(["blue 66.6667%", "#f00 70%", "white 100%"])


def test_numbers_are_read_as_they_are_meant(visit):
    page, path = visit('effects = "<wave=2>{fade}"\nfill = {type = "gradient", stops = ["red", "blue"]}\n')
    for card in "effects.running.wave", "effects.appear.fade":
        by_id(page, card).click()
    expect(by_id(page, "effects.running.wave.a:text")).to_have_value("*2")
    typed = {"effects.running.wave.a": "6", "effects.appear.fade.d": "2", "size": "48px"}
    for name, text in (typed | {"fill.angle": "90deg", "intensity": "0,5"}).items():
        enter(page, f"{name}:text", text)
    fill = Gradient(["red", "blue"], angle=90)
    assert saved(page, path) == Style(size=48, effects="<wave a=6px>{fade d=2s}", fill=fill, intensity=0.5)


def test_a_grids_characters_and_a_leader_keep_their_spaces_and_lines(visit, start):
    Image.fromarray(np.tile(np.eye(4, dtype=np.uint8) * 255, (2, 3))).save(start.path.with_name("grid.png"))
    font = 'font = { image = "grid.png", characters = " A\\nBC", cell = 4 }\n'
    page, path = visit(font + 'tab_stops = ["2em"]\n')
    by_id(page, "font.characters").press("Control+End")
    page.keyboard.type("D")
    page.click("#section-Paragraph")
    by_id(page, "tab_stops.0").click()
    enter(page, "tab_stops.0.leader", ". ")
    style = saved(page, path)
    assert (style.font.characters, style.tab_stops[0].leader) == (" A\nBCD", ". ")


def test_each_fault_is_marked_at_its_own_box(visit):
    page, _ = visit()
    enter(page, "size:text", "huge")
    expect(by_id(page, "size:text:fault")).to_contain_text("'huge'")
    enter(page, "fill.color:text", "glod")
    enter(page, "size:text", "30")
    expect(by_id(page, "fill.color:text:fault")).to_contain_text("'glod'")
    expect(page.locator("aside [aria-invalid=true]")).to_have_count(1)


def test_a_half_typed_tag_is_not_the_last_good_picture(visit):
    page, _ = visit()
    page.fill("#markup", "Hi ")
    for key in "<color=glod>":
        settle(page)
        page.keyboard.type(key)
    assert shows(page, Text("Hi ", size=40))


def test_only_real_tags_are_tinted(visit):
    page, _ = visit()
    page.fill("#markup", "\U0001f600<wobble><b>a < b<#ggg><noparse><i></noparse>")
    expect(page.locator("#marks .literal")).to_have_text(["<wobble>", "<#ggg>"])
    expect(page.locator("#marks .tag")).to_have_text(["<b>", "<noparse>", "</noparse>"])
    expect(page.locator("#faults")).to_contain_text("<wobble> is not a tag")
    expect(page.locator("#faults")).to_contain_text("<#ggg> is not a colour")


def test_an_edit_while_paused_at_the_end_stays_at_the_end(visit):
    page, _ = visit('base = "default"\nsize = 40\ntyping = {}\n')
    page.fill("#markup", "A longer text")
    settle(page)
    page.locator("#time").press("End")
    for markup in "Short", "A much longer text than that":
        page.fill("#markup", markup)
        assert shows(page, Text(markup, size=40))
        assert page.input_value("#time") == page.get_attribute("#time", "max")


def test_a_second_layer_of_a_kind_shows(visit):
    page, path = visit('size = 40\nlayers = [{type = "outline", width = 4}]\n')
    for kind in "Outline", "Shadow", "Shadow", "Plate", "Plate":
        before = shown(page).sum()
        by_id(page, "layers:add").click()
        page.locator(".adder[open]").get_by_text(kind, exact=True).click()
        assert shown(page).sum() > before, kind
    outer, inner = saved(page, path).layers[-2:]
    assert (outer.width, outer.fill, inner.fill) == ("0.16em", "white", "black")


def test_leaving_a_box_does_not_swallow_the_click(visit):
    page, path = visit("size = 40\n")
    by_id(page, "size:text").fill("")
    page.click("#italic")
    expect(by_id(page, "size:text")).to_have_value("32")
    page.click("#section-More")
    page.fill("#features", "tnum")
    page.click("#pixel")
    expect(by_id(page, "features.tnum")).to_be_visible()
    assert saved(page, path) == Style(italic=True, pixel=True, features={"tnum": 1})


def test_a_font_put_in_a_subfolder_appears(visit, start):
    (folder := start.path.parent / "fonts/titles").mkdir(parents=True)
    page, _ = visit()
    shutil.copy(Path(glyphfx.__file__).parent / "fonts/bundled/Inter.var.ttf", folder / "new.ttf")
    expect(by_id(page, "font.0")).to_contain_text("fonts/titles/new.ttf")


def test_a_file_of_effects_runs_again_when_it_or_its_neighbour_changes(visit, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    source = "import glyphfx\nfrom my_levels import LEVEL\nglyphfx.effect('{}')(lambda c: c.fade(LEVEL))\n"
    (script := tmp_path / "mine.py").write_text("def broken(:")
    (neighbour := tmp_path / "my_levels.py").write_text("LEVEL = 0.4")
    page, _ = visit(scripts=Scripts([str(script)]))
    expect(page.locator("#notices")).to_contain_text("mine.py, line 1")

    def waits_for_alpha(level):
        for _ in range(3):
            if shown(page).max() == level:
                return
            page.wait_for_event("response", lambda response: "api/draw" in response.url)
        raise AssertionError(shown(page).max())

    script.write_text(source.format("ghost"))
    expect(page.locator("#tags")).to_contain_text("ghost")
    page.fill("#markup", "<ghost>HI")
    waits_for_alpha(102)
    neighbour.write_text("LEVEL = 0.8")
    waits_for_alpha(204)
    neighbour.write_text("\nLEVEL = 1 / 0")
    expect(page.locator("#notices")).to_contain_text("my_levels.py, line 2: ZeroDivisionError")
    assert shown(page).max() == 204
    neighbour.write_text("LEVEL = 0.8")
    script.write_text(source.format("spectre"))
    expect(page.locator("#tags")).to_contain_text("spectre")
    expect(page.locator("#tags")).not_to_contain_text("ghost")


@downloads
def test_downloads_of_a_sheet_and_of_a_limited_size(visit, tmp_path):
    page, _ = visit('base = "neon"\nsize = 24\n')
    page.fill("#markup", markup := "<wave f=4hz>Hi")
    text = Text(markup, "neon", size=24)
    page.click("#download-button")

    def download(name):
        with page.expect_download() as started:
            page.locator("#formats").get_by_role("button", name=name).click()
        started.value.save_as(path := tmp_path / "got" / started.value.suggested_filename)
        return path

    text.save(tmp_path / "look.png", sheet=True)
    with zipfile.ZipFile(download("Sprite sheet")) as sheet:
        assert json.loads(sheet.read("look.json")) == json.loads((tmp_path / "look.json").read_text())
        assert np.array_equal(Image.open(sheet.open("look.png")), Image.open(tmp_path / "look.png"))
    page.fill("#quality", "60")
    text.save(own := tmp_path / "own.webp", quality=60)
    assert download("WebP").read_bytes() == own.read_bytes()
    page.fill("#most", str((most := own.stat().st_size - 500) / 1000))
    assert download("WebP").stat().st_size <= most
    page.keyboard.press("Escape")
    button(page, "Code").click()
    expect(page.locator("#python")).to_contain_text('text.save("text.webp")')
