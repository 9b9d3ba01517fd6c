"""Keys, against values worked out by hand."""

import pickle
import random

import numpy as np
import pytest
from scipy.optimize import brentq

from glyphfx import Keys, StyleError, Text
from glyphfx.style.easing import EASINGS


@pytest.mark.parametrize(
    ("keys", "t", "value"),
    [
        (Keys({1: 10, 3: 20}), 0, 10),
        (Keys({1: 10, 3: 20}), 1.5, 12.5),
        (Keys({1: 10, 3: 20}), float("inf"), 20),
        (Keys({0: 0, 1: 8, 2: 0}, ease=["in-quad", "step"]), 0.5, 2),
        (Keys({0: 0, 1: 8, 2: 0}, ease=["in-quad", "step"]), 1.99, 8),
        (Keys({0: 0, 0.1 + 0.2: 1}, ease="step"), 0.3, 1),
        (Keys({0: (0, 4), 2: (8, 0)}), 0.5, (2, 3)),
        (Keys({0: 1, 1: (3, 0)}), 0.5, (2, 0.5)),
        (Keys({0: 0, 1: "0.2em"}), 0.25, "0.050000em"),
        (Keys({0: "4px", 1: 8}), 0.25, 5),
        (Keys({0: "red", 1: (0, 0, 255)}), 0.2, "#cc0033ff"),
        (Keys({0: "transparent", 1: "lime"}), 0.2, "#00ff0033"),
        (Keys({0: "black 10%", 1: "white 50%"}), 0.2, "#333333ff 18.00%"),
        (Keys({1: 0, 3: 8}, loop="repeat"), 5.5, 2),
        (Keys({0: 0, 0.1: 8}, loop="repeat"), 0.3, 0),
        (Keys({1: 0, 3: 8}, loop="mirror"), 3.5, 6),
        (Keys({1: 0, 3: 8}, loop="mirror"), 5.5, 2),
        (Keys({0: 0, 1: 1, -1: 1, "end": 0}), 99, 1),
        (Keys({-1: 1, "end": 0}), 99, 1),
        (Keys({0: 0, 1: 1, -1: 1, "end": 0}).ending_at(5), 4.75, 0.25),
        (Keys({0: 0, 1: 1, -1: 1, "end": 0}).ending_at(1), 0.25, pytest.approx(0.5, abs=1e-5)),
    ],
)
def test_values(keys, t, value):
    assert keys.at(t) == value
    assert pickle.loads(pickle.dumps(keys)).at(t) == value


@pytest.mark.parametrize(
    "points", [(0.25, 0.1, 0.25, 1), (0.34, 1.56, 0.64, 1), (1, 0, 0, 1), (0, 1, 1, -0.5)]
)
def test_a_bezier_is_the_one_that_css_defines(points):
    def curve(s, a, b):
        return 3 * a * s * (1 - s) ** 2 + 3 * b * s**2 * (1 - s) + s**3

    keys = Keys({0: 0, 1: 1}, ease=f"cubic-bezier{points}")
    for t in np.linspace(0.01, 0.99, 24):
        s = brentq(lambda s, t=t: curve(s, *points[::2]) - t, 0, 1)
        assert keys.at(t) == pytest.approx(curve(s, *points[1::2]), abs=1e-4)


@pytest.mark.parametrize("ease", ["step", "spring", "cubic-bezier(0.3,1.8,0.6,1)"])
def test_a_tag_takes_the_same_easings(ease):
    text = Text(f"{{offset a=10px d=1s ease={ease}}}a")
    lift = text.pose(0.3).corners[0, 0, 1] - text.pose(None).corners[0, 0, 1]
    assert lift == pytest.approx(Keys({0: 10, 1: 0}, ease).at(0.3))


@pytest.mark.parametrize("seed", range(20))
def test_extremes_and_changes_hold_all_that_happens(seed):
    rng = random.Random(seed)
    times = sorted(rng.sample(range(40), 4))
    values = {time / 10: rng.choice([1, rng.uniform(-5, 5)]) for time in times}
    keys = Keys(values, rng.sample(list(EASINGS), 3), rng.choice([None, "repeat", "mirror"]))
    for t in np.arange(0, 9, 0.013).tolist():
        assert min(keys.extremes()) - 1e-9 <= keys.at(t) <= max(keys.extremes()) + 1e-9
        if not any(start - 0.001 <= t <= stop for start, stop in keys.changes()):
            assert keys.at(t) == keys.at(t + 0.001)
        if keys.period and t > times[0] / 10:
            assert keys.at(t + keys.period) == pytest.approx(keys.at(t), abs=1e-3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({1: 0, 0.5: 1},), "the key at 0.5 is out of order, after the key at 1"),
        (({-0.3: 1, 0: 0},), 'write "end"'),
        (({0: 1, 1: "red"},), "the key at 1: 'red' is not the same kind of value as 1"),
        (({0: (1, 2), 1: (1, 2, 3)},), "the key at 1: .* same kind"),
        (({0: "rde"},), "the key at 0: 'rde' is not a number, a length or a colour; did you mean 'red'"),
        (({"soon": 1},), "a key's time"),
        (({0: float("nan")},), "the key at 0: expected a finite number"),
        (({},), "expected {time: value}"),
        (({0: 0, 1: 1}, ["linear", "step"]), "Keys.ease: expected a list of 1"),
        (({0: 0, 1: 1}, "out-bakc"), "did you mean 'out-back'"),
        (({0: 0, 1: 1}, "cubic-bezier(2,0,0,1)"), "lie in 0..1"),
        (({0: 0, 1: 1}, "cubic-bezier(0,1)"), "four numbers"),
        (({0: 0, -1: 1}, "linear", "repeat"), "cannot count back"),
    ],
)
def test_a_fault_names_its_place(arguments, message):
    with pytest.raises(StyleError, match=message):
        Keys(*arguments)
