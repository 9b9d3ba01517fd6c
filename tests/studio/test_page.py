"""The page in a real browser."""

import numpy as np
import pytest
from PIL import Image
from studio.browsers import settle
from studio.pages import by_id, downloads, drops, expect, paste, saved, shows

from glyphfx import Face, Glow, Gradient, NineSlice, Outline, Plate, Shadow, Style, Text, Typing, effect


def test_type_slide_save_and_load(visit):
    page, path = visit()
    page.fill("#markup", "")
    page.keyboard.type("Hi <b>you")
    assert shows(page, Text("Hi <b>you", size=40))

    box = page.locator("#size").bounding_box()
    page.mouse.move(box["x"] + 25, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 60, box["y"] + 10, steps=4)
    page.mouse.up()
    size = int(page.input_value("#size"))
    assert size > 60 and shows(page, Text("Hi <b>you", size=size))
    expect(page.locator("#status")).to_have_text("Edited")
    assert saved(page, path) == Style.load("default").replace(size=size)

    page.keyboard.press("Control+z")  # the whole drag is one step
    assert shows(page, Text("Hi <b>you", size=40))
    page.keyboard.press("Control+Shift+z")
    expect(page.locator("#status")).to_have_text("Saved")

    by_id(page, "size:text").fill("33")  # typed, and not yet entered
    assert saved(page, path).size == 33


def test_a_fault_is_marked_and_the_last_picture_stays(visit):
    page, _ = visit()
    page.fill("#markup", "Good")
    settle(page)
    paste(page, '\U0001f600 <img src=x onerror="alert(1)"> <color="&lt;i&gt;">bad')
    assert shows(page, Text("Good", size=40))
    expect(page.locator("#marks .fault")).to_have_text('<color="&lt;i&gt;">')
    expect(page.locator("#faults")).to_contain_text("'&lt;i&gt;' is not a colour")
    assert page.locator("main img:not(#backdrop)").count() == 0
    page.click("#faults button")
    page.keyboard.type("<u>")
    settle(page)
    assert page.input_value("#markup").endswith("> <u>bad")
    expect(page.locator("#faults .error, #marks .fault")).to_have_count(0)


@pytest.mark.parametrize("after", [-1, 0.2])
def test_an_effect_that_raises_is_a_listed_fault(visit, after):
    @effect("boom")
    def boom(chars):
        if chars.time[0] > after:
            raise KeyError("<oops>")

    page, _ = visit()
    page.fill("#markup", "<wave>Hi")
    settle(page)
    page.click("#play")
    page.fill("#markup", "<boom><wave>Hi")
    expect(page.locator("#faults")).to_contain_text("<boom> raised KeyError: '<oops>' (test_page.py, line ")
    page.click("#download-button")
    page.get_by_role("button", name="GIF").click()
    expect(page.locator("#download-note")).to_contain_text("<boom> raised KeyError")
    page.keyboard.press("Escape")
    page.fill("#markup", "Mended")
    expect(page.locator("#faults")).to_be_empty()


def test_the_files_tags_join_the_palette_and_survive_a_save(visit):
    page, path = visit(
        'effects = "{slam}"\n\n[tags.slam]\nscale = { keys = [[0, 3], [1, 1]] }\nper = "word"\n'
    )
    page.fill("#markup", "")
    page.locator("#tags").get_by_role("button", name="slam").click()
    page.keyboard.type("Hi")
    settle(page)
    assert page.input_value("#markup") == "<slam>Hi</slam>"
    expect(page.locator("#faults")).to_be_empty()
    before = Style.load(path)
    page.get_by_role("textbox", name="Size value").first.fill("50")
    page.keyboard.press("Control+s")
    expect(page.locator("#status")).to_have_text("Saved")
    assert Style.load(path) == before.replace(size=50)


def test_the_timeline_scrubs_and_plays(visit):
    page, _ = visit()
    page.fill("#markup", "<wave>Up")
    settle(page)
    page.locator("#time").fill("15")
    expect(page.locator("#picture")).to_have_attribute("data-frame", "15")
    assert shows(page, Text("<wave>Up", size=40), 0.25)
    page.keyboard.press("Space")
    expect(page.locator("#picture")).not_to_have_attribute("data-frame", "15")
    page.get_by_label("Pause", exact=True).click()
    frame = page.input_value("#time")
    expect(page.locator("#picture")).to_have_attribute("data-frame", frame)
    assert shows(page, Text("<wave>Up", size=40), int(frame) / 60)


