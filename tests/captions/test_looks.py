"""What captions look like, in the frames of their scene."""

import gc
import pickle
from itertools import pairwise

import numpy as np
import pytest
from captions.reading import ass, srt
from scipy import ndimage

from glyphfx import (
    Canvas,
    Captions,
    Cue,
    GlyphfxWarning,
    Keys,
    Keyword,
    Outline,
    Plate,
    Scene,
    Style,
    StyleError,
    Text,
    Transcript,
    Typing,
    WordLook,
)  # fmt: skip
from glyphfx.captions.caption_page import CaptionPage

SIZE = 540, 135
RED = WordLook(fill="red")
KARAOKE = {"sweep": True, "active": RED, "spoken": RED}


def spoken(text, step=1, **more):
    """Each word takes `step` seconds."""
    timed = enumerate(text.split())
    words = [{"word": f" {word}", "start": n * step, "end": (n + 1) * step} for n, word in timed]
    return Transcript.load([{"text": text, "words": words, **more}])


def scene_of(transcript, style=Style(size=320, weight=700), size=SIZE, **rules):  # noqa: B008
    return transcript.scene(style.replace(captions=Captions(**{"width": "100%"} | rules)), size)


@pytest.fixture
def load(tmp_path):
    def load(text):
        (path := tmp_path / "cues.txt").write_text(text, "utf-8")
        return Transcript.load(path)

    return load


def where(pixels, color):
    wanted = {"red": (255, 0, 0), "white": (255, 255, 255), "lime": (0, 255, 0), "blue": (0, 0, 255)}[color]
    return (np.abs(pixels[..., :3].astype(int) - wanted).max(axis=2) < 30) & (pixels[..., 3] > 200)


def columns(mask):
    """The first and the stop."""
    return tuple(np.flatnonzero(mask.any(axis=0))[[0, -1]] + np.array([0, 1]))


def ink(pixels):
    return pixels[..., 3] > 128


@pytest.mark.parametrize(("text", "way"), [("mmm", 1), ("שלום", -1), ("مرحبا", -1), ("中文", 1), ("ש", -1)])
def test_a_sweep_crosses_a_word_evenly_in_its_direction(text, way):
    scene = scene_of(spoken(text), **KARAOKE)
    (left, right), edges = columns(ink(scene.render(0))), []
    for time in 0.3, 0.5, 0.7:
        lit, unlit = (columns(where(scene.render(time), color)) for color in ("red", "white"))
        assert lit[1] <= unlit[0] if way > 0 else unlit[1] <= lit[0]
        edges.append((lit[1] + unlit[0]) / 2 if way > 0 else (unlit[1] + lit[0]) / 2)
    assert (np.array(edges) - left) / (right - left) == pytest.approx([0.3, 0.5, 0.7][::way], abs=0.13)


@pytest.mark.parametrize("scale", [1, 0.77, (-1, 1)])
def test_a_sweep_leaves_no_seam(scale):
    style = Style(size=320, layers=[Outline(30, "blue")])

    def frame(**rules):
        pixels, scene = np.zeros((135, 540, 4), np.uint8), scene_of(spoken("mm mmm"), style, **rules)
        scene.draw(pixels, (270, 67), anchor="center", scale=scale, t=1.437)
        return pixels

    swept = frame(**KARAOKE)
    assert (swept[..., 3] == frame()[..., 3]).all()
    lit, unlit = (columns(where(swept, color)) for color in ("red", "white"))
    assert (lit[0] < unlit[0]) == (scale != (-1, 1))


def test_syllables_sweep_at_their_own_speeds_or_light_at_once(load):
    def share(text, time):
        pixels = scene_of(load(ass((0, 4, text))), **KARAOKE).render(time)
        return where(pixels, "red").sum() / (where(pixels, "red") | where(pixels, "white")).sum()

    paced = r"{\kf20}mm{\k100}{\kf200}mm"
    assert [share(paced, time) for time in (0.1, 0.7, 2.2, 3.3)] == pytest.approx(
        [0.25, 0.5, 0.75, 1], abs=0.02
    )
    assert [share(r"{\k50}{\k100}mm{\ko100}mm", t) for t in (0.4, 0.5, 1.49, 1.5)] == pytest.approx(
        [0, 0.5, 0.5, 1], abs=0.02
    )
    assert share(r"{\c&H00FF00&}{\kf100}mm{\c}{\kf100}mm", 1) == pytest.approx(0.5, abs=0.02)


