"""When cues show, and what follows from that."""

import copy
import math
import pickle
import random

import numpy as np
import pytest
import random_scenes
from pictures import drawn, plain

from glyphfx import Cue, Emitter, Keys, LimitError, Picture, Scene, SoftRect, StyleError, Text, video
from glyphfx.scene.intervals import Intervals

SIZE = (120, 60)
DOT = Picture(np.full((4, 4, 3), 255, np.uint8))
WORD = Text("Word", plain(size=24))
FADE = Keys({0: 0, 0.5: 1, -1: 1, "end": 0})


def scene(*cues, **options):
    return Scene(SIZE, cues, **options)


def alpha(subject, t):
    return subject.render(t)[..., 3].max()


def test_video_has_the_same_cue():
    assert video.Cue is Cue


def test_a_cues_keys_count_from_its_start_in_pixels_or_percentages():
    cue = Cue(WORD, 2, pos=Keys({0: ("0%", 10), 1: (60, "50%")}), anchor="topleft", angle=Keys({0: 0, 2: 40}))
    assert (scene(cue).render(2.5) == drawn(WORD, SIZE, (30, 20), angle=10)).all()


@pytest.mark.parametrize(("t", "expected"), [(1, 0), (1.25, 128), (3, 255), (4.75, 64), (5, 0)])
@pytest.mark.parametrize(
    "subject",
    [
        scene(Cue(DOT, 1, 5, opacity=FADE)),
        scene(Cue(DOT, 1, opacity=FADE), duration=5),
        scene(Cue(scene(Cue(DOT, 1, opacity=FADE)), 0, 5)),
        scene(Cue(DOT, 1, opacity=FADE), Cue("", 0, 5)).playback(),
    ],
    ids=["own", "scene's", "outer cue's", "export's"],
)
def test_negative_keys_count_back_from_the_end(subject, t, expected):
    assert alpha(subject, t) == expected


def test_a_clips_keys_count_from_the_cue_too():
    wipe = SoftRect(Keys({-1: (0, 0, 120, 60), "end": (0, 0, 0, 60)}))
    expected = drawn(WORD, SIZE, (60, 30), anchor="center", clips=[SoftRect((0, 0, 60, 60))])
    assert (scene(Cue(WORD, 1, 4, clip=wipe)).render(3.5) == expected).all()


def test_an_exit_finishes_at_the_end():
    subject = scene(Cue(Text("{#fade d=1s}I", plain(size=40)), 1, 4))
    assert alpha(subject, 2.99) == 255 and 0 < alpha(subject, 3.5) < 255 and alpha(subject, 3.999) <= 1


@pytest.mark.parametrize("fps", [24, 25, 29.97, 30, 60])
def test_each_frame_has_the_one_cue_that_is_timed_to_it(fps):
    starts = np.cumsum([0] + [1 / fps] * 200).tolist()
    subject = scene(*[Cue(DOT, start, start + 1 / fps) for start in starts])
    assert all([cue.cue.start for cue, _ in subject.showing(k / fps)] == [starts[k]] for k in range(200))


@pytest.mark.parametrize("seed", range(10))
def test_intervals_find_what_a_scan_finds(seed):
    rng = random.Random(seed)
    spans = [(rng.randrange(30), rng.choice([rng.randrange(30), math.inf])) for _ in range(seed * 7)]
    intervals = Intervals(spans)
    for t in np.arange(-1, 32, 0.5):
        assert intervals.holding(t) == [k for k, (start, end) in enumerate(spans) if start <= t < end]


def test_a_frame_prepares_only_what_it_shows():
    subject = scene(*[Cue(f"{k}", k, k + 2) for k in range(10_000)])
    assert subject.render(7000.5).any() and subject.duration == 10_001 and subject.moves
    assert [cue.text for cue in subject.cues if "content" in vars(cue)] == ["6999", "7000"]


