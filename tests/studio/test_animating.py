"""Keys, tags, captions, named styles, bases and backdrops, on a style's page."""

import numpy as np
import pytest
from PIL import Image
from studio.browsers import settle
from studio.pages import button, by_id, drag_in_time, enter, expect, saved, seek, shown, shows, written

from glyphfx import Keys, Style, Text, Transcript


def test_keys_are_made_dragged_eased_and_undone(visit):
    page, path = visit("size = 40  # ours\n")
    page.fill("#markup", "Hi")
    expect(page.locator("#timeline")).to_be_hidden()
    by_id(page, "weight:key").click()
    seek(page, 1)  # past the end, since nothing moves yet
    enter(page, "weight:text", "900")
    assert written(page, path)["weight"] == {"keys": [[0, 400], [1, 900]]}

    drag_in_time(page, "weight:key-1", -0.5)
    page.select_option("#key-ease", "in-quad")
    keys = Keys({0: 400, 0.5: 900}, ease="in-quad")
    assert saved(page, path).weight == keys
    assert path.read_text().startswith("size = 40  # ours\n")
    seek(page, 0.25)
    expect(by_id(page, "weight:text")).to_have_value(f"{keys.at(0.25):g}")
    page.wait_for_selector('#picture[data-frame="15"]')
    assert shows(page, Text("Hi", Style(size=40, weight=keys)), 0.25)

    page.click("#undo-button")
    page.click("#undo-button")  # the whole drag
    assert saved(page, path).weight == Keys({0: 400, 1: 900})


def test_keys_by_keyboard(visit):
    page, path = visit('fill = { keys = [[0, "red"], [0.5, "blue"], [1, "red"]], ease = ["back", "step"] }\n')
    by_id(page, "fill:key-1").focus()
    for key in "ArrowRight", "Alt+ArrowRight":
        page.keyboard.press(key)
    assert [time for time, _ in written(page, path)["fill"]["keys"]] == [0, 0.56, 1]
    page.keyboard.press("Shift+ArrowRight")  # no further than its neighbour
    assert written(page, path)["fill"]["keys"][1][0] == 0.99
    page.keyboard.press("Delete")
    seek(page, 0.5)
    by_id(page, "fill.color:key").press("Enter")
    enter(page, "fill.color:text", "gold")
    by_id(page, "fill:key-0").press("Enter")
    page.select_option("#key-loop", "mirror")
    assert saved(page, path).fill == Keys({0: "red", 0.5: "gold", 1: "red"}, ease="step", loop="mirror")


def test_every_key_button_gives_keys_that_draw(visit):
    kinds = "plate", "glow", "shadow", "copies", "extrude", "outline", "face", "inner_shadow", "bevel"
    layers = ", ".join(f'{{ type = "{kind}" }}' for kind in kinds)
    page, path = visit(f'fill = {{ type = "gradient", stops = ["red", "blue"] }}\nlayers = [{layers}]\n')
    page.fill("#markup", "Hi")
    count = page.evaluate(
        """() => {
          const ids = [...document.querySelectorAll(".key")].map(({ id }) => id);
          ids.forEach((id) => document.getElementById(id).click());
          return ids.length;
        }"""
    )
    seek(page, 1)
    by_id(page, "fill.stops:add").click()  # the other key needs that stop too
    style = saved(page, path)
    assert path.read_text().count("keys =") == count == page.locator(".lane.keys").count() > 30
    assert [len(stops) for stops in style.fill.stops.values] == [3, 3]


def test_a_tag_is_made_and_its_keys_are_shares_of_its_duration(visit):
    page, path = visit("size = 40\n")
    page.fill("#markup", "Hi")
    page.click("#section-Tags")
    enter(page, "tags:new", "hop")
    expect(page.locator("#markup")).to_have_value("{hop}Hi")
    expect(page.locator("#tags").get_by_text("hop", exact=True)).to_be_visible()
    enter(page, "tags.hop.d:text", "2")
    seek(page, 0)
    by_id(page, "tags.hop.angle:key").click()
    seek(page, 0.5)
    enter(page, "tags.hop.angle:text", "30")
    style = saved(page, path)
    assert style.tags["hop"].angle == Keys({0: 0, 0.25: 30})
    assert shows(page, Text("{hop}Hi", style), 0.5)