def test_a_look_is_made_by_keyboard_alone(visit):
    page, path = visit("size = 40\n")

    def tab_to(name, key="Tab"):
        for _ in range(80):
            page.keyboard.press(key)
            focus = page.evaluate("[document.activeElement].flatMap(e => [e.id, e.ariaLabel, e.textContent])")
            if name in focus:
                return
        raise AssertionError(f"{key} never reaches {name}")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    tab_to("markup")
    press("Control+a", "H", "Control+a")
    tab_to("wave")
    press("ArrowRight", "Enter")
    assert page.input_value("#markup") == "<wiggle>H</wiggle>"
    tab_to("fill")
    press("ArrowDown")
    tab_to("Stop 2")
    press("PageDown")
    tab_to("Add stop")
    press("Enter")
    tab_to("layers:add")
    for layer in "Outline", "Shadow":
        press("Enter")
        tab_to(layer)
        press("Enter")
    tab_to("Move Shadow forward", "Shift+Tab")
    press("Enter")
    tab_to("effects:add-appear")
    press("Enter", "Tab", "Enter")
    tab_to("Duration", "Shift+Tab")
    press("ArrowRight")
    tab_to("typing")
    press("Space", "Tab", "ArrowRight")
    assert saved(page, path) == Style(
        size=40,
        fill=Gradient(["white", "#ffb5ab 45%", "#ff6b57 90%"]),
        layers=[Outline(), Shadow()],
        effects="{fade d=0.31s}",
        typing=Typing(cps=31),
    )


@drops
def test_a_layer_is_dragged_to_another_place(visit):
    page, path = visit('layers = [{type = "glow"}, {type = "outline"}]\n')
    by_id(page, "layers.0").drag_to(by_id(page, "layers.1"))
    assert saved(page, path).layers == (Outline(), Glow())


def test_presets_layers_and_colours_by_pointer(visit):
    page, path = visit('size = 40\nlayers = [{type = "outline", width = 2}, {type = "glow"}]\n')
    by_id(page, "layers.0").click()
    by_id(page, "layers.0.width").fill("0.1")  # in em, for a width that stays in pixels
    by_id(page, "layers.0.fill.color").fill("#ff0000")
    by_id(page, "layers.0.fill.color:alpha").fill("50")
    assert saved(page, path).layers == (Outline(4, "#ff000080"), Glow())
    page.get_by_label("Remove Glow").click()
    assert saved(page, path).layers == (Outline(4, "#ff000080"),)
    for name in "retro", "glitch", "gold":
        page.locator("#presets").get_by_role("button", name=name).click()
    assert saved(page, path) == Style.load("gold").replace(size=40)


def test_a_nine_slice_and_the_current_colour(visit, tmp_path):
    Image.new("RGB", (6, 6), "red").save(image := tmp_path / "styles/red.png")
    page, path = visit('fill = "lime"\nlayers = [{type = "plate"}, {type = "face"}]\n')
    by_id(page, "layers.0").click()
    by_id(page, "layers.0.fill").select_option("nine_slice")
    by_id(page, "layers.0.fill.insets").fill("1")
    by_id(page, "layers.1").click()
    by_id(page, "layers.1.fill").select_option("solid")
    by_id(page, "layers.1.fill.color:text").fill(dark := "color-mix(in srgb, currentcolor 60%, black)")
    page.keyboard.press("Enter")
    expect(by_id(page, "layers.1.fill.color")).to_have_value("#009900")
    by_id(page, "layers.1.fill.color:alpha").fill("50")
    faded = Face(fill=f"rgb(from {dark} r g b / 50%)")
    assert saved(page, path).layers == (Plate(NineSlice(image, 1)), faded)
    by_id(page, "layers.1.fill").select_option("auto")
    assert saved(page, path).layers[1] == Face()


def test_a_vanishing_point_is_switched_on_and_off(visit):
    page, path = visit('layers = [{ type = "extrude" }]\n')
    page.get_by_role("button", name="Extrude").first.click()
    by_id(page, "layers.0.vanishing_point").click()
    assert saved(page, path).layers[0].vanishing_point == (0.5, 3)
    by_id(page, "layers.0.vanishing_point").click()
    assert saved(page, path).layers[0].vanishing_point is None


def test_a_gradient_is_edited_by_pointer(visit):
    page, path = visit('fill = {type = "gradient", stops = [[0, 0, 0], ["#fff", 1]]}\n')
    ramp = page.locator(".ramp").bounding_box()

    def at(share):
        return round(ramp["x"] + share * ramp["width"]), round(ramp["y"] + 10)

    page.mouse.click(*at(0.2))
    page.mouse.down()
    page.mouse.move(*at(0.7), steps=3)
    page.mouse.up()
    assert saved(page, path).fill == Gradient([(0, 0, 0), "#333333 70%", "#fff 100%"])
    page.get_by_label("Remove stop").click()
    assert saved(page, path).fill == Gradient([(0, 0, 0), "#fff 100%"])


def test_edits_made_elsewhere_show_up_and_are_kept(visit):
    page, path = visit("size = 40\n")
    page.locator("#weight").fill("800")
    path.write_text("size = 50  # theirs\n")
    expect(page.locator("#size")).to_have_value("50")
    page.click("#undo-button")
    page.click("#redo-button")
    assert saved(page, path) == Style(size=50, weight=800)

    page.locator("#size").fill("60")
    path.write_text(theirs := "size = 70  # theirs\n")
    page.keyboard.press("Control+s")
    expect(page.get_by_role("button", name="Use the file's")).to_be_focused()
    assert path.read_text() == theirs
    page.get_by_role("button", name="Keep mine").click()
    saved(page, path)
    assert path.read_text() == "size = 60  # theirs\n"

    path.write_text("sise = 1\n")
    expect(page.locator("#notices")).to_contain_text("did you mean 'size'")


