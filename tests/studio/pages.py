"""What the browser tests share. Every wait is for a condition, never for a time."""

import os
import tomllib

import numpy as np
import pytest
from studio.browsers import PATIENCE_MS, settle

from glyphfx import Style

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
expect.set_options(timeout=PATIENCE_MS)

_FIREFOX = os.environ.get("STUDIO_BROWSER") == "firefox"
downloads = pytest.mark.skipif(_FIREFOX, reason="waiting for a download hangs in Firefox")
double_clicks = pytest.mark.skipif(_FIREFOX, reason="driven so, Firefox reports two single clicks")
drops = pytest.mark.skipif(_FIREFOX, reason="driven so, Firefox starts a drag and never drops it")

ALPHA = """() => {
  const { width, height } = picture, { data } = picture.getContext("2d").getImageData(0, 0, width, height);
  return [height, width, Array.from(data.filter((_, i) => i % 4 === 3)).join()];
}"""


def shown(page):
    """The canvas's alpha. It stores colours premultiplied, so those do not read back exactly."""
    settle(page)
    height, width, values = page.evaluate(ALPHA)
    return np.array(values.split(","), np.uint8).reshape(height, width)


def shows(page, text, t=None):
    return np.array_equal(shown(page), text.render(t)[..., 3])


def written(page, path):
    """The file's table after a save."""
    page.keyboard.press("Control+s")
    expect(page.locator("#status")).to_have_text("Saved")
    return tomllib.loads(path.read_text("utf-8-sig"))


def saved(page, path):
    written(page, path)
    return Style.load(path)


def seek(page, seconds):
    page.locator("#playhead").fill(f"{seconds:g}")


def drag(page, start, by):
    """From a point, or from the middle of an element."""
    if not isinstance(start, tuple):
        box = start.evaluate("element => element.getBoundingClientRect().toJSON()")
        start = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + by[0], start[1] + by[1], steps=3)
    page.mouse.up()
    settle(page)


def drag_in_time(page, name, seconds):
    """Something on the timeline, by its id."""
    settle(page)
    per_second = page.evaluate("ticks.clientWidth / playhead.max")
    drag(page, by_id(page, name), (seconds * per_second, 0))


def by_id(page, name):
    return page.locator(f'[id="{name}"]')


def enter(page, name, text):
    by_id(page, name).fill(text)
    page.keyboard.press("Enter")


def paste(page, markup):
    """As one edit. In Firefox, `fill` types each character."""
    page.locator("#markup").select_text()
    page.evaluate("text => document.execCommand('insertText', false, text)", markup)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)
