"""The examples run in their hosts' own windows."""

from pathlib import Path

import numpy as np
from gl.conftest import FORMS
from gl.support import assert_alike, on_cpu, run_in_host

from glyphfx import Text

EXAMPLES = Path(__file__).parents[2] / "examples"
PROBE = """
import os, re, runpy, sys, time
import numpy as np
from glyphfx.backends.gl import renderer
from glyphfx.gl import GLCanvas

example, blocks, software, output = sys.argv[1:]
renderer._SOFTWARE = re.compile(software.encode())
left = [int(blocks)]

def leave(canvas, *_):
    from OpenGL import GL
    canvas.flush()
    left[0] -= 1
    if not left[0]:
        pixels = np.frombuffer(GL.glReadPixels(0, 0, 800, 450, GL.GL_RGB, GL.GL_UNSIGNED_BYTE), np.uint8)
        np.savez(output, frame=pixels.reshape(450, 800, 3)[::-1])
        os._exit(0)

GLCanvas.__exit__ = leave
if example.endswith("pyglet_window.py"):
    time.monotonic = lambda: 0.0
if example.endswith("arcade_camera.py"):
    import arcade
    arcade.Window.time = 1.0
    arcade.Window.run = lambda game: (game.on_update(0), game.on_draw())
runpy.run_path(example)
"""


def first_frame(host, example, form, folder, blocks=1):
    """As it is after so many `with canvas` blocks."""
    arguments = EXAMPLES / f"{example}.py", str(blocks), FORMS[form].pattern.decode()
    return run_in_host(host, folder, "-c", PROBE, *arguments)["frame"]


def opaque(pixels):
    return np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])


def test_pygame_shows_gold_letters(form, tmp_path):
    red, green, blue = first_frame("pygame", "pygame_opengl", form, tmp_path).T
    assert ((red > 200) & (green > 120) & (blue < 100)).sum() > 2000


def test_pyglet_shows_the_title_over_its_own_sky_and_moon(form, tmp_path):
    frame, sky = opaque(first_frame("pyglet", "pyglet_window", form, tmp_path)), (26, 31, 64, 255)
    title = Text("<wave>The Moon Blade", "gold", size=72)
    expected = on_cpu((800, 450), lambda cpu: cpu.draw(title, (400, 130), t=0, anchor="center"), sky)
    assert_alike(frame[:290, :560], expected[:290, :560], sky)
    assert frame[60, 640].tolist() == [240, 230, 190, 255]


def test_arcade_shows_names_over_its_monsters_and_a_fixed_score(form, tmp_path):
    frame, ground = opaque(first_frame("arcade", "arcade_camera", form, tmp_path, 2)), (47, 79, 79, 255)
    zoom, angle = 2.2 + np.sin(1), 12 * np.sin(0.7)
    monsters = [
        (-110, -30, "<wave>Slime", "poison"),
        (0, -10, "<shake a=0.3>Imp", "fire"),
        (110, -30, "Wraith", "ice"),
    ]

    def on_screen(x, y):
        point = complex(x, -y) * zoom * np.exp(-1j * np.radians(angle)) + complex(400, 225)
        return point.real, point.imag

    def draw(cpu):
        cpu.draw(Text("Score <rainb>1200", "comic", size=36), (20, 10), t=1)
        for x, y, name, style in monsters:
            text = Text(name, style, size=20)
            cpu.draw(text, on_screen(x, y + 24), t=1, anchor="midbottom", scale=zoom, angle=-angle)

    rows, columns = np.indices((450, 800))
    centres = [on_screen(x, y) for x, y, *_ in monsters]
    distance = np.min([np.hypot(columns - x, rows - y) for x, y in centres], axis=0) / zoom
    assert (frame[distance < 12] == (218, 112, 214, 255)).all()
    expected = on_cpu((800, 450), draw, ground)
    frame[distance < 21] = expected[distance < 21] = ground
    assert_alike(frame[:70], expected[:70], ground)
    assert_alike(frame[70:], expected[70:], ground)
