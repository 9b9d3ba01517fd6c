"""A scene file in the browser."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from studio.browsers import settle
from studio.pages import button, by_id, drag, drag_in_time, enter, expect, seek, shown, written

from glyphfx import Scene
from glyphfx.cli import cli
from glyphfx.studio.scene_file import SceneFile

EXAMPLES = Path(__file__).parents[2] / "examples/scenes"
TWO = """\
# a title
size = [400, 200]
duration = 2

[[cues]]  # behind
rect = [100, 40]
pos = ["25%", 100]   # left

[[cues]]  # in front
text = "Hi"
style = { base = "gold", size = 40 }
pos = [300, 100]
"""


@pytest.fixture
def open_scene(visit):
    return partial(visit, kind=SceneFile)


def point(page, x, y):
    """Where a point of the frame is on the screen, at a zoom of 100%."""
    settle(page)
    box = page.evaluate("picture.getBoundingClientRect().toJSON()")
    return box["x"] + x, box["y"] + y


def pick(page, x, y, index):
    page.mouse.click(*point(page, x, y))
    expect(page.locator(f"#cue-{index}")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#handles .turn")).to_be_visible()
    settle(page)


def test_a_lower_third_built_from_nothing_has_the_frames_of_the_command_line(open_scene, tmp_path):
    page, path = open_scene(None)
    for name, value in ("size.width", "480"), ("size.height", "270"), ("duration", "2"):
        enter(page, f"{name}:text", value)

    page.click("#add-rect")
    enter(page, "cues.0.rect.width:text", "240")
    pick(page, 240, 135, 0)
    drag(page, point(page, 240, 135), (-90, 90))
    seek(page, 0.5)
    by_id(page, "cues.0.pos:key").click()
    seek(page, 0)
    enter(page, "cues.0.pos.x:text", "-130")
    by_id(page, "cues.0.pos:key-1").click()
    page.select_option("#key-ease", "out-cubic")

    page.click("#add-text")
    page.keyboard.type("{fade}Old Harbour")
    pick(page, 240, 135, 1)
    drag(page, point(page, 240, 135), (-90, 90))
    drag_in_time(page, "cue-1:start", 0.25)
    seek(page, 1.5)
    by_id(page, "cues.1.opacity:key").click()
    seek(page, 2)
    enter(page, "cues.1.opacity:text", "0")
    by_id(page, "cues.1.opacity:key-0").click()
    page.click("#key-back")

    bar, name = written(page, path)["cues"]
    assert bar["pos"] == {"keys": [[0, [-130, 225]], [0.5, [150, 225]]], "ease": "out-cubic"}
    fade = {"keys": [[-0.5, 1], ["end", 0]]}
    assert name == {
        "text": "{fade}Old Harbour",
        "size": 24,
        "pos": [150, 225],
        "start": 0.25,
        "opacity": fade,
    }
    assert path.read_text().count("[[cues]]") == 2

    output = tmp_path / "frames/%03d.png"
    result = CliRunner().invoke(cli, ["render", "--scene", str(path), "--fps", "20", "-o", str(output)])
    assert result.exit_code == 0, result.output
    files, seen = sorted(output.parent.iterdir()), set()
    assert len(files) == 40
    for number in 2, 6, 8, 24, 36:
        seek(page, number / 20)
        page.wait_for_selector(f'#picture[data-frame="{3 * number}"]')
        frame = np.array(Image.open(files[number]).convert("RGBA"))
        assert np.array_equal(shown(page), frame[..., 3])
        colors = page.evaluate("picture.getContext('2d').getImageData(0, 200, 480, 50).data.join()")
        band, opaque = np.array(colors.split(","), np.uint8).reshape(50, 480, 4), frame[200:250, :, 3] == 255
        assert opaque.any()
        assert np.array_equal(band[opaque], frame[200:250][opaque])
        seen.add(frame.tobytes())
    assert len(seen) == 5


def test_a_cue_is_moved_scaled_and_turned_and_only_its_lines_change(open_scene):
    page, path = open_scene(TWO)
    pick(page, 100, 100, 0)
    drag(page, point(page, 100, 100), (20, -40))
    written(page, path)
    assert path.read_text() == TWO.replace('["25%", 100]', '["30%", 60]')
    page.keyboard.press("Control+z")
    settle(page)
    drag(page, page.locator("#handles .scale").nth(2), (50, 20))
    knob = page.locator("#handles .turn").evaluate("e => 100 - e.cy.baseVal.value")
    drag(page, page.locator("#handles .turn"), (knob, knob))
    cue = written(page, path)["cues"][0]
    assert cue == {
        "rect": [100, 40],
        "pos": ["25%", 100],
        "scale": pytest.approx(2, 0.03),
        "angle": pytest.approx(90, abs=1),
    }
    assert np.array_equal(shown(page), Scene.load(path).render(1)[..., 3])
    page.mouse.click(*point(page, 180, 100))  # where it lay before it was turned
    expect(page.locator("#cue-0")).to_have_attribute("aria-pressed", "false")


def test_cues_by_keyboard(open_scene):
    page, path = open_scene(TWO)
    page.locator("#cue-1").press("Enter")
    page.locator("#stage").focus()
    for key in "ArrowLeft", "Shift+ArrowDown", "r", "+", "PageDown":
        page.keyboard.press(key)
    by_id(page, "cue-0:end").press("Shift+ArrowLeft")
    by_id(page, "cue-0:bar").press("ArrowRight")
    cue = written(page, path)["cues"][0]
    expected = {"pos": [299, 110], "angle": 5, "scale": 1.05, "start": 0.05, "end": 1.55}
    assert {key: cue[key] for key in expected} == expected
    assert path.read_text().index("# in front") < path.read_text().index("# behind")
    page.locator("#stage").press("Control+d")
    assert len(written(page, path)["cues"]) == 3
    for _ in range(3):
        page.locator("#cue-0").press("Enter")
        page.keyboard.press("Delete")
    assert written(page, path) == {"size": [400, 200], "duration": 2}


def test_a_texts_settings_go_where_the_file_has_its_style(open_scene):
    page, path = open_scene(TWO)
    page.click("#cue-1")
    enter(page, "cues.1.size:text", "50")
    written(page, path)
    assert path.read_text() == TWO.replace("size = 40", "size = 50")
    page.get_by_role("button", name="Neon", exact=True).click()
    assert written(page, path)["cues"][1]["style"] == {"base": "neon", "size": 50}


def test_every_kind_of_cue_can_be_added_and_has_controls_that_draw(open_scene, start):
    folder = start.path.parent
    Image.new("RGB", (4, 4), "red").save(folder / "red.png")
    (folder / "inner.toml").write_text('size = [40, 40]\ncues = [{ text = "a" }]')
    (folder / "talk.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello there\n")
    page, path = open_scene("size = [320, 180]\nduration = 1\n")
    kinds = "text", "picture", "rect", "ellipse", "path", "emitter", "captions", "scene"
    for index, kind in enumerate(kinds):
        page.click(f"#add-{kind}")
        by_id(page, f"cues.{index}.tint").click()
        by_id(page, f"cues.{index}.tint.color:key").click()
        by_id(page, f"cues.{index}.clip").select_option("box" if index % 2 else "mask")
        ids = page.evaluate("[...document.querySelectorAll('[id]')].map(e => e.id)")
        assert len(ids) == len(set(ids))
    assert [next(iter(cue)) for cue in written(page, path)["cues"]] == [*kinds]
    expect(page.locator("#faults")).to_be_empty()


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.toml")))
def test_looking_at_every_cue_of_an_example_changes_nothing(open_scene, start, name):
    shutil.copytree(EXAMPLES, start.path.parent, dirs_exist_ok=True)
    page, _ = open_scene((EXAMPLES / name).read_bytes())
    for index in range(page.locator(".lane.cue").count()):
        page.evaluate(f"document.getElementById('cue-{index}').click()")
        expect(by_id(page, f"cues.{index}.opacity")).to_be_attached()
    settle(page)
    expect(page.locator("#faults")).to_be_empty()
    expect(page.locator("#status")).to_have_text("Saved")


def test_what_cannot_be_drawn_is_marked_and_not_saved(open_scene):
    page, path = open_scene(TWO)
    page.click("#cue-1")
    enter(page, "cues.1.opacity:text", "7")
    expect(by_id(page, "cues.1.opacity:text:fault")).to_contain_text("from 0 to 1")
    page.keyboard.press("Control+s")
    expect(page.locator("#notice-save")).to_contain_text("cue 2")
    page.click("#undo-button")
    page.fill("#markup", "a <color=glod>b")
    expect(page.locator("#faults li")).to_have_count(1)
    expect(page.locator("#marks .fault")).to_have_text("<color=glod>")
    assert path.read_text() == TWO


def test_a_draft_comes_back_and_a_conflict_names_the_cue(open_scene):
    page, path = open_scene(TWO)
    page.click("#cue-1")
    page.fill("#markup", "Mine")
    page.reload()
    expect(page.locator("#markup")).to_have_value("Mine")
    path.write_text(TWO.replace('"Hi"', '"Theirs"'))
    expect(page.locator("#notice-conflict td")).to_have_text(["cues › 2 › text", '"Mine"', '"Theirs"'])
    button(page, "Use the file's").click()
    expect(page.locator("#markup")).to_have_value("Theirs")


@pytest.mark.parametrize(("answer", "text"), [("Keep mine", "Mine"), ("Use the file's", "Theirs")])
def test_an_answer_to_a_conflict_keeps_the_other_edits_of_both_sides(open_scene, answer, text):
    page, path = open_scene(TWO)
    page.click("#cue-1")
    page.fill("#markup", "Mine")
    enter(page, "cues.1.angle:text", "5")
    theirs = TWO.replace("[100, 40]", "[90, 40]") + "\n[[cues]]  # new\nellipse = [9, 9]\n"
    path.write_text(theirs.replace('"Hi"', '"Theirs"'))
    conflict = page.locator("#notice-conflict td")
    expect(conflict).to_have_text(row := ["cues › 2 › text", '"Mine"', '"Theirs"'])
    enter(page, "cues.1.angle:text", "7")
    page.reload()
    expect(conflict).to_have_text(row)
    enter(page, "cues.1.angle:text", "9")
    button(page, answer).click()
    expect(conflict).to_have_count(0)
    written(page, path)
    assert path.read_text() == theirs.replace('"Hi"', f'"{text}"').replace("100]\n\n", "100]\nangle = 9\n\n")
