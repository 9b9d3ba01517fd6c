"""Each case looks as its stored picture does. `--accept` stores those that differ: look at them first."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
from goldens.cases import CASES, COPIES, GROUPS, LAYERS, PAINTS, PLATES
from goldens.comparing import check

from glyphfx import Copies, Gradient, Plate, Style, Texture
from glyphfx.animation.registry import catalogue
from glyphfx.style.presets import PRESET_NAMES

STORED = Path(__file__).parent / "stored"
REPORTS = Path(__file__).parents[2] / "build" / "goldens"


@pytest.mark.parametrize("name", CASES)
def test_a_case_looks_as_stored(name, pytestconfig):
    check(CASES[name](), STORED / f"{name}.png", REPORTS / f"{name}.png", pytestconfig.getoption("accept"))


def test_every_stored_picture_has_a_case():
    stored = {path.relative_to(STORED).with_suffix("").as_posix() for path in STORED.rglob("*.png")}
    assert not stored - set(CASES), f"delete these from {STORED}"


def test_names_suit_every_file_system():
    portable = re.compile(r"[a-z]+/(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9-]+")
    assert [name for name in CASES if not portable.fullmatch(name)] == []


def choices(owner, field):
    return set(get_args(get_type_hints(owner)[field]))


def test_everything_built_in_has_a_case():
    assert set(GROUPS["preset"]) == set(PRESET_NAMES)

    spellings = {"running": "<%s>", "appear": "{%s}", "hide": "{#%s}"}
    tags = {spelling % name for group, spelling in spellings.items() for name in GROUPS[group]}
    assert tags == {effect.tag for effect in catalogue()}

    (any_layer,) = choices(Style, "layers")
    layers = {type(layer) for stack in LAYERS.values() for layer in stack}
    assert layers | {Copies, Plate} == set(get_args(any_layer))
    assert set(COPIES) == choices(Copies, "pattern")
    assert set(PLATES) == choices(Plate, "span")

    paints = PAINTS.values()
    assert {type(paint) for paint in paints} == choices(Style, "fill") - {Sequence[int]}  # a colour too
    assert {paint.span for paint in paints if isinstance(paint, Texture)} == choices(Texture, "span")
    assert {(paint.kind, paint.span) for paint in paints if isinstance(paint, Gradient)} == {
        (kind, span) for kind in choices(Gradient, "kind") for span in choices(Gradient, "span")
    }