def test_a_sweep_follows_a_word_that_wraps_and_can_uncover_it():
    scene = scene_of(spoken("m" * 16), size=(135, 135), upcoming=WordLook(opacity=0), sweep=True)
    frames = [ink(scene.render(time)) for time in np.arange(0.05, 1, 0.1)]
    assert all((after >= before).all() for before, after in pairwise(frames))
    assert np.diff([each.sum() for each in frames]) / frames[-1].sum() == pytest.approx(0.105, abs=0.02)


def test_a_plate_glides_from_word_to_word():
    look = WordLook(plate=Plate("blue", padding=0))
    gliding, jumping = (scene_of(spoken("i mmm i"), active=look, glide=glide) for glide in (0.4, 0))
    boxes = np.array([columns(where(gliding.render(1 + n / 50), "blue")) for n in range(-1, 22)])
    steps = np.diff(boxes, axis=0)
    assert (steps >= -1).all() and (steps < (boxes[-1] - boxes[0]) / 5).all() and np.abs(steps[0]).max() <= 1
    assert (gliding.render(1.4) == jumping.render(1.4)).all() and (
        gliding.render(0) == jumping.render(0)
    ).all()


def test_effects_play_on_the_spoken_word_alone():
    still, waving, fading, leaving = (
        scene_of(spoken("mm mm mm"), **looks)
        for looks in (
            {},
            {"active": WordLook(effects="<wave>")},
            {"active": WordLook(effects="{fade d=1.6s ease=linear}")},
            {"spoken": WordLook(effects="{#fade d=0.5s}")},
        )
    )
    left, right = columns(ink(rest := still.render(0)))
    thirds = [slice(*pair) for pair in pairwise(np.linspace(left - 4, right + 4, 4).astype(int))]

    def alphas(scene, time):
        return [scene.render(time)[:, third, 3].max() / 255 for third in thirds]

    for word in range(3):
        changed = (waving.render(word + 0.3) != rest).any(axis=(0, 2))
        assert [changed[third].any() for third in thirds] == [each == word for each in range(3)]
    assert alphas(fading, 1.4) == pytest.approx([1.4 / 1.6, 0.4 / 1.6, 1], abs=0.01)
    assert alphas(leaving, 0.9) == [1, 1, 1] and alphas(leaving, 1.6) == [0, 1, 1]


def test_a_bad_effect_or_rule_is_named_before_any_frame():
    for effects, message in ("<wavee>", "did you mean <wave>"), ("{fade q=1}", "no parameter 'q'"):
        with pytest.raises(StyleError, match=rf"^WordLook\.effects: .*{message}"):
            scene_of(Transcript([]), spoken=WordLook(effects=effects))
    for settings, message in [({}, "needs words"), ({"pattern": "("}, "regular"), ({"words": "a"}, "a list")]:
        with pytest.raises(StyleError, match=message):
            Keyword(**settings)


@pytest.mark.parametrize("speakers", [["lime", "blue"], {"Bo": "blue", "Al": "lime", "Cy": "red"}])
def test_each_speaker_has_a_colour_under_that_of_a_look(load, speakers):
    cues = "00:00.000 --> 00:01.000\n<v Al>mm mm", "00:01.000 --> 00:02.000\n<v Bo>mm mm"
    scene = scene_of(load("WEBVTT\n\n" + "\n\n".join(cues)), speakers=speakers, active=RED)
    found = [[c for c in ("red", "white", "lime", "blue") if where(scene.render(t), c).any()] for t in (0, 1)]
    assert found == [["red", "lime"], ["red", "blue"]]


@pytest.mark.parametrize(
    ("rule", "text", "wanted"),
    [
        ({"numbers": True}, "Win $3.50, or 2nd prize", "WIN [$3.50,*] OR [2ND*] PRIZE"),
        ({"words": ["straße", "new york"]}, "New\nYork! Straße newer", "[NEW] [YORK!*] [STRASSE*] NEWER"),
        ({"words": ["it’s", "art"]}, "It's a party", "[IT'S*] A PARTY"),
        ({"words": ["电影"]}, "我们喜欢电影。好", "我们 喜欢 [电影。*] 好"),
        ({"words": ["कम"]}, "कम कमी", "[कम*] कमी"),
        ({"pattern": r"#\w+|x*"}, "see #one now", "SEE [#ONE*] NOW"),
    ],
)
@pytest.mark.filterwarnings("ignore:no glyph")
def test_which_words_are_keywords(rule, text, wanted):
    transcript = Transcript.load([{"start": 0, "end": 1, "text": text}])
    scene = scene_of(transcript, keywords=[Keyword(**rule, emoji="🔥")], uppercase=True)
    words = [word for cue in scene.cues for word in cue.text.page.words]
    found = " ".join(f"[{word.text}]" if word.keyword else word.text for word in words)
    assert found.replace("\u202f🔥", "*") == wanted


