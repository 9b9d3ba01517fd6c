"""Mattes: what dissolves, burns, wipes, rises and shines."""

import pickle
from itertools import pairwise

import numpy as np
import pytest
from pictures import drawn, plain, premultiplied
from scipy import ndimage

from glyphfx import (
    Canvas,
    Glow,
    Keys,
    MarkupError,
    Outline,
    Picture,
    Plate,
    Shadow,
    Shape,
    Style,
    StyleError,
    Tag,
    Text,
    Typing,
    effect,
)
from glyphfx.settings import settings

FRAME, AT = (260, 150), (35, 30)
TAGS = ["dissolve", "dissolve soft=40%", "burn", "wipe", "wipe angle=200 soft=30%", "rise", "rise top=true"]
LAYERS = [Plate(padding=9), Glow(8, "cyan"), Shadow((3, 4), 0, "red"), Outline(4, "black")]
RED = np.full((20, 20, 4), (255, 0, 0, 255), np.uint8)
LEFT_DARK = np.uint8(np.dstack([np.tile(np.linspace(40, 200, 64), (8, 1))] * 3))
STYLE = plain(size=48, layers=LAYERS, sprites={"red": RED, "ramp2": LEFT_DARK})
WORDS = "<u>fj</u> <sprite name=red>Åg"


def at(drawable, t):
    return premultiplied(drawn(drawable, FRAME, AT, t=t))


def timed(tag):
    return f"{tag} d=1s ease=linear"


def square(effects, **options):
    return Shape.rect((160, 80), fill="white", effects=effects, **options)


@pytest.mark.parametrize("tag", TAGS)
@pytest.mark.parametrize("per", ["char", "text"])
def test_a_transition_runs_smoothly_from_nothing_to_the_still(tag, per):
    text = Text(f"{{{timed(tag)} per={per}}}{WORDS}", STYLE)
    still = at(text, None)
    assert np.abs(still - at(Text(WORDS, STYLE), None)).max() <= 3  # an underline that can bend is in pieces
    assert not at(text, 0).any()
    assert (at(text, 1) == still).all()
    assert at(text, 0.001)[..., 3].sum() < 0.004 * still[..., 3].sum()
    assert np.abs(at(text, 0.999) - still).sum() < 0.004 * still.sum()
    inks = [at(text, t)[..., 3].sum() for t in (0.1, 0.3, 0.5, 0.7, 0.9)]
    assert all(before < after for before, after in pairwise(inks))


@pytest.mark.parametrize("tag", TAGS)
def test_an_exit_is_the_appearance_backwards(tag):
    text = Text(f"{{{timed(tag)}}}{{#{timed(tag)}}}{WORDS}", STYLE, typing=Typing(by="all", hide_at=2))
    assert np.abs(at(text, 0.375) - at(text, 2.625)).max() <= 1
    assert not at(text, 3).any()


@pytest.mark.parametrize("angle", [0, 90, 135, 180, 270, 300])
def test_a_wipe_half_done_has_a_clean_edge_through_the_centre(angle):
    alpha = at(square(f"{{{timed('wipe')} angle={angle}}}"), 0.5)[30:110, 35:195, 3]
    y, x = np.mgrid[-40:40, -80:80] + 0.5
    ahead = x * np.sin(np.radians(angle)) - y * np.cos(np.radians(angle))
    assert np.abs(alpha - 255 * np.clip(0.5 - ahead, 0, 1)).max() <= 4


@pytest.mark.parametrize("level", [0.2, 0.5, 0.8])
def test_a_dissolve_shows_as_much_as_its_level(level):
    tile = Shape.rect((600, 600), fill="white", effects=f"{{{timed('dissolve')} size=50px}}")
    assert drawn(tile, (600, 600), (0, 0), t=level)[..., 3].mean() / 255 == pytest.approx(level, abs=0.05)


@pytest.mark.parametrize("tag", ["dissolve size=14px", "wipe", "wipe angle=30"])
@pytest.mark.parametrize("level", [0.3, 0.6])
def test_a_shadow_is_the_blur_of_the_ink_that_is_left(tag, level):
    effects = f"{{{timed(tag)}}}"
    ink = at(square(effects), level)[..., 3]
    both = at(square(effects, layers=[Shadow((0, 0), 12, "red")]), level)
    shadow, bare = both[..., 3], ink == 0
    assert np.abs(shadow - ndimage.gaussian_filter(ink * 1.0, 6))[bare].mean() < 6
    assert np.abs(np.diff(shadow, axis=1))[bare[:, 1:] & bare[:, :-1]].max() < 30


