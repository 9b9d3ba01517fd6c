"""Effects blur, swap and distort characters, in all their layers."""

import pickle
import unicodedata

import numpy as np
import pytest
from pictures import BOLD, FONTS, drawn, plain, premultiplied, reduced
from scipy import ndimage

from glyphfx import (
    Bevel,
    Extrude,
    Glow,
    GlyphfxWarning,
    Keys,
    Outline,
    Picture,
    Plate,
    Shadow,
    Shape,
    StyleError,
    Tag,
    Text,
    Typing,
    effect,
)
from glyphfx.animation import registry
from glyphfx.batching.builder import builder
from glyphfx.fonts.face import Face
from glyphfx.native.records.glyph_batch import STAND_INS

EMOJI = str(FONTS / "NotoColorEmoji.ttf")
LAYERS = [Glow(5, "red", strength=4), Shadow((3, 3), 2), Extrude(4), Outline(2, "navy"), Bevel(2)]
PIXELS = np.random.default_rng(0).integers(0, 256, (6, 8, 4), np.uint8).repeat(5, 0).repeat(5, 1)
TRANSITIONS = ["blur", "scramble", "flip"]


@pytest.fixture(autouse=True)
def _own_effects(monkeypatch):
    for kind, effects in registry.known_effects().items():
        monkeypatch.setitem(registry.known_effects(), kind, dict(effects))


def shown(thing, t=0, **options):
    return drawn(thing, (260, 150), (50, 45), t=t, **options)


def mixed(markup, **changes):
    style = plain(font=[BOLD, EMOJI], size=30, layers=LAYERS, sprites={"s": PIXELS})
    return Text(markup + "<u>Wig 4</u>🎉<sprite=s>", style, **changes)


@pytest.mark.parametrize("name", TRANSITIONS)
@pytest.mark.parametrize("turns", ["", " per=word stagger=0.1s", " order=random"])
def test_a_transition_runs_from_nothing_to_the_still_and_back(name, turns):
    text = mixed(f"{{{name}{turns}}}{{#{name}{turns}}}", typing=Typing(by="all", hide_at=2))
    still = shown(text, None)
    assert abs(premultiplied(still) - premultiplied(shown(mixed("")))).max() < 3  # a rule may be in pieces
    assert not shown(text, 0).any() and not shown(text, text.duration).any()
    assert (shown(text, 1.9) == still).all() and (shown(text, 2) == still).all()
    for t in 0.2, 2.4:
        assert shown(text, t).any() and (shown(text, t) != still).any()
        assert (shown(pickle.loads(pickle.dumps(text)), t) == shown(text, t)).all()


@pytest.mark.parametrize(
    "tags",
    ["{blur}", "{blur a=1em}{pop}", "{scramble}", "{flip}", "<flames>", "<flames a=-1>", "<ripple a=9>",
     "<boil a=20><swing>{blur}", "<flames per=text>{flip vertical=1}"],
)  # fmt: skip
@pytest.mark.parametrize("layers", [[], [Plate(), *LAYERS]])
def test_the_ink_box_holds_everything(tags, layers):
    text = mixed(tags, layers=layers)
    (x, y, width, height), seen = text.ink_box, 0
    for t in np.arange(0.02, 1, 0.07):
        seen = seen | drawn(text, (width + 60, height + 60), (30 - x, 30 - y), t=t)[..., 3]
    assert np.count_nonzero(seen) == np.count_nonzero(seen[30:-30, 30:-30])
    if not layers and tags in ("{blur}", "<flames>"):
        rows, columns = np.nonzero(seen)
        assert height - np.ptp(rows) < 18 and width - np.ptp(columns) < 18


BLURRED = {
    "letters": lambda **o: Text("Ag", plain(size=50, layers=[]), **o),
    "small": lambda **o: Text("Ag", plain(size=14, layers=[]), **o),
    "underline": lambda **o: Text("<u>    .", plain(size=50, layers=[]), **o),
    "emoji": lambda **o: Text("🎉", plain(font=EMOJI, size=50, layers=[]), **o),
    "picture": lambda **o: Picture(PIXELS, **o),
    "silhouette": lambda **o: Picture(PIXELS, "red", **o),
    "shape": lambda **o: Shape("M0 0H60L20 50Z", **o),
}


