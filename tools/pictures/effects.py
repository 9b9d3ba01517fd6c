"""The galleries of docs/effects.md: every built-in effect, playing on its own tag."""

import math

import numpy as np

from glyphfx import Canvas, Outline, Style, Text, Typing, escape
from glyphfx.animation.registry import catalogue
from glyphfx.export.animation import Animation
from glyphfx.export.gif import write_gif
from tools.pictures import PICTURES

STYLE = Style(size=20, weight=750, fill="#ffe9b0", layers=[Outline(width=1, fill="#120d1f")])
BACKGROUND = (46, 42, 68, 255)
CELL_WIDTH, CELL_HEIGHT = 126, 46
FPS = 16


def gallery(texts, columns, seconds):
    height = math.ceil(len(texts) / columns) * CELL_HEIGHT

    def frame(index):
        pixels = np.full((height, columns * CELL_WIDTH, 4), BACKGROUND, np.uint8)
        with Canvas(pixels) as canvas:
            for place, text in enumerate(texts):
                row, column = divmod(place, columns)
                center = (column + 0.5) * CELL_WIDTH, (row + 0.5) * CELL_HEIGHT
                canvas.draw(text, center, t=index / FPS, anchor="center")
        return pixels

    return Animation(frame, round(seconds * FPS), FPS)


def built_in(kind):
    return [effect for effect in catalogue() if effect.built_in and effect.kind == kind]


def running():
    tags = {effect.tag: effect.tag for effect in built_in("running")}
    tags["<fade>"] = "<fade d=0.7s>"  # to be gone before the picture loops
    texts = [Text(tag + escape(label), STYLE) for label, tag in tags.items()]
    return gallery([*texts, Text("<wave><rainb><swing>stacked", STYLE)], columns=6, seconds=2)


def transitions():
    style = STYLE.replace(typing=Typing(cps=12, hide_at=1.8))
    texts = [Text(f"{e.tag}{{#{e.name}}}{escape(e.tag)}", style) for e in built_in("appear")]
    return gallery(texts, columns=5, seconds=3)


def main():
    for name, animation in (("running", running()), ("transitions", transitions())):
        with (PICTURES / f"effects-{name}.gif").open("wb") as file:
            write_gif(file, animation)
