"""What the page builds itself from: the schema, the effects, the tags, the presets and the formats."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from glyphfx.animation.registry import catalogue
from glyphfx.errors import StyleError
from glyphfx.export import stills
from glyphfx.export.formats import FORMATS
from glyphfx.fonts.installed import installed_families
from glyphfx.markup.formatting import FORMATTING
from glyphfx.markup.reader import TAG_NAMES
from glyphfx.markup.syntax import spell
from glyphfx.studio.effects import describe_effect
from glyphfx.studio.preview import FPS
from glyphfx.studio.scene_schema import scene_schema
from glyphfx.style.easing import EASINGS, easing, easing_name
from glyphfx.style.presets import PRESET_NAMES, preset
from glyphfx.style.saving import to_table
from glyphfx.text import Text

_ENCLOSING = {*FORMATTING, "speed", "notype", "noparse", "ruby", "emphasis"}
_EXAMPLES = {
    "?": "event",
    "a": " href=name",
    "align": "=center",
    "alpha": "=50%",
    "color": "=tomato",
    "cspace": "=0.2em",
    "font": "=Inter",
    "font-weight": "=300",
    "gradient": "=fire",
    "line-height": "=150%",
    "link": "=name",
    "mspace": "=0.7em",
    "pos": "=4em",
    "rotate": "=15",
    "ruby": "=reading",
    "scale": "=1.5",
    "size": "=150%",
    "speed": "=0.3",
    "sprite": "=0",
    "style": "=gold",
    "var": "=hero",
    "voffset": "=0.3em",
    "waitfor": "=0.5",
    "width": "=8em",
    **dict.fromkeys(("indent", "line-indent", "margin", "margin-left", "margin-right", "space"), "=1em"),
}
_THUMBNAIL = 104, 288, 4


def catalog() -> dict[str, Any]:
    return {
        "schema": scene_schema(),
        "effects": [describe_effect(each) for each in catalogue()],
        "easings": list(EASINGS),
        "curves": {name: curve(name) for name in EASINGS},
        "tags": [_tag(name) for name in [*FORMATTING, *sorted(TAG_NAMES - {*FORMATTING})]],
        "presets": {name: to_table(preset(name), Path.cwd()) for name in PRESET_NAMES},
        "families": installed_families(),
        "formats": _formats(),
        "fps": FPS,
    }


def curve(name: str) -> list[float]:
    """An easing at even steps, for the page to draw and to read between keys."""
    try:
        return [round(float(y), 4) for y in easing(easing_name(name))(np.linspace(0, 1, 121))]
    except ValueError as error:
        raise StyleError(str(error)) from None


@cache
def thumbnail(name: str) -> bytes:
    pixels = np.zeros(_THUMBNAIL, np.uint8)
    text = Text(name.title(), preset(name), size=46)
    scale = min(1, 0.86 * _THUMBNAIL[1] / text.size[0])
    text.draw(pixels, (_THUMBNAIL[1] / 2, _THUMBNAIL[0] / 2), anchor="center", scale=scale)
    return stills.png(pixels)


def _tag(name: str) -> dict[str, str]:
    example = _EXAMPLES.get(name, "")
    close = spell("running", name, closing=True) if name in _ENCLOSING else ""
    return {"name": "?event" if name == "?" else name, "open": f"<{name}{example}>", "close": close}


def _formats() -> list[dict[str, Any]]:
    by_format = {format: suffix for suffix, format in reversed(FORMATS.items())}
    return [
        {
            "suffix": suffix,
            "name": format.name,
            "plays": format.plays,
            "alpha": format.alpha,
            "lossy": format.quality is not None or format.is_video,
        }
        for suffix, format in FORMATS.items()
        if by_format[format] == suffix
    ]