def test_a_keyword_keeps_its_look_and_takes_its_room():
    look = WordLook(fill="lime", scale=1.5, plate=Plate("blue", padding=0))
    rules = [Keyword(words=["H"], look=look), Keyword(pattern="H", look=RED)]
    scene = scene_of(spoken("I H I"), keywords=rules, active=RED)
    for time in 0.5, 1.5:
        pixels = scene.render(time)
        heights = [where(pixels, color).any(axis=1).sum() for color in ("lime", "white")]
        assert heights[0] / heights[1] == pytest.approx(1.5, abs=0.06) and where(pixels, "red").any() == (
            time < 1
        )
        assert columns(where(pixels, "blue"))[1] < columns(where(pixels, "white"))[1] - 8


def test_a_style_file_holds_every_rule(tmp_path):
    keyword = Keyword(words=["a"], pattern="b", numbers=True, emoji="🔥", look=WordLook(effects="<wave>"))
    for speakers in ["red"], {"A": "red"}:
        rules = Captions(keywords=[keyword], speakers=speakers, sweep=True, glide=0.1, as_written=True)
        (style := Style(captions=rules)).save(tmp_path / "a.toml")
        assert Style.load(tmp_path / "a.toml") == style


@pytest.mark.parametrize(
    ("by", "counts"), [("char", [1, 2, 2, 3, 4]), ("word", [2, 2, 2, 4, 4]), ("line", [4] * 5)]
)
def test_typing_follows_the_speech(by, counts):
    words = [{"word": " II", "start": 0, "end": 1}, {"word": " II", "start": 1.6, "end": 2}]
    scene = scene_of(Transcript(words), Style(size=320, letter_spacing=40, typing=Typing(1, by=by)))
    assert [ndimage.label(ink(scene.render(t)))[1] for t in (0.4, 0.5, 1.55, 1.6, 1.8)] == counts


@pytest.mark.parametrize("preset", ["caption", "caption-box", "caption-glow", "gold"])
@pytest.mark.parametrize("step", [0.03, 0.3])
def test_words_stay_apart_in_every_frame(preset, step):
    style = Style.load(preset).replace(layers=[])
    if rules := style.captions:
        style = style.replace(captions=rules.replace(active=rules.active.replace(layers=[], plate=None)))
    scene = spoken("HERE'S EXACTLY HOW", step).scene(style, (960, 540))
    em = scene.cues[0].text.page.style.size / 2
    for time in np.arange(0.06, 0.9, 0.02)[: 40 if step > 0.1 else 2]:
        gaps = np.diff(np.flatnonzero(ink(scene.render(time)).any(axis=0))) - 1
        words = 3 if preset != "caption-glow" else min(int(time / step + 1e-6) + 1, 3)
        assert (gaps > 0.17 * em).sum() >= words - 1


def test_the_plain_preset_shows_cues_as_they_are_written(load):
    cues = (1, 1.5, "First line,\nand a Second. Then more"), (2, 9, "One two"), (9, 19, "word " * 60)
    first, second, *rest = load(srt(*cues)).scene("caption-plain", (1920, 1080)).cues
    assert repr(first.text) == "<the caption 'First line,\\nand a Second. Then more'>" and len(rest) > 1
    assert (first.start, first.end, second.start, second.end) == (1, 1.5, 2, 9)
    assert len({second.text.frame_key(time) for time in range(7)}) == 1


def test_a_sign_stays_at_its_place_with_no_word_lit(load):
    transcript = load(ass((0, 2, r"{\an7\pos(64,36)}Exit on the left side"), (0, 2, "mm mm")))
    pixels = scene_of(transcript, Style(size=100), (640, 360), active=RED, uppercase=True).render(1)
    assert where(pixels[180:], "red").any() and not where(pixels[:180], "red").any()
    wanted = np.zeros((180, 640, 4), np.uint8)
    Text("Exit on the left side", Style(size=100)).draw(wanted, (64, 36), scale=1 / 3)
    assert np.abs(wanted[..., 3].astype(int) - pixels[:180, :, 3]).max() <= 2


def test_a_keyed_weight_and_spacing_look_as_they_would_standing_still():
    keyed = Style(size=200, weight=Keys({0: 200, 1: 900}), letter_spacing=Keys({-1: 0, "end": 60}))
    scene = scene_of(spoken("one two six"), keyed, active=RED)
    for time, weight in (0, 200), (1.5, 900):
        still = scene_of(spoken("one two six"), Style(size=200, weight=weight), active=RED)
        assert np.abs(scene.render(time).astype(int) - still.render(time))[..., 3].mean() < 0.3
    widths = [np.ptp(columns(ink(scene.render(time)))) for time in (2, 2.5, 2.99)]
    assert np.diff(widths) == pytest.approx([30 / 8 * 10] * 2, abs=3)