@pytest.mark.parametrize("layer", [Outline(6, "black"), Shadow((0, 2), 3, "black")])
def test_a_soft_matte_fades_the_face_and_its_layers_as_one(layer):
    frame = drawn(square(f"{{{timed('wipe')} soft=80%}}", layers=[layer]), FRAME, AT, t=0.5)
    middle = frame[35:105, 90:140]
    assert 40 < middle[..., 3].min() < middle[..., 3].max() < 215
    assert middle[..., :3].min() >= 250


@pytest.mark.parametrize("t", [0.3, 0.5, 0.7])
def test_what_rises_stays_above_the_edge_of_its_line(t):
    text = Text(f"{{{timed('rise')}}}Hg", plain(size=48, layers=[Outline(3)]))
    rows = np.flatnonzero(at(text, t)[..., 3].any(axis=1))
    assert rows.max() <= AT[1] + text.size[1] + 1
    assert t > 0.5 or rows.max() >= AT[1] + text.size[1] - 2


def test_a_plate_fades_in_whole_behind_words_that_rise_in_turn():
    text = Text(f"{{{timed('rise')} per=word stagger=0.5s}}a b", plain(size=48, layers=[Plate("blue", 12)]))
    margin = at(text, 0.25)[45:75, AT[0] - 6, 3]
    assert np.abs(margin - 127.5).max() <= 2


def test_a_sprite_is_a_pattern_whose_dark_parts_come_first():
    def shown(image):
        markup = f"{{{timed('dissolve')} pattern=Mine per=text}}<mark=#ffffff>HHHH"
        return at(Text(markup, plain(size=48, sprites={"mine": image})), 0.5)[60, :, 3]

    one, other = shown(LEFT_DARK), shown(LEFT_DARK[:, ::-1].copy())
    assert (one[45], one[165], other[45], other[165]) == (255, 0, 0, 255)


@pytest.mark.parametrize(
    "make",
    [
        lambda effects: Picture(np.full((80, 160, 4), (0, 0, 255, 255), np.uint8), effects=effects),
        lambda effects: Shape.rect((160, 80), fill="blue", effects=effects),
        lambda effects: Text(
            "I      I", plain(size=48, fill="blue", layers=[Plate("blue")]), effects=effects
        ),
    ],
    ids=["picture", "shape", "plate"],
)
def test_a_burn_has_a_hot_edge_and_a_charred_one(make):
    r, g, b, a = np.moveaxis(at(make(f"{{{timed('burn')} color=#ff6000}}"), 0.5), -1, 0)
    for part in (r > 240) & (g > 170), (r > 240) & (g < 120), (r + g + b < 90) & (a == 255), b == 255:
        assert part.sum() > 20


def test_a_shine_lights_only_the_face_and_rests_between_sweeps():
    look = plain(size=48, fill="#806000", layers=LAYERS)
    face = at(Text("HOH", look, layers=[]), None)[..., 3] > 0
    still, text = at(Text("HOH", look), None), Text("<shine d=1s pause=1s delay=0s>HOH", look)
    lit = at(text, 0.5)
    assert (lit[..., :3] == 255).all(axis=2).sum() > 50
    assert np.abs(lit - still)[~face].max() <= 1
    assert (at(text, 1.5) == still).all()
    assert (at(text, 2.5) == lit).all()
    assert (at(Text("<shine d=1s pause=1s delay=0s once=true>HOH", look), 2.5) == still).all()


