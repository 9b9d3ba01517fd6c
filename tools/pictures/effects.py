"""The galleries of docs/effects.md: every built-in effect, playing over its tag."""

import math

from glyphfx import Cue, Gradient, Outline, Scene, Style, Text, Typing
from glyphfx.animation.registry import catalogue
from tools.pictures import PICTURES

SAMPLE = Style(size=32, weight=850, fill=Gradient(["#ffd84d", "#ff8a2b"]), layers=[Outline(2.5, "#0d0a20")])
LABEL = Style(size=15, weight=500, fill="#b9b2e0", dialect="plain")
COLUMNS, CELL_WIDTH, CELL_HEIGHT = 6, 146, 92


def gallery(samples, seconds):
    """`samples` has a text for each label."""
    cues = []
    for place, (label, sample) in enumerate(samples.items()):
        row, column = divmod(place, COLUMNS)
        x, top = (column + 0.5) * CELL_WIDTH, row * CELL_HEIGHT
        cues += [Cue(sample, pos=(x, top + 42)), Cue(Text(label, LABEL), pos=(x, top + 78))]
    size = COLUMNS * CELL_WIDTH, math.ceil(len(samples) / COLUMNS) * CELL_HEIGHT + 14
    return Scene(size, cues, background="#2a2450", duration=seconds)


def built_in(kind):
    return [effect for effect in catalogue() if effect.built_in and effect.kind == kind]


def running():
    tags = {effect.tag: effect.tag for effect in built_in("running")}
    tags["<fade>"] = "<fade d=0.7s>"  # to be gone before the picture loops
    tags["<wave><rainb>"] = "<wave><rainb>"
    return gallery({label: Text(f"{tag}Magic", SAMPLE) for label, tag in tags.items()}, seconds=2)


def transitions():
    style = SAMPLE.replace(typing=Typing(cps=10, hide_at=2))
    return gallery(
        {e.tag: Text(f"{e.tag}{{#{e.name}}}Magic", style) for e in built_in("appear")}, seconds=3.4
    )


def main():
    for name, scene in ("running", running()), ("transitions", transitions()):
        scene.save(PICTURES / f"effects-{name}.webp", fps=20, quality=60)