@pytest.mark.parametrize("make", BLURRED.values(), ids=BLURRED)
@pytest.mark.parametrize("sigma", [1, 2, 4])
def test_a_blur_is_a_gaussian(make, sigma):
    got = premultiplied(shown(make(effects="<haze>", tags={"haze": Tag(blur=2 * sigma)})))
    expected = ndimage.gaussian_filter(premultiplied(shown(make())), (sigma, sigma, 0))
    assert abs(got - expected).max() < (20 if sigma == 1 else 12)  # bilinear sampling blurs a little too
    assert got[..., 3].sum() == pytest.approx(expected[..., 3].sum(), rel=0.03)


@pytest.mark.parametrize("layer", [Plate(), *LAYERS], ids=lambda layer: type(layer).__name__)
def test_every_layer_is_blurred(layer):
    text = mixed("<haze>", layers=[layer], tags={"haze": Tag(blur=8)})
    steps = [abs(np.diff(premultiplied(shown(text)), axis=axis)).max() for axis in (0, 1)]
    assert max(steps) < 64  # one edge under this blur has 25, and those of layers and neighbours add up


def test_blurs_and_distortions_stop_baking():
    text = mixed("{blur d=1s}<flames>{scramble d=1s}")
    for t in np.linspace(0, 1, 200):
        shown(text, t)
    baked = builder.atlas.count
    for t in np.random.default_rng(0).uniform(0.1, 1, 30):
        shown(text, t)
    assert builder.atlas.count - baked < 20


def stand_ins(markup, **changes):
    """For each glyph, the characters that the font maps to its stand-ins, where they are plain glyphs."""
    layout = Text(markup, **changes).animation.swappable
    for own, rows in zip(layout.glyphs, layout.stand_ins.reshape(-1, STAND_INS), strict=True):
        font = layout.sources[own["source"]].hb
        letters = {font.get_nominal_glyph(code): chr(code) for code in font.face.unicodes}
        sources = [layout.sources[each] for each in rows["source"]]
        pairs = zip(sources, rows["id"], strict=True)
        ids = [id_ if isinstance(source, Face) else source.glyphs[0][0] for source, id_ in pairs]
        yield {letters[each] for each in ids}


@pytest.mark.parametrize("letter", "aimIWéЖжΩ7٣שก月ひカ한")
def test_stand_ins_are_other_letters_of_the_same_kind(letter):
    (others,) = stand_ins("{scramble}" + letter, weight=400)
    assert len(others) >= 4 and letter not in others
    for each in others:
        assert unicodedata.category(each) == unicodedata.category(letter)
        assert unicodedata.name(each).split()[0] == unicodedata.name(letter).split()[0]


def test_given_letters_replace_punctuation_too():
    assert list(stand_ins("{scramble letters=01}a!")) == [{"0", "1"}] * 2
    assert list(stand_ins("{scramble}!")) == [{"!"}]


SWAP = {f"s{n}": Tag(swap=n) for n in range(1, STAND_INS + 1)}


@pytest.mark.parametrize("word", ["جميل", "مستقبل", "कलम"])
def test_joined_letters_stay_joined(word):
    def longest(markup):
        labels, _ = ndimage.label(
            shown(Text(markup, size=40, weight=400, layers=[], tags=SWAP))[..., 3] > 100
        )
        return max(columns.stop - columns.start for _, columns in ndimage.find_objects(labels))

    for name in SWAP:
        assert longest(f"<{name}>{word}") > 0.8 * longest(word)


def test_a_stand_in_keeps_to_its_place():
    for name in SWAP:
        for letter in "iIlm1":
            text = Text(f"<{name}>{letter}", size=60, layers=[], tags=SWAP)
            columns = np.nonzero(shown(text)[..., 3])[1] - 50
            assert columns.min() > -8 and columns.max() < text.size[0] + 8


@pytest.mark.parametrize(
    "words",
    [
        "",
        " ",
        "\u0301",
        "a\u0301\u0302",
        "\U000e0001\u0378",
        "ǅß\u00adﬁ",
        "1\ufe0f\u20e3",
        "لا لله",
        "क्षत्रिय",
        "a<page>b",
    ],
)
@pytest.mark.parametrize("tag", ["{scramble}", "{scramble letters=ß\u0301ع🎉}<smallcaps>"])
def test_any_text_scrambles_within_its_box(tag, words):
    text = Text(tag + words * 9, width=90, height=60, overflow="ellipsis", weight=Keys({0: 300, 0.3: 800}))
    x, y, width, height = text.ink_box
    for t in 0.1, 0.2:
        alpha = drawn(text, (width + 40, height + 40), (20 - x, 20 - y), t=t)[..., 3]
        assert np.count_nonzero(alpha) == np.count_nonzero(alpha[20:-20, 20:-20])


