"""Edits made on the page and in the file, joined."""

from copy import deepcopy
from random import Random

import pytest

from glyphfx.studio.merging import Merge

A, B, C = {"text": "a", "start": 1}, {"text": "b", "start": 2}, {"rect": [4, 4]}
NEW, OTHER = {"ellipse": [1, 1]}, {"path": "M0 0"}
GLOW, OUTLINE = {"type": "glow"}, {"type": "outline"}


def answers(*versions):
    tables = [{} if each is None else {"setting": each} for each in versions]
    return [Merge(*tables, winner).result().get("setting") for winner in ("mine", "theirs")]


@pytest.mark.parametrize(
    ("before", "mine", "theirs", "merged"),
    [
        ([A, B], [A | {"end": 3}, B], [A, B | {"text": "c"}], [A | {"end": 3}, B | {"text": "c"}]),
        ([A], [A | {"end": 3}], [{"text": "a"}], [{"text": "a", "end": 3}]),
        ([A, B], [A, B | {"end": 3}], [NEW, A, B], [NEW, A, B | {"end": 3}]),
        ([A, B, C], [C, A, B], [A | {"end": 3}, NEW, B, C], [C, A | {"end": 3}, NEW, B]),
        ([A, B, C], [A, C], [C, B, A], [C, A]),
        ([A, B], [B, A, NEW], [B, A, OTHER], [B, A, OTHER, NEW]),
        ([A], [A, NEW, NEW], [A | {"end": 3}, NEW], [A | {"end": 3}, NEW, NEW]),
        ([A, B], [A], [B], None),
        ([A], None, [A, B], [B]),
        (None, [GLOW], [OUTLINE], [OUTLINE, GLOW]),
        (None, {"cps": 9}, {"by": "word"}, {"cps": 9, "by": "word"}),
        (1, 2, 2, 2),
    ],
)
def test_changes_to_different_things_are_no_conflict(before, mine, theirs, merged):
    assert answers(before, mine, theirs) == [merged, merged]


@pytest.mark.parametrize(
    ("before", "mine", "theirs"),
    [
        (1, None, 2),
        (0, False, 1),
        ([1, 1], [2, 1], [1, 2]),
        ([A, B], [A | {"end": 3}, B], [B]),
        ([A, B, C], [B, A, C], [A, C, B]),
        ({"keys": [[0, 1], [1, 2]]}, {"keys": [[0, 1], [1, 2]], "ease": ["step"]}, {"keys": [[0, 1]]}),
        ({"type": "gradient"}, {"type": "gradient", "angle": 9}, {"type": "texture"}),
        ({"box": [0, 0, 9, 9]}, {"box": [0, 0, 9, 9], "radius": 2}, {"mask": "a.png"}),
    ],
)
def test_what_cannot_be_joined_is_one_sides_or_the_others(before, mine, theirs):
    assert answers(before, mine, theirs) == [mine, theirs]


def test_a_cue_of_another_kind_takes_no_edits_from_the_one_that_it_replaced():
    edited = A | {"size": 9}
    assert answers([A], [edited], [C]) == [[C, edited], [C]]


@pytest.mark.parametrize("seed", range(100))
def test_no_edit_of_either_side_is_lost(seed):
    random = Random(seed)
    before = [{"text": f"cue{n}", "start": n, "end": n + 1} for n in range(6)]
    mine, theirs, expected = deepcopy(before), deepcopy(before), {cue["text"]: {**cue} for cue in before}
    gone = random.sample(range(6), 2)
    for cues, key, removed in (mine, "angle", gone[0]), (theirs, "scale", gone[1]):
        for number in random.sample([n for n in range(6) if n not in gone], 2):
            cues[number][key] = expected[f"cue{number}"][key] = random.random()
        del expected[cues.pop(removed)["text"]]
        expected[key] = {"picture": key}
        cues.insert(random.randint(0, 5), expected[key])
    random.shuffle(mover := random.choice([mine, theirs]))
    merged, other_answer = answers(before, mine, theirs)
    assert merged == other_answer and len(merged) == len(expected)
    names = [cue.get("text", cue.get("picture")) for cue in merged]
    assert dict(zip(names, merged, strict=True)) == expected
    order = [cue["text"] for cue in mover if cue.get("text") in expected]
    assert [name for name in names if name in order] == order
