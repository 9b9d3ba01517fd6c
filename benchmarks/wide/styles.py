"""Presets, layers, plates, paints and bitmap fonts."""

from functools import partial

import numpy as np

from benchmarks.ours import on_surface
from benchmarks.timing import Rig
from benchmarks.wide.common import SIZE, paragraph, shown
from glyphfx import (
    Bevel,
    BitmapFont,
    Copies,
    Corners,
    Extrude,
    Gradient,
    InnerGlow,
    InnerShadow,
    NineSlice,
    Outline,
    Plate,
    Style,
    Text,
    Texture,
)
from glyphfx.style.presets import PRESET_NAMES

PANELLED = Style(layers=[Plate(NineSlice(np.eye(12, dtype=bool)), (3, 0), span="word")])

TITLES = {
    "round outline": [Outline(5)],
    "mitred outline": [Outline(5, join="miter")],
    "bevel": [Bevel(3)],
    "inner shadow and glow": [InnerShadow(), InnerGlow()],
    "flat copies": [Copies("extrude", 10)],
    "extrusion": [Extrude(14)],
    "extrusion to a point": [Extrude(30, vanishing_point=(0.5, 3))],
}

PAINTS = {
    "a radial gradient": Gradient(["gold", "red"], kind="radial"),
    "a scrolling gradient": Gradient(["gold", "red", "gold"], 90, scroll=0.5),
    "corners": Corners("red", "lime", "blue", "white"),
    "a texture": Texture(np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8), tile=True),
}
OPTIONS = {
    "turned": {"angle": 5},
    "scaled": {"scale": 0.9},
    "fading": {"opacity": 0.5},
    "tinted": {"tint": "red"},
    "flashing": {"flash": "#fff8"},
}


def title(n, layers, first):
    """For a first frame each size is new, so that every field is baked."""
    sizes = iter(np.arange(64 + n / 4096, 72, 1 / 256).tolist())

    def make():
        return Text("<wave>" + "Game over! " * n, size=next(sizes), weight=900, width=1800, layers=layers)

    return on_surface(SIZE, lambda canvas, _: canvas.draw(make(), (40, 40))) if first else shown(make())


def bitmap_style():
    """A grid of made-up letters, as a pixel font."""
    dots = np.random.default_rng(0).random((8, 6 * 95)) < 0.4
    font = BitmapFont(dots, "".join(map(chr, range(32, 127))), (6, 8), spacing=1)
    return Style(font=font, size=24, layers=[Outline(1)])


BITMAP = bitmap_style()


def waving(n, style, tags=""):
    return shown(paragraph(n, "<wave>" + tags, style))


def cases():
    yield "200 waving characters: underlined", partial(waving, style="dialogue", tags="<u>")
    yield "200 waving characters: highlighted", partial(waving, style="dialogue", tags="<mark=#f008>")
    for name, fill in PAINTS.items():
        yield f"200 waving characters: in {name}", partial(waving, style=Style(fill=fill))
    for name, options in OPTIONS.items():
        yield f"200 characters: {name}", lambda n, o=options: shown(paragraph(n, style="dialogue"), **o)
    for name in "label", "button", "banner", "keycap":
        yield f"200 waving characters: {name} plates", partial(waving, style=name)
    yield "200 waving characters: on nine-slice plates", partial(waving, style=PANELLED)
    fills = {
        "black": "black",
        "currentcolor": "currentcolor",
        "a gradient": Gradient(["currentcolor", "black"]),
    }
    for name, fill in fills.items():
        style = Style(layers=[Outline(2, fill)])
        yield (
            f"200 rainbow characters: outline in {name}",
            lambda n, s=style: shown(paragraph(n, "<rainb>", s)),
        )
    yield "200 characters: a fill for a range", lambda n: shown(paragraph(n), fill={range(50, 90): "gold"})
    yield "200 waving characters: bitmap font", partial(waving, style=BITMAP)
    yield "200 characters: Text() in a bitmap font", lambda n: Rig(lambda _: paragraph(n, style=BITMAP))
    for name, layers in TITLES.items():
        yield f"title, {name}: first frame", partial(title, layers=layers, first=True)
        yield f"title, {name}: steady", partial(title, layers=layers, first=False)
    for name in PRESET_NAMES:
        yield f"preset {name}", partial(waving, style=name)