def test_the_inspector_follows_the_schema_and_the_registry(visit):
    def extend(route):
        catalog = route.fetch().json()
        kinds, layer = catalog["schema"]["$defs"], {"type": {"enum": ["sparkle"]}}
        layer |= {"count": {"type": "integer", "default": 5}, "tint": {"format": "color", "default": "red"}}
        kinds["Sparkle"] = {"properties": layer, "required": ["type"]}
        kinds["Style"]["properties"]["layers"]["items"]["anyOf"].append({"$ref": "#/$defs/Sparkle"})
        hop = {"name": "hop", "kind": "running", "open": "<hop>", "close": "</hop>"}
        catalog["effects"].append(hop | {"parameters": [{"name": "height", "default": "1em", "unit": "em"}]})
        route.fulfill(json=catalog)

    page, _ = visit(prepare=lambda page: page.route("**/api/catalog*", extend))
    for menu, name in ("layers:add", "Sparkle"), ("effects:add-running", "hop"):
        by_id(page, menu).click()
        page.locator(".adder[open]").get_by_text(name).click()
    expect(page.get_by_role("slider", name="Count")).to_have_value("5")
    expect(page.get_by_label("Tint in CSS")).to_have_value("red")
    expect(page.get_by_label("Height value", exact=True)).to_have_value("1em")
    expect(page.locator("#tags")).to_contain_text("hop")


def test_every_layer_effect_and_paint_has_named_controls_that_draw(visit, tmp_path):
    Image.new("RGB", (4, 4), "red").save(tmp_path / "styles/red.png")
    page, path = visit("size = 20\n")
    page.fill("#markup", "Hi")
    page.evaluate(
        """() => {
          const chips = () => document.querySelectorAll(".adder .chip");
          for (let i = 0; i < chips().length; i++) chips()[i].click();
          const switches = () => document.querySelectorAll("aside [type=checkbox]");
          for (let i = 0; i < switches().length; i++) if (!switches()[i].checked) switches()[i].click();
          for (const slider of document.querySelectorAll("aside [type=range]")) {
            slider.stepUp();
            slider.dispatchEvent(new Event("input"));
          }
        }"""
    )
    for paint in "gradient", "corners", "texture":
        page.select_option("#fill", paint)
        settle(page)
        assert page.inner_text("#faults") == ""
    page.click("#section-More")
    for name, key in ("features", "tnum"), ("sprites", "coin"):
        by_id(page, name).fill(key)
        page.keyboard.press("Enter")
    style = saved(page, path)
    assert (style.features, list(style.sprites)) == ({"tnum": 1}, ["coin"])
    expect(page.locator("#extent")).to_contain_text("{} × {}".format(*Text("Hi", style).ink_box[2:]))
    nameless = "e => !(e.ariaLabel || e.labels.length || e.textContent || e.title)"
    assert (
        page.evaluate(f"[...document.querySelectorAll('input, select, button')].filter({nameless}).length")
        == 0
    )
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(e => e.id)")
    assert len(ids) == len(set(ids))


@downloads
def test_download_and_copy(visit):
    page, _ = visit(permissions=["clipboard-read", "clipboard-write"])
    page.fill("#markup", "Hi <var=who>")
    page.get_by_label("who").fill("</pre>")
    text = Text("Hi <var=who>", size=40, values={"who": "</pre>"})
    page.click("#download-button")
    with page.expect_download() as download:
        page.locator("#formats button").first.click()
    assert download.value.suggested_filename == "look.png"
    with Image.open(download.value.path()) as picture:
        assert np.array_equal(np.asarray(picture.convert("RGBA")), text.render())
    page.keyboard.press("Escape")
    page.click("#code-button")
    page.get_by_label("Copy Python").click()
    expect(page.get_by_label("Copy Python")).to_have_text("Copied")
    assert 'Text("Hi <var=who>", style, values={"who": "</pre>"})' in page.evaluate(
        "navigator.clipboard.readText()"
    )


KEYED = """
weight = { keys = [[0, 300], [1, 800]] }
fill = { type = "gradient", stops = [{ keys = [[0, "red"], [1, "blue"]] }, "white"] }
layers = [
    { type = "shadow", offset = [{ keys = [[0, 0], [1, 4]] }, 2] },
    { type = "outline", width = { keys = [[0, 1], [1, 5]] }, fill = { keys = [[0, "red"], [1, "lime"]] } },
]
"""


def test_keys_are_shown_as_such_and_kept(visit):
    page, path = visit(KEYED)
    before = Style.load(path)
    page.fill("#markup", "Hi")
    page.locator("#size").fill("50")
    assert shows(page, Text("Hi", before, size=50))
    expect(by_id(page, "weight:text")).to_have_value("800")
    assert saved(page, path) == before.replace(size=50)
    page.get_by_label("Remove the keys of Weight").click()
    assert saved(page, path).weight == 800
