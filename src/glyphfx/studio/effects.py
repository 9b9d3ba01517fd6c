"""Effects, as the page lists them."""

from typing import Any

from glyphfx.animation.registry import Effect, catalogue
from glyphfx.markup.syntax import spell
from glyphfx.style.style import Style


def own_effects(*styles: Style) -> list[dict[str, Any]]:
    """The styles' `tags`, which the page adds to the catalog's effects."""
    tagged = [style for style in styles if style.tags]
    return [describe_effect(each) for each in catalogue(*tagged) if each.origin == "tag"]


def describe_effect(effect: Effect) -> dict[str, Any]:
    return {
        "name": effect.name,
        "kind": effect.kind,
        "doc": effect.doc,
        "multiplies": effect.built_in,
        "open": effect.tag,
        "close": spell(effect.kind, effect.name, closing=True),
        "parameters": [
            {"name": each.name, "default": each.default, "unit": each.unit, "choices": each.choices}
            for each in effect.parameters.values()
        ],
    }
