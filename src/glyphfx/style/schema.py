"""The JSON Schema of a style file, for editors and for tools that build forms from it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

import msgspec
import numpy as np
from msgspec.structs import fields

from glyphfx.errors import StyleError
from glyphfx.style import layers, paints
from glyphfx.style.bitmap_font import BitmapFont
from glyphfx.style.captions import Captions, Keyword, WordLook
from glyphfx.style.color import Color
from glyphfx.style.files import value_classes
from glyphfx.style.keys import Keys
from glyphfx.style.presets import PRESET_NAMES
from glyphfx.style.sprites import Sprite
from glyphfx.style.style import Style
from glyphfx.style.tab_stops import TabStop
from glyphfx.style.tags import Tag
from glyphfx.style.typing import Typing
from glyphfx.style.units import Length
from glyphfx.style.value import Value

_FORMATS: dict[Any, str] = {
    paints.Paint: "paint",
    paints.Paint | None: "paint",
    paints.Paint | paints.NineSlice: "paint",
    Color: "color",
    Color | Keys | None: "color",
    Sequence[Color]: "colors",
    tuple[Color, ...]: "colors",
    Sequence[Color] | Mapping[str, Color]: "colors",
    Length | Keys: "length",
    Length: "length",
    Length | None: "length",
    tuple[Length, Length]: "length-pair",
    Length | tuple[Length, Length]: "length-or-pair",
}
_IMAGE = {"type": "string", "format": "image"}
_NAMED_FORMATS = {
    "Style.font": "fonts",
    "Style.effects": "effects",
    "WordLook.effects": "effects",
    "Style.layers": "layers",
    "WordLook.layers": "layers",
    "Gradient.stops": "stops",
    "Captions.pos": "position",
    "Captions.width": "coordinate",
    "TabStop.position": "text",
    "TabStop.leader": "verbatim",
    "BitmapFont.characters": "lines",
}
# What a form starts from, where there is no default.
_EXAMPLES: dict[str, Any] = {
    "Extrude.vanishing_point": [0.5, 3],
    "Captions.pos": ["50%", "75%"],
    "Keyword.words": ["word"],
    "BitmapFont.characters": "0",
    "BitmapFont.cell": 1,
    "TabStop.position": "6em",
    **dict.fromkeys(("Tag.color", "Tag.tint"), "gold"),
}

# The useful span and step of a slider, with lengths in em. Values outside it may still be valid.
_RANGES: dict[str, tuple[float, float, float]] = {
    "Style.size": (8, 200, 1),
    "Style.min_size": (1, 100, 1),
    "Style.hanging_indent": (0, 4, 0.05),
    "Texture.size": (0.1, 8, 0.05),
    "Face.dilate": (-0.05, 0.1, 0.002),
    "Bevel.width": (0, 0.15, 0.002),
    "Plate.border": (0, 0.3, 0.005),
    "Plate.skew": (-45, 45, 1),
    "NineSlice.insets": (0, 64, 1),
    "NineSlice.scale": (0.005, 0.25, 0.005),
    "Typing.start": (0, 5, 0.05),
    "Sprite.height": (0.1, 4, 0.05),
    "BitmapFont.cell": (1, 64, 1),
    "Captions.max_words": (1, 12, 1),
    "Captions.max_lines": (1, 6, 1),
    "WordLook.scale": (0.5, 2, 0.01),
    "Tag.angle": (-180, 180, 1),
    "Tag.scale": (0, 4, 0.01),
    "Tag.d": (0.05, 3, 0.05),
    "Tag.softness": (0, 1, 0.01),
    "Tag.swap": (0, 24, 1),
    "Emitter.rate": (1, 200, 1),
    "Emitter.burst": (0, 200, 1),
    "Emitter.life": (0.05, 5, 0.05),
    "Emitter.drag": (0, 10, 0.1),
    "Emitter.gravity": (-1000, 1000, 10),
    "Emitter.spin": (-720, 720, 10),
    "Emitter.scale": (0, 4, 0.05),
    **dict.fromkeys(("Emitter.area", "Emitter.speed"), (0, 2000, 10)),
    **dict.fromkeys(("Emitter.direction", "Emitter.spread", "sweep_angle"), (0, 360, 1)),
    **dict.fromkeys(("Tag.x", "Tag.y", "shear"), (-2, 2, 0.01)),
    **dict.fromkeys(("opacity", "matte", "edge", "pop", "Tag.sweep"), (0, 1, 0.01)),
    "weight": (100, 900, 10),
    "line_height": (0.5, 2.5, 0.05),
    "letter_spacing": (-0.1, 0.5, 0.005),
    "intensity": (0, 3, 0.05),
    "angle": (0, 360, 1),
    "light": (0, 360, 1),
    "depth": (0, 1, 0.005),
    "miter_limit": (1, 10, 0.1),
    "vanishing_point": (-3, 4, 0.05),
    "shift": (-1, 1, 0.01),
    "scroll": (-2, 2, 0.05),
    "width": (0, 0.3, 0.005),
    "softness": (0, 0.3, 0.005),
    "blur": (0, 0.6, 0.005),
    "radius": (0, 0.8, 0.005),
    "padding": (0, 1, 0.01),
    "strength": (0, 4, 0.05),
    "samples": (3, 48, 1),
    **dict.fromkeys(("offset", "distance", "spread"), (-0.3, 0.3, 0.005)),
    **dict.fromkeys(("cps", "hide_cps"), (1, 120, 1)),
    **dict.fromkeys(("clause_pause", "sentence_pause", "input_pause"), (0, 2, 0.05)),
    "hide_at": (0, 10, 0.1),
}
_UNITS = {
    "Style.size": "px",
    "NineSlice.insets": "px",
    **dict.fromkeys(("angle", "light", "skew"), "deg"),
    **dict.fromkeys(("Typing.start", "clause_pause", "sentence_pause", "input_pause", "hide_at"), "s"),
}
_REACH = {
    "Outline": "width",
    "Shadow": "offset",
    "Copies": "distance",
    "Extrude": "depth",
    "Plate": "padding",
}
_USUAL_ORDER = (
    "Plate",
    "Glow",
    "Shadow",
    "Copies",
    "Extrude",
    "Outline",
    "Face",
    "InnerShadow",
    "InnerGlow",
    "Bevel",
)


def style_schema() -> dict[str, Any]:
    """Each layer and paint is in `$defs`. A property's `format` tells a length, colour, paint or image.

    For forms, `x-range` is a slider's least value, greatest and step, and `x-unit` is a plain number's
    unit. A layer's `x-order` is its usual place, from the back, and its `x-reach` names the length by which
    it shows from behind another of its kind. `x-keys` marks what takes `Keys`.
    """
    schema = msgspec.json.schema(Style, schema_hook=lambda _: dict(_IMAGE))
    definitions = schema["$defs"]
    keyed: list[type[Value]] = [Style, *value_classes(layers.Layer), *value_classes(paints.Paint)]
    keyed += [paints.NineSlice, Tag]
    others: list[type[Value]] = [Typing, Captions, WordLook, Keyword, Sprite, BitmapFont, TabStop]
    for kind in keyed + others:
        annotate(kind, definitions[kind.__name__])
    for kind in keyed:
        for name in _keyed_settings(kind):
            definitions[kind.__name__]["properties"][name]["x-keys"] = True
    for place, name in enumerate(_USUAL_ORDER):
        definitions[name]["x-order"] = place
    for name, reach in _REACH.items():
        definitions[name]["x-reach"] = reach
    named = {"type": "string", "description": "A preset or a file.", "examples": list(PRESET_NAMES)}
    settings = definitions["Style"]["properties"]
    settings["base"] = named
    settings["axes"]["additionalProperties"]["x-keys"] = True
    settings["styles"]["additionalProperties"] = {"anyOf": [named, {"$ref": "#/$defs/Style"}]}
    settings["sprites"]["additionalProperties"] = {"anyOf": [dict(_IMAGE), {"$ref": "#/$defs/Sprite"}]}
    for name in "Sprite", "BitmapFont":  # no other table can stand in their places
        definitions[name]["required"].remove("type")
    return schema


def annotate(kind: type[Value], definition: dict[str, Any]) -> None:
    """Add what a form needs to msgspec's schema of a value."""
    for field in fields(kind):
        setting, name = definition["properties"][field.name], f"{kind.__name__}.{field.name}"
        if format := _NAMED_FORMATS.get(name) or _FORMATS.get(field.type):
            setting["format"] = format
        if span := _RANGES.get(name) or _RANGES.get(field.name):
            setting["x-range"] = list(span)
        if unit := _UNITS.get(name) or _UNITS.get(field.name):
            setting["x-unit"] = unit
        if name in _EXAMPLES:
            setting["examples"] = [_EXAMPLES[name]]
        if get_origin(field.type) is Literal:
            setting["enum"] = list(get_args(field.type))  # as declared, where msgspec sorts them


def _keyed_settings(kind: type[Value]) -> set[str]:
    """Only a value's own checks know which of its settings take keys, so they are asked."""
    needs = {"image": np.zeros((3, 3, 4), np.uint8), "stops": ["white"]}
    sample = kind(**{field.name: needs.get(field.name, "white") for field in fields(kind) if field.required})
    found = set()
    for name in kind.__struct_fields__:
        for value in 1, "white", (1, 1), ("white",):
            with suppress(StyleError):
                sample.replace(**{name: Keys({0: value})})
                found.add(name)
                break
    return found
