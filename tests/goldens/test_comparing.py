"""The comparison lets processors differ, and nothing that a person would notice."""

from itertools import combinations

import numpy as np
import pytest
from goldens.cases import GROUPS, PRESET_SIZE, PRESETS, preset
from goldens.comparing import STRAYS, check, mismatch
from PIL import Image

from glyphfx import Face, Gradient, Outline, Style


@pytest.fixture
def gold():
    return preset("gold")


@pytest.fixture
def blue():
    return preset(Style.load("gold").replace(fill=Gradient(["lightblue", "blue"])))


@pytest.fixture
def files(tmp_path):
    return tmp_path / "stored" / "gold.png", tmp_path / "reports" / "gold.png"


def test_a_wrong_colour_is_rejected(gold, blue):
    assert mismatch(gold, blue)
    assert mismatch(preset("default"), preset(Style.load("default").replace(fill="#fffffa")))


@pytest.mark.parametrize("name", PRESETS)
def test_a_missing_layer_or_a_wider_outline_is_rejected(name):
    style, expected = Style.load(name), preset(name)

    def drawn_with(index, *instead):
        return preset(style.replace(layers=[*style.layers[:index], *instead, *style.layers[index + 1 :]]))

    for index, layer in enumerate(style.layers):
        if not isinstance(layer, Face):  # an unlisted face is drawn all the same
            assert mismatch(expected, drawn_with(index)), layer
        if isinstance(layer, Outline):
            width = float(layer.width.removesuffix("em")) * PRESET_SIZE
            assert not mismatch(expected, drawn_with(index, layer.replace(width=width))), layer
            assert mismatch(expected, drawn_with(index, layer.replace(width=width + 0.5))), layer


@pytest.mark.parametrize("name", ["default", "gold", "neon"])
def test_a_shift_of_half_a_pixel_is_rejected(name):
    assert mismatch(preset(name), preset(name, shift=0.5))


@pytest.mark.parametrize("group", ["preset", "layer", "paint", "running", "appear", "hide"])
def test_no_case_passes_for_another(group):
    pictures = {name: draw() for name, draw in GROUPS[group].items()}
    assert [(a, b) for a, b in combinations(pictures, 2) if not mismatch(pictures[a], pictures[b])] == []


def test_another_size_is_rejected(gold):
    assert "shape" in mismatch(gold, gold[:-1])


def test_rounding_is_allowed(gold):
    noise = np.random.default_rng(0).integers(-2, 3, gold.shape) * (1, 1, 1, 0.5)
    assert not mismatch(gold, (gold + noise).clip(0, 255).astype(np.uint8))


def test_the_colour_of_a_nearly_clear_pixel_does_not_matter():
    assert not mismatch(np.full((8, 8, 4), (255, 0, 0, 2)), np.full((8, 8, 4), (0, 255, 255, 1)))


def test_only_a_few_ties_may_fall_the_other_way(gold):
    got = gold.copy()
    got[0, :STRAYS] = 255
    assert not mismatch(gold, got)
    got[0, STRAYS] = 255
    assert mismatch(gold, got)


def test_a_missing_golden_fails_until_it_is_accepted(gold, files):
    golden, report = files
    with pytest.raises(AssertionError, match="missing"):
        check(gold, golden, report, accept=False)
    assert not golden.exists()
    check(gold, golden, report, accept=True)
    check(gold, golden, report, accept=False)
    assert not report.exists()


def test_a_failure_names_a_picture_of_the_difference(gold, blue, files):
    golden, report = files
    check(gold, golden, report, accept=True)
    with pytest.raises(AssertionError) as failure:
        check(blue, golden, report, accept=False)
    assert str(report) in str(failure.value)
    with Image.open(report) as image:
        expected, got, difference = np.split(np.asarray(image)[::3, ::3], 3)
    solid = gold[..., 3] == 255
    assert (expected[solid] == gold[solid]).all()
    assert (got[solid] == blue[solid]).all()
    assert (difference == (255, 0, 0, 255)).all(axis=2).any()


def test_accepting_rewrites_only_what_differs(gold, blue, files):
    golden, report = files
    check(gold, golden, report, accept=True)
    before = golden.read_bytes()
    check(gold ^ 1, golden, report, accept=True)
    assert golden.read_bytes() == before
    check(blue, golden, report, accept=True)
    with Image.open(golden) as image:
        assert np.array_equal(image, blue)
