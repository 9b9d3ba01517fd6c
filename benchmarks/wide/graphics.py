"""Pictures, shapes and particles."""

from functools import partial

import numpy as np

from benchmarks.ours import on_surface
from benchmarks.timing import Rig
from benchmarks.wide.common import SIZE, prose, shown
from glyphfx import Emitter, Keys, Outline, Particles, Picture, Shadow, Shape, Sprite, Text

SHEET = np.random.default_rng(0).integers(0, 256, (16, 16 * 8, 4), np.uint8)


def icons(n):
    pixels = np.random.default_rng(0).integers(0, 256, (48, 48, 3), np.uint8)
    icon = Picture(pixels, layers=[Shadow((3, 3), 4), Outline(2)])

    def draw(canvas, t):
        for k in range(20 * n):
            canvas.draw(icon, (k % 20 * 70 + t, k // 20 * 70))

    return on_surface(SIZE, draw)


def inline_pictures(n, frames):
    sprites = {"coin": Sprite(SHEET[:, : 16 * frames], frames=frames, fps=12, pixel=True)}
    return shown(Text(f"{prose(9)}<sprite=coin>" * 20 * n, size=24, width=1800, sprites=sprites))


STAR = "M50 0 L79 90 L2 35 H98 L21 90 Z"


def grid_of(count, make):
    """`make` gives a thing for a time."""

    def draw(canvas, t):
        for k in range(count):
            canvas.draw(make(t + k), (k % 20 * 90, k // 20 * 90), t=t)

    return on_surface(SIZE, draw)


def stars(n, **options):
    star = Shape(STAR, "gold", [Outline(3)], **options)
    return grid_of(20 * n, lambda _: star)


def bar(n):
    return shown(Shape.rect((Keys({0: 10 * n, 3: 150 * n}), 48), radius=8, fill="navy"))


def growing(n, make):
    return shown(make(Keys({0: (30, 10 * n), 3: (150 * n, 60 * n)}), layers=[Shadow(blur=4), Outline(2)]))


def particles(n, image, **options):
    places = np.random.default_rng(0).uniform(0, 1000, (500 * n, 2))
    return on_surface(SIZE, lambda canvas, t: canvas.draw(Particles(image, places + t, **options)))


def cases():
    yield "20 outlined icons", icons
    yield "1 icon: Picture()", lambda n: Rig(lambda _: [Picture(SHEET) for _ in range(n)])
    yield "20 inline pictures: still", partial(inline_pictures, frames=1)
    yield "20 inline pictures: animated", partial(inline_pictures, frames=8)
    yield "20 stars", stars
    yield "20 stars, swinging", partial(stars, effects="<swing>")
    yield (
        "1 bar, new in each frame",
        lambda n: grid_of(n, lambda t: Shape.rect((20 + t * 7 % 60, 12), radius=4)),
    )
    yield "1 bar with a keyed size", bar
    yield "1 panel with a keyed size", partial(growing, make=Shape.rect)
    yield "1 ellipse with a keyed size", partial(growing, make=Shape.ellipse)
    yield "1 star: Shape()", lambda n: Rig(lambda _: [Shape(STAR) for _ in range(n)])
    yield "500 Particles of a picture", partial(particles, image=Picture(SHEET[:, :16]))
    yield "500 Particles of a shape, turned", partial(particles, image=Shape(STAR), scales=0.2, angles=20)
    yield (
        "50 emitted texts",
        lambda n: shown(Emitter(image=Text("+10", "damage"), rate=55 * n, area=(1800, 1000))),
    )
    yield "500 emitted particles", lambda n: shown(Emitter(rate=420 * n, area=(1800, 1000), blend="add"))