@pytest.mark.parametrize(
    ("cues", "duration", "exported", "moves"),
    [
        ([], 0, 0, False),
        ([Cue(DOT, angle=Keys({0: 5, 1: 5}))], 0, 0, False),
        ([Cue(DOT), Cue(DOT, 1, 3)], 3, 3, True),
        ([Cue(DOT, 2)], 2, 3.5, True),  # it is held for 1.5 s
        ([Cue(DOT, 1, scale=Keys({0: 0, 0.5: 1}))], 1.5, 3, True),
        ([Cue(DOT, opacity=Keys({0.6: 1, 0.9: 0}))], 0.9, 0.9, True),  # nothing is left to hold
        ([Cue(DOT, opacity=FADE)], 0.5, 3, True),
        ([Cue(DOT, opacity=Keys({-1: 1, "end": 0}))], 0, 2.5, True),
        ([Cue(Emitter(burst=5, life=0.7), 1)], 1.7, 1.7, True),
        (
            [Cue(DOT, angle=Keys({0: 0, 1.5: 9}, loop="repeat"), scale=Keys({0: 1, 1: 2}, loop="mirror"))],
            0,
            6,
            True,
        ),
        ([Cue(DOT, angle=Keys({0: 0, 2: 9}, loop="repeat")), Cue(DOT, 0, 5)], 5, 5, True),
    ],
)
def test_lengths_follow_from_the_cues(cues, duration, exported, moves):
    subject = scene(*cues)
    assert (subject.duration, subject.playback().duration) == pytest.approx((duration, exported))
    assert subject.moves == moves


def test_a_scene_at_rest_keeps_its_frame_key():
    subject = scene(Cue(WORD, 1, 5, opacity=FADE))
    keys = [subject.frame_key(t) for t in (0, 0.5, 1.2, 2, 3.9, 4.5, 5)]
    assert [keys.index(key) for key in keys] == [0, 0, 2, 3, 3, 5, 0]


def test_the_still_is_a_moment_when_the_most_is_at_rest():
    slide = Keys({0: (-90, 30), 1: (60, 30), 2: (60, 30), 3: (300, 30)})
    subject = scene(Cue(WORD, 0, 9, slide), Cue(DOT, 1, 9, (5, 5), opacity=FADE))
    assert subject.render().any() and (subject.render() == subject.render(1.75)).all()
    assert scene(Cue(WORD, pos=Keys({0: (60, 200), 8: (60, -140)}))).render().any()


def test_a_function_draws_in_the_frame_on_the_cues_clock():
    def draw(canvas, t):
        with canvas.clip(SoftRect((0, 0, 50, 60))):
            canvas.draw(WORD, (10 * t, 5))
        canvas.flush()

    expected = drawn(WORD, (200, 90), (27, 14), clips=[SoftRect((7, 9, 50, 60))])
    assert expected.any() and (drawn(scene(Cue(draw, 1)), (200, 90), (7, 9), t=3) == expected).all()


def test_a_functions_own_error_comes_through_as_it_is():
    with pytest.raises(TypeError, match="len"):
        scene(Cue(lambda canvas, t: len(t))).render(0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Cue("a", 2, 1), "the cue of 'a': it ends at 1 s"),
        (lambda: Cue(3), "the cue of 3: text: expected a drawable"),
        (lambda: Cue(WORD, anchor="centre"), "the cue of 'Word': anchor: .*did you mean 'center'"),
        (lambda: Cue("a", scale=Keys({0: "red"})), "the cue of 'a': scale: the key at 0: expected a finite"),
        (lambda: Cue("a", pos=Keys({1: ("1em", 0)})), "pos: the key at 1: '1em' is neither pixels"),
        (lambda: Cue("a", opacity=50), "opacity: expected a number from 0 to 1"),
        (lambda: Cue("a", clip=(0, 0, 1, 1)), "clip: expected a SoftRect or a Mask"),
        (lambda: SoftRect(Keys({0: (1, 2)})), "SoftRect: the key at 0: a box is"),
        (lambda: scene(Cue("a"), "b"), "cue 2: expected Cue"),
        (lambda: scene(duration=0), "Scene.duration"),
        (lambda: Scene((10, 0), []), "Scene"),
    ],
)
def test_a_fault_names_its_place(make, message):
    with pytest.raises(StyleError, match=message):
        make()


def test_a_scene_cannot_hold_itself():
    def mirror(canvas, t):
        canvas.draw(subject, t=t)

    subject = scene(Cue(mirror))
    with pytest.raises(StyleError, match="the cue of mirror: a scene cannot hold itself"):
        subject.render(0)


@pytest.mark.parametrize("copies", [1, 10])
def test_endless_nesting_is_refused(copies):
    with pytest.raises(LimitError, match="scene"):
        subject = scene()
        for _ in range(40):
            subject = scene(*[Cue(subject)] * copies)


@pytest.mark.parametrize("seed", range(4))
def test_a_copy_draws_the_same(seed):
    subject = random_scenes.nested_scene(random.Random(seed))
    frame = subject.render(0.5)
    for each in (pickle.loads(pickle.dumps(subject)), copy.deepcopy(subject)):
        assert (each.render(0.5) == frame).all()