def test_a_new_base_keeps_the_files_own_settings(visit):
    page, path = visit('base = "gold"  # shiny\nsize = 40\n')
    (path.parent / "house.toml").write_text("italic = true\n")
    page.fill("#markup", "Hi")
    page.click("#section-Base")
    for base in "neon", "house.toml":
        page.select_option("#base", base)
        expect(page.locator("#status")).to_have_text("Edited")
        assert shows(page, Text("Hi", saved(page, path)))
        assert path.read_text() == f'base = "{base}"  # shiny\nsize = 40\n'
    page.click("#undo-button")
    assert saved(page, path) == Style.load("neon").replace(size=40)


def test_named_styles_hold_only_what_differs_from_their_bases(visit):
    page, path = visit('size = 30\n\n[styles]\nloud = "fire"\nsoft = "neon"  # stays\n')
    for name in "section-Styles", "styles.loud", "styles.loud:Font":
        by_id(page, name).click()
    expect(by_id(page, "styles.loud.weight:text")).to_have_value(f"{Style.load('fire').weight:g}")
    enter(page, "styles.loud.weight:text", "400")
    enter(page, "styles:new", "plain")
    styles = {"loud": {"base": "fire", "weight": 400}, "soft": "neon", "plain": {"base": "default"}}
    assert written(page, path)["styles"] == styles
    assert 'soft = "neon"  # stays\n' in path.read_text()


def test_captions_are_edited_and_shown(visit):
    page, path = visit('base = "caption"\n')
    page.fill("#markup", "one two")
    page.select_option("#show-as", "1920,1080")
    page.click("#section-Captions")
    by_id(page, "captions.uppercase").click()  # which the base turns on
    by_id(page, "captions.keywords:add").click()
    enter(page, "captions.keywords.0.words.0", "two")
    assert written(page, path)["captions"] == {"uppercase": False, "keywords": [{"words": ["two"]}]}
    page.select_option("#zoom", "1")
    words = [{"text": "one", "start": 0, "end": 0.4}, {"text": "two", "start": 0.4, "end": 0.8}]
    assert shows(page, Transcript(words).scene(path, (1920, 1080)))


def test_sprites_grids_and_tab_stops_have_controls(visit, start):
    Image.fromarray(np.tile(np.eye(4, dtype=np.uint8) * 255, 2)).save(start.path.parent / "red.png")
    page, path = visit('sprites = { coin = "red.png" }\n')
    for name in "section-More", "sprites.coin:more", "section-Paragraph", "tab_stops:add", "font:grid":
        by_id(page, name).click()
    enter(page, "sprites.coin.frames:text", "2")
    by_id(page, "font.0.characters").fill("ab")
    enter(page, "font.0.cell:text", "4")
    by_id(page, "tab_stops.0.align").select_option("decimal")
    style = saved(page, path)
    assert (style.sprites["coin"].frames, style.tab_stops[0].align) == (2, "decimal")
    assert (style.fonts[0].characters, style.fonts[0].cell) == ("ab", 4)


def test_a_picture_or_a_videos_frame_stands_behind_the_preview(visit, start):
    pytest.importorskip("av")
    from glyphfx import Cue, Scene, Shape

    Image.new("RGB", (8, 8), "lime").save(start.path.parent / "still.png")
    blue = Cue(Shape.rect((64, 64), fill="blue"), 1)
    Scene((64, 64), [blue], duration=2).save(start.path.parent / "clip.mp4", fps=5, background="red")
    page, _ = visit()
    before = shown(page)

    def wait_for_color(color):
        script = """(color) => {
          if (!backdrop.complete || backdrop.hidden) return false;
          const context = new OffscreenCanvas(1, 1).getContext("2d");
          context.drawImage(backdrop, 0, 0);
          return color.every((level, i) => Math.abs(context.getImageData(0, 0, 1, 1).data[i] - level) < 40);
        }"""
        page.wait_for_function(script, arg=color)

    page.select_option("#backdrop-file", "still.png")
    wait_for_color([0, 255, 0])
    page.select_option("#backdrop-file", "clip.mp4")
    wait_for_color([255, 0, 0])
    enter(page, "backdrop-time", "9")
    expect(page.locator("#notice-backdrop")).to_contain_text("clip.mp4")
    button(page, "Dismiss").click()
    enter(page, "backdrop-time", "1.5")
    page.reload()
    settle(page)
    wait_for_color([0, 0, 255])
    assert np.array_equal(shown(page), before)
    expect(page.locator("#status")).to_have_text("Saved")
