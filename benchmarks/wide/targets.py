"""Each thing that can be drawn on, and clips."""

import numpy as np
from PIL import Image

from benchmarks.ours import on_surface
from benchmarks.timing import Rig
from benchmarks.wide.common import SIZE, paragraph, shown
from glyphfx import Canvas, Cue, Emitter, Keys, Mask, Scene, Text


def on_target(target, n):
    text = paragraph(n, "<wave>")
    return Rig(lambda t: text.draw(target, (20, 20), t=t))


def on_opengl(draw):
    from glyphfx.gl import GLCanvas

    canvas = GLCanvas.headless(SIZE)

    def frame(t):
        draw(canvas, t)
        canvas.read()

    return Rig(frame)


def one_on_opengl(thing):
    return on_opengl(lambda canvas, t: canvas.draw(thing, (20, 20), t=t))


def many_on_opengl(n):
    texts = [Text(f"<wave>{k}", "damage", size=20) for k in range(100 * n)]
    places = np.random.default_rng(0).uniform(0, 1000, (len(texts), 2))
    return on_opengl(lambda canvas, t: canvas.draw_many(texts, places, t=t))


def fading_scene(n):
    return Scene(SIZE, [Cue(Scene(SIZE, [Cue(paragraph(n, "<wave>"))]), opacity=Keys({0: 0, 3: 1}))])


def on_rgba(n, **options):
    text, target = paragraph(n, "<wave>"), np.zeros((1080, 1920, 4), np.uint8)

    def draw(t):
        with Canvas(target, **options) as canvas:
            canvas.draw(text, (20, 20), t=t)

    return Rig(draw)


def masked(n):
    text, mask = paragraph(n), Mask(Text("MASKED TEXT", size=260))

    def draw(canvas, t):
        with canvas.clip(mask):
            canvas.draw(text, (20, 60 + t))

    return on_surface(SIZE, draw)


def cases():
    yield "200 waving characters: render()", lambda n: Rig(paragraph(n, "<wave>").render)
    yield "200 waving characters: Surface", lambda n: shown(paragraph(n, "<wave>"))
    yield "200 waving characters: RGB array", lambda n: on_target(np.zeros((1080, 1920, 3), np.uint8), n)
    yield "200 waving characters: Pillow image", lambda n: on_target(Image.new("RGB", SIZE), n)
    yield "200 waving characters: RGBA array", on_rgba
    yield "200 waving characters: premultiplied array", lambda n: on_rgba(n, premultiplied=True)
    yield "200 waving characters: to_image()", lambda n: Rig(paragraph(n, "<wave>").to_image)
    yield "200 waving characters: to_surface()", lambda n: Rig(paragraph(n, "<wave>").to_surface)
    yield "200 waving characters: GLCanvas, with read()", lambda n: one_on_opengl(paragraph(n, "<wave>"))
    yield "100 waving numbers: GLCanvas, with read()", many_on_opengl
    yield "a fading scene: GLCanvas, with read()", lambda n: one_on_opengl(fading_scene(n))
    yield "500 particles: GLCanvas, with read()", lambda n: one_on_opengl(Emitter(rate=420 * n, area=SIZE))
    yield "200 characters: under a Mask", masked