def test_a_scene_of_captions_is_like_any_other(tmp_path):
    scene = spoken("one two six").scene(Style.load("caption").replace(size=320), SIZE)
    assert scene.duration == 3 and scene.render()[..., 3].any() and len(list(scene.frames(2))) == 6
    assert (pickle.loads(pickle.dumps(scene)).render(1.05) == scene.render(1.05)).all()
    with Canvas(both := np.zeros((270, 540, 4), np.uint8)) as canvas:
        canvas.draw(scene, t=0.2), canvas.draw(scene, (0, 135), t=1.05)
    assert (both == np.vstack([scene.render(0.2), scene.render(1.05)])).all()
    faded = Scene(SIZE, [Cue(scene, 1, opacity=0.5)]).render(2.05)[..., 3]
    assert np.abs(faded - scene.render(1.05)[..., 3] / 2).max() <= 1
    with pytest.raises(StyleError, match="captions stay in a file of their own"):
        scene.dump(tmp_path / "a.toml")


@pytest.mark.parametrize("frame", [None, (320, 180), (400, 300)])
def test_captions_from_a_file_are_dumped_by_its_name(tmp_path, frame):
    (cues := tmp_path / "a.srt").write_text(srt((0, 1, "one <wave>two"), (1, 2, "six")))
    style = Style.load("caption-box").replace(size=300)
    scene = Transcript.load(cues, markup=True).shift(1).shift(-0.5).scene(style, (320, 180))
    scene = Scene(frame, [Cue(scene, 0.5, opacity=0.7)]) if frame else scene
    scene.dump(first := tmp_path / "a.toml")
    (loaded := Scene.load(first)).dump(second := tmp_path / "b.toml")
    assert 'captions = "a.srt"' in first.read_text() and second.read_text() == first.read_text()
    assert scene.render().any() and np.array_equal(loaded.render(), scene.render())
    assert np.array_equal(list(loaded.frames(4)), list(scene.frames(4)))
    with pytest.warns(GlyphfxWarning, match=r"a\.srt is outside the folder"):
        scene.dump(inner := tmp_path / "inner" / "c.toml")
    assert np.array_equal(Scene.load(inner, folders=[tmp_path]).render(), scene.render())
    with pytest.raises(StyleError, match="save the transcript"):
        Transcript.load(cues).replace("six", "ten").shift(1).scene().dump(first)


def test_a_scene_file_shows_captions(tmp_path):
    (cues := tmp_path / "a.srt").write_text(srt((0, 1, "one two")))
    text = 'size = [320, 180]\n[[cues]]\ncaptions = "<var=name>.srt"\nstyle = "caption-box"\noffset = 2\n'
    (file := tmp_path / "a.toml").write_text(text)
    scene, wanted = Scene.load(file, {"name": "a"}), Transcript.load(cues).scene("caption-box", (320, 180))
    assert scene.duration == 3 and cues in scene.input_files()
    assert (scene.render(2.75) == wanted.render(0.75)).all() and not scene.render(1).any()
    with pytest.raises(StyleError, match="outside the scene's folder"):
        Scene.load(file, {"name": "../a"})


def test_a_scene_keeps_only_its_latest_layouts():
    scene = Transcript.load([{"start": n, "end": n + 1, "text": "a b"} for n in range(100)]).scene(
        size=(32, 32)
    )
    for cue in scene.cues:
        scene.render(cue.start)
    gc.collect()
    assert len(scene.cues) == 100 and sum(isinstance(each, CaptionPage) for each in gc.get_objects()) <= 64


def test_a_sweep_uncovers_joined_letters_a_syllable_at_a_time(load):
    scene = scene_of(
        load(ass((0, 3, r"{\k100}مح{\k100}م{\k100}د"))), upcoming=WordLook(opacity=0), sweep=True
    )
    lefts, rights = zip(*(columns(ink(scene.render(time))) for time in (0.5, 1.5, 2.5)), strict=True)
    assert (np.diff(lefts) < -10).all() and len(set(rights)) == 1


def test_a_very_long_page_is_drawn_where_only_part_of_it_is_in_view():
    scene = spoken("m" * 1500).scene("caption-clean", (200, 200))
    scene.draw(part := np.zeros((60, 200, 4), np.uint8), t=0.5)
    assert part.any() and (part == scene.render(0.5)[:60]).all()