def test_texts_in_one_flush_each_take_their_own_sprite():
    markup, frame = (
        f"{{{timed('dissolve')} pattern=p per=text}}HHH",
        np.zeros((FRAME[1], FRAME[0], 4), np.uint8),
    )
    texts = [Text(markup, plain(size=48, sprites={"p": LEFT_DARK[:, ::way] // 2})) for way in (1, -1)]
    places = (10, 0), (10, 70)
    with Canvas(frame) as canvas:
        canvas.draw(Text("x"), (200, 0))
        for text, place in zip(texts, places, strict=True):
            canvas.draw(text, place, t=0.4)
    assert frame[:70, :40].any() and not frame[:70, 90:190].any()
    assert frame[70:, 90:190].any() and not frame[70:, :40].any()


def test_mattes_multiply():
    wipe, dissolve = f"{{{timed('wipe')}}}", f"{{{timed('dissolve')}}}"
    one, other, both = (at(square(each), 0.5)[..., 3] / 255 for each in (wipe, dissolve, wipe + dissolve))
    assert np.abs(both - one * other).max() < 0.01


@pytest.mark.parametrize("traced", [True, False])
def test_tags_and_users_effects_drive_the_same_matte(traced):
    def thaw(chars):
        chars.matte(chars.progress, sweep=0.5, angle=20, size=12, edge=0.2, colors=["white", "skyblue"])

    def thaw_in_numpy(chars):
        chars.opacity[:] *= 1
        thaw(chars)

    effect("thaw", kind="appear", reach=0)(thaw if traced else thaw_in_numpy)
    tag = Tag(
        matte=Keys({0: 0, 1: 1}), sweep=0.5, sweep_angle=20, pattern_size=12, edge=0.2,
        edge_colors=["white", "skyblue"],
    )  # fmt: skip
    ours = at(Text(f"<shine>{{{timed('thaw')}}}HOH", STYLE), 0.5)
    keyed = Text(f"<shine>{{{timed('melt')}}}HOH", STYLE, tags={"melt": tag})
    assert (ours != at(Text("<shine>HOH", STYLE), 0.5)).any()
    assert np.abs(ours - at(pickle.loads(pickle.dumps(keyed)), 0.5)).max() == 0


def test_a_tag_with_a_matte_survives_a_style_file(tmp_path):
    style = Style(
        tags={"melt": Tag(matte=Keys({0: 0, 1: 1}), edge=0.2, edge_colors=["red", "black"], cut=False)}
    )
    style.save(tmp_path / "melt.toml")
    assert Style.load(tmp_path / "melt.toml") == style


def test_a_pixel_style_is_cut_in_whole_pixels():
    text = Text(f"{{{timed('dissolve')}}}{{{timed('wipe')} angle=120}}HOH", plain(size=16, pixel=True))
    alpha = drawn(text, FRAME, (32, 32), t=0.6, scale=4)[:148, :, 3]
    assert set(np.unique(alpha)) == {0, 255}
    assert (alpha == alpha[::4, ::4].repeat(4, axis=0).repeat(4, axis=1)).all()


def test_kept_patterns_and_other_texts_change_no_pixel(monkeypatch):
    text, other = Text(f"{{burn}}{WORDS}", STYLE), Text("<wave>x")
    alone, together = drawn(text, FRAME, AT, t=0.4), np.zeros((FRAME[1], FRAME[0], 4), np.uint8)
    monkeypatch.setattr(settings, "cache_bytes", 0)
    with Canvas(together) as canvas:
        canvas.draw(other, (-100, 0), t=0.4)
        canvas.draw(text, AT, t=0.4)
    assert (alone == together).all()


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ("{dissolve pattern=rde}a", "'rde' is not noise"),
        ("{burn color=hot}a", "color"),
        ("<shine color=>a", "color"),
    ],
)
def test_a_bad_argument_is_named(markup, message):
    with pytest.raises(MarkupError, match=message):
        Text(markup, STYLE, strict=True)


def test_a_tag_with_an_unknown_pattern_is_refused():
    with pytest.raises(StyleError, match="sprites"):
        Text("{melt}a", tags={"melt": Tag(matte=Keys({0: 0, 1: 1}), pattern="lost")}).render(0.1)


def test_a_band_is_tinted_once_on_a_sprite():
    text = Text(
        "<shine delay=0s d=1s width=3em><sprite=dark>", plain(sprites={"dark": np.uint8([[(0, 0, 0, 255)]])})
    )
    white, tinted = (drawn(text, FRAME, AT, t=0.5, tint=tint)[..., 0].max() for tint in ("white", "#808080"))
    assert white > 200 and abs(tinted - white / 2) <= 2
