"""A game passes the types that it has to hand."""

import numpy as np
import pytest
from pictures import drawn
from PIL import Image

from glyphfx import (
    Copies,
    Emitter,
    Gradient,
    MarkupError,
    Mask,
    Particles,
    Picture,
    Plate,
    Shadow,
    SoftRect,
    Style,
    StyleError,
    Text,
    Typewriter,
)

WHITE = np.full((4, 4, 4), 255, np.uint8)


@pytest.fixture(params=["list", "array", "Vector2"])
def pair(request):
    if request.param == "Vector2":
        return pytest.importorskip("pygame").Vector2
    return lambda *numbers: list(numbers) if request.param == "list" else np.array(numbers, np.float32)


def test_any_pair_serves_as_a_tuple_does(pair):
    assert Shadow(pair(1, 2)) == Shadow((1, 2))
    assert Copies(distance=pair(1, 2)) == Copies(distance=(1, 2))
    assert Plate(padding=pair(1, 2)) == Plate(padding=(1, 2))
    assert Emitter(area=pair(1, 2), life=pair(3, 4)) == Emitter(area=(1, 2), life=(3, 4))
    assert SoftRect((0, 0, 9, 9), pair(1, 2)).softness == (1, 2, 1, 2)
    text = Text("Hi")
    assert text.box(pair(3, 4), scale=pair(1, 2)) == pytest.approx(text.box((3, 4), scale=(1, 2)))
    assert (
        drawn(text, (50, 90), pair(3, 4), scale=pair(1, 2)) == drawn(text, (50, 90), (3, 4), scale=(1, 2))
    ).all()


def test_numpy_scalars_are_stored_as_plain_ones():
    assert repr(Style(italic=np.True_, features={"tnum": np.int8(1)})) == repr(
        Style(italic=True, features={"tnum": 1})
    )
    assert Emitter(seed=np.int64(7)).seed == 7
    assert Gradient(np.array([[255, 0, 0], [0, 0, 255]])) == Gradient([(255, 0, 0), (0, 0, 255)])


def test_a_grey_image_masks_by_its_grey(tmp_path):
    ramp = np.tile(np.array([0, 80, 160, 255], np.uint8), (4, 1))
    Image.fromarray(ramp).save(tmp_path / "ramp.png")

    def alphas(source):
        return drawn(Picture(WHITE), (4, 4), clips=[Mask(source)])[1, :, 3]

    for source in ramp, Image.fromarray(ramp), tmp_path / "ramp.png":
        assert alphas(source) == pytest.approx(ramp[1], abs=1)
    assert alphas(ramp > 100).tolist() == [0, 0, 255, 255]
    assert alphas(np.dstack([ramp] * 3)).tolist() == [255] * 4


def test_particles_take_a_list_of_colours():
    pixels = drawn(Particles(WHITE, [(2, 2), (6, 2)], colors=["red", (0, 0, 255)]), (8, 4))
    assert pixels[2, [2, 6]].tolist() == [[255, 0, 0, 255], [0, 0, 255, 255]]
    assert len(Particles(WHITE, [], colors=[], scales=[], opacities=[])) == 0


def test_an_emitter_gives_only_the_living():
    blast = Emitter(burst=100, life=(1, 2))
    assert [len(blast.at(t)) for t in (-1, 0.5, 2)] == [0, 100, 0]
    assert 30 < len(blast.at(1.5)) < 70


def test_values_may_be_numbered():
    assert Text("<var=0> hits <var=1>", values=dict(enumerate(["Ann", 7]))).plain == "Ann hits 7"


def test_mistakes_are_named():
    with pytest.raises(StyleError, match=r"no setting 'color'; it has .*fill"):
        Text("a", color="red")
    with pytest.raises(StyleError, match="expected seconds"):
        Typewriter(Text("a")).update(None)
    with pytest.raises(StyleError, match="finite"):
        Emitter().at(np.nan)
    with pytest.raises(TypeError, match="ancor"):
        Text("a").box((0, 0), ancor="center")
    with pytest.raises(MarkupError, match=r"<\?play boom> is not an event"):
        Text("<?play boom>", strict=True)
    assert Text("what<?> <?!>", strict=True).plain == "what<?> <?!>"


@pytest.mark.parametrize("arguments", [{"pos": "ab"}, {"pos": None}, {"pos": (1, 2, 3)}, {"angle": "up"}])
def test_box_names_a_bad_argument_as_draw_does(arguments):
    with pytest.raises(StyleError, match=r"box\(\) takes a pair of numbers"):
        Text("a").box(**arguments)