def test_only_letters_and_digits_are_swapped():
    def frame(tag):
        return shown(Text(tag + "<u>! 🎉<sprite=s>…", sprites={"s": PIXELS}, tags=SWAP))

    assert (frame("<s1>") == frame("")).all()


def test_a_tag_a_traced_effect_and_one_in_numpy_agree():
    @effect("traced")
    def traced(chars):
        chars.blur(4)
        chars.swap(2)

    @effect("arrays")
    def arrays(chars):
        chars.blur(np.full(len(chars), 4))
        chars.swap(2)

    tags = {"both": Tag(blur=4, swap=2), "haze": Tag(blur=4)}
    frames = [
        shown(Text(f"<{name}>Wig 4", "gold", tags=tags)) for name in ("both", "traced", "arrays", "haze")
    ]
    assert [(each == frames[0]).all() for each in frames] == [True, True, True, False]


def test_an_effect_in_numpy_is_told_what_it_must_declare():
    def helper(chars):
        chars.swap(np.ones(len(chars)))

    effect("hidden")(lambda chars: helper(chars))
    effect("declared")(lambda chars, letters="": helper(chars))
    effect("wide", reach=2)(lambda chars: chars.blur(np.full(len(chars), 9)))
    with pytest.raises(StyleError, match="`letters`"):
        shown(Text("<hidden>a"))
    assert (shown(Text("<declared>a")) != shown(Text("a"))).any()
    with pytest.warns(GlyphfxWarning, match="past its reach"):
        shown(Text("<wide>a"))


@pytest.mark.filterwarnings("ignore:.*past its reach")
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e30, -5])
def test_wild_values_draw_safely(value):
    @effect("wild", reach="4em")
    def wild(chars):
        values = np.full(len(chars), value)
        chars.blur(values)
        chars.swap(values)
        chars.distort(values, values, values, values, values, values)
        chars.distort(values, 3, 0.1, 0.5, values, values)

    with np.errstate(all="ignore"):
        assert shown(mixed("<wild>")).any()


@pytest.mark.parametrize(("taper", "phase"), [(0, 0.3), (1, 0.7), (0.5, 0)])
def test_a_distortion_follows_its_formula(taper, phase):
    def wave(turns):
        centred = turns % 1 - 0.5
        return 8 * centred * (1 - 2 * abs(centred))

    effect("bend")(lambda chars: chars.distort(3, 6, 50, phase, taper))
    words, style = "Oak<u>s", plain(size=60, layers=[Outline(1, "red")], fill="blue")
    text, (y, x) = Text("<bend>" + words, style), np.mgrid[:600, :1040] * 1.0  # four samples to a pixel
    s, t = (x - 199.5) / 200, (y - 179.5) / 200
    height = (1 - t * 50 / text.size[1]).clip(0, 1)
    across = 0.7 * wave(t + 3 / 16 * s + phase) + 0.3 * wave(13 / 8 * t - 11 / 16 * s + 2 * phase)
    down = 0.6 * wave(s + t / 4 + across / 8 + phase)
    down += 0.4 * wave(27 / 16 * s - t / 2 + 3 / 16 * across - 2 * phase)
    weight, down = 1 + taper * (height**3 - 1), down + taper * (((down + 1) / 2) ** 2 - down)
    places = y + 24 * weight * down, x + 12 * weight * across
    fine = drawn(Text(words, style), (1040, 600), (200, 180), scale=4)[..., 3] / 255
    expected = reduced(ndimage.map_coordinates(fine, places, order=1), 4)
    error = abs(shown(text)[..., 3] - expected)
    assert error.max() < 64  # no edge is a quarter of a pixel out
    assert abs(reduced(fine, 4) - expected).max() > 250


def test_a_boil_holds_each_drawing_and_comes_round():
    text = mixed("<boil d=0.1s n=3>")
    frames = [shown(text, t).tobytes() for t in (0.01, 0.09, 0.11, 0.21, 0.31)]
    assert [frames.index(each) for each in frames] == [0, 0, 2, 3, 0]


@pytest.mark.parametrize("tag", ["<boil>", "{flip d=1s}", "<flames>", "{blur d=1s}{scramble d=1s}"])
def test_kept_masks_change_no_pixel(tag):
    text, times = Text(tag + "aaa a", layers=LAYERS), np.arange(0.1, 1, 0.09)
    warm = [shown(text, t) for t in times]
    for t, frame in reversed(list(zip(times, warm, strict=True))):
        builder.reset()
        assert (shown(text, t) == frame).all()


def test_reduced_motion_neither_flickers_nor_bends():
    text = mixed("<flames>{scramble}{flip}", intensity=0)
    assert (shown(text, 0.2) == shown(text, None)).all()
